"""A first look at a file, for a person who is about to choose its columns."""

from typing import NamedTuple

from aurocs._files.cells.missing import NUMBER_WORDS
from aurocs._files.file_table import Cell, KeptRows
from aurocs._files.header import looks_like_number
from aurocs._inputs.sources import fold

PREVIEW_COLUMNS = 100  # a screen of markers has thousands, and only these are read
_ROWS_READ = 200
_ROWS_SHOWN = 6


class Preview(NamedTuple):
    """The first rows, with their cells as they are written, and with any value labels."""

    columns: list[str]
    rows: list[list[str]]
    text_columns: list[str]  # those that start with no number


def preview_of(kept: KeptRows) -> Preview:
    table = kept.table
    places = kept.header.first_named(PREVIEW_COLUMNS)
    columns = [table.header[place].strip() for place in places]
    cells = [table.cell(place) for place in places]
    texts = ", ".join(f"coalesce({cell.text}, '')" for cell in cells)
    rows = kept.engine.rows(f"SELECT {texts} FROM {kept.filled.sql} LIMIT {_ROWS_READ}")
    text_columns = [name for place, name in enumerate(columns) if _is_text([row[place] for row in rows])]
    return Preview(columns, [list(map(_with_label, row, cells)) for row in rows[:_ROWS_SHOWN]], text_columns)


def _is_text(cells: list[str]) -> bool:
    present = [cell for cell in cells if fold(cell) not in NUMBER_WORDS]
    return bool(present) and not any(map(looks_like_number, present))


def _with_label(text: str, cell: Cell) -> str:
    return f"{text} = {cell.value_labels[text]}" if text in cell.value_labels else text
