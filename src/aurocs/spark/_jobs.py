"""The Spark jobs, and what the driver makes of their results."""

import math
import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aurocs._analysis.curve.build import checked_curve
from aurocs._analysis.curve.named_tally import NamedTally
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import keyed_table
from aurocs._base.checks import proportion, whole
from aurocs._base.errors import InputError, warn
from aurocs._base.table import Table
from aurocs._base.types import Direction, Missing
from aurocs._inputs.scores import checked_direction
from aurocs._stats.streaming import coarsen, headlines
from aurocs._stats.streaming.slices import Headline, Piece, combine_pieces
from aurocs._stats.uncertainty.auc_inference import checked_method, warn_if_backwards
from aurocs.spark import _workers
from aurocs.spark._columns import Checked, check

_MOST_PARTITION_ROWS = 5_000_000
_FEWEST_PARTITION_ROWS = 750_000
_SKETCH_JOINERS = 8


def roc_auc(
    df: DataFrame,
    label: str,
    score: str,
    *,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: str | None = None,
    counts: str | None = None,
    missing: Missing = "raise",
) -> float:
    """Return the exact AUC."""
    checked_direction(direction)
    checked = check(df, label, score, (), positive, order, weights, counts, missing)
    return _summaries(checked, direction)[""].auc_variance.auc


def summary(
    df: DataFrame,
    label: str,
    score: str,
    *,
    by: str | Sequence[str] | None = None,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: str | None = None,
    counts: str | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: str | None = None,
) -> Table:
    """Return the exact AUC with its interval, Gini and KS: one row, or one for each group.

    The columns are those of `Groups.table`.
    """
    names = [] if by is None else [by] if isinstance(by, str) else list(by)
    level, direction, _ = (
        proportion("confidence_level", confidence_level),
        checked_direction(direction),
        checked_method(method),
    )
    checked = check(df, label, score, names, positive, order, weights, counts, missing)
    found, groups = (_summaries(checked, direction), dict(sorted(checked.groups.items(), key=lambda item: item[1].key)))
    columns = headlines.columns([found[group] for group in groups], level, method, "groups")
    columns["omitted"] = np.array([sum(group.omitted) for group in groups.values()])
    if unkeyed := sum(checked.omitted) - int(columns["omitted"].sum()):
        warn(f"{unkeyed:,} rows were omitted for a missing group, so no row of the table counts them.")
    if not names:
        warn_if_backwards(found[""].auc_variance, score, direction)
    return keyed_table(names, [group.key for group in groups.values()], columns)


def roc(
    df: DataFrame,
    label: str,
    score: str,
    *,
    max_points: int = 10_000,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: str | None = None,
    counts: str | None = None,
    missing: Missing = "raise",
    name: str | None = None,
) -> ROC:
    """Return the curve that `ROCAccumulator` gives for this `max_points`. It is exact if the scores fit."""
    options = checked_direction(direction), whole("max_points", max_points, coarsen.FEWEST_POINTS)
    checked = check(df, label, score, (), positive, order, weights, counts, missing)
    sketches = checked.rows.mapInArrow(lambda batches: _workers.sketch(batches, *options), _workers.SCHEMA)
    fewer = sketches.repartition(_SKETCH_JOINERS).mapInArrow(
        lambda batches: _workers.join_sketches(batches, *options), _workers.SCHEMA
    )
    tally = _workers.joined((row["result"] for row in fewer.collect()), *options).tally()
    positives, negatives = (replace(side, unit=side.unit * checked.unit) for side in tally.sides)
    tally = replace(tally, positives=positives, negatives=negatives)
    _require_same_rows(checked, "", *(side.size for side in tally.sides))
    curve = checked_curve(NamedTally(tally, score if name is None else name, checked.grades, checked.omitted))
    coarsen.warn_if_wide("AUC", *curve.auc_bounds)
    return curve


def _partitions(checked: Checked) -> int:
    setting = checked.rows.sparkSession.conf.get("spark.sql.shuffle.partitions") or ""
    usual = min(int(setting) if setting.isdecimal() else 200, checked.size // _FEWEST_PARTITION_ROWS)
    return max(2, usual, math.ceil(checked.size / _MOST_PARTITION_ROWS))


def by_range(checked: Checked) -> DataFrame:
    """The last key spreads a heavily tied score over partitions, and is the same if a task runs again."""
    keys = [name for name in ("group", "score") if name in checked.rows.columns]
    spread = checked.rows.withColumn("source", F.spark_partition_id())
    return spread.repartitionByRange(_partitions(checked), *keys, "source").drop("source")


def _summaries(checked: Checked, direction: Direction) -> dict[str, Headline]:
    totals = {name: group.totals for name, group in checked.groups.items()}
    results = by_range(checked).mapInArrow(
        lambda batches: _workers.summarise(batches, direction, totals), _workers.SCHEMA
    )
    pieces: dict[str, list[Piece]] = defaultdict(list)
    for row in results.collect():
        for group, more in pickle.loads(row["result"]).items():
            pieces[group] += more
    found = {}
    for group in totals:
        whole = combine_pieces(pieces[group], direction, totals[group])
        if checked.unit != 1:
            whole = whole._replace(positives=whole.positives * checked.unit, negatives=whole.negatives * checked.unit)
        _require_same_rows(checked, group, whole.positives, whole.negatives)
        found[group] = whole
    return found


def _require_same_rows(checked: Checked, group: str, *sizes: float) -> None:
    if not np.allclose(sizes, np.multiply(checked.groups[group].totals, checked.unit), rtol=1e-9, atol=0):
        raise InputError(
            "df gave different rows on two readings, as an unseeded sample does. Cache or checkpoint it first."
        )
