"""Scores less what a linear model, fitted on the negatives, expects of their covariates (Janes and Pepe 2009)."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from aurocs._base.types import Array, Flags, Floats
from aurocs._stats.studies.placements import Placements

Distribution: TypeAlias = Literal["empirical", "normal"]

# A covariate is explained by the others if they leave less than this share of its spread.
_COLLINEAR = 1e-7
_FITTED_BITS = 40


class LocationFit(NamedTuple):
    coefficients: Floats  # the intercept, then a slope for each covariate
    residuals: Floats  # of every row
    spread: float  # the negatives' residual standard deviation


@dataclass(frozen=True, eq=False)
class LocationModel:
    positive: Flags
    scores: Floats
    covariates: Floats  # a row for each covariate
    is_descending: bool  # whether high scores point to a positive
    negatives: int  # how many cases they are
    distribution: Distribution

    def _weighted_negatives(self, masses: Array) -> tuple[Floats, Floats, Floats]:
        """Their shares, their covariates' means, and the covariates centred and scaled for least squares."""
        shares = masses[~self.positive] / masses[~self.positive].sum()
        covariates = self.covariates[:, ~self.positive]
        # Measured from one of the rows, a constant is exactly 0.
        origin = covariates[:, shares.argmax()]
        covariates = covariates - origin[:, None]
        offsets = covariates @ shares
        return shares, origin + offsets, (covariates - offsets[:, None]) * np.sqrt(shares)

    def first_redundant(self, masses: Array) -> list[int]:
        """The first covariate that is constant or that earlier ones explain among the negatives, after those ones."""
        matrix = self._weighted_negatives(masses)[2]
        lengths = np.linalg.norm(matrix, axis=1)
        triangle = np.asarray(np.linalg.qr((matrix / np.where(lengths > 0, lengths, 1)[:, None]).T, mode="r"))
        redundant = np.flatnonzero(np.abs(triangle.diagonal()) < _COLLINEAR)
        if not redundant.size:
            return []
        last = int(redundant[0])
        parts = np.linalg.solve(triangle[:last, :last], triangle[:last, last])
        return [*np.flatnonzero(np.abs(parts) > 1e-6).tolist(), last]

    def fit(self, masses: Array) -> LocationFit | None:
        """Weighted least squares. None if the negatives do not determine the coefficients."""
        shares, means, matrix = self._weighted_negatives(masses)
        lengths = np.linalg.norm(matrix, axis=1)
        if not lengths.all():
            return None
        scores = self.scores[~self.positive]
        centre = float(scores @ shares)
        centred = (scores - centre) * np.sqrt(shares)
        slopes, _, rank, _ = np.linalg.lstsq((matrix / lengths[:, None]).T, centred, rcond=_COLLINEAR / 100)
        if rank < len(matrix):
            return None
        slopes /= lengths

        # A covariate at a time and cut short of its last bits, so that rounding cannot part rows that tie.
        shifts = np.zeros(self.scores.size)
        for slope, covariate in zip(slopes, self.covariates, strict=True):
            shifts += slope * (covariate - covariate[0])
        step = math.ldexp(1, math.frexp(float(np.linalg.norm(centred)))[1] - _FITTED_BITS)
        residuals = self.scores - np.round(shifts / step) * step
        residuals -= residuals[~self.positive] @ shares

        freedom = self.negatives - len(matrix) - 1
        spread = math.sqrt(float(residuals[~self.positive] ** 2 @ shares) * self.negatives / freedom)
        return LocationFit(np.concatenate([[centre - slopes @ means], slopes]), residuals, spread)

    def placements(self, fit: LocationFit, masses: Array) -> Placements:
        # In flagging order, so that the negatives ahead of a positive are those with a smaller value.
        values = -fit.residuals if self.is_descending else fit.residuals
        drawn = self.positive & (masses > 0)
        own, shares = values[drawn], masses[drawn] / masses[drawn].sum()
        if self.distribution == "normal":
            from scipy.special import ndtr

            with np.errstate(divide="ignore", invalid="ignore"):  # a replicate's negatives may lie on the line
                ahead = np.nan_to_num(ndtr(own / fit.spread), nan=0.5)
            return Placements(ahead, ahead, shares)
        order = np.argsort(values[~self.positive])
        others = values[~self.positive][order]
        sums = np.concatenate([[0], np.cumsum(masses[~self.positive][order])])
        before, through = (sums[np.searchsorted(others, own, side)] / sums[-1] for side in ("left", "right"))
        return Placements(before, through, shares)

    def placements_with(self, masses: Array) -> Placements | None:
        """With the model fitted again to other masses for the rows."""
        fit = self.fit(masses)
        return None if fit is None else self.placements(fit, masses)
