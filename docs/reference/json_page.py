"""Each command's JSON fields, found by running its examples."""

import contextlib
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from json_examples import EXAMPLES, KEYED, MEANINGS
from json_shapes import Shape, Survey, summary_of
from markup import code, link, series, table

from aurocs._base.errors import collecting_warnings
from aurocs._jobs import COMMANDS, job_class
from aurocs._jobs.command_line import flags_of
from aurocs._present.write_up import WriteUp

DATA = Path(__file__).parents[2] / "examples/data"
INTRODUCTION = """\
# JSON fields

This page lists what each command prints with `--json`, and writes with `-o FILE.json`.
[The command line](../command-line.md#json) has an example, and the fields that every command has.

`models[].auc` means the field `auc` of each item in the list `models`, and `COL` stands for the name of a column of
`--by`. A field that needs an option is `null` or absent without it, and so is a section that a report does not show.
[The glossary](../glossary.md) explains the measures."""
HEADINGS = ("Field", "Holds", "Needs", "Meaning")


def json_page() -> Iterator[str]:
    if missing := COMMANDS.keys() - EXAMPLES.keys():
        raise LookupError(f"The commands {sorted(missing)} have no example. Add one to EXAMPLES.")
    survey, commands = Survey(), {command: Shape(condition="") for command in EXAMPLES}
    with contextlib.chdir(DATA):
        for command, shape in commands.items():
            for condition, words in EXAMPLES[command]:
                write_up = _write_up(command.split()[0], words)
                survey.add_members(shape, write_up.content(), [write_up.result], condition)
    objects = {kind.__name__: shape for kind, shape in survey.of_class.items()}
    used = {end for name, shape in (commands | objects).items() for end in _explain(shape, name)}
    if unused := MEANINGS.keys() - used:
        raise LookupError(f"No field has the path {sorted(unused)}. Take it out of MEANINGS.")

    yield INTRODUCTION
    for command, shape in commands.items():
        yield f"## aurocs {command}"
        yield table(HEADINGS, _rows(shape))
    yield "## The objects"
    for kind in sorted(survey.of_class, key=lambda kind: kind.__name__):
        yield f"### {kind.__name__}"
        yield summary_of(kind)
        yield table(HEADINGS, _rows(survey.of_class[kind]))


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


def _explain(shape: Shape, path: str) -> Iterator[str]:
    """Give the fields their `MEANINGS`, and yield each key that was used."""
    if shape.items:
        yield from _explain(shape.items, f"{path}[]")
    for name, member in shape.members.items():
        if end := next((end for end in MEANINGS if f".{path}.{name}".endswith(f".{end}")), None):
            member.meaning = MEANINGS[end]
            yield end
        yield from _explain(member, f"{path}.{name}")


def _rows(shape: Shape, prefix: str = "") -> Iterator[list[str]]:
    """Neighbouring fields of which the same is said share a row."""
    rows: list[list[str]] = []
    can_join = False
    for name, member in shape.members.items():
        said = [_holds(member, name), _needs(member, shape), member.meaning]
        if can_join and rows[-1][1:] == said:
            rows[-1][0] += f", {code(name)}"
        else:
            rows.append([code(prefix + name), *said])
        path, inner = (f"{prefix}{name}[]", member.items) if member.items else (prefix + name, member)
        can_join = _is_flat(inner)
        if not can_join:
            rows += _rows(inner, f"{path}.")
    return iter(rows)


def _needs(member: Shape, parent: Shape) -> str:
    return "" if member.condition in (None, parent.condition) else member.condition


def _is_flat(shape: Shape) -> bool:
    """Whether it is enough to name its members."""
    inner = [member.items or member for member in shape.members.values()]
    is_explained = any(member.meaning for member in shape.members.values())
    return not (is_explained or shape.is_described) and not any(
        each.members or each.results or each.keyed for each in inner
    )


def _holds(shape: Shape, name: str, noun: str = "object") -> str:
    kinds = sorted(shape.scalars) + sorted(link(kind.__name__, kind.__name__) for kind in shape.results)
    if shape.members:
        kinds.append(_object(shape, noun))
    if shape.keyed:
        kinds.append(f"{_holds(shape.keyed, name)}, by {KEYED[name]}")
    if shape.items:
        kinds.append(f"list of {_holds(shape.items, name, 'objects')}")
    return series(kinds, "or") if kinds else shape.declared


def _object(shape: Shape, noun: str) -> str:
    if shape.is_described:
        return f"{noun} with the fields of {link('Description', 'Description')} and those below"
    if not _is_flat(shape):
        return noun
    by_need = defaultdict(list)
    for name, member in shape.members.items():
        by_need[_needs(member, shape)].append(code(name))
    further = [f"with {need}, also {series(names)}" for need, names in by_need.items() if need]
    return "; ".join([f"{noun} with {series(by_need[''])}", *further])
