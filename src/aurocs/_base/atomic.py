"""Writing a file whole or not at all."""

import os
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
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
