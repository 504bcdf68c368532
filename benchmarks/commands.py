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
_STRONGEST = (
    "import sys, polars, rapidstats; d = getattr(polars, 'read_' + sys.argv[1].rpartition('.')[2])(sys.argv[1]); "
    "print(rapidstats.metrics.roc_auc(d['y'], d['p']))"
)
_PANDAS = "pandas with scikit-learn"
_POLARS = "Polars with rapidstats"
_COLUMNS = ("--label", "y", "--score", "p")


def output(*arguments: object) -> bytes:
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True).stdout


def auc_of(data: Path) -> float:
    return json.loads(output(*AUROCS, "auc", data, *_COLUMNS, "--json"))["models"][0]["auc"]["value"]


def main() -> None:
    timing_header()
    with tempfile.TemporaryDirectory() as folder:
        labels, scores = sample(10**7)
        table = pl.DataFrame({"y": labels, "p": expit(scores - 0.5)})
        csv, parquet, page = (Path(folder, name) for name in ("scores.csv", "scores.parquet", "report.html"))
        table.write_csv(csv)
        table.write_parquet(parquet)
        for name, data in {"CSV": csv, "Parquet": parquet}.items():
            calls = {"aurocs": partial(auc_of, data), _POLARS: partial(output, sys.executable, "-c", _STRONGEST, data)}
            agree(calls)
            timing_row(f"`aurocs auc`, {name} of 1e7 rows", race(calls))
        calls = {
            "aurocs": partial(output, *AUROCS, "report", csv, *_COLUMNS, "-o", page),
            _PANDAS: partial(output, sys.executable, "-c", _SCRIPT, csv),
        }
        times = race(calls, 2)
        timing_row(f"`aurocs report`, the same CSV (a page of {page.stat().st_size / 1e6:.2f} MB)", times)
    start = partial(output, sys.executable, "-c", "import sklearn.metrics")
    timing_row(
        "`aurocs --help`", race({"aurocs": partial(output, *AUROCS, "--help"), "`import sklearn.metrics`": start})
    )
