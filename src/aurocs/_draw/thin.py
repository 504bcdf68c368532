"""Fewer points that look the same."""

import numpy as np

from aurocs._base.types import Floats, Ints

_CELLS = 4096  # across the plot: finer than a printer's dots
_WHOLE_ENDS = 1000
_MARKERS = 6
_GOLDEN_RATIO = 1.618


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


def spaced_points(x: Floats, y: Floats, stagger: int) -> list[int]:
    """A few points for markers, at even steps along the visible line. Each `stagger` starts somewhere else."""
    steps = np.nan_to_num(np.hypot(np.diff(x.clip(0, 1)), np.diff(y.clip(0, 1))))
    along = np.append(0, steps.cumsum())
    start = (stagger * _GOLDEN_RATIO) % 1
    wanted = (start + np.arange(_MARKERS)) / _MARKERS * along[-1]
    return np.unique(np.searchsorted(along, wanted)).tolist()  # type: ignore[no-any-return]
