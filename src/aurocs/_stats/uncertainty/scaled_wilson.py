"""Score intervals for the average precision, a partial area and the equal error rate, from their influence values.

Each is a mean of shares, so it takes Wilson's interval, at a size that is scaled to the sample's variance.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from aurocs._base.results import AtLevel, Estimate
from aurocs._base.types import Floats
from aurocs._stats.areas.pairs import dot
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import ROUNDING, Reading, average_precision, equal_error_rate, points, tpr_at
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import distribution_free
from aurocs._stats.uncertainty.auc_inference import scale_of
from aurocs._stats.uncertainty.design_effects import independent_rows, size_factor
from aurocs._stats.uncertainty.rate_intervals import proportion_limits
from aurocs._stats.uncertainty.variance import (
    Terms,
    degrees_of_freedom,
    design_effect,
    effective_rows,
    effective_sizes,
    fourth_powers,
    variance,
)

_ENOUGH_IN_RANGE = 5
_READINGS = 8
_SLOPE_REACH = 3  # standard errors
# Both classes bear on the EER, so it rests on 1 to 4 times the smaller one. From 1.5, small samples barely cover.
_EER_SIZE = 1.25


def of_average_precision(tally: Tally) -> AtLevel:
    """Unless it was set, the prevalence is an estimate too, and its error counts."""
    is_stratified = tally.set_prevalence is not None
    terms = average_precision_terms(tally)
    # The few negatives near the top carry much of the variance, so it is itself uncertain.
    doubt = fourth_powers(tally, terms)
    return _score_intervals(tally, average_precision(tally), terms, (1, 1), stratified=is_stratified, doubt=doubt)


def average_precision_terms(tally: Tally) -> Terms:
    """The slope of the average precision in each cell's share of its class."""
    (fpr, tpr), (prevalence, rest) = points(tally), tally.class_shares
    gains, true, false = np.diff(tpr), prevalence * tpr[1:], rest * fpr[1:]
    precision = np.nan_to_num(divide(true, true + false))
    pull = np.nan_to_num(divide(gains, true + false))
    # A case changes the precision of every positive from its own cell on.
    of_positives = precision - dot(gains, precision) + prevalence * np.cumsum((pull * (1 - precision))[::-1])[::-1]
    of_negatives = -rest * np.cumsum((pull * precision)[::-1])[::-1]
    terms = of_positives, of_negatives
    return terms if tally.set_prevalence is None else _centred(tally, terms)


def of_partial_area(tally: Tally, *, area: PartialArea) -> AtLevel:
    value, height, width = area(tally), replace(area, scale="mean")(tally), area.high - area.low
    terms = _height_terms(tally, area)
    sizes = effective_rows(tally) if tally.clusters is None else _independent_rows(tally, terms, variance(tally, terms))
    if sizes[1 if area.axis == "fpr" else 0] * width < _ENOUGH_IN_RANGE * (1 - ROUNDING):
        of_height = _from_readings(tally, area, height)
    else:
        share = min(2 * width, 1)
        used = (1, share) if area.axis == "fpr" else (share, 1)
        of_height = _score_intervals(tally, height, terms, used)

    def at_level(confidence_level: float) -> Estimate:
        estimate = of_height(confidence_level)
        return replace(
            estimate,
            value=value,
            low=min(area.on_scale(width * estimate.low), value),
            high=max(area.on_scale(width * estimate.high), value),
            standard_error=(area.on_scale(width) - area.on_scale(0)) * estimate.standard_error,
        )

    return at_level


def _height_terms(tally: Tally, area: PartialArea) -> Terms:
    """The placements, held within the range, for the curve's mean height over it."""
    fpr, tpr = points(tally)
    x, y = (fpr, tpr) if area.axis == "fpr" else (tpr, fpr)
    bottom, top = tpr_at(x, y, np.array([area.low, area.high]))
    across, along = -_clipped_means(x, area.low, area.high), _clipped_means(y, bottom, top)
    width = area.high - area.low
    terms = (across / width, along / width) if area.axis == "fpr" else (-along / width, -across / width)
    return _centred(tally, terms)


def _clipped_means(rising: Floats, low: float, high: float) -> Floats:
    """Over each step of a rate, the mean of that rate held between two limits."""
    start, steps = rising[:-1], np.diff(rising)
    under, over = (np.clip(np.nan_to_num(divide(gap, steps)), 0, 1) for gap in (low - start, rising[1:] - high))
    held = np.clip(rising, low, high)
    return np.asarray(under * low + over * high + (1 - under - over) * (held[:-1] + held[1:]) / 2)


