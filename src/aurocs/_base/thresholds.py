"""Thresholds as people read them: short, yet flagging the same cases when they are typed back in."""

import math
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np

from aurocs._base.text import exact
from aurocs._base.types import Array, Threshold

_MOST_DIGITS_KEPT = 6
_FEWEST_DIGITS = 4
_OUTWARDS = {"<": -math.inf, ">": math.inf}


def as_detection_limit(value: object, lowest: object, highest: object) -> str | None:
    """Such as "<5" or ">100". A score read from such a cell is the float next to its limit, at an end of the scale."""
    if not isinstance(value, float) or not math.isfinite(value) or value == 0:
        return None
    for sign, end, inwards in (("<", lowest, math.inf), (">", highest, -math.inf)):
        limit = math.nextafter(value, inwards)
        if value == end and float(f"{limit:.{_MOST_DIGITS_KEPT}g}") == limit:
            return f"{sign}{exact(limit + 0.0)}"
    return None


def typed_back(threshold: Threshold) -> Any:
    """The number that "<5", ">100" or "∞" was printed for. Anything else is left as it is."""
    if not isinstance(threshold, str):
        return threshold
    if threshold[:1] in _OUTWARDS:
        with suppress(ValueError):
            return math.nextafter(float(threshold[1:]), _OUTWARDS[threshold[0]])
    return {"∞": math.inf, "−∞": -math.inf}.get(threshold, threshold)


@dataclass(frozen=True, eq=False)
class Brackets:
    """For each of several thresholds, the scores on either side of it, in the scores' own floating type.

    Where a side has no score, it has an infinity.
    """

    last_flagged: Array
    first_unflagged: Array

    def printed(self, index: int, threshold: Threshold) -> str:
        """One of over six digits is cut to the fewest, four at least, that keep it between the same two scores."""
        if not isinstance(threshold, float) or not math.isfinite(threshold):
            return exact(threshold)
        whole = Decimal(repr(float(threshold))).normalize(Context(prec=17))
        digits = len(whole.as_tuple().digits)
        if digits <= _MOST_DIGITS_KEPT:
            return exact(threshold)
        # Zeros in place of a whole number's last digits would make it no shorter.
        before_point = whole.adjusted() + 1 if abs(threshold) < 1e16 else 0
        for kept in range(max(_FEWEST_DIGITS, before_point), digits):
            either_way = [Context(kept, rounding).plus(whole) for rounding in (ROUND_FLOOR, ROUND_CEILING)]
            for candidate in sorted(either_way, key=lambda each: abs(each - whole)):
                if self._holds(index, float(candidate)):
                    return f"{float(candidate):#.{kept}g}".removesuffix(".")
        return exact(threshold)

    def _holds(self, index: int, typed: float) -> bool:
        """Whether the scores are widened to compare, or the threshold is rounded to a float32 like them."""
        flagged, unflagged = float(self.last_flagged[index]), float(self.first_unflagged[index])
        readings = [typed]
        if self.last_flagged.itemsize < 8:
            with np.errstate(over="ignore"):
                readings.append(float(self.last_flagged.dtype.type(typed)))
        if flagged > unflagged:
            return all(unflagged < reading <= flagged for reading in readings)
        return all(flagged <= reading < unflagged for reading in readings)
