"""Arrays in the form that the C++ module takes."""

import numpy as np

from aurocs._base.types import Array, Flags

# The narrowest type that C++ takes and that holds each type exactly.
_WIDENED: dict[np.dtype, np.dtype] = {
    np.dtype(narrow): np.dtype(wide)
    for wide, narrows in {
        np.float64: [np.float64],
        np.float32: [np.float32, np.float16],
        np.int64: [np.int64, np.uint32],
        np.uint64: [np.uint64],
        np.int32: [np.int32, np.int16, np.int8, np.uint16, np.uint8, np.bool_],
    }.items()
    for narrow in narrows
}


def accepts(values: object) -> bool:
    # Under 2^32 rows, places and rows fit 32 bits, and pair counts 64.
    return isinstance(values, np.ndarray) and values.dtype in _WIDENED and values.size < 2**32


def widened(values: Array) -> Array:
    """The values, contiguous and aligned, in a type that C++ takes. They are copied only if they must be."""
    wide = _WIDENED[values.dtype]
    if values.dtype == wide and values.flags.c_contiguous and values.flags.aligned:
        return values
    return values.astype(wide)


def as_bytes(flags: Flags) -> Array:
    return np.ascontiguousarray(flags).view(np.uint8)
