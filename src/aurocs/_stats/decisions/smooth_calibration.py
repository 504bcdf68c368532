"""The smooth calibration curve: a logistic fit on a restricted cubic spline of the score's logit (Harrell 2015)."""

from typing import NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.types import Floats
from aurocs._stats.decisions.calibration import NO_LOGIT, logits_of, separation
from aurocs._stats.decisions.logistic import Predictors, logistic_fit
from aurocs._stats.tally.lost_clusters import LOST_CLUSTERS
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.distributions import critical_value
from aurocs._stats.uncertainty.mean_intervals import TOO_FEW_UNITS
from aurocs._stats.uncertainty.means import population_shares
from aurocs._stats.uncertainty.variance import effective_rows

_KNOT_QUANTILES = np.array([0.05, 0.35, 0.65, 0.95])
_GRID_POINTS = 101
_ENOUGH_CASES = 10


class SmoothCurve(NamedTuple):
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    method: str
    reason: str | None  # why there is no band


def smooth_curve(tally: Tally, clip: float | None, confidence_level: float, at: Floats | None = None) -> SmoothCurve:
    """With a pointwise Wald band on the logit scale. By default on a grid over the scores' range."""
    from scipy.special import expit

    logits = logits_of(tally.scores, clip)
    if np.isinf(logits).any():
        raise InputError(NO_LOGIT)
    if cause := separation(tally, logits):
        raise InputError(f"{cause}, so no smooth curve can be fitted. Compare the rates by bins instead.")
    knots = _knots(tally, logits)
    fit = logistic_fit(tally, logits, Predictors(lambda own: _spline_columns(own, knots)))
    if fit is None:
        raise InputError(
            "The smooth curve has no finite fit, as when a range of scores holds one class. "
            "Compare the rates by bins instead."
        )

    predicted = _grid(logits[-1], logits[0]) if at is None else at
    wanted = logits_of(predicted, clip)
    if np.isinf(wanted).any():
        raise InputError(NO_LOGIT)
    columns = _spline_columns(wanted, knots)
    centre = fit.coefficients @ columns
    reaches, dfs = fit.reaches(columns)
    if reason := _why_no_band(tally, reaches):
        unknown = np.full(centre.size, np.nan)
        return SmoothCurve(predicted, expit(centre), unknown, unknown, "undefined", reason)
    half = reaches * [critical_value(confidence_level, df) for df in dfs]
    method = "wald_t" if any(dfs) else "wald"
    return SmoothCurve(predicted, expit(centre), expit(centre - half), expit(centre + half), method, None)


def _why_no_band(tally: Tally, reaches: Floats) -> str | None:
    if tally.lost_clusters:
        return LOST_CLUSTERS
    if min(effective_rows(tally)) < _ENOUGH_CASES:
        return f"A band needs {_ENOUGH_CASES} effective cases of each class."
    return TOO_FEW_UNITS if np.isnan(reaches).any() else None


def _grid(lowest: float, highest: float) -> Floats:
    """Even steps of risk, and even steps of its logit, which resolve the small risks."""
    from scipy.special import expit

    by_logit = expit(np.linspace(lowest, highest, _GRID_POINTS))
    return np.union1d(by_logit, np.linspace(by_logit[0], by_logit[-1], _GRID_POINTS))


def _knots(tally: Tally, logits: Floats) -> Floats:
    """The distinct quantiles, which for plain rows are NumPy's and R's. Few distinct scores get a straight line."""
    cases = tally.positives.cases + tally.negatives.cases
    rising = logits[::-1]
    cases_through = np.cumsum(np.add(*population_shares(tally))[::-1]) * cases
    ranks, fractions = np.divmod((cases - 1) * _KNOT_QUANTILES, 1)
    below, above = (rising[np.searchsorted(cases_through[:-1], ranks + step + 0.5)] for step in (0, 1))
    knots: Floats = np.unique(below + fractions * (above - below))
    distinct_scores = 1 + np.count_nonzero(np.diff(logits))
    if knots.size < 3 or distinct_scores <= knots.size:
        return rising[[0, -1]]
    return knots


def _spline_columns(logits: Floats, knots: Floats) -> Floats:
    """A constant, the logit, and a cubic for each knot but the last two, which is straight beyond the outer knots."""
    # With the knots from 0 to 1, the columns stay well apart however narrow the scores' range is.
    span = knots[-1] - knots[0]
    x = (logits - knots[0]) / span
    knots = (knots - knots[0]) / span

    def cubed(knot: float) -> Floats:
        beyond: Floats = np.maximum(x - knot, 0)
        return beyond * beyond * beyond

    outer = cubed(1)
    *bends, last = ((cubed(knot) - outer) / (1 - knot) for knot in knots[:-1])
    return np.array([np.ones_like(x), x, *(bend - last for bend in bends)])
