"""`aurocs curve`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import numpy as np
from typer import Option

from aurocs._analysis.charts.kinds import KINDS, KINDS_WITH
from aurocs._analysis.charts.view import View
from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import one_of, within_limit
from aurocs._base.choices import AUCMethod, PlotKind
from aurocs._base.errors import InputError
from aurocs._base.table import Table, records, row_count, text_rows
from aurocs._cli import options
from aurocs._cli.adjusting import Adjusting
from aurocs._cli.adjusting_options import Covariate, Residuals, Strata
from aurocs._cli.files import TimedFiles
from aurocs._cli.pictures import Dpi, FontSize, Height, Picture, Width
from aurocs._cli.renames import Rename, names_from
from aurocs._cli.runner import Output
from aurocs._draw.saving import PICTURES
from aurocs._inputs.renaming import Renaming
from aurocs._report.blocks import Block, Grid, Heading, Paragraph, Passage
from aurocs._report.section import Content
from aurocs._report.sections.description import Description
from aurocs._stats.tally.lookup import grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PRINTED = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "ppv", "npv", "mcc", "slope")
_ROWS_AT_A_TIME = 1000
_MEASURED_ROWS = 2000


def run(
    files: TimedFiles,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .png, .tiff, .svg or .pdf plot, or a .csv of every rate."),
    ] = None,
    step: Annotated[
        float | None, Option(metavar="X", help="A grid from 0 to 1, in place of every observed score.")
    ] = None,
    prevalence: options.Prevalence = None,
    kind: Annotated[str | None, Option(metavar="NAME", help=f"The plot, by default roc: {', '.join(KINDS)}.")] = None,
    band: Annotated[bool, Option("--band", help="A confidence band, for roc, calibration and net_benefit.")] = False,
    log_fpr: Annotated[bool, Option("--log-fpr", help="Draw the FPR on a logarithmic axis.")] = False,
    log_score: Annotated[
        bool, Option("--log-score", help="Draw a skewed score on a logarithmic axis, for scores, ks and rates.")
    ] = False,
    interval: Annotated[bool, Option("--interval", help="Put the AUC's confidence interval in the legend.")] = False,
    confidence_level: Annotated[
        float | None, Option(metavar="P", help="The level of --interval and --band.  [default: 0.95]")
    ] = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="Of --interval: delong (the default), score, logit or newcombe.")
    ] = None,
    clip: Annotated[
        float | None, Option(metavar="X", help="For the smooth calibration curve, keep risks this far from 0 and 1.")
    ] = None,
    rename: Rename = None,
    width: Width = None,
    height: Height = None,
    dpi: Dpi = None,
    font_size: FontSize = None,
    strata: Strata = None,
    covariate: Covariate = None,
    distribution: Residuals = None,
) -> Output:
    """Print the counts and rates at every threshold, or draw the curve.

    \b
    Examples:
      aurocs curve scores.csv --label y --score p --step 0.01
      aurocs curve scores.csv --label y --score p --band -o roc.png
      aurocs curve scores.csv --label y --score old --score new --kind pr -o pr.svg
      aurocs curve scores.csv --label y --score p --interval --width 85mm --dpi 600 -o roc.tiff
    """
    if output is not None:
        files.check_output(output, (*PICTURES, ".csv"))
    picture = Picture.if_asked(output, width, height, dpi, font_size)
    view = View(
        band=band or None,
        interval=interval,
        confidence_level=confidence_level,
        method=cast(AUCMethod | None, method),
        clip=clip,
        log_fpr=log_fpr,
        log_score=log_score,
    )
    if picture is None:
        options.refuse_with("without a plot in -o", kind=kind, **view.given())
    else:
        options.refuse_with("on a plot", step=step)
        view = _checked_view(kind or "roc", view, len(files.score))
    if adjusting := Adjusting.if_asked(strata, covariate, distribution):
        adjusting.refuse(step=step, prevalence=prevalence, kind=None if kind == "roc" else kind, rename=rename)
        adjusting.refuse(band=band, log_fpr=log_fpr, method=method)
        return adjusting.curves(files, output, picture, view)
    if step is not None:
        grid(step)
    with files.extract() as extract:
        samples = list(extract.samples())
    renaming = Renaming.checked(names_from(rename, [files.label, *files.score]), samples)
    curves = [curve_of(sample, sample.scores[0]) for sample in map(renaming.sample, samples)]
    if prevalence is not None:
        curves = [curve.with_prevalence(prevalence) for curve in curves]
    if output is None:
        return _printed(curves, [curve.table(step=step) for curve in curves])
    if picture is not None:
        kind = kind or "roc"
        positives, negatives = renaming.class_names(samples[0])
        if kind in KINDS_WITH["class_names"] and (positives or negatives):
            view = replace(view, class_names=(positives or "Positives", negatives or "Negatives"))
        picture.save(KINDS[kind].frame.size, partial(_draw, curves, kind, view))
    else:
        _stacked(curves, [curve.table(step=step) for curve in curves]).to_csv(output)
    return Output(
        lambda: {"models": [_content(curve, None) for curve in curves], "output": str(output)},
        lambda: [*map(_heading, curves), Paragraph([f"Wrote {output}"])],
    )


def _printed(curves: list[ROC], tables: list[Table]) -> Output:
    return Output(
        lambda: {"models": list(map(_content, curves, tables)), "output": None},
        lambda: map(_passage, curves, tables),
    )


def _operator(curve: ROC) -> str:
    return ">=" if curve.direction == "higher" else "<="


def _content(curve: ROC, table: Table | None) -> Content:
    if table is not None:
        within_limit("grid points", row_count(table), "For that many rows, use --step, or -o with a .csv file.")
    return {
        **Description.of(curve).content(),
        "operator": _operator(curve),
        "auc": {"value": curve.auc},
        "table": None if table is None else records(table),
    }


def _heading(curve: ROC) -> Block:
    description = Description.of(curve)
    return Heading(f"{description.name}: AUC {curve.auc:.4f}; {description.sizes()}")


def _passage(curve: ROC, table: Table) -> Block:
    """There may be millions of rows, so they are put into words only as they are printed."""
    count = row_count(table)
    batches = (range(first, min(first + _ROWS_AT_A_TIME, count)) for first in range(0, count, _ROWS_AT_A_TIME))
    rows = (row for batch in batches for row in text_rows(table, batch, _PRINTED))
    measured = np.unique(np.linspace(0, count - 1, _MEASURED_ROWS).astype(int)).tolist()
    rule = f"Flagged when {Description.of(curve).name} {_operator(curve)} threshold"
    grid = Grid("Every threshold", _PRINTED, rows, text_columns=0, widest_rows=text_rows(table, measured, _PRINTED))
    return Passage([_heading(curve), Paragraph([rule]), grid])


def _stacked(curves: list[ROC], tables: list[Table]) -> Table:
    sizes = [row_count(table) for table in tables]
    columns = {
        "score": np.repeat(np.array([Description.of(curve).name for curve in curves], object), sizes),
        "operator": np.repeat(np.array([_operator(curve) for curve in curves], object), sizes),
    }
    return Table(columns | {name: np.concatenate([table[name] for table in tables]) for name in tables[0]})


def _checked_view(kind: str, view: View, scores: int) -> View:
    one_of("kind", kind, KINDS)
    if scores > 1 and not KINDS[kind].overlays:
        raise InputError(f"--kind {kind} draws one score. Give one --score.")
    lacking = {name: value for name, value in view.given().items() if kind not in KINDS_WITH.get(name, KINDS)}
    options.refuse_with(f"on --kind {kind}", **lacking)
    if kind == "calibration" and scores > 1 and not view.band:  # two fits of each score would crowd the plot
        view = replace(view, band=False)
    view.check(kind)
    return view


def _draw(curves: list[ROC], kind: str, view: View, *, ax: "Axes") -> None:
    is_resampled = kind == "roc" and view.band
    for curve in curves:
        curve.plot(
            cast(PlotKind, kind),
            ax=ax,
            band=curve.bootstrap(confidence_level=view.level).band() if is_resampled else view.band,
            interval=view.interval,
            confidence_level=None if is_resampled and not view.interval else view.confidence_level,
            method=view.method,
            clip=view.clip,
            log_fpr=view.log_fpr,
            log_score=view.log_score,
            class_names=view.class_names,
        )
