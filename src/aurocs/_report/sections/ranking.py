"""How well each score ranks: the AUC with its interval, Gini and KS."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from aurocs._base.choices import AUCMethod
from aurocs._base.errors import collecting_warnings, warn
from aurocs._base.results import Estimate, plain
from aurocs._base.text import level, percent, printable
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Grid, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections.description import Description
from aurocs._report.words import WORDS, Audience, capital
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.uncertainty import auc_inference

if TYPE_CHECKING:  # `aurocs auc` has no curve for plain rows, and is quicker for not loading their modules
    from aurocs._analysis.curve.roc import ROC
    from aurocs._report.study import Study

SCORE_INTERVAL_METHOD = (
    "Where the AUC's interval could not be relied on, a score interval is also given: Newcombe's (2006) method 5, "
    "with its variance scaled to the data by a rule of aurocs that has not been published."
)
SCORE_INTERVAL_SOURCE = "Newcombe (2006)"
SCORE_INTERVAL_NOTE = "Where a score interval is given, the other is too narrow. Its method is in part unpublished."


@dataclass(frozen=True)
class Ranking:
    description: Description
    auc: Estimate
    ks: float
    small_sample_auc: Estimate | None  # the score interval, where the one in `auc` cannot be relied on
    weakness: str | None  # and why not, as a clause

    @classmethod
    def of(cls, curve: "ROC", confidence_level: float, method: AUCMethod | None = None) -> Self:
        from aurocs._analysis.curve.roc import auc_variance_of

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
        return cls(description, auc, headline.ks, small, headline.auc_variance.weakness if doubts else None)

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

    def finding(self, audience: Audience | None) -> str:
        words = WORDS[audience]
        measures = f"an AUC of {prose.with_limits(self.auc)}"
        if audience != "clinical":
            measures += f" and a Gini of {prose.with_limits(self.gini)}"
        sentences = [
            f"{printable(self.name)} has {measures}: it ranks a random {words.positive} ahead of a random "
            f"{words.negative} {percent(self.auc.value)} of the time."
        ]
        trusted = self.small_sample_auc or self.auc
        if self.small_sample_auc:
            limits = prose.span(trusted.low, trusted.high, 3)
            sentences.append(
                f"That interval does not hold, since {self.weakness}; rely on the score interval, {limits}."
            )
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


def section(study: "Study") -> Section:
    curves = [score.curve for score in study.scores]
    rankings = [Ranking.of(curve, study.confidence_level) for curve in curves]
    return Section(
        title="Discrimination",
        blocks=[_table(study, rankings)],
        findings=[Finding(Topic.RANKING, ranking.finding(study.audience)) for ranking in rankings],
        methods=_methods(study, rankings),
        sources=_sources(study, rankings),
        score_content=[_content(ranking, curve) for ranking, curve in zip(rankings, curves, strict=True)],
    )


def _content(ranking: Ranking, curve: "ROC") -> Content:
    return {
        **ranking.content(),
        "prevalence": curve.prevalence,
        "average_precision": curve.average_precision,
        "pairs": curve.pairs.to_dict(),
    }


def _limits(estimate: Estimate | None, digits: int | None = None) -> Cell:
    return "" if estimate is None else cells.interval(estimate.low, estimate.high, digits)


def _table(study: "Study", rankings: Sequence[Ranking]) -> Grid:
    words = study.words
    interval = prose.interval_heading(study.confidence_level)
    columns: list[tuple[str, Sequence[Cell]]] = [
        (capital(words.score), [ranking.name for ranking in rankings]),
        ("AUC", [cells.decimal(ranking.auc.value, words.decimals) for ranking in rankings]),
        (interval, [_limits(ranking.auc, words.decimals) for ranking in rankings]),
    ]
    notes = []
    if any(ranking.small_sample_auc for ranking in rankings):
        columns.append(("Score interval", [_limits(ranking.small_sample_auc, words.decimals) for ranking in rankings]))
        notes.append(SCORE_INTERVAL_NOTE)
    if study.audience != "clinical":
        columns += [
            ("Gini", [cells.decimal(ranking.gini.value, words.decimals) for ranking in rankings]),
            (interval, [_limits(ranking.gini, words.decimals) for ranking in rankings]),
            ("KS", [cells.decimal(ranking.ks, words.decimals) for ranking in rankings]),
        ]
    if study.audience is None:
        precisions = [cells.decimal(score.curve.average_precision) for score in study.scores]
        columns.append((study.restated("Average precision"), precisions))
        notes += study.restated_notes
    columns.append((words.direction, [ranking.description.direction for ranking in rankings]))
    caption = f"How well each {words.score} ranks {words.positives} ahead of {words.negatives}"
    return Grid.of_columns(caption, columns, notes=notes, short_name="Discrimination")


def _sources(study: "Study", rankings: Sequence[Ranking]) -> list[str]:
    sources = ["Bamber (1975)"]
    if study.follow_up is None:
        sources.append("DeLong, DeLong and Clarke-Pearson (1988)")
    if any(ranking.small_sample_auc for ranking in rankings):
        sources.append(SCORE_INTERVAL_SOURCE)
    if study.sample.design.clusters is not None:
        sources.append("Obuchowski (1997)")
    return sources


def _methods(study: "Study", rankings: Sequence[Ranking]) -> list[str]:
    words = study.words
    definition = (
        f"The area under the ROC curve (AUC) is the share of pairs of a {words.positive} and a {words.negative} that "
        f"the {words.score} orders correctly, with ties counted one half (Bamber 1975)."
    )
    if study.audience != "clinical":
        definition += (
            " The Gini coefficient is 2 AUC - 1, and KS is the largest gap between the true and the false positive "
            "rate."
        )
    variance = "the variance of DeLong, DeLong and Clarke-Pearson (1988)"
    if study.follow_up is not None:
        variance = "the variance of its influence values"
    sentences = [definition, f"The {level(study.confidence_level)} intervals of the AUC use {variance}."]
    if any(ranking.small_sample_auc for ranking in rankings):
        sentences.append(SCORE_INTERVAL_METHOD)
    design = study.sample.design
    if design.counts is not None:
        sentences.append(f"Each row stood for as many {words.cases} as its count.")
    if design.weights is not None:
        where = " within each class" if study.follow_up is None else ""
        sentences.append(f"Rows carried sampling weights, taken as known, and variances were linearised{where}.")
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
    table = Grid(
        "How well each score ranks", ["Score", "Positive end", "AUC", interval, "Gini", "KS"], rows, text_columns=2
    )
    return Passage([table, Paragraph([*_sizes(rankings), *remarks])])


def _sizes(rankings: Sequence[Ranking]) -> list[str]:
    sizes = {ranking.name: ranking.description.sizes() for ranking in rankings}
    if len(set(sizes.values())) == 1:
        return [sizes[rankings[0].name]]
    return [f"{name}: {text}" for name, text in sizes.items()]
