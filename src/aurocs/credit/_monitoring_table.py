"""What `monitor` gives: a table with a row for each period."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from aurocs._base.checks import one_of
from aurocs._base.choices import AUCMethod
from aurocs._base.results import Gate, Result, plain
from aurocs._base.table import Table, as_html, column_of, records
from aurocs._base.text import exact, level
from aurocs._base.types import Array
from aurocs._inputs.sources import Fingerprint, Provenance, matching_name
from aurocs.credit._baseline import Baseline
from aurocs.credit._limits import LightLimits
from aurocs.credit._segments import by_segment
from aurocs.credit._trends import Trend, Trends

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN_IF_ANY = ("light", "breaches", "pending", "omitted", "reason")
_NOT_PREVIEWED = (
    "gini_low",
    "gini_high",
    "earlier_auc",
    "earlier_gini",
    "earlier_ks",
    "earlier_default_rate",
    "auc_method",
)


@dataclass(frozen=True, eq=False)
class MonitoredModel(Result):
    """What one score's periods were held against.

    Attributes
    ----------
    name : str
        The score's name.
    initial_auc : float
        The documented AUC, or else the whole baseline's. NaN if there is neither.
    baseline : Baseline
        The whole earlier sample, even where each segment is held against its own part of it.
    """

    name: str
    initial_auc: float
    baseline: Baseline


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Monitoring(Table):
    """A `Table` with a row for each period. A value that a period cannot have is NaN.

    The keys come first: with several scores the `score`, and then the columns of `by`. After them are:

    - `rows`, `defaults` and `default_rate`, which go by weight if there are weights;
    - `pd`, the mean PD, and `jeffreys_p_value`, which is small if that is too low;
    - `auc` with its limits `low` and `high`, and `change_p_value`, which is small if it is under `earlier_auc`;
    - `gini` with `gini_low` and `gini_high`, `ks`, and `gini_drop`, the fall from `earlier_gini` as a share of it;
    - `psi`, against the baseline, and that baseline's `earlier_ks` and `earlier_default_rate`;
    - `auc_method`, that of the interval;
    - `pending`, the rows that have no outcome, and `omitted`, those left out for another missing value;
    - the `reason` why an AUC or a test is NaN, or several joined by semicolons;
    - `light`, the worst of "green", "amber" and "red" over the limits that could be applied, or else "";
    - `breaches`, the columns that reached a limit.

    Attributes
    ----------
    models : tuple of MonitoredModel
    segments : tuple of str
        The columns of `by` that are no periods.
    characteristics : Table or None
        A row for each characteristic's `column` in each period, with its `psi`, `missing_share`,
        `baseline_missing_share`, `reason` and `light`. The `bin` that adds most to the PSI has its `baseline_share`
        and `share`.
    gate : Gate or None
        With `fail_on`, the scores and the characteristics that have that light or a worse one in any row.
    limits : LightLimits
        The `amber` and the `red` limit of each measure that has any.
    floor : float or None
        The share that an empty bin of the PSI counted as, if one was given.
    confidence_level : float
        The level of the intervals.
    method : str or None
        The method that was named for the AUCs' intervals. The column `auc_method` has each row's.
    title : str or None
        As it was given.
    provenance, baseline_provenance : Provenance or None
        The files that the rows came from, if they were read with `aurocs.read`.
    inputs : tuple
        The `name` and the `sha256` of each file that was read, or else of the rows and of the baseline.
    call : str
        The call that made it, as its documents record it.
    """

    models: tuple[MonitoredModel, ...]
    segments: tuple[str, ...]
    characteristics: Table | None
    gate: Gate | None
    title: str | None
    period_keys: tuple[tuple[Any, ...], ...]  # in their order, which a segment's own rows may not show
    limits: LightLimits
    floor: float | None
    confidence_level: float
    method: AUCMethod | None
    provenance: Provenance | None
    baseline_provenance: Provenance | None
    inputs: tuple[Fingerprint, ...] = field(compare=False)
    call: str = field(compare=False)
    _variable_labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def by(self) -> tuple[str, ...]:
        """The columns of periods and of segments."""
        return self.key_columns[len(self.models) > 1 :]

    @property
    def periods(self) -> tuple[str, ...]:
        """The columns of `by` that are no segments."""
        return tuple(name for name in self.by if name not in self.segments)

    def rows_of(self, score: str) -> Table:
        """Give one score's part of the table.

        Parameters
        ----------
        score : str
            Its name.

        Returns
        -------
        Table
            With no column for the score.

        Raises
        ------
        InputError
            If no score has that name.
        """
        names = [model.name for model in self.models]
        score = one_of("score", matching_name(score, names), names)
        if len(self.models) == 1:
            return Table(dict(self), _keys=self.by)
        (_, scores), *columns = self.items()
        return Table({name: column[scores == score] for name, column in columns}, _keys=self.by)

    def to_dict(self) -> dict[str, Any]:
        """Give the table as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list by its name, and "initial_auc", "limits", "floor", "confidence_level", "method",
            "gate" and the rows of "characteristics". With several scores, "initial_auc" goes by name.
        """
        initial_aucs = {model.name: model.initial_auc for model in self.models}
        return {
            "initial_auc": initial_aucs if len(self.models) > 1 else self.models[0].initial_auc,
            "limits": self.limits.to_dict(),
            "floor": self.floor,
            "confidence_level": self.confidence_level,
            "method": self.method,
            "gate": plain(self.gate),
            "characteristics": None if self.characteristics is None else records(self.characteristics),
            **super().to_dict(),
        }

    def plot(
        self, kind: Trend | Literal["all"] = "all", *, score: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the trends over the periods, with the limits. Each score in each segment has a line of its own.

        Parameters
        ----------
        kind : {"all", "gini", "auc", "ks", "default_rate", "psi", "rows"}, default "all"
            "all" stacks those that have any value, in the place of the one Axes. Of the first three it shows those
            that have a limit, and the Gini unless only the AUC has one.
        score : str, optional
            Draw only this one.
        ax : matplotlib Axes, optional
            By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            That of the top panel. Its `figure` holds them all.

        Raises
        ------
        InputError
            If the kind or the score is unknown, or `ax` is not an Axes.
        """
        from aurocs._draw.panels import draw_panels

        one_of("kind", kind, ("all", *get_args(Trend)))
        table = self if score is None else self.rows_of(score)
        periods = self.period_keys
        lines = {}
        for key, rows in by_segment(table, [name for name in table.key_columns if name not in self.periods]).items():
            by_period = {tuple(row[name] for name in self.periods): row for row in rows}
            lines[self._line_name(key)] = [by_period.get(period) for period in periods]
        trends = Trends(lines, self.limits, self.confidence_level)
        shown = trends.usual() if kind == "all" else [kind]
        panels = [trends.panel(trend, names_lines=not place) for place, trend in enumerate(shown)]
        return draw_panels(panels, [", ".join(map(exact, period)) for period in periods], ", ".join(self.periods), ax)

    def _line_name(self, key: tuple[Any, ...]) -> str:
        """The key has the score, if several are drawn, and then the segment."""
        scores = len(key) - len(self.segments)
        segment = [f"{name} {exact(value)}" for name, value in zip(self.segments, key[scores:], strict=True)]
        return ", ".join([*key[:scores], *segment])

    def _preview(self) -> Table:
        """Without the columns that say nothing, and with whole defaults whole."""
        columns = {name: column for name, column in self.items() if not _is_blank(name, column)}
        if "defaults" in columns and self["rows"].dtype.kind == "i":
            columns["defaults"] = column_of(None if math.isnan(count) else int(count) for count in self["defaults"])
        return Table(columns, _keys=self.key_columns)

    def _summary(self) -> str:
        aucs = ", ".join(f"{model.initial_auc:.4f}" for model in self.models)
        return f"Monitoring against an initial AUC of {aucs}, with {level(self.confidence_level)} intervals"

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self._preview()!r}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self._preview())


def _is_blank(name: str, column: Array) -> bool:
    if name in _SHOWN_IF_ANY:
        return not any(column)
    return name in _NOT_PREVIEWED or (column.dtype.kind == "f" and bool(np.isnan(column).all()))
