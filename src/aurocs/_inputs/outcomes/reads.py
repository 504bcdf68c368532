"""Labels of cases that are each read several times: by every reader, under every modality."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, MessagePart, Option
from aurocs._base.text import plural
from aurocs._base.types import Array, ColumnLike, Flags, Ints, Label
from aurocs._inputs.column import Column
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.rows import CheckedRows
from aurocs._inputs.sample import NO_ROW_LEFT, Design, Sample
from aurocs._inputs.scores import Scores


class ReadCases(NamedTuple):
    """A sample with a row for each case, and a score for each reader, one modality after another."""

    sample: Sample
    readers: list[Label]
    modalities: list[Label]  # [None] if there is no such column
    model: Scores | None
    omitted: int  # rows, with all those of the cases that lacked a read


class _Key(NamedTuple):
    """The values of one column, and each kept row's index among them."""

    noun: str
    names: list[Label]
    codes: Ints | None = None  # None if there is no such column

    def describe(self, code: int) -> str:
        return f"{self.noun} {self.names[code]!r}"


@dataclass(slots=True)
class Reads:
    """Without `readers`, each score column is a reader. With a model, the last score column is its."""

    labels: ColumnLike | Column
    readers: ColumnLike | Column | None
    cases: ColumnLike | Column | None
    modalities: ColumnLike | Column | None
    has_model: bool

    def arguments(self) -> dict[str, ColumnLike | Column]:
        given = {"readers": self.readers, "cases": self.cases, "modalities": self.modalities}
        return {"labels": self.labels} | {role: column for role, column in given.items() if column is not None}

    def interpret(self, rows: CheckedRows) -> ReadCases:
        columns = dict(zip(self.arguments(), rows.outcome_columns, strict=True))
        flags = rows.mark_positives(columns["labels"])
        layout = _Layout(rows, columns)
        scores = rows.scores()
        model = scores.pop() if self.has_model else None

        positive = layout.of_cases(rows.select(flags), columns["labels"].subject)
        design = layout.design_of_cases(rows.design)
        if model is not None:
            model = replace(model, values=layout.of_cases(model.values, rows.score_columns[-1].subject))

        complete, grid = layout.complete_cases(may_omit=rows.options.missing != "raise")
        omitted = sum(rows.omitted(flags))
        if not complete.all():
            counts = rows.design.cases(layout.case_codes.size)
            omitted += int(counts[~complete[layout.case_codes]].sum())
            positive, design = positive[complete], design.subset(complete)
            if model is not None:
                model = replace(model, values=model.values[complete])

        reads = [replace(column, values=column.values.take(own_rows)) for own_rows in grid for column in scores]
        readers: list[Label] = [column.name for column in scores] if self.readers is None else layout.readers.names
        return ReadCases(Sample(positive, reads, design), readers, layout.modalities.names, model, omitted)


def _key(rows: CheckedRows, column: Column | None, noun: str) -> _Key:
    """A reader stays even if all their rows were omitted, so that none vanishes unseen."""
    if column is None:
        return _Key(noun, [None])
    if column.missing is None:
        names, codes = sorted_codes(column)
    else:
        codes = np.zeros(column.values.size, np.int64)
        names, codes[~column.missing] = sorted_codes(column.take(~column.missing))
    return _Key(noun, names, rows.select(codes))


