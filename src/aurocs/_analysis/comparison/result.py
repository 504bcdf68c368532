"""The outcome of comparing models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from aurocs._analysis.charts.curve_charts import overlay
from aurocs._analysis.charts.view import View
from aurocs._analysis.comparison.difference import Difference
from aurocs._analysis.curve.ranking import Ranking
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.outcomes.concordance import Concordance
from aurocs._base.choices import AUCMethod, OverlaidKind, ReferenceLines
from aurocs._base.errors import InputError
from aurocs._base.results import Gate, Named, Result, Savable, Trackable, aside, lazy, plain
from aurocs._base.table import Table, as_html, table_from_rows
from aurocs._inputs.follow_up import HorizonCounts

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True, eq=False)
class Lead(Result):
    """A measure on which one score is clearly ahead of another.

    Attributes
    ----------
    ahead, behind : str
        The scores' names.
    metric : {"tpr", "average_precision"}
    fpr : float or None
        Where the TPR was read.
    values : (float, float)
        That of the score which is ahead, and the other's, as sampled.
    p_value : float
        Of the paired test, with Bonferroni's correction for every measure and pair that was looked at.
    """

    ahead: str
    behind: str
    metric: str
    fpr: float | None
    values: tuple[float, float]
    p_value: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Disagreement(Result):
    """Where two scores differ in a way that their AUCs do not show.

    Attributes
    ----------
    first, second : str
        The score with the highest AUC, and the other.
    curves_cross : bool
        Whether each is shown to be ahead somewhere.
    along_curve : tuple of Lead
        At most one for each score, from the lower FPR.
    average_precision : Lead or None
        The lead on that measure, if it tells another story than the AUCs.
    """

    first: str
    second: str
    curves_cross: bool
    along_curve: tuple[Lead, ...]
    average_precision: Lead | None


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Savable, Trackable):
    """The outcome of `compare`.

    Attributes
    ----------
    curves : mapping of name to ROC
        On the rows that are complete on every score. The metric "concordance" has none.
    concordances : mapping of name to Concordance
        For the metric "concordance".
    values : mapping of name to float
        Each score's value of the `metric`.
    differences : tuple of Difference
        One for each pair, in the order (1, 2), (1, 3), ..., (2, 3), ...
    statistic, p_value, degrees_of_freedom : float
        The test that all the values are equal, whatever `alternative` and `margin` are.
    overall : {"chi_square", "bonferroni"}
        Which test that is: Wald's chi-square, or in small samples the clearest pair's, with its p-value times the
        number of pairs. "brier", "net_benefit" and "venkatraman" always have the second.
    metric : str
        What was compared, such as "auc".
    method : str
        The name of the test. Each difference names its own too, since the default depends on the pair.
    metric_description : str
        The metric in words, such as "TPR at an FPR of 0.01".
    metric_options : mapping
        Those of `fpr`, `tpr`, `scale` and `threshold` that were given.
    replicates, seed : int or None
        If the test resampled, the number of samples and the seed that drew them.
    reason : str or None
        Why `p_value` is NaN.
    omitted : int
        The rows that ``missing="omit"`` left out of every curve.
    follow_up : mapping or None
        For a censored outcome, the rows in each state, as in `ROC.follow_up`.
    gate : Gate or None
        With `fail_if_worse`, the scores that are not shown non-inferior to the baseline.
    disagreements : tuple of Disagreement, or None
        In a report, the pairs whose curves cross, or whose average precision or strict end tells another story than
        their AUCs.
    """

    curves: Named[ROC]
    values: Named[float]
    differences: tuple[Difference, ...]
    statistic: float
    p_value: float
    degrees_of_freedom: float | None
    overall: str
    metric: str
    method: str
    omitted: int
    metric_description: str = "AUC"
    metric_options: Named[Any] = field(default_factory=lambda: Named({}))
    replicates: int | None = None
    seed: int | None = None
    reason: str | None = None
    follow_up: Named[Any] | None = None
    concordances: Named[Concordance] = field(default_factory=lambda: Named({}))
    gate: Gate | None = None
    disagreements: tuple[Disagreement, ...] | None = None
    _variable_labels: Mapping[str, str] = field(default_factory=dict)

    @lazy
    def rankings(self) -> Named[Ranking]:
        """Each curve's `auc` and `gini` with their intervals, and its `ks`."""
        level = self.differences[0].confidence_level
        return Named({name: Ranking.of(curve, level) for name, curve in self.curves.items()})

    def table(self) -> Table:
        """List the pairs.

        Returns
        -------
        Table
            Columns: `first`, `second`, `first_value`, `second_value`, `difference`, `standard_error`, `low`,
            `high`, `statistic`, `p_value`, `adjusted_p_value`, `method`.
        """
        values = self.values
        return table_from_rows([pair_row(pair, values[pair.first], values[pair.second]) for pair in self.differences])

    def plot(
        self,
        kind: OverlaidKind = "roc",
        *,
        ax: "Axes | None" = None,
        log_fpr: bool = False,
        interval: bool = False,
        band: bool = False,
        confidence_level: float | None = None,
        method: AUCMethod | None = None,
        clip: float | None = None,
        grid: bool = True,
        reference_lines: ReferenceLines = "all",
        sizes: bool = False,
        risk_range: Sequence[float] | None = None,
        **style: Any,
    ) -> "Axes":
        """Draw the curves over each other.

        Parameters
        ----------
        kind : {"roc", "pr", "cap", "lift", "det", "calibration", "net_benefit", "strategy"}, default "roc"
        band : bool, default False
            For "calibration", smooth curves with their bands. For "pr" and "net_benefit", the pointwise limits.
        ax, log_fpr, interval, confidence_level, method, clip, grid, reference_lines, sizes, risk_range, **style
            As for `ROC.plot`.

        Returns
        -------
        matplotlib Axes
        """
        if not self.curves:
            raise InputError("A concordance has no curve to draw. Compare the AUCs at a horizon, or use table().")
        view = View.of_call(locals())
        return overlay([(name, curve.plotted) for name, curve in self.curves.items()], kind, ax, log_fpr, style, view)

    def to_dict(self) -> dict[str, Any]:
        """Give the comparison as plain Python values, at full precision.

        Returns
        -------
        dict
            Every attribute but `curves` and `concordances`.
        """
        absent = [name for name in ("follow_up", "gate", "disagreements") if getattr(self, name) is None]
        left_out = ["curves", "concordances", "_variable_labels", *absent]
        return {name: plain(value) for name, value in self.__getstate__().items() if name not in left_out}

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        yield from (((name, self.metric), value) for name, value in self.values.items())
        yield from (((f"{pair.first}_minus_{pair.second}", self.metric), pair) for pair in self.differences)

    def _summary(self) -> str:
        test = f"overall p {self.p_value:.3g}{aside(self.reason)}"
        summary = f"Comparison of {self.metric_description} by {self.method}: {test}"
        if self.follow_up is not None:
            summary += f"; {HorizonCounts(**self.follow_up).describe()}"
        if self.omitted:
            summary += f"; {self.omitted:,} incomplete rows omitted from all"
        return summary

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self.table()!r}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


def pair_row(pair: Difference, first_value: float, second_value: float) -> dict[str, Any]:
    fields = ("standard_error", "low", "high", "statistic", "p_value", "adjusted_p_value", "method")
    return {
        "first": pair.first,
        "second": pair.second,
        "first_value": first_value,
        "second_value": second_value,
        "difference": pair.value,
        **{name: getattr(pair, name) for name in fields},
    }
