"""The check of a metric against the user's limit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.results import Gate
from aurocs._stats.areas.points import ROUNDING
from aurocs._stats.uncertainty.curve_metrics import CurveMetric


@dataclass(frozen=True)
class MetricGate:
    limit: float
    higher_is_better: bool

    @classmethod
    def checked(cls, metric: CurveMetric, fail_under: float | None, fail_over: float | None) -> Self | None:
        """A limit on the better side would fail the good models, so it is refused."""
        limits = {"fail_under": fail_under, "fail_over": fail_over}
        right, wrong = limits if metric.higher_is_better else reversed(limits)
        if limits[wrong] is not None:
            better = "higher" if metric.higher_is_better else "lower"
            why = f" would fail the better scores, since a {better} {metric.label} is better. Use "
            raise InputError(Option(wrong), why, Option(right), ".")
        if limits[right] is None:
            return None
        return cls(number(right, limits[right], *metric.range), metric.higher_is_better)

    def judge(self, values: Mapping[str, float]) -> Gate:
        """A value at the limit passes, and NaN fails."""
        return Gate(self.limit, tuple(name for name, value in values.items() if not self._passes(value)))

    def _passes(self, value: float) -> bool:
        # A complement such as 1 - 0.9 must not miss its limit by a rounding.
        return value >= self.limit - ROUNDING if self.higher_is_better else value <= self.limit + ROUNDING
