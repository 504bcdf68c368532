"""Confidence intervals for the rates of a confusion matrix."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np

from aurocs._base.choices import RateMethod
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.types import Floats
from aurocs._stats.tally.lost_clusters import LOST_CLUSTERS
from aurocs._stats.tally.rates import PROPORTIONS, RATES, Counts, divide
from aurocs._stats.uncertainty.design_effects import cautious_variance, cluster_correction, size_factor
from aurocs._stats.uncertainty.distributions import critical_value
from aurocs._stats.uncertainty.evidence import IS_POSITIVE, Evidence
from aurocs._stats.uncertainty.mover import ValueWithLimits, ratio_limits

METHODS: tuple[str, ...] = get_args(RateMethod)
RATIO_METHODS = ("log", "logit")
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
_LIKELIHOOD_RATIOS = {"lr_positive": ("tpr", "fpr"), "lr_negative": ("fnr", "tnr")}
_RANGES = {"mcc": (-1, 1), "kappa": (-1, 1), "youden": (-1, 1), "lift": (0, math.inf)}
_ENOUGH_IN_A_CELL = 5
_TOO_FEW_CLUSTERS = 10  # a correlation that no more than these estimate is taken as 0
_EMPTY = "There is no case to take this rate over."


class Limits(NamedTuple):
    low: float
    high: float
    standard_error: float
    method: str
    reason: str | None = None

    def through(self, function: Callable[[float], float], slope: float, method: str | None = None) -> "Limits":
        low, high = sorted(map(function, self[:2]))
        return Limits(low, high, abs(slope) * self.standard_error, method or self.method, self.reason)


def undefined(reason: str) -> Limits:
    return Limits(math.nan, math.nan, math.nan, "undefined", reason)


class EstimatedProportion(NamedTuple):
    value: float
    limits: Limits
    gradient: Floats
    size: float  # how many plain rows its interval takes it to rest on

    @property
    def interval(self) -> ValueWithLimits:
        return ValueWithLimits(self.value, self.limits.low, self.limits.high)


def is_proportion(rate: str, prevalence: float | None) -> bool:
    """Whether the rate's interval is that of one binomial proportion."""
    return rate in _WITHIN_A_CLASS or (prevalence is None and rate in (*PROPORTIONS, "f1"))


def _wilson_limits(rate: float, size: float, confidence_level: float) -> tuple[float, float]:
    hits, z = rate * size, critical_value(confidence_level)
    half = z * math.sqrt(hits * (1 - rate) + z * z / 4)
    centre = hits + z * z / 2
    return (centre - half) / (size + z * z), (centre + half) / (size + z * z)


def _poisson_limit(hits: float, confidence_level: float) -> float:
    """Brown, Cai and DasGupta's (2001) lower limit on the expected count, for up to three hits."""
    if not 0 < hits < 3.5:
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
        low, high = _wilson_limits(rate, size, confidence_level)
    if method == "wilson_brown":
        low = min(low, _poisson_limit(hits, confidence_level) / size)
        high = max(high, 1 - _poisson_limit(size - hits, confidence_level) / size)
    return 0.0 if rate == 0 else max(low, 0.0), 1.0 if rate == 1 else min(high, 1.0)


