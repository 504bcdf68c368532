"""Drawing with replacement, and permuting."""

import numpy as np

from aurocs._base.types import Array, Flags, Ints


def draw_rows(slot_of_row: Array, slots: int, key: int) -> Ints:
    """Draw as many rows as there are, with replacement, and count those in each slot.

    The draws are the halves of the SplitMix64 words that `key` and a counter give.
    """
    rows = slot_of_row.size
    words = key + np.arange((rows + 1) // 2, dtype=np.uint64) * 0x9E3779B97F4A7C15
    words = (words ^ (words >> 30)) * 0xBF58476D1CE4E5B9
    words = (words ^ (words >> 27)) * 0x94D049BB133111EB
    words ^= words >> 31
    halves = np.stack([words >> 32, words & 0xFFFFFFFF], axis=1).ravel()[:rows]
    return np.bincount(slot_of_row[halves * rows >> 32], minlength=slots)


def permuted_distance(labels: Flags, cases: Array, swapped: Flags, reversed_ranks: Flags) -> int:
    """Venkatraman and Begg's distance between two paired curves, once some cases have swapped their two ranks.

    `labels` and `cases` (uint32) have a row for each rank and a column for each model. Where both holders of a
    rank land in one list, `reversed_ranks` orders them.
    """
    goes_first = swapped[cases] == [False, True]
    turn = reversed_ranks[:, None]
    pooled = np.where(turn, labels[:, ::-1], labels).astype(np.int8)
    goes_first = np.where(turn, goes_first[:, ::-1], goes_first)
    return 2 * int(np.abs(np.cumsum(pooled[goes_first] - pooled[~goes_first], dtype=np.int64)).sum())
