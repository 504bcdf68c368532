"""What can be compared besides the metrics of a curve: means over the rows, and the rates at a threshold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias, get_args

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.confusion import Confusion
from aurocs._base.checks import number, one_of, refuse_given
from aurocs._base.choices import RATE_ALIASES, Metric, RateName
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.results import Estimate
from aurocs._base.text import exact
from aurocs._base.types import Threshold
from aurocs._stats.decisions.calibration_inference import brier, paired_brier
from aurocs._stats.decisions.net_benefit import net_benefit, paired_net_benefit
from aurocs._stats.tally.rates import PROPORTIONS
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.curve_metrics import METRIC_NAMES, CurveMetric, curve_metric, refuse_for_metric
from aurocs._stats.uncertainty.mean_intervals import SampledMean
from aurocs._stats.uncertainty.mover import Marginal

ROW_MEANS = ("brier", "net_benefit")
RATES_AT_A_THRESHOLD = (*PROPORTIONS, *RATE_ALIASES)
_ERROR_RATES = ("fpr", "fnr", "fdr", "false_omission_rate")


@dataclass(frozen=True)
class RowMean:
    """A mean over the rows, for scores that are probabilities."""

    name: str
    label: str
    description: str
    higher_is_better: bool
    of_one: Callable[[Tally], SampledMean]
    difference: Callable[[Tally, Tally], SampledMean]


def checked_metric(
    metric: str, *, fpr: object = None, tpr: object = None, scale: str | None = None, threshold: Any = None
) -> CurveMetric | RowMean:
    if one_of("metric", metric, get_args(Metric)) != "net_benefit":
        refuse_for_metric(metric, threshold=threshold)
    if metric not in ROW_MEANS:
        return curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale)
    refuse_for_metric(metric, fpr=fpr, tpr=tpr, scale=scale)
    if metric == "brier":
        return RowMean(metric, "Brier score", "Brier score", False, brier, paired_brier)
    risk = number("threshold", _required_threshold(metric, threshold), 0, 1)
    if risk == 1:
        raise InputError(Option("threshold"), " is 1, where net benefit is undefined. Give a risk from 0 to under 1.")
    of_one, difference = partial(net_benefit, risk=risk), partial(paired_net_benefit, risk=risk)
    return RowMean(metric, "net benefit", f"net benefit at a risk of {exact(risk)}", True, of_one, difference)


@dataclass(frozen=True)
class RateAtThreshold:
    """A proportion of the confusion matrix. Only samples that share no case are compared on it here."""

    name: Any
    threshold: Threshold

    @property
    def higher_is_better(self) -> bool:
        return self.name not in _ERROR_RATES


Measure: TypeAlias = CurveMetric | RowMean | RateAtThreshold


def checked_measure(metric: str, *, fpr: object, tpr: object, scale: str | None, threshold: Threshold) -> Measure:
    """A rate such as "tpr" is read at a threshold if one is given, and otherwise at a value of the other rate."""
    one_of("metric", metric, dict.fromkeys([*get_args(Metric), *RATES_AT_A_THRESHOLD]))
    is_on_curve = metric in METRIC_NAMES and threshold is None and (fpr is not None or tpr is not None)
    if metric not in RATES_AT_A_THRESHOLD or is_on_curve:
        return checked_metric(metric, fpr=fpr, tpr=tpr, scale=scale, threshold=threshold)
    if threshold is None and metric in METRIC_NAMES:
        either = Message(Keyword("threshold"), ", ", Keyword("fpr"), " or ", Keyword("tpr"))
        raise InputError(f"The metric {metric!r} is read at a given threshold or rate. Pass ", either, ".")
    _required_threshold(metric, threshold)
    refuse_given(Message("with ", Keyword("threshold")), fpr=fpr, tpr=tpr, scale=scale)
    return RateAtThreshold(metric, threshold)


def _required_threshold(metric: str, threshold: Threshold) -> Threshold:
    if threshold is None:
        raise InputError(f"The metric {metric!r} is read at a given threshold. Pass ", Keyword("threshold"), ".")
    return threshold


class Measured(NamedTuple):
    marginal: Marginal
    standard_error: float
    reason: str | None  # why it has no limits


def measured(curve: ROC, measure: Measure) -> Measured:
    """One sample's side of a difference."""
    if isinstance(measure, RowMean):
        curve.named.require_probabilities(f"The {measure.label}")
        mean = measure.of_one(curve.tally)
        return Measured(mean.marginal(), mean.standard_error, mean.reason)
    if isinstance(measure, CurveMetric):
        at_level = measure.intervals(curve.tally_for_inference)
    else:
        at_level = partial(_rate_interval, curve.at(measure.threshold), measure.name)
    estimate = at_level(0.95)
    return Measured(Marginal.of_intervals(estimate.value, at_level), estimate.standard_error, estimate.reason)


def _rate_interval(matrix: Confusion, rate: RateName, confidence_level: float) -> Estimate:
    return matrix.interval(rate, confidence_level=confidence_level)
