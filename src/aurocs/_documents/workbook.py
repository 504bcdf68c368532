"""Excel workbooks, in which numbers keep every digit and text is never run as a formula."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate, count
from numbers import Integral, Real

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import quote_sheetname
from xlsxwriter.worksheet import Worksheet

from aurocs._base.atomic import PathLike, buffered
from aurocs._base.errors import InputError
from aurocs._base.text import printable
from aurocs._documents.archive import members_of, packed

# Excel's own limits.
_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_LONGEST_NAME = 31
_LARGEST_SHOWN_INTEGER = 10**15 - 1  # it shows zeros for any further digits
_NOT_IN_NAMES = str.maketrans(dict.fromkeys("[]:*?/\\", " "))

_PROPERTIES = "docProps/core.xml"
_CLOCK_TIME = re.compile(rb"<dcterms:(created|modified) [^>]*>[^<]*</dcterms:\1>")  # XlsxWriter always writes these

_MEASURED_ROWS = 1000
# Widths are in digits of the default font, and heights in points.
_NARROWEST_COLUMN = 9
_WIDEST_COLUMN = 100
_WIDEST_PAGE = 190
_DIGITS_PER_CHARACTER = 1.15
_LINE_HEIGHT = 15
_TALLEST_ROW = 409


@dataclass(frozen=True)
class Styled:
    """A cell that is not shown in the plain way."""

    value: object
    number_format: str | None = None
    fill: str | None = None  # as RRGGBB
    is_bold: bool = False
    links_to: int | None = None  # the index of a sheet


@dataclass(frozen=True)
class Sheet:
    """A cell is a number, text, a boolean or `Styled`. None and NaN are empty, and anything else becomes text."""

    name: str  # it is shortened, cleaned and numbered as far as Excel demands
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str | None = None  # without one, the headings are the first row
    notes: Sequence[str] = ()  # under the table


def save_workbook(path: PathLike, sheets: Sequence[Sheet], author: str | None = None, date: str | None = None) -> None:
    for sheet in sheets:
        require_room(len(sheet.rows) + len(sheet.notes), len(sheet.headings))
    archive = BytesIO()
    with buffered(path) as file:
        with Workbook(archive, {"in_memory": True}) as workbook:
            workbook.set_properties({"author": printable(author or "")})
            if date:
                workbook.set_custom_property("Date", printable(date))
            writer = _Writer(workbook, _sheet_names(sheets))
            for index, sheet in enumerate(sheets):
                writer.add(index, sheet)
        members = members_of(archive)
        members[_PROPERTIES] = _CLOCK_TIME.sub(b"", members[_PROPERTIES])
        file.write(packed(members))


def require_room(rows: int, columns: int) -> None:
    most_rows = _MOST_ROWS - 4  # the title, the headings and the gaps
    if rows > most_rows or columns > _MOST_COLUMNS:
        raise InputError(
            f"The table has {rows:,} rows and {columns:,} columns, and an Excel sheet holds {most_rows:,} and "
            f"{_MOST_COLUMNS:,}. Write it to a .csv file."
        )


def _sheet_names(sheets: Sequence[Sheet]) -> list[str]:
    names = []
    taken = {"history"}  # Excel keeps this one for itself
    for sheet in sheets:
        wanted = " ".join(printable(sheet.name).translate(_NOT_IN_NAMES).split())
        for number in count(1):
            suffix = "" if number == 1 else f" ({number})"
            name = (_shortened(wanted, _LONGEST_NAME - len(suffix)).strip("' ") or "Sheet") + suffix
            if name.lower() not in taken:
                break
        taken.add(name.lower())
        names.append(name)
    return names


def _shortened(text: str, length: int) -> str:
    """Excel counts in UTF-16, where some characters take two places."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")


def _encodable(text: str) -> str:
    return text.encode("utf-8", "backslashreplace").decode()


