"""A curve as the charts see it."""

from dataclasses import dataclass

from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.types import Floats
from aurocs._stats.tally.tally import Tally


@dataclass(frozen=True, eq=False)
class PlottedCurve:
    """A tally, with what the user's curve has already computed of it."""

    named: NamedTally
    fpr: Floats
    tpr: Floats
    auc: float

    @property
    def tally(self) -> Tally:
        return self.named.tally

    @property
    def prevalence(self) -> float:
        return self.tally.class_shares[0]
