"""Each command's JSON fields, found by running its examples."""

import contextlib
import inspect
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from docstrings import ENTRY, Entry, columns_of, entry_of, summary_of
from json_examples import EXAMPLES, KEYED
from json_meanings import ASSEMBLED_FROM, OWN, RENAMED, TABLES
from json_shapes import Shape, Survey
from markup import code, link, series, table

from aurocs import Confusion
from aurocs._base.errors import collecting_warnings
from aurocs._jobs import COMMANDS, job_class
from aurocs._jobs.command_line import flags_of
from aurocs._present.write_up import WriteUp
from aurocs._stats.tally.rates import RATES

DATA = Path(__file__).parents[2] / "examples/data"
INTRODUCTION = """\
# JSON fields

This page lists what each command prints with `--json`, and writes with `-o FILE.json`.
[The command line](../command-line.md#json) has an example, and the fields that every command has.

`models[].auc` means the field `auc` of each item in the list `models`. A field that needs an option is `null` or absent
without it, and so is a section that a report does not show. [The glossary](../glossary.md) explains the measures."""
ABOUT_TABLES = """\
A table is a list with an object for each row. A table by group also has a column for each column of `--by`, which this
page calls `COL`. Wherever they stand, `low`, `high`, `standard_error`, `method` and `reason` are those of an
[Estimate](#estimate), and `positives`, `negatives`, `size` and `omitted` count cases as in a
[Description](#description)."""
HEADINGS = ("Field", "Holds", "Needs", "Meaning")
# The objects whose fields others repeat. One comes after any that it extends.
BASES = ("Estimate", "Difference")


def json_page() -> Iterator[str]:
    commands, classes = _surveyed()
    objects = {kind.__name__: shape for kind, shape in classes.items()}
    _explain(commands | objects)
    _fold_bases(commands | objects, objects)

    yield INTRODUCTION
    for command, shape in commands.items():
        yield f"## aurocs {command}"
        yield table(HEADINGS, _rows(shape))
    yield "## The objects"
    for kind in sorted(classes, key=lambda kind: kind.__name__):
        base = classes[kind].base
        yield f"### {kind.__name__}"
        yield summary_of(kind) + (f" It has the fields of {link(base, base)}, and these:" if base else "")
        yield table(HEADINGS, _rows(classes[kind]))
    yield "## The tables"
    yield ABOUT_TABLES
    for heading, documented in sorted(dict(TABLES.values()).items()):
        yield f"### {heading}"
        yield columns_of(documented)
    yield "## The rates"
    yield table(("Field", "Meaning"), _rates())


def _surveyed() -> tuple[dict[str, Shape], dict[type, Shape]]:
    """The shape of each command's JSON, and of each class of result in them."""
    if missing := COMMANDS.keys() - EXAMPLES.keys():
        raise LookupError(f"The commands {sorted(missing)} have no example. Add one to EXAMPLES.")
    survey, commands = Survey(), {command: Shape(condition="") for command in EXAMPLES}
    with contextlib.chdir(DATA):
        for command, shape in commands.items():
            for condition, words in EXAMPLES[command]:
                write_up = _write_up(command.split()[0], words)
                survey.add_members(shape, write_up.content(), [write_up.result], condition)
    return commands, survey.of_class


def _write_up(command: str, words: str) -> WriteUp:
    job = job_class(command)
    by_flag = {flag: field for field in job.job_fields().values() for flag in flags_of(field)}
    values: dict[str, object] = {"as_json": True}
    typed = iter(shlex.split(words))
    for word in typed:
        if word not in by_flag:
            values.setdefault("files", []).append(word)
        elif (field := by_flag[word]).flag.repeats:
            values.setdefault(field.name, []).append(next(typed))
        else:
            values[field.name] = field.flag.metavar is None or next(typed)
    with collecting_warnings() as warnings:
        return job.checked(values).write_up(str, warnings, command)


def _fields(shape: Shape, path: str) -> Iterator[tuple[str, str, Shape]]:
    """Each field at any depth, after its parent's path and its name. A table's columns are left out."""
    if shape.items:
        yield from _fields(shape.items, f"{path}[]")
    for name, member in shape.members.items():
        yield path, name, member
        if not member.table:
            yield from _fields(member, f"{path}.{name}")


