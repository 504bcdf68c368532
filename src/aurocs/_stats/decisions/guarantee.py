"""A threshold whose rate holds in the population with a stated confidence (Tong, Feng and Li 2018)."""

import math
from bisect import bisect_left

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option, Phrase
from aurocs._base.text import level
from aurocs._stats.decisions.constraints import Constraint
from aurocs._stats.tally.tally import Tally


def cases_needed(error_rate: float, confidence_level: float) -> int:
    return math.ceil(min(math.log1p(-confidence_level) / math.log1p(-error_rate), 2**62) - 1e-9)


def guaranteed_point(tally: Tally, constraint: Constraint, confidence_level: float) -> int:
    from scipy.special import betainc

    if tally.weighted or tally.clusters is not None:
        raise InputError(
            "The guarantee needs independent, unweighted rows. With weights, clusters or censoring, use ",
            Phrase("bootstrap_threshold", "bootstrap().best_threshold()"),
            ".",
        )
    on_negatives = constraint.name == "max_fpr"
    side, error_rate = (tally.negatives, constraint.limit) if on_negatives else (tally.positives, 1 - constraint.limit)

    def is_unsafe(rank: int) -> bool:
        """Whether Pr(Binomial(cases, error_rate) >= rank) falls short."""
        return bool(betainc(float(rank), float(side.cases - rank + 1), error_rate) < confidence_level - 1e-14)

    rank = bisect_left(range(1, side.cases + 1), True, key=is_unsafe)
    if not rank:
        raise InputError(
            "To guarantee ",
            Keyword(*constraint),
            f" with {level(confidence_level)} confidence takes at least "
            f"{cases_needed(error_rate, confidence_level):,} {'negatives' if on_negatives else 'positives'}, and "
            f"there are {side.cases:,}. Collect more, or relax ",
            Option(constraint.option),
            " or ",
            Option("confidence_level"),
            ".",
        )
    through = np.cumsum(side.masses)
    if on_negatives:  # stop short of the cell with that negative
        return int(np.searchsorted(through, rank))
    return int(np.searchsorted(through, side.cases - rank + 1)) + 1
