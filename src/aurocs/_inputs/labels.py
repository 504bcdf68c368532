"""Which rows are positive."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, MessagePart, Option, Phrase
from aurocs._base.text import listing, plural, suggestion
from aurocs._base.types import DeviceArray, Flags, Labels
from aurocs._inputs.column import Column, is_missing, is_number, python_value
from aurocs._kernel import kernel_for

NOT_OFFERED = object()  # in place of `negative`, for a call that has no such option, and takes one positive label

_FEW_LABELS = 8
_EITHER = Message(Keyword("positive"), " or ", Keyword("negative"))


def positive_label(
    found: Collection[Hashable], positive: Labels | None, subject: MessagePart = "labels", hint: str = ""
) -> Any:
    """The label of the positive class, given the distinct labels that occur."""
    if is_several(positive) or type(positive).__name__ == "NAType":
        raise InputError(Option("positive"), f" is {positive!r}. Give one label.")
    if len(found) > 2:
        fix = "Are labels and scores swapped?" if has_fractions(found) else "Recode or drop the other rows first."
        raise InputError(subject, f" has {len(found):,} distinct values, not two: {listing(found)}. {hint}{fix}")
    if positive is None:
        if not (set(found) <= {0, 1} or set(found) <= {-1, 1}):
            raise InputError(
                subject, f" has the values {listing(found)}. Name the event with ", Keyword("positive"), "."
            )
        return 1
    if positive not in found:
        # A lone label is a one-class sample, unless it is plainly the positive in another spelling.
        misspelt = any(str(label).strip().casefold() == str(positive).strip().casefold() for label in found)
        if len(found) == 2 or misspelt:
            raise InputError(
                Option("positive"),
                f" is {positive!r}, but ",
                subject,
                f" has the values {listing(found)}.{suggestion(positive, found) or ' Name one of them.'}",
            )
    return positive


def has_fractions(labels: Collection[Hashable]) -> bool:
    """Which suggests that they are no labels, but another argument's column."""
    return any(isinstance(label, float) and not label.is_integer() for label in labels)


def is_several(labels: object) -> bool:
    """Whether this is a list, a set, an array or a series of labels, and not one label."""
    if not hasattr(labels, "__len__") or isinstance(labels, str | bytes | Mapping):
        return False
    return getattr(labels, "ndim", 1) != 0


def named_labels(*options: Any) -> tuple[Hashable, ...]:
    """Those of options that each take one label, or a list of them."""
    labels: list[Any] = []
    for given in options:
        if given is not None and given is not NOT_OFFERED:
            labels += list(given) if is_several(given) else [given]
    for label in labels:
        if is_several(label) or isinstance(label, Mapping | Iterator) or is_missing(label):
            raise InputError(_EITHER, f" holds {label!r}. Give one label, or a list of labels.")
    return tuple(map(python_value, labels))


def mark_positives(labels: Column, positive: Labels | None, negative: Labels | None = NOT_OFFERED) -> Flags:
    """A flag for each row. That of a row whose label is missing means nothing."""
    is_usual = (positive is None or _is_one(positive)) and (negative is None or negative is NOT_OFFERED)
    if is_usual and labels.levels is None and labels.missing is None and labels.is_whole:
        values = labels.values
        ones: Flags | None = values if values.dtype.kind == "b" else kernel_for(values).mark_ones(values)
        if ones is not None:
            return ones
    first, *others = positive_labels(labels, positive, negative) or [None]
    flags = labels.equals(first)
    for label in others:
        flags |= labels.equals(label)
    return flags


def positive_labels(labels: Column, positive: Labels | None, negative: Labels | None) -> tuple[Hashable, ...]:
    """With more than two labels, every one must be named. With two, one name is enough."""
    found = labels.distinct() if labels.is_whole else list(labels.categories or ())
    if negative is NOT_OFFERED:
        return (positive_label(found, positive, labels.subject, _rarest(labels, found)),)
    events, others = named_labels(positive), named_labels(negative)
    if both := [label for label in events if label in others]:
        raise InputError(f"The label {both[0]!r} is named as both positive and negative. Name it once.")
    unnamed = [label for label in found if label not in events + others]
    if unnamed and (len(found) > 2 or (events and others)):
        raise _unnamed_labels(labels, found, unnamed, is_any_named=len(events) > 1 or bool(others))
    if not others and len(events) <= 1:
        return (positive_label(found, events[0] if events else None, labels.subject),)
    if len(unnamed) == 2:
        raise InputError(
            Keyword("positive" if events else "negative"),
            " names no label: ",
            labels.subject,
            f" has the values {listing(found)}.{suggestion((events or others)[0], found) or ' Name one of them.'}",
        )
    return events or tuple(unnamed)


def _rows_with(labels: Column, label: object) -> Flags:
    flags = labels.equals(label)
    return flags if labels.missing is None else flags & ~labels.missing


def _rarest(labels: Column, found: Collection[Hashable]) -> str:
    """A third label is most likely a stray row, such as a total."""
    if not (2 < len(found) <= _FEW_LABELS and labels.is_whole):
        return ""
    rows = min((_rows_with(labels, label) for label in found), key=np.count_nonzero)
    return f"The rarest value is in {labels.first(rows)}. "


def _unnamed_labels(labels: Column, found: list[Hashable], unnamed: list[Hashable], is_any_named: bool) -> InputError:
    fix = Message("Name every label with ", _EITHER, ", or ", Phrase("leave_rows_out", "leave rows out"), ".")
    if is_any_named:
        first = _rows_with(labels, unnamed[0])
        place = f" The label {unnamed[0]!r} is in {labels.first(first)}." if first.any() else ""
        others = f"{plural(len(unnamed), 'label')} that no class is named for: {listing(unnamed)}"
        return InputError(labels.subject, f" also has {others}.{place} ", fix)
    counted = Message(labels.subject, f" has {len(found):,} distinct values, not two: {listing(found)}. ")
    if has_fractions(found):
        return InputError(counted, _rarest(labels, found), "Are labels and scores swapped?")
    return InputError(counted, _rarest(labels, found), fix)


def mark_predictions(labels: Column, predictions: Column, positive: Labels | None, for_scores: MessagePart) -> Flags:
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


def _is_one(value: object) -> bool:
    return is_number(value) and bool(value == 1)


def labels_seen(labels: Column | None, positive: DeviceArray) -> list[Hashable]:
    """The distinct labels of a sample, which are known to be two at most."""
    assert labels is not None
    if not (isinstance(positive, np.ndarray) and 0 < positive.size == labels.values.size) or labels.levels:
        return labels.distinct()
    # Much quicker on a small batch. If the first of each class is one row, the classes are one.
    first, other = positive.argmax(), positive.argmin()
    return labels.distinct() if first == other else [labels.values.item(first), labels.values.item(other)]
