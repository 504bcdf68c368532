"""Rows such as "Total" and "Min" at the edges of a table, which must not be scored as cases."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from aurocs._base.errors import warn
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import listing, plural
from aurocs._files.assumptions import two_readings
from aurocs._files.cells.missing import TEXT_WORDS
from aurocs._files.file_table import Found, KeptRows, OuterRows
from aurocs._files.header import Row, filled
from aurocs._files.sql import literal, trimmed
from aurocs._inputs.sources import fold

_LAST_ROWS = 15
_HEADING_COLUMNS = 3
_FEWEST_NUMBERED_ROWS = 5
_STATISTIC = re.compile(
    r"(\w+ )?(sub-?)?totals?( .*)?|(column |overall |grand )?(sum|min|max|minimum|maximum|mean|average|avg|median)"
    r"( values?| score| of .*| ?[(±].*)?"
    r"|count|n|s\.?d|std|st(d|andard)?\.? ?dev\w*|variance|range|mode|overall|all|summary"
    r"|summe|gesamt\w*|\w*ergebnis|mittelwert|durchschnitt|anzahl|somme|moyenne|médiane|suma|soma|somma|promedio"
    r"|m[eé]dia|mediana|m[ií]nimo|m[aá]ximo|totaux|totale|totaal|gemiddelde|razem|итого|всего|среднее|合計|合计|总计|平均值?"
)


class _Suspect(NamedTuple):
    place: int
    text: str
    is_set_apart: bool = False  # whether more than its word shows that the row is no case
    stands_out: bool = False  # from the other values of its column
    may_repeat: bool = False  # as the totals of sections do. Otherwise a word that repeats is an ordinary value


def without_summary_rows(
    rows: KeptRows, outcome_places: Collection[int], is_scored: str, assume: Collection[str]
) -> KeptRows:
    """A row that may be a summary is refused until `assume` says what it is. "Max" can be a patient too.

    Such a word among the labels or numbers, at `outcome_places`, is refused as they are read.
    """
    if rows.table.edges is None or "no-summary-rows" in assume:
        return rows
    leaves_out = "summary-rows" in assume
    confirmed: dict[_Suspect, Found] = {}
    for suspect in dict.fromkeys(_suspects(rows.table.edges, outcome_places)):
        found = rows.find(f"{_has_word(suspect, rows)} AND {'true' if leaves_out else is_scored}")
        if found is not None and _is_rare(suspect, KeptRows.of(rows.table, rows.engine)):
            confirmed[suspect] = found
    if not confirmed:
        return rows
    suspects = sorted(confirmed, key=lambda suspect: (not suspect.is_set_apart, confirmed[suspect].row))
    words = list(dict.fromkeys(suspect.text for suspect in suspects))
    if leaves_out:
        is_summary = " OR ".join(_has_word(suspect, rows) for suspect in suspects)
        count = plural(rows.count(is_summary), "row")
        warn(f"Summaries are left out: {count} of {rows.table.name}, with {listing(words, 30)}.")
        return rows.where(f"NOT ({is_summary})")
    first = suspects[0]
    fact = Message(f"{confirmed[first].place}, is headed {first.text!r}, and may be a summary of other rows.")
    if len(words) > 1:
        fact = Message(fact, f" So may those with {listing(words[1:], 30)}.")
    if name := rows.table.header[first.place].strip():
        fact = Message(fact, " ", Keyword("where", f"{name}!={first.text}"), " would leave out just that one.")
    raise two_readings(fact, "summary-rows", "no-summary-rows")


def _has_word(suspect: _Suspect, rows: KeptRows) -> str:
    return f"{trimmed(rows.table.cell(suspect.place).text)} IS NOT DISTINCT FROM {literal(suspect.text)}"


def _is_rare(suspect: _Suspect, all_rows: KeptRows) -> bool:
    count = all_rows.count(_has_word(suspect, all_rows))
    return count == 1 or (suspect.may_repeat and 4 * count <= all_rows.count())


def _suspects(edges: OuterRows, outcome_places: Collection[int]) -> Iterator[_Suspect]:
    """From the last row upwards for as long as rows have such a word, and from the first rows."""
    last = list(edges.last)
    while last and not filled(last[-1]):
        last.pop()
    gaps = [index for index, row in enumerate(last) if not filled(row) and len(last) - index <= _LAST_ROWS]
    # Blank rows between all the rows set none apart.
    after_gap = gaps[0] + 1 if 0 < len(gaps) <= 2 else len(last)
    for index in reversed(range(max(len(last) - _LAST_ROWS, 0), len(last))):
        found = list(_in_row(last[index], edges.first, outcome_places, index >= after_gap))
        if not found and 0 not in outcome_places and _is_word_under_numbers(last[index][0], edges.first):
            found = [_Suspect(0, last[index][0].strip())]
        yield from found
        if not found and filled(last[index]) and index < min(after_gap, len(last) - 3):
            break
    for index, row in enumerate(edges.first):
        cells = row if index == 0 else row[:_HEADING_COLUMNS]
        for suspect in _in_row(cells, edges.first, outcome_places, False):
            if index == 0 or (suspect.stands_out and not filled(row[: suspect.place])):
                yield suspect


def _in_row(row: Row, first: Sequence[Row], outcome_places: Collection[int], is_after_gap: bool) -> Iterator[_Suspect]:
    for place, cell in enumerate(row):
        if place in outcome_places or not _is_statistic(cell):
            continue
        others = [other[place] for other in first if not _is_statistic(other[place])]
        if not others:  # the column names a method, such as of pooling
            continue
        among_words = any(re.search(r"[^\W\d]", other) for other in others)
        heads_row = not filled(row[:place])
        # Among names and grades, a word such as "N" or "Average" is as likely one of them.
        is_long = len(cell.strip()) > 2
        stands_out = is_long and (not among_words or "total" in fold(cell))
        is_set_apart = heads_row and (is_after_gap or not among_words)
        if stands_out or is_set_apart or (is_long and heads_row):
            is_phrase = among_words and fold(cell).startswith("total ")  # such as "Total hip"
            yield _Suspect(place, cell.strip(), is_set_apart, stands_out, may_repeat=stands_out and not is_phrase)


def _is_word_under_numbers(heading: str, first: Sequence[Row]) -> bool:
    """Where the rows are numbered, any word may head a summary, in whatever language."""
    if not re.search(r"[^\W\d]", heading) or re.search(r"\d", heading) or fold(heading) in TEXT_WORDS:
        return False
    cells = [row[0].strip() for row in first]
    numbers = [cell for cell in cells if cell.isdecimal()]
    return cells[: len(numbers)] == numbers and len(set(numbers)) == len(numbers) >= _FEWEST_NUMBERED_ROWS


def _is_statistic(cell: str) -> bool:
    return bool(_STATISTIC.fullmatch(fold(cell).strip(":.=*() ")))
