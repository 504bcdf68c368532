"""What a lender's documents call each measure that takes a limit, and how they show it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from aurocs._base.results import Gate
from aurocs._base.text import amount, exact, printable
from aurocs._documents import cells
from aurocs._documents.blocks import GridColumn
from aurocs._documents.cells import Number
from aurocs._present import prose
from aurocs._present.section import News
from aurocs._present.words import WORDS
from aurocs.credit._limits import Limit, noun_of

Row: TypeAlias = Mapping[str, Any]


class Shown(NamedTuple):
    heading: str
    cell: Callable[[float], Number]
    is_share: bool = False


p_cell = partial(cells.p_value, least=WORDS["credit"].least_p)
p_clause = partial(prose.p_clause, least=WORDS["credit"].least_p)
_DECIMAL = partial(cells.decimal, digits=3)
MEASURES: Mapping[str, Shown] = {
    "rows": Shown("Accounts", cells.count),
    "defaults": Shown("Defaults", cells.count),
    "default_rate": Shown("Default rate", cells.default_rate, is_share=True),
    "pd": Shown("Mean PD", cells.default_rate, is_share=True),
    "jeffreys_p_value": Shown("Jeffreys p", p_cell),
    "auc": Shown("AUC", _DECIMAL),
    "low": Shown("AUC's lower confidence limit", _DECIMAL),
    "high": Shown("AUC's upper confidence limit", _DECIMAL),
    "gini": Shown("Gini", _DECIMAL),
    "ks": Shown("KS", _DECIMAL),
    "gini_drop": Shown("Fall in Gini", partial(cells.share, digits=1), is_share=True),
    "change_p_value": Shown("ECB p", p_cell),
    "psi": Shown("PSI", _DECIMAL),
}
NEWS: Mapping[str | None, News] = {"red": News.BAD, "amber": News.DOUBT, "green": News.GOOD, None: News.DOUBT}
FALL_NOTE = "The fall in Gini is a share of the earlier Gini, and is negative where the Gini has risen."
REASONS = {
    "no positives": "no defaults",
    "no negatives": "only defaults",
    "no rows": "no accounts",
    "no outcomes": "no outcomes yet",
    "no baseline": "not in the baseline",
    "no earlier AUC": "no initial AUC",
    "no variance for the ECB test": "too few for the ECB test",
}


def shown(column: str, value: float) -> str:
    return MEASURES[column].cell(value).text


def with_whole_defaults(row: Row) -> Row:
    """One row with no outcomes makes floats of the whole column."""
    return {**row, "defaults": int(row["defaults"])} if isinstance(row["rows"], int) and row["defaults"] >= 0 else row


def measured(rows: Sequence[Row], *columns: str) -> list[GridColumn]:
    return [(MEASURES[name].heading, [MEASURES[name].cell(row[name]) for row in rows]) for name in columns]


def key_columns(rows: Sequence[Row], keys: Iterable[str]) -> list[GridColumn]:
    return [(key, [cells.exact(row[key]) for row in rows]) for key in keys]


def filled(columns: Sequence[GridColumn]) -> list[GridColumn]:
    return [(heading, column) for heading, column in columns if not all(map(cells.is_blank, column))]


def apart(parts: Sequence[Sequence[int]], models: int) -> Sequence[Sequence[int]]:
    """Where a wide table may be split. A champion and one challenger stay side by side, in smaller type if need be."""
    return parts if models > 2 else ()


def breached(row: Row) -> list[str]:
    return [column for column in row["breaches"].split(", ") if column]


def breaches_with_values(row: Row) -> str:
    return ", ".join(f"{noun_of(column)} {shown(column, row[column])}" for column in breached(row))


def no_breach(name: str, light: Literal["green"] | None) -> str:
    if light is None:
        return f"None of the limits applies to {name}."
    return f"{name} is green: it is within every limit that applies to it."


def remarks_on(row: Row, reasons: Iterable[str]) -> str:
    """For a table's last column: the limits that a period or a segment has reached, and why it lacks a number."""
    remarks = [", ".join(noun_of(column) for column in breached(row))]
    remarks += [REASONS.get(reason, reason) for reason in reasons]
    if 0 < row.get("pending", 0) < row["rows"]:
        remarks.append(f"{amount(row['pending'])} without outcome")
    if row["omitted"]:
        remarks.append(f"{amount(row['omitted'])} omitted")
    return "; ".join(filter(None, remarks))


def where(row: Row, keys: Sequence[str]) -> str:
    return "where " + " and ".join(f"{printable(key)} is {exact(row[key])}" for key in keys)


def limit_cell(column: str, limit: Limit, value: float) -> Number:
    text = f"{100 * value:g}%" if MEASURES[column].is_share else exact(value)
    return Number(value, f"{limit.operator} {text}", "exact")


def failure_of(gate: Gate | None) -> str | None:
    if gate is None or gate.passed:
        return None
    names = prose.series([printable(name) for name in gate.failed], "and")
    return f"There is {'a red' if gate.limit == 'red' else 'an amber or red'} light for {names}."
