"""What to say when the shapes of labels and scores do not fit the call."""

from typing import Any, Literal, TypeAlias

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, MessagePart, Phrase, joined

Shape: TypeAlias = tuple[int, ...]
Task: TypeAlias = Literal["binary", "multiclass", "multilabel"]

FLATTEN = Phrase("flatten", "flatten=True")
_WANTED: dict[Task, str] = {
    "binary": "Give one score for each label.",
    "multiclass": "Give each label a score for every class.",
    "multilabel": "Give both one shape, with an axis that runs over the labels.",
}


class NotOneColumnError(InputError):
    """From the reader of one column, which cannot say what would fit since it has not seen the others."""


def shape_of(value: Any) -> Shape | None:
    try:
        return tuple(value.shape if hasattr(value, "shape") else np.shape(value)) or None
    except (TypeError, ValueError, RuntimeError):  # ragged lists, or lists of tensors that NumPy may not read
        return None


def without_unit_axes(shape: Shape) -> Shape:
    """A mask of shape (B, 1, H, W) holds the same cases as one of shape (B, H, W)."""
    return (*shape[:1], *(size for size in shape[1:] if size != 1))


def shape_error(
    labels: Shape, scores: Shape, *, task: Task = "binary", flatten: bool | None = False, role: str = "scores"
) -> InputError:
    """Gives both shapes, and each reading that fits them. `flatten` is None for a call that lacks that option."""
    readings = [*_as_one_shape(labels, scores, task, flatten), *_as_classes(labels, scores, task, flatten)]
    fix = joined(readings, " ") if readings else _WANTED[task]
    return InputError(f"labels has shape {labels} and {role} has shape {scores}. ", fix)


def _as_one_shape(labels: Shape, scores: Shape, task: Task, flatten: bool | None) -> list[MessagePart]:
    if without_unit_axes(labels) != without_unit_axes(scores):
        return []
    axes = len(without_unit_axes(labels))
    if axes == 1:
        return ["For one score and two classes, use roc."]
    if task == "multilabel":
        return [
            Message("For masks or tokens, pass ", FLATTEN, ", and the labels' axis as ", Keyword("class_axis"), ".")
        ]
    if task == "multiclass":
        each = Message("use roc with ", FLATTEN)
    elif flatten is None:
        each = Message("flatten both, and name each one's image or sequence in ", Keyword("clusters"))
    else:
        each = Message("pass ", FLATTEN)
    readings: list[MessagePart] = [Message("If each element is a case, as in a mask or tokens, ", each, ".")]
    if axes == 2:
        readings.append("If each column is a label of its own, use roc_multilabel.")
    return readings


def _as_classes(labels: Shape, scores: Shape, task: Task, flatten: bool | None) -> list[MessagePart]:
    cases = without_unit_axes(labels)
    fitting = [
        axis
        for axis in range(1, len(scores))
        if scores[axis] > 1 and without_unit_axes(scores[:axis] + scores[axis + 1 :]) == cases
    ]
    if not fitting:
        return []
    axis = fitting[-1]
    options: list[MessagePart] = []
    if len(scores) > 2 and not (flatten and task == "multiclass"):
        options.append(FLATTEN)
    if axis < len(scores) - 1 or (flatten and task == "multiclass"):
        options.append(Keyword("class_axis", axis))
    passed = joined(options, " and ")
    if task == "multiclass":
        return [Message(f"If axis {axis} of the scores runs over the classes, pass ", passed, ".")] if passed else []
    readings: list[MessagePart] = []
    if task == "binary":
        readings.append(f"For class probabilities, pick the positive class's, as in [{':, ' * axis}1].")
    return [
        *readings,
        Message("For many classes, use roc_multiclass", Message(" with ", passed) if passed else "", "."),
    ]
