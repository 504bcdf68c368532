"""Each grade's PD against its defaults."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.table import records, row_count
from aurocs._base.text import exact, level, plural, printable
from aurocs._base.types import Array
from aurocs._inputs.column import Column
from aurocs._inputs.sample import Design, Sample
from aurocs._inputs.scores import Scores
from aurocs._report import cells, prose
from aurocs._report.blocks import PAGE_WIDE, Block, Figure, Grid, Heading, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections import credit_cells
from aurocs._report.study import StudiedScore, Study
from aurocs.credit import GradeTable
from aurocs.credit._grades import tabulate_grades
from aurocs.credit._grading import grading
from aurocs.credit._limits import Limits
from aurocs.credit._options import checked_bins

_METHOD = (
    "Each grade's PD, and the portfolio's, was back-tested by the one-sided Jeffreys test of the European Central "
    "Bank (2019), which takes defaults as independent. Its p-values are not adjusted for the number of grades. "
    "Observed default rates have the Jeffreys intervals that go with the test (Brown, Cai and DasGupta 2001)."
)
_AS_SAMPLED = "The back-test counts the defaults as sampled, so it does not hold if either class was oversampled."


@dataclass(frozen=True)
class Backtest:
    name: str
    pd_name: str
    table: GradeTable
    graded_by: str  # "score", "pd" or "bands"
    ranges: Sequence[str]  # of the bands
    confidence_level: float  # of the one-sided test

    @classmethod
    def of(cls, sample: Sample, scores: Scores, pds: Column, confidence_level: float, bins: int | Array = 10) -> Self:
        if obstacle := _obstacle(sample.design):
            raise InputError(
                Option("pd"),
                f" does not work with {obstacle}, because the Jeffreys test counts independent obligors whose "
                "outcomes are all known. Give one row for each such obligor, or leave out the PDs.",
            )
        grades, source, ranges = grading(scores, pds.values, sample.design, bins)
        table = tabulate_grades(sample, grades, pds.values, _two_sided(confidence_level), "jeffreys")
        return cls(scores.name or "score", pds.name or "pd", table, source, ranges, confidence_level)

    @property
    def unit(self) -> str:
        return "band" if self.graded_by == "bands" else "grade"

    def _rows(self) -> list[dict[str, Any]]:
        ranges: Sequence[str | None] = self.ranges or [None] * row_count(self.table)
        return [{**row, "range": scores} for row, scores in zip(records(self.table), ranges, strict=True)]

    def content(self) -> Content:
        return {
            "pd": self.pd_name,
            "graded_by": self.graded_by,
            "confidence_level": _two_sided(self.confidence_level),
            "grades": self._rows(),
            "portfolio": self.table.portfolio.to_dict(),
        }

    def verdict(self) -> str:
        whole = self.table.portfolio
        alpha = 1 - self.confidence_level
        overall = "is too low" if self._is_too_low(whole) else "is not shown to be too low"
        sentence = (
            f"The mean PD of {printable(self.name)}, {credit_cells.rate(whole['pd']).text}, {overall} for the "
            f"observed default rate of {credit_cells.rate(whole['observed_rate']).text} (Jeffreys test, "
            f"{prose.p_clause(whole['p_value'])})."
        )
        held = [row for row in records(self.table) if row["obligors"]]
        too_low = [f"{exact(row['grade'])} ({prose.p_clause(row['p_value'])})" for row in held if self._is_too_low(row)]
        if not too_low:
            return f"{sentence} No {self.unit}'s PD is too low at the {level(alpha)} level."
        share = f"{len(too_low)} of {plural(len(held), self.unit)}"
        return f"{sentence} The PD is too low in {share}: {prose.series(too_low, 'and')}."

    def _is_too_low(self, row: Mapping[str, Any]) -> bool:
        """With a tiny PD and few accounts, the p-value is small even though nobody defaulted."""
        return bool(row["defaults"] > 0 and row["p_value"] <= 1 - self.confidence_level)

    def _remarks(self) -> list[str]:
        remarks = []
        if self.graded_by == "pd":
            remarks.append(f"The score is continuous, so each value of {printable(self.pd_name)} is taken as a grade.")
        elif self.graded_by == "bands":
            remarks.append("The score is continuous, so it is cut into bands, each with its accounts' mean PD.")
        rows = records(self.table)
        alpha = 1 - self.confidence_level
        if thin := [row["grade"] for row in rows if not row["defaults"] and row["p_value"] <= alpha]:
            remarks.append(
                f"In {self._named(thin)}, nobody defaulted, and p is small only because so few are expected to."
            )
        if cautious := [row["grade"] for row in rows if row["pd"] > row["high"]]:
            remarks.append(
                f"In {self._named(cautious)}, the PD lies above the observed rate's whole interval, to which the "
                "test does not object."
            )
        if falling := [row["grade"] for row in rows if not row["monotone"]]:
            remarks.append(f"In {self._named(falling)}, the observed rate is under that of the next safer one.")
        return remarks

    def _named(self, grades: list[Any]) -> str:
        noun = self.unit if len(grades) == 1 else f"{self.unit}s"
        return f"the {noun} {prose.series([exact(grade) for grade in grades], 'and')}"

    def _grid(self, limits: Limits) -> Grid:
        rows: list[Any] = [*self._rows(), {"grade": "Portfolio", "range": "", **self.table.portfolio}]
        two_sided = _two_sided(self.confidence_level)
        columns: list[tuple[str, list[Cell]]] = [
            (self.unit.title(), [cells.exact(row["grade"]) for row in rows]),
            ("Accounts", [cells.count(row["obligors"]) for row in rows]),
            ("Defaults", [cells.count(row["defaults"]) for row in rows]),
            ("Default rate", [credit_cells.known(credit_cells.rate, row["observed_rate"]) for row in rows]),
            (
                prose.interval_heading(two_sided),
                [credit_cells.rates(row["low"], row["high"]) for row in rows],
            ),
            ("PD", [credit_cells.known(credit_cells.rate, row["pd"]) for row in rows]),
            ("Jeffreys p", [credit_cells.known(cells.p_value, row["p_value"]) for row in rows]),
        ]
        if self.ranges:
            columns.insert(1, ("Scores", [row["range"] for row in rows]))
        if "jeffreys_p_value" in limits.by_column:
            lights = [limits.light("jeffreys_p_value", row["p_value"]) for row in rows]
            columns.append(("Light", [credit_cells.light(light) for light in lights]))
        caption = f"The back-test of {self.pd_name} by {self.unit}, from the safest"
        note = (
            f"A small Jeffreys p means that the PD is too low. The test is one-sided, so its "
            f"{level(1 - self.confidence_level)} level goes with a {level(two_sided)} interval."
        )
        return Grid.of_columns(caption, columns, 2 if self.ranges else 1, notes=[note], short_name="Back-test")

    def worst_grade(self) -> tuple[Any, float]:
        """The grade with the smallest p-value, and that value."""
        tested = [row for row in records(self.table) if not math.isnan(row["p_value"])]
        row = min(tested, key=lambda row: row["p_value"])
        return row["grade"], row["p_value"]

    def blocks(self, limits: Limits) -> list[Block]:
        caption = f"Each {self.unit}'s observed default rate beside its PD."
        figure = Figure(caption, self.table.plot, size=PAGE_WIDE, x_label=f"{self.unit.title()}, from the safest")
        return [Paragraph([self.verdict(), *self._remarks()]), self._grid(limits), figure]

    def printed(self) -> Block:
        heading = Heading(f"Back-test of {self.name}")
        return Passage([heading, self._grid(Limits.checked(None)), Paragraph([self.verdict(), *self._remarks()])])


def _two_sided(confidence_level: float) -> float:
    """The level of the interval whose lower limit is where the one-sided test starts to reject."""
    return max(round(2 * confidence_level - 1, 12), 0.0)


def _obstacle(design: Design) -> str | None:
    unsupported = {"weights": design.weights, "clusters": design.clusters, "censoring": design.follow_up}
    return next((name for name, given in unsupported.items() if given is not None), None)


def backtest_of(study: Study, score: StudiedScore) -> Backtest | None:
    """In a validation, a score that is a probability is its own PD."""
    pds = score.pd
    if pds is None and study.audience == "credit" and score.is_probability and not _obstacle(study.sample.design):
        pds = Column(score.column.values.astype(float), name=score.name)
    if pds is None:
        return None
    bins = checked_bins(score.psi_bins, "psi_bins")
    return Backtest.of(study.sample, score.column, pds, study.confidence_level, bins)


def section(study: Study) -> Section:
    backtests = [backtest_of(study, score) for score in study.scores]
    if not any(backtests):
        return Section()
    limits = Limits.checked(study.settings.limits)
    blocks = study.under_names(backtests, lambda backtest: backtest.blocks(limits))
    if study.settings.prevalence is not None:
        blocks.insert(0, Paragraph([_AS_SAMPLED]))
    return Section(
        title="Calibration by grade",
        blocks=blocks,
        findings=[Finding(Topic.WHOLE_SAMPLE, backtest.verdict()) for backtest in backtests if backtest],
        methods=[_METHOD],
        sources=["European Central Bank (2019)", "Brown, Cai and DasGupta (2001)"],
        score_content=[{"backtest": backtest and backtest.content()} for backtest in backtests],
    )
