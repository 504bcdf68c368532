"""Checked rows, as the statistics take them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Keyword
from aurocs._base.text import plural
from aurocs._base.types import Array, DeviceArray, Ints
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.follow_up import FollowUp
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import Grouping, in_order
from aurocs._inputs.scores import Scores
from aurocs._kernel.twin import namespace


@dataclass(slots=True)
class Design:
    """What each row stands for. No weight or count is 0."""

    weights: DeviceArray | None = None
    counts: DeviceArray | None = None
    clusters: Ints | None = None
    follow_up: FollowUp | None = None  # of a censored outcome, whose rows also stand in for those that left

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.counts is None and self.clusters is None and self.follow_up is None

    def cases(self, rows: int) -> Ints:
        """How many cases each of the rows stands for."""
        return np.ones(rows, np.int64) if self.counts is None else np.asarray(self.counts)

    def masses(self, rows: int) -> Array:
        """Each row's cases times its weight. Without weights they are whole numbers."""
        if self.weights is None:
            return self.cases(rows)
        return np.asarray(self.weights if self.counts is None else self.weights * self.counts)

    def copy(self) -> "Design":
        """One that no change to the caller's arrays can reach."""
        return self.changed(lambda part: part.copy())

    def take(self, rows: Array | slice) -> "Design":
        return self.changed(lambda part: part[rows])

    def subset(self, rows: Array) -> "Design":
        """As `take`, for rows that become a sample of their own: its clusters are numbered from 0, with none unused."""
        design = self.take(rows)
        if design.clusters is not None:
            design.clusters = factorize(design.clusters)[1]
        return design

    def changed(self, change: Callable[[Array], Array]) -> "Design":
        """With one change made to each array."""
        return Design(
            weights=None if self.weights is None else change(self.weights),
            counts=None if self.counts is None else change(self.counts),
            clusters=None if self.clusters is None else change(self.clusters),
            follow_up=None if self.follow_up is None else self.follow_up.changed(change),
        )


class LabelRoles(NamedTuple):
    """The labels that occur, by what they were read as. Those of censored rows are `negative`."""

    positive: tuple[Any, ...]
    negative: tuple[Any, ...]
    competing: tuple[Any, ...]


@dataclass(slots=True)
class Sample:
    """Rows that are each positive or negative, with one or more scores."""

    positive: DeviceArray
    scores: list[Scores]
    design: Design = field(default_factory=Design)
    omitted: Omitted = field(default_factory=Omitted)
    grouping: Grouping | None = None
    labels: Column | None = None  # as given, before any row was left out
    others: dict[str, list[Column]] = field(default_factory=dict)  # further columns, by the argument's name
    gaps: dict[str, int] | None = None  # if rows were omitted, the cases that each column lacks
    obligors: Column | None = None  # of a table by grade, before any row was left out
    positive_labels: tuple[Any, ...] = (1,)
    competing_labels: tuple[Any, ...] = ()
    variable_labels: Mapping[str, str] | None = None  # of all the columns that were read with it

    def label_roles(self) -> LabelRoles:
        found = [] if self.labels is None else in_order(self.labels.distinct())
        return LabelRoles(
            positive=tuple(label for label in found if label in self.positive_labels),
            negative=tuple(label for label in found if label not in self.positive_labels + self.competing_labels),
            competing=tuple(label for label in found if label in self.competing_labels),
        )

    def require_both_classes(self) -> None:
        any_of = namespace(self.positive).any
        has_positives = bool(any_of(self.positive))
        has_negatives = bool(any_of(~self.positive))
        if not (has_positives and has_negatives):
            raise one_class_error(has_positives, has_negatives, sum(self.omitted))


NO_ROW_LEFT = "No row is left once those with missing values or no weight are left out."


def require_rows(column: Column) -> None:
    if not column.values.size:
        raise InputError(column.subject, " is empty. Give at least one positive and one negative row.")


def one_class_error(has_positives: bool, has_negatives: bool, omitted: int = 0) -> UndefinedROCError:
    if has_positives:
        lacking = "negatives"
    elif has_negatives:
        lacking = "positives"
    else:
        lacking = "rows"
    after = f" once {plural(omitted, 'row')} with missing values are left out" if omitted else ""
    return UndefinedROCError(
        f"There are no {lacking}{after}, and a ROC curve needs both classes. Check the labels, ",
        Keyword("positive"),
        " and any zero weights or counts.",
    )