def of_equal_error_rate(tally: Tally) -> AtLevel:
    value = equal_error_rate(tally)
    terms = max(_equal_error_terms(tally, value), key=partial(variance, tally))
    # It moves by whole cases, so with very few errors Wilson's lower limit is too high, as for any proportion.
    return _score_intervals(tally, value, terms, (_EER_SIZE, _EER_SIZE), method="wilson_brown")


def _equal_error_terms(tally: Tally, value: float) -> list[Terms]:
    """Its error is a mean of the FNR's and the FPR's at its threshold, weighted by the curve's slope there.

    A tie across the crossing has a slope of its own, which a corner nearby would hide. So it gives a second set.
    """
    fpr, tpr = points(tally)
    along = fpr + tpr  # 1 at the crossing
    # The slope is taken over the stretch in which the crossing could lie.
    reach = _SLOPE_REACH * math.sqrt(value * (1 - value) * sum(1 / size for size in effective_rows(tally)))
    reach = min(max(reach, ROUNDING), 1.0)
    first, last = np.interp([1 - reach, 1 + reach], along, fpr)
    flatnesses = [(last - first) / (2 * reach)]
    cell = int(np.searchsorted(along, 1)) - 1
    if all(side.masses[cell] for side in tally.sides):
        flatnesses.append((fpr[cell + 1] - fpr[cell]) / (along[cell + 1] - along[cell]))
    flagged = np.clip(np.nan_to_num(divide(1 - along[:-1], np.diff(along))), 0, 1)  # a tie there is flagged in part
    return [_centred(tally, (-flatness * flagged, (1 - flatness) * flagged)) for flatness in flatnesses]


def _centred(tally: Tally, terms: Terms) -> Terms:
    first, second = (term - dot(side.masses, term) / side.total for term, side in zip(terms, tally.sides, strict=True))
    return first, second


def _independent_rows(tally: Tally, terms: Terms, sample_variance: float) -> tuple[float, float]:
    """Without a variance nothing says how alike a cluster's rows are, so they count as one case."""
    effect = design_effect(tally, terms, sample_variance) if sample_variance > 0 else math.inf
    return independent_rows(effective_sizes(tally), effective_rows(tally), effect)


def _score_intervals(
    tally: Tally,
    value: float,
    terms: Terms,
    used: tuple[float, float],
    *,
    stratified: bool = True,
    method: str = "wilson",
    doubt: float = 0.0,
) -> AtLevel:
    """`used` is the factor on each class's size, for the cases that bear on the value.

    `doubt` is the variance of the variance, which gives Student's t its degrees of freedom by Satterthwaite's rule.
    """
    sample_variance, binomial = variance(tally, terms, stratified=stratified), value * (1 - value)
    has_variance = binomial > 0 and sample_variance > 0
    sizes = _independent_rows(tally, terms, sample_variance if has_variance else 0.0)
    size = min(sizes[0] * used[0], sizes[1] * used[1])
    df = None
    if has_variance:
        size /= scale_of(sample_variance * size / binomial, evidence=size * binomial)
        df = None if tally.clusters is None else degrees_of_freedom(tally)
        if doubt > 0:
            df = min(df or math.inf, max(2 * (binomial / size) ** 2 / doubt, 1.0))

    def at_level(confidence_level: float) -> Estimate:
        share = min(max(value, 0.0), 1.0)
        low, high = proportion_limits(share, size * size_factor(confidence_level, df), confidence_level, method)
        return Estimate(
            value=value,
            low=min(low, value),
            high=max(high, value),
            standard_error=math.sqrt(sample_variance),
            confidence_level=confidence_level,
            method="scaled_wilson",
        )

    return at_level


def _from_readings(tally: Tally, area: PartialArea, height: float) -> AtLevel:
    """For a range that holds too few cases to give a variance: the means of the curve's own limits across it."""
    places = area.low + (area.high - area.low) * (np.arange(_READINGS) + 0.5) / _READINGS
    rate = "tpr" if area.axis == "fpr" else "fpr"
    readings = [distribution_free.intervals(tally, reading=Reading(rate, at)) for at in places]

    def at_level(confidence_level: float) -> Estimate:
        estimates = [reading(confidence_level) for reading in readings]
        low, high = np.mean([(each.low, each.high) for each in estimates], axis=0).tolist()
        if rate == "fpr":
            low, high = 1 - high, 1 - low
        return replace(estimates[0], value=height, low=low, high=high)

    return at_level
