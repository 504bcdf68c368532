"""The ROC curve of a marker whose level among the negatives depends on covariates."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from aurocs._analysis.charts.curve_charts import plot_on_roc_axes
from aurocs._analysis.charts.rate_charts import area_label
from aurocs._analysis.charts.view import View
from aurocs._analysis.studies.adjustments import CovariateAdjustment, by_model, by_strata
from aurocs._base.checks import exactly_one, one_of, proportion, rates_given
from aurocs._base.choices import AUCMethod, Scale
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import Estimate, Named, Result, lazy, read_only
from aurocs._base.table import Table
from aurocs._base.text import class_sizes, printable, rounded
from aurocs._base.threads import followed_map
from aurocs._base.types import ColumnLike, ColumnsLike, Direction, Floats, Labels, Missing, TableLike
from aurocs._draw.chart import Line
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.read import read_sample
from aurocs._inputs.sample import Sample
from aurocs._stats.areas import points
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.studies.adjusted import ResidualDistribution
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.uncertainty import auc_inference
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.draws import row_sampler
from aurocs._stats.uncertainty.resample import RESAMPLING, ResamplingPlan, require_resamplable
from aurocs._stats.uncertainty.variance import effective_sizes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AdjustedROC(Result):
    """A covariate-adjusted ROC curve, in which each positive is compared with negatives like it.

    `adjusted_roc` makes one. A point is the sensitivity that results when each covariate value has its own threshold,
    set to give that FPR there.

    Attributes
    ----------
    auc : float
        The chance that a positive outranks a negative that has its covariates.
    pooled_auc : float
        The ordinary AUC of the same rows.
    adjustment : {"strata", "empirical", "normal"}
        By strata, or by a linear model with this distribution of its residuals.
    adjusted_for : tuple of str
        The columns that were adjusted for.
    coefficients : mapping of str to float, or None
        The linear model's "intercept" and slopes. A level of a text column is named as ``site=B``.
    positives, negatives : int or float
    omitted : int
        The rows that ``missing="omit"`` left out.
    name : str or None
    direction : {"higher", "lower"}
    """

    auc: float
    pooled_auc: float
    adjustment: str
    adjusted_for: tuple[str, ...]
    coefficients: Named[float] | None
    positives: float
    negatives: float
    omitted: int
    name: str | None
    direction: Direction
    _adjustment: CovariateAdjustment

    @lazy
    def _points(self) -> tuple[Floats, Floats]:
        return self._adjustment.placements.points()

    @property
    def fpr(self) -> Floats:
        """The false positive rate at each of the curve's corners, from 0 to 1."""
        return read_only(self._points[0])

    @property
    def tpr(self) -> Floats:
        """The true positive rate at each of the curve's corners, from 0 to 1."""
        return read_only(self._points[1])

    def table(self) -> Table:
        """Give the curve's corners. They have no one threshold, since that depends on the covariates.

        Returns
        -------
        Table
            Columns: `fpr`, `tpr`.
        """
        return Table({"fpr": self.fpr, "tpr": self.tpr})

    def tpr_at(self, *, fpr: float | Sequence[float] | Floats) -> Any:
        """Read the sensitivity at an FPR that is held at every covariate value.

        Parameters
        ----------
        fpr : float or array of float

        Returns
        -------
        float or array
            Interpolated across ties, and on a vertical step its top.
        """
        found = points.tpr_at(self.fpr, self.tpr, rates_given("fpr", fpr))
        return found if found.ndim else float(found)

    def partial_auc(
        self, *, fpr: tuple[float, float] | None = None, tpr: tuple[float, float] | None = None, scale: Scale = "raw"
    ) -> float:
        """Give the area over a range of FPR or of TPR.

        Parameters
        ----------
        fpr, tpr, scale
            As for `ROC.partial_auc`.

        Returns
        -------
        float
        """
        return PartialArea.checked(fpr, tpr, scale).under(self.fpr, self.tpr)

    def auc_interval(
        self,
        *,
        confidence_level: float = 0.95,
        method: AUCMethod | Literal["bootstrap"] | None = None,
        replicates: int | None = None,
        seed: int | None = None,
    ) -> Estimate:
        """Give the adjusted AUC's confidence interval.

        Parameters
        ----------
        confidence_level : float, default 0.95
        method : {"bootstrap", "delong", "score", "logit", "newcombe"}, optional
            Strata have the default and the methods of `ROC.auc_interval`, on a variance that allows for the strata.
            A linear model is fitted again in each replicate of a bootstrap. Its default is the percentile interval
            where the sample supports it, and elsewhere the score interval on the replicates' variance.
        replicates, seed : int, default 2000 and 0
            For the bootstrap. It draws within each class, or draws whole clusters.

        Returns
        -------
        Estimate

        Raises
        ------
        InputError
            If the method does not suit the adjustment.
        """
        level = proportion("confidence_level", confidence_level)
        if method is not None:
            one_of("method", method, ("bootstrap", *auc_inference.METHODS))
        analytic = self._adjustment.auc_variance
        if method == "bootstrap" or (method is None and analytic is None):
            plan = ResamplingPlan(2000 if replicates is None else replicates, 0 if seed is None else seed, level)
            percentile = self._resampled(plan)
            if percentile.reason:
                return percentile
            sample = AUCVariance.on_design_of(self._adjustment.tally, self.auc, percentile.standard_error**2)
            return auc_inference.interval(sample, level, None) if method is None and sample.is_small else percentile
        if analytic is None:
            raise InputError(Keyword("method", method), " would take the fitted model as known. Leave it out.")
        if replicates is not None or seed is not None:
            raise InputError(
                Option("replicates"), " and ", Option("seed"), " are for ", Keyword("method", "bootstrap"), "."
            )
        return auc_inference.interval(analytic, level, method)

    def _resampled(self, plan: ResamplingPlan) -> Estimate:
        adjustment = self._adjustment
        require_resamplable(adjustment.tally)
        assert adjustment.tally.rows is not None
        sampler = row_sampler(adjustment.tally.rows, plan.keys)
        work = plan.replicates * adjustment.tally.rows.cells.size
        draws = np.array(
            followed_map(RESAMPLING, lambda index: adjustment.auc_with(sampler.masses(index)), plan.replicates, work)
        )
        estimate = plan.estimate(self.auc, draws)
        if np.isnan(draws).any():
            reason = "the covariates are too nearly collinear to fit in every replicate"
            return replace(estimate, low=math.nan, high=math.nan, standard_error=math.nan, reason=reason)
        return estimate

    def plot(
        self,
        *,
        ax: "Axes | None" = None,
        label: str | None = None,
        interval: bool = False,
        confidence_level: float | None = None,
        **style: Any,
    ) -> "Axes":
        """Draw the adjusted curve. `ROC.plot` on the same Axes adds the pooled one.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Draw here, over any earlier curve. By default on a new figure.
        label : str, optional
            The curve's name in the legend.
        interval : bool, default False
            Put the limits of `auc_interval` in the legend.
        confidence_level : float, default 0.95
        **style
            Passed on to matplotlib, such as ``color`` or ``linewidth``.

        Returns
        -------
        matplotlib Axes
        """
        name = title_of(self) if label is None else label
        view = View(interval=interval, confidence_level=confidence_level)
        view.check("roc")
        limits = self.auc_interval(confidence_level=view.level) if interval else None
        return plot_on_roc_axes(Line(self.fpr, self.tpr, area_label(name, self.auc, limits)), [], ax, style)

    def __repr__(self) -> str:
        areas = f"AUC {rounded(self.auc)} ({self.adjustment}), pooled {rounded(self.pooled_auc)}"
        return f"<AdjustedROC {title_of(self)}: {areas}; {sizes_of(self)}>"


