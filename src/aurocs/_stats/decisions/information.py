"""A characteristic's weights of evidence and its information value (Siddiqi 2006)."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.types import Array, Flags
from aurocs._inputs.by_grade import MISSING_KEY
from aurocs._inputs.column import Column
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores, rankable
from aurocs._stats.decisions.binning import FEW_VALUES, Bins, Divergence, MassesByValue, divergence
from aurocs._stats.tally.build import tally_rows


class ClassesByBin(NamedTuple):
    """Both classes' masses in each bin, from the lowest values up. That of the missing values, if any, is last."""

    names: list[Any]
    positives: Array
    negatives: Array
    cases: tuple[int, int] = (0, 0)  # of each class, whatever their weights
    has_missing: bool = False

    def evidence(self, floor: float | None) -> Divergence:
        """Its log ratios are the weights of evidence, and its contributions add up to the information value."""
        return divergence(self.positives, self.negatives, self.cases, floor)


def classes_by_bin(
    values: Column, positive: Flags, design: Design, bins: int | Array = 10, order: Iterable[Hashable] | None = None
) -> ClassesByBin:
    """For numbers or text. `bins` is a number of bins or their edges, and `values.missing` must be complete."""
    design = Design(design.weights, design.counts)
    by_row = design.cases(positive.size)
    cases = int(by_row[positive].sum()), int(by_row[~positive].sum())
    if values.missing is None or not values.missing.any():
        return _of_present(values, positive, design, bins, order)._replace(cases=cases)
    present = ~values.missing
    binned = _of_present(values.take(present), positive[present], design.take(present), bins, order)
    masses = design.masses(positive.size)
    return ClassesByBin(
        [*binned.names, MISSING_KEY],
        np.append(binned.positives, masses[values.missing & positive].sum()),
        np.append(binned.negatives, masses[values.missing & ~positive].sum()),
        cases,
        has_missing=True,
    )


def _of_present(
    values: Column, positive: Flags, design: Design, bins: int | Array, order: Iterable[Hashable] | None
) -> ClassesByBin:
    if not positive.size:
        return ClassesByBin([], np.zeros(0, np.int64), np.zeros(0, np.int64))
    scores = _rising(values, order)
    tally = tally_rows(positive, scores, design)
    positives, negatives = (side.masses if side.unit == 1 else side.masses * side.unit for side in tally.sides)
    if scores.grades is not None:
        if not isinstance(bins, int):
            raise InputError(
                Option("bins"), " gives edges, but ", values.subject, " holds grades or text. Leave it out."
            )
        within_limit("bins", tally.scores.size, Message("Is ", values.subject, " an identifier?"))
        return ClassesByBin([scores.grades[rank] for rank in tally.scores], positives, negatives)
    if isinstance(bins, int) and tally.scores.size <= FEW_VALUES:
        return ClassesByBin(tally.scores.tolist(), positives, negatives)
    ranges = Bins.of(MassesByValue(tally.scores, positives + negatives, tally.cases), bins)
    positives = ranges.add_up(tally.scores, positives)
    negatives = ranges.add_up(tally.scores, negatives)
    shown = ranges.shown(positives, negatives)
    names = ranges.names(tally.scores)
    return ClassesByBin([names[place] for place in shown], positives[shown], negatives[shown])


def _rising(values: Column, order: Iterable[Hashable] | None) -> Scores:
    """Text that has no order is ranked by its spelling."""
    if order is None and values.levels is not None and not values.ordered:
        levels, codes = sorted_codes(values)
        return Scores(codes, "lower", tuple(levels))
    return rankable(values, "lower", order)
