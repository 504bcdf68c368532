"""Groups"""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import polars_ds
from sklearn.metrics import roc_auc_score

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def per_user(labels: np.ndarray, scores: np.ndarray) -> None:
    users = np.random.default_rng(1).integers(0, 10**6, labels.size)
    frame = pl.DataFrame({"y": labels.astype(bool), "s": scores, "user": users})

    def rank_sum() -> float:
        sums = frame.group_by("user").agg(
            p=pl.col("y").sum().cast(pl.Float64), rows=pl.len(), ranks=(pl.col("s").rank() * pl.col("y")).sum()
        )
        p, n = pl.col("p"), pl.col("rows") - pl.col("p")
        return sums.filter(p * n > 0).select(((pl.col("ranks") - p * (p + 1) / 2) / (p * n)).mean()).item()

    calls = {
        "aurocs": lambda: aurocs.auc_by_group(labels, scores, by=users).mean().value,
        "a rank sum in Polars": rank_sum,
    }
    agree(calls)
    timing_row("`auc_by_group(...).mean()`, 1e7 rows of 1e6 users", race(calls, 3))


def with_curves(labels: np.ndarray, scores: np.ndarray) -> None:
    groups = np.random.default_rng(1).integers(0, 10_000, labels.size)
    columns = {"y": labels.astype(np.uint32), "s": scores, "g": groups}
    pandas, polars = pd.DataFrame(columns), pl.DataFrame(columns)
    calls = {
        "aurocs": lambda: aurocs.roc_by_group(labels, scores, by=groups).table()["auc"].mean(),
        "polars-ds": lambda: polars.group_by("g").agg(auc=polars_ds.query_roc_auc("y", "s"))["auc"].mean(),
        "pandas with scikit-learn": lambda: (
            pandas.groupby("g")[["y", "s"]].apply(lambda part: roc_auc_score(part["y"], part["s"])).mean()
        ),
    }
    agree(calls)
    timing_row("`roc_by_group(...).table()`, 1e7 rows in 10,000 groups", race(calls))


def beside_plain_groups() -> None:
    rng = np.random.default_rng(1)
    labels, scores = sample(10**6)
    segments = rng.integers(0, 5000, labels.size)
    build = partial(aurocs.roc_by_group, labels, scores, by=segments)
    groups, coarse = build(), build(by=segments % 100)
    calls = {
        "`roc_by_group` with weights, 1e6 rows in 5,000 groups": partial(build, weights=rng.random(labels.size) + 0.5),
        "The same with clusters": partial(build, clusters=rng.integers(0, 10**5, labels.size)),
        "`repr` of those groups": partial(repr, groups),
        "The decomposition's matrix, 1e6 rows in 100 groups": lambda: coarse.decomposition().matrix,
    }
    times = race(calls | {"plain": build}, 3)
    for work in calls:
        timing_row(work, {"aurocs": times[work], "a plain `roc_by_group`": times["plain"]})


def main() -> None:
    timing_header()
    labels, scores = sample(10**7)
    per_user(labels, scores)
    with_curves(labels, scores)
    beside_plain_groups()
