"""Input checks that read every row once."""

import numpy as np

from aurocs._base.types import Array, Flags
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import widened
from aurocs._kernel.threads import thread_count

_WIDE_LABELS = {np.dtype(np.int64), np.dtype(np.int32)}


def is_finite(values: Array) -> bool:
    return _native.is_finite(widened(values), thread_count(values.size))


def mark_ones(labels: Array) -> Flags | None:
    if labels.dtype not in _WIDE_LABELS:
        ones = labels == 1
        return ones if np.count_nonzero(ones) == np.count_nonzero(labels) else None
    marks = np.empty(labels.size, np.uint8)
    is_binary = _native.mark_ones(widened(labels), thread_count(marks.size), marks)
    return marks.view(np.bool_) if is_binary else None
