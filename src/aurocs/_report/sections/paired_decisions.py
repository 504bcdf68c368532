"""Two tests at their own cut-offs, as `aurocs compare --at` prints them."""

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.studies.decisions import REPORTED, DecisionComparison
from aurocs._base.table import Table, records
from aurocs._base.text import class_sizes
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Grid, Heading, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content
from aurocs._report.sections.comparison import sides

_RATES = {**REPORTED, "lr_positive": "LR+", "lr_negative": "LR−"}
_METHODS = {
    "tango": "McNemar's test with Tango's interval",
    "exact": "McNemar's exact test",
    "wald": "Wald's test and interval",
}


def content(result: DecisionComparison, tests: Table, hypothesis: Hypothesis) -> Content:
    """`tests` is the result's table."""
    return {
        "first": result.first,
        "second": result.second,
        "omitted": result.omitted,
        "confidence_level": hypothesis.confidence_level,
        "alternative": hypothesis.alternative,
        "margin": hypothesis.margin,
        "matrices": [{"name": name, **matrix.to_dict()} for name, matrix in result.matrices.items()],
        "comparisons": records(tests),
        "swaps": records(result.swaps()),
    }


def printed(result: DecisionComparison, tests: Table, hypothesis: Hypothesis) -> list[Block]:
    swaps = result.swaps()
    rules = " against ".join(getattr(matrix, "rule", name) for name, matrix in result.matrices.items())
    sizes = class_sizes(swaps["positives"].sum().item(), swaps["negatives"].sum().item())
    if result.omitted:
        sizes += f"; {result.omitted:,} incomplete rows omitted from both"
    remarks = [
        f"Differences are {sides(hypothesis.alternative, hypothesis.margin)}: {_METHODS[tests['method'][0]]} for "
        "sensitivity and specificity, and Kosinski's test for predictive values.",
        "Ratios are two-sided, on the log scale. The cut-offs count as fixed in advance.",
    ]
    return [
        Heading(f"{rules}; {sizes}"),
        _tests(result, tests, "difference", hypothesis.confidence_level),
        Passage([_tests(result, tests, "ratio", hypothesis.confidence_level)]),
        Passage([_swaps(result, swaps)]),
        Passage([Paragraph(remarks)]),
    ]


def _tests(result: DecisionComparison, tests: Table, measure: str, confidence_level: float) -> Grid:
    rows: list[list[Cell]] = [
        [
            _RATES[row["rate"]],
            *(cells.decimal(row[name]) for name in ("first_value", "second_value", "value")),
            cells.interval(row["low"], row["high"]),
            cells.p_value(row["p_value"]),
        ]
        for row in records(tests)
        if row["measure"] == measure
    ]
    headings = ["Rate", result.first, result.second, measure.title(), prose.interval_heading(confidence_level), "p"]
    return Grid(f"The {measure}s between the two tests' rates", headings, rows)


def _swaps(result: DecisionComparison, swaps: Table) -> Grid:
    return Grid.of_columns(
        "Who is flagged by which test",
        [
            ("Flagged by", ["both", f"{result.first} only", f"{result.second} only", "neither"]),
            ("Positives", [cells.count(count) for count in swaps["positives"].tolist()]),
            ("Negatives", [cells.count(count) for count in swaps["negatives"].tolist()]),
            ("Share of all", [cells.share(share) for share in swaps["share"]]),
            ("Positive rate", [cells.share(share) for share in swaps["positive_rate"]]),
        ],
    )
