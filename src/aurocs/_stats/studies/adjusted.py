"""A curve adjusted for covariates, from the positives' placements among the negatives that are like them.

Those are the negatives of the same stratum, or all of them once a linear model is taken off (Janes and Pepe 2009).
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import matrix_product, sum_of_products
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.variance import correction, design_effect, independent_units, variance

ResidualDistribution: TypeAlias = Literal["empirical", "normal"]

# A covariate is explained by the others if they leave less than this share of its spread.
_COLLINEAR = 1e-7
_FITTED_BITS = 40


class Placements(NamedTuple):
    """Groups of positives, each with the share of its negatives that score above it, and above or level with it."""

    above: Floats
    level_or_above: Floats
    shares: Floats  # of all the positives

    def auc(self) -> float:
        return dot(self.shares, 1 - (self.above + self.level_or_above) / 2) / float(self.shares.sum())

    def points(self) -> tuple[Floats, Floats]:
        """FPR and TPR from (0, 0) to (1, 1). A group rises straight across its ties, and upright without any."""
        knots = np.unique(np.concatenate([[0.0, 1.0], self.above, self.level_or_above]))
        starts, ends = np.searchsorted(knots, self.above), np.searchsorted(knots, self.level_or_above)
        widths = self.level_or_above - self.above
        upright = widths < 1e-9  # a steeper slope would take the other slopes' digits with it

        def at_knots(places: np.ndarray, values: Floats) -> Floats:
            return np.bincount(places, values, knots.size).astype(np.float64)

        jumps = at_knots(starts[upright], self.shares[upright])
        slopes = self.shares[~upright] / widths[~upright]
        slope_after = np.cumsum(at_knots(starts[~upright], slopes) - at_knots(ends[~upright], slopes))
        climbs = np.concatenate([[0.0], np.maximum(slope_after[:-1], 0) * np.diff(knots)])

        # Each knot is reached by a climb, and has a second point if the curve jumps there.
        tpr = np.cumsum(np.column_stack([climbs, jumps]).ravel())
        kept = np.column_stack([np.ones(knots.size, bool), jumps > 0]).ravel()
        return np.repeat(knots, 2)[kept], tpr[kept] / tpr[-1]


@dataclass(frozen=True, eq=False)
class Strata:
    """The strata's tallies, laid end to end as one that keeps its rows. Each stratum holds both classes."""

    tally: Tally
    of_cell: Ints

    @classmethod
    def of(cls, positive: Flags, scores: Scores, design: Design, codes: Ints) -> "Strata":
        """`codes` numbers each row's stratum from 0, with none unused."""
        distinct, ranks = kernel_for(scores.values).rank_scores(scores.values, scores.direction == "higher")
        tally = tally_rows(positive, Scores(codes * distinct.size + ranks, "lower"), design, keep_rows=True)
        return cls(tally, tally.scores // distinct.size)

    def _totals(self, masses: Array) -> Array:
        """For each cell, the sum over its stratum."""
        return np.bincount(self.of_cell, masses)[self.of_cell]

    def _shares_ahead(self, masses: Array) -> tuple[Floats, Floats]:
        """The share of its stratum's mass that lies before each cell, without and with the cell itself."""
        starts = np.flatnonzero(np.diff(self.of_cell, prepend=-1))
        totals = self._totals(masses)
        # Sums of whole numbers are exact. Weights are summed as shares, lest a heavy stratum swamp a light one.
        parts, whole = (masses, totals) if masses.dtype.kind == "i" else (masses / totals, 1.0)
        sums = np.concatenate([[0], np.cumsum(parts)])
        earlier = sums[starts][self.of_cell]
        return np.minimum((sums[:-1] - earlier) / whole, 1), np.minimum((sums[1:] - earlier) / whole, 1)

    def placements(self) -> Placements:
        return self._placements(self.tally.positives.masses, self.tally.negatives.masses)

    def placements_with(self, row_masses: Array) -> Placements | None:
        """With other masses for the rows. None if a stratum then has positives and no negatives."""
        rows = self.tally.rows
        assert rows is not None
        positives, negatives = (
            np.bincount(rows.cells[members], row_masses[members], self.of_cell.size)
            for members in (rows.positive, ~rows.positive)
        )
        lacking = self._totals(negatives) == 0
        if positives[lacking].any():
            return None
        return self._placements(positives, np.where(lacking, 1, negatives))  # no positive meets those ones

    def _placements(self, positives: Array, negatives: Array) -> Placements:
        before, through = self._shares_ahead(negatives)
        held = positives > 0
        return Placements(before[held], through[held], positives[held] / positives.sum())

    def _units(self, *, positive: bool) -> Ints:
        """The independent units of each stratum that hold a case of this class: cases, or clusters."""
        rows = self.tally.rows
        assert rows is not None
        members = rows.positive == positive
        strata, design = self.of_cell[rows.cells[members]], rows.design.take(members)
        if design.clusters is None:
            return np.bincount(strata, design.counts).astype(np.int64)
        width = design.clusters.max() + 1
        return np.bincount(np.unique(strata * width + design.clusters) // width)

    def auc_variance(self) -> AUCVariance:
        """DeLong's, with the positives centred on the overall area, since their spread over strata is random too."""
        tally = self.tally
        positives, negatives = tally.positives.masses, tally.negatives.masses
        beaten = 1 - np.mean(self._shares_ahead(negatives), axis=0)
        beaten_by = np.mean(self._shares_ahead(positives), axis=0)
        area = min(dot(positives, beaten) / float(positives.sum()), 1.0)
        stratum_areas = self._totals(positives * beaten) / self._totals(positives)

        # `variance` weighs and corrects all the negatives as one sample, and each stratum's are a sample of their own.
        weight = (self._totals(positives) / tally.positives.total) / (self._totals(negatives) / tally.negatives.total)
        units = self._units(positive=False)
        bessel = units / np.maximum(units - 1, 1) / correction(independent_units(tally)[1])
        negative_terms = (beaten_by - stratum_areas) * weight * np.sqrt(bessel)[self.of_cell]
        if (units == 1).any():
            # A lone negative has no spread of its own. It moves all its stratum's positives together, so their
            # area's distance from the overall one stands in, less the part that the positives' terms hold already.
            shared = np.where(units == 1, np.sqrt(1 - 1 / self._units(positive=True)), 0)
            negative_terms += (stratum_areas - area) * weight * shared[self.of_cell]
        terms = beaten - area, negative_terms
        found = variance(tally, terms)
        return AUCVariance.of(tally, area, found)._replace(design_effect=design_effect(tally, terms, found))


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
    distribution: ResidualDistribution

    def _weighted_negatives(self, masses: Array) -> tuple[Floats, Floats, Floats]:
        """Their shares, their covariates' means, and the covariates centred and scaled for least squares."""
        shares = masses[~self.positive] / masses[~self.positive].sum()
        covariates = self.covariates[:, ~self.positive]
        # Measured from one of the rows, a constant is exactly 0.
        origin = covariates[:, shares.argmax()]
        covariates = covariates - origin[:, None]
        offsets = matrix_product(covariates, shares)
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
        centre = sum_of_products(scores, shares)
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
        residuals -= sum_of_products(residuals[~self.positive], shares)

        freedom = self.negatives - len(matrix) - 1
        spread = math.sqrt(sum_of_products(residuals[~self.positive] ** 2, shares) * self.negatives / freedom)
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
