"""A public call that is yet to be made, so that it can also be shown as Python."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from aurocs._base.results import lazy
from aurocs._inputs.outcomes.censored import Censored

Made = TypeVar("Made", covariant=True)

_NAMESPACES = ("credit", "power")
_INDENT = "    "
_LINE = 80


class Call(Generic[Made]):
    """An argument may be a `Call` too, as that of `read` is."""

    def __init__(self, function: Callable[..., Made], /, *arguments: Any, **keywords: Any) -> None:
        self._function = function
        self._arguments = arguments
        self._keywords = keywords

    @lazy
    def result(self) -> Made:
        keywords = {name: _made(value) for name, value in self._keywords.items()}
        return self._function(*map(_made, self._arguments), **keywords)

    def written(self, shown_paths: Mapping[str, str], indent: str) -> str:
        package = self._function.__module__.split(".")[1:2]
        name = ".".join(["aurocs", *(each for each in package if each in _NAMESPACES), self._function.__name__])
        inner = indent + _INDENT
        parts = [as_python(value, shown_paths, inner) for value in self._arguments]
        parts += [f"{keyword}={as_python(value, shown_paths, inner)}" for keyword, value in self._keywords.items()]
        if len(line := f"{name}({', '.join(parts)})") <= _LINE - len(indent):
            return line
        return "\n".join([f"{name}(", *(f"{inner}{part}," for part in parts), f"{indent})"])


def _made(value: object) -> object:
    return value.result if isinstance(value, Call) else value


def as_python(value: object, shown_paths: Mapping[str, str], indent: str = "") -> str:
    """An argument or a whole call, with each path as `shown_paths` has it."""
    inner = partial(as_python, shown_paths=shown_paths, indent=indent)
    match value:
        case Call():
            return value.written(shown_paths, indent)
        case Censored():
            plain = Censored(value.times, value.events)
            own = {name: option for name, option in vars(value).items() if option != getattr(plain, name)}
            return inner(Call(Censored, value.times, value.events, **own))
        case list():
            return f"[{', '.join(map(inner, value))}]"
        case dict():
            return "{" + ", ".join(f"{name!r}: {inner(item)}" for name, item in value.items()) + "}"
        case Path():
            return f"pathlib.Path({inner(str(value))})"
        case str():
            return repr(shown_paths.get(value, value))
        case float() if not math.isfinite(value):
            return f"float('{value}')"
    return repr(value)
