"""The outcome of a reader study."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from aurocs._analysis.charts.curve_charts import plot_on_roc_axes
from aurocs._analysis.comparison.difference import Difference
from aurocs._base.checks import one_of
from aurocs._base.results import Estimate, Named, Savable
from aurocs._base.table import Table, as_html, column_of, records
from aurocs._base.text import class_sizes, exact, level, plural, rounded
from aurocs._base.types import Floats, Label
from aurocs._draw.chart import Forest, ForestSeries, Line
from aurocs._inputs.sample import Sample
from aurocs._stats.areas.points import points, tpr_at
from aurocs._stats.studies.readers import Covariance, Fixed
from aurocs._stats.tally.build import tally_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID = np.arange(1001) / 1000
_MOST_READERS_DRAWN = 40
_DESIGNS = {None: "readers and cases random", "readers": "readers fixed", "cases": "cases fixed"}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ReaderStudy(Savable):
    """The outcome of `reader_study`.

    Attributes
    ----------
    values : mapping of name to Estimate
        The readers' mean AUC under each modality, or without modalities under the name "readers". A model's
        own AUC comes first. Each interval is two-sided, and rests on that modality's reads alone.
    differences : tuple of Difference
        One for each pair of `values`, first minus second, with the `alternative` and `margin` that were given.
    statistic, p_value : float
        The test that all the values are equal, whatever `alternative` and `margin` are: an F, or with fixed readers
        a chi-square. Where the cases are too few for that, as for `Comparison`. NaN if there is one value.
    method : {"obuchowski_rockette", "mover"}
        The name of that test. Each value and each difference names its own.
    degrees_of_freedom : float
        Hillis's, for the F's denominator and each difference's t. Infinite for a chi-square.
    is_capped : bool
        Whether any degrees of freedom were held to twice the readers' own, as they are with two or three readers.
    covariances : mapping of str to float
        The mean `variance` of an AUC, and the mean covariances `cov1` (one reader, two modalities), `cov2` (one
        modality, two readers) and `cov3` (both differ), from which a later study can be sized.
    readers : tuple
        The readers' names.
    model : str or None
        The standalone model's name.
    positives, negatives : int or float
        The cases of each class.
    omitted : int
        The rows that ``missing="omit"`` left out, with the other reads of their cases.
    fixed : {"readers", "cases"} or None
        What the conclusion is limited to. None if both the readers and the cases are random.
    covariance : {"jackknife", "delong"}
        How the AUCs' covariances were estimated.
    """

    values: Named[Estimate]
    differences: tuple[Difference, ...]
    statistic: float
    p_value: float
    method: str
    degrees_of_freedom: float
    is_capped: bool
    covariances: Named[float]
    readers: tuple[Label, ...]
    model: str | None
    positives: float
    negatives: float
    omitted: int
    fixed: Fixed | None
    covariance: Covariance
    # The scores are the model's, and then each reader's under one modality after another.
    _sample: Sample = field(compare=False)
    _aucs: Floats
    _standard_errors: Floats
    _variable_labels: Mapping[str, str] = field(default_factory=dict)

    def _rows(self) -> list[tuple[Label, Label]]:
        """The modality and the reader of each AUC."""
        rows = [(name, reader) for name in self.values if name != self.model for reader in self.readers]
        return rows if self.model is None else [(self.model, None), *rows]

    def table(self) -> Table:
        """Give each reader's AUC under each modality. A model's row has no reader.

        Returns
        -------
        Table
            Columns: `modality`, `reader`, `auc`, and its `standard_error` over cases.
        """
        modalities, readers = zip(*self._rows(), strict=True)
        columns = {"modality": column_of(modalities), "reader": column_of(readers)}
        return Table({**columns, "auc": self._aucs, "standard_error": self._standard_errors}, _keys=tuple(columns))

    def plot(self, kind: Literal["roc", "auc"] = "roc", *, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draw the study.

        Parameters
        ----------
        kind : {"roc", "auc"}, default "roc"
            "roc" draws each modality's curve, as its readers' mean TPR at each FPR, whose area is their mean AUC.
            "auc" draws each reader's AUC, and the means with their intervals.
        ax : matplotlib Axes, optional
            By default a new figure's.
        **style
            Passed on to matplotlib.

        Returns
        -------
        matplotlib Axes
        """
        if one_of("kind", kind, ("roc", "auc")) == "auc":
            from aurocs._draw.forest import draw_forest

            return draw_forest(forest_of_readers(self), ax, **style)
        sample = self._sample
        for name, estimate in self.values.items():
            own = [scores for row, scores in zip(self._rows(), sample.scores, strict=True) if row[0] == name]
            tallies = (tally_rows(sample.positive, scores, sample.design) for scores in own)
            mean = np.mean([tpr_at(*points(tally), _GRID) for tally in tallies], axis=0)
            area = "AUC" if name == self.model else "mean AUC"
            line = Line(np.append(0, _GRID), np.append(0, mean), f"{exact(name)} ({area} {estimate.value:.3f})")
            ax = plot_on_roc_axes(line, [], ax, style)
        assert ax is not None
        return ax

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            The attributes, with the rows of `table` under "aucs".
        """
        return {**super().to_dict(), "aucs": records(self.table())}

    def _summary(self) -> str:
        lines = [f"Reader study: {describe_study(self)}"]
        for name, value in self.values.items():
            limits = f"{level(value.confidence_level)} CI {rounded(value.low)} to {rounded(value.high)}"
            lines.append(f"{exact(name)}: AUC {rounded(value.value)}, {limits}")
        return "\n".join([*lines, *map(repr, self.differences)])

    def __repr__(self) -> str:
        return self._summary()

    def _repr_html_(self) -> str:
        return as_html(self._summary().replace("\n", "; "), self.table())


def describe_study(study: ReaderStudy) -> str:
    sizes = f"{plural(len(study.readers), 'reader')}; {class_sizes(study.positives, study.negatives)}"
    if study.omitted:
        sizes += f"; {plural(study.omitted, 'row')} of incomplete cases omitted"
    return f"{sizes}; {_DESIGNS[study.fixed]}"


def forest_of_readers(study: ReaderStudy) -> Forest:
    shown = study.readers if len(study.readers) <= _MOST_READERS_DRAWN else ()
    aucs = {(row["modality"], row["reader"]): row["auc"] for row in records(study.table())}
    no_limits = [np.nan] * len(shown)
    series = [
        ForestSeries(
            exact(name),
            np.array([*(aucs.get((name, reader), np.nan) for reader in shown), estimate.value]),
            np.array([*no_limits, estimate.low]),
            np.array([*no_limits, estimate.high]),
        )
        for name, estimate in study.values.items()
    ]
    confidence = level(next(iter(study.values.values())).confidence_level)
    return Forest([*map(exact, shown), f"Overall ({confidence} CI)"], series, "AUC", y_label="Reader")
