"""How far the cells of a sheet reach, in the workbooks that are not .xlsx.

fastexcel holds a sheet as one rectangle, so a single cell far from the table takes all the memory there is. It then
aborts the process, so this must be known first.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from aurocs._base.errors import InputError

_MOST_AREA = 5 * 10**6  # cells, of a sheet that is nearly empty
_SPARSEST = 20  # cells in the rectangle for each that is filled
_FEWEST_BYTES_PER_CELL = 6  # in the binary formats

_XLS_DIMENSIONS = re.compile(rb"\0\x02\x0e\0(..\0\0..[\0\x01]\0.\0.[\0\x01])\0\0", re.DOTALL)
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the record BrtWsDim
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/][^>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')


class Extent(NamedTuple):
    rows: int
    columns: int
    filled: int  # its cells that have a value, or somewhat more

    @property
    def is_too_sparse(self) -> bool:
        return self.rows * self.columns > max(_MOST_AREA, _SPARSEST * self.filled)

    def refusal(self, sheet: str) -> InputError:
        return InputError(
            f"{sheet} has cells scattered over {self.rows:,} rows and {self.columns:,} columns, which is too much to "
            "hold. Delete the stray cells, or save the table as CSV."
        )


def require_compact_sheets(content: bytes, file: str) -> None:
    for extent in _zipped_extents(content) if content.startswith(b"PK") else _xls_extents(content):
        if extent.is_too_sparse:
            raise extent.refusal(f"A sheet of {file}")


def _xls_extents(content: bytes) -> Iterator[Extent]:
    for record in _XLS_DIMENSIONS.findall(content):
        _, rows, _, columns = struct.unpack("<IIHH", record)
        yield Extent(rows, columns, len(content) // _FEWEST_BYTES_PER_CELL)


def _zipped_extents(content: bytes) -> Iterator[Extent]:
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        for member in book.infolist():
            if member.filename == "content.xml":
                yield from _ods_extents(book.read(member))
            elif re.fullmatch(r"xl/worksheets/\w+\.bin", member.filename):
                with book.open(member) as sheet:
                    record = _XLSB_DIMENSIONS.search(sheet.read(4096))
                if record:
                    _, last_row, _, last_column = struct.unpack("<4I", record[1])
                    yield Extent(last_row + 1, last_column + 1, member.file_size // _FEWEST_BYTES_PER_CELL)


def _ods_extents(xml: bytes) -> Iterator[Extent]:
    """One element stands for a run of equal rows or cells."""
    extent = Extent(0, 0, 0)
    row = column = 0
    for element in _ODS_ELEMENT.finditer(xml):
        attributes = element[2] or b""
        repeats = _ODS_REPEATS.search(attributes)
        run = int(repeats[1]) if repeats else 1
        if element[1] == b"table":
            yield extent
            extent = Extent(0, 0, 0)
            row = 0
        elif element[1] == b"table-row":
            row += run
            column = 0
        else:
            column += run
            if b"office:value-type" in attributes:
                extent = Extent(row, max(extent.columns, column), extent.filled + run)
    yield extent
