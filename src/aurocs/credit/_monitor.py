"""A model's volume, defaults, ranking and stability, period by period."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from aurocs._analysis.curve.roc import ROC, named_tally_of, require_curve
from aurocs._analysis.groups.keyed import keyed_table
from aurocs._base.checks import number, proportion
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword, Option
from aurocs._base.table import column_of, key_columns
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Direction, Floats, Missing, TableLike
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import RowOptions
from aurocs._stats.decisions.backtests import auc_drop, jeffreys
from aurocs._stats.decisions.binning import divergence
from aurocs._stats.streaming import headlines
from aurocs._stats.tally.rates import divide
from aurocs._stats.uncertainty.auc_inference import checked_method
from aurocs.credit._binned import EMPTY_BIN_FIX
from aurocs.credit._limits import Limits, LimitsLike, worst
from aurocs.credit._monitoring import Monitoring, MonitoringBasis
from aurocs.credit._options import BinsLike, checked_bins, checked_floor
from aurocs.credit._pds import PDsLike
from aurocs.credit._periods import Periods, read_periods
from aurocs.credit._populations import Baseline, population_of, read_population, require_one_scale

_NEED_PDS = ("pd", "jeffreys_p_value")


def monitor(
    labels: ColumnLike | None,
    scores: ColumnLike,
    *,
    by: Any,
    baseline: ROC,
    pd: PDsLike | None = None,
    limits: LimitsLike | None = None,
    initial_auc: float | None = None,
    bins: BinsLike = 10,
    floor: float | None = None,
    data: TableLike | None = None,
    positive: Any = None,
    direction: Direction | None = None,
    order: Iterable[Any] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: AUCMethod | None = None,
) -> Monitoring:
    """Follow a model from period to period, against its baseline and your own limits.

    Parameters
    ----------
    labels : column or None
        Whether each obligor defaulted. Leave it missing in the periods whose outcomes are not in yet, or give
        None if none are. Those periods still get their volume, mean PD and PSI.
    scores : column
        The model's scores or grades.
    by : column, or list or mapping of columns
        Each row's period, and perhaps its segment too. Periods are listed in sorted order.
    baseline : ROC
        The model's curve on its development sample, which may have its own weights.
    pd : column, mapping or pandas Series, optional
        Each row's PD, or where the scores are grades each grade's.
    limits : mapping or path, optional
        For each limited column its "amber" and "red" values, as in ``{"psi": {"amber": 0.1, "red": 0.25}}``, or a
        TOML file of the same. A value that reaches a limit gets its light. Higher is worse for `defaults`,
        `default_rate`, `pd` and `psi`, and lower for the other numbers.
    initial_auc : float, optional
        The AUC in the model's documentation, to test against in place of the baseline's.
    bins, floor
        As for `psi`.
    data, positive
        As for `aurocs.roc`.
    direction, order : optional
        As for `aurocs.roc`. By default they are the baseline's.
    weights, counts, clusters
        As for `aurocs.roc`.
    missing : {"raise", "omit"}, default "raise"
        As for `aurocs.roc`. "omit" also allows a period in which only some labels are missing. Its volume and
        PSI then count all its rows, and the other columns those that have an outcome.
    confidence_level, method
        As for `aurocs.ROC.auc_interval`.

    Returns
    -------
    Monitoring
        A `Table` with a row for each period, which can `plot` its trends.

    Raises
    ------
    InputError
        If the rows or the limits are malformed, or the scores are not on the baseline's scale.

    Warns
    -----
    ROCWarning
        If a period is too small for DeLong's method, or has an empty bin and so an infinite PSI. Also if there
        are PDs with weights or clusters, under which the Jeffreys test does not hold and is NaN.

    References
    ----------
    European Central Bank (2019).

    Examples
    --------
    >>> from aurocs import roc_from_counts
    >>> developed = roc_from_counts([1, 2], positives=[20, 80], negatives=[580, 320])
    >>> book = {"year": [2024] * 4 + [2025] * 2, "grade": [1, 1, 2, 2, 1, 2],
    ...         "bad": [0, 1, 0, 1, None, None], "loans": [530, 20, 380, 70, 380, 620]}
    >>> table = monitor("bad", "grade", by="year", data=book, counts="loans", baseline=developed,
    ...                 pd={1: 0.03, 2: 0.2}, limits={"psi": {"amber": 0.1, "red": 0.25}})
    >>> table["auc"].round(3).tolist(), table["psi"].round(3).tolist(), table["light"].tolist()
    ([0.68, nan], [0.01, 0.197], ['green', 'amber'])
    """
    if by is None:
        raise InputError(Option("by"), " is None. Name the column of periods.")
    require_curve("baseline", baseline)
    floor = checked_floor(floor)
    basis = MonitoringBasis(
        initial_auc=baseline.auc if initial_auc is None else number("initial_auc", initial_auc, 0, 1),
        limits=Limits.checked(limits),
        confidence_level=proportion("confidence_level", confidence_level),
        method=checked_method(method),
    )
    population, _ = read_population(baseline, "baseline", missing)
    reference = Baseline(population, checked_bins(bins))
    model = ScoreArgument(
        scores,
        baseline.direction if direction is None else direction,
        named_tally_of(baseline).grades if order is None else order,
    )
    options = RowOptions(
        data=data, positive=positive, weights=weights, counts=counts, clusters=clusters, missing=missing, by=by
    )
    periods = read_periods(labels, model, pd, options)
    require_one_scale(baseline, periods.scores.direction, periods.scores.grades)
    if pd is None and (idle := [column for column in _NEED_PDS if column in basis.limits.by_column]):
        warn(f"The limit on {listing(idle)} was not applied, because it needs ", Keyword("pd"), ".")

    ranking = _ranking(periods, basis, method)
    measures = {
        **_defaults(periods, has_pds=pd is not None),
        **{name: ranking[name] for name in ("auc", "low", "high", "change_p_value")},
        "psi": _stability(periods, reference, floor),
    }
    columns = {
        **measures,
        **_lights(measures, basis.limits),
        "pending": column_of(period.pending.negatives.size for period in periods.periods),
        "omitted": _omitted(periods),
        "small_sample": ranking["small_sample"],
        "reason": ranking["reason"],
    }
    table = keyed_table(periods.grouping.names, periods.grouping.keys, columns)
    return Monitoring(dict(table), basis, _keys=key_columns(table))


def _defaults(periods: Periods, *, has_pds: bool) -> dict[str, Array]:
    defaults = column_of(period.observed.positives.size for period in periods.periods)
    observed = defaults + column_of(period.observed.negatives.size for period in periods.periods)
    pending = column_of(period.pending.negatives.size for period in periods.periods)
    pds = np.array([period.mean_pd for period in periods.periods])
    p_values = np.full(pds.size, np.nan)
    if has_pds and periods.design.weights is None and periods.design.clusters is None:
        p_values = jeffreys(observed, defaults, pds)
    elif has_pds:
        warn("The Jeffreys test takes unweighted, independent obligors, so it is NaN under weights or clusters.")
    return {
        "rows": observed + pending,
        "defaults": defaults if observed.all() else np.where(observed > 0, defaults, np.nan),
        "default_rate": divide(defaults, observed),
        "pd": pds,
        "jeffreys_p_value": p_values,
    }


def _ranking(periods: Periods, basis: MonitoringBasis, method: AUCMethod | None) -> dict[str, Array]:
    summaries = [headlines.summarise(period.observed) for period in periods.periods]
    columns = headlines.columns(summaries, basis.confidence_level, method, "periods")
    p_values = np.full(len(summaries), np.nan)
    for row, (period, summary) in enumerate(zip(periods.periods, summaries, strict=True)):
        if summary.auc_variance.variance > 0:
            _, p_values[row] = auc_drop(summary.auc_variance, basis.initial_auc)
        if period.pending.scores.size and not period.observed.scores.size:
            columns["reason"][row] = "no outcomes"
    return {**columns, "change_p_value": p_values}


def _stability(periods: Periods, reference: Baseline, floor: float | None) -> Floats:
    indexes = np.full(len(periods.periods), math.nan)
    for row, period in enumerate(periods.periods):
        everyone = period.everyone()
        if everyone is not None:
            paired = reference.pair(population_of(everyone, periods.scores.grades))
            indexes[row] = divergence(paired.baseline, paired.current, floor).contributions.sum()
    if (infinite := np.flatnonzero(np.isinf(indexes))).size:
        warn(
            f"The PSI is infinite in {periods.names(infinite)}, because a bin is empty there or in the baseline. ",
            EMPTY_BIN_FIX,
        )
    return indexes


def _lights(measures: dict[str, Array], limits: Limits) -> dict[str, Array]:
    lights = []
    breaches = []
    for row in range(measures["rows"].size):
        by_column = {name: limits.light(name, column[row]) for name, column in measures.items()}
        lights.append(worst(by_column.values()) or "")
        breaches.append(", ".join(name for name, light in by_column.items() if light in ("amber", "red")))
    return {"light": column_of(lights), "breaches": column_of(breaches)}


def _omitted(periods: Periods) -> Array:
    if periods.grouping.omitted is None:
        return np.zeros(len(periods.periods), np.int64)
    return column_of(map(sum, periods.grouping.omitted))
