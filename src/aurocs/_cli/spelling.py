"""The library's messages, in the words of the command line."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from aurocs._base.messages import ForScore, Keyword, Message, Option
from aurocs._jobs.advice import field_for, in_job_terms
from aurocs._jobs.command_line import flags_of
from aurocs._jobs.job import JobField


@dataclass(frozen=True)
class Spelling:
    """An option for which the command has no flag keeps its Python name, so that no flag is ever invented."""

    fields: Mapping[str, JobField]

    def __call__(self, message: Message) -> str:
        return in_job_terms(message).spelled(self._option)

    def _option(self, option: Option | Keyword) -> str:
        field = field_for(option, self.fields)
        if field is None:
            return str(option)
        flag = flags_of(field)[0]
        if isinstance(option, ForScore):
            return f"{flag} {shlex.quote(f'{option.score}={option.value}')}"
        if option == Keyword("order"):
            return f"{flag} {field.flag.metavar}"
        if isinstance(option, Option) or option.value is None or field.flag.metavar is None:
            return flag
        return f"{flag} {shlex.quote(option.value) if isinstance(option.value, str) else format(option.value, 'g')}"
