"""The wanted columns of several files: whole, or in blocks that fit in memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

import duckdb
import numpy as np

from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.messages import ADVICE, Keyword, Message
from aurocs._base.types import Array
from aurocs._files import ids
from aurocs._files.cells.missing import MissingValues, has_code, report_unmatched
from aurocs._files.databases.tables import Copies
from aurocs._files.decoding import Decoding
from aurocs._files.engine import Engine
from aurocs._files.file_table import KeptRows
from aurocs._files.filters import Filters, conditions_in
from aurocs._files.formats.text import require_fitting_guess
from aurocs._files.joins import Join, stack
from aurocs._files.opening import open_sides
from aurocs._files.paths import File
from aurocs._files.preview import Preview, preview_of
from aurocs._files.request import DetectionLimits, Request, Where
from aurocs._files.roles import AskEach, Roles
from aurocs._files.scan import Scan
from aurocs._inputs.scores import join_scores
from aurocs._inputs.sources import Condition, Fetched, Field, Provenance

Result = TypeVar("Result")


class _WrongGuess(Exception):
    """The rest of a file is not like its first rows."""


class _Mended(Exception):
    """A file has been replaced by a copy that can be parsed."""


class Extract:
    """Some files, opened for one request.

    Attributes
    ----------
    conditions : list of Condition
        Those of `where`, as the file's columns settle them.
    """

    def __init__(
        self, files: Sequence[File], joined: Sequence[File], request: Request, engine: Engine, copies: Copies
    ) -> None:
        self._request = request
        self._engine = engine
        self._unpartnered: Message | None = None
        self._own, self._joined = open_sides(files, joined, request, engine, copies)
        self._files = [KeptRows.of(each.table, engine) for each in (*self._own, *self._joined)]
        has_nulls = all(rows.table.has_nulls for rows in self._files)
        self._missing = MissingValues(request.missing_values, request.not_missing, has_nulls, request.decimal)
        self._join = self._attempt(self._joined_sides) if request.join is not None else None
        if self._join is not None:
            guessed = next(filter(None, (rows.table.guessed_encoding for rows in self._files)), None)
            self._files = [
                KeptRows.of(replace(self._join.table, has_nulls=has_nulls, guessed_encoding=guessed), engine)
            ]
        with self._mentioning_guessed_encoding():
            self.conditions: list[Condition] = conditions_in(self._files[0].header, request.where)

    @property
    def header(self) -> Sequence[str]:
        return self._files[0].header.names

    @property
    def table_names(self) -> list[str]:
        """Each file's, with its sheet."""
        return [rows.table.name for rows in self._files]

    def preview(self) -> Preview:
        return self._attempt(lambda: self._asker(self._files[:1])(preview_of)[0])

    def provenance(self) -> Provenance:
        request, engine = self._request, self._engine
        return Provenance(
            [each.fingerprint(engine) for each in self._own],
            self.conditions,
            self.count_rows() if self.conditions else None,
            request.missing_values,
            request.detection_limits,
            assumed=request.assume,
            queries=[each.copy.query(engine) for each in (*self._own, *self._joined) if each.copy],
            id=request.id,
            joined_files=[each.fingerprint(engine) for each in self._joined],
            join=None if self._join is None else self._join.counts,
        )

    def detection_limits(self, wanted: Sequence[Field]) -> list[DetectionLimits]:
        """Of the scores that these files have. Another sample takes them as its request's `shared_limits`."""
        fields = [
            field
            for field in wanted
            if (field.is_score or field.kind == "label") and all(rows.header.places(field.name) for rows in self._files)
        ]

        def find() -> list[DetectionLimits]:
            scans = self._scans(self._filtered(fields), fields, may_guess=False)
            return [limits for scan in scans for limits in scan.detection_limits()]

        return self._attempt(find)

    def fetch(self, locate: Callable[[int], str]) -> Fetched:
        """All the rows at once. `locate` is to say where one of them stands."""
        try:
            decoding, fetched = self._attempt(lambda: self._fetch(may_guess=True))
        except _WrongGuess:
            decoding, fetched = self._attempt(lambda: self._fetch(may_guess=False))
        if not any(len(arrays[decoding.fields[0]]) for arrays in fetched):
            raise self._no_rows()
        self._check_ids(decoding)
        joined = {field: _joined([arrays[field] for arrays in fetched]) for field in decoding.fields}
        columns = self._columns(decoding, joined, locate, is_whole=True)
        decoding.warn_of_ties()
        return columns

    def locate(self, row: int) -> str:
        """Where this one of the rows that `fetch` gives stands in its file."""
        for scan in self._attempt(lambda: self._survey(may_guess=False)).scans:
            if row < (size := scan.rows.count()):
                return scan.rows.locate(row)
            row -= size
        return "a row that has gone since"

    def blocks(self, size: int) -> Iterator[tuple[Fetched, float]]:
        """Each block of rows, with the share of the work done. The rest waits on disk."""
        decoding = self._attempt(lambda: self._survey(may_guess=False))
        self._check_ids(decoding)
        scans = decoding.scans
        has_rows = False
        for index, scan in enumerate(scans):
            path = self._engine.new_path()
            with self._engine.parsing(scan.rows.table.name):
                rows = self._engine.park(decoding.query(scan, decoding.fields), path)
            for first in range(0, rows, size):
                arrays = dict(zip(decoding.fields, self._engine.parked(path, first, size), strict=True))
                is_whole = len(scans) == 1 and rows <= size
                columns = self._columns(decoding, arrays, _shifted(scan.rows.locate, first), is_whole)
                yield columns, (index + min((first + size) / rows, 1)) / len(scans)
            path.unlink()
            has_rows = has_rows or rows > 0
        if not has_rows:
            raise self._no_rows()
        decoding.warn_of_ties()

    def count_rows(self) -> int:
        """In all the files, before `where` leaves any out."""
        return sum(rows.filled.count() for rows in self._files)

    def count_rows_meeting(self, where: Sequence[Where]) -> int:
        """Of the rows that are kept, those that also meet these conditions."""

        def count() -> int:
            further = Filters(conditions_in(self._files[0].header, where), self._request, self._missing)
            ask_each = self._asker(self._filtered([]))
            return sum(ask_each(lambda rows: further.apply(rows).filled.count()))

        return self._attempt(count)

    def _joined_sides(self) -> Join:
        request, count = self._request, len(self._own)
        assert request.id is not None
        id_name = request.id
        as_number = all(self._asker(self._files)(lambda rows: ids.is_whole(rows.cell(id_name))))
        first = stack(self._asker(self._files[:count]), request, self._missing, as_number)
        second = stack(self._asker(self._files[count:], count), request, self._missing, as_number)
        return Join(first, second, id_name, as_number, self._engine)

    def _check_ids(self, decoding: Decoding) -> None:
        """Among the rows that are kept, so that one month can be taken from a file of several."""
        name, kept = self._request.id, [scan.rows for scan in decoding.scans]
        if name is None:
            return
        if self._join is None or kept[0].count("id IS NULL"):
            self._asker(kept)(partial(ids.require_ids, name=name, missing=self._missing))
        where = ids.source_name(self.table_names) if self._join is None else self._join.repeating_sides
        if where:
            ids.refuse_repeats(ids.ids_of(kept, name, self._missing), name, where, self._engine)
        if self._join is not None:
            self._unpartnered = self._join.unpartnered(kept[0])

    def _no_rows(self) -> InputError:
        if self.conditions:
            return InputError("No row meets all the conditions of ", Keyword("where"), " together. Relax one.")
        return InputError(f"{self.table_names[0]} has a header but no rows. Give a row for each case.")

    def _attempt(self, work: Callable[[], Result]) -> Result:
        """Start again after a file has been mended. Only the attempt that succeeds gives its warnings."""
        while True:
            try:
                with self._mentioning_guessed_encoding(), collecting_warnings() as messages:
                    result = work()
            except _Mended:
                continue
            for message in messages:
                warn(message)
            return result

    @contextmanager
    def _mentioning_guessed_encoding(self) -> Iterator[None]:
        """A wrong guess may be why a name or a value with letters beyond ASCII is not found."""
        try:
            yield
        except InputError as error:
            guessed = [rows.table.name for rows in self._files if rows.table.guessed_encoding]
            if not guessed or str(error).isascii():
                raise
            raise type(error)(error.message, " ", _encoding_was_guessed(guessed[0])) from None

    @contextmanager
    def _reading(self, index: int) -> Iterator[None]:
        table = self._files[index].table
        with self._engine.parsing(table.name):
            try:
                yield
            except duckdb.InvalidInputException:
                if table.mended is None:
                    raise
                self._files[index] = KeptRows.of(table.mended(), self._engine)
                raise _Mended from None

    def _survey(self, may_guess: bool) -> Decoding:
        kept = self._filtered(self._request.fields)
        self._roles = Roles(self._asker(kept), self._request, self._missing)
        if self._request.rest:
            filtered = [condition.column for condition in self.conditions]
            self._roles.add_rest(kept[0].header, [*filtered, *filter(None, [self._request.id])])
        self._settled = self._roles.settled_fields()
        self._check_missing_codes()
        fields = list(dict.fromkeys(self._settled.values()))
        scans = self._scans(kept, fields, may_guess)
        return Decoding(scans, fields, self._missing, self._engine, self._request.shared_limits)

    def _filtered(self, fields: Sequence[Field]) -> list[KeptRows]:
        filters = Filters(self.conditions, self._request, self._missing)
        kept = []
        for index, rows in enumerate(self._files):
            with self._reading(index):
                for name in (*(field.name for field in fields), *filter(None, [self._request.id])):
                    rows.cell(name)  # a mistyped name is refused before any long wait
                texts = [field.name for field in fields if field.kind != "number"]
                _check_guessed_encoding(rows, [*texts, *filters.matched_columns], self.conditions)
                kept.append(filters.apply(rows))
        filters.report()
        return kept

    def _check_missing_codes(self) -> None:
        """Against all the rows, since `where` may leave out those that have a code."""
        names = [*(field.name for field in self._settled), *(each.column for each in self.conditions)]
        for code in sorted(self._missing.codes):
            question = partial(has_code, names=names, code=code, number=self._missing.number_of(code))
            if not any(self._asker(self._files)(question)):
                report_unmatched(code)

    def _scans(self, kept: Sequence[KeptRows], fields: Sequence[Field], may_guess: bool) -> list[Scan]:
        return self._asker(kept)(lambda rows: Scan(rows, fields, self._request, self._missing, may_guess))

    def _asker(self, files: Sequence[KeptRows], first: int = 0) -> AskEach:
        def ask_each(question: Callable[[KeptRows], Result]) -> list[Result]:
            answers = []
            for index, rows in enumerate(files, first):
                with self._reading(index):
                    answers.append(question(rows))
            return answers

        return ask_each

    def _fetch(self, may_guess: bool) -> tuple[Decoding, list[dict[Field, Array]]]:
        decoding = self._survey(may_guess)
        fetched = []
        for index, scan in enumerate(decoding.scans):
            with self._reading(index):
                fetched.append(decoding.fetch(scan))
            scan.rows.table.check()
            if scan.is_guess and decoding.disproves_guess(scan, fetched[-1]):
                raise _WrongGuess
        return decoding, fetched

    def _columns(
        self, decoding: Decoding, arrays: dict[Field, Array], locate: Callable[[int], str], is_whole: bool
    ) -> Fetched:
        columns = {}
        for field, array in arrays.items():
            column = columns[field] = decoding.column(field, array)
            column.name = field.name
            column.locate = locate
            column.is_whole = is_whole
            if field.kind == "label" and not is_whole:
                column.categories = decoding.values_found(field)
        as_requested = {field: columns[settled] for field, settled in self._settled.items()}
        return Fetched(
            as_requested,
            scores=self._roles.scores,
            texts=self._roles.texts,
            left_out=self._roles.left_out,
            unpartnered=self._unpartnered,
        )


