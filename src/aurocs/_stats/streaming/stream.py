"""A tally that grows by batches. Rows wait until there are enough to be worth sorting."""

from collections import defaultdict
from typing import Any

import numpy as np

from aurocs._base.types import Array, DeviceArray, Direction
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.streaming.coarsen import Sketch, coarsen
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Tally

_WAITING_ROWS = 2**24
_FEWEST_WAITING_WHEN_BOUNDED = 2**16
# What a batch's arrays cost beyond their rows, so that tiny batches cannot pile up.
_ROWS_PER_BATCH = 32


class Stream:
    def __init__(self, direction: Direction, max_points: int | None) -> None:
        self.rows = 0
        self._direction, self._max_points = direction, max_points
        self._patience = _WAITING_ROWS if max_points is None else max(_FEWEST_WAITING_WHEN_BOUNDED, 8 * max_points)
        # Batches wait with others of their kind, since joining unlike types could round a score.
        self._waiting: dict[Any, list[list[Array]]] = defaultdict(list)
        self._waiting_rows = 0
        self._tallies: list[Tally] = []
        self._sketch: Sketch | None = None

    @property
    def is_empty(self) -> bool:
        return not self.rows

    def add_rows(self, positive: DeviceArray, scores: Scores, design: Design) -> None:
        size = positive.shape[0]
        if size and (size >= self._patience or not isinstance(positive, np.ndarray)):
            self._add_tally(tally_rows(positive, scores, design))
        elif size:
            columns = (positive, scores.values, design.weights, design.counts)
            kind = scores.values.dtype, design.weights is not None, design.counts is not None
            self._waiting[kind].append([column.copy() for column in columns if column is not None])
            self._waiting_rows += size + _ROWS_PER_BATCH
            if self._waiting_rows >= self._patience:
                self._flush()
        self.rows += size

    def add_stream(self, other: "Stream") -> None:
        other = other.copy()
        other._flush()
        for tally in other._tallies:
            self._add_tally(tally)
        if other._sketch:
            self._sketch = self._sketch.joined([other._sketch]) if self._sketch else other._sketch
        self.rows += other.rows

    def copy(self) -> "Stream":
        """It shares the arrays, which nothing changes."""
        twin = Stream(self._direction, self._max_points)
        twin.__dict__.update(self.__dict__)
        twin._waiting = defaultdict(list, {kind: list(batches) for kind, batches in self._waiting.items()})
        twin._tallies = list(self._tallies)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        if self._max_points is not None:  # so that what is sent between processes is bounded too
            self._flush()
        return self.__dict__

    def _flush(self) -> None:
        for kind in list(self._waiting):
            positive, values, *masses = map(np.concatenate, zip(*self._waiting[kind], strict=True))
            design = Design(masses[0] if kind[1] else None, masses[-1] if kind[2] else None)
            self._add_tally(tally_rows(positive, Scores(values, self._direction), design))
            del self._waiting[kind]
        self._waiting_rows = 0

    def _add_tally(self, tally: Tally) -> None:
        tallies = [*self._tallies, tally]
        fresh = sum(each.scores.size + _ROWS_PER_BATCH for each in tallies[1:])
        if self._max_points is not None and fresh + tallies[0].scores.size >= self._max_points:
            self._absorb(tallies)
        elif fresh >= max(tallies[0].scores.size, _FEWEST_WAITING_WHEN_BOUNDED):  # doubling keeps the work near linear
            self._tallies = [merge_tallies(tallies)]
        else:
            self._tallies = tallies

    def _absorb(self, tallies: list[Tally]) -> None:
        assert self._max_points is not None
        sketches = [Sketch(tally, self._max_points) for tally in tallies]
        first, *others = [self._sketch, *sketches] if self._sketch else sketches
        self._sketch, self._tallies = first.joined(others), []

    def tally(self) -> Tally:
        self._flush()
        if self._max_points is None:
            self._tallies = [merge_tallies(self._tallies)]
            return self._tallies[0]
        self._absorb(self._tallies)
        assert self._sketch is not None
        return coarsen(self._sketch.tally, self._max_points)
