"""Logistic regression of the outcome on functions of the score."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aurocs._base.results import lazy
from aurocs._base.threads import BLOCK, in_blocks
from aurocs._base.types import Array, Floats
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import matrix_product
from aurocs._stats.uncertainty.design_effects import cautious_variance, cluster_correction
from aurocs._stats.uncertainty.mean_intervals import clusters_and_rows, heavy_rows_df
from aurocs._stats.uncertainty.means import population_shares
from aurocs._stats.uncertainty.variance import (
    Terms,
    effective_rows,
    effective_sizes,
    is_simple_sample,
    variance,
    variance_of_rows,
)

_MOST_STEPS = 200
_LONGEST_STEP = 50  # in logits
_SAFE_STEP = 1  # the likelihood's curvature changes too little over this many logits for Newton's step to overshoot
_LAST_STEP = 1e-9
_POOLED_CELLS = 64
_LAST_POOLED_STEP = 1e-4  # what Newton's method leaves after it is under 1e-8, which pooled cells then settle


class Predictors(NamedTuple):
    """What the outcome is regressed on."""

    columns: Callable[[Floats], Floats]  # from some logits, a row for each coefficient. The first is the constant
    has_offset: bool = False  # whether the logit itself is added, with a slope of 1

    def linear(self, coefficients: Floats, columns: Floats, logits: Floats) -> Floats:
        """The fitted logits."""
        fitted = matrix_product(coefficients, columns)
        if self.has_offset:
            fitted += logits
        return fitted


def _chances(logits: Floats) -> Floats:
    with np.errstate(over="ignore"):
        chances: Floats = 1 / (1 + np.exp(-logits))
    return chances


@dataclass(frozen=True, eq=False)
class LogisticFit:
    tally: Tally
    logits: Floats  # of the tally's scores
    predictors: Predictors
    coefficients: Floats
    inverse_information: Floats  # for one case

    @lazy
    def columns(self) -> Floats:
        return self.predictors.columns(self.logits)

    @lazy
    def fitted(self) -> Floats:
        return _chances(self.predictors.linear(self.coefficients, self.columns, self.logits))

    def variance_of(self, contrast: Floats) -> float:
        """Of a weighted sum of the coefficients: the model's own for plain rows, and otherwise the sandwich."""
        tally = self.tally
        if is_simple_sample(tally):
            of_one_case = float(contrast @ self.inverse_information @ contrast)
            return of_one_case / (tally.positives.total + tally.negatives.total)
        return variance(tally, self._terms(contrast))

    def _terms(self, contrast: Floats) -> Terms:
        tally = self.tally
        pull = matrix_product(contrast @ self.inverse_information, self.columns)
        prevalence, rest = tally.class_shares
        terms = [prevalence * pull * (1 - self.fitted), -rest * pull * self.fitted]
        if tally.set_prevalence is not None:  # the classes' sizes are then fixed, and add no variance
            terms = [term - dot(term, side.masses) / side.total for term, side in zip(terms, tally.sides, strict=True)]
        return terms[0], terms[1]

    def _covariance(self, variance_of: Callable[[Floats], float]) -> Floats:
        """From the variances of sums of two coefficients, so that it allows for whatever `variance_of` does."""
        units = np.eye(self.coefficients.size)
        of_sums = np.array([[variance_of(first + second) for second in units] for first in units])
        own = of_sums.diagonal() / 4
        covariance: Floats = (of_sums - own[:, None] - own) / 2
        return covariance

    def reaches(self, contrasts: Floats) -> tuple[Floats, list[float | None]]:
        """For each column of contrasts, the standard error behind its interval, and Student's degrees of freedom.

        A sandwich from few cases or clusters is too small, so it is raised towards the model's own variance.
        """
        tally = self.tally
        variances = _along(contrasts, self._covariance(self.variance_of))
        dfs: list[float | None] = [heavy_rows_df(tally)] * variances.size
        if is_simple_sample(tally):
            return np.sqrt(variances), dfs
        pulls = matrix_product(self.inverse_information, self.columns)
        references = _along(contrasts, model_covariance(tally, lambda cells: (self.fitted[cells], pulls[:, cells])))
        if tally.clusters is not None:
            # The model takes the rows as independent, so its variance lacks the sandwich's design effect.
            of_rows = _along(contrasts, self._covariance(lambda each: variance_of_rows(tally, self._terms(each))))
            references *= np.where(variances > of_rows, divide(variances, of_rows), 1)
            clusters, rows = clusters_and_rows(tally)
            corrections = [
                cluster_correction(min(own, clusters), rows) for own in self._clusters_behind(contrasts, pulls)
            ]
            # The sandwich has Bessel's factor for all the clusters already.
            variances *= np.array([bessel for bessel, _ in corrections]) / cluster_correction(clusters, rows)[0]
            dfs = [df for _, df in corrections]
        units = min(effective_sizes(tally))
        return np.sqrt([cautious_variance(*pair, units) for pair in zip(variances, references, strict=True)]), dfs

    def _clusters_behind(self, contrasts: Floats, pulls: Floats) -> list[float]:
        """The effective number of clusters that inform each contrast. One range of scores draws on only some."""
        rows, clusters = self.tally.rows, self.tally.clusters
        assert rows is not None
        assert clusters is not None
        to_shares = np.divide(self.tally.class_shares, [side.total for side in self.tally.sides])
        scatter = rows.masses() * np.where(rows.positive, *to_shares) * (self.fitted * (1 - self.fitted))[rows.cells]
        of_rows = pulls[:, rows.cells]
        by_cluster = np.array([[np.bincount(clusters, scatter * a * b) for b in of_rows] for a in of_rows])
        informations = (np.einsum("i,ijc,j->c", contrast, by_cluster, contrast) for contrast in contrasts.T)
        return [1 / dot(shares, shares) for shares in (each / each.sum() for each in informations)]


