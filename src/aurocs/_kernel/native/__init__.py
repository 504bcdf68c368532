"""The kernel's operations on the C++ module. The twin documents each of them."""

from aurocs._kernel.native.arrays import accepts
from aurocs._kernel.native.groups import cross_aucs, group_aucs
from aurocs._kernel.native.pairs import count_pairs, count_unchecked_pairs, weigh_pairs
from aurocs._kernel.native.resampling import Statistic, draw_rows, measure_draws, measure_masses, permuted_distance
from aurocs._kernel.native.scans import is_finite, mark_ones
from aurocs._kernel.native.sequences import sort_rows, weigh_earlier
from aurocs._kernel.native.sums import count_cell_pairs, largest_gap, scatter, weigh_cell_pairs, weigh_placements
from aurocs._kernel.native.tallies import (
    count_ahead,
    count_groups,
    count_scores,
    place_rows,
    rank_scores,
    summarise_ranges,
    weigh_scores,
)

__all__ = [
    "Statistic",
    "accepts",
    "count_ahead",
    "count_cell_pairs",
    "count_groups",
    "count_pairs",
    "count_scores",
    "count_unchecked_pairs",
    "cross_aucs",
    "draw_rows",
    "group_aucs",
    "is_finite",
    "largest_gap",
    "mark_ones",
    "measure_draws",
    "measure_masses",
    "permuted_distance",
    "place_rows",
    "rank_scores",
    "scatter",
    "sort_rows",
    "summarise_ranges",
    "weigh_cell_pairs",
    "weigh_earlier",
    "weigh_pairs",
    "weigh_placements",
    "weigh_scores",
]
