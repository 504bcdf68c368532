"""The AUC and average precision, as torchmetrics metrics."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import torch
from torch import Tensor

import aurocs
from aurocs._base.checks import one_of, proportion, refuse_given, whole
from aurocs._base.choices import ClassAverage
from aurocs._base.errors import InputError, UndefinedROCError, collecting_warnings
from aurocs._base.messages import Keyword, Message, MessagePart, Option
from aurocs._base.types import Floats
from aurocs._inputs.flatten import checked_class_axis
from aurocs._inputs.shapes import AnyTask
from aurocs._stats.streaming.coarsen import checked_max_points
from aurocs._stats.uncertainty.curve_metrics import curve_metric
from aurocs.torch._batches import BatchReader
from aurocs.torch._epoch import Epoch
from aurocs.torch._state import EpochMetric

Average: TypeAlias = Literal[ClassAverage, "none"]

_IN_TORCHMETRICS: dict[str, MessagePart] = {
    "ignore_index": Message("Use ", Keyword("ignore"), "."),
    "thresholds": Message("To bound the memory, use ", Keyword("max_points"), "."),
    "validate_args": "Every batch is checked, so leave it out.",
}


class RankingMetric(EpochMetric):
    """A measure of one curve, averaged over the classes or labels if there are several."""

    higher_is_better = True
    plot_lower_bound = 0.0
    plot_upper_bound = 1.0
    _measure: Mapping[str, Any] = {"metric": "auc"}  # as `ROC.interval` names it

    def __init__(
        self,
        task: AnyTask = "binary",
        *,
        num_classes: int | None = None,
        num_labels: int | None = None,
        average: Average | None = "macro",
        logits: bool | None = None,
        ignore: int | None = None,
        flatten: bool = False,
        class_axis: int | None = None,
        max_points: int | None = None,
        **kwargs: Any,
    ) -> None:
        for name in kwargs.keys() & _IN_TORCHMETRICS.keys():
            raise InputError(Option(name), " is not an option here. ", _IN_TORCHMETRICS[name])
        columns = _checked_columns(one_of("task", task, get_args(AnyTask)), num_classes, num_labels)
        average = one_of("average", average or "none", get_args(Average))
        if task == "binary":
            refuse_given("on a binary task", class_axis=class_axis, average=None if average == "macro" else average)
        if logits not in (None, True, False):
            raise InputError(Option("logits"), f" is {logits!r}. Give True or False.")
        ignore = None if ignore is None else whole("ignore", ignore, -(2**63))
        reader = BatchReader(task, columns, logits, ignore, flatten, checked_class_axis(class_axis, flatten))
        super().__init__(reader, checked_max_points(max_points), **kwargs)
        self._average = average

    def compute(self) -> Tensor:
        """Give the metric of every rank's rows since the last `reset`. Every rank must call it.

        Returns
        -------
        Tensor
            In float64 on the metric's device: one number, or with ``average="none"`` one for each class or label.
            NaN if the rows hold only one class.

        Warns
        -----
        ROCWarning
            If a class or label is left out of the mean for want of rows, the scores rank backwards, or a bounded curve
            leaves the AUC unclear.
        """
        return self._as_tensor(self._value(self._epoch()))

    def plot(self, val: Tensor | Sequence[Tensor] | None = None, ax: Any = None) -> Any:
        """Draw the metric's value, as torchmetrics does. For the curve, use ``result().plot()``.

        Parameters
        ----------
        val : Tensor or list of Tensor, optional
            One value, or one for each step. By default that of `compute`.
        ax : matplotlib Axes, optional

        Returns
        -------
        matplotlib Figure and Axes
        """
        return self._plot(val, ax)

    def _step_value(self, batch: Epoch) -> Tensor:
        with collecting_warnings():  # a single batch often lacks a class, or ranks backwards by chance
            return self._as_tensor(self._value(batch))

    def _as_tensor(self, value: float | Floats) -> Tensor:
        dtype = torch.float32 if self.device.type == "mps" else torch.float64  # Apple's GPUs have no float64
        return torch.tensor(value, dtype=dtype, device=self.device)

    def _value(self, epoch: Epoch) -> float | Floats:
        try:
            found = epoch.curves()
        except UndefinedROCError:
            return np.full(epoch.columns or 0, math.nan) if self._average == "none" else math.nan
        if isinstance(found, aurocs.ROC):
            return curve_metric(**self._measure).value(found.tally)
        if self._average == "none":
            return np.array(list(found.by_class(**self._measure).values()))
        return found.mean(**self._measure, average=self._average)


def _checked_columns(task: AnyTask, num_classes: int | None, num_labels: int | None) -> int | None:
    given = {"num_classes": num_classes, "num_labels": num_labels}
    own = {"multiclass": "num_classes", "multilabel": "num_labels"}.get(task, "")
    columns = given.pop(own, None)
    refuse_given(Message("with ", Keyword("task", task)), **given)
    return None if columns is None else whole(own, columns, 2 if task == "multiclass" else 1)


class AUROC(RankingMetric):
    """The exact area under the ROC curve, as a torchmetrics metric.

    It is the AUC of all the rows since the last `reset`, on all the ranks.

    Parameters
    ----------
    task : {"binary", "multiclass", "multilabel"}, default "binary"
    num_classes, num_labels : int, optional
        If it is given, each batch must have that many columns of scores.
    average : {"macro", "weighted", "micro", "none"}, default "macro"
        The plain mean over the classes or labels, their mean weighted by their positives, the metric of all their
        cells together, or each one's own. A class with no positives or no negatives is NaN, and is left out of a mean.
    logits : bool, optional
        For many classes, True applies the softmax and False ranks the scores as they are. Until it is given, rows that
        do not add up to 1 are an error. The other tasks always rank the scores as they are, since a sigmoid would
        change no order.
    ignore : int, optional
        A target, such as -100 or 255, that marks the cases to leave out.
    flatten : bool, default False
        Take masks or tokens, where each element is a case. `result` then gives no intervals.
    class_axis : int, optional
        With `flatten`, the axis of the classes or labels, such as 1 for (batch, classes, height, width). By default it
        is the last.
    max_points : int, optional
        Bound the memory, as in `aurocs.ROCAccumulator`. Each of the `ids` still takes 8 bytes.
    max_fpr : float, optional
        Give the area up to this false positive rate, on McClish's scale, where a random score has one half.
    **kwargs
        The options of every torchmetrics metric, such as `process_group` and `sync_on_compute`.

    Examples
    --------
    >>> import torch
    >>> metric = AUROC()
    >>> metric.update(torch.tensor([0.1, 0.4, 0.35]), torch.tensor([0, 0, 1]), ids=torch.tensor([0, 1, 2]))
    >>> metric.update(torch.tensor([0.8, 0.1]), torch.tensor([1, 0]), ids=torch.tensor([3, 0]))  # row 0 is padding
    >>> metric.compute()
    tensor(0.7500, dtype=torch.float64)
    >>> metric.result()
    <ROC of score, higher is positive: AUC 0.7500, 2 positives, 2 negatives>
    """

    def __init__(
        self,
        task: AnyTask = "binary",
        *,
        num_classes: int | None = None,
        num_labels: int | None = None,
        average: Average | None = "macro",
        logits: bool | None = None,
        ignore: int | None = None,
        flatten: bool = False,
        class_axis: int | None = None,
        max_points: int | None = None,
        max_fpr: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            task,
            num_classes=num_classes,
            num_labels=num_labels,
            average=average,
            logits=logits,
            ignore=ignore,
            flatten=flatten,
            class_axis=class_axis,
            max_points=max_points,
            **kwargs,
        )
        if max_fpr not in (None, 1):
            self._measure = {"metric": "partial_auc", "fpr": (0, proportion("max_fpr", max_fpr)), "scale": "mcclish"}


class AveragePrecision(RankingMetric):
    """The exact average precision, as a torchmetrics metric.

    It is that of all the rows since the last `reset`, on all the ranks, and has no interpolation.

    Parameters
    ----------
    task, num_classes, num_labels, average, logits, ignore, flatten, class_axis, max_points, **kwargs
        As for `AUROC`.

    Examples
    --------
    >>> import torch
    >>> metric = AveragePrecision("multilabel", average="none")
    >>> metric(torch.tensor([[0.9, 0.2], [0.4, 0.7], [0.3, 0.8]]), torch.tensor([[1, 0], [0, 1], [1, 0]]))
    tensor([0.8333, 0.5000], dtype=torch.float64)
    """

    _measure: Mapping[str, Any] = {"metric": "average_precision"}
