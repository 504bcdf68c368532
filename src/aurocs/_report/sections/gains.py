"""Capture and lift, by bins of the score."""

from aurocs._analysis.curve.roc import ROC
from aurocs._base.table import Table, records
from aurocs._report import cells
from aurocs._report.blocks import Block, Grid, Paragraph
from aurocs._report.section import Section
from aurocs._report.study import Study

_INTRODUCTION = (
    "Cases in about ten bins, the most suspect first. Tied scores stay together, so the bins can be fewer and uneven."
)


def section(study: Study) -> Section:
    gains = [(score.curve, score.curve.gains()) for score in study.scores]
    return Section(
        title="Gains",
        blocks=[Paragraph([_INTRODUCTION]), *study.under_names(gains, lambda each: _blocks(*each))],
        score_content=[{"gains": records(table)} for _, table in gains],
    )


def _blocks(curve: ROC, gains: Table) -> list[Block]:
    headings = ["Bin", "Up to" if curve.direction == "lower" else "Down to", "Cases", "Positives", "Positive rate"]
    headings += ["Lift", "Flagged so far", "Caught so far", "Lift so far", "KS"]
    rows = [
        [
            cells.exact(row["bin"]),
            cells.exact(row["threshold"]),
            cells.count(row["rows"]),
            cells.count(row["positives"]),
            cells.share(row["positive_rate"]),
            cells.decimal(row["lift"], 2),
            cells.share(row["flag_rate"]),
            cells.share(row["capture"]),
            cells.decimal(row["cumulative_lift"], 2),
            cells.decimal(row["ks"], 3),
        ]
        for row in records(gains)
    ]
    return [Grid("Gains", headings, rows)]
