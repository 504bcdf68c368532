"""Coverage of the default 95% intervals of the AUC and its kin, and the size of their tests"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import aurocs
from benchmarks.harness import header, row
from benchmarks.populations import SHAPES, Population, gap_for

SIZES = [(5, 50), (10, 10), (10, 200), (20, 20), (30, 1000), (100, 100), (300, 300)]
AUCS = [0.6, 0.75, 0.9, 0.96]
AUC_PAIRS = [(0.6, 0.75), (0.75, 0.75), (0.9, 0.96), (0.96, 0.96)]
FEW_SHAPES = ["binormal", "stray positives"]
OTHER_METRICS = {"partial_auc": {"fpr": (0, 0.2)}, "tpr": {"fpr": 0.1}, "average_precision": {}}
CLUSTERS = [5, 10, 20, 30, 100]
# The worst of many noisy cells looks worse than it is, so the worst few are measured again on fresh samples.
REMEASURED = 3
# So are these, which a noisy first pass can miss: a small class that is more spread than the other.
_SPREAD, _STRAYS = "positives' SD doubled", "stray positives"
_HARD_PAIRS = [((5, 50), (0.6, 0.75), _SPREAD), ((10, 200), (0.75, 0.75), _SPREAD), ((30, 1000), (0.9, 0.96), _STRAYS)]
HARD_CELLS = {
    "Paired difference": [(*cell, 0.5) for cell in _HARD_PAIRS],
    "Independent difference": _HARD_PAIRS,
    "AUC, weights": [((10, 200), 0.75, _SPREAD, 0.7)],
    "Cross-validated AUC": [((4, 40), 0.96, _STRAYS), ((1, 10), 0.96, _STRAYS)],
    "Two equal models": [(2, (5, 50), 0.6, _SPREAD), (2, (10, 200), 0.75, _SPREAD)],
    "Macro AUC": [("multilabel", "3 of 20", (0.96, 0.96), _STRAYS), ("multilabel", "10 of 20", (0.75, 0.75), _STRAYS)],
    "Non-inferiority": [((5, 50), (0.6, 0.75), _SPREAD, 0.5), ((30, 1000), (0.9, 0.96), _STRAYS, 0.5)],
}

Generator = np.random.Generator
Size = tuple[int, int]
Trial = tuple[aurocs.Estimate, float]  # with the truth


class Study(NamedTuple):
    name: str
    trial: Callable[..., Any]  # from a generator and a cell's settings, a `Trial` or a p-value
    cells: Iterable[tuple[Any, ...]]
    samples: int
    fresh_samples: int = 2000


def covers(estimate: aurocs.Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


def seeded(*cell: object) -> Generator:
    warnings.simplefilter("ignore", aurocs.ROCWarning)
    return np.random.default_rng(list(repr(cell).encode()))


def percents(values: object) -> list[str]:
    return [f"{value:.1%}" for value in np.ravel(values)]


@cache
def population(shape: str, auc: float) -> Population:
    return SHAPES[shape](auc)


def correlated(draw: Callable[[], np.ndarray], correlation: float, count: int = 2) -> list[np.ndarray]:
    shared = np.sqrt(correlation) * draw()
    return [shared + np.sqrt(1 - correlation) * draw() for _ in range(count)]


def models(rng: Generator, size: Size, aucs: tuple[float, ...], shape: str, correlation: float) -> tuple[Any, Any]:
    labels = np.repeat([True, False], size)
    deviates = correlated(partial(rng.normal, size=labels.size), correlation, len(aucs))
    return labels, {index: population(shape, auc).scores(labels, deviates[index]) for index, auc in enumerate(aucs)}


def plain(rng: Generator, size: Size, auc: float, shape: str) -> Trial:
    return aurocs.roc(*population(shape, auc).draw(rng, *size)).auc_interval(), auc


def paired(rng: Generator, size: Size, aucs: tuple[float, float], shape: str, correlation: float) -> Trial:
    return aurocs.compare(*models(rng, size, aucs, shape, correlation)).differences[0], aucs[0] - aucs[1]


@cache
def true_metric(metric: str, size: Size, auc: float, shape: str) -> float:
    """From about a million rows at the sample's prevalence."""
    copies = 1_000_000 // sum(size)
    rows = population(shape, auc).draw(seeded(auc, shape), copies * size[0], copies * size[1])
    return aurocs.roc(*rows).interval(metric, **OTHER_METRICS[metric]).value


def paired_metric(rng: Generator, metric: str, size: Size, aucs: tuple[float, float], shape: str) -> Trial:
    options = {"metric": metric, "replicates": 200, **OTHER_METRICS[metric]}
    first, second = (true_metric(metric, size, auc, shape) for auc in aucs)
    return aurocs.compare(*models(rng, size, aucs, shape, 0.5), **options).differences[0], first - second


