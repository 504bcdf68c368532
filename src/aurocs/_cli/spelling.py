"""The library's messages, in the words of the command line."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from aurocs._base.messages import ForScore, Keyword, Message, MessagePart, Option
from aurocs._jobs.command_line import flags_of
from aurocs._jobs.job import JobField, field_for

_KEYWORDS = {Keyword("missing", "omit"): "--omit-missing", Keyword("order"): "--order COL=A,B,C"}
_PARTS = ("sheet", "table", "query", "join_sheet", "join_table", "join_query")
_PHRASES: dict[str, MessagePart] = {
    "a_range": "a range, such as 0,0.1",
    "baseline_where": "Keep only the earlier rows with --baseline-where.",
    **{f"baseline_{name}": f"--baseline-{name.replace('_', '-')}" for name in _PARTS},
    "bootstrap_threshold": "--bootstrap",
    "challenger": "--auc",
    "give_time": "Name its column with --time",
    "leave_rows_out": "leave rows out with --where",
    "turn_higher": "leave out --lower",
    "turn_lower": "pass --lower with its name",
    "turn_scores": "add or drop that score's --lower",
}


@dataclass(frozen=True)
class Spelling:
    """An option for which the command has no flag keeps its Python name, so that no flag is ever invented."""

    fields: Mapping[str, JobField]

    def __call__(self, message: Message) -> str:
        return message.reworded(_PHRASES).spelled(self._option)

    def _option(self, option: Option | Keyword) -> str:
        if isinstance(option, Keyword) and option in _KEYWORDS:
            return _KEYWORDS[option]
        field = field_for(option.name, self.fields)
        if field is None:
            return str(option)
        flag = flags_of(field)[0]
        if isinstance(option, ForScore):
            return f"{flag} {shlex.quote(f'{option.score}={option.value}')}"
        if isinstance(option, Option) or option.value is None:
            return flag
        return f"{flag} {option.value if isinstance(option.value, str) else format(option.value, 'g')}"
