"""The package's exceptions and its warning."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from aurocs._base.messages import Message, MessagePart

_collected: ContextVar[list[Message] | None] = ContextVar("collected", default=None)
# How a lack of memory shows where a library is being loaded, or a thread started.
_SIGNS_OF_NO_MEMORY = (
    "failed to map segment",
    "cannot map zero-fill pages",
    "allocate memory",
    "bad_alloc",
    "MemoryError",
    "start new thread",
    "Resource temporarily unavailable",
)


class InputError(ValueError):
    """The input is malformed, or the options do not fit together. The message names the fix."""

    __module__ = "aurocs"

    def __init__(self, *parts: MessagePart) -> None:
        self.message = Message(*parts)
        super().__init__(str(self.message))


class UndefinedROCError(InputError):
    """The input is valid but has no ROC curve, because it holds only one class."""

    __module__ = "aurocs"


class ROCWarning(UserWarning):
    """A result was computed, but may not mean what it seems to."""

    __module__ = "aurocs"


def warn(*parts: MessagePart, category: type[ROCWarning] = ROCWarning) -> None:
    """Issue a `ROCWarning` that points at the caller's line, however deep in the package it arose."""
    message = Message(*parts)
    if (messages := _collected.get()) is not None:
        _add_once(message, messages)
        return
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "aurocs":
        frame, level = frame.f_back, level + 1
    warnings.warn(str(message), category, stacklevel=level)


@contextmanager
def collecting_warnings() -> Iterator[list[Message]]:
    """Gather each of our warnings once instead of issuing it. Unlike `catch_warnings`, other threads see no change."""
    messages: list[Message] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


@contextmanager
def collecting_all_warnings() -> Iterator[list[Message]]:
    """For a front end, which owns the process: also a library's, such as a missing glyph, and another thread's."""
    with collecting_warnings() as messages, warnings.catch_warnings():

        def collect(message: Warning | str, *_: object, **__: object) -> None:
            own = _collected.get()  # another thread has none
            _add_once(Message(str(message)), messages if own is None else own)

        warnings.showwarning = collect
        yield messages


def _add_once(message: Message, messages: list[Message]) -> None:
    if message not in messages:
        messages.append(message)


@contextmanager
def about(subject: MessagePart) -> Iterator[None]:
    """Start each of our errors and warnings with these words."""
    try:
        with collecting_warnings() as messages:
            yield
    except InputError as error:
        raise type(error)(subject, error.message) from None
    for message in messages:
        warn(subject, message)


def about_score(name: str, among: int) -> AbstractContextManager[None]:
    """Among several scores, say which one an error or a warning is about."""
    return about(f"For the score {name!r}: ") if among > 1 else nullcontext()


def is_lack_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or any(sign in str(error) for sign in _SIGNS_OF_NO_MEMORY):
        return True
    cause = error.__cause__ or error.__context__
    return cause is not None and is_lack_of_memory(cause)
