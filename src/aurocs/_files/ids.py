"""The column that identifies a case, which no two rows may share."""

from collections.abc import Sequence

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import plural
from aurocs._files.cells.missing import MissingValues
from aurocs._files.engine import Engine
from aurocs._files.file_table import Cell, KeptRows
from aurocs._files.sql import literals, trimmed

_MOST_SHOWN = 5
_LONGEST_MISSING_WORD = len("null")  # of those that start with a letter


def source_name(files: Sequence[str]) -> str:
    return files[0] if len(files) == 1 else f"{files[0]} and {plural(len(files) - 1, 'other file')}"


def is_whole(cell: Cell) -> bool:
    return "INT" in (cell.number_type or "")


def id_of(cell: Cell, missing: MissingValues, as_number: bool) -> str:
    """NULL if there is none. Leading zeros and letter case tell ids apart, but 7.0 is 7.

    The codes of missing values are for measurements, and an account may well have the number 999.
    """
    if as_number:
        return cell.sql
    if is_whole(cell):
        return cell.text
    # Few ids need more than the first test, which is much quicker than the rest.
    own = f"({cell.text})"
    is_no_word = f"{own} >= '0' AND ({own} < ':' OR {own} < '{{' AND strlen({own}) > {_LONGEST_MISSING_WORD})"
    is_plain = f"{is_no_word} AND {own}[-1] BETWEEN '0' AND 'z' AND NOT contains({own}, '.')"
    text = rf"regexp_replace({trimmed(cell.text)}, '^(-?\d+)\.0+$', '\1')"
    tidied = f"CASE WHEN lower({text}) NOT IN ({literals(sorted(missing.words('identifier')))}) THEN {text} END"
    return f"CASE WHEN {is_plain} THEN {own} ELSE {tidied} END"


def ids_of(files: Sequence[KeptRows], name: str, missing: MissingValues) -> str:
    """A relation with the `id` of each row."""
    cells = [rows.cell(name) for rows in files]
    as_number = all(map(is_whole, cells))
    selects = [
        f"SELECT {id_of(cell, missing, as_number)} AS id FROM {rows.filled.sql}"
        for rows, cell in zip(files, cells, strict=True)
    ]
    return f"({' UNION ALL '.join(selects)})"


def may_repeat(ids: str, engine: Engine) -> bool:
    """Sorting their hashes takes a fraction of the time that grouping the ids does, but needs memory for them all."""
    if engine.memory_limit is not None:
        return True
    (hashes,) = engine.streamed(f"SELECT hash(id) FROM {ids} WHERE id IS NOT NULL", 0)
    ordered = np.sort(hashes)
    return bool((ordered[1:] == ordered[:-1]).any())


def repeated(ids: str) -> str:
    """A relation of each `id` that repeats, with its `copies`."""
    return f"(SELECT id, count(*) AS copies FROM {ids} WHERE id IS NOT NULL GROUP BY id HAVING copies > 1)"


def some(ids: str, total: int, engine: Engine) -> str:
    """The first few, for a message."""
    first = engine.rows(f"SELECT id FROM {ids} ORDER BY id LIMIT {_MOST_SHOWN}")
    shown = ", ".join(repr(each) for (each,) in first)
    return shown if total <= _MOST_SHOWN else f"{shown} and {total - _MOST_SHOWN:,} more"


def described_repeats(repeats: str, where: str, engine: Engine) -> str | None:
    ((count, rows),) = engine.rows(f"SELECT count(*), sum(copies) FROM {repeats}")
    if not count:
        return None
    return f"{plural(count, 'repeated id')}, in {rows:,} rows of {where}: {some(repeats, count, engine)}"


def refuse_repeats(ids: str, name: str, where: str, engine: Engine) -> None:
    if may_repeat(ids, engine) and (repeats := described_repeats(repeated(ids), where, engine)):
        raise InputError(
            f"The column {name!r} has {repeats}. Remove the repeats, or keep one row of each with ",
            Keyword("where"),
            ". If a case rightly has several rows, the column is no id, but is for ",
            Keyword("clusters"),
            ".",
        )


def require_ids(rows: KeptRows, name: str, missing: MissingValues) -> None:
    cell = rows.cell(name)
    lacks_id = f"{id_of(cell, missing, is_whole(cell))} IS NULL"
    if count := rows.filled.count(lacks_id):
        found = rows.filled.find(lacks_id, f"coalesce({trimmed(cell.text)}, '')")
        assert found is not None
        raise InputError(
            f"The id {name!r} is missing in {plural(count, 'row')}, first in {found.place}. "
            "Fill it in, or leave those rows out with ",
            Keyword("where", f"{name}!={found.text}"),
            ".",
        )
