"""The headline numbers of many tallies, as the columns of one table."""

import math
from collections.abc import Sequence

import numpy as np

from aurocs._base.results import no_estimate
from aurocs._base.table import column_of
from aurocs._base.types import Array, Flags, Ints
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.areas.points import ks
from aurocs._stats.streaming.slices import NO_AUC, Headline, SideSums, Slice, combine_slices
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance, check_method, limits, method_name
from aurocs._stats.uncertainty.curve_metrics import CurveMetric

_FEWEST_ROWS = 10**6  # under which the whole tally is as quick


def summarise(tally: Tally) -> Headline:
    sizes = _sizes_of(tally)
    return sizes._replace(ks=ks(tally), auc_variance=AUCVariance.of(tally)) if tally.has_both_classes else sizes


def _sizes_of(tally: Tally) -> Headline:
    return Headline(tally.positives.size, tally.negatives.size, math.nan, NO_AUC, tally.censoring)


def reason(headline: Headline) -> str | None:
    """Why there is no AUC."""
    if headline.positives and headline.negatives:
        return None
    if headline.censoring is not None and headline.censoring.steps.size and not headline.censoring.is_reached:
        return "nobody followed to the horizon"
    if headline.positives:
        return "no negatives"
    return "no positives" if headline.negatives else "no rows"


def columns(headlines: Sequence[Headline], confidence_level: float, method: str | None) -> dict[str, Array]:
    check_method(method)
    bounds = np.full((len(headlines), 2), np.nan)
    methods = np.full(len(headlines), "", object)
    for row, headline in enumerate(headlines):
        if not reason(headline):
            bounds[row] = limits(headline.auc_variance, confidence_level, method)
            methods[row] = method_name(headline.auc_variance, method)

    aucs = np.array([headline.auc_variance.auc for headline in headlines])
    table = {
        **_size_columns(headlines),
        "auc": aucs,
        "low": bounds[:, 0],
        "high": bounds[:, 1],
        "standard_error": np.sqrt([headline.auc_variance.variance for headline in headlines]),
        "gini": 2 * aucs - 1,
        "ks": np.array([headline.ks for headline in headlines]),
        "method": methods,
        "reason": np.array([reason(headline) or "" for headline in headlines], object),
    }
    return table | _censoring_columns(headlines)


def metric_columns(
    tallies: Sequence[Tally], metric: CurveMetric, confidence_level: float, known: Sequence[Headline] | None = None
) -> dict[str, Array]:
    """A row for each tally, with any metric and its interval. Only the AUC has the Gini and the KS beside it."""
    if metric.name == "auc":
        summaries = known or [summarise(tally) for tally in tallies]
        return columns(summaries, confidence_level, metric.options.get("method"))
    sizes = [_sizes_of(tally) for tally in tallies]
    estimates = [
        metric.intervals(tally)(confidence_level) if tally.has_both_classes else no_estimate(reason(size))
        for tally, size in zip(tallies, sizes, strict=True)
    ]
    fields = {metric.name: "value", "low": "low", "high": "high", "standard_error": "standard_error"}
    table = {
        **_size_columns(sizes),
        **{column: np.array([getattr(each, field) for each in estimates]) for column, field in fields.items()},
        "method": np.array([each.method for each in estimates], object),
        "reason": np.array([each.reason or "" for each in estimates], object),
    }
    return table | _censoring_columns(sizes)


def _size_columns(headlines: Sequence[Headline]) -> dict[str, Array]:
    positives = column_of(headline.positives for headline in headlines)
    negatives = column_of(headline.negatives for headline in headlines)
    return {"positives": positives, "negatives": negatives, "prevalence": divide(positives, positives + negatives)}


def _censoring_columns(headlines: Sequence[Headline]) -> dict[str, Array]:
    """The rows as they were counted, since `positives` and `negatives` are then weighted estimates."""
    samples = [headline.censoring for headline in headlines if headline.censoring is not None]
    if not samples:
        return {}
    counted = {
        name: np.array([getattr(sample.counts, name) for sample in samples])
        for name in ("cases", "controls", "competing", "censored")
    }
    return {"prevalence": np.array([sample.incidence for sample in samples]), **counted}


def headline_of_rows(positive: Flags, scores: Scores) -> Headline:
    """For rows of both classes, with no weights or counts.

    Many are taken one range of scores at a time, since their tally would take three times their memory.
    """
    if positive.size < _FEWEST_ROWS:
        return summarise(tally_rows(positive, scores, Design()))
    all_positives = int(np.count_nonzero(positive))
    totals = float(all_positives), float(positive.size - all_positives)
    pairs = totals[0] * totals[1]

    def summarise_range(positives: Ints, negatives: Ints, _before: tuple[int, int]) -> Slice:
        concordant, tied = kernel_for(positives).count_cell_pairs(positives, negatives)
        p, n = int(positives.sum()), int(negatives.sum())
        discordant = p * n - concordant - tied
        lowest_gap, highest_gap = kernel_for(positives).gap_range(positives, negatives, totals)
        return Slice(
            concordant,
            tied,
            discordant,
            highest_gap=highest_gap / pairs,
            lowest_gap=lowest_gap / pairs,
            positives=_side(positives, negatives, p, discordant + tied / 2),
            negatives=_side(negatives, positives, n, concordant + tied / 2),
        )

    kernel = kernel_for(scores.values)
    return combine_slices(
        kernel.summarise_ranges(scores.values, positive, scores.direction == "higher", summarise_range)
    )


def _side(own: Ints, other: Ints, cases: int, sum_ahead: float) -> SideSums:
    mean = sum_ahead / (cases or 1)
    return SideSums(cases, cases, cases, mean, kernel_for(own).scatter(own, other, 2 * mean) / 4)
