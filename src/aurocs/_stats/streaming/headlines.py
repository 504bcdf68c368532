"""The headline numbers of many tallies, as the columns of one table."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from aurocs._base.errors import warn
from aurocs._base.messages import Phrase
from aurocs._base.table import column_of
from aurocs._base.types import Array
from aurocs._stats.areas import points as curve
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import USE_SCORE, AUCVariance, caution, checked_method, limits

_UNDEFINED = AUCVariance(math.nan, math.nan, math.nan, math.nan)


def summarise(tally: Tally) -> Headline:
    sizes = tally.positives.size, tally.negatives.size
    if not tally.has_both_classes:
        return Headline(*sizes, math.nan, _UNDEFINED)
    return Headline(*sizes, curve.ks(tally), AUCVariance.of(tally))


def reason(summary: Headline) -> str | None:
    """Why there is no AUC."""
    if summary.positives and summary.negatives:
        return None
    return "no negatives" if summary.positives else "no positives" if summary.negatives else "no rows"


def columns(summaries: Sequence[Headline], confidence_level: float, method: str | None, noun: str) -> dict[str, Any]:
    """With one warning for all the rows whose interval is doubtful."""
    name, reasons = checked_method(method), [reason(each) for each in summaries]
    spreads = [each.auc_variance for each in summaries]
    bounds = [
        (math.nan,) * 2 if why else limits(each, confidence_level, name)
        for each, why in zip(spreads, reasons, strict=True)
    ]
    doubts = [None if why else caution(each, method) for each, why in zip(spreads, reasons, strict=True)]
    doubtful = [doubt for doubt in doubts if doubt]
    if doubtful and len(summaries) == 1:
        warn(doubtful[0])
    elif doubtful:
        warn(
            f"The interval is too narrow or missing in {len(doubtful):,} of {len(summaries):,} {noun}, which "
            "are too small for this method",
            Phrase("see_small_sample", " (see small_sample)"),
            ". ",
            USE_SCORE,
        )
    positives, negatives = (column_of(each[side] for each in summaries) for side in range(2))
    aucs, variances = np.array(spreads).T[:2]
    low: Array
    low, high = np.array(bounds).T
    return {
        "positives": positives,
        "negatives": negatives,
        "prevalence": divide(positives, positives + negatives),
        "auc": aucs,
        "low": low,
        "high": high,
        "standard_error": np.sqrt(variances),
        "gini": 2 * aucs - 1,
        "ks": np.array([each.ks for each in summaries]),
        "small_sample": np.array([not why and each.is_small for each, why in zip(spreads, reasons, strict=True)]),
        "reason": np.array([why or "" for why in reasons], object),
    }
