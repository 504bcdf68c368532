"""The roles that a request leaves to the cells: which columns hold numbers, and which hold dates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from aurocs._base.checks import LIMITS
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.text import listing
from aurocs._files.cells import dates
from aurocs._files.cells.missing import MissingValues
from aurocs._files.cells.number_columns import CellCounts, NumberColumns
from aurocs._files.header import Header
from aurocs._files.kept_rows import KeptRows
from aurocs._files.request import Field, Request, Score

Answer = TypeVar("Answer")


class AskEach(Protocol):
    def __call__(self, question: Callable[[KeptRows], Answer]) -> list[Answer]:
        """The answer for each file."""


class Roles:
    def __init__(self, ask_each: AskEach, request: Request, missing: MissingValues) -> None:
        self._ask_each = ask_each
        self.request = request
        self._missing = missing

    def add_all_scores(self, header: Header, filtered: Sequence[str]) -> None:
        """Every named column of numbers that has no other role is a score. They come in the file's order."""
        taken = set(header.places_of([*(field.name for field in self.request.fields), *filtered]))
        free = [name for place, name in enumerate(header.names) if place not in taken and name.strip()]
        counts = self._count_cells(list(dict.fromkeys(free)))
        if doubtful := [name for name, cells in counts.items() if 0 < cells.others < cells.numbers]:
            warn(
                f"These columns are left out, as some of their cells are not numbers: {listing(doubtful)}. "
                "Name one as a score to see the cell at fault."
            )
        scores = [*self.request.scores, *(Score(name) for name, cells in counts.items() if cells.are_numbers)]
        others = list(self.request.others)
        if self.request.all_text:
            others += self._with_few_values([name for name, cells in counts.items() if cells.are_text])
        if not (scores or others):
            raise InputError(f"No other column holds numbers. The columns are {listing(header.names, 30)}.")
        scores.sort(key=lambda score: header.places(score.name))
        self.request = replace(self.request, scores=scores, others=others)

    def _with_few_values(self, names: Sequence[str]) -> list[Field]:
        by_file = self._ask_each(
            lambda rows: rows.summarise([rows.cell(name).text for name in names], ["count(DISTINCT cell)"])
        )
        distinct = {name: max(counts[place][0] or 0 for counts in by_file) for place, name in enumerate(names)}
        if too_many := [name for name in names if distinct[name] > LIMITS["bins"]]:
            warn(f"These text columns are left out, as each has over {LIMITS['bins']:,} values: {listing(too_many)}.")
        return [Field(name, "key") for name in names if distinct[name] <= LIMITS["bins"]]

    def settled_fields(self) -> dict[Field, Field]:
        """For each field of the request, the field that it is read as."""
        settled = {field: field for field in self.request.fields}
        undecided = [field for field in settled if field.kind == "number_or_text"]
        counts = self._count_cells([field.name for field in undecided])
        for field in undecided:
            settled[field] = field._replace(kind="number" if counts[field.name].are_numbers else "key")
        if self.request.period is not None:
            for field in self._dated_keys():
                settled[field] = field._replace(kind="date", period=self.request.period)
        return settled

    def _count_cells(self, names: Sequence[str]) -> dict[str, CellCounts]:
        by_file = self._ask_each(lambda rows: NumberColumns(rows, self.request, self._missing).count_cells(names))
        return {
            name: CellCounts(sum(each[name].numbers for each in by_file), sum(each[name].others for each in by_file))
            for name in names
        }

    def _dated_keys(self) -> list[Field]:
        keys = self.request.key_fields
        if len(keys) > 1:
            keys = [key for key in keys if self._has_dates(key.name)]
        if not keys and any(self._ask_each(lambda rows: rows.count("true"))):  # a lack of rows is the graver fault
            raise InputError(
                Keyword("period"), " groups a column of dates, and ", Keyword("by"), " names none. Name one."
            )
        return keys

    def _has_dates(self, name: str) -> bool:
        return any(self._ask_each(lambda rows: dates.has_dates(rows, name, self._missing)))
