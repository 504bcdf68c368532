"""Blocks as lines of text. Users' text is never read as markup, and cannot steer the terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TextIO

from aurocs._base.text import printable
from aurocs._report.blocks import Block, Bullets, Columns, Facts, Grid, Heading, Paragraph, Passage
from aurocs._report.cells import Cell, text_of

_BOLD = "1"
_WIDEST_LINE = 100


def render(blocks: Iterable[Block]) -> None:
    """Print to the standard output."""
    for index, block in enumerate(blocks):
        match block:
            case Heading():
                print(styled(wrapped(printable(block.text), sys.stdout), _BOLD, sys.stdout))
            case Paragraph():
                _print_lines(block.sentences)
            case Bullets():
                _print_lines(block.items)
            case Facts():
                _print_lines(f"{fact.term}: {fact.text}" for fact in block.facts)
            case Grid():
                _print_grid(block)
                _print_lines(block.notes)
            case Passage() | Columns():
                if index > 0:
                    print()
                render(block.blocks)
            case _:
                raise TypeError(f"A {type(block).__name__} cannot be printed.")


def styled(text: str, code: str, stream: TextIO) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if _shows_style(stream) else text


def _shows_style(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    from rich.console import detect_legacy_windows

    return not detect_legacy_windows()  # that console would print the codes themselves


def wrapped(text: str, stream: TextIO) -> str:
    """Only on a terminal, so that a message in a log stays one line."""
    if not stream.isatty():
        return text
    width = min(shutil.get_terminal_size().columns, _WIDEST_LINE)
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def _print_lines(texts: Iterable[str]) -> None:
    for text in texts:
        print(wrapped(printable(text), sys.stdout))


def _print_grid(grid: Grid) -> None:
    """Text on the left and numbers on the right, never cut or folded."""
    from rich.cells import cell_len

    def texts(row: Sequence[Cell]) -> list[str]:
        return [printable(text_of(cell)) for cell in row]

    measured = [grid.headings, *(grid.widest_rows or grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*map(texts, measured), strict=True)]

    def line(row: Sequence[Cell]) -> str:
        padded = []
        for column, text in enumerate(texts(row)):
            gap = " " * (widths[column] - cell_len(text))
            padded.append(text + gap if column < grid.text_columns else gap + text)
        return "  ".join(padded).rstrip()

    print(styled(line(grid.headings), _BOLD, sys.stdout))
    for row in grid.rows:
        print(line(row))