def _explain(roots: Mapping[str, Shape]) -> None:
    """Give each field its meaning, and refuse to go on while a field or a column has none."""
    unused = {*ASSEMBLED_FROM, *RENAMED, *OWN, *TABLES}

    def look_up(entries: Mapping[str, object], path: str) -> object:
        for end, found in entries.items():
            if f".{path}".endswith((f".{end}", f" {end}")):
                unused.discard(end)
                return found
        return None

    for root, shape in roots.items():
        for parent, name, member in _fields(shape, root):
            path = f"{parent}.{name}"
            if given := look_up(RENAMED | OWN, path):
                member.entry = Entry(given) if isinstance(given, str) else given
            for kind in look_up(ASSEMBLED_FROM, parent) or []:
                member.describe(entry_of(kind, name))
            if found := look_up(TABLES, path):
                member.table = found[0]
    if unused:
        raise LookupError(f"No field has the path {sorted(unused)}. Take it out of json_meanings.py.")
    if lacking := [path for root, shape in roots.items() for path in _unexplained(shape, root)]:
        raise LookupError(f"Describe these in their results' docstrings, or see json_meanings.py: {lacking}")


def _unexplained(shape: Shape, path: str) -> Iterator[str]:
    """A column needs no row of its own if the words on its table name it, or it is a rate or repeats a field."""
    on_tables = {heading: columns_of(documented) for heading, documented in TABLES.values()}
    for name, member in shape.members.items():
        inner = _innermost(member)
        if not member.entry.meaning:
            yield f"{path}.{name}"
        if member.table or _is_flat(inner):
            words = " ".join([member.entry.meaning, on_tables.get(member.table, ""), ABOUT_TABLES])
            named = {*re.findall(r"[`\"](\w+)[`\"]", words), *shape.members, *RATES}
            for column in inner.members:
                if re.sub("(_ratio)?(_low|_high)?$", "", column) not in named and column not in named:
                    yield f"{path}.{name}[].{column}"
        else:
            yield from _unexplained(inner, f"{path}.{name}")


def _fold_bases(roots: Mapping[str, Shape], objects: Mapping[str, Shape]) -> None:
    """An object that has every field of another names that one, and keeps only the fields that say more."""
    whole = {name: dict(objects[name].members) for name in BASES}
    shapes = [*roots.values(), *(member for root in roots.values() for *_, member in _fields(root, ""))]
    for shape in shapes:
        fitting = [name for name in BASES if whole[name].keys() <= shape.members.keys() and shape is not objects[name]]
        if fitting:
            shape.base = fitting[-1]
            for name, inherited in whole[shape.base].items():
                if shape.members[name].entry == inherited.entry:
                    del shape.members[name]


def _rates() -> Iterator[list[str]]:
    for names, _, _ in ENTRY.findall(inspect.getdoc(Confusion)):
        if (rates := names.split(", "))[0] in RATES:
            yield [", ".join(map(code, rates)), entry_of(Confusion, rates[0]).meaning]


def _rows(shape: Shape, prefix: str = "") -> Iterator[list[str]]:
    """Neighbouring fields of which the same is said share a row."""
    rows: list[list[str]] = []
    can_join = False
    for name, member in shape.members.items():
        said = [_holds(member, name), _needs(member, shape), member.entry.meaning]
        if can_join and rows[-1][1:] == said:
            rows[-1][0] += f", {code(name)}"
        else:
            rows.append([code(prefix + name), *said])
        can_join = bool(member.table) or _is_flat(_innermost(member))
        if not can_join:
            rows += _rows(_innermost(member), f"{prefix}{name}[]." if member.items else f"{prefix}{name}.")
    return iter(rows)


def _innermost(shape: Shape) -> Shape:
    return _innermost(shape.items) if shape.items else shape


def _needs(member: Shape, parent: Shape) -> str:
    return "" if member.condition in (None, parent.condition) else member.condition


def _is_flat(shape: Shape) -> bool:
    """Whether it is enough to name its members."""
    inner = [member.items or member for member in shape.members.values()]
    is_explained = any(member.entry.meaning for member in shape.members.values())
    return not (is_explained or shape.base) and not any(each.members or each.results or each.keyed for each in inner)


def _holds(shape: Shape, name: str, noun: str = "object") -> str:
    if shape.table:
        form = "object" if not shape.items else "list of tables" if shape.items.items else "table"
        return f"{form}: {link(shape.table, shape.table)}"
    if shape.entry.choices:
        return shape.entry.choices
    kinds = sorted(shape.scalars) + sorted(link(kind.__name__, kind.__name__) for kind in shape.results)
    if shape.base:
        kinds.append(f"{noun} with the fields of {link(shape.base, shape.base)} and those below")
    elif shape.members:
        kinds.append(noun)
    if shape.keyed:
        kinds.append(f"{_holds(shape.keyed, name)}, by {KEYED[name]}")
    if shape.items:
        kinds.append(f"list of {_holds(shape.items, name, 'objects')}")
    return series(kinds, "or") if kinds else shape.entry.holds
