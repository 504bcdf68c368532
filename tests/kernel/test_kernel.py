"""The native kernel against its twin, on sizes that reach its ranges and threads."""

import math

import numpy as np
import pytest

import aurocs
from aurocs._kernel import twin

SIZES = [1, 2, 7, 513, 5_000, 9_000, 260_000]
SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "float32": lambda rng, n: rng.normal(size=n).astype(np.float32),
    "float16": lambda rng, n: rng.normal(size=n).astype(np.float16),
    "ties": lambda rng, n: rng.integers(-3, 4, n) * rng.choice([-1.0, 1.0], n),
    "few, then many": lambda rng, n: np.where(np.arange(n) < 0.9 * n, rng.integers(0, 5, n), rng.random(n)),
    "few in each half": lambda rng, n: rng.integers(0, 600, n) + 600 * (np.arange(n) > n / 2),
    "constant": lambda rng, n: np.full(n, 0.25),
    "sorted": lambda rng, n: np.sort(rng.random(n)),
    "spike": lambda rng, n: np.where(rng.random(n) < 0.02, rng.normal(size=n) * 1e300, 1 + rng.random(n) * 1e-12),
    "crowded near 1": lambda rng, n: 1 / (1 + np.exp(-rng.normal(15, 8, n))),
    "crowded at both ends": lambda rng, n: (1 / (1 + np.exp(-rng.normal(0, 20, n)))).astype(np.float32),
    "some ties": lambda rng, n: np.where(rng.random(n) < 0.1, rng.random(n).round(2), rng.random(n)),
    "to the largest key": lambda rng, n: ~rng.integers(0, n, n, dtype=np.uint64),
    "extremes": lambda rng, n: rng.choice([-np.inf, -1e308, -5e-324, -0.0, 0.0, 5e-324, 1e308, np.inf], n),
    "int64": lambda rng, n: rng.choice([-(2**63), 2**63 - 10], n) + rng.integers(0, 10, n),
    "uint64": lambda rng, n: rng.integers(2**64 - 50, 2**64, n, dtype=np.uint64),
    "int8": lambda rng, n: rng.integers(-128, 128, n, dtype=np.int8),
    "bool": lambda rng, n: rng.random(n) < 0.5,
    "strided": lambda rng, n: rng.normal(size=2 * n)[::-2],
}


def assert_same(first, second):
    for one, other in zip(first, second, strict=True):
        np.testing.assert_array_equal(one, other, strict=True)


@pytest.mark.parametrize("prevalence", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("shape", SHAPES)
def test_both_kernels_count_alike(native, shape, size, prevalence):
    rng = np.random.default_rng(size)
    scores, positive, weights = SHAPES[shape](rng, size), rng.random(size) < prevalence, rng.lognormal(size=size)
    groups, descending = rng.integers(0, 5, size), prevalence == 0.5
    assert native.count_pairs(scores, positive) == twin.count_pairs(scores, positive)
    assert native.weigh_pairs(scores, positive, weights) == pytest.approx(
        twin.weigh_pairs(scores, positive, weights), rel=1e-12
    )
    assert_same(*(each.count_scores(scores, positive, descending) for each in (native, twin)))
    ahead = np.full((2, size), np.nan)
    assert_same(
        *(
            [*each.place_rows(scores, positive, descending, out), out]
            for each, out in zip((native, twin), ahead, strict=True)
        )
    )
    alone = np.full(size, np.nan)
    native.count_ahead(scores, positive, descending, alone)
    assert_same([alone], [ahead[1]])
    _, *cells = twin.count_scores(scores, positive, descending)
    assert native.scatter(*cells, size / 3) == pytest.approx(twin.scatter(*cells, size / 3), rel=1e-12)
    assert native.gap_range(*cells, (3.0, 7.0)) == twin.gap_range(*cells, (3.0, 7.0))
    assert native.sum_precisions(*cells, (0.3, 0.7), (5, 9)) == twin.sum_precisions(*cells, (0.3, 0.7), (5, 9))
    assert_same(*(each.rank_scores(scores, descending) for each in (native, twin)))
    assert_same(*(each.count_groups(scores, positive, groups, 6, descending) for each in (native, twin)))


@pytest.mark.parametrize("dtype", ["int64", "float64"])
def test_both_kernels_sum_the_same_products_by_range(native, dtype):
    rng = np.random.default_rng(0)
    masses, values = rng.lognormal(size=5000).astype(dtype), rng.normal(size=5000)
    starts = np.array([3, 3, 4, 6, 15, 143, 272, 402, 5000, 5000])
    found = native.sum_products(masses, values, starts)
    np.testing.assert_array_equal(found, twin.sum_products(masses, values, starts))
    wanted = [math.fsum(products) for products in np.split(masses * values, starts)[1:]]
    assert found == pytest.approx(wanted, rel=1e-13)


def every_pattern(dtype):
    """Each value of a narrow type, with both zeros and both infinities, several times over."""
    patterns = np.random.default_rng(0).permutation(4 * 2**16)
    if dtype == "bfloat16":
        values = (patterns.astype(np.uint32) << 16).view(np.float32)
    else:
        values = patterns.astype(f"u{np.dtype(dtype).itemsize}").view(dtype)
    return values[~np.isnan(values)]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "int16", "uint16", "int8", "uint8"])
