"""Tensors that stay on their device.

Only input that needs no policy stays: anything to report, omit or drop is left to the host's reader,
so the rules and the messages exist once.
"""

from typing import Any

from aurocs._base.types import ColumnLike, DeviceArray, Missing
from aurocs._inputs.column import Column, is_number
from aurocs._inputs.convert import is_tensor, plain_tensor, to_host
from aurocs._inputs.gaps import checked_missing
from aurocs._inputs.labels import positive_label
from aurocs._inputs.masses import MAX_TOTAL_COUNT
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.sample import Design, Sample, read_sample
from aurocs._inputs.scores import Scores, checked_direction
from aurocs._kernel.twin import namespace

# Apple's GPUs have no float64, and share their memory with the host anyway.
_HOST_DEVICES = ("cpu", "mps", "TFRT_CPU")


def read_in_place(labels: ColumnLike, model: ScoreArgument, **options: Any) -> Sample:
    """As `read_sample` for one score, but tensors on an accelerator are not copied to the host."""
    if is_tensor(model.scores) and model.order is None and options.get("clusters") is None:
        given = (options.get(name) for name in ("positive", "weights", "counts"))
        if sample := _on_device(labels, model, options["missing"], *given):
            return sample
    return read_sample(labels, [model], **options)


def _on_device(
    labels: ColumnLike, model: ScoreArgument, missing: Missing, positive: Any, weights: ColumnLike, counts: ColumnLike
) -> Sample | None:
    checked_missing(missing)
    device = model.scores.device
    if str(device).startswith(_HOST_DEVICES) or not (positive is None or is_number(positive)):
        return None
    columns = [model.scores, labels, weights, counts]
    shapes = {model.scores.shape[:1], (*model.scores.shape[:1], 1)} - {(), (0,), (0, 1)}
    if not all(c is None or (is_tensor(c) and c.device == device and c.shape in shapes) for c in columns):
        return None
    xp = namespace(model.scores)
    if "float64" not in xp.__array_namespace_info__().dtypes(device=device):
        return None
    flat: list[Any] = [c if c is None else xp.reshape(plain_tensor(c), (-1,)) for c in columns]
    scores, labels, weights, counts = flat
    if not xp.isdtype(scores.dtype, ("real floating", "signed integer")) or bool(xp.any(xp.isnan(scores))):
        return None
    labels = xp.astype(labels, xp.int8) if labels.dtype == xp.bool else labels
    low, high = xp.min(labels), xp.max(labels)
    if not bool(xp.all((labels == low) | (labels == high))) or (design := _design(xp, weights, counts)) is None:
        return None
    found = Column(to_host(xp.stack([low, high])))
    event = positive_label(found.distinct(), positive)
    is_low, is_high = found.equals(event)
    flags = labels == (low if is_low else high) if is_low or is_high else xp.zeros_like(labels, dtype=xp.bool)
    return Sample(flags, [Scores(scores, checked_direction(model.direction), None, model.name)], design, labels=found)


def _design(xp: Any, weights: DeviceArray, counts: DeviceArray) -> Design | None:
    if weights is not None:
        weights = xp.astype(weights, xp.float64)
        if not bool(xp.all((weights > 0) & xp.isfinite(weights))):
            return None
    if counts is not None:
        if not xp.isdtype(counts.dtype, "integral") or int(xp.min(counts)) <= 0:
            return None
        if float(xp.sum(xp.astype(counts, xp.float64))) >= MAX_TOTAL_COUNT:
            return None
        counts = xp.astype(counts, xp.int64)
    return Design(weights, counts)
