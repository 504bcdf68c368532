"""Populations whose true ROC curves are known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

Draw = Callable[[np.random.Generator, int], np.ndarray]


@dataclass(frozen=True)
class Population:
    positives: Draw
    negatives: Draw

    def draw(self, rng: np.random.Generator, positives: int, negatives: int) -> tuple[np.ndarray, np.ndarray]:
        labels = np.repeat([True, False], [positives, negatives])
        return labels, np.append(self.positives(rng, positives), self.negatives(rng, negatives))


def _standard(rng: np.random.Generator, size: int) -> np.ndarray:
    return rng.normal(size=size)


def gap_for(auc: float, spread: float = 1) -> float:
    return float(ndtri(auc) * np.hypot(1, spread))


def binormal(auc: float, spread: float = 1) -> Population:
    gap = gap_for(auc, spread)
    return Population(lambda rng, size: rng.normal(gap, spread, size), _standard)


def exponential(auc: float) -> Population:
    return Population(
        lambda rng, size: rng.exponential(auc / (1 - auc), size), lambda rng, size: rng.exponential(1, size)
    )


def with_strays(auc: float) -> Population:
    """Some positives look exactly like negatives."""
    strays = 1.5 * (1 - auc)
    gap = gap_for((auc - strays / 2) / (1 - strays))
    return Population(lambda rng, size: rng.normal(gap * (rng.random(size) > strays)), _standard)


def five_grades(auc: float) -> Population:
    def chances(gap: float) -> list[np.ndarray]:
        cuts = np.concatenate([[-np.inf], gap / 2 + np.array([-1.2, -0.4, 0.4, 1.2]), [np.inf]])
        return [np.diff(ndtr(cuts - mean)) for mean in (gap, 0)]

    def area(gap: float) -> float:
        positives, negatives = chances(gap)
        return float(positives @ (np.cumsum(negatives) - negatives / 2))

    first, second = chances(brentq(lambda gap: area(gap) - auc, 0, 10))
    return Population(lambda rng, size: rng.choice(5, size, p=first), lambda rng, size: rng.choice(5, size, p=second))


SHAPES: dict[str, Callable[[float], Population]] = {
    "binormal": binormal,
    "positives' SD doubled": lambda auc: binormal(auc, 2),
    "exponential": exponential,
    "stray positives": with_strays,
    "five grades": five_grades,
}
