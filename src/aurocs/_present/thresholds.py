"""A threshold: how it was chosen, and what it does."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint
from aurocs._base.choices import RateName
from aurocs._base.results import Estimate
from aurocs._base.table import records
from aurocs._base.text import level, percent, printable, rounded
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Columns, Document, Grid, GridColumn, Paragraph, Passage, about
from aurocs._documents.cells import Cell, Number
from aurocs._evaluation.decision import Accuracy, Decision
from aurocs._evaluation.results import Assessment
from aurocs._present import intervals, prose
from aurocs._present.section import RESTATED, Context, Finding, News, Section, Topic, document_of, sizes
from aurocs._present.words import aim_of, limits_of
from aurocs._present.write_up import Content, WriteUp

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
_RATE_NAMES = {
    "tpr": "TPR (sensitivity, recall)",
    "fpr": "FPR (1 - specificity)",
    "tnr": "TNR (specificity)",
    "fnr": "FNR (miss rate)",
    "ppv": "PPV (precision)",
    "npv": "NPV",
    "fdr": "FDR (false discovery rate)",
    "false_omission_rate": "FOR (false omission rate)",
    "mcc": "MCC (Matthews correlation)",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1",
    "kappa": "Cohen's kappa",
    "youden": "Youden's J (TPR - FPR)",
    "lr_positive": "LR+ (TPR/FPR, the chord's slope)",
    "lr_negative": "LR- (FNR/TNR)",
    "diagnostic_odds_ratio": "Diagnostic odds ratio",
    "prevalence": "Prevalence",
    "flag_rate": "Flag rate",
    "lift": "Lift (PPV/prevalence)",
}
_FREE_OF_PREVALENCE = ("tpr", "tnr", "fpr", "fnr", "lr_positive", "lr_negative")
_IN_A_REPORT = ("tpr", "tnr", "fpr", "fnr", "ppv", "npv", "lr_positive", "lr_negative", "mcc", "f1", "accuracy")
_RATIOS = {
    "lr_positive": intervals.LIKELIHOOD_RATIOS,
    "lr_negative": intervals.LIKELIHOOD_RATIOS,
    "diagnostic_odds_ratio": intervals.ODDS_RATIO,
}
# The rates of a diagnostic study, as its papers head them.
CLINICAL_RATES: dict[RateName, str] = {
    "tpr": "Sensitivity",
    "tnr": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
}
RATE_ABBREVIATIONS = (
    "PPV and NPV, positive and negative predictive value; LR+ and LR−, likelihood ratio of a positive and of a "
    "negative test"
)


class AccuracyWriteUp(WriteUp[Accuracy]):
    def write(self) -> Document:
        accuracy = self.result
        blocks = [
            Paragraph(_sentences(accuracy.matrix)),
            _tables(accuracy, ("Positive", "Negative"), list(_RATE_NAMES)),
        ]
        section = Section(title="Accuracy", blocks=blocks, methods=_rate_methods([accuracy], _RATE_NAMES))
        return document_of("A confusion matrix", "", [section])

    def content(self) -> Content:
        return self.result.to_dict()


def section(context: Context) -> Section:
    found = context.having(lambda model: model.decision)
    if not found:
        return Section()
    return Section(
        title="Threshold",
        blocks=context.under_names(found, partial(_at_each_threshold, context)),
        findings=[Finding(Topic.DECISION, _sentences(decision.point)[0]) for decision in found[0][0].decisions],
        methods=methods(context),
    )


def _at_each_threshold(context: Context, model: Assessment, first: Decision) -> list[Block]:
    if not model.further_decisions:
        return _blocks(context, model, first)
    return [about(each.point.rule, block) for each in model.decisions for block in _blocks(context, model, each)]


def _blocks(context: Context, model: Assessment, decision: Decision) -> list[Block]:
    sentences = [*opening(context, model, f"flag {decision.point.rule}"), *_sentences(decision.point)]
    if decision.point.cost is not None:
        sentences.append(f"The expected cost is {context.restated(rounded(decision.point.cost))} a case.")
    tables = _tables(decision.accuracy, context.class_headings, _shown_rates(context), context.restated_notes)
    return [Paragraph([*sentences, *how_chosen(context, model, decision)]), tables]


def _shown_rates(context: Context) -> Sequence[str]:
    if context.study.audience == "clinical":
        return list(CLINICAL_RATES)
    return _IN_A_REPORT if context.sections else list(_RATE_NAMES)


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


def _sentences(matrix: Confusion) -> list[str]:
    """What the rule does. The first sentence can stand alone."""
    subject = f"Flagging {matrix.rule}" if isinstance(matrix, OperatingPoint) else "The test"
    if matrix.flag_rate == 0:
        return [f"{prose.nobody_flagged(matrix)}, so every positive is missed."]
    if math.isnan(matrix.youden):
        return [f"The counts hold one class only. {subject} flags {percent(matrix.flag_rate)} of it."]
    where = "" if matrix.set_prevalence is None else f"At a prevalence of {percent(matrix.prevalence)}, "
    sentences = [
        f"{subject} catches {percent(matrix.tpr)} of the positives, and wrongly flags {percent(matrix.fpr)} of "
        "the negatives.",
        f"{where}{percent(matrix.flag_rate)} of all cases are flagged. A flagged case is positive with "
        f"probability P(D|E) = {percent(matrix.ppv)}, against P(D) = {percent(matrix.prevalence)} for any case: "
        f"a lift of {matrix.lift:.2f}.",
    ]
    if matrix.flag_rate < 1:
        sentences.append(f"An unflagged case is positive with probability {percent(matrix.false_omission_rate)}.")
    return sentences


def _tables(accuracy: Accuracy, classes: tuple[str, str], rates: Sequence[str], notes: Sequence[str] = ()) -> Block:
    """The counts and Bayes' rule, beside the rates. With `notes`, what depends on the prevalence is marked."""
    matrix, mark = accuracy.matrix, RESTATED if notes else ""

    def named(rate: str, name: str) -> str:
        return name if rate in _FREE_OF_PREVALENCE else f"{name}{mark}"

    def cell(name: str) -> Number:
        amount = cell_of(matrix, name)
        return Number(amount.value, f"{name.upper()} {amount.text}", amount.style)

    corner = "Counts" if matrix.set_prevalence is None else "Expected counts"
    counts = Grid(
        f"Confusion matrix{mark}",
        ["Estimated shares" if matrix.holds_shares else corner, "Flagged", "Not flagged"],
        [[classes[0], cell("tp"), cell("fn")], [classes[1], cell("fp"), cell("tn")]],
        notes=notes,
    )
    terms: list[list[Cell]] = [
        [named(term["rate"], term["term"]), term["meaning"], cells.decimal(term["value"])]
        for term in records(accuracy.bayes)
    ]
    bayes = Grid("Bayes' rule", ["Term", "Meaning", "Value"], terms, text_columns=2, notes=notes)
    estimates = [accuracy.rates[name] for name in rates]
    columns: list[GridColumn] = [
        ("Rate", [named(name, _RATE_NAMES[name]) for name in rates]),
        ("Value", [cells.decimal(each.value) for each in estimates]),
        (
            prose.interval_heading(accuracy.confidence_level),
            [cells.between(cells.decimal(each.low), cells.decimal(each.high)) for each in estimates],
        ),
    ]
    table = Grid.of_columns("Rates", columns, notes=[*prose.reasons(each.reason for each in estimates), *notes])
    return Columns([Passage([counts, bayes]), table])


