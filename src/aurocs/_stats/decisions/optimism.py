"""How much better a chosen threshold looks on the data that chose it (Efron 1983)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.types import Floats, Ints
from aurocs._stats.areas.points import all_counts, masses_at, scale_counts
from aurocs._stats.decisions.best_threshold import Goal, best_points
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.compiled import prevalence_rule
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate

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

    def compiled(self, forms: type[CompiledStatistic], tally: Tally) -> CompiledStatistic:
        goal = self.goal
        limits = list(goal.constraints.items())
        return forms.best_point(goal.criterion, goal.cost_fp, goal.cost_fn, limits, prevalence_rule(tally))


def choose_again(tally: Tally, goal: Goal, plan: ResamplingPlan) -> tuple[Ints, dict[str, float]]:
    """The point that each replicate chooses, if any, and each rate's mean excess over the sample's there."""
    draws = replicate([tally], BestPoint(goal), plan)[:, 0]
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


def corrected(rate: str, apparent: float, optimism: float) -> float:
    return float(np.clip(apparent - optimism, _LOWEST[rate], 1))


def point_limits(tally: Tally, points: Ints, confidence_level: float) -> Ints:
    """Percentile limits that are points themselves, the one with the lower threshold first."""
    tail = (1 - confidence_level) / 2
    limits: Ints = np.array([np.quantile(points, tail, method="lower"), np.quantile(points, 1 - tail, method="higher")])
    return limits[::-1] if tally.direction == "higher" else limits