def test_narrow_scores_are_counted_as_their_wide_copies_are(native, dtype, monkeypatch):
    scores = every_pattern(dtype)[::-1]
    wide, positive = scores.astype(np.float64), np.random.default_rng(1).random(scores.size) < 0.4
    monkeypatch.delattr(native, "_count_by_hashing")  # which comes next, before any sort
    assert native.count_pairs(scores, positive) == twin.count_pairs(wide, positive)
    for descending in (False, True):
        distinct, *counts = twin.count_scores(wide, positive, descending)
        counted = native.count_scores(scores, positive, descending)
        assert_same(counted, [distinct.astype(scores.dtype), *counts])
        assert not np.signbit(counted[0][counted[0] == 0]).any()


@pytest.mark.parametrize("place", [100, 130_000, -1])
def test_one_float32_among_bfloat16_keeps_its_own_cell(native, place):
    scores = every_pattern("bfloat16")
    scores[place] = np.nextafter(np.float32(1), np.float32(2))
    positive = np.arange(scores.size) % 3 == 0
    assert_same(*(each.count_scores(scores, positive, True) for each in (native, twin)))


def test_a_nan_among_many_float16_is_refused():
    scores = every_pattern("float16")
    scores[-2] = np.nan
    with pytest.raises(aurocs.InputError, match="missing"):
        aurocs.roc_auc(np.arange(scores.size) % 2, scores)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("shape", ["normal", "float32", "ties", "extremes", "int8"])
def test_both_kernels_weigh_alike(native, shape, size):
    rng = np.random.default_rng(size)
    scores, positive, weights = SHAPES[shape](rng, size), rng.random(size) < 0.3, rng.lognormal(size=size)
    for counts, descending in ((None, True), (rng.integers(1, 9, size), False)):
        ours, theirs = (each.weigh_scores(scores, positive, weights, counts, descending) for each in (native, twin))
        assert_same([*ours[:2], *ours[2]], [*theirs[:2], *theirs[2]])
    masses, squares = ours[2][:2], ours[2][2:]
    assert native.weigh_cell_pairs(*masses) == twin.weigh_cell_pairs(*masses)
    assert native.sum_precisions(*masses, (0.3, 0.7)) == twin.sum_precisions(*masses, (0.3, 0.7))
    if 0 < positive.sum() < size:
        assert native.weigh_placements(masses, squares, 0.6) == twin.weigh_placements(masses, squares, 0.6)


@pytest.mark.parametrize(("size", "count"), [(1, 1), (7, 9), (5_000, 3), (9_000, 130), (260_000, 30_001)])
@pytest.mark.parametrize("shape", ["normal", "float32", "ties", "uint64"])
def test_both_kernels_find_the_same_aucs_of_groups(native, shape, size, count):
    rng = np.random.default_rng(size)
    scores, positive = SHAPES[shape](rng, size), rng.random(size) < 0.3
    groups = (count * rng.random(size) ** 3).astype(np.int64)  # of very different sizes
    assert_same(*(each.group_aucs(scores, positive, None, groups, count, True) for each in (native, twin)))
    weights = rng.lognormal(size=size) * 10.0 ** (groups % 5 * 140 - 280)
    ours, theirs = (each.group_aucs(scores, positive, weights, groups, count, False) for each in (native, twin))
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)
    if count < 1000:
        shares = twin.by_class(positive, rng.random(size))
        ours, theirs = (each.cross_aucs(scores, groups, count, *shares, True) for each in (native, twin))
        np.testing.assert_allclose(ours, theirs, rtol=1e-12)


@pytest.mark.parametrize("dtype", [np.uint32, np.uint64])
@pytest.mark.parametrize("size", SIZES)
def test_keys_of_every_magnitude_are_sorted_with_their_values(bindings, size, dtype):
    rng = np.random.default_rng(size)
    largest = np.iinfo(dtype)
    keys = rng.integers(largest.max, size=size, dtype=dtype) >> rng.integers(largest.bits, size=size, dtype=dtype)
    alone, along, values = keys.copy(), keys.copy(), np.arange(size, dtype=float)
    bindings.sort(alone)
    bindings.sort_with(along, values)
    assert_same(
        [alone, along, keys[values.astype(int)], np.sort(values)], [np.sort(keys)] * 3 + [np.arange(size * 1.0)]
    )


@pytest.mark.parametrize("size", SIZES)
def test_both_kernels_draw_alike(native, size):
    slots = np.sort(np.random.default_rng(0).integers(0, 9, size)).astype(np.uint32)
    hits = native.draw_rows(slots, 9, 2**64 - 3)
    assert hits.sum() == size
    np.testing.assert_array_equal(hits, twin.draw_rows(slots, 9, 2**64 - 3))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize("size", SIZES)
def test_a_value_that_is_not_finite_is_found_anywhere(native, size, dtype):
    values = np.full(size, -np.finfo(dtype).max, dtype)
    assert native.is_finite(values)
    for place in {0, size // 2, size - 1}:
        for odd in (np.nan, -np.nan, np.inf, -np.inf):
            assert not native.is_finite(np.where(np.arange(size) == place, odd, values).astype(dtype))


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "u8", "f8"])
@pytest.mark.parametrize("size", SIZES)
def test_a_third_label_is_found_anywhere(native, size, dtype):
    labels = (np.arange(size) % 2).astype(dtype)
    np.testing.assert_array_equal(native.mark_ones(labels), labels == 1)
    for place in {0, size // 2, size - 1}:
        assert native.mark_ones(np.where(np.arange(size) == place, 3, labels).astype(dtype)) is None
