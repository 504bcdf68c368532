"""What was analysed: the score, its direction, and the cases of each class."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from aurocs._base.text import amount
from aurocs._base.types import Direction
from aurocs._inputs.gaps import Omitted
from aurocs._report.section import Content
from aurocs._report.words import GENERAL, Words
from aurocs._stats.tally.censoring import HorizonCounts

if TYPE_CHECKING:  # `aurocs auc` has no curve for plain rows, and is quicker for not loading their modules
    from aurocs._analysis.curve.roc import ROC


@dataclass(frozen=True)
class Description:
    name: str
    direction: Direction
    positives: float
    negatives: float
    omitted: Omitted
    follow_up: HorizonCounts | None = None  # with it, the two classes' sizes are weighted estimates

    @classmethod
    def of(cls, curve: "ROC") -> Self:
        from aurocs._analysis.curve.roc import named_tally_of

        named = named_tally_of(curve)
        follow_up = None if named.tally.censoring is None else named.tally.censoring.counts
        return cls(curve.name or "score", curve.direction, curve.positives, curve.negatives, named.omitted, follow_up)

    def sizes(self, words: Words = GENERAL) -> str:
        positives = words.positive if self.positives == 1 else words.positives
        negatives = words.negative if self.negatives == 1 else words.negatives
        sizes = f"{amount(self.positives)} {positives}, {amount(self.negatives)} {negatives}"
        if self.follow_up is not None:
            sizes = self.follow_up.describe()
        elif not (isinstance(self.positives, int) and isinstance(self.negatives, int)):
            sizes += " by weight"
        if not any(self.omitted):
            return sizes
        omitted = self.omitted.describe() if words is GENERAL else f"{sum(self.omitted):,} left out for missing values"
        return f"{sizes}, {omitted}"

    def content(self) -> Content:
        content = {
            "name": self.name,
            "direction": self.direction,
            "positives": self.positives,
            "negatives": self.negatives,
            "omitted": sum(self.omitted),
            "omitted_by_class": self.omitted._asdict(),
        }
        return content if self.follow_up is None else {**content, "follow_up": self.follow_up._asdict()}
