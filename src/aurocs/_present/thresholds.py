"""A threshold: how it was chosen, and what it does."""

import math
from collections.abc import Sequence
from functools import partial

from aurocs._base.text import level, percent, rounded
from aurocs._documents.blocks import Block, Paragraph, about
from aurocs._evaluation.decision import Decision
from aurocs._evaluation.results import Assessment
from aurocs._present import intervals, prose
from aurocs._present.rates import (
    CLINICAL_RATES,
    RATE_NAMES,
    matrix_sentences,
    matrix_tables,
    methods_of_accuracies,
    methods_of_rates,
)
from aurocs._present.section import RESTATED, Context, Finding, Section, Topic, sizes
from aurocs._present.words import aim_of, limits_of

CHOSEN = "*"

_MOST_TIES_SHOWN = 10
_CHOICE_SOURCES = {"youden": "Youden 1950", "cost": "Metz 1978"}
_THRESHOLD_INTERVALS = {
    "bootstrap": "comes from the percentiles of the bootstrap's choices",
    "plausible_range": (
        "holds every threshold that could be the best with its sensitivity and specificity anywhere within their "
        "Wilson (1927) intervals"
    ),
}
_IN_A_REPORT = ("tpr", "tnr", "fpr", "fnr", "ppv", "npv", "lr_positive", "lr_negative", "mcc", "f1", "accuracy")


def section(context: Context) -> Section:
    found = context.having(lambda model: model.decision)
    if not found:
        return Section()
    return Section(
        title="Threshold",
        blocks=context.under_names(found, partial(_at_each_threshold, context)),
        findings=[Finding(Topic.DECISION, matrix_sentences(decision.point)[0]) for decision in found[0][0].decisions],
        methods=methods(context),
    )


def _at_each_threshold(context: Context, model: Assessment, first: Decision) -> list[Block]:
    if not model.further_decisions:
        return _blocks(context, model, first)
    return [about(each.point.rule, block) for each in model.decisions for block in _blocks(context, model, each)]


def _blocks(context: Context, model: Assessment, decision: Decision) -> list[Block]:
    sentences = [*opening(context, model, f"flag {decision.point.rule}"), *matrix_sentences(decision.point)]
    if decision.point.cost is not None:
        sentences.append(f"The expected cost is {context.restated(rounded(decision.point.cost))} a case.")
    tables = matrix_tables(decision.accuracy, context.class_headings, _shown_rates(context), context.restated_notes)
    return [Paragraph([*sentences, *how_chosen(context, model, decision)]), tables]


def _shown_rates(context: Context) -> Sequence[str]:
    if context.study.audience == "clinical":
        return list(CLINICAL_RATES)
    return _IN_A_REPORT if context.sections else list(RATE_NAMES)


def opening(context: Context, model: Assessment, rule: str) -> list[str]:
    """What a report says elsewhere."""
    if context.sections:
        return []
    if model.decision is not None and prose.flags_nobody_by_rule(model.decision.point):
        rule = f"nobody is {context.words.flagged}"
    return [f"Rule: {rule}", sizes(model.description, context.words)]


def how_chosen(context: Context, model: Assessment, decision: Decision) -> list[str]:
    study, words = context.study, context.words
    if decision.chosen_by in ("given", "matched") or study.goal is None or model.curve is None:
        return []
    if decision.chosen_by == "guarantee":
        return [
            f"With {level(study.confidence_level)} confidence, it has {limits_of(study.goal, None)} in the population."
        ]
    printed = model.curve.named.printed
    aim = aim_of(study.goal, study.audience)
    sentences = [f"The {words.threshold} was chosen on this sample for {aim}, so it may do worse on new {words.cases}."]
    if others := decision.point.tied_thresholds[1:]:
        shown = prose.series([printed(other) for other in others], "and", _MOST_TIES_SHOWN)
        sentences.append(f"Equally good, but flagging more: {shown}.")
    if (resampled := decision.bootstrap) is not None:
        interval = f"The {words.threshold}'s {level(resampled.confidence_level)} interval"
        if {resampled.low, resampled.high} == {-math.inf, math.inf}:
            sentences.append(f"{interval} holds every value.")
        else:
            sentences.append(f"{interval} is {printed(resampled.low)} to {printed(resampled.high)}.")
        corrected = {name: resampled.corrected[name] for name in ("tpr", "fpr", "ppv")}
        if rates := [f"{name.upper()} {rounded(rate)}" for name, rate in corrected.items() if not math.isnan(rate)]:
            sentences.append(f"On new cases, expect {', '.join(rates)}.")
        sentences += prose.reasons([resampled.reason])
    return sentences


def methods(context: Context) -> list[str]:
    """Of any section that shows the scores' thresholds."""
    words, study = context.words, context.study
    decisions = [decision for model in context.models for decision in model.decisions]
    sentences = [] if context.sections else context.censoring_methods()
    sentences += _choice_methods(context, decisions)
    if study.audience == "credit":
        strategies = [strategy for _, strategy in context.having(lambda model: model.strategy)]
        used = [cutoff.bad_rate.method for strategy in strategies for cutoff in strategy.cutoffs]
        sentences += methods_of_rates({"npv": used}) if study.prevalence else intervals.of_rates({"a bad rate": used})
    else:
        sentences += methods_of_accuracies([decision.accuracy for decision in decisions], _shown_rates(context))
    if study.has_weights or study.clusters or context.is_censored:
        sentences.append("Those intervals are taken at the effective sample size.")
    if study.prevalence is not None:
        sentences.append(
            f"Figures marked {RESTATED} were restated by Bayes' rule for a {words.prevalence} of "
            f"{percent(study.prevalence)}. All others are as sampled."
        )
    return sentences


def _choice_methods(context: Context, decisions: Sequence[Decision]) -> list[str]:
    study, threshold = context.study, context.words.threshold
    decisions = [decision for decision in decisions if decision.chosen_by != "matched"]
    chosen = [decision for decision in decisions if decision.chosen_by != "given"]
    if not chosen or study.goal is None:
        return []
    subject = f"The {threshold}" if len(chosen) == len(decisions) else f"A {threshold} that was not given"
    if chosen[0].chosen_by == "guarantee":
        return [f"{subject} is the order statistic that holds the limit in the population (Tong, Feng and Li 2018)."]
    aim = aim_of(study.goal, study.audience)
    if study.goal.criterion in _CHOICE_SOURCES:
        aim += f" ({_CHOICE_SOURCES[study.goal.criterion]})"
    sentences = [f"{subject} was chosen on this same sample for {aim}, so its rates are somewhat optimistic."]
    resampled = [decision.bootstrap for decision in chosen if decision.bootstrap is not None]
    if kinds := dict.fromkeys(_THRESHOLD_INTERVALS[each.method] for each in resampled):
        sentences.append(f"Its interval {', or '.join(kinds)}.")
    if any(each.reason is None for each in resampled):
        sentences.append("The rates to expect on new cases are corrected for optimism by the bootstrap (Efron 1983).")
    return sentences
