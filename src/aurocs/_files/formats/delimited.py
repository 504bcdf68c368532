"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword, Message, MessagePart
from aurocs._base.text import plural
from aurocs._files.engine import Engine, file_literal, is_blank, literal
from aurocs._files.formats.file_table import FileTable
from aurocs._files.header import HEADER_SEARCH_ROWS, filled, header_index, likeness, places_in, require_only_titles
from aurocs._files.request import Request
from aurocs._files.sources import Source, rewritten

_DELIMITERS = ",;\t|"


class _Layout(NamedTuple):
    delimiter: str
    above: list[list[str]]
    header: list[str]
    below: list[list[str]]  # the first rows that are not empty
    lines_above: int

    @property
    def width(self) -> int:
        """The cells in a row. Some programs end every row, or only the header, with a delimiter."""
        named = len(self.header)
        lengths = {len(row) for row in self.below}
        if lengths == {named + 1} and not any(row[-1].strip() for row in self.below):
            return named + 1
        return named - 1 if lengths == {named - 1} and not self.header[-1].strip() else named

    def may_group_by_points(self, place: int) -> bool:
        """Semicolons suggest it, and so does a column such as 850, 920, 1.250 and 2.400."""
        cells = [row[place].strip() for row in self.below if place < len(row)]
        fits = all(re.fullmatch(r"(-?\d{1,3}(\.\d{3})*)?", cell) for cell in cells)
        is_mixed = len({"." in cell for cell in cells if cell}) == 2
        return self.delimiter == ";" or (self.delimiter != "," and fits and is_mixed)


def _records(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on, as far as the file can be parsed."""
    with source.path.open(encoding="utf-8", errors="replace", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        line = 1
        try:
            for record in reader:
                yield line, record
                line = reader.line_num + 1
        except csv.Error:
            return


def _layout(source: Source, wanted: Sequence[str]) -> _Layout:
    layouts = []
    for delimiter in _DELIMITERS:
        if records := list(islice(_records(source, delimiter), HEADER_SEARCH_ROWS)):
            rows = [row for _, row in records]
            at = header_index(rows, wanted)
            layouts.append(
                _Layout(delimiter, rows[:at], rows[at], list(filter(filled, rows[at + 1 :])), records[at][0] - 1)
            )
    if not any(filled(layout.header) for layout in layouts):
        raise InputError(
            f"{source.name} is empty, or is not a table. Give a file with a header row and a row for each case."
        )
    return max(
        layouts, key=lambda layout: (likeness(layout.header, wanted)[0], -len(layout.above), filled(layout.header))
    )


def is_text(source: Source) -> bool:
    """Text may have a stray NUL, but not many."""
    start = source.first_bytes()
    return start.count(0) <= len(start) // 20


def read_delimited(source: Source, request: Request, engine: Engine) -> FileTable:
    wanted = request.columns
    layout = _layout(source, wanted)
    places = places_in(layout.header, wanted, source.name)
    require_only_titles(layout.above, layout.header, list(places.values()), source.name)
    return _table(source, layout, places, engine, rewrite=bool(layout.above))


def _table(source: Source, layout: _Layout, places: dict[str, int], engine: Engine, rewrite: bool) -> FileTable:
    body = rewritten(source, engine, skip_lines=layout.lines_above) if rewrite else source
    width = layout.width
    rejects = engine.new_name()
    # Nothing is left to DuckDB's guesses, and every cell is text until we have looked at it.
    # Were an empty cell its null, DuckDB would let a row have one too many.
    options = (
        f"auto_detect = false, header = true, compression = 'none', hive_partitioning = false, strict_mode = true, "
        f"""delim = {literal(layout.delimiter)}, quote = '"', escape = '"', nullstr = '\x1f', """
        f"columns = {dict.fromkeys((f'c{place}' for place in range(width)), 'VARCHAR')}, "
        f"store_rejects = true, rejects_table = '{rejects}', rejects_scan = '{rejects}_scan'"
    )

    relation = f"read_csv({file_literal(body.path)}, {options})"
    cells = [f"c{place}" for place in range(width)]

    def place(index: int) -> str:
        """As a spreadsheet numbers its rows, and as DuckDB does."""
        rows = (
            row
            for row, (_, record) in enumerate(_records(body, layout.delimiter), 1)
            if row > 1 and len(record) == width
        )
        row = next(islice(rows, index, None), None)
        return f"data row {index + 1:,}" if row is None else f"row {row + len(layout.above):,}"

    def audit() -> None:
        holds_rows = " OR ".join(_holds_rows(cell, layout) for cell in cells)
        if _has_quotes(body) and (
            found := engine.rows(f"SELECT concat({', '.join(cells)}) FROM {relation} WHERE {holds_rows} LIMIT 1")
        ):
            warn(
                f"{source.name} has a quoted cell that seems to hold whole rows, which are then not counted: "
                f"{found[0][0][:80]!r}. If its quotes are stray ones, remove them."
            )

    def check() -> None:
        is_empty = is_blank(f"translate(csv_line, {literal(layout.delimiter + chr(34) + chr(26))}, '')")
        for line, kind, text in engine.rows(
            f"SELECT line, error_type, csv_line FROM {rejects} WHERE NOT {is_empty} ORDER BY line LIMIT 1"
        ):
            raise InputError(f"{source.name}, row {line + len(layout.above):,}, ", _fault(kind, text, layout))

    return FileTable(
        source.name,
        relation,
        {name: f"c{place}" for name, place in places.items()},
        place,
        is_blank(f"concat({', '.join(cells)})"),
        may_group_by_points=any(map(layout.may_group_by_points, places.values())),
        audit=audit,
        check=check,
        mended=None if rewrite else lambda: _table(source, layout, places, engine, rewrite=True),  # for mixed line ends
    )


def _has_quotes(source: Source) -> bool:
    with source.path.open("rb") as file:
        return any(b'"' in block for block in iter(lambda: file.read(2**20), b""))


def _holds_rows(cell: str, layout: _Layout) -> str:
    """Between two stray quotes in one column lie exactly a row's delimiters for each line end."""
    lines, delimiters = (
        f"(strlen({cell}) - strlen(replace({cell}, {literal(mark)}, '')))" for mark in ("\n", layout.delimiter)
    )
    return f"CASE WHEN contains({cell}, chr(10)) THEN {delimiters} = {lines} * {layout.width - 1} END"


def _fault(kind: str, text: str, layout: _Layout) -> MessagePart:
    shown = repr(text.strip()[:80])
    if kind == "INVALID ENCODING":
        return Message(f"is not UTF-8 text: {shown}. Name the file's encoding with ", Keyword("encoding"), ".")
    if kind == "UNQUOTED VALUE":
        return f"has a quote that is not closed, or text after a closing one: {shown}. Double any quote inside a cell."
    if kind not in ("MISSING COLUMNS", "TOO MANY COLUMNS"):
        return f"cannot be read ({kind.lower()}): {shown}. Mend that row."
    cells = len(next(csv.reader([text.strip("\r\n")], delimiter=layout.delimiter)))
    fix = (
        "Complete or delete that row"
        if kind == "MISSING COLUMNS"
        else f"Put quotes around any cell that holds {layout.delimiter!r}"
    )
    if {len(row) for row in layout.below} == {len(layout.header) + 1}:
        fix += ", or if the first cells are R's row names, give their column a name"
    return f"has {plural(cells, 'cell')}, but the header has {len(layout.header):,} columns: {shown}. {fix}."
