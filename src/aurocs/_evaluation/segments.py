"""A score's AUC in each group of rows, and whether it differs between them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.across_groups import Decomposition
from aurocs._analysis.groups.groups import Groups, GroupTallies, groups_of
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import UndefinedROCError
from aurocs._base.results import HypothesisTest, Result, plain
from aurocs._base.table import Table, records
from aurocs._base.types import Ints
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.tally.units import clusters_in_groups

STATES = ("cases", "controls", "competing", "censored")


@dataclass(frozen=True, eq=False)
class Segments(Result):
    """One score in each segment.

    Attributes
    ----------
    groups : Groups
        Each segment's curve.
    table : Table
        That of `Groups.table`, with each segment's `size` in cases, and if there are any its `clusters`.
    homogeneity : HypothesisTest or None
        The test that the AUC is the same in every segment. None if under two segments have both classes.
    decomposition : Decomposition or None
        The AUC within the segments and between them. Only a report has it, and not for a censored outcome.
    """

    groups: Groups
    table: Table
    homogeneity: HypothesisTest | None
    decomposition: Decomposition | None

    def to_dict(self) -> dict[str, Any]:
        """Give the segments as plain Python values, at full precision.

        Returns
        -------
        dict
            "by", "homogeneity", "decomposition", and the rows of "groups", each with its "key".
        """
        rows = records(self.table)
        for row in rows:
            row["key"] = {name: row.pop(key) for name, key in zip(self.groups.by, self.table.key_columns, strict=True)}
            if "censored" in row:
                row["follow_up"] = {state: row.pop(state) for state in STATES}
        return {
            "by": list(self.groups.by),
            "groups": rows,
            "homogeneity": plain(self.homogeneity),
            "decomposition": plain(self.decomposition),
        }


def segments_of(
    sample: Sample,
    scores: Scores,
    confidence_level: float,
    method: AUCMethod | None,
    parts: GroupTallies | None = None,
    pooled: ROC | None = None,
) -> Segments:
    """With the `pooled` curve, its AUC is decomposed too."""
    groups = groups_of(sample, scores, parts, pooled)
    try:
        homogeneity = groups.homogeneity_test(method=method if method == "delong" else None)
    except UndefinedROCError:
        homogeneity = None
    # A censored outcome's groups have weights of their own, so their pairs do not add up to the whole's.
    decomposition = groups.decomposition() if pooled is not None and sample.design.follow_up is None else None
    table = groups.table(confidence_level=confidence_level, method=method)
    return Segments(groups, Table({**table, **_sizes(sample)}, _keys=table.key_columns), homogeneity, decomposition)


def _sizes(sample: Sample) -> dict[str, Ints]:
    grouping, design = sample.grouping, sample.design
    assert grouping is not None
    sizes = {"size": np.zeros(grouping.size, np.int64)}
    np.add.at(sizes["size"], grouping.codes, 1 if design.counts is None else design.counts)
    if design.clusters is not None:
        sizes["clusters"] = clusters_in_groups(design.clusters, grouping.codes, grouping.size)
    return sizes
