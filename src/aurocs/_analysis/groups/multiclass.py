"""Each of many classes against the rest."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import keyed_table
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import proportion
from aurocs._base.errors import UndefinedROCError, warn
from aurocs._base.results import Named, Result, lazy, plain
from aurocs._base.table import Table, as_html, table_of
from aurocs._base.text import exact, listing, rounded
from aurocs._base.types import ColumnLike, Floats, Missing
from aurocs._inputs.classes import ClassSample, read_classes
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
        tallies = zip(self.classes, self._tallies, self._sample.omitted, strict=True)
        return Named(
            {
                label: ROC(NamedTally(t, exact(label), None, omitted))
                for label, t, omitted in tallies
                if t.has_both_classes
            }
        )

    def table(self, *, confidence_level: float = 0.95, method: str | None = None) -> Table:
        """A row for each class against the rest: `class`, and the columns of `Groups.table` up to `reason`."""
        level = proportion("confidence_level", confidence_level)
        columns = headlines.columns([headlines.summarise(tally) for tally in self._tallies], level, method, "classes")
        return keyed_table(["class"], [(label,) for label in self.classes], columns)

    def plot(self, kind: str = "roc", *, ax: "Axes | None" = None, log_fpr: bool = False, **style: Any) -> "Axes":
        """Draw the classes' curves over each other. The kinds are those of `Comparison.plot`."""
        from aurocs._analysis.charts.curve_charts import overlay

        return overlay([(exact(label), curve) for label, curve in self.curves.items()], kind, ax, log_fpr, style)

    def to_dict(self) -> dict[str, Any]:
        """The three means, and under "aucs" each class's AUC against the rest."""
        names = ("classes", "absent", "omitted", "macro_auc", "weighted_auc", "hand_till_auc")
        return {name: plain(getattr(self, name)) for name in names} | {"aucs": self._aucs.tolist()}

    def _summary(self) -> str:
        means = f"macro AUC {rounded(self.macro_auc)}, weighted {rounded(self.weighted_auc)}"
        omitted = f", {self.omitted:,} omitted" * (self.omitted > 0)
        return f"{len(self.classes):,} classes, {len(self.absent):,} absent{omitted}: {means}"

    def __repr__(self) -> str:
        return f"<Multiclass of {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), table_of(**{"class": self.classes, "auc": self._aucs}))


def roc_multiclass(
    labels: ColumnLike,
    scores: Any,
    *,
    classes: Iterable[Any] | None = None,
    data: Any = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
) -> Multiclass:
    """Rank each class against the rest by its own column of scores.

    Arguments that are not listed here are those of `roc`.

    Parameters
    ----------
    scores : array of shape (n, classes), dataframe, mapping, or with `data` a list of column names
        Probabilities or logits. They are ranked as they are, with no softmax, so the two can differ.
    classes : list, optional
        The class of each column. By default the columns' names, or else the sorted labels.

    Examples
    --------
    >>> scores = [[0.7, 0.2, 0.1], [0.2, 0.5, 0.3], [0.1, 0.6, 0.3], [0.3, 0.1, 0.6]]
    >>> round(roc_multiclass(["cat", "dog", "fox", "fox"], scores).macro_auc, 4)
    0.8472
    """
    sample = read_classes(labels, scores, classes, data, missing, weights=weights, counts=counts, clusters=clusters)
    result = Multiclass(sample, multiclass.against_the_rest(sample.codes, sample.scores, sample.design))
    if len(result.absent) == len(result.classes):
        raise UndefinedROCError(
            "The rows hold fewer than two classes. Check the labels and any zero weights or counts."
        )
    if result.absent:
        warn(f"No row has the class {listing(result.absent)}, so the means leave it out.")
    return result
