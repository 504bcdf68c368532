"""The package's exceptions and its warning."""

import sys
import warnings
from types import FrameType


class InputError(ValueError):
    """The input is malformed, or the options do not fit together. The message names the fix."""

    __module__ = "aurocs"


class UndefinedROCError(InputError):
    """The input is valid but has no ROC curve, because it holds only one class."""

    __module__ = "aurocs"


class ROCWarning(UserWarning):
    """A result was computed, but may not mean what it seems to."""

    __module__ = "aurocs"


def warn(message: str) -> None:
    """Issue a `ROCWarning` that points at the caller's line, however deep in the package it arose."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "aurocs":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ROCWarning, stacklevel=level)
