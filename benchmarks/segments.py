"""Groups and classes"""

import numpy as np
import pandas as pd
import polars as pl
import polars_ds
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def main() -> None:
    timing_header()
    rng, (labels, scores) = np.random.default_rng(1), sample(10**7)
    columns = {"y": labels.astype(np.uint32), "s": scores, "g": rng.integers(0, 10_000, 10**7)}
    pandas, polars = pd.DataFrame(columns), pl.DataFrame(columns)
    calls = {
        "aurocs": lambda: aurocs.roc_by_group(labels, scores, by=columns["g"]).table()["auc"].mean(),
        "polars-ds": lambda: polars.group_by("g").agg(auc=polars_ds.query_roc_auc("y", "s"))["auc"].mean(),
        "pandas with scikit-learn": lambda: (
            pandas.groupby("g")[["y", "s"]].apply(lambda part: roc_auc_score(part["y"], part["s"])).mean()
        ),
    }
    agree(calls)
    timing_row("`roc_by_group(...).table()`, 1e7 rows in 10,000 groups", race(calls))

    classes = rng.integers(0, 10, 10**6)
    chances = softmax(rng.normal(size=(10**6, 10)) + np.eye(10)[classes], axis=1)
    calls = {
        "aurocs": lambda: aurocs.roc_multiclass(classes, chances).macro_auc,
        "scikit-learn": lambda: roc_auc_score(classes, chances, multi_class="ovr"),
    }
    agree(calls)
    timing_row("Macro AUC, 1e6 rows of 10 classes", race(calls))
