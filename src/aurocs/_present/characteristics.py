"""The stability of a model's inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from aurocs._base.text import exact, percent, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Grid, GridColumn
from aurocs._inputs.by_grade import MISSING_KEY
from aurocs._present import prose
from aurocs._present.credit_measures import NEWS, REASONS, Row, filled, key_columns, shown, where
from aurocs._present.section import Finding, News, Section, Topic
from aurocs.credit._limits import worst
from aurocs.credit._monitoring_table import Monitoring
from aurocs.credit._segments import by_segment

_MISSING = "missing values"
_METHOD = (
    "Each characteristic's PSI was taken in the same way, with a bin for each text. The limit on the PSI applies to "
    "it, but its light does not count for a model's."
)


def section(result: Monitoring) -> Section:
    table = result.characteristics
    if table is None:
        return Section()
    name, *keys = table.key_columns
    # The keys under the names that the main table has for them.
    renamed = dict(zip(result.by, keys, strict=True))
    by_name = {}
    for (column,), rows in by_segment(table, [name]).items():
        own = [row | {"column": column} | {by: row[key] for by, key in renamed.items()} for row in rows]
        segments = list(dict.fromkeys(_segment(result, row) for row in own))
        by_name[column] = sorted(own, key=lambda row: segments.index(_segment(result, row)))
    latest = [row for rows in by_name.values() for row in {_segment(result, row): row for row in rows}.values()]
    blocks: list[Block] = [_indexes(result, by_name), *_missing_shares(result, by_name), *_shifts(result, latest)]
    findings = _findings(result, by_name, latest)
    return Section(title="Characteristics", blocks=blocks, findings=findings, methods=[_METHOD])


def place(result: Monitoring, row: Row) -> str:
    period = ", ".join(exact(row[key]) for key in result.periods)
    return f"{period} {where(row, result.segments)}" if result.segments else period


def _segment(result: Monitoring, row: Row) -> tuple[Any, ...]:
    return tuple(row[key] for key in result.segments)


def period_columns(result: Monitoring, rows: Sequence[Row]) -> list[GridColumn]:
    return key_columns(rows, (*result.segments, *result.periods))


def _findings(result: Monitoring, by_name: Mapping[str, Sequence[Row]], latest: Sequence[Row]) -> list[Finding]:
    findings = []
    lights = {printable(name): worst(row["light"] for row in rows) for name, rows in by_name.items()}
    lit = [
        f"{light} for {prose.series(names, 'and')}"
        for light in ("red", "amber")
        if (names := [name for name, own in lights.items() if own == light])
    ]
    if lit:
        text = f"Among the characteristics, the PSI has reached {', and '.join(lit)}."
        findings.append(Finding(Topic.WHOLE_SAMPLE, text, NEWS[worst(lights.values())]))
    if measured := [row for row in latest if row["psi"] >= 0]:
        row = max(measured, key=lambda row: row["psi"])
        text = (
            f"In {place(result, row)}, the characteristic that has moved most is {printable(row['column'])}, with "
            f"a PSI of {shown('psi', row['psi'])}. The share of accounts with {_values(row)} has gone from "
            f"{percent(row['baseline_share'])} to {percent(row['share'])}."
        )
        findings.append(Finding(Topic.WHOLE_SAMPLE, text, News.PLAIN))
    return findings


def _values(row: Row) -> str:
    return _MISSING if row["bin"] == MISSING_KEY else f"“{printable(row['bin'])}”"


def _indexes(result: Monitoring, by_name: Mapping[str, Sequence[Row]]) -> Grid:
    periods = list(zip(*by_name.values(), strict=True))
    keys = period_columns(result, [rows[0] for rows in periods])
    indexes: list[GridColumn] = [(name, [_index(row) for row in rows]) for name, rows in by_name.items()]
    verdicts = filled(
        [
            ("Light", [cells.lamp(worst(row["light"] for row in rows)) for rows in periods]),
            ("Notes", [_notes(rows) for rows in periods]),
        ]
    )
    last = len(keys) + len(indexes)
    parts = [*([column] for column in range(len(keys), last - 1)), range(last - 1, last + len(verdicts))]
    columns = [*keys, *indexes, *verdicts]
    return Grid.of_columns(
        "The PSI of each characteristic", columns, len(keys), parts=parts, short_name="Characteristics"
    )


def _index(row: Row) -> cells.Number:
    psi = cells.decimal(row["psi"], 3)
    return replace(psi, text=f"{psi.text} ({row['light']})") if row["light"] in ("amber", "red") else psi


def _notes(rows: Sequence[Row]) -> str:
    return "; ".join(dict.fromkeys(REASONS[row["reason"]] for row in rows if row["reason"]))


def _missing_shares(result: Monitoring, by_name: Mapping[str, Sequence[Row]]) -> list[Block]:
    def with_baselines(rows: Sequence[Row]) -> list[Row]:
        listed: list[Row] = []
        for row in rows:
            if not listed or _segment(result, listed[-1]) != _segment(result, row):
                period = dict.fromkeys(result.periods, "Baseline")
                listed.append({**row, **period, "missing_share": row["baseline_missing_share"]})
            listed.append(row)
        return listed

    listed = {name: with_baselines(rows) for name, rows in by_name.items()}
    gapped = {name: rows for name, rows in listed.items() if any(row["missing_share"] > 0 for row in rows)}
    if not gapped:
        return []
    keys = period_columns(result, next(iter(gapped.values())))
    shares: list[GridColumn] = [
        (name, [cells.share(row["missing_share"]) for row in rows]) for name, rows in gapped.items()
    ]
    return [
        Grid.of_columns(
            "The share of missing values",
            [*keys, *shares],
            len(keys),
            notes=["The other characteristics have none."] if len(gapped) < len(by_name) else [],
            parts=[[len(keys) + column] for column in range(len(shares))],
            short_name="Missing",
        )
    ]


def _shifts(result: Monitoring, latest: Sequence[Row]) -> list[Block]:
    rows = [row for row in latest if row["psi"] > 0]
    if not rows:
        return []
    names: list[GridColumn] = [
        ("Characteristic", [row["column"] for row in rows]),
        *period_columns(result, rows),
        ("Values", [_MISSING if row["bin"] == MISSING_KEY else row["bin"] for row in rows]),
    ]
    shares: list[GridColumn] = [
        ("Baseline share", [cells.share(row["baseline_share"]) for row in rows]),
        ("Share now", [cells.share(row["share"]) for row in rows]),
    ]
    caption = "The values that add most to each PSI, in the latest period"
    return [Grid.of_columns(caption, [*names, *shares], len(names), short_name="Shifts")]
