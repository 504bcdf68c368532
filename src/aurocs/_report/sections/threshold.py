"""The threshold: how it was chosen, and what it does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from aurocs._analysis.curve.bootstrap import ChosenThreshold
from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.results import plain
from aurocs._base.text import level, percent, rounded
from aurocs._report.blocks import Block, Heading, Paragraph, Passage
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections.description import Description
from aurocs._report.sections.matrix import Matrix
from aurocs._report.study import RESTATED, Study
from aurocs._report.words import Audience
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.uncertainty.variance import is_simple_sample

_MOST_TIES_SHOWN = 10
_AIMS = {
    "youden": "the highest Youden's index, TPR - FPR",
    "corner": "the point nearest to the top left corner",
    "mcc": "the highest MCC",
    "f1": "the highest F1",
    "cost": "the lowest expected cost",
    "tpr": "the highest TPR",
    "tnr": "the highest TNR",
}
_LIMITS = {
    "max_fpr": "FPR at most",
    "min_tpr": "TPR at least",
    "min_ppv": "PPV at least",
    "max_flag_rate": "a flag rate of at most",
    "min_npv": "NPV at least",
    "min_sensitivity": "sensitivity at least",
    "min_specificity": "specificity at least",
}
_FIELDS_AIMS: Mapping[Audience | None, Mapping[str, str]] = {
    "credit": {
        "youden": "the widest gap between the shares of defaults and of non-defaults rejected",
        "tpr": "rejecting the most defaults",
        "tnr": "accepting the most non-defaults",
    },
    "clinical": {
        "youden": "the highest Youden's index, sensitivity + specificity − 1",
        "tpr": "the highest sensitivity",
        "tnr": "the highest specificity",
    },
}
# A lender states each limit by its complement.
_LENDERS_LIMITS = {"max_flag_rate": "an approval rate of at least", "min_npv": "a bad rate of at most"}
_CHOICE_SOURCES = {"youden": ("Youden", 1950), "cost": ("Metz", 1978)}


@dataclass(frozen=True)
class Decision:
    curve: ROC
    point: OperatingPoint
    matrix: Matrix
    chosen_by: str  # "given", "guarantee", or the criterion

    def content(self) -> Content:
        return {
            "rule": self.point.rule,
            "threshold": plain(self.point.threshold),
            "tied_thresholds": plain(self.point.tied_thresholds),
            "cost": self.point.cost,
            **self.matrix.content(),
            "chosen_by": self.chosen_by,
        }

    def printed(self, threshold: Any) -> str:
        return named_tally_of(self.curve).printed(threshold)

    def ties(self) -> list[str]:
        others = self.point.tied_thresholds[1:]
        if not others:
            return []
        shown = ", ".join(map(self.printed, others[:_MOST_TIES_SHOWN]))
        if len(others) > _MOST_TIES_SHOWN:
            shown += f" and {len(others) - _MOST_TIES_SHOWN:,} more"
        return [f"Equally good, but flagging more: {shown}."]


def section(study: Study) -> Section:
    decisions = decisions_of(study)
    return Section(
        title="Threshold",
        blocks=study.under_names(decisions, partial(_blocks, study)),
        findings=[Finding(Topic.DECISION, decisions[0].matrix.sentences()[0])],
        methods=methods(study),
        sources=sources(study),
        score_content=[{"threshold": decision.content()} for decision in decisions],
    )


def decisions_of(study: Study) -> list[Decision]:
    return [
        Decision(score.curve, score.point, Matrix.of(score.point, study.confidence_level), score.chosen_by)
        for score in study.scores
    ]


def aim_in(study: Study) -> str:
    """What the report's thresholds are chosen for, in its field's words."""
    goal = study.settings.goal()
    aim = {**_AIMS, **_FIELDS_AIMS.get(study.audience, {})}[goal.criterion]
    limits = _limits_of(goal)
    if study.audience == "credit":
        limits = " and ".join(f"{_LENDERS_LIMITS[name]} {100 * (1 - limit):g}%" for name, limit in goal.as_given)
    return f"{aim}, with {limits}" if limits else aim


def _limits_of(goal: Goal) -> str:
    return " and ".join(f"{_LIMITS[name]} {limit:g}" for name, limit in goal.as_given)


def _blocks(study: Study, decision: Decision) -> list[Block]:
    sentences = decision.matrix.sentences()
    if decision.point.cost is not None:
        sentences.append(f"The expected cost is {study.restated(rounded(decision.point.cost))} a case.")
    if decision.chosen_by != "given":
        sentences.append(f"The rule was chosen on this sample for {aim_in(study)}, so it may do worse on new cases.")
        sentences += decision.ties()
    return [Paragraph(sentences), decision.matrix.tables(study)]


def methods(study: Study) -> list[str]:
    """Of any section that shows the scores' operating points."""
    words = study.words
    goal = study.settings.goal()
    sentences = []
    if chosen := [score for score in study.scores if score.chosen_by != "given"]:
        subject = (
            f"The {words.threshold}" if len(chosen) == len(study.scores) else f"A {words.threshold} that was not given"
        )
        aim = aim_in(study)
        if goal.criterion in _CHOICE_SOURCES:
            author, year = _CHOICE_SOURCES[goal.criterion]
            aim += f" ({author} {year})"
        sentences.append(f"{subject} was chosen on this same sample for {aim}, so its rates are somewhat optimistic.")
    proportions = "Proportions have Wilson (1927) intervals"
    if not is_simple_sample(tally_of(study.scores[0].sampled)):
        proportions += " at their effective sample sizes"
    if study.audience != "credit":
        proportions += ", and likelihood ratios have intervals on the log scale (Simel, Samsa and Matchar 1991)"
    sentences.append(f"{proportions}.")
    if study.settings.prevalence is not None:
        sentences.append(
            f"Figures marked {RESTATED} were restated by Bayes' rule for a {words.prevalence} of "
            f"{percent(study.settings.prevalence)}, with the logit intervals of Mercaldo, Lau and Zhou (2007) for the "
            "predictive values. All others are as sampled."
        )
    return sentences


