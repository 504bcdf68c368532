"""What is fuzzed. An input's first byte chooses among a target's options, and the rest is the text to parse."""

import csv
import io
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

import duckdb
import xlsxwriter

import aurocs
from aurocs._base.errors import InputError, collecting_warnings
from aurocs._files import extract  # noqa: F401 - it loads late, and then would not be instrumented
from aurocs._files.formats import workbook
from aurocs._files.formats.layouts import find_layout
from aurocs._files.formats.row_names import columns_of
from aurocs._files.header import require_only_titles, require_real_header
from aurocs._files.paths import located
from aurocs._files.request import Request
from aurocs._inputs.dates import Conventions, Unreadable, read_dates, unit_of, without_time
from aurocs._inputs.sources import Field
from aurocs._jobs import job_class
from aurocs._jobs.command_line import as_command
from aurocs._jobs.job_file import load_job

Choice = TypeVar("Choice")

_COLUMNS = [("y", "p"), ("1", "700")]
_TABLE_OPTIONS = [
    {},
    {"missing": "omit"},
    {"by": "id"},
    {"where": "id!=2"},
    {"label": "1", "score": "700", "assume": "no-header"},
    *({"assume": name} for name in ("row-names", "trailing-delimiter", "stray-quotes", "summary-rows")),
    {"assume": "multiline-cells"},
    {"delimiter": ":"},
]
_NUMBER_OPTIONS = [{}, {"decimal": ","}, {"decimal": "."}, {"detection_limits": True}, {"weights": "p"}]
_CONVENTIONS = [
    Conventions(),
    Conventions((), 1904, has_digits=True),
    *(Conventions(names, has_digits=True) for names in (["month-first", "1900s"], ["year-first"], ["excel-serials"])),
]


class Target(NamedTuple):
    run: Callable[[int, bytes, Path], object]  # given the choice, the content and a path to write it to
    seeds: Sequence[bytes]
    words: Sequence[str]  # for the fuzzer to put in


def attempt(name: str, data: bytes) -> InputError | None:
    """The refusal, if there is one. Whatever this raises is a fault."""
    with TemporaryDirectory() as folder, collecting_warnings():
        try:
            TARGETS[name].run(data[0] if data else 0, data[1:], Path(folder, "data"))
        except InputError as error:
            # The file is blamed for any error of DuckDB's, but these say that our SQL is wrong.
            if isinstance(error.__cause__, duckdb.ParserException | duckdb.BinderException | duckdb.InternalException):
                raise error.__cause__ from None
            return error
    return None


def _chosen(options: Sequence[Choice], choice: int) -> Choice:
    return options[choice % len(options)]


def headers(choice: int, content: bytes, path: Path) -> None:
    """The search for the delimiter and the header alone, which is far quicker than a whole reading."""
    path.write_bytes(content)
    (file,) = located([str(path)])
    label, score = _chosen(_COLUMNS, choice)
    request = Request(fields=[Field(label, "label"), Field(score, "number", is_score=True)])
    layout = find_layout(file, request)
    require_only_titles(layout.above, layout.header, request, file.name)
    require_real_header(layout.header, layout.below, request, file.name)
    columns_of(layout, request, file)


def delimited(choice: int, content: bytes, path: Path) -> None:
    path.write_bytes(content)
    aurocs.roc_from_file(path, **{"label": "y", "score": "p"} | _chosen(_TABLE_OPTIONS, choice))


def _write_column(content: bytes, path: Path) -> str:
    """A table with the lines after the first as its column p. The first is given back, as an option's value."""
    value, *cells = content.decode(errors="replace").split("\n")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("y", "p", "s"), *((row % 2, cell, row) for row, cell in enumerate(cells))])
    return value


def numbers(choice: int, content: bytes, path: Path) -> None:
    value = _write_column(content, path)
    with_value = [{"missing_values": value}, {"where": f"p>={value}"}, {"where": f"p!={value}"}, {"label": "p"}]
    options = _chosen([*_NUMBER_OPTIONS, *with_value], choice)
    aurocs.roc_from_file(path, **{"label": "y", "score": "p", "missing": "omit"} | options)


def dates(choice: int, content: bytes, path: Path) -> None:
    value = _write_column(content, path)
    grouped = [{"by": "p"}, {"by": "p", "period": "month"}, {"by": "p", "period": "year", "assume": "excel-serials"}]
    options = _chosen([*grouped, *({"where": f"p{operator}{value}"} for operator in (">=", "<=", "=", "!="))], choice)
    aurocs.roc_from_file(path, label="y", score="s", missing="omit", **options)


def date_texts(choice: int, content: bytes, _: Path) -> None:
    """The parser of a column's distinct texts alone."""
    texts = list(dict.fromkeys(without_time(line)[0] for line in content.decode(errors="replace").split("\n")))
    unit_of(texts[0])
    with suppress(Unreadable):  # which its callers word as an InputError
        for span in read_dates(texts, _chosen(_CONVENTIONS, choice)).values():
            assert span.name
            assert span.first <= span.last


