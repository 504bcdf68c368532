"""The metric that was asked for besides the AUC: for each score, and in each group."""

from collections.abc import Sequence

from aurocs._analysis.curve.ranking import MetricEstimate
from aurocs._base.table import Table
from aurocs._base.text import capital, exact, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Grid, GridColumn
from aurocs._present import intervals, prose
from aurocs._present.section import Context, Section


def section(context: Context) -> Section:
    found = [(model.name, metric) for model, metric in context.having(lambda model: model.metric)]
    first = found[0][1]
    blocks: list[Block] = [_of_scores(context, found)]
    methods = [metric.method for _, metric in found]
    for name, metric in found:
        for table in metric.groups:
            blocks.append(_of_groups(context, name, metric, table))
            methods += table["method"].tolist()
    return Section(
        title=capital(first.description), blocks=blocks, methods=intervals.of_metric(methods, first.description)
    )


def _of_scores(context: Context, found: Sequence[tuple[str, MetricEstimate]]) -> Grid:
    names, metrics = [name for name, _ in found], [metric for _, metric in found]
    methods, first = [metric.method for metric in metrics], metrics[0]
    columns = [
        ("Score", names),
        *prose.estimate_columns(capital(first.description), metrics, context.study.confidence_level, methods),
    ]
    notes = [] if first.higher_is_better else ["Lower is better."]
    notes += prose.estimate_notes(names, metrics)
    return Grid.of_columns(f"Each score's {first.description}", columns, notes=notes, short_name="Metric")


def _of_groups(context: Context, score: str, metric: MetricEstimate, table: Table) -> Grid:
    keys = [[exact(value) for value in table[key].tolist()] for key in table.key_columns]
    methods = table["method"].tolist()
    rows = zip(table["low"], table["high"], table["reason"], strict=True)
    columns: list[GridColumn] = [
        ("Score", [score] * len(methods)),
        *zip(table.key_columns, keys, strict=True),
        (capital(metric.description), [cells.decimal(value) for value in table[metric.name].tolist()]),
        (
            prose.interval_heading(context.study.confidence_level, methods),
            [reason or cells.interval(low, high) for low, high, reason in rows],
        ),
    ]
    notes = prose.method_notes([", ".join(key) for key in zip(*keys, strict=True)], methods)
    caption = f"The {metric.description} by {printable(', '.join(table.key_columns))}"
    return Grid.of_columns(caption, columns, 1 + len(keys), notes=notes, short_name="Metric by group")
