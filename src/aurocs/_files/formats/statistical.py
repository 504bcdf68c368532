"""The files of SPSS, Stata and SAS, with their value labels and their declared missing values."""

import math
import mmap
import re
import struct
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword
from aurocs._base.text import listing, plural
from aurocs._files.assumptions import two_readings
from aurocs._files.engine import Engine
from aurocs._files.file_table import Cell, FileTable, numbered_row
from aurocs._files.formats.stored_times import format_name, time_cell
from aurocs._files.header import Header
from aurocs._files.paths import File, located, readable
from aurocs._files.request import Request
from aurocs._files.sql import literals
from aurocs._inputs.sources import fold


class _Kind(NamedTuple):
    mark: bytes  # a pattern for the file's first bytes
    function: str  # pyreadstat's
    package: str


_KINDS = (
    _Kind(rb"\$FL[23]@", "read_sav", "SPSS"),
    _Kind(rb"(?s).{0,60}SPSS PORT FILE", "read_por", "SPSS"),
    _Kind(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\0\x01]", "read_dta", "Stata"),
    _Kind(rb"HEADER RECORD\*{7}LIB", "read_xport", "SAS"),
    _Kind(rb"\0{12}\xc2\xea\x81\x60", "read_sas7bdat", "SAS"),
)
_RECORD = 80  # the bytes in each record of a transport file


def _kind_of(source: File) -> _Kind | None:
    start = source.first_bytes()
    return next((kind for kind in _KINDS if re.match(kind.mark, start)), None)


def is_statistical(source: File) -> bool:
    return _kind_of(source) is not None


def read_statistical(source: File, request: Request, engine: Engine) -> FileTable:
    from arro3.core import Table

    kind = _kind_of(source)
    assert kind is not None
    described = _read(source, kind, request, metadataonly=True)[1]
    header = described.column_names
    if kind.package == "SPSS":
        weight = _sav_weight(source, header) if kind.function == "read_sav" else _por_weight(source)
        _require_weight(source, weight, request)
    rows = _transport_rows(source, described, request) if kind.function == "read_xport" else None
    # Some column is read so that the rows are there, even if all the wanted ones are in folders' names.
    places = Header(header, source.name).wanted_by(request) or [0]
    # Values that the file declares missing come as None, as do the tagged ones such as .a.
    columns, metadata = _read(source, kind, request, usecols=[header[place] for place in places])
    value_labels = metadata.variable_value_labels
    if kind.package == "SAS":
        value_labels = _catalogued_labels(source, metadata.original_variable_types, request, engine)
    arrays = {}
    cells = {}
    for place in places:
        name = header[place]
        arrays[f"c{place}"], number_type = _array(columns[name][:rows], metadata.readstat_variable_types[name])
        labels = _value_labels(value_labels.get(name, {}), number_type, engine)
        cell = Cell(f"c{place}", number_type, value_labels=labels, is_stored_text=number_type is None)
        if number_type is not None:
            cell = time_cell(cell, kind.package, metadata.original_variable_types[name] or "") or cell
        cells[place] = cell._replace(label=(metadata.column_names_to_labels.get(name) or "").strip() or None)
    table = engine.new_name()
    engine.rows(f"CREATE TEMP TABLE {table} AS FROM {engine.register(Table.from_pydict(arrays))}")
    return FileTable(source.name, table, header, cells.__getitem__, numbered_row, has_nulls=True)


def _read(source: File, kind: _Kind, request: Request, **options: Any) -> tuple[Any, Any]:
    if request.encoding is not None:
        if kind.function == "read_por":
            raise InputError(f"{source.name} names its own characters. Leave out ", Keyword("encoding"), ".")
        options["encoding"] = request.encoding
    # pyreadstat converts only some formats of dates, and overflows on others.
    return _call(kind.function, source, disable_datetime_conversion=True, **options)


def _call(function: str, source: File, **options: Any) -> tuple[Any, Any]:
    import pyreadstat

    try:
        columns, metadata = getattr(pyreadstat, function)(str(source.path), output_format="dict", **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"{source.name} cannot be read ({error}). If it is not damaged, name the encoding of its text with ",
            Keyword("encoding"),
            ".",
        ) from error
    return columns, metadata


@contextmanager
def _mapped(source: File) -> Iterator[mmap.mmap]:
    with source.path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


def _require_weight(source: File, weight: str | None, request: Request) -> None:
    """SPSS applies a saved weight to every analysis. Whether it counts cases or weights a sample is not saved."""
    is_analysed = any(field.kind != "key" for field in request.fields)
    if weight is None or not is_analysed or "unweighted" in request.assume:
        return
    if not any(fold(field.name) == fold(weight) and not field.is_score for field in request.fields):
        raise InputError(
            f"{source.name} was saved with its cases weighted by {weight!r}. Give ",
            Keyword("counts", weight),
            " if that counts cases, as SPSS takes it; ",
            Keyword("weights", weight),
            " if it is a sampling weight; or ",
            Keyword("assume", "unweighted"),
            " if each row is one case.",
        )