def independent(rng: Generator, size: Size, aucs: tuple[float, float], shape: str) -> Trial:
    curves = [aurocs.roc(*population(shape, auc).draw(rng, *size)) for auc in aucs]
    return aurocs.compare_independent(*curves), aucs[0] - aucs[1]


def weighted(rng: Generator, size: Size, auc: float, shape: str, sigma: float) -> Trial:
    labels, scores = population(shape, auc).draw(rng, *size)
    return aurocs.roc(labels, scores, weights=rng.lognormal(0, sigma, labels.size)).auc_interval(), auc


def clustered(rng: Generator, count: int, aucs: tuple[float, ...], layout: str, alike: float) -> Trial:
    """The rows of one class in a cluster share `alike` of their variance. Two AUCs give their difference."""
    sizes = 2 + rng.geometric(1 / 8, count) if layout == "uneven, weighted" else np.full(count, 6)
    clusters = np.arange(count).repeat(sizes)
    labels = clusters % 2 == 1 if layout == "one class each" else np.arange(clusters.size) % 3 == 0
    weights = rng.lognormal(0, 0.7, labels.size) if layout == "uneven, weighted" else None

    def draw() -> np.ndarray:
        effects = rng.normal(size=2 * count)[2 * clusters + labels]
        return np.sqrt(alike) * effects + np.sqrt(1 - alike) * rng.normal(size=labels.size)

    scores = [each + gap_for(auc) * labels for each, auc in zip(correlated(draw, 0.5, len(aucs)), aucs, strict=True)]
    if len(aucs) == 1:
        return aurocs.roc(labels, scores[0], clusters=clusters, weights=weights).auc_interval(), aucs[0]
    comparison = aurocs.compare(labels, dict(enumerate(scores)), clusters=clusters, weights=weights)
    return comparison.differences[0], aucs[0] - aucs[1]


def followed(rng: Generator, rows: int, effect: float, censoring: float) -> tuple[aurocs.Censored, np.ndarray]:
    """Exponential times whose log hazard is `effect` times the score, with a horizon of 1."""
    while True:
        scores = rng.normal(size=rows)
        events, exits = rng.exponential(3 * np.exp(-effect * scores)), rng.exponential(size=rows) / censoring
        times = np.minimum(events, exits)
        if ((events <= exits) & (times < 1)).any() and (times > 1).any():
            return aurocs.Censored(times, events <= exits, horizon=1), scores


@cache
def true_over_time(statistic: str, effect: float, censoring: float) -> float:
    """From two million rows. Harrell's C is defined by the pairs that the censoring leaves."""
    return over_time(statistic, *followed(seeded(effect, censoring), 2_000_000, effect, censoring)).value


def over_time(statistic: str, outcomes: aurocs.Censored, scores: np.ndarray) -> aurocs.Estimate:
    if statistic == "auc":
        return aurocs.roc(outcomes, scores).auc_interval()
    return aurocs.concordance(outcomes, scores, method=statistic)


def censored(rng: Generator, statistic: str, rows: int, effect: float, censoring: float) -> Trial:
    return over_time(statistic, *followed(rng, rows, effect, censoring)), true_over_time(statistic, effect, censoring)


def ordered(rng: Generator, rows: int, concordances: tuple[float, ...]) -> Trial:
    """A normal outcome, and scores whose correlation with it gives these concordances. Two give their difference."""
    outcomes, links = rng.normal(size=rows), np.sin(np.pi * (np.array(concordances) - 0.5))
    scores = [link * outcomes + np.sqrt(1 - link**2) * rng.normal(size=rows) for link in links]
    if len(scores) == 1:
        return aurocs.concordance(outcomes, scores[0]), concordances[0]
    comparison = aurocs.compare(outcomes, dict(enumerate(scores)), metric="concordance")
    return comparison.differences[0], concordances[0] - concordances[1]


def in_groups(rng: Generator, count: int, size: Size, auc: float, shape: str) -> dict[str, np.ndarray]:
    labels = np.tile(np.repeat([True, False], size), count)
    scores = population(shape, auc).scores(labels, rng.normal(size=labels.size))
    return {"labels": labels, "scores": scores, "by": np.arange(count).repeat(sum(size))}


def folds(rng: Generator, size: Size, auc: float, shape: str) -> Trial:
    return aurocs.roc_by_group(**in_groups(rng, 5, size, auc, shape)).average(fpr=[0]).interval(), auc