def sources(study: Study) -> list[str]:
    cited = ["Wilson (1927)"]
    if study.audience != "credit":
        cited.append("Simel, Samsa and Matchar (1991)")
    for score in study.scores:
        if score.chosen_by in _CHOICE_SOURCES:
            author, year = _CHOICE_SOURCES[score.chosen_by]
            cited.append(f"{author} ({year})")
    if study.settings.prevalence is not None:
        cited.append("Mercaldo, Lau and Zhou (2007)")
    return cited


@dataclass(frozen=True)
class Choice:
    """What `aurocs threshold` found for one score."""

    description: Description
    decision: Decision
    goal: Goal
    resampled: ChosenThreshold | None

    def content(self) -> Content:
        resampled = None
        if self.resampled is not None:
            resampled = {name: value for name, value in self.resampled.to_dict().items() if name != "apparent"}
        return {**self.description.content(), "threshold": self.decision.content(), "bootstrap": resampled}

    def printed(self) -> list[Block]:
        heading = Heading(f"Rule: flag {self.decision.point.rule}")
        opening = Passage([heading, Paragraph([self.description.sizes(), *self.how_chosen()])])
        return [opening, *self.decision.matrix.printed()]

    def how_chosen(self) -> list[str]:
        decision = self.decision
        if decision.chosen_by == "given":
            return []
        limits = _limits_of(self.goal)
        if decision.chosen_by == "guarantee":
            return [f"With {level(decision.matrix.confidence_level)} confidence, it has {limits} in the population."]
        aim = _AIMS[self.goal.criterion]
        if decision.point.cost is not None:
            aim += f", {rounded(decision.point.cost)} a case"
        if limits:
            aim += f", with {limits}"
        return [f"Chosen for {aim}.", *decision.ties(), *self._optimism()]

    def _optimism(self) -> list[str]:
        resampled = self.resampled
        if resampled is None:
            return ["It was chosen on these same rows, so its rates are optimistic; --bootstrap corrects them."]
        corrected = {name: resampled.corrected[name] for name in ("tpr", "fpr", "ppv")}
        rates = ", ".join(f"{name.upper()} {rounded(rate)}" for name, rate in corrected.items() if not math.isnan(rate))
        limits = f"{self.decision.printed(resampled.low)} to {self.decision.printed(resampled.high)}"
        return [
            f"The threshold's {level(resampled.confidence_level)} interval is {limits}.",
            f"On new cases, expect {rates}.",
        ]
