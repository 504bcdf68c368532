"""Coverage of 95% intervals and bands, and the size of the paired test"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

import aurocs
from benchmarks.harness import header, row
from benchmarks.populations import SHAPES, binormal, gap_for

SAMPLES, RESAMPLED = 2000, 400
SIZES = [(10, 10), (10, 200), (20, 20), (30, 1000), (100, 100), (300, 300)]
AUCS = [0.6, 0.75, 0.9, 0.96]
METHODS = ["delong", "logit", "newcombe", "score"]
DESIGNS = list(product(["weights", "clusters", "both"], [40, 200]))


def covers(estimate: aurocs.Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


def seeded(*cell: object) -> np.random.Generator:
    warnings.simplefilter("ignore", aurocs.ROCWarning)
    return np.random.default_rng(list(repr(cell).encode()))


def intervals(size: tuple[int, int], auc: float, shape: str) -> np.ndarray:
    """Each method's coverage, and then how often the default misses without a warning."""
    rng, population, outcomes = seeded(size, auc, shape), SHAPES[shape](auc), []
    for _ in range(SAMPLES):
        curve = aurocs.roc(*population.draw(rng, *size))
        with warnings.catch_warnings(record=True, action="always") as caught:
            misses = not covers(curve.auc_interval(), auc)
        outcomes.append(
            [*(covers(curve.auc_interval(method=method), auc) for method in METHODS), misses and not caught]
        )
    return np.mean(outcomes, axis=0)


def resampled(size: tuple[int, int], auc: float) -> np.ndarray:
    rng, grid, outcomes = seeded(size, auc), np.linspace(0, 1, 401), []
    truth = ndtr(gap_for(auc) + ndtri(grid))
    for seed in range(RESAMPLED):
        draws = aurocs.roc(*binormal(auc).draw(rng, *size)).bootstrap(replicates=400, seed=seed)
        band = draws.band(fpr=grid)
        outcomes.append([((band["low"] <= truth) & (truth <= band["high"])).all(), covers(draws.auc(), auc)])
    return np.mean(outcomes, axis=0)


def paired(size: tuple[int, int], auc: float) -> float:
    rng, labels = seeded(size, auc), np.repeat([1, 0], size)

    def rejects() -> bool:
        scores = rng.normal(size=labels.size) * np.sqrt(0.5) + rng.normal(size=(2, labels.size)) * np.sqrt(0.5)
        return aurocs.compare(labels, dict(enumerate(scores + gap_for(auc) * labels))).p_value <= 0.05

    return float(np.mean([rejects() for _ in range(SAMPLES)]))


def designed(design: str, units: int) -> np.ndarray:
    """Log-normal weights, and units of five rows that share a class and half their variance."""
    rng, outcomes, copies = seeded(design, units), [], 1 if design == "weights" else 5
    clusters = np.arange(units).repeat(copies)
    labels, gap = clusters % 2, gap_for(0.8)
    for _ in range(SAMPLES):
        scores = (rng.normal(size=units)[clusters] + rng.normal(size=labels.size)) * np.sqrt(0.5) + gap * labels
        weights = None if design == "clusters" else rng.lognormal(0, 0.7, labels.size)
        curve = aurocs.roc(labels, scores, weights=weights, clusters=None if design == "weights" else clusters)
        areas = [aurocs.roc(labels, scores).auc_interval(), curve.auc_interval(), curve.auc_interval(method="score")]
        outcomes.append(
            [*(covers(area, 0.8) for area in areas), covers(curve.at(gap / 2).interval("tpr"), ndtr(gap / 2))]
        )
    return np.mean(outcomes, axis=0)


def percents(values: object) -> list[str]:
    return [f"{value:.1%}" for value in np.ravel(values)]


def main() -> None:
    with ProcessPoolExecutor() as pool:

        def over(function: object, cells: object) -> np.ndarray:
            return np.array(list(pool.map(function, *zip(*cells, strict=True))))

        found = over(intervals, product(SIZES, AUCS, SHAPES)).reshape(len(SIZES), -1, len(METHODS) + 1)
        header("Positives / negatives", *(f'"{method}"' for method in METHODS), "Default misses unwarned")
        for (positives, negatives), cells in zip(SIZES, found, strict=True):
            coverages = (f"{column.min():.1%} ({column.mean():.1%})" for column in cells.T[:-1])
            row(f"{positives} / {negatives:,}", *coverages, f"{cells[:, -1].max():.1%}")

        print()
        cells = list(product([(20, 20), (30, 300), (150, 150)], [0.75, 0.95]))
        header(
            "Positives / negatives", "AUC", "Simultaneous band", "Bootstrap interval of the AUC", "Paired test rejects"
        )
        for (size, auc), bands, rejects in zip(cells, over(resampled, cells), over(paired, cells), strict=True):
            row(f"{size[0]} / {size[1]}", auc, *percents([*bands, rejects]))

        print()
        header("Design", "Units", "Design ignored", '"delong"', '"score"', "TPR at a threshold")
        for cell, coverages in zip(DESIGNS, over(designed, DESIGNS), strict=True):
            row(*cell, *percents(coverages))
