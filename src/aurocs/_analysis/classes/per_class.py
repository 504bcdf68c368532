"""The result for many classes or many labels: a curve for each, and the means over them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from aurocs._analysis.charts.view import View
from aurocs._analysis.classes import plots
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of, proportion, rates_given
from aurocs._base.choices import AUCMethod, ClassAverage, ClassPlotKind, CurveMetricName, ReferenceLines, Scale, Task
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword, MessagePart
from aurocs._base.results import Estimate, Named, Trackable, lazy, plain
from aurocs._base.table import Table, as_html, column_of
from aurocs._base.text import exact, listing, printable, rounded
from aurocs._base.types import Array, Floats
from aurocs._inputs.class_sample import ClassSample
from aurocs._inputs.tasks import undefined_error
from aurocs._stats.areas.pairs import auc, auc_of_rows
from aurocs._stats.areas.points import points, tpr_at
from aurocs._stats.streaming import headlines
from aurocs._stats.tally.columns import Columns, RowColumns, mean_of
from aurocs._stats.tally.lost_clusters import LOST_CLUSTERS
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance, limits
from aurocs._stats.uncertainty.class_means import METRICS, ClassMeans
from aurocs._stats.uncertainty.curve_metrics import CurveMetric, curve_metric

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE_STEPS = 1000


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PerClass(Trackable):
    """What `Multiclass` and `Multilabel` share. Here a class is one class against the rest, or one label."""

    _columns: Columns
    _aucs: Floats  # NaN for a class that has no curve
    _is_accumulated: bool = False

    task: ClassVar[Task]
    _noun: ClassVar[str]
    _absence: ClassVar[str]  # the warning, with a place for the names
    _other_fix: ClassVar[MessagePart]  # for a column that ranks backwards

    def _warn(self, ignore: Hashable, model: str | None) -> None:
        """A class that is ignored may keep its column. All the columns of which `roc` would warn share one warning."""
        if absent := [label for label in self.absent if self.task == "multilabel" or label != ignore]:
            warn(self._absence.format(listing(absent)))
        backwards = []
        for place in np.flatnonzero(self._aucs < 0.5).tolist():
            tally = self._columns.tally(place)
            if not tally.lost_clusters and limits(AUCVariance.of(tally), 0.95, None)[1] < 0.5:
                backwards.append(place)
        if backwards:
            names = listing([self.classes[place] for place in backwards]) + (f" in {printable(model)}" if model else "")
            warn(
                f"The AUC of {names} is as low as {self._aucs[backwards].min():.3f}, and its whole interval is under "
                "one half, so it ranks backwards.",
                ADVICE,
                " Check the order of the columns and the direction of the scores, or ",
                self._other_fix,
                ".",
            )

    def _rows_for(self, purpose: str, fix: str) -> ClassSample:
        # Whether an accumulator still holds its rows depends on their number, which must not decide what works.
        if self._is_accumulated or not isinstance(self._columns, RowColumns):
            raise InputError(
                f"{purpose} needs to know which scores come from the same row, and an accumulator keeps only a curve "
                f"for each column. {fix}, or call roc_{self.task} on all the rows."
            )
        return self._columns.sample

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """The class or label of each column of scores."""
        return self._columns.classes

    @property
    def absent(self) -> tuple[Any, ...]:
        """Those that have no curve, since no case has them or every case does."""
        return tuple(label for label, area in zip(self.classes, self._aucs, strict=True) if np.isnan(area))

    @property
    def omitted(self) -> int:
        """The cases that ``missing="omit"`` left out. For many labels, the cells, over all of them."""
        by_column = [sum(each) for each in self._columns.omitted]
        return by_column[0] if self.task == "multiclass" else sum(by_column)

    @property
    def macro_auc(self) -> float:
        """The mean of the columns' AUCs."""
        return mean_of("macro", self._positives, self._aucs)

    @property
    def weighted_auc(self) -> float:
        """That mean, weighted by each one's positive cases."""
        return mean_of("weighted", self._positives, self._aucs)

    @lazy
    def micro_auc(self) -> float:
        """The AUC of all the columns' cells together, as if they were one column."""
        if isinstance(self._columns, RowColumns):
            column = self._columns.sample.pooled()
            return auc_of_rows(column.positive, column.scores, column.design)
        return auc(self._columns.pooled())

    @lazy
    def _positives(self) -> Floats:
        return self._columns.positives()

    @lazy
    def _tallies(self) -> list[Tally]:
        return [self._columns.tally(place) for place in range(len(self.classes))]

    @lazy
    def curves(self) -> Named[ROC]:
        """Each class or label that is not `absent`, with its curve."""
        grades = self._columns.sample.grades if isinstance(self._columns, RowColumns) else None
        return Named(
            {
                label: ROC(NamedTally(tally, exact(label), grades, omitted))
                for label, tally, omitted in zip(self.classes, self._tallies, self._columns.omitted, strict=True)
                if tally.has_both_classes
            }
        )

    def by_class(
        self,
        metric: CurveMetricName = "auc",
        *,
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
    ) -> Named[float]:
        """Give a metric for each class or label. `table` adds the intervals.

        Parameters
        ----------
        metric, fpr, tpr, scale
            As for `ROC.interval`.

        Returns
        -------
        mapping of class to float
            In the order of `classes`, with NaN for those that are `absent`.
        """
        values = self._values(curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale))
        return Named(dict(zip(self.classes, values.tolist(), strict=True)))

    def _values(self, metric: CurveMetric) -> Floats:
        if metric.is_auc:
            return metric.offset + metric.factor * self._aucs
        values = np.full(self._aucs.size, np.nan)
        for place in np.flatnonzero(~np.isnan(self._aucs)).tolist():
            values[place] = metric.value(self._columns.tally(place))
        return values

    def mean(
        self,
        metric: CurveMetricName = "auc",
        *,
        average: ClassAverage = "macro",
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
    ) -> float:
        """Average a metric over the classes or labels.

        Parameters
        ----------
        metric, fpr, tpr, scale
            As for `ROC.interval`.
        average : {"macro", "weighted", "micro"}, default "macro"
            "macro" counts each class once, and "weighted" by its positive cases. Both leave out those that are
            `absent`. "micro" ranks all the cells together.

        Returns
        -------
        float
        """
        measure = curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale)
        if checked_average(average) != "micro":
            return mean_of(average, self._positives, self._values(measure))
        return measure.rescaled(self.micro_auc) if measure.is_auc else measure.value(self._columns.pooled())

    def interval(
        self, metric: CurveMetricName = "auc", *, average: ClassAverage = "macro", confidence_level: float = 0.95
    ) -> Estimate:
        """Give a mean over the classes or labels with its confidence interval.

        The interval allows for all the columns having scored the same rows, and for any weights, counts and clusters.

        Parameters
        ----------
        metric : {"auc", "gini", "average_precision"}, default "auc"
        average
            As for `mean`.
        confidence_level : float, default 0.95

        Returns
        -------
        Estimate
            Its method is "combined_score". The standard error is NaN if a class has only one case.

        Raises
        ------
        InputError
            For another metric, or for the result of an accumulator.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988).
        Wilson (1927).

        Examples
        --------
        >>> import aurocs
        >>> wines = aurocs.read("examples/data/wines.csv")
        >>> aurocs.roc_multiclass("cultivar", "new_*", data=wines).interval()
        <Estimate 0.9109, 95% CI 0.8635 to 0.9418, SE 0.0183, combined_score>
        """
        level = proportion("confidence_level", confidence_level)
        measure, average = metric_of_a_mean(metric), checked_average(average)
        sample = self._rows_for("The interval of a mean", "Use mean() for its value and table() for each column's")
        [found] = ClassMeans([sample], measure, average).mean().estimates
        return found.interval(level)

    def table(
        self,
        metric: CurveMetricName = "auc",
        *,
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
        confidence_level: float = 0.95,
        method: AUCMethod | None = None,
    ) -> Table:
        """List each column's AUC, or another metric, with its interval.

        Parameters
        ----------
        metric, fpr, tpr, scale, confidence_level, method
            As for `Groups.table`.

        Returns
        -------
        Table
            Columns: `class`, and those of `Groups.table` from `positives` to `reason`. Flattened batches have no
            limits.
        """
        measure = curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale, method=method)
        level = proportion("confidence_level", confidence_level)
        if not self._tallies[0].lost_clusters:
            return self._keyed(headlines.metric_columns(self._tallies, measure, level))
        # The values hold, so they are given, and only the limits of independent cases are withheld.
        columns = headlines.metric_columns(
            [replace(each, lost_clusters=False) for each in self._tallies], measure, level
        )
        columns |= dict.fromkeys(("low", "high", "standard_error"), np.full(len(self.classes), np.nan))
        columns["reason"] = np.where(columns["method"] == "", columns["reason"], LOST_CLUSTERS)
        return self._keyed(columns | {"method": np.full(len(self.classes), "", object)})

    def _keyed(self, columns: dict[str, Array]) -> Table:
        return Table({"class": column_of(self.classes), **columns}, _keys=("class",))

    def macro_curve(self, *, fpr: ArrayLike | None = None) -> Table:
        """Give the mean of the curves: the classes' mean TPR at each FPR. The area under it is `macro_auc`.

        Parameters
        ----------
        fpr : list of float, optional
            Where to read it. By default at the multiples of 0.001.

        Returns
        -------
        Table
            Columns: `fpr` and `tpr`.
        """
        grid = np.arange(_CURVE_STEPS + 1) / _CURVE_STEPS if fpr is None else np.atleast_1d(rates_given("fpr", fpr))
        readings = [tpr_at(*points(tally), grid) for tally in self._tallies if tally.has_both_classes]
        return Table({"fpr": grid, "tpr": np.mean(readings, axis=0)})

    def plot(
        self,
        kind: ClassPlotKind = "roc",
        *,
        ax: "Axes | None" = None,
        log_fpr: bool = False,
        interval: bool = False,
        confidence_level: float | None = None,
        method: AUCMethod | None = None,
        grid: bool = True,
        reference_lines: ReferenceLines = "all",
        **style: Any,
    ) -> "Axes":
        """Draw the classes' curves over each other, or their AUCs one under another.

        Parameters
        ----------
        kind : {"roc", "macro", "auc", "pr", "cap", "lift", "det", "calibration", "net_benefit", "strategy"}
            "roc", the default, adds the macro curve in black, and "macro" draws that alone. "auc" draws each AUC with
            the interval that `table` gives it, and then the macro AUC with its own, which an accumulator's result
            lacks.
        ax, log_fpr, interval, confidence_level, method, grid, reference_lines, **style
            As for `ROC.plot`.

        Returns
        -------
        matplotlib Axes
        """
        view = View(
            interval=interval,
            confidence_level=confidence_level,
            method=method,
            log_fpr=log_fpr,
            grid=grid,
            reference_lines=reference_lines,
        )
        return plots.plot_classes({"": self.plotted}, kind, ax, view, style)

    @property
    def plotted(self) -> plots.PlottedClasses:
        return plots.PlottedClasses(
            curves=self.curves,
            macro_auc=self.macro_auc,
            macro_curve=lambda fpr: self.macro_curve(fpr=fpr)["tpr"],
            table=lambda level, method: self.table(confidence_level=level, method=method),
            interval=None if self._is_accumulated else lambda level: self.interval(confidence_level=level),
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            `classes`, `absent`, `omitted`, the means of the AUCs, and under "aucs" each column's own.
        """
        names = ("classes", "absent", "omitted", "macro_auc", "weighted_auc", "micro_auc")
        return {**{name: plain(getattr(self, name)) for name in names}, "aucs": self._aucs.tolist()}

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        yield from ((name, getattr(self, name)) for name in ("macro_auc", "weighted_auc", "micro_auc"))
        yield from (((label, "auc"), area) for label, area in self.by_class().items())

    def _summary(self) -> str:
        sizes = f"{len(self.classes):,} {self._noun}, {len(self.absent):,} absent"
        if self.omitted:
            sizes += f", {self.omitted:,} omitted"
        return f"{sizes}: macro AUC {rounded(self.macro_auc)}, weighted {rounded(self.weighted_auc)}"

    def __hash__(self) -> int:
        return hash(self.macro_auc)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self._keyed({"auc": self._aucs}))


Kind = TypeVar("Kind", bound=PerClass)


def checked_result(
    kind: type[Kind], columns: Columns, ignore: Hashable, *, model: str | None = None, is_accumulated: bool = False
) -> Kind:
    """With its warnings, which name the `model` if there are several."""
    result = kind(_columns=columns, _aucs=_aucs_of(columns), _is_accumulated=is_accumulated)
    if len(result.absent) == len(result.classes):
        raise undefined_error(kind.task)
    result._warn(ignore, model)  # noqa: SLF001
    return result


def _aucs_of(columns: Columns) -> Floats:
    if isinstance(columns, RowColumns):
        each = map(columns.sample.column, range(len(columns.classes)))
        return np.array([auc_of_rows(column.positive, column.scores, column.design) for column in each])
    return np.array([auc(tally) if tally.has_both_classes else np.nan for tally in columns.tallies])


def checked_average(average: ClassAverage | None) -> ClassAverage:
    return "macro" if average is None else one_of("average", average, get_args(ClassAverage))


def metric_of_a_mean(metric: str) -> CurveMetric:
    """One whose mean has an interval and a test."""
    if metric in METRICS:
        return curve_metric(metric)
    raise InputError(
        Keyword("metric", metric),
        f" has no interval or test for its mean over the classes. Use one of {listing(METRICS)}, or take the classes "
        "one at a time.",
    )