def title_of(curve: AdjustedROC) -> str:
    return printable(f"{curve.name or 'score'} adjusted for {', '.join(curve.adjusted_for)}")


def sizes_of(curve: AdjustedROC) -> str:
    sizes = class_sizes(curve.positives, curve.negatives)
    return f"{sizes}, {curve.omitted:,} omitted" if curve.omitted else sizes


def adjusted_roc(
    labels: ColumnLike,
    scores: ColumnLike,
    *,
    strata: ColumnsLike | None = None,
    covariates: ColumnsLike | None = None,
    distribution: ResidualDistribution = "empirical",
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    name: str | None = None,
) -> AdjustedROC:
    """Build the ROC curve of a marker that drifts with age, site or another covariate.

    Each positive is compared only with negatives that have its covariates, so the marker gets no credit for what
    the covariates alone would tell.

    Parameters
    ----------
    labels, scores : column
        Each case's true class, and its score.
    strata : column, or list or mapping of columns, optional
        Compare within each value, or each combination of values. The strata count by their positives.
    covariates : column, or list or mapping of columns, optional
        Instead, take from each score what a linear model, fitted on the negatives, expects of it. Text columns get a
        term for each value. This assumes that the covariates shift the negatives' scores without spreading them,
        which for a skewed marker often holds of its logarithm.
    distribution : {"empirical", "normal"}, default "empirical"
        With `covariates`, the distribution of the negatives' residuals.
    data, positive, negative, direction, order, weights, counts, clusters, missing, name
        As for `roc`. Grades need `strata`.

    Returns
    -------
    AdjustedROC

    Raises
    ------
    UndefinedROCError
        If there is only one class, or a stratum has positives and no negatives.
    InputError
        If a covariate is constant among the negatives, or others explain it.

    Warns
    -----
    ROCWarning
        If the score ranks backwards, or many positives lie beyond the negatives' covariates.

    References
    ----------
    Janes and Pepe (2009).

    Examples
    --------
    A marker that is higher at site B, where most of the positives are, and that tells nothing within a site:

    >>> ill, marker, site = [0, 0, 0, 0, 1, 0, 0, 1, 1, 1], [1, 2, 4, 5, 3, 11, 15, 12, 13, 14], list("AAAAABBBBB")
    >>> adjusted_roc(ill, marker, strata=site)
    <AdjustedROC score adjusted for stratum: AUC 0.5000 (strata), pooled 0.7083; 4 positives, 6 negatives>
    """
    role = exactly_one(strata=strata, covariates=covariates)
    check_distribution(distribution, role)
    options = RowOptions.of_call(locals())
    given = covariates if strata is None else strata
    if isinstance(given, np.ndarray) and given.ndim == 2:
        given = list(given.T)
    columns = OtherColumn(role, given, several=True)
    sample = read_sample(labels, [ScoreArgument(scores, direction, order, name)], options, [columns])
    return adjusted_curve(sample, distribution)


