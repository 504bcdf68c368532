"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree.ElementTree import ParseError

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.text import listing, plural, suggestion
from aurocs._files.engine import Engine
from aurocs._files.file_table import NO_CELL, Cell, FileTable, OuterRows
from aurocs._files.formats.sheet_checks import SheetFacts, check_sheets, column_index
from aurocs._files.header import (
    HEADER_SEARCH_ROWS,
    Header,
    filled,
    header_index,
    names_found,
    require_only_titles,
    require_real_header,
)
from aurocs._files.paths import File
from aurocs._files.request import Request
from aurocs._files.sql import is_blank
from aurocs._inputs.sources import fold, matching_name

if TYPE_CHECKING:
    from arro3.core import Array, RecordBatch
    from fastexcel import DType, ExcelReader

# How a duration comes as text: as a moment soon after day 0, or from OpenDocument in ISO's form.
_DURATION = re.compile(r"(1899|190[0-4])-\d\d-\d\d \d\d:[\d:.]+|-?P[\dD]*T[\d.HMS]+")
_EXACT_TYPES: tuple["DType", ...] = ("float", "boolean")
_TYPED_PERCENTAGE = r"^\s*(-?\d+)(?:[.,](\d\d?|\d{4,}))?\s*%\s*$"


class _Sheet(NamedTuple):
    name: str
    texts: "RecordBatch"  # every cell
    first_column: int  # from 0 for A
    top: list[list[str]]
    header_at: int

    @property
    def header(self) -> list[str]:
        return self.top[self.header_at]


def is_workbook(source: File) -> bool:
    return source.starts_with(b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def opened(source: File) -> tuple["ExcelReader", Mapping[str, SheetFacts]]:
    """The workbook, and what is known of each sheet before it is loaded."""
    import fastexcel

    content = source.path.read_bytes()
    try:
        all_facts = check_sheets(content, source.name)
        book = fastexcel.read_excel(content)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, ParseError, KeyError) as error:
        raise InputError(
            f"{source.name} is not a workbook that can be read: it is damaged, encrypted or another kind of archive. "
            "Save it again as .xlsx or CSV."
        ) from error
    return book, all_facts


def read_workbook(source: File, request: Request, engine: Engine) -> FileTable:
    book, all_facts = opened(source)
    too_large = {name: facts.too_large for name, facts in all_facts.items() if facts.too_large}
    sheet = _chosen_sheet(book, too_large, request, source)
    shown = f"{source.name} (sheet {sheet.name!r})"
    below = [row for row in sheet.top[sheet.header_at + 1 :] if filled(row)]
    _require_one_header_row(sheet, request, shown)
    require_only_titles(sheet.top[: sheet.header_at], sheet.header, request, shown)
    require_real_header(sheet.header, below, request, shown)
    wanted = set(Header(sheet.header, shown).wanted_by(request))
    first_row = sheet.header_at if "no-header" in request.assume else sheet.header_at + 1
    table, cells = _stored(book, sheet, first_row, wanted, engine)

    facts = all_facts.get(sheet.name, SheetFacts())
    _require_no_merged_rows(sheet, facts, wanted, shown)
    ((empty,),) = engine.rows(f"SELECT count(*) FROM {table} WHERE is_empty")
    if empty and facts.has_errors:  # fastexcel reads an error as an empty cell
        warn(
            f"{shown} has {plural(empty, 'row')} with nothing but error values or empty cells, which count as no case."
        )
    uncomputed = {
        column_index(address.column) - sheet.first_column: address
        for address in reversed(facts.uncomputed)
        if address.row > first_row
    }
    for place in uncomputed:
        if place in wanted:
            raise InputError(
                f"{shown} has formulas that were never computed, first in the cell {uncomputed[place]}. "
                "Open the workbook in a spreadsheet program, recalculate it, and save it."
            )
    return FileTable(
        shown,
        table,
        sheet.header,
        lambda place: cells.get(place, NO_CELL)._replace(serials_from=facts.counts_from),
        lambda index: f"row {index + first_row + 1:,}",
        "is_empty",
        edges=OuterRows(below, _rows(sheet.texts, max(sheet.header_at + 1, sheet.texts.num_rows - HEADER_SEARCH_ROWS))),
        may_hide_merged_cells=sheet.name not in all_facts,
    )


