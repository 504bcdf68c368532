"""A result under the variable labels of SPSS, Stata or SAS, for its document.

The result itself, its JSON and its table keep the columns' own names, by which programs look them up.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from aurocs._base.results import Named
from aurocs._base.table import Table
from aurocs._base.text import TextWithName
from aurocs._inputs.renaming import Renaming

Part = TypeVar("Part")

# The fields of any result that hold the names of columns: as their value, their items or their keys.
_NAMING = frozenset(
    {"name", "names", "first", "second", "ahead", "behind", "failed", "by", "segments", "outcome", "pd", "adjusted_for"}
    | {"curves", "values", "concordances", "matrices", "estimates", "coefficients", "readers", "model", "_repeated"}
)
# The columns of a table whose cells hold the names of columns.
_NAMING_COLUMNS = ("score", "subgroup", "column", "rule")


def labelled(part: Part, labels: Mapping[str, str]) -> Part:
    """A copy, which shares whatever names no column."""
    copy: Part = _labelled(part, labels, is_name=False)
    return copy


def _labelled(part: Any, labels: Mapping[str, str], is_name: bool) -> Any:
    if isinstance(part, TextWithName):
        before, name, after = part.parts
        return TextWithName.of(before, labels.get(name, name), after)
    if isinstance(part, str):
        return labels.get(part, part) if is_name else part
    if isinstance(part, Renaming):
        return part.with_labels()
    if isinstance(part, Named):
        return type(part)(_labelled(dict(part), labels, is_name))
    if is_dataclass(part) and not isinstance(part, type):
        return _with_labelled_fields(part, labels)
    if type(part) is dict:
        return {_labelled(key, labels, is_name): _labelled(item, labels, False) for key, item in part.items()}
    if type(part) in (list, tuple):
        items = [_labelled(item, labels, is_name) for item in part]
        return part if all(new is old for new, old in zip(items, part, strict=True)) else type(part)(items)
    return part


def _with_labelled_fields(part: Any, labels: Mapping[str, str]) -> Any:
    own = {field.name: getattr(part, field.name) for field in fields(part) if field.init}
    changed = {name: _labelled(value, labels, name in _NAMING) for name, value in own.items()}
    if isinstance(part, Table):
        headings = {key: labels.get(key, key) for key in part.key_columns if key not in _NAMING_COLUMNS}
        changed["_keys"] = tuple(headings.get(key, key) for key in part.key_columns)
        changed["_columns"] = {headings.get(name, name): column for name, column in part.items()}
        for key in filter(part.__contains__, _NAMING_COLUMNS):
            changed["_columns"][key] = np.array(_labelled(part[key].tolist(), labels, is_name=True), object)
    return part if all(changed[name] is value for name, value in own.items()) else replace(part, **changed)