def check_distribution(distribution: ResidualDistribution, role: str) -> None:
    if one_of("distribution", distribution, ("empirical", "normal")) != "empirical" and role == "strata":
        raise InputError(Keyword("distribution", distribution), " is for ", Option("covariates"), ". Leave it out.")


def adjusted_curve(sample: Sample, distribution: ResidualDistribution) -> AdjustedROC:
    """Of a sample with one score, whose further columns are its "strata" or its "covariates"."""
    if sample.design.follow_up is not None:
        raise InputError("A censored outcome cannot be adjusted for covariates. Take its AUC in each group instead.")
    sample.require_both_classes()
    scores = sample.scores[0]
    if "strata" in sample.others:
        adjustment = by_strata(sample, sample.others["strata"])
    else:
        adjustment = by_model(sample, sample.others["covariates"], distribution)
    pooled = tally_rows(sample.positive, scores, sample.design)
    area = adjustment.placements.auc()
    if area < 0.5:
        spread = adjustment.auc_variance or AUCVariance(area, math.nan, *effective_sizes(pooled))
        auc_inference.warn_if_backwards(spread, f"{scores.name or 'score'}, adjusted,", scores.direction)
    return AdjustedROC(
        auc=area,
        pooled_auc=auc(pooled),
        adjustment="strata" if "strata" in sample.others else distribution,
        adjusted_for=tuple(adjustment.columns),
        coefficients=None if adjustment.coefficients is None else Named(adjustment.coefficients),
        positives=pooled.positives.size,
        negatives=pooled.negatives.size,
        omitted=sum(sample.omitted),
        name=scores.name,
        direction=scores.direction,
        _adjustment=adjustment,
    )
