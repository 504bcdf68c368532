"""From rows to a tally."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from aurocs._base.threads import parallel_map
from aurocs._base.types import Array, DeviceArray, Direction, Ints
from aurocs._inputs.column import factorize
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._inputs.tensors import to_host
from aurocs._kernel import kernel_for, twin
from aurocs._stats.tally.censoring import Censoring, censoring_of
from aurocs._stats.tally.lookup import points_at
from aurocs._stats.tally.tally import Rows, Side, Tally

Units = tuple[float, float]

# In smaller groups, the calls for each one cost more than a second sort of all the rows.
_ROWS_WORTH_A_CALL = 1000


def tally_rows(positive: DeviceArray, scores: Scores, design: Design, *, keep_rows: bool = False) -> Tally:
    """Rows are kept if asked for, and under weights or clusters, where the bootstrap needs them."""
    values = scores.values
    descending = scores.direction == "higher"
    if not keep_rows and design.is_plain:
        distinct, positives, negatives = map(to_host, kernel_for(values).count_scores(values, positive, descending))
        p = int(twin.namespace(positive).count_nonzero(positive))  # quicker than to add up the cells
        n = positive.shape[0] - p
        return Tally(distinct, Side(positives, p, p), Side(negatives, n, n), scores.direction)

    if design.follow_up is not None:
        return _tally_censored(scores, censoring_of(design))

    weights, units = (None, (1.0, 1.0)) if design.weights is None else in_units(positive, design.weights)
    if not isinstance(values, np.ndarray):
        return _tally_on_device(positive, scores, Design(weights, design.counts), units)
    if weights is None:
        distinct, cells = kernel_for(values).rank_scores(values, descending)
        tally = tally_cells(distinct, Rows(cells, positive, design), scores.direction, units)
    else:
        distinct, cells, sums = kernel_for(values).weigh_scores(values, positive, weights, design.counts, descending)
        tally = _from_sums(distinct, sums, positive, design.counts, scores.direction, units)
    if keep_rows or weights is not None or design.clusters is not None:
        return replace(tally, rows=Rows(cells, positive.copy(), replace(design, weights=weights).copy()))
    return tally


def _tally_censored(scores: Scores, censoring: Censoring) -> Tally:
    """The weighted tally of the rows whose state is known."""
    known = censoring.known
    design = censoring.design.take(known)
    weights = censoring.weights()[known]
    design.weights = weights if design.weights is None else weights * design.weights
    tally = tally_rows(censoring.cases[known], replace(scores, values=scores.values[known]), design)
    positives, negatives = (replace(side, unit=side.unit * censoring.unit) for side in tally.sides)
    return replace(
        tally, positives=positives, negatives=negatives, censoring=censoring, all_scores=scores.values.copy()
    )


def counted_rows(tally: Tally) -> Tally:
    """The tally to cut bins on. Under censoring it holds every row, unweighted, with all but the cases as negatives.

    At a set prevalence each class's scores are all that is left of the sample, so the censoring weights stay.
    """
    censoring = tally.censoring
    if censoring is None or tally.set_prevalence is not None:
        return tally
    assert tally.all_scores is not None
    everyone = tally_rows(censoring.cases, Scores(tally.all_scores, tally.direction), censoring.design, keep_rows=True)
    if tally.form != "exact":
        everyone = replace(everyone.pooled(np.append(0, points_at(everyone, tally.scores[:-1]))), form=tally.form)
    positives, negatives = (replace(side, unit=side.unit * censoring.unit) for side in everyone.sides)
    return replace(everyone, positives=positives, negatives=negatives)


def regrouped(tally: Tally, cells: Ints, count: int) -> Tally:
    """The same rows in other cells, some of which may be empty. The scores only number them."""
    assert tally.rows is not None
    rows = replace(tally.rows, cells=cells)
    positives, negatives = tally.sides
    summed = tally_cells(np.arange(count), rows, "lower", (positives.unit, negatives.unit))
    return replace(summed, rows=rows, set_prevalence=tally.set_prevalence, censoring=tally.censoring)


def _are_moderate(weights: DeviceArray) -> bool:
    xp = twin.namespace(weights)
    return not weights.shape[0] or 1e-100 < float(xp.min(weights)) <= float(xp.max(weights)) < 1e100


def in_units(positive: DeviceArray, weights: DeviceArray) -> tuple[DeviceArray, Units]:
    """Weights whose sums, squares and products stay finite, and what each class's were divided by."""
    xp = twin.namespace(weights)
    if _are_moderate(weights):
        return weights, (1.0, 1.0)
    positives, negatives = twin.by_class(positive, weights)
    first, second = (2.0 ** (math.frexp(float(xp.max(side)) or 1)[1] - 1) for side in (positives, negatives))
    return positives / first + negatives / second, (first, second)


def sum_by_cell(cells: Ints, values: Array, size: int) -> Array:
    sums = np.zeros(size, values.dtype)
    np.add.at(sums, cells, values)  # unlike bincount, exact for large integers
    return sums


def tally_cells(distinct: Array, rows: Rows, direction: Direction, units: Units) -> Tally:
    """The tally of rows that already know their cells. It does not keep them."""
    slots = np.where(rows.positive, rows.cells, rows.cells + distinct.size)
    masses, weights, counts = rows.masses(), rows.design.weights, rows.design.counts
    columns = [masses] if weights is None else [masses, masses * weights]

    def add_up(index: int) -> Array:
        return sum_by_cell(slots, columns[index], 2 * distinct.size).reshape(2, -1)

    sums = parallel_map(add_up, len(columns), slots.size)
    return _from_sums(distinct, [side for both in sums for side in both], rows.positive, counts, direction, units)


