"""From what the user typed to files, and from their bytes to UTF-8."""

import codecs
import glob
import gzip
import hashlib
import os
import shutil
import sys
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from aurocs._base.atomic import PathLike
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import suggestion
from aurocs._files.engine import Engine

_SAMPLE_BYTES = 2**21
# In order of trust: nearly any bytes are valid Windows-1252, and UTF-16 counts only with its mark.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class Source:
    name: str  # as messages show it
    path: Path

    def first_bytes(self, size: int = 4096) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def starts_with(self, *marks: bytes) -> bool:
        return self.first_bytes().startswith(marks)

    def fingerprint(self) -> dict[str, str]:
        with self.path.open("rb") as file:
            return {"name": self.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def expand(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """The files that the paths name. A name that exists is never read as a glob."""
    found: list[str] = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"path holds a {type(given).__name__}. Give a file's name, a glob, or a list of them.")
        name = os.path.expanduser(given)
        if os.path.isdir(name):
            raise InputError(
                f"{name!r} is a folder. Name a file, or a glob such as {os.path.join(name, '*.parquet')!r}."
            )
        matches = (
            [name]
            if name == "-" or os.path.exists(name)
            else sorted(filter(os.path.isfile, glob.glob(name, recursive=True)))
        )
        if not matches:
            neighbours = os.listdir(folder) if os.path.isdir(folder := os.path.dirname(name) or ".") else []
            raise InputError(
                f"No file matches {name!r}.{suggestion(os.path.basename(name), neighbours) or ' Check the path.'}"
            )
        found += matches
    if not found:
        raise InputError("path is empty. Name at least one file.")
    if len({os.path.realpath(name) for name in found}) < len(found):
        raise InputError("A file is named twice, so its rows would count twice. Name each once.")
    return found


def open_source(name: str, engine: Engine) -> Source:
    if name != "-" and os.path.isfile(name):
        return Source(name, Path(name))
    copy = engine.new_path()  # a pipe can be read only once
    with (
        copy.open("wb") as target,
        open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as pipe,
    ):
        shutil.copyfileobj(pipe, target)
    return Source("standard input" if name == "-" else name, copy)


def unzipped(source: Source, engine: Engine) -> Source:
    """By Python's gzip, which notices a file that was cut short."""
    if not source.starts_with(b"\x1f\x8b"):
        return source
    copy = engine.new_path()
    try:
        with gzip.open(source.path) as packed, copy.open("wb") as target:
            shutil.copyfileobj(packed, target, 2**20)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{source.name} is a damaged gzip file ({error}). Get a fresh copy.") from error
    return Source(source.name, copy)


def in_utf8(source: Source, encoding: str | None, engine: Engine) -> Source:
    """The text as UTF-8 with no byte-order mark."""
    try:
        name = codecs.lookup(encoding or _detect_encoding(source)).name
        if name in ("utf-8", "ascii") and not source.starts_with(codecs.BOM_UTF8):
            return source
        return rewritten(source, engine, "utf-8-sig" if name == "utf-8" else name)
    except LookupError:
        raise InputError(
            Option("encoding"), f" is {encoding!r}, which is unknown. Give one such as 'utf-8' or 'cp1250'."
        ) from None


def rewritten(source: Source, engine: Engine, encoding: str = "utf-8", skip_lines: int = 0) -> Source:
    """A UTF-8 copy with one kind of line end."""
    copy = engine.new_path()
    try:
        with source.path.open(encoding=encoding) as text, copy.open("w", encoding="utf-8", newline="\n") as target:
            for _ in range(skip_lines):
                text.readline()
            shutil.copyfileobj(text, target, 2**20)
    except UnicodeError as error:
        raise InputError(
            f"{source.name} is not all {encoding} text. Name its encoding with ", Keyword("encoding"), "."
        ) from error
    return Source(source.name, copy)


def _detect_encoding(source: Source) -> str:
    from charset_normalizer import from_bytes

    with source.path.open("rb") as file:
        sample = _whole_characters(file)
    # A table is not prose, so how much it looks like a language must neither rule out nor rank an encoding.
    valid = [match.encoding for match in from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10)]
    if not valid:
        raise InputError(
            f"{source.name} is not UTF-8, UTF-16 or Windows-1252 text. If it is text, name its encoding with ",
            Keyword("encoding"),
            ".",
        )
    return min(valid, key=_ENCODINGS.index)


def _whole_characters(file: IO[bytes]) -> bytes:
    sample = bytearray(file.read(_SAMPLE_BYTES))
    while sample and (len(sample) % 2 or sample[-1] >= 0x80) and (byte := file.read(1)):
        sample += byte
    return bytes(sample)
