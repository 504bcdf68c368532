"""Intervals and tests"""

import numpy as np
import rapidstats

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row
from benchmarks.in_r import in_r


def _curve_in_proc(scores: str) -> str:
    return f'roc(columns[, 1], {scores}, levels = c(0, 1), direction = "<")'


def main() -> None:
    timing_header()
    labels, scores = sample(10**5)
    flags, peer = labels.astype(bool), rapidstats.Bootstrap(iterations=2000, method="percentile", seed=0)
    calls = {
        "aurocs": lambda: aurocs.roc(labels, scores).bootstrap().auc().low,
        "rapidstats": lambda: peer.roc_auc(flags, scores)[0],
    }
    times = race(calls)
    in_proc = f'ci.auc({_curve_in_proc("first")}, method = "bootstrap", boot.n = 2000, progress = "none")[1]'
    if found := in_r("pROC", in_proc, 1, labels, scores):
        agree({"aurocs": calls["aurocs"], "pROC": lambda: found.result}, 5e-4)
        times["pROC"] = found.seconds
    timing_row("Bootstrap AUC, 2,000 replicates, 1e5 rows", times)

    labels, scores = sample(10**6)
    models = {"a": scores, "b": scores + np.random.default_rng(1).normal(size=10**6) / 20}
    calls = {
        "aurocs": lambda: aurocs.compare(labels, models).differences[0].statistic,
        "two `np.argsort`": lambda: [*map(np.argsort, models.values())],
    }
    times = race(calls, 10)
    in_proc = f'roc.test({_curve_in_proc("first")}, {_curve_in_proc("second")}, method = "delong")$statistic'
    if found := in_r("pROC", in_proc, 3, labels, *models.values()):
        agree({"aurocs": calls["aurocs"], "pROC": lambda: found.result}, 1e-6)
        times["pROC"] = found.seconds
    timing_row("Paired DeLong test from raw columns, 1e6 rows", times)
