"""Which rows `where` keeps. Values match as they do among groups, and a near miss is never passed over in silence."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.text import listing, plural, suggestion
from aurocs._files.cells.levels import key_of, meaning
from aurocs._files.engine import literals


def condition(cell: str, found: Counter[str], wanted: Sequence[Any]) -> str:
    """`found` counts the rows of each spelling in one file's column."""
    keys = set(map(key_of, wanted))
    matches = [text for text in found if key_of(text) in keys]
    return f"coalesce({cell}, '') IN ({literals(matches)})" if matches else "false"


def check(name: str, found: Counter[str], wanted: Sequence[Any]) -> None:
    """A value that no row has is far more often a slip than a wish for no rows."""
    if not wanted:
        raise InputError(Keyword("where"), f" lists no value for the column {name!r}. Give at least one.")
    held, keys = set(map(key_of, found)), set(map(key_of, wanted))
    for value in wanted:
        if key_of(value) not in held:
            shown = sorted(text for text in found if text.strip())
            raise InputError(
                f"No row has {value!r} in the column {name!r}.{suggestion(value, shown[:1000])} "
                f"It holds {listing(shown)}."
            )
    meanings, left_out = set(map(meaning, wanted)), [text for text in found if key_of(text) not in keys]
    if near := sorted(text for text in left_out if meaning(text) in meanings):
        warn(
            Keyword("where"),
            f" leaves out the rows with {listing(near)} in {name!r}. If that is the same value, name it too.",
        )
    if blank := sum(found[text] for text in left_out if not text.strip()):
        warn(
            Keyword("where"),
            f" leaves out {plural(blank, 'row')} with nothing in {name!r}. If cells are merged, fill them in.",
        )
