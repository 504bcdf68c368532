"""A best threshold, with how much of it is luck."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of
from aurocs._base.choices import RateName, usual_name
from aurocs._base.results import ByRate, Estimate, Named, Result, aside
from aurocs._base.table import Table, as_html, table_of
from aurocs._base.text import level, rounded
from aurocs._stats.decisions import optimism
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.tally.lookup import threshold_for_nobody
from aurocs._stats.uncertainty.resample import ResamplingPlan


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ChosenThreshold(Result):
    """A best threshold, with how much of it is luck. The rates of `corrected` are attributes of it too.

    Attributes
    ----------
    apparent : OperatingPoint
        The choice on the whole sample, with the rates that it has there.
    threshold, low, high : float or grade
        The threshold that was chosen, and limits on the population's best. A limit is infinite if it may lie past every
        score.
    corrected : mapping of str to float
        Each rate less its optimism (Efron 1983): what to expect on new cases.
    confidence_level : float
        The level of those limits.
    method : {"bootstrap", "plausible_range"}
        How the limits were found: as percentiles of the replicates' choices or, under a constraint or with few cases,
        as the range of the thresholds that could be the best with their rates anywhere within their own intervals.
    unmet : int
        The replicates in which no threshold met the constraints. They have no part in the optimism.
    reason : str or None
        Why the corrected rates are NaN.
    """

    apparent: OperatingPoint
    threshold: Any
    low: Any
    high: Any
    corrected: Named[float]
    confidence_level: float
    method: str
    unmet: int
    reason: str | None
    _printed_limits: str

    def interval(self, rate: RateName) -> Estimate:
        """Give a corrected rate, with limits on its true value at this threshold.

        Parameters
        ----------
        rate : str
            One of those in `corrected`.

        Returns
        -------
        Estimate
            The apparent rate's interval, extended by the optimism on the side to which that corrects it.
        """
        name = one_of("rate", usual_name(rate), list(self.corrected))
        apparent, value = self.apparent.interval(rate, confidence_level=self.confidence_level), self.corrected[name]
        shift = 0.0 if math.isnan(value) else value - apparent.value
        return replace(
            apparent,
            value=value,
            low=optimism.within_range(name, apparent.low + min(shift, 0)),
            high=optimism.within_range(name, apparent.high + max(shift, 0)),
            method=f"{apparent.method}+optimism",
            reason=self.reason or apparent.reason,
        )

    def table(self) -> Table:
        """List each rate before and after its correction.

        Returns
        -------
        Table
            Columns: `rate`, `apparent`, `optimism`, `corrected`, and the `low` and `high` of `interval`.
        """
        apparent = np.array([getattr(self.apparent, rate) for rate in self.corrected])
        corrected = np.array(list(self.corrected.values()))
        low, high = np.array([(each.low, each.high) for each in map(self.interval, self.corrected)]).T
        excess = apparent - corrected
        return table_of(
            rate=self.corrected, apparent=apparent, optimism=excess, corrected=corrected, low=low, high=high
        )

    def _summary(self) -> str:
        limits = f"{level(self.confidence_level)} CI {self._printed_limits}"
        rates = f"TPR {rounded(self.corrected['tpr'])}, FPR {rounded(self.corrected['fpr'])}"
        return f"{self.apparent.rule}, {limits}; corrected {rates}; {self.method}{aside(self.reason)}"

    def __repr__(self) -> str:
        return f"<ChosenThreshold {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


def choose_threshold(named: NamedTally, goal: Goal, plan: ResamplingPlan) -> ChosenThreshold:
    tally, apparent = named.tally, named.best(goal)
    chosen, excess = optimism.choose_again(tally, goal, plan)
    reason = None
    if apparent.youden == 1:
        reason = "the score separates this sample perfectly, so no resample shows how optimistic its rates are"
        excess = dict.fromkeys(excess, math.nan)
    strictest, loosest, method = optimism.point_limits(tally, goal, chosen, plan)
    limits = named.thresholds(np.array([strictest, min(loosest, tally.scores.size)])).tolist()
    if loosest > tally.scores.size:
        limits[1] = -threshold_for_nobody(tally)
    low, high = limits[::-1] if tally.direction == "higher" else limits
    return ChosenThreshold(
        apparent=apparent,
        threshold=apparent.threshold,
        low=low,
        high=high,
        corrected=ByRate(
            {rate: optimism.within_range(rate, getattr(apparent, rate) - excess[rate]) for rate in excess}
        ),
        confidence_level=plan.confidence_level,
        method=method,
        unmet=plan.replicates - chosen.size,
        reason=reason,
        _printed_limits=f"{named.printed(low)} to {named.printed(high)}",
    )
