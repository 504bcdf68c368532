"""What `Groups` says of its groups taken together."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from aurocs._analysis.charts.curve_charts import plot_on_roc_axes
from aurocs._base.checks import one_of, proportion, within_limit
from aurocs._base.errors import InputError
from aurocs._base.results import Estimate, Result, Trackable, lazy, read_only
from aurocs._base.table import Table
from aurocs._base.text import percent, rounded
from aurocs._base.types import Floats
from aurocs._draw.chart import Area, Line
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.cross_validation import mean_auc_interval
from aurocs._stats.uncertainty.segments import cross_aucs

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Average(Trackable):
    """The unweighted mean over the groups that have a curve, as over the folds of a cross-validation.

    Folds share their training rows, so their spread is a description and not a standard error. `interval`
    gives one.

    Attributes
    ----------
    auc, standard_deviation : float
        Of the groups' AUCs.
    groups : int
        The number of groups in the mean.
    """

    auc: float
    standard_deviation: float
    groups: int
    _curve: Table
    _tallies: list[Tally]
    _variances: list[AUCVariance]
    _shares_clusters: bool

    tracked = ("auc", "standard_deviation")

    def interval(self, *, confidence_level: float = 0.95, method: Literal["ledell"] | None = None) -> Estimate:
        """Give the confidence interval of the cross-validated AUC.

        It is for the mean true AUC of the models that were fitted, and does not allow for how another
        training set would change them.

        Parameters
        ----------
        confidence_level : float, default 0.95
        method : {"ledell"}, optional
            By default LeDell's where the folds support it. Where they are small or uneven, or the AUC is near 1, the
            score interval of `ROC.auc_interval`, on the variance of the folds' mean. "ledell" is the first at any size.

        Returns
        -------
        Estimate

        Raises
        ------
        InputError
            If a cluster has rows in more than one fold.

        References
        ----------
        LeDell, Petersen and van der Laan (2015).
        """
        level = proportion("confidence_level", confidence_level)
        if method is not None:
            one_of("method", method, ("ledell",))
        if self._shares_clusters:
            raise InputError(
                "Some clusters have rows in several folds, so the folds are not independent. "
                "Split the folds by cluster."
            )
        return mean_auc_interval(self._tallies, self._variances, self.auc, level, textbook=method is not None)

    def table(self) -> Table:
        """Give the mean curve.

        Returns
        -------
        Table
            Columns: `fpr`, and over the groups the mean `tpr` and its `standard_deviation`.
        """
        return self._curve

    def plot(self, *, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draw the mean curve, with one standard deviation on either side.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Draw here, over any earlier curve. By default on a new figure.
        **style
            Passed on to matplotlib, such as ``color`` or ``linewidth``.

        Returns
        -------
        matplotlib Axes
        """
        fpr, tpr, deviation = self._curve.values()
        label = f"Mean of {self.groups:,} (AUC {self.auc:.3f}, SD {self.standard_deviation:.3f})"
        area = Area(fpr, (tpr - deviation).clip(0, 1), (tpr + deviation).clip(0, 1), "± 1 standard deviation")
        return plot_on_roc_axes(Line([0, *fpr], [0, *tpr], label), [area], ax, style)

    def __repr__(self) -> str:
        return f"<Average of {self.groups:,} groups: AUC {rounded(self.auc)}, SD {rounded(self.standard_deviation)}>"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Decomposition(Result):
    """The pooled AUC, split by whether a pair's two cases come from one group.

    Attributes
    ----------
    auc : float
        The pooled AUC, which is ``within_share * within_auc + (1 - within_share) * between_auc``.
    within_share : float
        The share of the pairs whose two cases come from one group.
    within_auc, between_auc : float
        The AUC of those pairs, and of the others.
    """

    auc: float
    within_share: float
    within_auc: float
    between_auc: float
    _tallies: list[Tally]

    @lazy
    def matrix(self) -> Floats:
        """The AUC of each group's positives (rows) against each group's negatives, in the table's order."""
        within_limit("crossed groups", len(self._tallies), "Group by a coarser column.")
        return read_only(cross_aucs(self._tallies))

    def __repr__(self) -> str:
        within = f"{rounded(self.within_auc)} within groups ({percent(self.within_share)} of pairs)"
        return f"<Decomposition of AUC {rounded(self.auc)}: {within}, {rounded(self.between_auc)} between>"
