"""Decision curves (Vickers and Elkin 2006), and their intervals.

Net benefit is one share of all cases, the flagged positives, less the odds times another, the flagged negatives.
"""

from typing import NamedTuple

import numpy as np

from aurocs._base.types import Floats, Ints
from aurocs._stats.areas.pairs import dot
from aurocs._stats.areas.points import points, running
from aurocs._stats.tally.lookup import points_at
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Side, Tally
from aurocs._stats.uncertainty.distributions import two_sided_z
from aurocs._stats.uncertainty.means import mean_influence
from aurocs._stats.uncertainty.rate_intervals import squared_and_added, wilson_limits
from aurocs._stats.uncertainty.variance import Terms, correction, effective_sizes, needs_rows, sample_size

# With fewer flagged cases of a class, its share is too skewed for Wald's interval.
_ENOUGH_FLAGGED = 20


class _Covariance(NamedTuple):
    """Of the flagged positives' and the flagged negatives' shares of all cases, at each of some points."""

    positives: Floats
    negatives: Floats
    between: Floats


class _Share(NamedTuple):
    """How far a flagged share's Wilson limits lie from it, and how many effective cases it holds."""

    drop: Floats
    rise: Floats
    cases: Floats


def net_benefit(tally: Tally, risks: Floats) -> dict[str, Floats]:
    flagged = points_at(tally, risks.tolist())
    fpr, tpr = (rate[flagged] for rate in points(tally))
    prevalence, rest = tally.class_shares
    odds = risks / (1 - risks)
    return {
        "threshold": risks,
        "model": prevalence * tpr - rest * fpr * odds,
        "treat_all": prevalence - rest * odds,
        "treat_none": np.zeros(risks.size),
    }


def benefits(tally: Tally, risk: float) -> Terms:
    """The values whose mean over the rows is the net benefit."""
    is_flagged = _flags(tally, int(points_at(tally, [risk])[0]))
    return is_flagged, -risk / (1 - risk) * is_flagged


def margins(tally: Tally, risks: Floats, confidence_level: float) -> tuple[Floats, Floats]:
    """How far the limits lie under and over the net benefit at each risk.

    They are Wald's where both classes have enough flagged cases, and elsewhere combine the two shares' Wilson limits.
    """
    flagged = points_at(tally, risks.tolist())
    starts = np.unique(np.append(0, flagged[flagged < tally.scores.size]))
    tally, flagged = tally.pooled(starts), np.searchsorted(starts, flagged)
    fpr, tpr = (rate[flagged] for rate in points(tally))
    covariance = _from_rows(tally, flagged) if needs_rows(tally) else _from_sums(tally, flagged, tpr, fpr)

    odds = risks / (1 - risks)
    variance = covariance.positives + odds**2 * covariance.negatives - 2 * odds * covariance.between
    half = two_sided_z(confidence_level) * np.sqrt(np.maximum(variance, 0))

    gain = _share(tally, 0, tpr, covariance.positives, confidence_level)
    loss = _share(tally, 1, fpr, covariance.negatives, confidence_level)
    link = -np.nan_to_num(
        divide(covariance.between, np.sqrt(covariance.positives * covariance.negatives)), posinf=0, neginf=0
    )
    is_ample = np.minimum(gain.cases, loss.cases) >= _ENOUGH_FLAGGED
    drop = np.where(is_ample, half, squared_and_added(gain.drop, odds * loss.rise, link))
    rise = np.where(is_ample, half, squared_and_added(gain.rise, odds * loss.drop, link))
    return drop, rise


def _flags(tally: Tally, point: int) -> Floats:
    return (np.arange(tally.scores.size) < point).astype(np.float64)


def _from_rows(tally: Tally, flagged: Ints) -> _Covariance:
    distinct, which = np.unique(flagged, return_inverse=True)
    nobody = np.zeros(tally.scores.size)
    products = []
    for point in distinct:
        positives = mean_influence(tally, (_flags(tally, point), nobody))
        negatives = mean_influence(tally, (nobody, _flags(tally, point)))
        products.append([dot(positives, positives), dot(negatives, negatives), dot(positives, negatives)])
    return _Covariance(*np.array(products)[which].T)


def _from_sums(tally: Tally, flagged: Ints, tpr: Floats, fpr: Floats) -> _Covariance:
    """What `_from_rows` gives for independent rows, at all the points in one pass."""

    def squared_shares(side: Side, share: float) -> tuple[Floats, float]:
        through = running(side.masses if side.squares is None else side.squares) * (share / side.total) ** 2
        return through[flagged], through[-1]

    def scatter(inside: Floats, everyone: float, rate: Floats) -> Floats:
        return inside * (1 - rate) ** 2 + (everyone - inside) * rate**2

    prevalence, rest = tally.class_shares
    true, positives = squared_shares(tally.positives, prevalence)
    false, negatives = squared_shares(tally.negatives, rest)
    if tally.set_prevalence is not None:
        return _Covariance(
            correction(tally.positives.cases) * scatter(true, positives, tpr),
            correction(tally.negatives.cases) * scatter(false, negatives, fpr),
            np.zeros(flagged.size),
        )
    everyone, tp, fp = positives + negatives, prevalence * tpr, rest * fpr
    between = everyone * tp * fp - true * fp - false * tp
    sums = scatter(true, everyone, tp), scatter(false, everyone, fp), between
    return _Covariance(*(correction(sample_size(tally)) * each for each in sums))


def _share(tally: Tally, side: int, flagged: Floats, variance: Floats, confidence_level: float) -> _Share:
    """`flagged` is the TPR or the FPR. The proportion is that if the prevalence was set, and else the share itself."""
    class_share = tally.class_shares[side]
    class_size = effective_sizes(tally)[side]
    scale = 1.0 if tally.set_prevalence is None else class_share
    rate = flagged * (class_share / scale)
    size = np.full(rate.size, class_size * scale / class_share)
    varies = (rate > 0) & (rate < 1) & (variance > 0)
    size[varies] = scale**2 * (rate * (1 - rate))[varies] / variance[varies]
    low, high = wilson_limits(rate, size, confidence_level)
    return _Share(scale * (rate - low), scale * (high - rate), size * np.minimum(rate, 1 - rate))
