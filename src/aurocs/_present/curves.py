"""Each score's curve: its figures, its table of thresholds, and the page's explorer."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts.kinds import KINDS
from aurocs._analysis.charts.score_charts import has_axis, is_skewed
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.studies.adjusted import sizes_of, title_of
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.checks import one_of, within_limit
from aurocs._base.choices import PlotKind, ReferenceLines
from aurocs._base.messages import Message, Option
from aurocs._base.table import Table, records, row_count
from aurocs._base.text import capital, level
from aurocs._documents import cells
from aurocs._documents.blocks import WIDE, Block, Chapter, Columns, Document, Explorer, Figure, Grid, Heading, Paragraph
from aurocs._documents.cells import Cell
from aurocs._draw.saving import PICTURES
from aurocs._evaluation.curve_views import CurveBand, explorer_points
from aurocs._evaluation.curves import Curves
from aurocs._evaluation.results import Assessment
from aurocs._present.ranking import adjusted_content
from aurocs._present.section import Context, Section, sizes
from aurocs._present.tables import grid_of
from aurocs._present.write_up import Content, WriteUp

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from aurocs._analysis.comparison.result import Comparison

_SHOWN = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "ppv", "npv", "mcc", "slope")
_INFINITIES = {"inf": "∞", "-inf": "−∞"}
_FIRST_RECALL = 0.02
_RARE = 0.05  # under this prevalence, a ROC curve hides how many of the flagged are false alarms


class CurvesWriteUp(WriteUp[Curves]):
    extra_formats = (".csv", *PICTURES)
    workbook_is_table = True

    def write(self) -> Document:
        return self._document(is_for_readers=False)

    @property
    def saved_document(self) -> Document:
        """A terminal's table keeps the names and values of the .csv file. A reader's has them in words."""
        return self.with_warnings(self._document(is_for_readers=True))

    def _document(self, *, is_for_readers: bool) -> Document:
        blocks: list[Block] = [self.figure()]
        for model, table in zip(self.result.models, self.result.tables, strict=True):
            blocks.append(Heading(_heading(model)))
            if model.adjusted is None:
                remarks = [f"Flagged when {model.name} {_operator(model)} threshold"]
                if model.description.follow_up is not None:
                    remarks.append("tp, fp, fn and tn are estimated shares of all cases")
                blocks.append(Paragraph(["; ".join(remarks)]))
                grid = grid_of(table, f"The thresholds of {model.name}", _SHOWN)
            else:
                grid = grid_of(table, f"The corners of the adjusted curve of {model.name}")
            blocks.append(_in_words(model, table, grid) if is_for_readers else grid)
        return Document(f"The curves of {', '.join(self.result)}", "", [Chapter("curves", "Curves", blocks)])

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        return [Paragraph([_heading(model) for model in self.result.models])] if is_saved else super().printed()

    def content(self) -> Content:
        fix = Message("For that many rows, use ", Option("step"), ", or write a .csv file.")
        for table in self.result.tables:
            within_limit("grid points", row_count(table), fix)
        return self._content([records(table) for table in self.result.tables])

    def printed_content(self, outputs: Sequence[str]) -> Content:
        if not outputs:
            return self.to_dict()
        return self.as_json({**self._content([None] * len(self.result)), "output": outputs[0]})

    def _content(self, tables: Sequence[object]) -> Content:
        models = []
        for model, table in zip(self.result.models, tables, strict=True):
            own = {"operator": _operator(model)} if model.adjusted is None else {"adjusted": adjusted_content(model)}
            auc = {"value": model.curve and model.curve.auc}
            models.append({**model.description.to_dict(), **own, "auc": auc, "table": table})
        return {"models": models, "output": None}

    def table(self) -> Table:
        return self.result.table()

    def figure(self) -> Figure:
        options = self.presentation.plot
        size = KINDS[one_of("kind", options.get("kind", "roc"), KINDS)].frame.size
        return Figure("Each score's curve.", partial(self.result.plot, **options), size)


def _in_words(model: Assessment, table: Table, grid: Grid) -> Grid:
    headings = [capital(name) if name in ("threshold", "slope") else name.upper() for name in grid.headings]
    return replace(grid, headings=headings, rows=_RowsInWords(model, table, grid.rows), widest_rows=None)


@dataclass(frozen=True, eq=False)
class _RowsInWords(Sequence[list[Cell]]):
    """There may be millions, so each is reworded on demand."""

    model: Assessment
    table: Table
    rows: Sequence[Sequence[Cell]]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: Any) -> Any:
        return self._reworded(place, self.rows[place])

    def __iter__(self) -> Iterator[list[Cell]]:
        return starmap(self._reworded, enumerate(self.rows))

    def _reworded(self, place: int, texts: Sequence[Cell]) -> list[Cell]:
        row = [_INFINITIES.get(cells.text_of(cell), cell) for cell in texts]
        if self.model.adjusted is None:
            threshold, tp, fp = (self.table[name].item(place) for name in ("threshold", "tp", "fp"))
            if threshold in (math.inf, -math.inf) and not tp + fp:
                row[0] = "Nobody is flagged"
            else:
                row[0] = _curve(self.model).named.detection_limit(threshold) or row[0]
        return row


def _operator(model: Assessment) -> str:
    return ">=" if model.description.direction == "higher" else "<="


def _heading(model: Assessment) -> str:
    assert model.curve is not None
    if (adjusted := model.adjusted) is None:
        return f"{model.name}: AUC {model.curve.auc:.4f}; {sizes(model.description)}"
    return f"{title_of(adjusted)}: AUC {adjusted.auc:.4f} (pooled {adjusted.pooled_auc:.4f}); {sizes_of(adjusted)}"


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
