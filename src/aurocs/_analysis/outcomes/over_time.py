"""The AUC of a censored outcome, horizon by horizon."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._base.checks import number, proportion
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Option
from aurocs._base.table import Table, as_html, table_from_rows
from aurocs._base.text import level, listing, printable, rounded
from aurocs._base.types import ColumnLike, Direction, Labels, Missing, TableLike
from aurocs._draw.chart import Area, Chart, Frame, Line
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.column import python_value
from aurocs._inputs.frames import is_column_name, is_frame
from aurocs._inputs.matrix import matched_by_name, score_columns
from aurocs._inputs.models import ScoreArgument, reusable_order
from aurocs._inputs.outcomes.censored import Censored, require_both_states
from aurocs._inputs.read import read_sample
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.uncertainty import auc_inference
from aurocs._stats.uncertainty.over_time import HorizonAUC, aucs_over_time, mean_auc

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_HORIZONS = 10_000
_FRAME = Frame("Horizon", "AUC", x_range=None, y_range=None, square=False)


@dataclass(frozen=True, repr=False, eq=False)
class AUCOverTime(Table):
    """A `Table` with a row for each horizon. `auc_over_time` makes one.

    Columns: `horizon`; `auc` with its `standard_error`, `low`, `high` and the interval's `method`; the cumulative
    `incidence`; and how many rows are `cases` and `controls`, are still `at_risk`, had a `competing` event by the
    horizon, and were `censored` before it. These five count rows, and are not weighted.

    Attributes
    ----------
    mean : float
        The mean of the AUCs, each weighted by the incidence since the horizon before it.
    confidence_level : float
    omitted : int
        The rows that ``missing="omit"`` left out.
    """

    mean: float
    confidence_level: float
    omitted: int
    _name: str

    def plot(self, *, ax: "Axes | None" = None, label: str | None = None, **style: Any) -> "Axes":
        """Draw the AUC against the horizon, with its pointwise confidence band.

        Parameters
        ----------
        ax, label, **style
            As for `ROC.plot`.

        Returns
        -------
        matplotlib Axes
        """
        from aurocs._draw.render import draw

        return draw(_FRAME, self._chart(self._name if label is None else label), ax, {"marker": "o", **style})

    def _chart(self, name: str) -> Chart:
        rising = np.argsort(self["horizon"])
        horizons, auc, low, high = (self[column][rising].astype(float) for column in ("horizon", "auc", "low", "high"))
        margin = 0.04 * (horizons[-1] - horizons[0] or horizons[0] or 1)
        span = horizons[0] - margin, horizons[-1] + margin
        band_x = horizons
        if horizons.size == 1:  # a band needs some width
            band_x, low, high = horizons + np.array([-0.1, 0.1]) * margin, low.repeat(2), high.repeat(2)
        return Chart(
            [Line(horizons, auc, f"{name} (mean AUC {self.mean:.3f})")],
            [Line([-span[1], 10 * span[1]], [0.5, 0.5], "Random classifier (AUC 0.5)")],
            [Area(band_x, low, high, f"{level(self.confidence_level)} pointwise band")],
            x_range=span,
            y_range=(float(np.nanmin([0.5, *low, *auc])) - 0.02, 1.01),
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the table as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list by its name, and the attributes.
        """
        return super().to_dict() | {
            "mean": self.mean,
            "confidence_level": self.confidence_level,
            "omitted": self.omitted,
        }

    def _summary(self) -> str:
        summary = f"AUC of {printable(self._name)} over time: mean {rounded(self.mean)}"
        if self.omitted:
            summary += f"; {self.omitted:,} omitted"
        return summary

    def __repr__(self) -> str:
        return f"{self._summary()}\n{super().__repr__()}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self)


