"""Confidence intervals for the rates of a confusion matrix."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.types import Floats
from aurocs._stats.tally.rates import PROPORTIONS, RATES, Counts, divide
from aurocs._stats.uncertainty.distributions import two_sided_z
from aurocs._stats.uncertainty.evidence import IS_POSITIVE, Evidence

METHODS = ("wilson", "clopper_pearson")
_WITHIN_A_CLASS = ("tpr", "fpr", "tnr", "fnr")

# The power of each cell's share in each ratio.
_RATIOS = {"lr_positive": [1, -1, 0, 0], "lr_negative": [0, 0, 1, -1], "diagnostic_odds_ratio": [1, -1, -1, 1]}
# The likelihood ratio that Bayes' rule turns into each rate, and whether the rate is P(D | the test's result).
_POSTERIORS = {
    "ppv": ("lr_positive", True),
    "fdr": ("lr_positive", False),
    "false_omission_rate": ("lr_negative", True),
    "npv": ("lr_negative", False),
}


class Limits(NamedTuple):
    low: float
    high: float
    standard_error: float
    method: str

    def through(self, function: Callable[[float], float], slope: float, method: str | None = None) -> "Limits":
        low, high = sorted(map(function, self[:2]))
        return Limits(low, high, abs(slope) * self.standard_error, method or self.method)


UNDEFINED = Limits(math.nan, math.nan, math.nan, "undefined")


def is_proportion(rate: str, prevalence: float | None) -> bool:
    """Whether the rate's interval is that of one binomial proportion."""
    return rate in _WITHIN_A_CLASS or (prevalence is None and rate in (*PROPORTIONS, "f1"))


def wilson_limits(rate: Any, size: Any, confidence_level: float) -> tuple[Any, Any]:
    """For numbers or arrays."""
    hits, z = rate * size, two_sided_z(confidence_level)
    half = z * np.sqrt(hits * (1 - rate) + z * z / 4)
    centre = hits + z * z / 2
    return (centre - half) / (size + z * z), (centre + half) / (size + z * z)


def _poisson_limit(hits: float, confidence_level: float) -> float:
    """Brown, Cai and DasGupta's (2001) lower limit on the expected count, for up to three hits."""
    if not 0 < round(hits) <= 3:
        return math.inf
    from scipy.special import gammaincinv

    return float(gammaincinv(hits, 1 - confidence_level))


def proportion_limits(rate: float, size: float, confidence_level: float, method: str = "wilson") -> tuple[float, float]:
    hits = rate * size
    if method == "clopper_pearson":
        from scipy.special import betaincinv

        tail = (1 - confidence_level) / 2
        low, high = (float(betaincinv(hits, size - hits + 1, tail)), float(betaincinv(hits + 1, size - hits, 1 - tail)))
    else:
        low, high = map(float, wilson_limits(rate, size, confidence_level))
    if method == "wilson_brown":
        low = min(low, _poisson_limit(hits, confidence_level) / size)
        high = max(high, 1 - _poisson_limit(size - hits, confidence_level) / size)
    return 0.0 if rate == 0 else max(low, 0.0), 1.0 if rate == 1 else min(high, 1.0)


def squared_and_added(first: Any, second: Any, correlation: Any) -> Any:
    """A sum's distance to its limit, from its two terms' distances to theirs (Newcombe 1998)."""
    return np.sqrt(np.maximum(first * first + second * second + 2 * correlation * first * second, 0))


