"""Censored and ordered outcomes"""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import kendalltau

import aurocs
from benchmarks.harness import agree, duration, header, race, row, timing_header, timing_row

HORIZONS = [0.1, 0.25, 0.4, 0.7, 1.1]


def followed(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Distinct times and scores. A third of the rows are censored, and a fifth outlive the last horizon."""
    rng = np.random.default_rng(0)
    scores = rng.normal(size=rows)
    event_times = rng.exponential(np.exp(-scores))
    censoring_times = rng.exponential(2, rows)
    return np.minimum(event_times, censoring_times), event_times <= censoring_times, scores


def works(rows: int) -> dict[str, Callable[[], Any]]:
    times, events, scores = followed(rows)
    outcome = aurocs.Censored(times, events)
    to_horizon = aurocs.Censored(times, events, horizon=HORIZONS[-1])
    return {
        "`auc_over_time`, five horizons": partial(aurocs.auc_over_time, outcome, scores, horizons=HORIZONS),
        "Harrell's C": partial(aurocs.concordance, outcome, scores),
        "Uno's C": partial(aurocs.concordance, to_horizon, scores, method="uno"),
        "Generalised AUC": partial(aurocs.concordance, times, scores, direction="lower"),
    }


def beside_peers() -> None:
    from sksurv.metrics import cumulative_dynamic_auc
    from sksurv.util import Surv

    timing_header()
    times, events, scores = followed(10**6)
    outcome = Surv.from_arrays(events, times)
    (name, over_time), *concordances = works(10**6).items()
    calls = {
        "aurocs": lambda: over_time().mean,
        "scikit-survival (no SE)": lambda: cumulative_dynamic_auc(outcome, outcome, scores, HORIZONS)[1],
    }
    agree(calls, tolerance=1e-7)  # it ties scores that are within 1e-8
    timing_row(f"{name}, with SEs, 1e6 rows", race(calls))
    for name, call in concordances:
        calls = {"aurocs": call, "SciPy's `kendalltau`": partial(kendalltau, times, scores)}
        timing_row(f"{name}, with its SE, 1e6 rows", race(calls, rounds=3))


def peak_memory(call: Callable[[], Any]) -> int:
    """Of NumPy's arrays, which hold all the kernel's scratch room that grows with the rows."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> None:
    header("Work", "1e6 rows", "1e7 rows", "Time grows", "Memory at 1e7", "Memory grows")
    large = works(10**7)
    for name, call in works(10**6).items():
        times = race({"small": call, "large": large[name]}, rounds=3)
        peak = peak_memory(large[name])
        row(
            name,
            duration(times["small"]),
            duration(times["large"]),
            f"{times['large'] / times['small']:.1f}×",
            f"{peak / 1e6:,.0f} MB",
            f"{peak / peak_memory(call):.1f}×",
        )


def main() -> None:
    beside_peers()
    print()
    growth()
