"""An AUC for each user or query, and their mean."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from aurocs._analysis.groups.keyed import key_names
from aurocs._base.checks import one_of, proportion
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Option
from aurocs._base.results import Estimate, lazy
from aurocs._base.table import Table, as_html, row_count
from aurocs._base.text import plural
from aurocs._base.types import (
    ColumnLike,
    ColumnsLike,
    Direction,
    Flags,
    Floats,
    Ints,
    Label,
    Labels,
    Missing,
    TableLike,
)
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.periods import Period
from aurocs._inputs.read import read_sample
from aurocs._stats.areas.pairs import within_groups
from aurocs._stats.uncertainty.auc_inference import AUCVariance, warn_if_backwards
from aurocs._stats.uncertainty.group_mean import linked_groups, weighted_mean

GroupWeights: TypeAlias = Literal["equal", "rows", "positives", "pairs"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class GroupAUCs(Table):
    """A `Table` with a row for each group: its keys, `positives`, `negatives` and `auc`. `auc_by_group` makes one.

    A group with one class has NaN as its AUC.

    Attributes
    ----------
    omitted : int
        The cases that ``missing="omit"`` left out.
    """

    omitted: int
    _direction: Direction
    _linked: Ints | None  # under clusters, which groups are not independent of each other

    @lazy
    def undefined(self) -> int:
        """How many groups have no AUC, because they lack a class."""
        return int(np.count_nonzero(np.isnan(self["auc"])))

    def mean(self, weights: GroupWeights = "equal", *, confidence_level: float = 0.95) -> Estimate:
        """Average the AUCs of the groups that have one.

        Parameters
        ----------
        weights : {"equal", "rows", "positives", "pairs"}, default "equal"
            What a group counts for: 1, ``positives + negatives``, ``positives``, or ``positives * negatives``.
            The last gives the AUC of all the pairs that lie within a group.
        confidence_level : float, default 0.95

        Returns
        -------
        Estimate
            Its interval takes the groups as a sample of users or queries, and groups that share a cluster count as
            one draw. It is Student's ("t"), or with few groups or a mean near 1, Wilson's with Student's quantile
            ("wilson_t").

        Raises
        ------
        UndefinedROCError
            If no group has both classes.

        Warns
        -----
        ROCWarning
            If the score ranks backwards.

        References
        ----------
        Kish (1965).
        """
        level = proportion("confidence_level", confidence_level)
        one_of("weights", weights, get_args(GroupWeights))
        defined = ~np.isnan(self["auc"])
        if not defined.any():
            raise UndefinedROCError(
                f"None of the {plural(defined.size, 'group')} has both classes, so there is no AUC to average. Check ",
                Option("by"),
                ".",
            )
        linked = None if self._linked is None else self._linked[defined]
        mean = weighted_mean(self["auc"][defined], self._group_weights(weights, defined), linked)
        low, high = mean.limits(level)
        if high < 0.5:
            sample = AUCVariance(mean.value, mean.variance, mean.effective_units, mean.effective_units)
            warn_if_backwards(sample, "the mean group", self._direction)
        reason = None
        if math.isnan(low):
            reason = "an interval needs two groups that have an AUC"
            reason += "" if linked is None else " and that no chain of clusters joins"
        return Estimate(
            value=mean.value,
            low=low,
            high=high,
            standard_error=math.sqrt(mean.variance),
            confidence_level=level,
            method="t" if mean.is_ordinary else "wilson_t",
            reason=reason,
        )

    def _group_weights(self, weights: GroupWeights, defined: Flags) -> Floats:
        if weights == "equal":
            return np.ones(np.count_nonzero(defined))
        positives, negatives = (self[name][defined].astype(np.float64) for name in ("positives", "negatives"))
        if weights == "rows":
            return positives + negatives
        if weights == "positives":
            return positives
        pairs: Floats = (positives / positives.max()) * (negatives / negatives.max())  # scaled, so as not to overflow
        return pairs

    def to_dict(self) -> dict[str, Any]:
        """Give the table as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list, then `undefined` and `omitted`.
        """
        return {**super().to_dict(), "undefined": self.undefined, "omitted": self.omitted}

    def _summary(self) -> str:
        summary = f"AUCs of {plural(row_count(self), 'group')}, {self.undefined:,} undefined"
        if self.omitted:
            summary += f"; {plural(self.omitted, 'row')} omitted"
        return summary

    def __repr__(self) -> str:
        return f"{self._summary()}\n{super().__repr__()}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self)


def auc_by_group(
    labels: ColumnLike,
    scores: ColumnLike,
    *,
    by: ColumnsLike,
    period: Period | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    ignore: Label | None = None,
    flatten: bool = False,
) -> GroupAUCs:
    """Give the AUC within each user, query or other group, of which there may be millions.

    Unlike `roc_by_group` it keeps no curves, and gives no interval for a single group.

    Parameters
    ----------
    labels, scores : list, array, series or tensor of shape (n,)
        Each case's true class, and its score. The rows may be in any order.
    by, period
        As for `roc_by_group`.
    data, positive, negative, direction, order, weights, counts, clusters, missing, ignore, flatten
        As for `roc`. Clusters change only the interval of `GroupAUCs.mean`.

    Returns
    -------
    GroupAUCs
        In the order of the keys.

    Raises
    ------
    UndefinedROCError
        If all the rows together hold only one class.
    InputError
        For any input that `roc` calls malformed.

    Examples
    --------
    >>> clicked = [0, 1, 1, 0, 1, 0, 0]
    >>> aucs = auc_by_group(clicked, [1, 2, 3, 4, 6, 5, 7], by={"user": [7, 7, 8, 8, 8, 8, 9]})
    >>> aucs
    AUCs of 3 groups, 1 undefined
    user  positives  negatives     auc
       7          1          1  1.0000
       8          2          2  0.5000
       9          0          1     NaN
    >>> aucs["auc"].tolist()
    [1.0, 0.5, nan]
    """
    if by is None:
        raise InputError(Option("by"), " is None. Name the column to group by, or use roc_auc().")
    options = replace(RowOptions.of_call(locals()), limits_groups=False)
    sample = read_sample(labels, [ScoreArgument(scores, direction, order)], options)
    sample.require_both_classes()
    grouping, design = sample.grouping, sample.design
    assert grouping is not None
    found = within_groups(sample.positive, sample.scores[0], design, grouping.codes, grouping.size)
    columns = {"positives": found.positives, "negatives": found.negatives, "auc": found.aucs}
    names = key_names(grouping.names, taken=[*columns, "undefined", "omitted"])
    return GroupAUCs(
        dict(zip(names, grouping.columns, strict=True)) | columns,
        _keys=tuple(names),
        omitted=sum(sample.omitted),
        _direction=direction,
        _linked=None if design.clusters is None else linked_groups(grouping.codes, grouping.size, design.clusters),
    )
