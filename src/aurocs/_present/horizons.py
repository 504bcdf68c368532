"""A censored outcome at each horizon: who is a case by then, and how each score does."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from aurocs._base.results import Estimate
from aurocs._base.text import capital, exact, printable, significant
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Grid, GridColumn, Paragraph, about
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment
from aurocs._evaluation.time_to_event import TimeToEvent
from aurocs._present import intervals, prose
from aurocs._present.section import Context, Section

_SCALED_BRIER = (
    "The scaled Brier score is 1 less the Brier score over that of giving everybody the observed risk, so 0% is no "
    "better than that and 100% is perfect."
)


def each(
    context: Context,
    time: str,
    write: Callable[[Context], Section],
    methods: Callable[[Context], Sequence[str]] | None = None,
) -> Section:
    """A section that holds for one outcome only, written for each horizon in turn.

    `time` names the column. `methods` describes all the horizons at once, where each would word its own differently.
    """
    if len(context.horizons) < 2:
        return write(context)
    parts = {horizon: write(context.at(horizon)) for horizon in context.horizons}
    shown = {horizon: part for horizon, part in parts.items() if part.blocks}
    if not shown:
        return Section()
    blocks: list[Block] = []
    findings = []
    for horizon, part in shown.items():
        when = f"{time} = {exact(horizon)}"
        blocks += [_by(when, block) for block in part.blocks]
        findings += [replace(one, text=f"By {when}: {one.text}") for one in part.findings]
    sentences = [sentence for part in shown.values() for sentence in part.methods]
    return Section(
        title=next(iter(shown.values())).title,
        blocks=_stacked(time, shown) or blocks,
        findings=findings,
        methods=sentences if methods is None else methods(context),
    )


def _stacked(time: str, parts: Mapping[float, Section]) -> list[Block]:
    """One table for all, if each horizon has only a table, and those are headed alike."""
    grids = {horizon: block for horizon, part in parts.items() for block in part.blocks if isinstance(block, Grid)}
    if any(len(part.blocks) > 1 for part in parts.values()) or len(grids) < len(parts):
        return []
    first = next(iter(grids.values()))
    if any(grid.headings != first.headings or grid.notes != first.notes for grid in grids.values()):
        return []
    rows = [[cells.exact(horizon), *row] for horizon, grid in grids.items() for row in grid.rows]
    headings = [f"Horizon ({time})", *first.headings]
    return [replace(first, headings=headings, rows=rows, text_columns=first.text_columns + 1, parts=())]


def _by(when: str, block: Block) -> Block:
    subject = getattr(block, "subject", None)
    return about(f"By {when}" if subject is None else f"{subject}, by {when}", block)


def section(context: Context, time: str) -> Section:
    found = sorted(context.having(lambda model: model.time_to_event), key=lambda pair: pair[0].horizon or 0)
    if not found:
        return Section()
    blocks: list[Block] = [Paragraph([_follow_up(time, found[0][1].median_follow_up)])]
    if len(context.horizons) > 1:
        blocks.append(_states(context, time))
    blocks.append(_table(context, time, found))
    return Section(title="Performance over time", blocks=blocks, methods=_methods([timed for _, timed in found]))


def _follow_up(time: str, median: float | None) -> str:
    if median is None:
        return "The median follow-up cannot be estimated, since too few were censored."
    return f"The median follow-up ({time}) is {significant(median)}."


def _states(context: Context, time: str) -> Grid:
    models = [context.at(horizon).models[0] for horizon in context.horizons]
    counts = [model.description.follow_up for model in models if model.description.follow_up is not None]
    positives, negatives = context.class_headings
    headings = {
        "cases": positives,
        "controls": negatives,
        "competing": "Competing event",
        "censored": "Censored before",
    }
    columns: list[GridColumn] = [(f"Horizon ({time})", list(map(cells.exact, context.horizons)))]
    columns += [
        (heading, [cells.count(getattr(row, state)) for row in counts])
        for state, heading in headings.items()
        if state != "competing" or counts[-1].competing
    ]
    columns.append(("Cumulative incidence", [cells.share(model.observed_rate) for model in models]))
    notes = [f"The cumulative incidence is the {context.estimator} estimate."]
    if counts[-1].competing:
        role = "are left out of" if counts[-1].leaves_out_competing else "count among"
        notes.append(f"Those with a competing event {role} the {context.words.negatives}.")
    return Grid.of_columns(f"The {context.words.cases} at each horizon", columns, notes=notes, short_name="Horizons")


def _table(context: Context, time: str, found: Sequence[tuple[Assessment, TimeToEvent]]) -> Grid:
    interval = prose.interval_heading(context.study.confidence_level)
    concordances = [timed.concordance for _, timed in found]
    columns: list[GridColumn] = [
        (capital(context.words.score), [model.name for model, _ in found]),
        (f"Horizon ({time})", [cells.exact(model.horizon) for model, _ in found]),
        (
            "Observations" if context.study.clusters else "n",
            [cells.count(model.description.size) for model, _ in found],
        ),
        (f"AUC ({interval})", [_estimate(context, model.auc) for model, _ in found]),
        (f"C index ({interval})", [_estimate(context, estimate) for estimate in concordances]),
    ]
    notes = ["The C index is Harrell's, of the events up to the horizon."]
    notes += prose.reasons(
        estimate.reason if estimate else "nobody is known to have outlived an event" for estimate in concordances
    )
    if any(timed.scaled_brier is not None for _, timed in found):
        columns.append(
            (context.restated("Scaled Brier score"), [cells.share(timed.scaled_brier) for _, timed in found])
        )
        notes += [_SCALED_BRIER, *context.restated_notes]
    caption = f"Performance {'at each' if len(context.horizons) > 1 else 'at the'} horizon"
    return Grid.of_columns(caption, columns, text_columns=2, notes=notes, short_name="Performance")


def _estimate(context: Context, estimate: Estimate | None) -> Cell:
    if estimate is None or math.isnan(estimate.value):
        return cells.DASH
    return cells.estimate(estimate.value, estimate.low, estimate.high, context.words.decimals or 4)


def _methods(found: Sequence[TimeToEvent]) -> list[str]:
    used = [timed.concordance.interval_method for timed in found if timed.concordance is not None]
    sentences = [
        "The median follow-up is the reverse Kaplan-Meier estimate, which takes censoring for the event.",
        "The C index is the share of comparable pairs whose events the score puts in order (Harrell, Califf, Pryor, "
        "Lee and Rosati 1982), with the infinitesimal jackknife's variance.",
        *intervals.of_aucs(used, "a C index"),
    ]
    if any(timed.scaled_brier is not None for timed in found):
        sentences.append("The scaled Brier score allows for censoring by the same weights as the AUC.")
    return sentences


def time_name(context: Context, column: str | None) -> str:
    return printable(context.study.renaming.column(column or "time"))
