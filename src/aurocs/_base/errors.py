"""The package's exceptions and its warning."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class InputError(ValueError):
    """The input is malformed, or the options do not fit together. The message names the fix."""

    __module__ = "aurocs"


class UndefinedROCError(InputError):
    """The input is valid but has no ROC curve, because it holds only one class."""

    __module__ = "aurocs"


class ROCWarning(UserWarning):
    """A result was computed, but may not mean what it seems to."""

    __module__ = "aurocs"


def warn(message: str, category: type[ROCWarning] = ROCWarning) -> None:
    """Issue a `ROCWarning` that points at the caller's line, however deep in the package it arose."""
    if (messages := _collected.get()) is not None:
        messages += [message] * (message not in messages)
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "aurocs":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Gather each of our warnings once instead of issuing it. Unlike `catch_warnings`, other threads see no change."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)
