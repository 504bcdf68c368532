"""How well probabilities match outcomes: the Brier score's parts, and Cox's (1958) slope and intercept."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import exact
from aurocs._base.threads import in_blocks
from aurocs._base.types import Array, Floats
from aurocs._stats.areas.pairs import dot
from aurocs._stats.decisions.logistic import LogisticFit, Predictors, logistic_fit
from aurocs._stats.tally.tally import STRETCH, Side, Tally
from aurocs._stats.uncertainty.means import class_sums, mean_by_score, population_shares
from aurocs._stats.uncertainty.variance import Terms

NO_LOGIT = Message(
    "A score of exactly 0 or 1 has no logit. Give calibration() a ",
    Keyword("clip"),
    ", such as 0.001, to move it in by that much.",
)


class Coefficient(NamedTuple):
    value: float = math.nan
    standard_error: float = math.nan
    reach: float = math.nan  # the standard error behind its interval
    degrees_of_freedom: float | None = None


def are_probabilities(tally: Tally) -> bool:
    low, high = _score_range(tally)
    return tally.direction == "higher" and bool(low >= 0 and high <= 1)


def _score_range(tally: Tally) -> tuple[Any, Any]:
    scores = tally.scores[[0, -1]] if tally.all_scores is None else tally.all_scores
    return scores.min(), scores.max()


def require_probabilities(tally: Tally, purpose: str) -> None:
    if tally.form != "exact":
        raise InputError(f"{purpose} needs the scores themselves, which this {tally.form} curve has pooled.")
    if not are_probabilities(tally):
        low, high = _score_range(tally)
        raise InputError(
            f'{purpose} needs probabilities of the positive class: scores from 0 to 1, with direction "higher". '
            f'These run from {exact(low)} to {exact(high)}, with direction "{tally.direction}". Convert them first.'
        )


def squared_errors(risks: Floats) -> Terms:
    """The values whose mean over the rows is the Brier score."""
    return (1 - risks) ** 2, risks**2


def predictions(risks: Floats) -> Terms:
    """The values whose mean over the rows is the expected risk."""
    return risks, risks


def expected_risk(tally: Tally) -> float:
    """The mean prediction. Everyone's is known, so it takes no censoring weights, unless the prevalence was set."""
    if tally.censoring is None or tally.set_prevalence is not None:
        return mean_by_score(tally, predictions)
    assert tally.all_scores is not None
    return float(np.average(tally.all_scores.astype(np.float64), weights=tally.censoring.masses))


def by_range(tally: Tally, ranges: Tally) -> dict[str, Floats]:
    """Observed against predicted in each cell of a pooling of the tally, from the lowest scores up."""
    assert ranges.first_scores is not None
    at_prevalence = replace(ranges, set_prevalence=tally.set_prevalence)
    positives, negatives = (shares[::-1] for shares in population_shares(at_prevalence))
    lowest = ranges.scores[::-1].astype(np.float64)
    starts = np.append(0, tally.scores.size - np.searchsorted(tally.scores[::-1], ranges.scores[:-1]))
    sums = class_sums(tally, predictions, [side.masses for side in tally.sides], starts)
    to_shares = np.divide(tally.class_shares, [float(side.total) for side in tally.sides])
    expected = (sums * to_shares[:, None]).sum(axis=0)[::-1]
    return {
        "lowest": lowest,
        "highest": ranges.first_scores[::-1].astype(np.float64),
        "predicted": expected / (positives + negatives),
        "observed": positives / (positives + negatives),
        "share": positives + negatives,
    }


def brier_parts(tally: Tally, steps: dict[str, Floats]) -> dict[str, float]:
    """The CORP decomposition (Dimitriadis, Gneiting and Jordan 2021), given the isotonic regression's steps."""
    brier = mean_by_score(tally, squared_errors)
    recalibrated = dot(steps["share"], steps["observed"] * (1 - steps["observed"]))
    prevalence, rest = tally.class_shares
    return {
        "brier": brier,
        "miscalibration": max(brier - recalibrated, 0.0),
        "discrimination": max(prevalence * rest - recalibrated, 0.0),
        "uncertainty": prevalence * rest,
    }


def logits_of(probabilities: Array, clip: float | None) -> Floats:
    """Infinite at 0 and 1, unless they are clipped."""
    logits = np.empty(probabilities.size)

    def fill(block: slice) -> None:
        risks = probabilities[block].astype(np.float64, copy=False)
        with np.errstate(divide="ignore"):
            np.log(risks / (1 - risks), out=logits[block])

    in_blocks(fill, logits.size)
    if clip is None:
        return logits
    farthest = math.log1p(-clip) - math.log(clip)  # on this scale, since 1 - clip can round to 1
    return np.clip(logits, -farthest, farthest, out=logits)


def separation(tally: Tally, logits: Floats) -> str | None:
    """Why no slope can be fitted, if none can."""
    if logits[0] == logits[-1]:
        return "The score is constant"
    positives, negatives = (logits[_outermost(side)] for side in tally.sides)
    if positives[-1] >= negatives[0] or negatives[-1] >= positives[0]:
        return "The score separates the classes"
    return None


def _outermost(side: Side) -> list[int]:
    """The first and the last cell that hold any of the class."""
    starts = STRETCH * np.flatnonzero(side.stretch_masses)[[0, -1]]
    first, last = (start + np.flatnonzero(side.masses[start : start + STRETCH]) for start in starts)
    return [int(first[0]), int(last[-1])]


def slope_and_intercept(tally: Tally, clip: float | None) -> tuple[Coefficient, Coefficient, str | None]:
    """The intercept comes from its own fit, with the slope held at 1. The text says why either is NaN."""
    logits = logits_of(tally.scores, clip)
    if np.isinf(logits[[0, -1]]).any():
        return Coefficient(), Coefficient(), str(NO_LOGIT)
    constant = Predictors(lambda own: np.ones((1, own.size)), has_offset=True)
    intercept = _last_coefficient(logistic_fit(tally, logits, constant))
    if cause := separation(tally, logits):
        return Coefficient(), intercept, f"{cause}, so the slope has no finite estimate."
    centre = logits.mean()
    line = Predictors(lambda own: np.array([np.ones(own.size), own - centre]))
    slope = _last_coefficient(logistic_fit(tally, logits, line))
    failed = math.isnan(slope.value) or math.isnan(intercept.value)
    return slope, intercept, "The logistic fit did not converge." if failed else None


def _last_coefficient(fit: LogisticFit | None) -> Coefficient:
    if fit is None:
        return Coefficient()
    if fit.tally.lost_clusters:
        return Coefficient(float(fit.coefficients[-1]))
    last = np.eye(fit.coefficients.size)[-1]
    reaches, dfs = fit.reaches(last[:, None])
    return Coefficient(float(fit.coefficients[-1]), math.sqrt(fit.variance_of(last)), float(reaches[0]), dfs[0])
