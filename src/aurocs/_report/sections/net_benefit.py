"""What acting on each probability gains, against acting on everybody or on nobody."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from aurocs._analysis.curve.roc import ROC, tally_of
from aurocs._base.table import Table, records
from aurocs._base.text import level, percent, printable
from aurocs._report import cells
from aurocs._report.blocks import Figure, Grid, Paragraph
from aurocs._report.cells import Cell
from aurocs._report.section import Finding, Section, Topic
from aurocs._report.study import StudiedScore, Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROUND_RISKS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
_MOST_RISKS = 6
_MEANING = (
    "Net benefit counts the true positives for each person, less the false positives weighted by the odds of the risk "
    "at which acting becomes worthwhile. It is useful only where it is above that of treating all and of treating none."
)
_METHOD = "Net benefit was found by decision curve analysis (Vickers and Elkin 2006), with pointwise intervals."


def section(study: Study) -> Section:
    scores = [score for score in study.scores if score.is_probability]
    if not scores:
        return Section()
    risks = _risks(scores)
    tables = {
        score.name: score.curve.net_benefit(thresholds=risks, confidence_level=study.confidence_level)
        for score in scores
    }
    figure = Figure(
        study.restated_caption("Decision curve: the net benefit at each level of risk that would justify acting."),
        partial(_draw, [score.curve for score in scores]),
    )
    findings = []
    if study.audience is not None:
        findings = [Finding(Topic.WHOLE_SAMPLE, _finding(study, score)) for score in scores]
    return Section(
        title="Net benefit",
        blocks=[Paragraph([_MEANING]), _table(study, tables), figure],
        findings=findings,
        methods=[_METHOD],
        sources=["Vickers and Elkin (2006)"],
        score_content=[
            {"net_benefit": records(tables[score.name]) if score.is_probability else None} for score in study.scores
        ],
    )


def _risks(scores: Sequence[StudiedScore]) -> list[float]:
    """A few round ones, up to the highest that any score reaches."""
    highest = max(float(tally_of(score.curve).scores[0]) for score in scores)
    return [risk for risk in _ROUND_RISKS if risk <= highest][-_MOST_RISKS:] or [_ROUND_RISKS[0]]


def _table(study: Study, tables: dict[str, Table]) -> Grid:
    shared = records(next(iter(tables.values())))
    columns: list[tuple[str, Sequence[Cell]]] = [
        ("Risk threshold", [cells.share(row["threshold"]) for row in shared]),
        ("Treat all", [cells.decimal(row["treat_all"], 3) for row in shared]),
    ]
    for name, table in tables.items():
        columns.append((name, [cells.estimate(row["model"], row["low"], row["high"], 3) for row in records(table)]))
    caption = study.restated(f"Net benefit, with {level(study.confidence_level)} confidence intervals")
    notes = ["Treating none has a net benefit of 0.", *study.restated_notes]
    return Grid.of_columns(caption, columns, notes=notes, short_name="Net benefit")


def _finding(study: Study, score: StudiedScore) -> str:
    rows = records(score.curve.net_benefit())[1:]  # at a risk of 0 everybody is treated
    runs = [
        [row["threshold"] for row in run]
        for is_best, run in groupby(rows, lambda row: row["model"] > max(row["treat_all"], 0) + 1e-12)
        if is_best
    ]
    subject = f"In this sample, {printable(score.name)}"
    if study.settings.prevalence is not None:
        subject = f"At a {study.words.prevalence} of {percent(study.settings.prevalence)}, {printable(score.name)}"
    if not runs:
        return f"{subject} has no more net benefit than treating all or none, at any risk threshold from 1% to 99%."
    longest = max(runs, key=len)
    span = f"a risk threshold of {longest[0]:.0%}"
    if len(longest) > 1:
        span = f"risk thresholds from {longest[0]:.0%} to {longest[-1]:.0%}"
    return f"{subject} has more net benefit than treating all or none at {span}."


def _draw(curves: Sequence[ROC], *, ax: "Axes") -> None:
    for curve in curves:
        curve.plot("net_benefit", ax=ax)
