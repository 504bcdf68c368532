"""Finding the header row, and the wanted columns in it."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from aurocs._base.errors import InputError
from aurocs._base.text import listing, suggestion

HEADER_SEARCH_ROWS = 100


def fold(text: Any) -> str:
    """What is left of a name once letter case, stray spaces and how accents are stored are set aside."""
    return " ".join(unicodedata.normalize("NFC", str(text)).replace("\ufeff", "").split()).casefold()


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def likeness(row: Sequence[str], wanted: Sequence[str]) -> tuple[int, int]:
    """How much a row looks like the header: the wanted names in it, and then its filled cells."""
    return len({*map(fold, wanted)} & {*map(fold, row)}), filled(row)


def header_index(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> int:
    """The first row with the most wanted names. If none has any, the first that is about as full as the rest."""
    names = [likeness(row, wanted)[0] for row in rows]
    if max(names):
        return names.index(max(names))
    fullest = max(map(filled, rows))
    return next(index for index, row in enumerate(rows) if 2 * filled(row) > fullest or not fullest)


def places_in(header: Sequence[str], wanted: Sequence[str], file: str) -> dict[str, int]:
    places = {}
    for name in wanted:
        found = spelled_as(header, name, file)
        if found is None:
            raise InputError(
                f"{file} has no column {name!r}.{suggestion(name, header)} Its columns are {listing(header, 30)}."
            )
        places[name] = found
    return places


def spelled_as(header: Sequence[str], name: str, file: str) -> int | None:
    found = [place for place, cell in enumerate(header) if cell.strip() == name.strip()]
    found = found or [place for place, cell in enumerate(header) if fold(cell) == fold(name)]
    if len(found) > 1:
        positions = " and ".join(str(place + 1) for place in found)
        raise InputError(
            f"{file} has {len(found)} columns named {name!r}, in positions {positions}. Rename all but one."
        )
    return found[0] if found else None


def require_only_titles(
    above: Sequence[Sequence[str]], header: Sequence[str], places: Sequence[int], file: str
) -> None:
    """Rows above the header are passed over, so none of them may be a case."""
    for index, row in enumerate(above):
        cells = [row[place].strip() for place in places if place < len(row)]
        is_full = len(row) == len(header) and 2 * filled(row) > filled(header) and all(cells)
        if is_full and len(cells) > 1 and any(cell.strip("0123456789.,+-%eE") == "" for cell in cells):
            raise InputError(
                f"{file}, row {index + 1:,}, looks like data but stands above the header in row {len(above) + 1:,}. "
                "Move the header to the top, or delete that row."
            )
