"""The rows of the accuracy table. Each cell comes from the code behind the single call that would give it."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from aurocs._analysis.groups.keyed import keyed_table
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of, proportion, within_limit
from aurocs._base.choices import AUCMethod, RateMethod, RateName
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword, Option, Phrase
from aurocs._base.results import lazy
from aurocs._base.table import Table, column_of
from aurocs._base.text import listing, plural
from aurocs._base.types import Array, Direction, Threshold
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.outcomes.censored import require_both_states
from aurocs._inputs.sample import Sample, one_class_error
from aurocs._inputs.scores import Scores
from aurocs._stats.decisions.best_threshold import Goal, best_points
from aurocs._stats.streaming import headlines
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.tally.build import tally_groups, tally_rows
from aurocs._stats.tally.lookup import threshold_for_nobody
from aurocs._stats.tally.units import clusters_in_groups
from aurocs._stats.uncertainty import auc_inference, rate_intervals
from aurocs._stats.uncertainty.differences import benjamini_hochberg, holm

PValueAdjustment: TypeAlias = Literal["holm", "fdr"]

RATES: tuple[RateName, ...] = ("tpr", "tnr", "ppv", "npv", "lr_positive", "lr_negative")
COUNTS = ("tp", "fp", "fn", "tn")
FOLLOWED = ("cases", "controls", "competing", "censored")  # the counted rows of a censored outcome
_ADJUSTMENTS = {"holm": holm, "fdr": benjamini_hochberg}


@dataclass(frozen=True, kw_only=True)
class SummaryPlan:
    """What the table is to hold."""

    thresholds: Mapping[str, Sequence[Threshold]]
    goal: Goal | None
    prevalence: float | None
    confidence_level: float
    method: AUCMethod | None
    rate_method: RateMethod | None
    adjustment: PValueAdjustment

    def __post_init__(self) -> None:
        proportion("confidence_level", self.confidence_level)
        auc_inference.check_method(self.method)
        one_of("adjustment", self.adjustment, _ADJUSTMENTS)
        if self.prevalence is not None:
            proportion("prevalence", self.prevalence)
        if self.rate_method is not None:
            one_of("rate_method", self.rate_method, rate_intervals.METHODS)
        for option in ("prevalence", "rate_method"):
            if getattr(self, option) is not None and not self.has_cut_offs:
                raise InputError(
                    Option(option),
                    " is for the rates at a cut-off. Give ",
                    Keyword("thresholds"),
                    " or ",
                    Keyword("criterion"),
                    " too.",
                )

    @lazy
    def has_cut_offs(self) -> bool:
        return self.goal is not None or any(self.thresholds.values())

    def rows_of(self, score: str) -> int:
        """How many rows a score has in each group."""
        return max(1, len(self.thresholds.get(score, ())) + (self.goal is not None))


class SummaryRows(NamedTuple):
    table: Table
    conditions: Sequence[str]  # each row's rule without the score's name, such as ">= 37"
    rate_methods: Mapping[str, Sequence[str]]  # of the intervals


class _CutOff(NamedTuple):
    rule: str = ""
    condition: str = ""
    threshold: Threshold = None
    chosen: bool = False
    counts: Sequence[float | None] = (None,) * len(COUNTS)
    rates: Sequence[float] = (math.nan,) * (3 * len(RATES))  # each with its two limits
    methods: Sequence[str] = ()  # of each rate's interval
    reason: str = ""


_NO_CUT_OFF: Sequence[_CutOff] = (_CutOff(),)


class _Scored(NamedTuple):
    """One score in one group. Its tally is not kept, since there may be many thousands."""

    name: str
    key: tuple[Hashable, ...]
    direction: Direction
    size: int
    clusters: int | None
    omitted: int
    headline: Headline
    cut_offs: Sequence[_CutOff]


def summary_rows(samples: Iterator[Sample], plan: SummaryPlan) -> SummaryRows:
    """A row for each score of each sample, in each group and at each cut-off."""
    first = next(samples)
    found: list[_Scored] = []
    planned = plan.thresholds.keys()  # the scores still to be read too, so that a refusal is quick
    rows_in_a_group = sum(map(plan.rows_of, planned))
    for sample in chain([first], samples):
        names = [scores.name or "score" for scores in sample.scores]
        rows_in_a_group += sum(plan.rows_of(name) for name in names if name not in planned)
        groups = 1 if sample.grouping is None else sample.grouping.size
        if not groups:
            raise one_class_error(False, False, sum(sample.omitted))
        within_limit("rows in a summary", groups * rows_in_a_group, "Give fewer scores, groups or thresholds.")
        for scores in sample.scores:
            found.extend(_scored(sample, scores, plan))
    has_positives = any(each.headline.positives for each in found)
    has_negatives = any(each.headline.negatives for each in found)
    if first.design.follow_up is not None and all(headlines.reason(each.headline) for each in found):
        require_both_states(first.design.follow_up)
    if not (has_positives and has_negatives):
        raise one_class_error(has_positives, has_negatives, sum(first.omitted))
    by = [] if first.grouping is None else first.grouping.names
    conditions = [cut_off.condition for each in found for cut_off in each.cut_offs]
    return SummaryRows(_table(found, by, plan), conditions, _rate_methods(found))


def _rate_methods(found: Sequence[_Scored]) -> dict[str, list[str]]:
    """For each rate, the methods that its intervals have."""
    used = dict.fromkeys(tuple(cut_off.methods) for each in found for cut_off in each.cut_offs if cut_off.methods)
    return {rate: [methods[place] for methods in used] for place, rate in enumerate(RATES)}


def _scored(sample: Sample, scores: Scores, plan: SummaryPlan) -> Iterator[_Scored]:
    name = scores.name or "score"
    grouping = sample.grouping
    if grouping is None:
        keys: list[tuple[Hashable, ...]] = [()]
        tallies = [tally_rows(sample.positive, scores, sample.design)]
        omitted = [sample.omitted]
    else:
        keys = grouping.keys
        tallies = tally_groups(sample.positive, scores, sample.design, grouping.codes, len(keys))
        omitted = grouping.omitted or [Omitted()] * len(keys)
    clusters: Sequence[int | None] = [None] * len(keys)
    if sample.design.clusters is not None:
        codes = np.zeros(sample.positive.size, np.int64) if grouping is None else grouping.codes
        clusters = clusters_in_groups(sample.design.clusters, codes, len(keys)).tolist()
    for key, tally, lost, units in zip(keys, tallies, omitted, clusters, strict=True):
        cut_offs = _NO_CUT_OFF
        if plan.has_cut_offs and tally.scores.size:
            named = NamedTally(tally, name, scores.grades)
            cut_offs = _cut_offs(named, plan.thresholds.get(name, ()), plan) or _NO_CUT_OFF
        yield _Scored(name, key, scores.direction, tally.cases, units, sum(lost), headlines.summarise(tally), cut_offs)


def _cut_offs(named: NamedTally, thresholds: Sequence[Threshold], plan: SummaryPlan) -> Sequence[_CutOff]:
    cut_offs = [_measured(named, named.at(threshold), plan) for threshold in thresholds]
    if plan.goal is None or not named.tally.has_both_classes:
        return cut_offs
    best = best_points(named.with_prevalence(plan.prevalence).tally, plan.goal)
    if not best.size:
        return [*cut_offs, _CutOff(chosen=True, reason="no threshold meets the constraints")]
    return [*cut_offs, _measured(named, named.at_point(int(best[0])), plan)._replace(chosen=True)]


def _measured(named: NamedTally, point: OperatingPoint, plan: SummaryPlan) -> _CutOff:
    """The counts stay those that were seen, whatever prevalence the predictive values are given for."""
    rates: list[float] = []
    methods = []
    for rate in RATES:
        matrix = point
        if plan.prevalence is not None and rate in ("ppv", "npv"):
            if not named.tally.has_both_classes:
                rates += [math.nan] * 3
                methods.append("")
                continue
            matrix = point.with_prevalence(plan.prevalence)
        method = plan.rate_method if rate_intervals.is_proportion(rate, plan.prevalence) else None
        estimate = matrix.interval(rate, confidence_level=plan.confidence_level, method=method)
        rates += [estimate.value, estimate.low, estimate.high]
        methods.append(estimate.method)
    return _CutOff(point.rule, _condition(named, point), point.threshold, False, point.counts, rates, methods)


def _condition(named: NamedTally, point: OperatingPoint) -> str:
    if not point.flag_rate and point.threshold == threshold_for_nobody(named.tally):
        return "none positive"
    return named.condition(point.threshold)


def _table(found: Sequence[_Scored], by: Sequence[str], plan: SummaryPlan) -> Table:
    ranking = headlines.columns([each.headline for each in found], plan.confidence_level, plan.method)
    p_values = _p_values(found, plan)
    _warn_of_backwards(found, ranking["high"])
    of_scores = {
        "size": np.array([each.size for each in found]),
        **({} if found[0].clusters is None else {"clusters": np.array([each.clusters for each in found])}),
        "positives": ranking["positives"],
        "negatives": ranking["negatives"],
        **{name: ranking[name] for name in FOLLOWED if name in ranking},
        "omitted": np.array([each.omitted for each in found]),
        "auc": ranking["auc"],
        "auc_low": ranking["low"],
        "auc_high": ranking["high"],
        "p_value": np.array(p_values),
        "adjusted_p_value": np.array(_ADJUSTMENTS[plan.adjustment](p_values)),
    }
    remarks = {
        "direction": np.array([each.direction for each in found], object),
        "method": ranking["method"],
        "reason": ranking["reason"],
    }
    owners = np.repeat(np.arange(len(found)), [len(each.cut_offs) for each in found])
    columns = {name: column[owners] for name, column in of_scores.items()}
    cut_offs = [cut_off for each in found for cut_off in each.cut_offs]
    if plan.has_cut_offs:
        columns |= _cut_off_columns(cut_offs)
    columns |= {name: column[owners] for name, column in remarks.items()}
    if unmet := [row for row, cut_off in enumerate(cut_offs) if cut_off.reason]:
        columns["reason"][unmet] = [cut_offs[row].reason for row in unmet]

    score_names = np.array([each.name for each in found], object)[owners]
    keyed = keyed_table(by, [each.key for each in found for _ in each.cut_offs], {"score": score_names, **columns})
    return Table({"score": score_names, **keyed}, _keys=("score", *keyed.key_columns))


def _p_values(found: Sequence[_Scored], plan: SummaryPlan) -> list[float]:
    return [
        math.nan
        if headlines.reason(each.headline)
        else auc_inference.null_test(each.headline.auc_variance, 0.5, "two-sided", plan.method).p_value
        for each in found
    ]


def _cut_off_columns(cut_offs: Sequence[_CutOff]) -> dict[str, Array]:
    rate_names = [f"{rate}{suffix}" for rate in RATES for suffix in ("", "_low", "_high")]
    return {
        "rule": np.array([each.rule for each in cut_offs], object),
        "threshold": column_of(each.threshold for each in cut_offs),
        "chosen": np.array([each.chosen for each in cut_offs]),
        **{name: column_of(each.counts[index] for each in cut_offs) for index, name in enumerate(COUNTS)},
        **dict(zip(rate_names, np.array([each.rates for each in cut_offs], np.float64).T, strict=True)),
    }


def _warn_of_backwards(found: Sequence[_Scored], upper_limits: Array) -> None:
    """Once for them all, and only where no group of the score's says otherwise."""
    backwards = dict.fromkeys(each.name for each, high in zip(found, upper_limits, strict=True) if high < 0.5)
    for each in found:
        if each.headline.auc_variance.auc >= 0.5:
            backwards.pop(each.name, None)
    if backwards:
        warn(
            f"The AUC's whole interval is under one half for {plural(len(backwards), 'score')}: {listing(backwards)}.",
            ADVICE,
            " No direction is guessed, so where the other end of the scale means positive, ",
            Phrase("turn_scores", "give that score the other direction"),
            ".",
        )
