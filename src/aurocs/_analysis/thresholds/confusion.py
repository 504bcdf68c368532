"""Confusion matrices, and operating points on a curve."""

import math
from dataclasses import InitVar, dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np

from aurocs._base.checks import number, one_of, proportion
from aurocs._base.choices import RATE_ALIASES, RateMethod, RateName, usual_name
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Option, joined
from aurocs._base.results import Estimate, Trackable, lazy, plain
from aurocs._base.table import Table, as_html, table_from_rows, table_of
from aurocs._base.text import amount, percent, rounded
from aurocs._base.types import ColumnLike, Label, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.outcomes.binary import read_predictions
from aurocs._stats.areas.points import counts_at
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.rates import RATES, Counts
from aurocs._stats.tally.tally import Tally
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


class Origin(NamedTuple):
    """The sample behind a matrix, whose counts may be weighted or expected ones."""

    evidence: Evidence | None  # None if the sample's size is unknown
    set_prevalence: float | None = None
    omitted: int = 0


def _rate(name: str) -> lazy[float]:
    def compute(matrix: "Confusion") -> float:
        return float(RATES[name](matrix.counts))

    return lazy(compute)


@dataclass(frozen=True, kw_only=True, repr=False)
class Confusion(Trackable):
    """A confusion matrix and its rates. 0/0 is NaN, and a positive number over 0 is inf.

    Parameters
    ----------
    tp, fp, fn, tn : int or float
        True positives, false positives, false negatives and true negatives. Intervals need whole numbers.
        From a censored outcome they are estimated shares that add up to 1.

    Attributes
    ----------
    tpr, fnr : float
        The shares of the positives that are flagged, and that are not.
    fpr, tnr : float
        The shares of the negatives that are flagged, and that are not.
    ppv, fdr : float
        The shares of the flagged that are positive, and that are negative.
    npv, false_omission_rate : float
        The shares of the unflagged that are negative, and that are positive.
    accuracy, balanced_accuracy : float
        The share of all decisions that are right, and the mean of the TPR and the TNR.
    mcc, f1, kappa, youden : float
        Matthews's correlation, the F1 score, Cohen's kappa, and Youden's index, which is TPR less FPR.
    lr_positive, lr_negative, diagnostic_odds_ratio : float
        The likelihood ratios TPR/FPR and FNR/TNR, and the first over the second.
    prevalence, flag_rate, lift : float
        The share of all cases that are positive, the share that are flagged, and the PPV over the prevalence.
    sensitivity, specificity, precision, recall : float
        Other names for `tpr`, `tnr`, `ppv` and `tpr`.
    omitted : int
        The rows that ``missing="omit"`` left out.

    Raises
    ------
    InputError
        If a count is negative or not a finite number, or all are 0.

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
    omitted: int = field(init=False, compare=False)
    _origin: Origin = field(init=False, compare=False)
    # Not a field, so that `dataclasses.replace` with other counts does not keep the old sample.
    _drawn_from: InitVar[Origin | None] = None

    tracked = ("tp", "fp", "fn", "tn", *RATES)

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
    sensitivity = _rate("tpr")
    specificity = _rate("tnr")
    precision = _rate("ppv")
    recall = _rate("tpr")

    def __post_init__(self, _drawn_from: Origin | None) -> None:
        counts = _checked(self.counts)
        origin = _drawn_from or _own_origin(counts)
        for name, cell in counts._asdict().items():
            object.__setattr__(self, name, cell)
        object.__setattr__(self, "omitted", origin.omitted)
        object.__setattr__(self, "_origin", origin)

    @property
    def counts(self) -> Counts:
        return Counts(self.tp, self.fp, self.fn, self.tn)

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def set_prevalence(self) -> float | None:
        return self._origin.set_prevalence

    @property
    def holds_shares(self) -> bool:
        return self._origin.evidence is not None and self._origin.evidence.is_censored

    def with_prevalence(self, prevalence: float) -> Self:
        """Give the matrix that Bayes' rule expects in a population with another base rate.

        Parameters
        ----------
        prevalence : float
            The share of positives in that population, between 0 and 1.

        Returns
        -------
        Confusion
            With the same total, TPR and FPR. Its intervals still rest on the real sample.

        Raises
        ------
        UndefinedROCError
            If the matrix holds only one class.
        """
        prevalence = proportion("prevalence", prevalence)
        if math.isnan(self.youden):
            raise UndefinedROCError("Bayes' rule needs TPR and FPR, but the matrix holds only one class.")
        expected = self.counts.at_prevalence(prevalence)
        return replace(self, **expected._asdict(), _drawn_from=self._origin._replace(set_prevalence=prevalence))

    def interval(
        self,
        rate: RateName,
        *,
        confidence_level: float = 0.95,
        method: RateMethod | Literal["log", "logit"] | None = None,
    ) -> Estimate:
        """Give the confidence interval of one rate.

        Parameters
        ----------
        rate : str
            The name of the rate's attribute, such as "tpr" or "lr_positive".
        confidence_level : float, default 0.95
        method : {"wilson", "clopper_pearson", "log", "logit"}, optional
            The first two are for a proportion, "log" for a likelihood ratio or the odds ratio, and "logit" for a
            predictive value at a set prevalence. Each is given as published. By default it is the usual one where
            that holds, and elsewhere one that does, which the result names.

        Returns
        -------
        Estimate

        Raises
        ------
        InputError
            If the counts were given as fractions, or `method` does not suit the rate.

        References
        ----------
        Wilson (1927).
        Clopper and Pearson (1934).
        Simel, Samsa and Matchar (1991).
        Woolf (1955).
        Newcombe (1998).
        Mercaldo, Lau and Zhou (2007).
        Brown, Cai and DasGupta (2001).
        """
        one_of("rate", rate, [*RATES, *RATE_ALIASES])
        level = proportion("confidence_level", confidence_level)
        evidence = self._origin.evidence
        if evidence is None:
            raise InputError(
                "These counts are not whole numbers, so the sample size behind them is unknown. "
                "For weighted rows, use confusion(labels, predictions, weights=...)."
            )
        if method is not None:
            one_of("method", method, (*rate_intervals.METHODS, *rate_intervals.RATIO_METHODS))
        limits = rate_intervals.RateIntervals(evidence, self._origin.set_prevalence, level, method).limits(
            usual_name(rate)
        )
        return Estimate(value=getattr(self, rate), confidence_level=level, **limits._asdict())

    def table(self, *, confidence_level: float = 0.95, method: RateMethod | None = None) -> Table:
        """List every rate with its interval.

        Parameters
        ----------
        confidence_level : float, default 0.95
        method : {"wilson", "clopper_pearson"}, optional
            For the rates that are proportions. By default as in `interval`.

        Returns
        -------
        Table
            Columns: `rate`, `value`, `low`, `high`, `standard_error`, `method`, and the `reason` for limits that
            are NaN, as when the counts were given as fractions.
        """
        if method is not None:
            one_of("method", method, rate_intervals.METHODS)
        return table_from_rows([self._row(rate, confidence_level, method) for rate in RATES])

    def _row(self, rate: Any, confidence_level: float, method: RateMethod | None) -> dict[str, Any]:
        limits: Estimate | rate_intervals.Limits
        if self._origin.evidence is None:
            limits = rate_intervals.undefined("The counts are not whole numbers, so the sample size is unknown.")
        elif rate_intervals.is_proportion(rate, self._origin.set_prevalence):
            limits = self.interval(rate, confidence_level=confidence_level, method=method)
        else:
            limits = self.interval(rate, confidence_level=confidence_level)
        return {
            "rate": rate,
            "value": getattr(self, rate),
            "low": limits.low,
            "high": limits.high,
            "standard_error": limits.standard_error,
            "method": limits.method,
            "reason": limits.reason or "",
        }

    def bayes(self) -> Table:
        """Lay out Bayes' rule, from the prior to the posteriors.

        Returns
        -------
        Table
            Columns: `term`, `meaning`, `rate` (the attribute's name), `value`. In the terms, D is a
            positive case, ND a negative one, and E a flag.
        """
        terms, meanings = zip(*_BAYES.values(), strict=True)
        return table_of(term=terms, meaning=meanings, rate=_BAYES, value=[getattr(self, rate) for rate in _BAYES])

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the matrix, with each count's share of its true class.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default on a new figure.

        Returns
        -------
        matplotlib Axes
        """
        from aurocs._draw.matrix import draw_matrix

        counts = [[self.tp, self.fn], [self.fp, self.tn]]
        shares = [[self.tpr, self.fnr], [self.fpr, self.tnr]]
        rule = self.rule if isinstance(self, OperatingPoint) else ""
        if self.holds_shares:
            rule += "; cells are estimated shares"
        return draw_matrix(counts, shares, rule, ax)

    def to_dict(self) -> dict[str, Any]:
        """Give the matrix as plain Python values, at full precision.

        Returns
        -------
        dict
            The counts, `omitted`, and every rate.
        """
        return {**super().to_dict(), **{rate: plain(getattr(self, rate)) for rate in RATES}}

    def _summary(self) -> str:
        shown = percent if self.holds_shares else amount
        counts = ", ".join(f"{name.upper()} {shown(cell)}" for name, cell in self.counts._asdict().items())
        if self.holds_shares:
            counts += ", estimated under censoring"
        summary = f"{counts}; TPR {rounded(self.tpr)}, FPR {rounded(self.fpr)}, PPV {rounded(self.ppv)}"
        if self.omitted:
            summary += f"; {self.omitted:,} omitted"
        return summary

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
        The score at which cases start to be flagged. An infinite one flags nobody, unless a score is that infinite too.
    rule : str
        Which cases are flagged, such as ``score >= 0.22`` or ``grade in {C, D, E}``.
    tied_thresholds : tuple
        If the threshold was chosen as the best, every equally good one. That which flags the fewest comes first.
    """

    threshold: Any
    rule: str
    tied_thresholds: tuple[Any, ...] = ()
    _costs: tuple[float, float] | None = None

    @property
    def cost(self) -> float | None:
        """The expected cost of a case, if the threshold was chosen by costs."""
        if self._costs is None:
            return None
        total = sum(self.counts)
        return float(np.dot(self._costs, [self.fp / total, self.fn / total]))

    def to_dict(self) -> dict[str, Any]:
        """Give the point as plain Python values, at full precision.

        Returns
        -------
        dict
            The rule, the thresholds, the counts, every rate and the cost.
        """
        return {"rule": self.rule, "threshold": plain(self.threshold), **super().to_dict(), "cost": self.cost}

    def _summary(self) -> str:
        return f"{self.rule}: {super()._summary()}"


def confusion(
    labels: ColumnLike,
    predictions: ColumnLike,
    *,
    data: TableLike | None = None,
    positive: Label | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    ignore: Label | None = None,
    flatten: bool = False,
) -> Confusion:
    """Count a classifier's decisions against the true labels.

    Parameters
    ----------
    labels : list, array, series or tensor of shape (n,)
        Each case's true class.
    predictions : list, array, series or tensor of shape (n,)
        Each case's predicted label, or booleans that mean "flagged".
    data, positive, weights, counts, clusters, missing, ignore, flatten
        As for `roc`.

    Returns
    -------
    Confusion
        Its intervals allow for the weights and the clusters.

    Raises
    ------
    InputError
        If a prediction is neither a label nor a boolean, or for any input that `roc` calls malformed.

    Examples
    --------
    >>> confusion(["ill", "ill", "well", "well"], ["ill", "well", "well", "well"], positive="ill").tpr
    0.5
    """
    options = RowOptions.of_call(locals())
    sample = read_predictions(labels, predictions, options)
    return matrix_of_decisions(tally_rows(sample.positive, sample.scores[0], sample.design), sum(sample.omitted))


def matrix_of_decisions(tally: Tally, omitted: int) -> Confusion:
    """From the tally of a score that is 1 for the flagged rows, and 0 for the others."""
    point = int(np.count_nonzero(tally.scores))
    origin = Origin(Evidence.of_point(tally, point), omitted=omitted)
    return Confusion(**counts_at(tally, point)._asdict(), _drawn_from=origin)


def shown_cells(tally: Tally, counts: Counts) -> Counts:
    """Under censoring a cell is an estimate, and no number of people, so it is given as a share of the matrix."""
    if tally.censoring is None:
        return counts
    return Counts(*(cell / sum(counts) for cell in counts))


def _checked(given: Counts) -> Counts:
    cells: list[float] = []
    for name, cell in given._asdict().items():
        value = number(name, cell, 0)
        cells.append(int(cell) if isinstance(cell, Integral) else value)
    if not 0 < sum(map(float, cells)) < math.inf:
        names = joined(map(Option, ("tp", "fp", "fn")), ", ")
        raise InputError(names, " and ", Option("tn"), " must add up to a finite number above 0.")
    return Counts(*cells)


def _own_origin(counts: Counts) -> Origin:
    """Whole counts are their own sample."""
    if all(cell == int(cell) for cell in counts):
        return Origin(Evidence.of_counts(counts))
    return Origin(None)


def priced(point: OperatingPoint, cost_fp: float, cost_fn: float) -> OperatingPoint:
    return replace(point, _costs=(cost_fp, cost_fn), _drawn_from=point.origin)
