"""The table that `monitor` gives, and its trends."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, get_args

import numpy as np

from aurocs._base.checks import number, one_of, proportion
from aurocs._base.choices import AUCMethod
from aurocs._base.table import Table, as_html, column_of, key_columns
from aurocs._base.text import exact, level
from aurocs._base.types import Array
from aurocs._draw.series import Level, Panel, Series
from aurocs._stats.uncertainty.auc_inference import checked_method
from aurocs.credit._limits import Limits, LimitsLike
from aurocs.credit._options import checked_floor

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Trend: TypeAlias = Literal["auc", "default_rate", "psi", "rows"]

_TRENDS: tuple[Trend, ...] = get_args(Trend)
_SHOWN_IF_ANY = ("light", "breaches", "pending", "omitted", "small_sample", "reason")


@dataclass(frozen=True, kw_only=True)
class MonitoringBasis:
    """What the periods were held against."""

    initial_auc: float  # NaN if the baseline has no outcomes
    limits: Limits
    floor: float | None
    confidence_level: float
    method: AUCMethod | None

    @classmethod
    def checked(
        cls,
        initial_auc: float | None,
        limits: LimitsLike | Limits | None,
        floor: float | None,
        confidence_level: float,
        method: AUCMethod | None,
    ) -> Self:
        checked_method(method)
        return cls(
            initial_auc=math.nan if initial_auc is None else number("initial_auc", initial_auc, 0, 1),
            limits=Limits.checked(limits),
            floor=checked_floor(floor),
            confidence_level=proportion("confidence_level", confidence_level),
            method=method,
        )

    def against(self, initial_auc: float) -> Self:
        return replace(self, initial_auc=initial_auc)

    def to_dict(self) -> dict[str, Any]:
        return {
            "initial_auc": self.initial_auc,
            "limits": self.limits.to_dict(),
            "floor": self.floor,
            "confidence_level": self.confidence_level,
            "method": checked_method(self.method),
        }


@dataclass(frozen=True, repr=False, eq=False)
class Monitoring(Table):
    """A `Table` with a row for each period. A value that a period cannot have is NaN.

    After the keys come these columns:

    - `rows`, `defaults` and `default_rate`, which go by weight if there are weights;
    - `pd`, the mean PD, and `jeffreys_p_value`, which is small if that is too low;
    - `auc` with its limits `low` and `high`, and `change_p_value`, which is small if it is under the initial AUC;
    - `psi`, against the baseline;
    - `light`, the worst of "green", "amber" and "red" over the limits that could be applied, or else "";
    - `breaches`, the columns that reached a limit;
    - `pending`, the rows that have no outcome, and `omitted`, those left out for another missing value;
    - `small_sample` (too small for DeLong's method), and the `reason` where there is no AUC.
    """

    _basis: MonitoringBasis

    def to_dict(self) -> dict[str, Any]:
        """Give the table as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list by its name, and "initial_auc", "limits", "floor", "confidence_level" and "method".
        """
        return {**self._basis.to_dict(), **super().to_dict()}

    def plot(self, kind: Trend | Literal["all"] = "all", *, ax: "Axes | None" = None) -> "Axes":
        """Draw the trends over the periods, with the limits.

        Parameters
        ----------
        kind : {"all", "auc", "default_rate", "psi", "rows"}, default "all"
            "all" stacks those that have any value, in the place of the one Axes.
        ax : matplotlib Axes, optional
            By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            That of the top panel. Its `figure` holds them all.

        Raises
        ------
        InputError
            If the kind is unknown, or `ax` is not an Axes.
        """
        from aurocs._draw.panels import draw_panels

        if one_of("kind", kind, ("all", *_TRENDS)) == "all":
            trends = [trend for trend in _TRENDS if not np.isnan(self[trend]).all()]
        else:
            trends = [trend for trend in _TRENDS if trend == kind]
        keys = key_columns(self)
        names = [", ".join(map(exact, key)) for key in zip(*(self[name] for name in keys), strict=True)]
        return draw_panels([self._panel(trend) for trend in trends], names, ", ".join(keys), ax)

    def _panel(self, trend: Trend) -> Panel:
        values = self[trend]
        limit = self._basis.limits.by_column.get(trend)
        lights = {} if limit is None else limit.levels()
        levels = [Level(at, f"{light.title()} limit", light) for light, at in lights.items()]
        match trend:
            case "auc":
                label = f"AUC with {level(self._basis.confidence_level)} CI"
                initial = Level(self._basis.initial_auc, f"Initial AUC ({self._basis.initial_auc:.3f})")
                auc = Series(values, label, limits=(self["low"], self["high"]))
                return Panel("AUC", [auc], [initial, *levels], from_zero=False)
            case "default_rate":
                series = [Series(values, "Observed"), Series(self["pd"], "Mean PD")]
                return Panel("Default rate", series, levels, is_share=True)
            case "psi":
                return Panel("PSI", [Series(values, "PSI")], levels)
            case "rows":
                observed = Series(values - self["pending"], "With outcome", shape="bars")
                return Panel("Rows", [observed, Series(self["pending"], "No outcome yet", shape="bars")], levels)

    def _preview(self) -> Table:
        """Without the columns that say nothing, and with whole defaults whole."""
        columns = {name: column for name, column in self.items() if not _is_blank(name, column)}
        if "defaults" in columns and self["rows"].dtype.kind == "i":
            columns["defaults"] = column_of(None if math.isnan(count) else int(count) for count in self["defaults"])
        return Table(columns, _keys=key_columns(self))

    def _summary(self) -> str:
        basis = self._basis
        intervals = f"{level(basis.confidence_level)} {checked_method(basis.method)} intervals"
        return f"Monitoring against an initial AUC of {basis.initial_auc:.4f}, with {intervals}"

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self._preview()!r}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self._preview())


def basis_of(table: Monitoring) -> MonitoringBasis:
    return table._basis  # noqa: SLF001 - private only so that it is no promise to users


def _is_blank(name: str, column: Array) -> bool:
    if name in _SHOWN_IF_ANY:
        return not any(column)
    return column.dtype.kind == "f" and bool(np.isnan(column).all())
