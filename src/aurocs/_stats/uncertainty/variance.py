"""One variance for plain rows, counts, weights, clusters and censoring (DeLong et al. 1988; Obuchowski 1997).

An estimate's error is taken as the sum of two class means of a term that each cell has. For the AUC
the terms are the centred placements.
"""

import math
from collections.abc import Sequence

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.threads import in_blocks
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._kernel.twin import share_ahead
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.lost_clusters import require_known_clusters
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Rows, Tally

Terms = tuple[Floats, Floats]


def for_inference(tally: Tally) -> Tally:
    """The tally, unless no interval or test holds for it."""
    require_known_clusters(tally)
    if tally.form == "hull":
        raise InputError(
            "A hull is fitted to its sample, so intervals and tests on it would be too optimistic. "
            "Use the curve that it came from."
        )
    return tally


def placements(tally: Tally, auc: float) -> Terms:
    """For each cell, the share of the other class that a positive beats, and that beats a negative, less the AUC."""
    return (1 - share_ahead(tally.negatives.masses)) - auc, share_ahead(tally.positives.masses) - auc


def correction(units: int) -> float:
    """Bessel's correction."""
    return units / (units - 1) if units > 1 else math.nan


def needs_rows(tally: Tally) -> bool:
    """Whether a variance takes more than the cells' sums."""
    return tally.clusters is not None or tally.censoring is not None


def is_simple_sample(tally: Tally) -> bool:
    """Whether the rows are independent, unweighted and at their own prevalence, as a likelihood assumes."""
    return not tally.weighted and not needs_rows(tally) and tally.set_prevalence is None


def corrections(tally: Tally, stratified: bool) -> tuple[float, float]:
    """Bessel's, for the positives and for the negatives."""
    if not stratified:
        return correction(sample_size(tally)), correction(sample_size(tally))
    positives, negatives = independent_units(tally)
    return correction(positives), correction(negatives)


def variance(tally: Tally, terms: Terms, *, stratified: bool = True) -> float:
    """Stratified terms are centred within each class, and give NaN unless each has two independent units.

    Others are centred over all the rows, as for a mean in which the prevalence varies too.
    """
    if needs_rows(tally):
        parts = influence(tally, terms, stratified=stratified)
        return dot(parts, parts)
    factors = corrections(tally, stratified)
    return sum(factor * squares for factor, squares in zip(factors, _squares_of_rows(tally, terms), strict=True))


def _squares_of_rows(tally: Tally, terms: Terms) -> list[float]:
    """For each class, the sum of the squares of its rows' parts of the mean term."""
    return [
        dot(side.masses if side.squares is None else side.squares, term * term) / side.total**2
        for side, term in zip(tally.sides, terms, strict=True)
    ]


def auc_variance(tally: Tally, auc: float) -> float:
    """`variance` of the placements, in the kernel where the cells' sums are enough."""
    if needs_rows(tally) or (tally.weighted and tally.positives.squares is None):
        return variance(tally, placements(tally, auc))
    positives, negatives = tally.sides
    kernel = kernel_for(positives.masses)
    if positives.squares is not None and negatives.squares is not None:
        sums = kernel.weigh_placements(
            (positives.masses, negatives.masses), (positives.squares, negatives.squares), auc
        )
        return sum(correction(side.cases) * own / side.total**2 for side, own in zip(tally.sides, sums, strict=True))
    # Here a placement is scaled by twice the other class's size.
    total = 0.0
    for (own, other), mean_ahead in ((tally.sides, 1 - auc), (tally.sides[::-1], auc)):
        squares = kernel.scatter(own.masses, other.masses, 2.0 * other.total * mean_ahead)
        total += correction(own.cases) * squares / (2 * own.total * other.total) ** 2
    return total


def influence(tally: Tally, terms: Terms, *, stratified: bool = True) -> Floats:
    """A vector whose square is the variance, and whose product with another model's is the covariance."""
    rows = _rows(tally)
    if tally.censoring is not None:
        parts = tally.censoring.influence_of_known(row_parts(tally, terms))
        return parts if min(independent_units(tally)) > 1 else parts * math.nan
    g1, g0 = corrections(tally, stratified)
    if rows.design.clusters is None:
        scales = math.sqrt(g1) / tally.positives.total, math.sqrt(g0) / tally.negatives.total
        parts = row_terms(rows, *(term * scale for term, scale in zip(terms, scales, strict=True)))
        parts *= 1 if rows.design.weights is None else rows.design.weights
        return parts if rows.design.counts is None else parts * np.sqrt(rows.design.counts)
    a, b = cluster_sums(tally, terms)
    g = correction(a.size)
    # g1 a^2 + g0 b^2 + 2 g a b as a sum of squares, which cannot round below zero.
    return np.concatenate([math.sqrt(g1 - g) * a, math.sqrt(g0 - g) * b, math.sqrt(g) * (a + b)])


def row_parts(tally: Tally, terms: Terms) -> Floats:
    """Each row's part of its class's mean term."""
    rows = _rows(tally)
    parts: Floats = rows.masses() * row_terms(rows, terms[0] / tally.positives.total, terms[1] / tally.negatives.total)
    return parts


