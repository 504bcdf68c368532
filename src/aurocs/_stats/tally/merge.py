"""Pooling tallies, exactly."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.types import Ints
from aurocs._inputs.masses import MAX_TOTAL_COUNT
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import join_scores
from aurocs._kernel import kernel_for
from aurocs._stats.tally.build import sum_by_cell
from aurocs._stats.tally.tally import Rows, Side, Tally


def merge_tallies(tallies: Sequence[Tally]) -> Tally:
    """Cells with one last score are joined. All tallies have one direction, and none has clusters."""
    if len(tallies) == 1:
        return tallies[0]
    if sum(side.cases for tally in tallies for side in tally.sides) >= MAX_TOTAL_COUNT:
        raise InputError("The counts add up to 2^62 or more, over the limit. Pass them as ", Keyword("weights"), ".")
    direction = tallies[0].direction
    scores = join_scores([tally.scores for tally in tallies])
    distinct, cells = kernel_for(scores).rank_scores(scores, direction == "higher")
    weighted = any(tally.weighted for tally in tallies)
    merged = Tally(
        distinct,
        _merge_sides([tally.positives for tally in tallies], cells, distinct.size, weighted),
        _merge_sides([tally.negatives for tally in tallies], cells, distinct.size, weighted),
        direction,
        lost_clusters=any(tally.lost_clusters for tally in tallies),
    )
    if any(tally.first_scores is not None for tally in tallies):
        parts = [tally.scores if tally.first_scores is None else tally.first_scores for tally in tallies]
        firsts = join_scores([distinct, *parts])
        first_scores = firsts[: distinct.size].copy()
        (np.maximum if direction == "higher" else np.minimum).at(first_scores, cells, firsts[distinct.size :])
        return replace(merged, first_scores=first_scores, form="bounded")
    if weighted and all(tally.rows or not tally.weighted for tally in tallies):
        return replace(merged, rows=_merge_rows(tallies, cells, merged))
    return merged


def _merge_sides(sides: list[Side], cells: Ints, size: int, weighted: bool) -> Side:
    if not weighted:
        return Side.counted(sum_by_cell(cells, np.concatenate([side.masses for side in sides]), size))
    unit = max((side.unit for side in sides if side.total), default=1.0)
    scales = [side.unit / unit if side.total else 0.0 for side in sides]
    masses = [side.masses * scale for side, scale in zip(sides, scales, strict=True)]
    squares = [
        (side.masses if side.squares is None else side.squares) * scale**2
        for side, scale in zip(sides, scales, strict=True)
    ]
    summed, squared = (sum_by_cell(cells, np.concatenate(parts), size) for parts in (masses, squares))
    return Side(summed, float(summed.sum()), sum(side.cases for side in sides), squared, unit)


def _merge_rows(tallies: Sequence[Tally], cells: Ints, merged: Tally) -> Rows:
    parts = []
    first = 0
    for tally in tallies:
        rows = tally.rows or _rows_of_counts(tally)
        weights, counts = rows.design.weights, rows.design.cases(rows.cells.size)
        scales = np.where(rows.positive, *(a.unit / b.unit for a, b in zip(tally.sides, merged.sides, strict=True)))
        parts.append((cells[first + rows.cells], rows.positive, scales * (1 if weights is None else weights), counts))
        first += tally.scores.size
    row_cells, positive, weights, counts = map(np.concatenate, zip(*parts, strict=True))
    return Rows(row_cells, positive, Design(weights, counts if (counts != 1).any() else None))


def _rows_of_counts(tally: Tally) -> Rows:
    counts = np.stack([tally.negatives.masses, tally.positives.masses])
    positive, cells = np.nonzero(counts)
    return Rows(cells, positive == 1, Design(counts=counts[positive, cells]))
