# Arrays are one-dimensional, contiguous and aligned, and outputs come last. A wrong length or index is a ValueError.
# The headings name the files in native/bindings.
from typing import TypeAlias

from aurocs._base.types import Array as A

# groups.cpp
def fill_group_aucs(
    keys: A,
    groups: A,
    masses: A | None,
    negatives: int,
    first_group: int,
    positive_totals: A,
    negative_totals: A,
    aucs: A,
    /,
) -> None: ...
def add_cross_aucs(
    opens: A, groups: A, positives: A, negatives: A, group_count: int, first_group: int, rows: A, /
) -> None: ...

# pairs.cpp
def count_small(scores: A, positive: A, /) -> tuple[int, int]: ...
def count_unchecked(labels: A, scores: A, /) -> tuple[int, int]: ...
def room_for_chunks(rows: int, slots: int, threads: int, /) -> int: ...
def count_large(scores: A, positive: A, ranges: int, threads: int, pool: A, /) -> tuple[int, int]: ...
def weigh_pairs(ascending: A, weights: A, other: A, other_weights: A, /) -> tuple[float, float]: ...
def place_rows(ascending: A, other: A, rows: A, before: int, ahead: A, /) -> None: ...

# resampling.cpp
_Urns: TypeAlias = list[tuple[A | None, int, A]]

def draw_rows(unit_of_case: A, key: int, hits: A, /) -> None: ...
def permuted_distance(labels: A, cases: A, swapped: A, reversed: A, /) -> int: ...
def measure_masses(statistic: Statistic, masses: A, values: A, /) -> bool: ...
def measure_cell_draws(statistic: Statistic, urns: _Urns, values: A, settled: A, /) -> None: ...
def measure_row_draws(
    statistic: Statistic,
    urns: _Urns,
    unit_of_row: A | None,
    mass_of_row: A,
    models: list[tuple[A, int]],
    values: A,
    settled: A,
    /,
) -> None: ...

# scans.cpp
def is_finite(values: A, threads: int, /) -> bool: ...
def mark_ones(labels: A, threads: int, ones: A, /) -> bool: ...

# splitting.cpp: `starts` gets the first place of each (range, class) slot, negatives first, and then the row count.
def split_ranges(
    scores: A,
    positive: A | None,
    weights: A | None,
    descending: bool,
    threads: int,
    keys: A,
    starts: A,
    rows: A | None,
    moved: A | None,
    /,
) -> None: ...
def split_groups(
    scores: A,
    positive: A,
    weights: A | None,
    groups: A,
    shift: int,
    descending: bool,
    threads: int,
    keys: A,
    starts: A,
    moved_groups: A | None,
    moved: A | None,
    /,
) -> None: ...

# sequences.cpp
def weigh_earlier(
    opens: A, ranks: A, rank_count: int, weights: A, backwards: bool, scratch: A, ahead: A, level: A, /
) -> None: ...

# statistics.cpp
_Prevalence: TypeAlias = tuple[float, float, float]

class Statistic:
    @property
    def width(self) -> int: ...
    @staticmethod
    def auc() -> Statistic: ...
    @staticmethod
    def ks() -> Statistic: ...
    @staticmethod
    def average_precision(prevalence: _Prevalence, /) -> Statistic: ...
    @staticmethod
    def partial_area(along_fpr: bool, low: float, high: float, scale: str, /) -> Statistic: ...
    @staticmethod
    def rates_at(reads_tpr: bool, at: A, /) -> Statistic: ...
    @staticmethod
    def masses_at(point: int, /) -> Statistic: ...
    @staticmethod
    def largest_gap(x: A, y: A, up: float, across: float, /) -> Statistic: ...
    @staticmethod
    def best_point(
        criterion: str, cost_fp: float, cost_fn: float, limits: list[tuple[str, float]], prevalence: _Prevalence, /
    ) -> Statistic: ...

# sums.cpp
def count_cell_pairs(positives: A, negatives: A, /) -> tuple[int, int]: ...
def weigh_cell_pairs(positives: A, negatives: A, /) -> tuple[float, float, float]: ...
def weigh_placements(
    positives: A, negatives: A, positive_squares: A, negative_squares: A, auc: float, /
) -> tuple[float, float]: ...
def scatter(own: A, other: A, centre: float, /) -> float: ...
def largest_gap(positives: A, negatives: A, all_positives: float, all_negatives: float, /) -> float: ...

# tallies.cpp
def sort(keys: A, /) -> None: ...
def sort_with(keys: A, values: A, /) -> None: ...
def sort_weighted(keys: A, rows: A, weights: A, negatives: int, /) -> int: ...
def weigh_cells(
    keys: A,
    rows: A,
    weights: A,
    counts: A | None,
    descending: bool,
    first_cell: int,
    scores: A,
    sums: list[A],
    cell_of_row: A,
    /,
) -> None: ...
def count_cells(positive: A, negative: A, /) -> int: ...
def fill_cells(positive: A, negative: A, descending: bool, scores: A, positives: A, negatives: A, /) -> None: ...
def fill_few(
    scores: A, positive: A, descending: bool, threads: int, distinct: A, positives: A, negatives: A, /
) -> int: ...
def number_rows(keys: A, rows: A, descending: bool, first_cell: int, scores: A, cell_of_row: A, /) -> None: ...
