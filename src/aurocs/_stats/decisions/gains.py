"""The gains table: capture, lift, KS and likelihood ratios by ranges of scores.

A range is given by its end, the operating point that flags through it.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from aurocs._base.types import Array, Flags, Ints
from aurocs._stats.areas.points import ROUNDING, all_counts, focused, running
from aurocs._stats.tally import rates
from aurocs._stats.tally.build import sum_by_cell
from aurocs._stats.tally.censoring import NOT_FOLLOWED, Censoring
from aurocs._stats.tally.lookup import points_at
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.evidence import Evidence
from aurocs._stats.uncertainty.rate_intervals import Limits, RateIntervals, undefined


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
    tally, own_points = focused(tally, tally.class_shares, np.arange(1, bins) / bins)
    positives, negatives = tally.sides
    if tally.weighted or tally.set_prevalence is not None:
        prevalence, rest = tally.class_shares
        sizes = positives.masses * (prevalence / positives.total) + negatives.masses * (rest / negatives.total)
    else:
        sizes = positives.masses + negatives.masses
    return own_points[bin_ends(running(sizes), bins)]


def gains(tally: Tally, ends: Ints, confidence_level: float) -> dict[str, Array]:
    """The table's columns. An end that repeats the last is an empty bin, and so is a first end of 0."""
    distinct = np.unique(np.append(0, ends))
    tally, ends = tally.pooled(distinct[:-1]), np.searchsorted(distinct, ends)
    counts = rates.Counts(*(cell[ends] for cell in all_counts(tally)))
    events, others = np.diff(counts.tp, prepend=0), np.diff(counts.fp, prepend=0)
    positive_rate = rates.divide(events, events + others)
    in_bins = [Evidence.of_range(tally, start, end) for start, end in pairwise([0, *ends.tolist()])]
    of_rates = [_limits(evidence, "ppv", tally.set_prevalence, confidence_level) for evidence in in_bins]
    of_ratios = [_limits(evidence, "lr_positive", None, confidence_level) for evidence in in_bins]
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
        **_limit_columns("positive_rate", of_rates),
        "likelihood_ratio": np.array([rates.RATES["lr_positive"](rates.Counts(*each.shares)) for each in in_bins]),
        **_limit_columns("likelihood_ratio", of_ratios),
        "reason": _reasons(of_rates),
    }


def censored_gains(tally: Tally, everyone: Tally, ends: Ints, confidence_level: float) -> dict[str, Array]:
    """For bins of `everyone`, the `counted_rows`. Each holds its real rows, and has the risk that they alone give.

    Capture, KS and the likelihood ratio are the curve's own, so they rest on its censoring weights.
    """
    censoring = tally.censoring
    assert censoring is not None
    assert everyone.rows is not None
    known_ends = points_at(tally, everyone.scores[ends - 1])
    known_ends[ends == everyone.scores.size] = tally.scores.size
    bins = np.searchsorted(ends, everyone.rows.cells, side="right")
    masses = censoring.design.masses(bins.size)

    def counted(members: Flags | slice) -> Array:
        sums = sum_by_cell(bins[members], masses[members], ends.size)
        return sums if censoring.unit == 1 else sums * censoring.unit

    risks, limits = zip(
        *(_own_risk(censoring, bins == each, confidence_level) for each in range(ends.size)), strict=True
    )
    risks_so_far = [_own_risk(censoring, bins <= each, confidence_level)[0] for each in range(ends.size)]
    rows = counted(slice(None))
    weighted = gains(tally, known_ends, confidence_level)
    return weighted | {
        "rows": rows,
        "positives": counted(censoring.cases),
        "negatives": counted(censoring.controls),
        "positive_rate": np.array(risks),
        "flag_rate": np.cumsum(rows) / rows.sum(),
        "lift": np.array(risks) / tally.class_shares[0],
        "cumulative_lift": np.array(risks_so_far) / tally.class_shares[0],
        **_limit_columns("positive_rate", limits),
        "reason": _reasons(limits),
        "censored": counted(censoring.weights() == 0),
    }


def _own_risk(censoring: Censoring, rows: Flags, confidence_level: float) -> tuple[float, Limits]:
    own = censoring.within(rows)
    if own is None:
        return math.nan, undefined(NOT_FOLLOWED)
    evidence = Evidence.of_own_censoring(own)
    return float(rates.ppv(evidence.counts)), _limits(evidence, "ppv", None, confidence_level)


def _limits(evidence: Evidence, rate: str, prevalence: float | None, confidence_level: float) -> Limits:
    """A bin's rates are those of a test that flags that bin alone."""
    return RateIntervals(evidence, prevalence, confidence_level, None).limits(rate)


def _limit_columns(name: str, limits: Sequence[Limits]) -> dict[str, Array]:
    return {
        f"{name}_low": np.array([each.low for each in limits]),
        f"{name}_high": np.array([each.high for each in limits]),
        f"{name}_method": np.array([each.method for each in limits], object),
    }


def _reasons(limits: Sequence[Limits]) -> Array:
    return np.array([each.reason or "" for each in limits], object)