def _along(contrasts: Floats, covariance: Floats) -> Floats:
    variances: Floats = np.einsum("ip,ij,jp->p", contrasts, covariance, contrasts)
    return np.maximum(variances, 0)


def model_covariance(tally: Tally, chances_and_pulls: Callable[[slice], tuple[Floats, Floats]]) -> Floats:
    """Of the means of ``pull * (outcome - chance)``, one for each row of pulls, were these chances the truth.

    The rows count as independent, each with the typical weight of its class.
    """
    # For each class, what one of its rows adds. A positive's residual is 1 - chance, and a negative's the chance.
    per_positive, per_negative = np.divide(tally.class_shares, effective_rows(tally))

    def sums(block: slice) -> tuple[Floats, Floats, list[float]]:
        chances, pulls = chances_and_pulls(block)
        sizes = np.add(*population_shares(tally, block))
        expected = sizes * chances
        scatter = pulls * (expected * (1 - chances))
        class_masses = [float(expected.sum()), dot(sizes, 1 - chances)]
        residuals = per_positive * (1 - chances) + per_negative * chances
        return matrix_product(scatter * residuals, pulls.T), scatter.sum(axis=1), class_masses

    products, means, masses = (np.sum(part, axis=0) for part in zip(*in_blocks(sums, tally.scores.size), strict=True))
    covariance: Floats = products
    if tally.set_prevalence is not None:  # each class's size is fixed
        for per_row, class_mass in zip((per_positive, per_negative), masses, strict=True):
            if class_mass:
                covariance -= np.outer(means, means) * (per_row / class_mass)
    return covariance


class _Cells(NamedTuple):
    logits: Floats
    positives: Array
    negatives: Array
    to_shares: tuple[float, float]  # what makes each class's masses shares of everyone

    @classmethod
    def of(cls, tally: Tally, logits: Floats) -> "_Cells":
        (prevalence, rest), (positives, negatives) = tally.class_shares, tally.sides
        return cls(logits, positives.masses, negatives.masses, (prevalence / positives.total, rest / negatives.total))

    def shares(self, block: slice) -> tuple[Floats, Floats]:
        return self.positives[block] * self.to_shares[0], self.negatives[block] * self.to_shares[1]

    def pooled(self) -> "_Cells":
        """Each run of neighbours as one cell, at their mean logit."""
        starts = np.arange(0, self.logits.size, _POOLED_CELLS)
        logits, positives, negatives = (np.add.reduceat(each, starts) for each in self[:3])
        return _Cells(logits / np.diff(starts, append=self.logits.size), positives, negatives, self.to_shares)


