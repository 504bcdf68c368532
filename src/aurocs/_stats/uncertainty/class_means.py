"""The mean of a metric over many classes or labels, whose estimates share their rows.

Its variance comes from each row's influence on all the classes together. Its interval combines the classes' own, as the
score interval for a sum of proportions does, and is widened by the covariance between them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aurocs._base.results import Estimate
from aurocs._base.types import Floats
from aurocs._inputs.class_sample import ClassColumn, ClassSample
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.points import running
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.columns import RowColumns, safe_masses
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import by_unit, effective_count, sum_of_products
from aurocs._stats.uncertainty import auc_inference
from aurocs._stats.uncertainty.auc_inference import ENOUGH_EVIDENCE, AUCVariance, scale_of
from aurocs._stats.uncertainty.curve_metrics import CurveMetric
from aurocs._stats.uncertainty.mover import Marginal
from aurocs._stats.uncertainty.scaled_wilson import average_precision_terms
from aurocs._stats.uncertainty.variance import (
    PlainTerms,
    Terms,
    correction,
    effective_sizes,
    independent_units,
    influence,
    placements,
    row_parts,
)

METHOD = "combined_score"
# Those on which each row's influence is known.
METRICS = ("auc", "gini", "average_precision")
_ENOUGH_UNITS = 30
_ENOUGH_FOR_PRECISION = 15
_LONE = 1.5  # effective cases
_SLIGHT_BIAS = 0.25  # of a standard error
_NEAR_AN_END = 1e-100
_ROUNDING = 1e-9  # of a difference between two running sums, as a share of them


class ClassEstimate(NamedTuple):
    """The AUC or the average precision of one class, or their mean."""

    marginal: Marginal
    variance: float  # NaN if some class has only one independent case
    cases: float  # the effective cases from which that is estimated
    is_ordinary: bool  # whether Wald's interval holds for it
    bias: float = 0.0

    def rescaled(self, metric: CurveMetric) -> "ClassEstimate":
        """From the AUC to the Gini."""
        return self._replace(
            marginal=metric.rescaled_marginal(self.marginal), variance=metric.factor**2 * self.variance
        )

    def interval(self, confidence_level: float) -> Estimate:
        low, high = self.marginal.limits((1 - confidence_level) / 2)
        return Estimate(
            value=self.marginal.value,
            low=low,
            high=high,
            standard_error=math.sqrt(self.variance),
            confidence_level=confidence_level,
            method=METHOD,
        )


class Influences(NamedTuple):
    """Several models' estimates, with a row of terms for each whose products are their covariances."""

    estimates: list[ClassEstimate]
    terms: Floats


# One class.


def _plain_aucs(columns: Sequence[ClassColumn]) -> Influences:
    """Straight from the kernel's placements, with no tally."""
    plain = PlainTerms(columns[0].positive)
    aucs, terms = plain.of([column.scores for column in columns])
    estimates = [
        _of_auc(AUCVariance(area, sum_of_products(own, own), plain.positives, plain.negatives))
        for area, own in zip(aucs, terms, strict=True)
    ]
    return Influences(estimates, terms)


def _of_auc(sample: AUCVariance) -> ClassEstimate:
    return ClassEstimate(auc_inference.marginal(sample), sample.variance, sample.smaller_class, not sample.is_small)


def _measured(column: ClassColumn, metric: CurveMetric) -> tuple[ClassEstimate, Floats, Floats]:
    """The estimate, its terms for the column's own units, and each row's part of its error."""
    tally = tally_rows(column.positive, column.scores, column.design, keep_rows=True)
    slopes = placements(tally, auc(tally)) if metric.is_auc else average_precision_terms(tally)
    terms = influence(tally, slopes, stratified=metric.is_auc)
    variance = sum_of_products(terms, terms)
    if metric.is_auc:
        estimate = _of_auc(AUCVariance.of(tally, variance=variance))
    else:
        cases, is_ordinary = min(effective_sizes(tally)), metric.percentile_holds(tally)
        estimate = ClassEstimate(metric.marginal(tally), variance, cases, is_ordinary, _precision_bias(tally))
    if tally.clusters is not None:
        return estimate, terms, _parts_of_rows(tally, slopes)
    return estimate, terms, terms if column.design.counts is None else terms * np.sqrt(column.design.counts)


def _parts_of_rows(tally: Tally, slopes: Terms) -> Floats:
    """With the clusters' Bessel factor. They are summed by cluster once all the classes have been added."""
    return row_parts(tally, slopes) * math.sqrt(correction(max(min(independent_units(tally)), 2)))


def _precision_bias(tally: Tally) -> float:
    """What the average precision gains by counting each positive in its own precision.

    It is small beside one class's error. But a mean of many classes has less error, and all of the bias.
    """
    positives, negatives = tally.sides
    gains = positives.masses > 0
    masses = positives.masses[gains]
    own = 1.0 if positives.squares is None else positives.squares[gains] / masses
    true = running(positives.masses)[1:][gains]
    false = running(negatives.masses)[1:][gains] * (negatives.unit / positives.unit)
    others = np.maximum(true - own, 0)
    without = np.nan_to_num(divide(others, others + false), nan=1.0)
    of_rows = float(np.average(true / (true + false) - without, weights=masses))
    # Few clusters give a noisy estimate, which must not undercut that of their rows.
    return max(of_rows, 0.0 if tally.clusters is None else _precision_bias_in_clusters(tally), 0.0)


