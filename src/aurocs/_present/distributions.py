"""Each score's median and quartiles in each class, and its box plot."""

import math
from functools import partial

from aurocs._analysis.charts.score_charts import has_axis, is_skewed
from aurocs._base.text import capital, exact, significant
from aurocs._base.types import Threshold
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Columns, Figure, Grid, GridColumn
from aurocs._evaluation.distributions import Quartiles
from aurocs._evaluation.results import Assessment
from aurocs._present.section import Context, Section

_SIZE = (4.4, 3.2)
_CAPTION = (
    "The values in each class. A box spans the quartiles, with a bar at the median, and its whiskers reach the last "
    "values within 1.5 times its length."
)


def section(context: Context) -> Section:
    found = context.having(lambda model: model.distribution)
    if not found:
        return Section()
    words = context.words
    columns: list[GridColumn] = [(capital(words.score), [context.name_of(model) for model, _ in found])]
    by_class = [each.positives for _, each in found], [each.negatives for _, each in found]
    for heading, quartiles in zip(context.class_headings, by_class, strict=True):
        columns.append((f"{heading}, n", [cells.count(each.size) for each in quartiles]))
        columns.append((f"{heading}, median (quartiles)", list(map(_cell, quartiles))))
    notes = []
    if context.is_censored:
        notes.append("Those censored before the horizon are in neither class, and the others are weighted for them.")
    elif context.study.has_weights:
        notes.append("The medians and quartiles are weighted.")
    if context.study.clusters:
        notes.append(f"Each n counts observations, which come from {context.study.clusters:,} {words.cases} in all.")
    caption = f"The values among {words.positives} and among {words.negatives}"
    blocks: list[Block] = [Grid.of_columns(caption, columns, notes=notes, short_name="Distributions")]
    # A risk's spread is shown under its calibration curve.
    drawn = [model for model, _ in found if model.probability is None]
    if figures := [figure for model in drawn if (figure := _figure(context, model))]:
        blocks.append(Columns(figures))
    return Section(title="Distributions", blocks=blocks)


def _cell(quartiles: Quartiles) -> str:
    return f"{_value(quartiles.median)} ({_value(quartiles.lower)} to {_value(quartiles.upper)})"


def _value(value: Threshold) -> str:
    if not isinstance(value, float):
        return exact(value)
    if math.isinf(value):
        return cells.decimal(value).text
    return significant(value)


def _figure(context: Context, model: Assessment) -> Figure | None:
    curve = model.curve
    if curve is None or not has_axis(curve.tally):
        return None
    draw = partial(
        curve.plot,
        "box",
        points=[decision.point for decision in model.decisions] if "threshold" in context.sections else None,
        log_score=curve.named.grades is None and is_skewed(curve.tally),
        class_names=context.class_headings,
        sizes=True,
    )
    return Figure(_CAPTION, draw, _SIZE, subject=context.name_of(model))