class _EveryDigit(float):
    """XlsxWriter formats a number to 16 digits, and a double can need 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def _storable(value: object) -> bool | float | str | None:
    if value is None:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) <= _LARGEST_SHOWN_INTEGER else str(value)
    if isinstance(value, Real):
        if math.isnan(value):
            return None
        if _LARGEST_SHOWN_INTEGER < abs(float(value)) <= 2**53 and float(value).is_integer():  # a key in a float column
            return f"{float(value):.0f}"
        return _EveryDigit(value) if math.isfinite(value) else str(float(value))
    text = _encodable(str(value))
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            f"The text {text[:30]!r}... has {len(text):,} characters, and an Excel cell holds {_LONGEST_TEXT:,}. "
            "Shorten it, or write another format."
        )
    return text


def _text_length(cell: object) -> int:
    value = cell.value if isinstance(cell, Styled) else cell
    return len(value) if isinstance(value, str) else 0


class _Writer:
    def __init__(self, workbook: Workbook, names: Sequence[str]) -> None:
        self._workbook = workbook
        self._names = names
        self._formats: dict[tuple[object, ...], Format] = {}

    def add(self, index: int, sheet: Sheet) -> None:
        page = self._workbook.add_worksheet(self._names[index])
        page.set_landscape()
        page.set_footer("&L&A&R&P")
        widths = _column_widths(sheet)
        for column, width in enumerate(widths):
            page.set_column(column, column, width)
        page.fit_to_pages(math.ceil(sum(widths) / _WIDEST_PAGE), 0)
        if sum(widths) > _WIDEST_PAGE:
            page.repeat_columns(0)
        row = 0
        if sheet.title is not None:
            self._write_across(page, row, sheet.title, widths, self._format(bold=True, text_wrap=True, valign="top"))
            row += 2
        if sheet.headings:
            self._write_headings(page, row, sheet)
            _fit_height(page, row, sheet.headings, widths)
            row += 1
        for cells in sheet.rows:
            for column, cell in enumerate(cells):
                self._write(page, row, column, cell)
            _fit_height(page, row, cells, widths)
            row += 1
        for place, note in enumerate(sheet.notes, row + 1):
            self._write_across(page, place, note, widths, self._format(italic=True, text_wrap=True, valign="top"))

    def _format(self, **properties: object) -> Format:
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(properties)
        return self._formats[key]

    def _write_headings(self, page: Worksheet, row: int, sheet: Sheet) -> None:
        for column, heading in enumerate(sheet.headings):
            cells = [cells[column] for cells in sheet.rows[:_MEASURED_ROWS]]
            is_text = 2 * sum(_text_length(cell) > 0 for cell in cells) > len(cells)
            align = "left" if is_text else "right"
            indent = min(column, 1) if is_text else 0
            style = self._format(bold=True, bottom=1, text_wrap=True, align=align, indent=indent)
            page.write_string(row, column, _storable(heading), style)
        page.freeze_panes(row + 1, 0)
        page.repeat_rows(row)

    def _write_across(self, page: Worksheet, row: int, text: str, widths: Sequence[int], style: Format) -> None:
        """A line across the first columns."""
        widths = [width for width, edge in zip(widths, accumulate(widths), strict=True) if edge <= _WIDEST_COLUMN]
        if len(widths) > 1:
            page.merge_range(row, 0, row, len(widths) - 1, "", style)
        page.write_string(row, 0, _storable(text), style)
        _fit_height(page, row, [text], [sum(widths)])

    def _write(self, page: Worksheet, row: int, column: int, cell: object) -> None:
        value = _storable(cell.value if isinstance(cell, Styled) else cell)
        if value is None or value == "":
            return
        properties = _properties(cell) if isinstance(cell, Styled) else {}
        if isinstance(value, str):
            properties["indent"] = min(column, 1)  # clear of a number that ends at the cell's left edge
            if len(value) > _WIDEST_COLUMN // 2:
                properties.update(text_wrap=True, valign="top")
        style = self._format(**properties) if properties else None
        if isinstance(cell, Styled) and cell.links_to is not None:
            page.write_url(row, column, f"internal:{quote_sheetname(self._names[cell.links_to])}!A1", style)
        if isinstance(value, str):
            page.write_string(row, column, value, style)
        elif isinstance(value, bool):
            page.write_boolean(row, column, value, style)
        else:
            page.write_number(row, column, value, style)


def _fit_height(page: Worksheet, row: int, cells: Sequence[object], widths: Sequence[int]) -> None:
    """Not every program fits a row to its wrapped text, and none does if its cells are merged."""
    lines = 1
    for cell, width in zip(cells, widths, strict=False):
        text = cell.value if isinstance(cell, Styled) else cell
        if isinstance(text, str) and len(text) * _DIGITS_PER_CHARACTER > width:
            lines = max(lines, len(textwrap.wrap(text, int(width / _DIGITS_PER_CHARACTER))))
    if lines > 1:
        page.set_row(row, min(lines * _LINE_HEIGHT, _TALLEST_ROW))


def _properties(cell: Styled) -> dict[str, object]:
    properties: dict[str, object] = {}
    if cell.number_format:
        properties["num_format"] = cell.number_format
    if cell.fill:
        properties["bg_color"] = f"#{cell.fill}"
    if cell.is_bold:
        properties["bold"] = True
    if cell.links_to is not None:
        properties.update(font_color="#0563C1", underline=1)
    return properties


def _column_widths(sheet: Sheet) -> list[int]:
    rows = sheet.rows[:_MEASURED_ROWS]
    lengths = [0] * max(len(sheet.headings), *map(len, rows), 1)
    for column, heading in enumerate(sheet.headings):
        lengths[column] = max(map(len, heading.split()), default=0)
    for cells in rows:
        for column, cell in enumerate(cells):
            lengths[column] = max(lengths[column], _text_length(cell))
    widths = [math.ceil(max(length * _DIGITS_PER_CHARACTER, _NARROWEST_COLUMN)) + 3 for length in lengths]
    return [min(width, _WIDEST_COLUMN) for width in widths]
