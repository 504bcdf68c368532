"""How well each score ranks: the AUC with its interval, Gini and KS."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from aurocs._analysis.curve.roc import ROC, auc_variance_of
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import collecting_warnings, warn
from aurocs._base.results import Estimate, plain
from aurocs._base.text import level, percent, printable
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Grid, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections.description import Description
from aurocs._report.study import Study
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.uncertainty import auc_inference

SCORE_INTERVAL_METHOD = (
    "Where a sample was too small for that interval, a score interval is also given: Newcombe's (2006) method 5, "
    "with its variance scaled to the data by a rule of aurocs that has not been published."
)
_CAPTION = "How well each score ranks"


@dataclass(frozen=True)
class Ranking:
    description: Description
    auc: Estimate
    ks: float
    small_sample_auc: Estimate | None  # the score interval, where the one in `auc` cannot be relied on

    @classmethod
    def of(cls, curve: ROC, confidence_level: float, method: AUCMethod | None = None) -> Self:
        headline = Headline(curve.positives, curve.negatives, curve.ks, auc_variance_of(curve))
        return cls.of_headline(Description.of(curve), headline, confidence_level, method)

    @classmethod
    def of_headline(
        cls, description: Description, headline: Headline, confidence_level: float, method: AUCMethod | None
    ) -> Self:
        with collecting_warnings() as doubts:
            auc = auc_inference.interval(headline.auc_variance, confidence_level, method)
        for doubt in doubts:
            warn(f"{description.name}: ", doubt)
        small = auc_inference.interval(headline.auc_variance, confidence_level, "score") if doubts else None
        return cls(description, auc, headline.ks, small)

    @property
    def name(self) -> str:
        return self.description.name

    @property
    def gini(self) -> Estimate:
        return auc_inference.as_gini(self.auc)

    def content(self) -> Content:
        return {
            **self.description.content(),
            "auc": self.auc.to_dict(),
            "gini": self.gini.to_dict(),
            "ks": self.ks,
            "small_sample_auc": plain(self.small_sample_auc),
        }

    def finding(self) -> str:
        sentences = [
            f"{printable(self.name)} has an AUC of {prose.with_limits(self.auc)} and a Gini of "
            f"{prose.with_limits(self.gini)}: it ranks a random positive ahead of a random negative "
            f"{percent(self.auc.value)} of the time."
        ]
        trusted = self.small_sample_auc or self.auc
        if self.small_sample_auc:
            limits = prose.span(trusted.low, trusted.high, 3)
            sentences.append(f"The sample is too small for that interval; rely on the score interval, {limits}.")
        if trusted.high < 0.5:
            sentences.append("That is worse than chance, so check its direction.")
        elif trusted.low <= 0.5:
            sentences.append("This sample does not show that it beats chance.")
        return " ".join(sentences)


@contextmanager
def both_intervals_shown() -> Iterator[None]:
    """For output that has no choice of interval, so that no warning advises one."""
    with collecting_warnings() as messages:
        yield
    for message in messages:
        warn(message.reworded({"use_score": "Rely on the score interval, which is shown too.", "see_small_sample": ""}))


def section(study: Study) -> Section:
    curves = [score.curve for score in study.scores]
    rankings = [Ranking.of(curve, study.confidence_level) for curve in curves]
    return Section(
        blocks=[_table(rankings, curves)],
        findings=[Finding(Topic.RANKING, ranking.finding()) for ranking in rankings],
        methods=_methods(study, rankings),
        score_content=[_content(ranking, curve) for ranking, curve in zip(rankings, curves, strict=True)],
    )


def _content(ranking: Ranking, curve: ROC) -> Content:
    return {
        **ranking.content(),
        "prevalence": curve.prevalence,
        "average_precision": curve.average_precision,
        "pairs": curve.pairs.to_dict(),
    }


def _limits(estimate: Estimate) -> Cell:
    return cells.interval(estimate.low, estimate.high)


def _table(rankings: Sequence[Ranking], curves: Sequence[ROC]) -> Grid:
    rows: list[list[Cell]] = []
    for ranking, curve in zip(rankings, curves, strict=True):
        rows.append(
            [
                ranking.name,
                cells.decimal(ranking.auc.value),
                _limits(ranking.auc),
                cells.decimal(ranking.gini.value),
                _limits(ranking.gini),
                cells.decimal(ranking.ks),
                cells.decimal(curve.average_precision),
                curve.direction,
            ]
        )
        if small := ranking.small_sample_auc:
            rows.append(["score interval", "", _limits(small), "", _limits(auc_inference.as_gini(small)), "", "", ""])
    interval = prose.interval_heading(rankings[0].auc.confidence_level)
    return Grid(_CAPTION, ["Score", "AUC", interval, "Gini", interval, "KS", "Average precision", "Positive end"], rows)


def _methods(study: Study, rankings: Sequence[Ranking]) -> list[str]:
    sentences = [
        "The area under the ROC curve (AUC) is the share of pairs of a positive and a negative that the score orders "
        "correctly, with ties counted one half (Bamber 1975). The Gini coefficient is 2 AUC - 1, and KS is the largest "
        "gap between the true and the false positive rate.",
        f"The {level(study.confidence_level)} intervals of the AUC use the variance of DeLong, DeLong and "
        "Clarke-Pearson (1988).",
    ]
    if any(ranking.small_sample_auc for ranking in rankings):
        sentences.append(SCORE_INTERVAL_METHOD)
    design = study.sample.design
    if design.counts is not None:
        sentences.append("Each row stood for as many cases as its count.")
    if design.weights is not None:
        sentences.append(
            "Rows carried sampling weights, taken as known, and variances were linearised within each class."
        )
    if design.clusters is not None:
        sentences.append("Variances allow for clustered rows (Obuchowski 1997).")
    return sentences


def printed(rankings: Sequence[Ranking], remarks: Sequence[str] = ()) -> Block:
    """The narrower table that the commands print, with the sizes under it."""
    rows: list[list[Cell]] = []
    for ranking in rankings:
        rows.append(
            [
                ranking.name,
                ranking.description.direction,
                cells.decimal(ranking.auc.value),
                _limits(ranking.auc),
                cells.decimal(ranking.gini.value),
                cells.decimal(ranking.ks),
            ]
        )
        if ranking.small_sample_auc:
            rows.append(["", "score interval", "", _limits(ranking.small_sample_auc), "", ""])
    interval = prose.interval_heading(rankings[0].auc.confidence_level, rankings[0].auc.method)
    table = Grid(_CAPTION, ["Score", "Positive end", "AUC", interval, "Gini", "KS"], rows, text_columns=2)
    return Passage([table, Paragraph([*_sizes(rankings), *remarks])])


def _sizes(rankings: Sequence[Ranking]) -> list[str]:
    sizes = {ranking.name: ranking.description.sizes() for ranking in rankings}
    if len(set(sizes.values())) == 1:
        return [sizes[rankings[0].name]]
    return [f"{name}: {text}" for name, text in sizes.items()]
