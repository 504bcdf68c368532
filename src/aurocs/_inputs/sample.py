"""Checked rows, as the statistics take them."""

from dataclasses import dataclass, field
from typing import Any

from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Keyword
from aurocs._base.text import plural
from aurocs._base.types import Array, DeviceArray, Ints
from aurocs._inputs.column import Column
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import Grouping
from aurocs._inputs.scores import Scores
from aurocs._kernel.twin import namespace


@dataclass(slots=True)
class Design:
    """What each row stands for. No weight or count is 0."""

    weights: DeviceArray | None = None
    counts: DeviceArray | None = None
    clusters: Ints | None = None

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.counts is None and self.clusters is None

    def copy(self) -> "Design":
        """One that no change to the caller's arrays can reach."""
        return Design(*(None if part is None else part.copy() for part in (self.weights, self.counts, self.clusters)))

    def take(self, rows: Array) -> "Design":
        return Design(*(None if part is None else part[rows] for part in (self.weights, self.counts, self.clusters)))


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

    def require_both_classes(self) -> None:
        any_of = namespace(self.positive).any
        has_positives = bool(any_of(self.positive))
        has_negatives = bool(any_of(~self.positive))
        if not (has_positives and has_negatives):
            raise one_class_error(has_positives, has_negatives, sum(self.omitted))


def require_rows(column: Column) -> None:
    if not column.values.size:
        raise InputError(f"{column.subject} is empty. Give at least one positive and one negative row.")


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


def __getattr__(name: str) -> Any:  # until the callers have moved
    if name in ("read_sample", "RowSelection"):
        return getattr(__import__("aurocs._inputs.former", fromlist=[name]), name)
    raise AttributeError(name)
