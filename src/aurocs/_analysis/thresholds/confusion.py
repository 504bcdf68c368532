"""Confusion matrices, and operating points on a curve."""

import math
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from aurocs._base.checks import number, one_of, proportion
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.results import Estimate, Result, lazy, plain
from aurocs._base.table import Table, as_html, table_from_rows, table_of
from aurocs._base.text import amount, rounded
from aurocs._base.types import ColumnLike, Missing
from aurocs._inputs.predictions import read_predictions
from aurocs._stats.areas.points import counts_at
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.uncertainty import rate_intervals
from aurocs._stats.uncertainty.evidence import Evidence

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BAYES = {
    "prevalence": ("P(D)", "prior: a case is positive"),
    "tpr": ("P(E|D)", "likelihood: a positive is flagged"),
    "fpr": ("P(E|ND)", "likelihood: a negative is flagged"),
    "flag_rate": ("P(E)", "evidence: a case is flagged"),
    "ppv": ("P(D|E)", "posterior: a flagged case is positive"),
    "false_omission_rate": ("P(D|not E)", "posterior: an unflagged case is positive"),
    "lift": ("P(D|E)/P(D)", "lift: the posterior over the prior"),
}


def _rate(name: str) -> lazy[float]:
    def compute(matrix: "Confusion") -> float:
        return float(RATES[name](matrix._counts))

    compute.__name__ = name
    return lazy(compute)


@dataclass(frozen=True, kw_only=True, repr=False)
class Confusion(Result):
    """A confusion matrix and its rates. 0/0 is NaN, and a positive number over 0 is inf.

    Attributes
    ----------
    tp, fp, fn, tn : int or float
        True positives, false positives, false negatives and true negatives.
    tpr, fnr, fpr, tnr : float
        The shares of the positives, and of the negatives, that are flagged and not flagged.
    ppv, fdr, false_omission_rate, npv : float
        The shares of the flagged, and of the unflagged, that are positive and negative.
    mcc, accuracy, balanced_accuracy, f1, kappa, youden : float
        Summaries of the whole matrix.
    lr_positive, lr_negative, diagnostic_odds_ratio : float
        TPR/FPR, FNR/TNR, and the first over the second.
    prevalence, flag_rate, lift : float
        P(D), P(E) and P(D|E)/P(D), where D is a positive case and E a flagged one.
    omitted : int
        The rows that ``missing="omit"`` left out.

    Examples
    --------
    >>> test = Confusion(tp=90, fn=10, fp=50, tn=950)
    >>> test.tpr, test.fpr
    (0.9, 0.05)
    >>> round(test.with_prevalence(0.001).ppv, 4)
    0.0177
    """

    tp: float
    fp: float
    fn: float
    tn: float
    omitted: int = field(default=0, init=False, compare=False)
    _evidence: Evidence | None = field(default=None, init=False, compare=False)
    _set_prevalence: float | None = field(default=None, init=False, compare=False)

    tpr = _rate("tpr")
    fpr = _rate("fpr")
    tnr = _rate("tnr")
    fnr = _rate("fnr")
    ppv = _rate("ppv")
    npv = _rate("npv")
    fdr = _rate("fdr")
    false_omission_rate = _rate("false_omission_rate")
    mcc = _rate("mcc")
    accuracy = _rate("accuracy")
    balanced_accuracy = _rate("balanced_accuracy")
    f1 = _rate("f1")
    kappa = _rate("kappa")
    youden = _rate("youden")
    lr_positive = _rate("lr_positive")
    lr_negative = _rate("lr_negative")
    diagnostic_odds_ratio = _rate("diagnostic_odds_ratio")
    prevalence = _rate("prevalence")
    flag_rate = _rate("flag_rate")
    lift = _rate("lift")

    def __post_init__(self) -> None:
        for name, given in self._counts._asdict().items():
            value = number(name, given, 0)
            self.__dict__[name] = int(given) if isinstance(given, Integral) else value
        if not 0 < sum(map(float, self._counts)) < math.inf:
            raise InputError("tp, fp, fn and tn must add up to a finite number above 0.")
        if all(cell == int(cell) for cell in self._counts):
            self.__dict__["_evidence"] = Evidence.of_counts(self._counts)

    @property
    def _counts(self) -> Counts:
        return Counts(self.tp, self.fp, self.fn, self.tn)

    def _sampled(self, evidence: Evidence | None, set_prevalence: float | None, omitted: int) -> Self:
        """Finish a new matrix whose counts are not the sample behind its intervals."""
        self.__dict__.update(_evidence=evidence, _set_prevalence=set_prevalence, omitted=omitted)
        return self

    def with_prevalence(self, prevalence: float) -> Self:
        """The matrix that Bayes' rule expects in a population with this base rate, at the same sample size.

        TPR and FPR stay as they are, and intervals still rest on the real sample.
        """
        prevalence = proportion("prevalence", prevalence)
        if math.isnan(self.youden):
            raise UndefinedROCError("Bayes' rule needs TPR and FPR, but the matrix holds only one class.")
        expected = self._counts.at_prevalence(prevalence)._asdict()
        return replace(self, **expected)._sampled(self._evidence, prevalence, self.omitted)

    def interval(self, rate: str, *, confidence_level: float = 0.95, method: str | None = None) -> Estimate:
        """The confidence interval of one rate, given by its attribute's name.

        For a proportion, `method` is "wilson" (the default) or "clopper_pearson". Every other rate has
        one method, which the result names.
        """
        one_of("rate", rate, RATES)
        level = proportion("confidence_level", confidence_level)
        if self._evidence is None:
            raise InputError(
                "These counts are not whole numbers, so the sample size behind them is unknown. "
                "For weighted rows, use confusion(labels, predictions, weights=...)."
            )
        method = None if method is None else one_of("method", method, rate_intervals.METHODS)
        limits = rate_intervals.RateIntervals(self._evidence, self._set_prevalence, level, method).limits(rate)
        return Estimate(value=getattr(self, rate), confidence_level=level, **limits._asdict())

    def table(self, *, confidence_level: float = 0.95, method: str | None = None) -> Table:
        """Every rate with its interval. `method` applies to the proportions.

        Columns: `rate`, `value`, `low`, `high`, `standard_error`, `method`.
        """

        def row(rate: str) -> dict[str, Any]:
            limits: Any = rate_intervals.UNDEFINED
            if self._evidence is not None:
                takes_method = rate_intervals.is_proportion(rate, self._set_prevalence)
                limits = self.interval(rate, confidence_level=confidence_level, method=method if takes_method else None)
            shown = {name: getattr(limits, name) for name in rate_intervals.Limits._fields}
            return {"rate": rate, "value": getattr(self, rate), **shown}

        return table_from_rows([row(rate) for rate in RATES])

    def bayes(self) -> Table:
        """Bayes' rule, from the prior to the posteriors. D is a positive case, ND a negative, E a flag.

        Columns: `term`, `meaning`, `rate` (the attribute's name), `value`.
        """
        terms, meanings = zip(*_BAYES.values(), strict=True)
        return table_of(term=terms, meaning=meanings, rate=_BAYES, value=[getattr(self, rate) for rate in _BAYES])

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the matrix, with each count's share of its true class."""
        from aurocs._draw.matrix import draw_matrix

        counts, shares = ([[self.tp, self.fn], [self.fp, self.tn]], [[self.tpr, self.fnr], [self.fpr, self.tnr]])
        return draw_matrix(counts, shares, getattr(self, "rule", ""), ax)

    def to_dict(self) -> dict[str, Any]:
        """The counts and every rate."""
        return {**super().to_dict(), **{rate: plain(getattr(self, rate)) for rate in RATES}}

    def _summary(self) -> str:
        counts = ", ".join(f"{name.upper()} {amount(cell)}" for name, cell in self._counts._asdict().items())
        rates = ", ".join(f"{name.upper()} {rounded(getattr(self, name))}" for name in ("tpr", "fpr", "ppv"))
        return f"{counts}; {rates}" + (f"; {self.omitted:,} omitted" if self.omitted else "")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


