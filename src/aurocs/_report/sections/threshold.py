"""The threshold: how it was chosen, and what it does."""

import math
from dataclasses import dataclass

from aurocs._analysis.curve.bootstrap import ChosenThreshold
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.results import plain
from aurocs._base.text import exact, level, percent, rounded
from aurocs._report.blocks import Block, Heading, Paragraph, Passage
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections.description import Description
from aurocs._report.sections.matrix import Matrix
from aurocs._report.study import Study
from aurocs._stats.decisions.best_threshold import Goal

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
}
_CHOICE_METHODS = {
    "youden": "maximised Youden's index (Youden 1950)",
    "cost": "minimised the expected cost (Metz 1978)",
}


@dataclass(frozen=True)
class Decision:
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

    def ties(self) -> list[str]:
        others = [exact(threshold) for threshold in self.point.tied_thresholds[1:]]
        if not others:
            return []
        shown = ", ".join(others[:_MOST_TIES_SHOWN])
        if len(others) > _MOST_TIES_SHOWN:
            shown += f" and {len(others) - _MOST_TIES_SHOWN:,} more"
        return [f"Equally good, but flagging more: {shown}."]


def section(study: Study) -> Section:
    decisions = [
        Decision(score.point, Matrix.of(score.point, study.confidence_level), score.chosen_by) for score in study.scores
    ]
    return Section(
        title="Threshold",
        blocks=study.under_names(decisions, _blocks),
        findings=[Finding(Topic.DECISION, decisions[0].matrix.sentences()[0])],
        methods=_methods(study),
        score_content=[{"threshold": decision.content()} for decision in decisions],
    )


def _blocks(decision: Decision) -> list[Block]:
    sentences = decision.matrix.sentences()
    if decision.chosen_by != "given":
        merit = "the lowest expected cost" if decision.chosen_by == "cost" else "the best Youden's index"
        sentences.append(f"This threshold has {merit} on this sample, so expect it to do a little worse on new cases.")
        sentences += decision.ties()
    return [Paragraph(sentences), decision.matrix.tables()]


def _methods(study: Study) -> list[str]:
    sentences = []
    if chosen := [score.chosen_by for score in study.scores if score.chosen_by != "given"]:
        sentences.append(
            f"Unless it was given, the threshold {_CHOICE_METHODS[chosen[0]]} on this same sample, so its rates are "
            "somewhat optimistic."
        )
    sentences.append(
        "Proportions have Wilson (1927) intervals, and likelihood ratios have intervals on the log scale (Simel, "
        "Samsa and Matchar 1991)."
    )
    if study.settings.prevalence is not None:
        sentences.append(
            "Predictive values, gains and calibration were restated by Bayes' rule for a prevalence of "
            f"{percent(study.settings.prevalence)}, with the logit intervals of Mercaldo, Lau and Zhou (2007) for the "
            "predictive values. Segments and stability are as sampled."
        )
    return sentences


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
        opening = Passage([heading, Paragraph([self.description.sizes(), *self._how_chosen()])])
        return [opening, *self.decision.matrix.printed()]

    def _how_chosen(self) -> list[str]:
        decision = self.decision
        if decision.chosen_by == "given":
            return []
        limits = " and ".join(f"{_LIMITS[name]} {limit:g}" for name, limit in self.goal.constraints.items())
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
        limits = f"{exact(resampled.low)} to {exact(resampled.high)}"
        return [
            f"The threshold's {level(resampled.confidence_level)} interval is {limits}.",
            f"On new cases, expect {rates}.",
        ]
