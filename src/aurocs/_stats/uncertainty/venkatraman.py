"""Venkatraman and Begg's (1996) permutation test that two paired curves are the same."""

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.types import Array, Ints
from aurocs._kernel.threads import parallel_map
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.resample import ResamplingPlan

_MOST_CASES = 20_000_000


def venkatraman(one: Tally, other: Tally, plan: ResamplingPlan) -> tuple[float, float]:
    """The statistic and its p-value, for two tallies of the same rows."""
    first, second = one.rows, other.rows
    assert first is not None
    assert second is not None
    if (cases := int(first.masses().sum())) > _MOST_CASES:
        raise InputError(
            f"Venkatraman's test ranks each case, and {cases:,} are over its limit of {_MOST_CASES:,}. Use ",
            Keyword("method", "delong"),
            ".",
        )
    # One shuffle breaks both models' ties, so a score still equals itself.
    shuffle = np.random.Generator(np.random.Philox(key=int(plan.keys(1)[0]))).permutation(cases)
    rows = np.repeat(np.arange(first.cells.size), first.masses())[shuffle]
    labels = first.positive[rows].astype(np.int8)
    orders = [np.argsort(model.cells[rows], kind="stable") for model in (first, second)]
    ranked = np.stack([labels[order] for order in orders], axis=1)
    owners = np.stack(orders, axis=1)
    keys = plan.keys(0)

    def permuted(index: int) -> int:
        swapped, reversed_rank = np.random.Generator(np.random.Philox(key=int(keys[index]))).integers(
            0, 2, (2, cases), bool
        )
        to_first = swapped[owners] == [False, True]
        # Each rank is held once by each model. Where both land in one list, chance orders them.
        turn = reversed_rank[:, None]
        pooled = np.where(turn, ranked[:, ::-1], ranked)
        to_first = np.where(turn, to_first[:, ::-1], to_first)
        return _distance(pooled[to_first], pooled[~to_first])

    observed = _distance(*ranked.T)
    draws: Ints = np.array(parallel_map(permuted, plan.replicates, cases * plan.replicates))
    return float(observed), (1 + int(np.count_nonzero(draws >= observed))) / (1 + plan.replicates)


def _distance(first: Array, second: Array) -> int:
    return 2 * int(np.abs(np.cumsum(first - second, dtype=np.int64)).sum())
