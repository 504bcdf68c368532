"""The library's messages speak of Python's keywords. Here they are put in terms of a job's fields."""

from collections.abc import Mapping
from dataclasses import replace

from aurocs._base.messages import OF_THE_BASELINE, Keyword, Message, MessagePart, Option
from aurocs._jobs.job import JobField
from aurocs._jobs.options import BASELINES_OWN

# The keywords that a job has no field of that name for.
_FIELDS = {
    "censored": "negative",
    "direction": "lower",
    "estimates": "scores",
    "realised": "labels",
    "threshold": "thresholds",
}
_SWITCHES = {Keyword("missing", "omit"): "omit_missing", Keyword("missing", "complete"): "complete_cases"}
_PHRASES: Mapping[str, MessagePart] = {
    "a_range": "a range, such as 0,0.1",
    "baseline_where": Message("Keep only the earlier rows with ", Option("baseline_where"), "."),
    "bootstrap_threshold": Option("bootstrap"),
    "challenger": Option("auc"),
    "give_time": Message("Name its column with ", Option("time")),
    "leave_rows_out": Message("leave rows out with ", Option("where")),
    "turn_higher": Message("leave out ", Option("lower")),
    "turn_lower": Message("pass ", Option("lower"), " with its name"),
    "turn_scores": Message("add or drop that score's ", Option("lower")),
}


def in_job_terms(message: Message) -> Message:
    message = message.reworded(_PHRASES)
    return Message(*map(_as_the_baselines, message.parts)) if OF_THE_BASELINE in message.parts else message


def _as_the_baselines(part: MessagePart) -> MessagePart:
    if isinstance(part, Option | Keyword) and part.name in BASELINES_OWN:
        return replace(part, name=f"baseline_{part.name}")
    return part


def field_for(option: Option | Keyword, fields: Mapping[str, JobField]) -> JobField | None:
    if isinstance(option, Keyword) and option in _SWITCHES:
        return fields.get(_SWITCHES[option])
    return fields.get(option.name) or fields.get(_FIELDS.get(option.name, ""))
