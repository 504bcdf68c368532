"""Reports, as whole processes"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import AUROCS, race, sample, timing_header, timing_row

_ROWS = 200_000


def report(*arguments: object) -> None:
    subprocess.run([*AUROCS, "report", *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    timing_header()
    with tempfile.TemporaryDirectory() as folder:
        labels, scores = sample(_ROWS)
        weights = np.random.default_rng(1).random(_ROWS) + 0.5
        data = Path(folder, "scores.csv")
        pl.DataFrame({"y": labels, "s": scores, "w": weights}).write_csv(data)
        options = [data, "--label", "y", "--score", "s", "-o", Path(folder, "report.html")]
        calls = {"aurocs": partial(report, *options, "--weight", "w"), "without weights": partial(report, *options)}
        timing_row(f"`aurocs report` with weights, {_ROWS:,} rows", race(calls, 2))
