"""Drawing with replacement."""

import numpy as np

from aurocs._base.types import Array, Ints
from aurocs._kernel import _native


def draw_rows(slot_of_row: Array, slots: int, key: int) -> Ints:
    hits = np.zeros(slots, np.int64)
    _native.draw_rows(slot_of_row, key, hits)
    return hits
