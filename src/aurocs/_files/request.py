"""What to take from the files, and how to read them: the options, and the conditions of `where` as they were typed."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import lazy
from aurocs._inputs.models import listed
from aurocs._inputs.sources import Condition, Field, Rest

_OPERATOR = re.compile(r">=|<=|!=|<>|[<>=]")

DecimalMark: TypeAlias = Literal[".", ","]
# The ways to read one condition, since a column's name may hold an operator. The first whose column exists is meant.
Where: TypeAlias = tuple[Condition, ...]


def splits_of(text: str) -> list[Condition]:
    """Text such as ``age>=45`` in its three parts, as they were typed, at each of its operators in turn."""
    return [Condition(text[: each.start()], each[0], text[each.end() :]) for each in _OPERATOR.finditer(text, 1)]


def _readings_of(text: str) -> list[Condition]:
    return [each._replace(operator="!=") if each.operator == "<>" else each for each in splits_of(text)]


def _of_text(text: str) -> Where:
    readings = _readings_of(text)
    if (equals := text.find("=", 1)) > 0:
        readings.insert(0, Condition(text[:equals], "=", text[equals + 1 :]))
    if not readings:
        raise InputError(
            Option("where"),
            f" is {text!r}. Give a column, an equals sign and the value, as in term=36, or a comparison, as in "
            "'age>=45' with its quotes.",
        )
    return tuple(dict.fromkeys(readings))


def parse_where(where: Mapping[str, object] | Iterable[str] | None) -> list[Where]:
    if isinstance(where, Mapping):
        return [readings for name, values in where.items() for readings in _of_item(str(name), listed(values))]
    texts = listed(where)
    if not all(isinstance(text, str) for text in texts):
        raise InputError(Option("where"), f" is {where!r}. Give a mapping, such as {{'term': 36, 'age>=': 45}}.")
    return [_of_text(text) for text in texts]


def _of_item(name: str, values: list[Hashable]) -> list[Where]:
    if not values:
        raise InputError(Keyword("where"), f" lists no value for the column {name!r}. Give at least one.")
    readings = [Condition(name, "=", ""), *(each for each in _readings_of(name.rstrip()) if not each.value)]
    return [tuple(each._replace(value=value) for each in readings) for value in values]


class DetectionLimits(NamedTuple):
    """A column's highest lower limit and its lowest upper one, where it has them."""

    column: str
    floor: float | None
    ceiling: float | None


class JoinedPart(NamedTuple):
    """Which part of the joined source to read."""

    table: str | None = None
    query: str | None = None
    sheet: str | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    """`read` describes the options that it shares."""

    fields: Sequence[Field] = ()  # each once, and the outcome's first
    rest: Rest | None = None
    where: Sequence[Where] = ()
    sheet: str | None = None
    table: str | None = None
    query: str | None = None
    id: str | None = None
    join: JoinedPart | None = None
    prefix: str = ""  # which the keywords for its table, query and sheet start with
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    not_missing: Sequence[str] = ()
    missing_values: Sequence[Any] = ()
    detection_limits: bool = False
    assume: Sequence[str] = ()
    further_columns: Sequence[str] = ()  # that are asked about, and neither fetched nor in `where`
    first_columns: int = 0  # so many that have a name are wanted too, for a preview
    shared_limits: Sequence[DetectionLimits] = ()  # those of the samples that these rows will be compared with

    @lazy
    def columns(self) -> list[str]:
        """The names to look for in a header."""
        filtered = (condition.column for readings in self.where for condition in readings)
        further = [*self.further_columns, *([self.id] if self.id else [])]
        return list(dict.fromkeys([*(field.name for field in self.fields), *filtered, *further]))

    def for_joined(self) -> "Request":
        assert self.join is not None
        return replace(self, **self.join._asdict(), prefix="join_")

    def keyword(self, name: str) -> Keyword:
        return Keyword(self.prefix + name if name in JoinedPart._fields else name)