def _precision_bias_in_clusters(tally: Tally) -> float:
    """A cluster's cases rise and fall together, so each positive's whole cluster is left out of its precision."""
    rows, clusters, cells = tally.rows, tally.clusters, tally.scores.size
    assert rows is not None
    assert clusters is not None
    keys = clusters.astype(np.int64) * cells + rows.cells
    order = np.argsort(keys)
    keys, positive, masses = keys[order], rows.positive[order], rows.masses()[order]
    cell = keys[positive] % cells
    start, end = np.searchsorted(keys, keys[positive] - cell), np.searchsorted(keys, keys[positive], "right")
    flagged, from_others = [], []
    for side, is_member in zip(tally.sides, (positive, ~positive), strict=True):
        unit, sums = side.unit / tally.positives.unit, running(masses * is_member)
        flagged.append(running(side.masses)[cell + 1] * unit)
        others = flagged[-1] - (sums[end] - sums[start]) * unit
        from_others.append(np.where(others > _ROUNDING * flagged[-1], others, 0))
    precision, without = (divide(true, true + false) for true, false in (flagged, from_others))
    gains = np.nan_to_num(precision - without)  # none where no other cluster is flagged yet
    return float(np.average(gains, weights=masses[positive]))


def _of_columns(columns: Sequence[ClassColumn], metric: CurveMetric) -> tuple[Influences, Floats]:
    """For one class and every model. The second array has each row's part of each model's error."""
    if metric.is_auc and columns[0].design.is_plain:
        found = _plain_aucs(columns)
        return found, found.terms
    estimates, terms, parts = zip(*(_measured(column, metric) for column in columns), strict=True)
    return Influences(list(estimates), np.array(terms)), np.array(parts)


# Their mean.


@dataclass
class ClassMeans:
    """The mean of a metric for several models that scored the same rows."""

    samples: Sequence[ClassSample]
    metric: CurveMetric
    average: str

    def __post_init__(self) -> None:
        self._by_class: list[list[ClassEstimate]] = []
        self._weights: list[float] = []
        self._own_variances: list[list[float]] = []
        shape = len(self.samples), self.samples[0].size
        self._parts = np.zeros(shape)  # of the sum of the classes' errors, each times its weight
        self._shares = np.zeros(shape[1])  # each row's part of the sum of the weights
        self._pulls = np.zeros(shape) if self.average == "weighted" else None
        self._masses = safe_masses(self.samples[0].design, shape[1])

    def each_class(self) -> Iterator[tuple[int, Influences]]:
        """The classes that have a curve, one at a time, since together their terms would be as large as the scores."""
        positives = RowColumns(self.samples[0]).positives()
        for place, mass in enumerate(positives.tolist()):
            columns = [sample.column(place) for sample in self.samples]
            if columns[0].positive.any() and not columns[0].positive.all():
                found, parts = _of_columns(columns, self.metric)
                if self.average != "micro":
                    self._add(columns[0], found.estimates, parts, mass)
                yield place, self._rescaled(found)

    def mean(self) -> Influences:
        """After `each_class`, if that is wanted too, so that no class is ranked twice."""
        if self.average == "micro":
            self._add_all_cells()
        elif not self._by_class:
            for _ in self.each_class():
                pass
        total, design = sum(self._weights), self.samples[0].design
        weights, units = np.array(self._weights) / total, effective_count(design, self._shares)
        estimates, terms = [], []
        for model, classes in enumerate(zip(*self._by_class, strict=True)):
            value = float(np.average([each.marginal.value for each in classes], weights=self._weights))
            parts = self._parts[model]
            if self._pulls is not None:  # the classes' sizes are estimates too
                parts = parts + self._pulls[model] - value * self._shares
            terms.append(by_unit(design, parts / total))
            apart = sum_of_products(weights**2, np.array([each[model] for each in self._own_variances]))
            variances = sum_of_products(terms[-1], terms[-1]), apart
            estimates.append(_combined(classes, weights, value, variances, units, self.metric.is_auc))
        return self._rescaled(Influences(estimates, np.array(terms)))

    def _rescaled(self, found: Influences) -> Influences:
        if self.metric.factor == 1:
            return found
        return Influences([each.rescaled(self.metric) for each in found.estimates], self.metric.factor * found.terms)

    def _add(self, column: ClassColumn, estimates: list[ClassEstimate], parts: Floats, mass: float) -> None:
        weight = mass if self.average == "weighted" else 1.0
        variances = [each.variance for each in estimates]
        if math.isnan(sum(variances)):  # a lone case shows no spread, which `_combined` allows for
            parts = np.nan_to_num(parts)
            variances = [sum_of_products(own, own) for own in parts]
        self._parts[:, column.rows] += parts if weight == 1 else weight * parts
        members = np.flatnonzero(column.positive) if isinstance(column.rows, slice) else column.rows[column.positive]
        if mass:  # unless its weights vanish beside another class's
            self._shares[members] += self._masses[members] / mass * weight
        if self._pulls is not None:
            self._pulls[:, members] += np.outer([each.marginal.value for each in estimates], self._masses[members])
        if self.average == "weighted" and not self.metric.is_auc and mass:
            # A class that happens to have more positives gets both more weight and a higher precision.
            shares = by_unit(column.design, self._masses[column.rows] * column.positive / mass)
            gains = (sum_of_products(shares, by_unit(column.design, own)) for own in parts)
            estimates = [
                each._replace(bias=each.bias + max(gain, 0)) for each, gain in zip(estimates, gains, strict=True)
            ]
        self._by_class.append(estimates)
        self._weights.append(weight)
        self._own_variances.append(variances)

    def _add_all_cells(self) -> None:
        columns = [sample.pooled() for sample in self.samples]
        found, parts = _of_columns(columns, self.metric)
        rows, size = self.samples[0].rows_of_cells(), self._shares.size
        self._parts = np.array([np.bincount(rows, own, size) for own in np.nan_to_num(parts)])
        self._shares = self._masses * np.bincount(rows[columns[0].positive], minlength=size)
        self._by_class, self._weights = [found.estimates], [1.0]
        self._own_variances = [[each.variance for each in found.estimates]]


