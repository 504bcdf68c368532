"""Grades for a back-test, where the score may be continuous."""

from typing import Any, Literal, NamedTuple

import numpy as np

from aurocs._base.types import Array, Floats
from aurocs._inputs.column import factorize
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.decisions.binning import Bins, Distribution
from aurocs._stats.tally.build import sum_by_cell

_MOST_GRADES = 40  # more than any master scale in use has


class Grading(NamedTuple):
    grades: Scores
    source: Literal["score", "pd", "bands"]
    ranges: tuple[str, ...] = ()  # of the bands, which are numbered from the safest


def is_graded(grades: tuple[Any, ...] | None, distinct_scores: int) -> bool:
    return grades is not None or distinct_scores <= _MOST_GRADES


def grading(scores: Scores, pds: Floats, design: Design, bins: int | Array) -> Grading:
    """The score's own grades, or else those that the PDs show, or else bands of the score."""
    values, codes = factorize(scores.values)
    if is_graded(scores.grades, values.size):
        return Grading(scores, "score")
    if isinstance(bins, int) and 1 < np.unique(pds).size <= _MOST_GRADES:
        return Grading(Scores(pds, "higher"), "pd")
    obligors = sum_by_cell(codes, design.cases(codes.size), values.size)
    bands = Bins.of(Distribution(values, obligors, int(obligors.sum())), bins)
    values_in_band = bands.add_up(values, np.ones(values.size, np.int64))
    shown = bands.shown(values_in_band)
    band_of_value = np.repeat(np.arange(shown.size), values_in_band[shown])
    all_names = bands.names(values)
    safest_first = slice(None) if scores.direction == "higher" else slice(None, None, -1)
    ranges = tuple(all_names[band] for band in shown[safest_first])
    numbers = tuple(range(1, shown.size + 1))[safest_first]
    return Grading(Scores(band_of_value[codes], scores.direction, numbers), "bands", ranges)
