"""The one row reader. Whatever the outcome, it converts and aligns the columns, omits rows and reads the design."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, Protocol, TypeVar

import numpy as np

from aurocs._base.checks import refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.types import Array, Flags
from aurocs._inputs.align import ColumnReader, checked_ignore
from aurocs._inputs.arguments import Arguments, OtherColumn, RowOptions, Spelled
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.flatten import FlatReader
from aurocs._inputs.frames import frame_columns, is_column_name, is_lazy
from aurocs._inputs.gaps import Omitted, find_gaps
from aurocs._inputs.keys import Grouping, group_rows
from aurocs._inputs.labels import NOT_OFFERED, mark_positives, named_labels
from aurocs._inputs.masses import read_counts, read_weights
from aurocs._inputs.models import ScoreArgument, reusable_order
from aurocs._inputs.obligors import split_by_outcome
from aurocs._inputs.periods import check_period, group_dates
from aurocs._inputs.sample import Design, Sample, require_rows
from aurocs._inputs.scores import Scores, rankable
from aurocs._inputs.shapes import NotOneColumnError, Shape, shape_error, shape_of
from aurocs._inputs.sources import Fetched, Source

Read_co = TypeVar("Read_co", covariant=True)

_NONE_OMITTED = Omitted()


class Outcome(Protocol[Read_co]):
    """A kind of outcome."""

    def arguments(self) -> Mapping[str, Any]:
        """Its columns as the user gave them, by the role that messages call them. One may be a `Spelled`."""

    def interpret(self, rows: "CheckedRows") -> Read_co:
        """The sample that these rows make."""


def read_rows(
    outcome: Outcome[Read_co],
    models: Sequence[ScoreArgument],
    options: RowOptions,
    others: Sequence[OtherColumn] = (),
    *,
    allow_empty: bool = False,
) -> Read_co:
    rows = CheckedRows(outcome.arguments(), models, options, others, allow_empty)
    read = outcome.interpret(rows)
    if isinstance(read, Sample):
        read.variable_labels = rows.options.variable_labels
    return read


class CheckedRows:
    """The columns of one call, and which of their rows are kept: those with no gap and some mass.

    Attributes
    ----------
    outcome_columns, score_columns : list of Column
        With every row, as given. `kept` and `select` leave out the others.
    size : int
        The number of those rows.
    design : Design
        Of the rows that are kept.
    """

    __slots__ = (
        "_count_column", "_counts", "_dated", "_gaps", "_kept", "_keys", "_models", "_needed_columns", "_others",
        "design", "options", "outcome_columns", "score_columns", "size",
    )  # fmt: skip

    def __init__(
        self,
        outcome: Mapping[str, object],
        models: Sequence[ScoreArgument],
        options: RowOptions,
        others: Sequence[OtherColumn],
        allow_empty: bool,
    ) -> None:
        if options.period is not None:
            check_period(options.period, options.by is not None)
        if options.obligors is not None:
            _refuse_beside_obligors(outcome, options)
        if options.ignore is not None or options.flatten:
            _check_ignore_and_flatten(outcome, options)
        is_from_files = options.data is not None and isinstance(options.data, Source)
        if is_from_files or (options.data is not None and is_lazy(options.data)):
            models = [model._replace(order=reusable_order(model.order)) for model in models]
            outcome, models, options, others = Arguments(outcome, models, options, others).resolved()
        is_flattened = options.flatten or options.elements is not None
        reader = FlatReader(options.data, options.elements) if is_flattened else ColumnReader(options.data)
        self.options = options
        self._models = models
        self.outcome_columns = []
        self.score_columns = []
        try:
            for role, values in outcome.items():
                self.outcome_columns.append(reader.read(values.column if isinstance(values, Spelled) else values, role))
            for model in models:
                self.score_columns.append(reader.read(model.scores, model.role, model.name))
        except NotOneColumnError as error:
            raise _with_both_shapes(error, outcome, models[len(self.score_columns) :], options) from None
        for model in options.peers:
            reader.read(model.scores, model.role, model.name)
        self._keys = None if options.by is None else reader.read_several(options.by, "by")
        self._dated = group_dates(self._keys, options.period) if self._keys and options.period else None
        self._others = _read_others(reader, others) if others else []
        if not allow_empty:
            require_rows(reader.columns[0])

        weights = None if options.weights is None else reader.read(options.weights, "weights")
        self._count_column = None if options.counts is None else reader.read(options.counts, "counts")
        clusters = None if options.clusters is None else reader.read(options.clusters, "clusters")
        if clusters is None and isinstance(reader, FlatReader) and options.clusters_by_item:
            clusters = reader.read_items()
        if options.obligors is not None:
            self._count_column = reader.read(options.obligors, "obligors")
            split_by_outcome(reader.columns, self._count_column)
        if options.ignore is not None:
            reader.leave_out(options.ignore)
        self.size = reader.columns[0].values.size
        self._needed_columns = self._needed(reader.columns)
        if is_from_files:
            _require_values([*self._needed_columns, *self.score_columns])
        self._gaps = find_gaps(self._needed_columns, options.missing)
        self._kept = None if self._gaps is None else ~self._gaps
        self.design = Design()
        if weights is not None:
            self.design.weights = self._dropping_zeros(read_weights(weights))
        if self._count_column is not None:
            self.design.counts = self._dropping_zeros(read_counts(self._count_column))
        self._counts = self.design.counts
        if self._kept is not None:
            self.design = self.design.take(self._kept)
        if clusters is not None:
            self.design.clusters = factorize(self.select(clusters.values))[1]

    def _needed(self, columns: list[Column]) -> list[Column]:
        """The columns that may have no gap. In the rest, the gaps are marked."""
        exempt = []  # in plain loops, which cost a small batch less than comprehensions
        for other, column in self._others:
            if other.may_be_missing:
                exempt.append(column)
        for place, model in enumerate(self._models):
            if model.may_be_missing:
                exempt.append(self.score_columns[place])
        if not exempt:
            return columns
        find_gaps(exempt, "omit")
        identities = set(map(id, exempt))
        return [column for column in columns if id(column) not in identities]

    def _dropping_zeros(self, masses: Array) -> Array:
        if not masses.all():
            self._kept = masses > 0 if self._kept is None else self._kept & (masses > 0)
        return masses

    @property
    def obligors(self) -> Column | None:
        """In a table by grade, how many each row stands for, before any was left out."""
        if self.options.obligors is None or self._count_column is None or self._counts is None:
            return None
        return replace(self._count_column, values=self._cases(np.ones(self._counts.size, bool)))

    @property
    def has_gaps(self) -> bool:
        return self._gaps is not None

    def kept(self, column: Column) -> Column:
        return column if self._kept is None else column.take(self._kept)

    def select(self, values: Array) -> Array:
        """From a value for every row, those of the rows that are kept."""
        return values if self._kept is None else values[self._kept]

    def scores(self) -> list[Scores]:
        ranked = []
        for index, model in enumerate(self._models):
            ranked.append(rankable(self.kept(self.score_columns[index]), model.direction, model.order))
        return ranked

    def others(self) -> dict[str, list[Column]]:
        """The kept rows of each `OtherColumn`, by its role."""
        by_role: dict[str, list[Column]] = {}
        for other, column in self._others:
            if other.convert is not None:
                column = replace(column, values=other.convert(column), levels=None)
            kept = self.kept(column)
            if other.may_be_missing and column.missing is not None:
                kept = replace(kept, missing=self.select(column.missing))
            by_role.setdefault(other.key or other.role, []).append(kept)
        return by_role

    def omitted(self, positive: Flags, unknown: Flags | None = None) -> Omitted:
        """How many rows had a gap, given for every row whether it is positive, and whether it has no class."""
        if self._gaps is None:
            return _NONE_OMITTED
        return self._count_omitted(positive, unknown, self._gaps, 0, 1)[0]

    def gaps(self) -> dict[str, int] | None:
        """How many cases each column lacks, for the columns that had rows omitted."""
        if self._gaps is None:
            return None
        return {
            column.name or column.role: int(self._cases(column.missing).sum())
            for column in self._needed_columns
            if column.missing is not None
        }

    def grouping(self, positive: Flags, unknown: Flags | None = None) -> Grouping | None:
        """The groups of `by`. One stays even if all its rows were omitted, so that none vanishes unseen."""
        if self._keys is None:
            return None
        if self._gaps is None or self._kept is None:
            groups = group_rows([self.kept(key) for key in self._keys], limited=self.options.limits_groups)
        else:
            omitted = self._gaps & ~_any_missing(self._keys)
            keyed = self._kept | omitted
            groups = group_rows([key.take(keyed) for key in self._keys], limited=self.options.limits_groups)
            group_of_omitted = groups.codes[omitted[keyed]]
            groups.omitted = self._count_omitted(positive, unknown, omitted, group_of_omitted, groups.size)
            groups.codes = groups.codes[self._kept[keyed]]
        groups.dated = list(compress(groups.names, self._dated or ()))
        return groups

    def mark_positives(self, labels: Column) -> Flags:
        return mark_positives(labels, self.options.positive, self.options.negative)

    def _count_omitted(
        self, positive: Flags, unknown: Flags | None, rows: Flags, groups: Any, size: int
    ) -> list[Omitted]:
        kinds = np.where(positive[rows], 0, 1)  # an index into `Omitted`
        if self.outcome_columns:
            kinds[_any_missing(self.outcome_columns)[rows]] = 2
        if unknown is not None:
            kinds[unknown[rows]] = 2
        sums = np.zeros((size, len(Omitted._fields)), np.int64)
        np.add.at(sums, (groups, kinds), self._cases(rows))
        return [Omitted(*counts) for counts in sums.tolist()]

    def _cases(self, rows: Flags) -> Array:
        """How many cases each of these rows stands for. One whose count is missing stands for one."""
        if self._count_column is None or self._counts is None:
            return np.ones(np.count_nonzero(rows), np.int64)
        return np.where(_any_missing([self._count_column])[rows], 1, self._counts[rows])


def _refuse_beside_obligors(outcome: Mapping[str, object], options: RowOptions) -> None:
    negative = None if options.negative is NOT_OFFERED else options.negative
    where = Message("with ", Option("obligors"), ", where each row has a number of defaults")
    refuse_given(where, positive=options.positive, negative=negative, counts=options.counts)
    if "times" in outcome:
        raise InputError(Option("obligors"), " does not work with censoring. Give a row for each obligor.")


def _check_ignore_and_flatten(outcome: Mapping[str, object], options: RowOptions) -> None:
    if "times" in outcome:
        option = Option("flatten" if options.flatten else "ignore")
        raise InputError(option, " does not work with a censored outcome. Give only the cases that count, a row each.")
    if options.flatten and isinstance(options.data, Source | Fetched):
        raise InputError(Option("flatten"), " takes arrays, and a file's columns have one value in each row.")
    if checked_ignore(options.ignore) in named_labels(options.positive, options.negative):
        raise InputError(Option("ignore"), f" is {options.ignore!r}, which is named as a class too. Name it once.")


def _with_both_shapes(
    error: NotOneColumnError, outcome: Mapping[str, object], unread: Sequence[ScoreArgument], options: RowOptions
) -> InputError:
    def shape(value: Any) -> Shape | None:
        value = value.column if isinstance(value, Spelled) else value
        return shape_of(frame_columns(options.data).get(value) if is_column_name(value, options.data) else value)

    labels = shape(outcome.get("labels", outcome.get("events")))
    scores = shape(unread[0].scores) if unread else None
    if labels is None or scores is None:
        return InputError(error.message)
    return shape_error(labels, scores, flatten=options.flatten, role=unread[0].role)


def _read_others(reader: ColumnReader, others: Sequence[OtherColumn]) -> list[tuple[OtherColumn, Column]]:
    found: list[tuple[OtherColumn, Column]] = []
    for other in others:
        if other.values is None:
            continue
        if other.several:
            found.extend((other, column) for column in reader.read_several(other.values, other.role))
        else:
            found.append((other, reader.read(other.values, other.role)))
    return found


def _require_values(columns: Sequence[Column]) -> None:
    """An empty column leaves no rows, and the cause would be hard to find among several."""
    for column in columns:
        if column.is_whole and column.missing is not None and column.missing.all():
            raise InputError(
                f"The column {column.name!r} is empty: it is missing in all {column.values.size:,} rows. "
                "Fill it in, or leave it out.",
                column.advice,
            )


def _any_missing(columns: Sequence[Column]) -> Flags:
    flags = np.zeros(columns[0].values.size, bool)
    for column in columns:
        if column.missing is not None:
            flags |= column.missing
    return flags
