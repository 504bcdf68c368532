"""Each command's flags and job keys, from the models in `aurocs._jobs`."""

import inspect
from collections import defaultdict
from collections.abc import Iterator
from textwrap import dedent
from typing import Annotated, Literal, NamedTuple, get_args, get_origin

import click
from markup import code, link, prose, series, table

from aurocs._cli.commands import app_command, job_command, run_command
from aurocs._jobs import COMMANDS, job_class
from aurocs._jobs.command_line import flags_of
from aurocs._jobs.job import JobField

OWN = "Options"  # the group of the fields that a job declares itself
INTRODUCTION = """\
# Flags and job keys

This page lists every option of every command, as `aurocs COMMAND --help` does. An option of an analysis is a flag on
the command line, and also a key in [a job file](../file-format.md#job-files).
[The command line](../command-line.md) explains how they are used.

A command's own options come under its name. Those that several commands share come once, in the groups at the end."""
HEADINGS = ("Flag", "Job key", "Meaning")
KINDS = {
    bool: "true or false",
    int: "number",
    float: "number",
    str: "text",
    Literal: "text",
    list: "list",
    dict: "table",
}


class Option(NamedTuple):
    flag: str
    key: str
    meaning: str


def flags_page() -> Iterator[str]:
    commands_of: dict[str, dict[Option, list[str]]] = defaultdict(lambda: defaultdict(list))  # by group
    for command in COMMANDS:
        job = job_class(command)
        for name, field in job.job_fields().items():
            commands_of[field.group][_option(field, job.model_fields[name].annotation)].append(command)
    save_job = next(each for each in job_command("auc").params if each.name == "save_job")
    commands_of["Output"][_flag_alone(save_job)] = list(COMMANDS)
    users = {group: set().union(*options.values()) for group, options in commands_of.items()}
    shared = [group for group in commands_of if group != OWN and len(users[group]) > 1]
    shared.sort(key=lambda group: (group == "Output", -len(users[group])))

    yield INTRODUCTION
    for command in COMMANDS:
        yield from _description(command, job_class(command).__doc__)
        own = [
            _option(field, job_class(command).model_fields[name].annotation)
            for name, field in job_class(command).job_fields().items()
            if field.group not in shared
        ]
        yield table(HEADINGS, own)
        groups = [link(group, group) for group in shared if command in users[group]]
        yield f"It also takes the options under {series(groups)}."
    for other in (run_command(), app_command()):
        yield from _description(other.name, other.help)
        if flags := [_flag_alone(each) for each in other.params if isinstance(each, click.Option)]:
            yield table(HEADINGS, flags)
    for group in shared:
        takers = [command for command in COMMANDS if command in users[group]]
        yield f"## {group}"
        yield "These apply to every command." if takers == list(COMMANDS) else f"These apply to {_listed(takers)}."
        yield table(HEADINGS, _rows(commands_of[group], takers))


def _description(command: str, help_text: str) -> Iterator[str]:
    summary, _, examples = inspect.cleandoc(help_text).partition("\b\n")
    yield f"## aurocs {command}"
    yield prose(summary.strip())
    if examples:
        commands = dedent(examples.partition("\n")[2])
        yield f"```sh\n{commands}\n```"


def _rows(commands_of: dict[Option, list[str]], takers: list[str]) -> Iterator[Option]:
    """A flag that differs between commands has a row for each of its forms, and these stay together."""
    keys = [_name(option) for option in commands_of]
    for option in sorted(commands_of, key=lambda option: keys.index(_name(option))):
        commands = commands_of[option]
        others = [command for command in takers if command not in commands]
        if not others:
            yield option
        elif len(others) < len(commands):
            yield option._replace(meaning=f"*Except in {_listed(others)}.* {option.meaning}")
        else:
            yield option._replace(meaning=f"*In {_listed(commands)}.* {option.meaning}")


def _name(option: Option) -> str:
    return option.key.partition(" ")[0]


def _listed(commands: list[str]) -> str:
    return series(map(code, commands))


def _flag_alone(option: click.Option) -> Option:
    """One that belongs to the command line, and is no key of a job."""
    return Option(code(f"{option.opts[0]} {option.metavar or ''}".strip()), "", prose(option.help))


def _option(field: JobField, annotation: object) -> Option:
    flag = field.flag
    spellings = flags_of(field)
    if flag.metavar is not None and field.name != "files":
        spellings[-1] += f" {flag.metavar}"
    sentences = [prose(flag.help)]
    types = list(_types(annotation))
    choices = [choice for each in types if get_origin(each) is Literal for choice in get_args(each)]
    if unnamed := [code(choice) for choice in choices if str(choice) not in flag.help]:
        sentences.append(f"It {'also ' if len(unnamed) < len(choices) else ''}takes {series(unnamed, 'or')}.")
    if flag.repeats:
        sentences.append("Repeatable.")
    if field.is_required:
        sentences.append("**Required.**")
    kinds = series(dict.fromkeys(KINDS[get_origin(each) or each] for each in types), "or")
    return Option(", ".join(map(code, spellings)), f"{', '.join(map(code, field.keys))} ({kinds})", " ".join(sentences))


def _types(annotation: object) -> Iterator[object]:
    """Those of a field's alternatives that TOML has a kind of value for."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if (origin or annotation) in KINDS:
        yield annotation
    else:
        for argument in arguments[:1] if origin is Annotated else arguments:
            yield from _types(argument)
