"""Tallies of bounded size."""

from dataclasses import dataclass, replace

import numpy as np

from aurocs._base.checks import whole
from aurocs._base.errors import warn
from aurocs._base.types import Array, Flags, Floats
from aurocs._stats.areas.points import points_reaching
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Tally

FEWEST_POINTS = 32
_WIDE = 0.01


def checked_max_points(max_points: int | None) -> int | None:
    return None if max_points is None else whole("max_points", max_points, FEWEST_POINTS)


def size_text(max_points: int | None) -> str:
    return "exact" if max_points is None else f"at most {max_points:,} points"


def _pooled(tally: Tally, cut_after: Flags) -> Tally:
    starts = np.flatnonzero(np.concatenate([[True], cut_after]))
    return replace(replace(tally, rows=None).pooled(starts), form="bounded")


def coarsen(tally: Tally, max_points: int) -> Tally:
    """At most `max_points` points: the outermost cells as they are, and even steps along the curve between."""
    if tally.scores.size < max_points:
        return tally
    tail = max_points // 8
    # Each step's cell is cut on both sides, so that a heavy tie stays one exact score.
    steps = np.linspace(0, 2, (max_points - 2 - 2 * tail) // 2 + 2)[1:-1]
    crossing = points_reaching(tally, (1, 1), steps)
    cuts = np.zeros(tally.scores.size + 1, bool)
    cuts[crossing] = cuts[crossing - 1] = cuts[: tail + 1] = cuts[-tail - 1 :] = True
    return _pooled(tally, cuts[1:-1])


@dataclass(frozen=True)
class Sketch:
    """A tally of under `2.5 * max_points` cells, which does not depend on the order of what was added.

    Scores share a cell when their floats agree but for the last `dropped_bits`. More data can only raise
    that number, or push a score out of the exact tails, so no cell ever needs to be split.
    """

    tally: Tally
    max_points: int
    dropped_bits: int = 0

    def joined(self, others: list["Sketch"]) -> "Sketch":
        sketches = [self, *others]
        tail = self.max_points // 8
        budget = 2 * self.max_points
        tally = merge_tallies([replace(sketch.tally, rows=None) for sketch in sketches])
        bits = max(sketch.dropped_bits for sketch in sketches)
        if tally.form == "exact" and tally.scores.size <= budget + 2 * tail:
            return Sketch(tally, self.max_points)
        differences = _differing_bits(tally.scores[tail:-tail])
        if differences.size >= budget:
            bits = max(bits, int(np.partition(differences, -budget)[-budget]).bit_length())
        tally = _pooled(tally, np.pad(differences >> bits > 0, tail, constant_values=True))
        return Sketch(tally, self.max_points, bits)


def _differing_bits(scores: Array) -> Array:
    """Between each score and the next. From 0.5 to 1 the distance to 1 is used, which crowding cannot hide."""
    values = scores.astype(np.float64)
    zone = (values >= 0.5).astype(np.int8) + (values > 1)
    keys = np.where(zone == 1, 1 - values, values).view(np.uint64)
    return np.where(zone[1:] == zone[:-1], keys[1:] ^ keys[:-1], np.uint64(2**63))


def warn_if_wide(what: str, low: Floats | float, high: Floats | float) -> None:
    if (width := float(np.max(np.subtract(high, low)))) > _WIDE:
        warn(
            f"The exact {what} is only known to within {width:.3g}, because cells of the bounded curve hold "
            "many different scores. Raise max_points, or leave it out for the exact curve."
        )
