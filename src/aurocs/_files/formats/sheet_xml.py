"""What only the XML of an .xlsx workbook shows: formulas with no result, error values, and stray cells.

fastexcel cannot hold a sheet that has a cell far from the table, and refuses one for a single error value of a
newer kind. So it is given a copy without either.
"""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

from aurocs._files.formats.sheet_sizes import Extent, require_compact_sheets

_MOST_STRAYS = 100
_FAR_COLUMNS = 50
_FAR_ROWS = 1000

_OPENING = rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>'
_FILLED_CELL = re.compile(_OPENING + rb"(?!</)")
_WHOLE_CELL = re.compile(_OPENING + rb".*?</(?:\w+:)?c>", re.DOTALL)
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_RESULT = re.compile(rb"<(?:\w+:)?v(?:\s[^>]*)?>([^<]+)")
_NEWER_ERROR = re.compile(rb'(t="e"[^>]*>(?:<f.*?)?<v>)#(?!NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A)[^<]*')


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
    if not _is_xlsx(content):
        require_compact_sheets(content, file)
        return content, {}
    with zipfile.ZipFile(io.BytesIO(content)) as book:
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


def _is_xlsx(content: bytes) -> bool:
    return content.startswith(b"PK") and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()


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
    extent = Extent(max(rows, default=0), max(columns, default=0) + 1, letters.total())
    if not extent.is_too_sparse:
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
    if len(strays) > _MOST_STRAYS or Extent(last_row, last_column + 1, extent.filled).is_too_sparse:
        raise extent.refusal(sheet)
    return xml, tuple(strays)


def _before_gap(places: Iterable[int], gap: int) -> int:
    ordered = sorted({0, *places})
    return next((near for near, far in pairwise(ordered) if far - near > gap), ordered[-1])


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
