"""The table of thresholds, or a plot."""

from pathlib import Path
from typing import Annotated, cast

import numpy as np
from typer import Option

from aurocs._analysis.charts.kinds import KINDS
from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import one_of, within_limit
from aurocs._base.choices import PlotKind
from aurocs._base.errors import InputError
from aurocs._base.table import Table, records, row_count, text_rows
from aurocs._cli import options
from aurocs._cli.files import TimedFiles
from aurocs._cli.runner import Output
from aurocs._report.blocks import Block, Grid, Heading, Paragraph, Passage
from aurocs._report.section import Content
from aurocs._report.sections.description import Description
from aurocs._stats.tally.lookup import grid

_PICTURES = (".png", ".svg", ".pdf")
_PRINTED = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "ppv", "npv", "mcc", "slope")
_ROWS_AT_A_TIME = 1000
_MEASURED_ROWS = 2000


def run(
    files: TimedFiles,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf plot, or a .csv table with every rate."),
    ] = None,
    step: Annotated[
        float | None, Option(metavar="X", help="A grid from 0 to 1, in place of every observed score.")
    ] = None,
    prevalence: options.Prevalence = None,
    kind: Annotated[str | None, Option(metavar="NAME", help=f"The plot, by default roc: {', '.join(KINDS)}.")] = None,
    band: Annotated[bool, Option("--band", help="Draw a 95% simultaneous bootstrap band.")] = False,
    log_fpr: Annotated[bool, Option("--log-fpr", help="Draw the FPR on a logarithmic axis.")] = False,
) -> Output:
    """Print the counts and rates at every threshold, or draw the curve.

    \b
    Examples:
      aurocs curve scores.csv --label y --score p --step 0.01
      aurocs curve scores.csv --label y --score p --band -o roc.png
      aurocs curve scores.csv --label y --score old --score new --kind pr -o pr.svg
    """
    is_picture = output is not None and files.check_output(output, (*_PICTURES, ".csv")) in _PICTURES
    if is_picture:
        options.refuse_with("on a plot", step=step)
    else:
        options.refuse_with("without a plot in -o", kind=kind, band=band, log_fpr=log_fpr)
    if step is not None:
        grid(step)
    with files.extract() as extract:
        samples = list(extract.samples())
    curves = [curve_of(sample, sample.scores[0]) for sample in samples]
    if prevalence is not None:
        curves = [curve.with_prevalence(prevalence) for curve in curves]
    if output is None:
        return _printed(curves, [curve.table(step=step) for curve in curves])
    if is_picture:
        _draw(curves, output, kind or "roc", band, log_fpr)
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


def _draw(curves: list[ROC], output: Path, kind: str, band: bool, log_fpr: bool) -> None:
    from aurocs._draw import canvas

    one_of("kind", kind, KINDS)
    if len(curves) > 1 and not KINDS[kind].overlays:
        raise InputError(f"--kind {kind} draws one score. Give one --score.")
    if kind != "roc":
        options.refuse_with(f"on --kind {kind}", band=band, log_fpr=log_fpr)
    ax = canvas.offscreen(KINDS[kind].frame.size)
    for curve in curves:
        curve.plot(cast(PlotKind, kind), ax=ax, band=curve.bootstrap().band() if band else None, log_fpr=log_fpr)
    canvas.save(ax, output)
