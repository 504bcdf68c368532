"""What one threshold does in each group of rows, as a review of fair lending asks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._analysis.groups.keyed import keyed_table
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.choices import RateMethod
from aurocs._base.results import Result
from aurocs._base.table import Table, column_of, records
from aurocs._base.types import Array, Threshold
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.tally.build import tally_groups
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import clusters_in_groups
from aurocs._stats.uncertainty.mover import ratio_limits
from aurocs._stats.uncertainty.rate_intervals import EstimatedProportion, RateIntervals, undefined

# The cells that each rate counts, and the rest of those that it is taken over.
RATES = {
    "approval_rate": (["fn", "tn"], ["tp", "fp"]),
    "fpr": (["fp"], ["tn"]),
    "fnr": (["fn"], ["tp"]),
    "bad_rate": (["fn"], ["tn"]),
}
_NO_RATE = EstimatedProportion(math.nan, undefined("There is no case to take this rate over."), np.zeros(4), 0.0)


@dataclass(frozen=True, eq=False)
class GroupRates(Result):
    """One threshold's rates in each group, and their ratios to those of the group that is treated best.

    Attributes
    ----------
    table : Table
        A row for each group, with its `rows`, `positives` and `omitted` rows. The rates are `approval_rate`, the share
        that is not flagged, `fpr`, `fnr`, and `bad_rate`, the share of positives among those not flagged. Each
        comes with five more columns, as `fpr_low`, `fpr_high`, `fpr_ratio`, `fpr_ratio_low` and `fpr_ratio_high`.
        A ratio is NaN where the reference's rate is 0.
    reference : int
        The row of the group with the highest approval rate, or of the largest of several.
    confidence_level : float
        The level of the intervals. Those of the ratios allow for the reference having been picked from the data.
    methods : tuple of str
        Of the rates' intervals.
    shares_clusters : bool
        Whether a cluster spans groups. The ratios' intervals then hold whatever the groups' correlation.
    """

    table: Table
    reference: int
    confidence_level: float
    methods: tuple[str, ...]
    shares_clusters: bool

    def to_dict(self) -> dict[str, Any]:
        """Give the rates as plain Python values, at full precision.

        Returns
        -------
        dict
            "by", the "reference" group's key, "confidence_level", and the rows of "groups".
        """
        rows, keys = records(self.table), self.table.key_columns
        return {
            "by": list(keys),
            "reference": {key: rows[self.reference][key] for key in keys},
            "confidence_level": self.confidence_level,
            "groups": rows,
        }


def group_rates(
    sample: Sample, scores: Scores, threshold: Threshold, level: float, method: RateMethod | None
) -> GroupRates:
    grouping = sample.grouping
    assert grouping is not None
    tallies = tally_groups(sample.positive, scores, sample.design, grouping.codes, grouping.size)
    sizes = [_sizes(tally) for tally in tallies]
    points = [
        NamedTally(tally, scores.name, scores.grades).at(threshold) if tally.scores.size else None for tally in tallies
    ]
    held = [place for place, point in enumerate(points) if point is not None]
    approvals = _estimates(points, "approval_rate", level, method)
    reference = max(held, key=lambda place: (approvals[place].value, sizes[place][0]))
    # Any of the others could have come out as the reference, so a group's interval must hold against each.
    cautious_level = 1 - (1 - level) / max(len(held) - 1, 1)
    shares_clusters = _shares_clusters(sample)
    columns: dict[str, Array] = {
        "rows": column_of(rows for rows, _ in sizes),
        "positives": column_of(positives for _, positives in sizes),
        "omitted": column_of(sum(each) for each in grouping.omitted or [Omitted()] * grouping.size),
    }
    methods = []
    for rate in RATES:
        own = _estimates(points, rate, level, method)
        methods += [each.limits.method for each in own]
        cautious = _estimates(points, rate, cautious_level, method)
        ratios = np.array([_ratio(each, cautious[reference], shares_clusters) for each in cautious])
        ratios[reference, 1:] = ratios[reference, 0]
        values = np.array([(each.value, each.limits.low, each.limits.high) for each in own])
        for name, estimates in ((rate, values), (f"{rate}_ratio", ratios)):
            columns |= dict(zip((name, f"{name}_low", f"{name}_high"), estimates.T, strict=True))
    table = keyed_table(grouping.names, grouping.keys, columns)
    return GroupRates(table, reference, level, tuple(dict.fromkeys(methods)), shares_clusters)


def _sizes(tally: Tally) -> tuple[float, float]:
    """The rows and the positives. Under censoring they are counted, and not estimated."""
    if tally.censoring is None:
        return tally.positives.size + tally.negatives.size, tally.positives.size
    counts = tally.censoring.counts
    return counts.cases + counts.controls + counts.censored, counts.cases


def _estimates(
    points: Sequence[OperatingPoint | None], rate: str, level: float, method: RateMethod | None
) -> list[EstimatedProportion]:
    evidence = [None if point is None else point.origin.evidence for point in points]
    return [
        _NO_RATE if each is None else RateIntervals(each, None, level, method).proportion(*RATES[rate])
        for each in evidence
    ]


def _ratio(own: EstimatedProportion, reference: EstimatedProportion, is_correlated: bool) -> tuple[float, float, float]:
    if not reference.value > 0:
        return math.nan, math.nan, math.nan
    if own.limits.reason or reference.limits.reason:
        return own.value / reference.value, math.nan, math.nan
    return own.value / reference.value, *ratio_limits(own.interval, reference.interval, -1.0 if is_correlated else 0.0)


def _shares_clusters(sample: Sample) -> bool:
    clusters, grouping = sample.design.clusters, sample.grouping
    if clusters is None or grouping is None:
        return False
    return bool(clusters_in_groups(clusters, grouping.codes, grouping.size).sum() > np.unique(clusters).size)
