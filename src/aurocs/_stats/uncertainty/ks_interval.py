"""An interval for the KS statistic, which allows for its being the largest of many gaps.

The population's largest gap lies at some one threshold, so the highest of the gaps' own upper limits holds it. A lower
limit must hold at every threshold that could have been the sample's best, so it reaches further.
"""

import math
from typing import NamedTuple

import numpy as np

from aurocs._base.results import AtLevel, Estimate
from aurocs._base.types import Floats
from aurocs._stats.areas.points import ks, points
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.distributions import boundary, critical_value, normal_quantile, upper_tail
from aurocs._stats.uncertainty.point_sizes import sizes_at, wilson_reaches


class Contenders(NamedTuple):
    """The points whose gap is near enough to the largest that it may be so in the population."""

    fpr: Floats
    tpr: Floats
    sizes: tuple[float, float]

    @classmethod
    def of(cls, tally: Tally) -> "Contenders":
        fpr, tpr = points(tally)
        gaps = np.abs(tpr - fpr)
        best = int(gaps.argmax())
        positives, negatives = sizes = sizes_at(tally, best)
        # Two largest standard errors.
        near = gaps >= gaps[best] - math.sqrt(1 / positives + 1 / negatives)
        return cls(fpr[near], tpr[near], sizes)

    def limits(self, deviate: float) -> tuple[Floats, Floats]:
        """Of each gap's size, from its two rates' Wilson limits, squared and added (Newcombe 1998)."""
        (tpr_down, tpr_up), (fpr_down, fpr_up) = (
            wilson_reaches(rate, size, deviate) for rate, size in zip((self.tpr, self.fpr), self.sizes, strict=True)
        )
        gaps = self.tpr - self.fpr
        low, high = gaps - np.hypot(tpr_down, fpr_up), gaps + np.hypot(tpr_up, fpr_down)
        return np.maximum(np.maximum(low, -high), 0), np.maximum(high, -low)

    def joint_deviate(self, tail: float) -> float:
        """What the largest of their errors exceeds with this chance: Miller and Siegmund's (1982), or Bonferroni's."""
        positives, negatives = self.sizes
        least = 0.5 / (positives + negatives)
        shares = (positives * self.tpr[[0, -1]] + negatives * self.fpr[[0, -1]]) / (positives + negatives)
        first, last = np.clip(shares, min(least, 0.25), 1 - min(least, 0.25)).tolist()
        span = math.log(last / (1 - last) * (1 - first) / first)

        def is_enough(deviate: float) -> bool:
            density = math.exp(-deviate * deviate / 2) / math.sqrt(2 * math.pi)
            return upper_tail(deviate) + deviate * density * span / 2 <= tail

        return boundary(is_enough, -normal_quantile(tail / self.tpr.size), -normal_quantile(tail), tolerance=1e-9)


def intervals(tally: Tally) -> AtLevel:
    contenders, value = Contenders.of(tally), ks(tally)

    def at_level(confidence_level: float) -> Estimate:
        low = contenders.limits(contenders.joint_deviate((1 - confidence_level) / 2))[0].max()
        high = contenders.limits(critical_value(confidence_level))[1].max()
        return Estimate(
            value=value,
            low=min(float(low), value),
            high=max(min(float(high), 1.0), value),
            standard_error=math.nan,
            confidence_level=confidence_level,
            method="largest_gap",
        )

    return at_level
