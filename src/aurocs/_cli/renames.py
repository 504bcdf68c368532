"""--rename, for the commands whose output is handed in."""

from collections.abc import Sequence
from typing import Annotated

from typer import Option

from aurocs._base.errors import InputError
from aurocs._cli.files import pairs

Rename = Annotated[
    list[str] | None,
    Option("--rename", metavar="NAME=TEXT", help="What to call a column, a label or a group. Repeatable."),
]


def names_from(given: Sequence[str] | None, columns: Sequence[str]) -> dict[str, str] | None:
    """The mapping that `Renaming.checked` takes. `columns` lets a name hold an equals sign."""
    if not given:
        return None
    names = {}
    for name, text in pairs("--rename", given, "'crp=C-reactive protein'", columns):
        if name in names:
            raise InputError(f"--rename is given twice for {name!r}. Give it one name.")
        names[name] = text
    return names
