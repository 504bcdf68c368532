"""What `discrimination`, `curves` and `report` give for a task with many classes or many labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from aurocs._analysis.classes.models import results_of
from aurocs._analysis.classes.per_class import PerClass, checked_average
from aurocs._analysis.classes.plots import plot_classes, split_options
from aurocs._analysis.curve.metric_gate import MetricGate
from aurocs._base.choices import ClassAverage, ClassPlotKind, Task
from aurocs._base.results import Estimate, Gate, Named, Savable, Trackable, lazy, no_estimate, write_up
from aurocs._base.table import Table, column_of, row_count
from aurocs._evaluation.results import Study
from aurocs._inputs.sources import matching_name
from aurocs._inputs.tasks import TaskRows
from aurocs._stats.tally.lookup import grid
from aurocs._stats.uncertainty import class_means
from aurocs._stats.uncertainty.curve_metrics import CurveMetric

if TYPE_CHECKING:
    from matplotlib.axes import Axes

AVERAGES: tuple[ClassAverage, ...] = get_args(ClassAverage)
_NO_INTERVAL = "only the means of the AUC, the Gini and average precision have intervals"


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassMetric(Trackable):
    """One metric of one model, over its classes and in each.

    Attributes
    ----------
    name, description : str
        The metric as it was given, and in words.
    means : mapping of "macro", "weighted" or "micro" to Estimate
        The `macro`, the `weighted` and the `micro` mean over the classes, each with its interval.
    by_class : Table
        A row for each class, as `Multiclass.table` gives it.
    """

    name: str
    description: str
    means: Named[Estimate]
    by_class: Table

    @classmethod
    def of(cls, model: PerClass, metric: CurveMetric, averages: Sequence[ClassAverage], level: float) -> "ClassMetric":
        name: Any = metric.name

        def mean(average: ClassAverage) -> Estimate:
            if name in class_means.METRICS:
                return model.interval(name, average=average, confidence_level=level)
            value = model.mean(name, average=average, **metric.options)
            return replace(no_estimate(_NO_INTERVAL), value=value, confidence_level=level)

        means = Named({average: mean(average) for average in averages})
        by_class = model.table(name, **metric.options, confidence_level=level)
        return cls(name=name, description=metric.description, means=means, by_class=by_class)

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        return ((f"{average}_{self.name}", estimate) for average, estimate in self.means.items())


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ClassEvaluation(Savable, Trackable, Mapping[str, PerClass]):
    """The outcome of `discrimination` with a `task`: a mapping of each model's name to its result.

    Attributes
    ----------
    task : {"multiclass", "multilabel"}
        Whether each case has one class, or any number of labels.
    models : mapping of name to Multiclass or Multilabel
        On the rows that are complete on every model.
    metrics : mapping of name to tuple of ClassMetric
        Each model's means and classes, with their intervals.
    cases : int
        The rows that were used, each as often as its count says.
    gate : Gate or None
        With `fail_under` or `fail_over`, the models whose mean is past it.
    """

    task: Task
    models: Named[PerClass]
    metrics: Named[tuple[ClassMetric, ...]]
    study: Study
    cases: int
    gate: Gate | None = None

    def __getitem__(self, name: str) -> PerClass:
        return self.models[matching_name(name, self.models)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def __len__(self) -> int:
        return len(self.models)

    def plot(self, kind: ClassPlotKind = "roc", *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Draw one model as `Multiclass.plot` does. Of several, "roc" draws the macro curves and "auc" every class.

        Parameters
        ----------
        kind, ax, **options
            As for `Multiclass.plot`.

        Returns
        -------
        matplotlib Axes
        """
        models = {name: model.plotted for name, model in self.models.items()}
        return plot_classes(models, kind, ax, *split_options(options))

    def to_dict(self) -> dict[str, Any]:
        """Give the content, as in the JSON file.

        Returns
        -------
        dict
            Plain Python values at full precision, with an entry in "models" for each.
        """
        return write_up(self).to_dict()

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        for name, model in self.models.items():
            yield from ((name, part) for part in self.metrics[name] or [model])

    def __repr__(self) -> str:
        return write_up(self).to_text()


def fields_of(
    rows: TaskRows, metrics: Sequence[CurveMetric], averages: Sequence[ClassAverage], level: float
) -> dict[str, Any]:
    """Those of `ClassEvaluation`."""
    models = results_of(rows)
    sample = next(iter(rows.samples.values()))
    design = sample.design
    study = Study(
        confidence_level=level,
        has_weights=design.weights is not None,
        has_counts=design.counts is not None,
        clusters=None if design.clusters is None else int(design.clusters.max()) + 1,
    )
    measured = {
        name: tuple(ClassMetric.of(model, metric, averages, level) for metric in metrics)
        for name, model in models.items()
    }
    cases = int(design.cases(sample.size).sum())
    return {"task": rows.task, "models": Named(models), "metrics": Named(measured), "study": study, "cases": cases}


def class_discrimination(
    function: Callable[..., object], arguments: Mapping[str, Any], metric: CurveMetric, limit: MetricGate | None
) -> ClassEvaluation:
    """From the arguments of `discrimination`. The gate goes by the mean that was named, or else the macro mean."""
    own = ("metric", "fpr", "tpr", "scale", "method", "average", "fail_under", "fail_over", "confidence_level")
    average = checked_average(arguments["average"])
    rows = TaskRows.of_call(function, arguments, own if metric.is_auc else set(own) - {"method"})
    averages = AVERAGES if arguments["average"] is None else [average]
    result = ClassEvaluation(**fields_of(rows, [metric], averages, arguments["confidence_level"]))
    values = {name: found.means[average].value for name, (found,) in result.metrics.items()}
    return replace(result, gate=None if limit is None else limit.judge(values))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ClassCurves(ClassEvaluation):
    """The outcome of `curves` with a `task`: a mapping of each model's name to its result, which holds its `curves`.

    Attributes
    ----------
    step : float or None
        That of the tables' grid of thresholds.
    """

    step: float | None = None

    @lazy
    def tables(self) -> Named[Named[Table]]:
        """By model and class, the counts and rates at every threshold."""
        return Named(
            {
                name: Named({label: curve.table(step=self.step) for label, curve in model.curves.items()})
                for name, model in self.models.items()
            }
        )

    def table(self) -> Table:
        """Give all the models' and classes' tables as one.

        Returns
        -------
        Table
            With the `score` and the `class` first.
        """
        names, labels, tables = zip(
            *((name, label, table) for name, own in self.tables.items() for label, table in own.items()), strict=True
        )
        sizes = list(map(row_count, tables))
        keys = {"score": np.repeat(column_of(names), sizes), "class": np.repeat(column_of(labels), sizes)}
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        return Table(keys | columns, _keys=tuple(keys))

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {model!r}" for name, model in self.models.items())


def class_curves(function: Callable[..., object], arguments: Mapping[str, Any]) -> ClassCurves:
    """From the arguments of `curves`."""
    if arguments["step"] is not None:
        grid(arguments["step"])
    rows = TaskRows.of_call(function, arguments, ("step", "names")).renamed(arguments["names"])
    return ClassCurves(**fields_of(rows, [], [], 0.95), step=arguments["step"])
