"""The figures of a report's curves, and the page's explorer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts.score_charts import has_axis, is_skewed
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.choices import PlotKind, ReferenceLines
from aurocs._base.text import level
from aurocs._documents.blocks import WIDE, Columns, Explorer, Figure
from aurocs._evaluation.curve_views import CurveBand, explorer_points
from aurocs._evaluation.results import Assessment
from aurocs._present.section import Context, Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from aurocs._analysis.comparison.result import Comparison

_FIRST_RECALL = 0.02
_RARE = 0.05  # under this prevalence, a ROC curve hides how many of the flagged are false alarms


def section(context: Context, comparisons: Iterable["Comparison | None"] = ()) -> Section:
    """Several scores share each plot. Their bands are left off, since they say nothing of a paired difference."""
    found = context.having(lambda model: model.band)
    if not found:
        return Section()
    models = [model for model, _ in found]
    band = found[0][1] if len(found) == 1 else None
    words, audience = context.words, context.study.audience
    caption = f"ROC curve: {words.roc_caption}."
    if band is not None and band.coarsened_to:
        caption += " The band comes from a coarsened curve."
    x_label, y_label = words.roc_axes
    draw_roc = partial(_overlay, context, models, "roc", **_legend_options(context))
    figures = [Figure(caption, partial(draw_roc, band=band and band.points), x_label=x_label, y_label=y_label)]
    if audience != "clinical":
        figures.append(_cap(context, models))
    if audience is None or (audience == "credit" and len(models) == 1):
        figures += [figure for model in models for figure in _along_score(context, model)]
    disagreements = [each for comparison in comparisons if comparison for each in comparison.disagreements or ()]
    is_rare = min(_curve(model).prevalence for model in models) < _RARE
    if is_rare or any(each.average_precision for each in disagreements):
        figures.append(_precision(context, models))
    if len(models) > 1 and (audience is None or any(each.along_curve for each in disagreements)):
        caption = f"The ROC curves, with the strictest {words.threshold}s spread out."
        draw = partial(_overlay, context, models, "roc", log_fpr=True)
        figures.append(Figure(caption, draw, x_label=f"{x_label}, on a log scale", y_label=y_label))
    methods = [] if band is None else [_band_method(context, band)]
    return Section(title="Curves", blocks=[Columns(figures)], methods=methods)


def _legend_options(context: Context) -> Mapping[str, Any]:
    """The options of a ROC plot that give each AUC its interval, as a paper's figure does."""
    study = context.study
    if study.audience is None:
        return {}
    return {"interval": True, "confidence_level": study.confidence_level, "method": study.method, "sizes": True}


def _curve(model: Assessment) -> ROC:
    assert model.curve is not None
    return model.curve


def _points(context: Context, model: Assessment) -> list[OperatingPoint]:
    return [decision.point for decision in model.decisions] if "threshold" in context.sections else []


def _overlay(context: Context, models: Sequence[Assessment], kind: PlotKind, *, ax: "Axes", **options: Any) -> None:
    lines: ReferenceLines = "all" if context.study.audience is None else "chance"
    for model in models:
        label, points = context.name_of(model), _points(context, model)
        _curve(model).plot(kind, ax=ax, label=label, points=points, reference_lines=lines, **options)


def _cap(context: Context, models: Sequence[Assessment]) -> Figure:
    words = context.words
    return Figure(
        context.restated_caption(
            f"CAP curve: the {words.positives} caught as more of all {words.cases} are {words.flagged}. "
            "Its accuracy ratio is the Gini coefficient."
        ),
        partial(_overlay, context, models, "cap"),
        x_label=f"Share of all {words.cases} {words.flagged}",
        y_label=f"Share of {words.positives} captured",
    )


def _precision(context: Context, models: Sequence[Assessment]) -> Figure:
    words = context.words
    caption = (
        f"Precision and recall: the share of {words.positives} among those {words.flagged}, as more of the "
        f"{words.positives} are caught."
    )
    x_label, y_label = words.pr_axes
    draw = partial(_draw_precision, context, models)
    return Figure(context.restated_caption(caption), draw, x_label=x_label, y_label=y_label)


def _draw_precision(context: Context, models: Sequence[Assessment], *, ax: "Axes") -> None:
    """A rare event's curve may lie along the foot of the plot, so the axis ends just above it."""
    _overlay(context, models, "pr", ax=ax)
    # The first few cases swing wildly, and would flatten the rest.
    settled = [y for line in ax.lines for x, y in np.asarray(line.get_xydata()).tolist() if x >= _FIRST_RECALL]
    if (top := 1.2 * max(settled)) < 1:
        ax.set_aspect("auto")
        ax.set_box_aspect(1)
        ax.set_ylim(-0.02 * top, top)


def _along_score(context: Context, model: Assessment) -> list[Figure]:
    curve, words = _curve(model), context.words
    if not has_axis(curve.tally):
        return []
    suits_log_axis = curve.named.grades is None and is_skewed(curve.tally)
    draw = partial(curve.plot, log_score=suits_log_axis, class_names=context.class_headings)
    caption = f"The distribution of {context.name_of(model)} among {words.positives} and among {words.negatives}."
    distributions = Figure(caption, partial(draw, "scores", points=_points(context, model)), WIDE)
    if len(context.models) > 1:
        return [distributions]
    caption = f"KS: the largest gap between the shares of {words.positives} and of {words.negatives} {words.flagged}."
    return [Figure(caption, partial(draw, "ks"), WIDE, y_label=f"Share of the class {words.flagged}"), distributions]


def _band_method(context: Context, band: CurveBand) -> str:
    if band.points is None:
        return "No confidence band is drawn, since resampling this many weighted or clustered rows takes too long."
    kind = f"{level(context.study.confidence_level)} simultaneous band of fixed width (after Campbell 1994)"
    if band.points.method != "bootstrap":
        return (
            f"Where the classes overlap too little to resample, the band around a ROC curve is a {kind}, from "
            "Kolmogorov's distribution."
        )
    unit = "whole clusters" if context.study.clusters else "all the rows" if context.is_censored else "each class"
    sentence = (
        f"The band around a ROC curve is a {kind}, from {band.replicates:,} "
        f"bootstrap resamples of {unit} with seed {band.seed}."
    )
    if band.coarsened_to:
        sentence += f" It comes from the curve coarsened to at most {band.coarsened_to:,} points."
    return sentence


def explorer_section(context: Context) -> Section:
    curves = [
        partial(_explored, curve, model.decision.point if model.decision else None)
        for model, curve in context.having(lambda model: model.curve)
    ]
    study = context.study
    explorer = Explorer(curves, study.prevalence, study.costs or (1, 1), asdict(context.words), context.is_censored)
    return Section(title=f"Explore other {context.words.threshold}s", blocks=[explorer] if curves else [])


def _explored(curve: ROC, chosen: OperatingPoint | None) -> Mapping[str, object]:
    return explorer_points(curve, chosen)._asdict()
