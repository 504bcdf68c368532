"""How much of a chosen threshold is luck: its limits, and how much better it looks on its own data (Efron 1983)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.types import Floats, Ints
from aurocs._stats.areas.points import ROUNDING, all_counts, flagged_share, masses_at, scale_counts
from aurocs._stats.decisions.best_threshold import Goal, RateLimits, best_points, plausible_points
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import percentile
from aurocs._stats.uncertainty.distributions import critical_value
from aurocs._stats.uncertainty.point_sizes import sizes_at, wilson_reaches
from aurocs._stats.uncertainty.resample import ResamplingPlan, prevalence_rule, replicate
from aurocs._stats.uncertainty.variance import sample_size

if TYPE_CHECKING:
    from aurocs._kernel import CompiledStatistic

# The ratios are left out: one empty cell in one replicate makes their mean infinite.
_LOWEST = {name: 0.0 for name in RATES if not name.startswith(("lr_", "diagnostic", "lift", "prevalence"))}
_LOWEST.update(mcc=-1.0, kappa=-1.0, youden=-1.0)


@dataclass(frozen=True)
class BestPoint:
    """The statistic of the point that a goal chooses, and the four masses there. NaNs if no point will do."""

    goal: Goal

    def __call__(self, replica: Tally) -> list[float]:
        best = best_points(replica, self.goal)
        return [best[0], *masses_at(replica, int(best[0]))] if best.size else [math.nan] * 5

    def compiled(self, forms: type[CompiledStatistic], tally: Tally) -> CompiledStatistic | None:
        goal = self.goal
        if goal.criterion == "eer":  # the kernel's search needs a merit that falls with each false positive
            return None
        limits = list(goal.constraints.items())
        return forms.best_point(goal.criterion, goal.cost_fp, goal.cost_fn, limits, prevalence_rule(tally))


def choose_again(tally: Tally, goal: Goal, plan: ResamplingPlan) -> tuple[Ints, dict[str, float]]:
    """The point that each replicate chooses, if any, and each rate's mean excess over the sample's there."""
    stratified = tally.set_prevalence is not None or not goal.uses_prevalence
    draws = replicate([tally], BestPoint(goal), plan, stratified=stratified)[:, 0]
    draws = draws[~np.isnan(draws[:, 0])]
    if not draws.size:
        raise InputError("No threshold met the constraints in any replicate. Relax them.")
    points = draws[:, 0].astype(np.int64)
    drawn = scale_counts(tally, Counts(*draws[:, 1:].T))
    original = Counts(*(cell[points] for cell in all_counts(tally)))
    return points, {name: _defined_mean(RATES[name](drawn) - RATES[name](original)) for name in _LOWEST}


def _defined_mean(values: Floats) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if defined.size else math.nan


def within_range(rate: str, value: float) -> float:
    return float(np.clip(value, _LOWEST[rate], 1))


class PointLimits(NamedTuple):
    """Limits on the population's best threshold. `loosest` is past the last point if it may be past every score."""

    strictest: int
    loosest: int
    method: str


def point_limits(tally: Tally, goal: Goal, chosen: Ints, plan: ResamplingPlan) -> PointLimits:
    """Percentiles of the replicates' choices where they hold, and elsewhere every point that could be the best."""
    best, tail = int(best_points(tally, goal)[0]), (1 - plan.confidence_level) / 2
    tpr, fpr = (flagged_share(side) for side in tally.sides)
    # A constraint makes the threshold a quantile, which order statistics hold better than percentiles do.
    if not goal.constraints and percentile.holds_for_matrix(tally, fpr[best], tpr[best]):
        strictest, loosest = np.quantile(chosen, tail, method="lower"), np.quantile(chosen, 1 - tail, method="higher")
        return PointLimits(int(strictest), int(loosest), "bootstrap")
    positives, negatives = sizes_at(tally, best)
    deviate = critical_value(plan.confidence_level)
    rates = _limits(tpr, positives, deviate), _limits(fpr, negatives, deviate)
    populations = [tally]
    if goal.uses_prevalence and tally.set_prevalence is None:
        ends = _limits(np.array(tally.class_shares[0]), min(positives + negatives, sample_size(tally)), deviate)
        populations = [replace(tally, set_prevalence=float(np.clip(end, ROUNDING, 1 - ROUNDING))) for end in ends]
    plausible = np.concatenate([plausible_points(population, goal, *rates) for population in populations])
    # Every threshold short of the next score flags the same cases.
    return PointLimits(int(plausible.min(initial=best)), int(plausible.max(initial=best)) + 1, "plausible_range")


def _limits(rates: Floats, size: float, deviate: float) -> RateLimits:
    """Wilson's, with the correction for continuity."""
    under, over = np.maximum(rates - 0.5 / size, 0), np.minimum(rates + 0.5 / size, 1)
    low, high = under - wilson_reaches(under, size, deviate)[0], over + wilson_reaches(over, size, deviate)[1]
    return np.maximum(low, 0), np.minimum(high, 1)
