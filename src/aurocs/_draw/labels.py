"""Users' text as matplotlib should show it: never as mathematics, and never so long that it crushes the plot."""

import textwrap
from collections.abc import Sequence

from matplotlib.cbook import is_math_text

from aurocs._base.text import printable

_MOST_CHARACTERS = 200


def escaped(text: str) -> str:
    return printable(text).replace("$", r"\$")


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since names often differ only at their end."""
    if len(text) <= most:
        return text
    head = most // 2
    return f"{text[:head]}…{text[head + 1 - most :]}"


def shortened_apart(names: Sequence[str], most: int) -> list[str]:
    """Longer than `most` only where names that differ would otherwise look the same."""
    while True:
        short = [shortened(name, most) for name in names]
        if len(set(short)) == len(set(names)):
            return short
        most += 1 + most // 4


def entry(label: str) -> str:
    """A label for the legend, which wraps it once it knows its room."""
    text = escaped(shortened(label, _MOST_CHARACTERS))
    # matplotlib would hide a label that starts with an underscore, unless a zero-width space comes first.
    return f"\u200b{text}" if text.startswith("_") else text


def wrapped(label: str, width: int) -> str:
    """An escaped label in lines of at most `width` characters. Its closing bracket starts a line, if any is broken."""
    if len(label) <= width or is_math_text(label):
        return label
    text = label.replace(r"\$", "$")
    name, bracket, figures = text.rpartition(" (")
    parts = [name, f"({figures}"] if bracket and text.endswith(")") else [text]
    return "\n".join(line for part in parts for line in textwrap.wrap(part, width)).replace("$", r"\$")
