"""Many labels, `ignore`, and the accumulators of many classes and labels."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import aurocs
from aurocs import (
    InputError,
    MulticlassAccumulator,
    MultilabelAccumulator,
    ROCAccumulator,
    ROCWarning,
    UndefinedROCError,
)


def tagged(seed, rows=80, columns=4):
    rng = np.random.default_rng(seed)
    labels = (rng.random((rows, columns)) < rng.uniform(0.2, 0.8, columns)).astype(int)
    return labels, (labels + rng.normal(size=labels.shape)).round(seed % 3), rng.lognormal(size=rows)


def classified(seed, rows=90, columns=4):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, columns, rows)
    return labels, softmax(np.eye(columns)[labels] + rng.normal(size=(rows, columns)), axis=1), rng.lognormal(size=rows)


def filled(make, seed, *columns):
    """From random batches, some of them empty, shared between accumulators that are pickled and then pooled."""
    rng = np.random.default_rng(seed)
    workers = [make() for _ in range(3)]
    cuts = np.sort(rng.integers(0, len(columns[0]), 25))
    for labels, scores, *weights in zip(*(np.split(column, cuts) for column in columns), strict=True):
        workers[rng.integers(3)].update(labels, scores, weights=weights[0] if weights else None)
    first, *others = pickle.loads(pickle.dumps(workers))
    first.update_from(*others)
    return first


@pytest.fixture(params=["waiting", "tallied"])
def any_state(request, monkeypatch):
    if request.param == "tallied":
        monkeypatch.setattr("aurocs._stats.streaming.columns._WAITING_CELLS", 1000)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_three_means_are_scikit_learns(kernel, seed, is_weighted):
    labels, scores, weights = tagged(seed)
    weights = weights if is_weighted else None
    found = aurocs.roc_multilabel(labels, scores, weights=weights).to_dict()
    for name, average in {"macro_auc": "macro", "weighted_auc": "weighted", "micro_auc": "micro", "aucs": None}.items():
        expected = roc_auc_score(labels, scores, average=average, sample_weight=weights)
        assert found[name] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("mark", "options"), [(-100, {"ignore": -100}), (np.nan, {"missing": "omit"})])
def test_a_cell_is_left_out_without_its_row(mark, options):
    labels, scores, _ = tagged(1)
    hidden = np.random.default_rng(0).random(labels.shape) < 0.2
    result = aurocs.roc_multilabel(np.where(hidden, mark, labels), np.where(hidden, np.nan, scores), **options)
    for column, shown in enumerate(~hidden.T):
        assert result.curves[column].auc == pytest.approx(roc_auc_score(labels[shown, column], scores[shown, column]))
    assert result.micro_auc == pytest.approx(roc_auc_score(labels[~hidden], scores[~hidden]))
    assert result.omitted == (hidden.sum() if "missing" in options else 0)


def test_each_curve_is_that_of_its_own_call():
    labels, scores, weights = tagged(2)
    options = {"weights": weights, "clusters": np.arange(80) // 2, "direction": "lower"}
    result = aurocs.roc_multilabel(np.where(labels, "yes", "no"), -scores, positive="yes", **options)
    alone = aurocs.roc(labels[:, 1], -scores[:, 1], **options).auc_interval(method="score")
    assert result.table(method="score")["low"][1] == alone.low
    assert result.micro_auc == pytest.approx(roc_auc_score(labels, scores, average="micro", sample_weight=weights))


def test_a_label_with_one_class_counts_only_in_the_micro_mean():
    labels, scores, _ = tagged(3)
    labels[:, 0] = 1
    labels[:, 1] = -100
    with pytest.warns(ROCWarning, match="label 'a', 'b'"):
        result = aurocs.roc_multilabel(labels, scores, classes="abcd", ignore=-100)
    assert (result.absent, list(result.curves)) == (("a", "b"), ["c", "d"])
    assert result.weighted_auc == pytest.approx(roc_auc_score(labels[:, 2:], scores[:, 2:], average="weighted"))
    assert result.micro_auc == pytest.approx(roc_auc_score(labels[:, [0, 2, 3]].ravel(), scores[:, [0, 2, 3]].ravel()))
    assert result.table(method="score")["reason"].tolist() == ["no negatives", "no rows", "", ""]
    assert json.loads(result.to_json())["aucs"][:2] == [None, None]


def test_tables_are_matched_by_name_and_never_by_a_guess():
    labels, scores, _ = tagged(4)
    truths, table = pd.DataFrame(labels, columns=list("abcd")), pd.DataFrame(scores, columns=list("abcd"))
    expected = aurocs.roc_multilabel(labels, scores, classes="abcd")
    both = truths.join(table.add_prefix("p_"))
    assert aurocs.roc_multilabel(truths, table[list("dcba")]) == expected
    assert aurocs.roc_multilabel(sparse.csr_array(labels), table) == expected
    assert aurocs.roc_multilabel(list("abcd"), ["p_a", "p_b", "p_c", "p_d"], data=both) == expected
    with pytest.raises(InputError, match="same names, or call to_numpy"):
        aurocs.roc_multilabel(truths, table.set_axis(list("bacx"), axis=1))
    with pytest.raises(InputError, match="different pandas indexes"):
        aurocs.roc_multilabel(truths, table[::-1])


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([0, 1], {}, r"labels has shape \(2,\)"),
        ([[0], [1]], {}, "labels has 1 columns and scores has 2"),
        ([[0, -1], [1, 1]], {}, "over all its columns, has 3 distinct values"),
        ([[0, 1], [1, None]], {}, r"labels \(column '1'\) is missing in 1 of 2 rows, first at index 1"),
        ([[0, 1], [1, 0]], {"ignore": np.nan}, 'missing="omit"'),
        ([[0, 1], [1, 0]], {"ignore": 1, "positive": 1}, "are both 1"),
        ([[1, 0], [1, 0]], {}, "No label has both"),
    ],
)
def test_bad_input_names_its_cause(labels, options, message):
    with pytest.raises(InputError, match=message):
        aurocs.roc_multilabel(labels, [[1, 2], [3, 4]], **options)


def test_ignored_rows_are_as_if_they_were_not_there():
    labels, scores, weights = classified(0)
    kept = np.arange(90) % 4 > 0
    padded = np.where(kept, labels, -100), np.where(kept[:, None], scores, np.nan)
    expected = aurocs.roc_multiclass(labels[kept], scores[kept], weights=weights[kept])
    assert aurocs.roc_multiclass(*padded, weights=np.where(kept, weights, -1), ignore=-100) == expected
    batches = ROCAccumulator(ignore=-100)
    batches.update([-100, -100], [0.5, np.nan])
    batches.update(np.where(kept, labels == 1, -100), padded[1][:, 1])
    assert batches.result() == aurocs.roc(labels[kept] == 1, scores[kept, 1])


def test_an_error_counts_rows_from_the_start_despite_ignored_ones():
    with pytest.raises(InputError, match="first at index 2"):
        aurocs.roc_multiclass([-100, 0, 1], [[1, 2], [1, 2], [np.nan, 2]], ignore=-100)


def test_a_padding_class_may_keep_its_column():
    labels, scores, _ = classified(1)
    result = aurocs.roc_multiclass(labels, scores, ignore=0)
    assert result.absent == (0,)
    assert result.macro_auc == aurocs.roc_multiclass(labels[labels > 0], scores[labels > 0, 1:]).macro_auc


@pytest.mark.parametrize("names", [range(4), range(1, 5), range(-1, 3), "abcd"])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_batches_of_classes_give_one_calls_result(names, is_weighted, any_state):
    for seed in range(3):
        codes, scores, weights = classified(seed)
        labels = np.array(list(names))[codes]
        weighting = [weights] if is_weighted else []
        result = filled(MulticlassAccumulator, seed, labels, scores, *weighting).result()
        expected = aurocs.roc_multiclass(labels, scores, weights=weights if is_weighted else None)
        pd.testing.assert_frame_equal(
            result.table(method="score").to_pandas(), expected.table(method="score").to_pandas(), rtol=1e-12
        )
        assert result.weighted_auc == pytest.approx(
            roc_auc_score(
                codes, scores, multi_class="ovr", average="weighted", sample_weight=weights if is_weighted else None
            )
        )


@pytest.mark.parametrize("seed", range(4))
def test_batches_of_labels_give_one_calls_result(seed, any_state):
    labels, scores, _ = tagged(seed)
    labels[::7, 1] = -100
    scores[::9, 2] = np.nan
    options = {"ignore": -100, "missing": "omit"}
    result = filled(lambda: MultilabelAccumulator(**options), seed, labels, scores).result()
    expected = aurocs.roc_multilabel(labels, scores, **options)
    assert (result.curves, result.to_dict()) == (expected.curves, expected.to_dict())


def test_bounded_batches_hold_the_exact_values():
    labels, scores, _ = tagged(2, rows=6000)
    scores += np.random.default_rng(0).normal(size=scores.shape) / 100
    exact = aurocs.roc_multilabel(labels, scores)
    bounded = filled(lambda: MultilabelAccumulator(max_points=500), 0, labels, scores).result()
    for label, curve in bounded.curves.items():
        assert curve.fpr.size <= 500
        assert curve.auc_bounds[0] <= exact.curves[label].auc <= curve.auc_bounds[1]
    assert bounded.micro_auc == pytest.approx(exact.micro_auc, abs=1e-3)


def test_an_accumulated_result_refuses_what_needs_the_rows(any_state):
    result = filled(MulticlassAccumulator, 0, *classified(0)).result()
    for ask in (lambda: result.hand_till_auc, result.interval):
        with pytest.raises(InputError, match=r"come from the same row.*call roc_multiclass"):
            ask()
    with pytest.raises(InputError, match="call roc_multilabel"):
        filled(MultilabelAccumulator, 0, *tagged(0)).result().interval("average_precision", average="micro")
    assert result.to_dict()["hand_till_auc"] is None


def test_a_result_on_the_way_settles_nothing():
    batches = MulticlassAccumulator()
    batches.update([0, 1], np.eye(3)[1:])
    with pytest.warns(ROCWarning, match="No row has the class 2"):
        batches.result()
    batches.update([-1], np.eye(3)[:1])
    assert (batches.result().classes, batches.result().macro_auc) == ((-1, 0, 1), 1)


def test_unmatched_batches_do_not_pile_up(monkeypatch):
    monkeypatch.setattr("aurocs._stats.streaming.columns._WAITING_CELLS", 10)
    batches = MulticlassAccumulator()
    batches.update(["a", "b"], np.eye(3)[:2])
    with pytest.raises(InputError, match="classes="):
        batches.update(["a", "b"], np.eye(3)[:2])


@pytest.mark.parametrize(
    ("make", "good", "bad"),
    [
        (MulticlassAccumulator, ([0, 1, 2], np.eye(3)), ([3], np.eye(3)[:1])),
        (MulticlassAccumulator, ([0, 1, 2], np.eye(3)), ([0], np.eye(4)[:1])),
        (MultilabelAccumulator, (np.eye(2), np.eye(2)), ([[1, -1]], [[1, 2]])),
        (MultilabelAccumulator, (np.eye(2), np.eye(2)), ([[1, 0]], [[1, np.nan]])),
        (MultilabelAccumulator, (np.eye(2), np.eye(2)), (np.eye(3), np.eye(3))),
    ],
)
def test_what_is_refused_changes_nothing(make, good, bad):
    batches = make()
    batches.update(*good)
    before = batches.result()
    with pytest.raises(InputError):
        batches.update(*bad)
    for other in (make(max_points=100), ROCAccumulator()):
        with pytest.raises(InputError):
            batches.update_from(batches, other)
    assert batches.result() == before
    batches.reset()
    with pytest.raises(UndefinedROCError):
        batches.result()


def test_grades_are_pooled_only_on_one_scale():
    labels = {"a": [0, 1], "b": [0, 1]}
    scores = {"a": pd.Categorical(["A", "B"], ordered=True), "b": pd.Categorical(["C", "D"], ordered=True)}
    with pytest.raises(InputError, match="not on one scale"):
        aurocs.roc_multilabel(labels, scores)
    assert aurocs.roc_multilabel(labels, scores, order=list("ABCD")).micro_auc == 0.75
