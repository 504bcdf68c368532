"""Sorting rows, and the sums along them that concordance needs."""

import numpy as np
import pytest

from aurocs._kernel import twin


def sequence(rows, runs, rank_count):
    rng = np.random.default_rng(rows + runs + rank_count)
    opens = rng.random(rows) < runs / max(rows, 1)
    opens[:1] = True
    return opens, rng.integers(0, max(rank_count, 1), rows), rank_count, rng.integers(0, 4, rows).astype(float)


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("shape", [(0, 0, 0), (1, 1, 1), (60, 9, 7), (60, 60, 60), (60, 0, 5)])
def test_the_twin_weighs_every_earlier_row(shape, backwards):
    opens, ranks, _, weights = rows = sequence(*shape)
    runs = -np.cumsum(opens) if backwards else np.cumsum(opens)
    earlier = runs[None, :] < runs[:, None]
    ahead, level = twin.weigh_earlier(*rows, backwards)
    np.testing.assert_array_equal(ahead, (earlier & (ranks[None, :] < ranks[:, None])) @ weights)
    np.testing.assert_array_equal(level, (earlier & (ranks[None, :] == ranks[:, None])) @ weights)


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("runs", [0, 12, 20_000])
@pytest.mark.parametrize(("rows", "rank_count"), [(0, 0), (1, 1), (9000, 5), (9000, 511), (9000, 512), (9000, 9000)])
def test_both_kernels_weigh_alike(native, rows, rank_count, runs, backwards):
    given = sequence(rows, runs, rank_count)
    np.testing.assert_array_equal(native.weigh_earlier(*given, backwards), twin.weigh_earlier(*given, backwards))


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8, np.uint64])
@pytest.mark.parametrize("rows", [0, 1, 500, 30_000])
def test_both_kernels_sort_alike(native, rows, dtype, descending):
    values = np.random.default_rng(rows).exponential(9, rows).round(2).astype(dtype)
    order, opens = native.sort_rows(values, descending)
    wanted_order, wanted_opens = twin.sort_rows(values, descending)
    np.testing.assert_array_equal(np.sort(order), np.arange(rows))
    np.testing.assert_array_equal(values[order], values[wanted_order])
    np.testing.assert_array_equal(opens, wanted_opens)


def test_a_rank_or_a_length_out_of_bounds_is_refused(native):
    opens, ranks, rank_count, weights = sequence(60, 9, 7)
    with pytest.raises(ValueError, match="ranks has an index that is not under 7"):
        native.weigh_earlier(opens, ranks + 1, rank_count, weights, False)
    with pytest.raises(ValueError, match="weights has length 59"):
        native.weigh_earlier(opens, ranks, rank_count, weights[1:], False)
