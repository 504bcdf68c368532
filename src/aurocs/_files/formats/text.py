"""From a file's bytes to UTF-8."""

import codecs
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._files.engine import Engine
from aurocs._files.file_table import KeptRows
from aurocs._files.paths import File
from aurocs._inputs.sources import Condition, fold

_SAMPLE_BYTES = 2**21
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def in_utf8(source: File, encoding: str | None, engine: Engine) -> File:
    """The text as UTF-8 with no byte-order mark."""
    try:
        name = codecs.lookup(encoding or _find_encoding(source)).name
        if encoding is None and not name.startswith("utf"):
            source = replace(source, guessed_encoding=name)
        if name in ("utf-8", "ascii") and not source.starts_with(codecs.BOM_UTF8):
            return source
        return rewritten(source, engine, "utf-8-sig" if name == "utf-8" else name)
    except LookupError:
        raise _unknown_encoding(encoding) from None


def _unknown_encoding(encoding: str | None) -> InputError:
    return InputError(Option("encoding"), f" is {encoding!r}, which is unknown. Give one such as 'utf-8' or 'cp1250'.")


def _find_encoding(source: File) -> str:
    sample = _sample(source)
    if sample.isascii() and 0 not in sample:  # UTF-16 without a byte-order mark has NULs
        return "utf-8"
    from charset_normalizer import from_bytes

    # A table is not prose, so none of it is judged by how much it looks like a language.
    matches = from_bytes(sample, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    match = matches.best()
    if match is None:
        raise InputError(
            f"{source.name} is not UTF-8, UTF-16 or Windows-1252 text. If it is text, name its encoding with ",
            Keyword("encoding"),
            ".",
        )
    return match.encoding


def _sample(source: File) -> bytes:
    """The file's start, not cut in the middle of a character."""
    with source.path.open("rb") as file:
        sample = bytearray(file.read(_SAMPLE_BYTES))
        while not sample[-4:].isascii() and (more := file.read(4)):
            sample += more
    return bytes(sample)


def rewritten(source: File, engine: Engine, encoding: str = "utf-8", skip_lines: int = 0) -> File:
    """A UTF-8 copy with one kind of line end."""
    try:
        with source.path.open(encoding=encoding) as text, engine.new_file() as copy:
            for _ in range(skip_lines):
                text.readline()
            shutil.copyfileobj(text, copy, 2**20)
    except UnicodeError as error:
        raise not_all_text(source, encoding) from error
    return replace(source, path=Path(copy.name))


def not_all_text(source: File, encoding: str) -> InputError:
    return InputError(f"{source.name} is not all {encoding} text. Name its encoding with ", Keyword("encoding"), ".")


def require_fitting_guess(rows: KeptRows, text: str, conditions: Iterable[Condition]) -> None:
    """Refuse a guessed encoding where another would group or keep other rows. `text` is SQL for the cells in use."""
    # Read as Windows-1252, a letter of UTF-8 is a lead such as Ã and one or two signs.
    sign = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', errors='ignore')}]"
    garbled = f"regexp_extract({text}, '[Â-ß]{sign}|[à-ï]{sign}{sign}')"
    if found := rows.find(f"{garbled} != ''", garbled):
        raise InputError(f"{found.place}, has {found.text!r}, which may be a letter in another encoding.")
    for name, operator, value in conditions:
        is_unmatched = operator == "!=" and not str(value).isascii()
        if is_unmatched and fold(value) not in map(fold, rows.spellings(rows.cell(name).text)):
            raise InputError(f"No row of {rows.table.name} has {value!r} in the column {name!r}, to be left out.")
