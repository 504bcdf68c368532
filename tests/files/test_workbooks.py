"""Typed cells, formulas, stray cells and hidden rows."""

import struct
import zipfile

import openpyxl
import pytest
import xlsxwriter
from tables import ROWS, WANTED

from aurocs import InputError, read, roc, roc_auc


@pytest.fixture
def save(tmp_path):
    def save(rows=ROWS, hidden=(), **cells):
        book = openpyxl.Workbook()
        for row in [("y", "p"), *rows]:
            book.active.append(row)
        for address, value in cells.items():
            book.active[address] = value
        for row in hidden:
            book.active.row_dimensions[row].hidden = True
        book.save(tmp_path / "data")

    return save


def test_only_the_text_cells_have_a_style(read_file, save):
    save([(0, 1.125), (0, 1.5e-12), (1, "2,5"), (1, "1.125")])
    assert read_file().thresholds.tolist()[1:] == [1125, 2.5, 1.125, 1.5e-12]
    save([(0, 1.5), (1, "1,250")])
    with pytest.raises(InputError, match="'1,250' is ambiguous"):
        read_file()


def test_hidden_rows_are_read(read_file, save):
    save(hidden=[3, 4])
    assert read_file().table() == WANTED


@pytest.mark.parametrize("address", ["XFD1048576", "ZZ900000"])
def test_a_far_cell_is_refused_before_it_takes_all_the_memory(read_file, save, address):
    save(**{address: "x"})
    with pytest.raises(InputError, match=r"scattered over .* Delete the stray cells"):
        read_file()


def test_a_stray_cell_in_the_last_column_costs_little(read_file, save):
    save(XFD1="x")
    assert read_file().table() == WANTED


def test_a_long_text_that_repeats_is_refused_before_it_takes_all_the_memory(read_file, tmp_path):
    def write(long_cells):
        with xlsxwriter.Workbook(tmp_path / "data") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["y", "p", "note"])
            for place, row in enumerate(ROWS * 1000, 1):
                sheet.write_row(place, 0, [*row, "x" * 30_000 if place <= long_cells else "short"])

    write(10_000)
    with pytest.raises(InputError, match="repeats long texts that come to 300 MB"):
        read_file()
    write(10)
    assert read_file().auc == roc(*zip(*ROWS, strict=True)).auc
    with zipfile.ZipFile(tmp_path / "data", "w") as book:
        book.writestr("mimetype", "")
        book.writestr(
            "content.xml",
            '<table:table><table:table-row table:number-rows-repeated="10000">'
            f'<table:table-cell office:value-type="string"><text:p>{"x" * 30_000}</text:p></table:table-cell>',
        )
    with pytest.raises(InputError, match="repeats long texts that come to 300 MB"):
        read_file()


VAST = {
    "xl/worksheets/sheet1.bin": b"\x94\x01\x10" + struct.pack("<4I", 0, 65_535, 0, 255),
    "content.xml": (
        '<table:table><table:table-row table:number-rows-repeated="65535"/><table:table-row>'
        '<table:table-cell table:number-columns-repeated="255"/><table:table-cell office:value-type="string"/>'
    ),
}


@pytest.mark.parametrize("member", [*VAST, None])
def test_a_vast_sheet_of_another_format_is_refused_before_it_is_loaded(read_file, tmp_path, member):
    if member is None:
        dimensions = struct.pack("<HHIIHHH", 0x200, 14, 0, 65_536, 0, 256, 0)
        (tmp_path / "data").write_bytes(b"\xd0\xcf\x11\xe0" + dimensions)
    else:
        with zipfile.ZipFile(tmp_path / "data", "w") as book:
            book.writestr("mimetype", "")
            book.writestr(member, VAST[member])
    with pytest.raises(InputError, match="scattered over 65,536 rows and 256 columns"):
        read_file()


@pytest.fixture
def with_formulas(tmp_path):
    def with_formulas(results):
        """XlsxWriter computes nothing, and writes the result 0 unless it is given one."""
        with xlsxwriter.Workbook(tmp_path / "data") as book:
            sheet = book.add_worksheet()
            sheet.write_row(1, 2, ["y", "raw", "p"])
            for row, ((label, score), result) in enumerate(zip(ROWS, results, strict=True), 2):
                sheet.write_row(row, 2, [label, score])
                sheet.write_formula(row, 4, f"=D{row + 1}", None, result)

    return with_formulas


def test_formulas_that_were_never_computed_are_not_read_as_zero(read_file, with_formulas, save):
    with_formulas([0] * 10)
    with pytest.raises(InputError, match="never computed, first in the cell E3"):
        read_file()
    assert read_file(score="raw").table() == WANTED
    save(A12=1, B12="=B2")
    with pytest.raises(InputError, match="never computed, first in the cell B12"):
        read_file(missing="omit")


def test_computed_formulas_are_read(read_file, with_formulas):
    with_formulas([0, *(score for _, score in ROWS[1:])])
    assert read_file().thresholds[-1] == 0


def test_a_newer_error_value_is_named(read_file, save, tmp_path):
    save(A12=1, B12="#REF!")
    with zipfile.ZipFile(tmp_path / "data") as book, zipfile.ZipFile(tmp_path / "spill", "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(b"#REF!", b"#SPILL!"))
    with pytest.raises(InputError, match=r"#SPILL!.*save it as CSV"):
        read_file(name="spill", missing="omit")


def test_sheets_whose_names_differ_by_a_space_stay_apart(tmp_path):
    book = openpyxl.Workbook()
    for name, rows in {"Data": [(0, 1), (1, 2)], "Data ": [(0, 2), (1, 1)]}.items():
        sheet = book.create_sheet(name)
        for row in [("y", "p"), *rows]:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert [roc_auc("y", "p", data=read(path, sheet=name)) for name in ("Data", "Data ")] == [1, 0]
    with pytest.raises(InputError, match="has no sheet 'DATA'"):
        roc_auc("y", "p", data=read(path, sheet="DATA"))