@dataclass(frozen=True)
class RateIntervals:
    """Without a `method`, each rate gets one that holds for this sample. One that is named is as published."""

    evidence: Evidence
    prevalence: float | None
    confidence_level: float
    method: str | None

    def limits(self, rate: str) -> Limits:
        value = self._value(rate, self.evidence.counts)
        prevalence = self.prevalence
        self._check_method(rate)
        if self.evidence.lost_clusters:
            return undefined(LOST_CLUSTERS)
        if is_proportion(rate, prevalence):
            if rate != "f1":
                return self.proportion(*PROPORTIONS[rate]).limits
            # F1 is a monotone function of TP / (TP + FP + FN).
            overlap = self.proportion(["tp"], ["fp", "fn"]).limits
            return overlap.through(lambda j: 2 * j / (1 + j), (2 - value) ** 2 / 2)
        if not self.evidence.sizes.all():
            return undefined("This rate needs cases of both classes.")
        if math.isnan(value):
            return undefined(_EMPTY)
        if rate in _RATIOS:
            return self._ratio(rate)
        if prevalence is not None:
            if rate == "prevalence":
                return Limits(value, value, 0.0, "given")
            if rate == "lift":
                return self._posterior("ppv", prevalence).through(lambda ppv: ppv / prevalence, 1 / prevalence)
            if rate in _POSTERIORS:
                return self._posterior(rate, prevalence)
        return self._combined(rate, value)

    def _check_method(self, rate: str) -> None:
        if self.method in METHODS and not is_proportion(rate, self.prevalence):
            kind = "plain proportions"
        elif self.method == "log" and rate not in _RATIOS:
            kind = "likelihood ratios and the odds ratio"
        elif self.method == "logit" and (rate not in _POSTERIORS or self.prevalence is None):
            kind = "predictive values at a set prevalence"
        else:
            return
        raise InputError(Keyword("method", self.method), f" is for {kind}, which {rate} is not here. Leave it out.")

    def _value(self, rate: str, counts: Counts) -> float:
        return float(RATES[rate](counts if self.prevalence is None else counts.at_prevalence(self.prevalence)))

    def proportion(self, counted: list[str], rest: list[str]) -> EstimatedProportion:
        """The cells `counted`, over those and the `rest`."""
        evidence, level = self.evidence, self.confidence_level
        above, below = (np.array([cell in cells for cell in Counts._fields]) for cells in (counted, counted + rest))
        cells = evidence.shares * evidence.sizes
        if not (total := float(cells[below].sum())):
            return EstimatedProportion(math.nan, undefined(_EMPTY), np.zeros(4), 0.0)
        rate, weights = float(cells[above].sum()) / total, np.where(below, evidence.sizes, 0) / total
        gradient = (above - rate) * weights
        variance = evidence.variance(gradient)
        df = None
        if evidence.is_plain:
            size = total
        elif self.method in METHODS:
            size = rate * (1 - rate) / variance if variance else 1 / evidence.covariance(weights, weights)
        else:
            size, df = self._cautious_size(rate, gradient, weights)
        if math.isnan(size):
            return EstimatedProportion(rate, undefined("An interval needs two independent cases."), gradient, 0.0)

        if self.method in METHODS:
            method = self.method
            low, high = proportion_limits(rate, size, level, method)
        else:
            low, high = proportion_limits(rate, size, level, "wilson_brown")
            method = "wilson" if (low, high) == proportion_limits(rate, size, level) else "wilson_brown"
        limits = Limits(low, high, math.sqrt(variance), method if df is None else "wilson_t")
        return EstimatedProportion(rate, limits, gradient, size)

    def _cautious_size(self, rate: float, gradient: Floats, weights: Floats) -> tuple[float, float | None]:
        """The effective size, cut by Student's t for few clusters (Korn and Graubard 1998), and the t's df."""
        evidence, level = self.evidence, self.confidence_level
        units, rows = 1 / evidence.covariance(weights, weights), 1 / evidence.reference_variance(weights)
        scatter, reference = rate * (1 - rate), evidence.reference_variance(gradient)
        if not scatter * reference:  # nothing then says how alike a cluster's rows are, so they count as one
            return min(units, rows), None
        bessel, df = cluster_correction(units, rows) if evidence.is_clustered else (1.0, None)
        rarer_cases = scatter**2 / reference
        size = scatter / cautious_variance(bessel * evidence.variance(gradient), reference, min(units, rarer_cases))
        if df is None:
            return size, None
        # However few the clusters are, each is worth at least one case.
        return max(size * size_factor(level, df), min(size, units)), df

    def _correlation(self, first: EstimatedProportion, second: EstimatedProportion) -> float:
        """Drawn towards 0 where few clusters estimate it."""
        evidence, everyone = self.evidence, np.full(4, 0.5)
        scale = math.sqrt(evidence.variance(first.gradient) * evidence.variance(second.gradient))
        if not scale:
            return 0.0
        doubt = min(evidence.covariance(everyone, everyone) * _TOO_FEW_CLUSTERS, 1) if evidence.is_clustered else 0.0
        return (1 - doubt) * evidence.covariance(first.gradient, second.gradient) / scale

    def _ratio(self, rate: str) -> Limits:
        """On the log scale where each cell has enough cases, and otherwise from the two proportions' own limits."""
        published = self._log_ratio(rate, self.evidence)
        if self.method is not None:
            return published
        tpr, fpr = (self.proportion(*PROPORTIONS[name]) for name in ("tpr", "fpr"))
        smallest = min(each.size * min(each.value, 1 - each.value) for each in (tpr, fpr))
        if self.evidence.is_plain and (smallest >= _ENOUGH_IN_A_CELL - 1e-9 or rate not in _LIKELIHOOD_RATIOS):
            return published
        if reason := tpr.limits.reason or fpr.limits.reason:
            return undefined(reason)
        if rate in _LIKELIHOOD_RATIOS:
            above, below = (self.proportion(*PROPORTIONS[name]) for name in _LIKELIHOOD_RATIOS[rate])
            low, high = ratio_limits(above.interval, below.interval, self._correlation(above, below))
            return Limits(low, high, published.standard_error, "mover")
        return self._log_ratio(rate, self._at_effective_sizes(tpr, fpr))._replace(
            standard_error=published.standard_error
        )

    def _at_effective_sizes(self, tpr: EstimatedProportion, fpr: EstimatedProportion) -> Evidence:
        """As if from plain rows, as many as the two rates' own intervals rest on, but with the rates' correlation."""
        plain = Evidence.of_counts(Counts(*(self.evidence.shares * np.where(IS_POSITIVE, tpr.size, fpr.size))))
        errors = [math.sqrt(plain.variance(each.gradient)) for each in (tpr, fpr)]
        between = self._correlation(tpr, fpr) * math.prod(errors) * np.outer([1, 0, -1, 0], [0, 1, 0, -1])
        return replace(plain, products=plain.products + between + between.T)

    def _log_ratio(self, rate: str, seen: Evidence) -> Limits:
        """Simel et al. (1991) and Woolf (1955)."""
        powers = np.array(_RATIOS[rate])
        used = powers != 0

        def log_variance(evidence: Evidence) -> float:
            if not evidence.shares[used].all():
                return 0.0
            own_class = np.where(IS_POSITIVE, powers[IS_POSITIVE].sum(), powers[~IS_POSITIVE].sum())
            return evidence.variance(powers / np.where(used, evidence.shares, 1) - own_class)

        evidence = seen if log_variance(seen) else seen.padded()
        value, centre = (float(RATES[rate](Counts(*each.shares))) for each in (seen, evidence))
        error = math.sqrt(log_variance(evidence))
        factor = math.exp(min(critical_value(self.confidence_level) * error, 700))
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
        limits = self._ratio(ratio)
        return limits.through(posterior, slope, "logit" if limits.method == "log" else None)

    def _combined(self, rate: str, value: float) -> Limits:
        """Any function of TPR, FPR and the prevalence.

        Each goes to its own limits in turn, and the rate's moves are squared and added (Newcombe 1998).
        """
        names = ("tpr", "fpr", "prevalence") if self.prevalence is None else ("tpr", "fpr")
        parts = [self.proportion(*PROPORTIONS[name]) for name in names]
        if reason := next((part.limits.reason for part in parts if part.limits.reason), None):
            return undefined(reason)

        def moved(index: int, to: float) -> float:
            shares = [part.value for part in parts]
            shares[index] = to
            tpr, fpr, prevalence = shares if self.prevalence is None else (*shares, self.prevalence)
            cells = np.array([tpr, fpr, 1 - tpr, 1 - fpr]) * np.where(IS_POSITIVE, prevalence, 1 - prevalence)
            return float(np.nan_to_num(RATES[rate](Counts(*cells)) - value))

        moves = np.array([[moved(index, limit) for limit in part.limits[:2]] for index, part in enumerate(parts)])
        signs = np.sign(moves[:, 1] - moves[:, 0])
        links = np.array([[1.0 if a is b else self._correlation(a, b) for b in parts] for a in parts])
        links *= np.outer(signs, signs)
        drop, rise = (
            math.sqrt(max(reach @ links @ reach, 0))
            for reach in (moves.min(axis=1, initial=0), moves.max(axis=1, initial=0))
        )

        gradient = np.zeros(4)
        for index, part in enumerate(parts):
            if step := 1e-5 * min(part.value, 1 - part.value):
                slope = (moved(index, part.value + step) - moved(index, part.value - step)) / (2 * step)
                gradient += slope * part.gradient
        lowest, highest = _RANGES.get(rate, (0, 1))
        error = math.sqrt(self.evidence.variance(gradient))
        return Limits(float(max(value - drop, lowest)), float(min(value + rise, highest)), error, "newcombe")