def _require_one_header_row(sheet: _Sheet, request: Request, shown: str) -> None:
    """Where a heading spans several columns, their own names are in the next row."""
    lacking = [field.name for field in request.fields if not names_found(sheet.header, [field.name])]
    for row in sheet.top[max(sheet.header_at - 1, 0) : sheet.header_at + 2]:
        if found := [name for name in lacking if names_found(row, [name])]:
            raise InputError(
                f"{shown} has {listing(found)} in another row than its other headings, as in a header of merged "
                "cells. Put each column's name in one row."
            )


def _require_no_merged_rows(sheet: _Sheet, facts: SheetFacts, wanted: Collection[int], shown: str) -> None:
    """Only the first of the cells holds the value, and the others would be missing."""
    for first, last in facts.merged:
        place = column_index(first.column) - sheet.first_column
        spans_cases = place in wanted and sheet.header_at + 1 < first.row < last.row
        if spans_cases and first.row <= sheet.texts.num_rows and sheet.texts.column(place)[first.row - 1].as_py():
            raise InputError(
                f"{shown} has merged cells in the column {sheet.header[place]!r}, first at {first}:{last}. "
                "Unmerge them, and give each row its own value."
            )


def _load(book: "ExcelReader", sheet: str, dtype: "DType") -> tuple[Any, int]:
    """Every cell of a sheet as one type, so that nothing rests on a guess from the first rows; and its first column."""
    from arro3.core import RecordBatch

    cells = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype, schema_sample_rows=None)
    if not (cells.width and cells.height):
        return None, 0
    return RecordBatch.from_arrow(cells), cells.selected_columns[0].absolute_index


def _rows(texts: "RecordBatch", first: int) -> list[list[str]]:
    columns = texts.slice(first, min(HEADER_SEARCH_ROWS, texts.num_rows - first)).columns
    return [[cell or "" for cell in row] for row in zip(*(column.to_pylist() for column in columns), strict=True)]


def _stored(
    book: "ExcelReader", sheet: _Sheet, first_row: int, wanted: Collection[int], engine: Engine
) -> tuple[str, dict[int, Cell]]:
    """A table of the rows under the header, and its columns by place. An empty column is none of them."""
    used = [place for place, column in enumerate(sheet.texts.columns) if column.null_count < len(column)]
    exact = [place for place in used if place in wanted]

    def relation(alias: str, cells: "RecordBatch", places: list[int]) -> str:
        return f"{engine.register(cells.select(places))} AS {alias}({', '.join(f'c{place}' for place in places)})"

    relations = [relation("texts", sheet.texts, used)]
    if exact:
        # As text, fastexcel rounds a number to nine decimals. As a float it also takes text such as 1.125, which as
        # a boolean it does not.
        relations += [relation(f"{dtype}s", _load(book, sheet.name, dtype)[0], exact) for dtype in _EXACT_TYPES]
    whole_row = f"concat({', '.join(f'texts.c{place}' for place in used)})"
    selected = [f"{is_blank(whole_row)} AS is_empty"]
    cells = {}
    for place in used:
        name = f"c{place}"
        if place in wanted:
            is_rounded = f"TRY_CAST(texts.{name} AS DOUBLE) != floats.{name}"
            selected.append(f"CASE WHEN {is_rounded} THEN floats.{name}::VARCHAR ELSE texts.{name} END AS {name}")
            selected.append(f"booleans.{name} IS NOT NULL AS is_number{place}")
            cells[place] = Cell(name, is_stored_number=f"is_number{place}")
        else:
            selected.append(f"texts.{name}")
            cells[place] = Cell(name)
    table = engine.new_name()
    rows = f"{' POSITIONAL JOIN '.join(relations)} OFFSET {first_row}"
    engine.rows(f"CREATE TEMP TABLE {table} AS SELECT {', '.join(selected)} FROM {rows}")
    for place in exact:
        _store_typed_percentages(table, place, engine)
        if _holds_durations(sheet.texts.column(place).slice(first_row, sheet.texts.num_rows - first_row)):
            durations = relation("durations", _load(book, sheet.name, "duration")[0], [place])
            seconds = f"SELECT epoch(c{place}) AS seconds{place} FROM {durations} OFFSET {first_row}"
            engine.rows(f"CREATE OR REPLACE TEMP TABLE {table} AS FROM {table} POSITIONAL JOIN ({seconds})")
            cells[place] = Cell(f"seconds{place}", "DOUBLE", time_type="times or durations", is_duration=True)
    return table, cells


