"""The work that `release` times in each installation. Reads a name on each line, and answers with its best time.

It uses only what the first release has.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, softmax

import aurocs
from benchmarks import credit, outcomes
from benchmarks.harness import AUROCS, race, sample

_LOANS = [Path(__file__).parents[1] / "examples/data/lending_club.csv", "--label", "status", "--positive", "bad"]
_DEMO = [
    "--score",
    "int_rate",
    "--score",
    "grade",
    "--order",
    "grade=A,B,C,D,E,F,G",
    "--by",
    "term",
    "--cost-fn",
    "8",
    "--cost-fp",
    "1",
]
_sample = cache(sample)
Timed = Callable[[], object]


def area(rows: int) -> Timed:
    return partial(aurocs.roc_auc, *_sample(rows))


def crowded_area() -> Timed:
    labels, scores = _sample(10**7)
    return partial(aurocs.roc_auc, labels, expit(12 + 4 * scores))


def weighted_area() -> Timed:
    return partial(aurocs.roc_auc, *_sample(10**7), weights=np.random.default_rng(1).random(10**7) + 0.5)


def interval() -> Timed:
    rows = _sample(10**7)
    return lambda: aurocs.roc(*rows).auc_interval()


def batches() -> Timed:
    labels, scores = _sample(10**7)

    def accumulate() -> aurocs.ROC:
        accumulator = aurocs.ROCAccumulator()
        for first in range(0, labels.size, 1000):
            accumulator.update(labels[first : first + 1000], scores[first : first + 1000])
        return accumulator.result()

    return accumulate


def plot() -> Timed:
    curve = aurocs.roc(*_sample(10**7))
    return lambda: curve.plot(ax=Figure(figsize=(5, 5)).subplots()).figure.savefig(BytesIO())


def comparison() -> Timed:
    labels, scores = _sample(10**6)
    return partial(aurocs.compare, labels, {"a": scores, "b": scores + np.random.default_rng(1).normal(size=10**6)})


def groups() -> Timed:
    rows = _sample(10**7)
    keys = np.random.default_rng(1).integers(0, 10_000, 10**7)
    return lambda: aurocs.roc_by_group(*rows, by=keys).table()


def design(kind: str | None, rows: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(2)
    columns = {"weights": rng.random(rows) + 0.5, "clusters": rng.integers(0, rows // 10, rows)}
    return {} if kind is None else {kind: columns[kind]}


def bootstrap(kind: str | None = None) -> Timed:
    rows, options = _sample(10**5), design(kind, 10**5)
    return lambda: aurocs.roc(*rows, **options).bootstrap().auc()


def small_groups(kind: str) -> Timed:
    keys = np.random.default_rng(1).integers(0, 5000, 10**6)
    return partial(aurocs.roc_by_group, *_sample(10**6), by=keys, **design(kind, 10**6))


def users() -> Timed:
    rows, keys = _sample(10**7), np.random.default_rng(1).integers(0, 10**6, 10**7)
    return lambda: aurocs.auc_by_group(*rows, by=keys).mean()


def censored(work: str) -> Timed:
    return outcomes.works(10**6)[work]


def screen() -> Timed:
    labels = sample(500)[0]
    return partial(aurocs.summary, labels, np.random.default_rng(1).normal(size=(500, 5000)) + labels[:, None])


def readers() -> Timed:
    labels, signal = _sample(10**5)
    ratings = signal + np.random.default_rng(1).normal(size=(2, 20, 10**5))
    modality, reader, case = np.indices(ratings.shape).reshape(3, -1)
    return partial(aurocs.reader_study, labels[case], ratings.ravel(), readers=reader, cases=case, modalities=modality)


def classes() -> Timed:
    rng = np.random.default_rng(1)
    labels = rng.integers(0, 10, 10**6)
    chances = softmax(rng.normal(size=(10**6, 10)) + np.eye(10)[labels], axis=1)
    return lambda: aurocs.roc_multiclass(labels, chances).macro_auc


def command(*arguments: object) -> None:
    subprocess.run([*AUROCS, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)


def drawn(name: str, file: str, *flags: str) -> None:
    with TemporaryDirectory() as folder:
        command(name, *_LOANS, *flags, "-o", Path(folder, file))


# Each entry prepares its data, and gives the call to time.
WORK: dict[str, Callable[[], Timed]] = {
    "`roc_auc`, 1e7 rows": partial(area, 10**7),
    "`roc_auc`, 1e7 rows crowded near 1": crowded_area,
    "`roc_auc`, 1e7 weighted rows": weighted_area,
    "`roc_auc`, 1e5 rows": partial(area, 10**5),
    "`roc_auc`, 1e3 rows": partial(area, 10**3),
    "`roc_auc`, 100 rows": partial(area, 100),
    "`metrics.roc_auc_score`, 1e3 rows": lambda: partial(aurocs.metrics.roc_auc_score, *_sample(10**3)),
    "`roc` with `auc_interval`, 1e7 rows": interval,
    "`ROCAccumulator`, 1e7 rows in batches of 1,000": batches,
    "`best_threshold`, 1e7 points": lambda: aurocs.roc(*_sample(10**7)).best_threshold,
    "`plot` saved as PNG, 1e7 points": plot,
    "Bootstrap AUC, 2,000 replicates, 1e5 rows": bootstrap,
    "The same with weights": partial(bootstrap, "weights"),
    "The same with clusters": partial(bootstrap, "clusters"),
    "Paired DeLong test, 1e6 rows": comparison,
    "`roc_by_group(...).table()`, 1e7 rows in 10,000 groups": groups,
    "`roc_by_group` with weights, 1e6 rows in 5,000 groups": partial(small_groups, "weights"),
    "`roc_by_group` with clusters, the same rows": partial(small_groups, "clusters"),
    "`auc_by_group(...).mean()`, 1e7 rows of 1e6 users": users,
    "`credit.monitor`, 1e7 rows in 120 periods": lambda: partial(aurocs.credit.monitor, **credit.book()),
    **{f"{work}, 1e6 rows": partial(censored, work) for work in outcomes.works(10)},
    "`summary` of 5,000 markers of 500 rows": screen,
    "`reader_study` of 20 readers, 2 modalities and 100,000 cases": readers,
    "Macro AUC, 1e6 rows of 10 classes": classes,
    "`aurocs --help`": lambda: partial(command, "--help"),
    "`aurocs auc`, the demo's CSV": lambda: partial(command, "auc", *_LOANS, "--score", "int_rate"),
    "`aurocs curve`, one score as PNG": lambda: partial(drawn, "curve", "roc.png", "--score", "int_rate"),
    "`aurocs report`, one score": lambda: partial(drawn, "report", "report.html", "--score", "int_rate"),
    "`aurocs report`, the demo's page": lambda: partial(drawn, "report", "report.html", *_DEMO),
}

if __name__ == "__main__":
    prepared: dict[str, Timed] = {}
    for line in sys.stdin:
        name = line.strip()
        if name not in prepared:
            prepared = {name: WORK[name]()}
        print(race(prepared, rounds=1)[name], flush=True)
