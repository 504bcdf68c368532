"""The interval and the test of a mean over rows, such as a Brier score, a net benefit or a difference of two.

Where a few rows could move the mean far, Wald's interval is too short on that side. The interval then holds the means
that Pearson's chi-square does not reject, at the likeliest distribution with each mean over every kind of row that
could occur, seen or not. For a proportion that is Wilson's interval, and for paired proportions Tango's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aurocs._base.results import Estimate
from aurocs._base.types import Floats
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.lost_clusters import LOST_CLUSTERS
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import matrix_product
from aurocs._stats.uncertainty.design_effects import TRUSTED_UNITS, cautious_variance, cluster_correction
from aurocs._stats.uncertainty.distributions import quantile
from aurocs._stats.uncertainty.means import (
    ScoreTerms,
    centred,
    mean,
    mean_variance,
    terms_of,
    variance_by_score,
)
from aurocs._stats.uncertainty.mover import Marginal
from aurocs._stats.uncertainty.variance import (
    Terms,
    cluster_sums,
    correction,
    effective_rows,
    effective_sizes,
    is_simple_sample,
    needs_rows,
)

# Wald's interval holds once the variance is this many times the square of what any one row could add.
_AMPLE = 40
TOO_FEW_UNITS = "An interval needs two independent cases or clusters of each class."


def clusters_and_rows(tally: Tally) -> tuple[float, float]:
    """The effective numbers of independent units and of rows in the whole sample, by Kish's formula."""
    shares = np.array(tally.class_shares)
    rows = 1 / float((shares**2 / effective_rows(tally)).sum())
    if tally.clusters is None:
        return rows, rows
    masses = matrix_product(shares, cluster_sums(tally))
    return 1 / dot(masses, masses), rows


def heavy_rows_df(tally: Tally) -> float | None:
    """Student's degrees of freedom where uneven sampling weights leave a class to few of its independent rows."""
    if needs_rows(tally):
        return None
    rows, cases = min(zip(effective_rows(tally), (side.cases for side in tally.sides), strict=True))
    return cluster_correction(rows, cases)[1] if rows < TRUSTED_UNITS else None


