"""The bootstrap"""

from collections.abc import Callable
from functools import partial

import numpy as np

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row
from benchmarks.in_r import in_r


def beside_fbroc(
    work: str, calls: dict[str, Callable[[], object]], call_in_r: str, tolerance: float, *columns: np.ndarray
) -> None:
    """Each side draws its own replicates, so their limits agree only as closely as chance allows."""
    times = race(calls, 3)
    if fbroc := in_r("fbroc", call_in_r, 1 if columns[0].size > 10**4 else 3, *columns):
        agree({"aurocs": calls["aurocs"], "fbroc": lambda: fbroc.result}, tolerance)
        times["fbroc"] = fbroc.seconds
    timing_row(work, times)


def draw_indices(rows: int, replicates: int) -> None:
    """In batches that stay in the cache, which is NumPy's quickest way."""
    rng = np.random.default_rng(0)
    for _ in range(replicates // 100):
        rng.integers(rows, size=(100, rows), dtype=np.uint32)


def auc_limit(labels: np.ndarray, scores: np.ndarray, replicates: int = 2000, **design: np.ndarray) -> float:
    return aurocs.roc(labels, scores, **design).bootstrap(replicates=replicates).auc().low


def areas() -> None:
    for rows, replicates, tolerance in ((500, 100_000, 1e-3), (1000, 2000, 5e-3), (100_000, 2000, 5e-4)):
        labels, scores = sample(rows)
        calls = {"aurocs": partial(auc_limit, labels, scores, replicates)}
        if rows == 500:
            calls["NumPy drawing the indices"] = partial(draw_indices, rows, replicates)
        in_fbroc = f'perf(boot.roc(first, labels, n.boot = {replicates}), "auc")$CI.Performance[1]'
        beside_fbroc(f"AUC, {rows:,} rows, {replicates:,} replicates", calls, in_fbroc, tolerance, labels, scores)


def band_and_pair(labels: np.ndarray, scores: np.ndarray) -> None:
    def band() -> float:
        found = aurocs.roc(labels, scores).bootstrap().band()
        return found["low"][found["fpr"] == 0.5][0]

    in_fbroc = "with(conf(boot.roc(first, labels, n.boot = 2000), steps = 200), Lower.TPR[which.min(abs(FPR - 0.5))])"
    work = "Simultaneous band, beside fbroc's pointwise one, 100,000 rows"
    beside_fbroc(work, {"aurocs": band}, in_fbroc, 0.01, labels, scores)

    models = {"a": scores, "b": scores + np.random.default_rng(1).normal(size=scores.size)}
    calls = {"aurocs": lambda: aurocs.compare(labels, models, metric="partial_auc", fpr=(0, 0.2)).differences[0].low}
    in_fbroc = (
        'perf(boot.paired.roc(first, second, labels, n.boot = 2000), "partial.auc", fpr = c(0, 0.2), '
        "correct.partial.auc = FALSE)$CI.Performance.Difference[1]"
    )
    beside_fbroc("Paired partial AUC, 100,000 rows", calls, in_fbroc, 5e-4, labels, *models.values())


def beside_the_plain_bootstrap(labels: np.ndarray, scores: np.ndarray) -> None:
    rng = np.random.default_rng(1)
    weights, clusters = rng.random(labels.size) + 0.5, rng.integers(0, labels.size // 10, labels.size)
    calls = {
        "AUC with weights": partial(auc_limit, labels, scores, weights=weights),
        "AUC with 10,000 clusters": partial(auc_limit, labels, scores, clusters=clusters),
        "`best_threshold`": lambda: aurocs.roc(labels, scores).bootstrap().best_threshold(),
    }
    times = race(calls | {"plain": partial(auc_limit, labels, scores)}, 3)
    for work in calls:
        timing_row(f"{work}, 100,000 rows", {"aurocs": times[work], "our plain AUC": times["plain"]})


def main() -> None:
    timing_header()
    areas()
    labels, scores = sample(10**5)
    band_and_pair(labels, scores)
    beside_the_plain_bootstrap(labels, scores)
