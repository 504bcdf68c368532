"""The rate of positives and the lift, by bin of the score."""

from collections.abc import Sequence
from functools import partial

from aurocs._base.table import Table, records, row_count
from aurocs._base.text import capital
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Grid, GridColumn, Paragraph
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment
from aurocs._present import prose
from aurocs._present.section import Context, Section


def section(context: Context) -> Section:
    found = context.having(lambda model: model.gains)
    introduction = (
        f"{capital(context.words.cases)} in about ten bins, the riskiest first. Tied values stay together, so the bins "
        "can be fewer and uneven."
    )
    if len(found) > 1 and context.study.audience is not None:
        return Section(title="Gains", blocks=[_side_by_side(context, found)])
    blocks = context.under_names(found, partial(_alone, context))
    return Section(title="Gains", blocks=[Paragraph([introduction]), *blocks] if found else [])


def _censoring_note(context: Context) -> str:
    return f"The {context.words.observed_rate} is the {context.estimator} risk by the horizon, within each bin."


def _side_by_side(context: Context, found: Sequence[tuple[Assessment, Table]]) -> Grid:
    words = context.words
    bins = max(row_count(table) for _, table in found)
    columns: list[GridColumn] = [("Bin", [cells.exact(number) for number in range(1, bins + 1)])]
    measures = {
        "flag_rate": f"{words.cases} so far",
        "positive_rate": words.observed_rate,
        "capture": f"{words.positives} so far",
    }
    for model, table in found:
        padding: list[Cell] = [""] * (bins - row_count(table))
        for name, heading in measures.items():
            columns.append(
                (f"{context.name_of(model)}: {heading}", [*map(cells.share, table[name].tolist()), *padding])
            )
    notes = ["Tied values stay together, so the bins can be fewer than ten, and uneven."]
    if context.is_censored:
        notes.append(_censoring_note(context))
    parts = [range(first, first + len(measures)) for first in range(1, len(columns), len(measures))]
    return Grid.of_columns(
        context.restated(f"{capital(words.observed_rate)} by bin, from the riskiest"),
        columns,
        notes=[*notes, *context.weighted_notes, *context.restated_notes],
        short_name="Gains",
        parts=parts if len(parts) > 2 else (),  # two fit a page in smaller type
    )


def _alone(context: Context, model: Assessment, table: Table) -> list[Block]:
    assert model.curve is not None
    words, named, rows = context.words, model.curve.named, records(table)
    positives = context.class_headings[0]
    columns: list[GridColumn] = [
        ("Bin", [cells.exact(row["bin"]) for row in rows]),
        (
            "Up to" if model.description.direction == "lower" else "Down to",
            [cells.threshold(threshold, named.printed(threshold)) for threshold in table["threshold"].tolist()],
        ),
        (capital(words.cases), [cells.count(row["rows"]) for row in rows]),
        (positives, [cells.count(row["positives"]) for row in rows]),
    ]
    notes = [*context.weighted_notes, *context.restated_notes]
    if "censored" in table:
        columns.append(("Censored", [cells.count(row["censored"]) for row in rows]))
        notes.append(_censoring_note(context))
        notes += prose.reasons(row["reason"] for row in rows if not row["positive_rate"] >= 0)
    columns += [
        (capital(words.observed_rate), [cells.share(row["positive_rate"]) for row in rows]),
        ("Lift", [cells.decimal(row["lift"], 2) for row in rows]),
        (f"{capital(words.cases)} so far", [cells.share(row["flag_rate"]) for row in rows]),
        (f"{positives} so far", [cells.share(row["capture"]) for row in rows]),
        ("Lift so far", [cells.decimal(row["cumulative_lift"], 2) for row in rows]),
        ("KS", [cells.decimal(row["ks"], 3) for row in rows]),
    ]
    caption = context.restated(f"{capital(words.observed_rate)} and lift, by bin")
    return [Grid.of_columns(caption, columns, notes=notes, short_name="Gains")]
