"""The interval of the mean AUC over folds (LeDell, Petersen and van der Laan 2015)."""

import math
from collections.abc import Sequence

import numpy as np

from aurocs._base.errors import warn
from aurocs._base.results import Estimate
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.distributions import two_sided_z
from aurocs._stats.uncertainty.segments import class_shares
from aurocs._stats.uncertainty.variance import correction, placements, sample_size, variance

_ENOUGH_EVIDENCE = 10
_TOLERATED_SHORTFALL = 0.9


def mean_auc_interval(
    folds: Sequence[Tally], variances: Sequence[AUCVariance], auc: float, confidence_level: float
) -> Estimate:
    error = math.sqrt(_variance(folds, variances))
    _warn_if_too_narrow(variances, auc, error)
    half = two_sided_z(confidence_level) * error
    low, high = np.clip([auc - half, auc + half], 0, 1).tolist()
    return Estimate(
        value=auc, low=low, high=high, standard_error=error, confidence_level=confidence_level, method="ledell"
    )


def _variance(folds: Sequence[Tally], variances: Sequence[AUCVariance]) -> float:
    """Placements are taken within the fold, and divided by the whole sample's classes."""
    mean_squares = []
    for fold, own, (of_positives, of_negatives) in zip(folds, variances, class_shares(folds).T, strict=True):
        positive_terms, negative_terms = placements(fold, own.auc)
        terms = of_positives * positive_terms, of_negatives * negative_terms
        units = sample_size(fold)
        mean_squares.append(variance(fold, terms, stratified=False) / correction(units) / units)
    return sum(map(sample_size, folds)) * float(np.mean(mean_squares))


def _warn_if_too_narrow(variances: Sequence[AUCVariance], auc: float, error: float) -> None:
    smaller_class = min(sum(own.positives for own in variances), sum(own.negatives for own in variances))
    from_each_fold = sum(own.variance for own in variances) / len(variances) ** 2
    if smaller_class * auc * (1 - auc) < _ENOUGH_EVIDENCE or not error > 0:
        warn(
            f"At this AUC ({auc:.3f}, with {smaller_class:,.0f} effective cases in the smaller class) the interval "
            "rests on too few cases that are out of line, so it overstates the certainty."
        )
    elif not error**2 >= _TOLERATED_SHORTFALL * from_each_fold:
        warn(
            "The folds hold too few cases of a class each, or differ too much in size, so the interval is too narrow. "
            "Use fewer folds, stratified by class."
        )
