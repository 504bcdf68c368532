"""Short plain arrays skip the row reader, and must get its answers and its errors."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import aurocs
from aurocs._kernel import count_unchecked_pairs

LABELS = np.arange(90) % 3 == 0
SCORES = np.random.default_rng(0).normal(size=90).round(1) + LABELS


def field_of_records(values):
    records = np.zeros(values.size, [("flag", "u1"), ("value", values.dtype)])
    records["value"] = values
    return records["value"]


LAYOUTS = {
    "plain": lambda values: values,
    "reversed": lambda values: values[::-1],
    "a column": lambda values: np.stack([values, values], axis=1)[:, 1],
    "unaligned": lambda values: np.frombuffer(b"-" + values.tobytes(), values.dtype, offset=1),
    "a field": field_of_records,
    "swapped bytes": lambda values: values.astype(values.dtype.newbyteorder()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("label_type", "score_type"), [("?", "f8"), ("i8", "f4"), ("i4", "f8"), ("f4", "f4"), ("f8", "f2")]
)
def test_any_type_and_layout(layout, label_type, score_type):
    labels, scores = LABELS.astype(label_type), SCORES.astype(score_type)
    found = aurocs.roc_auc(LAYOUTS[layout](labels), LAYOUTS[layout](scores))
    assert found == pytest.approx(roc_auc_score(labels, scores), abs=1e-15)


def test_the_short_way_is_taken(native):
    assert count_unchecked_pairs(LABELS, SCORES) == native.count_pairs(SCORES, LABELS)


@pytest.mark.parametrize(
    ("labels", "scores", "problem"),
    [
        (np.array([0, 1, 2]), np.ones(3), "3 distinct values"),
        (np.array([0, 1, np.nan]), np.ones(3), "labels is missing"),
        (np.array([0, 1, 1]), np.array([0, 1, np.nan]), "scores is missing"),
        (np.array([0, 1, 1]), np.ma.array([0.0, 1, 2], mask=[0, 0, 1]), "scores is missing"),
        (np.array([1, 1]), np.ones(2), "no negatives"),
        (np.array([0, 1]), np.ones(3), "2 rows"),
        (np.ones(0), np.ones(0), "empty"),
    ],
)
def test_what_needs_the_reader_reaches_it(labels, scores, problem):
    with pytest.raises(aurocs.InputError, match=problem):
        aurocs.roc_auc(labels, scores)
