"""The bootstrap's bindings refuse a recipe whose lengths or indices do not fit together."""

import numpy as np
import pytest


def whole(*values):
    return np.array(values, np.uint32)


KEYS = np.arange(3, dtype=np.uint64)
URN = (whole(0, 1, 1), 2, KEYS)
ROW_DRAWS = {
    "urns": [URN],
    "unit_of_row": whole(0, 0, 1, 1),
    "mass_of_row": np.ones(4),
    "models": [(whole(0, 3, 1, 2), 2)],
    "values": np.empty(3),
    "settled": np.empty(3, bool),
}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"urns": [(whole(0, 2), 2, KEYS)]}, "unit_of_case has an index"),
        ({"urns": [(None, 2, KEYS[:2])]}, "keys has length 2, not 3"),
        ({"unit_of_row": whole(0, 0, 1, 2)}, "unit_of_row has an index"),
        ({"unit_of_row": None}, "mass_of_row has length 4, not 2"),
        ({"mass_of_row": np.ones(3)}, "mass_of_row has length 3, not 4"),
        ({"models": [(whole(0, 1, 2), 2)]}, "slot_of_row has length 3, not 4"),
        ({"models": [(whole(0, 1, 2, 4), 2)]}, "slot_of_row has an index"),
        ({"values": np.empty(2)}, "values has length 2, not 3"),
    ],
)
def test_draws_of_rows(bindings, changes, problem):
    bindings.measure_row_draws(bindings.Statistic.auc(), *ROW_DRAWS.values())
    with pytest.raises(ValueError, match=problem):
        bindings.measure_row_draws(bindings.Statistic.auc(), *(ROW_DRAWS | changes).values())


def test_draws_of_cells(bindings):
    auc, settled = bindings.Statistic.auc(), np.empty(3, bool)
    with pytest.raises(ValueError, match="differ in length"):
        bindings.measure_cell_draws(auc, [URN, (None, 3, KEYS)], np.empty(3), settled)
    with pytest.raises(ValueError, match="values has length"):
        bindings.measure_cell_draws(auc, [URN, URN], np.empty(2), settled)


def test_given_masses(bindings):
    with pytest.raises(ValueError, match="differ in length"):
        bindings.measure_masses(bindings.Statistic.auc(), np.ones(3), np.empty(1))
    with pytest.raises(ValueError, match="values has length 1, not 4"):
        bindings.measure_masses(bindings.Statistic.masses_at(1), np.ones(4), np.empty(1))
    assert not bindings.measure_masses(bindings.Statistic.ks(), np.empty(0), np.empty(1))


def test_statistics(bindings):
    with pytest.raises(ValueError, match="y has length"):
        bindings.Statistic.largest_gap(np.ones(3), np.ones(2), 1.0, 1.0)
    with pytest.raises(ValueError, match="x has length 0"):
        bindings.Statistic.largest_gap(np.ones(0), np.ones(0), 1.0, 1.0)
    with pytest.raises(ValueError, match="does not know min_lift"):
        bindings.Statistic.best_point("youden", 0.0, 0.0, [("min_lift", 0.5)], (0.5, 1.0, 1.0))
