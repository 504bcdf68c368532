"""An epoch's rows as a torchmetrics state, so that collections, wrappers, checkpoints and ranks can handle them."""

import hashlib
import pickle
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._inputs.tensors import to_host
from aurocs.torch._batches import Batch, BatchReader
from aurocs.torch._epoch import Curves, Epoch

_OF_BATCHES = ("preds", "target", "ids")
_LISTS = (*_OF_BATCHES, "folded", "folded_ids")
# Under `max_points`, about this many scores wait before they are folded into the bounded curves.
_WAITING_SCORES = 2**20
# What a batch's tensors cost beyond their values, so that tiny batches cannot pile up.
_SCORES_PER_BATCH = 256


class EpochMetric(Metric):
    """A metric that keeps an `Epoch`. Its state stays on the host, whatever device or precision the model takes."""

    is_differentiable = False
    full_state_update = False
    _update_count: int

    def __init__(self, reader: BatchReader, max_points: int | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._reader = reader
        self._max_points = max_points
        # A collection feeds only one of the metrics whose states are equal after the first batch. With the options in
        # the state, those that would keep different rows of a later batch are never taken for equal.
        digest = hashlib.sha256(repr((reader, max_points)).encode()).digest()
        self.add_state("options", _as_tensor(digest), dist_reduce_fx="max")
        for name in _LISTS:
            self.add_state(name, [], dist_reduce_fx="cat")

    def update(self, preds: Tensor, target: Tensor, ids: Tensor | None = None) -> None:
        """Add a batch.

        Parameters
        ----------
        preds : Tensor
            The scores, of shape (n,) for a binary task, and otherwise (n, classes) or (n, labels).
        target : Tensor
            0 and 1 in the shape of `preds`, or for many classes each row's class, counted from 0.
        ids : Tensor of shape (n,), optional
            A whole number that names each row, such as its index in the dataset. A row whose id has been seen, on
            this rank or another, counts once. That removes the rows that a distributed sampler repeats as padding.

        Raises
        ------
        InputError
            If the batch is malformed. It is then not added.
        """
        batch = self._reader.read(preds, target, ids)
        if not batch.scores.size:
            return
        self._append(batch)
        if self._max_points is not None and len(self.preds) > 1:
            patience = max(_WAITING_SCORES, 4 * self._max_points * batch.scores[0, 0].size)
            if len(self.preds) * (batch.scores.size + _SCORES_PER_BATCH) >= patience:
                self._store(self._epoch().fold())

    def forward(self, preds: Tensor, target: Tensor, ids: Tensor | None = None) -> Tensor:
        """Add a batch, and give the metric of that batch alone.

        Parameters
        ----------
        preds, target, ids
            As for `update`.

        Returns
        -------
        Tensor
            NaN if the batch holds one class.
        """
        for name in _LISTS:  # a collection calls each of the metrics that share these lists
            setattr(self, name, list(getattr(self, name)))
        if self.dist_sync_on_step or self._is_synced:
            return super().forward(preds, target, ids)
        # The inherited method would copy the whole epoch at every step.
        last = self.preds[-1] if self.preds else None
        self.update(preds, target, ids)
        alone = Epoch(self._reader, None)
        if self.preds and self.preds[-1] is not last:
            alone.batches.append(self._batch(-1))
        self._forward_cache = self._step_value(alone)
        return self._forward_cache

    @abstractmethod
    def _step_value(self, batch: Epoch) -> Tensor: ...

    def result(self) -> Curves:
        """Give the whole curve of every rank's rows, for intervals, thresholds and plots.

        As with `compute`, every rank must call it.

        Returns
        -------
        ROC, Multiclass or Multilabel

        Raises
        ------
        UndefinedROCError
            If the rows hold only one class.
        """
        must_sync = self.sync_on_compute and not self._is_synced
        with self.sync_context(dist_sync_fn=self.dist_sync_fn, should_sync=must_sync, should_unsync=must_sync):
            epoch = self._epoch()
        return epoch.curves()

    def reset(self) -> None:
        """Forget every batch, and keep the options."""
        for name in _LISTS:  # the inherited method empties them in place, under a wrapper such as `Running`
            setattr(self, name, [])
        super().reset()

    def merge_state(self, incoming_state: dict[str, Any] | Metric) -> None:
        """Add the rows of another metric.

        Parameters
        ----------
        incoming_state : Metric or dict
            One of this class and with these options, or its `metric_state`.
        """
        state = incoming_state.metric_state if isinstance(incoming_state, Metric) else incoming_state
        if "options" not in state or not torch.equal(state["options"], self.options):
            raise InputError("These metrics cannot be merged, because their options differ. Give both the same.")
        super().merge_state(incoming_state)
        self._update_count += getattr(incoming_state, "update_count", 1)
        self._computed = None

    def persistent(self, mode: bool = False) -> None:
        """Say whether `state_dict` holds the rows so far. By default it holds nothing.

        Parameters
        ----------
        mode : bool, default False
        """
        if mode and self._max_points is not None:
            raise InputError("A metric with ", Option("max_points"), " cannot be put in a checkpoint. Save its result.")
        super().persistent(mode)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        if state_dict.get(f"{prefix}folded"):  # a pickle, which from a stranger's checkpoint could run any code
            raise InputError(f"The checkpoint's {prefix}folded was not written by aurocs. Delete that entry.")
        options = state_dict.get(f"{prefix}options")
        if options is not None and not torch.equal(options.cpu(), self.options.cpu()):
            raise InputError("The checkpoint's rows were kept by a metric with other options. Give this one the same.")
        super()._load_from_state_dict(state_dict, prefix, *args)
        self._update_count = max(self._update_count, len(self.preds))
        self._computed = None

    def _apply(self, fn: Callable[[Tensor], Tensor], exclude_state: Any = ()) -> Any:
        return super()._apply(fn, exclude_state=tuple(self._defaults))

    def _sync_dist(self, dist_sync_fn: Callable[..., list[Tensor]], process_group: Any = None) -> None:
        """In one message from each rank, whose shape and type are then the same even if a rank has no rows."""
        message = _as_tensor(pickle.dumps(self._epoch())).to(self.device)
        whole = Epoch(self._reader, self._max_points)
        for gathered in dist_sync_fn(message, group=process_group or self.process_group):
            whole.extend(_unpickled(gathered))
        self._store(whole)

    def _batch(self, place: int) -> Batch:
        return Batch(to_host(self.preds[place]), to_host(self.target[place]), to_host(self.ids[place]))

    def _epoch(self) -> Epoch:
        batches = [self._batch(place) for place in range(len(self.preds))]
        folded = list(map(_unpickled, self.folded))
        return Epoch(self._reader, self._max_points, batches, folded, list(map(to_host, self.folded_ids)))

    def _append(self, batch: Batch) -> None:
        self.preds.append(torch.from_numpy(batch.scores))
        self.target.append(torch.from_numpy(batch.labels))
        self.ids.append(torch.from_numpy(batch.ids))

    def _store(self, epoch: Epoch) -> None:
        for name in _OF_BATCHES:
            setattr(self, name, [])
        for batch in epoch.batches:
            self._append(batch)
        self.folded = [_as_tensor(pickle.dumps(accumulator)) for accumulator in epoch.folded]
        self.folded_ids = list(map(torch.from_numpy, epoch.folded_ids))


def _as_tensor(message: bytes) -> Tensor:
    return torch.from_numpy(np.frombuffer(message, np.uint8).copy())


def _unpickled(message: Tensor) -> Any:
    return pickle.loads(to_host(message).tobytes())
