"""What a worker does for the page: look into a file, run a job, and write its result."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from aurocs._app.examples import EXAMPLES
from aurocs._app.files import Download
from aurocs._app.forms import Form, form_of
from aurocs._app.labels import Profession
from aurocs._app.screen import on_screen
from aurocs._app.spelling import FormSpelling
from aurocs._app.workers import event
from aurocs._base import progress
from aurocs._base.checks import one_of, whole
from aurocs._base.errors import InputError, collecting_all_warnings
from aurocs._base.results import Savable
from aurocs._documents import html
from aurocs._documents.blocks import Figure
from aurocs._jobs.calls import Call
from aurocs._jobs.command_line import as_command
from aurocs._jobs.contents import dataset_of, values_of
from aurocs._jobs.job import FIGURE_FIELDS, FIGURE_FORMATS, Job, JobWriteUp
from aurocs._jobs.job_file import job_text
from aurocs._jobs.script import as_script


class Wish(BaseModel):
    """A task as the page asks for it."""

    model_config = ConfigDict(extra="forbid")

    task: Literal["preview", "values", "analyse", "save"]
    command: str
    profession: Profession = "general"
    entries: dict[str, Any]  # of the form, by the names of the job's fields
    column: str = ""  # whose values are wanted
    is_outcome: bool = False
    suffix: str = ".docx"  # of the file to save
    figure: int | None = None  # which to save, in place of the document


class Task(BaseModel):
    wish: Wish
    values: dict[str, Any]  # the job's, with paths that the server has put in
    download: Download | None = None


@dataclass(frozen=True)
class _Kept:
    of: object  # the job that it answers
    write_up: JobWriteUp
    figures: list[Figure]  # in the order of the screen


class Workbench:
    """It keeps its last result, so that a download need not compute it again."""

    def __init__(self) -> None:
        self._last: _Kept | None = None

    def forget(self) -> None:
        self._last = None

    def warm_up(self) -> Iterator[bytes]:
        """Load what a first result needs, while the user is still choosing a file."""
        values = {"files": [str(EXAMPLES[0].path)], **EXAMPLES[0].entries}
        for name in ("preview", "analyse"):
            yield from self.answers(Task(wish=Wish(task=name, command="report", entries={}), values=values))

    def answers(self, task: Task) -> Iterator[bytes]:
        form = form_of(task.wish.command, task.wish.profession)
        steps = {"preview": _preview, "values": _values, "analyse": self._analyse, "save": self._save}
        try:
            with collecting_all_warnings():  # a result has its own, and drawing it can only repeat them
                yield from steps[task.wish.task](task, form)
        except InputError as error:
            spelling = FormSpelling(form, task.values)
            is_of_file = task.wish.task == "preview"
            yield event("problem", **spelling.problem(error.message, otherwise="files" if is_of_file else None))
        except OSError as error:
            yield event("problem", text=f"A file could not be read or written: {error.strerror}.", can_retry=True)

    def _analyse(self, task: Task, form: Form) -> Iterator[bytes]:
        job = _job_of(task, form)
        call = job.call()
        write_up, page = self._compute(job, call, task, form)
        document = write_up.labelled.document
        names = {path: os.path.basename(path) for path in job.paths("input")}
        yield event(
            "result",
            title=None if document.is_bare else document.title,
            subtitle=document.subtitle,
            warnings=[FormSpelling(form, task.values).problem(message) for message in dict.fromkeys(write_up.messages)],
            failure=write_up.failure(),
            markup=page.markup,
            style=page.style,
            explorer=page.explorer,
            has_table=".csv" in job.extra_formats,
            job=job_text(job, form.command, os.path.basename),
            command=as_command(form.command, job, with_outputs=True),
            python=as_script(job, call, names),
        )
        for number, figure in enumerate(progress.through("Drawing the figures", page.figures)):
            yield event("figure", number=number, drawings=[each._asdict() for each in html.drawings(figure, number)])

    def _compute(self, job: Job, call: Call[Savable], task: Task, form: Form) -> tuple[JobWriteUp, html.Fragment]:
        self.forget()
        subject = _subject(job, task, form)
        with collecting_all_warnings() as messages:
            write_up = job.write_up(FormSpelling(form, task.values), messages, as_command(form.command, job), call)
            page = html.fragment(on_screen(write_up.labelled.saved_document))
        self._last = _Kept(subject, write_up, page.figures)
        return write_up, page

    def _save(self, task: Task, form: Form) -> Iterator[bytes]:
        wish, job = task.wish, _job_of(task, form)
        if self._last is None or self._last.of != _subject(job, task, form):
            self._compute(job, job.call(), task, form)
        assert self._last is not None
        assert task.download is not None
        write_up, figures, stem = self._last.write_up, self._last.figures, _stem(form.command, task.values)
        progress.announce("Writing the file")
        task.download.folder.mkdir()
        if wish.figure is None:
            suffix = one_of("suffix", wish.suffix, job.formats())
            write_up.save(task.download.folder / f"{stem}{suffix}")
        else:
            suffix = one_of("suffix", wish.suffix, FIGURE_FORMATS)
            number = whole("figure", wish.figure, 0, len(figures) - 1)
            write_up.save_figure(figures[number], task.download.folder / f"{stem}-figure-{number + 1}{suffix}")
        yield event("download", address=f"downloads/{task.download.id}")


def _subject(job: Job, task: Task, form: Form) -> object:
    """A file that was named at the start is read where it lies, and may be changed there."""
    changed_at = [os.stat(path).st_mtime_ns for path in job.paths("input") if os.path.exists(path)]
    return form.command, form.profession, task.values, changed_at


def _job_of(task: Task, form: Form) -> Job:
    """With the outputs that its saved file and its command will name. The app itself writes only what is asked for."""
    stem = _stem(form.command, task.values)
    outputs = [f"{stem}.docx"]
    if ".png" in form.kind.extra_formats and task.values.keys() & {*FIGURE_FIELDS, "kind"}:
        outputs.append(f"{stem}.png")
    return form.kind.checked({**task.values, "output": outputs})


def _stem(command: str, values: Mapping[str, Any]) -> str:
    names = [Path(path).name.partition(".")[0][:80] for path in values.get("files", ())]
    return "-".join([*names[:1], command]).lstrip("~-")


def _preview(task: Task, form: Form) -> Iterator[bytes]:
    """Each part is given as soon as it is known, since a file that is refused may still have sheets to choose from."""
    own = dataset_of({"files": task.values["files"]})
    yield event("parts", sheets=own.sheets, tables=own.tables)
    dataset = dataset_of(task.values)
    yield event("columns", columns=list(dict.fromkeys(dataset.columns)))
    with suppress(InputError):  # the fault may be in a column that no job will use
        yield event("rows", **dataset.preview()._asdict())


def _values(task: Task, form: Form) -> Iterator[bytes]:
    yield event("values", **values_of(task.values, task.wish.column, as_outcome=task.wish.is_outcome)._asdict())
