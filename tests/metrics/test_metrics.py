import inspect
import json
import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics as theirs
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_validate

import aurocs
from aurocs import InputError, metrics

NAMES = [name for name in metrics.__all__ if name != "scorer"]


@pytest.mark.parametrize("name", NAMES)
def test_the_signatures_are_scikit_learns(name):
    def shape(function):
        return [(each.name, each.kind, each.default) for each in inspect.signature(function).parameters.values()]

    assert shape(getattr(metrics, name)) == shape(getattr(theirs, name))


def random_call(name, rng):
    def pick(*choices):
        return choices[rng.integers(len(choices))]

    rows, classes = pick(2, 3, 8, 40, 300), pick(3, 4)
    scores = pick(rng.normal(size=rows), rng.integers(0, 4, rows), rng.random(rows).round(1).astype(np.float32))
    values = np.array(pick([0, 1], [0, 1], [-1, 1], [False, True], [0.0, 1.0], [1, 2], ["a", "b"], [0, 1, 2]))
    labels = rng.choice(values, rows)
    options = {"sample_weight": pick(None, None, rng.random(rows), rng.integers(0, 3, rows), np.full(rows, 0.1))}
    if name == "auc":
        return (pick(np.sort(scores), np.sort(scores)[::-1], scores).astype(float), rng.random(rows)), {}
    if name == "matthews_corrcoef":
        return (labels, rng.choice(values, rows)), options
    if name.endswith("curve"):
        return (labels, scores), options | {
            "pos_label": pick(None, values[0].item()),
            "drop_intermediate": pick(False, True),
        }
    options["average"] = pick(None, "micro", "macro", "weighted", "samples")
    chances = softmax(rng.normal(size=(rows, classes)).round(pick(0, 9)), axis=1)
    arguments = pick(
        (labels, scores), (rng.integers(0, classes, rows), chances), (rng.integers(0, 2, (rows, classes)), chances)
    )
    if name == "average_precision_score":
        return arguments, options | {"pos_label": pick(1, 1, values[0].item())}
    scheme = {"multi_class": pick("raise", "ovr", "ovr", "ovo"), "labels": pick(None, list(range(classes)))}
    return arguments, options | scheme | {"max_fpr": pick(None, None, None, 0.3, 1)}


def outcome(function, arguments, options):
    with warnings.catch_warnings(action="ignore"):
        try:
            result = function(*arguments, **options)
        except (ValueError, NotImplementedError, IndexError, ZeroDivisionError):
            return None
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("name", NAMES)
def test_random_calls_agree_with_scikit_learn(name):
    rng, answered = np.random.default_rng(0), 0
    for _ in range(400):
        call = random_call(name, rng)
        found, wanted = outcome(getattr(metrics, name), *call), outcome(getattr(theirs, name), *call)
        if wanted is None:
            assert found is None or np.isnan(found[0]).any(), call
            continue
        answered += 1
        assert found is not None, call
        for ours, other in zip(found, wanted, strict=True):
            assert np.shape(ours) == np.shape(other), call
            np.testing.assert_allclose(ours, other, rtol=0, atol=1e-12, err_msg=str(call))
    assert answered > 100


@pytest.mark.slow
def test_scikit_learns_own_tests_pass(tmp_path):
    results = tmp_path / "results.json"
    settings = {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "SKLEARN_SWAP_RESULTS": str(results),
        "SCIPY_ARRAY_API": "1",
    }
    modules = [f"sklearn.metrics.tests.test_{name}" for name in ("ranking", "common")]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "sklearn_swap", "--pyargs", *modules]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
    found = json.loads(results.read_text())
    assert sorted(found["calls"]) == NAMES
    assert sum(found["outcomes"][test] == "passed" for test in found["callers"]) >= 300


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier(), RandomForestClassifier(10, random_state=0)])
def test_scorers_rank_scores_and_never_labels(model):
    features, codes = make_classification(200, flip_y=0.3, random_state=0)
    responses = {"response_method": ("decision_function", "predict_proba")}
    pairs = [
        (metrics.scorer("auc"), "roc_auc"),
        (metrics.scorer("auc", positive="bad"), "roc_auc"),
        (
            metrics.scorer(metrics.roc_auc_score, max_fpr=0.2),
            theirs.make_scorer(theirs.roc_auc_score, max_fpr=0.2, **responses),
        ),
        (
            metrics.scorer("partial_auc", fpr=(0, 0.2), scale="mcclish", positive="good"),
            theirs.make_scorer(theirs.roc_auc_score, max_fpr=0.2, **responses),
        ),
        (
            metrics.scorer("average_precision", positive="bad"),
            theirs.make_scorer(theirs.average_precision_score, pos_label="bad", **responses),
        ),
    ]
    labels = np.array(["bad", "good"])[codes]
    for pair in pickle.loads(pickle.dumps(pairs)):
        ours, other = (cross_validate(model, features, labels, scoring=each, cv=3)["test_score"] for each in pair)
        np.testing.assert_allclose(ours, other, atol=1e-12)


def test_a_grid_search_over_many_classes():
    data = make_classification(200, n_informative=4, n_classes=3, random_state=0)
    scoring = {"ours": metrics.scorer("auc", average="hand_till"), "theirs": "roc_auc_ovo"}
    results = GridSearchCV(LogisticRegression(), {"C": [0.01, 1]}, scoring=scoring, refit="ours").fit(*data).cv_results_
    np.testing.assert_allclose(results["mean_test_ours"], results["mean_test_theirs"], atol=1e-12)


@pytest.mark.parametrize(
    ("metric", "options"), [("accuracy", {}), ("tpr", {}), ("auc", {"fpr": 0.1}), (metrics.matthews_corrcoef, {})]
)
def test_a_bad_scorer_is_refused_before_any_fit(metric, options):
    with pytest.raises(InputError):
        metrics.scorer(metric, **options)


def test_one_class_warns_in_both_libraries_terms():
    from sklearn.exceptions import UndefinedMetricWarning

    for category in (UndefinedMetricWarning, aurocs.ROCWarning):
        with pytest.warns(category):
            assert np.isnan(metrics.roc_auc_score([1, 1], [1, 2]))


@pytest.mark.parametrize("decimals", [3, 12])
def test_average_precision_adds_up_over_the_kernels_ranges(kernel, decimals):
    from sklearn.metrics import average_precision_score

    rng = np.random.default_rng(0)
    labels = rng.random(30_000) < 0.2
    scores = (rng.normal(size=labels.size) + labels).round(decimals)
    expected = average_precision_score(labels, scores)
    assert aurocs.metrics.average_precision_score(labels, scores) == pytest.approx(expected, rel=1e-13)
