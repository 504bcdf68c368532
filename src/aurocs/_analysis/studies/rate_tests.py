"""The tests between two decisions' rates, as `Difference`s."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from aurocs._analysis.comparison.difference import Difference, Hypothesis
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import aside
from aurocs._base.text import printable
from aurocs._stats.studies.paired_cells import PairedCells
from aurocs._stats.studies.paired_rates import RatePair, RateRatio
from aurocs._stats.uncertainty.distributions import p_value, quantile
from aurocs._stats.uncertainty.variance import correction

DifferenceMethod: TypeAlias = Literal["tango", "exact", "kosinski", "leisenring", "wald"]

# Under these numbers of effective cases, Kosinski's test and the log interval were seen to fail.
_ENOUGH_DISAGREEMENTS = 10
_ENOUGH_COUNTED = 5
_ENOUGH_FOR_A_RATIO = 15


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Ratio(Difference):
    """A `Difference` whose value is the first over the second, tested against 1."""

    def __repr__(self) -> str:
        names = f"{printable(self.first)} / {printable(self.second)}"
        test = f"p {self.p_value:.3g}, {self.alternative}, {self.method}"
        return f"<Ratio {names}: {self._summary()}, {test}{aside(self.reason)}>"


@dataclass(frozen=True)
class RateTests:
    cells: PairedCells
    names: tuple[str, str]
    hypothesis: Hypothesis

    def difference(self, rate: str, method: DifferenceMethod | None) -> Difference:
        pair = RatePair.of(self.cells, rate)
        methods = ("tango", "exact", "wald") if pair.has_one_denominator else ("kosinski", "leisenring", "wald")
        name = methods[0] if method is None else one_of("method", method, methods)
        if name in ("exact", "leisenring") and self.hypothesis.margin:
            raise InputError(Keyword("method", name), " tests equality only. Drop it or ", Option("margin"), ".")
        if name == "exact" and not self.cells.is_plain:
            raise InputError(
                Keyword("method", name),
                " needs independent rows without weights. Use ",
                Keyword("method", "tango"),
                ".",
            )
        if math.isnan(pair.difference):
            return self._result(math.nan, math.nan, name, "A test has no case to take this rate over.")
        if name == "wald":
            return self._wald(pair)
        if method is None and name == "kosinski" and pair.disagreements < _ENOUGH_DISAGREEMENTS:
            df = pair.degrees_of_freedom
            found = self.hypothesis.test(self.names, pair.difference, pair.adjusted_error(), "adjusted_wald", df=df)
            return replace(
                found, standard_error=pair.standard_error(), low=_within_one(found.low), high=_within_one(found.high)
            )

        found = self._result(pair.difference, pair.standard_error(), name)
        if name == "exact":
            return _with_p_value(found, pair.exact_p_value(self.hypothesis.alternative))
        if name == "leisenring":
            return self._tested(found, pair.leisenring_statistic())
        return self._scored(found, pair)

    def _scored(self, found: Difference, pair: RatePair) -> Difference:
        hypothesis, df = self.hypothesis, pair.degrees_of_freedom
        low, high = pair.score_limits(-quantile(hypothesis.tail, df), hypothesis.null)
        tested = self._tested(found, pair.score_statistic(hypothesis.null), df)
        return hypothesis.with_limits(tested, low, high, found.standard_error)

    def ratio(self, rate: str) -> Difference:
        """Wald's test and interval on the scale of logarithms."""
        ratio = RateRatio.of(self.cells, rate)
        if reason := _why_no_limits(ratio):
            return Ratio(**self._result(ratio.value, math.nan, "undefined", reason).to_dict())
        wald_holds = all(
            pair.smallest_count >= _ENOUGH_COUNTED and pair.disagreements >= _ENOUGH_DISAGREEMENTS
            for pair in ratio.pairs
        )
        error, method = (
            (ratio.cautious_log_error(), "log") if wald_holds else (ratio.adjusted_log_error(), "adjusted_log")
        )
        df = self.cells.cluster_correction(ratio.scarcest)[1]
        of_log = self.hypothesis.test(self.names, math.log(ratio.value), error, method, df=df)
        with np.errstate(over="ignore"):
            low, high = np.exp([of_log.low, of_log.high]).tolist()
        found = replace(
            of_log, value=ratio.value, low=low, high=high, standard_error=ratio.value * ratio.log_standard_error()
        )
        return Ratio(**found.to_dict())

    def _wald(self, pair: RatePair) -> Difference:
        """A variance that clusters give rests on their number, so it gets Bessel's correction and Student's t."""
        clusters, error = self.cells.clusters, pair.standard_error()
        if clusters is None:
            return self.hypothesis.test(self.names, pair.difference, error, "wald")
        corrected = error * math.sqrt(correction(clusters))
        return self.hypothesis.test(self.names, pair.difference, corrected, "wald", df=max(clusters - 1, 1))

    def _result(self, value: float, standard_error: float, method: str, reason: str | None = None) -> Difference:
        """As yet with no interval and no test."""
        untested = self.hypothesis.difference(self.names, value, math.nan, math.nan, method)
        return replace(untested, standard_error=standard_error, reason=reason)

    def _tested(self, found: Difference, statistic: float, df: float | None = None) -> Difference:
        tested = replace(found, statistic=statistic, degrees_of_freedom=df)
        return _with_p_value(tested, p_value(statistic, self.hypothesis.alternative, df))


def _why_no_limits(ratio: RateRatio) -> str | None:
    if not 0 < ratio.value < math.inf:
        return "A count behind this ratio is 0."
    if min(pair.smallest_denominator for pair in ratio.pairs) < _ENOUGH_FOR_A_RATIO:
        return f"A ratio needs each of its rates to be taken over {_ENOUGH_FOR_A_RATIO} effective cases."
    return None


def _with_p_value(found: Difference, p: float) -> Difference:
    return replace(found, p_value=p, adjusted_p_value=p)


def _within_one(limit: float) -> float:
    """The open end of a one-sided interval stays infinite."""
    return limit if math.isinf(limit) else min(max(limit, -1.0), 1.0)
