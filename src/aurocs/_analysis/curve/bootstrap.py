"""Bootstrap intervals for whatever is read off one curve."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from aurocs._analysis.curve.band import Band, band_of
from aurocs._analysis.curve.chosen_threshold import ChosenThreshold, choose_threshold
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import rates_given
from aurocs._base.choices import Criterion, CurveMetricName, RateName, Scale
from aurocs._base.results import ByRate, Estimate, Named, Result, lazy
from aurocs._base.text import level
from aurocs._base.types import Threshold
from aurocs._stats.areas import pairs
from aurocs._stats.areas.points import MassesAt, scale_counts
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.uncertainty import bands, percentile
from aurocs._stats.uncertainty.curve_metrics import curve_metric
from aurocs._stats.uncertainty.draws import CensoredSampler, ClusterSampler
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate, replicate_metric


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Result):
    """Percentile intervals from resampling cases, or whole clusters. `ROC.bootstrap` makes one.

    A percentile interval cannot hold where a handful of cases decide a statistic. There each method gives the
    interval that the curve itself would, and the result's `method` names it in place of "bootstrap".
    Each method draws the replicates again from the seed, so none are stored.
    """

    _named: NamedTally
    _plan: ResamplingPlan

    @property
    def replicates(self) -> int:
        """How many resamples each interval rests on."""
        return self._plan.replicates

    @property
    def seed(self) -> int:
        """One seed gives one result, on any number of threads and either kernel."""
        return self._plan.seed

    @property
    def confidence_level(self) -> float:
        """The level of every interval."""
        return self._plan.confidence_level

    @lazy
    def redrawn(self) -> int:
        """The replicates of clusters, or of a censored sample, that lacked a class and were drawn again."""
        tally = self._named.tally
        if tally.censoring is not None:
            return CensoredSampler(tally.censoring, self._plan.keys).redrawn()
        if tally.rows is None or tally.clusters is None:
            return 0
        return ClusterSampler(tally.rows, self._plan.keys).redrawn()

    def interval(
        self,
        metric: CurveMetricName = "auc",
        *,
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
    ) -> Estimate:
        """Give the interval of any metric.

        Parameters
        ----------
        metric, fpr, tpr, scale
            As for `ROC.interval`.

        Returns
        -------
        Estimate
        """
        tally, measure = self._named.tally, curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale)
        if measure.percentile_holds(tally):
            draws = replicate_metric([tally], measure, self._plan)
            estimate = self._plan.estimate(measure.value(tally), draws[:, 0])
            if estimate.low < estimate.high:
                return estimate
        return measure.intervals(tally)(self.confidence_level)

    def auc(self) -> Estimate:
        """Give the interval of `ROC.auc`.

        Returns
        -------
        Estimate
        """
        return self.interval("auc")

    def partial_auc(
        self, *, fpr: Sequence[float] | None = None, tpr: Sequence[float] | None = None, scale: Scale = "raw"
    ) -> Estimate:
        """Give the interval of `ROC.partial_auc`.

        Parameters
        ----------
        fpr, tpr, scale
            As for `ROC.partial_auc`.

        Returns
        -------
        Estimate
        """
        return self.interval("partial_auc", fpr=fpr, tpr=tpr, scale=scale)

    def average_precision(self) -> Estimate:
        """Give the interval of `ROC.average_precision`.

        Returns
        -------
        Estimate
        """
        return self.interval("average_precision")

    def ks(self) -> Estimate:
        """Give the interval of `ROC.ks`.

        Returns
        -------
        Estimate
            A percentile interval only where one threshold clearly has the largest gap, as among a few grades.
        """
        return self.interval("ks")

    def tpr_at(self, *, fpr: float) -> Estimate:
        """Give the interval of `ROC.tpr_at`.

        Parameters
        ----------
        fpr : float
            One rate, from 0 to 1.

        Returns
        -------
        Estimate
        """
        return self.interval("tpr", fpr=fpr)

    def fpr_at(self, *, tpr: float) -> Estimate:
        """Give the interval of `ROC.fpr_at`.

        Parameters
        ----------
        tpr : float
            One rate, from 0 to 1.

        Returns
        -------
        Estimate
        """
        return self.interval("fpr", tpr=tpr)

    def at(self, threshold: Threshold, *, prevalence: float | None = None) -> Named[Estimate]:
        """Give every `Confusion` rate's interval at a fixed threshold.

        The prevalence varies between the replicates, unless it was set.

        Parameters
        ----------
        threshold, prevalence
            As for `ROC.at`.

        Returns
        -------
        mapping of str to Estimate
            By the rate's name, and also as attributes.
        """
        named = self._named.with_prevalence(prevalence)
        apparent = named.at(threshold)
        if not percentile.holds_for_matrix(named.tally, apparent.fpr, apparent.tpr):
            names = cast(Iterable[RateName], RATES)
            return ByRate({name: apparent.interval(name, confidence_level=self.confidence_level) for name in names})
        halves = named.tally.pooled(np.array([0, named.points([threshold])[0]]))  # the flagged cases, and the rest
        masses = replicate([halves], MassesAt(1), self._plan, stratified=halves.set_prevalence is not None)
        draws = scale_counts(halves, Counts(*masses[:, 0].T))
        return ByRate({name: self._plan.estimate(getattr(apparent, name), rate(draws)) for name, rate in RATES.items()})

    def band(self, *, simultaneous: bool = True, fpr: ArrayLike | None = None) -> Band:
        """Give a confidence band for the curve.

        Parameters
        ----------
        simultaneous : bool, default True
            Whether the band holds the whole curve at once, or each point by itself.
        fpr : list of float, optional
            The band's rows. By default the multiples of 0.005, with more near 0.

        Returns
        -------
        Band

        Raises
        ------
        InputError
            If a pointwise band would hold over 100 million values: replicates times rows.

        References
        ----------
        Campbell (1994).
        """
        grid = bands.default_grid(self._named.tally) if fpr is None else np.atleast_1d(rates_given("fpr", fpr))
        return band_of(self._named.tally, grid, self._plan, simultaneous=bool(simultaneous))

    def best_threshold(
        self,
        criterion: Criterion | None = None,
        *,
        cost_fp: float | None = None,
        cost_fn: float | None = None,
        prevalence: float | None = None,
        max_fpr: float | None = None,
        min_tpr: float | None = None,
        min_ppv: float | None = None,
        max_flag_rate: float | None = None,
        min_npv: float | None = None,
        min_sensitivity: float | None = None,
        min_specificity: float | None = None,
        min_recall: float | None = None,
        min_precision: float | None = None,
    ) -> ChosenThreshold:
        """Choose a threshold as `ROC.best_threshold` does, and again in every replicate.

        Parameters
        ----------
        criterion, cost_fp, cost_fn, prevalence
            As for `ROC.best_threshold`.
        max_fpr, min_tpr, min_ppv, max_flag_rate, min_npv, min_sensitivity, min_specificity, min_recall, min_precision
            Its constraints.

        Returns
        -------
        ChosenThreshold
            The threshold's interval, and its rates less their optimism.

        Raises
        ------
        InputError
            If no threshold meets the constraints in the sample, or in any replicate.

        References
        ----------
        Efron (1983).
        """
        goal = Goal.of_call(locals())
        return choose_threshold(self._named.with_prevalence(prevalence), goal, self._plan)

    def to_dict(self) -> dict[str, Any]:
        """Give the settings as plain Python values.

        Returns
        -------
        dict
            `replicates`, `seed`, `confidence_level` and `redrawn`.
        """
        return {name: getattr(self, name) for name in ("replicates", "seed", "confidence_level", "redrawn")}

    def __hash__(self) -> int:
        return hash((self._plan, pairs.auc(self._named.tally)))

    def __repr__(self) -> str:
        tally = self._named.tally
        unit = "cases"
        if tally.clusters is not None:
            unit = f"clusters ({self.redrawn:,} redrawn)"
        elif tally.censoring is not None:
            unit = f"censored rows ({self.redrawn:,} redrawn)"
        return (
            f"<Bootstrap of {unit}, {self.replicates:,} replicates, seed {self.seed}, {level(self.confidence_level)}>"
        )
