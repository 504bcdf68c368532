"""How well the scores that are probabilities match the outcomes."""

from dataclasses import dataclass
from functools import partial

from aurocs._analysis.curve.calibration import Calibration
from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._base.results import Estimate
from aurocs._base.table import records
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Columns, Figure, Grid, Paragraph
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Section
from aurocs._report.study import Study
from aurocs._stats.decisions.calibration import are_probabilities

_INTRODUCTION = "These scores lie between 0 and 1, so they are read here as probabilities of a positive."
_METHOD = (
    "Calibration was assessed by Cox's (1958) slope and intercept, and by the isotonic decomposition of the Brier "
    "score (Dimitriadis, Gneiting and Jordan 2021)."
)


@dataclass(frozen=True)
class _Calibrated:
    curve: ROC
    fit: Calibration
    slope: Estimate
    intercept: Estimate


def section(study: Study) -> Section:
    results = [_calibrated(score.curve, study.confidence_level) for score in study.scores]
    content = [{"calibration": result and _content(result)} for result in results]
    if not any(results):
        return Section(score_content=content)
    return Section(
        title="Calibration",
        blocks=[Paragraph([_INTRODUCTION]), *study.under_names(results, _blocks)],
        methods=[_METHOD],
        score_content=content,
    )


def _calibrated(curve: ROC, confidence_level: float) -> _Calibrated | None:
    named = named_tally_of(curve)
    if named.grades is not None or not are_probabilities(named.tally) or named.tally.scores.size <= 2:
        return None
    fit = curve.calibration()
    slope = fit.interval("slope", confidence_level=confidence_level)
    intercept = fit.interval("intercept", confidence_level=confidence_level)
    return _Calibrated(curve, fit, slope, intercept)


def _content(result: _Calibrated) -> Content:
    fit = result.fit
    return {
        "brier": fit.brier,
        "miscalibration": fit.miscalibration,
        "discrimination": fit.discrimination,
        "uncertainty": fit.uncertainty,
        "slope": result.slope.to_dict(),
        "intercept": result.intercept.to_dict(),
        "observed_to_expected": fit.observed_to_expected,
        "reason": fit.reason,
        "reliability": records(fit.table()),
    }


def _blocks(result: _Calibrated) -> list[Block]:
    fit, slope, intercept = result.fit, result.slope, result.intercept
    rows: list[list[Cell]] = [
        ["Calibration slope", cells.decimal(slope.value), cells.interval(slope.low, slope.high), "1"],
        ["Calibration intercept", cells.decimal(intercept.value), cells.interval(intercept.low, intercept.high), "0"],
        ["Observed over expected", cells.decimal(fit.observed_to_expected), "", "1"],
        ["Brier score", cells.decimal(fit.brier), "", "0"],
        ["Its part due to miscalibration", cells.decimal(fit.miscalibration), "", "0"],
    ]
    headings = ["Measure", "Value", prose.interval_heading(slope.confidence_level), "Ideal"]
    blocks: list[Block] = [Grid("Measures of calibration", headings, rows)]
    if fit.reason:
        blocks.append(Paragraph([fit.reason]))
    figures = [
        Figure(
            "The observed rate against the predicted one. Above the diagonal, the risk is understated.",
            partial(result.curve.plot, "calibration"),
        ),
        Figure(
            "The net benefit of acting on the score, at each level of risk that would justify acting.",
            partial(result.curve.plot, "net_benefit"),
        ),
    ]
    return [*blocks, Columns(figures)]
