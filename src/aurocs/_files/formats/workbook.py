"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Sequence
from typing import Any

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.text import listing, plural, suggestion
from aurocs._files.engine import Engine, is_blank
from aurocs._files.formats.file_table import FileTable
from aurocs._files.header import HEADER_SEARCH_ROWS, fold, header_index, likeness, places_in, require_only_titles
from aurocs._files.request import Request
from aurocs._files.sources import Source


def is_workbook(source: Source) -> bool:
    return source.starts_with(b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(source: Source, request: Request, engine: Engine) -> FileTable:
    import fastexcel

    wanted = request.columns
    try:
        book = fastexcel.read_excel(source.path.read_bytes())
        names = book.sheet_names if request.sheet is None else [_named(request.sheet, book.sheet_names, source)]
        name, cells, top = _with_columns(
            {name: _load(book, name, "string", engine) for name in names}, wanted, source, engine
        )
        numbers = _load(book, name, "float", engine)
    except fastexcel.FastExcelError as error:
        raise InputError(
            f"{source.name} is not a workbook that can be read: it is damaged, encrypted or another kind of archive. "
            "Save it again as .xlsx or CSV."
        ) from error
    shown = f"{source.name} (sheet {name!r})"
    at = header_index(top, wanted)
    places = places_in(top[at], wanted, shown)
    require_only_titles(top[:at], top[at], list(places.values()), shown)

    def cell(place: int) -> str:
        # As text, fastexcel rounds a number to nine decimals. As a number, it drops text.
        text, number = f"texts.c{place}", f"numbers.c{place}"
        return f"CASE WHEN TRY_CAST({text} AS DOUBLE) != {number} THEN {number}::VARCHAR ELSE {text} END"

    columns = ", ".join(f"c{place}" for place in range(len(top[at])))
    table = engine.new_name()
    everything = ", ".join(f"texts.c{place}" for place in range(len(top[at])))
    selected = ", ".join(f"{cell(place)} AS c{place}" for place in set(places.values()))
    engine.rows(
        f"CREATE TEMP TABLE {table} AS SELECT {selected}, {is_blank(f'concat({everything})')} AS is_empty "
        f"FROM {cells} AS texts({columns}) POSITIONAL JOIN {numbers} AS numbers({columns}) OFFSET {at + 1}"
    )
    ((empty,),) = engine.rows(f"SELECT count(*) FROM {table} WHERE is_empty")
    if empty and _has_error_cells(source):  # fastexcel reads an error as an empty cell
        warn(
            f"{shown} has {plural(empty, 'row')} with nothing but error values or empty cells, which count as no case."
        )
    return FileTable(
        shown,
        table,
        {name: f"c{place}" for name, place in places.items()},
        lambda index: f"row {index + at + 2:,}",
        "is_empty",
    )


def _has_error_cells(source: Source) -> bool:
    if not zipfile.is_zipfile(source.path):
        return False
    with zipfile.ZipFile(source.path) as book:
        return any(b' t="e"' in book.read(name) for name in book.namelist() if name.startswith("xl/worksheets/"))


def _named(sheet: str, names: list[str], source: Source) -> str:
    for name in names:
        if fold(name) == fold(sheet):
            return name
    raise InputError(
        f"{source.name} has no sheet {sheet!r}.{suggestion(sheet, names)} Its sheets are {listing(names, 30)}."
    )


def _load(book: Any, sheet: str, dtype: str, engine: Engine) -> str | None:
    """Every cell of a sheet as one type, so that nothing rests on a guess from the first rows."""
    cells = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype, schema_sample_rows=None)
    if not (cells.width and cells.height):
        return None
    engine.connection.register(name := engine.new_name(), cells)
    return name


def _with_columns(
    sheets: dict[str, str | None], wanted: Sequence[str], source: Source, engine: Engine
) -> tuple[str, str | None, list[list[str]]]:
    """The one sheet that has the wanted columns, with its cells and its first rows."""
    tops = {
        name: [[cell or "" for cell in row] for row in engine.rows(f"FROM {cells} LIMIT {HEADER_SEARCH_ROWS}")]
        for name, cells in sheets.items()
        if cells
    }
    if not tops:
        raise InputError(
            f"{source.name} is empty in {listing(sheets)}. Give a sheet with a header row and a row for each case."
        )
    fits = {name: likeness(top[header_index(top, wanted)], wanted) for name, top in tops.items()}
    complete = [name for name, fit in fits.items() if fit[0] == len(set(map(fold, wanted)))]
    if len(complete) > 1:
        raise InputError(
            f"{source.name} has these columns in the sheets {listing(complete)}. Choose one with ",
            Keyword("sheet"),
            ".",
        )
    best = max(fits, key=fits.__getitem__)
    return best, sheets[best], tops[best]