def _check_guessed_encoding(rows: KeptRows, text_columns: Sequence[str], conditions: Sequence[Condition]) -> None:
    """A wrong guess changes only the letters beyond ASCII, so it matters only where those are used."""
    if rows.table.guessed_encoding is None or not text_columns:
        return
    text = f"concat({', '.join(rows.cell(name).text for name in text_columns)})"
    if rows.count(f"strlen({text}) != length({text})"):
        require_fitting_guess(rows, text, conditions)
        warn(_encoding_was_guessed(rows.table.name))


def _encoding_was_guessed(file: str) -> Message:
    return Message(
        f"{file} is not all Unicode, so its encoding was guessed to be Windows-1252.",
        ADVICE,
        " If letters look wrong, or if parts of it were saved in different encodings, mend that or name the right "
        "one with ",
        Keyword("encoding"),
        ".",
    )


def _shifted(locate: Callable[[int], str], first: int) -> Callable[[int], str]:
    return lambda row: locate(first + row)


def _joined(pieces: Sequence[Array]) -> Array:
    if len(pieces) == 1:
        return pieces[0]
    gaps = np.concatenate([np.ma.getmaskarray(piece) for piece in pieces])
    return np.ma.array(join_scores([np.ma.filled(piece, 0) for piece in pieces]), mask=gaps)
