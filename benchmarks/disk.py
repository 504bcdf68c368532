"""Files larger than memory"""

import json
import tempfile
from fractions import Fraction
from pathlib import Path

import duckdb

from benchmarks.harness import AUROCS, duration, header, process, row

_STRIDE = 2_654_435_761  # a prime, so multiplying by it shuffles the ranks


def write(path: Path, rows: int) -> Fraction:
    """Distinct scores whose ranks are known, so that the rank sum gives the exact AUC with no sort."""
    ranks = f"(SELECT range * {_STRIDE} % {rows} AS rank FROM range({rows}))"
    label = f"hash(rank) % {rows} < rank"
    duckdb.execute(f"COPY (SELECT ({label})::INTEGER AS y, rank / {rows} AS s FROM {ranks}) TO '{path}'")
    ((positives, rank_sum),) = duckdb.execute(f"SELECT count(*), sum(rank) FROM {ranks} WHERE {label}").fetchall()
    return Fraction(rank_sum - positives * (positives - 1) // 2, positives * (rows - positives))


def main() -> None:
    header(
        "`aurocs auc --memory-limit 1GB` on Parquet", "Time", "Over the first", "Peak memory", "Equals the exact AUC"
    )
    first = None
    for name, rows in (("2e7 rows", 2 * 10**7), ("2e8 rows", 2 * 10**8)):
        with tempfile.TemporaryDirectory() as folder:
            exact = write(path := Path(folder, "scores.parquet"), rows)
            runs = [
                process([*AUROCS, "auc", path, "--label", "y", "--score", "s", "--memory-limit", "1GB", "--json"])
                for _ in range(2)
            ]
        seconds, peak = min(run[0] for run in runs), max(run[1] for run in runs)
        first, found = first or seconds, json.loads(runs[0][2])["models"][0]["auc"]["value"]
        row(
            name,
            duration(seconds),
            f"{seconds / first:.1f}×",
            f"{peak / 1e9:.2f} GB",
            "yes" if found == float(exact) else "NO",
        )
