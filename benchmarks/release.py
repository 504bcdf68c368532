"""Beside the last release"""

import math
import os
import subprocess
import sys
from contextlib import ExitStack

from benchmarks.harness import timing_header, timing_row
from benchmarks.release_work import WORK

_TURNS = 8


def seconds_in(worker: "subprocess.Popen[str]", work: str) -> float:
    print(work, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def release_python() -> str:
    python = os.environ.get("AUROCS_RELEASE_PYTHON")
    if not python:
        raise SystemExit("Set AUROCS_RELEASE_PYTHON to the Python of an environment that has the last release.")
    return python


def main() -> None:
    release = release_python()
    timing_header()
    with ExitStack() as stack:
        workers = {}
        for name, python in {"aurocs": sys.executable, "the release": release}.items():
            arguments = [python, "-m", "benchmarks.release_work"]
            worker = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            workers[name] = stack.enter_context(worker)
        for work in WORK:
            best = dict.fromkeys(workers, math.inf)
            for _ in range(_TURNS):
                for name, worker in workers.items():
                    best[name] = min(best[name], seconds_in(worker, work))
            timing_row(work, best)
