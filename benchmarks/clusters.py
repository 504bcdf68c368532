"""Coverage of the default 95% intervals with few clusters whose rows are much alike, or are copies"""

import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, ndtr

import aurocs
from benchmarks.coverage import Generator, Study, Trial, correlated, population, print_intervals, seeded
from benchmarks.decisions import RISKS, SUBJECTS, Analyses, Sample, predictions, true_value

# The share of their variance that a class's rows in one cluster have in common.
ALIKE = [0.5, 0.9, 1]
# Or a cluster has three rows that are little alike, and each stands four times.
COPIED = "copied"
DESIGNS = [*ALIKE, COPIED]
# Clusters that hold both classes, or the clusters of positives and those of negatives.
LAYOUTS = [(5,), (10,), (30,), (5, 5), (10, 40)]
ROWS_IN_A_CLUSTER = 12
POPULATIONS = [("positives' SD doubled", 0.75), ("stray positives", 0.92), ("five grades", 0.9)]
METRICS: dict[str, dict[str, Any]] = {
    "AUC": {"metric": "auc"},
    "Average precision": {"metric": "average_precision"},
    "Partial AUC, FPR 0 to 0.1": {"metric": "partial_auc", "fpr": (0, 0.1)},
    "EER": {"metric": "eer"},
    "KS": {"metric": "ks"},
    "TPR at an FPR of 0.1": {"metric": "tpr", "fpr": 0.1},
}
DECISIONS = {
    "Brier score": ["brier"],
    "Observed over expected": ["observed_to_expected"],
    "Slope and intercept": ["slope", "intercept"],
    "Smooth band": [0],
    "Net benefit": [0.1, 0.3],
    "A matrix's proportions": ["tpr", "fpr", "ppv"],
    "A matrix's ratios": ["lr_positive", "diagnostic_odds_ratio"],
    "Paired Brier scores": ["brier"],
    "Paired net benefits": [0.3],
    "Paired differences of rates": ["tpr", "ppv"],
    "Paired ratios of rates": ["tpr", "lr_positive"],
}
SAMPLES, FRESH_SAMPLES = 100, 1000


Alike = float | str


class Limits(NamedTuple):
    value: float
    low: float
    high: float


def rows_of(layout: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Labels and clusters. In a cluster of both classes, a third of the rows are positive."""
    clusters = np.arange(sum(layout)).repeat(ROWS_IN_A_CLUSTER)
    return np.arange(clusters.size) % 3 == 0 if len(layout) == 1 else clusters < layout[0], clusters


def deviates(rng: Generator, groups: np.ndarray, alike: Alike) -> np.ndarray:
    shared, own = rng.normal(size=groups.max() + 1)[groups], rng.normal(size=groups.size)
    if alike == COPIED:
        alike, own = 0.2, np.tile(own.reshape(-1, ROWS_IN_A_CLUSTER)[:, :3], 4).ravel()
    return math.sqrt(alike) * shared + math.sqrt(1 - alike) * own


@cache
def true_metric(name: str, layout: tuple[int, ...], shape: str, auc: float) -> float:
    curve = aurocs.roc(*population(shape, auc).draw(seeded(shape, auc), 250_000, 250_000))
    return curve.with_prevalence(rows_of(layout)[0].mean()).bounds(**METRICS[name])[0]


def metric(name: str, rng: Generator, layout: tuple[int, ...], alike: Alike, source: tuple[str, float]) -> Trial:
    labels, clusters = rows_of(layout)
    scores = population(*source).scores(labels, deviates(rng, 2 * clusters + labels, alike))
    return aurocs.roc(labels, scores, clusters=clusters).interval(**METRICS[name]), true_metric(name, layout, *source)


def paired(rng: Generator, layout: tuple[int, ...], alike: Alike, source: tuple[str, float]) -> Trial:
    labels, clusters = rows_of(layout)
    shape, auc = source
    first, second = correlated(partial(deviates, rng, 2 * clusters + labels, alike), 0.5)
    scores = {"a": population(shape, auc).scores(labels, first), "b": population(shape, 0.7).scores(labels, second)}
    return aurocs.compare(labels, scores, clusters=clusters).differences[0], auc - 0.7


def macro_auc(rng: Generator, layout: tuple[int, ...], alike: Alike, source: tuple[str, float]) -> Trial:
    """Three labels with the same positives, whose scores have a correlation of one half."""
    labels, clusters = rows_of(layout)
    columns = correlated(partial(deviates, rng, 2 * clusters + labels, alike), 0.5, 3)
    scores = np.column_stack([population(*source).scores(labels, each) for each in columns])
    return aurocs.roc_multilabel(np.tile(labels, (3, 1)).T, scores, clusters=clusters).interval(), source[1]


def concordance(rng: Generator, count: int, alike: Alike, truth: float) -> Trial:
    clusters, link = np.arange(count).repeat(ROWS_IN_A_CLUSTER), math.sin(math.pi * (truth - 0.5))
    outcomes = deviates(rng, clusters, alike)
    scores = link * outcomes + math.sqrt(1 - link**2) * deviates(rng, clusters, alike)
    return aurocs.concordance(outcomes, scores, clusters=clusters), truth


def decision(subject: str, rng: Generator, place: object, count: int, alike: Alike, risks: str) -> Trial:
    """A cluster's rows are alike in their risks and in their luck."""
    clusters, (centre, spread) = np.arange(count).repeat(ROWS_IN_A_CLUSTER), RISKS[risks]
    normal = partial(deviates, rng, clusters, alike)
    while True:
        true_logits = centre + spread * normal()
        labels = ndtr(normal()) < expit(true_logits)
        if labels.any() and not labels.all():
            break
    sample = Sample(labels, predictions(true_logits, normal()), {"clusters": clusters})
    return Limits(*SUBJECTS[subject].read(Analyses(sample, risks), place)), true_value(subject, place, risks)


def studies() -> Iterator[Study]:
    cells = list(product(LAYOUTS, DESIGNS, POPULATIONS))
    for name in METRICS:
        yield Study(name, partial(metric, name), cells, SAMPLES, FRESH_SAMPLES)
    yield Study("Paired difference of AUCs", paired, cells, SAMPLES // 2, FRESH_SAMPLES)
    yield Study("Macro AUC of three labels", macro_auc, cells, SAMPLES // 2, FRESH_SAMPLES)
    yield Study("Concordance", concordance, product([5, 10, 30], DESIGNS, [0.7, 0.9]), SAMPLES, FRESH_SAMPLES)
    for subject, places in DECISIONS.items():
        cells = list(product(places, [10, 30], DESIGNS[1:], ["common", "uncommon"]))
        yield Study(subject, partial(decision, subject), cells, SAMPLES, FRESH_SAMPLES)


def main() -> None:
    print_intervals(studies())
