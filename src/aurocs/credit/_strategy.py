"""Cut-offs by the share of applicants that they approve. Those who are flagged are declined."""

from collections.abc import Sequence

import numpy as np

from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._stats.areas.points import all_counts
from aurocs._stats.tally import rates


def approval_rate(point: OperatingPoint) -> float:
    return 1 - point.flag_rate


def nearest_cutoffs(curve: ROC, approval_rates: Sequence[float]) -> list[OperatingPoint]:
    """The cut-off nearest to each of these rates, each once. No tie is split."""
    approved = 1 - rates.flag_rate(all_counts(tally_of(curve)))
    points = dict.fromkeys(int(np.abs(approved - wanted).argmin()) for wanted in approval_rates)
    return [named_tally_of(curve).at_point(point) for point in points]


def matched_cutoffs(first: ROC, second: ROC, wanted: float) -> tuple[OperatingPoint, OperatingPoint]:
    """Two models' cut-offs at one approval rate near this one, as closely as their ties allow."""
    (theirs,) = nearest_cutoffs(second, [wanted])
    (ours,) = nearest_cutoffs(first, [approval_rate(theirs)])
    return ours, theirs
