"""The command line, as whole processes"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import polars as pl
from scipy.special import expit

from benchmarks.harness import AUROCS, agree, race, sample, timing_header, timing_row

_SCRIPT = "import sys, pandas, sklearn.metrics as m; d = pandas.read_csv(sys.argv[1]); print(m.roc_auc_score(d.y, d.p))"


def output(*arguments: object) -> bytes:
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True).stdout


def main() -> None:
    timing_header()
    with tempfile.TemporaryDirectory() as folder:
        labels, scores = sample(10**7)
        data, page = Path(folder, "scores.csv"), Path(folder, "report.html")
        pl.DataFrame({"y": labels, "p": expit(scores - 0.5)}).write_csv(data)
        options, script = [data, "--label", "y", "--score", "p"], "pandas with scikit-learn"
        calls = {
            "aurocs": lambda: json.loads(output(*AUROCS, "auc", *options, "--json"))["models"][0]["auc"]["value"],
            script: partial(output, sys.executable, "-c", _SCRIPT, data),
        }
        agree(calls)
        times = race(calls | {"report": partial(output, *AUROCS, "report", *options, "-o", page)}, 3)
        timing_row("`aurocs auc`, CSV of 1e7 rows", times, script)
        timing_row(
            f"`aurocs report`, the same file (a page of {page.stat().st_size / 1e6:.2f} MB)",
            times | {"aurocs": times["report"]},
            script,
        )
    start = partial(output, sys.executable, "-c", "import sklearn.metrics")
    timing_row(
        "`aurocs --help`", race({"aurocs": partial(output, *AUROCS, "--help"), "`import sklearn.metrics`": start})
    )
