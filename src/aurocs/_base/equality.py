"""Whether two results say the same."""

import dataclasses
from typing import Any

import numpy as np


def same(first: Any, second: Any) -> bool:
    """Equality that looks inside arrays, containers and dataclasses, and under which NaN equals NaN."""
    if first is second:
        return True
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return _same_arrays(np.asarray(first), np.asarray(second))
    if dataclasses.is_dataclass(first):
        return type(first) is type(second) and same(_compared_fields(first), _compared_fields(second))
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[key], second[key]) for key in first)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(same, first, second))
    both_nan = first != first and second != second
    return bool(both_nan or first == second)


def _compared_fields(value: Any) -> list[Any]:
    return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]


def _same_arrays(first: np.ndarray, second: np.ndarray) -> bool:
    if first.dtype.kind in "biuf" and second.dtype.kind in "biuf":
        return np.array_equal(first, second, equal_nan=True)
    return first.shape == second.shape and same(first.tolist(), second.tolist())
