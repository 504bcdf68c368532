"""The maximum-likelihood binormal fit (Dorfman and Alf 1969).

There is a cut point between each two categories, so there may be millions. Their block of the Hessian
is tridiagonal, which makes a Newton step cost linear time.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_banded
from scipy.special import ndtr, ndtri

from aurocs._base.errors import InputError
from aurocs._base.types import Array, Floats
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.variance import effective_sizes, variance


class BinormalFit(NamedTuple):
    a: float
    b: float
    auc: float
    standard_error: float
    log_likelihood: float
    categories: int


class _ClassLikelihood:
    """One class's likelihood as a function of its standardised cut points."""

    def __init__(self, masses: Floats, cuts: Floats) -> None:
        self.masses, self.cuts, self.held = masses, cuts, masses > 0
        low, high = np.append(-np.inf, cuts), np.append(cuts, np.inf)
        chances = np.where(low > 0, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low))
        self.chances = np.where(self.held, chances, 1.0)
        self.density = np.exp(-(cuts**2) / 2) / math.sqrt(2 * math.pi)

    def log_likelihood(self) -> float:
        return dot(self.masses, np.log(self.chances)) if (self.chances > 0).all() else -math.inf

    def derivatives(self) -> tuple[Floats, Floats]:
        """The gradient, and the negative Hessian in banded form."""
        ratio = self.masses / self.chances
        bend, gradient = ratio / self.chances, -self.density * np.diff(ratio)
        beside = -self.density[:-1] * self.density[1:] * bend[1:-1]
        diagonal = self.cuts * gradient + self.density**2 * (bend[:-1] + bend[1:])
        return gradient, np.stack([np.append(0, beside), diagonal, np.append(beside, 0)])

    def influence(self, shift: Floats) -> Floats:
        """The change in each category's log chance, as the cuts move by `shift`."""
        return np.diff(self.density * shift, prepend=0, append=0) / self.chances


def _times(banded: Floats, vector: Floats) -> Floats:
    product: Floats = banded[1] * vector
    product[:-1] += banded[0, 1:] * vector[1:]
    product[1:] += banded[2, :-1] * vector[:-1]
    return product


class _Likelihood:
    """Parameters are a, b and the cuts. Cells run from the highest score, so TPR is Phi(a + b cut)."""

    def __init__(self, masses: list[Floats], parameters: Floats) -> None:
        self.parameters, self.cuts = parameters, parameters[2:]
        self.a, self.b = parameters[:2].tolist()
        self.classes = _ClassLikelihood(masses[0], self.a + self.b * self.cuts), _ClassLikelihood(masses[1], self.cuts)
        is_valid = self.b > 0 and (np.diff(self.cuts) > 0).all()
        self.log_likelihood = sum(side.log_likelihood() for side in self.classes) if is_valid else -math.inf

    def solve(self, right: Floats | None = None) -> Floats:
        """The inverse information times `right`, by default the gradient: a Newton step."""
        (slope, curve), (other_slope, other_curve) = (side.derivatives() for side in self.classes)
        design = np.stack([np.ones_like(self.cuts), self.cuts])
        bent = np.stack([_times(curve, row) for row in design])
        border = self.b * bent - [0 * slope, slope]
        right = np.append(design @ slope, other_slope + self.b * slope) if right is None else right
        inner = solve_banded((1, 1), other_curve + self.b**2 * curve, np.vstack([border, right[2:]]).T)
        # Far from the maximum the 2 x 2 remainder may not be positive; mirroring it keeps the step uphill.
        sizes, axes = np.linalg.eigh(design @ bent.T - border @ inner[:, :2])
        step = axes @ (axes.T @ (right[:2] - border @ inner[:, 2]) / np.abs(sizes))
        return np.append(step, inner[:, 2] - inner[:, :2] @ step)


def _lies_within(inner: Array, outer: Array) -> bool:
    first, last = np.flatnonzero(outer)[[0, -1]]
    return bool(inner[first + 1 : last].any())


def _maximise(masses: list[Floats], auc: float) -> _Likelihood:
    a = math.sqrt(2) * float(ndtri(auc))
    shares = np.cumsum(masses[0] / masses[0].sum() + masses[1] / masses[1].sum())[:-1] / 2
    model = _Likelihood(masses, np.append([a, 1], ndtri(shares) * math.sqrt(1 + a * a / 4) - a / 2))
    for _ in range(500):
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                step = model.solve()
        except (FloatingPointError, np.linalg.LinAlgError):
            break
        if np.abs(step).max() < 1e-8:
            return model
        floor = model.log_likelihood - 1e-12 * abs(model.log_likelihood)
        trials = (_Likelihood(masses, model.parameters + step / 2**halving) for halving in range(60))
        model = next((trial for trial in trials if trial.log_likelihood >= floor), model)
    raise InputError("The binormal fit did not converge on these scores. Use the empirical curve and its AUC.")


def fit(tally: Tally, auc: float) -> BinormalFit:
    tally = tally.pooled(tally.run_starts())
    sizes = effective_sizes(tally)
    masses = [side.masses * (size / side.total) for side, size in zip(tally.sides, sizes, strict=True)]
    if not (_lies_within(*masses) and _lies_within(*masses[::-1])):
        raise InputError(
            "The binormal likelihood has no finite maximum: it needs three or more distinct scores, and each "
            "class must have a score strictly between two of the other's. Use the empirical curve and its AUC."
        )
    model = _maximise(masses, auc)
    a, b, length = model.a, model.b, math.hypot(1, model.b)
    density = math.exp(-((a / length) ** 2) / 2) / math.sqrt(2 * math.pi)
    gradient = np.append([density / length, -density * a * b / length**3], np.zeros_like(model.cuts))
    pull = model.solve(gradient)
    if tally.weighted or tally.clusters is not None:  # the sandwich, since the likelihood is not the design's
        positives, negatives = model.classes
        shift = pull[0] + pull[1] * model.cuts + b * pull[2:]
        terms = [positives.influence(shift), negatives.influence(pull[2:])]
        first, second = (size * t - dot(m, t) for t, m, size in zip(terms, masses, sizes, strict=True))
        auc_variance = variance(tally, (first, second))
    else:
        auc_variance = dot(gradient, pull)
    return BinormalFit(a, b, float(ndtr(a / length)), math.sqrt(auc_variance), model.log_likelihood, tally.scores.size)
