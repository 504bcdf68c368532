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
    "positive is": "--positive is",
}
_ARGUMENTS = "positive|sheet|encoding|decimal|where|step|method|metric|scale|alternative|margin|fpr|tpr|replicates|seed"
_UNMISTAKABLE = "confidence_level|cost_fp|cost_fn|max_fpr|min_tpr|min_ppv|max_flag_rate"
_PATTERN = re.compile(
    "|".join(
        [
            r"(?<!\w)'[^']*'",  # the user's own text, which stays as it is
            *map(re.escape, _PHRASES),
            rf'\b(?P<name>(?:{_ARGUMENTS})(?==)|(?:{_UNMISTAKABLE})\b)(?:=(?:"(?P<word>[\w-]+)"|(?P<number>\d[\d.e-]*\d|\d))?)?',
        ]
    )
)


def for_command_line(message: str) -> str:
    def translate(match: re.Match[str]) -> str:
        if not match["name"]:
            return _PHRASES.get(match[0], match[0])
        return f"--{match['name'].replace('_', '-')} {match['word'] or match['number'] or ''}".rstrip()

    return _PATTERN.sub(translate, message)
