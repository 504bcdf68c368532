"""The outcome of comparing models."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from aurocs._analysis.comparison.difference import Difference
from aurocs._analysis.curve.roc import ROC
from aurocs._base.results import Named, Result, plain
from aurocs._base.table import Table, as_html, table_from_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = ("standard_error", "low", "high", "statistic", "p_value", "adjusted_p_value")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """The outcome of `compare`.

    Attributes
    ----------
    curves : mapping of name to ROC
        On the rows that are complete on every score.
    values : mapping of name to float
        Each curve's `metric`.
    differences : tuple of Difference
        One for each pair, in the order (1, 2), (1, 3), ..., (2, 3), ...
    statistic, p_value, degrees_of_freedom : float
        The chi-square test that all the values are equal, whatever `alternative` and `margin` are. For
        "venkatraman", the pair with the smallest adjusted p-value, and no degrees of freedom.
    metric, method : str
    omitted : int
        The rows that ``missing="omit"`` left out of every curve.
    """

    curves: Named[ROC]
    values: Named[float]
    differences: tuple[Difference, ...]
    statistic: float
    p_value: float
    degrees_of_freedom: float | None
    metric: str
    method: str
    omitted: int

    def table(self) -> Table:
        """A row for each pair.

        Columns: `first`, `second`, `first_value`, `second_value`, `difference`, `standard_error`, `low`,
        `high`, `statistic`, `p_value`, `adjusted_p_value`.
        """
        return table_from_rows(
            [
                {"first": pair.first, "second": pair.second}
                | {"first_value": self.values[pair.first], "second_value": self.values[pair.second]}
                | {"difference": pair.value, **{name: getattr(pair, name) for name in _COLUMNS}}
                for pair in self.differences
            ]
        )

    def plot(self, kind: str = "roc", *, ax: "Axes | None" = None, log_fpr: bool = False, **style: Any) -> "Axes":
        """Draw the curves over each other, as `ROC.plot` does. Not for "ks", "rates" or "scores"."""
        from aurocs._analysis.charts.curve_charts import overlay

        return overlay(self.curves.items(), kind, ax, log_fpr, style)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the curves."""
        return {name: plain(value) for name, value in self.__getstate__().items() if name != "curves"}

    def _summary(self) -> str:
        omitted = f"; {self.omitted:,} incomplete rows omitted from all" * (self.omitted > 0)
        return f"Comparison of {self.metric} by {self.method}: overall p {self.p_value:.3g}{omitted}"

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self.table()!r}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())
