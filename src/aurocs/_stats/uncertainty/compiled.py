"""The statistics that the native kernel can compute on a replicate.

Each gives the numbers of its Python form, which is its twin, and which stands in wherever the kernel cannot.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np

from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import MassesAt, Reading, average_precision, ks
from aurocs._stats.tally.tally import Tally

if TYPE_CHECKING:
    from aurocs._kernel import CompiledStatistic


@runtime_checkable
class Compilable(Protocol):
    """A statistic that names its own form in the kernel."""

    def compiled(self, forms: type[CompiledStatistic], tally: Tally) -> CompiledStatistic: ...


def compiled_form(
    statistic: Callable[[Tally], Any], forms: type[CompiledStatistic], tally: Tally
) -> CompiledStatistic | None:
    """The kernel's form of a statistic, for the replicates of this tally. None if it has none."""
    match statistic:
        case PartialArea():
            return forms.partial_area(statistic.axis == "fpr", statistic.low, statistic.high, statistic.scale)
        case Reading():
            return forms.rates_at(statistic.rate == "tpr", np.array(statistic.at, np.float64).ravel())
        case MassesAt():
            return forms.masses_at(statistic.point)
        case Compilable():
            return statistic.compiled(forms, tally)
    if statistic is auc:
        return forms.auc()
    if statistic is ks:
        return forms.ks()
    if statistic is average_precision:
        return forms.average_precision(prevalence_rule(tally))
    return None


def prevalence_rule(tally: Tally) -> tuple[float, float, float]:
    """What the kernel needs to find a replicate's `class_shares`."""
    fixed = math.nan if tally.set_prevalence is None else tally.set_prevalence
    return fixed, tally.positives.unit, tally.negatives.unit
