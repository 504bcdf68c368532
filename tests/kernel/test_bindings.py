"""A wrong call of the C++ module is an error, and never a read or a write outside an array."""

import numpy as np
import pytest

ROWS = 6
THREADS = np.intp(2)  # a type of its own, by which the tests find this argument


def right_calls():
    """For each function, arguments that it takes."""
    scores, weights = np.arange(ROWS, dtype=float), np.ones(ROWS)
    flags = np.arange(ROWS, dtype=np.uint8) % 2
    keys, rows = np.arange(ROWS, dtype=np.uint64), np.arange(ROWS, dtype=np.uint32)
    counts, starts = np.ones(ROWS, np.int64), np.zeros(5, np.int64)
    calls = {
        "count_small": [scores, flags],
        "count_unchecked": [counts, scores],
        "count_large": [scores, flags, 2, THREADS, np.empty(ROWS + 2 * 4 * 512, np.uint64)],
        "fill_group_aucs": [keys, rows, weights, 3, 0, weights, weights, weights],
        "add_cross_aucs": [flags, counts, weights, weights, 2, 0, weights],
        "weigh_cell_pairs": [weights, weights],
        "weigh_placements": [weights, weights, weights, weights, 0.5],
        "sort_weighted": [keys, rows, weights, 3],
        "weigh_cells": [keys, rows, weights, counts, False, 0, scores, list(np.ones((4, ROWS))), counts],
        "weigh_pairs": [keys, weights, keys, weights],
        "place_rows": [keys, keys, rows, 0, weights],
        "draw_rows": [rows, 1, counts],
        "permuted_distance": [flags, rows // 2, flags[:3], flags[:3]],
        "is_finite": [scores, THREADS],
        "mark_ones": [counts, THREADS, flags],
        "split_ranges": [scores, flags, weights, False, THREADS, keys, starts, rows, weights],
        "split_groups": [scores, flags, weights, counts, 0, False, THREADS, keys, starts, rows, weights],
        "count_cell_pairs": [counts, counts],
        "scatter": [counts, counts, 0.0],
        "gap_range": [counts, counts, 1.0, 1.0],
        "sort": [keys],
        "sort_with": [keys, weights],
        "count_cells": [keys, keys],
        "fill_cells": [keys, keys, False, scores, counts, counts],
        "sort_mixed": [keys, 3],
        "fill_mixed": [2 * keys, ROWS, False, scores, counts, counts],
        "count_patterns": [flags, flags, THREADS, np.zeros(2 * 2 * 256, np.uint32)],
        "sum_precisions": [counts, counts, 1.0, 1.0, 0, 0],
        "sum_products": [counts, scores, np.array([0, 2]), np.empty(2)],
        "fill_few": [scores, flags, False, THREADS, scores, counts, counts],
        "number_rows": [keys, rows, False, 0, scores, counts],
    }
    return {name: [each.copy() if is_array(each) else each for each in call] for name, call in calls.items()}


def is_array(argument):
    return isinstance(argument, np.ndarray)


def call(bindings, name, changes=None):
    arguments = dict(enumerate(right_calls()[name])) | (changes or {})
    return getattr(bindings, name)(*(int(each) if each is THREADS else each for each in arguments.values()))


# The arguments, by position, that may have any length.
FREE_LENGTHS = {
    "place_rows": {0},
    "draw_rows": {0},
    "is_finite": {0},
    "sort": {0},
    "sort_mixed": {0},
    "count_cells": {0, 1},
    "fill_cells": {0, 1},
    "fill_mixed": {0},
}
TIED_LENGTHS = [
    (name, place)
    for name, arguments in right_calls().items()
    for place, argument in enumerate(arguments)
    if is_array(argument) and place not in FREE_LENGTHS.get(name, ())
]
THREADED = [
    (name, place)
    for name, arguments in right_calls().items()
    for place, argument in enumerate(arguments)
    if argument is THREADS
]


@pytest.mark.parametrize("name", sorted(right_calls().keys() - {"count_unchecked"}))
def test_an_array_of_another_type_is_not_converted(bindings, name):
    call(bindings, name)
    with pytest.raises(TypeError):
        call(bindings, name, {0: right_calls()[name][0].astype(np.int16)})


@pytest.mark.parametrize(("name", "place"), TIED_LENGTHS)
def test_a_short_array_is_refused(bindings, name, place):
    with pytest.raises(ValueError, match=r"length|index|room|starts"):
        call(bindings, name, {place: right_calls()[name][place][:-1].copy()})


@pytest.mark.parametrize(("name", "place"), THREADED)
def test_no_threads_are_refused(bindings, name, place):
    with pytest.raises(ValueError, match="threads is 0"):
        call(bindings, name, {place: 0})


@pytest.mark.parametrize(
    ("name", "changes", "problem"),
    [
        ("split_groups", {3: np.array([0, 0, 0, 0, 0, 2])}, "groups has an index"),
        ("split_groups", {3: np.array([-1, 0, 0, 0, 0, 0])}, "groups has an index"),
        ("split_groups", {3: np.array([0, 0, 2**32, 0, 0, 0])}, "groups has an index"),
        ("split_ranges", {6: np.zeros(1, np.int64)}, "no range"),
        ("split_ranges", {6: np.zeros(2**17 + 3, np.int64)}, "too many"),
        ("split_groups", {4: 32}, "shift is 32"),
        ("split_ranges", {8: None}, "go together"),
        ("count_unchecked", {0: np.ones(ROWS, np.int8)}, "labels has a type"),
        ("count_unchecked", {1: np.ones(ROWS, np.int64)}, "not floats"),
        ("permuted_distance", {1: np.arange(ROWS, dtype=np.uint32)}, "cases has an index"),
        ("sum_products", {2: np.array([0, ROWS + 1])}, "starts has an index"),
        ("count_large", {2: 0}, "no range"),
        ("fill_group_aucs", {3: ROWS + 1}, "past the end"),
        ("fill_group_aucs", {4: 1}, "outside this run"),
        ("add_cross_aucs", {4: 1}, "groups has an index"),
        ("weigh_cells", {1: np.arange(1, ROWS + 1, dtype=np.uint32)}, "rows has an index"),
        ("sort_weighted", {3: ROWS + 1}, "past the end"),
        ("weigh_cells", {6: np.ones(2), 7: list(np.ones((4, 2)))}, "no room"),
        ("sort_mixed", {1: ROWS + 1}, "past the end"),
        ("fill_mixed", {1: ROWS + 1}, "past the end"),
        ("fill_mixed", {0: np.arange(0, 2 * ROWS + 2, 2, dtype=np.uint64)}, "no room"),
        ("number_rows", {3: 1}, "no room"),
        ("number_rows", {3: 2**63}, "past the end"),
        ("fill_cells", {1: np.arange(1, ROWS + 1, dtype=np.uint64)}, "no room"),
        ("fill_cells", {0: np.zeros(1, np.uint64), 1: np.zeros(1, np.uint64)}, "scores has length 6, not 1"),
    ],
)
def test_an_argument_out_of_its_range_is_refused(bindings, name, changes, problem):
    with pytest.raises(ValueError, match=problem):
        call(bindings, name, changes)
