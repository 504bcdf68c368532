"""Two tests on the same cases, each at its own cut-off."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

import numpy as np

from aurocs._analysis.comparison.difference import Difference, Hypothesis
from aurocs._analysis.studies.rate_tests import DifferenceMethod, RateTests
from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint, matrix_of_decisions
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of, refuse_given
from aurocs._base.choices import RATE_ALIASES, RateName, usual_name
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.results import Named, Savable, lazy
from aurocs._base.table import Table, as_html, records, table_from_rows, table_of
from aurocs._base.text import level, printable
from aurocs._base.types import (
    Alternative,
    ColumnLike,
    Direction,
    Flags,
    Labels,
    Missing,
    TableLike,
    Threshold,
    ThresholdsByScore,
)
from aurocs._draw.chart import Forest, ForestSeries
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.models import ScoreArgument, declared_probabilities, listed, named_models, thresholds_by_score
from aurocs._inputs.outcomes.binary import Predicted
from aurocs._inputs.read import read_sample
from aurocs._inputs.renaming import labels_of_scores
from aurocs._inputs.rows import read_rows
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import require_probabilities
from aurocs._stats.studies.paired_cells import IS_POSITIVE, PairedCells
from aurocs._stats.studies.paired_rates import LIKELIHOOD_RATIOS
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.rates import PROPORTIONS, divide

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TableMethod: TypeAlias = Literal["tango", "exact", "wald"]

_PROPORTIONS = tuple(rate for rate in (*RATE_ALIASES, *PROPORTIONS) if rate != "prevalence")
_REPORTED: dict[RateName, str] = {"tpr": "Sensitivity", "tnr": "Specificity", "ppv": "PPV", "npv": "NPV"}
_LEAST_SHARE = 1e-100  # its square must still be a float
_FLAGGED_BY = ("both", "first only", "second only", "neither")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DecisionComparison(Savable):
    """The outcome of `compare_decisions`. Differences are first minus second, and ratios first over second.

    Attributes
    ----------
    first, second : str
        The tests' names.
    matrices : mapping of name to Confusion
        Each test's counts and rates on the rows that are complete on both. With thresholds, an `OperatingPoint`.
    omitted : int
        The rows that ``missing="omit"`` left out of both.
    method : str or None
        The method that was named for the differences in `tests`.
    alternative : {"two-sided", "greater", "less"}
        The side on which the tests of the differences reject. "greater" looks for a first rate above the second.
    margin : float
        The margin of non-inferiority, or 0.
    confidence_level : float
        The level of the intervals.
    """

    first: str
    second: str
    matrices: Named[Confusion]
    omitted: int
    method: TableMethod | None = None
    alternative: Alternative = "two-sided"
    margin: float = 0.0
    confidence_level: float = 0.95
    _cells: PairedCells
    _variable_labels: Mapping[str, str] = field(default_factory=dict)

    @lazy
    def tests(self) -> Table:
        """The `table` for the options of `compare_decisions`, which is what `save` writes."""
        return self.table(
            method=self.method, alternative=self.alternative, margin=self.margin, confidence_level=self.confidence_level
        )

    @property
    def rules(self) -> list[str]:
        # Each test's rule, or its name if it was given as decisions.
        return [matrix.rule if isinstance(matrix, OperatingPoint) else name for name, matrix in self.matrices.items()]

    @property
    def has_plain_rows(self) -> bool:
        return self._cells.is_plain

    def _tests(self, alternative: Alternative, margin: float, confidence_level: float) -> RateTests:
        return RateTests(
            self._cells, (self.first, self.second), Hypothesis.checked(alternative, margin, confidence_level)
        )

    def difference(
        self,
        rate: RateName,
        *,
        method: DifferenceMethod | None = None,
        alternative: Alternative = "two-sided",
        margin: float = 0.0,
        confidence_level: float = 0.95,
    ) -> Difference:
        """Test the first test's rate minus the second's.

        Parameters
        ----------
        rate : str
            A proportion of `Confusion`, such as "sensitivity", "specificity", "ppv", "npv" or "flag_rate".
        method : {"tango", "exact", "kosinski", "leisenring", "wald"}, optional
            By default "tango", which is McNemar's test with Tango's interval, and for predictive values
            "kosinski", or "adjusted_wald" where the tests disagree on under ten cases of a class.
            "exact" (McNemar's, by the binomial) and "leisenring" are the other tests of these
            two kinds, and give no interval. "wald" is for either kind, in large samples.
        alternative, margin, confidence_level
            As for `compare`.

        Returns
        -------
        Difference
            Its `statistic` is a z, whose square is the chi-square that other tools print.

        Raises
        ------
        InputError
            If the method does not suit the rate, the margin or the study's design.

        References
        ----------
        McNemar (1947).
        Tango (1998).
        Kosinski (2013).
        Leisenring, Alonzo and Pepe (2000).
        """
        if rate in LIKELIHOOD_RATIOS:
            raise InputError(f"Likelihood ratios are compared by their ratio. Use ratio({rate!r}).")
        known = usual_name(one_of("rate", rate, _PROPORTIONS))
        return self._tests(alternative, margin, confidence_level).difference(known, method)

    def ratio(
        self, rate: RateName, *, alternative: Alternative = "two-sided", confidence_level: float = 0.95
    ) -> Difference:
        """Test the first test's rate over the second's against 1, on the scale of logarithms.

        Parameters
        ----------
        rate : str
            As for `difference`, or "lr_positive" or "lr_negative".
        alternative, confidence_level
            As for `compare`.

        Returns
        -------
        Difference
            Its `value` is the ratio. The standard error of the logarithm is ``standard_error / value``. With few
            cases the `method` is "adjusted_log", and a count of 0 or a rate over under 15 cases gives NaN
            limits with a `reason`.

        Raises
        ------
        InputError
            If there is no such rate.
        """
        known = usual_name(one_of("rate", rate, (*_PROPORTIONS, *LIKELIHOOD_RATIOS)))
        return self._tests(alternative, 0.0, confidence_level).ratio(known)

    def table(
        self,
        *,
        method: TableMethod | None = None,
        alternative: Alternative = "two-sided",
        margin: float = 0.0,
        confidence_level: float = 0.95,
    ) -> Table:
        """Give the differences and ratios of sensitivity, specificity and predictive values, and likelihood ratios.

        Parameters
        ----------
        method : {"tango", "exact", "wald"}, optional
            For the differences in sensitivity and specificity.
        alternative, margin
            As for `difference`. The ratios stay two-sided.
        confidence_level : float, default 0.95

        Returns
        -------
        Table
            Columns: `rate`, `measure` ("difference" or "ratio"), `first_value`, `second_value`, `value`, `low`,
            `high`, `standard_error`, `statistic`, `p_value`, `method`, and the `reason` for a NaN.
        """
        differences = self._tests(alternative, margin, confidence_level)
        ratios = self._tests("two-sided", 0.0, confidence_level)
        found = [(rate, "difference", differences.difference(rate, method)) for rate in ("tpr", "tnr")]
        found += [(rate, "difference", differences.difference(rate, None)) for rate in ("ppv", "npv")]
        found += [(rate, "ratio", ratios.ratio(rate)) for rate in (*_REPORTED, *LIKELIHOOD_RATIOS)]
        return table_from_rows([self._row(*each) for each in found])

    def _row(self, rate: str, measure: str, result: Difference) -> dict[str, Any]:
        first, second = (getattr(matrix, rate) for matrix in self.matrices.values())
        shown = ("value", "low", "high", "standard_error", "statistic", "p_value", "method")
        rates = {"rate": rate, "measure": measure, "first_value": first, "second_value": second}
        return rates | {name: getattr(result, name) for name in shown} | {"reason": result.reason or ""}

    def swaps(self) -> Table:
        """Count in each class who is flagged by both tests, by one or by neither.

        For a lender who moves from the first score to the second, "first only" is the swap-in set (declined
        before, accepted after), "second only" the swap-out set, and `positive_rate` their bad rate.

        Returns
        -------
        Table
            Columns: `flagged_by` ("both", "first only", "second only", "neither"), `positives`, `negatives`,
            `share` (of all the cases) and `positive_rate`.
        """
        positives, negatives = self._cells.masses.reshape(2, 4)
        return table_of(
            flagged_by=_FLAGGED_BY,
            positives=positives,
            negatives=negatives,
            share=self._cells.shares.reshape(2, 4).sum(axis=0),
            positive_rate=divide(positives, positives + negatives),
        )

    def plot(self, *, ax: "Axes | None" = None, confidence_level: float = 0.95, **style: Any) -> "Axes":
        """Draw each test's sensitivity, specificity and predictive values, with their intervals.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            By default a new figure's.
        confidence_level : float, default 0.95
        **style
            Passed on to matplotlib, such as ``markersize``.

        Returns
        -------
        matplotlib Axes
        """
        from aurocs._draw.forest import draw_forest

        return draw_forest(forest_of_decisions(self, confidence_level), ax, **style)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            The attributes, with the rows of `tests` under "comparisons" and those of `swaps` under "swaps".
        """
        return {**super().to_dict(), "comparisons": records(self.tests), "swaps": records(self.swaps())}

    def _summary(self) -> str:
        rules = printable(" against ".join(self.rules))
        heading = f"Decisions of {rules}, with {level(self.confidence_level)} intervals"
        return f"{heading}; {self.omitted:,} incomplete rows omitted from both" if self.omitted else heading

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self.tests!r}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.tests)


