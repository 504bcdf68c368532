"""AUCs between the classes of a many-class problem."""

from collections.abc import Sequence

import numpy as np

from aurocs._base.types import Array, Floats, Ints
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.pairs import auc_of_rows
from aurocs._stats.tally.rates import divide


def class_masses(codes: Ints, design: Design, classes: int) -> Floats:
    """Each class's mass, on a scale that cannot overflow."""
    return np.bincount(codes, _row_masses(design), classes).astype(np.float64)


def _row_masses(design: Design) -> Array | None:
    if design.weights is None:
        return design.counts
    scaled: Floats = design.weights / design.weights.max()
    return scaled if design.counts is None else scaled * design.counts


def against_the_rest(codes: Ints, scores: Sequence[Array], design: Design) -> Floats:
    """NaN for a class with no rows."""
    narrow = codes.astype(np.min_scalar_type(len(scores)))
    return np.array([auc_of_rows(narrow == own, Scores(column, "higher"), design) for own, column in enumerate(scores)])


def against_each_other(codes: Ints, scores: Sequence[Array], design: Design) -> Floats:
    """For each class, the mean of its AUCs against each other class that has rows (Hand and Till 2001).

    With every class scaled to the same mass, that mean is one weighted AUC against the rest.
    """
    masses = _row_masses(design)
    evened = divide(1 if masses is None else masses, class_masses(codes, design, len(scores))[codes])
    return against_the_rest(codes, scores, Design(evened))


def mean_over_pairs(codes: Ints, scores: Array, *, weighted: bool) -> float:
    """The mean AUC over the ordered pairs of classes that have rows. `weighted` counts each pair by its rows.

    `scores` has a row for each class.
    A class's AUCs against all the others are one AUC against the rest, in which each of those has its pair's weight.
    """
    sizes = np.bincount(codes, minlength=len(scores))
    present = np.flatnonzero(sizes)
    aucs, totals = [], []
    for own in present.tolist():
        pair_weights = sizes + sizes[own] if weighted else np.ones(sizes.size)
        row_weights = (pair_weights / np.maximum(sizes, 1))[codes]
        aucs.append(auc_of_rows(codes == own, Scores(scores[own], "higher"), Design(row_weights)))
        totals.append(pair_weights[present].sum() - pair_weights[own])
    return float(np.average(aucs, weights=totals))
