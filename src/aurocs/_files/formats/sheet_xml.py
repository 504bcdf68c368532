"""What only the XML of an .xlsx workbook shows: formulas with no result, error values, and stray cells.

fastexcel holds a sheet as one rectangle, so a single cell far from the table takes all the memory there is, and
aborts the process. It also refuses a sheet for one error value of a newer kind. It gets a copy without either.
"""

import io
import posixpath
import re
import struct
import zipfile
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

from aurocs._base.errors import InputError

_MOST_AREA = 5 * 10**6  # cells, of a sheet that is nearly empty
_MOST_BINARY_AREA = 5 * 10**7
_SPARSEST = 20  # cells in the rectangle for each that is filled
_MOST_STRAYS = 100
_FAR_COLUMNS = 50
_FAR_ROWS = 1000

_OPENING = rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>'
_FILLED_CELL = re.compile(_OPENING + rb"(?!</)")
_WHOLE_CELL = re.compile(_OPENING + rb".*?</(?:\w+:)?c>", re.DOTALL)
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_RESULT = re.compile(rb"<(?:\w+:)?v(?:\s[^>]*)?>([^<]+)")
_NEWER_ERROR = re.compile(rb'(t="e"[^>]*>(?:<f.*?)?<v>)#(?!NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A)[^<]*')
_BINARY_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the record BrtWsDim of .xlsb


class Address(NamedTuple):
    column: str
    row: int

    def __str__(self) -> str:
        return f"{self.column}{self.row}"


class SheetFacts(NamedTuple):
    has_errors: bool = False
    strays: tuple[Address, ...] = ()  # the cells that were left out
    uncomputed: tuple[Address, ...] = ()  # the formulas with no result


def column_index(letters: str) -> int:
    """From 0 for A."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def inspected(content: bytes, file: str) -> tuple[bytes, dict[str, SheetFacts]]:
    """A workbook that fastexcel can read, and the facts about each of its sheets."""
    if not content.startswith(b"PK"):
        return content, {}
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if "xl/workbook.xml" not in book.namelist():
            _require_small_binary_sheets(book, file)
            return content, {}
        # A program that computes no formulas asks for it this way, and writes 0 or nothing as their results.
        awaits_computing = bool(re.search(rb'fullCalcOnLoad="(1|true)"', book.read("xl/workbook.xml")))
        facts = {}
        mended = {}
        for name, member in _sheet_members(book).items():
            original = book.read(member)
            has_errors = b' t="e"' in original
            xml, strays = _without_strays(original, f"{file} (sheet {name!r})")
            if has_errors:
                xml = _WHOLE_CELL.sub(lambda cell: _NEWER_ERROR.sub(rb"\1#N/A", cell[0]), xml)
            if xml != original:
                mended[member] = xml
            facts[name] = SheetFacts(has_errors, strays, _uncomputed(xml, awaits_computing))
        return _copy_with(book, mended) if mended else content, facts


def _sheet_members(book: zipfile.ZipFile) -> dict[str, str]:
    relations = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {each.get("Id"): posixpath.join("xl", each.get("Target", "")).lstrip("/") for each in relations}
    members = {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        relation = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if targets.get(relation) in book.namelist():
            members[sheet.get("name", "")] = targets[relation]
    return members


def _copy_with(book: zipfile.ZipFile, replacements: dict[str, bytes]) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for member in book.namelist():
            target.writestr(member, replacements.get(member) or book.read(member))
    return copy.getvalue()


def _without_strays(xml: bytes, sheet: str) -> tuple[bytes, tuple[Address, ...]]:
    letters: Counter[bytes] = Counter()
    digits = set()
    for cell in _FILLED_CELL.finditer(xml):
        letters[cell[1]] += 1
        digits.add(cell[2])
    columns = {column_index(each.decode()) for each in letters}
    rows = set(map(int, digits))
    most_area = max(_MOST_AREA, _SPARSEST * letters.total())
    if not rows or (max(columns) + 1) * max(rows) <= most_area:
        return xml, ()
    last_column = _before_gap(columns, _FAR_COLUMNS)
    last_row = _before_gap(rows, _FAR_ROWS)
    strays = []

    def unless_stray(cell: re.Match[bytes]) -> bytes:
        address = Address(cell[1].decode(), int(cell[2]))
        if address.row <= last_row and column_index(address.column) <= last_column:
            return cell[0]
        strays.append(address)
        return b""

    xml = _WHOLE_CELL.sub(unless_stray, xml)
    if len(strays) > _MOST_STRAYS or (last_column + 1) * last_row > most_area:
        raise _too_scattered(sheet, max(rows), max(columns) + 1)
    return xml, tuple(strays)


def _before_gap(places: Iterable[int], gap: int) -> int:
    ordered = sorted({0, *places})
    return next((near for near, far in pairwise(ordered) if far - near > gap), ordered[-1])


def _require_small_binary_sheets(book: zipfile.ZipFile, file: str) -> None:
    for member in book.namelist():
        if re.fullmatch(r"xl/worksheets/\w+\.bin", member):
            with book.open(member) as sheet:
                extent = _BINARY_EXTENT.search(sheet.read(4096))
            if extent:
                _, last_row, _, last_column = struct.unpack("<4I", extent[1])
                if (last_row + 1) * (last_column + 1) > _MOST_BINARY_AREA:
                    raise _too_scattered(file, last_row + 1, last_column + 1)


def _too_scattered(sheet: str, rows: int, columns: int) -> InputError:
    return InputError(
        f"{sheet} has cells scattered over {rows:,} rows and {columns:,} columns, which is too much to hold. "
        "Delete the stray cells, or save the table as CSV."
    )


def _uncomputed(xml: bytes, awaits_computing: bool) -> tuple[Address, ...]:
    if not _FORMULA.search(xml):
        return ()
    found = []
    zeros = []
    computed_columns = set()
    for cell in _WHOLE_CELL.finditer(xml):
        if not _FORMULA.search(cell[0]):
            continue
        address = Address(cell[1].decode(), int(cell[2]))
        result = _RESULT.search(cell[0])
        if result is None and not re.search(rb't="(str|inlineStr)"', cell[0]):  # empty text is a result
            found.append(address)
        elif result is not None and result[1] == b"0":
            zeros.append(address)
        else:
            computed_columns.add(address.column)
    if awaits_computing:
        found += [address for address in zeros if address.column not in computed_columns]
    return tuple(found)
