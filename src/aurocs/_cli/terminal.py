"""Printing for people. Users' text is never read as markup, and cannot steer the terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TextIO

from aurocs._base.text import printable

_stage: ContextVar[list[tuple[str, Callable[[], float] | None]]] = ContextVar("stage")
_COLOURS = {"Warning": "33", "Error": "31", "Failed": "31"}
_QUIET_SECONDS = 0.7


def _styled(text: str, code: str, stream: TextIO) -> str:
    is_plain = not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain else f"\x1b[{code}m{text}\x1b[0m"


def _wrapped(text: str, stream: TextIO) -> str:
    """Only on a terminal, so that a message in a log stays one line."""
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False) if stream.isatty() else text


def say(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        print(_wrapped(printable(paragraph), sys.stdout))


def heading(text: str) -> None:
    print(_styled(_wrapped(printable(text), sys.stdout), "1", sys.stdout))


def notice(kind: str, message: str) -> None:
    text = _wrapped(f"{kind}: {printable(message)}", sys.stderr)
    print(_styled(kind, _COLOURS[kind], sys.stderr) + text.removeprefix(kind), file=sys.stderr)


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    text_columns: int = 1,
    widest: Iterable[Sequence[str]] | None = None,
) -> None:
    """Text on the left and numbers on the right, never cut or folded. With `widest`, rows are streamed."""
    from rich.cells import cell_len

    if widest is None:
        rows = widest = list(rows)
    widths = [max(cell_len(printable(cell)) for cell in column) for column in zip(header, *widest, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = []
        for column, cell in enumerate(map(printable, cells)):
            gap = " " * (widths[column] - cell_len(cell))
            padded.append(cell + gap if column < text_columns else gap + cell)
        return "  ".join(padded).rstrip()

    print(_styled(line(header), "1", sys.stdout))
    for row in rows:
        print(line(row))


def progress(stage: str, share_done: Callable[[], float] | None = None) -> None:
    _stage.get([])[:] = [(stage, share_done)]


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal only, and only once the work has taken a moment."""
    if not sys.stderr.isatty():
        yield
        return
    from time import monotonic

    from rich.console import Console, RenderableType
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    _stage.set([("Working", None)])
    started, stages = monotonic(), _stage.get()

    def line() -> RenderableType:
        (stage, share_done), elapsed = stages[0], monotonic() - started
        done, grid = share_done and share_done(), Table.grid(padding=(0, 2))
        bar = ProgressBar(None if done is None else 1, done or 0, width=30)
        grid.add_row(Text(printable(stage)), bar, f"{'' if done is None else f'{done:.0%}  '}{elapsed:.0f} s")
        return grid if elapsed > _QUIET_SECONDS else ""

    with Live(
        console=Console(stderr=True), get_renderable=line, transient=True, redirect_stdout=False, refresh_per_second=8
    ):
        yield
