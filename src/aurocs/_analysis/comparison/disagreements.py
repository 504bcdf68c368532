"""What a comparison of AUCs can hide: curves that cross, and an average precision that favours the other score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aurocs._analysis.comparison.difference import Difference, Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison, Disagreement, Lead
from aurocs._base.errors import InputError
from aurocs._base.results import lazy
from aurocs._base.types import Floats
from aurocs._inputs.sample import Sample
from aurocs._stats.areas.points import Reading
from aurocs._stats.uncertainty.curve_metrics import curve_metric

FPRS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75)
_LOOKS = len(FPRS) + 1  # with the average precision
_LOW_FPR = 0.1
# On enough rows any two curves cross somewhere. Less than this share of the larger value is no news.
_LEAST_LEAD = 0.03
# The replicates give only a standard error, and each costs the rows.
_REPLICATES = (50, 400)
_MOST_ROW_DRAWS = 100_000_000


def with_disagreements(comparison: Comparison, sample: Sample, seed: int) -> Comparison:
    """The score with the highest AUC against each other one. A pair that has nothing clear to add is left out."""
    best = max(comparison.values, key=comparison.values.__getitem__)
    pairs = [pair for pair in comparison.differences if best in (pair.first, pair.second)]
    found = (_Pair(sample, comparison, seed, aucs, best).disagreement() for aucs in pairs)
    return replace(comparison, disagreements=tuple(each for each in found if each is not None))


@dataclass(frozen=True)
class _Pair:
    sample: Sample
    comparison: Comparison
    seed: int
    aucs: Difference
    best: str

    @property
    def _alpha(self) -> float:
        return 1 - self.aucs.confidence_level

    def disagreement(self) -> Disagreement | None:
        best, other = self.best, self.aucs.second if self.aucs.first == self.best else self.aucs.first
        aucs_differ = self.aucs.is_clear
        precision = self._lead(other, best, None)
        if precision is None and not aucs_differ:
            precision = self._lead(best, other, None)
        along = self._widest_lead(other, best, FPRS)
        # The larger area lies above the other curve somewhere, whether or not one point shows it.
        curves_cross = bool(along) and aucs_differ
        if along:
            along += self._widest_lead(best, other, FPRS)
            curves_cross = curves_cross or len(along) == 2
        if not (curves_cross or aucs_differ):
            low = [fpr for fpr in FPRS if fpr <= _LOW_FPR]
            along = self._widest_lead(other, best, low) or self._widest_lead(best, other, low)
        if precision is None and not along:
            return None
        along.sort(key=lambda lead: lead.fpr or 0)
        return Disagreement(
            first=best, second=other, curves_cross=curves_cross, along_curve=tuple(along), average_precision=precision
        )

    def _widest_lead(self, ahead: str, behind: str, fprs: Sequence[float]) -> list[Lead]:
        """Only the most promising point is tested, which the correction for all of them allows."""
        # On the arcsine scale a proportion's noise is the same everywhere.
        one, other = (np.arcsin(np.sqrt(np.minimum(self._tprs[name], 1))) for name in (ahead, behind))
        promise = dict(zip(FPRS, (one - other).tolist(), strict=True))
        lead = self._lead(ahead, behind, max(fprs, key=promise.__getitem__))
        return [] if lead is None else [lead]

    def _lead(self, ahead: str, behind: str, fpr: float | None) -> Lead | None:
        """In the TPR at this FPR, or without one in the average precision."""
        curves = self.comparison.curves
        values = self._value(ahead, fpr), self._value(behind, fpr)
        if values[0] - values[1] <= _LEAST_LEAD * values[0]:
            return None
        metric = "average_precision" if fpr is None else "tpr"
        fewest, most = _REPLICATES
        replicates = min(max(_MOST_ROW_DRAWS // self.sample.positive.size, fewest), most)
        hypothesis = Hypothesis("two-sided", 0.0, self.aucs.confidence_level)
        test = PairedTest.checked(curve_metric(metric, fpr=fpr), hypothesis, replicates=replicates, seed=self.seed)
        both = [scores for scores in self.sample.scores if str(scores.name) in (ahead, behind)]
        try:
            p_value = test.run(replace(self.sample, scores=both)).p_value * _LOOKS * (len(curves) - 1)
        except InputError:  # rows that cannot be resampled show nothing clearly
            return None
        if not p_value <= self._alpha:
            return None
        return Lead(ahead=ahead, behind=behind, metric=metric, fpr=fpr, values=values, p_value=p_value)

    def _value(self, name: str, fpr: float | None) -> float:
        if fpr is None:
            return self.comparison.curves[name].average_precision
        return float(self._tprs[name][FPRS.index(fpr)])

    @lazy
    def _tprs(self) -> dict[str, Floats]:
        """Each score's, at all of `FPRS`."""
        read = Reading("tpr", np.array(FPRS))
        return {name: read(self.comparison.curves[name].tally) for name in (self.aucs.first, self.aucs.second)}
