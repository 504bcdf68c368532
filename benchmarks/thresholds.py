"""Guaranteed thresholds, and the correction for optimism"""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.special import ndtr

import aurocs
from benchmarks.coverage import percents, seeded
from benchmarks.harness import header, row
from benchmarks.populations import binormal, gap_for

AUC = 0.8
SIZES = [(30, 30), (50, 500), (300, 300)]


def true_rates(threshold: float) -> np.ndarray:
    """TPR, FPR and Youden's index in the population."""
    tpr, fpr = ndtr(gap_for(AUC) - threshold), ndtr(-threshold)
    return np.array([tpr, fpr, tpr - fpr])


def guarantees(size: tuple[int, int]) -> np.ndarray:
    rng, outcomes = seeded(size), []
    for _ in range(10_000):
        curve = aurocs.roc(*binormal(AUC).draw(rng, *size))
        choosers = curve.guaranteed_threshold, curve.best_threshold
        holds_fpr = [true_rates(choose(max_fpr=0.1).threshold)[1] <= 0.1 for choose in choosers]
        outcomes.append(holds_fpr + [true_rates(choose(min_tpr=0.9).threshold)[0] >= 0.9 for choose in choosers])
    return np.mean(outcomes, axis=0)


def errors(size: tuple[int, int]) -> np.ndarray:
    rng, found = seeded(size), []
    for seed in range(600):
        chosen = aurocs.roc(*binormal(AUC).draw(rng, *size)).bootstrap(replicates=200, seed=seed).best_threshold()
        rates = [
            [getattr(each, rate) for rate in ("tpr", "fpr", "youden")] for each in (chosen.apparent, chosen.corrected)
        ]
        found.append(rates - true_rates(chosen.threshold))
    return np.array(found)


def main() -> None:
    with ProcessPoolExecutor() as pool:
        header(
            "Positives / negatives",
            "FPR ≤ 0.1, guaranteed",
            "FPR ≤ 0.1, best",
            "TPR ≥ 0.9, guaranteed",
            "TPR ≥ 0.9, best",
        )
        for size, held in zip(SIZES, pool.map(guarantees, SIZES), strict=True):
            row(f"{size[0]} / {size[1]}", *percents(held))
        print()
        header(
            "Positives / negatives", "Rate", "Bias, apparent", "Bias, corrected", "RMSE, apparent", "RMSE, corrected"
        )
        for size, found in zip(SIZES, pool.map(errors, SIZES), strict=True):
            for rate, bias, square in zip(
                ("TPR", "FPR", "Youden"), found.mean(axis=0).T, np.square(found).mean(axis=0).T, strict=True
            ):
                row(
                    f"{size[0]} / {size[1]}",
                    rate,
                    *(f"{value:+.3f}" for value in bias),
                    *(f"{value:.3f}" for value in np.sqrt(square)),
                )
