"""The table of thresholds, or a plot."""

from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.table import Table, records, row_count, text_rows
from aurocs._cli import options, terminal
from aurocs._cli.files import Files
from aurocs._cli.runner import Outcome
from aurocs._report import entries, prose
from aurocs._report.entries import Entry
from aurocs._stats.tally.lookup import grid

_PICTURES = (".png", ".svg", ".pdf")
_PRINTED = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "ppv", "npv", "mcc", "slope")
_KINDS = "roc (the default), pr, cap, ks, lift, det, rates, scores, calibration or net_benefit"


def run(
    files: Files,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf plot, or a .csv table with every rate."),
    ] = None,
    step: Annotated[
        float | None, Option(metavar="X", help="A grid from 0 to 1, in place of every observed score.")
    ] = None,
    prevalence: options.Prevalence = None,
    kind: Annotated[str | None, Option(metavar="NAME", help=f"The plot: {_KINDS}.")] = None,
    band: Annotated[bool, Option("--band", help="Draw a 95% simultaneous bootstrap band.")] = False,
    log_fpr: Annotated[bool, Option("--log-fpr", help="Draw the FPR on a logarithmic axis.")] = False,
) -> Outcome:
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
    curves = curves if prevalence is None else [curve.with_prevalence(prevalence) for curve in curves]
    tables = [] if is_picture else [curve.table(step=step) for curve in curves]
    if output is not None and is_picture:
        _draw(curves, output, kind or "roc", band, log_fpr)
    elif output is not None:
        _stacked(curves, tables).to_csv(output)

    def content() -> Entry:
        models = [_entry(curve) for curve in curves]
        for model, table in zip(models, () if output else tables, strict=False):
            within_limit("grid points", row_count(table), "For that many rows, use --step, or -o with a .csv file.")
            model["table"] = records(table)
        return {"models": models, "output": output and str(output)}

    def show() -> None:
        for index, model in enumerate(map(_entry, curves)):
            terminal.say(*[""] * (index > 0 and not output))
            terminal.heading(f"{model['name']}: AUC {model['auc']['value']:.4f}; {prose.sizes(model)}")
            if output is None:
                terminal.say(f"Flagged when {model['name']} {model['operator']} threshold")
                _print(tables[index])
        terminal.say(*[f"Wrote {output}"] * bool(output))

    return Outcome(content, show)


def _entry(curve: ROC) -> Entry:
    operator = ">=" if curve.direction == "higher" else "<="
    return entries.description_of(curve) | {"operator": operator, "auc": {"value": curve.auc}, "table": None}


def _print(table: Table) -> None:
    shown, rows = Table({name: table[name] for name in _PRINTED}), row_count(table)
    blocks = (text_rows(shown, range(first, min(first + 1000, rows))) for first in range(0, rows, 1000))
    sampled = np.unique(np.linspace(0, rows - 1, 2000).astype(int)).tolist()
    terminal.table(
        _PRINTED, (row for block in blocks for row in block), text_columns=0, widest=text_rows(shown, sampled)
    )


def _stacked(curves: list[ROC], tables: list[Table]) -> Table:
    sizes, described = [row_count(table) for table in tables], list(map(_entry, curves))
    names = {
        key: np.repeat(np.array([each[field] for each in described], object), sizes)
        for key, field in (("score", "name"), ("operator", "operator"))
    }
    return Table(names | {name: np.concatenate([table[name] for table in tables]) for name in tables[0]})


def _draw(curves: list[ROC], output: Path, kind: str, band: bool, log_fpr: bool) -> None:
    from aurocs._analysis.charts.curve_charts import OVERLAID_KINDS
    from aurocs._draw import canvas
    from aurocs._draw.kinds import KINDS

    if len(curves) > 1 and kind in KINDS and kind not in OVERLAID_KINDS:
        raise InputError(f"--kind {kind} draws one score. Give one --score.")
    if kind != "roc":
        options.refuse_with(f"on --kind {kind}", band=band, log_fpr=log_fpr)
    ax = canvas.offscreen(canvas.SQUARE if KINDS.get(kind, KINDS["roc"]).square else canvas.WIDE)
    for curve in curves:
        curve.plot(kind, ax=ax, band=curve.bootstrap().band() if band else None, log_fpr=log_fpr)
    canvas.save(ax, output)