def auc_over_time(
    outcomes: Censored,
    scores: ColumnLike | TableLike,
    *,
    horizons: Iterable[float],
    data: TableLike | None = None,
    positive: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: AUCMethod | None = None,
) -> AUCOverTime:
    """Give the AUC of a censored outcome at each of several horizons.

    Each row equals ``roc(...).auc_interval()`` at that horizon, but the rows are sorted only once.

    Parameters
    ----------
    outcomes : Censored
        It needs no horizon of its own, and `horizons` takes the place of any.
    scores : column of shape (n,), or table or matrix of shape (n, len(horizons))
        One score for all horizons, or a column for each, as a survival model predicts. With `data`, a name or
        a list of names. Named columns are matched to the horizons by name, as "risk_12" is to 12. A matrix, or a
        list of other names, goes by position. Predicted chances of survival need ``direction="lower"``.
    horizons : list of float
        The times by which a row counts as a case, in the unit of the outcome's times.
    data, positive, direction, order, weights, counts, clusters, missing
        As for `roc`.
    confidence_level, method
        As for `ROC.auc_interval`.

    Returns
    -------
    AUCOverTime

    Raises
    ------
    UndefinedROCError
        If a horizon has no cases or no controls.
    InputError
        If a horizon is past the last time or is repeated, a time is negative, or a label has no role.

    Warns
    -----
    ROCWarning
        If a few rows carry most of the censoring weight, or the score ranks backwards.

    References
    ----------
    Uno, Cai, Tian and Wei (2007).
    Blanche, Dartigues and Jacqmin-Gadda (2013).

    Examples
    --------
    >>> outcome = Censored([2, 3, 5, 7, 9, 9], [1, 0, 1, 1, 0, 0])
    >>> result = auc_over_time(outcome, [5, 4, 6, 2, 3, 1], horizons=[4, 8], counts=[30] * 6)
    >>> result["auc"].round(3).tolist(), round(result.mean, 3)
    ([0.75, 0.821], 0.801)
    """
    if not isinstance(outcomes, Censored):
        raise InputError(f"outcomes is a {type(outcomes).__name__}. Give Censored(times, events).")
    confidence_level = proportion("confidence_level", confidence_level)
    times = checked_horizons(horizons)
    options = RowOptions.of_call(locals())
    order = reusable_order(order)
    models = [ScoreArgument(column, direction, order) for column in _columns(scores, data, times)]
    sample = read_sample(replace(outcomes, horizon=max(times)), models, options, allow_censored=True)
    name = sample.scores[0].name if len(models) == 1 else None
    return over_time_of(sample, sample.scores, times, name or "score", confidence_level, method)


def over_time_of(
    sample: Sample,
    models: Sequence[Scores],
    horizons: list[float],
    name: str,
    confidence_level: float,
    method: AUCMethod | None,
) -> AUCOverTime:
    """The sample's own horizon must be the last of these."""
    design = sample.design
    assert design.follow_up is not None
    # Cases only arise and controls only go, so the two ends settle every horizon.
    require_both_states(replace(design.follow_up, horizon=min(horizons)))
    found = aucs_over_time(design, models, horizons)
    rows = [_row(at_horizon, confidence_level, method) for at_horizon in found]
    if cautions := [at_horizon.caution for at_horizon in found if at_horizon.caution]:
        warn(cautions[0])
    best = max(found, key=lambda at_horizon: at_horizon.sample.auc).sample
    auc_inference.warn_if_backwards(best, printable(name), models[0].direction)
    table = table_from_rows(rows)
    mean = mean_auc(table["horizon"], table["auc"], table["incidence"])
    return AUCOverTime(dict(table), mean, confidence_level, sum(sample.omitted), name, _keys=("horizon",))


def checked_horizons(horizons: object) -> list[float]:
    if isinstance(horizons, str) or not isinstance(horizons, Iterable):
        raise InputError(Option("horizons"), f" is {horizons!r}. Give a list of times.")
    times = [python_value(horizon) for horizon in horizons]
    if len(times) > _MOST_HORIZONS:
        raise InputError(
            Option("horizons"), f" has {len(times):,} times, over the limit of {_MOST_HORIZONS:,}. Give fewer."
        )
    for horizon in times:
        number("horizons", horizon, 0)
    if not times or len(set(times)) < len(times):
        raise InputError(Option("horizons"), f" is [{listing(times)}]. Give one or more times, each once.")
    return times if all(isinstance(horizon, int) for horizon in times) else [float(horizon) for horizon in times]


def _columns(scores: Any, data: TableLike | None, horizons: list[float]) -> list[Any]:
    if isinstance(scores, list | tuple) and scores:
        is_table = np.ndim(scores[0]) > 0 or all(
            isinstance(item, str) and is_column_name(item, data) for item in scores
        )
    else:
        is_table = isinstance(scores, Mapping) or is_frame(scores) or getattr(scores, "ndim", 1) == 2
    if not is_table:
        return [scores]
    given = score_columns(scores, data, "horizon")
    if len(given.columns) == 1:
        return given.columns
    if len(given.columns) != len(horizons):
        raise InputError(
            Option("scores"),
            f" has {len(given.columns):,} columns, but there are {len(horizons):,} horizons. "
            "Give one column for all of them, or one for each.",
        )
    times = given.own_names and [_as_time(name) for name in given.own_names]
    return matched_by_name(given._replace(names=times), horizons, "the horizons")


def _as_time(name: Any) -> Any:
    """A file's header holds the time 12 as text."""
    try:
        return float(name)
    except (TypeError, ValueError):
        return name


def _row(found: HorizonAUC, confidence_level: float, method: AUCMethod | None) -> dict[str, Any]:
    low, high = auc_inference.limits(found.sample, confidence_level, method)
    counts = found.counts
    return {
        "horizon": counts.horizon,
        "auc": found.sample.auc,
        "standard_error": found.sample.variance**0.5,
        "low": low,
        "high": high,
        "method": auc_inference.method_name(found.sample, method),
        "incidence": found.incidence,
        "cases": counts.cases,
        "controls": counts.controls,
        "at_risk": counts.event_free,
        "competing": counts.competing,
        "censored": counts.censored,
    }
