"""Grades for a back-test, where the score may be continuous."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import listing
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


def only_rating(graded: Mapping[Any, bool]) -> Any:
    """The score that PDs which name none are for: the only one, or else the only one that is graded."""
    candidates = [name for name, has_grades in graded.items() if has_grades] or list(graded)
    if len(candidates) > 1:
        raise InputError(Option("pd"), f" could be for any of {listing(candidates)}. Give it under its score's name.")
    return candidates[0]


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
