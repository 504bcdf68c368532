"""The library's messages in the words of a form: beside which field each belongs, and which choices would mend it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from aurocs._app.forms import Control, Form
from aurocs._base.messages import HAS_NO_EFFECT, ForScore, Keyword, Message, MessagePart, Option, Phrase, Role
from aurocs._base.text import exact
from aurocs._jobs.advice import field_for, in_job_terms
from aurocs._jobs.command_line import condition_cells

_PHRASES: Mapping[str, MessagePart] = {
    "give_a_job": "Choose a job file that aurocs saved.",
    "turn_higher": Message("untick it under ", Option("lower")),
    "turn_lower": Message("tick it under ", Option("lower")),
    "turn_scores": Message("tick or untick that score under ", Option("lower")),
}


class Fix(NamedTuple):
    """A choice that a message offers. With no value, it is only the field in which to make it."""

    field: str
    value: str | bool | tuple[str, str, str] | None = None  # as the form would hold it


@dataclass(frozen=True)
class FormSpelling:
    form: Form
    values: Mapping[str, Any] = field(default_factory=dict)  # the job's, whose folders no message is to show

    @staticmethod
    def without_form(message: Message) -> str:
        return str(_reworded(message))

    def __call__(self, message: Message) -> str:
        text = _reworded(message).spelled(self._option)
        for folder in self._folders():
            text = text.replace(folder, "").replace(repr(folder)[1:-1], "")
        return text

    def problem(self, message: Message, at: str | None = None, otherwise: str | None = None) -> dict[str, Any]:
        """It stands at the first field that it names, or else at that of the column that it is about."""
        named = [(option, control) for option in _options(message) if (control := self._control(option))]
        fixes = [_fix(option, control) for option, control in named if not isinstance(option, Role)]
        places = [*(fix.field for fix in fixes), *(control.name for _, control in named)]
        return {
            "text": self(message),
            "field": at or next(iter(places), otherwise),
            "fixes": [fix._asdict() for fix in dict.fromkeys(fixes)],
            "has_no_effect": HAS_NO_EFFECT in message.parts,
        }

    def _control(self, option: Option | Keyword) -> Control | None:
        job_field = field_for(option, self.form.kind.job_fields())
        return job_field and self.form.controls.get(job_field.name)

    def _option(self, option: Option | Keyword) -> str:
        control = self._control(option)
        if control is None and isinstance(option, Role):
            return option.name
        if control is None:
            return "a query, on the command line" if option.name.endswith("query") else option.name.replace("_", " ")
        if isinstance(option, ForScore):
            return f"“{control.label}” with {option.value} for {option.score}"
        if isinstance(option, Option) or option.value is None or control.kind == "switch":
            return f"“{control.label}”"
        value = exact(option.value)
        if control.name == "assume":
            return f"“{value}”"
        return f"“{control.label}: {dict(control.choices).get(value, value)}”"

    def _folders(self) -> Iterator[str]:
        for name, value in self.values.items():
            if name in self.form.controls and self.form.controls[name].kind == "file":
                for path in value if isinstance(value, list) else [value]:
                    if len(folder := os.path.dirname(path) + os.sep) > len("C:\\\\"):
                        yield folder


def _reworded(message: Message) -> Message:
    return in_job_terms(message.reworded(_PHRASES))


def _options(message: Message) -> Iterator[Option | Keyword]:
    for part in _reworded(message).parts:
        if isinstance(part, Phrase):
            yield from _options(Message(part.words))
        elif not isinstance(part, str):
            yield part


def _fix(option: Option | Keyword, control: Control) -> Fix:
    if control.kind == "switch":
        return Fix(control.name, True)
    if not isinstance(option, Keyword) or option.value is None:
        return Fix(control.name)
    text = exact(option.value)
    return Fix(control.name, condition_cells(text) if control.kind == "conditions" else text)
