"""How much one characteristic says about default."""

from collections.abc import Hashable, Iterable

import numpy as np

from aurocs._base.checks import checked_floor
from aurocs._base.errors import InputError
from aurocs._base.table import Table, column_of
from aurocs._base.types import Array, ColumnLike, Direction, Labels, Missing, TableLike
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.read import read_sample
from aurocs._inputs.scores import checked_direction, checked_order
from aurocs._stats.decisions.information import ClassesByBin, classes_by_bin
from aurocs._stats.tally.rates import divide
from aurocs.credit._binned import BinsLike, SumOverBins, checked_bins


class InformationValue(SumOverBins):
    """A characteristic's information value: a float that also knows its bins.

    Its `table` has the columns `bin`, `rows`, `positives`, `negatives`, `positive_rate`, each class's share in
    the bin as `positive_share` and `negative_share`, `weight_of_evidence`, the bin's `contribution`, and
    whether it is `one_sided`: held by one class only.
    """

    __slots__ = ()


def information_value(
    labels: ColumnLike,
    values: ColumnLike,
    *,
    bins: BinsLike = 10,
    floor: float | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
) -> InformationValue:
    """Measure how well a characteristic separates the classes, with each bin's weight of evidence.

    A bin's weight of evidence is the logarithm of its share of the negatives over its share of the positives, so
    it is above 0 where defaults are rare.

    Parameters
    ----------
    labels : column
        Whether each case defaulted.
    values : column
        Numbers, text or a categorical. Each text or category is a bin, and
        missing values are one more, named "(missing)".
    bins : int or list of float, default 10
        As for `psi`, with the numbers cut on all rows.
    floor : float, optional
        The share that a bin counts as in a class that has nobody in it. By default, that of half a case.
    data, positive, negative
        As for `aurocs.roc`.
    direction : {"higher", "lower"}, default "higher"
        The end of the scale at which the table starts. The value does not depend on it.
    order : list, optional
        For text, the grades from the lowest to the highest. Without it, text is listed in sorted order.
    weights, counts, clusters
        As for `aurocs.roc`.
    missing : {"raise", "omit"}, default "raise"
        For gaps in any column but `values`.

    Returns
    -------
    InformationValue
        A float of 0 or more, with a `table` of its bins.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If the rows are malformed, text has over 10,000 values, or edges are given for text.

    References
    ----------
    Siddiqi (2006).

    Examples
    --------
    >>> homes = ["own", "own", "rent", "rent", None, None]
    >>> result = information_value([0, 1, 0, 1, 0, 1], homes, counts=[570, 30, 270, 30, 60, 40])
    >>> result
    <InformationValue 0.8463 over 3 bins>
    >>> result.table()["weight_of_evidence"].round(3).tolist()
    [0.747, 0.0, -1.792]
    """
    cutting = checked_bins(bins)
    floor = checked_floor(floor)
    checked_direction(direction)
    if values is None:
        raise InputError("values is None. Give a column of numbers or text.")
    options = RowOptions.of_call(locals())
    order = None if order is None else checked_order(order)
    sample = read_sample(labels, [], options, [OtherColumn("values", values, may_be_missing=True, known=order or ())])
    sample.require_both_classes()
    column = sample.others["values"][0].with_categories_as_levels()
    classes = classes_by_bin(column, sample.positive, sample.design, cutting, order)
    is_ranked = order is not None or column.levels is None or column.ordered
    table = _table(classes, floor, from_the_top=is_ranked and direction == "higher")
    return InformationValue(table, sum(sample.omitted), floor)


def _table(classes: ClassesByBin, floor: float | None, *, from_the_top: bool) -> Table:
    evidence = classes.evidence(floor)
    rows = classes.positives + classes.negatives
    columns: dict[str, Array] = {
        "bin": column_of(classes.names),
        "rows": rows,
        "positives": classes.positives,
        "negatives": classes.negatives,
        "positive_rate": divide(classes.positives, rows),
        "positive_share": evidence.first_shares,
        "negative_share": evidence.second_shares,
        "weight_of_evidence": evidence.log_ratios,
        "contribution": evidence.contributions,
        "one_sided": evidence.is_one_sided,
    }
    places = np.arange(rows.size)
    if from_the_top:
        ranked = places[:-1] if classes.has_missing else places
        places = np.append(ranked[::-1], places[ranked.size :])
    return Table({name: column[places] for name, column in columns.items()}, _keys=("bin",))
