"""The files that the browser can refer to. It knows each by a random id, and never by its path."""

import secrets
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from aurocs._base.errors import InputError
from aurocs._base.text import file_name, printable

MOST_UPLOAD_BYTES = 4 * 2**30
TOO_LARGE = "The file has over 4 GB, which is the most that the app takes. Save it as Parquet, or with fewer columns."

_LONGEST_NAME = 255  # in bytes, on most file systems


class TooLarge(InputError):
    pass


class ChosenFile(BaseModel):
    """With no id, it is a file that a loaded job names, and that the user has yet to choose."""

    name: str
    id: str | None = None


class Download(NamedTuple):
    id: str
    folder: Path  # a worker writes one file in it


class Files:
    def __init__(self, folder: Path, first: Sequence[str]) -> None:
        self._folder = folder
        self._inputs: dict[str, Path] = {}
        self._downloads: dict[str, Path] = {}
        self.first = [self.add(Path(path)) for path in first]  # named at the start, and read where they lie

    def add(self, path: Path) -> ChosenFile:
        key = secrets.token_hex(12)
        self._inputs[key] = path
        return ChosenFile(name=file_name(path.name), id=key)

    def path_of(self, file: ChosenFile) -> Path:
        if file.id is None:
            raise InputError(f"The job names {file.name!r}. Choose the file to use in its place, or remove it.")
        if file.id not in self._inputs:
            raise InputError(f"{file.name!r} was deleted when aurocs last stopped. Choose it again.")
        return self._inputs[file.id]

    async def receive(self, name: str, chunks: AsyncIterator[bytes], beside: str | None) -> ChosenFile:
        """Files that were dropped together share a folder, so that a SAS data set finds its catalog."""
        if Path(name).name != name or name in ("", "..") or printable(name) != name or "\\" in name:
            raise InputError(f"{name!r} is not a plain name of a file. Rename it.")
        if len(name.encode()) > _LONGEST_NAME:
            raise InputError("The file's name is too long. Rename it.")
        path = self._folder_for(name, beside) / name
        try:
            path.parent.mkdir(exist_ok=True)
            await _write(chunks, path)
        except OSError as error:
            cause = f"{name!r} could not be copied to the temporary folder: {error.strerror}."
            raise InputError(cause, " Free some space on the disk, or rename the file.") from None
        return self.add(path)

    def _folder_for(self, name: str, beside: str | None) -> Path:
        other = self._inputs.get(beside or "")
        if other is not None and other.is_relative_to(self._folder) and not other.with_name(name).exists():
            return other.parent
        return self._folder / secrets.token_hex(12)

    def new_download(self) -> Download:
        key = secrets.token_hex(12)
        self._downloads[key] = self._folder / key
        return Download(key, self._downloads[key])

    def download(self, key: str) -> Path | None:
        folder = self._downloads.get(key)
        return folder and next(folder.glob("*"), None)


async def _write(chunks: AsyncIterator[bytes], path: Path) -> None:
    """Whole, or not at all."""
    file = path.open("xb")
    try:
        with file:
            async for chunk in chunks:
                if file.tell() + len(chunk) > MOST_UPLOAD_BYTES:
                    raise TooLarge(TOO_LARGE)
                file.write(chunk)
    except BaseException:
        path.unlink()
        raise
