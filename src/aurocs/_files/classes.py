"""Several labels as two classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import listing, plural, suggestion
from aurocs._files.cells.levels import meaning
from aurocs._files.request import Request
from aurocs._inputs.column import Column
from aurocs._inputs.labels import positive_label

_FEW_LABELS = 8
_BOTH = Message(Keyword("positive"), " or ", Keyword("negative"))


class BinaryLabels(NamedTuple):
    labels: Column
    positive: Any


def check_named_labels(request: Request) -> None:
    """Before any file is read. Values that differ only in letter case may be two labels."""
    if request.time is None:
        for name in ("horizon", "competing", "controls"):
            if getattr(request, name) not in (None, (), []):
                raise InputError(
                    Keyword(name), " is for an outcome that takes time. Name its column with ", Keyword("time"), "."
                )
    for value in (*request.positive, *request.negative):
        if np.ndim(value) != 0 or value is None or isinstance(value, set | dict):
            raise InputError(_BOTH, f" holds {value!r}. Give one label, or a list of labels.")
    for value in request.positive:
        if any(str(value).strip() == str(other).strip() or _same_number(value, other) for other in request.negative):
            raise InputError(f"The label {value!r} is named as both positive and negative. Name it once.")


def _same_number(first: Any, second: Any) -> bool:
    return not isinstance(meaning(first), str) and meaning(first) == meaning(second)


def as_binary(labels: Column, found: Sequence[Any], request: Request) -> BinaryLabels:
    """`found` are the labels of all the rows, of which `labels` may be one block."""
    subject = f"labels (column {labels.name!r})"
    positive, negative = list(request.positive), list(request.negative)
    unnamed = [label for label in found if label not in positive and label not in negative]
    if len(found) > 2 and unnamed:
        raise _unnamed_labels(labels, found, unnamed, subject, is_any_named=len(positive) > 1 or bool(negative))
    if not negative and len(positive) <= 1:
        named = positive[0] if positive else None
        return BinaryLabels(labels, positive_label(found, named, subject) if found else named)
    if unnamed and positive and negative:
        raise _unnamed_labels(labels, found, unnamed, subject, is_any_named=True)
    if len(unnamed) == 2:
        named = (positive or negative)[0]
        raise InputError(
            Keyword("positive" if positive else "negative"),
            f" names no label: {subject} has the values {listing(found)}."
            f"{suggestion(named, found) or ' Name one of them.'}",
        )
    positive = positive or unnamed
    flags = np.zeros(labels.values.size, bool)
    for label in positive:
        flags |= labels.equals(label)
    return BinaryLabels(replace(labels, values=flags, levels=None), True)


def _unnamed_labels(
    labels: Column, found: Sequence[Any], unnamed: list[Any], subject: str, is_any_named: bool
) -> InputError:
    def rows_with(label: Any) -> Any:
        flags = labels.equals(label)
        return flags if labels.missing is None else flags & ~labels.missing

    if is_any_named:
        first = rows_with(unnamed[0])
        place = f" The label {unnamed[0]!r} is in {labels.first(first)}." if first.any() else ""
        return InputError(
            f"{subject} also has {plural(len(unnamed), 'label')} that no class is named for: {listing(unnamed)}.{place}"
            " Name every label with ",
            _BOTH,
            ", or leave its rows out with ",
            Keyword("where"),
            ".",
        )
    counted = f"{subject} has {len(found):,} distinct values, not two: {listing(found)}. "
    if len(found) <= _FEW_LABELS and labels.is_whole:  # most likely a stray row, such as a total
        counted += f"The rarest value is in {labels.first(min(map(rows_with, found), key=np.count_nonzero))}. "
    if any(isinstance(label, float) and not label.is_integer() for label in found):
        return InputError(counted, "Are labels and scores swapped?")
    return InputError(counted, "Name every label with ", _BOTH, ", or leave rows out with ", Keyword("where"), ".")
