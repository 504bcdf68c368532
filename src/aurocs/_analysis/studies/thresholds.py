"""The thresholds that the user gives for several scores."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import listing, suggestion


def thresholds_by_score(thresholds: Any, names: Sequence[str]) -> dict[str, list[Any]]:
    """From a mapping by name, in which a score may lack, or from one or more thresholds that are for every score."""
    if hasattr(thresholds, "items") and not isinstance(thresholds, Mapping):  # a Series is matched by its index
        thresholds = dict(thresholds.items())
    if not isinstance(thresholds, Mapping):
        return dict.fromkeys(names, _listed(thresholds))
    by_score: dict[str, list[Any]] = {name: [] for name in names}
    for name, own in thresholds.items():
        if str(name) not in by_score:
            raise InputError(
                Option("thresholds"), f" names {name!r}, but the scores are {listing(names)}.{suggestion(name, names)}"
            )
        by_score[str(name)] = _listed(own)
    return by_score


def _listed(thresholds: Any) -> list[Any]:
    if thresholds is None:
        return []
    is_one = isinstance(thresholds, str) or getattr(thresholds, "ndim", None) == 0
    if isinstance(thresholds, Iterable) and not is_one:
        return list(thresholds)
    return [thresholds]
