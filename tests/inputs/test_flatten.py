"""Masks and tokens, against the same cases written out as rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import aurocs
from aurocs import InputError
from aurocs._inputs.flatten import flatten_classes, flatten_labels

RNG = np.random.default_rng(0)
MASKS = (RNG.random((30, 4, 5)) < 0.3).astype(int)
# Each image is easy or hard as a whole, so its pixels are far from independent.
SCORES = RNG.normal(size=MASKS.shape) + MASKS * RNG.normal(1, 1.5, (30, 1, 1))
IMAGES = np.repeat(np.arange(30), 20)
PADDED = np.where(RNG.random(MASKS.shape) < 0.2, -100, MASKS)
REAL = PADDED != -100


def test_each_element_is_a_case_and_each_image_a_cluster():
    curve = aurocs.roc(MASKS, SCORES, flatten=True)
    assert curve.auc == aurocs.roc_auc(MASKS, SCORES, flatten=True)
    assert curve.auc == pytest.approx(roc_auc_score(MASKS.ravel(), SCORES.ravel()), abs=1e-14)
    assert curve.auc_interval() == aurocs.roc(MASKS.ravel(), SCORES.ravel(), clusters=IMAGES).auc_interval()
    as_if_independent = aurocs.roc(MASKS.ravel(), SCORES.ravel()).auc_interval()
    assert curve.auc_interval().standard_error > 1.5 * as_if_independent.standard_error


def test_ignored_elements_may_hold_any_score():
    scores = np.where(REAL, SCORES, np.nan)
    curve = aurocs.roc(PADDED, scores, flatten=True, ignore=-100)
    assert curve.auc_interval() == aurocs.roc(MASKS[REAL], SCORES[REAL], clusters=IMAGES[REAL.ravel()]).auc_interval()
    assert aurocs.roc_auc(PADDED.ravel(), scores.ravel(), ignore=-100) == curve.auc
    assert curve.omitted == 0


def test_ignore_is_not_skipped_by_the_shortcut_for_small_arrays():
    with pytest.raises(aurocs.UndefinedROCError):
        aurocs.roc_auc(MASKS.ravel(), SCORES.ravel(), ignore=0)


@pytest.mark.parametrize("option", ["weights", "counts", "clusters"])
def test_the_design_is_given_for_each_element_or_each_image(option):
    by_image = np.arange(30) // 2 + 1
    expected = aurocs.roc(MASKS.ravel(), SCORES.ravel(), **{"clusters": IMAGES, option: by_image[IMAGES]})
    for values in (by_image, pd.Series(by_image), by_image[:, None, None], by_image[IMAGES].reshape(MASKS.shape)):
        assert aurocs.roc(MASKS, SCORES, flatten=True, **{option: values}).auc_interval() == expected.auc_interval()


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (MASKS, SCORES[:, None]),
        (MASKS[:, None], SCORES),
        (MASKS.tolist(), list(SCORES)),
        (np.asfortranarray(MASKS), SCORES),
        (pd.Series(list(MASKS)), pd.Series(list(SCORES))),
    ],
    ids=["channel in scores", "channel in labels", "lists", "column-major", "series of arrays"],
)
def test_the_forms_that_masks_come_in(labels, scores):
    expected = aurocs.roc(MASKS, SCORES, flatten=True).auc_interval()
    assert aurocs.roc(labels, scores, flatten=True).auc_interval() == expected
    assert aurocs.roc("y", "p", data={"y": labels, "p": scores}, flatten=True).auc_interval() == expected


def test_flat_input_stays_independent():
    labels, scores = MASKS.ravel(), SCORES.ravel()
    assert aurocs.roc(labels, scores, flatten=True).auc_interval() == aurocs.roc(labels, scores).auc_interval()


def test_one_image_is_one_cluster():
    estimate = aurocs.roc(MASKS.reshape(1, -1), SCORES.reshape(1, -1), flatten=True).auc_interval()
    assert np.isnan(estimate.standard_error)
    assert estimate.high - estimate.low > 0.8


def test_a_missing_score_is_located_in_its_array():
    scores = np.ma.array(SCORES.copy(), mask=False)
    scores[2, 3, 1] = np.ma.masked
    with pytest.raises(InputError, match=r"1 of 600 rows, first at index \(2, 3, 1\)"):
        aurocs.roc(MASKS, scores, flatten=True)
    assert aurocs.roc(MASKS, scores, flatten=True, missing="omit").omitted == 1


@pytest.mark.parametrize(
    ("labels", "scores", "flatten", "advice"),
    [
        ((4, 6), (4, 6), False, r"pass flatten=True\. .* use roc_multilabel"),
        ((4, 6, 6), (4, 1, 6, 6), False, r"pass flatten=True\.$"),
        ((4,), (4, 2), False, r"as in \[:, 1\]\. For many classes, use roc_multiclass\.$"),
        ((4, 6), (4, 6, 3), False, r"as in \[:, :, 1\]\. .* roc_multiclass with flatten=True\.$"),
        ((4, 6, 6), (4, 3, 6, 6), True, r"as in \[:, 1\]\. .* with flatten=True and class_axis=1\.$"),
        ((4, 6), (6, 4), True, "Give one score for each label"),
        ((4, 6), (24,), True, "Give one score for each label"),
        ((4, 6), (4,), True, "Give one score for each label"),
    ],
)
@pytest.mark.parametrize("function", [aurocs.roc, aurocs.roc_auc])
def test_wrong_shapes_are_both_named_with_the_option_that_fits(function, labels, scores, flatten, advice):
    with pytest.raises(InputError, match=advice) as caught:
        function(np.zeros(labels), np.zeros(scores), flatten=flatten)
    assert str(caught.value).startswith(f"labels has shape {labels} and scores has shape {scores}. ")
    with pytest.raises(InputError, match=advice):
        function("y", "p", data={"y": np.zeros(labels), "p": np.zeros(scores)}, flatten=flatten)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        (MASKS, SCORES, {"weights": np.ones(4)}, r"weights has shape \(4,\)\. .* or \(30,\)"),
        ([[0, 1], [0]], [[1, 2], [3]], {}, "differ in shape"),
        ([np.ones(2), np.ones(3)], [np.ones(2), np.ones(3)], {}, "differ in shape"),
        (pd.DataFrame(MASKS[0]), pd.DataFrame(SCORES[0]), {}, "named columns"),
        (pd.Series(list(MASKS)), pd.Series(list(SCORES))[::-1], {}, "different pandas indexes"),
        (None, SCORES, {}, "labels is a NoneType"),
        (MASKS, SCORES, {"ignore": [2, 3]}, "Give one label"),
        (MASKS, SCORES, {"ignore": 1, "positive": [1, 2]}, "named as a class too"),
        (aurocs.Censored([1, 2], [1, 0], horizon=1), [1, 2], {}, "censored"),
    ],
)
def test_bad_input(labels, scores, options, message):
    with pytest.raises(InputError, match=message):
        aurocs.roc(labels, scores, flatten=True, **options)


def test_classes_are_on_the_last_axis_or_on_the_one_named():
    scores = RNG.random((30, 3, 4, 5))
    flat = flatten_classes(MASKS, scores, 1)
    assert flat.labels[2 * 20 + 3 * 5 + 1] == MASKS[2, 3, 1]
    assert flat.scores[2 * 20 + 3 * 5 + 1].tolist() == scores[2, :, 3, 1].tolist()
    assert np.array_equal(flatten_classes(MASKS, scores.transpose(0, 2, 3, 1), None).scores, flat.scores)
    assert np.array_equal(flatten_labels(scores > 0.5, scores, 1).labels, flat.scores > 0.5)
    with pytest.raises(InputError, match=r"\(30, 4, 5\) and scores has shape \(30, 3, 4, 5\).* pass class_axis=1"):
        flatten_classes(MASKS, scores, None)
    with pytest.raises(InputError, match="Name an axis from 1 to 3"):
        flatten_classes(MASKS, scores, 0)


def test_the_other_calls_on_rows_take_masks():
    options, rows = {"flatten": True, "ignore": -100}, {"clusters": IMAGES[REAL.ravel()]}
    other, sites = SCORES + RNG.normal(size=SCORES.shape), np.array(["a", "b"] * 15)
    compared = aurocs.compare(PADDED, {"new": SCORES, "old": other}, **options)
    assert (
        compared.differences
        == aurocs.compare(MASKS[REAL], {"new": SCORES[REAL], "old": other[REAL]}, **rows).differences
    )
    matrix = aurocs.confusion(PADDED, SCORES > 0.5, **options)
    assert matrix.table() == aurocs.confusion(MASKS[REAL], SCORES[REAL] > 0.5, **rows).table()
    for function in (aurocs.roc_by_group, aurocs.auc_by_group):
        expected = function(MASKS[REAL], SCORES[REAL], by=sites[rows["clusters"]], **rows)
        assert function(PADDED, SCORES, by=sites, **options).to_json() == expected.to_json()
    with pytest.raises(InputError, match=r"\(30, 4, 5\) and scores has shape \(30, 4, 5\).*flatten=True"):
        aurocs.compare(MASKS, {"new": SCORES, "old": other})


def test_a_summary_of_tokens_is_refused_with_their_own_shapes():
    with pytest.raises(InputError, match=r"\(30, 5\) and scores has shape \(30, 5\).*flatten both.*clusters="):
        aurocs.summary(MASKS[:, 0], SCORES[:, 0])
