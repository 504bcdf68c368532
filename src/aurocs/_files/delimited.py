"""CSV and its relatives."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from aurocs._base.errors import InputError
from aurocs._files.engine import Engine, file_literal, is_blank, literal
from aurocs._files.header import HEADER_SEARCH_ROWS, filled, header_index, likeness, places_in, require_only_titles
from aurocs._files.part import Part
from aurocs._files.sources import Source, rewritten

_DELIMITERS = ",;\t|"


class _Layout(NamedTuple):
    delimiter: str
    above: list[list[str]]
    header: list[str]
    lines_above: int


def _records(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on, as far as the file can be parsed."""
    with source.path.open(encoding="utf-8", errors="replace", newline="") as file:
        reader, line = csv.reader(file, delimiter=delimiter, skipinitialspace=True), 1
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
            layouts.append(_Layout(delimiter, rows[:at], rows[at], records[at][0] - 1))
    if not any(filled(layout.header) for layout in layouts):
        raise InputError(
            f"{source.name} is empty, or is not a table. Give a file with a header row and a row for each case."
        )
    return max(
        layouts, key=lambda layout: (likeness(layout.header, wanted)[0], -len(layout.above), filled(layout.header))
    )


def read_delimited(source: Source, wanted: Sequence[str], engine: Engine) -> Part:
    layout = _layout(source, wanted)
    places = places_in(layout.header, wanted, source.name)
    require_only_titles(layout.above, layout.header, list(places.values()), source.name)
    return _part(source, layout, places, engine, rewrite=bool(layout.above))


def _part(source: Source, layout: _Layout, places: dict[str, int], engine: Engine, rewrite: bool) -> Part:
    body = rewritten(source, engine, skip_lines=layout.lines_above) if rewrite else source
    width, rejects = len(layout.header), engine.new_name()
    # Nothing is left to DuckDB's guesses, and every cell is text until we have looked at it.
    options = (
        f"auto_detect = false, header = true, compression = 'none', hive_partitioning = false, strict_mode = true, "
        f"""delim = {literal(layout.delimiter)}, quote = '"', escape = '"', """
        f"columns = {dict.fromkeys((f'c{place}' for place in range(width)), 'VARCHAR')}, "
        f"store_rejects = true, rejects_table = '{rejects}', rejects_scan = '{rejects}_scan'"
    )

    def place(index: int) -> str:
        lines = (line for line, record in _records(body, layout.delimiter) if len(record) >= width)
        line = next(islice(lines, index + 1, None), None)
        return f"data row {index + 1:,}" if line is None else f"row {line + layout.lines_above:,}"

    def check() -> None:
        is_empty = is_blank(f"translate(csv_line, {literal(layout.delimiter + chr(34) + chr(26))}, '')")
        for line, kind, text in engine.rows(
            f"SELECT line, error_type, csv_line FROM {rejects} WHERE NOT {is_empty} ORDER BY line LIMIT 1"
        ):
            raise InputError(f"{source.name}, row {line + layout.lines_above:,}, {_fault(kind, text, layout)}")

    return Part(
        source.name,
        f"read_csv({file_literal(body.path)}, {options})",
        {name: f"c{place}" for name, place in places.items()},
        place,
        is_blank(f"concat({', '.join(f'c{place}' for place in range(width))})"),
        has_semicolons=layout.delimiter == ";",
        check=check,
        mended=None if rewrite else lambda: _part(source, layout, places, engine, rewrite=True),  # for mixed line ends
    )


def _fault(kind: str, text: str, layout: _Layout) -> str:
    shown = repr(text.strip()[:80])
    if kind == "INVALID ENCODING":
        return f"is not UTF-8 text: {shown}. Name the file's encoding with encoding=."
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
    return f"has {cells:,} cell{'s' * (cells != 1)}, but the header has {len(layout.header):,} columns: {shown}. {fix}."