def users(rng: Generator, count: int, size: Size, auc: float) -> Trial:
    """Each user has a separation of their own, with a standard deviation of one half."""
    rows = in_groups(rng, count, size, 0.5, "binormal")
    rows["scores"] += rows["labels"] * rng.normal(gap_for(auc, np.sqrt(1.25)), 0.5, count)[rows["by"]]
    return aurocs.auc_by_group(**rows).mean(), auc


def adjusted(rng: Generator, how: str, size: Size, auc: float, shift: float) -> Trial:
    """The covariate is `shift` standard deviations higher in the positives, and has four values as a stratum."""
    labels = np.repeat([True, False], size)
    covariate, options = rng.normal(size=labels.size) + shift * labels, {"replicates": 200}
    if how == "strata":
        covariate, options = np.digitize(covariate, [-0.7, 0, 0.7]), {}
        covariate[-4:] = range(4)  # each stratum has a negative
    scores = covariate + rng.normal(size=labels.size) + labels * gap_for(auc)
    return aurocs.adjusted_roc(labels, scores, **{how: covariate}).auc_interval(**options), auc


def reader_study(rng: Generator, count: int, cases: int, aucs: tuple[float, float], **options: Any) -> Any:
    """Roe and Metz's kind of model. A reader's separation varies by 0.2, and again by 0.2 with the modality."""
    labels, rows = np.arange(2 * cases) % 2, 2 * cases
    noise = np.sqrt(0.3) * (rng.normal(size=rows) + rng.normal(size=(2, 1, rows)))
    noise = noise + np.sqrt(0.2) * (rng.normal(size=(count, rows)) + rng.normal(size=(2, count, rows)))
    separations = np.reshape([gap_for(auc, np.sqrt(1.08)) for auc in aucs], (2, 1, 1))
    separations = separations + 0.2 * (rng.normal(size=(count, 1)) + rng.normal(size=(2, count, 1)))
    modality, reader, case = np.indices(noise.shape).reshape(3, -1)
    ratings = (noise + labels * separations).ravel()
    return aurocs.reader_study(labels[case], ratings, readers=reader, cases=case, modalities=modality, **options)


def readers_mean(rng: Generator, count: int, cases: int, aucs: tuple[float, float]) -> Trial:
    return reader_study(rng, count, cases, aucs).values[1], aucs[1]


def readers_difference(rng: Generator, count: int, cases: int, aucs: tuple[float, float]) -> Trial:
    return reader_study(rng, count, cases, aucs).differences[0], aucs[0] - aucs[1]


def against_chance(rng: Generator, size: Size, spread: float) -> float:
    labels = np.repeat([True, False], size)
    return aurocs.roc(labels, rng.normal(0, np.where(labels, spread, 1))).auc_test().p_value


def equal_models(rng: Generator, count: int, size: Size, auc: float, shape: str) -> float:
    return aurocs.compare(*models(rng, size, (auc,) * count, shape, 0.5)).p_value


def inferior(rng: Generator, size: Size, aucs: tuple[float, float], shape: str, correlation: float) -> float:
    options = {"alternative": "greater", "margin": aucs[1] - aucs[0]}
    return aurocs.compare(*models(rng, size, aucs, shape, correlation), **options).differences[0].p_value


def equal_groups(rng: Generator, count: int, size: Size, auc: float, shape: str) -> float:
    return aurocs.roc_by_group(**in_groups(rng, count, size, auc, shape)).homogeneity_test().p_value


def equal_modalities(rng: Generator, count: int, cases: int, auc: float) -> float:
    return reader_study(rng, count, cases, (auc, auc)).p_value


def inferior_modality(rng: Generator, count: int, cases: int, auc: float) -> float:
    return reader_study(rng, count, cases, (auc - 0.05, auc), margin=0.05).differences[0].p_value


