"""A job's form, made from its model: a control for each field, with its choices and its help."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any, Literal, TypeAlias, get_args, get_origin

from aurocs._app import layout
from aurocs._app.labels import HELP, PROFESSIONS, Profession, choice_label, field_label
from aurocs._base.checks import one_of
from aurocs._base.messages import Message
from aurocs._base.text import capital
from aurocs._jobs import COMMANDS, job_class
from aurocs._jobs.contents import READING_FIELDS, limited_measures
from aurocs._jobs.job import Job, JobField

Kind: TypeAlias = Literal["switch", "file", "choice", "column", "score", "label", "pairs", "conditions", "text"]

_OF_SCORES = ("lower", "probabilities")
_OF_LABELS = ("positive", "negative", "competing", "ignore")
_FLAG = re.compile(r"--[a-z][a-z-]*[a-z]|\bFILE\b")


@dataclass(frozen=True)
class Control:
    """How the page offers a field.

    A "column" is chosen among the file's, a "score" among the chosen scores, and a "label" among the outcome's values.
    """

    name: str
    kind: Kind
    label: str
    help: str
    repeats: bool
    is_required: bool
    is_reading: bool  # whether it changes which rows and columns the file has
    shape: str  # the metavar, such as "[COL=]T"
    slot: str  # controls that mean the same in several jobs share one entry, under this key
    offered_slot: str | None  # the entry of the other jobs, if this one takes that only when it is asked to
    choices: list[tuple[str, str]] = field(default_factory=list)  # each value, with its label
    default: str = ""


@dataclass(frozen=True)
class Form:
    command: str
    profession: Profession
    kind: type[Job]
    controls: Mapping[str, Control]

    @property
    def audience(self) -> dict[str, str]:
        """The profession as a value of the job, if it has sections and words for it."""
        info = self.kind.model_fields.get("audience")
        return {"audience": self.profession} if info and self.profession in _literals(info.annotation) else {}

    def described(self) -> dict[str, Any]:
        page = layout.PAGES.get(self.command) or layout.JobPage(capital(self.command), capital(self.command))
        required = [name for name, control in self.controls.items() if control.is_required]
        first = [name for name in dict.fromkeys([*page.first, *required]) if name in self.controls]
        placed = {name: title for title, names in layout.SECTIONS.items() for name in names}
        sections: dict[str, list[str]] = {title: [] for title in layout.SECTIONS}
        for name in dict.fromkeys([*placed, *self.controls]):
            if name in self.controls and name not in first:
                group = self.kind.job_fields()[name].group
                title = placed.get(name) or layout.GROUPS.get(group, group)
                sections.setdefault(title if "files" in self.controls else _without_data(title), []).append(name)
        return {
            "tab": page.tab,
            "title": page.title,
            "purpose": COMMANDS[self.command][1],
            "controls": {name: asdict(control) for name, control in self.controls.items()},
            "first": first,
            "sections": [{"title": title, "names": names} for title, names in sections.items() if names],
        }


def _without_data(title: str) -> str:
    return title if title == layout.GROUPS["Output"] else layout.OTHER_OPTIONS


def described() -> dict[str, Any]:
    """All that the page needs to show any form."""
    commands = list(dict.fromkeys([*layout.PAGES, *COMMANDS]))
    return {
        "professions": PROFESSIONS,
        "forms": {each: {command: form_of(command, each).described() for command in commands} for each in PROFESSIONS},
        "synonyms": layout.SYNONYMS,
        "measures": limited_measures(),
    }


@cache
def form_of(command: str, profession: Profession) -> Form:
    kind = job_class(one_of(Message("The job"), command, COMMANDS))
    offered = [each for each in kind.job_fields().values() if _is_offered(each)]
    controls = {each.name: _control(each, kind, command, profession) for each in offered}
    labels = {"--" + key.replace("_", "-"): f"“{controls[each.name].label}”" for each in offered for key in each.keys}
    labels["FILE"] = "the data file"

    def with_labels(control: Control) -> Control:
        text = _FLAG.sub(lambda flag: labels.get(flag[0], flag[0][2:]), control.help)
        return replace(control, help=re.sub(r"(?<=[a-z])_(?=[a-z])", " ", text))  # as the choices are labelled

    return Form(command, profession, kind, {name: with_labels(control) for name, control in controls.items()})


def _is_offered(job_field: JobField) -> bool:
    """The browser may name no query, and no file to write."""
    flag = job_field.flag
    return job_field.name not in layout.NOT_IN_THE_FORM and flag.metavar != "SQL" and flag.path != "output"


def _control(job_field: JobField, kind: type[Job], command: str, profession: Profession) -> Control:
    name, flag, info = job_field.name, job_field.flag, kind.model_fields[job_field.name]
    choices = [(value, f"{capital(value)}: {meaning}") for value, meaning in (flag.meanings or {}).items()]
    choices += [(value, choice_label(value)) for value in _literals(info.annotation)]
    shape = flag.metavar or ""
    slot = " ".join([min(job_field.keys), shape, *(value for value, _ in choices)])
    is_apart = (command, name) in layout.ENTERED_APART
    has_default = isinstance(info.default, str | float)
    return Control(
        name=name,
        kind=_kind_of(job_field, has_choices=bool(choices)),
        label=field_label(name, job_field.keys[0], command, profession),
        help=HELP.get(name, flag.help),
        repeats=flag.repeats,
        is_required=job_field.is_required,
        is_reading=name in READING_FIELDS,
        shape=shape,
        slot=f"{command} {slot}" if is_apart else slot,
        offered_slot=slot if is_apart else None,
        choices=choices,
        default=str(info.default) if has_default else "",
    )


def _kind_of(job_field: JobField, *, has_choices: bool) -> Kind:
    flag = job_field.flag
    if flag.metavar is None:
        return "switch"
    if flag.path:
        return "file"
    if has_choices:
        return "choice"
    if flag.metavar == "COL=VALUE":
        return "conditions"
    if "=" in flag.metavar:
        return "pairs"
    if flag.metavar == "COL":
        return "score" if job_field.name in _OF_SCORES else "column"
    return "label" if job_field.name in _OF_LABELS else "text"


def _literals(annotation: Any) -> Iterator[str]:
    """The values that a type lists, however deep in unions and lists."""
    for argument in get_args(annotation):
        yield from [argument] if get_origin(annotation) is Literal else _literals(argument)
