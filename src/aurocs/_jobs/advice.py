"""The library's messages speak of Python's keywords. Here they are put in terms of a job's fields."""

from collections.abc import Mapping

from aurocs._base.messages import Keyword, Message, MessagePart, Option
from aurocs._jobs.job import JobField

# The keywords that a job has no field of that name for.
_FIELDS = {
    "censored": "negative",
    "direction": "lower",
    "estimates": "scores",
    "realised": "labels",
    "threshold": "thresholds",
}
_SWITCHES = {Keyword("missing", "omit"): "omit_missing", Keyword("missing", "complete"): "complete_cases"}
_PARTS = ("sheet", "table", "query", "join_sheet", "join_table", "join_query")
PHRASES: Mapping[str, MessagePart] = {
    "a_range": "a range, such as 0,0.1",
    "baseline_where": Message("Keep only the earlier rows with ", Option("baseline_where"), "."),
    **{f"baseline_{name}": Option(f"baseline_{name}") for name in _PARTS},
    "bootstrap_threshold": Option("bootstrap"),
    "challenger": Option("auc"),
    "give_time": Message("Name its column with ", Option("time")),
    "leave_rows_out": Message("leave rows out with ", Option("where")),
    "turn_higher": Message("leave out ", Option("lower")),
    "turn_lower": Message("pass ", Option("lower"), " with its name"),
    "turn_scores": Message("add or drop that score's ", Option("lower")),
}


def field_for(option: Option | Keyword, fields: Mapping[str, JobField]) -> JobField | None:
    if isinstance(option, Keyword) and option in _SWITCHES:
        return fields.get(_SWITCHES[option])
    return fields.get(option.name) or fields.get(_FIELDS.get(option.name, ""))
