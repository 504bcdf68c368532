"""Means over all the rows, such as the Brier score, and their variance under the study's design.

A row's value depends on its cell and its class alone, so values come as a pair of arrays: each cell's
value for a positive, and for a negative. Where they follow from the scores, the function that gives them may come
instead, which on a long curve is applied to a block at a time.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from aurocs._base.threads import in_blocks
from aurocs._base.types import Array, Floats, Ints
from aurocs._kernel import kernel_for
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.variance import Terms, corrections, needs_rows, variance

ScoreTerms: TypeAlias = Callable[[Floats], Terms]

_ONE_RANGE = np.zeros(1, np.int64)


def population_shares(tally: Tally, cells: slice = slice(None)) -> tuple[Floats, Floats]:
    """Each cell's positives and negatives as shares of everyone."""
    positives, negatives = (
        side.masses[cells] * (share / side.total) for side, share in zip(tally.sides, tally.class_shares, strict=True)
    )
    return positives, negatives


def mean(tally: Tally, values: Terms) -> float:
    positives, negatives = population_shares(tally)
    return dot(positives, values[0]) + dot(negatives, values[1])


def mean_variance(tally: Tally, values: Terms) -> float:
    return variance(tally, centred(tally, values), stratified=tally.set_prevalence is not None)


def centred(tally: Tally, values: Terms) -> Terms:
    """The terms whose two class means add up to the mean's error."""
    if tally.set_prevalence is None:
        overall = mean(tally, values)
        centres = [overall, overall]
    else:  # the classes' shares are given, so the gap between their means adds no variance
        centres = [dot(side.masses, own) / side.total for side, own in zip(tally.sides, values, strict=True)]
    prevalence, rest = tally.class_shares
    return prevalence * (values[0] - centres[0]), rest * (values[1] - centres[1])


def terms_of(tally: Tally, values: ScoreTerms, cells: slice = slice(None)) -> Terms:
    return values(tally.scores[cells].astype(np.float64, copy=False))


def mean_by_score(tally: Tally, values: ScoreTerms) -> float:
    return dot(np.array(tally.class_shares), class_means(tally, values))


def class_means(tally: Tally, values: ScoreTerms) -> Floats:
    masses = [side.masses for side in tally.sides]
    return class_sums(tally, values, masses, _ONE_RANGE)[:, 0] / [float(side.total) for side in tally.sides]


def variance_by_score(tally: Tally, values: ScoreTerms, overall: float | None = None) -> float:
    """As `mean_variance`. A caller that knows their mean gives it as `overall`."""
    if needs_rows(tally):
        return mean_variance(tally, terms_of(tally, values))
    is_stratified = tally.set_prevalence is not None
    if is_stratified:
        centres = class_means(tally, values)
    else:
        centres = np.full(2, mean_by_score(tally, values) if overall is None else overall)

    def squared_gaps(scores: Floats) -> Terms:
        if_positive, if_negative = values(scores)
        return (if_positive - centres[0]) ** 2, (if_negative - centres[1]) ** 2

    squares = [side.masses if side.squares is None else side.squares for side in tally.sides]
    scales = np.array([share / side.total for share, side in zip(tally.class_shares, tally.sides, strict=True)])
    sums = class_sums(tally, squared_gaps, squares, _ONE_RANGE)[:, 0]
    return dot(sums * scales**2, np.array(corrections(tally, is_stratified)))


def class_sums(tally: Tally, values: ScoreTerms, masses: list[Array], starts: Ints) -> Floats:
    """For each class a row of the sums of its masses times its values, from each of the starts up to the next."""

    def add_up(cells: slice) -> list[Floats]:
        terms = terms_of(tally, values, cells)
        own_starts = np.clip(starts - cells.start, 0, terms[0].size)
        return [
            kernel_for(own).sum_products(own[cells], own_terms, own_starts)
            for own, own_terms in zip(masses, terms, strict=True)
        ]

    sums: Floats = np.sum(in_blocks(add_up, tally.scores.size), axis=0)
    return sums
