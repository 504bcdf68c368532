"""`aurocs.torch`, against scikit-learn and torchmetrics."""

import doctest
import io
import math
import os
import pickle
from functools import partial

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import average_precision_score, roc_auc_score

import aurocs
from aurocs import InputError, ROCWarning

if not os.environ.get("AUROCS_REQUIRE_ALL"):
    pytest.importorskip("torchmetrics")

import torch
import torchmetrics
from torchmetrics import MetricCollection

from aurocs.torch import AUROC, AveragePrecision, _metrics, _state

pytestmark = pytest.mark.xdist_group("torch")

RNG = np.random.default_rng(0)
CLASSES = RNG.integers(0, 4, 101)
TAGS = (RNG.random((101, 4)) < [0.2, 0.3, 0.5, 0.6]).astype(np.int64)
LOGITS = (RNG.normal(size=(101, 4)) + np.eye(4)[CLASSES] + TAGS).round(1)  # with ties
LABELS, SCORES = TAGS[:, 0], LOGITS[:, 0]
AUC = roc_auc_score(LABELS, SCORES)
TASKS = {
    "binary": (expit(SCORES), LABELS, LABELS),
    "multiclass": (softmax(LOGITS + RNG.normal(0, 0.01, LOGITS.shape), axis=1), CLASSES, np.eye(4)[CLASSES]),
    "multilabel": (expit(LOGITS), TAGS, TAGS),
}
near = partial(pytest.approx, abs=1e-12, nan_ok=True)


def fed(metric, *columns, size=16):
    for batch in zip(*(torch.as_tensor(column).split(size) for column in columns), strict=True):
        metric.update(*batch)
    return metric


def computed(metric, *columns, size=16):
    return fed(metric, *columns, size=size).compute().tolist()


@pytest.fixture
def _folding_often(monkeypatch):
    monkeypatch.setattr(_state, "_WAITING_SCORES", 1)
    monkeypatch.setattr(_state, "_SCORES_PER_BATCH", 10**6)


def test_the_docstrings_examples():
    assert doctest.testmod(_metrics) == (0, 9)


@pytest.mark.usefixtures("_folding_often")
@pytest.mark.parametrize("max_points", [None, 1000])
@pytest.mark.parametrize(
    ("task", "average"),
    [("binary", "macro")]
    + [(task, average) for task in ("multiclass", "multilabel") for average in ("macro", "weighted", "micro", None)],
)
@pytest.mark.parametrize(
    ("ours", "theirs", "in_sklearn"),
    [
        (AUROC, torchmetrics.AUROC, roc_auc_score),
        (AveragePrecision, torchmetrics.AveragePrecision, average_precision_score),
    ],
)
def test_values_equal_scikit_learns_and_torchmetrics(ours, theirs, in_sklearn, task, average, max_points):
    preds, target, indicators = TASKS[task]
    options = {"average": average}
    if task != "binary":
        options["num_classes" if task == "multiclass" else "num_labels"] = 4
    value = computed(ours(task, max_points=max_points, **options), preds, target, size=40)
    assert value == near(np.asarray(in_sklearn(indicators, preds, average=average)).tolist())
    if (task, average) != ("multiclass", "micro"):  # which torchmetrics lacks
        assert value == pytest.approx(computed(theirs(task, **options), preds, target), abs=1e-6)


def test_a_partial_area_and_an_ignored_label_equal_torchmetrics():
    padded = np.where(np.arange(101) % 5, LABELS, 255).astype(np.uint8)
    theirs = computed(torchmetrics.AUROC("binary", max_fpr=0.2, ignore_index=255), expit(SCORES), padded)
    scores = np.where(padded == 255, np.nan, SCORES)
    assert computed(AUROC(max_fpr=0.2, ignore=255), scores, padded) == pytest.approx(theirs, abs=1e-6)


