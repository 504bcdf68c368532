"""A stream for each column of scores."""

import numpy as np

from aurocs._base.types import Array
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.streaming.stream import Stream
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Tally


class ColumnStreams:
    def __init__(self, columns: int, max_points: int | None) -> None:
        self.max_points = max_points
        self.streams = [Stream("higher", max_points) for _ in range(columns)]
        self.omitted = [Omitted()] * columns

    def add_rows(self, column: int, positive: Array, scores: Array, design: Design, omitted: Omitted) -> None:
        self.streams[column].add_rows(positive, Scores(scores, "higher"), design)
        if any(omitted):
            self.omitted[column] = Omitted.total([self.omitted[column], omitted])

    def add_streams(self, other: "ColumnStreams") -> None:
        for stream, more in zip(self.streams, other.streams, strict=True):
            stream.add_stream(more)
        self.omitted = [Omitted.total(both) for both in zip(self.omitted, other.omitted, strict=True)]

    def copy(self) -> "ColumnStreams":
        twin = ColumnStreams(0, self.max_points)
        twin.streams = [stream.copy() for stream in self.streams]
        twin.omitted = list(self.omitted)
        return twin

    def tallies(self) -> list[Tally]:
        return [_tally_of(stream) for stream in self.streams]

    def pooled(self) -> Tally:
        """Of all the columns' rows together."""
        whole = Stream("higher", self.max_points)
        for stream in self.streams:
            whole.add_stream(stream)
        return _tally_of(whole)


def _tally_of(stream: Stream) -> Tally:
    if stream.is_empty:
        return tally_rows(np.zeros(0, bool), Scores(np.zeros(0), "higher"), Design())
    return stream.tally()
