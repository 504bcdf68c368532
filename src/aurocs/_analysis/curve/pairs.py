"""How a score orders the pairs of a positive and a negative."""

import math
from dataclasses import dataclass
from typing import Self

from aurocs._base.results import Result, aside
from aurocs._base.text import rounded
from aurocs._stats.areas.points import unordered_cells
from aurocs._stats.tally.tally import Tally


@dataclass(frozen=True, repr=False, eq=False)
class Pairs(Result):
    """Shares of all pairs of a positive and a negative.

    Attributes
    ----------
    concordant, tied, discordant : float
        The positive is ranked ahead, level or behind. The AUC is ``concordant + tied / 2``.
    reason : str or None
        Why they are NaN.
    """

    concordant: float
    tied: float
    discordant: float
    reason: str | None = None

    @classmethod
    def of(cls, tally: Tally, masses: tuple[float, float, float]) -> Self:
        if unordered_cells(tally).any():
            return cls(math.nan, math.nan, math.nan, "the curve has pooled scores, so their ties are unknown")
        concordant, tied, discordant = (mass / sum(masses) for mass in masses)
        return cls(concordant, tied, discordant)

    def __repr__(self) -> str:
        shares = ", ".join(f"{kind} {rounded(getattr(self, kind))}" for kind in ("concordant", "tied", "discordant"))
        return f"<Pairs {shares}{aside(self.reason)}>"
