"""Writing a file whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from aurocs._base.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def require_writable(path: PathLike) -> Path:
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"{str(path)!r} is a folder. Give the name of a file.")
    if not (target.exists() or target.resolve().parent.is_dir()):
        raise InputError(f"The folder of {str(path)!r} does not exist. Create it, or write elsewhere.")
    return target


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    target = require_writable(path)
    if target.exists() and not target.is_file():
        yield target  # a pipe or a device must be written to, never replaced
        return
    target = target.resolve()
    scratch = target.with_name(f".aurocs-{os.urandom(8).hex()}.tmp")
    try:
        yield scratch
        # The only mode on Windows is read-only, with which the scratch file could not be removed.
        if target.exists() and sys.platform != "win32":
            scratch.chmod(target.stat().st_mode)
        try:
            scratch.replace(target)
        except PermissionError as error:
            raise PermissionError(
                error.errno, "The file is read-only, or is open in another program", os.fspath(path)
            ) from error
    finally:
        scratch.unlink(missing_ok=True)
