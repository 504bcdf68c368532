"""The back-test and the test against the initial AUC, for a command that prints them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from aurocs._analysis.curve.roc import ROC
from aurocs._cli.files import Files
from aurocs._files.extract import naming
from aurocs._files.request import Field
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.rows import OtherColumn
from aurocs._inputs.sample import Sample
from aurocs._report.blocks import Block, Paragraph, Passage
from aurocs._report.section import Content
from aurocs._report.sections.backtest import Backtest
from aurocs._report.sections.baseline import AUCChange


def samples_with_pds(files: Files, by: Sequence[str] | None, pd_columns: Mapping[str, str]) -> list[Sample]:
    """Each score by itself, with its PDs if it has any."""
    fields = {score: Field(column, "number") for score, column in pd_columns.items()}
    with files.extract(replace(files.request(by), others=list(fields.values()))) as extract:
        columns = extract.columns()
        request = columns.request
        columns.require_values(request.fields)
        samples = []
        for score in request.scores:
            pds = columns[fields[score.name]] if score.name in fields else None
            samples.append(columns.sample([score], [OtherColumn("pd", pds, read_probabilities)]))
            with naming(score, request):
                samples[-1].require_both_classes()
        return samples


@dataclass(frozen=True)
class CreditTests:
    change: AUCChange | None
    backtest: Backtest | None

    @classmethod
    def of(cls, sample: Sample, curve: ROC, initial_auc: float | None, confidence_level: float) -> Self:
        (scores,) = sample.scores
        change = backtest = None
        if initial_auc is not None:
            change = AUCChange.of(str(scores.name), curve, initial_auc, confidence_level)
        if "pd" in sample.others:
            backtest = Backtest.of(sample, scores, sample.others["pd"][0], confidence_level)
        return cls(change, backtest)

    def content(self) -> Content:
        return {
            "initial_auc": self.change and self.change.content(),
            "backtest": self.backtest and self.backtest.content(),
        }

    def printed(self) -> list[Block]:
        blocks: list[Block] = []
        if self.change:
            blocks.append(Passage([Paragraph([self.change.verdict()])]))
        if self.backtest:
            blocks.append(self.backtest.printed())
        return blocks