class _Layout:
    """Which case each row is of, and who read it under what."""

    def __init__(self, rows: CheckedRows, columns: dict[str, Column]) -> None:
        labels = rows.kept(columns["labels"])
        if not labels.values.size:
            raise InputError(NO_ROW_LEFT)
        self._locate = labels.locate
        self.readers = _key(rows, columns.get("readers"), "reader")
        self.modalities = _key(rows, columns.get("modalities"), "modality")
        self._sessions = len(self.modalities.names) * len(self.readers.names)
        within_limit("readers times modalities", self._sessions, "Are readers and cases swapped?")
        if "cases" in columns:
            self._case_names, self.case_codes = sorted_codes(rows.kept(columns["cases"]))
        else:
            self.case_codes = np.arange(labels.values.size)
            self._case_names = self.case_codes.tolist()

    def of_cases(self, values: Array, subject: MessagePart) -> Array:
        """From a value for each row, the one that all the rows of each case share."""
        shared = np.empty(len(self._case_names), values.dtype)
        shared[self.case_codes] = values
        differs = shared.take(self.case_codes) != values
        if not differs.any():
            return shared
        case = self.case_codes[differs.argmax()]
        own_rows = np.flatnonzero(self.case_codes == case)
        other = own_rows[values[own_rows] != values[own_rows[0]]][0]
        raise InputError(
            subject,
            f" differs between the reads of {plural(np.unique(self.case_codes[differs]).size, 'case')}, "
            f"first of the case {self._case_names[case]!r}, at {self._locate(own_rows[0])} and "
            f"{self._locate(other)}. Give each case one value, and no two cases the same name in ",
            Option("cases"),
            ".",
        )

    def design_of_cases(self, design: Design) -> Design:
        return Design(
            weights=None if design.weights is None else self.of_cases(design.weights, "weights"),
            counts=None if design.counts is None else self.of_cases(design.counts, "counts"),
            clusters=None if design.clusters is None else self.of_cases(design.clusters, "clusters"),
        )

    def complete_cases(self, *, may_omit: bool) -> tuple[Flags, Array]:
        """Which cases have every read, and for each modality and reader the rows of those cases."""
        cases = len(self._case_names)
        if self._sessions * cases == self.case_codes.size:
            grid = self._grid(self._session_of_rows(), self.case_codes, cases)
            if grid.min() >= 0:
                return np.ones(cases, bool), grid

        sessions = self._session_of_rows()
        self._refuse_repeats(sessions)
        complete = np.bincount(self.case_codes) == self._sessions
        if not (may_omit and complete.any()):
            raise self._missing_read_error(sessions, complete)
        kept = np.flatnonzero(complete[self.case_codes])
        renumbered = (np.cumsum(complete) - 1)[self.case_codes[kept]]
        return complete, kept[self._grid(sessions[kept], renumbered, int(complete.sum()))]

    def _session_of_rows(self) -> Ints:
        """A new array, with a number for each row's modality and reader."""
        if self.modalities.codes is None:
            sessions = np.zeros(self.case_codes.size, np.int64)
        else:
            sessions = self.modalities.codes * len(self.readers.names)
        if self.readers.codes is not None:
            sessions += self.readers.codes
        return sessions

    def _grid(self, sessions: Ints, case_codes: Ints, cases: int) -> Array:
        """The row of each session and case, or -1. It uses up `sessions`, since fresh memory is most of its cost."""
        places = np.multiply(sessions, cases, out=sessions)
        places += case_codes
        grid = np.full(self._sessions * cases, -1, np.min_scalar_type(-places.size))
        grid[places] = np.arange(places.size, dtype=grid.dtype)
        return grid.reshape(self._sessions, cases)

    def _describe(self, session: int, case: int) -> str:
        modality, reader = divmod(session, len(self.readers.names))
        text = f"the case {self._case_names[case]!r}"
        if self.readers.codes is not None:
            text += f" by {self.readers.describe(reader)}"
        if self.modalities.codes is not None:
            text += f" under {self.modalities.describe(modality)}"
        return text

    def _refuse_repeats(self, sessions: Ints) -> None:
        places = sessions * len(self._case_names) + self.case_codes
        is_repeat = np.ones(places.size, bool)
        is_repeat[np.unique(places, return_index=True)[1]] = False
        if not is_repeat.any():
            return
        repeat = int(is_repeat.argmax())
        original = int((places == places[repeat]).argmax())
        raise InputError(
            f"A read is repeated in {plural(int(is_repeat.sum()), 'row')}, first that of "
            f"{self._describe(int(sessions[repeat]), int(self.case_codes[repeat]))}, at {self._locate(original)} and "
            f"{self._locate(repeat)}. Keep one row for each read, or tell them apart with ",
            Keyword("modalities"),
            ".",
        )

    def _missing_read_error(self, sessions: Ints, complete: Flags) -> InputError:
        case = int(complete.argmin())
        own_rows = np.flatnonzero(self.case_codes == case)
        session = int(np.setdiff1d(np.arange(self._sessions), sessions[own_rows])[0])
        found = (
            f"A read is missing for {np.count_nonzero(~complete):,} of {plural(complete.size, 'case')}, first that "
            f"of {self._describe(session, case)}; the case's first row is at {self._locate(own_rows[0])}. "
            "The analysis needs every reader to read every case under every modality. "
        )
        if not complete.any():
            return InputError(found, "No case has all its reads, so keep only the readers who read the same cases.")
        return InputError(found, "Add the reads, or leave out those cases with ", Keyword("missing", "omit"), ".")