def logistic_fit(tally: Tally, logits: Floats, predictors: Predictors) -> LogisticFit | None:
    """The maximum-likelihood fit, given the logits of the tally's scores. None if the likelihood has no maximum."""
    found = _maximum(_Cells.of(tally, logits), predictors, math.log(tally.class_shares[0] / tally.class_shares[1]))
    return None if found is None else LogisticFit(tally, logits, predictors, *found)


def _maximum(cells: _Cells, predictors: Predictors, log_odds: float) -> tuple[Floats, Floats] | None:
    """The coefficients and the inverse information, by Newton's method with long steps halved until they help.

    A long curve starts from the fit to its pooled cells, which is so near that one pass over its own is often enough.
    """
    is_long = cells.logits.size > BLOCK
    # The size of a step is judged at these.
    landmarks = predictors.columns(np.append(cells.logits[:: _POOLED_CELLS if is_long else 1], cells.logits[-1]))
    pooled = cells.pooled() if is_long else None
    if pooled and (rough := _maximum(pooled, predictors, log_odds)):
        coefficients = rough[0]
    else:
        coefficients = np.zeros(len(landmarks))
        mean_offset = dot(np.add(*cells.shares(slice(None))), cells.logits) if predictors.has_offset else 0
        coefficients[0] = log_odds - mean_offset
    for _ in range(_MOST_STEPS):
        gradient, information = _derivatives(cells, predictors, coefficients)
        if (inverse := _inverse(information)) is None:
            return None
        step = inverse @ gradient
        largest = np.abs(matrix_product(step, landmarks)).max()
        if largest < _LAST_STEP:
            return coefficients + step, inverse
        if (
            pooled
            and largest < _LAST_POOLED_STEP
            and (found := _after_step(pooled, predictors, coefficients, step, information, largest))
        ):
            return found
        length = min(1.0, _LONGEST_STEP / largest)
        if largest > _SAFE_STEP:
            reached = _log_likelihood(cells, predictors, coefficients)
            while _log_likelihood(cells, predictors, coefficients + length * step) < reached - 1e-13 * abs(reached):
                length /= 2
        coefficients = coefficients + length * step
    return None


def _inverse(information: Floats) -> Floats | None:
    try:
        return np.linalg.inv(information + np.eye(len(information)) * 1e-200).astype(np.float64)
    except np.linalg.LinAlgError:
        return None


def _after_step(
    pooled: _Cells, predictors: Predictors, coefficients: Floats, step: Floats, information: Floats, size: float
) -> tuple[Floats, Floats] | None:
    """The maximum, from the whole curve's last step and from how the pooled cells' derivatives change along it.

    None if those cells stand for the whole so poorly that this would be less exact than another pass.
    """
    gradient_before, information_before = _derivatives(pooled, predictors, coefficients)
    gradient_after, information_after = _derivatives(pooled, predictors, coefficients + step)
    inverse = _inverse(information + information_after - information_before)
    if inverse is None or not size * np.abs(inverse @ (information - information_before)).max() < _LAST_STEP:
        return None
    gradient_left = gradient_after - gradient_before + information_before @ step
    return coefficients + step + inverse @ gradient_left, inverse


def _derivatives(cells: _Cells, predictors: Predictors, coefficients: Floats) -> tuple[Floats, Floats]:
    """The log-likelihood's gradient, and the information."""

    def sums(block: slice) -> Floats:
        logits, (positives, negatives) = cells.logits[block], cells.shares(block)
        columns = predictors.columns(logits)
        fitted = _chances(predictors.linear(coefficients, columns, logits))
        expected = (positives + negatives) * fitted
        information = matrix_product(columns * (expected * (1 - fitted)), columns.T)
        return np.vstack([matrix_product(columns, positives - expected), information])

    total = np.sum(in_blocks(sums, cells.logits.size), axis=0)
    return total[0], total[1:]


def _log_likelihood(cells: _Cells, predictors: Predictors, coefficients: Floats) -> float:
    def part(block: slice) -> float:
        logits, (positives, negatives) = cells.logits[block], cells.shares(block)
        fitted = predictors.linear(coefficients, predictors.columns(logits), logits)
        return -dot(positives + negatives, np.logaddexp(0, -fitted)) - dot(negatives, fitted)

    return sum(in_blocks(part, cells.logits.size))
