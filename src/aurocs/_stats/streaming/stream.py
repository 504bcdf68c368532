"""A tally that grows by batches. Rows wait until there are enough to be worth sorting."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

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


class _Batch(NamedTuple):
    positive: Array
    scores: Array
    weights: Array | None
    counts: Array | None

    @property
    def kind(self) -> Hashable:
        """Batches wait with others of their kind, since joining unlike types could round a score."""
        return self.scores.dtype, self.weights is None, self.counts is None


class Stream:
    def __init__(self, direction: Direction, max_points: int | None) -> None:
        self.rows = 0
        self.tallies: list[Tally] = []
        self.sketch: Sketch | None = None
        self.waiting: dict[Hashable, list[_Batch]] = defaultdict(list)
        self.waiting_rows = 0
        self._direction = direction
        self._max_points = max_points
        self._most_waiting_rows = (
            _WAITING_ROWS if max_points is None else max(_FEWEST_WAITING_WHEN_BOUNDED, 8 * max_points)
        )

    @property
    def is_empty(self) -> bool:
        return not self.rows

    def add_rows(self, positive: DeviceArray, scores: Scores, design: Design) -> None:
        size = positive.shape[0]
        if size and (size >= self._most_waiting_rows or not isinstance(positive, np.ndarray)):
            self._add_tally(tally_rows(positive, scores, design))
        elif size:
            batch = _Batch(positive.copy(), scores.values.copy(), _copied(design.weights), _copied(design.counts))
            self.waiting[batch.kind].append(batch)
            self.waiting_rows += size + _ROWS_PER_BATCH
            if self.waiting_rows >= self._most_waiting_rows:
                self.flush()
        self.rows += size

    def add_stream(self, other: "Stream") -> None:
        other = other.copy()
        other.flush()
        for tally in other.tallies:
            self._add_tally(tally)
        if other.sketch:
            self.sketch = self.sketch.joined([other.sketch]) if self.sketch else other.sketch
        self.rows += other.rows

    def copy(self) -> "Stream":
        """It shares the arrays, which nothing changes."""
        twin = Stream(self._direction, self._max_points)
        twin.rows = self.rows
        twin.tallies = list(self.tallies)
        twin.sketch = self.sketch
        twin.waiting.update({kind: list(batches) for kind, batches in self.waiting.items()})
        twin.waiting_rows = self.waiting_rows
        return twin

    def __getstate__(self) -> object:
        if self._max_points is not None:  # so that what is sent between processes is bounded too
            self.flush()
        return super().__getstate__()

    def flush(self) -> None:
        """Tally the rows that are waiting."""
        for kind in list(self.waiting):
            positive, scores, weights, counts = map(_joined, zip(*self.waiting[kind], strict=True))
            self._add_tally(tally_rows(positive, Scores(scores, self._direction), Design(weights, counts)))
            del self.waiting[kind]
        self.waiting_rows = 0

    def _add_tally(self, tally: Tally) -> None:
        tallies = [*self.tallies, tally]
        fresh = sum(each.scores.size + _ROWS_PER_BATCH for each in tallies[1:])
        if self._max_points is not None and fresh + tallies[0].scores.size >= self._max_points:
            self._absorb(tallies)
        elif fresh >= max(tallies[0].scores.size, _FEWEST_WAITING_WHEN_BOUNDED):  # doubling keeps the work near linear
            self.tallies = [merge_tallies(tallies)]
        else:
            self.tallies = tallies

    def _absorb(self, tallies: list[Tally]) -> None:
        assert self._max_points is not None
        sketches = [Sketch(tally, self._max_points) for tally in tallies]
        first, *others = [self.sketch, *sketches] if self.sketch else sketches
        self.sketch = first.joined(others)
        self.tallies = []

    def tally(self) -> Tally:
        self.flush()
        if self._max_points is None:
            self.tallies = [merge_tallies(self.tallies)]
            return self.tallies[0]
        self._absorb(self.tallies)
        assert self.sketch is not None
        return coarsen(self.sketch.tally, self._max_points)


def _copied(column: Array | None) -> Array | None:
    return None if column is None else column.copy()


def _joined(columns: Sequence[Any]) -> Array | None:
    return None if columns[0] is None else np.concatenate(columns)
