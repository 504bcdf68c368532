"""From the words of a command line to a command's arguments."""

import inspect
from collections import Counter
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from typer.core import TyperCommand

REPEATED_FLAGS = "aurocs.repeated_flags"  # a key of the context's `meta`
_PLAIN_TYPES = (str, int, float, Path)


class Command(TyperCommand):
    """Notes the one-value flags that are given twice, and converts plain values itself.

    Typer loads pydantic to convert even a string, which takes a quarter of a run on a small file. So it is left only
    what is not plain: help, other types, and every mistake, for which it has the messages.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given, left_over, flags = self.make_parser(ctx).parse_args(args=list(args))
        ctx.meta[REPEATED_FLAGS] = [
            max(flag.opts, key=len)
            for flag, uses in Counter(flags).items()
            if uses > 1 and not flag.multiple and isinstance(given.get(flag.name or ""), str)
        ]
        if args and not left_over and "help" not in given:
            try:
                ctx.params.update(self._plain_arguments(given))
            except ValueError:
                pass
            else:
                return []
        return super().parse_args(ctx, args)

    def _plain_arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        assert self.callback is not None
        parameters = inspect.signature(self.callback).parameters
        arguments = {}
        for flag in self.params:
            parameter = parameters[flag.name or ""]
            value = given.get(parameter.name)
            if flag.callback is not None:
                raise ValueError(f"{flag.name} has a check of its own")
            if isinstance(value, bool | str | list | tuple) and value != ():
                arguments[parameter.name] = _converted(value, get_args(parameter.annotation)[0])
            elif flag.required:
                raise ValueError(f"{flag.name} is missing")
            else:
                arguments[parameter.name] = parameter.default
        return arguments


def _converted(value: Any, annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        (annotation,) = (each for each in get_args(annotation) if each is not NoneType)
    if annotation is bool:
        return value
    if get_origin(annotation) is list:
        return [_converted(item, get_args(annotation)[0]) for item in value]
    if annotation not in _PLAIN_TYPES:
        raise ValueError(f"{annotation} is not a plain type")
    return annotation(value)
