"""One threshold's rates in each group, and their ratios."""

import math
from collections.abc import Mapping, Sequence

from aurocs._base.table import records
from aurocs._base.text import capital, level, percent, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Grid, GridColumn, Paragraph
from aurocs._documents.cells import Cell
from aurocs._evaluation.group_rates import GroupRates
from aurocs._present import intervals, prose
from aurocs._present.credit_measures import Row, key_columns, where
from aurocs._present.section import Context, Section

_LENDERS = {
    "approval_rate": "Approval rate",
    "bad_rate": "Bad rate of accepted",
    "fpr": "Non-defaults rejected",
    "fnr": "Defaults accepted",
}
_GENERAL = {
    "approval_rate": "Share not flagged",
    "bad_rate": "Positives among the unflagged",
    "fpr": "False positive rate",
    "fnr": "False negative rate",
}
_METHOD = (
    "Each group's rates were divided by those of the group that is flagged least. A ratio's interval is recovered from "
    "the two rates' own (Donner and Zou 2012). Since the data picked that group, the intervals' error rate was divided "
    "by the number of the other groups."
)
_SHARED_CLUSTERS = "Clusters span the groups, so those intervals are wide enough for any correlation between two."
_NO_CAUSE = "The groups may differ in risk, so a ratio does not by itself say why they are treated differently."


def section(context: Context) -> Section:
    found = context.having(lambda model: model.group_rates)
    if not found:
        return Section()
    headings = _LENDERS if context.study.audience == "credit" else _GENERAL
    methods = intervals.of_rates({"a group's rates": [each for _, rates in found for each in rates.methods]})
    methods += [_METHOD, _SHARED_CLUSTERS] if found[0][1].shares_clusters else [_METHOD]
    blocks = context.under_names(found, lambda _, rates: _blocks(context, headings, rates))
    return Section(title="By group", blocks=[*blocks, Paragraph([_NO_CAUSE])], methods=methods)


def _blocks(context: Context, headings: Mapping[str, str], rates: GroupRates) -> list[Block]:
    rows, by = records(rates.table), rates.table.key_columns
    keys = key_columns(rows, by)
    sizes: list[GridColumn] = [
        (capital(context.words.cases), [cells.count(row["rows"]) for row in rows]),
        (capital(context.words.positives), [cells.count(row["positives"]) for row in rows]),
    ]
    if any(row["omitted"] for row in rows):
        sizes.append(("Omitted", [cells.count(row["omitted"]) for row in rows]))
    confidence = f"{level(rates.confidence_level)} intervals"

    def pair(rate: str) -> list[GridColumn]:
        values = [cells.estimate(row[rate], row[f"{rate}_low"], row[f"{rate}_high"], 1, "share") for row in rows]
        ratios = [_ratio(row, rate, is_reference=row is rows[rates.reference]) for row in rows]
        return [(headings[rate], values), ("Ratio", ratios)]

    def grid(caption: str, parts: Sequence[list[GridColumn]], *shown: str) -> Grid:
        columns, places = list(keys), []
        for part in parts:
            places.append(range(len(columns), len(columns) + len(part)))
            columns += part
        has_gaps = any(math.isnan(row[f"{rate}_ratio"]) for row in rows for rate in shown)
        notes = ["A dash is a rate over nobody, or a ratio to a rate of 0."] if has_gaps else []
        return Grid.of_columns(
            f"{caption} by {', '.join(by)}, with {confidence}", columns, len(keys), notes=notes, parts=places
        )

    return [
        Paragraph(_verdict(headings["approval_rate"].lower(), rates)),
        grid(
            headings["approval_rate"], [[*sizes, *pair("approval_rate")], pair("bad_rate")], "approval_rate", "bad_rate"
        ),
        grid("Error rates", [pair("fpr"), pair("fnr")], "fpr", "fnr"),
    ]


def _ratio(row: Row, rate: str, *, is_reference: bool) -> Cell:
    if is_reference:
        return "reference"
    return cells.estimate(row[f"{rate}_ratio"], row[f"{rate}_ratio_low"], row[f"{rate}_ratio_high"])


def _verdict(noun: str, rates: GroupRates) -> list[str]:
    rows, by = records(rates.table), rates.table.key_columns
    best = rows[rates.reference]
    others = [row for row in rows if row is not best and row["approval_rate_ratio"] >= 0]
    if not others:
        return [f"There are no two groups of {printable(', '.join(by))} whose {noun} can be compared."]
    least = min(others, key=lambda row: row["approval_rate_ratio"])
    limits = cells.interval(least["approval_rate_ratio_low"], least["approval_rate_ratio_high"], 2)
    interval = "" if cells.is_blank(limits) else f" ({prose.interval_heading(rates.confidence_level)} {limits.text})"
    return [
        f"The {noun} is highest {where(best, by)}, at {percent(best['approval_rate'])}.",
        f"It is lowest {where(least, by)}, at {percent(least['approval_rate'])}: a ratio of "
        f"{least['approval_rate_ratio']:.2f}{interval}.",
    ]
