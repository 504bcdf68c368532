"""Many classes and labels"""

from functools import partial

import numpy as np
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import aurocs
from benchmarks.harness import agree, race, timing_header, timing_row


def comparison() -> None:
    rng = np.random.default_rng(1)
    labels = (rng.random((100_000, 14)) < np.geomspace(0.01, 0.3, 14)).astype(np.int64)
    shared = 1.5 * labels + rng.normal(size=labels.shape)
    models = {name: shared + rng.normal(0, 0.5, labels.shape) for name in ("old", "new")}

    def plain() -> float:
        return [aurocs.roc_multilabel(labels, scores).macro_auc for scores in models.values()][-1]

    calls = {
        "aurocs": lambda: aurocs.compare(labels, models, task="multilabel").estimates["new"].value,
        "two plain `roc_multilabel` calls": plain,
    }
    agree(calls)
    timing_row("Two models compared, with all their intervals, 100,000 rows of 14 labels", race(calls))


def batches() -> None:
    rng = np.random.default_rng(1)
    classes = rng.integers(0, 1000, 50_000)
    logits = rng.standard_normal((classes.size, 1000), np.float32)
    logits[np.arange(classes.size), classes] += 2
    chances = softmax(logits, axis=1)

    def accumulated() -> float:
        accumulator = aurocs.MulticlassAccumulator()
        for first in range(0, classes.size, 256):
            accumulator.update(classes[first : first + 256], chances[first : first + 256])
        return accumulator.result().macro_auc

    calls = {"aurocs": accumulated, "one call": lambda: aurocs.roc_multiclass(classes, chances).macro_auc}
    agree(calls)
    timing_row("`MulticlassAccumulator`, 50,000 rows of 1,000 classes in batches of 256", race(calls, 3))


def many_classes() -> None:
    rng = np.random.default_rng(1)
    classes = rng.integers(0, 10, 10**6)
    chances = softmax(rng.normal(size=(10**6, 10)) + np.eye(10)[classes], axis=1)
    calls = {
        "aurocs": lambda: aurocs.roc_multiclass(classes, chances).macro_auc,
        "scikit-learn": lambda: roc_auc_score(classes, chances, multi_class="ovr"),
    }
    agree(calls)
    timing_row("Macro AUC, 1e6 rows of 10 classes", race(calls))
    calls = {
        name: partial(score, classes, chances, multi_class="ovo", average="weighted")
        for name, score in {"aurocs": aurocs.metrics.roc_auc_score, "scikit-learn": roc_auc_score}.items()
    }
    agree(calls)
    timing_row("Weighted one-against-one AUC, the same rows", race(calls, 2))


def main() -> None:
    timing_header()
    many_classes()
    comparison()
    batches()
