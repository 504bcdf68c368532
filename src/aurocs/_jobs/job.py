"""What every job does: check its fields, make one public call, and write the result."""

import datetime
import inspect
import os
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from aurocs._base import progress
from aurocs._base.atomic import expanded, replacing
from aurocs._base.checks import refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.results import Savable
from aurocs._base.urls import is_url, without_secrets
from aurocs._draw.saving import PICTURES, PictureFile
from aurocs._files.paths import expand
from aurocs._jobs.calls import Call
from aurocs._jobs.values import Flag, Several
from aurocs._present.write_up import FORMATS, Presentation, WriteUp, checked_suffix, write_up_of

JobWriteUp: TypeAlias = WriteUp[Any]  # all that a front end sees of a result

# By how the type of a validation error starts, what to give instead.
_WANTED = {
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "string": "text in quotes",
    "list": "a list",
    "dict": "a table",
}


class JobField(NamedTuple):
    """One field of a job."""

    name: str  # the keyword of the public function
    keys: tuple[str, ...]  # of a job file. With hyphens for underscores, they are its flags
    flag: Flag
    group: str
    is_required: bool


class Job(BaseModel):
    """A field that is given is passed on as the keyword of its name, unless the class that declares it uses it up.

    So the defaults are the public function's, and a field's own default only stands for "not given".
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    group: ClassVar[str] = "Output"  # the heading of the fields that a class declares
    extra_formats: ClassVar[tuple[str, ...]] = ()

    output: Annotated[
        Several[str],
        Flag("FILE", "Write a .html page, .docx document, .xlsx workbook or .json data.", repeats=True, path="output"),
    ] = []
    as_json: Annotated[bool, Flag(None, "Print strict JSON, at full precision.", keys=("json",))] = False
    template: Annotated[
        str | None,
        Flag(
            "FILE", "A Word file whose styles, page, header and footer the .docx gets.", path="input", is_recorded=True
        ),
    ] = None
    author: Annotated[str | None, Flag("TEXT", "The author, under a document's title.", is_recorded=True)] = None
    date: Annotated[
        str | datetime.date | None, Flag("TEXT", "The date, under its title. By default it has none.", is_recorded=True)
    ] = None

    @abstractmethod
    def call(self) -> Call[Savable]:
        """The one public call."""

    @classmethod
    @cache
    def job_fields(cls) -> dict[str, JobField]:
        """By name, with the job's own first."""
        found: dict[str, JobField] = {}
        for group in cls.__mro__[: cls.__mro__.index(Job) + 1]:
            for name in _declared_by(group):
                info = cls.model_fields[name]
                flag = next(each for each in info.metadata if isinstance(each, Flag))
                heading = vars(group).get("group", "Options")
                found.setdefault(name, JobField(name, flag.keys or (name,), flag, heading, info.is_required()))
        return found

    @classmethod
    def checked(cls, values: Mapping[str, object]) -> Self:
        """Text is converted to each field's type."""
        try:
            job = cls.model_validate(values)
        except ValidationError as invalid:
            raise _as_input_error(invalid.errors(), cls.job_fields()) from None
        for name, field in cls.job_fields().items():
            if field.flag.path and not field.flag.takes_url and any(map(is_url, job.paths_in(field))):
                raise InputError(Option(name), " is a URL. Give a file's name.")
        return job

    def __repr_args__(self) -> Iterator[tuple[str, Any]]:
        """A traceback may show these, so they hold no password."""
        for name, value in self:
            field = self.job_fields()[name]
            yield name, list(map(without_secrets, self.paths_in(field))) if field.flag.takes_url else value

    @classmethod
    def check_types(cls, values: Mapping[str, object]) -> None:
        """Of some of the fields, whose values must have their types already."""
        try:
            cls.model_validate(values, strict=True)
        except ValidationError as invalid:
            if errors := [error for error in invalid.errors() if error["type"] != "missing"]:
                raise _as_input_error(errors, cls.job_fields()) from None

    def keywords(self) -> dict[str, Any]:
        return self._without(Job, {name: value for name, value in self if name in self.model_fields_set})

    def _without(self, group: type, keywords: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in keywords.items() if name not in _declared_by(group)}

    def _given(self, group: type) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _declared_by(group) if name in self.model_fields_set}

    def presentation(self) -> dict[str, Any]:
        """Its fields of `Presentation`."""
        return {}

    def paths(self, role: str) -> Iterator[str]:
        """Those of files, and no URL."""
        for field in self.job_fields().values():
            if field.flag.path == role:
                yield from filterfalse(is_url, self.paths_in(field))

    def paths_in(self, field: JobField) -> list[str]:
        if (value := getattr(self, field.name)) is None:
            return []
        return list(value) if field.flag.repeats else [value]

    def require_no_input(self, path: str) -> None:
        if (target := expanded(path)).exists():
            for name in (name for given in self.paths("input") for name in expand(given)):
                if os.path.samestat(target.stat(), os.stat(0 if name == "-" else name)):
                    raise InputError(f"{path!r} is an input, which is never overwritten. Write to another name.")

    @classmethod
    def formats(cls) -> tuple[str, ...]:
        """The endings of the files that its result can be written as."""
        return (*FORMATS, *cls.extra_formats)

    def check_outputs(self) -> None:
        """Before the work, so that none is wasted and nothing is written."""
        for path in self.output:
            self.require_no_input(path)
            checked_suffix(path, self.extra_formats)

    def write_up(
        self,
        spell: Callable[[Message], str],
        warnings: Sequence[Message],
        command: str,
        call: Call[Savable] | None = None,
    ) -> JobWriteUp:
        """Do the analysis, and write no file yet.

        `warnings` is the list in which the front end collects them, and `call` the job's own if it has that already.
        """
        self.check_outputs()
        presentation = Presentation(spell=spell, warnings=warnings, command=command, **self.presentation())
        presentation = presentation.with_title_block(self.output, self.template, self.author, self.date, self.as_json)
        return write_up_of((call or self.call()).result, presentation)

    def run(self, spell: Callable[[Message], str], warnings: Sequence[Message], command: str) -> JobWriteUp:
        write_up = self.write_up(spell, warnings, command)
        progress.announce("Writing the results")
        with ExitStack() as all_or_none:
            for path in dict.fromkeys(self.output):
                write_up.save(all_or_none.enter_context(replacing(path)))
        return write_up


