"""The tests between two decisions' rates, as `Difference`s, with the warnings that small samples earn."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from aurocs._analysis.comparison.difference import Difference, Hypothesis
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import printable
from aurocs._stats.studies.paired_cells import PairedCells
from aurocs._stats.studies.paired_rates import RatePair, RateRatio
from aurocs._stats.uncertainty.distributions import normal_quantile, p_value
from aurocs._stats.uncertainty.variance import correction

DifferenceMethod: TypeAlias = Literal["tango", "exact", "kosinski", "leisenring", "wald"]

# Under these numbers of effective cases, the methods that rest on large samples were seen to fail.
_ENOUGH_DISAGREEMENTS = 10
_ENOUGH_FOR_WALD = 30
_ENOUGH_COUNTED = 5


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Ratio(Difference):
    """A `Difference` whose value is the first over the second, tested against 1."""

    def __repr__(self) -> str:
        names = f"{printable(self.first)} / {printable(self.second)}"
        return f"<Ratio {names}: {self._summary()}, p {self.p_value:.3g}, {self.alternative}, {self.method}>"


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
            warn(f"The difference in {rate} is undefined (NaN), because a test has no case to take that rate over.")
            return self._result(math.nan, math.nan, name)
        if name == "wald":
            _warn_if_few(pair.disagreements, _ENOUGH_FOR_WALD, "Wald's differences")
            return self._wald(pair.difference, pair.standard_error(), name)

        found = self._result(pair.difference, pair.standard_error(), name)
        if name == "exact":
            return _with_p_value(found, pair.exact_p_value(self.hypothesis.alternative))
        if name == "leisenring":
            return self._tested(found, pair.leisenring_statistic())
        if name == "kosinski":
            _warn_if_few(pair.disagreements, _ENOUGH_DISAGREEMENTS, "differences in predictive value")
        elif not self.cells.is_plain:
            _warn_if_few(pair.disagreements, _ENOUGH_DISAGREEMENTS, "weighted or clustered differences")
        return self._scored(found, pair)

    def _scored(self, found: Difference, pair: RatePair) -> Difference:
        hypothesis = self.hypothesis
        null = hypothesis.margin if hypothesis.alternative == "less" else -hypothesis.margin
        low, high = pair.score_limits(-normal_quantile(hypothesis.tail), null)
        return replace(
            self._tested(found, pair.score_statistic(null)),
            low=-math.inf if hypothesis.alternative == "less" else low,
            high=math.inf if hypothesis.alternative == "greater" else high,
        )

    def ratio(self, rate: str) -> Difference:
        """Wald's test and interval on the scale of logarithms."""
        ratio = RateRatio.of(self.cells, rate)
        if not 0 < ratio.value < math.inf:
            warn(f"The ratio of {rate} has no interval or test (NaN), because a count behind it is 0.")
            return Ratio(**self._result(ratio.value, math.nan, "log").to_dict())
        if min(pair.smallest_count for pair in ratio.pairs) < _ENOUGH_COUNTED:
            warn(f"A count is under {_ENOUGH_COUNTED} effective cases, so its ratios may overstate the certainty.")
        else:
            _warn_if_few(min(pair.disagreements for pair in ratio.pairs), _ENOUGH_DISAGREEMENTS, "ratios")
        of_log = self._wald(math.log(ratio.value), ratio.log_standard_error(), "log")
        with np.errstate(over="ignore"):
            low, high = np.exp([of_log.low, of_log.high]).tolist()
        found = replace(
            of_log, value=ratio.value, low=low, high=high, standard_error=ratio.value * of_log.standard_error
        )
        return Ratio(**found.to_dict())

    def _wald(self, value: float, error: float, method: str) -> Difference:
        """A variance that clusters give rests on their number, so it gets Bessel's correction and Student's t."""
        clusters = self.cells.clusters
        if clusters is None:
            return self.hypothesis.test(self.names, value, error, method)
        if self.cells.effective_cases(np.ones(8, bool)) < _ENOUGH_FOR_WALD:
            warn(f"With under {_ENOUGH_FOR_WALD} effective clusters, ratios and Wald's tests reject too often.")
        corrected = error * math.sqrt(correction(clusters))
        return self.hypothesis.test(self.names, value, corrected, method, df=max(clusters - 1, 1))

    def _result(self, value: float, standard_error: float, method: str) -> Difference:
        """As yet with no interval and no test."""
        untested = self.hypothesis.difference(self.names, value, math.nan, math.nan, method)
        return replace(untested, standard_error=standard_error)

    def _tested(self, found: Difference, statistic: float) -> Difference:
        return _with_p_value(replace(found, statistic=statistic), p_value(statistic, self.hypothesis.alternative))


def _with_p_value(found: Difference, p: float) -> Difference:
    return replace(found, p_value=p, adjusted_p_value=p)


def _warn_if_few(disagreements: float, enough: int, subject: str) -> None:
    if disagreements < enough:
        warn(
            f"The tests disagree on under {enough} effective cases of a class, "
            f"so {subject} may overstate the certainty."
        )