def drawn_methods(result: DecisionComparison) -> dict[str, list[str]]:
    """The methods of each rate's intervals in the plot."""
    matrices = result.matrices.values()
    return {
        rate: [matrix.interval(rate, confidence_level=result.confidence_level).method for matrix in matrices]
        for rate in _REPORTED
    }


def forest_of_decisions(result: DecisionComparison, confidence_level: float) -> Forest:
    series = []
    for rule, matrix in zip(result.rules, result.matrices.values(), strict=True):
        estimates = [matrix.interval(rate, confidence_level=confidence_level) for rate in _REPORTED]
        values, low, high = np.array([(each.value, each.low, each.high) for each in estimates]).T
        series.append(ForestSeries(rule, values, low, high))
    return Forest(list(_REPORTED.values()), series, f"Rate, with its {level(confidence_level)} interval")


def compare_decisions(
    labels: ColumnLike,
    scores: TableLike | Sequence[str | int],
    *,
    thresholds: ThresholdsByScore | None = None,
    probabilities: str | Sequence[Hashable] | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    method: TableMethod | None = None,
    alternative: Alternative | None = None,
    margin: float = 0.0,
    confidence_level: float = 0.95,
) -> DecisionComparison:
    """Compare two tests on the same cases, each at its own cut-off.

    The cut-offs count as fixed in advance. One that was chosen on these cases flatters its test.

    Parameters
    ----------
    labels : column
        Each case's true class.
    scores : mapping of name to column, dataframe, or with `data` a list of column names
        Two scores. Without `thresholds`, two columns of decisions: labels, or booleans that mean "flagged".
    thresholds : mapping of name to threshold, optional
        One value will do if both scores are `probabilities`.
    probabilities : list of names, optional
        The scores that are probabilities, and so share a scale.
    direction, order
        One value for both scores, or a mapping by name, as for `compare`.
    data, positive, negative, weights, counts, clusters, missing
        As for `roc`. Only the rows that are complete on both tests are used.
    method, alternative, margin, confidence_level
        For the result's `tests`, as for `DecisionComparison.table`.

    Returns
    -------
    DecisionComparison

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        Unless there are two tests, with one threshold each or none at all.

    References
    ----------
    McNemar (1947).
    Tango (1998).

    Examples
    --------
    >>> tests = {"new": [1, 1, 0, 0, 1, 0, 0], "old": [1, 0, 1, 0, 0, 1, 0]}
    >>> result = compare_decisions([1, 1, 1, 1, 0, 0, 0], tests, counts=[60, 25, 5, 10, 14, 16, 170])
    >>> result.difference("sensitivity")
    <Difference new - old: 0.2000, 95% CI 0.0996 to 0.3035, p 0.000261, two-sided, tango>
    >>> result.swaps()["positives"].tolist()
    [60, 25, 5, 10]
    """
    models = named_models(scores, data, direction, order)
    if len(models) != 2:
        raise InputError("Decisions are compared two at a time, but ", Option("scores"), f" gives {len(models):,}.")
    hypothesis = Hypothesis.checked(alternative, margin, confidence_level)
    if method is not None:
        one_of("method", method, get_args(TableMethod))
    options = RowOptions.of_call(locals())
    if thresholds is None:
        refuse_given(Message("without ", Keyword("thresholds")), negative=negative, probabilities=probabilities)
        result = _of_decisions(labels, models, options)
    else:
        cut_offs = _one_each(thresholds, probabilities, [model.label for model in models])
        sample = read_sample(labels, models, options, allow_censored=True)
        declared = declared_probabilities(probabilities, [model.label for model in models])
        for model, column in zip(models, sample.scores, strict=True):
            if model.label in declared:
                require_probabilities(column)
        result = decisions_at(sample, cut_offs)
    return replace(result, method=method, **asdict(hypothesis))


