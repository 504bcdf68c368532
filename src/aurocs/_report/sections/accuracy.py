"""The accuracy of each test at its cut-off, in the two tables that a diagnostic study reports."""

import math
from collections.abc import Sequence

from aurocs._analysis.thresholds.confusion import Confusion
from aurocs._base.text import level, printable
from aurocs._report import cells
from aurocs._report.blocks import Block, Grid, Paragraph
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections import threshold
from aurocs._report.sections.matrix import Matrix, Rate
from aurocs._report.sections.threshold import Decision
from aurocs._report.study import Study

_CHOSEN = "*"


def section(study: Study) -> Section:
    decisions = threshold.decisions_of(study)
    # As they were observed, whatever prevalence is set.
    observed = [score.sampled.at(score.point.threshold) for score in study.scores]
    blocks: list[Block] = [_counts(study, decisions, observed), _rates(study, decisions)]
    if costs := [_cost(study, decision) for decision in decisions if decision.point.cost is not None]:
        blocks.append(Paragraph([*costs, *study.restated_notes]))
    return Section(
        title="Accuracy at the cut-off",
        blocks=blocks,
        findings=[Finding(Topic.DECISION, _finding(decision)) for decision in decisions],
        methods=threshold.methods(study),
        sources=threshold.sources(study),
        score_content=list(map(_content, decisions, observed)),
    )


def _content(decision: Decision, observed: Confusion) -> Content:
    counts = {"tp": observed.tp, "fp": observed.fp, "fn": observed.fn, "tn": observed.tn}
    return {"threshold": {**decision.content(), "observed": counts}}


def _finding(decision: Decision) -> str:
    matrix = decision.matrix
    sensitivity, specificity = (_in_words(matrix, name) for name in ("tpr", "tnr"))
    rule = printable(decision.point.rule)
    if decision.point.flag_rate == 0:
        return f"With {rule} as positive, nobody tests positive, so every case is missed."
    text = f"With {rule} as positive, sensitivity is {sensitivity} and specificity {specificity}."
    if decision.chosen_by != "given":
        text += " That cut-off was chosen on these data, so both are optimistic."
    return text


def _in_words(matrix: Matrix, name: str) -> str:
    rate = matrix.rates[name]
    if math.isnan(rate.low):
        return f"{rate.value:.1%}"
    return f"{rate.value:.1%} ({level(matrix.confidence_level)} CI {rate.low:.1%} to {rate.high:.1%})"


def _cost(study: Study, decision: Decision) -> str:
    cost = study.restated(f"{decision.point.cost:.4g}")
    return f"With {decision.point.rule}, the expected cost is {cost} for each participant."


def _rule(decision: Decision) -> str:
    return decision.point.rule if decision.chosen_by == "given" else f"{decision.point.rule}{_CHOSEN}"


def _chosen_notes(study: Study, decisions: Sequence[Decision]) -> list[str]:
    if all(decision.chosen_by == "given" for decision in decisions):
        return []
    return [f"{_CHOSEN} Chosen on these data for {threshold.aim_in(study)}, so its accuracy is optimistic."]


def _counts(study: Study, decisions: Sequence[Decision], observed: Sequence[Confusion]) -> Grid:
    rows: list[list[Cell]] = [
        [_rule(decision), *map(cells.count, (counts.tp, counts.fn, counts.fp, counts.tn))]
        for decision, counts in zip(decisions, observed, strict=True)
    ]
    positives, negatives = study.class_headings
    headings = [
        "Test-positive when",
        f"{positives}, test-positive (TP)",
        f"{positives}, test-negative (FN)",
        f"{negatives}, test-positive (FP)",
        f"{negatives}, test-negative (TN)",
    ]
    notes = [*study.weighted_notes, *_chosen_notes(study, decisions)]
    caption = "Test results against the reference standard"
    return Grid(caption, headings, rows, notes=notes, short_name="Test results")


def _rates(study: Study, decisions: Sequence[Decision]) -> Grid:
    shares = {"tpr": "Sensitivity", "tnr": "Specificity", "ppv": study.restated("PPV"), "npv": study.restated("NPV")}
    ratios = {"lr_positive": "LR+", "lr_negative": "LR−"}
    rows = []
    for decision in decisions:
        rates = decision.matrix.rates
        rows.append(
            [_rule(decision), *(_share(rates[name]) for name in shares), *(_ratio(rates[name]) for name in ratios)]
        )
    notes = [
        "PPV and NPV, positive and negative predictive value; LR+ and LR−, likelihood ratio of a positive and of a "
        "negative test.",
        *_chosen_notes(study, decisions),
        *study.restated_notes,
    ]
    caption = f"Diagnostic accuracy, with {level(study.confidence_level)} confidence intervals"
    return Grid(
        caption, ["Test-positive when", *shares.values(), *ratios.values()], rows, notes=notes, short_name="Accuracy"
    )


def _share(rate: Rate) -> Cell:
    return cells.estimate(rate.value, rate.low, rate.high, 1, "share")


def _ratio(rate: Rate) -> Cell:
    return cells.estimate(rate.value, rate.low, rate.high)
