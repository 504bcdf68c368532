"""Exact results from a few sums for each range of scores, for data that no one tally can hold."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from aurocs._base.types import Array, Direction
from aurocs._stats.areas import pairs
from aurocs._stats.areas.points import running
from aurocs._stats.tally.censoring import Censoring
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Side, Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.variance import correction

NO_AUC = AUCVariance(math.nan, math.nan, math.nan, math.nan)


class SideSums(NamedTuple):
    """One class in one slice. `ahead` is the other class's mass that the slice flags before a row."""

    total: float
    cases: int
    squares: float
    mean_ahead: float  # weighted by the squares, as is `scatter`
    scatter: float


class Slice(NamedTuple):
    """The sums of one range of scores. The first three are the masses of the pairs within it."""

    concordant: float
    tied: float
    discordant: float
    highest_gap: float  # of TPR - FPR, from the slice's start
    lowest_gap: float
    positives: SideSums
    negatives: SideSums


class Headline(NamedTuple):
    positives: float
    negatives: float
    ks: float
    auc_variance: AUCVariance
    censoring: Censoring | None = None


class Piece(NamedTuple):
    """A run of cells that no other range shares, or a single cell that another may."""

    score: Any  # any one of its scores
    content: Slice | Tally


def _without_units(tally: Tally) -> Tally:
    def plain(side: Side) -> Side:
        if side.squares is None:
            return side
        return Side(side.masses * side.unit, side.size, side.cases, side.squares * side.unit**2)

    return replace(tally, positives=plain(tally.positives), negatives=plain(tally.negatives))


def cut_pieces(tally: Tally, totals: tuple[float, float]) -> list[Piece]:
    """For a range whose first and last score may also lie in other ranges."""
    size = tally.scores.size
    pieces = []
    for start, end in pairwise(sorted({0, 1, max(size - 1, 1), size})):
        cells = tally.between(start, end)
        is_shared = start == 0 or end == size
        pieces.append(Piece(cells.scores.item(0), cells if is_shared else summarise_slice(cells, totals)))
    return pieces


def combine_pieces(pieces: Sequence[Piece], direction: Direction, totals: tuple[float, float]) -> Headline:
    by_score: dict[Any, list[Any]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.score, reverse=direction == "higher"):
        by_score.setdefault(piece.score, []).append(piece.content)
    return combine_slices(
        [
            same[0] if isinstance(same[0], Slice) else summarise_slice(merge_tallies(same), totals)
            for same in by_score.values()
        ]
    )


def summarise_slice(tally: Tally, totals: tuple[float, float]) -> Slice:
    """`totals` are the classes' masses over all slices."""
    tally = _without_units(tally)
    tp, fp = (running(side.masses) for side in tally.sides)
    gaps = tp / (totals[0] or 1) - fp / (totals[1] or 1)

    def sums(side: Side, other_flagged: Array) -> SideSums:
        squares = side.masses if side.squares is None else side.squares
        ahead = other_flagged[:-1] / 2 + other_flagged[1:] / 2
        weight = float(squares.sum())
        mean = pairs.dot(squares, ahead) / (weight or 1)
        return SideSums(side.total, side.cases, weight, mean, pairs.dot(squares, (ahead - mean) ** 2))

    gap_range = float(gaps.max()), float(gaps.min())
    return Slice(*pairs.pair_masses(tally), *gap_range, sums(tally.positives, fp), sums(tally.negatives, tp))


def combine_slices(slices: Sequence[Slice]) -> Headline:
    """The slices come in the order in which they are flagged, and no score lies in two of them."""
    p, n = sum(each.positives.total for each in slices), sum(each.negatives.total for each in slices)
    if not (p and n):
        return Headline(p, n, math.nan, NO_AUC)
    concordant = tied = discordant = tp = fp = 0 * p  # integers unless there are weights
    ks = 0.0
    before = []
    for each in slices:
        before.append((fp, tp))
        concordant += each.concordant + tp * each.negatives.total
        discordant += each.discordant + fp * each.positives.total
        tied += each.tied
        ks = max(ks, abs(tp / p - fp / n + each.highest_gap), abs(tp / p - fp / n + each.lowest_gap))
        tp, fp = tp + each.positives.total, fp + each.negatives.total
    auc = pairs.auc_of_pairs(concordant, tied, discordant)

    variance = 0.0
    sizes = []
    for index, (own, other, centre) in enumerate(((p, n, 1 - auc), (n, p, auc))):
        sides = [(each.positives, each.negatives)[index] for each in slices]
        scatter = sum(
            side.scatter / other**2 + side.squares * ((offset[index] + side.mean_ahead) / other - centre) ** 2
            for side, offset in zip(sides, before, strict=True)
        )
        is_certain = auc in (0, 1) or not (concordant or discordant)  # so that rounding leaves no trace
        variance += correction(sum(side.cases for side in sides)) * (0.0 if is_certain else scatter) / own**2
        sizes.append(own**2 / sum(side.squares for side in sides))
    return Headline(p, n, min(ks, 1.0), AUCVariance(auc, variance, sizes[0], sizes[1]))
