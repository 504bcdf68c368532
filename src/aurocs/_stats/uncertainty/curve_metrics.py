"""The table of the metrics that are read off one curve, each with the interval that holds for any sample.

Intervals, comparisons, tables, gates and scorers all take their metrics from here. A new metric is an entry in
`_METRICS`, and its name in `CurveMetricName`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, cast, get_args

from aurocs._base.checks import given, number, one_of
from aurocs._base.choices import RATE_ALIASES, CurveMetricName, usual_name
from aurocs._base.errors import InputError
from aurocs._base.messages import HAS_NO_EFFECT, Keyword, Option
from aurocs._base.results import AtLevel, Estimate
from aurocs._base.text import exact
from aurocs._stats.areas import bounds
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import PrecisionAt, Reading, average_precision, equal_error_rate, ks, unordered_cells
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import (
    auc_inference,
    distribution_free,
    ks_interval,
    percentile,
    precision_interval,
    scaled_wilson,
)
from aurocs._stats.uncertainty.mover import Marginal

METRIC_NAMES = get_args(CurveMetricName)
_SCALES = {"raw": "", "mean": ", as a mean over that range", "mcclish": ", on McClish's scale"}


@dataclass(frozen=True, kw_only=True)
class CurveMetric:
    """A metric with its options settled. Its value is ``offset + factor * statistic(tally)``."""

    name: CurveMetricName = "auc"  # as the user spelled it, for a column or a key
    options: Mapping[str, Any] = field(default_factory=dict)  # the keywords that were given with that name
    label: str  # for a heading, or after "the" in a sentence
    qualifier: str = ""  # what follows the label to say where on the curve it is read
    higher_is_better: bool = True
    uses_prevalence: bool = False
    statistic: Callable[[Tally], float]
    statistic_intervals: Callable[[Tally], AtLevel]
    suits_bootstrap: Callable[[Tally], bool]
    statistic_bounds: Callable[[Tally], tuple[float, float]] | None = None  # if it does not simply follow the curve
    statistic_range: tuple[float, float] = (0.0, 1.0)
    offset: float = 0.0
    factor: float = 1.0

    @property
    def description(self) -> str:
        """As in "TPR at an FPR of 0.01"."""
        return self.label + self.qualifier

    @property
    def is_auc(self) -> bool:
        """Whether it is the AUC on some scale, so that DeLong's methods apply."""
        return self.statistic is auc

    @property
    def range(self) -> tuple[float, float]:
        return self.rescaled_limits(*self.statistic_range)

    def value(self, tally: Tally) -> float:
        return self.rescaled(self.statistic(tally))

    def bounds(self, tally: Tally) -> tuple[float, float]:
        """Hard limits on the exact curve's value. They differ only where a bounded curve has pooled scores."""
        if not unordered_cells(tally).any():
            value = self.value(tally)
            return value, value
        find = self.statistic_bounds or partial(bounds.monotone_bounds, statistic=self.statistic)
        return self.rescaled_limits(*find(tally))

    def intervals(self, tally: Tally) -> AtLevel:
        of_statistic = self.statistic_intervals(tally)
        value = self.value(tally)
        # The AUC's own interval already takes in a bounded curve's hard limits.
        least, most = (value, value) if self.is_auc or tally.form != "bounded" else self.bounds(tally)

        def at_level(confidence_level: float) -> Estimate:
            estimate = of_statistic(confidence_level)
            low, high = self.rescaled_limits(estimate.low, estimate.high)
            if least < most:
                floor, ceiling = self.range
                low, high = max(low - (value - least), floor), min(high + (most - value), ceiling)
            error = abs(self.factor) * estimate.standard_error
            return replace(estimate, value=value, low=low, high=high, standard_error=error)

        return at_level

    def marginal(self, tally: Tally) -> Marginal:
        """The interval at any level, as one side of a difference."""
        return Marginal.of_intervals(self.value(tally), self.intervals(tally))

    def rescaled_marginal(self, of_statistic: Marginal) -> Marginal:
        def limits(tail: float) -> tuple[float, float]:
            return self.rescaled_limits(*of_statistic.limits(tail))

        return of_statistic._replace(value=self.rescaled(of_statistic.value), limits=limits)

    def percentile_holds(self, tally: Tally) -> bool:
        """No replicate sees what a bounded curve has lost by pooling."""
        return not unordered_cells(tally).any() and self.suits_bootstrap(tally)

    def fewest_cells(self, tally: Tally) -> Tally:
        """The smallest tally whose replicates have the same values. The average precision moves with each positive."""
        return tally.pooled(tally.run_starts(keep_positives=self.statistic is average_precision))

    def rescaled(self, statistic: float) -> float:
        return self.offset + self.factor * statistic

    def rescaled_limits(self, low: float, high: float) -> tuple[float, float]:
        limits = self.rescaled(low), self.rescaled(high)
        return limits if self.factor > 0 else limits[::-1]


def _auc_intervals(tally: Tally, *, method: str | None) -> AtLevel:
    return partial(auc_inference.interval, auc_inference.AUCVariance.of(tally), method=method)


def _auc(method: str | None) -> CurveMetric:
    auc_inference.check_method(method)
    return CurveMetric(
        label="AUC",
        statistic=auc,
        statistic_intervals=partial(_auc_intervals, method=method),
        suits_bootstrap=percentile.holds_for_curve,
        statistic_bounds=bounds.auc_bounds,
    )


