"""A curve as the charts see it."""

from collections.abc import Callable
from dataclasses import dataclass

from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.types import Floats
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance


@dataclass(frozen=True, eq=False)
class PlottedCurve:
    """A tally, with what the user's curve has already computed of it."""

    named: NamedTally
    fpr: Floats
    tpr: Floats
    auc: float
    auc_variance: Callable[[], AUCVariance]  # computed only if an interval is shown

    @property
    def tally(self) -> Tally:
        return self.named.tally

    @property
    def prevalence(self) -> float:
        return self.tally.class_shares[0]
