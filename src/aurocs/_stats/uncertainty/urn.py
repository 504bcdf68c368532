"""Drawing with replacement.

Each replicate has its own key for a counter-based generator, so no result depends on which thread or
kernel drew it.
"""

import threading

import numpy as np

from aurocs._base.types import Array, Ints
from aurocs._kernel import kernel_for
from aurocs._kernel.recipes import UrnRecipe

# The kernel draws each case, and NumPy's multinomial each unit, so that counts of any size cost the same.
# Roughly, in the kernel's draws: a binomial for one unit, and the call from Python.
_DRAWS_PER_BINOMIAL = 30
_DRAWS_PER_CALL = 10_000


class KeyedGenerator(threading.local):
    """One generator for each thread, since a new key costs far less than a new generator."""

    def __init__(self) -> None:
        self._generator = np.random.Generator(np.random.Philox(key=0))
        self._unused = self._generator.bit_generator.state

    def __call__(self, key: int) -> "np.random.Generator":  # as text, since the name alone loads numpy.random
        self._unused["state"]["key"][0] = key
        self._generator.bit_generator.state = self._unused
        return self._generator


class Urn:
    """Draws with replacement as many cases as it holds, and counts them by unit. `keys` has one for each replicate."""

    def __init__(self, cases_by_unit: Ints, keys: Array) -> None:
        self.keys = keys
        self.units = cases_by_unit.size
        self._cases = int(cases_by_unit.sum())
        filled = int(np.count_nonzero(cases_by_unit))
        self.cost = min(self._cases, _DRAWS_PER_CALL + _DRAWS_PER_BINOMIAL * filled)
        self._has_one_case_each = self._cases == filled == self.units
        self._unit_of_case: Array | None = None
        if self._cases == self.cost and self._cases < 2**31:
            self._unit_of_case = np.repeat(np.arange(self.units, dtype=np.uint32), cases_by_unit)
        else:
            self._filled = np.flatnonzero(cases_by_unit)
            self._chances = cases_by_unit[self._filled] / self._cases
            self._generator_for = KeyedGenerator()

    def hits(self, index: int) -> Ints:
        """How often this replicate draws each unit."""
        return self.draw(int(self.keys[index]))

    def draw(self, key: int) -> Ints:
        if self._unit_of_case is not None:
            return kernel_for(self._unit_of_case).draw_rows(self._unit_of_case, self.units, key)
        hits = np.zeros(self.units, np.int64)
        hits[self._filled] = self._generator_for(key).multinomial(self._cases, self._chances)
        return hits

    def recipe(self) -> UrnRecipe | None:
        """None where the cases are so many to a unit that NumPy's multinomial draws them."""
        if self._unit_of_case is None:
            return None
        return UrnRecipe(None if self._has_one_case_each else self._unit_of_case, self.units, self.keys)
