"""Reports on ten million rows, beside the last release"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.special import expit

from benchmarks.harness import duration, header, process, row
from benchmarks.release import release_python

_ROWS = 10**7
_TURNS = 3
_ONE = ["--score", "new", "--probability", "new"]
_TWO = ["--score", "old", "--probability", "old", *_ONE, "--by", "region"]
WORK = {
    "`aurocs report` of one probability": _ONE,
    "A validation of two probabilities by 8 segments, `--for credit`": [*_TWO, "--for", "credit"],
    "The same without `--for credit`": _TWO,
}


def write_loans(path: Path) -> None:
    """About 8% default. Every score is distinct, which makes the longest curves."""
    rng = np.random.default_rng(0)
    risk = rng.normal(-3, 1.2, _ROWS)
    columns = {
        "bad": (rng.random(_ROWS) < expit(risk)).astype(np.int64),
        "old": expit(0.8 * risk - 0.5 + rng.normal(0, 0.6, _ROWS)),
        "new": expit(risk + rng.normal(0, 0.3, _ROWS)),
        "region": pl.Series([f"region {number}" for number in range(1, 9)]).gather(rng.integers(0, 8, _ROWS)),
    }
    pl.DataFrame(columns).write_parquet(path)


def headline_numbers(output: str) -> Iterator[float]:
    for model in json.loads(output)["models"]:
        yield from (model["auc"]["value"], model["calibration"]["brier"])
        yield from (model["calibration"][name]["value"] for name in ("slope", "intercept"))


def main() -> None:
    pythons = {"aurocs": sys.executable, "the release": release_python()}
    header("Work, on 1e7 rows of Parquet", "aurocs", "Peak memory", "The release", "Its peak memory", "Ratio")
    with TemporaryDirectory() as folder:
        write_loans(loans := Path(folder, "loans.parquet"))
        for work, flags in WORK.items():
            arguments = ["-m", "aurocs", "report", loans, "--label", "bad", *flags, "-o", Path(folder, "report.html")]
            times, peaks, numbers = dict.fromkeys(pythons, math.inf), dict.fromkeys(pythons, 0.0), {}
            for _ in range(_TURNS):
                for name, python in pythons.items():
                    seconds, peak, output = process([python, *arguments, "--json"])
                    times[name], peaks[name] = min(times[name], seconds), max(peaks[name], peak)
                    numbers[name] = list(headline_numbers(output))
            # The release stopped a logistic fit within 1e-9 of its maximum.
            if not np.allclose(*numbers.values(), rtol=0, atol=2e-9):
                raise SystemExit(f"The two disagree: {numbers}")
            cells = [cell for name in pythons for cell in (duration(times[name]), f"{peaks[name] / 1e9:.2f} GB")]
            row(work, *cells, f"{times['the release'] / times['aurocs']:.1f}×")
