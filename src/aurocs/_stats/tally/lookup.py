"""Between thresholds and operating points, with no rounding of either."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from aurocs._base.checks import number, within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import exact
from aurocs._base.types import Array, Floats, Ints
from aurocs._inputs.scores import fits_float64
from aurocs._stats.tally.tally import Tally


def without_rounding(scores: Array) -> Array:
    """float64 where that is exact, and otherwise objects, which Python compares exactly."""
    return scores.astype(np.float64 if fits_float64(scores) else object, copy=False)


def threshold_for_nobody(tally: Tally) -> float:
    return math.inf if tally.direction == "higher" else -math.inf


def points_at(tally: Tally, thresholds: Sequence[Hashable] | Array) -> Ints:
    """How many cells each threshold flags."""
    values = np.fromiter((_as_score(value, tally.scores.dtype) for value in thresholds), object, len(thresholds))
    if ((abs(values) < 2**1023) | (abs(values) == math.inf)).all() and (values.astype(np.float64) == values).all():
        values = values.astype(np.float64)
    flagged = _count_flagged(tally.scores, values, tally.direction)
    if tally.first_scores is not None:
        splits = flagged != _count_flagged(tally.first_scores, values, tally.direction)
        if splits.any():
            cell = flagged[splits.argmax()]
            raise InputError(
                f"The threshold {exact(thresholds[splits.argmax()])} falls among the scores from "
                f"{exact(tally.first_scores[cell])} to {exact(tally.scores[cell])}, which this {tally.form} "
                "curve has pooled. Use one of its thresholds."
            )
    return flagged


def _count_flagged(scores: Array, values: Array, direction: str) -> Ints:
    scores = without_rounding(scores)
    if object in (scores.dtype, values.dtype):
        scores, values = scores.astype(object, copy=False), values.astype(object)
    if direction == "lower":
        return np.searchsorted(scores, values, side="right")
    return scores.size - np.searchsorted(scores[::-1], values, side="left")


def _as_score(value: Any, dtype: np.dtype) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, int | float) and dtype.kind == "f":  # a Decimal is rounded as the scores were
        value = float(value)
    # A float32 that prints as 0.7 is a little under 0.7, yet whoever types 0.7 means that very score.
    if dtype.kind == "f" and dtype.itemsize < 8 and abs(value) <= float(np.finfo(dtype).max):
        nearest = dtype.type(value)
        return float(nearest) if float(str(nearest)) == value else value
    return value


def grid(step: float) -> Floats:
    """0, step, ..., 1, each the float nearest to its decimal value."""
    if not 0 < number("step", step) <= 1:
        raise InputError(Option("step"), f" is {step}. Give a step above 0 and at most 1, such as 0.01.")
    size = Fraction(str(step))
    steps = math.ceil(1 / size - Fraction(1, 10**9))
    within_limit("grid points", steps + 1, "Give a larger step, or none for every observed score.")
    return np.array([*(index * size.numerator / size.denominator for index in range(steps)), 1.0])
