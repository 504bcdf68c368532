"""The types of a job's fields. Each takes a value as TOML gives it, and as it is typed after a flag."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import BeforeValidator, ValidationInfo

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._inputs.sources import matching_name

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Flag:
    """How a front end offers a field."""

    metavar: str | None  # what stands for its value; a switch has none
    help: str
    keys: tuple[str, ...] = ()  # its names, the usual one first, unless that is just the field's
    repeats: bool = False
    path: Literal["input", "output"] | None = None
    is_recorded: bool = False  # in a document's command, though it is among the options of the output
    meanings: Mapping[str, str] | None = None  # of the values that it takes, where its type does not list them
    takes_url: bool = False  # whether a database's URL may stand for the path

    @property
    def gathers(self) -> bool:
        """Whether a score's list comes from several uses of the flag, and not from one value with commas."""
        return self.metavar == "[COL=]T"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _split_at_commas(value: Any) -> Any:
    """As in CSV, so that a grade with a comma can be quoted."""
    if not isinstance(value, str):
        return value
    return [item.strip() for item in next(csv.reader([value.replace("\n", " ")]))]


def _pairs(value: Any, names: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """The items of a table, or of each NAME=VALUE. A value that names nothing has the name ""."""
    if isinstance(value, dict):
        yield from value.items()
        return
    for item in value if isinstance(value, list) and all(isinstance(item, str) for item in value) else [value]:
        if isinstance(item, str) and "=" in item[1:]:
            # A name may hold an equals sign too, so the known ones are tried first.
            cut = max((len(name) for name in names if item.startswith(f"{name}=")), default=item.index("=", 1))
            yield item[:cut], item[cut + 1 :]
        else:
            yield "", item


def _by_score(
    convert: Callable[[Any, str | None, ValidationInfo], Any] | None = None, *, gathers: bool = False
) -> BeforeValidator:
    """To a value for each score, with None for the one that names no score. With `gathers`, to a list for each."""

    def validate(value: Any, info: ValidationInfo) -> dict[str | None, Any]:
        scores = info.data.get("scores", [])
        found: dict[str | None, Any] = {}
        for name, given in _pairs(value, scores):
            score = matching_name(name, scores) if name else None
            own = [
                convert(each, score, info) if convert else each for each in (_as_list(given) if gathers else [given])
            ]
            if gathers:
                found.setdefault(score, []).extend(own)
            elif score in found:
                subject = "" if score is None else f" for {score!r}"
                raise InputError(Option(str(info.field_name)), f" is given twice{subject}. Give each score one value.")
            else:
                (found[score],) = own
        return found

    return BeforeValidator(validate)


def _number_or_text(text: str) -> int | float | str:
    """A whole number stays one, since a float would round it above 2^53."""
    try:
        if text.strip().lstrip("+-").isdecimal():
            return int(text)
        return float(f"{text[:-1]}e-2" if text.endswith("%") else text)
    except ValueError:
        return text


def _threshold(value: Any, score: str | None, info: ValidationInfo) -> Any:
    from aurocs._files.cells.levels import meaning

    orders = info.data.get("order", {})
    grades: list[Any] = next(iter(orders.values()), []) if score is None else orders.get(score, [])
    if value in grades:
        return value
    if len(same := [grade for grade in grades if meaning(grade) == meaning(value)]) == 1:
        return same[0]
    return _number_or_text(value) if isinstance(value, str) else value


def _grades(value: Any, score: str | None, info: ValidationInfo) -> Any:
    if score is None or not value:
        raise InputError(
            Option("order"), f" is {value!r}. Give a column, an equals sign and its grades, as in grade=A,B,C."
        )
    return _split_at_commas(value)


def _bins(value: Any, score: str | None, info: ValidationInfo) -> Any:
    """A whole number of bins, or their edges with commas between. A single edge has a comma after it."""
    if not isinstance(value, str) or value.strip().isdecimal():
        return value
    return value.removesuffix(",").split(",")


def _rate_or_range(value: Any) -> Any:
    return value.split(",") if isinstance(value, str) and "," in value else value


def _renamings(value: Any, info: ValidationInfo) -> dict[str, Any]:
    columns = [info.data.get("labels") or "", *info.data.get("scores", []), *info.data.get("by", [])]
    names = {}
    for name, text in _pairs(value, columns):
        if not name:
            raise InputError(
                Option("names"), f" is {text!r}. Give a name, an equals sign and the new one, as in crp=CRP."
            )
        if name in names:
            raise InputError(Option("names"), f" is given twice for {name!r}. Give it one name.")
        names[name] = text
    return names


Value: TypeAlias = str | bool | int | float  # as in a cell
Count: TypeAlias = int | float  # a whole one stays whole
Several: TypeAlias = Annotated[list[Item], BeforeValidator(_as_list)]
Conditions: TypeAlias = dict[str, Value | list[Value]] | Several[str]
Grades: TypeAlias = Annotated[list[Value], BeforeValidator(_split_at_commas)]
RateOrRange: TypeAlias = Annotated[float | list[float], BeforeValidator(_rate_or_range)]
Renamings: TypeAlias = Annotated[dict[str, str], BeforeValidator(_renamings)]

ByScore: TypeAlias = Annotated[dict[str | None, Item], _by_score()]
HorizonsByScore: TypeAlias = Annotated[dict[str | None, list[Count]], _by_score(gathers=True)]
GradesByScore: TypeAlias = Annotated[dict[str, list[Value]], _by_score(_grades)]
BinsByScore: TypeAlias = Annotated[dict[str | None, int | list[float]], _by_score(_bins)]
ThresholdByScore: TypeAlias = Annotated[dict[str | None, int | float | str], _by_score(_threshold)]
ThresholdsByScore: TypeAlias = Annotated[dict[str | None, list[int | float | str]], _by_score(_threshold, gathers=True)]