def test_scores_are_never_squashed_by_a_guess():
    # torchmetrics takes the first batch for probabilities and the second for logits; and its sigmoid ties 20 with 30.
    for scores, labels, size in (([0.6, 0.7, -1.0, 0.8], [0, 0, 0, 1], 2), ([20.0, 30.0], [0, 1], 2)):
        assert computed(torchmetrics.AUROC("binary"), scores, labels, size=size) < 1
        assert computed(AUROC(), scores, labels, size=size) == 1


def test_many_classes_need_to_be_told_what_the_scores_are():
    with pytest.raises(InputError, match=r"not probabilities.*logits=True.*logits=False"):
        fed(AUROC("multiclass"), LOGITS, CLASSES)
    indicators = np.eye(4)[CLASSES]
    logits = LOGITS + RNG.normal(0, 0.01, LOGITS.shape)
    with_softmax = computed(AUROC("multiclass", logits=True), logits + 1000, CLASSES)
    as_they_are = computed(AUROC("multiclass", logits=False), logits, CLASSES)
    assert with_softmax == near(roc_auc_score(indicators, softmax(logits, axis=1)))
    assert as_they_are == near(roc_auc_score(indicators, logits))
    assert with_softmax != as_they_are


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_rounds_neither_the_state_nor_the_value(dtype):
    metric = fed(AUROC(), SCORES + 1000, LABELS).to(dtype)
    assert metric.compute().item() == near(AUC)
    chances = torch.tensor(TASKS["multiclass"][0], requires_grad=True).to(dtype)
    expected = roc_auc_score(np.eye(4)[CLASSES], chances.detach().double().numpy())
    assert computed(AUROC("multiclass").to(dtype), chances, CLASSES) == near(expected)


def test_one_class_or_no_row_gives_nan():
    assert math.isnan(computed(AUROC(), [0.1, 0.2], [0, 0]))
    assert math.isnan(computed(AveragePrecision(), [0.1, 0.2], [1, 1]))
    assert math.isnan(computed(AUROC(ignore=-100), [0.1, 0.2], [-100, -100]))
    assert math.isnan(computed(AUROC(), np.zeros(0), np.zeros(0, int)))
    assert math.isnan(computed(AUROC("multilabel"), [[0.1, 0.2]], [[0, 1]]))
    assert computed(AUROC("multiclass", average=None), [[0.2, 0.3, 0.5]], [2]) == near([math.nan] * 3)
    with pytest.raises(aurocs.UndefinedROCError):
        fed(AUROC(), [0.1, 0.2], [0, 0]).result()


def test_a_class_with_no_rows_is_left_out_of_the_mean():
    preds, rows = TASKS["multiclass"][0][CLASSES < 3], CLASSES[CLASSES < 3]
    each = [roc_auc_score(rows == label, preds[:, label]) for label in range(3)]
    with pytest.warns(ROCWarning):
        assert computed(AUROC("multiclass"), preds, rows) == near(np.mean(each))
    with pytest.warns(ROCWarning):
        assert computed(AUROC("multiclass", average="none"), preds, rows) == near([*each, math.nan])


@pytest.mark.usefixtures("_folding_often")
@pytest.mark.parametrize("options", [{}, {"max_points": 1000}, {"dist_sync_on_step": True}])
def test_a_call_gives_the_batchs_value_and_adds_it_to_the_epoch(options):
    metric = AUROC(**options)
    for rows in (slice(0, 30), slice(30, 60), slice(60, 101)):
        step = metric(torch.tensor(SCORES[rows]), torch.tensor(LABELS[rows]))
        assert step.item() == near(roc_auc_score(LABELS[rows], SCORES[rows]))
    assert metric(torch.zeros(0), torch.zeros(0)).isnan()
    assert metric.compute().item() == near(AUC)
    metric.reset()
    assert computed(metric, SCORES[:50], LABELS[:50]) == near(roc_auc_score(LABELS[:50], SCORES[:50]))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