def interval_studies() -> Iterator[Study]:
    yield Study("AUC", plain, product(SIZES, AUCS, SHAPES), 1000, 40_000)
    yield Study("Paired difference", paired, product(SIZES, AUC_PAIRS, SHAPES, [0.5, 0.9]), 150)
    yield Study("Independent difference", independent, product(SIZES, AUC_PAIRS, FEW_SHAPES), 300)
    yield Study("AUC, weights", weighted, product(SIZES, AUCS, FEW_SHAPES, [0.7, 1.5]), 400)
    designs = ["one class each", "mixed", "uneven, weighted"], [0.1, 0.5]
    yield Study("AUC, clusters", clustered, product(CLUSTERS, zip(AUCS), *designs), 300)
    yield Study("Paired difference, clusters", clustered, product(CLUSTERS, AUC_PAIRS[::2], *designs), 150)
    follow_ups = [30, 100, 400], [0.5, 1.5, 3], [0.3, 2.5]
    yield Study("AUC, censoring", censored, product(["auc"], *follow_ups), 600)
    yield Study("Harrell's and Uno's C", censored, product(["harrell", "uno"], *follow_ups), 400)
    yield Study("Concordance, ordered outcome", ordered, product([10, 30, 100, 400], zip(AUCS)), 500)
    yield Study("Difference of concordances", ordered, product([10, 30, 100, 400], AUC_PAIRS), 300)
    for metric in OTHER_METRICS:
        cells = product([metric], SIZES, AUC_PAIRS[::2], FEW_SHAPES)
        yield Study(f"Difference in {metric}", paired_metric, cells, 60, 400)
    yield Study("Cross-validated AUC", folds, product([(1, 10), (2, 2), (4, 40), (20, 20)], AUCS, FEW_SHAPES), 300)
    yield Study("Mean of groups", users, product([5, 10, 30, 200], [(1, 4), (10, 30)], AUCS), 400)
    sizes = [(5, 50), (20, 20), (40, 40), (150, 300)]
    yield Study("Adjusted by strata", adjusted, product(["strata"], sizes, AUCS, [0.5, 1.5]), 300)
    yield Study("Adjusted by a model", adjusted, product(["covariates"], sizes[:3], [0.7, 0.9], [0.5]), 100, 300)
    panels = [2, 3, 5, 10], [10, 100], AUC_PAIRS[::2]
    yield Study("Readers' mean", readers_mean, product(*panels), 200)
    yield Study("Readers' difference", readers_difference, product(*panels), 200)


def test_studies() -> Iterator[Study]:
    yield Study("AUC against one half", against_chance, product(SIZES, [1, 2]), 1000, 20_000)
    yield Study("Two equal models", equal_models, product([2], SIZES, AUCS[::2], FEW_SHAPES), 300)
    yield Study("Four equal models", equal_models, product([4], SIZES, AUCS[::2], FEW_SHAPES[1:]), 300)
    yield Study("Non-inferiority", inferior, product(SIZES, AUC_PAIRS[::2], FEW_SHAPES, [0.5, 0.9]), 300)
    yield Study("Equal groups", equal_groups, product([2, 4, 12], SIZES[::3], AUCS[::2], FEW_SHAPES), 300)
    yield Study("Equal modalities", equal_modalities, product([2, 3, 5, 10], [10, 100], [0.8]), 300)
    yield Study("A modality's non-inferiority", inferior_modality, product([2, 3, 5, 10], [10, 100], [0.8]), 300)


def measure_interval(trials: list[Trial]) -> tuple[float, ...]:
    """The share of intervals that miss, their mean width over the normal one's with the true error, and the NaNs."""
    values, lows, highs, truths = np.array([(each.value, each.low, each.high, truth) for each, truth in trials]).T
    given = ~np.isnan(lows)
    misses = ((truths < lows) | (truths > highs))[given].mean()
    return misses, (highs - lows)[given].mean() / (2 * 1.959964 * values.std()), 1 - given.mean()


def measure_test(p_values: list[float]) -> tuple[float, ...]:
    return (np.mean(np.array(p_values) <= 0.05),)


def simulate(study: Study, measure: Callable[[list[Any]], tuple[float, ...]]) -> tuple[int, np.ndarray, float, str]:
    """The number of cells, the measures' means over them, and the highest error rate with its cell."""

    def run(cell: tuple[Any, ...], samples: int) -> tuple[float, ...]:
        rng = seeded(study.name, cell, samples)
        return measure([study.trial(rng, *cell) for _ in range(samples)])

    cells = list(study.cells)
    found = np.array([run(cell, study.samples) for cell in cells])
    suspects = [cells[index] for index in np.argsort(found[:, 0])[-REMEASURED:]] + HARD_CELLS.get(study.name, [])
    worst, cell = max((run(cell, study.fresh_samples)[0], repr(cell)) for cell in suspects)
    return len(cells), found.mean(axis=0), worst, cell


def print_intervals(studies: Iterable[Study]) -> None:
    header("Default 95% interval", "Cells", "Worst coverage", "Mean coverage", "Width", "No limits", "Worst cell")
    for study in studies:
        cells, (misses, width, undefined), worst, cell = simulate(study, measure_interval)
        row(study.name, cells, *percents([1 - worst, 1 - misses]), f"{width:.2f}", *percents(undefined), cell)
    print()


def print_tables(intervals: Iterable[Study], tests: Iterable[Study]) -> None:
    print_intervals(intervals)
    header("Default test at 5%", "Cells", "Worst size", "Mean size", "Worst cell")
    for study in tests:
        cells, (size,), worst, cell = simulate(study, measure_test)
        row(study.name, cells, *percents([worst, size]), cell)


def main() -> None:
    print_tables(interval_studies(), test_studies())
