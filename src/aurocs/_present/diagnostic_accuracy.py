"""The two tables that a diagnostic study reports at its cut-offs: the test results, and their rates."""

import math
from collections.abc import Mapping, Sequence

from aurocs._base.results import Estimate
from aurocs._base.text import level, printable
from aurocs._documents.blocks import Block, Grid, GridColumn, Paragraph
from aurocs._evaluation.decision import Decision
from aurocs._present import prose
from aurocs._present.rates import CLINICAL_RATES, FREE_OF_PREVALENCE, RATE_ABBREVIATIONS, cell_of, clinical_rate
from aurocs._present.section import Context, Finding, News, Section, Topic
from aurocs._present.thresholds import CHOSEN, methods
from aurocs._present.words import aim_of


def section(context: Context) -> Section:
    decisions = [decision for model in context.models for decision in model.decisions]
    if not decisions:
        return Section()
    rules = [each.point.rule if each.chosen_by == "given" else f"{each.point.rule}{CHOSEN}" for each in decisions]
    chosen = []
    if context.study.goal is not None and any(each.chosen_by != "given" for each in decisions):
        aim = aim_of(context.study.goal, "clinical")
        chosen.append(f"{CHOSEN} Chosen on these data for {aim}, so its accuracy is optimistic.")
    blocks: list[Block] = [
        _test_results(context, rules, decisions, chosen),
        _accuracy(context, rules, decisions, chosen),
    ]
    costs = [
        f"Where {each.point.rule}{'' if prose.flags_nobody_by_rule(each.point) else ' is positive'}, the mean cost is "
        f"{context.restated(f'{each.point.cost:.4g}')} a participant."
        for each in decisions
        if each.point.cost is not None
    ]
    if costs:
        blocks.append(Paragraph([*costs, *context.restated_notes]))
    return Section(
        title="Accuracy at the cut-offs" if len(decisions) > 1 else "Accuracy at the cut-off",
        blocks=blocks,
        findings=[
            _finding(model.decisions, is_first=not place)
            for place, model in enumerate(model for model in context.models if model.decisions)
        ],
        methods=methods(context),
    )


def _finding(decisions: Sequence[Decision], is_first: bool) -> Finding:
    """One for a test, however many its cut-offs."""
    text = " ".join(map(_sentence, decisions))
    if decisions[0].chosen_by != "given":
        return Finding(Topic.DECISION, text, News.DOUBT)
    return Finding(Topic.DECISION, text, is_answer=is_first)


def _sentence(decision: Decision) -> str:
    def in_words(rate: Estimate) -> str:
        if math.isnan(rate.low):
            return f"{rate.value:.1%}"
        return f"{rate.value:.1%} ({prose.interval_heading(rate.confidence_level)} {rate.low:.1%} to {rate.high:.1%})"

    rule, rates = printable(decision.point.rule), decision.accuracy.rates
    if decision.point.flag_rate == 0:
        return f"{prose.nobody_flagged(decision.point)}, so every case is missed."
    text = f"With {rule} as positive, sensitivity is {in_words(rates['tpr'])} and specificity {in_words(rates['tnr'])}."
    return (
        text
        if decision.chosen_by == "given"
        else f"{text} That cut-off was chosen on these data, so both are optimistic."
    )


def _test_results(context: Context, rules: Sequence[str], decisions: Sequence[Decision], notes: Sequence[str]) -> Grid:
    positives, negatives = context.class_headings
    headings: Mapping[str, str] = {
        "tp": f"{positives}, test-positive (TP)",
        "fn": f"{positives}, test-negative (FN)",
        "fp": f"{negatives}, test-positive (FP)",
        "tn": f"{negatives}, test-negative (TN)",
    }
    columns: list[GridColumn] = [("Test-positive when", rules)]
    columns += [(heading, [cell_of(each.observed, name) for each in decisions]) for name, heading in headings.items()]
    kind = ["These are estimated shares of all participants."] if context.is_censored else context.weighted_notes
    caption = context.with_size("Test results against the reference standard")
    return Grid.of_columns(caption, columns, notes=[*kind, *notes], short_name="Test results")


def _accuracy(context: Context, rules: Sequence[str], decisions: Sequence[Decision], notes: Sequence[str]) -> Grid:
    columns: list[GridColumn] = [("Test-positive when", rules)]
    reasons: list[str | None] = []
    for name, heading in CLINICAL_RATES.items():
        rates = [decision.accuracy.rates[name] for decision in decisions]
        shown = heading if name in FREE_OF_PREVALENCE else context.restated(heading)
        columns.append((shown, [clinical_rate(name, rate.value, rate.low, rate.high) for rate in rates]))
        reasons += [rate.reason for rate in rates]
    notes = [f"{RATE_ABBREVIATIONS}.", *notes, *prose.reasons(reasons), *context.restated_notes]
    caption = f"Diagnostic accuracy, with {level(context.study.confidence_level)} confidence intervals"
    return Grid.of_columns(context.with_size(caption), columns, notes=notes, short_name="Accuracy")
