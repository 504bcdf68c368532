"""A model's volume, defaults, ranking and stability, period by period."""

from collections.abc import Iterable
from typing import Any

from aurocs._analysis.curve.roc import ROC, named_tally_of, require_curve
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.types import ColumnLike, Direction, Missing, TableLike
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import RowOptions
from aurocs.credit._limits import LimitsLike
from aurocs.credit._monitoring import Monitoring, MonitoringBasis
from aurocs.credit._options import BinsLike, checked_bins
from aurocs.credit._pds import PDsLike
from aurocs.credit._period_table import tabulate_periods
from aurocs.credit._periods import read_periods
from aurocs.credit._populations import Baseline, read_population, require_one_scale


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
    basis = MonitoringBasis.checked(
        baseline.auc if initial_auc is None else initial_auc, limits, floor, confidence_level, method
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
    return tabulate_periods(periods, reference, basis)
