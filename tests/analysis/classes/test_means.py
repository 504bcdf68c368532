"""The means over classes and labels, their intervals, and the tests between models."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

import aurocs
from aurocs import InputError, MulticlassAccumulator, MultilabelAccumulator, ROCWarning
from aurocs._stats.uncertainty.class_means import _precision_bias, _precision_bias_in_clusters

TASKS = {"multiclass": aurocs.roc_multiclass, "multilabel": aurocs.roc_multilabel}
SCORERS = {"auc": roc_auc_score, "average_precision": average_precision_score}
AVERAGES = ["macro", "weighted", "micro"]
each_task = pytest.mark.parametrize("task", TASKS)


def drawn(task, rows=150, seed=0):
    """The labels, the same as flags, and two models whose errors go together in a row."""
    rng = np.random.default_rng(seed)
    shares = [0.5, 0.3, 0.2]
    if task == "multiclass":
        labels = rng.choice(3, rows, p=shares)
        flags = np.eye(3, dtype=int)[labels]
    else:
        labels = flags = (rng.random((rows, 1)) + rng.random((rows, 3)) < np.add(shares, 0.5)).astype(int)
    shared = flags * (np.array([0.6, 1.2, 2]) + rng.normal(size=(rows, 1)))
    return labels, flags, {name: (shared + rng.normal(size=flags.shape)).round(2) for name in ("a", "b")}


def limits(estimate):
    return [estimate.value, estimate.low, estimate.high, estimate.standard_error]


@each_task
@pytest.mark.parametrize("metric", SCORERS)
@pytest.mark.parametrize("average", AVERAGES)
@pytest.mark.parametrize("is_weighted", [False, True])
def test_every_mean_is_scikit_learns(kernel, task, metric, average, is_weighted):
    labels, flags, models = drawn(task)
    weights = np.random.default_rng(1).lognormal(size=len(labels)) if is_weighted else None
    expected = SCORERS[metric](flags, models["a"], average=average, sample_weight=weights)
    result = TASKS[task](labels, models["a"], weights=weights)
    estimate = result.interval(metric, average=average)
    assert [result.mean(metric, average=average), estimate.value] == pytest.approx([expected] * 2, abs=1e-12)
    assert estimate.low < expected < estimate.high
    by_class = SCORERS[metric](flags, models["a"], average=None, sample_weight=weights)
    assert list(result.by_class(metric).values()) == pytest.approx(by_class, abs=1e-12)


def test_the_micro_auc_of_classes_is_scikit_learns():
    labels, _, models = drawn("multiclass")
    chances = softmax(models["a"], axis=1)
    expected = roc_auc_score(labels, chances, multi_class="ovr", average="micro")
    assert aurocs.roc_multiclass(labels, chances).micro_auc == pytest.approx(expected, abs=1e-12)


def jackknife_error(statistic, units):
    left_out = np.array([statistic(units != unit) for unit in np.unique(units)])
    return np.sqrt((left_out.size - 1) * left_out.var())


@each_task
@pytest.mark.parametrize("metric", SCORERS)
@pytest.mark.parametrize("average", AVERAGES)
def test_standard_errors_are_the_jackknifes_under_weights_and_clusters(task, metric, average):
    """The jackknife knows nothing of influence values, and differs from them by terms in 1 / n."""
    labels, _, models = drawn(task, rows=480)
    clusters, weights = np.arange(480) // 8, np.random.default_rng(1).uniform(0.5, 1.5, 480)
    labels, models = np.repeat(labels[::2], 2, 0), {name: np.repeat(own[::2], 2, 0) for name, own in models.items()}

    def mean(name, kept):
        return TASKS[task](labels[kept], models[name][kept], weights=weights[kept]).mean(metric, average=average)

    found = aurocs.compare(
        labels, models, task=task, metric=metric, average=average, weights=weights, clusters=clusters
    )
    alone = jackknife_error(lambda kept: mean("a", kept), clusters)
    assert found.estimates["a"].standard_error == pytest.approx(alone, rel=0.06)
    apart = jackknife_error(lambda kept: mean("a", kept) - mean("b", kept), clusters)
    assert found.differences[0].standard_error == pytest.approx(apart, rel=0.06)


@pytest.mark.parametrize("average", AVERAGES)
def test_a_label_that_is_repeated_adds_no_evidence(average):
    _, flags, models = drawn("multilabel", rows=4000)
    own = aurocs.roc(flags[:, 0], models["a"][:, 0]).interval()
    mean = aurocs.roc_multilabel(flags[:, [0] * 5], models["a"][:, [0] * 5]).interval(average=average)
    assert limits(mean) == pytest.approx(limits(own), abs=5e-4)
    assert mean.standard_error == pytest.approx(own.standard_error, rel=1e-3)


@each_task
@pytest.mark.parametrize("metric", SCORERS)
@pytest.mark.parametrize("average", AVERAGES)
def test_counts_are_repeated_rows_and_weights_have_no_scale(task, metric, average):
    labels, _, models = drawn(task, rows=60)
    counts = np.random.default_rng(2).integers(0, 4, 60)
    options = {"task": task, "metric": metric, "average": average}

    def numbers(labels, models, **design):
        found = aurocs.compare(labels, models, **options, **design)
        return [*limits(found.estimates["b"]), *limits(found.differences[0]), *found.by_class["p_value"]]

    repeated = numbers(np.repeat(labels, counts, 0), {name: np.repeat(own, counts, 0) for name, own in models.items()})
    assert numbers(labels, models, counts=counts) == pytest.approx(repeated, rel=1e-7)
    assert numbers(labels, models, weights=counts * 1e200) == pytest.approx(numbers(labels, models, weights=counts))


@pytest.mark.parametrize("design", [{}, {"clusters": np.arange(150) // 3}, {"weights": np.linspace(1, 2, 150)}])
def test_each_class_is_tested_as_it_would_be_alone(design):
    labels, flags, models = drawn("multilabel")
    hidden = np.random.default_rng(0).random(labels.shape) < 0.1
    found = aurocs.compare(np.where(hidden, -100, labels), models, task="multilabel", ignore=-100, **design)
    for place, kept in enumerate(~hidden.T):
        columns = {name: own[kept, place] for name, own in models.items()}
        alone = aurocs.compare(flags[kept, place], columns, **{name: own[kept] for name, own in design.items()}).table()
        for name in ("first_value", "difference", "low", "high", "p_value"):
            assert found.by_class[name][place] == pytest.approx(alone[name][0], rel=1e-8)
    assert found.by_class["adjusted_p_value"].min() == pytest.approx(min(3 * found.by_class["p_value"].min(), 1))
    own = aurocs.roc_multilabel(np.where(hidden, -100, labels), models["a"], ignore=-100, **design)
    assert (found.estimates["a"], found.models["a"]) == (own.interval(), own)


def test_perfect_scores_and_lone_cases_still_have_an_interval():
    labels = np.repeat([0, 1, 2], 10)
    perfect = aurocs.roc_multiclass(labels, np.eye(3)[labels]).interval()
    assert 0.8 < perfect.low < 0.97
    assert perfect.high == 1
    labels, _, models = drawn("multiclass")
    kept = (labels < 2) | (np.arange(150) == np.argmax(labels == 2))
    found = aurocs.compare(labels[kept], {name: own[kept] for name, own in models.items()}, task="multiclass")
    for estimate in (found.estimates["a"], found.differences[0]):
        assert estimate.high - estimate.low > 0.25  # one case moves the mean by up to a third
        assert np.isnan(estimate.standard_error)


def test_a_class_whose_weights_vanish_counts_only_in_the_macro_mean():
    labels, _, models = drawn("multiclass")
    result = aurocs.roc_multiclass(labels, models["a"], weights=np.where(labels == 0, 1e-300, 1e300))
    with pytest.warns(ROCWarning, match="No row has the class 0"):
        others = aurocs.roc_multiclass(labels[labels > 0], models["a"][labels > 0], classes=range(3))
    assert result.interval(average="weighted").value == pytest.approx(others.weighted_auc)
    assert result.interval().value == pytest.approx(result.macro_auc)


def test_the_gini_is_the_auc_on_another_scale():
    labels, _, models = drawn("multiclass")
    auc, gini = (aurocs.compare(labels, models, task="multiclass", metric=metric) for metric in ("auc", "gini"))
    assert limits(gini.estimates["a"])[:3] == pytest.approx([2 * each - 1 for each in limits(auc.estimates["a"])[:3]])
    assert limits(gini.differences[0]) == pytest.approx([2 * each for each in limits(auc.differences[0])])
    assert gini.by_class["p_value"] == pytest.approx(auc.by_class["p_value"])


def test_models_are_matched_by_class_and_judged_on_the_same_rows():
    labels, _, models = drawn("multiclass")
    names = np.array(list("xyz"))[labels]
    frames = {name: pd.DataFrame(own, columns=list("xyz")) for name, own in models.items()}
    frames["b"] = frames["b"][list("zxy")].mask(np.arange(450).reshape(150, 3) == 4)
    found = aurocs.compare(names, frames, task="multiclass", missing="omit")
    kept = np.arange(150) != 1
    expected = aurocs.compare(names[kept], {name: own[kept] for name, own in models.items()}, task="multiclass")
    assert (found.omitted, found.table(), found.by_class) == (1, expected.table(), expected.by_class)
    assert pickle.loads(pickle.dumps(found)) == found
    numbered = aurocs.compare(labels, frames, task="multiclass", missing="omit", classes=[0, 1, 2])
    assert numbered.table() == expected.table()


def test_a_baseline_comes_second_and_can_fail_a_gate():
    labels, flags, models = drawn("multiclass")
    models = {"base": models["a"], "better": models["a"] + flags, "worse": models["a"] - flags / 3}
    found = aurocs.compare(labels, models, task="multiclass", baseline="base", fail_if_worse=True, margin=0.01)
    assert [(pair.first, pair.second) for pair in found.differences] == [("better", "base"), ("worse", "base")]
    assert found.gate.failed == ("worse",)
    assert found.to_metrics()["better/auc"] == aurocs.roc_multiclass(labels, models["better"]).macro_auc


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "eer"}, "has no interval or test for its mean"),
        ({"method": "bootstrap"}, "does not test a mean AUC"),
        ({"seed": 1}, 'seed has no effect with task="multiclass"'),
        ({"positive": 1}, "positive has no effect"),
        ({"direction": "lower"}, "direction has no effect"),
        ({"average": "samples"}, "Use one of 'macro'"),
        ({"task": "binary"}, "Use one of 'multiclass'"),
        ({"task": None, "average": "macro"}, "average has no effect without task"),
    ],
)
def test_what_does_not_apply_is_refused(options, message):
    labels, _, models = drawn("multiclass")
    with pytest.raises(InputError, match=message):
        aurocs.compare(labels, models, **{"task": "multiclass"} | options)


def test_any_metric_has_a_table_and_a_mean():
    labels, flags, models = drawn("multiclass")
    result = aurocs.roc_multiclass(labels, models["a"])
    own = [aurocs.roc(flags[:, at], models["a"][:, at]).interval("tpr", fpr=0.2) for at in range(3)]
    table = result.table("tpr", fpr=0.2)
    assert (table["tpr"].tolist(), table["low"].tolist()) == ([each.value for each in own], [each.low for each in own])
    assert result.mean("tpr", fpr=0.2) == pytest.approx(table["tpr"].mean())


def test_the_macro_curve_is_the_mean_of_the_curves():
    labels, flags, models = drawn("multiclass")
    result = aurocs.roc_multiclass(labels, models["a"])
    fpr = [0.1234, 0.4321]
    expected = np.mean([np.interp(fpr, *roc_curve(flags[:, at], models["a"][:, at])[:2]) for at in range(3)], axis=0)
    assert result.macro_curve(fpr=fpr)["tpr"] == pytest.approx(expected)
    curve = result.macro_curve()
    assert np.trapezoid(curve["tpr"], curve["fpr"]) == pytest.approx(result.macro_auc, abs=1e-3)


def test_plots_show_the_mean_with_the_classes():
    labels, _, models = drawn("multiclass")
    result = aurocs.roc_multiclass(labels, models["a"])
    legend = result.plot(log_fpr=True).get_legend_handles_labels()[1]
    assert f"Macro mean (AUC {result.macro_auc:.3f})" in legend
    [bars] = result.plot("auc").collections
    table, mean = result.table(), result.interval()
    expected = [*zip(table["low"], table["high"], strict=True), (mean.low, mean.high)]
    assert [tuple(segment[:, 0]) for segment in bars.get_segments()] == expected
    with pytest.raises(InputError, match="log_fpr"):
        result.plot("auc", log_fpr=True)
    with pytest.raises(InputError, match="draws one model"):
        aurocs.compare(labels, models, task="multiclass").plot("pr")


def masks(task):
    """Ten images of 3 by 5, with the classes on axis 1."""
    labels, _, models = drawn(task)
    shaped = labels.reshape(10, 3, 5) if task == "multiclass" else np.moveaxis(labels.reshape(10, 3, 5, 3), -1, 1)
    return labels, models, shaped, {name: np.moveaxis(own.reshape(10, 3, 5, 3), -1, 1) for name, own in models.items()}


@each_task
def test_each_image_is_a_cluster(task):
    labels, models, shaped, volumes = masks(task)
    labels[:4] = 255
    images, weights = np.repeat(np.arange(10), 15), np.arange(1, 11)
    flat = aurocs.compare(labels, models, task=task, ignore=255, clusters=images, weights=weights[images])
    options = {"flatten": True, "class_axis": 1, "ignore": 255, "weights": weights}
    assert aurocs.compare(shaped, volumes, task=task, **options) == flat
    assert TASKS[task](shaped, volumes["a"], **options).interval() == flat.estimates["a"]


@pytest.mark.parametrize(
    ("task", "kind"), [("multiclass", MulticlassAccumulator), ("multilabel", MultilabelAccumulator)]
)
@pytest.mark.parametrize("max_points", [None, 1000])
def test_flattened_batches_give_values_and_no_interval(task, kind, max_points):
    labels, models, shaped, volumes = masks(task)
    flattened, whole = kind(flatten=True, class_axis=1, max_points=max_points), kind(max_points=max_points)
    flattened.update(shaped[:4], volumes["a"][:4])
    whole.update(labels[60:], models["a"][60:])
    whole.update_from(flattened)
    result, expected = whole.result(), TASKS[task](labels, models["a"])
    assert result.to_metrics() == pytest.approx(expected.to_metrics())
    assert result.mean("average_precision", average="micro") == expected.mean("average_precision", average="micro")
    table = result.table()
    assert table["auc"] == pytest.approx(expected.table()["auc"])
    assert np.isnan(table["low"]).all()
    assert "not independent" in table["reason"][0]
    with pytest.raises(InputError):
        result.curves[0].interval()
    result.plot("auc")


@pytest.mark.parametrize(
    ("task", "labels", "scores", "options", "advice"),
    [
        ("multiclass", (4, 6), (4, 6, 3), {}, "pass flatten=True"),
        ("multiclass", (4, 5, 6), (4, 3, 5, 6), {}, "flatten=True and class_axis=1"),
        ("multiclass", (4, 5, 6), (4, 3, 5, 6), {"flatten": True}, "class_axis=1"),
        ("multiclass", (4, 3), (4, 3), {}, "use roc_multilabel"),
        ("multiclass", (4,), (4,), {}, "use roc"),
        ("multilabel", (4, 6, 3), (4, 6, 3), {}, "pass flatten=True"),
        ("multilabel", (4,), (4, 3), {}, "use roc_multiclass"),
    ],
)
def test_wrong_shapes_name_both_and_the_option_that_fits(task, labels, scores, options, advice):
    with pytest.raises(InputError, match=advice) as error:
        TASKS[task](np.zeros(labels, int), np.zeros(scores), **options)
    assert f"labels has shape {labels} and scores has shape {scores}" in str(error.value)


def test_a_batch_is_copied_and_no_score_is_rounded_to_join_it():
    batches, scores = MulticlassAccumulator(classes=[0, 1]), np.array([[2**53 + 1, 0]])
    batches.update([0], scores)
    scores[:] = 0
    batches.update([1], np.array([[2.0**53, 1]]))
    assert batches.result().by_class() == {0: 1, 1: 1}


def test_the_warning_names_the_model_that_ranks_backwards():
    labels, _, models = drawn("multiclass")
    with pytest.warns(ROCWarning, match=" in b is as low as"):
        aurocs.compare(labels, {"a": models["a"], "b": -models["b"]}, task="multiclass")


@each_task
@pytest.mark.parametrize("shuffled", ["scores", "weights", "clusters"])
def test_series_of_masks_must_share_their_index(task, shuffled):
    labels, flags, models = drawn(task)
    masks = pd.Series(np.split(labels, 30))
    given = {
        "scores": pd.Series(np.split(models["a"], 30)),
        "weights": pd.Series(np.arange(1, 31)),
        "clusters": pd.Series(np.arange(30) // 2),
    }
    expected = roc_auc_score(flags, models["a"], sample_weight=np.repeat(given["weights"], 5))
    assert TASKS[task](masks, **given, flatten=True).macro_auc == pytest.approx(expected)
    with pytest.raises(InputError, match=f"labels and {shuffled} have different pandas indexes"):
        TASKS[task](masks, **given | {shuffled: given[shuffled][::-1]}, flatten=True)


@pytest.mark.parametrize("names", [["named", "bare"], ["bare", "named"]])
def test_unnamed_columns_beside_unsorted_named_ones_need_their_classes(names):
    codes, flags, models = drawn("multiclass")
    classes = ["dog", "cat", "ant"]
    labels, frame = np.array(classes)[codes], pd.DataFrame(models["a"], columns=classes)

    def values(frame, **options):
        scores = {name: frame if name == "named" else frame.to_numpy() for name in names}
        return list(aurocs.compare(labels, scores, task="multiclass", **options).values.values())

    with pytest.raises(InputError, match=r"'bare' have no names.*'dog', 'cat', 'ant'.*classes="):
        values(frame)
    expected = pytest.approx([roc_auc_score(flags, frame)] * 2)
    assert values(frame, classes=classes) == expected
    assert values(frame[sorted(classes)]) == expected


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_bias_of_a_precision_leaves_out_each_positives_whole_cluster(is_weighted):
    _, flags, models = drawn("multilabel", rows=60)
    positive, scores, clusters = flags[:, 1] == 1, models["a"][:, 1].round(1), np.arange(60) % 9
    clusters[positive] %= 3
    clusters[np.argsort(-scores)[:4]] = 0  # so that the first positives have only their own cluster ahead
    weights = np.random.default_rng(1).uniform(0.8, 1.2, 60) if is_weighted else np.ones(60)

    def precision(flagged):
        return np.average(positive[flagged], weights=weights[flagged]) if flagged.any() else np.nan

    gains = [
        precision(scores >= score) - precision((scores >= score) & (clusters != cluster))
        for score, cluster in zip(scores[positive], clusters[positive], strict=True)
    ]
    expected = np.average(np.nan_to_num(gains), weights=weights[positive])
    curve = aurocs.roc(positive, scores, clusters=clusters, weights=weights if is_weighted else None)
    assert _precision_bias_in_clusters(curve.tally) == pytest.approx(expected)


def test_copies_within_a_cluster_leave_the_bias_of_a_precision_as_it_is():
    _, flags, models = drawn("multilabel", rows=60)
    positive, scores, copies = flags[:, 1], models["a"][:, 1], np.repeat(np.arange(60), 5)
    alone, copied = aurocs.roc(positive, scores), aurocs.roc(positive[copies], scores[copies], clusters=copies)
    assert _precision_bias(copied.tally) == pytest.approx(_precision_bias(alone.tally))


def test_a_weighted_precision_allows_for_heavier_classes_looking_better():
    """Where the classes are of one size the two means agree, but only the weighted one has that bias."""
    labels = np.arange(200) % 20
    scores = np.random.default_rng(0).normal(1.5 * np.eye(20)[labels])
    result = aurocs.roc_multiclass(labels, scores)
    macro, weighted = (result.interval("average_precision", average=average) for average in ("macro", "weighted"))

    def slope(members, own):
        raised = average_precision_score(members, own, sample_weight=1 + 1e-6 * members)
        return (raised - average_precision_score(members, own)) / 1e-6

    # A class of ten has a relative variance of a tenth in its size, and its precision follows that by its slope.
    slopes = [slope(labels == place, scores[:, place]) for place in range(20)]
    assert weighted.value == pytest.approx(macro.value)
    assert macro.low - weighted.low == pytest.approx(np.mean(slopes) / 10, rel=0.3)