def _sav_weight(source: File, header: Sequence[str]) -> str | None:
    """pyreadstat does not tell it. The header gives its place among the records that describe each 8 bytes of a row."""
    with _mapped(source) as content:
        order = "<" if content[64] else ">"
        (place,) = struct.unpack_from(f"{order}i", content, 76)
        start, short_name = 176, b""
        for _ in range(place):
            record, _, has_label, missing_values, short_name = struct.unpack_from(f"{order}4i8x8s", content, start)
            if record != 2:
                raise InputError(f"{source.name} is weighted by a variable that it lacks. Save it again.")
            start += 32
            if has_label:
                start += 4 + 4 * math.ceil(struct.unpack_from(f"{order}i", content, start)[0] / 4)
            start += 8 * abs(missing_values)
        if not short_name:
            return None
        # A later record gives each variable's whole name, as SHORT=name. Its encoding is not known here.
        pair = re.compile(rb"[\0- ]%b=([^\0- ]+?)(?=[\0- ]|\xe7\x03)" % re.escape(short_name.rstrip()))
        name = next(iter(pair.findall(content, start, start + 2**26)), short_name.rstrip())
    in_ascii = fold(name.decode("ascii", "ignore"))
    alike = (each for each in header if fold(each.encode("ascii", "ignore").decode()) == in_ascii)
    return next(alike, name.decode(errors="replace"))


def _por_weight(source: File) -> str | None:
    """After the date and the time, each record is a tag and a number in base 30, which for text is its length."""
    text = "".join(line.ljust(80) for line in re.split(r"\r?\n", source.first_bytes().decode("latin-1")))
    rest = re.sub(r"(?s)^.*?SPSSPORT.8/.{8}6/.{6}", "", text)
    while record := re.match(r"([1-6]) *([0-9A-T]+)/", rest):
        end = record.end() + (0 if record[1] in "45" else int(record[2], 30))
        if record[1] == "6":
            return rest[record.end() : end]
        rest = rest[end:]
    return None


def _transport_rows(source: File, metadata: Any, request: Request) -> int | None:
    """The rows that are cases, if not all are. pyreadstat takes all after the first header for rows."""
    with _mapped(source) as content:
        members = (each.start() for each in re.finditer(rb"HEADER RECORD\*{7}MEMB", content))
        descriptions = [start + 2 * _RECORD for start in members if start % _RECORD == 0]
        names = [content[start + 8 : start + 40] for start in descriptions]
        if len(names) > 1:
            shown = listing([name.partition(b"SASDATA")[0].decode("latin-1").strip() for name in names])
            raise InputError(
                f"{source.name} is a library of {len(names)} members, {shown}. "
                "Export the data set that you mean by itself."
            )
        first = content.find(b"HEADER RECORD*******OBS") + _RECORD
        size = end = len(content)
        while end > first and not content[end - 1]:
            end -= 1
    width = sum(metadata.variable_storage_width.values()) or 1
    cases = math.ceil((end - first) / width)
    zero_rows = (size - first) // width - cases
    if zero_rows <= 0 or "zero-rows" in request.assume:
        return None
    # Text is filled with blanks, so a row that has some is never all zeros.
    if "zero-padding" in request.assume or "string" in metadata.readstat_variable_types.values():
        return cases
    fact = f"{source.name} ends in {plural(zero_rows, 'row')} of zeros, which may be padding."
    raise two_readings(fact, "zero-padding", "zero-rows")


def _catalogued_labels(
    source: File, displays: Mapping[str, str | None], request: Request, engine: Engine
) -> dict[str, Mapping[Any, str]]:
    """SAS keeps value labels in a file of their own, by the name of each format."""
    formats = {name: format_name(display) for name, display in displays.items() if display}
    if source.home is None or not formats:
        return {}
    candidates = (source.home.with_suffix(".sas7bcat"), source.home.with_name("formats.sas7bcat"))
    catalogues = located([str(candidate) for candidate in candidates if candidate.is_file()][:1])
    if not catalogues:
        return {}
    try:
        found = _call("read_sas7bcat", readable(catalogues[0], engine.new_path), encoding=request.encoding)[1]
    except InputError as error:
        warn(f"The values of {source.name} have no labels.", ADVICE, " ", error.message)
        return {}
    labels = {format_name(name): own for name, own in found.value_labels.items()}
    return {name: labels.get(own, {}) for name, own in formats.items()}


def _array(values: Any, stored_as: str) -> tuple[Any, str | None]:
    """The values for Arrow, and their SQL type if they are numbers."""
    from arro3.core import Array, DataType

    values = [None if value != value else value for value in values]
    if stored_as == "string":
        return Array(values, DataType.string()), None
    if stored_as == "double":
        return Array(values, DataType.float64()), "DOUBLE"
    if stored_as == "float":
        return Array(values, DataType.float32()), "FLOAT"
    return Array(values, DataType.int64()), "BIGINT"


def _value_labels(labels: Mapping[Any, str], number_type: str | None, engine: Engine) -> dict[str, str]:
    """By each code's text in SQL. Codes that share a label stay distinct."""
    if number_type is not None:
        labels = {code: label for code, label in labels.items() if not isinstance(code, str)}  # not such as .a
    if not labels:
        return {}
    codes = engine.rows(f"SELECT unnest([{literals(labels)}])::{number_type or 'VARCHAR'}::VARCHAR")
    uses = Counter(labels.values())
    return {
        code: label if uses[label] == 1 else f"{label} ({code.removesuffix('.0')})"
        for (code,), label in zip(codes, labels.values(), strict=True)
        if label.strip()
    }
