"""A job as a TOML file, whose paths are relative to it."""

import glob
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from aurocs._base.atomic import expanded, replacing, require_writable
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError, about
from aurocs._base.messages import Message, Phrase
from aurocs._base.text import file_name, suggestion
from aurocs._base.urls import is_url, without_secrets
from aurocs._files.paths import expand
from aurocs._jobs import COMMANDS, job_class
from aurocs._jobs.job import Job
from aurocs._jobs.values import Flag

_MOST_BYTES = 1_000_000
_GIVE_A_JOB = Phrase("give_a_job", "Write a job file with --save-job.")


class SavedJob(NamedTuple):
    path: str
    command: str
    values: Mapping[str, Any]  # by the field's name, with paths as they are seen from the working folder

    def with_changes(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The files that it still names must exist."""
        for name, field in job_class(self.command).job_fields().items():
            if name in changes:
                continue
            if name not in self.values and field.is_required:
                raise InputError(f"In {self.path}, the key {field.keys[0]} is missing. Add it.")
            if name in self.values and field.flag.path == "input":
                with about(f"In {self.path}, {field.keys[0]}: "):
                    expand(self.values[name])
        return {**self.values, **changes}


def load_job(path: str) -> SavedJob:
    if is_url(path):
        raise InputError("The job file is a URL. Give a file that --save-job wrote, and any URL after it.")
    with expanded(path).open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    command, values = parse_job(content, path)
    folder = os.path.dirname(expanded(path))
    return SavedJob(path, command, _with_paths(values, job_class(command), lambda name: _seen_from_here(name, folder)))


def parse_job(content: bytes, name: str) -> tuple[str, dict[str, Any]]:
    """Its command, and each field's value. Paths are left as they are written, and none is looked up."""
    if len(content) > _MOST_BYTES:
        raise InputError(f"{name!r} has over {_MOST_BYTES:,} bytes, so it is no job file. ", _GIVE_A_JOB)
    try:
        keys = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:  # of the encoding, the syntax, or a number of thousands of digits
        raise InputError(f"{name!r} is not a TOML file in UTF-8: {error}. ", _GIVE_A_JOB) from None
    with about(f"In {name}, "):
        if "command" not in keys:
            raise InputError('the key command is missing. Add a line such as command = "report".')
        command = one_of(Message("command"), keys.pop("command"), COMMANDS)
        kind = job_class(command)
        values = _by_field(keys, kind, command)
        try:
            kind.check_types(values)
        except InputError as error:
            used = {field.name: key for key in keys for field in kind.job_fields().values() if key in field.keys}
            raise InputError(error.message.spelled(lambda option: used.get(option.name, option.name))) from None
    return command, values


def _by_field(keys: Mapping[str, Any], kind: type[Job], command: str) -> dict[str, Any]:
    fields = {key: field.name for field in kind.job_fields().values() for key in field.keys}
    values = {}
    for key, value in keys.items():
        if key not in fields:
            raise InputError(f"the key {key!r} is no option of {command}.{suggestion(key, fields) or ' Remove it.'}")
        if fields[key] in values:
            raise InputError(f"{' and '.join(kind.job_fields()[fields[key]].keys)} are one option. Give one of them.")
        values[fields[key]] = value
    return {name: value for name, value in values.items() if value != [] and value != {}}


def check_destination(job: Job, path: str) -> None:
    if is_url(path):
        raise InputError("A job is saved to a file, and not to a URL. Give a name that ends in .toml.")
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"{path!r} is no name for a job file. End it in .toml.")
    job.require_no_input(path)
    require_writable(path)


def save_job(job: Job, command: str, path: str) -> None:
    folder = os.path.dirname(os.path.realpath(expanded(path)))
    with replacing(path) as scratch:
        scratch.write_text(job_text(job, command, lambda name: _seen_from(folder, name)), encoding="utf-8")


def job_text(job: Job, command: str, written_path: Callable[[str], str]) -> str:
    given = _with_paths(job.model_dump(exclude_unset=True), type(job), lambda name: file_name(written_path(name)))
    fields = job.job_fields()
    first = [name for name in ("files", "labels", "scores") if name in given]
    keys = {
        fields[name].keys[0]: _as_toml(given[name], fields[name].flag) for name in (*first, *fields) if name in given
    }
    return tomli_w.dumps({"command": command, **keys})


def _as_toml(value: Any, flag: Flag) -> Any:
    """A value that names no score stands alone, or beside named ones under the empty key."""
    if not isinstance(value, dict):
        return value
    if flag.gathers:
        value = {name: own[0] if isinstance(own, list) and len(own) == 1 else own for name, own in value.items()}
    if None not in value:
        return value
    return value[None] if len(value) == 1 else {name or "": own for name, own in value.items()}


def _with_paths(values: Mapping[str, Any], kind: type[Job], change: Callable[[str], str]) -> dict[str, Any]:
    changed = dict(values)
    for name, value in values.items():
        if kind.job_fields()[name].flag.path is not None:
            changed[name] = list(map(change, value)) if isinstance(value, list) else change(value)
    return changed


def _with_its_bytes(name: str, folder: str) -> str:
    """TOML holds only Unicode, so a name's other bytes are spelled out. On Windows a backslash parts folders."""
    if os.name == "nt" or os.path.lexists(os.path.join(folder, name)):
        return name
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: os.fsdecode(bytes.fromhex(byte[1])), name)


def _seen_from_here(name: str, folder: str) -> str:
    name = _with_its_bytes(name, folder)
    if "\0" in name:
        raise InputError(f"The job file has the path {without_secrets(name)!r}, but no path can hold a NUL. Remove it.")
    if name == "-" or name.startswith("~") or (is_url(name) and not os.path.exists(os.path.join(folder, name))):
        return name
    is_pattern = glob.escape(name) != name and not os.path.exists(os.path.join(folder, name))
    is_matched = is_pattern and glob.glob(name, root_dir=folder or None, recursive=True)
    return os.path.join(glob.escape(folder) if is_matched else folder, name)


def _seen_from(folder: str, name: str) -> str:
    if name == "-" or name.startswith("~"):
        return name
    if is_url(name):
        return without_secrets(name)
    head, tail = os.path.split(os.path.abspath(name))
    try:
        return Path(os.path.relpath(os.path.join(os.path.realpath(head), tail), folder)).as_posix()
    except ValueError:  # on another drive
        return os.path.abspath(name)
