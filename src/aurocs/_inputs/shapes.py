"""What to say when the shapes of labels and scores do not fit the call."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from aurocs._base.choices import Task
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, MessagePart, Phrase, joined

Shape: TypeAlias = tuple[int, ...]
AnyTask: TypeAlias = Literal["binary", Task]

FLATTEN = Phrase("flatten", "flatten=True")
_WANTED: dict[AnyTask, str] = {
    "binary": "Give one score for each label.",
    "multiclass": "Give each label a score for every class.",
    "multilabel": "Give both one shape, with an axis that runs over the labels.",
}


class CallWords(NamedTuple):
    """What a family of calls names its two arguments, and how a user of it picks each task."""

    labels: str
    scores: str
    calls: Mapping[AnyTask, MessagePart]


OF_FUNCTIONS = CallWords(
    "labels", "scores", {"binary": "roc", "multiclass": "roc_multiclass", "multilabel": "roc_multilabel"}
)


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
    labels: Shape,
    scores: Shape,
    *,
    task: AnyTask = "binary",
    flatten: bool | None = False,
    role: str | None = None,
    words: CallWords = OF_FUNCTIONS,
) -> InputError:
    """Gives both shapes, and each reading that fits them. `flatten` is None for a call that lacks that option."""
    if without_unit_axes(labels) == without_unit_axes(scores):
        fix = _for_one_shape(len(without_unit_axes(labels)), task, flatten, words)
    else:
        fix = _for_classes(labels, scores, task, bool(flatten), words) or _WANTED[task]
    return InputError(f"{words.labels} has shape {labels} and {role or words.scores} has shape {scores}. ", fix)


def _for_one_shape(axes: int, task: AnyTask, flatten: bool | None, words: CallWords) -> MessagePart:
    if axes == 1:
        return Message("For one score and two classes, use ", words.calls["binary"], ".")
    if task == "multilabel":
        return Message("For masks or tokens, pass ", FLATTEN, ", and the labels' axis as ", Keyword("class_axis"), ".")
    if task == "multiclass":
        each = Message("use ", words.calls["binary"], " with ", FLATTEN)
    elif flatten is None:
        each = Message("flatten both, and name each one's image or sequence in ", Keyword("clusters"))
    else:
        each = Message("pass ", FLATTEN)
    fix = Message("If each element is a case, as in a mask or tokens, ", each, ".")
    if axes == 2:
        return Message(fix, " If each column is a label of its own, use ", words.calls["multilabel"], ".")
    return fix


def _for_classes(labels: Shape, scores: Shape, task: AnyTask, flatten: bool, words: CallWords) -> MessagePart:
    """If the scores have one more axis than the labels. Otherwise it is empty."""
    fitting = [
        axis
        for axis in range(1, len(scores))
        if scores[axis] > 1 and without_unit_axes(scores[:axis] + scores[axis + 1 :]) == without_unit_axes(labels)
    ]
    if not fitting:
        return ""
    axis = fitting[-1]
    has_wrong_axis = flatten and task == "multiclass"
    options: list[MessagePart] = []
    if len(scores) > 2 and not has_wrong_axis:
        options.append(FLATTEN)
    if axis < len(scores) - 1 or has_wrong_axis:
        options.append(Keyword("class_axis", axis))
    passed = joined(options, " and ")
    if task == "multiclass":
        return Message(f"If axis {axis} of the scores runs over the classes, pass ", passed, ".") if passed else ""
    fix = Message("For many classes, use ", words.calls["multiclass"], Message(" with ", passed) if passed else "", ".")
    if task == "binary":
        return Message(f"For class probabilities, pick the positive class's, as in [{':, ' * axis}1]. ", fix)
    return fix