class PlottedJob(Job):
    """A job whose result has one table and one plot."""

    group = "Output"
    extra_formats = (".csv", *PICTURES)

    output: Annotated[
        Several[str],
        Flag(
            "FILE",
            "Write a .html, .docx, .xlsx or .json document, a .csv table, or a .png, .tiff, .svg or .pdf plot.",
            repeats=True,
            path="output",
        ),
    ] = []
    width: Annotated[str | float | None, Flag("LENGTH", "The plot's width, such as 85mm, 8.5cm or 3.5in.")] = None
    height: Annotated[str | float | None, Flag("LENGTH", "Its height, by default what it needs.")] = None
    dpi: Annotated[float | None, Flag("N", "The dots per inch of a .tiff or .png, by default 300.")] = None
    font_size: Annotated[float | None, Flag("PT", "The size of its labels in points, by default 10.")] = None

    def keywords(self) -> dict[str, Any]:
        return self._without(PlottedJob, super().keywords())

    def presentation(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIGURE_FIELDS}

    def check_outputs(self) -> None:
        super().check_outputs()
        pictures = list(filter(is_picture, self.output))
        if not pictures:
            refuse_given(WITHOUT_A_PLOT, **PlottedJob.presentation(self))
        for path in pictures:
            PictureFile.checked(path, self.width, self.height, self.dpi)

    @property
    def draws(self) -> bool:
        """Whether any of its files shows the plot."""
        return any(Path(path).suffix.lower() in (*PICTURES, ".html", ".docx") for path in self.output)


FIGURE_FIELDS = tuple(name for name in PlottedJob.model_fields if name not in Job.model_fields)
FIGURE_FORMATS = PICTURES
WITHOUT_A_PLOT = Message("without a plot in ", Option("output"))


def is_picture(path: str) -> bool:
    return Path(path).suffix.lower() in PICTURES


def _declared_by(group: type) -> list[str]:
    return [name for name in inspect.get_annotations(group) if name in getattr(group, "model_fields", ())]


def _as_input_error(errors: Sequence[ErrorDetails], fields: Mapping[str, JobField]) -> InputError:
    """About the first field at fault. A field of several types has an error for each."""
    first = errors[0]
    name = Option(str(first["loc"][0]))
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return cause
    if first["type"] == "missing":
        return InputError(name, f" is required. {fields[name.name].flag.help}")
    if first["type"] == "literal_error":
        choices = first["ctx"]["expected"].replace(" or ", ", ")
        return InputError(name, f" is {first['input']!r}. Use one of {choices}.")
    own = [error for error in errors if error["loc"][0] == first["loc"][0]]
    deepest = max(own, key=lambda error: len(error["loc"]))
    kinds = {error["type"].partition("_")[0] for error in own if error["input"] == deepest["input"]}
    wanted = next((words for kind, words in _WANTED.items() if kind in kinds), "another kind of value")
    found = deepest["input"]
    if isinstance(found, str) and "," in found and "number" in wanted:
        wanted += ", with no comma in it"
    return InputError(name, f" is {repr(found) if isinstance(found, str) else found}. Give {wanted}.")
