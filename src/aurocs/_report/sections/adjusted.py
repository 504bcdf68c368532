"""AUCs that are adjusted for covariates, as `aurocs auc` and `aurocs curve` print them."""

from collections.abc import Sequence
from typing import NamedTuple

from aurocs._analysis.studies.adjusted import AdjustedROC, sizes_of, title_of
from aurocs._base.results import Estimate
from aurocs._base.table import text_rows
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Grid, Heading, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content

_HOW = {
    "strata": "Each positive meets only the negatives of its own stratum, and strata count by their positives.",
    "empirical": "Each score is taken less what a linear model, fitted on the negatives, expects of it.",
    "normal": "Each score is placed in a normal linear model, fitted on the negatives.",
}


class Adjusted(NamedTuple):
    curve: AdjustedROC
    auc: Estimate


def content(curve: AdjustedROC, auc: Estimate | None = None) -> Content:
    return {
        "adjustment": curve.adjustment,
        "adjusted_for": list(curve.adjusted_for),
        "coefficients": [{"term": term, "value": value} for term, value in (curve.coefficients or {}).items()],
        "auc": {"value": curve.auc} if auc is None else auc.to_dict(),
    }


def printed(results: Sequence[Adjusted]) -> Block:
    first = results[0]
    headings = ["Score", "Adjusted AUC", prose.interval_heading(first.auc.confidence_level, first.auc.method)]
    rows: list[list[Cell]] = [
        [str(curve.name), cells.decimal(auc.value), cells.interval(auc.low, auc.high)] for curve, auc in results
    ]
    remarks = [_HOW[first.curve.adjustment]]
    for curve, _ in results:
        if curve.coefficients is not None:
            terms = ", ".join(f"{name} {value:.4g}" for name, value in curve.coefficients.items())
            remarks.append(f"The model of {curve.name}: {terms}.")
    heading = Heading(f"Adjusted for {', '.join(first.curve.adjusted_for)}")
    return Passage([heading, Grid("The adjusted AUCs", headings, rows), Paragraph(remarks)])


def printed_curve(curve: AdjustedROC, *, with_points: bool) -> Block:
    """As `aurocs curve` prints it."""
    areas = f"AUC {curve.auc:.4f} (pooled {curve.pooled_auc:.4f})"
    blocks: list[Block] = [Heading(f"{title_of(curve)}: {areas}; {sizes_of(curve)}")]
    if with_points:
        rows = text_rows(curve.table(), range(curve.fpr.size))
        blocks.append(Grid("The adjusted curve's corners", list(curve.table()), rows, text_columns=0))
    return Passage(blocks)