def _tally_on_device(positive: DeviceArray, scores: Scores, design: Design, units: Units) -> Tally:
    weights, counts = design.weights, design.counts
    if weights is None:
        columns = [counts]
    else:
        masses = weighted_counts(weights, counts)
        columns = [masses, masses * weights]
    by_class = (side for column in columns for side in twin.by_class(positive, column))
    distinct, sums = twin.sum_scores(scores.values, scores.direction == "higher", *by_class)
    return _from_sums(to_host(distinct), list(map(to_host, sums)), positive, counts, scores.direction, units)


def weighted_counts(weights: DeviceArray, counts: DeviceArray | None) -> DeviceArray:
    return weights if counts is None else weights * twin.namespace(weights).astype(counts, weights.dtype)


def _from_sums(
    distinct: Array, sums: list[Array], positive: DeviceArray, counts: DeviceArray, direction: Direction, units: Units
) -> Tally:
    """`sums` holds both classes' masses and then, under weights, both classes' squares."""
    if len(sums) == 2:
        return Tally(distinct, Side.counted(sums[0]), Side.counted(sums[1]), direction)
    xp = twin.namespace(positive)

    def side(index: int, members: DeviceArray) -> Side:
        cases = xp.count_nonzero(members) if counts is None else xp.sum(counts[members])
        return Side(sums[index], float(sums[index].sum()), int(cases), sums[index + 2], units[index])

    return Tally(distinct, side(0, positive), side(1, ~positive), direction)


def tally_groups(positive: Array, scores: Scores, design: Design, groups: Ints, count: int) -> list[Tally]:
    """A tally for each group. Each numbers its own clusters."""
    if design.is_plain:
        return _count_groups(positive, scores, groups, count)
    # Censoring, and the units of extreme weights, are each group's own.
    can_share = design.follow_up is None and (design.weights is None or _are_moderate(design.weights))
    if can_share and 0 < groups.size < count * _ROWS_WORTH_A_CALL:
        return _tally_groups_together(positive, scores, design, groups, count)
    tallies = []
    for rows in rows_of_groups(groups, count):
        own_design = design.take(rows)
        if own_design.clusters is not None:
            own_design.clusters = factorize(own_design.clusters)[1]
        tallies.append(tally_rows(positive[rows], replace(scores, values=scores.values[rows]), own_design))
    return tallies


def _count_groups(positive: Array, scores: Scores, groups: Ints, count: int) -> list[Tally]:
    distinct, positives, negatives, edges = kernel_for(scores.values).count_groups(
        scores.values, positive, groups, count, scores.direction == "higher"
    )
    totals = (_sums_between(edges, counts).tolist() for counts in (positives, negatives))
    return [
        Tally(distinct[a:b], Side(positives[a:b], p, p), Side(negatives[a:b], n, n), scores.direction)
        for (a, b), p, n in zip(pairwise(edges.tolist()), *totals, strict=True)
    ]


def _sums_between(edges: Ints, counts: Ints) -> Ints:
    has_cells = edges[1:] > edges[:-1]
    sums = np.zeros(has_cells.size, np.int64)
    sums[has_cells] = np.add.reduceat(counts, edges[:-1][has_cells])
    return sums


def _tally_groups_together(positive: Array, scores: Scores, design: Design, groups: Ints, count: int) -> list[Tally]:
    """One tally of each row's group and rank together, which is then cut into the groups' own."""
    order = _order_of_groups(groups, count)
    groups, positive, design = groups[order], positive[order], design.take(order)
    distinct, ranks = kernel_for(scores.values).rank_scores(scores.values[order], scores.direction == "higher")
    whole = tally_rows(positive, Scores(groups * distinct.size + ranks, "lower"), design, keep_rows=True)
    assert whole.rows is not None
    group_of_cell, rank_of_cell = np.divmod(whole.scores, distinct.size)
    cell_edges = np.searchsorted(group_of_cell, np.arange(count + 1))
    row_edges = np.searchsorted(groups, np.arange(count + 1))
    cell_scores, own_cells = distinct[rank_of_cell], whole.rows.cells - cell_edges[groups]
    if design.clusters is not None:
        width = int(design.clusters.max()) + 1
        pairs, codes = factorize(groups * width + design.clusters)
        design.clusters = codes - np.searchsorted(pairs, np.arange(count) * width)[groups]
    cases = sum_by_cell(2 * groups + ~positive, design.cases(groups.size), 2 * count).reshape(count, 2).tolist()
    keeps_rows = design.weights is not None or design.clusters is not None

    def cut(side: Side, cells: slice, own_cases: int) -> Side:
        if side.squares is None:
            return Side(side.masses[cells], own_cases, own_cases)
        return Side(side.masses[cells], float(side.masses[cells].sum()), own_cases, side.squares[cells])

    tallies = []
    for cells, rows, (positive_cases, negative_cases) in zip(_spans(cell_edges), _spans(row_edges), cases, strict=True):
        sides = cut(whole.positives, cells, positive_cases), cut(whole.negatives, cells, negative_cases)
        kept = Rows(own_cells[rows], positive[rows], design.take(rows)) if keeps_rows else None
        tallies.append(Tally(cell_scores[cells], *sides, scores.direction, kept))
    return tallies


def _spans(edges: Ints) -> list[slice]:
    return [slice(first, end) for first, end in pairwise(edges.tolist())]


def _order_of_groups(groups: Ints, count: int) -> Ints:
    narrow = groups.astype(np.min_scalar_type(count))  # NumPy sorts 16-bit keys by radix
    return np.argsort(narrow, kind="stable")


def rows_of_groups(groups: Ints, count: int) -> list[Ints]:
    return np.split(_order_of_groups(groups, count), np.cumsum(np.bincount(groups, minlength=count))[:-1])
