"""Tests against each other, each at a cut-off that was fixed in advance."""

from collections.abc import Iterable, Sequence
from functools import partial

from aurocs._analysis.studies.decisions import DecisionComparison, drawn_methods, forest_of_decisions
from aurocs._base.table import Table, records
from aurocs._base.text import class_sizes
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Document, Figure, Grid, GridColumn, Paragraph
from aurocs._documents.cells import Cell
from aurocs._draw.saving import PICTURES
from aurocs._evaluation.paired_accuracy import PairedAccuracy
from aurocs._present import intervals, prose
from aurocs._present.rates import CLINICAL_RATES, methods_of_rates
from aurocs._present.section import Context, Section, document_of
from aurocs._present.write_up import Content, WriteUp

_NOTE = (
    "Each difference is the first less the second. Only cut-offs that were given are compared, and the p-values are "
    "not adjusted for the number of comparisons."
)
_WITHIN_A_CLASS = "sensitivities and specificities"


class DecisionsWriteUp(WriteUp[DecisionComparison]):
    extra_formats = (".csv", *PICTURES)
    workbook_is_table = True

    def write(self) -> Document:
        result, swaps = self.result, self.result.swaps()
        rules = " against ".join(result.rules)
        sizes = class_sizes(swaps["positives"].sum().item(), swaps["negatives"].sum().item())
        if result.omitted:
            sizes += f"; {result.omitted:,} incomplete rows omitted from both"
        sides = "Differences and ratios are two-sided."
        if result.alternative != "two-sided":
            sides = f"Differences are {prose.sides(result.alternative, result.margin)}. Ratios are two-sided."
        blocks: list[Block] = [Paragraph([f"{rules}; {sizes}"]), self._tests("difference"), self._tests("ratio")]
        blocks += [self._swaps(swaps), Paragraph([f"{sides} The cut-offs count as fixed in advance."]), self.figure()]
        methods = [*self._test_methods(), *methods_of_rates(drawn_methods(result))]
        section = Section(title="Decisions", blocks=blocks, methods=methods)
        return document_of(f"Decisions of {result.first} and {result.second}", "", [section])

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        """With the methods, since the tables have no room to name so many."""
        return [*super().printed(), Paragraph(self._test_methods())]

    def _test_methods(self) -> list[str]:
        used: dict[str, list[str]] = {}
        for row in records(self.result.tests):
            kind = _WITHIN_A_CLASS if row["rate"] in ("tpr", "tnr") else "predictive values"
            used.setdefault("the ratios" if row["measure"] == "ratio" else kind, []).append(row["method"])
        of_ratios = intervals.of_differences(used.pop("the ratios"))
        sentences = intervals.of_paired_rates(used)
        if of_ratios:
            sentences.append(f"Each ratio was tested by {of_ratios}.")
        if not self.result.has_plain_rows:
            sentences.append("Variances allow for the rows' weights or clusters.")
        return sentences

    def _tests(self, measure: str) -> Grid:
        result = self.result
        tests = [row for row in records(result.tests) if row["measure"] == measure]
        rows: list[list[Cell]] = [
            [
                CLINICAL_RATES[row["rate"]],
                *(cells.decimal(row[name]) for name in ("first_value", "second_value", "value")),
                cells.interval(row["low"], row["high"]),
                cells.p_value(row["p_value"]),
            ]
            for row in tests
        ]
        headings = [
            "Rate",
            result.first,
            result.second,
            measure.title(),
            prose.interval_heading(result.confidence_level),
            "p",
        ]
        notes = prose.reasons(row["reason"] for row in tests)
        return Grid(f"The {measure}s between the two tests' rates", headings, rows, notes=notes)

    def _swaps(self, swaps: Table) -> Grid:
        columns: list[GridColumn] = [
            ("Flagged by", ["both", f"{self.result.first} only", f"{self.result.second} only", "neither"]),
            ("Positives", [cells.count(count) for count in swaps["positives"].tolist()]),
            ("Negatives", [cells.count(count) for count in swaps["negatives"].tolist()]),
            ("Share of all", [cells.share(share) for share in swaps["share"]]),
            ("Positive rate", [cells.share(share) for share in swaps["positive_rate"]]),
        ]
        return Grid.of_columns("Who is flagged by which test", columns)

    def content(self) -> Content:
        result = self.result
        options = ("first", "second", "omitted", "confidence_level", "alternative", "margin")
        decisions = {
            **{name: getattr(result, name) for name in options},
            "matrices": [{"name": name, **matrix.to_dict()} for name, matrix in result.matrices.items()],
            "comparisons": records(result.tests),
            "swaps": records(result.swaps()),
        }
        return {"decisions": decisions, "output": None}

    def table(self) -> Table:
        return self.result.tests

    def figure(self) -> Figure:
        level = self.result.confidence_level
        size = forest_of_decisions(self.result, level).size
        return Figure("Each test's rates.", partial(self.result.plot, confidence_level=level), size)


def section(context: Context, pairs: Sequence[PairedAccuracy]) -> Section:
    """For a clinical report."""
    if not pairs:
        return Section()
    rows: list[list[Cell]] = [
        [
            each.first_rule,
            each.second_rule,
            CLINICAL_RATES[each.rate],
            cells.decimal(each.difference.value, 3),
            cells.interval(each.difference.low, each.difference.high, 3),
            cells.p_value(each.difference.p_value, context.words.least_p),
        ]
        for each in pairs
    ]
    headings = ["First", "Second", "Measure", "Difference", prose.interval_heading(context.study.confidence_level), "p"]
    notes = [_NOTE, *prose.reasons(each.difference.reason for each in pairs)]
    title = "Differences in accuracy"
    caption = context.with_size("Paired differences in sensitivity and specificity")
    table = Grid(caption, headings, rows, 3, notes=notes, short_name=title)
    methods = intervals.of_paired_rates({_WITHIN_A_CLASS: [each.difference.method for each in pairs]})
    return Section(title=title, blocks=[table], methods=methods)
