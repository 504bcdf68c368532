"""How well each score orders an outcome that is a time, a number or a grade."""

from collections.abc import Sequence
from dataclasses import dataclass

from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.outcomes.concordance import Concordance
from aurocs._base.results import HypothesisTest, plain
from aurocs._base.text import amount, exact, rounded
from aurocs._inputs.scores import Scores
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Grid, Heading, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content
from aurocs._report.sections import comparison
from aurocs._stats.tally.censoring import HorizonCounts
from aurocs.credit import GeneralisedAUC


@dataclass(frozen=True)
class Concordances:
    scores: Sequence[Scores]
    estimates: Sequence[Concordance]
    comparison: Comparison | None = None

    def content(self) -> Content:
        models = [
            {"name": scores.name, "direction": scores.direction, "concordance": estimate.to_dict()}
            for scores, estimate in zip(self.scores, self.estimates, strict=True)
        ]
        return {"models": models, "comparison": self.comparison and comparison.content(self.comparison)}

    def printed(self) -> list[Block]:
        first = self.estimates[0]
        measure = "Generalised AUC" if first.follow_up is None else f"{first.method.capitalize()}'s C"
        interval = prose.interval_heading(first.confidence_level)
        rows: list[list[Cell]] = [
            [
                str(scores.name),
                scores.direction,
                cells.decimal(estimate.value),
                cells.interval(estimate.low, estimate.high),
                cells.decimal(estimate.standard_error),
                cells.decimal(estimate.somers_d),
                cells.share(estimate.pairs.tied),
            ]
            for scores, estimate in zip(self.scores, self.estimates, strict=True)
        ]
        headings = ["Score", "Worse end", measure, interval, "SE", "Somers' D", "Tied pairs"]
        if first.follow_up is None:
            headings[1] = "High outcome"
        blocks: list[Block] = [Passage([Grid("Concordance", headings, rows, text_columns=2), Paragraph(self._sizes())])]
        if self.comparison is not None:
            blocks.append(Passage(comparison.printed(self.comparison)))
        return blocks

    def _sizes(self) -> list[str]:
        first = self.estimates[0]
        is_counted = first.method == "harrell" and first.comparable.is_integer()
        pairs = (
            f"{first.comparable:,.0f} comparable pairs" if is_counted else f"{amount(first.comparable)} pairs by weight"
        )
        sizes = [pairs]
        if first.follow_up is not None:
            sizes.insert(0, HorizonCounts(**first.follow_up).describe())
        if first.omitted:
            sizes.append(f"{first.omitted:,} omitted, which have a missing value in one of these columns")
        return sizes


@dataclass(frozen=True)
class SupervisoryTest:
    """The ECB's generalised AUC of one LGD or CCF model."""

    name: str
    gauc: GeneralisedAUC
    initial_auc: float | None
    change: HypothesisTest | None

    def content(self) -> Content:
        return {
            "name": self.name,
            "concordance": self.gauc.to_dict(),
            "initial_auc": self.initial_auc,
            "change_test": plain(self.change),
        }

    def printed(self) -> Block:
        gauc = self.gauc
        sizes = f"{gauc.facilities:,} facilities in {gauc.cut}"
        if gauc.omitted:
            sizes += f", {gauc.omitted:,} omitted"
        sentences = [
            f"Generalised AUC {rounded(gauc.value)}, {prose.interval_heading(gauc.confidence_level)} "
            f"{prose.span(gauc.low, gauc.high, 4)}",
            f"Standard error {gauc.standard_error:.3g}, variance {gauc.variance:.3g}",
            f"Somers' D {rounded(gauc.somers_d)}",
        ]
        if self.change is not None:
            sentences.append(
                f"Test for a fall from the initial {exact(self.initial_auc)}: S = {self.change.statistic:.2f}, "
                f"{prose.p_clause(self.change.p_value)}"
            )
        estimates, *counts = gauc.table().to_dict().items()
        columns: list[tuple[str, Sequence[Cell]]] = [("Estimate \\ realised", [exact(each) for each in estimates[1]])]
        columns += [(heading, [cells.count(count) for count in column]) for heading, column in counts]
        table = Grid.of_columns("Facilities by estimated and realised value", columns)
        return Passage([Heading(f"{self.name}: the ECB's generalised AUC of {sizes}"), Paragraph(sentences), table])


@dataclass(frozen=True)
class SupervisoryTests:
    tests: Sequence[SupervisoryTest]

    def content(self) -> Content:
        return {"models": [test.content() for test in self.tests], "comparison": None}

    def printed(self) -> list[Block]:
        return [test.printed() for test in self.tests]
