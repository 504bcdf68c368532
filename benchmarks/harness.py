"""Data, timing and table rows."""

import compileall
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import aurocs

AUROCS = [sys.executable, "-m", "aurocs"]
_PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); " + (
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def compile_package() -> None:
    """Installing a package compiles it, as it has the peers. A checkout may not be, and each start would pay."""
    compileall.compile_dir(Path(aurocs.__file__).parent, quiet=1)


def sample(rows: int, prevalence: float = 0.5, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """int64 labels, and distinct float64 scores with an AUC of 0.76."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < prevalence).astype(np.int64)
    return labels, rng.normal(size=rows) + labels


def race(calls: Mapping[str, Callable[[], Any]], rounds: int = 5) -> dict[str, float]:
    """Each call's best time. They take turns, so that a slow spell of the machine falls on all alike."""
    best, spent = dict.fromkeys(calls, math.inf), dict.fromkeys(calls, 0.0)
    for done in range(rounds):
        for name, call in calls.items():
            turn_ends = time.perf_counter() + 0.2
            while (start := time.perf_counter()) < turn_ends and (done < 2 or spent[name] < 10):
                call()
                took = time.perf_counter() - start
                best[name], spent[name] = min(best[name], took), spent[name] + took
    return best


def agree(calls: Mapping[str, Callable[[], float]], tolerance: float = 1e-9) -> None:
    values = {name: float(call()) for name, call in calls.items()}
    if np.ptp(list(values.values())) > tolerance:
        raise SystemExit(f"The contestants disagree: {values}")


def process(arguments: Sequence[Any]) -> tuple[float, float, str]:
    """A whole process's seconds, peak bytes and output. A small parent keeps our own memory out of the peak."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _PEAK, *map(os.fspath, arguments)], stdout=subprocess.PIPE, text=True, check=True
    )
    output, _, peak = done.stdout.rstrip().rpartition("\n")
    return time.perf_counter() - start, int(peak) * (1 if sys.platform == "darwin" else 1024), output


def duration(seconds: float) -> str:
    if seconds >= 1:
        scale, unit = 1.0, "s"
    elif seconds >= 1e-3:
        scale, unit = 1e3, "ms"
    else:
        scale, unit = 1e6, "µs"
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def timing_header() -> None:
    header("Work", "aurocs", "Beside", "Ratio")


def timing_row(work: str, times: Mapping[str, float], *others: str) -> None:
    """aurocs beside the named others, or else beside all. A ratio above 1 means that aurocs is faster."""
    ours, others = times["aurocs"], others or tuple(name for name in times if name != "aurocs")
    beside = ", ".join(f"{name} {duration(times[name])}" for name in others)
    row(work, duration(ours), beside, ", ".join(f"{float(f'{times[name] / ours:.3g}'):g}×" for name in others))
