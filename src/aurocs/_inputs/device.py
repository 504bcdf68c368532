"""Tensors that stay on their device.

Only input that needs no policy stays: anything to report, omit or drop is left to the host's reader,
so the rules and the messages exist once.
"""

from typing import Any, cast

from aurocs._base.types import ColumnLike, DeviceArray
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.column import Column, is_number
from aurocs._inputs.gaps import checked_missing
from aurocs._inputs.labels import named_labels, positive_label
from aurocs._inputs.masses import MAX_TOTAL_COUNT
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import read_sample
from aurocs._inputs.sample import Design, Sample
from aurocs._inputs.scores import Scores, checked_direction
from aurocs._inputs.tensors import follows_the_standard, is_tensor, plain_tensor, to_host
from aurocs._kernel.twin import namespace

# Apple's GPUs have no float64, and share their memory with the host anyway.
_HOST_DEVICES = ("cpu", "mps", "TFRT_CPU")
# PyTorch sorts no more elements than this on a GPU.
_MOST_ROWS = 2**31 - 1
# PyTorch can hold these, but can do next to nothing with them.
_SIGNED_FORMS = {"uint16": "int32", "uint32": "int64"}


def read_in_place(
    labels: ColumnLike | Censored,
    model: ScoreArgument,
    options: RowOptions,
    *,
    allow_empty: bool = False,
    allow_censored: bool = False,
) -> Sample:
    """As `read_sample` for one score, but tensors on an accelerator are not copied to the host."""
    if is_tensor(model.scores) and _can_stay(labels, model, options):
        sample = _on_device(labels, model, options)
        if sample is not None:
            return sample
    return read_sample(labels, [model], options, allow_empty=allow_empty, allow_censored=allow_censored)


def _can_stay(labels: Any, model: ScoreArgument, options: RowOptions) -> bool:
    """Whether the options, and where and in what shape the columns are, leave the host nothing to do."""
    if model.order is not None or options.clusters is not None or options.flatten or named_labels(options.negative):
        return False
    checked_missing(options.missing)
    scores: DeviceArray = model.scores
    if not all(label is None or is_number(label) for label in (options.positive, options.ignore)):
        return False
    if options.ignore is not None and options.ignore == options.positive:
        return False
    is_sharded = hasattr(scores, "sharding") and len(scores.devices()) > 1  # JAX cannot sort across devices
    if is_sharded or str(scores.device).startswith(_HOST_DEVICES):
        return False
    if not (follows_the_standard(scores) and scores.shape and 0 < scores.shape[0] <= _MOST_ROWS):
        return False
    shapes = [(scores.shape[0],), (scores.shape[0], 1)]
    masses: list[DeviceArray] = [column for column in (options.weights, options.counts) if column is not None]
    for column in (scores, labels, *masses):
        if not (is_tensor(column) and column.device == scores.device and column.shape in shapes):
            return False
        if _type_name(column) == "uint64":
            return False
    return "float64" in namespace(scores).__array_namespace_info__().dtypes(device=scores.device)


def _on_device(given_labels: DeviceArray, model: ScoreArgument, options: RowOptions) -> Sample | None:
    """The sample, or None if a value needs the host's policy."""
    xp = namespace(model.scores)
    labels = _flat(xp, given_labels)
    if labels.dtype == xp.bool:
        labels = xp.astype(labels, xp.int8)
    scores = _flat(xp, model.scores)
    weights = None if options.weights is None else _flat(xp, options.weights)
    counts = None if options.counts is None else _flat(xp, options.counts)
    if options.ignore is not None:
        # As floats, since a narrow type would wrap -100 around.
        kept = xp.astype(labels, xp.float64) != float(cast(float, options.ignore))
        labels, scores, weights, counts = (
            None if each is None else each[kept] for each in (labels, scores, weights, counts)
        )
        if not bool(xp.any(kept)):
            return None
    if not xp.isdtype(scores.dtype, ("real floating", "signed integer")) or not _can_be_ranked(xp, scores):
        return None
    low, high = xp.min(labels), xp.max(labels)
    if not bool(xp.all((labels == low) | (labels == high))):
        return None
    design = _design(xp, weights, counts)
    if design is None:
        return None
    found = Column(to_host(xp.stack([low, high])))
    low_is_positive, high_is_positive = found.equals(positive_label(found.distinct(), options.positive))
    if low_is_positive:
        flags = labels == low
    elif high_is_positive:
        flags = labels == high
    else:
        flags = xp.zeros_like(labels, dtype=xp.bool)
    return Sample(flags, [Scores(scores, checked_direction(model.direction), None, model.name)], design, labels=found)


def _can_be_ranked(xp: Any, scores: DeviceArray) -> bool:
    is_wrong = xp.isnan(scores)
    if scores.dtype == xp.float32 and hasattr(scores, "view"):
        # CuPy's kernels take a float32 under 1.2e-38 for 0, and a confident model's probabilities go that low.
        is_wrong |= (scores == 0) & (scores.view(xp.int32) & 0x7FFFFFFF != 0)
    return not bool(xp.any(is_wrong))


def _flat(xp: Any, column: DeviceArray) -> DeviceArray:
    if signed := _SIGNED_FORMS.get(_type_name(column)):
        column = xp.astype(column, getattr(xp, signed))
    return xp.reshape(plain_tensor(column), (-1,))


def _type_name(column: DeviceArray) -> str:
    return str(column.dtype).rpartition(".")[2]


def _design(xp: Any, weights: DeviceArray, counts: DeviceArray) -> Design | None:
    design = Design()
    if weights is not None:
        design.weights = xp.astype(weights, xp.float64)
        if not bool(xp.all((design.weights > 0) & xp.isfinite(design.weights))):
            return None
    if counts is not None:
        if not xp.isdtype(counts.dtype, "integral") or int(xp.min(counts)) <= 0:
            return None
        if float(xp.sum(xp.astype(counts, xp.float64))) >= MAX_TOTAL_COUNT:
            return None
        design.counts = xp.astype(counts, xp.int64)
    return design
