"""Rows put in a sequence, and sums along it."""

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints


def sort_rows(values: Array, descending: bool) -> tuple[Ints, Flags]:
    """The rows in the order of their values, and which places in that order open a run of equal ones."""
    order = np.argsort(values)
    if descending:
        order = order[::-1]
    return order, _changes(values[order])


def weigh_earlier(
    opens: Flags, ranks: Ints, rank_count: int, weights: Floats, backwards: bool
) -> tuple[Floats, Floats]:
    """For each row, the weight in earlier runs that has a lower rank, and that has the same rank.

    With `backwards`, the last run is the earliest. A pair is counted at the highest bit in which its ranks
    differ, so each bit takes one pass.
    """
    runs = np.cumsum(opens, dtype=np.int64)
    order = np.arange(ranks.size)
    if backwards:
        order = order[::-1]
    ahead = np.zeros(ranks.size)
    for bit in reversed(range(rank_count.bit_length())):
        # Rows that share the higher bits lie together here, each set in its first order.
        leading = ranks[order] >> bit
        is_behind = (leading & 1).astype(bool)
        earlier = _earlier_in_set(leading >> 1, runs[order], np.where(is_behind, 0.0, weights[order]))
        ahead[order[is_behind]] += earlier[is_behind]
        order = np.concatenate([order[~is_behind], order[is_behind]])
    level = np.empty(ranks.size)
    level[order] = _earlier_in_set(ranks[order], runs[order], weights[order])
    return ahead, level


def _earlier_in_set(sets: Ints, runs: Ints, weights: Floats) -> Floats:
    before = np.cumulative_sum(weights, include_initial=True)[:-1]
    opens_set = _changes(sets)
    opens_run = opens_set | _changes(runs)
    at_run, at_set = (np.maximum.accumulate(np.where(opens, before, 0.0)) for opens in (opens_run, opens_set))
    earlier: Floats = at_run - at_set
    return earlier


def _changes(values: Array) -> Flags:
    opens = np.ones(values.size, bool)
    opens[1:] = values[1:] != values[:-1]
    return opens
