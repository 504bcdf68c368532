"""A curve's tables of thresholds."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from aurocs._analysis.thresholds.confusion import shown_cells
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import LIMITS, number, proportion, whole, within_limit
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword, Message, Option
from aurocs._base.results import plain
from aurocs._base.table import Table, column_of, table_of
from aurocs._base.thresholds import Brackets
from aurocs._base.types import Array, Ints
from aurocs._inputs.column import python_value
from aurocs._stats.areas import pairs
from aurocs._stats.areas.points import all_counts, local_slopes, slopes
from aurocs._stats.decisions.gains import censored_gains, even_ends, gains
from aurocs._stats.decisions.net_benefit import DecisionCurve
from aurocs._stats.tally import rates
from aurocs._stats.tally.lookup import grid

_TOLERATED_AREA_GAP = 0.01
_ROUND_RISKS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
_MOST_RISKS = 6


def threshold_table(named: NamedTally, thresholds: Iterable[Hashable] | None, step: float | None) -> Table:
    counts = shown_cells(named.tally, all_counts(named.tally))
    if thresholds is None and step is None:
        brackets = named.brackets(np.arange(named.tally.scores.size + 1))
        return _table(named.thresholds(), counts, local_slopes(named.tally), brackets)
    chosen = _chosen(named, thresholds, step)
    points = named.points([python_value(threshold) for threshold in chosen], "thresholds")
    counts = rates.Counts(*(cell[points] for cell in counts))
    strictest_first = np.argsort(points, kind="stable")
    if step is not None:
        _check_grid(named, counts, strictest_first, step)
        if named.tally.direction == "higher":  # also among the grid's rows that flag the same cases
            strictest_first = np.arange(points.size)[::-1]
    slope = np.empty(points.size)
    slope[strictest_first] = slopes(rates.fpr(counts)[strictest_first], rates.tpr(counts)[strictest_first])
    return _table(chosen, counts, slope, named.brackets(points))


def _table(thresholds: Array, counts: rates.Counts, slope: Array, brackets: Brackets | None) -> Table:
    by_rate = {name: rate(counts) for name, rate in rates.RATES.items()}
    return Table({"threshold": thresholds, **counts._asdict(), **by_rate, "slope": slope}, _brackets=brackets)


def _chosen(named: NamedTally, thresholds: Iterable[Hashable] | None, step: float | None) -> Array:
    if step is None:
        return column_of(_listed(thresholds))
    if thresholds is not None:
        raise InputError("Give ", Option("thresholds"), " or ", Option("step"), ", not both.")
    if named.grades is not None:
        raise InputError(Option("step"), " makes a grid from 0 to 1, but these scores are grades. Leave it out.")
    return grid(step)


def _listed(thresholds: object) -> list[Any]:
    values = list(thresholds) if isinstance(thresholds, Iterable) and not isinstance(thresholds, str) else []
    if not values:
        raise InputError(Option("thresholds"), f" is {thresholds!r}. Give a list of one or more.")
    within_limit("grid points", len(values), "Give fewer thresholds.")
    return values


def _check_grid(named: NamedTally, counts: rates.Counts, order: Ints, step: float) -> None:
    fpr, tpr = (np.concatenate([[0], rate(counts)[order], [1]]) for rate in (rates.fpr, rates.tpr))
    area = float(np.trapezoid(tpr, fpr))
    auc = pairs.auc(named.tally)
    if abs(area - auc) > _TOLERATED_AREA_GAP:
        warn(
            f"A grid from 0 to 1 in steps of {step:g} does not separate these scores: its area is {area:.4f}, "
            f"but the exact AUC is {auc:.4f}.",
            ADVICE,
            " Leave out ",
            Keyword("step"),
            " for a row at every observed score.",
        )


class ScoreBins(NamedTuple):
    """Bins of scores, the most suspect first."""

    ends: Ints  # the operating point that flags through each
    thresholds: Array  # and its threshold


def ranges_of(named: NamedTally, bins: int | Iterable[Hashable]) -> ScoreBins:
    """From a number of bins, or from the edges between them."""
    if isinstance(bins, str) or not isinstance(bins, Iterable):
        ends = even_ends(named.tally, whole("bins", bins, 1, LIMITS["bins"]))
        return ScoreBins(ends, named.thresholds(ends))
    edges = _checked_edges(named, bins)
    points = named.points(edges)
    # Edges outside the scores' range would only add empty bins at the ends.
    cells = named.tally.scores.size
    kept = slice(np.count_nonzero(points == 0), np.count_nonzero(points < cells) + 1)
    ends = np.append(points, cells)[kept]
    thresholds = named.thresholds(ends)
    thresholds[: len(edges[kept])] = edges[kept]
    return ScoreBins(ends, thresholds)


def _checked_edges(named: NamedTally, given: Iterable[Hashable]) -> list[Any]:
    edges = plain(list(given))
    if not edges:
        raise InputError(Option("bins"), " is empty. Give a number of bins, or the edges between them.")
    within_limit("bins", len(edges), "Give fewer edges.")
    named.points(edges, "bins")  # refuses what is no threshold of this curve
    edges = named.strictest_first(edges)
    for edge, following in pairwise(edges):
        if edge == following:
            raise InputError(Option("bins"), f" has the edge {edge!r} twice. Give each once.")
    return edges


def gains_table(named: NamedTally, bins: int | Iterable[Hashable], confidence_level: float) -> Table:
    counted = named.counted()
    ends, thresholds = ranges_of(counted, bins)
    level = proportion("confidence_level", confidence_level)
    if counted.tally is named.tally:
        columns = gains(named.tally, ends, level)
    else:
        columns = censored_gains(named.tally, counted.tally, ends, level)
    return Table(
        {"bin": np.arange(1, ends.size + 1), "threshold": thresholds, **columns}, _brackets=counted.brackets(ends)
    )


def net_benefit_table(named: NamedTally, thresholds: Iterable[float] | None, confidence_level: float) -> Table:
    named.require_probabilities("Net benefit")
    if thresholds is None:
        risks = grid(0.01)[:-1]
    else:
        risks = np.array([number(Message("A threshold"), risk, 0, 1) for risk in _listed(thresholds)])
    if (risks == 1).any():
        raise InputError("Net benefit is undefined at a threshold of 1. Give thresholds from 0 to under 1.")
    curve = DecisionCurve(named.tally, risks)
    return table_of(**curve.columns(proportion("confidence_level", confidence_level)))


def useful_risks(named: NamedTally, confidence_level: float) -> list[tuple[float, float]]:
    """The ranges of risk thresholds, from 1% to 99%, at which the score is shown to beat treating all and none."""
    named.require_probabilities("Net benefit")
    return DecisionCurve(named.tally, grid(0.01)[1:-1]).supported_ranges(confidence_level)


def round_risks(scores: Iterable[NamedTally]) -> list[float]:
    """A few round risk thresholds, up to the highest that any of the scores reaches."""
    highest = max(float(named.counted().tally.scores[0]) for named in scores)
    return [risk for risk in _ROUND_RISKS if risk <= highest][-_MOST_RISKS:] or [_ROUND_RISKS[0]]
