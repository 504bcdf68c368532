"""The library's messages, with flags in place of Python's arguments."""

import re

_PHRASES = {
    'missing="omit"': "--omit-missing",
    'pass direction="lower"': "pass --lower with its name",
    'pass direction="higher"': "leave out --lower",
    "order=": "--order COL=A,B,C",
    "weights=": "--weight",
    " (see small_sample)": "",
    "bootstrap().best_threshold()": "--bootstrap",
    "challenger is": "--auc is",
    "which order lacks": "which --order lacks",
    "a range (low, high), such as (0, 0.1)": "a range, such as 0,0.1",
    "negatives goes with positives, in place of ratio": "--negatives goes with --positives, in place of --ratio",
    "give ratio": "give --ratio",
}
_ARGUMENTS = "positive|sheet|encoding|decimal|where|step|method|metric|scale|alternative|margin|fpr|tpr|replicates|seed"
_UNMISTAKABLE = "confidence_level|cost_fp|cost_fn|max_fpr|min_tpr|min_ppv|max_flag_rate|not_missing"
_OTHERS = (
    "prevalence|criterion|kind|auc|reference|correlation|rate|power|width|size|ratio|alpha|"
    "positives|negatives|tp|fp|fn|tn"
)
# Where a word is surely an option: before its value, as a message's subject, or as one of two to choose from.
_NAME = "|".join(
    [
        rf"(?:{_ARGUMENTS})(?==)",
        rf"(?:{_UNMISTAKABLE})\b",
        rf"^(?:{_ARGUMENTS}|{_OTHERS})(?= is )",
        r"(?<=exactly one of )\w+",
        r"\w+(?=; \d were given)",
    ]
)
_PATTERN = re.compile(
    "|".join(
        [
            r"(?<!\w)'[^']*'",  # the user's own text, which stays as it is
            *map(re.escape, _PHRASES),
            rf'\b(?P<name>{_NAME})(?:=(?:"(?P<word>[\w-]+)"|(?P<number>\d[\d.e-]*\d|\d))?)?',
        ]
    )
)


def for_command_line(message: object) -> str:
    def translate(match: re.Match[str]) -> str:
        if not match["name"]:
            return _PHRASES.get(match[0], match[0])
        return f"--{match['name'].replace('_', '-')} {match['word'] or match['number'] or ''}".rstrip()

    return _PATTERN.sub(translate, str(message))