def _combined(
    classes: Sequence[ClassEstimate],
    weights: Floats,
    value: float,
    variances: tuple[float, float],
    units: float,
    is_auc: bool,
) -> ClassEstimate:
    """`variances` are the mean's own, and what it would be were the classes' estimates independent."""
    values = np.array([each.marginal.value for each in classes])
    steps = weights / [each.cases for each in classes]  # how far one case can move the mean
    step = np.average(steps, weights=weights * steps)
    together, apart = variances
    ratio = together / apart if apart > 0 else 1.0
    # For one class this is its cases times AUC * (1 - AUC). Classes that err together give less evidence.
    evidence = float(sum_of_products(weights * steps, values * (1 - values)) / step**2 / max(ratio, 1))
    # The ratio rests on the same few errors as the mean, and is least when the mean looks best.
    scale = scale_of(ratio, evidence) * (evidence + 2) / (evidence + 1)
    # A lone case's value says nothing of its own spread, so it counts as one trial at the mean.
    lone = auc_inference.marginal(AUCVariance(value, math.nan, 1, 1))
    marginals = [lone if each.cases < _LONE else each.marginal for each in classes]
    centres = np.array([each.value for each in marginals])
    bias = sum_of_products(weights, np.array([each.bias for each in classes]))

    def limits(tail: float) -> tuple[float, float]:
        low, high = np.array([each.limits(tail) for each in marginals]).T
        down, up = _fall(centres, low, weights, scale), _fall(1 - centres, 1 - high, weights, scale)
        return max(value - down - bias, 0.0), min(value + up, 1.0)

    variance = math.nan if any(math.isnan(each.variance) for each in classes) else together
    is_ordinary = (
        variance > 0
        and evidence >= (ENOUGH_EVIDENCE if is_auc else _ENOUGH_FOR_PRECISION)
        and units >= _ENOUGH_UNITS
        and bias <= _SLIGHT_BIAS * math.sqrt(variance)
    )
    marginal = Marginal(value, limits, classes[0].marginal.smallest_tail)
    return ClassEstimate(marginal, variance, min(units, 1 / step), is_ordinary, bias)


def _fall(values: Floats, lows: Floats, weights: Floats, scale: float) -> float:
    """How far under a weighted mean of shares its score limit lies, given each share's own lower limit.

    Each own limit is read as Wilson's, ``(value - t)² = reach * t * (1 - t)``. The shares then fall together, each by
    ``pull * weight * reach * t * (1 - t)``, which is their likeliest way to a lower mean, until the same equation holds
    for the mean with `scale` times their variances.
    """
    from scipy.optimize import brentq

    moves = lows < values
    if not moves.any():
        return 0.0
    values, weights, lows = values[moves], weights[moves], np.maximum(lows[moves], _NEAR_AN_END)
    ease = weights * (values - lows) ** 2 / (lows * (1 - lows))

    def fall(log_pull: float) -> float:
        k = np.minimum(math.exp(log_pull) * ease, 1 / _NEAR_AN_END)
        root = np.sqrt((1 - k) ** 2 + 4 * k * (1 - values))
        return sum_of_products(weights, values - 2 * values / (1 + k + root))

    def excess(log_pull: float) -> float:
        return math.exp(log_pull) * fall(log_pull) - scale

    # The mean cannot fall by more than 1, so the pull is at least the scale.
    least, most = math.log(scale) - 1, -math.log(_NEAR_AN_END)
    return max(fall(most if excess(most) < 0 else brentq(excess, least, most, xtol=1e-12)), 0.0)
