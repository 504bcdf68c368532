"""The wanted columns of several files, as a sample: whole, or in blocks that fit in memory."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any

import duckdb
import numpy as np

from aurocs._base.atomic import PathLike
from aurocs._base.checks import one_of, within_limit
from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import listing
from aurocs._base.types import Array
from aurocs._files import filters
from aurocs._files.cells.levels import MISSING_WORDS, levels_of
from aurocs._files.engine import Engine, literals, trimmed
from aurocs._files.formats.file_table import FileTable
from aurocs._files.formats.readers import read_table
from aurocs._files.header import fold
from aurocs._files.request import Field, Request, Score
from aurocs._files.scan import CODED, Scan
from aurocs._files.sources import expand, open_source
from aurocs._inputs.column import Column, from_codes, from_objects
from aurocs._inputs.labels import positive_label
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.sample import Sample, read_sample
from aurocs._stats.tally.merge import join_scores


@contextmanager
def _parsing(name: str) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0].partition("Error: ")[2].partition("Try ")[0].strip()
        raise InputError(f"{name} is damaged or malformed: {cause or error} Mend it, or export it again.") from error


class Extract:
    def __init__(self, paths: PathLike | Iterable[PathLike], request: Request, engine: Engine) -> None:
        within_limit("scores", len(request.scores), "Give fewer at a time.")
        if request.decimal is not None:
            one_of("decimal", request.decimal, (".", ","))
        self._request = request
        self._engine = engine
        self.sources = [open_source(name, engine) for name in expand(paths)]
        self._tables = []
        for source in self.sources:
            with _parsing(source.name):
                self._tables.append(read_table(source, request, engine))
        kept_words = {fold(word) for word in request.not_missing}
        self._missing_words = {""} if all(table.has_nulls for table in self._tables) else MISSING_WORDS - kept_words

    def _survey(self, may_guess: bool) -> None:
        self._scans = [self._scan(table, may_guess) for table in self._tables]
        self._check_across_files()
        self._types: dict[Field, str] = {}
        self._levels = {field: self._define_levels(field) for field in self._request.fields if field.kind in CODED}

    def _scan(self, table: FileTable, may_guess: bool) -> Scan:
        with _parsing(table.name):
            try:
                return Scan(table, self._request, self._engine, may_guess)
            except duckdb.InvalidInputException:
                if table.mended is None:
                    raise
                return Scan(table.mended(), self._request, self._engine, may_guess)

    def _check_across_files(self) -> None:
        for name, wanted in self._request.where.items():
            filters.check(name, sum((scan.filtered[name] for scan in self._scans), Counter()), wanted)
        with_rows = [scan for scan in self._scans if scan.spellings[self._request.label_field]]
        for first, other in pairwise(with_rows):
            for field in first.percentages ^ other.percentages:
                raise InputError(
                    f"The column {field.name!r} has % signs in only one of {first.table.name} and {other.table.name}. "
                    "Write all as percentages, or none."
                )

    def _define_levels(self, field: Field) -> list[Any]:
        spellings: Counter[str] = sum((scan.spellings[field] for scan in self._scans), Counter())
        spellings = spellings or Counter([""])
        self._types[field] = self._engine.new_name()
        self._engine.rows(f"CREATE TYPE {self._types[field]} AS ENUM (SELECT unnest([{literals(spellings)}]))")
        return levels_of(field, spellings, self._missing_words)

    def _query(self, scan: Scan) -> str:
        def cell(field: Field) -> str:
            if field.kind == "number":
                return scan.numbers[field]
            if field.kind != "identifier":
                return f"enum_code(TRY_CAST({scan.text(field)} AS {self._types[field]}))"
            # Letter case is kept, since it tells some identifiers apart. But 7.0 is 7.
            text = rf"regexp_replace({trimmed(scan.text(field))}, '^(\d+)\.0+$', '\1')"
            return f"CASE WHEN lower({text}) NOT IN ({literals(self._missing_words)}) THEN {text} END"

        cells = ", ".join(f"{cell(field)} AS f{at}" for at, field in enumerate(self._request.fields))
        return f"SELECT {cells} FROM {scan.rows}"

    def sample(self) -> Sample:
        """All the scores, on the rows that are complete on every one."""
        return self._sample(self._whole_columns(), self._request.scores)

    def samples(self) -> Iterator[Sample]:
        """Each score by itself, so that a gap in one costs the others no row."""
        columns = self._whole_columns()
        return (self._sample(columns, [score]) for score in self._request.scores)

    def _fetch(self, may_guess: bool) -> list[list[Array]]:
        """Each file's columns."""
        self._survey(may_guess)
        fetched = []
        for scan in self._scans:
            with _parsing(scan.table.name):
                try:
                    fetched.append(self._engine.arrays(self._query(scan)))
                except duckdb.InvalidInputException:
                    if not scan.is_guess:
                        raise
                    return self._fetch(may_guess=False)
            scan.table.check()
            if scan.is_guess and any(map(np.ma.is_masked, fetched[-1])):
                return self._fetch(may_guess=False)
        return fetched

    def _whole_columns(self) -> dict[Field, Column]:
        with collecting_warnings() as messages:  # a second reading must not repeat them
            fetched = self._fetch(may_guess=True)
        for message in messages:
            warn(message)
        starts = list(accumulate((len(arrays[0]) for arrays in fetched), initial=0))
        if not starts[-1]:
            raise self.no_rows()

        def locate(row: int) -> str:
            index = bisect_right(starts, row) - 1
            return self._scans[index].locate(row - starts[index])

        return self._columns([_joined(pieces) for pieces in zip(*fetched, strict=True)], locate, is_whole=True)

    def no_rows(self) -> InputError:
        if self._request.where:
            return InputError("No row meets all the conditions of ", Keyword("where"), " together. Relax one.")
        return InputError(f"{self.sources[0].name} has a header but no rows. Give a row for each case.")

    def blocks(self, size: int) -> Iterator[tuple[list[Sample], float]]:
        """`samples` for each block, with the share of the work done. The rest waits on disk."""
        self._survey(may_guess=False)
        if labels := sorted(set(self._levels[self._request.label_field]) - {None}, key=str):
            # Once for all, because a block may not hold every label.
            positive_label(labels, self._request.positive, f"labels (column {self._request.label!r})")
        for index, scan in enumerate(self._scans):
            path = self._engine.new_path()
            with _parsing(scan.table.name):
                rows = self._engine.park(self._query(scan), path)
            for first in range(0, rows, size):
                arrays = self._engine.parked(path, first, size)
                columns = self._columns(arrays, _shifted(scan.locate, first), len(self._scans) == 1 and rows <= size)
                yield (
                    [self._sample(columns, [score]) for score in self._request.scores],
                    (index + min((first + size) / rows, 1)) / len(self._scans),
                )
            path.unlink()

    def _columns(self, arrays: list[Array], locate: Callable[[int], str], is_whole: bool) -> dict[Field, Column]:
        columns = {field: self._column(field, array) for field, array in zip(self._request.fields, arrays, strict=True)}
        for field, column in columns.items():
            column.name, column.locate, column.is_whole = field.name, locate, is_whole
        return columns

    def _sample(self, columns: dict[Field, Column], scores: Sequence[Score]) -> Sample:
        request = self._request
        design: dict[str, Any] = {role: columns[field] for role, field in request.design_fields.items()}
        return read_sample(
            columns[request.label_field],
            [ScoreArgument(columns[score.field], score.direction, score.order) for score in scores],
            positive=request.positive,
            by=[columns[field] for field in request.key_fields] or None,
            missing=request.missing,
            **design,
        )

    def _column(self, field: Field, array: Array) -> Column:
        if field.kind == "identifier":
            return from_objects(array.tolist(), "clusters")
        values, gaps = np.ma.getdata(array), np.ma.getmaskarray(array) if np.ma.is_masked(array) else None
        if field.kind == "number":
            return Column(values if gaps is None else np.where(gaps, values.dtype.type(0), values), gaps)
        # Spellings of one value share a code, and the last code stands for a missing value.
        distinct = {level: code for code, level in enumerate(dict.fromkeys([*self._levels[field], None]))}
        recoded = [distinct[level] for level in [*self._levels[field], None]]
        codes = values if gaps is None else np.where(gaps, np.int32(len(recoded) - 1), values)
        if recoded != list(range(len(recoded))):
            codes = np.array(recoded, np.min_scalar_type(len(recoded)))[codes]
        column = from_codes(codes, list(distinct))
        words = {
            text.strip() for scan in self._scans for text in scan.spellings[field] if fold(text) in self._missing_words
        }
        if any(words):
            shown = listing(sorted(words - {""}))
            column.advice = Message(f" If {shown} is a real value, name it with ", Keyword("not_missing"), ".")
        return column


def _shifted(locate: Callable[[int], str], first: int) -> Callable[[int], str]:
    return lambda row: locate(first + row)


def _joined(pieces: tuple[Array, ...]) -> Array:
    if len(pieces) == 1:
        return pieces[0]
    gaps = np.concatenate([np.ma.getmaskarray(piece) for piece in pieces])
    return np.ma.array(join_scores([np.ma.filled(piece, 0) for piece in pieces]), mask=gaps)
