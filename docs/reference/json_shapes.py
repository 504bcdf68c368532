"""The shape of the write-ups' JSON, with each field's meaning from the docstring of the result that holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from docstrings import Entry, entry_of
from json_examples import GROUP_COLUMNS, KEYED

import aurocs
from aurocs._analysis.curve.ranking import Description
from aurocs._base.results import Named, Result, plain, same

SCALARS = {bool: "true or false", int: "number", float: "number", str: "text"}
# A write-up spreads these among a score's other fields.
DESCRIBING = ("name", "direction", "positives", "negatives", "size", "omitted", "omitted_by_class", "follow_up")


@dataclass
class Shape:
    """All that has been seen at one place in the JSON."""

    scalars: set[str] = field(default_factory=set)
    results: set[type] = field(default_factory=set)
    members: dict[str, "Shape"] = field(default_factory=dict)
    items: "Shape | None" = None  # of a list
    keyed: "Shape | None" = None  # the values of an object whose keys are not fixed
    base: str = ""  # the object whose fields it has besides its `members`
    table: str = ""  # the heading under which its members are explained
    condition: str | None = None
    entry: Entry = field(default_factory=Entry)

    def describe(self, entry: Entry) -> None:
        """The first entry that has a meaning is kept."""
        if not self.entry.meaning:
            self.entry = entry


class Survey:
    """Gathers the shapes of many examples. Each class of result has one, wherever it occurs."""

    def __init__(self) -> None:
        self.of_class: dict[type, Shape] = {}

    def add(self, shape: Shape, value: object, owners: Sequence[object], condition: str, name: str = "") -> None:
        """`owners` are the results, or their classes, whose attributes the members of `value` may be."""
        if value is None or (isinstance(value, list | tuple | Mapping) and len(value) == 0):
            return
        if shape.condition is None:
            shape.condition = condition
        if kind := _class_of(value):
            shape.results.add(kind)
            self._add_result(kind, plain(value), value if isinstance(value, Result) else kind, condition)
        elif isinstance(value, Mapping) and name in KEYED:
            shape.keyed = shape.keyed or Shape()
            for item in value.values():
                self.add(shape.keyed, item, [], condition)
        elif isinstance(value, Mapping):
            if {"direction", "omitted_by_class"} <= value.keys():
                shape.base = "Description"
                own = {key: item for key, item in value.items() if key in DESCRIBING}
                self._add_result(Description, own, Description, condition)
                value = {key: item for key, item in value.items() if key not in DESCRIBING}
            self.add_members(shape, value, owners, condition)
        elif isinstance(value, list | tuple):
            shape.items = shape.items or Shape()
            alongside = [each for each in owners if isinstance(each, list | tuple) and len(each) == len(value)]
            for place, item in enumerate(value):
                self.add(shape.items, item, [each[place] for each in alongside], condition)
        elif isinstance(content := plain(value), list | dict):
            self.add(shape, content, owners, condition, name)
        else:
            shape.scalars.add(next((word for kind, word in SCALARS.items() if isinstance(content, kind)), "text"))

    def _add_result(self, kind: type, members: Mapping, owner: object, condition: str) -> None:
        self.add_members(self.of_class.setdefault(kind, Shape(condition=condition)), members, [owner], condition)

    def add_members(self, shape: Shape, members: Mapping, owners: Sequence[object], condition: str) -> None:
        for name, value in members.items():
            member = shape.members.setdefault("COL" if name in GROUP_COLUMNS else name, Shape())
            attributes = []
            for owner in owners:
                if isinstance(owner, type):
                    member.describe(entry_of(owner, name))
                elif hasattr(type(owner), name) or name in getattr(owner, "__dataclass_fields__", ()):
                    attributes.append(attribute := getattr(owner, name))
                    # An attribute's docstring describes the field only if the two hold the same.
                    if same(plain(attribute), plain(value)):
                        member.describe(entry_of(type(owner), name))
                        value = attribute
            self.add(member, value, attributes, condition, name)


def _class_of(value: object) -> type | None:
    """The commonest results are also known by their fields, since a write-up may have made a dict of one already."""
    if isinstance(value, Result):
        return None if isinstance(value, aurocs.Table | Named) else type(value)
    if not isinstance(value, dict):
        return None
    if {"values", "differences", "metric"} <= value.keys():
        return aurocs.ClassComparison if "task" in value else aurocs.Comparison
    common = (aurocs.Estimate, aurocs.HypothesisTest, aurocs.Difference)
    return next((kind for kind in common if list(value) == [each.name for each in fields(kind)]), None)
