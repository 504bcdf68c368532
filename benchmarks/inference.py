"""Intervals and tests"""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import rapidstats

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row

_SCRIPT = """
suppressMessages(library(pROC))
columns <- matrix(readBin("{path}", "double", {size}), ncol = {columns})
curve <- function(column) roc(columns[, 1], columns[, column], levels = c(0, 1), direction = "<")
seconds <- min(replicate({rounds}, system.time(result <<- {call})[["elapsed"]]))
cat(seconds, sprintf("%.17g", result))
"""


def in_r(call: str, rounds: int, *columns: np.ndarray) -> tuple[float, float] | None:
    """pROC's seconds, without starting R or loading the data, and its result. None without pROC."""
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(pROC)"], capture_output=True).returncode
    ):
        return None
    with tempfile.TemporaryDirectory() as folder:
        (data := np.array(columns, np.float64)).tofile(path := Path(folder, "columns"))
        script = _SCRIPT.format(path=path.as_posix(), size=data.size, columns=len(columns), rounds=rounds, call=call)
        output = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
    seconds, result = map(float, output.split())
    return seconds, result


def main() -> None:
    timing_header()
    labels, scores = sample(10**5)
    flags, peer = labels.astype(bool), rapidstats.Bootstrap(iterations=2000, method="percentile", seed=0)
    calls = {
        "aurocs": lambda: aurocs.roc(labels, scores).bootstrap().auc().low,
        "rapidstats": lambda: peer.roc_auc(flags, scores)[0],
    }
    times = race(calls)
    if found := in_r('ci.auc(curve(2), method = "bootstrap", boot.n = 2000, progress = "none")[1]', 1, labels, scores):
        agree({"aurocs": calls["aurocs"], "pROC": lambda: found[1]}, 5e-4)
        times["pROC"] = found[0]
    timing_row("Bootstrap AUC, 2,000 replicates, 1e5 rows", times)

    labels, scores = sample(10**6)
    models = {"a": scores, "b": scores + np.random.default_rng(1).normal(size=10**6) / 20}
    calls = {
        "aurocs": lambda: aurocs.compare(labels, models).differences[0].statistic,
        "two `np.argsort`": lambda: [*map(np.argsort, models.values())],
    }
    times = race(calls, 10)
    if found := in_r('roc.test(curve(2), curve(3), method = "delong")$statistic', 3, labels, *models.values()):
        agree({"aurocs": calls["aurocs"], "pROC": lambda: found[1]}, 1e-6)
        times["pROC"] = found[0]
    timing_row("Paired DeLong test from raw columns, 1e6 rows", times)
