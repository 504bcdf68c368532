"""From what the user typed to files: names, globs, folders and pipes."""

import filecmp
import glob
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from aurocs._base.atomic import PathLike
from aurocs._base.errors import InputError
from aurocs._base.text import file_name, suggestion
from aurocs._base.urls import ServerURL, is_url, shown_name
from aurocs._inputs.sources import Fingerprint, fingerprint

_STANDARD_INPUT = Path("-")
# What Spark, Hadoop, Dask, Excel and file managers leave beside the data, and SAS's value labels.
_BOOKKEEPING = re.compile(
    r"_SUCCESS|_(common_|spark_)?metadata|_(committed|started)_\w+|.*\.crc|.*_\$folder\$"
    r"|~\$.*|\._.*|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini|.*\.sas7bcat"
)
_NOT_ALL_ROWS = {
    "_delta_log": "is a Delta table, whose folder also holds deleted rows. Export its current rows as Parquet",
    ".hoodie": "is a Hudi table, whose folder also holds deleted rows. Export its current rows as Parquet",
    "metadata/*.metadata.json": "is an Iceberg table, whose folder also holds deleted rows. Export its current rows",
    "_temporary/*": "is the output of a job that has not finished. Wait for the job, or run it again",
}


@dataclass(frozen=True)
class File:
    name: str  # as messages show it
    path: Path
    folders: tuple[str, ...] = ()  # of its name as it was given
    guessed_encoding: str | None = None  # the one that its text was read in, if that is a guess and not Unicode
    is_pipe: bool = False
    home: Path | None = None  # where it lies, though `path` may be a copy or a link
    server: ServerURL | None = None  # if it is no file but a database on a server

    def first_bytes(self, size: int = 4096) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def starts_with(self, *marks: bytes) -> bool:
        return self.first_bytes().startswith(marks)

    def fingerprint(self) -> Fingerprint:
        return fingerprint(self.path)._replace(name=self.name)

    def has_bytes_of(self, other: "File") -> bool:
        if self.server or other.server:
            return self.server is not None and other.server is not None and self.server.shown == other.server.shown
        return os.path.samefile(self.path, other.path) or filecmp.cmp(self.path, other.path, shallow=False)

    @property
    def partitions(self) -> dict[str, str | None]:
        """The columns that a partitioned data set keeps in its folders' names, as in term=36/part-0.parquet."""
        found: dict[str, str | None] = {}
        for folder in self.folders:
            name, equals, value = map(unquote, file_name(folder).partition("="))
            if name and equals:
                found[name] = None if value == "__HIVE_DEFAULT_PARTITION__" else value
        return found


def is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(os.path.basename(name)))


def expand(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """The files that the paths name. A name that exists is never read as a glob, and a URL stays as it is."""
    found: list[str] = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"path holds a {type(given).__name__}. Give a file's name, a glob, or a list of them.")
        name = os.path.expanduser(given)
        found += [name] if is_url(name) else _files_named(name)
    if not found:
        raise InputError("path is empty. Name at least one file.")
    found = [name for name in found if _may_hold_rows(name)] or found
    if len({os.path.realpath(name) for name in found}) < len(found):
        raise InputError("A file is named twice, so its rows would count twice. Name each once.")
    return found


def _may_hold_rows(name: str) -> bool:
    """Spark writes a file of no bytes for a part that has no rows."""
    if is_url(name):
        return True
    is_empty_part = os.path.basename(name).startswith("part-") and os.path.getsize(name) == 0
    return not (is_empty_part or is_bookkeeping(name))


def _files_named(name: str) -> list[str]:
    if os.path.isdir(name):
        if files := _files_under(name):
            return files
        raise InputError(f"{name!r} is a folder with no data in it. Check the path.")
    if name == "-" or os.path.exists(name):
        return [name]
    matches = sorted(glob.glob(name, recursive=True))
    files = [match for match in matches if os.path.isfile(match) and not is_bookkeeping(match)]
    # Beside files, a folder is meant only if it is part of a data set, and not such as old/ or plots/.
    folders = [match for match in matches if os.path.isdir(match) and (not files or _is_data_set(match))]
    for folder in folders:
        files += _files_under(folder)
    if not files:
        parent = os.path.dirname(name) or "."
        neighbours = os.listdir(parent) if os.path.isdir(parent) else []
        raise InputError(
            f"No file matches {name!r}.{suggestion(os.path.basename(name), neighbours) or ' Check the path.'}"
        )
    return list(dict.fromkeys(files))


def _is_data_set(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "_SUCCESS")) or folder.endswith(".parquet") or "=" in Path(folder).name


def _files_under(folder: str, parents: tuple[str, ...] = ()) -> list[str]:
    if (real := os.path.realpath(folder)) in parents:
        raise InputError(f"{folder!r} is a link to a folder that holds it. Remove the link, or name the files.")
    for mark, fault in _NOT_ALL_ROWS.items():
        is_marked = glob.glob(os.path.join(glob.escape(folder), mark))
        if is_marked:
            raise InputError(f"{folder!r} {fault}.")
    files = []
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if not (name.startswith(".") or is_bookkeeping(name)):
            files += _files_under(path, (*parents, real)) if os.path.isdir(path) else [path]
    return files


def _shown_names(names: Sequence[str]) -> list[str]:
    """Messages end up in documents, so they name no folder.

    Files of one name are told apart by their partitions, such as term=36, which are data, or else by their order.
    """
    paths = [Path() if is_url(name) else Path(file_name(name)) for name in names]
    shown = ["standard input" if name == "-" else shown_name(name) for name in names]
    if len(set(shown)) < len(shown):
        partitions = (takewhile(lambda folder: "=" in folder, reversed(path.parent.parts)) for path in paths)
        shown = ["/".join(reversed([name, *own])) for name, own in zip(shown, partitions, strict=True)]
    namesakes = Counter(shown)
    numbers = {name: count(1) for name in namesakes}
    return [name if namesakes[name] == 1 else f"{name} ({next(numbers[name])})" for name in shown]


def located(names: Sequence[str]) -> list[File]:
    """With paths that still hold after a change of the working folder."""
    files = []
    for name, shown in zip(names, _shown_names(names), strict=True):
        if name == "-":
            files.append(File(shown, _STANDARD_INPUT, is_pipe=True))
        elif is_url(name):
            files.append(File(shown, Path(), server=ServerURL.parse(name)))
        elif os.path.isfile(name):
            files.append(File(shown, Path(name).absolute(), Path(name).parent.parts, home=Path(name).absolute()))
        else:
            files.append(File(shown, Path(name).absolute(), is_pipe=True))
    return files


def readable(file: File, new_path: Callable[[], Path]) -> File:
    """The file at a path where DuckDB can read it, and more than once."""
    if file.is_pipe:
        copy = new_path()
        with _opened_pipe(file) as pipe, copy.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        return File(file.name, copy)
    # DuckDB takes a backslash for a folder's separator on every system, and a name only if it is UTF-8.
    if "\\" in file_name(file.path.as_posix()):
        link = new_path()
        link.symlink_to(file.path)
        return replace(file, path=link)
    return file


def _opened_pipe(file: File) -> BinaryIO:
    if file.path != _STANDARD_INPUT:
        return file.path.open("rb")
    if sys.stdin is None:
        raise InputError("Standard input is closed. Name a file in place of -.")
    return open(sys.stdin.fileno(), "rb", closefd=False)
