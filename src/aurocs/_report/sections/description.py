"""What was analysed: the score, its direction, and the cases of each class."""

from dataclasses import dataclass
from typing import Self

from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._base.text import amount
from aurocs._base.types import Direction
from aurocs._inputs.gaps import Omitted
from aurocs._report.section import Content
from aurocs._report.words import GENERAL, Words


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

    def sizes(self, words: Words = GENERAL) -> str:
        positives = words.positive if self.positives == 1 else words.positives
        negatives = words.negative if self.negatives == 1 else words.negatives
        sizes = f"{amount(self.positives)} {positives}, {amount(self.negatives)} {negatives}"
        if not (isinstance(self.positives, int) and isinstance(self.negatives, int)):
            sizes += " by weight"
        if not any(self.omitted):
            return sizes
        omitted = self.omitted.describe() if words is GENERAL else f"{sum(self.omitted):,} left out for missing values"
        return f"{sizes}, {omitted}"

    def content(self) -> Content:
        return {
            "name": self.name,
            "direction": self.direction,
            "positives": self.positives,
            "negatives": self.negatives,
            "omitted": sum(self.omitted),
            "omitted_by_class": self.omitted._asdict(),
        }
