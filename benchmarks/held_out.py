"""Coverage of the EER, the average precision and means over classes, on populations other than their own"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product

import numpy as np
from scipy.special import softmax
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

import aurocs
from benchmarks.coverage import Generator, Size, Study, Trial, print_tables, seeded

TRUTH_ROWS = 200_000


def _mimics(rng: Generator, labels: np.ndarray, gap: float) -> np.ndarray:
    return rng.normal(size=labels.shape) + gap * (labels | (rng.random(labels.shape) < 0.04))


def _normal(rng: Generator, labels: np.ndarray, gap: float) -> np.ndarray:
    return rng.normal(gap * (labels - 0.5))


# From labels of any shape, and a gap between the classes, to scores.
SHAPES: dict[str, Callable[[Generator, np.ndarray, float], np.ndarray]] = {
    "heavy tails": lambda rng, labels, gap: rng.standard_t(2, labels.shape) + gap * labels,
    "skewed": lambda rng, labels, gap: rng.gumbel(gap * labels),
    "uniform": lambda rng, labels, gap: rng.uniform(0, 4, labels.shape) + gap * labels,
    "positives' SD a third": lambda rng, labels, gap: rng.normal(gap * labels, np.where(labels, 1 / 3, 1)),
    "stray negatives": _mimics,
    "tied at both ends": lambda *arguments: _normal(*arguments).clip(-0.5, 1),
    "whole numbers": lambda *arguments: _normal(*arguments).round(),
    "yes or no": lambda *arguments: 1.0 * (_normal(*arguments) > 0.4),
}
GAPS = [0.5, 1.8, 3.5]
SIZES = [(8, 400), (15, 15), (40, 40), (35, 700), (400, 12), (120, 150)]
# The expected positives of each class or label.
CLASSES = {
    "2 of 12 and 150": (12, 150),
    "5 of 8": (8,) * 5,
    "7 of 5 to 320": (5, 10, 20, 40, 80, 160, 320),
    "25 of 12": (12,) * 25,
    "4 of 150": (150,) * 4,
}
# A network's softmax couples the classes' scores, so it is for classes. The rest are for labels.
MODELS = ["softmax", "softmax, rounded", "heavy tails", "stray negatives", "positives' SD a third", "yes or no"]
_SCORERS = {"auc": roc_auc_score, "average_precision": average_precision_score}


def _eer(labels: np.ndarray, scores: np.ndarray) -> float:
    fpr, tpr, _ = roc_curve(labels, scores)
    return float(np.interp(1, fpr + tpr, fpr))


@cache
def true_eer(shape: str, gap: float) -> float:
    labels = np.repeat([True, False], 5 * TRUTH_ROWS)
    return _eer(labels, SHAPES[shape](seeded(shape, gap), labels, gap))


def eer(rng: Generator, size: Size, shape: str, gap: float) -> Trial:
    labels = np.repeat([True, False], size)
    return aurocs.roc(labels, SHAPES[shape](rng, labels, gap)).interval("eer"), true_eer(shape, gap)


def drawn_scores(rng: Generator, labels: np.ndarray, number: int) -> np.ndarray:
    """From the population of this number: each class is a mixture of two normals, and half are cut into grades."""
    chance, classes = seeded("population", number), labels.astype(int)
    gap, spreads, stray_shares = chance.uniform(0.3, 4), chance.lognormal(0, 0.6, 2), chance.uniform(0, 0.2, 2)
    centres = np.where(rng.random(labels.shape) < stray_shares[classes], chance.uniform(0, 1, 2)[classes], classes)
    scores = rng.normal(gap * centres, spreads[classes])
    return np.digitize(scores, np.sort(chance.uniform(0, gap, chance.integers(1, 12)))) if number % 2 else scores


def drawn_sizes(number: int) -> np.ndarray:
    """Each class has from 8 to 600 cases."""
    return np.exp(seeded("sizes", number).uniform(np.log(8), np.log(600), 2)).astype(int)


@cache
def drawn_truth(metric: str, number: int) -> float:
    labels = np.repeat([True, False], TRUTH_ROWS)
    scores = drawn_scores(seeded(number), labels, number)
    if metric == "eer":
        return _eer(labels, scores)
    return float(average_precision_score(labels, scores, sample_weight=drawn_sizes(number).repeat(TRUTH_ROWS)))


def drawn(metric: str, rng: Generator, number: int) -> Trial:
    labels = np.repeat([True, False], drawn_sizes(number))
    if metric == "average_precision":  # its interval takes the prevalence as an estimate too
        labels = np.append([True, False], rng.choice(labels, labels.size - 2))
    return aurocs.roc(labels, drawn_scores(rng, labels, number)).interval(metric), drawn_truth(metric, number)


def outcomes(rng: Generator, classes: str, model: str, rows: int | None = None) -> np.ndarray:
    """A column of flags for each class. Labels come among twice as many rows as they have positives in all."""
    counts = np.array(CLASSES[classes])
    is_multiclass = model.startswith("softmax")
    usual_rows = counts.sum() * (1 if is_multiclass else 2)
    while True:
        if is_multiclass:
            flags = rng.multinomial(1, counts / usual_rows, rows or usual_rows) == 1
        else:
            flags = rng.random((rows or usual_rows, counts.size)) < counts / usual_rows
        if flags.any(axis=0).all():
            return flags


def scores_of(rng: Generator, flags: np.ndarray, model: str, gap: float) -> np.ndarray:
    """The classes' gaps run from 0.7 to 1.3 times this one."""
    gaps = gap * np.linspace(0.7, 1.3, flags.shape[1])
    if not model.startswith("softmax"):
        return SHAPES[model](rng, flags, gaps)
    chances = softmax(rng.normal(gaps * flags), axis=1)
    return chances if model == "softmax" else chances.round(1)


