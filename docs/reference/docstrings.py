"""What a docstring says of a class, an attribute or a table, in the words of JSON and the command line."""

import inspect
import re
from typing import NamedTuple

from markup import code, series

from aurocs._base.results import lazy

ENTRY = re.compile(r"^(\w+(?:, \w+)*)(?: : (.*))?\n((?: {4}.*\n)*)", re.M)  # its names, their type and its text
RETURNED = re.compile(r"^Returns\n-+\n.*\n((?: {4}.*\n?)+)", re.M)
JSON_TYPES = {"int": "number", "float": "number", "str": "text", "tuple": "list", "dict": "object", "mapping": "object"}
PYTHON_WORDS = {
    r"\b(None|NaN)\b": "`null`",
    r"\bFalse\b": "`false`",
    r'`missing="omit"`': "`--omit-missing`",
    r"`fail_(under|over|on)`": r"`--fail-\1`",
    r"`with_prevalence`": "`--prevalence`",
    r"`fail_if_worse`": "`--fail-if-worse`",
    r"^A `Table`\. ": "",
    r"^A `Table` with a": "A",
}


class Entry(NamedTuple):
    meaning: str = ""
    holds: str = ""  # serves where every example has null
    choices: str = ""  # the texts that it can hold, if they are listed


def entry_of(kind: type, name: str) -> Entry:
    """From the attribute's entry in the docstring of the class or of a base, or from the property's own."""
    for base in kind.__mro__:
        for names, declared, text in ENTRY.findall(inspect.cleandoc(base.__doc__ or "") + "\n"):
            if text and name in names.split(", "):
                return Entry(_for_json(text), JSON_TYPES.get(declared.partition(" ")[0], ""), _choices(declared))
    attribute = inspect.getattr_static(kind, name, None)
    return Entry(summary_of(attribute)) if isinstance(attribute, property | lazy) else Entry()


def summary_of(documented: object) -> str:
    return _for_json((inspect.getdoc(documented) or "").partition("\n\n")[0])


def columns_of(documented: object) -> str:
    """What a function says of the table that it returns, or else all that stands before a docstring's sections."""
    text = inspect.getdoc(documented) or ""
    if returned := RETURNED.search(text):
        return _for_json(returned[1])
    paragraphs = re.split(r"\n\n\w+\n-+\n", text)[0].split("\n\n")
    return "\n\n".join(_for_json(paragraph).replace("; - ", ";\n- ") for paragraph in paragraphs)


def _choices(declared: str) -> str:
    choices = re.findall(r'"[^"]+"', declared) if declared.startswith("{") else []
    return series(map(code, choices), "or") if choices else ""


def _for_json(text: str) -> str:
    text = " ".join(text.split()).replace("``", "`")
    for pattern, replacement in PYTHON_WORDS.items():
        text = re.sub(pattern, replacement, text)
    return text
