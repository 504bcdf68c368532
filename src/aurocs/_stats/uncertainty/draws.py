"""How each design draws a replicate's masses. A replicate never sorts again.

A new design is a subclass of `Draws` that has `masses`, and a branch in `resample.draws_of`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from aurocs._base.types import Array, Flags, Ints
from aurocs._inputs.sample import Design
from aurocs._kernel.recipes import Recipe, RowsRecipe, UrnRecipe
from aurocs._stats.tally.censoring import Censoring
from aurocs._stats.tally.tally import Rows, Side, Tally
from aurocs._stats.uncertainty.urn import Urn

# Gives a key for each replicate, from the stream that has this number.
KeySource: TypeAlias = Callable[[int], Array]


class Draws(ABC):
    """The replicates of one tally, or of several that share their rows and so each draw of them."""

    def __init__(self, tallies: Sequence[Tally], cost: int) -> None:
        self.tallies = tallies
        self.cost = cost  # about how many rows a replicate touches

    @abstractmethod
    def masses(self, index: int) -> list[Array]:
        """For each tally, a row of the positives' masses by cell and a row of the negatives', in its own type."""

    def recipe(self) -> Recipe | None:
        """The same draws in a form that the kernel can make by itself, if they have one."""
        return None

    def largest_total(self) -> float:
        """The most mass that a replicate can give one class."""
        return max(side.total for side in self.tallies[0].sides)

    def replicas(self, index: int) -> list[Tally]:
        return [replica_of(tally, masses) for tally, masses in zip(self.tallies, self.masses(index), strict=True)]


def replica_of(tally: Tally, masses: Array) -> Tally:
    positives, negatives = (
        Side(cells, cells.sum().item(), side.cases, None, side.unit)
        for cells, side in zip(masses, tally.sides, strict=True)
    )
    return replace(tally, positives=positives, negatives=negatives, rows=None)


class CellDraws(Draws):
    """Draws each class's cases from a tally of whole counts, which needs no rows."""

    def __init__(self, tally: Tally, keys: KeySource) -> None:
        self._urns = [Urn(side.masses, keys(stream)) for stream, side in enumerate(tally.sides)]
        super().__init__([tally], sum(urn.cost for urn in self._urns))

    def masses(self, index: int) -> list[Array]:
        return [np.array([urn.hits(index) for urn in self._urns])]

    def recipe(self) -> Recipe | None:
        urns = _recipes_of(self._urns)
        return None if urns is None else Recipe(urns, None)


class RowSampler(ABC):
    """Draws units, and gives each row its own mass as often as its unit was drawn."""

    def __init__(self, urns: list[Urn], unit_of_row: Ints, mass_of_row: Array) -> None:
        self.urns = urns
        self.unit_of_row = unit_of_row
        self.mass_of_row = mass_of_row

    @abstractmethod
    def hits(self, index: int) -> Ints:
        """How often this replicate draws each unit."""

    def masses(self, index: int) -> Array:
        """Each row's mass in this replicate."""
        return np.asarray(self.hits(index)[self.unit_of_row] * self.mass_of_row)


class ClassSampler(RowSampler):
    """Draws each class's cases apart. The units are the positives' rows, and then the negatives'."""

    def __init__(self, rows: Rows, keys: KeySource) -> None:
        ones = np.ones(rows.cells.size, np.int64)
        cases = ones if rows.design.counts is None else rows.design.counts
        urns = [Urn(cases[members], keys(stream)) for stream, members in enumerate([rows.positive, ~rows.positive])]
        unit_of_row = np.empty_like(ones)
        unit_of_row[_positives_first(rows)] = np.arange(ones.size)
        super().__init__(urns, unit_of_row, ones if rows.design.weights is None else rows.design.weights)

    def hits(self, index: int) -> Ints:
        return np.concatenate([urn.hits(index) for urn in self.urns])


class PooledSampler(RowSampler):
    """Draws from both classes at once, again whenever a draw lacks one. `classes` flags the rows of each."""

    def __init__(self, urn: Urn, unit_of_row: Ints, mass_of_row: Array, classes: Sequence[Flags]) -> None:
        super().__init__([urn], unit_of_row, mass_of_row)
        self._urn = urn
        self._holders = [np.flatnonzero(np.bincount(unit_of_row[members])) for members in classes]

    def _has_both_classes(self, hits: Ints) -> bool:
        return all(hits[holders].any() for holders in self._holders)

    def hits(self, index: int) -> Ints:
        key = int(self._urn.keys[index])
        while not self._has_both_classes(hits := self._urn.draw(key)):
            key = int(np.random.SeedSequence(key).generate_state(1, np.uint64)[0])
        return hits

    def redrawn(self) -> int:
        """How many replicates needed another draw."""
        return sum(not self._has_both_classes(self._urn.hits(index)) for index in range(self._urn.keys.size))


class CaseSampler(PooledSampler):
    """Draws cases whatever their class, so that the prevalence varies too."""

    def __init__(self, rows: Rows, keys: KeySource) -> None:
        size, weights = rows.cells.size, rows.design.weights
        masses = np.ones(size, np.int64) if weights is None else weights
        urn = Urn(rows.design.cases(size), keys(0))
        super().__init__(urn, np.arange(size), masses, [rows.positive, ~rows.positive])


class ClusterSampler(PooledSampler):
    """Draws whole clusters."""

    def __init__(self, rows: Rows, keys: KeySource) -> None:
        clusters = rows.design.clusters
        assert clusters is not None
        urn = Urn(np.ones(clusters.max() + 1, np.int64), keys(0))
        super().__init__(urn, _by_first_row(clusters), rows.masses(), [rows.positive, ~rows.positive])


