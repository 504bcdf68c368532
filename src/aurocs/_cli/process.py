"""How the process ends. Status 1 means a failed gate, so nothing else may end with it, as it would in Python."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TextIO

from aurocs._base.errors import is_lack_of_memory

GATE_FAILED = 1
BAD_INPUT = 2
INTERNAL_ERROR = 70
INTERRUPTED = 130

OUT_OF_MEMORY = "The data does not fit in memory. `aurocs auc --memory-limit 1GB` works on disk."
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def guarded() -> Iterator[None]:
    _prepare_streams()
    with _ending_on_signals(), _ending_on_errors():
        yield


@contextmanager
def _ending_on_signals() -> Iterator[None]:
    """By an exception, so that temporary files are removed. A second signal must not cut that short."""
    received = []

    def interrupt(number: int, _frame: object) -> NoReturn:
        received.append(number)
        for each in _ENDING_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, interrupt)
    try:
        yield
    finally:
        if received:
            sys.exit(128 + received[0])


@contextmanager
def _ending_on_errors() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        discard(sys.stdout)
        if is_closed_pipe(error):
            sys.exit(0)
        _fail(f"Error: {error}.", BAD_INPUT)
    except SystemExit:
        raise
    except BaseException as error:  # a panic in a library of Rust's is no Exception
        if is_lack_of_memory(error):
            _fail(f"Error: {OUT_OF_MEMORY}", BAD_INPUT)
        import traceback

        _fail(traceback.format_exc().rstrip(), INTERNAL_ERROR)


def _prepare_streams() -> None:
    """A stream that was closed before the start is None."""
    if sys.stdout is None:  # writing to this fails, which is then reported like any other failure to write
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _fail(text: str, status: int) -> NoReturn:
    with suppress(OSError):
        print(text, file=sys.stderr)
    sys.exit(status)


def discard(stream: TextIO) -> None:
    """Send what is left of a stream that cannot be written to nowhere, or Python would complain of it at exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader has seen enough, as `head` does."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
