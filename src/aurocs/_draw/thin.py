"""Fewer points that look the same."""

import numpy as np

from aurocs._base.types import Floats, Ints

_CELLS = 4096  # across the plot: finer than a printer's dots
_WHOLE_ENDS = 1000


def visible_points(x: Floats, y: Floats) -> Ints | slice:
    """The first and last point of each visit to a cell of a fine grid, and both ends in full.

    The coordinates are those on the page, from 0 to 1.
    """
    if x.size <= 4 * _WHOLE_ENDS:
        return slice(None)
    moves = np.zeros(x.size + 1, bool)
    for values in (x, y):
        cells = np.floor(np.multiply(values, _CELLS, dtype=np.float32))
        moves[1:-1] |= cells[1:] != cells[:-1]
    moves[:_WHOLE_ENDS] = moves[-_WHOLE_ENDS:] = True
    return np.flatnonzero(moves[1:] | moves[:-1])