def test_a_tensor_that_is_overwritten_changes_nothing(shape, dtype):
    metric, accumulator = AUROC(), aurocs.ROCAccumulator()
    rounded = torch.tensor(SCORES[:100]).to(dtype)
    preds, target, ids = torch.empty(20, dtype=dtype), torch.empty(20, dtype=torch.bool), torch.empty(20, dtype=int)
    for rows in torch.arange(100).split(20):
        preds[:], target[:], ids[:] = rounded[rows], torch.tensor(LABELS)[rows], rows
        metric.update(preds.view(shape), target, ids)
        accumulator.update(target, preds.view(shape))
    for buffer in (preds, target, ids):
        buffer.zero_()
    assert metric.compute().item() == accumulator.result().auc == near(roc_auc_score(LABELS[:100], rounded.double()))


def test_the_accumulator_takes_tensors_with_gradients_and_still_checks_them():
    accumulator = aurocs.ROCAccumulator()
    for rows in (slice(0, 50), slice(50, 101)):
        accumulator.update(torch.tensor(LABELS[rows]), torch.tensor(SCORES[rows], requires_grad=True))
    with pytest.raises(InputError, match="missing in 1 of 2"):
        accumulator.update(torch.tensor([0, 1]), torch.tensor([0.5, math.nan]))
    assert accumulator.result().auc == near(AUC)


@pytest.mark.usefixtures("_folding_often")
@pytest.mark.parametrize("max_points", [None, 1000])
@pytest.mark.parametrize("groups", [True, False, [["AUROC", "AveragePrecision"]]])
def test_a_collection_counts_each_batch_once_for_each_metric(groups, max_points):
    metrics = [AUROC(max_points=max_points), AveragePrecision(max_points=max_points)]
    collection = MetricCollection(metrics, compute_groups=groups).clone(prefix="val_")
    for rows in (101, 80):
        for step, ids in enumerate(torch.arange(rows).split(16)):
            add = collection if step % 3 == 2 else collection.update
            add(torch.tensor(SCORES)[ids], torch.tensor(LABELS)[ids])
        assert collection["AveragePrecision"].result().negatives == np.sum(LABELS[:rows] == 0)
        assert {name: value.item() for name, value in collection.compute().items()} == {
            "val_AUROC": near(roc_auc_score(LABELS[:rows], SCORES[:rows])),
            "val_AveragePrecision": near(average_precision_score(LABELS[:rows], SCORES[:rows])),
        }
        collection.reset()
    assert len(collection.compute_groups) == 1 or not groups


def test_a_collection_keeps_apart_metrics_whose_first_batches_only_look_alike():
    collection = MetricCollection(
        {
            "all": AUROC("multiclass"),
            "but_3": AUROC("multiclass", ignore=3),
            "peer": torchmetrics.Accuracy("multiclass", num_classes=4),
        }
    )
    order = np.argsort(CLASSES == 3, kind="stable")
    preds, target = TASKS["multiclass"][0][order], CLASSES[order]
    for rows in torch.arange(101).split(16):
        collection.update(torch.tensor(preds)[rows], torch.tensor(target)[rows], ids=rows)
    assert len(collection.compute_groups) == 3
    assert collection["all"].compute().item() == near(roc_auc_score(target, preds, multi_class="ovr"))


def test_torchmetrics_wrappers():
    preds, target, _ = TASKS["multilabel"]
    wrapper = torchmetrics.wrappers.ClasswiseWrapper(AUROC("multilabel", average=None), labels=list("abcd"))
    assert fed(wrapper, preds, target).compute()["auroc_b"].item() == near(roc_auc_score(target[:, 1], preds[:, 1]))
    tracker = torchmetrics.wrappers.MetricTracker(AUROC())
    for rows in (50, 101):
        tracker.increment()
        fed(tracker, SCORES[:rows], LABELS[:rows])
    assert tracker.compute_all().tolist() == near([roc_auc_score(LABELS[:50], SCORES[:50]), AUC])


def test_the_values_of_several_steps_can_be_drawn():
    _, ax = AUROC().plot([torch.tensor(0.6), torch.tensor(0.8)])
    assert ax.lines[0].get_ydata() == pytest.approx([0.6, 0.8])


