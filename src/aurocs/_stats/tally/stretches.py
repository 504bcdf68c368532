"""A long tally as stretches of cells, which lets a search open only the few that can hold its answer."""

from dataclasses import replace

import numpy as np

from aurocs._base.threads import BLOCK, parallel_map
from aurocs._base.types import Flags, Floats, Ints
from aurocs._stats.tally.tally import STRETCH, Side, Tally


def has_stretches(tally: Tally) -> bool:
    """A short tally gains nothing by them, and pooled weights would round in another way."""
    return tally.scores.size > BLOCK and not tally.weighted


def stretch_points(tally: Tally) -> tuple[Floats, Floats]:
    """The FPR and the TPR at the origin, and at the end of each stretch."""

    def rates(side: Side) -> Floats:
        return np.append(0, side.stretch_masses.cumsum() / side.total)

    tpr, fpr = parallel_map(lambda side: rates(tally.sides[side]), 2, tally.scores.size)
    return fpr, tpr


def opened(tally: Tally, is_open: Flags, *, keep_ends: bool = False) -> tuple[Tally, Ints]:
    """The tally, without its rows, with the cells of the open stretches and one cell for all between two of those.

    With `keep_ends`, each closed stretch is a cell. With the tally comes the curve's point for each of its own.
    """
    size = tally.scores.size
    leading = np.flatnonzero(is_open | np.append(True, is_open[:-1]) | keep_ends)  # the stretches that start a cell
    firsts, is_closed = STRETCH * leading, ~is_open[leading]
    cells = np.where(is_closed, 1, np.diff(firsts, append=size))
    places = cells.cumsum() - cells
    starts = np.repeat(firsts - places, cells) + np.arange(cells.sum())
    own_points = np.append(starts, size)

    def pooled(side: Side) -> Side:
        masses = side.masses[starts]
        masses[places[is_closed]] = np.add.reduceat(side.stretch_masses, leading)[is_closed]
        return replace(side, masses=masses)

    short = replace(
        tally,
        scores=tally.scores[own_points[1:] - 1],
        first_scores=(tally.scores if tally.first_scores is None else tally.first_scores)[starts],
        positives=pooled(tally.positives),
        negatives=pooled(tally.negatives),
        rows=None,
    )
    return short, own_points
