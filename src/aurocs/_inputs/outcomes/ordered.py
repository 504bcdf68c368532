"""Outcomes with an order: numbers, such as a loss rate, or grades, such as a tumour's stage."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.types import Array, ColumnLike
from aurocs._inputs.arguments import Spelled
from aurocs._inputs.column import Column
from aurocs._inputs.labels import named_labels
from aurocs._inputs.rows import CheckedRows
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores, checked_order, rankable


@dataclass(slots=True)
class OrderedSample:
    outcomes: Array  # numbers that rise with the outcome
    scores: list[Scores]
    design: Design
    omitted: int


@dataclass(slots=True)
class Ordered:
    """With `positive`, the outcomes are labels of two classes, and that one is the higher."""

    outcomes: ColumnLike | Column
    order: Iterable[Any] | None = None

    def arguments(self) -> dict[str, Spelled]:
        if self.order is not None:
            self.order = checked_order(self.order, "outcome_order")
        return {"outcomes": Spelled(self.outcomes, tuple(self.order or ()))}

    def interpret(self, rows: CheckedRows) -> OrderedSample:
        column = rows.outcome_columns[0]
        if not named_labels(rows.options.positive, rows.options.negative):
            outcomes = rankable(rows.kept(column), "higher", self.order, "outcome_order").values
        elif self.order is None:
            outcomes = rows.select(rows.mark_positives(column))
        else:
            raise InputError(
                Keyword("positive"), " is for two classes, and ", Keyword("outcome_order"), " for grades. Give one."
            )
        omitted = rows.omitted(np.zeros(column.values.size, bool))
        return OrderedSample(outcomes, rows.scores(), rows.design, sum(omitted))
