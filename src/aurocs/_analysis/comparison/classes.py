"""Comparing models of many classes or labels: on their means, and class by class."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from aurocs._analysis.classes.models import results_of
from aurocs._analysis.classes.per_class import PerClass, checked_average, metric_of_a_mean
from aurocs._analysis.classes.plots import plot_classes, split_options
from aurocs._analysis.comparison.difference import Difference, Hypothesis, with_holm
from aurocs._analysis.comparison.joint import OwnInterval, overall_name, paired_tests, pairs_among
from aurocs._analysis.comparison.result import Comparison, pair_row
from aurocs._base.checks import one_of
from aurocs._base.choices import ClassAverage, ClassPlotKind, Task
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.results import Estimate, HypothesisTest, Named
from aurocs._base.table import Table, records, table_from_rows
from aurocs._inputs.sources import matching_name
from aurocs._inputs.tasks import TaskRows
from aurocs._stats.uncertainty.class_means import ClassMeans, Influences
from aurocs._stats.uncertainty.curve_metrics import CurveMetric
from aurocs._stats.uncertainty.differences import JointVariance

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ClassComparison(Comparison):
    """The outcome of `compare` with a `task`. Its `values`, `differences` and `table` are those of the models' means.

    Attributes
    ----------
    task : {"multiclass", "multilabel"}
        Whether each case has one class, or any number of labels.
    average : {"macro", "weighted", "micro"}
        The mean that was compared.
    models : mapping of name to Multiclass or Multilabel
        On the rows that are complete on every model. They hold the curves, so `curves` is empty.
    estimates : mapping of name to Estimate
        Each model's mean, with its interval.
    by_class : Table
        The test of each class, for each pair of models. Its `adjusted_p_value` allows for all those rows, and its
        columns are `class` and those of `table`.
    """

    task: Task
    average: ClassAverage
    models: Named[PerClass]
    estimates: Named[Estimate]
    by_class: Table

    @property
    def clear_by_class(self) -> list[dict[str, Any]]:
        # The rows of `by_class` whose test rejects, allowing for all the others.
        alpha = 1 - self.differences[0].confidence_level
        return [row for row in records(self.by_class) if row["adjusted_p_value"] <= alpha]

    def plot(self, kind: ClassPlotKind = "roc", *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Draw the models' macro curves, or each class's AUC under every model.

        Parameters
        ----------
        kind : {"roc", "auc"}, default "roc"
        ax, **options
            As for `Multiclass.plot`.

        Returns
        -------
        matplotlib Axes
        """
        models = {name: model.plotted for name, model in self.models.items()}
        return plot_classes(models, kind, ax, *split_options(options))

    def to_dict(self) -> dict[str, Any]:
        """Give the comparison as plain Python values, at full precision.

        Returns
        -------
        dict
            Every attribute but `models`, `curves` and `concordances`. "by_class" is a list of rows.
        """
        content = Comparison.to_dict(replace(self, models=Named({})))  # whose own would be slow to make
        del content["models"]
        return content | {"by_class": records(self.by_class)}


@dataclass(frozen=True)
class ClassTest:
    metric: CurveMetric
    average: ClassAverage
    hypothesis: Hypothesis
    is_textbook: bool = False  # whether DeLong's test was named, and so is given at any size

    @classmethod
    def checked(cls, metric: str, average: ClassAverage | None, method: str | None, hypothesis: Hypothesis) -> Self:
        measure = metric_of_a_mean(metric)
        if method is not None and (method != "delong" or not measure.is_auc):
            raise InputError(Keyword("method", method), f" does not test a mean {measure.label}. Leave it out.")
        return cls(measure, checked_average(average), hypothesis, method is not None)

    def run(
        self, rows: TaskRows, baseline: str | None = None, models: Mapping[str, PerClass] | None = None
    ) -> ClassComparison:
        """`models` are the rows' results, if they have been made already."""
        names = list(rows.samples)
        if len(names) < 2:
            raise InputError(f"A comparison needs two or more models, and has {len(names)}.")
        if baseline is not None:
            names.sort(key=one_of("baseline", matching_name(str(baseline), names), names).__eq__)
        models = models or results_of(rows)
        pairs = pairs_among(len(names), against_last=baseline is not None)
        first = models[names[0]]
        means = ClassMeans([rows.samples[name] for name in names], self.metric, self.average)
        by_class = {
            first.classes[place]: (_values(names, found), self._tests(names, pairs, found)[0])
            for place, found in means.each_class()
        }
        mean = means.mean()
        differences, overall = self._tests(names, pairs, mean)
        level = self.hypothesis.confidence_level
        return ClassComparison(
            curves=Named({}),
            values=Named(_values(names, mean)),
            differences=with_holm(differences),
            statistic=overall.statistic,
            p_value=overall.p_value,
            degrees_of_freedom=overall.degrees_of_freedom,
            overall=overall_name(overall),
            metric=self.metric.name,
            metric_description=f"{self.average} {self.metric.label}",
            method=overall.method,
            reason=overall.reason,
            omitted=first.omitted,
            task=rows.task,
            average=self.average,
            models=Named({name: models[name] for name in names}),
            estimates=Named({name: each.interval(level) for name, each in zip(names, mean.estimates, strict=True)}),
            by_class=_table_by_class(by_class),
        )

    def _tests(
        self, names: Sequence[str], pairs: Sequence[tuple[int, int]], found: Influences
    ) -> tuple[list[Difference], HypothesisTest]:
        """This uses up the terms."""
        is_known = not any(math.isnan(each.variance) for each in found.estimates)
        terms = found.terms * math.nan if self.is_textbook and not is_known else found.terms
        joint = JointVariance([each.marginal.value for each in found.estimates], terms)
        intervals = [OwnInterval(each.marginal, each.cases, each.is_ordinary) for each in found.estimates]
        wald = "delong" if self.metric.is_auc else "influence"
        differences, overall = paired_tests(
            names, pairs, joint, self.hypothesis, wald, None if self.is_textbook else intervals
        )
        return differences if is_known else [replace(each, standard_error=math.nan) for each in differences], overall


def _values(names: Sequence[str], found: Influences) -> dict[str, float]:
    return {name: each.marginal.value for name, each in zip(names, found.estimates, strict=True)}


def _table_by_class(by_class: Mapping[Hashable, tuple[Mapping[str, float], Sequence[Difference]]]) -> Table:
    adjusted = iter(with_holm([pair for _, pairs in by_class.values() for pair in pairs]))
    rows = [
        {"class": label, **pair_row(pair, values[pair.first], values[pair.second])}
        for label, (values, pairs) in by_class.items()
        for pair in islice(adjusted, len(pairs))
    ]
    return Table(dict(table_from_rows(rows)), _keys=("class",))
