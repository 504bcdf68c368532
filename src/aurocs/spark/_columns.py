"""The input policy as Spark expressions, checked in one pass over the rows."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql import types as T

from aurocs._base.checks import LIMITS, within_limit
from aurocs._base.errors import InputError
from aurocs._base.text import listing, suggestion
from aurocs._base.types import Missing
from aurocs._inputs.gaps import Omitted, checked_missing, missing_error
from aurocs._inputs.labels import positive_label
from aurocs._inputs.masses import MAX_TOTAL_COUNT
from aurocs._inputs.sample import one_class_error
from aurocs._inputs.scores import checked_order

_FLOATS = (T.FloatType, T.DoubleType)


@dataclass
class Group:
    key: tuple[Any, ...]
    totals: tuple[float, float] = (0, 0)  # the classes' masses, in the rows' unit
    omitted: Omitted = Omitted()  # noqa: RUF009


@dataclass
class Checked:
    """`rows` has the columns positive and score, and perhaps weight, count and group."""

    rows: DataFrame
    size: int
    groups: dict[str, Group]  # by the value of the group column, which is "" without one
    omitted: Omitted
    grades: tuple[Any, ...] | None
    unit: float  # what the weights were divided by


class _Reader:
    """Looks columns up, and gathers what would make a row unusable."""

    def __init__(self, df: DataFrame) -> None:
        if not hasattr(df, "mapInArrow"):
            raise InputError(f"df is a {type(df).__name__}. Give a Spark DataFrame, or use aurocs.roc.")
        self._df = df
        self.gaps: dict[str, Column] = {}
        self.faults: list[tuple[Column, str, str]] = []

    def read(self, name: str, role: str) -> tuple[Column, T.DataType, str]:
        names = self._df.columns
        if not isinstance(name, str) or names.count(name) != 1:
            lacks = (
                "has more than once." if isinstance(name, str) and name in names else f"lacks.{suggestion(name, names)}"
            )
            raise InputError(
                f"{role} names the column {name!r}, which df {lacks} Its columns are {listing(names, 20)}."
            )
        column, kind = F.col("`" + name.replace("`", "``") + "`"), self._df.schema[name].dataType
        subject = f"{role} (column {name!r})"
        self.gaps[subject] = column.isNull() | F.isnan(column) if isinstance(kind, _FLOATS) else column.isNull()
        # Adding 0 makes -0.0 equal to 0.0 everywhere.
        return (
            F.nanvl(column, F.lit(None)).cast(kind) + F.lit(0).cast(kind) if isinstance(kind, _FLOATS) else column,
            kind,
            subject,
        )

    def score(self, name: str, grades: tuple[Any, ...] | None) -> Column:
        column, kind, subject = self.read(name, "score")
        if grades is not None:
            rank = F.array_position(F.array(*map(F.lit, grades)), column) - 1
            self.faults.append((rank < 0, f"{subject} holds a grade that order lacks", "Add every grade in its place."))
            return rank.cast("int")
        if not isinstance(kind, T.NumericType | T.BooleanType):
            raise InputError(
                f"{subject} has the type {kind.simpleString()}. List its grades with order=, or cast it to a number."
            )
        if isinstance(kind, T.DecimalType):
            rounds = ~column.cast("double").try_cast(kind).eqNullSafe(column)
            self.faults.append(
                (rounds, f"{subject} has more digits than a double holds", "Cast it to double or to long.")
            )
            return column.cast("double")
        return column

    def mass(self, name: str, role: str) -> Column:
        column, kind, subject = self.read(name, role)
        if not isinstance(kind, T.NumericType):
            raise InputError(f"{subject} has the type {kind.simpleString()}. Give numbers.")
        number = column.cast("double")
        self.faults.append(
            (
                (number < 0) | (number == math.inf),
                f"{subject} is negative or infinite",
                "Give finite values of 0 or more.",
            )
        )
        if role == "weights":
            return number
        self.faults.append((column % 1 != 0, f"{subject} is not a whole number", "Pass sampling weights as weights=."))
        return F.when(number < MAX_TOTAL_COUNT, column.try_cast("long")).when(number.isNotNull(), MAX_TOTAL_COUNT)


def check(
    df: DataFrame,
    label: str,
    score: str,
    by: Sequence[str],
    positive: Any,
    order: Iterable[Any] | None,
    weights: str | None,
    counts: str | None,
    missing: Missing,
) -> Checked:
    checked_missing(missing)
    reader, grades = _Reader(df), None if order is None else checked_order(order)
    labels, _, label_subject = reader.read(label, "label")
    columns = {"score": reader.score(score, grades)}
    columns |= {
        alias: reader.mass(name, f"{alias}s")
        for alias, name in (("weight", weights), ("count", counts))
        if name is not None
    }
    keys = [reader.read(name, "by")[0] for name in by]
    gap = reduce(or_, reader.gaps.values())
    weight, count = columns.get("weight", F.lit(1)), columns.get("count", F.lit(1))
    kept = ~gap & (weight > 0) & (count > 0)
    group = F.to_json(F.array(*(key.cast("string") for key in keys))) if keys else F.lit("")
    sums = [
        F.count(F.lit(1)).alias("size"),
        F.array(*(F.count_if(test) for test in [*reader.gaps.values(), *(fault[0] for fault in reader.faults)])).alias(
            "flagged"
        ),
        F.sum(F.when(gap, F.coalesce(count, F.lit(1))).cast("double")).alias("omitted"),
        F.sum(F.when(kept, count.cast("double"))).alias("cases"),
        (F.try_sum(F.when(kept, count)) if weights is None else F.sum(F.when(kept, weight * count))).alias("mass"),
        F.max(F.when(kept, weight)).alias("heaviest"),
        *(F.first(key).alias(f"key_{index}") for index, key in enumerate(keys)),
    ]
    found = (
        df.groupBy(group.alias("group"), labels.alias("label"))
        .agg(*sums)
        .limit(3 * LIMITS["groups"] + 4 if by else 1000)
        .collect()
    )
    within_limit("groups", len({row["group"] for row in found}), "Group by a column with fewer distinct values.")
    event = positive_label(sorted({row["label"] for row in found} - {None}), positive, label_subject)
    _refuse_faults(reader, found, missing)
    unit = 1.0 if weights is None else 2.0 ** (math.frexp(max(row["heaviest"] or 0 for row in found) or 1)[1] - 1)
    groups, omitted = _by_group(found, event, len(by), unit)
    totals = [sum(group.totals[side] for group in groups.values()) for side in range(2)]
    if not all(totals):
        raise one_class_error(totals[0] > 0, totals[1] > 0, sum(omitted))
    columns |= {"weight": weight / unit} if weights is not None else {}
    columns |= {"positive": labels == F.lit(next(row["label"] for row in found if row["label"] == event))}
    rows = df.where(kept).select(
        *(column.alias(name) for name, column in (columns | ({"group": group} if by else {})).items())
    )
    return Checked(rows, sum(row["size"] for row in found), groups, omitted, grades, unit)


def _refuse_faults(reader: _Reader, found: list[Row], missing: Missing) -> None:
    if not found:
        raise InputError("df is empty. Give at least one positive and one negative row.")
    size, flagged = (
        sum(row["size"] for row in found),
        list(map(sum, zip(*(row["flagged"] for row in found), strict=True))),
    )
    for subject, rows in zip(reader.gaps, flagged, strict=False):
        if rows and missing == "raise":
            raise missing_error(subject, f"{rows:,} of {size:,} rows")
    for (_, fault, fix), rows in zip(reader.faults, flagged[len(reader.gaps) :], strict=True):
        if rows:
            raise InputError(f"{fault} in {rows:,} of {size:,} rows. {fix}")
    if sum(row["cases"] or 0 for row in found) >= MAX_TOTAL_COUNT or math.isinf(sum(row["mass"] or 0 for row in found)):
        raise InputError(
            "The counts add up to 2^62 or more, or the weights to infinity. Pass smaller ones as weights=."
        )


def _by_group(found: list[Row], event: Any, keys: int, unit: float) -> tuple[dict[str, Group], Omitted]:
    groups: dict[str, Group] = {}
    everywhere = Omitted()
    for row in found:
        kind = 2 if row["label"] is None else int(row["label"] != event)
        omitted = Omitted(*(int(row["omitted"] or 0) * (kind == each) for each in range(3)))
        everywhere, key = (Omitted.total([everywhere, omitted]), tuple(row[f"key_{index}"] for index in range(keys)))
        if None not in key and (row["mass"] or any(omitted)):
            group, mass = groups.setdefault(row["group"], Group(key)), row["mass"] or 0
            mass = mass if unit == 1 else mass / unit
            group.totals = group.totals[0] + mass * (kind == 0), group.totals[1] + mass * (kind == 1)
            group.omitted = Omitted.total([group.omitted, omitted])
    return groups, everywhere
