"""Bootstrap replicates of tallies, and the percentile intervals that they give."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np

from aurocs._base.checks import LIMITS, proportion, whole
from aurocs._base.errors import InputError
from aurocs._base.results import Estimate
from aurocs._base.threads import followed_map
from aurocs._base.types import Array, Floats
from aurocs._kernel import BootstrapKernel, bootstrap_kernel
from aurocs._kernel.recipes import Recipe
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import MassesAt, PrecisionAt, Reading, average_precision, equal_error_rate, ks
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.draws import (
    CellDraws,
    CensoredDraws,
    Draws,
    RowDraws,
    replica_of,
    row_sampler,
    with_counted_rows,
)

if TYPE_CHECKING:
    from aurocs._kernel import CompiledStatistic
    from aurocs._stats.uncertainty.curve_metrics import CurveMetric

RESAMPLING = "Resampling the rows"
# A call of the kernel cannot be interrupted, so each draws about this many rows: some milliseconds' worth.
_ROWS_PER_BATCH = 2_000_000
_FEWEST_BATCHES = 8


@runtime_checkable
class Compilable(Protocol):
    """A statistic that names its own form in the kernel."""

    def compiled(self, forms: type[CompiledStatistic], tally: Tally) -> CompiledStatistic | None: ...


def compiled_form(
    statistic: Callable[[Tally], Any], forms: type[CompiledStatistic], tally: Tally
) -> CompiledStatistic | None:
    """The kernel's form of a statistic, for the replicates of this tally. None if it has none.

    It gives the numbers of the Python form, which is its twin, and which stands in wherever the kernel cannot.
    """
    match statistic:
        case PartialArea():
            return forms.partial_area(statistic.axis == "fpr", statistic.low, statistic.high, statistic.scale)
        case Reading():
            return forms.rates_at(statistic.rate == "tpr", np.array(statistic.at, np.float64).ravel())
        case PrecisionAt():
            return forms.precision_at(statistic.recall, prevalence_rule(tally))
        case MassesAt():
            return forms.masses_at(statistic.point)
        case Compilable():
            return statistic.compiled(forms, tally)
    if statistic is auc:
        return forms.auc()
    if statistic is equal_error_rate:
        return forms.equal_error_rate()
    if statistic is ks:
        return forms.ks()
    if statistic is average_precision:
        return forms.average_precision(prevalence_rule(tally))
    return None


def prevalence_rule(tally: Tally) -> tuple[float, float, float]:
    """What the kernel needs to find a replicate's `class_shares`."""
    fixed = math.nan if tally.set_prevalence is None else tally.set_prevalence
    return fixed, tally.positives.unit, tally.negatives.unit


@dataclass(frozen=True)
class ResamplingPlan:
    replicates: int
    seed: int
    confidence_level: float

    def __post_init__(self) -> None:
        whole("replicates", self.replicates, 2, LIMITS["replicates"])
        whole("seed", self.seed, 0)
        proportion("confidence_level", self.confidence_level)

    def keys(self, *stream: int) -> Array:
        """A key for each replicate. Streams with different numbers are independent."""
        return np.random.SeedSequence([self.seed, *stream]).generate_state(self.replicates, np.uint64)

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


def require_resamplable(tally: Tally) -> None:
    if tally.weighted and tally.rows is None:
        raise InputError(
            "The bootstrap of a weighted curve redraws its rows, which a bounded curve, or one tallied on a "
            "device, does not keep. Build the curve with roc() from arrays on the host, or use interval()."
        )


def draws_of(tallies: Sequence[Tally], plan: ResamplingPlan, *, stratified: bool = True) -> Draws:
    """The draws that suit these tallies' design."""
    if tallies[0].rows is None and not stratified:
        tallies = [with_counted_rows(tallies[0])]
    rows = tallies[0].rows
    if rows is None:
        return CellDraws(tallies[0], plan.keys)
    if tallies[0].censoring is not None:
        return CensoredDraws(tallies, rows, tallies[0].censoring, plan.keys)
    return RowDraws(tallies, rows, row_sampler(rows, plan.keys, stratified=stratified))


