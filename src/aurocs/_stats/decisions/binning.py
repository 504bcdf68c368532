"""Bins for comparing two distributions, as the stability index and the information value do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from aurocs._base.text import exact
from aurocs._base.thresholds import Brackets, as_detection_limit
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._inputs.scores import join_scores
from aurocs._kernel.twin import range_sums
from aurocs._stats.areas.points import ROUNDING, running
from aurocs._stats.decisions.gains import bin_ends
from aurocs._stats.tally.rates import divide

FEW_VALUES = 25  # up to this many get a bin each


class MassesByValue(NamedTuple):
    values: Array  # distinct, and rising
    masses: Array
    cases: int


@dataclass(frozen=True)
class Bins:
    """Ranges that cover every number. A value on a cut lies in the bin above it, unless the cut is strict."""

    cuts: Array  # rising
    is_strict: Flags
    are_given: bool = False  # whether they are the user's own bands

    @classmethod
    def for_each(cls, values: Array) -> Self:
        return cls(values[1:], np.zeros(values.size - 1, bool))

    @classmethod
    def of(cls, sample: MassesByValue, bins: int | Array) -> Self:
        """`bins` is their number, or their edges."""
        return cls._at_quantiles(sample, bins) if isinstance(bins, int) else cls._at_edges(bins)

    @classmethod
    def _at_edges(cls, edges: Array) -> Self:
        return cls(edges, np.zeros(edges.size, bool), are_given=True)

    @classmethod
    def _at_quantiles(cls, sample: MassesByValue, bins: int) -> Self:
        """Cut as the gains table is, but with a bin of its own for any value that holds over one bin's share."""
        size = sample.values.size
        from_the_top = running(sample.masses[::-1])
        opening = size - bin_ends(from_the_top, bins)[:-1]
        total = from_the_top[-1]
        share = total / bins * (1 + ROUNDING) if sample.masses.dtype.kind == "f" else total // bins
        heavy = np.flatnonzero(sample.masses > share)
        # The bin above a heavy value starts right after it. A second cut at the next value would leave a gap.
        opening = np.union1d(np.setdiff1d(opening, heavy + 1), heavy)
        places = np.concatenate([opening, heavy])
        is_strict = np.arange(places.size) >= opening.size
        order = np.lexsort((is_strict, places))
        return cls(sample.values[places[order]], is_strict[order])

    def starts(self, values: Array) -> Ints:
        """Where each bin starts among distinct values that rise."""
        cuts, values = _comparable(self.cuts, values)
        starts = np.where(self.is_strict, values.searchsorted(cuts, "right"), values.searchsorted(cuts, "left"))
        return np.maximum.accumulate(np.append(0, starts))  # narrowed cuts may coincide

    def add_up(self, values: Array, masses: Array) -> Array:
        """Each bin's mass, given such values."""
        return range_sums(masses, self.starts(values))

    def shown(self, *samples: Array) -> Ints:
        """The bins that a table lists, given each sample's masses: all of the user's, or else those not empty."""
        return np.arange(self.cuts.size + 1) if self.are_given else np.flatnonzero(np.any(samples, axis=0))

    def names(self, *samples: Array) -> list[str]:
        """From the lowest bin up. A cut is written as short as keeps these samples' rising values in their bins."""
        if not self.cuts.size:
            return ["all"]
        texts = [self._printed(index, samples) for index in range(self.cuts.size)]
        starts = [f"> {text}" if is_strict else text for text, is_strict in zip(texts, self.is_strict, strict=True)]
        ends = [f"< {text}" for text in texts]
        for index, cut in enumerate(self.cuts.tolist()):
            if not self.are_given and (limit := _detection_limit(cut, samples)):
                texts[index] = starts[index] = limit
                if limit[0] == ">":
                    ends[index] = f"<= {limit[1:]}"
                elif self.is_strict[index]:
                    starts[index] = limit[1:]
        names = [ends[0]]
        for index in range(1, self.cuts.size):
            # Only a heavy value's own bin includes its upper cut.
            names.append(texts[index] if self.is_strict[index] else f"{starts[index - 1]} to {ends[index]}")
        names.append(starts[-1] if starts[-1].startswith(">") else f">= {starts[-1]}")
        return names

    def _printed(self, index: int, samples: Sequence[Array]) -> str:
        cut = self.cuts[index : index + 1]
        is_heavy_value = self.is_strict[index : index + 2].any()
        if self.are_given or is_heavy_value or cut.dtype.kind != "f":
            return exact(cut[0])
        under = [values[: values.searchsorted(cut[0])][-1:] for values in samples]
        next_lower = np.concatenate([[-np.inf], *under]).max(keepdims=True)
        return Brackets(cut, next_lower).printed(0, float(cut[0]))


def _detection_limit(cut: object, samples: Sequence[Array]) -> str | None:
    ends = [end for values in samples if values.size for end in values[[0, -1]].tolist()]
    return as_detection_limit(cut, min(ends), max(ends)) if ends else None


def shared_grades(baseline: MassesByValue, current: MassesByValue) -> Array | None:
    """Both samples' values, if they are few enough to be grades, flags or the like."""
    if max(baseline.values.size, current.values.size) > FEW_VALUES:
        return None
    values = np.unique(np.concatenate(_comparable(baseline.values, current.values)))
    # A baseline with no tie and values that it never saw is a tiny sample of a continuous score.
    is_continuous = baseline.cases == baseline.values.size < values.size
    return None if values.size > FEW_VALUES or is_continuous else values


def _comparable(first: Array, second: Array) -> tuple[Array, Array]:
    if first.dtype == second.dtype:
        return first, second
    if first.dtype.kind == second.dtype.kind == "f":  # a float32 0.7 belongs with a float64 0.7, not under it
        narrower = min(first.dtype, second.dtype)
        with np.errstate(over="ignore"):
            return first.astype(narrower, copy=False), second.astype(narrower, copy=False)
    joined = join_scores([first, second])
    return joined[: first.size], joined[first.size :]


class Divergence(NamedTuple):
    """Two samples by bin. The contributions add up to the stability index, or to the information value."""

    first_shares: Floats
    second_shares: Floats
    log_ratios: Floats  # of the second share over the first; NaN for a bin that is empty in both
    contributions: Floats
    is_one_sided: Flags  # empty in one sample alone


def divergence(first: Array, second: Array, cases: tuple[float, float], floor: float | None = None) -> Divergence:
    """From two samples' masses by bin, and their numbers of cases.

    A bin that is empty in one sample alone counts there as half a case, or as the share `floor`.
    """
    first_shares = _shares(first)
    second_shares = _shares(second)
    is_held = (first_shares > 0) | (second_shares > 0)
    before, after = (
        np.where(is_held & (shares == 0), 0.5 / size if floor is None else floor, shares)
        for shares, size in zip((first_shares, second_shares), cases, strict=True)
    )
    with np.errstate(divide="ignore"):
        log_ratios = np.log(divide(after, before))
    contributions = np.where(is_held, (after - before) * log_ratios, 0.0)
    return Divergence(first_shares, second_shares, log_ratios, contributions, (first_shares > 0) != (second_shares > 0))


def _shares(masses: Array) -> Floats:
    scaled = masses / masses.max()  # so that the sum cannot overflow
    return divide(scaled, scaled.sum())