class CensoredSampler(PooledSampler):
    """Draws the rows or clusters of a whole censored sample, in which a row of unknown state is in neither class."""

    def __init__(self, censoring: Censoring, keys: KeySource) -> None:
        # A replicate must reach the horizon, which rows with a competing event alone would not.
        classes = [censoring.cases, censoring.event_free if censoring.counts.event_free else censoring.controls]
        design = censoring.design
        if design.clusters is None:
            cases = design.cases(censoring.masses.size)
            super().__init__(Urn(cases, keys(0)), np.arange(cases.size), censoring.masses / cases, classes)
        else:
            urn = Urn(np.ones(censoring.units, np.int64), keys(0))
            super().__init__(urn, _by_first_row(design.clusters), censoring.masses, classes)


def _by_first_row(clusters: Ints) -> Ints:
    """The clusters numbered in order of appearance, so that no draw depends on how their ids sort."""
    first_rows = np.full(clusters.max() + 1, clusters.size)
    np.minimum.at(first_rows, clusters, np.arange(clusters.size))
    numbers = np.empty_like(first_rows)
    numbers[np.argsort(first_rows)] = np.arange(numbers.size)
    return numbers[clusters]


def row_sampler(rows: Rows, keys: KeySource, *, stratified: bool = True) -> RowSampler:
    if rows.design.clusters is not None:
        return ClusterSampler(rows, keys)
    return ClassSampler(rows, keys) if stratified else CaseSampler(rows, keys)


def with_counted_rows(tally: Tally) -> Tally:
    """A tally of whole counts, with a row for each class's cases in each cell."""
    counts = np.concatenate([side.masses for side in tally.sides])
    slots, size = np.flatnonzero(counts), tally.scores.size
    return replace(tally, rows=Rows(slots % size, slots < size, Design(counts=counts[slots])))


class RowDraws(Draws):
    """Draws rows or clusters, and adds up the rows' masses in each tally's cells."""

    def __init__(self, tallies: Sequence[Tally], rows: Rows, sampler: RowSampler) -> None:
        super().__init__(tallies, rows.cells.size * len(tallies))
        self._rows = rows
        self._sampler = sampler
        self._slots = [_slot_of_row(tally) for tally in tallies]

    def masses(self, index: int) -> list[Array]:
        return self.add_up(self._sampler.masses(index))

    def add_up(self, row_masses: Array) -> list[Array]:
        """As `masses`, for these masses of the rows."""
        sums = []
        for tally, slot_of_row in zip(self.tallies, self._slots, strict=True):
            by_slot = np.bincount(slot_of_row, row_masses, 2 * tally.scores.size)
            sums.append(by_slot.astype(tally.positives.masses.dtype, copy=False).reshape(2, -1))
        return sums

    def largest_total(self) -> float:
        if isinstance(self._sampler, ClassSampler):
            return super().largest_total()
        if self._rows.design.clusters is None:
            return sum(side.total for side in self.tallies[0].sides)
        by_cluster = np.bincount(self._rows.design.clusters, self._sampler.mass_of_row)
        return by_cluster.size * float(by_cluster.max())

    def recipe(self) -> Recipe | None:
        urns = _recipes_of(self._sampler.urns)
        if urns is None:
            return None
        # A slot's rows keep their order, and so its sum its rounding, while one class's slots fill at a time.
        order = _positives_first(self._rows)
        units = self._sampler.unit_of_row[order]
        unit_of_row = None if (units == np.arange(units.size)).all() else units.astype(np.uint32)
        mass_of_row = self._sampler.mass_of_row[order].astype(np.float64 if self.tallies[0].weighted else np.uint32)
        models = [
            (slot_of_row[order].astype(np.uint32), tally.scores.size)
            for tally, slot_of_row in zip(self.tallies, self._slots, strict=True)
        ]
        if len(urns) == len(models) == 1 and unit_of_row is None and not self.tallies[0].weighted:
            (urn,), ((slot_of_row, cells),) = urns, models
            if (mass_of_row == 1).all():  # so each case can be drawn straight into its slot, which saves a pass
                slot_of_case = slot_of_row if urn.unit_of_case is None else slot_of_row[urn.unit_of_case]
                return Recipe([UrnRecipe(slot_of_case, 2 * cells, urn.keys)], None)
        return Recipe(urns, RowsRecipe(unit_of_row, mass_of_row, models))


class CensoredDraws(RowDraws):
    """Each replicate estimates the censoring again."""

    def __init__(self, tallies: Sequence[Tally], rows: Rows, censoring: Censoring, keys: KeySource) -> None:
        super().__init__(tallies, rows, CensoredSampler(censoring, keys))
        self.cost += censoring.masses.size
        self._censoring = censoring
        self._known = np.flatnonzero(censoring.known)
        self._to_class_unit = rows.masses() / (censoring.masses * censoring.weights())[self._known]

    def masses(self, index: int) -> list[Array]:
        drawn = self._sampler.masses(index)
        weighted = drawn * self._censoring.weights_again(drawn)
        return self.add_up(weighted[self._known] * self._to_class_unit)

    def recipe(self) -> Recipe | None:
        return None


def _slot_of_row(tally: Tally) -> Ints:
    assert tally.rows is not None
    return tally.rows.cells + tally.scores.size * ~tally.rows.positive


def _positives_first(rows: Rows) -> Ints:
    return np.concatenate([np.flatnonzero(rows.positive), np.flatnonzero(~rows.positive)])


def _recipes_of(urns: list[Urn]) -> list[UrnRecipe] | None:
    recipes = [recipe for urn in urns if (recipe := urn.recipe())]
    return recipes if len(recipes) == len(urns) else None
