"""Who changes sides when a lender moves from one score to another at the same approval rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.studies.decisions import decisions_at
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.errors import warn
from aurocs._base.results import plain
from aurocs._base.table import Table, records
from aurocs._base.text import amount, percent, printable
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._report import cells
from aurocs._report.blocks import Block, Grid, Heading, Paragraph
from aurocs._report.section import Content
from aurocs._report.sections import credit_cells
from aurocs.credit._strategy import approval_rate, matched_cutoffs

METHOD = (
    "A swap set holds two scores at the cut-offs whose approval rates agree as closely as their ties allow, and "
    "counts the rows as sampled."
)
_HEADINGS = ("Set", "Accounts", "Share", "Defaults", "Bad rate")
_SAME_RATE = 0.005  # a wider gap in approval would by itself move the bad rate visibly


@dataclass(frozen=True)
class SwapSet:
    names: tuple[str, str]
    points: tuple[OperatingPoint, OperatingPoint]
    table: Table  # as `DecisionComparison.swaps` gives it

    @classmethod
    def of(cls, sample: Sample, scores: Sequence[Scores], curves: Sequence[ROC], threshold: Any) -> Self:
        """Of two scores and their curves as sampled, at about the approval rate of the first's `threshold`."""
        first, second = curves
        points = matched_cutoffs(first, second, approval_rate(first.at(threshold)))
        decisions = decisions_at(replace(sample, scores=list(scores)), [point.threshold for point in points])
        return cls((decisions.first, decisions.second), points, decisions.swaps())

    def content(self) -> Content:
        models = [
            {
                "name": name,
                "rule": point.rule,
                "threshold": plain(point.threshold),
                "approval_rate": approval_rate(point),
                "bad_rate": point.false_omission_rate,
            }
            for name, point in zip(self.names, self.points, strict=True)
        ]
        swaps = [{**row, "rows": row["positives"] + row["negatives"]} for row in records(self.table)]
        return {"first": models[0], "second": models[1], "swaps": swaps}

    def verdict(self) -> str:
        old, new = map(printable, self.names)
        before, after = self.points
        if math.isnan(before.false_omission_rate) or math.isnan(after.false_omission_rate):
            return f"At the nearest cut-offs, {old} or {new} approves nobody, so their bad rates cannot be compared."
        if abs(before.flag_rate - after.flag_rate) <= _SAME_RATE:
            opening = f"At an approval rate of {percent(approval_rate(before))}"
        else:
            rates = f"{percent(approval_rate(before))} and {percent(approval_rate(after))}"
            opening = f"At approval rates of {rates}, the closest that their ties allow"
        return (
            f"{opening}, the bad rate is {credit_cells.rate(before.false_omission_rate).text} under {old} and "
            f"{credit_cells.rate(after.false_omission_rate).text} under {new}."
        )

    def blocks(self) -> list[Block]:
        old, new = self.names
        by_flags = {row["flagged_by"]: row for row in records(self.table)}
        sets = {
            "Accepted by both": by_flags["neither"],
            f"Swapped in: accepted by {new} only": by_flags["first only"],
            f"Swapped out: accepted by {old} only": by_flags["second only"],
            "Rejected by both": by_flags["both"],
        }
        rows = [
            [
                name,
                cells.count(row["positives"] + row["negatives"]),
                cells.share(row["share"]),
                cells.count(row["positives"]),
                credit_cells.known(credit_cells.rate, row["positive_rate"]),
            ]
            for name, row in sets.items()
        ]
        moves = (
            f"Rejecting {self.points[1].rule} in place of {self.points[0].rule} lets in "
            f"{amount(by_flags['first only']['positives'])} defaults and keeps out "
            f"{amount(by_flags['second only']['positives'])}."
        )
        return [
            Heading(f"Swap set: from {old} to {new}"),
            Paragraph([self.verdict(), moves]),
            Grid(f"The swap set from {old} to {new}", _HEADINGS, rows, short_name="Swap set"),
        ]


def swap_sets(sample: Sample, curves: Sequence[ROC], threshold: Any) -> list[SwapSet]:
    """From the first score to each other one. The curves are as sampled, and `threshold` is the first's."""
    if len(curves) > 1 and sample.design.follow_up is not None:
        warn("There is no swap set, because under censoring not every account's outcome is known.")
        return []
    return [
        SwapSet.of(sample, [sample.scores[0], scores], [curves[0], curve], threshold)
        for scores, curve in zip(sample.scores[1:], curves[1:], strict=True)
    ]
