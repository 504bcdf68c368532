"""Input checks that read every row once."""

import numpy as np

from aurocs._base.types import Array, DeviceArray
from aurocs._kernel.twin.arrays import namespace


def is_finite(values: Array) -> bool:
    return bool(np.isfinite(values).all())


def mark_ones(labels: DeviceArray) -> DeviceArray | None:
    """Where the labels are 1, or None unless each is 0 or 1."""
    ones = labels == 1
    return ones if bool(namespace(labels).all(ones | (labels == 0))) else None
