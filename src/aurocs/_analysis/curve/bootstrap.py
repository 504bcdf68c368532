"""Bootstrap intervals for whatever is read off one curve."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import number, rates_given
from aurocs._base.choices import Criterion, Scale
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Option
from aurocs._base.results import ByRate, Estimate, Named, Result, lazy
from aurocs._base.table import Table, as_html, table_of
from aurocs._base.text import level, rounded
from aurocs._base.types import Floats
from aurocs._draw.chart import Area
from aurocs._stats.areas import pairs
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import MassesAt, Reading, average_precision, ks, points, scale_counts, tpr_at
from aurocs._stats.decisions import optimism
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import bands, scant
from aurocs._stats.uncertainty.draws import CensoredSampler, ClusterSampler
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate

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

    def to_dict(self) -> dict[str, Any]:
        """Give the band as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list, then `confidence_level` and `simultaneous`.
        """
        return {**super().to_dict(), "confidence_level": self.confidence_level, "simultaneous": self.simultaneous}


def band_area(band: object) -> Area:
    """A band as a plot shows it. Any mapping with its columns will do."""
    if not isinstance(band, Mapping) or not {"fpr", "low", "high"} <= set(band):
        raise InputError(Option("band"), f" is a {type(band).__name__}. Give the result of curve.bootstrap().band().")
    label = "Confidence band"
    if isinstance(band, Band):
        reach = "simultaneous" if band.simultaneous else "pointwise"
        label = f"{level(band.confidence_level)} {reach} bootstrap band"
    rising = np.argsort(band["fpr"])
    fpr, low, high = (np.asarray(band[column])[rising] for column in ("fpr", "low", "high"))
    return Area(fpr, low, high, label)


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
    _printed_limits: str

    def table(self) -> Table:
        """List each rate before and after its correction.

        Returns
        -------
        Table
            Columns: `rate`, `apparent`, `optimism`, `corrected`.
        """
        apparent = np.array([getattr(self.apparent, rate) for rate in self.corrected])
        corrected = np.array(list(self.corrected.values()))
        return table_of(rate=self.corrected, apparent=apparent, optimism=apparent - corrected, corrected=corrected)

    def _summary(self) -> str:
        limits = f"{level(self.confidence_level)} CI {self._printed_limits}"
        rates = f"TPR {rounded(self.corrected['tpr'])}, FPR {rounded(self.corrected['fpr'])}"
        return f"{self.apparent.rule}, {limits}; corrected {rates}"

    def __repr__(self) -> str:
        return f"<ChosenThreshold {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Result):
    """Percentile intervals from resampling each class, or whole clusters. `ROC.bootstrap` makes one.

    Each method draws the replicates again from the seed, so none are stored. Each warns if every
    replicate is the same, or if its interval rests on too few rows to be relied on.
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

    @lazy
    def _shape(self) -> Tally:
        return self._named.tally.pooled(self._named.tally.run_starts())

    def _draws(self, statistic: Callable[[Tally], Any], tally: Tally | None = None) -> Floats:
        draws = replicate([tally or self._shape], statistic, self._plan)[:, 0]
        if draws.min() == draws.max():
            warn(ALL_EQUAL)
        return draws

    def _estimate(self, statistic: Callable[[Tally], Any], draws: Floats) -> Estimate:
        return self._plan.estimate(float(statistic(self._named.tally)), draws)

    def auc(self) -> Estimate:
        """Give the interval of `ROC.auc`.

        Returns
        -------
        Estimate
        """
        scant.check_auc(self._shape, self._named.label)
        return self._estimate(pairs.auc, self._draws(pairs.auc))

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
        area = PartialArea.checked(fpr, tpr, scale)
        scant.check_partial_area(self._shape, self._named.label, area=area)
        return self._estimate(area, self._draws(area))

    def average_precision(self) -> Estimate:
        """Give the interval of `ROC.average_precision`.

        Returns
        -------
        Estimate
        """
        tally = self._named.tally
        draws = self._draws(average_precision, tally.pooled(tally.run_starts(keep_positives=True)))
        scant.check_average_precision(tally, self._named.label)
        return self._estimate(average_precision, draws)

    def ks(self) -> Estimate:
        """Give the interval of `ROC.ks`.

        Returns
        -------
        Estimate

        Warns
        -----
        ROCWarning
            If the interval lies too high, as that of a maximum does unless the scores are a few grades.
        """
        draws = self._draws(ks)
        scant.check_ks(self._shape, self._named.label, draws=draws)
        return self._estimate(ks, draws)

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
        return self._reading("tpr", number("fpr", fpr, 0, 1))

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
        return self._reading("fpr", number("tpr", tpr, 0, 1))

    def _reading(self, rate: str, at: float) -> Estimate:
        scant.check_reading(self._shape, self._named.label, rate=rate, at=at)
        reading = Reading(rate, at)
        return self._estimate(reading, self._draws(reading))

    def at(self, threshold: Any, *, prevalence: float | None = None) -> Named[Estimate]:
        """Give every `Confusion` rate's interval at a fixed threshold.

        Without clusters the classes keep their sizes, so the prevalence counts as known.

        Parameters
        ----------
        threshold, prevalence
            As for `ROC.at`.

        Returns
        -------
        mapping of str to Estimate
            By the rate's name, and also as attributes.

        Warns
        -----
        ROCWarning
            If a cell of the matrix is empty, or holds few cases.
        """
        named = self._named.with_prevalence(prevalence)
        apparent = named.at(threshold)
        halves, point = _split_at(named.tally, int(named.points([threshold])[0]))
        draws = scale_counts(halves, Counts(*replicate([halves], MassesAt(point), self._plan)[:, 0].T))
        if apparent.tpr in (0, 1) or apparent.fpr in (0, 1):
            warn(
                "A cell of the matrix is empty in every replicate, so some intervals are too narrow. "
                "at(threshold).table() gives intervals that allow for that."
            )
        else:
            scant.check_matrix(named.tally, named.label, fpr=apparent.fpr, tpr=apparent.tpr)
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

        Warns
        -----
        ROCWarning
            If the band rests on few cases, as a pointwise one does near either end.

        References
        ----------
        Campbell (1994).
        """
        grid = bands.default_grid(self._shape) if fpr is None else np.atleast_1d(rates_given("fpr", fpr))
        if simultaneous:
            low, high = bands.simultaneous(self._shape, grid, self._plan)
        elif grid.size * self.replicates <= bands.MOST_DRAWS:
            low, high = bands.pointwise(self._shape, grid, self._plan)
        else:
            raise InputError(
                f"A pointwise band holds replicates times FPRs values, at most {bands.MOST_DRAWS:,}. "
                "Ask for fewer of either."
            )
        if (low == high).all():
            warn(ALL_EQUAL)
        tpr = tpr_at(*points(self._shape), grid)
        if simultaneous:
            scant.check_simultaneous_band(self._shape, self._named.label)
        else:
            scant.check_pointwise_band(self._shape, grid, tpr)
        return Band({"fpr": grid, "tpr": tpr, "low": low, "high": high}, self.confidence_level, bool(simultaneous))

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
    ) -> ChosenThreshold:
        """Choose a threshold as `ROC.best_threshold` does, and again in every replicate.

        Parameters
        ----------
        criterion, cost_fp, cost_fn, prevalence
            As for `ROC.best_threshold`.
        max_fpr, min_tpr, min_ppv, max_flag_rate, min_npv, min_sensitivity, min_specificity
            Its constraints.

        Returns
        -------
        ChosenThreshold
            The threshold's interval, and its rates less their optimism.

        Raises
        ------
        InputError
            If no threshold meets the constraints in the sample, or in any replicate.

        Warns
        -----
        ROCWarning
            If none meets them in some replicates, the score separates the sample perfectly, or the choice rests
            on too few rows.

        References
        ----------
        Efron (1983).
        """
        goal = Goal.checked(
            criterion,
            cost_fp,
            cost_fn,
            max_fpr=max_fpr,
            min_tpr=min_tpr,
            min_ppv=min_ppv,
            max_flag_rate=max_flag_rate,
            min_npv=min_npv,
            min_sensitivity=min_sensitivity,
            min_specificity=min_specificity,
        )
        named = self._named.with_prevalence(prevalence)
        apparent = named.best(goal)
        chosen, excess = optimism.choose_again(named.tally, goal, self._plan)
        unmet = self.replicates - chosen.size
        if unmet:
            warn(
                f"No threshold met the constraints in {unmet:,} of {self.replicates:,} replicates, which are left out."
            )
        low, high = named.thresholds(optimism.point_limits(named.tally, chosen, self.confidence_level)).tolist()
        if apparent.youden == 1:
            warn("The score separates this sample perfectly, so the bootstrap cannot see any optimism in its rates.")
        else:
            scant.check_choice(named.tally, named.label, goal.constraints)
        return ChosenThreshold(
            apparent=apparent,
            threshold=apparent.threshold,
            low=low,
            high=high,
            corrected=ByRate(
                {rate: optimism.corrected(rate, getattr(apparent, rate), excess[rate]) for rate in excess}
            ),
            confidence_level=self.confidence_level,
            unmet=unmet,
            _printed_limits=f"{named.printed(low)} to {named.printed(high)}",
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the settings as plain Python values.

        Returns
        -------
        dict
            `replicates`, `seed`, `confidence_level` and `redrawn`.
        """
        return {name: getattr(self, name) for name in ("replicates", "seed", "confidence_level", "redrawn")}

    def __hash__(self) -> int:
        return hash((self._plan, pairs.auc(self._shape)))

    def __repr__(self) -> str:
        tally = self._named.tally
        unit = "each class"
        if tally.clusters is not None:
            unit = f"clusters ({self.redrawn:,} redrawn)"
        elif tally.censoring is not None:
            unit = f"censored rows ({self.redrawn:,} redrawn)"
        return (
            f"<Bootstrap of {unit}, {self.replicates:,} replicates, seed {self.seed}, {level(self.confidence_level)}>"
        )


def _split_at(tally: Tally, point: int) -> tuple[Tally, int]:
    """The tally pooled into its flagged and its unflagged cell, and the same operating point on that."""
    if 0 < point < tally.scores.size:
        return tally.pooled(np.array([0, point])), 1
    return tally.pooled(np.array([0])), min(point, 1)
