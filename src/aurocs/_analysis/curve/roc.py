"""The ROC curve as users hold it. Each method checks its options and hands over."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from aurocs._analysis.charts.curve_charts import plot_curve
from aurocs._analysis.charts.view import PlottedCurve, View
from aurocs._analysis.curve import tables
from aurocs._analysis.curve.band import band_area
from aurocs._analysis.curve.binormal import Binormal, fit_binormal
from aurocs._analysis.curve.bootstrap import Bootstrap
from aurocs._analysis.curve.calibration import Calibration, calibrate
from aurocs._analysis.curve.pairs import Pairs
from aurocs._analysis.curve.pooling import merge_curves, require_poolable
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.atomic import PathLike
from aurocs._base.checks import alternative_hypothesis, exactly_one, proportion, rates_given
from aurocs._base.choices import AUCMethod, Criterion, CurveMetricName, PlotKind, ReferenceLines, Scale
from aurocs._base.errors import InputError
from aurocs._base.results import Estimate, HypothesisTest, Named, Trackable, lazy, plain, read_only
from aurocs._base.table import Table, as_html, table_from_rows
from aurocs._base.text import class_sizes, percent, rounded
from aurocs._base.types import Alternative, Array, Direction, Floats, Threshold
from aurocs._stats.areas.bounds import auc_bounds, tpr_bounds
from aurocs._stats.areas.hull import hull
from aurocs._stats.areas.pairs import auc_of_pairs, pair_masses
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import average_precision, corners, equal_error_rate, fpr_at, ks, outline, points, tpr_at
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.decisions.constraints import checked_constraints, guaranteed_point
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import auc_inference
from aurocs._stats.uncertainty.curve_metrics import curve_metric
from aurocs._stats.uncertainty.resample import ResamplingPlan, require_resamplable
from aurocs._stats.uncertainty.variance import for_inference

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEADLINES: tuple[CurveMetricName, ...] = ("auc", "gini", "ks", "average_precision", "eer")
_DESCRIPTION = ("name", "direction", "positives", "negatives", "prevalence", "omitted", "omitted_by_class")


@dataclass(frozen=True, repr=False, eq=False)
class ROC(Trackable):
    """A ROC curve with a point at every distinct score. `roc` makes one.

    A case is flagged when ``score >= threshold``, or ``score <= threshold`` for the direction "lower".
    """

    named: NamedTally

    tracked = _HEADLINES

    @property
    def tally(self) -> Tally:
        return self.named.tally

    @property
    def tally_for_inference(self) -> Tally:
        return for_inference(self.tally)

    @lazy
    def _pair_masses(self) -> tuple[float, float, float]:
        return pair_masses(self.tally)

    @lazy
    def _points(self) -> tuple[Floats, Floats]:
        return points(self.tally)

    @lazy
    def _outline(self) -> tuple[Floats, Floats]:
        return corners(outline(self.tally)[0])

    @lazy
    def hull_tally(self) -> Tally:
        return hull(self.tally)

    @lazy
    def auc_variance(self) -> auc_inference.AUCVariance:
        return auc_inference.AUCVariance.of(self.tally_for_inference, self.auc)

    @property
    def plotted(self) -> PlottedCurve:
        return PlottedCurve(
            self.named,
            self.auc,
            lambda: self._points,
            lambda: self._outline,
            lambda: self.auc_variance,
            lambda: self.hull_tally,
        )

    @property
    def name(self) -> str | None:
        """The `name` that was given, or else the score column's."""
        return self.named.name

    @property
    def direction(self) -> Direction:
        """The end of the scale that points to a positive."""
        return self.tally.direction

    @property
    def positives(self) -> float:
        """The number of positive cases, or their total weight, which under censoring holds the censoring weights."""
        return self.tally.positives.size

    @property
    def negatives(self) -> float:
        """The number of negative cases, or their total weight, which under censoring holds the censoring weights."""
        return self.tally.negatives.size

    @property
    def prevalence(self) -> float:
        """The positives' share, the cumulative incidence under censoring, or the rate that `with_prevalence` set."""
        return self.tally.prevalence

    @property
    def follow_up(self) -> Named[Any] | None:
        """For a `Censored` outcome, how many rows are in each state at the horizon, without any weights.

        The keys are "horizon", "cases", "controls", "competing" (with such an event by the horizon),
        "censored" (before it), and "controls_are", which is the outcome's `controls`.
        """
        censoring = self.tally.censoring
        return None if censoring is None else Named(censoring.counts._asdict())

    @property
    def omitted(self) -> int:
        """The cases that ``missing="omit"`` left out."""
        return sum(self.named.omitted)

    @property
    def omitted_by_class(self) -> Named[int]:
        """`omitted`, split into "positive", "negative" and "unlabelled"."""
        return Named(self.named.omitted._asdict())

    @property
    def auc(self) -> float:
        """The chance that a random positive outranks a random negative. A tie counts one half."""
        return auc_of_pairs(*self._pair_masses)

    @property
    def auc_bounds(self) -> tuple[float, float]:
        """Hard ``(low, high)`` limits on the exact AUC. They differ only on a bounded curve."""
        return auc_bounds(self.tally, self.auc)

    @property
    def gini(self) -> float:
        """``2 * auc - 1``, also called the accuracy ratio or Somers' D."""
        return 2 * self.auc - 1

    @property
    def pairs(self) -> Pairs:
        """The shares of concordant, tied and discordant pairs. They are NaN where a bounded curve has pooled scores."""
        return Pairs.of(self.tally, self._pair_masses)

    @lazy
    def ks(self) -> float:
        """The Kolmogorov-Smirnov statistic: the largest gap between TPR and FPR."""
        return ks(self.tally)

    @lazy
    def average_precision(self) -> float:
        """The mean PPV over the positives, as a step sum. It depends on the prevalence."""
        return average_precision(self.tally)

    @lazy
    def eer(self) -> float:
        """The equal error rate: the FPR at which the curve, drawn with straight lines, has FPR = 1 - TPR."""
        return equal_error_rate(self.tally)

    @property
    def fpr(self) -> Floats:
        """The false positive rate at each threshold, from 0 to 1."""
        return read_only(self._points[0])

    @property
    def tpr(self) -> Floats:
        """The true positive rate at each threshold, from 0 to 1."""
        return read_only(self._points[1])

    @lazy
    def thresholds(self) -> Array:
        """An infinity that flags nobody, then each distinct score. float64 where that is exact, else objects."""
        return read_only(self.named.thresholds())

    def at(self, threshold: Threshold, *, prevalence: float | None = None) -> OperatingPoint:
        """Give the confusion matrix of a threshold.

        Parameters
        ----------
        threshold : number or grade
            A number need not be an observed score.
        prevalence : float, optional
            The base rate where the threshold will be used, if not the sample's.

        Returns
        -------
        OperatingPoint
            Under censoring `tp`, `fp`, `fn` and `tn` are estimated shares that add up to 1.

        Raises
        ------
        InputError
            If the threshold is no grade of this curve, or falls among scores that the curve has pooled.
        """
        return self.named.with_prevalence(prevalence).at(threshold)

    def table(
        self, *, thresholds: Iterable[Any] | None = None, step: float | None = None, prevalence: float | None = None
    ) -> Table:
        """List the confusion matrix and its rates at each of the curve's thresholds, or at others.

        Parameters
        ----------
        thresholds : list of numbers or grades, optional
            The rows to give, in this order.
        step : float, optional
            In place of `thresholds`, the step of a grid from 0 to 1.
        prevalence : float, optional
            The base rate where the thresholds will be used, if not the sample's.

        Returns
        -------
        Table
            Columns: `threshold`, `tp`, `fp`, `fn`, `tn`, every `Confusion` rate, and `slope`, which is
            the curve's slope from the next stricter row to this one. Under censoring the four cells are
            estimated shares that add up to 1.

        Warns
        -----
        ROCWarning
            If the grid's area is more than 0.01 from the AUC.
        """
        return tables.threshold_table(self.named.with_prevalence(prevalence), thresholds, step)

    def tpr_at(self, *, fpr: ArrayLike) -> Any:
        """Read the TPR at an FPR, by interpolation. On a vertical step it is the top.

        Parameters
        ----------
        fpr : float or list of float
            From 0 to 1.

        Returns
        -------
        float or array
            In the shape of `fpr`.
        """
        return _as_given(tpr_at(self.fpr, self.tpr, rates_given("fpr", fpr)))

    def fpr_at(self, *, tpr: ArrayLike) -> Any:
        """Read the FPR at a TPR, by interpolation. On a flat step it is the left end.

        Parameters
        ----------
        tpr : float or list of float
            From 0 to 1.

        Returns
        -------
        float or array
            In the shape of `tpr`.
        """
        return _as_given(fpr_at(self.fpr, self.tpr, rates_given("tpr", tpr)))

    def interval(
        self,
        metric: CurveMetricName = "auc",
        *,
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
        confidence_level: float = 0.95,
    ) -> Estimate:
        """Give a metric with the confidence interval that holds for this sample, whatever its size and design.

        Parameters
        ----------
        metric : str, default "auc"
            "auc", "gini", "ks", "average_precision", "eer" or "partial_auc". Or one rate at a value of another:
            "tpr" ("sensitivity", "recall") or "fnr" at `fpr`, and "fpr", "tnr" ("specificity") or "precision" ("ppv")
            at `tpr`, which is the recall.
        fpr, tpr : float or (low, high), optional
            Where a rate is read, or the range of "partial_auc".
        scale : {"raw", "mean", "mcclish"}, optional
            As for `partial_auc`.
        confidence_level : float, default 0.95

        Returns
        -------
        Estimate
            It names its method. The KS and the rates at another rate have no standard error, so theirs is NaN.

        Raises
        ------
        InputError
            If the metric lacks an option or does not take one, or the curve is a hull.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988).
        Wilson (1927).
        Clopper and Pearson (1934).

        Examples
        --------
        >>> import aurocs
        >>> aurocs.roc([0, 0, 0, 1, 0, 1, 1, 1], range(8)).interval("sensitivity", fpr=0.5).method
        'distribution_free'
        """
        level = proportion("confidence_level", confidence_level)
        return curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale).intervals(self.tally_for_inference)(level)

    def tpr_interval(self, *, fpr: ArrayLike, confidence_level: float = 0.95) -> Any:
        """Give ``interval("tpr", fpr=fpr)``, at one FPR or at several.

        Parameters
        ----------
        fpr : float or list of float
            From 0 to 1.
        confidence_level : float, default 0.95
            Of each interval by itself.

        Returns
        -------
        Estimate, or a tuple with one for each FPR
        """
        return _for_each("fpr", fpr, lambda rate: self.interval("tpr", fpr=rate, confidence_level=confidence_level))

    def fpr_interval(self, *, tpr: ArrayLike, confidence_level: float = 0.95) -> Any:
        """Give ``interval("fpr", tpr=tpr)``, at one TPR or at several.

        Parameters
        ----------
        tpr, confidence_level
            As for `tpr_interval`.

        Returns
        -------
        Estimate, or a tuple with one for each TPR
        """
        return _for_each("tpr", tpr, lambda rate: self.interval("fpr", tpr=rate, confidence_level=confidence_level))

    def bounds(
        self,
        metric: CurveMetricName = "auc",
        *,
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
    ) -> tuple[float, float]:
        """Give hard limits on the exact curve's value of a metric. They are not a confidence interval.

        Parameters
        ----------
        metric, fpr, tpr, scale
            As for `interval`.

        Returns
        -------
        low, high : float
            They differ only on a bounded curve.
        """
        return curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale).bounds(self.tally)

    def tpr_bounds(self, *, fpr: ArrayLike) -> tuple[Any, Any]:
        """Give hard limits on the exact curve's `tpr_at`. They are not a confidence interval.

        Parameters
        ----------
        fpr : float or list of float
            From 0 to 1.

        Returns
        -------
        low, high : float or array
            They differ only on a bounded curve.
        """
        low, high = tpr_bounds(self.tally, rates_given("fpr", fpr))
        return _as_given(low), _as_given(high)

    def partial_auc(
        self, *, fpr: Sequence[float] | None = None, tpr: Sequence[float] | None = None, scale: Scale = "raw"
    ) -> float:
        """Give the area over a range of FPR, or of TPR.

        Parameters
        ----------
        fpr, tpr : (low, high), optional
            The range. Give exactly one.
        scale : {"raw", "mean", "mcclish"}, default "raw"
            The area itself, the area over the range's width, or a scale with 0.5 for chance and 1 for perfect.

        Returns
        -------
        float

        References
        ----------
        McClish (1989).
        """
        return PartialArea.checked(fpr, tpr, scale)(self.tally)

    def flip(self) -> "ROC":
        """Give the curve with the other direction.

        Returns
        -------
        ROC
            Its AUC is ``1 - auc``.
        """
        return with_tally(self, self.tally.flipped())

    def hull(self) -> "ROC":
        """Give the convex hull: the points that are best for some costs.

        Returns
        -------
        ROC
            It is fitted to the sample, so it has no intervals or tests.

        Raises
        ------
        InputError
            If the curve is bounded.

        References
        ----------
        Provost and Fawcett (2001).
        """
        if self.tally.form == "bounded":
            raise InputError("A bounded curve has pooled the points that its hull may need. Use an exact curve.")
        return with_tally(self, self.hull_tally)

    def with_prevalence(self, prevalence: float) -> "ROC":
        """Give the same curve for a population with another base rate, as for case-control or downsampled data.

        Parameters
        ----------
        prevalence : float
            The share of positives in that population, between 0 and 1.

        Returns
        -------
        ROC
            Its PPV, average precision, gains, costs, calibration and net benefit differ, but no sample size.
        """
        return ROC(self.named.with_prevalence(proportion("prevalence", prevalence)))

    def gains(
        self, *, bins: int | Iterable[Hashable] = 10, prevalence: float | None = None, confidence_level: float = 0.95
    ) -> Table:
        """List capture, lift, KS and likelihood ratios by ranges of scores, most suspect first.

        Parameters
        ----------
        bins : int, or list of numbers or grades, default 10
            A number of bins of about equal size; no tie is split, so heavy ties give fewer. Or the edges
            between your own, where a score at an edge is in the more suspect bin, as at any threshold. The
            outer bins are open, and are left out if they are empty.
        prevalence : float, optional
            The population's base rate, if not the sample's.
        confidence_level : float, default 0.95

        Returns
        -------
        Table
            Columns: `bin`, `threshold`, the bin's own `rows`, `positives`, `negatives`, `positive_rate`
            and `lift`, and down to the bin's end `flag_rate`, `capture`, `cumulative_lift` and `ks`. Then
            `positive_rate_low` and `positive_rate_high`, and the bin's share of the positives over its share
            of the negatives: `likelihood_ratio`, `likelihood_ratio_low` and `likelihood_ratio_high`.
            Each interval's method is in `positive_rate_method` and `likelihood_ratio_method`, and `reason` says
            why a rate has no limits. Under censoring, `rows`, `positives`, `negatives` and `censored` are counted,
            and `positive_rate` is the bin's own Kaplan-Meier or Aalen-Johansen risk.

        Raises
        ------
        InputError
            If an edge is given twice, or is no threshold of this curve.

        References
        ----------
        Simel, Samsa and Matchar (1991).
        Brown, Cai and DasGupta (2001).
        """
        return tables.gains_table(self.named.with_prevalence(prevalence), bins, confidence_level)

    def auc_interval(self, *, confidence_level: float = 0.95, method: AUCMethod | None = None) -> Estimate:
        """Give the AUC's confidence interval.

        Parameters
        ----------
        confidence_level : float, default 0.95
        method : {"delong", "score", "logit", "newcombe"}, optional
            By default DeLong's where the sample supports it, and elsewhere the score interval (Newcombe's,
            scaled to the sample's variance), which holds in small samples and near an AUC of 1. The result's
            `method` says which. A method that you name is given as published, at any size.

        Returns
        -------
        Estimate

        Raises
        ------
        InputError
            If the curve is a hull.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988).
        Obuchowski (1997).
        Newcombe (2006).
        """
        return auc_inference.interval(self.auc_variance, proportion("confidence_level", confidence_level), method)

    def gini_interval(self, *, confidence_level: float = 0.95, method: AUCMethod | None = None) -> Estimate:
        """Give the confidence interval of the Gini coefficient, ``2 * AUC - 1``.

        Parameters
        ----------
        confidence_level, method
            As for `auc_interval`, which has the same errors.

        Returns
        -------
        Estimate
        """
        return auc_inference.as_gini(self.auc_interval(confidence_level=confidence_level, method=method))

    def auc_test(
        self, *, null: float = 0.5, alternative: Alternative = "two-sided", method: AUCMethod | None = None
    ) -> HypothesisTest:
        """Test that the AUC equals a given value.

        Parameters
        ----------
        null : float, default 0.5
            The AUC under the null hypothesis.
        alternative : {"two-sided", "greater", "less"}, default "two-sided"
        method : {"delong", "score", "logit", "newcombe"}, optional
            As for `auc_interval`, which has the same errors.

        Returns
        -------
        HypothesisTest
            It agrees with the same method's `auc_interval`.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988).
        """
        null = proportion("null", null)
        alternative = alternative_hypothesis(alternative)
        return auc_inference.null_test(self.auc_variance, null, alternative, method)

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
    ) -> OperatingPoint:
        """Find the best attainable threshold.

        Parameters
        ----------
        criterion : {"youden", "corner", "eer", "mcc", "f1", "cost", "tpr", "tnr"}, optional
            "corner" is the point nearest to the top left, and "eer" the one whose FPR and FNR are most nearly equal.
            By default "cost" with costs, "tnr" under `min_tpr` or `min_npv`, "tpr" under another constraint,
            and otherwise "youden". "sensitivity" and "recall" mean "tpr", and "specificity" means "tnr".
        cost_fp, cost_fn : float, optional
            The cost of a false positive and of a false negative.
        prevalence : float, optional
            The base rate where the threshold will be used, if not the sample's.
        max_fpr, min_tpr, min_ppv, max_flag_rate : float, optional
            Constraints, which may be combined.
        min_npv : float, optional
            One more: a rule-out limit. For a lender, it is 1 less the highest bad rate among the accepted.
        min_sensitivity, min_specificity : float, optional
            The same as `min_tpr`, and as ``max_fpr=1 - min_specificity``.
        min_recall, min_precision : float, optional
            The same as `min_tpr`, and as `min_ppv`.

        Returns
        -------
        OperatingPoint
            Of several that are equally good, the one that flags fewest.

        Raises
        ------
        InputError
            If no threshold meets the constraints. The message gives the best attainable value.

        References
        ----------
        Youden (1950).
        Metz (1978).
        """
        goal = Goal.of_call(locals())
        return self.named.with_prevalence(prevalence).best(goal)

    def guaranteed_threshold(
        self,
        *,
        max_fpr: float | None = None,
        min_tpr: float | None = None,
        min_sensitivity: float | None = None,
        min_specificity: float | None = None,
        min_recall: float | None = None,
        confidence_level: float = 0.95,
    ) -> OperatingPoint:
        """Find a threshold that meets one constraint in the population, with a stated confidence.

        The rows must be independent, unweighted, and not those that the model was trained on.

        Parameters
        ----------
        max_fpr, min_tpr, min_sensitivity, min_specificity, min_recall : float, optional
            The constraint. Give exactly one.
        confidence_level : float, default 0.95
            The chance that the population meets it.

        Returns
        -------
        OperatingPoint

        Raises
        ------
        InputError
            If there are weights or clusters, or too few cases. The message says how many are needed.

        References
        ----------
        Tong, Feng and Li (2018).
        """
        given = checked_constraints(
            max_fpr=max_fpr,
            min_tpr=min_tpr,
            min_sensitivity=min_sensitivity,
            min_specificity=min_specificity,
            min_recall=min_recall,
        )
        constraint = given[exactly_one(max_fpr=given.get("max_fpr"), min_tpr=given.get("min_tpr"))]
        proportion(*constraint)
        level = proportion("confidence_level", confidence_level)
        return self.named.at_point(guaranteed_point(self.tally_for_inference, constraint, level))

    def bootstrap(self, *, replicates: int = 2000, seed: int = 0, confidence_level: float = 0.95) -> Bootstrap:
        """Prepare intervals by resampling: for areas, rates, the whole curve and a chosen threshold.

        Parameters
        ----------
        replicates : int, default 2000
            How many resamples each interval rests on.
        seed : int, default 0
            One seed gives one result, on any number of threads.
        confidence_level : float, default 0.95

        Returns
        -------
        Bootstrap
            Its methods do the resampling.

        Raises
        ------
        InputError
            If the curve is a hull, or is weighted and has not kept its rows.
        """
        plan = ResamplingPlan(replicates, seed, confidence_level)
        require_resamplable(self.tally_for_inference)
        return Bootstrap(self.named, plan)

    def binormal(self) -> Binormal:
        """Fit the smooth curve of two normal distributions to the scores' order alone.

        Returns
        -------
        Binormal

        Raises
        ------
        InputError
            If the likelihood has no maximum, as with under three categories or separated classes.

        References
        ----------
        Dorfman and Alf (1969).
        """
        return fit_binormal(self.tally_for_inference, self.auc)

    def calibration(self, *, prevalence: float | None = None, clip: float | None = None) -> Calibration:
        """Measure how well the scores, which must be probabilities, match the outcomes.

        Parameters
        ----------
        prevalence : float, optional
            The population's base rate, if not the sample's.
        clip : float, optional
            For the logistic fits alone, keep the probabilities this far from 0 and 1, which have no logit.
            For risks that were rounded to two decimals, 0.005 is natural.

        Returns
        -------
        Calibration

        Raises
        ------
        InputError
            If the scores are not probabilities of the positive class, or the curve has pooled them.

        References
        ----------
        Brier (1950).
        Cox (1958).
        Dimitriadis, Gneiting and Jordan (2021).
        """
        return calibrate(self.named.with_prevalence(prevalence), lambda: self.hull_tally, clip)

    def net_benefit(
        self,
        *,
        thresholds: Iterable[float] | None = None,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
    ) -> Table:
        """Give the decision curve of scores that are probabilities.

        Parameters
        ----------
        thresholds : list of float, optional
            The risks at which a case is flagged, from 0 to under 1. By default 0, 0.01, ..., 0.99.
        prevalence : float, optional
            The population's base rate, if not the sample's.
        confidence_level : float, default 0.95

        Returns
        -------
        Table
            Columns: `threshold`, the net benefit of the `model`, of `treat_all` and of `treat_none`, the
            model's pointwise limits `low` and `high`, their `method`, and the `reason` for a NaN. Under censoring,
            the risk of the flagged rows is their own Kaplan-Meier or Aalen-Johansen estimate.

        Raises
        ------
        InputError
            If the scores are not probabilities of the positive class, or the curve has pooled them.

        References
        ----------
        Vickers and Elkin (2006).
        """
        return tables.net_benefit_table(self.named.with_prevalence(prevalence), thresholds, confidence_level)

    def plot(
        self,
        kind: PlotKind = "roc",
        *,
        ax: "Axes | None" = None,
        band: Table | bool | None = None,
        points: object = None,
        log_fpr: bool = False,
        label: str | None = None,
        interval: bool = False,
        confidence_level: float | None = None,
        method: AUCMethod | None = None,
        log_score: bool = False,
        clip: float | None = None,
        class_names: tuple[str, str] | None = None,
        binned: bool = False,
        grid: bool = True,
        reference_lines: ReferenceLines = "all",
        sizes: bool = False,
        risk_range: Sequence[float] | None = None,
        **style: Any,
    ) -> "Axes":
        """Draw the curve, or another view of it.

        Parameters
        ----------
        kind : str, default "roc"
            "roc", "pr", "cap", "ks", "lift", "det", "rates", "scores", "box", "calibration", "net_benefit" or
            "strategy". "box" is a box plot of each class, with a dot for each case if there are up to 500.
            "strategy" is the rate of positives among the unflagged against their share of all cases: a
            lender's bad rate against the approval rate.
        ax : matplotlib Axes, optional
            Draw here, over any earlier curve. By default on a new figure.
        band : Table or bool, optional
            For "roc", the result of ``bootstrap().band()``. For "pr" and "net_benefit", True adds the pointwise
            limits. For "calibration", True draws the smooth curve with its band and False the isotonic one; by default
            both are drawn, if the smooth one can be fitted.
        points : threshold, OperatingPoint, or a list of them, optional
            Operating points to mark.
        log_fpr : bool, default False
            For "roc", a logarithmic FPR axis.
        label : str, optional
            The curve's name in the legend.
        interval : bool, default False
            For "roc", "det" and "cap", put the confidence interval of the AUC or accuracy ratio in the legend.
        confidence_level : float, default 0.95
            Of that interval, or of the band of "pr", "calibration" or "net_benefit".
        method : {"delong", "score", "logit", "newcombe"}, optional
            Of that interval, as for `auc_interval`.
        log_score : bool, default False
            For "scores", "box", "ks" and "rates", a logarithmic axis. Zeros sit at its left end.
        clip : float, optional
            For the smooth curve of "calibration", as for `calibration`.
        class_names : (str, str), optional
            For "scores", "box", "ks" and "calibration", what to call the positives and the negatives.
        binned : bool, default False
            For "calibration", the observed rate in each of about ten bins, in place of a fitted curve.
        grid : bool, default True
        reference_lines : {"all", "chance", "none"}, default "all"
            "chance" leaves out the perfect classifier. A decision curve always has its two.
        sizes : bool, default False
            Put the number of cases in the legend, as in "crp, n = 141".
        risk_range : (low, high), optional
            For "net_benefit", the risk thresholds to draw. By default from 0 to a little past the highest risk.
        **style
            Passed on to matplotlib, such as ``color`` or ``linewidth``.

        Returns
        -------
        matplotlib Axes
            `save_figure` writes it at a journal's size and resolution.

        Raises
        ------
        InputError
            If an option does not suit the kind, or the kind needs probabilities and the scores are not.
        """
        switch = bool(band) if isinstance(band, bool | np.bool_) else None
        view = replace(View.of_call(locals()), band=switch)
        roc_band = band_area(band) if band is not None and switch is None else None
        return plot_curve(self.plotted, kind, ax, view, roc_band=roc_band, points=points, label=label, style=style)

    def merge(self, *others: "ROC") -> "ROC":
        """Give the exact curve of several curves' rows together.

        Parameters
        ----------
        *others : ROC
            With this curve's direction, grades and set prevalence.

        Returns
        -------
        ROC

        Raises
        ------
        InputError
            If the curves differ in those, or one has clusters, or is a hull or bounded.
        """
        curves = [require_curve("merge's argument", curve) for curve in (self, *others)]
        return ROC(merge_curves([curve.named for curve in curves]))

    def save(self, path: PathLike) -> None:
        """Write the curve to a ``.npz`` file that `load` opens, in this and every later version.

        Parameters
        ----------
        path : str or path
            The file, which is written whole or not at all.

        Raises
        ------
        InputError
            If the curve has clusters, or the path's folder does not exist.
        """
        from aurocs._store.npz import Stored, write

        named = self.named
        require_poolable(named.tally, "saved")
        write(Stored(named.tally, named.name, named.grades, named.omitted), path)

    def to_dict(self) -> dict[str, Any]:
        """Give the curve as plain Python values, at full precision.

        Returns
        -------
        dict
            What was analysed, the headline numbers, and `fpr`, `tpr` and `thresholds` as lists. A bounded curve
            also has the `bounds` of each headline number.
        """
        names: tuple[str, ...] = (*_DESCRIPTION, *_HEADLINES, "pairs", "fpr", "tpr", "thresholds")
        if self.follow_up is not None:
            names += ("follow_up",)
        content = {name: plain(getattr(self, name)) for name in names}
        if self.tally.form == "bounded":
            content["bounds"] = {name: list(self.bounds(name)) for name in _HEADLINES}
        return content

    def _sizes(self) -> str:
        censoring = self.tally.censoring
        notes = [class_sizes(self.positives, self.negatives) if censoring is None else censoring.counts.describe()]
        if self.tally.clusters is not None:
            notes.append("clustered")
        if self.tally.lost_clusters:
            notes.append("flattened")
        if self.tally.set_prevalence is not None:
            notes.append(f"prevalence set to {percent(self.prevalence)}")
        if self.omitted:
            notes.append(self.named.omitted.describe())
        return ", ".join(notes)

    def _title(self) -> str:
        form = "" if self.tally.form == "exact" else f" ({self.tally.form})"
        return f"ROC{form} of {self.named.label}, {self.direction} is positive"

    def __hash__(self) -> int:
        return hash(self.auc)

    def __repr__(self) -> str:
        return f"<{self._title()}: AUC {rounded(self.auc)}, {self._sizes()}>"

    def _repr_html_(self) -> str:
        rows: list[dict[str, Any]] = [{name: getattr(self, name) for name in _HEADLINES}]
        if self.tally.form == "bounded":
            rows += [{name: self.bounds(name)[end] for name in _HEADLINES} for end in (0, 1)]
            rows = [{"": title, **row} for title, row in zip(("estimate", "at least", "at most"), rows, strict=True)]
        headlines = table_from_rows(rows)
        return as_html(f"{self._title()}: {self._sizes()}", headlines)


def _as_given(values: Floats) -> Any:
    return values if values.ndim else float(values)


def _for_each(name: str, given: ArrayLike, estimate: Callable[[float], Estimate]) -> Estimate | tuple[Estimate, ...]:
    rates = rates_given(name, given)
    return tuple(map(estimate, rates.tolist())) if rates.ndim else estimate(float(rates))


def require_curve(name: str, value: object) -> ROC:
    if not isinstance(value, ROC):
        raise InputError(f"{name} is a {type(value).__name__}. Give a curve from roc().")
    return value


def with_tally(curve: ROC, tally: Tally) -> ROC:
    return ROC(replace(curve.named, tally=tally))
