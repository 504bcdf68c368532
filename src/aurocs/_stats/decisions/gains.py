"""The gains table: capture, lift and KS by bins of about equal size."""

import numpy as np

from aurocs._base.types import Array, Ints
from aurocs._stats.areas.points import ROUNDING, all_counts, running
from aurocs._stats.tally import rates
from aurocs._stats.tally.tally import Tally


def bin_ends(flagged: Array, bins: int) -> Ints:
    """The first point at or past each of `bins` even shares of a running total. No tie is split."""
    total = flagged[-1].item()
    if flagged.dtype.kind == "f":
        targets = [total * (share / bins) * (1 - ROUNDING) for share in range(1, bins)]
    else:
        targets = [-(-share * total // bins) for share in range(1, bins)]
    return np.unique(np.append(np.searchsorted(flagged, np.array(targets, flagged.dtype)), flagged.size - 1))


def gains(tally: Tally, bins: int) -> tuple[Ints, dict[str, Array]]:
    """The operating point that ends each bin, and the table's columns."""
    positives, negatives = tally.sides
    if tally.weighted or tally.set_prevalence is not None:
        prevalence, rest = tally.class_shares
        sizes = positives.masses * (prevalence / positives.total) + negatives.masses * (rest / negatives.total)
    else:
        sizes = positives.masses + negatives.masses
    ends = bin_ends(running(sizes), bins)
    counts = rates.Counts(*(cell[1:] for cell in all_counts(tally.pooled(np.append(0, ends[:-1])))))
    events, others = np.diff(counts.tp, prepend=0), np.diff(counts.fp, prepend=0)
    positive_rate = rates.divide(events, events + others)
    return ends, {
        "rows": events + others,
        "positives": events,
        "negatives": others,
        "positive_rate": positive_rate,
        "flag_rate": rates.flag_rate(counts),
        "capture": rates.tpr(counts),
        "lift": rates.divide(positive_rate, tally.class_shares[0]),
        "cumulative_lift": rates.RATES["lift"](counts),
        "ks": rates.youden(counts),
    }
