"""Monitoring"""

import numpy as np
from scipy.special import expit

import aurocs
from aurocs import credit
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def main() -> None:
    timing_header()
    labels, logits = sample(10**7, prevalence=0.05)
    pds = expit(logits - 3)
    months = np.random.default_rng(1).integers(0, 120, 10**7)
    baseline = aurocs.roc(labels[: 10**6], pds[: 10**6])
    limits = {"psi": {"amber": 0.1, "red": 0.25}, "auc": {"amber": 0.7, "red": 0.65}}
    calls = {
        "aurocs": lambda: credit.monitor(labels, pds, by=months, baseline=baseline, pd=pds, limits=limits)[
            "auc"
        ].mean(),
        "`roc_by_group(...).table()`": lambda: aurocs.roc_by_group(labels, pds, by=months).table()["auc"].mean(),
    }
    agree(calls)
    timing_row("`credit.monitor` with PDs and limits, 1e7 rows in 120 periods", race(calls, rounds=3))
