"""Compressed files, and archives of one file. Python's own modules unpack them, and notice one that was cut short."""

import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from importlib import import_module
from typing import IO, NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.text import listing, plural
from aurocs._files.engine import Engine
from aurocs._files.formats.numpy_archive import array_names
from aurocs._files.paths import File, is_bookkeeping

_MOST_LAYERS = 4
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
_UNSUPPORTED = {b"\x28\xb5\x2f\xfd": "zstd", b"7z\xbc\xaf": "7z", b"Rar!\x1a": "RAR", b"\x04\x22\x4d\x18": "LZ4"}


class _Packing(NamedTuple):
    name: str
    mark: bytes  # a pattern for the file's first bytes
    open: Callable[[File], AbstractContextManager[IO[bytes]]]


def _compressed(module: str) -> Callable[[File], IO[bytes]]:
    return lambda source: import_module(module).open(source.path)


@contextmanager
def _zip_member(source: File) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(source.path) as archive:
        name = _only_file(source, [member.filename for member in archive.infolist() if not member.is_dir()])
        if archive.getinfo(name).flag_bits & 1:
            raise InputError(f"{source.name} is encrypted. Unpack it with its password first.")
        with archive.open(name) as member:
            yield member


@contextmanager
def _tar_member(source: File) -> Iterator[IO[bytes]]:
    import tarfile

    with tarfile.open(source.path, "r:") as archive:
        member = archive.extractfile(_only_file(source, [member.name for member in archive if member.isfile()]))
        assert member is not None
        yield member


def _only_file(source: File, names: list[str]) -> str:
    names = [name for name in names if not is_bookkeeping(name)]
    if len(names) != 1:
        raise InputError(
            f"{source.name} holds {plural(len(names), 'file')}, not one: {listing(names)}. "
            "Unpack it, and name those that you mean."
        )
    return names[0]


_PACKINGS = (
    _Packing("gzip", rb"\x1f\x8b", _compressed("gzip")),
    _Packing("bz2", rb"BZh\d(1AY&SY|\x17rE8P\x90)", _compressed("bz2")),
    _Packing("xz", rb"\xfd7zXZ\0", _compressed("lzma")),
    _Packing("zip", rb"PK\x03\x04", _zip_member),
    _Packing("tar", rb"(?s).{257}ustar(\0|  \0)", _tar_member),
)


def unpacked(source: File, engine: Engine) -> File:
    for _ in range(_MOST_LAYERS):
        start = source.first_bytes()
        if unsupported := next((name for mark, name in _UNSUPPORTED.items() if start.startswith(mark)), None):
            raise InputError(f"{source.name} is packed with {unsupported}. Unpack it, or use gzip, bz2, xz or zip.")
        packing = next((packing for packing in _PACKINGS if re.match(packing.mark, start)), None)
        if packing is None or (packing.name == "zip" and (_may_be_workbook(source) or array_names(source.path))):
            return source
        source = _unpack(source, packing, engine)
    raise InputError(f"{source.name} is packed too many times over. Unpack it first.")


def _may_be_workbook(source: File) -> bool:
    try:
        with zipfile.ZipFile(source.path) as archive:
            return not _WORKBOOK_MEMBERS.isdisjoint(archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        return True


def _unpack(source: File, packing: _Packing, engine: Engine) -> File:
    copy = engine.new_path()
    try:
        with packing.open(source) as packed, copy.open("wb") as target:
            shutil.copyfileobj(packed, target, 2**20)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each module has errors of its own
        if isinstance(error, OSError) and error.errno is not None:  # the system's, such as a full disk
            raise
        raise InputError(f"{source.name} is a damaged {packing.name} file ({error}). Get a fresh copy.") from error
    return replace(source, path=copy)
