"""Score columns as the user names them."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, cast

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import ForScore, Keyword, Option
from aurocs._base.text import exact, listing, suggestion
from aurocs._base.types import ColumnLike, ColumnsLike, Direction, TableLike
from aurocs._inputs.column import Column
from aurocs._inputs.frames import frame_columns, is_column_name, is_frame
from aurocs._inputs.sources import matching_name

# One for all the scores, or one for each by its name.
Directions: TypeAlias = Direction | Mapping[Any, Direction]
Orders: TypeAlias = Iterable[Any] | Mapping[Any, Iterable[Any]]


class ScoreArgument(NamedTuple):
    """One score column as the user gave it."""

    scores: ColumnLike | Column
    direction: Direction = "higher"
    order: Iterable[Any] | None = None
    name: str | None = None
    role: str = "scores"  # the argument that it was passed as
    may_be_missing: bool = False  # whether its gaps are only marked, and leave no row out

    @property
    def label(self) -> str:
        """The name by which options give it a value."""
        return str(self.name or getattr(self.scores, "name", None) or "score")


def named_models(
    scores: ColumnsLike, data: TableLike | None, direction: Directions, order: Orders | None, limit: str = "scores"
) -> list[ScoreArgument]:
    """Several scores by name. `direction` and `order` are each one value for all, or a mapping by name.

    `limit` names the entry of `LIMITS` that caps their number.
    """
    if isinstance(scores, Mapping) or is_frame(scores):
        by_name = frame_columns(scores)
        names = list(by_name)
        columns = list(by_name.values())
    elif isinstance(scores, list | tuple) and all(is_column_name(name, data) for name in scores):
        names = columns = list(scores)
    else:
        raise InputError(
            "scores must be a mapping of name to scores, or with ", Keyword("data"), " a list of column names."
        )
    within_limit(limit, len(names), "Compare fewer at a time.")
    if isinstance(direction, Mapping):
        direction = _by_score_name("direction", direction, names)
    if isinstance(order, Mapping):
        order = _by_score_name("order", order, names)
    if isinstance(direction, Mapping) and (unnamed := [name for name in names if name not in direction]):
        raise InputError(Option("direction"), f' lacks {listing(unnamed)}. Give "higher" or "lower" for every score.')

    order = reusable_order(order)
    models: dict[str, ScoreArgument] = {}
    for name, column in zip(names, columns, strict=True):
        label = str(name)
        while label in models:  # a score against itself is a fair question, and needs a second name
            label += "'"
        models[label] = ScoreArgument(column, _for(name, direction), _for(name, order), label)
    return list(models.values())


def one_or_more_models(
    scores: ColumnsLike, data: TableLike | None, direction: Directions, order: Orders | None, limit: str = "scores"
) -> list[ScoreArgument]:
    is_list = isinstance(scores, list | tuple) and scores and all(isinstance(name, str) for name in scores)
    if isinstance(scores, Mapping) or is_frame(scores) or (is_list and data is not None):
        return named_models(scores, data, direction, order, limit)
    if is_column_name(scores, data):
        return named_models([scores], data, direction, order)
    return [ScoreArgument(cast(ColumnLike, scores), cast(Direction, direction), order)]


def per_score(
    option: str, value: object, names: Sequence[str], *, bare: Literal["first", "all", "only"]
) -> dict[str, Any]:
    """An option's value for each score that has one.

    A mapping goes by name. Any other value, or the mapping's entry for None, is for the first score, for all that
    have none of their own, or for the only one, as `bare` says.
    """
    given = dict(value.items()) if isinstance(value, Mapping) else {None: value}
    unnamed = given.pop(None, None)
    values = _by_score_name(option, given, names)
    if unnamed is None:
        return values
    if bare == "all":
        return dict.fromkeys(names, unnamed) | values
    if (bare == "only" and len(names) > 1) or names[0] in values:
        first = unnamed[0] if isinstance(unnamed, list | tuple) and unnamed else unnamed
        shown = exact(first) if isinstance(first, str | int | float) else "..."
        raise InputError(
            Option(option),
            f" does not say which of the scores {listing(names)} it is for. Name the score, as in ",
            ForScore(option, names[0], shown),
            ".",
        )
    return {names[0]: unnamed, **values}


def _by_score_name(option: str, values: Mapping[Any, Any], names: Sequence[Hashable]) -> dict[Any, Any]:
    """An option's mapping under the scores' own spellings of their names."""
    known = dict.fromkeys(names)
    by_name = {}
    for given, value in values.items():
        name = matching_name(given, known)
        if name not in known:
            raise InputError(
                Option(option), f" names {given!r}, but the scores are {listing(names)}.{suggestion(given, names)}"
            )
        if name in by_name:
            raise InputError(Option(option), f" names the score {name!r} twice. Name it once.")
        by_name[name] = value
    return by_name


def declared_probabilities(probabilities: object, names: Sequence[str]) -> Collection[str]:
    declared = {matching_name(name, names): True for name in listed(probabilities)}
    return per_score("probabilities", declared, names, bare="all")


def thresholds_by_score(option: str, value: object, names: Sequence[str], probabilities: object) -> dict[str, Any]:
    """Scores have scales of their own, so one threshold serves several only if all are probabilities."""
    if hasattr(value, "items") and not isinstance(value, Mapping):  # a Series is matched by its index
        value = dict(value.items())
    is_one_scale = set(names) <= set(declared_probabilities(probabilities, names))
    return per_score(option, value, names, bare="all" if is_one_scale else "only")


def reusable_order(order: object) -> Any:
    """The option with each iterator in it read once, since the first score to use one would use it up."""
    if isinstance(order, Iterator):
        return tuple(order)
    if isinstance(order, Mapping):
        # Several names may share one iterator.
        read = {id(grades): grades for grades in order.values()}
        read = {identity: reusable_order(grades) for identity, grades in read.items()}
        return {name: read[id(grades)] for name, grades in order.items()}
    return order


def _for(name: object, option: object) -> Any:
    return option.get(name) if isinstance(option, Mapping) else option


def listed(one_or_more: Any) -> list[Any]:
    """Several values, one by itself, or none."""
    if one_or_more is None:
        return []
    is_one = isinstance(one_or_more, str | bytes) or getattr(one_or_more, "ndim", None) == 0
    return [one_or_more] if is_one or not isinstance(one_or_more, Iterable) else list(one_or_more)
