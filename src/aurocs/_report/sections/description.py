"""What was analysed: the score, its direction, and the cases of each class."""

from dataclasses import dataclass
from typing import Self

from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._base.text import class_sizes
from aurocs._base.types import Direction
from aurocs._inputs.gaps import Omitted
from aurocs._report.section import Content


@dataclass(frozen=True)
class Description:
    name: str
    direction: Direction
    positives: float
    negatives: float
    omitted: Omitted

    @classmethod
    def of(cls, curve: ROC) -> Self:
        omitted = named_tally_of(curve).omitted
        return cls(curve.name or "score", curve.direction, curve.positives, curve.negatives, omitted)

    def sizes(self) -> str:
        sizes = class_sizes(self.positives, self.negatives)
        return f"{sizes}, {self.omitted.describe()}" if any(self.omitted) else sizes

    def content(self) -> Content:
        return {
            "name": self.name,
            "direction": self.direction,
            "positives": self.positives,
            "negatives": self.negatives,
            "omitted": sum(self.omitted),
            "omitted_by_class": self.omitted._asdict(),
        }
