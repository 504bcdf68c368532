"""Monitoring"""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

import aurocs
from aurocs import credit
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def book() -> dict[str, Any]:
    """The arguments of `monitor`."""
    labels, logits = sample(10**7, prevalence=0.05)
    pds = expit(logits - 3)
    return {
        "labels": labels,
        "scores": pds,
        "by": np.random.default_rng(1).integers(0, 120, 10**7),
        "baseline": aurocs.roc(labels[: 10**6], pds[: 10**6]),
        "pd": pds,
        "limits": {"psi": {"amber": 0.1, "red": 0.25}, "auc": {"amber": 0.7, "red": 0.65}},
    }


def main() -> None:
    timing_header()
    given = book()
    by_month = partial(aurocs.roc_by_group, given["labels"], given["scores"], by=given["by"])
    calls = {
        "aurocs": lambda: credit.monitor(**given)["auc"].mean(),
        "`roc_by_group(...).table()`": lambda: by_month().table()["auc"].mean(),
    }
    agree(calls)
    timing_row("`credit.monitor` with PDs and limits, 1e7 rows in 120 periods", race(calls, rounds=3))
