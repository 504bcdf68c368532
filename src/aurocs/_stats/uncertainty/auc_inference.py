"""Intervals and tests for one AUC."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple, get_args

from aurocs._base.checks import one_of
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword, Message, Phrase
from aurocs._base.results import Estimate, HypothesisTest
from aurocs._base.types import Alternative, Direction
from aurocs._stats.areas import pairs
from aurocs._stats.areas.bounds import auc_bounds
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.design_effects import independent_rows
from aurocs._stats.uncertainty.distributions import logit_limits, quantile, wald_reason, wald_test
from aurocs._stats.uncertainty.mover import Marginal
from aurocs._stats.uncertainty.variance import auc_variance, design_effect, effective_rows, effective_sizes, placements
from aurocs._stats.uncertainty.variance import variance as variance_of_terms

METHODS: tuple[str, ...] = get_args(AUCMethod)
_SCORE_METHODS = ("score", "score_t", "newcombe")
ENOUGH_EVIDENCE = 5
_MOST_ROUNDS = 50


class AUCVariance(NamedTuple):
    """All that inference on one AUC needs."""

    auc: float
    variance: float
    positives: float  # effective sizes
    negatives: float
    is_censored: bool = False
    rows: tuple[float, float] | None = None  # with clusters, the effective sizes were every row independent
    slack: float = 0.0  # of a bounded curve, how far the exact AUC may lie from this one
    overlap: float = 1.0  # of a concordance, the factor on the model's variance for rows that are on both sides
    design_effect: float = 1.0  # of the clusters, on the variance

    @classmethod
    def of(cls, tally: Tally, auc: float | None = None, variance: float | None = None) -> "AUCVariance":
        """The tally's own AUC and variance may be given, if they are known already."""
        auc = pairs.auc(tally) if auc is None else auc
        rows, effect, slack = None, 1.0, 0.0
        if tally.clusters is not None:
            terms = placements(tally, auc)
            variance = variance_of_terms(tally, terms) if variance is None else variance
            rows, effect = effective_rows(tally), design_effect(tally, terms, variance)
        elif variance is None:
            variance = auc_variance(tally, auc)
        if tally.form == "bounded":
            least, most = auc_bounds(tally, auc)
            slack = max(auc - least, most - auc)
        is_censored = tally.censoring is not None
        return cls(auc, variance, *effective_sizes(tally), is_censored, rows, slack, design_effect=effect)

    @classmethod
    def on_design_of(cls, tally: Tally, auc: float, variance: float) -> "AUCVariance":
        """For an area and a variance that were found some other way, on this tally's rows."""
        return cls.of(tally)._replace(auc=auc, variance=variance)

    @property
    def smaller_class(self) -> float:
        return min(self.positives, self.negatives)

    @property
    def evidence(self) -> float:
        """How much the data can say about the variance."""
        return self.smaller_class * self.auc * (1 - self.auc)

    @property
    def is_small(self) -> bool:
        """Whether DeLong's interval cannot be relied on."""
        return self.evidence < ENOUGH_EVIDENCE or not self.variance > 0

    @property
    def cluster_df(self) -> float | None:
        """Student's degrees of freedom for what clusters add to the doubt about the variance. None if nothing."""
        if self.rows is None:
            return None
        doubt = max(
            1 / max(clusters - 1, 1) * (1 - clusters / rows)
            for clusters, rows in zip((self.positives, self.negatives), self.rows, strict=True)
        )
        return 1 / doubt if doubt > 1e-9 else None

    def model_variance(self, auc: float) -> float:
        """Newcombe's (2006) variance, were this the true AUC."""
        return auc * (1 - auc) * self.pair_factor(auc)

    def pair_factor(self, auc: float) -> float:
        """Newcombe's variance over that of a single pair. It is the same at ``1 - auc``."""
        m, n = self.positives, self.negatives
        return self.overlap * (1 + ((m + n) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / (m * n)

    def scale(self, method: str) -> float:
        """The factor on the model's variance."""
        if method == "newcombe" and self.is_censored:
            raise InputError(
                "Newcombe's variance comes from a model that has no censoring. Use ", Keyword("method", "score"), "."
            )
        if method == "newcombe" or self.auc in (0, 1) or math.isnan(self.variance):
            return 1.0
        return scale_of(self.variance / self.model_variance(self.auc), self.evidence)


def scale_of(ratio: float, evidence: float) -> float:
    """From a sample's variance over the model's: a larger one is believed at once, and a smaller one slowly."""
    return max(ratio, (evidence * ratio + ENOUGH_EVIDENCE) / (evidence + ENOUGH_EVIDENCE))


def check_method(method: str | None) -> None:
    if method is not None:
        one_of("method", method, METHODS)


def reported_method(method: str, is_censored: bool) -> str:
    """What a result calls its method. Under censoring, influence values take the place of DeLong's placements."""
    return "influence" if is_censored and method == "delong" else method


def chosen_method(sample: AUCVariance, method: str | None) -> str:
    """The method that was named, or else the one that holds for this sample."""
    if method is not None:
        return one_of("method", method, METHODS)
    return score_method(sample) if sample.is_small else "delong"


def score_method(sample: AUCVariance) -> str:
    # Without a variance nothing says how alike a cluster's rows are, and "score" counts them as one case.
    return "score_t" if sample.cluster_df is not None and sample.variance > 0 and 0 < sample.auc < 1 else "score"


def method_name(sample: AUCVariance, method: str | None) -> str:
    """What `interval` will call its method."""
    return reported_method(chosen_method(sample, method), sample.is_censored)


def _score_model(sample: AUCVariance, method: str) -> tuple[AUCVariance, float, float | None]:
    """The sample whose sizes enter Newcombe's variance, the factor on that, and the degrees of freedom."""
    if method != "score_t":
        return sample, sample.scale(method), None
    assert sample.rows is not None
    sizes = independent_rows((sample.positives, sample.negatives), sample.rows, sample.design_effect)
    by_rows = AUCVariance(sample.auc, sample.variance, *sizes, overlap=sample.overlap)
    return by_rows, by_rows.scale(method), sample.cluster_df


def _lower_root(model: AUCVariance, auc: float, reach: float) -> float:
    """The t under the AUC at which ``(auc - t)² = reach * model_variance(t)``.

    That is Wilson's quadratic at a size that changes slowly with t, so a few rounds of it settle.
    """
    if auc == 0:
        return 0.0
    root = auc
    for _ in range(_MOST_ROUNDS):
        k = reach * model.pair_factor(root)
        previous, root = root, 2 * auc * auc / (2 * auc + k + math.sqrt(k * k + 4 * k * auc * (1 - auc)))
        if abs(root - previous) <= 1e-15 * root:
            break
    return root


def _limits(sample: AUCVariance, method: str, tail: float, df: float | None = None) -> tuple[float, float]:
    auc = sample.auc
    if sample.slack:
        low, high = _limits(sample._replace(slack=0.0), method, tail, df)
        return max(low - sample.slack, 0.0), min(high + sample.slack, 1.0)
    if method in _SCORE_METHODS:
        model, scale, own_df = _score_model(sample, method)
        df = min((each for each in (df, own_df) if each is not None), default=None)
        reach = min(abs(quantile(tail, df)), 1e50) ** 2 * scale
        return min(_lower_root(model, auc, reach), auc), max(1 - _lower_root(model, 1 - auc, reach), auc)
    half = -quantile(tail, None) * math.sqrt(sample.variance)
    if not half > 0:
        return auc - half, auc + half
    if method == "delong" or auc in (0, 1):  # very uneven weights can round an AUC to where it has no logit
        return max(auc - half, 0.0), min(auc + half, 1.0)
    return logit_limits(auc, half)


def limits(sample: AUCVariance, confidence_level: float, method: str | None) -> tuple[float, float]:
    return _limits(sample, chosen_method(sample, method), (1 - confidence_level) / 2)


def marginal(sample: AUCVariance, df: float | None = None) -> Marginal:
    """The score interval at any level, as one side of a difference. `df` is the variance's, if it has few."""
    return Marginal(sample.auc, partial(_limits, sample, score_method(sample), df=df))


def interval(sample: AUCVariance, confidence_level: float, method: str | None) -> Estimate:
    low, high = limits(sample, confidence_level, method)
    error = math.sqrt(sample.variance)
    return Estimate(
        value=sample.auc,
        low=low,
        high=high,
        standard_error=error,
        confidence_level=confidence_level,
        method=method_name(sample, method),
        reason=wald_reason(error) if math.isnan(low) else None,
    )


def as_gini(auc: Estimate) -> Estimate:
    return replace(
        auc, value=2 * auc.value - 1, low=2 * auc.low - 1, high=2 * auc.high - 1, standard_error=2 * auc.standard_error
    )


def null_test(sample: AUCVariance, null: float, alternative: Alternative, method: str | None) -> HypothesisTest:
    """The test that inverts the same method's interval."""
    name, auc = chosen_method(sample, method), sample.auc
    null += min(max(auc - null, -sample.slack), sample.slack)  # towards the AUC, by as much as the limits widen
    gap, error, df = auc - null, math.sqrt(sample.variance), None
    if name in _SCORE_METHODS:
        model, scale, df = _score_model(sample, name)
        error = math.sqrt(scale * model.model_variance(null))
    elif name == "logit" and error > 0 and 0 < auc < 1:
        gap, error = math.log(auc / (1 - auc) * (1 - null) / null), error / (auc * (1 - auc))
    statistic, p = wald_test(gap, error, alternative, df=df)
    return HypothesisTest(
        statistic=statistic,
        p_value=p,
        alternative=alternative,
        method=method_name(sample, method),
        degrees_of_freedom=df,
        reason=wald_reason(error) if math.isnan(p) else None,
    )


def warn_if_backwards(sample: AUCVariance, name: str, direction: Direction) -> None:
    if limits(sample, 0.95, None)[1] < 0.5:
        other = "lower" if direction == "higher" else "higher"
        warn(
            f"The AUC of {name} is {sample.auc:.3f}, and its whole interval is under one half, so it ranks backwards.",
            ADVICE,
            f" If {other} scores mean positive, ",
            Phrase(f"turn_{other}", Message("pass ", Keyword("direction", other))),
            "; otherwise check ",
            Keyword("positive"),
            ".",
        )
