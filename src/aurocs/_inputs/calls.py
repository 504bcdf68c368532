"""What a document records of a call from Python, whose data have no file to name or to hash."""

import dataclasses
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np

from aurocs._inputs.sources import Fingerprint

_COLUMN_ARGUMENTS = ("labels", "scores", "weights", "counts", "clusters", "by", "subgroups", "pd")
_PATH_ARGUMENTS = ("limits", "baseline")


def as_call(function: Callable[..., object], arguments: Mapping[str, Any], namespace: str = "aurocs") -> str:
    """The call, with each argument's own name standing for any data, and no folder's name in it."""

    def shown(name: str) -> str:
        value = arguments[name]
        if name in _PATH_ARGUMENTS and isinstance(value, str | os.PathLike):
            return repr(os.path.basename(value))
        is_bulky = name in ("data", "notes") or (name in _COLUMN_ARGUMENTS and arguments["data"] is None)
        return repr(value) if _is_option(value) and not is_bulky else name

    parts = [shown("labels"), shown("scores")]
    for name, parameter in inspect.signature(function).parameters.items():
        default = parameter.default
        if parameter.kind is parameter.KEYWORD_ONLY and arguments[name] is not default and shown(name) != repr(default):
            parts.append(f"{name}={shown(name)}")
    parts += [f"{name}={value!r}" for name, value in arguments.get("goal", {}).items() if value is not None]
    return f"{namespace}.{function.__name__}({', '.join(parts)})"


def _is_option(value: object, depth: int = 0) -> bool:
    """Whether it is short and plain enough to be shown as it was typed."""
    if isinstance(value, list | tuple | dict) and len(value) <= 100 and depth < 2:
        items = value.values() if isinstance(value, dict) else value
        return all(_is_option(item, depth + 1) for item in items)
    return isinstance(value, str | int | float)


def fingerprint_of_values(name: str, values: object) -> Fingerprint:
    """Of all the arrays, numbers and text that `values` holds, in dataclasses and containers of any depth."""
    import hashlib

    digest = hashlib.sha256()
    for piece in _pieces(values):
        digest.update(piece)
    return Fingerprint(name, digest.hexdigest())


def _pieces(value: object) -> Iterator[bytes | memoryview]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.itemsize <= 8:  # wider ones are padded
        if value.dtype.kind == "i" and value.size and 0 <= np.bitwise_or.reduce(value, axis=None) < 2**8:
            value = value.astype(np.uint8)  # as most labels and counts are, which then take an eighth of the time
        yield f"{value.dtype.str}{value.shape}".encode()
        yield np.ascontiguousarray(value).data
    elif isinstance(value, np.ndarray | np.generic):
        yield repr(value.tolist()).encode()
    elif dataclasses.is_dataclass(value):
        yield from _pieces([getattr(value, field.name) for field in dataclasses.fields(value)])
    elif isinstance(value, Mapping | list | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from _pieces(item)
    elif isinstance(value, str | int | float | date | None):
        yield f"{value!r},".encode()
