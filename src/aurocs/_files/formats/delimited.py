"""CSV and its relatives."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import duckdb

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, MessagePart
from aurocs._base.text import plural
from aurocs._files.assumptions import two_readings
from aurocs._files.engine import Engine
from aurocs._files.file_table import Cell, FileTable, OuterRows
from aurocs._files.formats.layouts import Dialect, Layout, find_layout, layout_in, records
from aurocs._files.formats.row_names import columns_of
from aurocs._files.formats.text import not_all_text, rewritten
from aurocs._files.header import Header, require_only_titles, require_real_header
from aurocs._files.paths import File
from aurocs._files.request import Request
from aurocs._files.sql import column_names, file_literal, is_blank, literal

_BLOCK_BYTES = 2**18
_USUAL_LINE_BYTES = 2 * 10**6  # DuckDB's own limit
_LONGEST_LINE_BYTES = 250 * 10**6
_TAIL_BYTES = 2**16


def is_text(source: File) -> bool:
    """Text may have a stray NUL, but not many."""
    start = source.first_bytes()
    return start.count(0) <= len(start) // 20


class _Bytes(NamedTuple):
    has_quotes: bool
    has_odd_signs: bool  # after the first line
    longest_line: int  # or somewhat more


def _look_at_bytes(source: File) -> _Bytes:
    has_quotes = has_odd_signs = False
    run = longest_run = 0  # of blocks with no line end
    first_line = re.match(rb"[^\r\n]*", source.first_bytes())
    start = first_line.end() if first_line else 0
    with source.path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            has_quotes = has_quotes or b'"' in block
            has_odd_signs = has_odd_signs or block.find(b"_", start) >= 0 or block.find(b"+", start) >= 0
            start = 0
            run = 0 if b"\n" in block or b"\r" in block else run + 1
            longest_run = max(longest_run, run)
    if longest_run * _BLOCK_BYTES > _LONGEST_LINE_BYTES:
        raise InputError(
            f"{source.name} has a row that is over the limit of {_LONGEST_LINE_BYTES // 10**6} MB. "
            "Export the file without its longest column."
        )
    return _Bytes(has_quotes, has_odd_signs, (longest_run + 2) * _BLOCK_BYTES)


def read_delimited(source: File, request: Request, engine: Engine) -> FileTable:
    found = _look_at_bytes(source)
    layout = find_layout(source, request)
    if found.has_quotes and "stray-quotes" in request.assume:
        source = _with_stray_quotes_as_text(source, layout.dialect, engine)
        layout = find_layout(source, request)
    require_only_titles(layout.above, layout.header, request, source.name)
    require_real_header(layout.header, layout.below, request, source.name)
    parsed = _Parsed(source, layout, request, found, engine)
    if found.has_quotes:
        parsed = _with_right_quotes(parsed, request, engine)
    if parsed.columns.doubt is not None and parsed.changes_when_shifted(request):
        raise parsed.columns.doubt
    if parsed.columns.ends_in_nothing:
        parsed.require_empty_ends()
    return parsed.table()


class _Parsed:
    """A file as DuckDB parses it in one dialect. Every cell is text until we have looked at it."""

    def __init__(self, source: File, layout: Layout, request: Request, found: _Bytes, engine: Engine) -> None:
        self.source = source
        self.layout = layout
        self.columns = columns_of(layout, request, source)
        self.bytes = found
        self._engine = engine
        self._cells = column_names(len(self.columns.names))
        self._header_rows = 0 if "no-header" in request.assume else 1
        self._rejects = engine.new_name()
        self._dialect = layout.dialect
        self.body = source  # from the header on
        if layout.dialect.is_aligned:
            self.body = _single_spaced(source, layout, engine)
            self._dialect = Dialect(" ")
        elif layout.above or re.search("[\r\n]", "".join(layout.header)):  # DuckDB takes the first line end for all
            self.body = rewritten(source, engine, skip_lines=layout.lines_above)

    @property
    def _relation(self) -> str:
        # Were an empty cell its null, DuckDB would let a row have one too many.
        options = (
            f"auto_detect = false, header = {self._header_rows}, compression = 'none', hive_partitioning = false, "
            f"strict_mode = true, nullstr = '\x1f', delim = {literal(self._dialect.delimiter)}, "
            f"quote = {literal(self._dialect.quote)}, escape = {literal(self._dialect.escape)}, "
            f"columns = {dict.fromkeys(self._cells, 'VARCHAR')}, "
            f"store_rejects = true, rejects_table = '{self._rejects}', rejects_scan = '{self._rejects}_scan'"
        )
        # DuckDB drops a row that is longer than its buffer, and is silent.
        if self.bytes.longest_line > _USUAL_LINE_BYTES:
            options += f", max_line_size = {self.bytes.longest_line}, buffer_size = {2 * self.bytes.longest_line}"
        elif not self.bytes.has_quotes:  # each row is then one line, and a look at the first rows need not load 32 MB
            options += f", max_line_size = {_USUAL_LINE_BYTES}, buffer_size = {4 * _USUAL_LINE_BYTES}"
        return f"read_csv({file_literal(self.body.path)}, {options})"

    def table(self) -> FileTable:
        width = len(self._cells)
        return FileTable(
            self.source.name,
            self._relation,
            self.columns.names[: width - 1] if self.columns.ends_in_nothing else self.columns.names,
            lambda place: Cell(self._cells[place], may_group_by_points=self._may_group_by_points(place)),
            self._place,
            is_blank(f"concat({', '.join(self._cells)})"),
            edges=OuterRows([row for row in self.layout.below if len(row) == width], self._last_rows()),
            may_have_odd_signs=self.bytes.has_odd_signs,
            likely_rows=self._likely_rows,
            check=self._check,
            mended=self._mended if self.body is self.source else None,
        )

    def _mend(self) -> None:
        """DuckDB cannot read mixed line ends."""
        self.body = rewritten(self.body, self._engine)
        self._rejects = self._engine.new_name()

    def _mended(self) -> FileTable:
        self._mend()
        return self.table()

    def _greatest(self, expression: str) -> str | None:
        """Over all rows."""
        try:
            ((value,),) = self._engine.rows(f"SELECT max({expression}) FROM {self._relation}")
        except duckdb.InvalidInputException:
            if self.body is not self.source:
                raise
            self._mend()
            return self._greatest(expression)
        return None if value is None else str(value)

    def _may_group_by_points(self, place: int) -> bool:
        """Semicolons suggest it, and so does a column such as 850, 920, 1.250 and 2.400."""
        if self._dialect.delimiter in ",;":
            return self._dialect.delimiter == ";"
        cells = [row[place].strip() for row in self.layout.below if place < len(row)]
        fits = all(re.fullmatch(r"(-?\d{1,3}(\.\d{3})*)?", cell) for cell in cells)
        return fits and len({"." in cell for cell in cells if cell}) == 2

    def _place(self, index: int) -> str:
        """As a spreadsheet numbers its rows, and as DuckDB does."""
        numbered = enumerate(records(self.body, self._dialect), 1)
        rows = (row for row, (_, record) in numbered if row > self._header_rows and len(record) == len(self._cells))
        row = next(islice(rows, index, None), None)
        return f"data row {index + 1:,}" if row is None else f"row {row + len(self.layout.above):,}"

    def _likely_rows(self) -> int:
        start = self.body.first_bytes(_BLOCK_BYTES)
        return int(1.1 * start.count(b"\n") * self.body.path.stat().st_size / len(start))

    def _last_rows(self) -> list[list[str]]:
        with self.body.path.open("rb") as file:
            file.seek(max(0, self.body.path.stat().st_size - _TAIL_BYTES))
            lines = file.read().splitlines()[1:]  # the first is the header, or is cut
        rows = []
        with suppress(csv.Error):
            for row in self._dialect.reader(line.decode(errors="replace") for line in lines[-100:]):
                rows.append(row if len(row) == len(self._cells) else [""] * len(self._cells))
        return rows

    def swallowed_rows(self) -> str | None:
        """The text of a row that may hold others. This reads the whole file, so `rejected_row` then knows it all."""
        whole_row = f"concat({', '.join(self._cells)})"
        if not self._dialect.quote:
            if self._dialect.delimiter == "\t":  # where quotes usually are plain text
                return self._greatest(f"CASE WHEN contains({self._cells[0]}, chr(10)) THEN {whole_row} END")
            return self._greatest(f"CASE WHEN {_occurrences(chr(34), whole_row)} % 2 = 1 THEN {whole_row} END")
        # Between two stray quotes in one column lie the rest of a row, and a row's delimiters for each line end.
        width, delimiter = len(self._cells), self._dialect.delimiter
        cell = "rtrim(regexp_replace(cell, ' +', ' ', 'g'), chr(10))" if self.layout.dialect.is_aligned else "cell"
        lines = rf"regexp_split_to_array({cell}, '[\r\n]+')"
        holds_rows = (
            f"len({lines}) > 1 AND {_occurrences(delimiter, f'{lines}[1]')} = {width} - place "
            f"AND {_occurrences(delimiter, cell)} = (len({lines}) - 1) * {width - 1}"
        )
        suspects = f"list_filter([{', '.join(self._cells)}], lambda cell, place: {holds_rows})"
        has_lines = f"contains({whole_row}, chr(10)) OR contains({whole_row}, chr(13))"
        return self._greatest(f"CASE WHEN {has_lines} THEN {suspects}[1] END")

    def changes_when_shifted(self, request: Request) -> bool:
        """Whether any wanted column differs from the one after it."""
        places = Header(self.layout.header, "").wanted_by(request)
        differs = " OR ".join(f"{self._cells[place]} != {self._cells[place + 1]}" for place in places)
        return bool(places) and self._greatest(f"CASE WHEN {differs} THEN 1 END") is not None

    def rejected_row(self) -> tuple[int, str, str] | None:
        """The line, the kind of fault and the text of the first row that the scans so far could not parse."""
        marks = self._dialect.delimiter + '"\x1a'
        is_no_row = (
            f"error_type != 'UNQUOTED VALUE' AND {is_blank(f'translate(csv_line, {literal(marks)}, {literal(str())})')}"
        )
        if self.layout.has_comments:
            is_no_row += " OR regexp_matches(csv_line, '^\\s*#')"
        chosen = f"SELECT line, error_type, csv_line FROM {self._rejects} WHERE NOT ({is_no_row})"
        rejected = self._engine.rows(f"{chosen} ORDER BY line LIMIT 1")
        return rejected[0] if rejected else None

    def _check(self) -> None:
        if rejected := self.rejected_row():
            line, kind, text = rejected
            raise InputError(f"{self.source.name}, row {line + len(self.layout.above):,}, ", self._fault(kind, text))

    def require_empty_ends(self) -> None:
        last = self._cells[-1]
        joined = f"concat_ws({literal(self._dialect.delimiter)}, {', '.join(self._cells)})"
        if text := self._greatest(f"CASE WHEN NOT {is_blank(last)} THEN {joined} END"):
            raise InputError(f"{self.source.name} has a row that ", self._fault("TOO MANY COLUMNS", text))

    def _fault(self, kind: str, text: str) -> MessagePart:
        shown = repr(text.strip()[:80])
        if kind == "INVALID ENCODING":
            return Message(f"is not UTF-8 text: {shown}. Name the file's encoding with ", Keyword("encoding"), ".")
        if kind == "UNQUOTED VALUE":
            return Message(
                f"has a quote that is not closed, or text after a closing one: {shown}. Double any quote inside a "
                "cell, or if no cell has several lines, give ",
                Keyword("assume", "stray-quotes"),
                ".",
            )
        if kind not in ("MISSING COLUMNS", "TOO MANY COLUMNS"):
            return f"cannot be read ({kind.lower()}): {shown}. Mend that row."
        cells = len(next(self._dialect.reader(io.StringIO(text.strip("\r\n"), newline="")), []))
        names = len(self.layout.header)
        fix = Message(f"Put quotes around any cell that holds {self._dialect.delimiter!r}")
        if kind == "MISSING COLUMNS":
            fix = Message("Complete or delete that row")
        elif self.layout.row_lengths == {names + 1}:
            first, last = Keyword("assume", "row-names"), Keyword("assume", "unnamed-last")
            fix = Message(fix, ". Or give ", first, " for R's row names, or ", last, " for a last column with no name")
        return Message(f"has {plural(cells, 'cell')}, but the header has {names:,} columns: {shown}. ", fix, ".")


def _occurrences(mark: str, text: str) -> str:
    return f"(length({text}) - length(replace({text}, {literal(mark)}, '')))"


def _with_right_quotes(standard: _Parsed, request: Request, engine: Engine) -> _Parsed:
    """Spark and R put a backslash before a quote, and tab-separated files often have no quoting at all."""
    swallowed = standard.swallowed_rows()
    is_parsed = standard.rejected_row() is None
    if is_parsed and (not swallowed or "multiline-cells" in request.assume):
        return standard
    for dialect in _other_dialects(standard, engine):
        # No cell of real text holds a row's worth of tabs, or has a backslash before each quote.
        if is_parsed and dialect.delimiter != "\t" and dialect.escape != "\\":
            continue
        layout = layout_in(standard.source, dialect, request)
        if layout is not None and layout.header == standard.layout.header:
            other = _Parsed(standard.source, layout, request, standard.bytes, engine)
            if not (other.swallowed_rows() or other.rejected_row()):
                return other
    if swallowed and is_parsed:
        fact = f"{standard.source.name} has a quoted cell that may hold whole rows: {swallowed[:80]!r}."
        raise two_readings(fact, "stray-quotes", "multiline-cells")
    return standard


def _with_stray_quotes_as_text(source: File, dialect: Dialect, engine: Engine) -> File:
    """A copy in which each cell that opens a quote, and does not end by closing it on that line, is quoted whole."""
    mark = " \t" if dialect.is_aligned else re.escape(dialect.delimiter)
    padding = "" if dialect.delimiter == " " else " *"
    opening_cell = re.compile(rf'(?<![^{mark}]){padding}(?:"(?:[^"]|"")*+"{padding}(?![^{mark}\n])|("[^{mark}\n]*))')

    def mended(cell: re.Match[str]) -> str:
        return cell[0] if cell[1] is None else '"{}"'.format(cell[1].replace('"', '""'))

    with source.path.open(encoding="utf-8") as text, engine.new_file() as copy:
        try:
            copy.writelines(opening_cell.sub(mended, line) if '"' in line else line for line in text)
        except UnicodeError as error:
            raise not_all_text(source, "utf-8") from error
    return replace(source, path=Path(copy.name))


def _other_dialects(standard: _Parsed, engine: Engine) -> list[Dialect]:
    if standard.layout.dialect.is_aligned:
        return []
    delimiter = standard.layout.dialect.delimiter
    found = [Dialect(delimiter, "", "")] if delimiter == "\t" else []
    options = f"delim = {literal(delimiter)}, sample_size = -1, all_varchar = true, compression = 'none'"
    with suppress(duckdb.InvalidInputException):  # no dialect fits
        (marks,) = engine.rows(f"SELECT Quote, Escape FROM sniff_csv({file_literal(standard.body.path)}, {options})")
        found.insert(0, Dialect(delimiter, *(mark.replace("(empty)", "") for mark in marks)))
    return found


def _single_spaced(source: File, layout: Layout, engine: Engine) -> File:
    """A copy of aligned text, from its header on."""
    with source.path.open(encoding="utf-8") as text, engine.new_file() as copy:
        reader = layout.dialect.reader(islice(text, layout.lines_above, None))
        try:
            csv.writer(copy, delimiter=" ", lineterminator="\n").writerows(reader)
        except UnicodeError as error:
            raise not_all_text(source, "utf-8") from error
        except csv.Error as error:
            line = layout.lines_above + reader.line_num
            raise InputError(f"{source.name}, row {line:,}, cannot be read ({error}). Close its quotes.") from error
    return replace(source, path=Path(copy.name))
