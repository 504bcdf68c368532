"""The scores against each other, on the same rows."""

import math
from functools import partial

from aurocs._analysis.comparison.difference import Difference
from aurocs._analysis.comparison.result import Comparison
from aurocs._base.text import amount, printable, rounded
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Columns, Figure, Grid, Heading, Paragraph
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.study import Study

_MOST_PAIRS_IN_WORDS = 3
_CAPTION = "Paired tests between the scores"
_METHOD = (
    "Scores were compared on the rows complete on all of them, by DeLong's paired test, two-sided, with Holm's "
    "(1979) adjustment over the pairs."
)


def section(study: Study) -> Section:
    comparison = study.comparison
    if comparison is None:
        return Section(content={"comparison": None})
    rows = amount(study.sample.positive.size)
    sentences = [f"The scores are compared on the same {rows} rows, those that are complete on all of them."]
    if len(study.scores) > 2:
        sentences.append(f"The test that all their AUCs are equal gives {prose.p_clause(comparison.p_value)}.")
    interval = prose.interval_heading(study.confidence_level)
    table = Grid(
        _CAPTION,
        ["First − second", "AUC difference", interval, "z", "p", "Holm's p"],
        [[f"{pair.first} − {pair.second}", *_test_cells(pair)] for pair in comparison.differences],
    )
    figures = [
        Figure("The ROC curves together.", comparison.plot),
        Figure("The same curves, with the strictest thresholds spread out.", partial(comparison.plot, log_fpr=True)),
    ]
    return Section(
        title="Comparison",
        blocks=[Paragraph(sentences), table, Columns(figures)],
        findings=[Finding(Topic.RANKING, text) for text in _findings(comparison, study.confidence_level)],
        methods=[_METHOD],
        content={"comparison": content(comparison)},
    )


def content(comparison: Comparison) -> Content:
    return {name: value for name, value in comparison.to_dict().items() if name != "omitted"}


def _test_cells(pair: Difference) -> list[Cell]:
    return [
        cells.decimal(pair.value),
        cells.interval(pair.low, pair.high),
        cells.statistic(pair.statistic),
        cells.p_value(pair.p_value),
        cells.p_value(pair.adjusted_p_value),
    ]


def _findings(comparison: Comparison, confidence_level: float) -> list[str]:
    pairs = comparison.differences
    if len(pairs) <= _MOST_PAIRS_IN_WORDS:
        return [_difference(pair, is_adjusted=len(pairs) > 1) for pair in pairs]
    clear = sum(pair.adjusted_p_value <= 1 - confidence_level for pair in pairs)
    return [
        f"The test that all {len(comparison.values)} AUCs are equal gives {prose.p_clause(comparison.p_value)}, and "
        f"{clear} of the {len(pairs)} pairs differ after Holm's adjustment."
    ]


def _difference(pair: Difference, is_adjusted: bool) -> str:
    first, second = printable(pair.first), printable(pair.second)
    if math.isnan(pair.adjusted_p_value):
        return f"{first} and {second} cannot be tested against each other on this sample."
    test = prose.p_clause(pair.adjusted_p_value)
    if is_adjusted:
        test = f"Holm-adjusted {test}"
    evidence = f"AUC difference {prose.with_limits(pair)}, {test}"
    if pair.adjusted_p_value > 1 - pair.confidence_level:
        return f"This sample does not show a difference between {first} and {second}: {evidence}."
    return f"{first} ranks {'better' if pair.value > 0 else 'worse'} than {second}: {evidence}."


def printed(comparison: Comparison) -> list[Block]:
    """As `aurocs compare` prints it, for any metric and either side."""
    pairs = comparison.differences
    heading = f"Paired tests of {comparison.metric} ({prose.method_name(comparison.method)}; {_sides(pairs[0])})"
    interval = prose.interval_heading(pairs[0].confidence_level)
    table = Grid(
        _CAPTION,
        ["First", "Second", "Difference", interval, "Statistic", "p", "Holm's p"],
        [[pair.first, pair.second, *_test_cells(pair)] for pair in pairs],
        text_columns=2,
    )
    remarks = []
    if comparison.metric != "auc":
        values = ", ".join(f"{name} {rounded(value)}" for name, value in comparison.values.items())
        remarks.append(f"{comparison.metric}: {values}")
    if len(comparison.values) > 2:
        remarks.append(f"Test that all {len(comparison.values)} are equal: {prose.p_clause(comparison.p_value)}")
    return [Heading(heading), table, Paragraph(remarks)]


def _sides(pair: Difference) -> str:
    if pair.alternative == "two-sided":
        return "two-sided"
    # Subtracting from 0 keeps a margin of 0 from printing as -0.
    bound = f"> {0 - pair.margin:g}" if pair.alternative == "greater" else f"< {pair.margin:g}"
    return f"one-sided, that first - second {bound}"
