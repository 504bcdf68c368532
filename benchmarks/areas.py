"""Areas and curves"""

from functools import partial
from io import BytesIO

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from scipy.special import expit
from sklearn import metrics as sk

import aurocs
from aurocs._draw.canvas import offscreen
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def area(work: str, labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> None:
    """Each peer gets its input in the form that it likes best, made before the clock starts."""
    flags, frame = labels.astype(bool), pl.DataFrame({"y": labels.astype(np.uint32), "s": scores})
    calls = {
        "aurocs": lambda: aurocs.roc_auc(labels, scores, weights=weights),
        "scikit-learn": lambda: sk.roc_auc_score(labels, scores, sample_weight=weights),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(flags, scores, weights),
        "scors": lambda: scors.roc_auc(flags, scores, weights=weights),
    }
    if weights is None:
        calls["polars-ds"] = lambda: frame.select(polars_ds.query_roc_auc("y", "s")).item()
    agree(calls, 1e-9 if scores.dtype == np.float64 else 1e-6)
    inputs = [labels, scores] if weights is None else [labels, scores, weights]
    times = race(calls | {"reading the inputs": lambda: [column.max() for column in inputs]})
    fastest = min((name for name in calls if name != "aurocs"), key=times.__getitem__)
    timing_row(work, times, *dict.fromkeys([fastest, "scikit-learn", "reading the inputs"]))


def beside_the_usual_case(labels: np.ndarray, scores: np.ndarray) -> None:
    crowded, weights = expit(12 + 4 * scores), np.random.default_rng(1).random(scores.size) + 0.5
    calls = {
        "aurocs": lambda: aurocs.roc_auc(labels, crowded),
        "normal scores": lambda: aurocs.roc_auc(labels, scores),
    }
    timing_row("`roc_auc`, 1e7 probabilities crowded near 1", race(calls))
    calls = {
        "aurocs": lambda: aurocs.roc(labels, scores, weights=weights).auc_interval(),
        "without weights": lambda: aurocs.roc(labels, scores).auc_interval(),
    }
    timing_row("`roc` and `auc_interval`, 1e7 weighted rows", race(calls))


def narrow_scores(labels: np.ndarray, scores: np.ndarray) -> None:
    single = scores.astype(np.float32)
    narrow = {
        "float16 scores": scores.astype(np.float16),
        "bfloat16 scores held as float32": (single.view(np.uint32) & 0xFFFF0000).view(np.float32),
        "int16 scores": (4000 * scores).astype(np.int16),
    }
    for name, values in narrow.items():
        ours = partial(aurocs.roc_auc, labels, values)
        agree({"narrow": ours, "wide": partial(aurocs.roc_auc, labels, values.astype(np.float64))}, 0)
        timing_row(f"`roc_auc`, 1e7 {name}", race({"aurocs": ours, "float32": partial(aurocs.roc_auc, labels, single)}))


def average_precision(labels: np.ndarray, scores: np.ndarray) -> None:
    ours = {
        "`metrics.average_precision_score`": lambda: aurocs.metrics.average_precision_score(labels, scores),
        "`roc(...).average_precision`": lambda: aurocs.roc(labels, scores).average_precision,
    }
    calls = ours | {"rapidstats": partial(rapidstats.metrics.average_precision, labels.astype(bool), scores)}
    agree(calls)
    times = race(calls)
    for name in ours:
        timing_row(f"{name}, 1e7 rows", {"aurocs": times[name], "rapidstats": times["rapidstats"]})


def main() -> None:
    timing_header()
    labels, scores = sample(10**7)
    order = np.argsort(scores)
    area("`roc_auc`, 1e7 rows, 50% positive", labels, scores)
    area("`roc_auc`, 1e7 rows, 2% positive", *sample(10**7, 0.02))
    area("`roc_auc`, 1e7 rows, float32", labels, scores.astype(np.float32))
    area("`roc_auc`, 1e7 rows, about 100 distinct scores", labels, scores.round(1))
    area("`roc_auc`, 1e7 rows, already sorted", labels[order], scores[order])
    area("`roc_auc`, 1e7 rows, probabilities crowded near 1", labels, expit(12 + 4 * scores))
    area("`roc_auc`, 1e7 rows, weighted", labels, scores, np.random.default_rng(1).random(10**7) + 0.5)
    area("`roc_auc`, 1e5 rows", *sample(10**5))
    area("`roc_auc`, 1e3 rows", *sample(10**3))
    area("`roc_auc`, 100 rows", *sample(100))
    beside_the_usual_case(labels, scores)
    narrow_scores(labels, scores)
    average_precision(labels, scores)

    def with_arrays() -> object:
        curve = aurocs.roc(labels, scores)
        return curve.fpr, curve.tpr, curve.thresholds

    times = race({"aurocs": with_arrays, "scikit-learn": lambda: sk.roc_curve(labels, scores)})
    timing_row("`roc` with its arrays, 1e7 rows", times)
    for size, rows in (("1e3", sample(1000)), ("1e7", (labels, scores))):
        calls = {"aurocs": aurocs.metrics.roc_auc_score, "scikit-learn": sk.roc_auc_score}
        timing_row(
            f"`metrics.roc_auc_score`, {size} rows", race({name: partial(call, *rows) for name, call in calls.items()})
        )

    def in_batches() -> aurocs.ROC:
        batches = aurocs.ROCAccumulator()
        for first in range(0, labels.size, 1000):
            batches.update(labels[first : first + 1000], scores[first : first + 1000])
        return batches.result()

    curve, build = aurocs.roc(labels, scores), {"one `roc` call": lambda: aurocs.roc(labels, scores)}
    timing_row("`ROCAccumulator`, 1e7 rows in batches of 1,000", race({"aurocs": in_batches} | build))
    for name, options in (("Youden", {}), ("MCC", {"criterion": "mcc"}), ("`min_ppv`", {"min_ppv": 0.8})):
        timing_row(
            f"`best_threshold` by {name}, 1e7 points",
            race({"aurocs": partial(curve.best_threshold, **options)} | build),
        )
    timing_row(
        "`plot` saved as PNG, 1e7 points",
        race({"aurocs": lambda: curve.plot(ax=offscreen()).figure.savefig(BytesIO())} | build),
    )
