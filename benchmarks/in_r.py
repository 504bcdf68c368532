"""Timing a call of an R package, inside R."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

_SCRIPT = """
suppressMessages(library({package}))
columns <- matrix(readBin("{path}", "double", {size}), ncol = {columns})
labels <- columns[, 1] == 1
first <- columns[, 2]
second <- columns[, ncol(columns)]
seconds <- Inf
for (round in seq_len({rounds})) {{
    start <- Sys.time()
    result <- {call}
    seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs"))
}}
cat(seconds, sprintf("%.17g", result))
"""


class Timed(NamedTuple):
    seconds: float
    result: float


@cache
def is_installed(package: str) -> bool:
    if not shutil.which("Rscript"):
        return False
    return subprocess.run(["Rscript", "-e", f"library({package})"], capture_output=True).returncode == 0


def in_r(package: str, call: str, rounds: int, labels: np.ndarray, *scores: np.ndarray) -> Timed | None:
    """The call's best time, without starting R or loading the data. None where the package is not installed.

    The call finds the data as `labels`, `first` and `second`, and gives one number.
    """
    if not is_installed(package):
        return None
    data = np.array([labels, *scores], np.float64)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "columns")
        data.tofile(path)
        script = _SCRIPT.format(
            package=package, path=path.as_posix(), size=data.size, columns=len(data), rounds=rounds, call=call
        )
        output = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
    return Timed(*map(float, output.split()))
