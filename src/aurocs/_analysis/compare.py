"""Comparing models that scored the same rows."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from aurocs._analysis.bootstrap import ALL_EQUAL
from aurocs._analysis.build import curve_of
from aurocs._analysis.comparison import Comparison
from aurocs._analysis.curve import ROC
from aurocs._analysis.difference import Difference, Question
from aurocs._base.checks import number, one_of
from aurocs._base.errors import InputError, warn
from aurocs._base.results import HypothesisTest, Named
from aurocs._base.text import printable, rounded
from aurocs._base.types import Alternative, ColumnLike, Direction, Missing
from aurocs._inputs.models import named_models
from aurocs._inputs.sample import Sample, read_sample
from aurocs._stats import pairs
from aurocs._stats.curve import reading
from aurocs._stats.differences import Joint, holm, paired_delong
from aurocs._stats.partial import PartialArea
from aurocs._stats.resample import Plan, replicate, require_resamplable
from aurocs._stats.tally import Tally
from aurocs._stats.venkatraman import venkatraman

METRICS = ("auc", "partial_auc", "tpr", "fpr")
METHODS = ("delong", "bootstrap", "venkatraman")
_HEAVY_TIES = 0.05


def compare(
    labels: ColumnLike,
    scores: Any,
    *,
    data: Any = None,
    positive: Any = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Any] | Mapping[Any, Iterable[Any]] | None = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
    metric: str = "auc",
    fpr: Any = None,
    tpr: Any = None,
    scale: str | None = None,
    method: str | None = None,
    alternative: Alternative = "two-sided",
    margin: float = 0.0,
    confidence_level: float = 0.95,
    replicates: int | None = None,
    seed: int | None = None,
) -> Comparison:
    """Test the differences between two or more models that scored the same rows.

    Arguments that are not listed here are those of `roc`.

    Parameters
    ----------
    scores : mapping of name to scores, dataframe, or with `data` a list of column names
    direction, order
        One value for all the scores, or a mapping by name. A `direction` mapping names every score.
    metric : {"auc", "partial_auc", "tpr", "fpr"}
        "partial_auc" takes a range as `fpr` or `tpr`, and a `scale`. "tpr" is read at `fpr`, and "fpr" at `tpr`.
    method : {"delong", "bootstrap", "venkatraman"}, optional
        By default DeLong's for the AUC and the bootstrap otherwise. Venkatraman's tests whether the
        whole curves are the same, and gives no interval.
    alternative : {"two-sided", "greater", "less"}
        "greater" tests the null hypothesis ``first - second <= -margin``, and "less" its mirror image.
    margin : float
        For non-inferiority, how much worse the first may be.
    replicates, seed : int, default 2000 and 0
        For the methods that resample.

    Examples
    --------
    >>> models = {"new": [1, 2, 4, 3, 5, 6], "old": [1, 5, 4, 3, 2, 6]}
    >>> compare([0, 0, 0, 1, 1, 1], models).differences[0]
    <Difference new - old: 0.3333, 95% CI -0.2001 to 0.8668, p 0.221, two-sided, delong>
    """
    test = PairedTest.checked(
        metric, fpr, tpr, scale, method, Question.checked(alternative, margin, confidence_level), replicates, seed
    )
    models = named_models(scores, data, direction, order)
    design = {"weights": weights, "counts": counts, "clusters": clusters}
    return test.run(read_sample(labels, models, data=data, positive=positive, missing=missing, **design))


def _statistic(metric: str, fpr: Any, tpr: Any, scale: str | None) -> Callable[[Tally], float]:
    if one_of("metric", metric, METRICS) == "partial_auc":
        return PartialArea.checked(fpr, tpr, "raw" if scale is None else scale)
    needed = {"tpr": "fpr", "fpr": "tpr"}.get(metric)
    given = {"fpr": fpr, "tpr": tpr, "scale": scale}
    if extra := [name for name, value in given.items() if value is not None and name != needed]:
        raise InputError(f"{extra[0]}= has no effect on the metric {metric!r}. Leave it out, or set metric=.")
    if needed and given[needed] is None:
        raise InputError(f"The metric {metric!r} is read at a given {needed.upper()}. Pass {needed}=.")
    return reading(metric, number(needed, given[needed], 0, 1)) if needed else pairs.auc


@dataclass(frozen=True)
class PairedTest:
    metric: str
    statistic: Callable[[Tally], float]
    method: str
    question: Question
    plan: Plan
    against_last: bool = False  # each other score against the last one, and no other pair

    @classmethod
    def checked(
        cls,
        metric: str,
        fpr: Any,
        tpr: Any,
        scale: str | None,
        method: str | None,
        question: Question,
        replicates: int | None,
        seed: int | None,
    ) -> "PairedTest":
        statistic = _statistic(metric, fpr, tpr, scale)
        method = ("delong" if metric == "auc" else "bootstrap") if method is None else one_of("method", method, METHODS)
        if method != "bootstrap" and metric != "auc":
            raise InputError(f'The method {method!r} does not test the metric {metric!r}. Use method="bootstrap".')
        if method == "delong" and (replicates is not None or seed is not None):
            raise InputError(
                'DeLong\'s method does not resample. Leave out replicates= and seed=, or pass method="bootstrap".'
            )
        if method == "venkatraman" and question.alternative != "two-sided":
            raise InputError("Venkatraman's test is two-sided only. Leave out alternative= and margin=.")
        plan = Plan(2000 if replicates is None else replicates, 0 if seed is None else seed, question.confidence_level)
        return cls(metric, statistic, method, question, plan)

    @classmethod
    def of_aucs(cls, question: Question) -> "PairedTest":
        return cls.checked("auc", None, None, None, None, question, None, None)

    def run(self, sample: Sample) -> Comparison:
        if len(sample.scores) < 2:
            raise InputError(f"A comparison needs two or more scores, and has {len(sample.scores)}.")
        curves = {str(scores.name): curve_of(sample, scores, keep_rows=True) for scores in sample.scores}
        values = {
            name: curve.auc if self.metric == "auc" else self.statistic(curve._tally) for name, curve in curves.items()
        }
        differences, overall = getattr(self, f"_{self.method}")(curves, values)
        adjusted = holm([pair.p_value for pair in differences])
        if sample.design.weights is None and sample.design.clusters is None:  # the rows have done their job
            curves = {name: curve._with(replace(curve._tally, rows=None)) for name, curve in curves.items()}
        return Comparison(
            curves=Named(curves),
            values=Named(values),
            differences=tuple(replace(pair, adjusted_p_value=p) for pair, p in zip(differences, adjusted, strict=True)),
            statistic=overall.statistic,
            p_value=overall.p_value,
            degrees_of_freedom=overall.degrees_of_freedom,
            metric=self.metric,
            method=self.method,
            omitted=sum(sample.omitted),
        )

    def _pairs(self, count: int) -> list[tuple[int, int]]:
        return [pair for pair in combinations(range(count), 2) if not self.against_last or pair[1] == count - 1]

    def _from_joint(self, names: list[str], joint: Joint, draws: Any = None) -> tuple[list[Difference], HypothesisTest]:
        differences = []
        for first, second in self._pairs(len(names)):
            limits = None if draws is None else self.plan.limits(draws[:, first] - draws[:, second], self.question.tail)
            gap, error = joint.values[first] - joint.values[second], joint.standard_error(first, second)
            differences.append(
                self.question.answer((names[first], names[second]), gap, error, self.method, limits=limits)
            )
        return differences, joint.equality_test(self.method)

    def _delong(self, curves: dict[str, ROC], values: dict[str, float]) -> tuple[list[Difference], HypothesisTest]:
        joint = paired_delong([curve._tally for curve in curves.values()], list(values.values()))
        if perfect := [name for name, auc in values.items() if auc in (0, 1)]:
            warn(f"{printable(perfect[0])} separates the sample perfectly, so the tests overstate the certainty.")
        return self._from_joint(list(curves), joint)

    def _bootstrap(self, curves: dict[str, ROC], values: dict[str, float]) -> tuple[list[Difference], HypothesisTest]:
        tallies = [curve._tally.pooled(curve._tally.run_starts()) for curve in curves.values()]
        require_resamplable(tallies[0])
        draws = replicate(tallies, self.statistic, self.plan)
        if (np.ptp(draws, axis=0) == 0).any():
            warn(ALL_EQUAL)
        terms = (draws - draws.mean(axis=0)).T / math.sqrt(len(draws) - 1)
        return self._from_joint(list(curves), Joint(list(values.values()), terms, 1e-14), draws)

    def _venkatraman(self, curves: dict[str, ROC], values: dict[str, float]) -> tuple[list[Difference], HypothesisTest]:
        for name, curve in curves.items():
            if curve._tally.weighted or curve._tally.clusters is not None:
                raise InputError('Venkatraman\'s test takes no weights or clusters. Use method="delong".')
            if curve.pairs.tied > _HEAVY_TIES:
                warn(
                    f"{printable(name)} ties {rounded(curve.pairs.tied)} of its pairs. Venkatraman's test breaks ties "
                    'at random, so its result depends on the seed. Prefer method="delong".'
                )
        differences = []
        names = list(curves)
        for first, second in ((names[one], names[other]) for one, other in self._pairs(len(names))):
            statistic, p_value = venkatraman(curves[first]._tally, curves[second]._tally, self.plan)
            blank = self.question.answer((first, second), values[first] - values[second], 1.0, self.method)
            limits = dict.fromkeys(("low", "high", "standard_error"), math.nan)
            differences.append(replace(blank, statistic=statistic, p_value=p_value, **limits))  # type: ignore[arg-type]
        clearest = min(differences, key=lambda pair: pair.p_value)
        p_value = min(1.0, len(differences) * clearest.p_value)
        return differences, HypothesisTest(
            statistic=clearest.statistic, p_value=p_value, alternative="two-sided", method=self.method
        )
