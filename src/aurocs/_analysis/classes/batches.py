"""What an accumulator of many classes or labels has collected, and the checks that its batches fit each other."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from aurocs._analysis.curve.pooling import require_same
from aurocs._base.errors import InputError
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.classes import ClassRows, ColumnClues
from aurocs._inputs.outcomes.multilabel import joint_values
from aurocs._inputs.tasks import TaskReader
from aurocs._stats.streaming.columns import ColumnStreams, most_waiting_cells


@dataclass
class Batches(ABC):
    """A batch that is refused changes nothing."""

    max_points: int | None
    streams: ColumnStreams | None = None
    rows: int = 0
    has_flattened: bool = False

    @abstractmethod
    def add(self, reader: TaskReader, labels: Any, scores: Any) -> None: ...

    def add_batches(self, other: Self) -> None:
        require_same("max_points", self.max_points, other.max_points)
        self.has_flattened |= other.has_flattened

    def copy(self) -> Self:
        return replace(self, streams=self.streams and self.streams.copy())

    def settled(self) -> ColumnStreams | None:
        """All the batches so far."""
        return self.streams

    def _streams_for(self, classes: tuple[Hashable, ...]) -> ColumnStreams:
        self.streams = self.streams or ColumnStreams(classes, self.max_points)
        return self.streams


@dataclass
class ClassBatches(Batches):
    """Until every class has been seen, it may be open which column is whose. Batches wait as they are until then."""

    clues: ColumnClues | None = None
    found: list[Any] = field(default_factory=list)
    unmatched: list[ClassRows] = field(default_factory=list)
    unmatched_cells: int = 0

    def add(self, reader: TaskReader, labels: Any, scores: Any) -> None:
        [batch] = reader.class_rows(labels, [ScoreArgument(scores)], allow_empty=True)
        self._add_rows(batch)

    def _add_rows(self, batch: ClassRows) -> None:
        clues = batch.clues
        self._require_clues(clues)
        if self.streams is not None:
            self.streams.add_sample(batch.matched(self.streams.classes))
        else:
            found, cells = list(dict.fromkeys([*self.found, *batch.found])), self.unmatched_cells + batch.scores.size
            if clues.are_enough(found) or cells > most_waiting_cells(self.max_points):
                self._match(clues.classes(found), batch)
            else:
                if clues.names:
                    clues.classes(found)  # a label that no column is named after is an error already
                self.unmatched.append(batch)
                self.found, self.unmatched_cells = found, cells
        self.clues = clues
        self.rows += batch.codes.size

    def add_batches(self, other: Self) -> None:
        super().add_batches(other)
        if other.clues is not None and other.streams is not None:
            self._require_clues(other.clues)
            streams = self.streams or self._match(other.streams.classes)
            require_same("the classes", streams.classes, other.streams.classes)
            streams.add_streams(other.streams)
            self.clues = other.clues
            self.rows += other.rows
        for batch in other.unmatched:
            self._add_rows(batch)

    def copy(self) -> Self:
        return replace(super().copy(), unmatched=list(self.unmatched))

    def settled(self) -> ColumnStreams | None:
        if self.streams is not None or self.clues is None:
            return self.streams
        # In a copy, since a later batch may still bring another class.
        return self.copy()._match(self.clues.classes(self.found))  # noqa: SLF001

    def _match(self, classes: tuple[Hashable, ...], *more: ClassRows) -> ColumnStreams:
        samples = [batch.matched(classes) for batch in (*self.unmatched, *more)]
        streams = self._streams_for(classes)
        for sample in samples:
            streams.add_sample(sample)
        self.unmatched, self.unmatched_cells = [], 0
        return streams

    def _require_clues(self, clues: ColumnClues) -> None:
        if self.clues is not None:
            require_same("the number of columns", self.clues.count, clues.count)
            require_same("the columns' names", self.clues.names, clues.names)
            require_same("classes", self.clues.given, clues.given)
            if clues.given is None:
                require_same("the labels' order", self.clues.order, clues.order)


@dataclass
class LabelBatches(Batches):
    values: list[Any] = field(default_factory=list)
    column_names: list[Any] | None = None

    def add(self, reader: TaskReader, labels: Any, scores: Any) -> None:
        [sample], values, names = reader.label_rows(labels, [ScoreArgument(scores)], allow_empty=True)
        if sample.grades is not None:
            raise InputError("scores holds grades, which an accumulator of many labels cannot pool. Give numbers.")
        self._admit(sample.classes, values, names).add_sample(sample)
        self.rows += sample.size

    def add_batches(self, other: Self) -> None:
        super().add_batches(other)
        if other.streams is not None:
            self._admit(other.streams.classes, other.values, other.column_names).add_streams(other.streams)
            self.rows += other.rows

    def _admit(self, classes: tuple[Hashable, ...], values: list[Hashable], names: list[Any] | None) -> ColumnStreams:
        if self.column_names and names:  # `classes` renames by position, so it would hide columns in another order
            require_same("the columns' names", self.column_names, names)
        if self.streams is not None:
            require_same("the labels' names", self.streams.classes, classes)
        self.values = joint_values([*self.values, *values], None)
        self.column_names = self.column_names or names
        return self._streams_for(classes)
