"""Rows dealt into score ranges that fit a cache. Ranges are independent, so threads share them out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes, widened
from aurocs._kernel.threads import parallel_map, thread_count

Result = TypeVar("Result")

FEWEST_ROWS_TO_SPLIT = 8192
_KEY_TYPES = {4: np.uint32, 8: np.uint64}


@dataclass(frozen=True, slots=True)
class Ranges:
    """Each row's score as an unsigned key that sorts alike, by range and within it by class."""

    keys: Array
    starts: list[int]  # of each range's negatives and then of its positives; last, the number of rows

    def __len__(self) -> int:
        return len(self.starts) // 2

    def negatives(self, index: int) -> slice:
        return slice(self.starts[2 * index], self.starts[2 * index + 1])

    def positives(self, index: int) -> slice:
        return slice(self.starts[2 * index + 1], self.starts[2 * index + 2])

    def class_sizes(self) -> tuple[Ints, Ints]:
        """The positives and the negatives in each range."""
        sizes = np.diff(self.starts)
        return sizes[1::2], sizes[::2]

    def map(self, work: Callable[[int], Result]) -> list[Result]:
        return parallel_map(work, len(self), self.keys.size)


def _range_count(rows: int) -> int:
    if rows < FEWEST_ROWS_TO_SPLIT:
        return 1
    return max(min(rows // 4096, 32), min(rows // 24_576, 1024))


def _room(scores: Array, ranges: int) -> tuple[Array, Ints]:
    return np.empty(scores.size, _KEY_TYPES[scores.itemsize]), np.empty(2 * ranges + 1, np.int64)


def split_classes(scores: Array, positive: Flags, descending: bool) -> Ranges:
    keys, starts = _room(scores, _range_count(scores.size))
    _native.split_classes(scores, as_bytes(positive), descending, thread_count(keys.size), keys, starts)
    return Ranges(keys, starts.tolist())


def split_weighted(scores: Array, positive: Flags, weights: Floats) -> tuple[Ranges, Floats]:
    """Rising ranges, and each key's weight."""
    keys, starts = _room(scores, _range_count(scores.size))
    moved = np.empty(keys.size)
    _native.split_weighted(scores, as_bytes(positive), widened(weights), thread_count(keys.size), keys, starts, moved)
    return Ranges(keys, starts.tolist()), moved


def split_rows(scores: Array, positive: Flags | None, descending: bool) -> tuple[Ranges, Array]:
    """The ranges, and each key's row. Without `positive`, every row is a negative."""
    keys, starts = _room(scores, _range_count(scores.size))
    flags = np.empty(0, np.uint8) if positive is None else as_bytes(positive)
    rows = np.empty(keys.size, np.uint32)
    _native.split_rows(scores, flags, descending, thread_count(keys.size), keys, starts, rows)
    return Ranges(keys, starts.tolist()), rows


def split_groups(scores: Array, positive: Flags, groups: Ints, group_count: int, descending: bool) -> Ranges:
    """A range for each group."""
    keys, starts = _room(scores, group_count)
    _native.split_groups(scores, as_bytes(positive), widened(groups), descending, thread_count(keys.size), keys, starts)
    return Ranges(keys, starts.tolist())
