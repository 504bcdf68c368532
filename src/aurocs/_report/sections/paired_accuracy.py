"""Sensitivity and specificity between tests whose cut-offs were fixed in advance."""

from dataclasses import replace

from aurocs._analysis.comparison.difference import Difference
from aurocs._analysis.studies.decisions import decisions_at
from aurocs._base.choices import RateName
from aurocs._report import cells, prose
from aurocs._report.blocks import Grid
from aurocs._report.cells import Cell
from aurocs._report.section import Section
from aurocs._report.study import Study

_RATES: dict[RateName, str] = {"tpr": "Sensitivity", "tnr": "Specificity"}
_NOTE = "Only cut-offs that were given are compared. The p-values are not adjusted for the number of comparisons."


def section(study: Study) -> Section:
    """The first test with a given cut-off, against each other one. A chosen cut-off would flatter its test."""
    given = [score for score in study.scores if score.chosen_by == "given"]
    if len(given) < 2 or study.follow_up is not None or "threshold" in study.settings.skip:
        return Section()
    first, *others = given
    differences: list[tuple[RateName, Difference]] = []
    for other in others:
        pair = replace(study.sample, scores=[first.column, other.column])
        decisions = decisions_at(pair, [first.point.threshold, other.point.threshold])
        differences += [(rate, decisions.difference(rate, confidence_level=study.confidence_level)) for rate in _RATES]
    rows: list[list[Cell]] = [
        [
            f"{difference.first} − {difference.second}",
            _RATES[rate],
            cells.decimal(difference.value, 3),
            cells.interval(difference.low, difference.high, 3),
            cells.p_value(difference.p_value, study.words.least_p),
        ]
        for rate, difference in differences
    ]
    headings = ["First − second", "Measure", "Difference", prose.interval_heading(study.confidence_level), "p"]
    caption = "Paired differences in sensitivity and specificity"
    if differences[0][1].method == "tango":
        test = "McNemar's (1947) test, with Tango's (1998) interval"
        sources = ["McNemar (1947)", "Tango (1998)"]
    else:
        test = "Wald's test and interval"
        sources = []
    return Section(
        title="Differences in accuracy",
        blocks=[Grid(caption, headings, rows, text_columns=2, notes=[_NOTE], short_name="Differences in accuracy")],
        methods=[f"Sensitivities and specificities at given cut-offs were compared by {test}."],
        sources=sources,
        content={"paired_accuracy": [{"rate": rate, **difference.to_dict()} for rate, difference in differences]},
    )