def _gini(method: str | None) -> CurveMetric:
    return replace(_auc(method), label="Gini", offset=-1.0, factor=2.0)


def _ks() -> CurveMetric:
    return CurveMetric(
        label="KS",
        statistic=ks,
        statistic_intervals=ks_interval.intervals,
        suits_bootstrap=percentile.holds_for_ks,
        statistic_bounds=bounds.ks_bounds,
    )


def _average_precision() -> CurveMetric:
    return CurveMetric(
        label="average precision",
        uses_prevalence=True,
        statistic=average_precision,
        statistic_intervals=scaled_wilson.of_average_precision,
        suits_bootstrap=percentile.holds_for_average_precision,
        statistic_bounds=bounds.average_precision_bounds,
    )


def _partial_auc(fpr: object, tpr: object, scale: str | None) -> CurveMetric:
    area = PartialArea.checked(fpr, tpr, "raw" if scale is None else scale)
    return CurveMetric(
        label="partial AUC",
        qualifier=f" for {area.axis.upper()}s from {exact(area.low)} to {exact(area.high)}{_SCALES[area.scale]}",
        statistic=area,
        statistic_intervals=partial(scaled_wilson.of_partial_area, area=area),
        suits_bootstrap=partial(percentile.holds_for_partial_area, area=area),
        statistic_range=(area.on_scale(0), area.on_scale(area.high - area.low)),
    )


def _equal_error_rate() -> CurveMetric:
    return CurveMetric(
        label="EER",
        higher_is_better=False,
        statistic=equal_error_rate,
        statistic_intervals=scaled_wilson.of_equal_error_rate,
        suits_bootstrap=percentile.holds_for_equal_error_rate,
    )


def _given_rate(option: str, value: object) -> float:
    if value is None:
        raise InputError(f"This metric is read at a given {option.upper()}. Pass ", Keyword(option), ".")
    return number(option, value, 0, 1)


def _reading(rate: str, at: float, qualifier: str) -> CurveMetric:
    reading = Reading(rate, at)
    return CurveMetric(
        label=rate.upper(),
        qualifier=f" {qualifier} {exact(at)}",
        higher_is_better=rate == "tpr",
        statistic=reading,
        statistic_intervals=partial(distribution_free.intervals, reading=reading),
        suits_bootstrap=partial(percentile.holds_for_reading, reading=reading),
    )


def _tpr(fpr: object) -> CurveMetric:
    return _reading("tpr", _given_rate("fpr", fpr), "at an FPR of")


def _fpr(tpr: object) -> CurveMetric:
    return _reading("fpr", _given_rate("tpr", tpr), "at a TPR of")


def _complement(rate: CurveMetric, label: str) -> CurveMetric:
    return replace(rate, label=label, higher_is_better=not rate.higher_is_better, offset=1.0, factor=-1.0)


def _precision(tpr: object) -> CurveMetric:
    recall = _given_rate("tpr", tpr)
    if recall == 0:
        raise InputError(Option("tpr"), " is 0, where nobody is flagged and there is no precision. Give a higher one.")
    return CurveMetric(
        label="precision",
        qualifier=f" at a recall of {exact(recall)}",
        uses_prevalence=True,
        statistic=PrecisionAt(recall),
        statistic_intervals=partial(precision_interval.intervals, recall=recall),
        suits_bootstrap=partial(percentile.holds_for_reading, reading=Reading("fpr", recall)),
    )


class _Entry(NamedTuple):
    build: Callable[..., CurveMetric]
    options: tuple[str, ...] = ()


_METRICS = {
    "auc": _Entry(_auc, ("method",)),
    "gini": _Entry(_gini, ("method",)),
    "ks": _Entry(_ks),
    "average_precision": _Entry(_average_precision),
    "partial_auc": _Entry(_partial_auc, ("fpr", "tpr", "scale")),
    "eer": _Entry(_equal_error_rate),
    "tpr": _Entry(_tpr, ("fpr",)),
    "fnr": _Entry(lambda fpr: _complement(_tpr(fpr), "FNR"), ("fpr",)),
    "fpr": _Entry(_fpr, ("tpr",)),
    "tnr": _Entry(lambda tpr: _complement(_fpr(tpr), "TNR"), ("tpr",)),
    "ppv": _Entry(_precision, ("tpr",)),
}


def curve_metric(
    metric: str, *, fpr: object = None, tpr: object = None, scale: str | None = None, method: str | None = None
) -> CurveMetric:
    """The metric of this name, with its options checked. `method` is that of the AUC's interval."""
    entry = _METRICS[usual_name(one_of("metric", metric, METRIC_NAMES))]
    options = {"fpr": fpr, "tpr": tpr, "scale": scale, "method": method}
    refuse_for_metric(metric, **{option: value for option, value in options.items() if option not in entry.options})
    built = entry.build(**{option: options[option] for option in entry.options})
    label = metric if metric in RATE_ALIASES else built.label
    return replace(built, name=cast(CurveMetricName, metric), options=given(**options), label=label)


def refuse_for_metric(metric: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            condition = f"on the metric {metric!r}. Leave it out, or set "
            raise InputError(Keyword(name), HAS_NO_EFFECT, condition, Keyword("metric"), ".")
