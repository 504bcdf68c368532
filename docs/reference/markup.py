"""Markdown that reads the same in the repository and on the site."""

import re
from collections.abc import Iterable, Sequence


def code(text: object) -> str:
    return f"`{text}`"


def series(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def link(text: str, heading: str) -> str:
    return f"[{text}](#{re.sub(r'[^a-z0-9 _-]', '', heading.lower()).replace(' ', '-')})"


def prose(help_text: str) -> str:
    """Help is plain text. Its flags and quoted patterns become code, and no other sign is taken for markup."""
    pieces = re.split(r"((?<!\w)--[a-z][a-z-]*|(?<!\w)'[^' ]+'(?!\w))", help_text)
    return "".join(
        code(piece) if place % 2 else piece.replace("<", "&lt;").replace("*", r"\*")
        for place, piece in enumerate(pieces)
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column that is empty in every row is left out."""
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    head, *body = zip(*columns, strict=True)
    lines = [head, ["---"] * len(head), *([_cell(text) for text in row] for row in body)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(text: str) -> str:
    """A bar would end the cell, and no escape of one in code works both on GitHub and in MkDocs."""
    return re.sub(r"`[^`]*`", lambda span: span[0].replace("|", "` or `"), text).replace("|", r"\|")
