"""The kernel's operations in plain array code.

This is the native kernel's oracle and its fallback. The functions that take a `DeviceArray` keep to the
array API standard, so they run wherever the arrays live.
"""

from aurocs._kernel.twin.arrays import by_class, namespace
from aurocs._kernel.twin.groups import cross_aucs, group_aucs
from aurocs._kernel.twin.pairs import count_pairs, weigh_pairs
from aurocs._kernel.twin.resampling import draw_rows, permuted_distance
from aurocs._kernel.twin.scans import is_finite, mark_ones
from aurocs._kernel.twin.sequences import sort_rows, weigh_earlier
from aurocs._kernel.twin.sums import (
    count_cell_pairs,
    largest_gap,
    scatter,
    share_ahead,
    weigh_cell_pairs,
    weigh_placements,
)
from aurocs._kernel.twin.tallies import (
    count_ahead,
    count_groups,
    count_scores,
    place_rows,
    rank_scores,
    sum_scores,
    summarise_ranges,
    weigh_scores,
)

__all__ = [
    "by_class",
    "count_ahead",
    "count_cell_pairs",
    "count_groups",
    "count_pairs",
    "count_scores",
    "cross_aucs",
    "draw_rows",
    "group_aucs",
    "is_finite",
    "largest_gap",
    "mark_ones",
    "namespace",
    "permuted_distance",
    "place_rows",
    "rank_scores",
    "scatter",
    "share_ahead",
    "sort_rows",
    "sum_scores",
    "summarise_ranges",
    "weigh_cell_pairs",
    "weigh_earlier",
    "weigh_pairs",
    "weigh_placements",
    "weigh_scores",
]
