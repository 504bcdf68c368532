"""Scores with a column for each class, label or horizon."""

import re
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import exact, listing
from aurocs._base.threads import parallel_map
from aurocs._base.types import Array, TableLike
from aurocs._inputs.column import is_missing
from aurocs._inputs.frames import frame_columns, is_column_name, is_frame, library_of, look_up
from aurocs._inputs.scores import join_scores
from aurocs._inputs.tensors import as_array, is_tensor

_BLOCK_CELLS = 2**15
# A number, or a word as in "p_edema", "pEdema" and "P EDEMA", or a sign as in "HER2+".
_WORD = re.compile(r"\d+(?:\.\d+)?|[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|[+-]$|(?<![^\W_])-(?=\d)")


class NotAMatrixError(InputError):
    """From the reader of one argument, which has not seen the other's shape."""


class ScoreColumns(NamedTuple):
    columns: list[Any]
    names: list[Any] | None = None
    matrix: Array | None = None  # the same columns as the rows of a copy, if they are plain numbers
    are_listed: bool = False  # by the user, who thereby gave them an order

    @property
    def own_names(self) -> list[Hashable] | None:
        """None also for a dataframe's default names: pandas's 0, 1, ... or Polars's column_0, column_1, ..."""
        if self.names is None:
            return None
        places = range(len(self.columns))
        return None if self.names in (list(places), [f"column_{place}" for place in places]) else self.names


def by_column(matrix: Array) -> Array:
    """A transposed copy, made in blocks that stay in the cache."""
    columns = np.empty(matrix.shape[::-1], matrix.dtype)
    step = max(64, _BLOCK_CELLS // max(matrix.shape[1], 1))

    def copy(block: int) -> None:
        rows = slice(block * step, (block + 1) * step)
        columns[:, rows] = matrix[rows].T

    parallel_map(copy, len(range(0, len(matrix), step)), matrix.size)
    return columns


def score_columns(scores: object, data: TableLike | None, each: str = "class", role: str = "scores") -> ScoreColumns:
    """The columns of a matrix, mapping, table or column of vectors, or those that a list names. One is for `each`."""
    if is_column_name(scores, data):
        scores = look_up(scores, role, frame_columns(data))
    elif isinstance(scores, str):
        raise InputError(f"{role} is the text {scores!r}. To name columns, pass their table as ", Keyword("data"), ".")
    if isinstance(scores, Mapping) or is_frame(scores):
        columns = frame_columns(scores)
        return ScoreColumns(list(columns.values()), names=list(columns))
    if isinstance(scores, list | tuple) and scores and all(is_column_name(name, data) for name in scores):
        return ScoreColumns(list(scores), names=list(scores), are_listed=True)
    try:
        matrix = _as_matrix(scores)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"The rows of {role} differ in length. Give each a value for every {each}.") from None
    if matrix.ndim != 2:
        raise NotAMatrixError(
            f"{role} has shape {matrix.shape}. Give a row for each case and a column for each {each}."
        )
    within_limit("classes", matrix.shape[1], f"Is {role} transposed?")
    is_masked = isinstance(matrix, np.ma.MaskedArray)
    transposed = matrix.T if is_masked else by_column(np.asarray(matrix))
    by_place = list(transposed)
    if by_place and library_of(scores) == "pandas" and hasattr(scores, "index"):
        # One column that carries the index is enough to have it checked against the others'.
        by_place[0] = sys.modules["pandas"].Series(by_place[0], index=scores.index, copy=False)
        return ScoreColumns(by_place)
    is_plain = not is_masked and matrix.dtype.kind in "biuf" and matrix.dtype.isnative
    return ScoreColumns(by_place, matrix=transposed if is_plain else None)


def stacked(columns: Sequence[Array]) -> Array:
    """A copy with a row for each column, in a type that rounds none of them."""
    return join_scores(columns).reshape(len(columns), columns[0].size)


def matched_by_name(scores: ScoreColumns, wanted: Sequence[Hashable] | None, subject: str) -> list[Hashable]:
    """The columns in the order of `wanted`. They go by position only if a side is unnamed, or they are listed."""
    names = scores.own_names
    if wanted is None or names is None:
        return scores.columns
    if (places := places_by_name(names, wanted)) is not None:
        return [scores.columns[place] for place in places]
    if scores.are_listed and not names_cross(names, wanted):
        return scores.columns
    raise InputError(
        f"The columns of scores are {listing(names)}, but {subject} are {listing(wanted)}. "
        "Give both the same names, or call to_numpy() on the scores to match them by position."
    )


def places_by_name(names: Sequence[Hashable], wanted: Sequence[Hashable]) -> list[int] | None:
    """Where each of `wanted` is among `names`, or None unless they pair off. "p_edema" pairs with "Edema"."""
    for ours, theirs in _spellings(names, wanted):
        place_of = {name: place for place, name in enumerate(ours)}
        if len(place_of) == len(ours) == len(theirs) and place_of.keys() == set(theirs):
            return [place_of[name] for name in theirs]
    return None


def names_cross(names: Sequence[Hashable], wanted: Sequence[Hashable]) -> bool:
    """Whether matching by position would part a name from its namesake."""
    for ours, theirs in _spellings(names, wanted):
        known = set(theirs)
        if any(name in known and name != partner for name, partner in zip(ours, theirs, strict=True)):
            return True
    return False


def _spellings(names: Sequence[Hashable], wanted: Sequence[Hashable]) -> Iterator[tuple[Sequence[Any], Sequence[Any]]]:
    yield names, wanted
    yield _stems(names), _stems(wanted)


def _stems(names: Sequence[Hashable]) -> list[tuple[str, ...]]:
    """Each name's words, without those at its start and its end that all the names share."""
    stems = [tuple(word.casefold() for word in _WORD.findall(exact(name))) for name in names]
    while all(stems) and len({stem[0] for stem in stems}) == 1:
        stems = [stem[1:] for stem in stems]
    while all(stems) and len({stem[-1] for stem in stems}) == 1:
        stems = [stem[:-1] for stem in stems]
    return stems


def _as_matrix(given: object) -> Array:
    if hasattr(given, "toarray"):  # one of SciPy's sparse matrices, as labels often are
        return np.asarray(given.toarray())
    if isinstance(given, list | tuple) and given and is_tensor(given[0]):
        return np.stack([as_array(row) for row in given])
    array = as_array(given)
    if array.ndim != 1 or array.dtype != object:
        return array
    return _from_vectors(array.tolist())


def _from_vectors(cells: list[Hashable]) -> Array:
    """A cell that holds no vector is a row of missing values."""
    is_vector = np.array([hasattr(cell, "__len__") and not isinstance(cell, str | bytes) for cell in cells], bool)
    others = [cell for cell, flag in zip(cells, is_vector, strict=True) if not flag]
    if not is_vector.any() or not all(map(is_missing, others)):
        return np.empty(len(cells), object)
    vectors = np.ma.stack([as_array(cell) for cell in compress(cells, is_vector)])
    if not others and not np.ma.is_masked(vectors):
        return np.asarray(vectors)
    matrix: Array = np.ma.array(np.zeros((len(cells), *vectors.shape[1:]), vectors.dtype), mask=True)
    matrix[is_vector] = vectors
    return matrix
