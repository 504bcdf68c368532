"""Diagnostic studies"""

import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def screen(markers: int = 20_000, rows: int = 500) -> None:
    labels = sample(rows)[0]
    matrix = np.random.default_rng(1).normal(size=(rows, markers)) + 0.2 * labels[:, None]
    frame = pd.DataFrame(matrix)
    agree(
        {
            "aurocs": lambda: aurocs.summary(labels, frame)["auc"][-1],
            "peer": lambda: roc_auc_score(labels, matrix[:, -1]),
        }
    )
    calls = {
        "aurocs": lambda: aurocs.summary(labels, matrix),
        "aurocs on a dataframe": lambda: aurocs.summary(labels, frame),
        "scikit-learn's AUC alone": lambda: [roc_auc_score(labels, marker) for marker in matrix.T],
    }
    times = race(calls, rounds=1)
    work = f"`summary` of {markers:,} markers of {rows} rows, with intervals and adjusted p-values"
    timing_row(work, times, "scikit-learn's AUC alone")
    timing_row(
        "The same, from a pandas dataframe",
        times | {"aurocs": times["aurocs on a dataframe"]},
        "scikit-learn's AUC alone",
    )


def readers(count: int = 20, cases: int = 100_000) -> None:
    labels, signal = sample(cases)
    ratings = signal + np.random.default_rng(1).normal(size=(2, count, cases))
    modality, reader, case = np.indices(ratings.shape).reshape(3, -1)
    reads = {"truth": labels[case], "rating": ratings.ravel(), "reader": reader, "case": case, "modality": modality}
    by_case = {name: column[np.argsort(case, kind="stable")] for name, column in reads.items()}
    columns = {"readers": "reader", "cases": "case", "modalities": "modality"}

    def mean_auc(data: dict[str, np.ndarray]) -> float:
        return aurocs.reader_study("truth", "rating", data=data, **columns).table()["auc"].mean()

    peer = f"{2 * count} `roc` calls"
    calls = {
        "aurocs": lambda: mean_auc(reads),
        "by case": lambda: mean_auc(by_case),
        peer: lambda: np.mean([aurocs.roc(labels, scores).auc for scores in ratings.reshape(-1, cases)]),
    }
    agree(calls)
    times = race(calls)
    timing_row(f"`reader_study` of {count} readers, 2 modalities and {cases:,} cases", times, peer)
    timing_row("The same, with the rows in order of case", times | {"aurocs": times["by case"]}, peer)


def main() -> None:
    timing_header()
    with warnings.catch_warnings(action="ignore", category=aurocs.ROCWarning):  # a few markers rank backwards by chance
        screen()
    readers()
