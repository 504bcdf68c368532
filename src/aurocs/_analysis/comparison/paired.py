"""The tests between models that scored the same rows."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, get_args

import numpy as np

from aurocs._analysis.comparison.difference import Difference, Hypothesis, with_holm
from aurocs._analysis.comparison.joint import (
    ClearestPairTest,
    OwnInterval,
    clearest_pair_test,
    overall_name,
    paired_tests,
    pairs_among,
)
from aurocs._analysis.comparison.measures import RowMean
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.build import checked_curve
from aurocs._analysis.outcomes.concordance import PairedRows
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base import progress
from aurocs._base.checks import one_of
from aurocs._base.choices import ComparisonMethod
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword, Message
from aurocs._base.results import HypothesisTest, Named
from aurocs._base.text import percent, printable
from aurocs._inputs.sample import Sample
from aurocs._stats.areas.pairs import pair_masses
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance, reported_method
from aurocs._stats.uncertainty.curve_metrics import CurveMetric, curve_metric
from aurocs._stats.uncertainty.differences import JointVariance, paired_delong
from aurocs._stats.uncertainty.mean_intervals import SampledMean
from aurocs._stats.uncertainty.mover import Marginal
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate_metric, require_resamplable
from aurocs._stats.uncertainty.variance import effective_sizes
from aurocs._stats.uncertainty.venkatraman import venkatraman

METHODS = get_args(ComparisonMethod)
_HEAVY_TIES = 0.05
_DECIDING_SHARE = 0.5
_CLOSED_FORMS = {"delong": "DeLong", "wald": "Wald"}


class _Tested(NamedTuple):
    tallies: list[Tally]
    values: list[float]
    differences: list[Difference]
    overall: HypothesisTest


def _methods_of(measure: CurveMetric | RowMean) -> tuple[str, ...]:
    """The published tests of a metric. The first is the default, where it holds."""
    if isinstance(measure, RowMean):
        return ("wald",)
    return ("delong", "bootstrap", "venkatraman") if measure.is_auc else ("bootstrap",)


def _checked_method(method: str | None, measure: CurveMetric | RowMean) -> str:
    methods = _methods_of(measure)
    if method is None:
        return methods[0]
    if one_of("method", method, METHODS) not in methods:
        fix = Keyword("method", methods[0])
        raise InputError(f"The method {method!r} does not test the metric {measure.name!r}. Use ", fix, ".")
    return method


@dataclass(frozen=True)
class PairedTest:
    measure: CurveMetric | RowMean
    method: str
    hypothesis: Hypothesis
    plan: ResamplingPlan
    is_default: bool  # no method was named, so `method` gives way wherever it does not hold
    against_last: bool = False  # each other score against the last one, and no other pair

    @classmethod
    def checked(
        cls,
        measure: CurveMetric | RowMean,
        hypothesis: Hypothesis,
        *,
        method: str | None = None,
        replicates: int | None = None,
        seed: int | None = None,
    ) -> Self:
        is_default = method is None
        method = _checked_method(method, measure)
        if method in _CLOSED_FORMS and (replicates is not None or seed is not None):
            fix = Message("Leave out ", Keyword("replicates"), " and ", Keyword("seed"))
            if "bootstrap" in _methods_of(measure):
                fix = Message(fix, ", or pass ", Keyword("method", "bootstrap"))
            raise InputError(f"{_CLOSED_FORMS[method]}'s method does not resample. ", fix, ".")
        if method == "venkatraman" and hypothesis.alternative != "two-sided":
            raise InputError(
                "Venkatraman's test is two-sided only. Leave out ",
                Keyword("alternative"),
                " and ",
                Keyword("margin"),
                ".",
            )
        plan = ResamplingPlan(
            replicates=2000 if replicates is None else replicates,
            seed=0 if seed is None else seed,
            confidence_level=hypothesis.confidence_level,
        )
        return cls(measure, method, hypothesis, plan, is_default)

    @classmethod
    def of_aucs(cls, hypothesis: Hypothesis, method: str | None = None) -> Self:
        return cls.checked(curve_metric("auc"), hypothesis, method=method)

    def run(self, sample: Sample) -> Comparison:
        if len(sample.scores) < 2:
            raise InputError(f"A comparison needs two or more scores, and has {len(sample.scores)}.")
        sample.require_both_classes()
        names = [str(scores.name) for scores in sample.scores]
        with progress.during("Comparing the scores"):
            tallies, values, differences, overall = self._by_method(sample, names)
        if not tallies[0].weighted and tallies[0].clusters is None:  # the rows have done their job
            tallies = [replace(tally, rows=None) for tally in tallies]
        curves = {
            name: checked_curve(NamedTally(tally, name, scores.grades, sample.omitted))
            for name, tally, scores in zip(names, tallies, sample.scores, strict=True)
        }
        resamples = self.method not in _CLOSED_FORMS
        return Comparison(
            curves=Named(curves),
            values=Named(dict(zip(names, values, strict=True))),
            differences=with_holm(differences),
            statistic=overall.statistic,
            p_value=overall.p_value,
            degrees_of_freedom=overall.degrees_of_freedom,
            metric=self.measure.name,
            metric_description=self.measure.description,
            method=overall.method,
            overall=overall_name(overall),
            reason=overall.reason,
            replicates=self.plan.replicates if resamples else None,
            seed=self.plan.seed if resamples else None,
            omitted=sum(sample.omitted),
            follow_up=curves[names[0]].follow_up,
        )

    def _by_method(self, sample: Sample, names: list[str]) -> _Tested:
        if isinstance(self.measure, RowMean):
            return self._means(self.measure, sample, names)
        if self.method == "bootstrap":
            return self._bootstrap(self.measure, sample, names)
        if self.method == "venkatraman":
            return self._venkatraman(self.measure, sample, names)
        return self._delong(self.measure, sample, names)

    def _tested(
        self, tallies: list[Tally], names: list[str], joint: JointVariance, intervals: list[OwnInterval] | None
    ) -> _Tested:
        method = reported_method(self.method, tallies[0].censoring is not None)
        tests = paired_tests(
            names, pairs_among(len(names), against_last=self.against_last), joint, self.hypothesis, method, intervals
        )
        return _Tested(tallies, list(joint.values), *tests)

    def _delong(self, measure: CurveMetric, sample: Sample, names: list[str]) -> _Tested:
        tallies, joint = paired_delong(sample.positive, sample.scores, sample.design, measure)
        if not self.is_default:
            return self._tested(tallies, names, joint, None)
        intervals = []
        for tally, value, variance in zip(tallies, joint.values, joint.variances.tolist(), strict=True):
            area = (value - measure.offset) / measure.factor
            own = OwnInterval.of_auc(AUCVariance.of(tally, area, variance / measure.factor**2))
            intervals.append(own._replace(marginal=measure.rescaled_marginal(own.marginal)))
        return self._tested(tallies, names, joint, intervals)

    def _means(self, measure: RowMean, sample: Sample, names: list[str]) -> _Tested:
        tallies = _with_rows(sample)
        for name, tally, scores in zip(names, tallies, sample.scores, strict=True):
            NamedTally(tally, name, scores.grades).require_probabilities(f"The {measure.label} of {printable(name)}")
        differences, two_sided = [], []
        for first, second in pairs_among(len(names), against_last=self.against_last):
            pair, gap = (names[first], names[second]), measure.difference(tallies[first], tallies[second])
            differences.append(self._test_of_mean(pair, gap, self.hypothesis))
            two_sided.append(self._test_of_mean(pair, gap, self.hypothesis.of_equality))
        method = next((pair.method for pair in differences if pair.method != self.method), self.method)
        values = [measure.of_one(tally).value for tally in tallies]
        return _Tested(tallies, values, differences, clearest_pair_test(two_sided, method))

    def _test_of_mean(self, pair: tuple[str, str], gap: SampledMean, hypothesis: Hypothesis) -> Difference:
        if self.is_default or math.isnan(gap.value):
            return hypothesis.of_mean(pair, gap)
        return hypothesis.test(pair, gap.value, gap.standard_error, self.method)

    def _bootstrap(self, measure: CurveMetric, sample: Sample, names: list[str]) -> _Tested:
        tallies = _with_rows(sample)
        require_resamplable(tallies[0])
        draws = replicate_metric(tallies, measure, self.plan)
        terms = (draws - draws.mean(axis=0)).T / math.sqrt(len(draws) - 1)
        joint = JointVariance([measure.value(tally) for tally in tallies], terms, 1e-14)
        intervals = [_own_interval(measure, tally) for tally in tallies] if self.is_default else None
        return self._tested(tallies, names, joint, intervals)

    def _venkatraman(self, measure: CurveMetric, sample: Sample, names: list[str]) -> _Tested:
        design = sample.design
        if design.weights is not None or design.clusters is not None or design.follow_up is not None:
            raise InputError(
                "Venkatraman's test takes no weights or clusters, nor censoring. Use ", Keyword("method", "delong"), "."
            )
        tallies = _with_rows(sample)
        for name, tally in zip(names, tallies, strict=True):
            _warn_if_heavily_tied(name, tally)
        values = [measure.value(tally) for tally in tallies]
        differences = []
        for first, second in pairs_among(len(names), against_last=self.against_last):
            statistic, p_value = venkatraman(tallies[first], tallies[second], self.plan)
            pair = names[first], names[second]
            gap = values[first] - values[second]
            differences.append(self.hypothesis.difference(pair, gap, statistic, p_value, self.method))
        clearest = min(differences, key=lambda pair: pair.p_value)
        p_value = min(1.0, len(differences) * clearest.p_value)
        overall = ClearestPairTest(
            statistic=clearest.statistic, p_value=p_value, alternative="two-sided", method=self.method
        )
        return _Tested(tallies, values, differences, overall)


def _own_interval(measure: CurveMetric, tally: Tally) -> OwnInterval:
    at_level = measure.intervals(tally)
    estimate = at_level(0.95)
    # The bootstrap's correlation rests on the few cases near the part of the curve that is read.
    cases = min(effective_sizes(tally)) * _DECIDING_SHARE
    marginal = Marginal.of_intervals(estimate.value, at_level)
    return OwnInterval(marginal, cases, measure.percentile_holds(tally), estimate.reason)


def _with_rows(sample: Sample) -> list[Tally]:
    return [tally_rows(sample.positive, scores, sample.design, keep_rows=True) for scores in sample.scores]


def _warn_if_heavily_tied(name: str, tally: Tally) -> None:
    concordant, tied, discordant = pair_masses(tally)
    share = tied / (concordant + tied + discordant)
    if share > _HEAVY_TIES:
        warn(
            f"{printable(name)} ties {percent(share)} of its pairs. Venkatraman's test "
            "breaks ties at random, so its result depends on the seed.",
            ADVICE,
            " Prefer ",
            Keyword("method", "delong"),
            ".",
        )


def compare_concordances(rows: PairedRows, hypothesis: Hypothesis, *, against_last: bool) -> Comparison:
    if len(rows.scores) < 2:
        raise InputError(f"A comparison needs two or more scores, and has {len(rows.scores)}.")
    names = [str(scores.name) for scores in rows.scores]
    scored = [rows.pairs.scored_by(scores) for scores in rows.scores]
    estimates = [
        rows.estimate(scores, pairs, hypothesis.confidence_level)
        for scores, pairs in zip(rows.scores, scored, strict=True)
    ]
    values = [estimate.value for estimate in estimates]
    joint = JointVariance(values, np.array([pairs.influence for pairs in scored]))
    intervals = [OwnInterval.of_auc(rows.auc_variance(pairs)) for pairs in scored]
    score_pairs = pairs_among(len(names), against_last=against_last)
    differences, overall = paired_tests(names, score_pairs, joint, hypothesis, rows.method, intervals)
    return Comparison(
        curves=Named({}),
        concordances=Named(dict(zip(names, estimates, strict=True))),
        values=Named(dict(zip(names, values, strict=True))),
        differences=with_holm(differences),
        statistic=overall.statistic,
        p_value=overall.p_value,
        degrees_of_freedom=overall.degrees_of_freedom,
        metric="concordance",
        metric_description="concordance",
        method=rows.method,
        overall=overall_name(overall),
        reason=overall.reason,
        omitted=rows.omitted,
        follow_up=estimates[0].follow_up,
    )
