"""Finding the header row, and the wanted columns in it."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeAlias

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import listing, suggestion
from aurocs._files.assumptions import two_readings
from aurocs._files.request import Request
from aurocs._inputs.sources import Field, fold

HEADER_SEARCH_ROWS = 100
Row: TypeAlias = Sequence[str]
_NUMBER = re.compile(r"\s*[+-]?(\d[\d.,' ]*|[.,]\d+)(e[+-]?\d+)?\s*%?\s*", re.IGNORECASE)


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def looks_like_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


class Header:
    """The names of a file's columns. An exact spelling wins over one that differs in letter case."""

    def __init__(self, names: Sequence[str], file: str) -> None:
        self.names = names
        self._file = file
        self._alike: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            self._alike.setdefault(fold(name), []).append(place)

    def places(self, name: str) -> list[int]:
        alike = self._alike.get(fold(name), [])
        return [place for place in alike if self.names[place].strip() == name.strip()] or alike

    def places_of(self, names: Iterable[str]) -> list[int]:
        return sorted({place for name in names for place in self.places(name)})

    def first_named(self, count: int) -> list[int]:
        return list(islice((place for place, name in enumerate(self.names) if name.strip()), count))

    def wanted_by(self, request: Request) -> list[int]:
        """The places of the columns that must be read."""
        if request.rest:
            return list(range(len(self.names)))
        return sorted({*self.places_of(request.columns), *self.first_named(request.first_columns)})

    def only_place(self, name: str) -> int | None:
        places = self.places(name)
        if len(places) > 1:
            raise self.repeated(name)
        return places[0] if places else None

    def repeated(self, name: str) -> InputError:
        places = self.places(name)
        positions = " and ".join(str(place + 1) for place in places)
        return InputError(
            f"{self._file} has {len(places)} columns named {name!r}, in positions {positions}. Rename all but one."
        )

    def lacking(self, name: str) -> InputError:
        message = f"{self._file} has no column {name!r}.{suggestion(name, self.names)} "
        message += f"Its columns are {listing(self.names, 30)}."
        if any(map(looks_like_number, self.names)):
            message += " If that is a case and the file has no header, add a first row that names the columns."
        if "*" in name:
            return InputError(
                message, " A pattern of columns is for many classes or labels, with ", Keyword("task"), "."
            )
        return InputError(message)


def names_found(row: Row, wanted: Sequence[str]) -> int:
    return len({*map(fold, wanted)}.intersection(map(fold, row)))


def header_index(rows: Iterable[Row], wanted: Sequence[str]) -> int:
    """The first row with the most wanted names. If none has any, the first that is about as full as the rest."""
    all_names = len({*map(fold, wanted)})
    seen: list[Row] = []
    counts = []
    for row in rows:
        seen.append(row)
        counts.append(names_found(row, wanted))
        if all_names and counts[-1] == all_names:
            break
    if max(counts):
        return counts.index(max(counts))
    fullest = max(map(filled, seen))
    return next(index for index, row in enumerate(seen) if 2 * filled(row) > fullest or not fullest)


def require_only_titles(above: Sequence[Row], header: Row, request: Request, file: str) -> None:
    """Rows above the header are passed over, so none of them may be a case."""
    places = Header(header, file).places_of(request.columns) if above else []
    for index, row in enumerate(above):
        cells = [row[place].strip() for place in places if place < len(row)]
        is_full = len(row) == len(header) and 2 * filled(row) > filled(header) and all(cells)
        if is_full and len(cells) > 1 and any(cell.strip("0123456789.,+-%eE") == "" for cell in cells):
            raise InputError(
                f"{file}, row {index + 1:,}, looks like data but stands above the header in row {len(above) + 1:,}. "
                "Move the header to the top, or delete that row."
            )


def require_real_header(header: Row, below: Sequence[Row], request: Request, file: str) -> None:
    """In a file with no header, the cells of the first case can be named as columns. That case would be lost."""
    outcomes = [field for field in request.fields if not field.is_score]
    if not outcomes or "header" in request.assume or "no-header" in request.assume:
        return
    outcome = next((field for field in outcomes if field.kind == "label"), outcomes[0])
    scores = [field for field in request.fields if field.is_score]
    if request.rest and not scores:
        scores = [
            Field(name, "number") for name in header if looks_like_number(name) and fold(name) != fold(outcome.name)
        ]
    if not scores:
        return
    for score in scores:
        if not (fold(score.name) in map(fold, score.known) or looks_like_number(score.name)):
            return
    columns = Header(header, file)

    def cells_of(name: str) -> list[str]:
        return [fold(row[place]) for place in columns.places(name)[:1] for row in below if place < len(row)]

    labels = cells_of(outcome.name)
    is_label = fold(outcome.name) in labels
    if len(set(labels)) == 1 or outcome.kind != "label":  # its value need not come again in these rows
        is_label = is_label or looks_like_number(outcome.name) or fold(outcome.name) in map(fold, outcome.known)
    if not is_label:
        return
    # pandas calls columns 0, 1, 2 and so on, and among fractions such a number is no score.
    numbers = [name.strip() for name in header if name.strip()]
    is_numbered = numbers == [str(place) for place in range(len(numbers))]
    if not is_numbered or all(cell.isdecimal() for cell in cells_of(scores[0].name)):
        fact = f"It seems that {file} has no header: its first row, {listing(header)}, looks like a case."
        raise two_readings(fact, "no-header", "header")
