"""The gains table: capture, lift, KS and likelihood ratios by ranges of scores.

A range is given by its end, the operating point that flags through it.
"""

from itertools import pairwise

import numpy as np

from aurocs._base.types import Array, Floats, Ints
from aurocs._stats.areas.points import ROUNDING, all_counts, running
from aurocs._stats.tally import rates
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.evidence import Evidence
from aurocs._stats.uncertainty.rate_intervals import RateIntervals, is_proportion


def bin_ends(flagged: Array, bins: int) -> Ints:
    """The first point at or past each of `bins` even shares of a running total. No tie is split."""
    total = flagged[-1].item()
    if flagged.dtype.kind == "f":
        targets = [total * (share / bins) * (1 - ROUNDING) for share in range(1, bins)]
    else:
        targets = [-(-share * total // bins) for share in range(1, bins)]
    return np.unique(np.append(np.searchsorted(flagged, np.array(targets, flagged.dtype)), flagged.size - 1))


def even_ends(tally: Tally, bins: int) -> Ints:
    """The ends of bins that hold about as many cases each."""
    positives, negatives = tally.sides
    if tally.weighted or tally.set_prevalence is not None:
        prevalence, rest = tally.class_shares
        sizes = positives.masses * (prevalence / positives.total) + negatives.masses * (rest / negatives.total)
    else:
        sizes = positives.masses + negatives.masses
    return bin_ends(running(sizes), bins)


def gains(tally: Tally, ends: Ints, confidence_level: float) -> dict[str, Array]:
    """The table's columns. An end that repeats the last is an empty bin."""
    distinct, cells = np.unique(ends, return_inverse=True)
    tally = tally.pooled(np.append(0, distinct[:-1]))
    ends = cells + 1
    counts = rates.Counts(*(cell[ends] for cell in all_counts(tally)))
    events, others = np.diff(counts.tp, prepend=0), np.diff(counts.fp, prepend=0)
    positive_rate = rates.divide(events, events + others)
    in_bins = [Evidence.of_range(tally, start, end) for start, end in pairwise([0, *ends.tolist()])]
    rate_low, rate_high = _limits(in_bins, "ppv", tally.set_prevalence, confidence_level)
    ratio_low, ratio_high = _limits(in_bins, "lr_positive", None, confidence_level)
    return {
        "rows": events + others,
        "positives": events,
        "negatives": others,
        "positive_rate": positive_rate,
        "flag_rate": rates.flag_rate(counts),
        "capture": rates.tpr(counts),
        "lift": rates.divide(positive_rate, tally.class_shares[0]),
        "cumulative_lift": rates.RATES["lift"](counts),
        "ks": rates.youden(counts),
        "positive_rate_low": rate_low,
        "positive_rate_high": rate_high,
        "likelihood_ratio": np.array([rates.RATES["lr_positive"](rates.Counts(*each.shares)) for each in in_bins]),
        "likelihood_ratio_low": ratio_low,
        "likelihood_ratio_high": ratio_high,
    }


def _limits(in_bins: list[Evidence], rate: str, prevalence: float | None, level: float) -> tuple[Floats, Floats]:
    """A bin's rates are those of a test that flags that bin alone."""
    # The safest bins hold a case or two, where Wilson's own lower limit is too high.
    method = "wilson_brown" if is_proportion(rate, prevalence) else None
    limits = [RateIntervals(evidence, prevalence, level, method).limits(rate) for evidence in in_bins]
    return np.array([each.low for each in limits]), np.array([each.high for each in limits])
