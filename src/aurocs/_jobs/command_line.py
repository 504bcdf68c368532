"""A job as it would be typed in a shell."""

import csv
import io
import shlex
from collections.abc import Iterator
from typing import Any

from aurocs._base.urls import shown_name
from aurocs._files.request import splits_of
from aurocs._jobs.job import Job, JobField


def flags_of(field: JobField) -> list[str]:
    if field.name == "files":
        return ["FILE"]
    flags = ["--" + key.replace("_", "-") for key in field.keys]
    return ["-o", *flags] if field.name == "output" else flags


def as_command(command: str, job: Job, *, with_outputs: bool = False) -> str:
    """It names no folder. A document's record of it has no outputs, so that every format records the same."""
    words = ["aurocs", command]
    for name, value in sorted(job, key=lambda item: job.job_fields()[item[0]].group == "Output"):
        field = job.job_fields()[name]
        is_for_output = field.group == "Output" and not (with_outputs or field.flag.is_recorded)
        if name not in job.model_fields_set or is_for_output or value is False:
            continue
        if value is True:
            words.append(flags_of(field)[0])
            continue
        for text in flag_values(field, value):
            shown = shown_name(text) if field.flag.path else text
            words += [shown] if name == "files" else [flags_of(field)[0], shown]
    return shlex.join(words)


def flag_values(field: JobField, value: Any) -> Iterator[str]:
    """One for each use of the flag."""
    if not isinstance(value, dict):
        yield from map(as_typed, value if field.flag.repeats else [value])
        return
    for name, own in value.items():
        if field.name.endswith("where"):
            start = name.rstrip() if any(not each.value for each in splits_of(name.rstrip())) else f"{name}="
            yield from (f"{start}{each}" for each in (own if isinstance(own, list) else [own]))
        elif isinstance(own, list) and field.flag.gathers:
            yield from (str(each) if name is None else f"{name}={each}" for each in own)
        else:
            yield as_typed(own) if name is None else f"{name}={as_typed(own)}"


def condition_cells(text: str) -> tuple[str, str, str]:
    """A condition's column, operator and value, for a form. Joined, they are the text again."""
    return next(iter(splits_of(text)), (text, "=", ""))


def as_typed(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(value)
    return line.getvalue()
