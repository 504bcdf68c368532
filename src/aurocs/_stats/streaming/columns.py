"""A growing tally for each of many classes or labels. Batches wait whole, since a call for each column is slow."""

from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from aurocs._inputs.class_sample import ClassSample, joined
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.streaming.stream import Stream
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.columns import Columns, RowColumns, TalliedColumns
from aurocs._stats.tally.tally import Tally

# An exact tally is larger than its rows unless their scores tie, so those wait longer.
_WAITING_CELLS = 2**26
_WAITING_CELLS_WHEN_BOUNDED = 2**22
_CELLS_PER_BATCH = 256  # what a batch's objects cost, so that tiny batches cannot pile up


def most_waiting_cells(max_points: int | None) -> int:
    return _WAITING_CELLS if max_points is None else _WAITING_CELLS_WHEN_BOUNDED


class ColumnStreams:
    def __init__(self, classes: tuple[Hashable, ...], max_points: int | None) -> None:
        self.classes = classes
        self.max_points = max_points
        self.streams: list[Stream] = []  # once any batch has been tallied
        self.omitted = [Omitted()] * len(classes)  # of those batches
        self.waiting: list[ClassSample] = []
        self.waiting_cells = 0

    def add_sample(self, sample: ClassSample) -> None:
        """It keeps the sample's arrays, which nothing may change."""
        self.waiting.append(sample)
        self.waiting_cells += sample.scores.size + _CELLS_PER_BATCH
        if self.waiting_cells >= most_waiting_cells(self.max_points):
            self._flush()

    def add_streams(self, other: "ColumnStreams") -> None:
        if other.streams:
            for stream, more in zip(self._started(), other.streams, strict=True):
                stream.add_stream(more)
            self._count(other.omitted)
        for sample in other.waiting:
            self.add_sample(sample)

    def copy(self) -> Self:
        twin = copy(self)
        twin.streams = [stream.copy() for stream in self.streams]
        twin.waiting = list(self.waiting)
        return twin

    def __getstate__(self) -> object:
        if self.max_points is not None:  # so that what is sent between processes is bounded too
            self._flush()
        return super().__getstate__()

    def columns(self, *, lost_clusters: bool) -> Columns:
        if self.max_points is None and not self.streams:
            self.waiting = [joined(self.waiting)]
            return RowColumns(self.waiting[0], lost_clusters)
        self._flush()
        tallies = [replace(_tally_of(stream), lost_clusters=lost_clusters) for stream in self.streams]
        return TalliedColumns(self.classes, self.omitted, tallies, None if self.max_points is None else self._whole())

    def _started(self) -> list[Stream]:
        self.streams = self.streams or [Stream("higher", self.max_points) for _ in self.classes]
        return self.streams

    def _count(self, omitted: list[Omitted]) -> None:
        self.omitted = [Omitted.total(both) for both in zip(self.omitted, omitted, strict=True)]

    def _flush(self) -> None:
        if not self.waiting:
            return
        sample = joined(self.waiting)
        for place, stream in enumerate(self._started()):
            column = sample.column(place)
            stream.add_rows(column.positive, column.scores, column.design)
            if self.max_points is None:
                stream.flush()
        self._count(sample.omitted)
        self.waiting, self.waiting_cells = [], 0

    def _whole(self) -> Tally:
        whole = Stream("higher", self.max_points)
        for stream in self.streams:
            whole.add_stream(stream)
        return _tally_of(whole)


def _tally_of(stream: Stream) -> Tally:
    if stream.is_empty:
        return tally_rows(np.zeros(0, bool), Scores(np.zeros(0), "higher"), Design())
    return stream.tally()
