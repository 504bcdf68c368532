"""Running a job for a terminal: its output, its warnings, its errors and its exit status."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NoReturn

from click.exceptions import Exit

from aurocs._base.errors import InputError, collecting_all_warnings
from aurocs._base.messages import Message
from aurocs._base.results import to_json
from aurocs._cli import process, terminal
from aurocs._cli.spelling import Spelling
from aurocs._documents.blocks import Paragraph
from aurocs._documents.terminal import write
from aurocs._jobs import job_class
from aurocs._jobs.command_line import as_command


def carry_out(command: str, values: Callable[[], dict[str, Any]]) -> int:
    """Give the exit status. `values` are the job's fields, and perhaps "save_job"."""
    kind = job_class(command)
    spell = Spelling(kind.job_fields())
    with refusing(spell), collecting_all_warnings() as messages, terminal.showing_progress():
        given = values()
        job_path = given.pop("save_job", None)
        job = kind.checked(given)
        if job_path is not None:
            from aurocs._jobs import job_file

            job_file.check_destination(job, job_path)
        write_up = job.run(spell, messages, as_command(command, job))
        written = list(dict.fromkeys(job.output))
        if job_path is not None:
            job_file.save_job(job, command, job_path)
            written.append(job_path)
        content = write_up.printed_content(job.output) if job.as_json else None
        blocks = () if job.as_json else list(write_up.printed(is_saved=bool(job.output)))
    try:
        if content is None:
            write(chain(blocks, [Paragraph([f"Wrote {path}" for path in written])] if written else ()), sys.stdout)
        else:
            print(to_json(content))
        sys.stdout.flush()
    except OSError as error:
        process.discard(sys.stdout)
        if not process.is_closed_pipe(error):
            _refuse(f"The result could not be written: {error}.")
    for message in write_up.warnings:
        _notify("Warning", message)
    if failure := write_up.failure():
        _notify("Failed", failure)
        return process.GATE_FAILED
    return 0


@contextmanager
def refusing(spell: Callable[[Message], str]) -> Iterator[None]:
    """End with one line and its status, where the user can mend the cause."""
    try:
        yield
    except InputError as error:
        _refuse(spell(error.message))
    except OSError as error:
        _refuse(f"{error.strerror}: {error.filename!r}." if error.filename else f"{error}.")
    except MemoryError:
        _refuse(process.OUT_OF_MEMORY)
    except KeyboardInterrupt:
        raise Exit(process.INTERRUPTED) from None


def _refuse(message: str) -> NoReturn:
    _notify("Error", message)
    raise Exit(process.BAD_INPUT)


def _notify(kind: str, message: str) -> None:
    """The status must not depend on whether standard error can be written."""
    try:
        terminal.notice(kind, message)
    except OSError:
        process.discard(sys.stderr)
