"""Bootstrap replicates of tallies. A replicate redraws masses, and never sorts again.

Each replicate has its own key for a counter-based generator, so no result depends on which thread or
kernel drew it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from aurocs._base.checks import LIMITS, proportion, whole
from aurocs._base.errors import InputError, warn
from aurocs._base.results import Estimate
from aurocs._base.types import Array, Floats, Ints
from aurocs._kernel import kernel_for
from aurocs._kernel.threads import parallel_map
from aurocs._stats.tally.tally import Rows, Side, Tally
from aurocs._stats.uncertainty.variance import independent_units, warn_if_few_clusters

# A binomial draw for a slot costs about as much as this many single draws.
_DRAWS_PER_BINOMIAL = 30


@dataclass(frozen=True)
class ResamplingPlan:
    replicates: int
    seed: int
    confidence_level: float

    def __post_init__(self) -> None:
        whole("replicates", self.replicates, 2, LIMITS["replicates"])
        whole("seed", self.seed, 0)
        proportion("confidence_level", self.confidence_level)

    def keys(self, *stream: int) -> list[int]:
        keys: list[int] = (
            np.random.SeedSequence([self.seed, *stream]).generate_state(self.replicates, np.uint64).tolist()
        )
        return keys

    def limits(self, draws: Floats, tail: float | None = None) -> tuple[float, float]:
        """Percentile limits, over the replicates in which the statistic is defined."""
        draws = draws[~np.isnan(draws)]
        if not draws.size:
            return math.nan, math.nan
        if tail is None:
            tail = (1 - self.confidence_level) / 2
        if np.isinf(draws).any():  # no interpolation reaches an infinity
            low = np.quantile(draws, tail, method="lower")
            high = np.quantile(draws, 1 - tail, method="higher")
        else:
            low, high = np.quantile(draws, [tail, 1 - tail])
        return float(low), float(high)

    def estimate(self, value: float, draws: Floats) -> Estimate:
        low, high = self.limits(draws)
        defined = draws[~np.isnan(draws)]
        error = float(defined.std(ddof=1)) if defined.size > 1 and np.isfinite(defined).all() else math.nan
        return Estimate(
            value=value,
            low=low,
            high=high,
            standard_error=error,
            confidence_level=self.confidence_level,
            method="bootstrap",
        )


class _Urn:
    """Draws with replacement as many cases as it holds, and counts them by slot."""

    def __init__(self, cases: Ints) -> None:
        self._slots, self._cases, self._filled = cases.size, int(cases.sum()), np.flatnonzero(cases)
        self.cost = min(self._cases, _DRAWS_PER_BINOMIAL * self._filled.size)
        self._slot_of_case: Array | None = None
        if self._cases == self.cost and self._cases < 2**31:
            self._slot_of_case = np.repeat(np.arange(cases.size, dtype=np.uint32), cases)
        self._chances = cases[self._filled] / self._cases

    def draw(self, key: int) -> Ints:
        if self._slot_of_case is not None:
            return kernel_for(self._slot_of_case).draw_rows(self._slot_of_case, self._slots, key)
        hits = np.zeros(self._slots, np.int64)
        hits[self._filled] = np.random.Generator(np.random.Philox(key=key)).multinomial(self._cases, self._chances)
        return hits


def require_resamplable(tally: Tally) -> None:
    if tally.weighted and tally.rows is None:
        raise InputError(
            "The bootstrap of a weighted curve redraws its rows, which a bounded curve, or one tallied on a "
            "device, does not keep. Build the curve with roc() from arrays on the host, or use auc_interval()."
        )
    warn_if_few_clusters(tally)
    if min(independent_units(tally)) < 2:
        warn("A class has one independent case, so the bootstrap misses its variation and is too narrow.")


def replicate(tallies: Sequence[Tally], statistic: Callable[[Tally], Any], plan: ResamplingPlan) -> Floats:
    """The statistic by replicate and model. Several models share their rows, and so each draw of them."""
    rows = tallies[0].rows
    draw, cost = _cell_draws(tallies[0], plan) if rows is None else _row_draws(tallies, rows, plan)
    return np.array(
        parallel_map(lambda index: [*map(statistic, draw(index))], plan.replicates, cost * plan.replicates), np.float64
    )


def _cell_draws(tally: Tally, plan: ResamplingPlan) -> tuple[Callable[[int], list[Tally]], int]:
    urns = [(side, _Urn(side.masses), plan.keys(stream)) for stream, side in enumerate(tally.sides)]

    def draw(index: int) -> list[Tally]:
        positives, negatives = (Side(urn.draw(keys[index]), side.total, side.cases) for side, urn, keys in urns)
        return [Tally(tally.scores, positives, negatives, tally.direction, set_prevalence=tally.set_prevalence)]

    return draw, sum(urn.cost for _, urn, _ in urns)


def _row_draws(tallies: Sequence[Tally], rows: Rows, plan: ResamplingPlan) -> tuple[Callable[[int], list[Tally]], int]:
    draw_masses = _stratified(rows, plan) if rows.design.clusters is None else ClusterDraws(rows, plan).masses
    slots = [tally.rows.cells + tally.scores.size * ~rows.positive for tally in tallies if tally.rows]

    def draw(index: int) -> list[Tally]:
        masses, replicas = draw_masses(index), []
        for tally, slot_of_row in zip(tallies, slots, strict=True):
            sums = np.bincount(slot_of_row, masses, 2 * tally.scores.size).reshape(2, -1)
            sums = sums if tally.weighted else sums.astype(np.int64)
            positives, negatives = (
                Side(cells, cells.sum().item(), side.cases, None, side.unit)
                for cells, side in zip(sums, tally.sides, strict=True)
            )
            replicas.append(replace(tally, positives=positives, negatives=negatives, rows=None))
        return replicas

    return draw, rows.cells.size * len(tallies)


def _stratified(rows: Rows, plan: ResamplingPlan) -> Callable[[int], Array]:
    weights, counts = rows.design.weights, 1 if rows.design.counts is None else rows.design.counts
    urns = [
        (_Urn(members * counts), plan.keys(stream)) for stream, members in enumerate((rows.positive, ~rows.positive))
    ]

    def masses(index: int) -> Array:
        positives, negatives = (urn.draw(keys[index]) for urn, keys in urns)
        return positives + negatives if weights is None else np.asarray((positives + negatives) * weights)

    return masses


class ClusterDraws:
    """Draws whole clusters, again whenever a draw lacks a class."""

    def __init__(self, rows: Rows, plan: ResamplingPlan) -> None:
        assert rows.design.clusters is not None
        self._clusters, self._masses, self._keys = rows.design.clusters, rows.masses(), plan.keys(0)
        self._holders = [np.unique(self._clusters[members]) for members in (rows.positive, ~rows.positive)]
        self._urn = _Urn(np.ones(self._clusters.max() + 1, np.int64))

    def _draw(self, index: int) -> tuple[Ints, bool]:
        key = self._keys[index]
        while True:
            hits = self._urn.draw(key)
            if all(hits[holders].any() for holders in self._holders):
                return hits, key != self._keys[index]
            key = int(np.random.SeedSequence(key).generate_state(1, np.uint64)[0])

    def masses(self, index: int) -> Array:
        return np.asarray(self._draw(index)[0][self._clusters] * self._masses)

    def redrawn(self) -> int:
        """How many replicates needed another draw."""
        return sum(self._draw(index)[1] for index in range(len(self._keys)))
