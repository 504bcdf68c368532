"""Memory and growth"""

import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import aurocs
from benchmarks.harness import duration, header, row, sample

CASES = {
    "`roc_auc`": ((10**7, 10**8), 1, lambda y, s: aurocs.roc_auc(y, s[0])),
    "`roc` with `auc_interval`": ((10**7, 10**8), 1, lambda y, s: aurocs.roc(y, s[0]).auc_interval()),
    "Bootstrap AUC, 20 replicates": ((10**7,), 1, lambda y, s: aurocs.roc(y, s[0]).bootstrap(replicates=20).auc()),
    "Bootstrap AUC, 200 replicates": ((10**7,), 1, lambda y, s: aurocs.roc(y, s[0]).bootstrap(replicates=200).auc()),
    "`compare`, 2 models": ((10**6, 10**7), 2, lambda y, s: aurocs.compare(y, s)),
    "`compare`, 50 models": ((10**6,), 50, lambda y, s: aurocs.compare(y, s)),
}


def resident(field: str) -> int:
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def measure(work: str, rows: int) -> None:
    _, models, call = CASES[work]
    labels, scores = sample(rows)
    columns = {
        model: scores + np.random.default_rng(model).random(rows) if model else scores for model in range(models)
    }
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak that making the data set
    before, times = resident("VmRSS"), []
    for _ in range(2):
        start = time.perf_counter()
        call(labels, columns)
        times.append(time.perf_counter() - start)
    extra = resident("VmHWM") - before
    row(
        work,
        f"1e{len(str(rows)) - 1}",
        duration(min(times)),
        f"{extra / 1e6:,.0f} MB",
        f"{extra / (models * scores.nbytes):.2f}×",
    )


def main() -> None:
    if sys.platform != "linux":
        print("Skipped: the peak is read from /proc.")
        return
    header("Work", "Rows", "Time", "Extra peak memory", "Over the scores' size")
    for work, (sizes, _, _) in CASES.items():
        for rows in sizes:  # each in a fresh process, whose allocator holds nothing yet
            subprocess.run([sys.executable, "-m", "benchmarks.memory", work, str(rows)], check=True)


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2]))
