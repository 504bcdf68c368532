"""One interface over the native kernel and its array twin."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np

from aurocs._base.types import Array, DeviceArray, Flags, Floats, Ints
from aurocs._kernel import twin
from aurocs._kernel.recipes import Recipe

if TYPE_CHECKING:
    from aurocs._kernel import native

    CompiledStatistic = native.Statistic

Summary = TypeVar("Summary")


class Kernel(Protocol):
    """What both kernels offer. The twin's docstrings say what each function does."""

    def is_finite(self, values: Array) -> bool: ...
    def mark_ones(self, labels: DeviceArray) -> DeviceArray | None: ...
    def count_pairs(self, scores: DeviceArray, positive: DeviceArray) -> tuple[int, int]: ...
    def weigh_pairs(self, scores: DeviceArray, positive: DeviceArray, weights: DeviceArray) -> tuple[float, float]: ...
    def count_scores(
        self, scores: DeviceArray, positive: DeviceArray, descending: bool
    ) -> tuple[DeviceArray, DeviceArray, DeviceArray]: ...
    def summarise_ranges(
        self,
        scores: Array,
        positive: Flags,
        descending: bool,
        summarise: Callable[[Ints, Ints, tuple[int, int]], Summary],
    ) -> list[Summary]: ...
    def count_groups(
        self, scores: Array, positive: Flags, groups: Ints, group_count: int, descending: bool
    ) -> tuple[Array, Ints, Ints, Ints]: ...
    def rank_scores(self, scores: Array, descending: bool) -> tuple[Array, Ints]: ...
    def weigh_scores(
        self, scores: Array, positive: Flags, weights: Floats, counts: Ints | None, descending: bool
    ) -> tuple[Array, Ints, list[Floats]]: ...
    def group_aucs(
        self, scores: Array, positive: Flags, masses: Floats | None, groups: Ints, group_count: int, descending: bool
    ) -> tuple[Floats, Floats, Floats]: ...
    def cross_aucs(
        self, scores: Array, groups: Ints, group_count: int, positives: Floats, negatives: Floats, descending: bool
    ) -> Floats: ...
    def weigh_cell_pairs(self, positives: Floats, negatives: Floats) -> tuple[float, float, float]: ...
    def weigh_placements(
        self, masses: tuple[Floats, Floats], squares: tuple[Floats, Floats], auc: float
    ) -> tuple[float, float]: ...
    def count_cell_pairs(self, positives: Ints, negatives: Ints) -> tuple[int, int]: ...
    def count_ahead(self, scores: Array, positive: Flags, descending: bool, ahead: Floats) -> None: ...
    def place_rows(
        self, scores: Array, positive: Flags, descending: bool, ahead: Floats
    ) -> tuple[Array, Ints, Ints]: ...
    def sort_rows(self, values: Array, descending: bool) -> tuple[Ints, Flags]: ...
    def weigh_earlier(
        self, opens: Flags, ranks: Ints, rank_count: int, weights: Floats, backwards: bool
    ) -> tuple[Floats, Floats]: ...
    def scatter(self, own: Ints, other: Ints, centre: float) -> float: ...
    def gap_range(self, positives: Ints, negatives: Ints, totals: tuple[float, float]) -> tuple[float, float]: ...
    def sum_precisions(
        self, positives: Array, negatives: Array, scales: tuple[float, float], before: tuple[int, int] = (0, 0)
    ) -> float: ...
    def sum_products(self, masses: Array, values: Floats, starts: Ints) -> Floats: ...
    def permuted_distance(self, labels: Flags, cases: Array, swapped: Flags, reversed_ranks: Flags) -> int: ...
    def draw_rows(self, slot_of_row: Array, slots: int, key: int) -> Ints: ...


class BootstrapKernel(Protocol):
    """What only the native kernel offers. Its twin is `draw_rows` with the statistics in Python."""

    Statistic: type["CompiledStatistic"]

    def measure_masses(self, statistic: "CompiledStatistic", masses: Array) -> Floats | None:
        """The statistic of a tally with these two rows of masses, or None if only Python can settle it."""

    def measure_draws(self, statistic: "CompiledStatistic", recipe: Recipe, batch: slice, values: Floats) -> Flags:
        """Draw a batch of replicates and fill `values`, by replicate and model. Says which it could settle."""


# A module that was built but does not load is an error, not a reason to run slowly in silence.
compiled: Any = import_module("aurocs._kernel.native") if find_spec("aurocs._kernel._native") else None

if TYPE_CHECKING:
    _checked: tuple[Kernel, Kernel, BootstrapKernel] = (twin, native, native)


def kernel_name() -> str:
    return "native" if compiled else "numpy"


def kernel_for(values: DeviceArray) -> Kernel:
    """The fastest kernel that can take this array."""
    kernel: Kernel = compiled if compiled and compiled.accepts(values) else twin
    return kernel


def bootstrap_kernel() -> BootstrapKernel | None:
    kernel: BootstrapKernel | None = compiled
    return kernel


def count_unchecked_pairs(labels: object, scores: object) -> tuple[int, int]:
    """`count_pairs` in one native call, for short NumPy arrays of 0s and 1s and of floats with no NaN.

    For anything else it finds no pairs, and the caller must read the input in full.
    """
    if compiled and type(labels) is np.ndarray and type(scores) is np.ndarray:
        pairs: tuple[int, int] = compiled.count_unchecked_pairs(labels, scores)
        return pairs
    return 0, 0