def replicate(
    tallies: Sequence[Tally], statistic: Callable[[Tally], Any], plan: ResamplingPlan, *, stratified: bool = True
) -> Floats:
    """The statistic by replicate and model. Several models share their rows, and so each draw of them.

    A statistic of several values adds an axis for them. Any function of a tally will do.
    Those that `compiled_form` knows run in the kernel, to the same numbers.
    Stratified draws keep each class's size, so they do not suit what depends on the sample's prevalence.
    """
    draws = draws_of(tallies, plan, stratified=stratified)
    kernel = bootstrap_kernel()
    if kernel and _fits_kernel(draws) and (form := compiled_form(statistic, kernel.Statistic, tallies[0])):
        run = _KernelRun(kernel, form, statistic, draws, plan.replicates)
        recipe = draws.recipe()
        values = run.measure() if recipe is None else run.draw_and_measure(recipe)
        return values[..., 0] if form.width == 1 else values

    def measure(index: int) -> list[Any]:
        return [statistic(replica) for replica in draws.replicas(index)]

    return np.array(followed_map(RESAMPLING, measure, plan.replicates, draws.cost * plan.replicates), np.float64)


def replicate_metric(tallies: Sequence[Tally], metric: CurveMetric, plan: ResamplingPlan) -> Floats:
    """A metric by replicate and model. The classes' sizes vary where it depends on a prevalence that was not set."""
    is_stratified = not metric.uses_prevalence or tallies[0].set_prevalence is not None
    draws = replicate(list(map(metric.fewest_cells, tallies)), metric.statistic, plan, stratified=is_stratified)
    return metric.offset + metric.factor * draws


def _fits_kernel(draws: Draws) -> bool:
    """The kernel holds slots and whole masses in 32 bits, and needs whole pairs to be exact as floats."""
    tally = draws.tallies[0]
    if draws.cost >= 2**31:
        return False
    return tally.weighted or (draws.largest_total() < 2**31 and tally.positives.total * tally.negatives.total < 2**50)


class _KernelRun:
    """Fills the values of a compiled statistic. Its Python form settles the few replicates that the kernel cannot."""

    def __init__(
        self,
        kernel: BootstrapKernel,
        form: CompiledStatistic,
        statistic: Callable[[Tally], Any],
        draws: Draws,
        replicates: int,
    ) -> None:
        self._kernel = kernel
        self._form = form
        self._statistic = statistic
        self._draws = draws
        self._replicates = replicates
        self._values = np.empty((replicates, len(draws.tallies), form.width))

    def measure(self) -> Floats:
        """Python draws each replicate."""
        followed_map(RESAMPLING, self._measure_one, self._replicates, self._draws.cost * self._replicates)
        return self._values

    def _measure_one(self, index: int) -> None:
        for model, masses in enumerate(self._draws.masses(index)):
            values = self._kernel.measure_masses(self._form, masses)
            if values is None:
                values = self._statistic(replica_of(self._draws.tallies[model], masses))
            self._values[index, model] = values

    def draw_and_measure(self, recipe: Recipe) -> Floats:
        """The kernel draws them too, in batches."""
        size = max(1, min(_ROWS_PER_BATCH // self._draws.cost, self._replicates // _FEWEST_BATCHES))
        firsts = range(0, self._replicates, size)

        def run(number: int) -> None:
            batch = slice(firsts[number], firsts[number] + size)
            settled = self._kernel.measure_draws(self._form, recipe, batch, self._values[batch])
            for index in batch.start + np.flatnonzero(~settled):
                self._measure_one(int(index))

        followed_map(RESAMPLING, run, len(firsts), self._draws.cost * self._replicates)
        return self._values
