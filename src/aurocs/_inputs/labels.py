"""Which rows are positive."""

from collections.abc import Collection
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, MessagePart, Option
from aurocs._base.text import listing, suggestion
from aurocs._base.types import DeviceArray, Flags
from aurocs._inputs.column import Column, is_number
from aurocs._kernel import kernel_for

_FEW_LABELS = 8


def positive_label(found: Collection[Any], positive: Any, subject: str = "labels", hint: str = "") -> Any:
    """The label of the positive class, given the distinct labels that occur."""
    if np.ndim(positive) != 0 or isinstance(positive, set) or type(positive).__name__ == "NAType":
        raise InputError(Option("positive"), f" is {positive!r}. Give one label.")
    if len(found) > 2:
        swapped = any(isinstance(label, float) and not label.is_integer() for label in found)
        fix = "Are labels and scores swapped?" if swapped else "Recode or drop the other rows first."
        raise InputError(f"{subject} has {len(found):,} distinct values, not two: {listing(found)}. {hint}{fix}")
    if positive is None:
        if not (set(found) <= {0, 1} or set(found) <= {-1, 1}):
            raise InputError(
                f"{subject} has the values {listing(found)}. Name the event with ", Keyword("positive"), "."
            )
        return 1
    if positive not in found:
        # A lone label is a one-class sample, unless it is plainly the positive in another spelling.
        misspelt = any(str(label).strip().casefold() == str(positive).strip().casefold() for label in found)
        if len(found) == 2 or misspelt:
            raise InputError(
                Option("positive"),
                f" is {positive!r}, but {subject} has the values {listing(found)}."
                f"{suggestion(positive, found) or ' Name one of them.'}",
            )
    return positive


def mark_positives(labels: Column, positive: Any) -> Flags:
    """A flag for each row. That of a row whose label is missing means nothing."""
    if labels.levels is None and labels.missing is None and (positive is None or _is_one(positive)):
        values = labels.values
        ones: Flags | None = values if values.dtype.kind == "b" else kernel_for(values).mark_ones(values)
        if ones is not None:
            return ones
    found = labels.distinct()
    hint = ""
    if 2 < len(found) <= _FEW_LABELS:  # most likely a stray row, such as a total
        rows = [labels.equals(label) for label in found]
        if labels.missing is not None:
            rows = [flags & ~labels.missing for flags in rows]
        hint = f"The rarest value is in {labels.first(min(rows, key=np.count_nonzero))}. "
    return labels.equals(positive_label(found, positive, labels.subject, hint))


def mark_predictions(labels: Column, predictions: Column, positive: Any, for_scores: MessagePart) -> Flags:
    """Which rows are predicted positive. Predictions are labels, or booleans that mean "flagged"."""
    if predictions.values.dtype.kind == "b" and labels.values.dtype.kind != "b":
        if is_number(positive) and positive == 0:
            raise InputError(
                "predictions are booleans and ",
                Option("positive"),
                " is 0, so True could mean either class. Give the predictions as labels.",
            )
        return predictions.values
    found = list(dict.fromkeys([*labels.distinct(), *predictions.distinct()]))
    if len(found) > 2:
        raise InputError(
            f"labels and predictions together have {len(found):,} distinct values, not two: {listing(found)}. "
            "Give predictions as labels or booleans; for scores, ",
            for_scores,
            ".",
        )
    return predictions.equals(positive_label(found, positive, "labels with predictions"))


def _is_one(value: Any) -> bool:
    return is_number(value) and bool(value == 1)


def labels_seen(labels: Column | None, positive: DeviceArray) -> list[Any]:
    """The distinct labels of a sample, which are known to be two at most."""
    assert labels is not None
    if not (isinstance(positive, np.ndarray) and 0 < positive.size == labels.values.size) or labels.levels:
        return labels.distinct()
    # Much quicker on a small batch. If the first of each class is one row, the classes are one.
    first, other = positive.argmax(), positive.argmin()
    return labels.distinct() if first == other else [labels.values.item(first), labels.values.item(other)]
