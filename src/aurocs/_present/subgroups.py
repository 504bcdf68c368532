"""The AUC overall and in each subgroup, as a paper's table and forest plot."""

import math

from aurocs._base.table import records
from aurocs._base.text import capital, exact, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Figure, Grid, GridColumn
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment
from aurocs._evaluation.subgroups import Subgroups
from aurocs._present import prose
from aurocs._present.section import Context


def blocks(context: Context, model: Assessment, subgroups: Subgroups) -> list[Block]:
    auc = "The AUC" if len(context.horizons) < 2 else f"The AUC at {exact(model.horizon)},"
    caption = f"{auc} overall and in each {context.words.segment}."
    if "clusters" in subgroups.table():
        caption += f" Each n counts {_units(context).lower()}."
    return [_table(context, subgroups, auc), Figure(caption, subgroups.plot, subgroups.forest.size)]


def _units(context: Context) -> str:
    return "Participants" if context.study.audience == "clinical" else "Clusters"


def _table(context: Context, subgroups: Subgroups, auc: str) -> Grid:
    words, rows = context.words, records(subgroups.table())
    names = [f"{row['subgroup']} = {row['level']}" if place else row["subgroup"] for place, row in enumerate(rows)]
    sizes = {"clusters": _units(context), "size": "Observations"} if "clusters" in rows[0] else {"size": "n"}
    counted = sizes | dict(zip(("positives", "negatives"), context.class_headings, strict=True))
    aucs: list[Cell] = [
        row["reason"]
        if math.isnan(row["auc"])
        else cells.estimate(row["auc"], row["low"], row["high"], words.decimals or 4)
        for row in rows
    ]
    # A column's test stands beside its first subgroup.
    tests: list[Cell] = [""]
    for part in subgroups.values():
        p_value = math.nan if part.homogeneity is None else part.homogeneity.p_value
        tests += [cells.p_value(p_value, words.least_p), *[""] * (part.table["auc"].size - 1)]
    columns: list[GridColumn] = [
        (capital(words.segment), names),
        *((heading, [cells.count(row[name]) for row in rows]) for name, heading in counted.items()),
        (f"AUC ({prose.interval_heading(context.study.confidence_level)})", aucs),
        ("p", tests),
    ]
    notes = [f"Each p tests that the AUC is the same in those {words.segment}s, and none is adjusted for the others."]
    if cells.DASH in map(cells.text_of, tests):
        notes.append(f"There is no p where the {words.segment}s are too few or too small.")
    notes += prose.method_notes(names, [row["method"] for row in rows])
    notes += prose.reasons(row["reason"] for row in rows if not math.isnan(row["auc"]))
    notes += [
        f"{printable(name)} is missing for {count:,}, who count in the overall row only."
        for name, count in subgroups.missing.items()
        if count
    ]
    if "clusters" in rows[0]:
        notes.append(f"{capital(words.positives)} and {words.negatives} are observations.")
    if context.is_censored:
        notes.append("Each n includes those who were censored before the horizon.")
    elif context.study.has_weights:
        notes.append(f"{capital(words.positives)} and {words.negatives} are weighted.")
    caption = f"{auc} overall and by {prose.series([printable(name) for name in subgroups], 'and')}"
    return Grid.of_columns(caption, columns, notes=notes, short_name=f"{capital(words.segment)}s")
