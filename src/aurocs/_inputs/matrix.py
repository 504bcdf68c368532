"""Scores with a column for each class, label or horizon."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.types import Array, TableLike
from aurocs._inputs.convert import is_tensor, to_host
from aurocs._inputs.frames import frame_columns, is_column_name, is_frame
from aurocs._kernel.threads import parallel_map

_BLOCK_CELLS = 2**15


class ScoreColumns(NamedTuple):
    columns: list[Any]
    names: list[Any] | None = None
    are_copies: bool = False


def by_column(matrix: Array) -> Array:
    """A transposed copy, made in blocks that stay in the cache."""
    columns = np.empty(matrix.shape[::-1], matrix.dtype)
    step = max(64, _BLOCK_CELLS // max(matrix.shape[1], 1))

    def copy(block: int) -> None:
        rows = slice(block * step, (block + 1) * step)
        columns[:, rows] = matrix[rows].T

    parallel_map(copy, len(range(0, len(matrix), step)), matrix.size)
    return columns


def score_columns(scores: Any, data: TableLike | None, each: str = "class") -> ScoreColumns:
    """The columns of a matrix, mapping or table, or those that a list names. There is one for `each`."""
    if isinstance(scores, Mapping) or is_frame(scores):
        columns = frame_columns(scores)
        return ScoreColumns(list(columns.values()), names=list(columns))
    if isinstance(scores, list | tuple) and scores and all(is_column_name(name, data) for name in scores):
        return ScoreColumns(list(scores), names=list(scores))
    try:
        matrix = to_host(scores) if is_tensor(scores) else np.asanyarray(scores)
    except ValueError:
        raise InputError(f"The rows of scores differ in length. Give each a score for every {each}.") from None
    if matrix.ndim != 2:
        raise InputError(f"scores has shape {matrix.shape}. Give a row for each case and a column for each {each}.")
    within_limit("classes", matrix.shape[1], "Is scores transposed?")
    if isinstance(matrix, np.ma.MaskedArray):
        return ScoreColumns(list(matrix.T))
    return ScoreColumns(list(by_column(np.asarray(matrix))), are_copies=True)