def _holds_durations(texts: "Array") -> bool:
    """Whether all its cells do, and there is one."""
    are_durations = (_DURATION.fullmatch(text) for cell in iter(texts) if (text := cell.as_py()))
    return bool(next(are_durations, None)) and all(are_durations)


def _store_typed_percentages(table: str, place: int, engine: Engine) -> None:
    """A sheet stores 35% as 0.35, unless it was pasted as text. Beside a stored 35, it stays text and is refused."""
    cell, is_stored = f"c{place}", f"is_number{place}"
    is_typed = f"regexp_matches({cell}, '{_TYPED_PERCENTAGE}')"
    typed = rf"regexp_replace({cell}, '{_TYPED_PERCENTAGE}', '\1.\2e-2')::DOUBLE"
    are_fractions = f"max(abs(TRY_CAST({cell} AS DOUBLE))) FILTER ({is_stored}) <= 1"
    are_larger = f"max(CASE WHEN {is_typed} THEN abs({typed}) END) > 0.01"  # than the stored ones, were those per cent
    ((are_alike,),) = engine.rows(f"SELECT {are_fractions} AND {are_larger} FROM {table}")
    if are_alike:
        engine.rows(f"UPDATE {table} SET {cell} = {typed}::VARCHAR, {is_stored} = true WHERE {is_typed}")


def _chosen_sheet(book: "ExcelReader", too_large: Mapping[str, str], request: Request, source: File) -> _Sheet:
    """The one sheet that has the wanted columns."""
    import fastexcel

    names = book.sheet_names if request.sheet is None else [_named(request.sheet, book.sheet_names, source)]
    sheets = []
    faults = []
    for name in names:
        shown = f"{source.name} (sheet {name!r})"
        if name in too_large:
            faults.append(f"{shown} {too_large[name]}")
            continue
        try:
            texts, first_column = _load(book, name, "string")
        except fastexcel.FastExcelError as error:
            faults.append(f"{shown} cannot be read: {str(error).splitlines()[0]}. Mend that, or save it as CSV.")
            continue
        if texts is not None and any(column.null_count < len(column) for column in texts.columns):
            top = _rows(texts, 0)
            sheets.append(_Sheet(name, texts, first_column, top, header_index(top, request.columns)))
    found = {sheet.name: names_found(sheet.header, request.columns) for sheet in sheets}
    enough = max([len({fold(field.name) for field in request.fields}), *found.values()])
    complete = [name for name in found if found[name] == enough]
    if len(complete) > 1:
        held = "these columns" if enough else "rows"
        raise InputError(
            f"{source.name} has {held} in the sheets {listing(complete)}. Choose one with ",
            Keyword("sheet"),
            ".",
        )
    if faults and not complete:
        raise InputError(faults[0])
    if not sheets:
        raise InputError(
            f"{source.name} is empty in {listing(names)}. Give a sheet with a header row and a row for each case."
        )
    if faults:  # that sheet may have the columns too
        raise InputError(f"{faults[0]} Or if another is meant, give ", Keyword("sheet", complete[0]), ".")
    return max(sheets, key=lambda sheet: (found[sheet.name], filled(sheet.header)))


def _named(sheet: str, names: list[str], source: File) -> str:
    name: str = matching_name(sheet, names)
    if name not in names:
        raise InputError(
            f"{source.name} has no sheet {sheet!r}.{suggestion(sheet, names)} Its sheets are {listing(names, 30)}."
        )
    return name
