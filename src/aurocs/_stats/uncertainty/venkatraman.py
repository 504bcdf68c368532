"""Venkatraman and Begg's (1996) permutation test that two paired curves are the same."""

from functools import partial

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.threads import followed_map
from aurocs._base.types import Ints
from aurocs._kernel import kernel_for
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.resample import ResamplingPlan
from aurocs._stats.uncertainty.urn import KeyedGenerator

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
    generator_for = KeyedGenerator()
    # One shuffle breaks both models' ties, so a score still equals itself.
    shuffle = generator_for(int(plan.keys(1)[0])).permutation(cases)
    rows = np.repeat(np.arange(first.cells.size), first.masses())[shuffle]
    orders = [np.argsort(model.cells[rows], kind="stable") for model in (first, second)]
    ranked_cases = np.stack(orders, axis=1).astype(np.uint32)
    ranked_labels = first.positive[rows][ranked_cases]
    distance = partial(kernel_for(ranked_cases).permuted_distance, ranked_labels, ranked_cases)
    keys = plan.keys(0)

    def permuted(index: int) -> int:
        swapped, reversed_ranks = generator_for(int(keys[index])).integers(0, 2, (2, cases), bool)
        return distance(swapped, reversed_ranks)

    unchanged = np.zeros(cases, bool)
    observed = distance(unchanged, unchanged)
    draws: Ints = np.array(followed_map("Permuting the rows", permuted, plan.replicates, cases * plan.replicates))
    return float(observed), (1 + int(np.count_nonzero(draws >= observed))) / (1 + plan.replicates)
