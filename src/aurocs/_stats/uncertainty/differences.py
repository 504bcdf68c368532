"""Tests between several estimates."""

import math
from collections.abc import Sequence

import numpy as np

from aurocs._base import progress
from aurocs._base.results import HypothesisTest
from aurocs._base.types import Flags, Floats
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.areas.pairs import auc
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Side, Tally
from aurocs._stats.uncertainty.auc_inference import ENOUGH_EVIDENCE, AUCVariance, scale_of
from aurocs._stats.uncertainty.curve_metrics import CurveMetric
from aurocs._stats.uncertainty.variance import PlainTerms, effective_sizes, influence, placements


class JointVariance:
    """Several estimates' joint spread, from a row of error terms for each whose products are covariances.

    `noise` is the standard error under which a difference is only the rounding of two scores that rank alike.
    """

    def __init__(self, values: Sequence[float], terms: Floats, noise: float = 1e-15) -> None:
        self.values, self._noise = values, noise
        self.variances = np.einsum("ij,ij->i", terms, terms)
        terms[1:] -= terms[0]
        terms[0] = 0
        self._contrasts, self._products = terms, terms @ terms.T

    def standard_error(self, first: int, second: int) -> float:
        products = self._products
        sizes = products[first, first] + products[second, second]
        variance = sizes - 2 * products[first, second]
        if variance < 1e-4 * sizes:  # the subtraction has lost digits, so take the difference first
            variance = np.square(self._contrasts[first] - self._contrasts[second]).sum()
        error = math.sqrt(variance)
        return 0.0 if error <= self._noise else error

    def correlation(self, first: int, second: int) -> float:
        """NaN if either does not vary."""
        variances = self.variances[[first, second]]
        if not (variances > self._noise**2).all():
            return math.nan
        return float((variances.sum() - self.standard_error(first, second) ** 2) / (2 * np.sqrt(variances).prod()))

    def equality_test(self, method: str) -> HypothesisTest:
        gaps = np.array(self.values[1:]) - self.values[0]
        return equality_test(gaps, self._products[1:, 1:], method, self._noise)


def paired_delong(
    positive: Flags, models: Sequence[Scores], design: Design, metric: CurveMetric
) -> tuple[list[Tally], JointVariance]:
    """Each model's tally, and the joint spread of their AUCs on the metric's scale. The rows must hold both classes."""
    tallies, terms = auc_influences(positive, models, design)
    if metric.factor != 1:
        terms *= metric.factor
    noise = 4e-16 * metric.factor * math.sqrt(sum(1 / size for size in effective_sizes(tallies[0])))
    return tallies, JointVariance([metric.value(tally) for tally in tallies], terms, noise)


def auc_influences(positive: Flags, models: Sequence[Scores], design: Design) -> tuple[list[Tally], Floats]:
    """Each model's tally, and a row of terms for each whose products are the covariances of their AUCs."""
    if design.is_plain:
        return _plain_influence(positive, models)
    tallies = [tally_rows(positive, scores, design, keep_rows=True) for scores in models]
    return tallies, np.array([influence(tally, placements(tally, auc(tally))) for tally in tallies])


def _plain_influence(positive: Flags, models: Sequence[Scores]) -> tuple[list[Tally], Floats]:
    plain = PlainTerms(positive)
    p, n = plain.positives, plain.negatives
    tallies, terms = [], np.empty((len(models), positive.size))
    for scores, own in progress.through("Ranking the scores", zip(models, terms, strict=True)):
        distinct, *counts = kernel_for(scores.values).place_rows(
            scores.values, positive, scores.direction == "higher", own
        )
        tallies.append(Tally(distinct, Side(counts[0], p, p), Side(counts[1], n, n), scores.direction))
        plain.convert(own, auc(tallies[-1]))
    return tallies, terms