@dataclass(frozen=True)
class RateIntervals:
    evidence: Evidence
    prevalence: float | None
    confidence_level: float
    method: str | None

    def limits(self, rate: str) -> Limits:
        value = self._value(rate, self.evidence.counts)
        prevalence = self.prevalence
        if is_proportion(rate, prevalence):
            if rate != "f1":
                return self._proportion(*PROPORTIONS[rate])[0]
            # F1 is a monotone function of TP / (TP + FP + FN).
            return self._proportion(["tp"], ["fp", "fn"])[0].through(lambda j: 2 * j / (1 + j), (2 - value) ** 2 / 2)
        if self.method is not None:
            raise InputError(
                Keyword("method", self.method), f" is for plain proportions, which {rate} is not here. Leave it out."
            )
        if not self.evidence.sizes.all() or math.isnan(value):
            return UNDEFINED
        if rate in _RATIOS:
            return self._ratio(rate)
        if rate in ("youden", "balanced_accuracy"):
            return self._weighted_sum(value, *((1, -1) if rate == "youden" else (0.5, -0.5)))
        if prevalence is None or rate in ("mcc", "kappa", "f1"):
            return self._delta(rate, value)
        if rate == "prevalence":
            return Limits(value, value, 0.0, "given")
        if rate == "lift":
            return self._posterior("ppv", prevalence).through(lambda ppv: ppv / prevalence, 1 / prevalence)
        if rate in _POSTERIORS:
            return self._posterior(rate, prevalence)
        return self._weighted_sum(value, prevalence, prevalence - 1 if rate == "accuracy" else 1 - prevalence)

    def _value(self, rate: str, counts: Counts) -> float:
        return float(RATES[rate](counts if self.prevalence is None else counts.at_prevalence(self.prevalence)))

    def _proportion(self, counted: list[str], rest: list[str]) -> tuple[Limits, float, Floats]:
        """Also gives the rate and its gradient."""
        evidence = self.evidence
        method = self.method or "wilson"
        above, below = (np.array([cell in cells for cell in Counts._fields]) for cells in (counted, counted + rest))
        cells = evidence.shares * evidence.sizes
        if not (total := float(cells[below].sum())):
            return Limits(math.nan, math.nan, math.nan, method), math.nan, np.zeros(4)
        rate, weights = float(cells[above].sum()) / total, np.where(below, evidence.sizes, 0) / total
        gradient = (above - rate) * weights
        variance = evidence.variance(gradient)
        if evidence.is_plain:
            size = total
        else:
            size = rate * (1 - rate) / variance if variance else 1 / evidence.covariance(weights, weights)
        low, high = proportion_limits(rate, size, self.confidence_level, method)
        return Limits(low, high, math.sqrt(variance), method), rate, gradient

    def _ratio(self, rate: str) -> Limits:
        """On the log scale (Simel et al. 1991; Woolf 1955)."""
        powers = np.array(_RATIOS[rate])
        used = powers != 0

        def log_variance(evidence: Evidence) -> float:
            if not evidence.shares[used].all():
                return 0.0
            own_class = np.where(IS_POSITIVE, powers[IS_POSITIVE].sum(), powers[~IS_POSITIVE].sum())
            return evidence.variance(powers / np.where(used, evidence.shares, 1) - own_class)

        evidence = self.evidence if log_variance(self.evidence) else self.evidence.padded()
        value, centre = (float(RATES[rate](Counts(*each.shares))) for each in (self.evidence, evidence))
        error = math.sqrt(log_variance(evidence))
        factor = math.exp(two_sided_z(self.confidence_level) * error)
        standard_error = value * error if 0 < value < math.inf else math.nan
        return Limits(min(centre / factor, value), max(centre * factor, value), standard_error, "log")

    def _posterior(self, rate: str, prevalence: float) -> Limits:
        """The likelihood ratio's limits through Bayes' rule (Mercaldo, Lau and Zhou 2007)."""
        ratio, is_positive = _POSTERIORS[rate]
        odds = prevalence / (1 - prevalence)

        def posterior(likelihood_ratio: float) -> float:
            against = divide(1, odds * likelihood_ratio) if is_positive else odds * likelihood_ratio
            return float(1 / (1 + against))

        slope = odds / (1 + odds * self._value(ratio, self.evidence.counts)) ** 2
        return self._ratio(ratio).through(posterior, slope, "logit")

    def _weighted_sum(self, value: float, on_tpr: float, on_fpr: float) -> Limits:
        """For a TPR + b FPR + c: Wilson's two intervals, squared and added (Newcombe 1998)."""
        drops, rises, gradients = [], [], []
        for weight, name in ((on_tpr, "tpr"), (on_fpr, "fpr")):
            limits, rate, gradient = self._proportion(*PROPORTIONS[name])
            low, high = sorted(weight * (limit - rate) for limit in limits[:2])
            drops.append(-low)
            rises.append(high)
            gradients.append(weight * gradient)
        scale = math.sqrt(math.prod(map(self.evidence.variance, gradients)))
        link = self.evidence.covariance(*gradients) / scale if scale else 0.0
        drop, rise = (float(squared_and_added(a, b, link)) for a, b in (drops, rises))
        error = math.sqrt(self.evidence.variance(gradients[0] + gradients[1]))
        return Limits(value - drop, value + rise, error, "newcombe")

    def _delta(self, rate: str, value: float) -> Limits:
        """The delta method, on a scale that keeps the limits in the rate's range."""

        def slopes(evidence: Evidence) -> Floats:
            cells, step = evidence.shares * evidence.sizes, 1e-5
            moved = [
                [self._value(rate, Counts(*(cells * (1 + h * unit)))) for h in (step, -step)] for unit in np.eye(4)
            ]
            return divide([up - down for up, down in moved], 2 * step * evidence.shares)

        evidence = self.evidence
        if not evidence.shares.all() or not evidence.variance(slopes(evidence)):
            evidence = evidence.padded()
        centre, error = self._value(rate, evidence.counts), math.sqrt(evidence.variance(slopes(evidence)))
        half = two_sided_z(self.confidence_level) * error * np.array([-1, 1])
        if rate == "lift":
            low, high = centre * np.exp(half / centre)
        else:  # Fisher's z, stretched for F1 to run from 0 to 1
            middle, radius = (0.5, 0.5) if rate == "f1" else (0.0, 1.0)
            unit = np.clip((centre - middle) / radius, -1 + 1e-15, 1 - 1e-15)
            low, high = middle + radius * np.tanh(np.arctanh(unit) + half / radius / (1 - unit**2))
        return Limits(min(float(low), value), max(float(high), value), error, "delta")
