"""The shape of the write-ups' JSON, with each field's meaning from the docstring of the result that holds it."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from json_examples import GROUP_COLUMNS, KEYED

import aurocs
from aurocs._analysis.curve.ranking import Description
from aurocs._base.results import Named, Result, plain, same

ENTRY = re.compile(r"^(\w+(?:, \w+)*)(?: : (.*))?\n((?: {4}.*\n)*)", re.M)  # of a docstring: names, type and text
SCALARS = {bool: "true or false", int: "number", float: "number", str: "text"}
DECLARED = {"int": "number", "float": "number", "str": "text", "tuple": "list", "dict": "object"}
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
    is_described: bool = False  # whether it also has the fields of a `Description`
    condition: str | None = None
    declared: str = ""  # by its docstring, which serves if it was always null
    meaning: str = ""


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
                shape.is_described = True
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
                    _describe(member, owner, name)
                elif hasattr(type(owner), name) or name in getattr(owner, "__dataclass_fields__", ()):
                    attributes.append(attribute := getattr(owner, name))
                    # An attribute's docstring describes the field only if the two hold the same.
                    if same(plain(attribute), plain(value)):
                        _describe(member, type(owner), name)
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


def _describe(member: Shape, kind: type, name: str) -> None:
    """From the attribute's entry in the docstring of the class or of a base, or from the property's own."""
    for base in kind.__mro__:
        for names, declared, text in ENTRY.findall(inspect.cleandoc(base.__doc__ or "") + "\n"):
            if name in names.split(", "):
                member.declared = member.declared or DECLARED.get(declared.partition(" ")[0], "")
                member.meaning = member.meaning or _for_json(text)
    if isinstance(attribute := inspect.getattr_static(kind, name, None), property):
        member.meaning = member.meaning or summary_of(attribute)


def summary_of(documented: object) -> str:
    return _for_json((inspect.getdoc(documented) or "").partition("\n\n")[0])


def _for_json(text: str) -> str:
    text = " ".join(text.split()).replace("``", "`")
    return re.sub(r"\b(None|NaN)\b", "`null`", text)
