"""Each of many classes against the rest."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts.curve_charts import overlay
from aurocs._analysis.curve.roc import ROC, plotted
from aurocs._analysis.groups.keyed import keyed_table
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import proportion
from aurocs._base.choices import AUCMethod, OverlaidKind
from aurocs._base.errors import UndefinedROCError, warn
from aurocs._base.results import Named, Result, lazy, plain
from aurocs._base.table import Table, as_html
from aurocs._base.text import exact, listing, rounded
from aurocs._base.types import Array, ColumnLike, Floats, Missing, TableLike
from aurocs._inputs.outcomes.classes import ClassSample, read_classes
from aurocs._inputs.rows import RowOptions
from aurocs._inputs.scores import Scores
from aurocs._stats.areas import multiclass
from aurocs._stats.streaming import headlines
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class Multiclass(Result):
    """The outcome of `roc_multiclass`. A class with no rows is in `absent`, and in none of the means."""

    _sample: ClassSample
    _aucs: Floats

    @property
    def classes(self) -> tuple[Any, ...]:
        """The class of each column of scores."""
        return self._sample.classes

    @property
    def absent(self) -> tuple[Any, ...]:
        """The classes that no row has as its label."""
        return tuple(label for label, auc in zip(self.classes, self._aucs, strict=True) if np.isnan(auc))

    @property
    def omitted(self) -> int:
        """The cases that ``missing="omit"`` left out."""
        return sum(self._sample.omitted[0])

    @property
    def macro_auc(self) -> float:
        """The mean of the classes' AUCs against the rest."""
        return float(np.nanmean(self._aucs))

    @lazy
    def weighted_auc(self) -> float:
        """That mean, weighted by each class's share of the cases."""
        masses = multiclass.class_masses(self._sample.codes, self._sample.design, len(self.classes))
        return float(np.average(np.nan_to_num(self._aucs), weights=masses))

    @lazy
    def hand_till_auc(self) -> float:
        """The mean AUC over all ordered pairs of classes, which does not depend on their shares."""
        sample = self._sample
        return float(np.nanmean(multiclass.against_each_other(sample.codes, sample.scores, sample.design)))

    @lazy
    def _tallies(self) -> list[Tally]:
        codes, design = self._sample.codes, self._sample.design
        return [
            tally_rows(codes == own, Scores(column, "higher"), design) for own, column in enumerate(self._sample.scores)
        ]

    @lazy
    def curves(self) -> Named[ROC]:
        """Each class that has rows, with its curve against the rest."""
        curves = {}
        for label, tally, omitted in zip(self.classes, self._tallies, self._sample.omitted, strict=True):
            if tally.has_both_classes:
                curves[label] = ROC(NamedTally(tally, exact(label), None, omitted))
        return Named(curves)

    def table(self, *, confidence_level: float = 0.95, method: AUCMethod | None = None) -> Table:
        """List each class's AUC against the rest, with its interval.

        Parameters
        ----------
        confidence_level, method
            As for `ROC.auc_interval`.

        Returns
        -------
        Table
            Columns: `class`, and those of `Groups.table` from `positives` to `reason`.

        Warns
        -----
        ROCWarning
            If a class is too small for the method.
        """
        level = proportion("confidence_level", confidence_level)
        by_class = [headlines.summarise(tally) for tally in self._tallies]
        return self._by_class(headlines.columns(by_class, level, method, "classes"))

    def _by_class(self, columns: dict[str, Array]) -> Table:
        return keyed_table(["class"], [(label,) for label in self.classes], columns)

    def plot(
        self, kind: OverlaidKind = "roc", *, ax: "Axes | None" = None, log_fpr: bool = False, **style: Any
    ) -> "Axes":
        """Draw the classes' curves over each other.

        Parameters
        ----------
        kind : {"roc", "pr", "cap", "lift", "det", "calibration", "net_benefit", "strategy"}, default "roc"
        ax, log_fpr, **style
            As for `ROC.plot`.

        Returns
        -------
        matplotlib Axes
        """
        curves = [(exact(label), plotted(curve)) for label, curve in self.curves.items()]
        return overlay(curves, kind, ax, log_fpr, style)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            `classes`, `absent`, `omitted`, the three means, and under "aucs" each class's AUC against the rest.
        """
        names = ("classes", "absent", "omitted", "macro_auc", "weighted_auc", "hand_till_auc")
        return {name: plain(getattr(self, name)) for name in names} | {"aucs": self._aucs.tolist()}

    def _summary(self) -> str:
        sizes = f"{len(self.classes):,} classes, {len(self.absent):,} absent"
        if self.omitted:
            sizes += f", {self.omitted:,} omitted"
        return f"{sizes}: macro AUC {rounded(self.macro_auc)}, weighted {rounded(self.weighted_auc)}"

    def __hash__(self) -> int:
        return hash(self.macro_auc)

    def __repr__(self) -> str:
        return f"<Multiclass of {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self._by_class({"auc": self._aucs}))


def roc_multiclass(
    labels: ColumnLike,
    scores: ColumnLike | TableLike,
    *,
    classes: Iterable[Any] | None = None,
    data: TableLike | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
) -> Multiclass:
    """Rank each class against the rest by its own column of scores.

    Parameters
    ----------
    labels : list, array, series or tensor of shape (n,)
        Each case's true class.
    scores : array of shape (n, classes), dataframe, mapping, or with `data` a list of column names
        Probabilities or logits. They are ranked as they are, with no softmax, so the two can differ.
    classes : list, optional
        The class of each column. By default the columns' names, or else the sorted labels.
    data, weights, counts, clusters, missing
        As for `roc`.

    Returns
    -------
    Multiclass

    Raises
    ------
    UndefinedROCError
        If the rows hold fewer than two classes.
    InputError
        If the columns do not match the classes, or for any input that `roc` calls malformed.

    Warns
    -----
    ROCWarning
        If a class has no rows.

    References
    ----------
    Hand and Till (2001).

    Examples
    --------
    >>> scores = [[0.7, 0.2, 0.1], [0.2, 0.5, 0.3], [0.1, 0.6, 0.3], [0.3, 0.1, 0.6]]
    >>> round(roc_multiclass(["cat", "dog", "fox", "fox"], scores).macro_auc, 4)
    0.8472
    """
    options = RowOptions(data=data, weights=weights, counts=counts, clusters=clusters, missing=missing)
    sample = read_classes(labels, scores, classes, options)
    result = Multiclass(sample, multiclass.against_the_rest(sample.codes, sample.scores, sample.design))
    if len(result.absent) == len(result.classes):
        raise UndefinedROCError(
            "The rows hold fewer than two classes. Check the labels and any zero weights or counts."
        )
    if result.absent:
        warn(f"No row has the class {listing(result.absent)}, so the means leave it out.")
    return result
