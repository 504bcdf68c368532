"""The interval of the mean AUC over folds (LeDell, Petersen and van der Laan 2015)."""

import math
from collections.abc import Sequence

import numpy as np

from aurocs._base.results import Estimate
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance, marginal, score_method
from aurocs._stats.uncertainty.distributions import critical_value, wald_reason
from aurocs._stats.uncertainty.segments import class_shares
from aurocs._stats.uncertainty.variance import correction, placements, sample_size, variance

_ENOUGH_EVIDENCE = 10
_TOLERATED_SHORTFALL = 0.9


def mean_auc_interval(
    folds: Sequence[Tally], variances: Sequence[AUCVariance], auc: float, confidence_level: float, *, textbook: bool
) -> Estimate:
    """LeDell's interval where that holds, and elsewhere the score interval of the folds taken as one sample."""
    as_published = _variance(folds, variances)
    sample = _as_one_sample(variances, auc)
    # LeDell's variance has no Bessel's correction, and takes the folds to be alike, so it can fall short.
    holds = sample.evidence >= _ENOUGH_EVIDENCE and as_published >= _TOLERATED_SHORTFALL * sample.variance > 0
    error = math.sqrt(as_published if textbook or holds else sample.variance)
    if textbook or holds:
        half = critical_value(confidence_level) * error
        low, high = np.clip([auc - half, auc + half], 0, 1).tolist()
    else:
        low, high = marginal(sample).limits((1 - confidence_level) / 2)
    return Estimate(
        value=auc,
        low=low,
        high=high,
        standard_error=error,
        confidence_level=confidence_level,
        method="ledell" if textbook or holds else score_method(sample),
        reason=wald_reason(error) if math.isnan(low) else None,
    )


def _as_one_sample(variances: Sequence[AUCVariance], auc: float) -> AUCVariance:
    """The mean of independent AUCs."""
    count = len(variances)

    def combined(sizes: Sequence[tuple[float, float]]) -> tuple[float, float]:
        positives, negatives = (count**2 / np.reciprocal(sizes, dtype=float).sum(axis=0)).tolist()
        return positives, negatives

    of_folds = [own.model_variance(auc) if math.isnan(own.variance) else own.variance for own in variances]
    of_mean = sum(of_folds) / count**2
    if count > 1 and any(math.isnan(own.variance) for own in variances):
        # A fold with one case of a class has no variance but the model's, so the folds' spread may say more.
        of_mean = max(of_mean, float(np.var([own.auc for own in variances], ddof=1)) / count)
    rows = [own.rows for own in variances if own.rows is not None]
    sizes = combined([(own.positives, own.negatives) for own in variances])
    # Each fold's variance over its design effect is what its rows would give.
    of_rows = sum(each / max(1, own.design_effect) for each, own in zip(of_folds, variances, strict=True))
    effect = sum(of_folds) / of_rows if of_rows else 1.0
    return AUCVariance(auc, of_mean, *sizes, rows=combined(rows) if rows else None, design_effect=effect)


def _variance(folds: Sequence[Tally], variances: Sequence[AUCVariance]) -> float:
    """Placements are taken within the fold, and divided by the whole sample's classes."""
    mean_squares = []
    for fold, own, (of_positives, of_negatives) in zip(folds, variances, class_shares(folds).T, strict=True):
        positive_terms, negative_terms = placements(fold, own.auc)
        terms = of_positives * positive_terms, of_negatives * negative_terms
        units = sample_size(fold)
        mean_squares.append(variance(fold, terms, stratified=False) / correction(units) / units)
    return sum(map(sample_size, folds)) * float(np.mean(mean_squares))