def cluster_sums(tally: Tally, terms: Terms | None = None) -> Floats:
    """Each cluster's part of each class's mean term; without terms, its share of each class."""
    rows, clusters = _rows(tally), _clusters(tally)
    parts = rows.masses() / np.where(rows.positive, tally.positives.total, tally.negatives.total)
    parts *= 1 if terms is None else row_terms(rows, *terms)
    sums: Array = np.bincount(2 * clusters + ~rows.positive, parts, 2 * (clusters.max() + 1))
    return sums.reshape(-1, 2).T


def independent_units(tally: Tally) -> tuple[int, int]:
    """The cases of each class, or the clusters that hold one."""
    if tally.clusters is None:
        return tally.positives.cases, tally.negatives.cases
    rows_held = np.bincount(2 * tally.clusters + _rows(tally).positive)
    return int(np.count_nonzero(rows_held[1::2])), int(np.count_nonzero(rows_held[::2]))


def sample_size(tally: Tally) -> int:
    """The cases, or the clusters."""
    if tally.censoring is not None:
        return tally.censoring.units
    return tally.positives.cases + tally.negatives.cases if tally.clusters is None else int(tally.clusters.max()) + 1


def effective_sizes(tally: Tally) -> tuple[float, float]:
    """How many plain rows of each class would be as informative, were the rows of a cluster all alike."""
    if tally.clusters is None:
        return effective_rows(tally)
    positives, negatives = (1 / dot(shares, shares) for shares in cluster_sums(tally))
    return positives, negatives


def effective_rows(tally: Tally) -> tuple[float, float]:
    """The same, were every row independent (Kish 1965)."""
    positives, negatives = (
        side.total if side.squares is None else side.total**2 / float(side.squares.sum()) for side in tally.sides
    )
    return positives, negatives


def design_effect(tally: Tally, terms: Terms, found: float) -> float:
    """The variance that was found for these terms, over the one that they would have without the clusters."""
    if tally.clusters is None:
        return 1.0
    of_rows = variance_of_rows(tally, terms)
    return found / of_rows if of_rows else 1.0


def variance_of_rows(tally: Tally, terms: Terms) -> float:
    """Were every row independent, and without Bessel's correction."""
    return sum(_squares_of_rows(tally, terms))


def degrees_of_freedom(tally: Tally) -> float | None:
    """For Student's t, where weights or clusters leave a variance to few units of the smaller class. Else None."""
    if not tally.weighted and tally.clusters is None:
        return None
    return max(min(effective_sizes(tally)) - 1, 1.0)


def fourth_powers(tally: Tally, terms: Terms) -> float:
    """Their sum over the independent units' parts of an error, which is about the variance of its variance."""
    if needs_rows(tally):
        squares = influence(tally, terms, stratified=False) ** 2
        return dot(squares, squares)
    total = 0.0
    for side, term in zip(tally.sides, terms, strict=True):
        weights = 1.0 if side.squares is None else np.nan_to_num(divide(side.squares, side.masses))
        parts = term * (weights / side.total)
        total += dot(side.masses, term * parts * parts * parts) / side.total
    return total


def row_terms(rows: Rows, positive_terms: Floats, negative_terms: Floats) -> Floats:
    return np.stack([negative_terms, positive_terms], axis=1).ravel()[2 * rows.cells + rows.positive]


def _rows(tally: Tally) -> Rows:
    assert tally.rows is not None
    return tally.rows


def _clusters(tally: Tally) -> Ints:
    assert tally.clusters is not None
    return tally.clusters


class PlainTerms:
    """What `influence` gives for an AUC on plain rows, from the kernel's placements and in place.

    It serves any number of scores of the same rows. `ahead` holds twice the other class's count ahead of each row.
    """

    def __init__(self, positive: Flags) -> None:
        self.positives = int(np.count_nonzero(positive))
        self.negatives = positive.size - self.positives
        self._positive = positive

    def of(self, models: Sequence[Scores]) -> tuple[list[float], Floats]:
        """Each model's AUC, and a row of terms for each. Tallies would take half as long again."""
        aucs, terms = [], np.empty((len(models), self._positive.size))
        for scores, own in zip(models, terms, strict=True):
            kernel_for(scores.values).count_ahead(scores.values, self._positive, scores.direction == "higher", own)
            aucs.append(self._auc(own))
            self.convert(own, aucs[-1])
        return aucs, terms

    def _auc(self, ahead: Floats) -> float:
        twice_pairs = 2 * self.positives * self.negatives
        lost = sum(in_blocks(lambda rows: dot(ahead[rows], self._positive[rows]), ahead.size))
        return (twice_pairs - lost) / twice_pairs

    def convert(self, ahead: Floats, auc: float) -> None:
        """Turn the counts into terms whose products are covariances."""
        sizes = self.negatives, self.positives
        to_share = np.array([2.0 * self.positives, -2.0 * self.negatives])
        scales = np.array([math.sqrt(correction(size)) / size for size in sizes])

        def convert_block(rows: slice) -> None:
            terms, classes = ahead[rows], self._positive[rows].astype(np.intp)
            terms /= to_share.take(classes, mode="clip")  # which skips the check of each index
            terms += classes
            terms -= auc
            terms *= scales.take(classes, mode="clip")

        in_blocks(convert_block, ahead.size)
