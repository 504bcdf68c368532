"""Between a form's entries and a job's values. This is the one place where a job gets a path."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from aurocs._app.files import ChosenFile, Files
from aurocs._app.forms import Control, Form, form_of
from aurocs._base.errors import InputError
from aurocs._base.messages import MessagePart, Option
from aurocs._jobs.command_line import as_typed, condition_cells, flag_values
from aurocs._jobs.job import JobField
from aurocs._jobs.job_file import parse_job

_FILES = TypeAdapter(list[ChosenFile])
_PAIRS = TypeAdapter(list[tuple[str, str]])
_CONDITIONS = TypeAdapter(list[tuple[str, str, str]])
_TEXTS = TypeAdapter(list[str])
_PLAIN: TypeAdapter[str | bool] = TypeAdapter(str | bool)


class FieldError(InputError):
    def __init__(self, field: str, *parts: MessagePart) -> None:
        super().__init__(*parts)
        self.field = field


def job_values(form: Form, entries: Mapping[str, Any], files: Files) -> dict[str, Any]:
    """As they would be typed after flags, for the job to convert and check."""
    values: dict[str, Any] = {} if "task" in entries else dict(form.audience)  # many classes have no field's sections
    for name, entry in entries.items():
        if name not in form.controls:
            raise InputError(f"The form has no field {name!r}. Reload the page.")
        try:
            values[name] = _value(form.controls[name], form.kind.job_fields()[name], entry, files)
        except InputError as error:
            raise FieldError(name, error.message) from None
    if "files" in form.controls and "files" not in values:
        raise FieldError("files", "Choose a file.")
    return values


def _value(control: Control, field: JobField, entry: object, files: Files) -> object:
    match control.kind:
        case "file":
            paths = [str(files.path_of(file)) for file in _FILES.validate_python(entry)]
            if len(paths) != 1 and not (paths and control.repeats):
                raise InputError("Choose one file.")
            return paths if control.repeats else paths[0]
        case "conditions":
            return ["".join(parts) for parts in _CONDITIONS.validate_python(entry)]
        case "pairs":
            pairs = _PAIRS.validate_python(entry)
            if field.flag.gathers:  # only the job knows whether it takes several for one score
                return [f"{name}={text}" if name else text for name, text in pairs]
            if len(dict(pairs)) < len(pairs):
                raise InputError(Option(control.name), " has two rows for one name. Remove one.")
            return dict(pairs)
    return _TEXTS.validate_python(entry) if control.repeats else _PLAIN.validate_python(entry)


def entries_of_job_file(content: bytes, name: str) -> dict[str, Any]:
    """Each file that it names is left for the user to choose. None is opened, or even looked for."""
    command, values = parse_job(content, name)
    form = form_of(command, "general")
    fields = form.kind.job_fields()
    if any(fields[each].flag.metavar == "SQL" for each in values):
        raise InputError(f"{name} has an SQL query, and the app runs none. Save its rows as a file, and use that.")
    # With a stand-in for each required key that it lacks, since the form will ask for those.
    job = form.kind.model_validate({each: "0" for each, field in fields.items() if field.is_required} | values)
    entries = {
        each: _entry(form.controls[each], fields[each], getattr(job, each)) for each in values if each in form.controls
    }
    profession = values.get("audience", "general") if "audience" in fields else None
    return {"command": command, "profession": profession, "entries": entries}


def _entry(control: Control, field: JobField, value: Any) -> object:
    texts = list(flag_values(field, value))
    match control.kind:
        case "switch":
            return value
        case "file":
            return [{"name": _last_part(path)} for path in texts]
        case "conditions":
            return list(map(condition_cells, texts))
        case "pairs":
            return [
                (name or "", as_typed(each))
                for name, own in value.items()
                for each in (own if field.flag.gathers and isinstance(own, list) else [own])
            ]
    return texts if control.repeats else texts[0]


def _last_part(path: str) -> str:
    """A URL may hold a password, so nothing of it is shown."""
    return "a database" if re.search("://|@", path) else re.split(r"[/\\]", path.rstrip("/\\"))[-1]