@dataclass(frozen=True, kw_only=True, repr=False)
class OperatingPoint(Confusion):
    """The confusion matrix of one threshold.

    Attributes
    ----------
    threshold : float, int or grade
        An infinite threshold flags nobody, unless a score is that infinite too.
    rule : str
        Which cases are flagged, such as ``score >= 0.22`` or ``grade in {C, D, E}``.
    tied_thresholds : tuple
        From `best_threshold`, every equally good threshold, the one that flags fewest first.
    cost : float or None
        From `best_threshold` with costs, the expected cost of a case.
    """

    threshold: Any
    rule: str
    tied_thresholds: tuple[Any, ...] = ()
    _costs: tuple[float, float] | None = None

    @property
    def cost(self) -> float | None:
        if self._costs is None:
            return None
        return float(np.dot(self._costs, [self.fp / sum(self._counts), self.fn / sum(self._counts)]))

    def _priced(self, cost_fp: float, cost_fn: float) -> Self:
        return replace(self, _costs=(cost_fp, cost_fn))._sampled(self._evidence, self._set_prevalence, self.omitted)

    def to_dict(self) -> dict[str, Any]:
        """The rule, the counts and every rate."""
        return {"rule": self.rule, "threshold": plain(self.threshold), **super().to_dict(), "cost": self.cost}

    def _summary(self) -> str:
        return f"{self.rule}: {super()._summary()}"


def confusion(
    labels: ColumnLike,
    predictions: ColumnLike,
    *,
    data: Any = None,
    positive: Any = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
) -> Confusion:
    """Count a classifier's decisions against the true labels.

    Predictions are labels, or booleans that mean "flagged". The other arguments are those of `roc`.

    Examples
    --------
    >>> confusion(["ill", "ill", "well", "well"], ["ill", "well", "well", "well"], positive="ill").tpr
    0.5
    """
    sample = read_predictions(labels, predictions, data, positive, weights, counts, clusters, missing)
    tally = tally_rows(sample.positive, sample.scores[0], sample.design)
    point = int(np.count_nonzero(tally.scores))
    matrix = Confusion(**counts_at(tally, point)._asdict())
    return matrix._sampled(Evidence.of_point(tally, point), None, sum(sample.omitted))


def has_intervals(matrix: Confusion) -> bool:
    return matrix._evidence is not None  # noqa: SLF001


def set_prevalence_of(matrix: Confusion) -> float | None:
    return matrix._set_prevalence  # noqa: SLF001


def priced(point: OperatingPoint, cost_fp: float, cost_fn: float) -> OperatingPoint:
    return point._priced(cost_fp, cost_fn)  # noqa: SLF001
