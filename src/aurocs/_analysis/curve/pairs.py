"""How a score orders the pairs of a positive and a negative."""

from dataclasses import dataclass

from aurocs._base.results import Result
from aurocs._base.text import rounded


@dataclass(frozen=True, repr=False, eq=False)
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
        shares = ", ".join(f"{kind} {rounded(share)}" for kind, share in self.to_dict().items())
        return f"<Pairs {shares}>"
