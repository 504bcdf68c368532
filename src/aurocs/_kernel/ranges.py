"""Rows dealt into score ranges that fit a cache. Ranges are independent, so threads share them out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from aurocs._base.threads import parallel_map, thread_count
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native

# The narrowest type that C++ takes and that holds each type exactly.
_HELD_BY = {
    "float64": ["float64"],
    "float32": ["float32", "float16"],
    "int64": ["int64", "uint32"],
    "uint64": ["uint64"],
    "int32": ["int32", "int16", "int8", "uint16", "uint8", "bool"],
}
WIDENED_TYPES = {np.dtype(narrow): np.dtype(wide) for wide, narrows in _HELD_BY.items() for narrow in narrows}

Answer = TypeVar("Answer")

FEWEST_ROWS_TO_SPLIT = 8192
_ROWS_PER_RANGE = 24_576
_MOST_RANGES = 1024
_KEY_TYPES = {4: np.uint32, 8: np.uint64}


def widened(values: Array) -> Array:
    """The values, contiguous and aligned, in a type that C++ takes. They are copied only if they must be."""
    wide = WIDENED_TYPES[values.dtype]
    if values.dtype == wide and values.flags.c_contiguous and values.flags.aligned:
        return values
    return values.astype(wide)


def as_bytes(flags: Flags) -> Array:
    return np.ascontiguousarray(flags).view(np.uint8)


@dataclass(frozen=True, slots=True)
class Ranges:
    """Each row's score as an unsigned key that sorts alike, by range and within it by class."""

    keys: Array
    starts: list[int]  # of each range's negatives and then of its positives; last, the number of rows
    tags: Array | None  # a number that came with each key
    weights: Floats | None

    def __len__(self) -> int:
        return len(self.starts) // 2

    def negatives(self, index: int) -> slice:
        return slice(self.starts[2 * index], self.starts[2 * index + 1])

    def positives(self, index: int) -> slice:
        return slice(self.starts[2 * index + 1], self.starts[2 * index + 2])

    def rows(self, index: int) -> slice:
        return slice(self.starts[2 * index], self.starts[2 * index + 2])

    def negative_count(self, index: int) -> int:
        return self.starts[2 * index + 1] - self.starts[2 * index]

    def class_sizes(self) -> tuple[Ints, Ints]:
        """The positives and the negatives in each range."""
        sizes = np.diff(self.starts)
        return sizes[1::2], sizes[::2]

    def class_sizes_before(self) -> list[list[int]]:
        """The positives and the negatives in all the ranges before each."""
        return [(sizes.cumsum() - sizes).tolist() for sizes in self.class_sizes()]

    def map(self, work: Callable[[int], Answer]) -> list[Answer]:
        return parallel_map(work, len(self), self.keys.size)


def _range_count(rows: int) -> int:
    if rows < FEWEST_ROWS_TO_SPLIT:
        return 1
    return max(min(rows // 4096, 32), min(rows // _ROWS_PER_RANGE, _MOST_RANGES))


def empty_keys(scores: Array, size: int) -> Array:
    return np.empty(size, _KEY_TYPES[scores.itemsize])


def split_ranges(
    scores: Array, positive: Flags | None, descending: bool, *, weights: Floats | None = None, tagged: bool = False
) -> Ranges:
    """Without `positive`, every row is a negative. A key's tag is its row."""
    keys = empty_keys(scores, scores.size)
    starts = np.empty(2 * _range_count(keys.size) + 1, np.int64)
    flags = None if positive is None else as_bytes(positive)
    given, tags, moved = _carried(keys.size, weights, tagged)
    _native.split_ranges(scores, flags, given, descending, thread_count(keys.size), keys, starts, tags, moved)
    return Ranges(keys, starts.tolist(), tags, moved)


def split_rows(scores: Array, positive: Flags | None, descending: bool) -> tuple[Ranges, Array]:
    """The ranges, and each key's row."""
    ranges = split_ranges(scores, positive, descending, tagged=True)
    assert ranges.tags is not None
    return ranges, ranges.tags


def groups_per_range(rows: int, group_count: int) -> int:
    """A power of two that makes a run of groups about as large as a range of scores."""
    return 1 << (group_count // _range_count(rows)).bit_length()


def split_groups(
    scores: Array,
    positive: Flags,
    groups: Ints,
    group_count: int,
    descending: bool,
    *,
    run: int = 1,
    weights: Floats | None = None,
    tagged: bool = False,
) -> Ranges:
    """A range for each `run` of groups, which is a power of two. A key's tag is its group."""
    keys = empty_keys(scores, scores.size)
    starts = np.empty(2 * math.ceil(group_count / run) + 1, np.int64)
    given, tags, moved = _carried(keys.size, weights, tagged)
    shift = run.bit_length() - 1
    threads = thread_count(keys.size)
    _native.split_groups(
        scores, as_bytes(positive), given, widened(groups), shift, descending, threads, keys, starts, tags, moved
    )
    return Ranges(keys, starts.tolist(), tags, moved)


def _carried(rows: int, weights: Floats | None, tagged: bool) -> tuple[Floats | None, Array | None, Floats | None]:
    """The weights as C++ takes them, and room for the tags and the weights that are wanted."""
    tags = np.empty(rows, np.uint32) if tagged else None
    if weights is None:
        return None, tags, None
    return widened(weights), tags, np.empty(rows)
