"""Where a percentile interval holds.

A replicate can only redraw the rows that there are, so where a handful decide a statistic, the replicates miss
most of its variation. The numbers of cases here come from the simulations in the benchmarks.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import ROUNDING, Reading, average_precision, equal_error_rate
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.ks_interval import Contenders
from aurocs._stats.uncertainty.variance import effective_sizes

_ENOUGH_IN_CELL = 10
_ENOUGH_FOR_READING = 7
_ENOUGH_MISRANKED = 6
_ENOUGH_FOR_PRECISION = 15


def holds_for_reading(tally: Tally, *, reading: Reading) -> bool:
    rates = (reading.at, reading(tally))
    return bool(holds_for_readings(tally, *(rates if reading.rate == "tpr" else rates[::-1])))


def holds_for_equal_error_rate(tally: Tally) -> bool:
    rate = equal_error_rate(tally)
    return bool(holds_for_readings(tally, rate, 1 - rate))


def holds_for_partial_area(tally: Tally, *, area: PartialArea) -> bool:
    positives, negatives = _sizes_by_skew(tally)
    along, across = (negatives, positives) if area.axis == "fpr" else (positives, negatives)
    height = replace(area, scale="mean")(tally)
    cases = min(along * area.high, along * (1 - area.low), across * min(height, 1 - height))
    return bool(_reaches(cases, _ENOUGH_IN_CELL))


def holds_for_average_precision(tally: Tally) -> bool:
    (positives, negatives), value = _sizes_by_skew(tally), average_precision(tally)
    return bool(_reaches(min(positives * min(value, 1 - value), negatives), _ENOUGH_FOR_PRECISION))


def holds_for_ks(tally: Tally) -> bool:
    """The largest of several close gaps is too high in the sample, and again in each replicate."""
    contenders = Contenders.of(tally)
    return contenders.fpr.size == 1 and holds_for_matrix(tally, contenders.fpr[0], contenders.tpr[0])


def holds_for_curve(tally: Tally) -> bool:
    """What takes in the whole curve is decided by the cases that lie among the other class."""
    area = auc(tally)
    return bool(_reaches(min(_sizes_by_skew(tally)) * min(area, 1 - area), _ENOUGH_MISRANKED))


def holds_for_matrix(tally: Tally, fpr: float, tpr: float) -> bool:
    return bool(_reaches(_smallest_cell(tally, fpr, tpr), _ENOUGH_IN_CELL))


def holds_for_readings(tally: Tally, fpr: object, tpr: object) -> Any:
    """For one point of the curve, or arrays of them."""
    return _reaches(_smallest_cell(tally, fpr, tpr), _ENOUGH_FOR_READING)


def _smallest_cell(tally: Tally, fpr: Any, tpr: Any) -> Any:
    positives, negatives = _sizes_by_skew(tally)
    return np.minimum(negatives * np.minimum(fpr, 1 - fpr), positives * np.minimum(tpr, 1 - tpr))


def _reaches(cases: Any, enough: int) -> Any:
    return cases >= enough * (1 - ROUNDING)


def _sizes_by_skew(tally: Tally) -> tuple[float, float]:
    """How many plain rows of each class would give a mean as skewed. Uneven weights leave fewer than by its variance.

    It is skew that misleads the bootstrap.
    """
    sizes = list(effective_sizes(tally))
    for index, side in enumerate(tally.sides):
        if side.squares is not None:
            occupied = side.masses > 0
            squares, total = side.squares[occupied], side.squares.sum()
            shares, weights = squares / total, squares / side.masses[occupied] / math.sqrt(total)
            sizes[index] = min(sizes[index], float((shares * weights).sum()) ** -2)
    return sizes[0], sizes[1]
