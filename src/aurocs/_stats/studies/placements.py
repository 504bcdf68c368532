"""A ROC curve as the distribution of the positives' placements among the negatives that they are compared with."""

from typing import NamedTuple

import numpy as np

from aurocs._base.types import Floats
from aurocs._stats.areas.pairs import dot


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
