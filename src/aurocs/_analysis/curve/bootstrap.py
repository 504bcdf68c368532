"""Bootstrap intervals for whatever is read off one curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import number, rates_given
from aurocs._base.errors import InputError, warn
from aurocs._base.results import Estimate, Named, Result, lazy
from aurocs._base.table import Table, as_html, table_of
from aurocs._base.text import exact, level, rounded
from aurocs._stats.areas import pairs
from aurocs._stats.areas import points as curve
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.decisions import optimism
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import bands
from aurocs._stats.uncertainty.resample import ClusterDraws, ResamplingPlan, replicate

ALL_EQUAL = (
    "Every bootstrap replicate is the same, as under perfect separation, so the interval has no width. "
    "That does not make the result certain."
)


@dataclass(frozen=True, repr=False, eq=False)
class Band(Table):
    """A confidence band for the curve: a `Table` with the columns `fpr`, `tpr`, `low` and `high`.

    Attributes
    ----------
    confidence_level : float
    simultaneous : bool
        Whether the level holds for the whole curve at once, and not only for each FPR by itself.
    """

    confidence_level: float
    simultaneous: bool


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ChosenThreshold(Result):
    """A best threshold, with how much of it is luck.

    Attributes
    ----------
    apparent : OperatingPoint
        The choice on the whole sample, with the rates that it has there.
    threshold, low, high : float or grade
        That threshold, and the percentile interval of the thresholds that the replicates chose.
    corrected : mapping of str to float
        Each rate less its optimism (Efron 1983): what to expect on new cases. Also as attributes.
    confidence_level : float
    unmet : int
        The replicates in which no threshold met the constraints, which are left out.
    """

    apparent: OperatingPoint
    threshold: Any
    low: Any
    high: Any
    corrected: Named[float]
    confidence_level: float
    unmet: int

    def table(self) -> Table:
        """Columns: `rate`, `apparent`, `optimism`, `corrected`."""
        apparent = np.array([getattr(self.apparent, rate) for rate in self.corrected])
        corrected = np.array(list(self.corrected.values()))
        return table_of(rate=self.corrected, apparent=apparent, optimism=apparent - corrected, corrected=corrected)

    def _summary(self) -> str:
        limits = f"{level(self.confidence_level)} CI {exact(self.low)} to {exact(self.high)}"
        rates = f"TPR {rounded(self.corrected['tpr'])}, FPR {rounded(self.corrected['fpr'])}"
        return f"{self.apparent.rule}, {limits}; corrected {rates}"

    def __repr__(self) -> str:
        return f"<ChosenThreshold {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Result):
    """Percentile intervals from resampling each class, or whole clusters. `ROC.bootstrap` makes one.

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
        """The replicates of clusters that lacked a class, and were drawn again."""
        tally = self._named.tally
        return ClusterDraws(tally.rows, self._plan).redrawn() if tally.rows and tally.clusters is not None else 0

    @lazy
    def _shape(self) -> Tally:
        return self._named.tally.pooled(self._named.tally.run_starts())

    def _estimate(self, statistic: Callable[[Tally], Any], tally: Tally | None = None) -> Estimate:
        draws = replicate([tally or self._shape], statistic, self._plan)[:, 0]
        if draws.min() == draws.max():
            warn(ALL_EQUAL)
        return self._plan.estimate(float(statistic(self._named.tally)), draws)

    def auc(self) -> Estimate:
        """The interval of `ROC.auc`."""
        return self._estimate(pairs.auc)

    def partial_auc(self, *, fpr: Any = None, tpr: Any = None, scale: str = "raw") -> Estimate:
        """The interval of `ROC.partial_auc`."""
        return self._estimate(PartialArea.checked(fpr, tpr, scale))

    def average_precision(self) -> Estimate:
        """The interval of `ROC.average_precision`."""
        tally = self._named.tally
        return self._estimate(curve.average_precision, tally.pooled(tally.run_starts(keep_positives=True)))

    def ks(self) -> Estimate:
        """The interval of `ROC.ks`."""
        return self._estimate(curve.ks)

    def tpr_at(self, *, fpr: float) -> Estimate:
        """The interval of `ROC.tpr_at`, at one FPR."""
        return self._estimate(curve.reading("tpr", number("fpr", fpr, 0, 1)))

    def fpr_at(self, *, tpr: float) -> Estimate:
        """The interval of `ROC.fpr_at`, at one TPR."""
        return self._estimate(curve.reading("fpr", number("tpr", tpr, 0, 1)))

    def at(self, threshold: Any, *, prevalence: float | None = None) -> Named[Estimate]:
        """Every `Confusion` rate's interval at a fixed threshold, by name or as an attribute.

        Without clusters the classes keep their sizes, so the prevalence counts as known.
        """
        named = self._named.with_prevalence(prevalence)
        apparent, point = named.at(threshold), int(named.points([threshold])[0])
        halves = named.tally.pooled(np.unique([0, point % named.tally.scores.size]))
        point = halves.scores.size if point == named.tally.scores.size else min(point, 1)
        draws = Counts(*replicate([halves], lambda tally: curve.counts_at(tally, point), self._plan)[:, 0].T)
        if apparent.tpr in (0, 1) or apparent.fpr in (0, 1):
            warn(
                "A cell of the matrix is empty in every replicate, so some intervals are too narrow. "
                "at(threshold).table() gives intervals that allow for that."
            )
        return Named({name: self._plan.estimate(getattr(apparent, name), rate(draws)) for name, rate in RATES.items()})

    def band(self, *, simultaneous: bool = True, fpr: Any = None) -> Band:
        """A band that holds the whole curve, or with ``simultaneous=False`` each point by itself.

        `fpr` gives the rows. By default they are the multiples of 0.005, with more near 0.
        """
        grid = bands.default_grid(self._shape) if fpr is None else np.atleast_1d(rates_given("fpr", fpr))
        if not simultaneous and grid.size * self.replicates > bands.MOST_DRAWS:
            raise InputError(
                f"A pointwise band holds replicates times FPRs values, at most {bands.MOST_DRAWS:,}. "
                "Ask for fewer of either."
            )
        low, high = (bands.simultaneous if simultaneous else bands.pointwise)(self._shape, grid, self._plan)
        if (low == high).all():
            warn(ALL_EQUAL)
        columns = {"fpr": grid, "tpr": curve.tpr_at(*curve.points(self._shape), grid), "low": low, "high": high}
        return Band(dict(columns), self.confidence_level, bool(simultaneous))

    def best_threshold(
        self,
        criterion: str | None = None,
        *,
        cost_fp: float | None = None,
        cost_fn: float | None = None,
        prevalence: float | None = None,
        max_fpr: float | None = None,
        min_tpr: float | None = None,
        min_ppv: float | None = None,
        max_flag_rate: float | None = None,
    ) -> ChosenThreshold:
        """Choose as `ROC.best_threshold` does, and again in every replicate."""
        limits = {"max_fpr": max_fpr, "min_tpr": min_tpr, "min_ppv": min_ppv, "max_flag_rate": max_flag_rate}
        goal, named = (Goal.checked(criterion, cost_fp, cost_fn, **limits), self._named.with_prevalence(prevalence))
        apparent = named.best(goal)
        points, excess = optimism.choose_again(named.tally, goal, self._plan)
        if unmet := self.replicates - points.size:
            warn(
                f"No threshold met the constraints in {unmet:,} of {self.replicates:,} replicates, which are left out."
            )
        low, high = named.thresholds(optimism.point_limits(named.tally, points, self.confidence_level)).tolist()
        if apparent.youden == 1:
            warn("The score separates this sample perfectly, so the bootstrap cannot see any optimism in its rates.")
        return ChosenThreshold(
            apparent=apparent,
            threshold=apparent.threshold,
            low=low,
            high=high,
            corrected=Named({rate: optimism.corrected(rate, getattr(apparent, rate), excess[rate]) for rate in excess}),
            confidence_level=self.confidence_level,
            unmet=unmet,
        )

    def to_dict(self) -> dict[str, Any]:
        """The settings, and how many replicates were drawn again."""
        return {name: getattr(self, name) for name in ("replicates", "seed", "confidence_level", "redrawn")}

    def __repr__(self) -> str:
        unit = "each class" if self._named.tally.clusters is None else f"clusters ({self.redrawn:,} redrawn)"
        return (
            f"<Bootstrap of {unit}, {self.replicates:,} replicates, seed {self.seed}, {level(self.confidence_level)}>"
        )
