"""Coverage of the 95% intervals of means over classes or labels, and the size of their paired tests"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from scipy.special import ndtri
from sklearn.metrics import average_precision_score, roc_auc_score

import aurocs
from benchmarks.coverage import Generator, Study, Trial, correlated, population, print_tables

# The expected cases of each class. Many labels have these positives, among 40 more rows than their sum.
SIZES = {"3 of 20": (20,) * 3, "20, 100, 400": (20, 100, 400), "10 of 20": (20,) * 10}
LONG_TAIL = {"40 of 1 to 20": (20, 10, 8, 6, *(4, 3, 2, 1) * 9)}
# The first class's AUC, and the others'.
AUCS = [(0.75, 0.75), (0.96, 0.96), (0.96, 0.7)]
SHAPES = ["positives' SD doubled", "stray positives"]
TASKS = ["multiclass", "multilabel"]
_QUANTILES = ndtri((np.arange(4000) + 0.5) / 4000)
_SCORERS = {"auc": roc_auc_score, "average_precision": average_precision_score}


def shares_of(task: str, sizes: str) -> tuple[int, np.ndarray]:
    """The number of rows, and each class's prevalence."""
    counts = np.array((SIZES | LONG_TAIL)[sizes])
    rows = int(counts.sum()) + (40 if task == "multilabel" else 0)
    return rows, counts / rows


def populations(count: int, aucs: tuple[float, float], shape: str) -> list[Any]:
    return [population(shape, aucs[0]), *[population(shape, aucs[1])] * (count - 1)]


@cache
def truth(metric: str, average: str, task: str, sizes: str, aucs: tuple[float, float], shape: str) -> float:
    """From scikit-learn, on each class's quantiles."""
    shares = shares_of(task, sizes)[1]
    labels = np.repeat([True, False], _QUANTILES.size)
    scores = [each.scores(labels, np.tile(_QUANTILES, 2)) for each in populations(shares.size, aucs, shape)]
    weights = [np.where(labels, share, 1 - share) for share in shares]
    if average == "micro":
        pooled = np.tile(labels, shares.size), np.concatenate(scores)
        return float(_SCORERS[metric](*pooled, sample_weight=np.concatenate(weights)))
    values = [_SCORERS[metric](labels, own, sample_weight=mass) for own, mass in zip(scores, weights, strict=True)]
    return float(np.average(values, weights=shares if average == "weighted" else None))


def draw(rng: Generator, task: str, sizes: str, aucs: tuple[float, float], shape: str, design: str, models: int) -> Any:
    """A hard row is hard for every class and every model, and a cluster's rows are alike. Labels go together."""
    rows, shares = shares_of(task, sizes)
    if task == "multiclass":
        labels = rng.choice(shares.size, rows, p=shares)
        flags = labels[:, None] == np.arange(shares.size)
    else:
        labels = flags = np.column_stack(correlated(lambda: rng.normal(size=rows), 0.5, shares.size)) < ndtri(shares)
    options: dict[str, Any] = {"classes": range(shares.size)}
    if design == "weights":
        options["weights"] = rng.lognormal(0, 0.7, rows)
    elif design == "clusters":
        options["clusters"] = rng.integers(0, 15, rows)

    def deviates() -> np.ndarray:
        own = np.column_stack(correlated(lambda: rng.normal(size=rows), 0.4, shares.size))
        if design != "clusters":
            return own
        return np.sqrt(0.7) * own + np.sqrt(0.3) * rng.normal(size=(15, 1))[options["clusters"]]

    each = populations(shares.size, aucs, shape)
    signs = np.where(flags, 1, -1)
    matrices = [
        np.column_stack([own.scores(flags[:, at], (signs * normal)[:, at]) for at, own in enumerate(each)])
        for normal in correlated(deviates, 0.6, models)
    ]
    return labels, matrices, options


def mean(metric: str, average: str, design: str, rng: Generator, task: str, *cell: Any) -> Trial:
    labels, [scores], options = draw(rng, task, *cell, design, 1)
    analyse = aurocs.roc_multiclass if task == "multiclass" else aurocs.roc_multilabel
    estimate = analyse(labels, scores, **options).interval(metric, average=average)
    return estimate, truth(metric, average, task, *cell)


def equal_means(metric: str, average: str, design: str, rng: Generator, task: str, *cell: Any) -> float:
    labels, matrices, options = draw(rng, task, *cell, design, 2)
    models = dict(zip("ab", matrices, strict=True))
    return aurocs.compare(labels, models, task=task, metric=metric, average=average, **options).p_value


def studies(trial: Any) -> Iterator[Study]:
    cells = list(product(TASKS, SIZES, AUCS, SHAPES))
    few = list(product(TASKS, SIZES, AUCS[:2], SHAPES[:1]))
    yield Study("Macro AUC", partial(trial, "auc", "macro", "plain"), cells, 100)
    for metric, words in (("auc", "AUC"), ("average_precision", "average precision")):
        for average in ("macro", "weighted", "micro")[metric == "auc" :]:
            yield Study(f"{average.title()} {words}", partial(trial, metric, average, "plain"), few, 60, 500)
    for design in ("weights", "clusters"):
        yield Study(f"Macro AUC, with {design}", partial(trial, "auc", "macro", design), few, 60, 500)
    tail = list(product(TASKS[:1], LONG_TAIL, AUCS[:2], SHAPES[:1]))
    yield Study("Macro AUC, 40 classes of 1 to 20 cases", partial(trial, "auc", "macro", "plain"), tail, 20, 150)


def main() -> None:
    print_tables(studies(mean), studies(equal_means))
