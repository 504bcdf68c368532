"""A curve's attributes: what was analysed, and the numbers that need no options."""

from dataclasses import dataclass
from typing import Any

from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.results import Named, Result, lazy, plain, read_only
from aurocs._base.table import as_html, table_from_rows
from aurocs._base.text import class_sizes, percent, rounded
from aurocs._base.types import Array, Direction, Floats
from aurocs._stats.areas import pairs
from aurocs._stats.areas import points as curve
from aurocs._stats.streaming import coarsen
from aurocs._stats.tally.tally import Tally

_HEADLINES = ("auc", "gini", "ks", "average_precision")
_DESCRIPTION = ("name", "direction", "positives", "negatives", "prevalence", "omitted", "omitted_by_class")


@dataclass(frozen=True, repr=False)
class Pairs(Result):
    """Shares of all pairs of a positive and a negative.

    Attributes
    ----------
    concordant, tied, discordant : float
        The positive is ranked ahead, level or behind. The AUC is ``concordant + tied / 2``.
    """

    concordant: float
    tied: float
    discordant: float

    def __repr__(self) -> str:
        return f"<Pairs {', '.join(f'{kind} {rounded(share)}' for kind, share in self.to_dict().items())}>"


@dataclass(frozen=True, repr=False, eq=False)
class CurveFacts(Result):
    _named: NamedTally

    @property
    def _tally(self) -> Tally:
        return self._named.tally

    @property
    def name(self) -> str | None:
        """The `name` that was given, or else the score column's."""
        return self._named.name

    @property
    def direction(self) -> Direction:
        """The end of the scale that points to a positive."""
        return self._tally.direction

    @property
    def positives(self) -> float:
        """The number of positive cases, or under weights their total weight."""
        return self._tally.positives.size

    @property
    def negatives(self) -> float:
        """The number of negative cases, or under weights their total weight."""
        return self._tally.negatives.size

    @property
    def prevalence(self) -> float:
        """The positives' share, or the base rate that `with_prevalence` set."""
        return self._tally.class_shares[0]

    @property
    def omitted(self) -> int:
        """The cases that ``missing="omit"`` left out."""
        return sum(self._named.omitted)

    @property
    def omitted_by_class(self) -> Named[int]:
        """`omitted`, split into "positive", "negative" and "unlabelled"."""
        return Named(self._named.omitted._asdict())

    @lazy
    def _pair_masses(self) -> tuple[float, float, float]:
        return pairs.pair_masses(self._tally)

    @property
    def auc(self) -> float:
        """The chance that a random positive outranks a random negative. A tie counts one half."""
        return pairs.auc_of_pairs(*self._pair_masses)

    @property
    def auc_bounds(self) -> tuple[float, float]:
        """Hard ``(low, high)`` limits on the exact AUC. They differ only on a bounded curve."""
        return coarsen.auc_bounds(self._tally, self.auc)

    @property
    def gini(self) -> float:
        """``2 * auc - 1``, also called the accuracy ratio or Somers' D."""
        return 2 * self.auc - 1

    @property
    def pairs(self) -> Pairs:
        """The shares of concordant, tied and discordant pairs."""
        return Pairs(*(mass / sum(self._pair_masses) for mass in self._pair_masses))

    @lazy
    def ks(self) -> float:
        """The Kolmogorov-Smirnov statistic: the largest gap between TPR and FPR."""
        return curve.ks(self._tally)

    @lazy
    def average_precision(self) -> float:
        """The mean PPV over the positives, as a step sum. It depends on the prevalence."""
        return curve.average_precision(self._tally)

    @lazy
    def _points(self) -> tuple[Floats, Floats]:
        return curve.points(self._tally)

    @property
    def fpr(self) -> Floats:
        """The false positive rate at each threshold, from 0 to 1."""
        return read_only(self._points[0])

    @property
    def tpr(self) -> Floats:
        """The true positive rate at each threshold, from 0 to 1."""
        return read_only(self._points[1])

    @lazy
    def thresholds(self) -> Array:
        """An infinity that flags nobody, then each distinct score. float64 where that is exact, else objects."""
        return read_only(self._named.thresholds())

    def to_dict(self) -> dict[str, Any]:
        """What was analysed, the headline numbers, and the curve's three arrays as lists."""
        names = (*_DESCRIPTION, *_HEADLINES, "pairs", "fpr", "tpr", "thresholds")
        return {name: plain(getattr(self, name)) for name in names}

    def _sizes(self) -> str:
        tally, omitted = self._tally, self._named.omitted
        parts = [class_sizes(self.positives, self.negatives)]
        parts += ["clustered"] * (tally.clusters is not None)
        parts += [f"prevalence set to {percent(self.prevalence)}"] * (tally.set_prevalence is not None)
        return ", ".join([*parts, *[omitted.describe()] * any(omitted)])

    def _title(self) -> str:
        form = "" if self._tally.form == "exact" else f" ({self._tally.form})"
        return f"ROC{form} of {self._named.label}, {self.direction} is positive"

    def __repr__(self) -> str:
        return f"<{self._title()}: AUC {rounded(self.auc)}, {self._sizes()}>"

    def _repr_html_(self) -> str:
        headlines = table_from_rows([{name: getattr(self, name) for name in _HEADLINES}])
        return as_html(f"{self._title()}: {self._sizes()}", headlines)
