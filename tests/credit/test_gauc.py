"""The ECB's generalised AUC: its two ways to cut, and its test."""

import numpy as np
import pytest
from scipy.stats import norm, somersd

from aurocs import InputError, ROCWarning, credit

RNG = np.random.default_rng(0)
ESTIMATES = RNG.integers(0, 101, 600) / 100
REALISED = (ESTIMATES + RNG.normal(0, 0.4, 600)).round(1)


def cells(result):
    return np.column_stack(list(result.table().values())[1:])


def test_it_is_somers_d_over_the_pairs_in_different_rows():
    result = credit.ecb_gauc(REALISED, ESTIMATES)
    assert (result.cut, result.facilities, cells(result).shape) == ("segments", 600, (12, 12))
    assert result.somers_d == pytest.approx(somersd(cells(result)).statistic, abs=1e-14)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_value_on_an_edge_goes_up_a_segment_but_down_between_pools(dtype):
    edges = np.array([-0.2, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
    with pytest.warns(ROCWarning, match="too small"):
        segments = credit.ecb_gauc(edges.astype(dtype), edges, cut="segments")
    np.testing.assert_array_equal(cells(segments), np.eye(12))
    with pytest.warns(ROCWarning, match="too small"):
        pools = credit.ecb_gauc(edges.astype(dtype), edges)
    np.testing.assert_array_equal(cells(pools), np.eye(12, 13))


def test_a_pool_with_no_facility_still_cuts_the_realised_values():
    result = credit.ecb_gauc(REALISED, np.where(ESTIMATES < 0.5, 0.2, 0.8), cut=[0.2, 0.8, 0.5])
    assert list(result.table()) == ["estimate", "<= 0.2", "(0.2, 0.5]", "(0.5, 0.8]", "> 0.8"]
    assert cells(result)[1].sum() == 0


def test_counts_equal_repeated_rows():
    counts = RNG.integers(0, 3, 600)
    repeated = credit.ecb_gauc(REALISED.repeat(counts), ESTIMATES.repeat(counts))
    assert credit.ecb_gauc(REALISED, ESTIMATES, counts=counts) == repeated


def test_the_test_takes_the_initial_value_as_a_constant():
    result = credit.ecb_gauc(REALISED, ESTIMATES)
    test = credit.auc_change_test(result, initial_auc=0.74)
    assert test.p_value == pytest.approx(norm.sf((0.74 - result.value) / result.standard_error), rel=1e-12)


def test_percentages_earn_a_warning():
    with pytest.warns(ROCWarning, match="Most realised values are above 2"):
        credit.ecb_gauc(100 * REALISED, ESTIMATES)


@pytest.mark.parametrize(
    ("estimates", "options", "message"),
    [
        (np.full(600, 0.45), {}, "no comparable pair"),
        (ESTIMATES, {"counts": np.zeros(600)}, "no comparable pair"),
        (ESTIMATES, {"cut": "pools"}, "There are 101 pools"),
        (ESTIMATES, {"cut": [0.1, 0.2]}, "which cut lacks"),
        (ESTIMATES, {"cut": 12}, "cut is 12"),
        (["high", "low"] * 300, {}, "Give numbers"),
        ([None, 0.2] * 300, {}, "estimates is missing in 300 of 600 rows"),
    ],
)
def test_bad_input_names_its_cause(estimates, options, message):
    with pytest.raises(InputError, match=message):
        credit.ecb_gauc(REALISED, estimates, **options)
