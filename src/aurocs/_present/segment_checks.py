"""Each segment of a validation against its own baseline, with the models in one table."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from aurocs._base.table import Table, records, row_count
from aurocs._base.text import exact, level, plural, printable
from aurocs._documents import cells
from aurocs._documents.blocks import PAGE_WIDE, Figure, Grid, GridColumn
from aurocs._evaluation.results import Assessment
from aurocs._present import prose
from aurocs._present.credit_measures import (
    MEASURES,
    NEWS,
    Row,
    breaches_with_values,
    filled,
    key_columns,
    measured,
    p_cell,
    p_clause,
    remarks_on,
    where,
    with_whole_defaults,
)
from aurocs._present.section import Context, Finding, Section, Topic
from aurocs.credit._limits import LightLimits, worst

_METHOD = "Each segment was held against its own rows of the baseline."
_MOST_NAMED = 3
_MOST_READ_AT_A_GLANCE = 12


def added_to(section: Section, context: Context, limits: LightLimits) -> Section:
    """The section on segments, opened by their checks."""
    found = context.having(lambda model: model.segment_checks)
    if not found:
        return section
    has_past = any((table["psi"] >= 0).any() for _, table in found)
    return replace(
        section,
        title=section.title or "Segments",
        blocks=[*_grids(context, found, limits), *_figures(context), *section.blocks],
        findings=[*(finding for each in found for finding in _findings(*each)), *section.findings],
        methods=[*section.methods, _METHOD] if has_past else section.methods,
    )


def _figures(context: Context) -> list[Figure]:
    """For a lender, who otherwise has only the table, where that is too long to show which segments stand out."""
    study = context.study
    return [
        Figure(
            "Each segment's AUC.",
            partial(segments.groups.plot, "auc", confidence_level=study.confidence_level, method=study.method),
            PAGE_WIDE,
            subject=model.name if len(context.models) > 1 else None,
        )
        for model, segments in context.having(lambda model: model.segments)
        if study.audience == "credit" and len(segments.groups) > _MOST_READ_AT_A_GLANCE
    ]


def _rows(table: Table) -> list[Row]:
    """With the Jeffreys p that the light goes by."""
    return [with_whole_defaults(row | {"jeffreys_p_value": row["adjusted_p_value"]}) for row in records(table)]


def _findings(model: Assessment, table: Table) -> list[Finding]:
    rows = _rows(table)
    light = worst(row["light"] for row in rows)
    if light not in ("amber", "red"):
        return []
    lit = [f"{where(row, table.key_columns)} ({breaches_with_values(row)})" for row in rows if row["light"] == light]
    count = f"{len(lit):,} of {plural(row_count(table), 'segment')}"
    text = f"{printable(model.name)} is {light} in {count}: {prose.series(lit, 'and', _MOST_NAMED)}."
    return [Finding(Topic.SEGMENTS, text, NEWS[light])]


def _grids(context: Context, found: Sequence[tuple[Assessment, Table]], limits: LightLimits) -> list[Grid]:
    by = found[0][1].key_columns
    rows = [row for segment in zip(*(_rows(table) for _, table in found), strict=True) for row in segment]
    models = [model.name for model, _ in found] * row_count(found[0][1])
    keys = key_columns(rows, by)
    if len(found) > 1:
        keys.append(("Model", models))

    def initial(heading: str, column: str) -> GridColumn:
        return heading, [MEASURES[column].cell(row[f"earlier_{column}"]) for row in rows]

    volume = filled(
        [
            *measured(rows, "rows", "defaults"),
            initial("Baseline rate", "default_rate"),
            *measured(rows, "default_rate", "pd"),
            ("Adjusted Jeffreys p", [p_cell(row["adjusted_p_value"]) for row in rows]),
        ]
    )
    ginis = [cells.estimate(row["gini"], row["gini_low"], row["gini_high"], 3) for row in rows]
    ranking = filled(
        [
            initial("Baseline Gini", "gini"),
            (f"Gini ({level(context.study.confidence_level)} CI)", ginis),
            *measured(rows, "ks", "change_p_value", "psi"),
            ("Light", [cells.lamp(row["light"]) for row in rows]),
            ("Notes", [remarks_on(row, row["reason"].split("; ")) for row in rows]),
        ]
    )
    names = [", ".join(exact(row[key]) for key in by) for row in rows]
    if len(found) > 1:
        names = [f"{model} in {name}" for model, name in zip(models, names, strict=True)]
    notes = _equality(context, [model for model, _ in found])
    notes += prose.method_notes(names, [row["auc_method"] for row in rows])
    if limits:
        notes.append("A segment's light is its own, and does not count for the model's.")
    of_rates = list(context.weighted_notes)
    if context.study.prevalence is not None:
        of_rates.append("The default rates are those of the sample.")
    each = f"in each segment of {', '.join(by)}"
    return [
        Grid.of_columns(f"Defaults {each}", [*keys, *volume], len(keys), notes=of_rates, short_name="Segment defaults"),
        Grid.of_columns(
            f"Ranking and stability {each}", [*keys, *ranking], len(keys), notes=notes, short_name="Segment checks"
        ),
    ]


def _equality(context: Context, models: Sequence[Assessment]) -> list[str]:
    """Only a lender's report has no other table of the segments, under which this stands."""
    tests = [(model.name, model.segments.homogeneity) for model in models if model.segments is not None]
    outcomes = [
        p_clause(test.p_value) + (f" for {printable(name)}" if len(models) > 1 else "")
        for name, test in tests
        if test is not None and not math.isnan(test.p_value)
    ]
    if context.study.audience != "credit" or not outcomes:
        return []
    return [f"Test that the Gini is the same in every segment: {prose.series(outcomes, 'and', len(outcomes))}."]
