"""Arrays in the form that the C++ module takes."""

import numpy as np

from aurocs._base.types import Array, Flags

# The narrowest type that C++ takes and that holds each type exactly.
_HELD_BY = {
    "float64": ["float64"],
    "float32": ["float32", "float16"],
    "int64": ["int64", "uint32"],
    "uint64": ["uint64"],
    "int32": ["int32", "int16", "int8", "uint16", "uint8", "bool"],
}
_WIDENED = {np.dtype(narrow): np.dtype(wide) for wide, narrows in _HELD_BY.items() for narrow in narrows}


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
