"""Covariates as the numeric terms of a linear model."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import exact
from aurocs._base.types import Flags, Floats, Ints
from aurocs._inputs.column import Column
from aurocs._inputs.keys import sorted_codes

_FEW_CODES = 8


class ModelTerms(NamedTuple):
    covariates: list[str]  # the columns' names
    names: list[str]  # a number's own name, or for a level of text ``name=level``
    values: Floats  # a row for each term


def finite_numbers(column: Column) -> Floats:
    values = column.values.astype(np.float64)
    if (infinite := np.isinf(values)).any():
        raise InputError(
            column.subject,
            f" is infinite in {column.first(infinite)}, and a linear model needs finite numbers. "
            "Recode or drop those rows.",
        )
    return values


def linear_terms(columns: Sequence[Column], positive: Flags) -> ModelTerms:
    """Numbers enter as they are. Text and declared categories get an indicator for each level but the first."""
    covariates, names, values = [], [], []
    for place, given in enumerate(columns, 1):
        column = given.with_categories_as_levels()
        name = column.name or ("covariate" if len(columns) == 1 else f"covariate_{place}")
        covariates.append(name)
        if column.levels is None:
            names.append(name)
            values.append(finite_numbers(column))
            continue
        levels, codes = sorted_codes(column)
        if column.categories is None and not column.ordered:
            _refuse_stray_text(column, levels, codes)
        fix = Message(column.subject, " has a term for each of its values. Give it as ", Keyword("strata"), ".")
        within_limit("model terms", len(names) + len(levels) - 1, fix)
        unmatched = ~np.isin(codes, codes[~positive])
        if unmatched.any():
            raise InputError(
                column.subject,
                f" has a value that no negative has, in {column.first(unmatched)} "
                f"({levels[codes[unmatched.argmax()]]!r}), so the model cannot say what to expect there. "
                "Merge that value with another, or drop its rows.",
            )
        # A lone level stays, to be refused as a constant like any other.
        for code in range(min(1, len(levels) - 1), len(levels)):
            names.append(f"{name}={exact(levels[code])}")
            values.append((codes == code).astype(np.float64))
    within_limit("model terms", len(names), "Give fewer covariates.")
    return ModelTerms(covariates, names, np.array(values))


def _refuse_stray_text(column: Column, levels: Sequence[Hashable], codes: Ints) -> None:
    """One word among ages would otherwise turn every age into a category."""
    is_text = np.array([not _reads_as_number(level) for level in levels])
    if is_text.any() and np.count_nonzero(~is_text) > max(is_text.sum(), _FEW_CODES):
        raise InputError(
            column.subject,
            f" holds numbers, and text such as {levels[int(is_text.argmax())]!r} in "
            f"{column.first(is_text[codes])}. Mend those values, or if all are categories give it as ",
            Keyword("strata"),
            ".",
        )


def _reads_as_number(level: object) -> bool:
    try:
        float(str(level).replace(",", "."))
    except ValueError:
        return False
    return True
