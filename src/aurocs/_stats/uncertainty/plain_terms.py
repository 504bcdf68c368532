"""What `variance.influence` gives for an AUC on plain rows, from the kernel's placements and in place."""

import math

import numpy as np

from aurocs._base.types import Flags, Floats
from aurocs._stats.uncertainty.variance import correction


class PlainTerms:
    """For any number of scores of the same rows. `ahead` holds twice the other class's count ahead of each row."""

    def __init__(self, positive: Flags) -> None:
        self.positives = int(np.count_nonzero(positive))
        self.negatives = positive.size - self.positives
        classes = positive.view(np.uint8)
        self._is_positive = classes.astype(np.float64)
        self._to_share = np.array([2.0 * self.positives, -2.0 * self.negatives])[classes]
        sizes = self.negatives, self.positives
        self._scales = np.array([math.sqrt(correction(size)) / size for size in sizes])[classes]

    def auc(self, ahead: Floats) -> float:
        twice_pairs = 2 * self.positives * self.negatives
        return (twice_pairs - float(np.einsum("i,i", ahead, self._is_positive))) / twice_pairs

    def convert(self, ahead: Floats, auc: float) -> None:
        """Turn the counts into terms whose products are covariances."""
        ahead /= self._to_share
        ahead += self._is_positive
        ahead -= auc
        ahead *= self._scales