@cache
def true_mean(metric: str, average: str, classes: str, model: str, gap: float) -> float:
    rng = seeded(classes, model, gap)
    flags = outcomes(rng, classes, model, TRUTH_ROWS)
    return float(_SCORERS[metric](flags, scores_of(rng, flags, model, gap), average=average))


def task_of(flags: np.ndarray, model: str) -> tuple[str, np.ndarray]:
    return ("multiclass", flags.argmax(axis=1)) if model.startswith("softmax") else ("multilabel", flags)


def mean(metric: str, average: str, rng: Generator, classes: str, model: str, gap: float) -> Trial:
    flags = outcomes(rng, classes, model)
    task, labels = task_of(flags, model)
    analyse = aurocs.roc_multiclass if task == "multiclass" else aurocs.roc_multilabel
    result = analyse(labels, scores_of(rng, flags, model, gap), classes=range(flags.shape[1]))
    return result.interval(metric, average=average), true_mean(metric, average, classes, model, gap)


def equal_means(rng: Generator, classes: str, model: str, gap: float) -> float:
    """The second model has the first one's scores for half of the rows."""
    flags = outcomes(rng, classes, model)
    task, labels = task_of(flags, model)
    first, other = (scores_of(rng, flags, model, gap) for _ in range(2))
    models = {"a": first, "b": np.where(rng.random((len(flags), 1)) < 0.5, first, other)}
    return aurocs.compare(labels, models, task=task, classes=range(flags.shape[1])).p_value


def interval_studies() -> Iterator[Study]:
    yield Study("EER, other shapes", eer, product(SIZES, SHAPES, GAPS), 300, 4000)
    for metric, words in (("eer", "EER"), ("average_precision", "Average precision")):
        yield Study(f"{words}, populations drawn at random", partial(drawn, metric), zip(range(200)), 300, 4000)
    for metric, words in (("auc", "AUC"), ("average_precision", "average precision")):
        for average in ("macro", "weighted", "micro"):
            cells = product(CLASSES, MODELS, GAPS[1:])
            yield Study(f"{average.title()} {words}, held out", partial(mean, metric, average), cells, 60, 1000)


def main() -> None:
    tests = [Study("Equal macro AUCs", equal_means, product(CLASSES, MODELS, GAPS[1:]), 40, 600)]
    print_tables(interval_studies(), tests)
