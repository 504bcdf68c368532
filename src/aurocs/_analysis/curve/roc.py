"""The ROC curve as users hold it. Each method checks its options and hands over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from aurocs._analysis.curve import tables
from aurocs._analysis.curve.binormal import Binormal
from aurocs._analysis.curve.bootstrap import Bootstrap
from aurocs._analysis.curve.calibration import Calibration, calibrate
from aurocs._analysis.curve.facts import CurveFacts
from aurocs._analysis.curve.pooling import merge_curves, require_poolable
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.atomic import PathLike
from aurocs._base.checks import alternative_hypothesis, exactly_one, proportion, rates_given
from aurocs._base.errors import InputError
from aurocs._base.results import Estimate, HypothesisTest, lazy
from aurocs._base.table import Table
from aurocs._base.types import Alternative, Floats
from aurocs._stats.areas import points as curve
from aurocs._stats.areas.hull import hull
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.decisions.guarantee import guaranteed_point
from aurocs._stats.streaming import coarsen
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import auc_inference
from aurocs._stats.uncertainty.resample import ResamplingPlan, require_resamplable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _as_given(values: Floats) -> Any:
    return values if values.ndim else float(values)


@dataclass(frozen=True, repr=False, eq=False)
class ROC(CurveFacts):
    """A ROC curve with a point at every distinct score. `roc` makes one.

    A case is flagged when ``score >= threshold``, or ``score <= threshold`` for the direction "lower".
    """

    def _with(self, tally: Tally) -> "ROC":
        return ROC(replace(self._named, tally=tally))

    @property
    def _sample(self) -> Tally:
        """The tally, for inference."""
        if self._tally.form == "hull":
            raise InputError(
                "A hull is fitted to its sample, so intervals and tests on it would be too optimistic. "
                "Use the curve that it came from."
            )
        return self._tally

    @lazy
    def _auc_variance(self) -> auc_inference.AUCVariance:
        return auc_inference.AUCVariance.of(self._sample, self.auc)

    def at(self, threshold: Any, *, prevalence: float | None = None) -> OperatingPoint:
        """The confusion matrix of a threshold, which need not be an observed score."""
        return self._named.with_prevalence(prevalence).at(threshold)

    def table(
        self, *, thresholds: Iterable[Any] | None = None, step: float | None = None, prevalence: float | None = None
    ) -> Table:
        """A row for each of the curve's thresholds, for those given, or for a grid from 0 to 1 by `step`.

        Columns: `threshold`, `tp`, `fp`, `fn`, `tn`, every `Confusion` rate, and `slope`, which is the
        curve's slope from the next stricter row to this one. A grid warns if it distorts the curve.
        """
        return tables.threshold_table(self._named.with_prevalence(prevalence), thresholds, step)

    def tpr_at(self, *, fpr: Any) -> Any:
        """The interpolated TPR at an FPR, or at an array of them. On a vertical step, its top."""
        return _as_given(curve.tpr_at(self.fpr, self.tpr, rates_given("fpr", fpr)))

    def fpr_at(self, *, tpr: Any) -> Any:
        """The interpolated FPR at a TPR, or at an array of them. On a flat step, its left end."""
        return _as_given(curve.fpr_at(self.fpr, self.tpr, rates_given("tpr", tpr)))

    def tpr_bounds(self, *, fpr: Any) -> tuple[Any, Any]:
        """Hard ``(low, high)`` limits on the exact `tpr_at`. They differ only on a bounded curve."""
        low, high = coarsen.tpr_bounds(self._tally, rates_given("fpr", fpr))
        coarsen.warn_if_wide("TPR", low, high)
        return _as_given(low), _as_given(high)

    def partial_auc(self, *, fpr: Any = None, tpr: Any = None, scale: str = "raw") -> float:
        """The area over a ``(low, high)`` range of FPR or of TPR.

        `scale` is "raw", "mean" (over the range's width) or "mcclish" (0.5 for chance, 1 for perfect).
        """
        return PartialArea.checked(fpr, tpr, scale)(self._tally)

    def flip(self) -> "ROC":
        """The curve with the other direction."""
        return self._with(self._tally.flipped())

    def hull(self) -> "ROC":
        """The convex hull: the points that are best for some costs. It has no intervals or tests."""
        if self._tally.form == "bounded":
            raise InputError("A bounded curve has pooled the points that its hull may need. Use an exact curve.")
        return self._with(hull(self._tally))

    def with_prevalence(self, prevalence: float) -> "ROC":
        """The same curve for a population with this base rate, as for case-control or downsampled data.

        It changes PPV, average precision, gains, costs, calibration and net benefit, but no sample size.
        """
        return ROC(self._named.with_prevalence(proportion("prevalence", prevalence)))

    def gains(self, *, bins: int = 10, prevalence: float | None = None) -> Table:
        """Capture, lift and KS in bins of about equal size, most suspect first. No tie is split.

        Columns: `bin`, `threshold`, the bin's own `rows`, `positives`, `negatives`, `positive_rate` and
        `lift`, and down to the bin's end `flag_rate`, `capture`, `cumulative_lift` and `ks`.
        """
        return tables.gains_table(self._named.with_prevalence(prevalence), bins)

    def auc_interval(self, *, confidence_level: float = 0.95, method: str | None = None) -> Estimate:
        """The AUC's confidence interval.

        `method` is "delong", "score", "logit" or "newcombe". The default is DeLong's, with a warning
        when the sample is too small for it; "score" is then the one to use.
        """
        return auc_inference.interval(self._auc_variance, proportion("confidence_level", confidence_level), method)

    def gini_interval(self, *, confidence_level: float = 0.95, method: str | None = None) -> Estimate:
        """`auc_interval` on the scale of ``2 * AUC - 1``."""
        return auc_inference.as_gini(self.auc_interval(confidence_level=confidence_level, method=method))

    def auc_test(
        self, *, null: float = 0.5, alternative: Alternative = "two-sided", method: str | None = None
    ) -> HypothesisTest:
        """Test that the AUC equals `null`. It agrees with the same method's `auc_interval`."""
        checked = proportion("null", null), alternative_hypothesis(alternative)
        return auc_inference.null_test(self._auc_variance, *checked, method)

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
    ) -> OperatingPoint:
        """The best attainable threshold. Of several equally good, the one that flags fewest.

        Parameters
        ----------
        criterion : {"youden", "corner", "mcc", "f1", "cost", "tpr", "tnr"}, optional
            By default "cost" with costs, "tnr" under `min_tpr`, "tpr" under another constraint, and
            otherwise "youden".
        cost_fp, cost_fn : float, optional
            The cost of a false positive and of a false negative.
        prevalence : float, optional
            The base rate where the threshold will be used, if not the sample's.
        max_fpr, min_tpr, min_ppv, max_flag_rate : float, optional
            Constraints, which may be combined.

        Raises
        ------
        InputError
            If no threshold meets the constraints. The message gives the best attainable value.
        """
        limits = {"max_fpr": max_fpr, "min_tpr": min_tpr, "min_ppv": min_ppv, "max_flag_rate": max_flag_rate}
        return self._named.with_prevalence(prevalence).best(Goal.checked(criterion, cost_fp, cost_fn, **limits))

    def guaranteed_threshold(
        self, *, max_fpr: float | None = None, min_tpr: float | None = None, confidence_level: float = 0.95
    ) -> OperatingPoint:
        """A threshold that meets one constraint in the population, with this confidence.

        The rows must be independent, unweighted, and not those that the model was trained on.

        Raises
        ------
        InputError
            If there are too few cases. The message says how many are needed.
        """
        constraint = exactly_one(max_fpr=max_fpr, min_tpr=min_tpr)
        limit = proportion(constraint, min_tpr if max_fpr is None else max_fpr)
        level = proportion("confidence_level", confidence_level)
        return self._named.at_point(guaranteed_point(self._sample, constraint, limit, level))

    def bootstrap(self, *, replicates: int = 2000, seed: int = 0, confidence_level: float = 0.95) -> Bootstrap:
        """Intervals by resampling: for areas, rates, the whole curve and a chosen threshold."""
        plan = ResamplingPlan(replicates, seed, confidence_level)
        require_resamplable(self._sample)
        return Bootstrap(self._named, plan)

    def binormal(self) -> Binormal:
        """The smooth curve of two normal distributions, fitted to the scores' order alone."""
        from aurocs._stats.uncertainty.binormal import fit

        return Binormal(**fit(self._sample, self.auc)._asdict())

    def calibration(self, *, prevalence: float | None = None) -> Calibration:
        """How well the scores, which must be probabilities, match the outcomes."""
        return calibrate(self._named.with_prevalence(prevalence))

    def net_benefit(self, *, thresholds: Iterable[float] | None = None, prevalence: float | None = None) -> Table:
        """The decision curve of scores that are probabilities, by default at the risks 0, 0.01, ..., 0.99.

        Columns: `threshold`, and the net benefit of the `model`, of `treat_all` and of `treat_none`.
        """
        return tables.net_benefit_table(self._named.with_prevalence(prevalence), thresholds)

    def plot(
        self,
        kind: str = "roc",
        *,
        ax: "Axes | None" = None,
        band: Table | None = None,
        points: Any = None,
        log_fpr: bool = False,
        label: str | None = None,
        **style: Any,
    ) -> "Axes":
        """Draw the curve, or another view of it, and return the Axes.

        Parameters
        ----------
        kind : {"roc", "pr", "cap", "ks", "lift", "det", "rates", "scores", "calibration", "net_benefit"}
        ax : matplotlib Axes, optional
            Draw here, over any earlier curve. By default on a new figure.
        band : Table, optional
            For "roc", the result of ``bootstrap().band()``.
        points : threshold, OperatingPoint, or a list of them, optional
            Operating points to mark.
        log_fpr : bool
            For "roc", a logarithmic FPR axis.
        label : str, optional
            The curve's name in the legend.
        **style
            Passed on to matplotlib, such as ``color`` or ``linewidth``.
        """
        from aurocs._analysis.charts.curve_charts import chart_of
        from aurocs._draw.render import draw

        return draw(chart_of(self, kind, band, points, log_fpr, label), ax, **style)

    def merge(self, *others: "ROC") -> "ROC":
        """The exact curve of all these curves' rows together."""
        return ROC(merge_curves([require_curve("merge's argument", each)._named for each in (self, *others)]))

    def save(self, path: PathLike) -> None:
        """Write the curve to a ``.npz`` file that `load` opens, in this and every later version."""
        from aurocs._store.npz import Stored, write

        named = self._named
        require_poolable(named.tally, "saved")
        write(Stored(named.tally, named.name, named.grades, named.omitted), path)


def require_curve(name: str, value: Any) -> ROC:
    if not isinstance(value, ROC):
        raise InputError(f"{name} is a {type(value).__name__}. Give a curve from roc().")
    return value


# What the rest of the package needs of a curve. These are functions, so that they are no promise to users.


def named_tally_of(curve: ROC) -> NamedTally:
    return curve._named  # noqa: SLF001


def tally_of(curve: ROC) -> Tally:
    return named_tally_of(curve).tally


def auc_variance_of(curve: ROC) -> auc_inference.AUCVariance:
    return curve._auc_variance  # noqa: SLF001


def with_tally(curve: ROC, tally: Tally) -> ROC:
    return ROC(replace(named_tally_of(curve), tally=tally))