def test_checkpoints_pickles_and_merging():
    first = fed(AUROC(), SCORES[:60], LABELS[:60], np.arange(60))
    assert first.state_dict() == {}
    first.persistent(True)
    file, resumed = io.BytesIO(), AUROC()
    torch.save(first.state_dict(), file)
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert resumed.compute() == first.compute()
    for metric in (resumed, pickle.loads(pickle.dumps(first))):
        metric.merge_state(fed(AUROC(), SCORES[50:], LABELS[50:], np.arange(50, 101)))
        assert metric.compute().item() == near(AUC)
    with pytest.raises(InputError, match="options differ"):
        first.merge_state(AUROC(ignore=-100))
    with pytest.raises(InputError, match="other options"):
        AUROC(ignore=-100).load_state_dict(first.state_dict())
    with pytest.raises(InputError, match="cannot be put in a checkpoint"):
        AUROC(max_points=100).persistent(True)
    with pytest.raises(InputError, match="not written by aurocs"):
        AUROC().load_state_dict({"folded": [torch.zeros(3, dtype=torch.uint8)]})


def ranks_of(count, **options):
    """Metrics that gather from each other as ranks do, though they are in one process."""
    ranks = []

    def gather(message, group):
        messages = []
        for rank in ranks:
            rank.clone()._sync_dist(lambda own, group: messages.append(own) or [])
        return messages

    ranks += [AUROC(dist_sync_fn=gather, distributed_available_fn=lambda: True, **options) for _ in range(count)]
    return ranks


@pytest.mark.usefixtures("_folding_often")
@pytest.mark.parametrize("max_points", [None, 1000])
@pytest.mark.parametrize("task", list(TASKS))
def test_a_samplers_padding_counts_once(task, max_points):
    preds, target, indicators = TASKS[task]
    ranks = ranks_of(3, task=task, max_points=max_points)
    for place, rank in enumerate(ranks):
        ids = np.array(list(torch.utils.data.DistributedSampler(range(101), 3, place)))
        fed(rank, preds[ids], target[ids], ids, size=11)
    for rank in ranks:
        assert rank.compute().item() == near(roc_auc_score(indicators, preds))
    curve = ranks[0].result() if task == "binary" else ranks[0].result().curves[0]
    assert curve.positives + curve.negatives == 101


def test_a_rank_with_no_rows():
    full, empty = ranks_of(2)
    fed(full, SCORES.astype(np.float32), LABELS)
    with pytest.warns(UserWarning, match="before the ``update``"):
        assert empty.compute() == full.compute() == near(AUC)
    assert empty.result().auc == near(AUC)


@pytest.mark.usefixtures("_folding_often")
def test_ids_that_cannot_be_honoured_are_refused():
    with pytest.raises(InputError, match="different targets"):
        computed(AUROC(), SCORES, LABELS, np.arange(101) % 16)
    with pytest.raises(InputError, match="Only some of the batches"):
        computed(fed(AUROC(), SCORES, LABELS), SCORES, LABELS, np.arange(101))
    ranks = [fed(rank, SCORES, LABELS, np.arange(101)) for rank in ranks_of(2, max_points=1000)]
    with pytest.raises(InputError, match="on two ranks"):
        ranks[0].compute()


def test_max_points_bounds_the_memory():
    rng, metric, sizes = np.random.default_rng(1), AUROC(max_points=1000), []
    labels = rng.random(2**22) < 0.3
    scores = rng.standard_normal(labels.size, np.float32) + labels
    for batch in zip(torch.tensor(scores).split(2**17), torch.tensor(labels).split(2**17), strict=True):
        metric.update(*batch)
        sizes.append(sum(part.nbytes for state in metric.metric_state.values() for part in state))
    assert max(sizes) < 6e6 < scores.nbytes
    low, high = metric.result().auc_bounds
    assert low <= aurocs.roc_auc(labels, scores) <= high < low + 0.005
    assert low <= metric.compute() <= high


