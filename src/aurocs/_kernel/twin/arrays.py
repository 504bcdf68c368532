"""Small steps that work on the arrays of any library."""

from typing import Any

import numpy as np

from aurocs._base.types import DeviceArray


def namespace(values: DeviceArray) -> Any:
    if isinstance(values, np.ndarray):
        return np
    from array_api_compat import array_namespace

    return array_namespace(values)


def by_class(positive: DeviceArray, masses: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
    """The positives' masses and the negatives', each with 0 in the other's rows."""
    xp = namespace(masses)
    zeros = xp.zeros_like(masses)
    return xp.where(positive, masses, zeros), xp.where(positive, zeros, masses)
