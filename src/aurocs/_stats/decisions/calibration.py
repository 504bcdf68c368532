"""How well probabilities match outcomes: the Brier score's parts, and Cox's (1958) slope and intercept."""

import math
from typing import NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.text import exact
from aurocs._base.types import Array, Floats
from aurocs._stats.areas.hull import hull
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.variance import variance


class Coefficient(NamedTuple):
    value: float = math.nan
    standard_error: float = math.nan


def are_probabilities(tally: Tally) -> bool:
    return tally.direction == "higher" and bool(tally.scores[-1] >= 0 and tally.scores[0] <= 1)


def require_probabilities(tally: Tally, purpose: str) -> None:
    if tally.form != "exact":
        raise InputError(f"{purpose} needs the scores themselves, which this {tally.form} curve has pooled.")
    if not are_probabilities(tally):
        low, high = sorted(tally.scores[[0, -1]])
        raise InputError(
            f'{purpose} needs probabilities of the positive class: scores from 0 to 1, with direction "higher". '
            f'These run from {exact(low)} to {exact(high)}, with direction "{tally.direction}". Convert them first.'
        )


def population_shares(tally: Tally) -> tuple[Floats, Floats]:
    """Each cell's positives and negatives as shares of everyone."""
    positives, negatives = (
        side.masses * (share / side.total) for side, share in zip(tally.sides, tally.class_shares, strict=True)
    )
    return positives, negatives


def reliability(tally: Tally) -> dict[str, Floats]:
    """The isotonic regression's steps, from the lowest scores up."""
    steps = hull(tally)
    assert steps.first_scores is not None
    positives, negatives = (shares[::-1] for shares in population_shares(steps))
    scores, lowest = tally.scores[::-1].astype(np.float64), steps.scores[::-1].astype(np.float64)
    expected = np.add.reduceat(scores * np.add(*population_shares(tally))[::-1], np.searchsorted(scores, lowest))
    return {
        "lowest": lowest,
        "highest": steps.first_scores[::-1].astype(np.float64),
        "predicted": expected / (positives + negatives),
        "observed": positives / (positives + negatives),
        "share": positives + negatives,
    }


def brier_parts(tally: Tally, steps: dict[str, Floats]) -> dict[str, float]:
    """The CORP decomposition (Dimitriadis, Gneiting and Jordan 2021), given the reliability curve."""
    (positives, negatives), scores = population_shares(tally), tally.scores.astype(np.float64)
    brier = dot(positives, (1 - scores) ** 2) + dot(negatives, scores**2)
    recalibrated = dot(steps["share"], steps["observed"] * (1 - steps["observed"]))
    prevalence, rest = tally.class_shares
    return {
        "brier": brier,
        "miscalibration": max(brier - recalibrated, 0.0),
        "discrimination": max(prevalence * rest - recalibrated, 0.0),
        "uncertainty": prevalence * rest,
        "observed_to_expected": float(divide(prevalence, dot(steps["share"], steps["predicted"]))),
    }


def slope_and_intercept(tally: Tally) -> tuple[Coefficient, Coefficient, str | None]:
    """The intercept comes from its own fit, with the slope held at 1. The text says why either is NaN."""
    scores = tally.scores.astype(np.float64)
    if scores[0] == 1 or scores[-1] == 0:
        return Coefficient(), Coefficient(), "A score of exactly 0 or 1 has no logit."
    logits = np.log(scores) - np.log1p(-scores)
    intercept = _logistic_fit(tally, [np.ones_like(logits)], logits)
    positives, negatives = (np.flatnonzero(side.masses) for side in tally.sides)
    if positives[-1] <= negatives[0] or negatives[-1] <= positives[0]:
        cause = "The score is constant" if scores.size == 1 else "The score separates the classes"
        return Coefficient(), intercept, f"{cause}, so the slope has no finite estimate."
    slope = _logistic_fit(tally, [np.ones_like(logits), logits - logits.mean()], 0.0)
    failed = math.isnan(slope.value) or math.isnan(intercept.value)
    return slope, intercept, "The logistic fit did not converge." if failed else None


def _logistic_fit(tally: Tally, columns: list[Floats], offset: Floats | float) -> Coefficient:
    """The last column's coefficient, by Newton's method with steps that are halved until they help."""
    from scipy.special import expit, log_expit

    positives, negatives = population_shares(tally)
    sizes, design = positives + negatives, np.array(columns)

    def log_likelihood(logits: Floats) -> float:
        return dot(sizes, log_expit(logits)) - dot(negatives, logits)

    prevalence, rest = tally.class_shares
    coefficients = np.zeros(len(columns))
    coefficients[0] = math.log(prevalence / rest) - float(np.sum(sizes * offset))
    logits = coefficients @ design + offset
    reached = log_likelihood(logits)
    for _ in range(200):
        fitted = expit(logits)
        information = (design * (sizes * fitted * (1 - fitted))) @ design.T
        try:
            inverse = np.linalg.inv(information + np.eye(len(columns)) * 1e-200)
        except np.linalg.LinAlgError:
            break
        change = (step := inverse @ (design @ (positives - sizes * fitted))) @ design
        if (largest := np.abs(change).max()) < 1e-9:
            return Coefficient(float(coefficients[-1]), _standard_error(tally, inverse, design, fitted))
        length = min(1.0, 50 / largest)
        while (gained := log_likelihood(logits + length * change)) < reached - 1e-13 * abs(reached):
            length /= 2
        coefficients, logits, reached = coefficients + length * step, logits + length * change, gained
    return Coefficient()


def _standard_error(tally: Tally, inverse: Array, design: Floats, fitted: Floats) -> float:
    if not tally.weighted and tally.clusters is None and tally.set_prevalence is None:
        return math.sqrt(inverse[-1, -1] / (tally.positives.total + tally.negatives.total))
    pull, (prevalence, rest) = inverse[-1] @ design, tally.class_shares
    terms = [prevalence * pull * (1 - fitted), -rest * pull * fitted]
    if tally.set_prevalence is not None:  # the classes' sizes are then fixed, and add no variance
        terms = [term - dot(term, side.masses) / side.total for term, side in zip(terms, tally.sides, strict=True)]
    return math.sqrt(variance(tally, (terms[0], terms[1])))
