import numpy as np
import pytest

import aurocs
from oracles import binormal


@pytest.mark.parametrize("weights", [None, np.random.default_rng(0).exponential(size=1500)], ids=["plain", "weighted"])
def test_a_first_pass_by_scipy_does_not_change_the_hull(monkeypatch, weights):
    curve = aurocs.roc(*binormal(1500), weights=weights)
    by_the_loop = curve.hull()
    monkeypatch.setattr("aurocs._stats.areas.hull._FEW_SCORES", 0)
    by_scipy = curve.hull()
    np.testing.assert_array_equal(by_the_loop.thresholds, by_scipy.thresholds)
    np.testing.assert_allclose([by_the_loop.fpr, by_the_loop.tpr], [by_scipy.fpr, by_scipy.tpr], atol=1e-14)