@pytest.mark.parametrize("task", list(TASKS))
def test_masks_equal_torchmetrics_and_have_no_interval(task):
    preds, target = (column[:100].reshape(10, 2, 5, *column.shape[1:]) for column in TASKS[task][:2])
    target = np.where(RNG.random(target.shape) < 0.1, 255, target)
    preds, target = (np.moveaxis(column, -1, 1) if column.ndim == 4 else column for column in (preds, target))
    theirs = computed(torchmetrics.AUROC(task, num_classes=4, num_labels=4, ignore_index=255), preds, target)
    metric = AUROC(task, flatten=True, ignore=255, class_axis=None if task == "binary" else 1)
    images = np.arange(12) % 10
    assert computed(metric, preds[images], target[images], images, size=4) == pytest.approx(theirs, abs=1e-6)
    with pytest.raises(InputError, match="no intervals"):
        (metric.result() if task == "binary" else metric.result().curves[0]).interval()


@pytest.mark.parametrize(
    ("options", "preds", "target", "message"),
    [
        (
            {},
            np.ones((4, 6)),
            np.ones((4, 6)),
            r'\(4, 6\) and preds has shape \(4, 6\).*flatten=True.*task="multilabel"',
        ),
        ({}, np.ones((4, 2)), np.ones(4), r'\[:, 1\].*task="multiclass"'),
        ({}, np.ones(3), np.ones(4), r"target has shape \(4,\) and preds has shape \(3,\)"),
        ({"task": "multiclass"}, np.ones(4), np.ones(4), 'task="binary"'),
        ({"task": "multiclass"}, np.ones((4, 1)), np.ones(4), 'task="binary"'),
        ({"task": "multiclass"}, np.ones((4, 3, 6)), np.ones((4, 6)), "flatten=True and class_axis=1"),
        ({"task": "multilabel"}, np.ones((4, 3)), np.ones(4), 'task="multiclass"'),
        (
            {"task": "multilabel", "flatten": True, "num_labels": 3},
            np.ones((4, 3, 6)),
            np.ones((4, 3, 6)),
            "class_axis",
        ),
        ({"task": "multilabel", "flatten": True}, np.ones((4, 3, 6)), np.ones((4, 3, 6)), "=1 or class_axis=-1"),
        ({"task": "multiclass"}, np.eye(3), [0, 1, 3], "holds 3. Give the classes 0 to 2"),
        ({}, [0.1, 0.2], [-100, 1], "holds -100.*ignore="),
        ({}, [0, 1], [0.1, 0.2], "swapped"),
        ({}, [0.1, 0.2], [math.nan, 1], "target holds"),
        ({}, [math.nan, 0.2], [0, 1], "NaN for 1 of"),
    ],
)
def test_a_bad_batch_is_refused_at_once(options, preds, target, message):
    with pytest.raises(InputError, match=message):
        AUROC(**options).update(torch.tensor(preds), torch.tensor(target))


@pytest.mark.parametrize("ids", [["a", "b"], [0.5, 1.5], [1, 2, 3]])
def test_ids_are_one_whole_number_for_each_row(ids):
    with pytest.raises(InputError, match="Give a whole number for each of the batch's 2 rows"):
        AUROC().update(torch.tensor([0.1, 0.2]), torch.tensor([0, 1]), ids)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore_index": -100}, "Use ignore="),
        ({"thresholds": 200}, "use max_points="),
        ({"task": "ranking"}, "task is 'ranking'"),
        ({"num_classes": 2}, "num_classes has no effect"),
        ({"average": "micro"}, "average has no effect"),
        ({"task": "multiclass", "class_axis": 1}, "needs flatten=True"),
        ({"logits": "yes"}, "True or False"),
        ({"max_fpr": 2}, "max_fpr"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        AUROC(**options)


def test_a_running_window_has_the_auc_of_its_batches():
    window = torchmetrics.wrappers.Running(AUROC(), window=3)
    assert computed(window, SCORES, LABELS) == near(roc_auc_score(LABELS[64:], SCORES[64:]))
