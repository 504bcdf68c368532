"""The AUC, as the share of correctly ordered pairs (Bamber 1975)."""

import numpy as np

from aurocs._base.types import Array, DeviceArray
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for, twin
from aurocs._stats.tally.build import in_units, tally_rows, weighted_counts
from aurocs._stats.tally.tally import Tally


def dot(first: Array, second: Array) -> float:
    """A pairwise sum of products. BLAS is less exact, and its result depends on its thread count."""
    return float((first * second).sum())


def pair_masses(tally: Tally) -> tuple[float, float, float]:
    """The concordant, tied and discordant pairs: exact Python integers unless there are weights."""
    positives, negatives = tally.positives.masses, tally.negatives.masses
    if tally.weighted:
        return kernel_for(positives).weigh_cell_pairs(positives, negatives)
    pairs = tally.positives.total * tally.negatives.total
    if pairs >= 2**63:
        positives, negatives = positives.astype(object), negatives.astype(object)
    concordant, tied = kernel_for(positives).count_cell_pairs(positives, negatives)
    return concordant, tied, pairs - concordant - tied


def auc_of_pairs(concordant: float, tied: float, discordant: float) -> float:
    pairs = concordant + tied + discordant
    return (2 * concordant + tied) / (2 * pairs) if pairs else np.nan


def auc(tally: Tally) -> float:
    return auc_of_pairs(*pair_masses(tally))


def auc_of_rows(positive: DeviceArray, scores: Scores, design: Design) -> float:
    """The AUC without a tally, where that is quicker. NaN for one class."""
    values = scores.values
    won: float
    lost: float
    if design.follow_up is not None:
        return auc(tally_rows(positive, scores, design))
    if design.weights is not None:
        masses = weighted_counts(in_units(positive, design.weights)[0], design.counts)
        won, lost = (kernel_for(values) if masses.shape[0] else twin).weigh_pairs(values, positive, masses)
    elif design.counts is not None:
        return auc(tally_rows(positive, scores, design))
    else:
        won, lost = kernel_for(values).count_pairs(values, positive)
    if not won + lost:
        return np.nan
    return (won if scores.direction == "higher" else lost) / (won + lost)