def equality_test(gaps: Floats, covariance: Floats, method: str, noise: float = 0.0) -> HypothesisTest:
    """Wald's chi-square that all gaps are 0. Gaps that repeat others add no degree of freedom."""
    errors = np.sqrt(np.diag(covariance))
    varies = errors > noise
    if np.isnan(errors).any() or (np.abs(gaps[~varies]) > 1e-15).any():
        return chi_square(math.nan, math.nan, method)
    errors, scaled = errors[varies], gaps[varies] / errors[varies]
    sizes, axes = np.linalg.eigh(covariance[np.ix_(varies, varies)] / np.outer(errors, errors))
    along, kept = axes.T @ scaled, sizes > 1e-13 * sizes.size
    if (np.abs(along[~kept]) > 1e-4).any():  # a gap in a direction that has no variance
        return chi_square(math.nan, math.nan, method)
    return chi_square(float((along[kept] ** 2 / sizes[kept]).sum()), int(kept.sum()), method)


def independent_equality_test(aucs: Floats, variances: Floats, method: str) -> HypothesisTest:
    if not (variances > 0).all():
        return chi_square(math.nan, math.nan, method)
    centre = np.average(aucs, weights=1 / variances)
    return chi_square(float(((aucs - centre) ** 2 / variances).sum()), aucs.size - 1, method)


def are_ordinary(samples: Sequence[AUCVariance]) -> bool:
    """Whether DeLong's test of equal AUCs holds. Each group's error in its variance adds to the statistic's bias."""
    return all(each.variance > 0 and each.evidence >= ENOUGH_EVIDENCE * (len(samples) - 1) for each in samples)


def null_variances(samples: Sequence[AUCVariance]) -> Floats:
    """The score interval's variances at the groups' common AUC.

    A small group that happens to hold no hard case shows too little variance, so none is scaled by less than
    the groups together.
    """
    centre = float(
        np.average([each.auc for each in samples], weights=[1 / each.model_variance(0.5) for each in samples])
    )
    if not 0 < centre < 1:  # the AUCs are all 0 or all 1, and any variance gives a statistic of 0
        return np.ones(len(samples))
    models = np.array([each.model_variance(centre) for each in samples])
    ratios = np.nan_to_num([each.variance for each in samples] / models, nan=1.0)
    sizes = np.array([each.smaller_class for each in samples])
    together = scale_of(float(np.average(ratios, weights=sizes)), sizes.sum() * centre * (1 - centre))
    variances: Floats = models * np.maximum(together, [each.scale("score") for each in samples])
    return variances


def chi_square(statistic: float, df: float, method: str) -> HypothesisTest:
    reason = None
    if math.isnan(statistic):
        p, reason = math.nan, "a variance in the test is 0 or cannot be estimated"
    elif df <= 1:
        p = math.erfc(math.sqrt(statistic / 2))
    else:
        from scipy.special import chdtrc

        p = float(chdtrc(df, statistic))
    return HypothesisTest(
        statistic=statistic, p_value=p, alternative="two-sided", method=method, degrees_of_freedom=df, reason=reason
    )


def welch_df(variances: Sequence[float], sizes: Sequence[int]) -> float | None:
    """pROC's degrees of freedom for two independent AUCs, where a size is a whole sample's."""
    total = sum(variances)
    if not total > 0:
        return None
    return 1 / sum((variance / total) ** 2 / (size - 1) for variance, size in zip(variances, sizes, strict=True))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjustment. NaNs stay, and do not count as tests."""
    adjusted = np.array(p_values)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.minimum(1, np.maximum.accumulate(adjusted[order] * np.arange(order.size, 0, -1)))
    return [float(p) for p in adjusted]


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """Benjamini and Hochberg's (1995) adjustment, for the false discovery rate. NaNs are treated as in `holm`."""
    adjusted = np.array(p_values)
    falling = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))][::-1]
    adjusted[falling] = np.minimum.accumulate(adjusted[falling] * falling.size / np.arange(falling.size, 0, -1))
    return [float(p) for p in adjusted]
