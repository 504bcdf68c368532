"""What to take from the files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from aurocs._base.types import Direction, Missing

DecimalMark: TypeAlias = Literal[".", ","]


class Field(NamedTuple):
    """A column in one role."""

    name: str
    kind: Literal["number", "label", "grade", "key", "identifier"]
    known: tuple[Any, ...] = ()  # the user's own spellings of its values


class Score(NamedTuple):
    name: str
    direction: Direction = "higher"
    order: tuple[Any, ...] | None = None

    @property
    def field(self) -> Field:
        return Field(self.name, "number") if self.order is None else Field(self.name, "grade", self.order)


@dataclass(frozen=True, kw_only=True)
class Request:
    label: str
    scores: Sequence[Score]
    positive: Any = None
    weights: str | None = None
    counts: str | None = None
    clusters: str | None = None
    by: Sequence[str] = ()
    missing: Missing = "raise"
    where: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    not_missing: Sequence[str] = ()

    @property
    def label_field(self) -> Field:
        return Field(self.label, "label", () if self.positive is None else (self.positive,))

    @property
    def design_fields(self) -> dict[str, Field]:
        given = {"weights": self.weights, "counts": self.counts, "clusters": self.clusters}
        return {
            role: Field(name, "identifier" if role == "clusters" else "number")
            for role, name in given.items()
            if name is not None
        }

    @property
    def key_fields(self) -> list[Field]:
        return [Field(name, "key") for name in self.by]

    @property
    def fields(self) -> list[Field]:
        fields = [
            self.label_field,
            *(score.field for score in self.scores),
            *self.design_fields.values(),
            *self.key_fields,
        ]
        return list(dict.fromkeys(fields))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*(each.name for each in self.fields), *self.where]))