def cell_of(matrix: Confusion, name: str) -> Number:
    """Under censoring a matrix holds estimated shares, which are no numbers of people."""
    return (cells.share if matrix.holds_shares else cells.count)(getattr(matrix, name))


def clinical_rate(name: str, value: float, low: float, high: float, digits: int | None = None) -> Cell:
    """A proportion as a percentage, or a likelihood ratio. With `digits`, either is a decimal with that many."""
    if digits is not None or name in _RATIOS:
        return cells.estimate(value, low, high, digits or 2)
    return cells.estimate(value, low, high, 1, "share")


def accuracy_section(context: Context) -> Section:
    """The two tables that a diagnostic study reports."""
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
            _clinical_finding(model.decisions, is_first=not place)
            for place, model in enumerate(model for model in context.models if model.decisions)
        ],
        methods=methods(context),
    )


def _clinical_finding(decisions: Sequence[Decision], is_first: bool) -> Finding:
    """One for a test, however many its cut-offs."""
    text = " ".join(map(_clinical_sentence, decisions))
    if decisions[0].chosen_by != "given":
        return Finding(Topic.DECISION, text, News.DOUBT)
    return Finding(Topic.DECISION, text, is_answer=is_first)


def _clinical_sentence(decision: Decision) -> str:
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
        shown = heading if name in _FREE_OF_PREVALENCE else context.restated(heading)
        columns.append((shown, [clinical_rate(name, rate.value, rate.low, rate.high) for rate in rates]))
        reasons += [rate.reason for rate in rates]
    notes = [f"{RATE_ABBREVIATIONS}.", *notes, *prose.reasons(reasons), *context.restated_notes]
    caption = f"Diagnostic accuracy, with {level(context.study.confidence_level)} confidence intervals"
    return Grid.of_columns(context.with_size(caption), columns, notes=notes, short_name="Accuracy")


def _rate_methods(accuracies: Sequence[Accuracy], rates: Iterable[str]) -> list[str]:
    return methods_of_rates({name: [each.rates[name].method for each in accuracies] for name in rates})


def methods_of_rates(used: Mapping[str, Sequence[str]]) -> list[str]:
    """From the methods of each rate's intervals."""
    by_kind: dict[str, list[str]] = {}
    for rate, names in used.items():
        for method in names:
            by_kind.setdefault(_kind_of(rate, method), []).append(method)
    return intervals.of_rates(by_kind)


def _kind_of(rate: str, method: str) -> str:
    if rate in _RATIOS:
        return _RATIOS[rate]
    if method in ("logit", "mover"):  # those of a likelihood ratio, put through Bayes' rule
        return intervals.PREDICTIVE_VALUES
    return "the other measures" if method == "newcombe" else "proportions"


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
        sentences += _rate_methods([decision.accuracy for decision in decisions], _shown_rates(context))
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
