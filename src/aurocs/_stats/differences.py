"""Tests between several estimates."""

import math
from collections.abc import Sequence

import numpy as np

from aurocs._base.errors import warn
from aurocs._base.results import HypothesisTest
from aurocs._base.types import Floats
from aurocs._kernel.threads import parallel_map
from aurocs._stats.auc_inference import Spread
from aurocs._stats.tally import Tally
from aurocs._stats.variance import effective_sizes, influence, placements


class Joint:
    """Several estimates' joint spread, from a row of error terms for each whose products are covariances.

    `noise` is the standard error under which a difference is only rounding.
    """

    def __init__(self, values: Sequence[float], terms: Floats, noise: float) -> None:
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

    def equality_test(self, method: str) -> HypothesisTest:
        gaps = np.array(self.values[1:]) - self.values[0]
        return equality_test(gaps, self._products[1:, 1:], method, self._noise)


def paired_delong(tallies: Sequence[Tally], aucs: Sequence[float]) -> Joint:
    def terms(model: int) -> Floats:
        return influence(tallies[model], placements(tallies[model], aucs[model]))

    rows = tallies[0].rows.cells.size if tallies[0].rows else 0
    noise = 4e-16 * math.sqrt(sum(1 / size for size in effective_sizes(tallies[0])))
    return Joint(aucs, np.array(parallel_map(terms, len(tallies), rows * len(tallies))), noise)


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


def independent_equality_test(samples: Sequence[Spread]) -> HypothesisTest:
    aucs, variances = np.array([sample[:2] for sample in samples]).T
    if not (variances > 0).all():
        return chi_square(math.nan, math.nan, "delong")
    centre = np.average(aucs, weights=1 / variances)
    return chi_square(float(((aucs - centre) ** 2 / variances).sum()), len(samples) - 1, "delong")


def chi_square(statistic: float, df: float, method: str) -> HypothesisTest:
    if math.isnan(statistic):
        warn("The overall test is undefined (NaN), because a variance in it is 0 or cannot be estimated.")
        p = math.nan
    elif df <= 1:
        p = math.erfc(math.sqrt(statistic / 2))
    else:
        from scipy.special import chdtrc

        p = float(chdtrc(df, statistic))
    return HypothesisTest(statistic=statistic, p_value=p, alternative="two-sided", method=method, degrees_of_freedom=df)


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