def _one_each(thresholds: object, probabilities: object, names: Sequence[str]) -> list[Threshold]:
    by_score = thresholds_by_score("thresholds", thresholds, names, probabilities)
    for name in names:
        if (count := len(listed(by_score.get(name)))) != 1:
            raise InputError(
                Option("thresholds"),
                f" gives {count} for {name!r}. Give one threshold for each of the two scores, by its name.",
            )
    return [listed(by_score[name])[0] for name in names]


def _of_decisions(labels: ColumnLike, models: Sequence[ScoreArgument], options: RowOptions) -> DecisionComparison:
    if any(model.direction != "higher" or model.order is not None for model in models):
        raise InputError(
            Option("direction"), " and ", Option("order"), " are for scores. Give ", Keyword("thresholds"), " too."
        )
    sample = read_rows(Predicted(labels, for_scores=Message("give ", Keyword("thresholds"))), models, options)
    sample.require_both_classes()
    matrices: dict[str, Confusion] = {}
    for model, decisions in zip(models, sample.scores, strict=True):
        tally = tally_rows(sample.positive, decisions, sample.design)
        matrices[model.label] = matrix_of_decisions(tally, sum(sample.omitted))
    return _compared(sample, matrices, [decisions.values for decisions in sample.scores])


def decisions_at(sample: Sample, thresholds: Sequence[Hashable]) -> DecisionComparison:
    """Of a sample with two scores that have different names."""
    if sample.design.follow_up is not None:
        raise InputError("The tests between decisions cannot allow for censoring. Compare the scores' AUCs instead.")
    sample.require_both_classes()
    matrices: dict[str, Confusion] = {}
    flags = []
    for scores, threshold in zip(sample.scores, thresholds, strict=True):
        tally = tally_rows(sample.positive, scores, sample.design, keep_rows=True)
        assert tally.rows is not None
        named = NamedTally(tally, scores.name, scores.grades, sample.omitted)
        matrices[str(scores.name)] = named.at(threshold)
        flags.append(tally.rows.cells < named.points([threshold])[0])
    return _compared(sample, matrices, flags)


def _compared(sample: Sample, matrices: dict[str, Confusion], flags: Sequence[Flags]) -> DecisionComparison:
    first, second = matrices
    cells = PairedCells.of(sample.positive, flags[0], flags[1], sample.design)
    if min(cells.share(IS_POSITIVE), cells.share(~IS_POSITIVE)) < _LEAST_SHARE:
        raise InputError(
            Option("weights"), f" leave a class under {_LEAST_SHARE:g} of the whole. Scale its weights up."
        )
    return DecisionComparison(
        first=first,
        second=second,
        matrices=Named(matrices),
        omitted=sum(sample.omitted),
        _cells=cells,
        _variable_labels=labels_of_scores(sample.scores),
    )