def _sheet_parts() -> list[tuple[dict[str, bytes], str]]:
    """Workbooks as their members, each with the member that is to be fuzzed."""
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([("y", "p"), (0, 0.25), (1, 0.75)]):
            sheet.write_row(place, 0, row)
        sheet.write_formula("C2", "=B2", None, 0.25)
        sheet.merge_range("D1:E1", "note")
    with zipfile.ZipFile(saved) as archive:
        xlsx = {name: archive.read(name) for name in archive.namelist()}
    ods = {
        "content.xml": b'<table:table><table:table-row table:number-rows-repeated="9"><table:table-cell '
        b'table:number-columns-repeated="2" office:value-type="string"><text:p>y</text:p></table:table-cell>'
    }
    xlsb = {"xl/worksheets/sheet1.bin": b"\x94\x01\x10" + bytes(16)}
    parts = ["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml"]
    return [*((xlsx, part) for part in parts), (ods, *ods), (xlsb, *xlsb)]


_SHEET_PARTS = _sheet_parts()


def _zipped(members: dict[str, bytes], compression: int = zipfile.ZIP_STORED) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return packed.getvalue()


def sheets(choice: int, content: bytes, path: Path) -> None:
    """One member of a workbook, or else the whole file."""
    if choice < len(_SHEET_PARTS):
        members, part = _SHEET_PARTS[choice]
        content = _zipped(members | {part: content})
    path.write_bytes(content)
    workbook.opened(*located([str(path)]))


def jobs(_: int, content: bytes, path: Path) -> None:
    """All but the analysis. With no slash, a job names no URL and no file outside its folder."""
    path.write_bytes(content.replace(b"/", b"_"))
    path.with_name("a.csv").touch()
    saved = load_job(str(path))
    job = job_class(saved.command).checked(saved.with_changes({}))
    as_command(saved.command, job)
    job.call()


def _for_each(choices: int, *contents: str) -> list[bytes]:
    return [bytes([choice]) + content.encode() for choice in range(choices) for content in contents]


_TABLES = (
    'Title\n\nid,y,p\n1,0,0.25\n2,1,0.75\n3,1,"0.5"\n',
    '"y" "p"\n"1" 0 0.25\n"2" 1 0.75\n',
    "id\ty\tsex\tp\tage\n1\t0\t1\t0.25\t50\t\n2\t1\t0\t0.75\t60\t\n",
    'sep=;\r\ny;p;id\r\n0;0,25;"a\r\n1;0,75;b"\r\n1;0,5;Total\r\n',
    "# 1,700\n0,650\n1,710\n",
)
_TABLE_WORDS = [*',;\t| "\\#\r\n\0\x1a\x1f\ufeff\u2028', "\r\n", '""', "sep=", "y", "p", "id", "Total", "NA", "²", "é"]
_DATES = (
    "2024-03-01\n2024-03-31 23:59:59.5+01:00\n31MAR2024:1:02 pm",
    "2024-Q1\n13/04/24\n03/04/24",
    "202403\nMar-24\n03/2024\n2024Q1\n2024-W09\nH1 2024",
    "9999-12-31\n45292.5\n0001-01-01",
)
_DATE_WORDS = [*"-/.:TqwZ'\n\0٣", "0000", "9999", "99", "02-29", "W53", "24:00", "märz", "1st", "pm"]
_JOB = 'files = ["a.csv"]\nlabel = "y"\nscore = ["p", "q"]\n'

TARGETS = {
    "headers": Target(headers, _for_each(len(_COLUMNS), *_TABLES), _TABLE_WORDS),
    "delimited": Target(delimited, _for_each(len(_TABLE_OPTIONS), *_TABLES), _TABLE_WORDS),
    "numbers": Target(
        numbers,
        _for_each(9, "999\n1,234.5\n-1e-3\nNA", "0.5\n7,3%\n0\n1 234%", "1e+99\n<5\n>=100\n18446744073709551615"),
        [*".,%<>≤−'_\0²٣\u202f", "e+99", "e-400", "inf", "nan", "true", "0x", "9007199254740993", "9" * 40],
    ),
    "sheets": Target(
        sheets,
        [
            *(bytes([choice]) + members[part] for choice, (members, part) in enumerate(_SHEET_PARTS)),
            b"\xff" + _zipped(_SHEET_PARTS[0][0], zipfile.ZIP_DEFLATED),
            b"\xff\xd0\xcf\x11\xe0\0\x02\x0e\0" + bytes(14),
        ],
        ["XFD1048576", 't="s"', 't="e"', "<f>", "<v>", 'encoding="', "utf-16", "shift_jis", "../", "9" * 60],
    ),
    "jobs": Target(
        jobs,
        _for_each(
            1,
            f'command = "report"\n{_JOB}for = "credit"\nthreshold = {{ p = 7 }}\noutput = ["a.docx"]\ncost_fn = 8\n',
            f'command = "auc"\n{_JOB}where = {{ "g>=" = 1, h = ["a"] }}\nmemory_limit = "1GB"\nassume = "header"\n',
            f'command = "compare"\n{_JOB}order = {{ p = ["A", "B"] }}\nlower = ["q"]\ntime = "t"\nhorizon = 12\n',
            'command = "power"\nauc = 0.8\n',
        ),
        [
            *("nan", "inf", "true", "[]", "{}", '""', "\\u0000", "~", "*", "1e999", "2024-03-31", "9" * 60),
            *sorted(
                f"\n{key} = "
                for command in ("report", "auc", "power")
                for field in job_class(command).job_fields().values()
                for key in field.keys
            ),
        ],
    ),
    "date-texts": Target(date_texts, _for_each(len(_CONVENTIONS), *_DATES), _DATE_WORDS),
    "dates": Target(dates, _for_each(7, *_DATES), _DATE_WORDS),
}