@dataclass(frozen=True, eq=False)
class SampledMean:
    value: float
    variance: float  # under the study's design
    parts: Floats  # what one row of each kind that was seen adds to the error
    cases: Floats  # the effective number of rows of each kind
    extreme_parts: tuple[float, float]  # the least and the most that any row could add
    bounds: tuple[float, float]  # of the mean itself
    design_effect: float
    degrees_of_freedom: float | None
    reason: str | None  # why there are no limits

    @classmethod
    def of(
        cls, tally: Tally, values: Terms, estimate: tuple[float, float] | None = None, *, steady_weights: bool = False
    ) -> Self:
        """Any cell could hold a row of either class. `estimate` is the mean and its variance, if found otherwise.

        With `steady_weights`, a cell of few rows is not believed to hold lighter rows than its class does.
        """
        value, variance = estimate or (mean(tally, values), mean_variance(tally, values))
        if tally.lost_clusters:
            return replace(cls.undefined(LOST_CLUSTERS), value=value)
        parts, cases, extremes = [], [], []
        for side, terms in zip(tally.sides, centred(tally, values), strict=True):
            seen = side.masses > 0
            masses = side.masses[seen]
            weights = np.ones(masses.size) if side.squares is None else side.squares[seen] / masses
            weights[weights == 0] = masses[weights == 0]  # its square was too small for a float
            typical_share = dot(weights, masses) / side.total**2
            if steady_weights and side.squares is not None:
                own = zip(weights, masses / weights, strict=True)
                weights = np.array(
                    [cautious_variance(weight, typical_share * side.total, rows) for weight, rows in own]
                )
            parts.append(terms[seen] * weights / side.total)
            cases.append(masses / weights)
            extremes += [terms.min() * typical_share, terms.max() * typical_share, parts[-1].min(), parts[-1].max()]
        all_parts, all_cases = np.concatenate(parts), np.concatenate(cases)

        units, rows = clusters_and_rows(tally)
        reference = dot(all_cases, all_parts**2) * correction(tally.positives.cases + tally.negatives.cases)
        design_effect = (
            cautious_variance(variance, reference, units) / reference if reference and variance >= 0 else 1.0
        )
        # A rare class lies in fewer clusters than the sample does, and carries much of the variance.
        rarer_units, rarer_rows = min(zip(effective_sizes(tally), effective_rows(tally), strict=True))
        df = cluster_correction((units + rarer_units) / 2, (rows + rarer_rows) / 2)[1] or heavy_rows_df(tally)
        reason = TOO_FEW_UNITS if needs_rows(tally) and math.isnan(variance) else None
        bounds = min(float(each.min()) for each in values), max(float(each.max()) for each in values)
        return cls(
            value, variance, all_parts, all_cases, (min(extremes), max(extremes)), bounds, design_effect, df, reason
        )

    @classmethod
    def of_scores(cls, tally: Tally, values: ScoreTerms, value: float) -> Self:
        """For values that rise or fall with the score, whose mean is `value`.

        Wald's interval needs only the sum of the parts' squares, so where it holds one kind of row stands for all.
        """
        if is_simple_sample(tally) and not tally.lost_clusters:
            variance, rows = variance_by_score(tally, values, value), tally.cases
            ends = np.concatenate(values(tally.scores[[0, -1]].astype(np.float64)))
            least, most = float(ends.min()), float(ends.max())
            part = np.array([math.sqrt(variance / correction(rows))])
            extremes = (least - value) / rows, (most - value) / rows
            summed = cls(value, variance, part, np.ones(1), extremes, (least, most), 1.0, None, None)
            if summed.wald_holds:
                return summed
        return cls.of(tally, terms_of(tally, values))

    @classmethod
    def undefined(cls, reason: str) -> Self:
        unknown = math.nan, math.nan
        return cls(math.nan, math.nan, np.zeros(0), np.zeros(0), unknown, unknown, math.nan, None, reason)

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.variance)

    @property
    def wald_holds(self) -> bool:
        largest = max(abs(part) for part in self.extreme_parts)
        # Rows that go together add as one: the design effect is on the variance once, and on that square twice.
        return dot(self.cases, self.parts**2) >= _AMPLE * max(self.design_effect, 1) * largest**2 > 0

    @property
    def method(self) -> str:
        if self.reason:
            return "undefined"
        name = "wald" if self.wald_holds else "pearson"
        return name if self.degrees_of_freedom is None else f"{name}_t"

    def limits(self, tail: float) -> tuple[float, float]:
        """With this probability in each tail."""
        if self.reason:
            return math.nan, math.nan
        critical = -quantile(tail, self.degrees_of_freedom)
        low, high = (self.value + sign * self._reach(sign, abs(critical)) for sign in (-1, 1))
        low, high = max(low, min(self.bounds[0], self.value)), min(high, max(self.bounds[1], self.value))
        # A one-sided level under one half has its limit beyond the estimate.
        return (low, high) if critical >= 0 else (high, low)

    def is_shown_positive(self, tail: float) -> bool:
        """Whether the lower of `limits` is above 0, for a `tail` under one half. It takes no search for that limit."""
        if self.reason or not self.value > 0:
            return False
        if self.wald_holds or self.bounds[0] > 0:
            return self.limits(tail)[0] > 0
        critical = -quantile(tail, self.degrees_of_freedom)
        return self._tilt(-1).falls_short(self.value, min(critical, 1e50) ** 2 * self.design_effect)

    def interval(self, confidence_level: float) -> Estimate:
        low, high = self.limits((1 - confidence_level) / 2)
        return Estimate(
            value=self.value,
            low=low,
            high=high,
            standard_error=self.standard_error,
            confidence_level=confidence_level,
            method=self.method,
            reason=self.reason,
        )

    def marginal(self) -> Marginal:
        """As one side of a difference between independent samples."""
        return Marginal(self.value, self.limits)

    def statistic(self, null: float) -> float:
        """The z, or with `degrees_of_freedom` the t, whose test `limits` inverts."""
        gap = self.value - null
        if self.reason:
            return math.nan
        if gap == 0:
            return 0.0
        if not self.bounds[0] <= null <= self.bounds[1]:
            return math.copysign(math.inf, gap)
        if self.wald_holds:
            return gap / self._wald_error
        tilt = self._tilt(-1 if gap > 0 else 1)
        return math.copysign(math.sqrt(tilt.chi_square_at(abs(gap)) / self.design_effect), gap)

    @property
    def _wald_error(self) -> float:
        return math.sqrt(max(self.variance, self.design_effect * dot(self.cases, self.parts**2)))

    def _reach(self, sign: int, critical: float) -> float:
        if self.wald_holds:
            return critical * self._wald_error
        return self._tilt(sign).reach_at(min(critical, 1e50) ** 2 * self.design_effect)

    def _tilt(self, sign: int) -> "_Tilt":
        extreme = sign * self.extreme_parts[sign > 0]
        return _Tilt(divide(sign * self.parts, extreme), self.cases, extreme)


@dataclass(frozen=True, eq=False)
class _Tilt:
    """The likeliest distributions whose means lie on one side of the sample's.

    At a `pull` under 1, each kind's chance is its share over ``1 - pull * part``. At 1, mass goes to the extreme kind
    even if no row is of it.
    """

    parts: Floats  # over the extreme one
    cases: Floats
    extreme: float

    def _chi_square(self, pull: float) -> float:
        pulled = pull * self.parts
        return dot(self.cases, pulled**2 / (1 - pulled))

    def _reach(self, pull: float, chi_square: float) -> float:
        return self.extreme * chi_square / (1 + chi_square / float(self.cases.sum())) / pull

    def reach_at(self, chi_square: float) -> float:
        """How far from the sample's mean Pearson's statistic is this large."""
        if not self.extreme > 0 or not chi_square:
            return 0.0
        return self._reach(_pull_where(lambda pull: self._chi_square(pull) - chi_square), chi_square)

    def falls_short(self, reach: float, chi_square: float) -> bool:
        """Whether `reach_at` is under this reach. It is if the pull that would reach so far is too weak a one."""
        if not self.extreme > 0 or not chi_square:
            return True
        pull = self._reach(1.0, chi_square) / reach
        return pull < 1 and self._chi_square(pull) < chi_square

    def chi_square_at(self, reach: float) -> float:
        """The inverse of `reach_at`."""
        if not self.extreme > 0:
            return math.inf
        pull = _pull_where(lambda pull: self._reach(pull, self._chi_square(pull)) - reach)
        moved = reach * pull / self.extreme
        left = 1 - moved / float(self.cases.sum())
        return moved / left if left > 0 else math.inf


def _pull_where(excess: Callable[[float], float]) -> float:
    """Where a rising function is 0, or the end of the range."""
    from scipy.optimize import brentq

    weakest, strongest = 1e-30, 1 - 1e-15
    if excess(weakest) >= 0:
        return weakest
    return strongest if excess(strongest) <= 0 else float(brentq(excess, weakest, strongest, xtol=1e-30, maxiter=500))
