"""What every command shares: its common options, its warnings, its errors and its exit status."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.results import to_json
from aurocs._cli import terminal
from aurocs._cli.files import Files
from aurocs._cli.wording import for_command_line
from aurocs._report.entries import SCHEMA_VERSION, Entry

_GATE_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print strict JSON, at full precision.")],
)


@dataclass
class Outcome:
    content: Callable[[], Entry]  # for --json
    show: Callable[[], None]  # for people
    failure: str | None = None  # why a gate failed


def command(run: Callable[..., Outcome]) -> Callable[..., None]:
    """A parameter named `files` stands for all the options of `Files`, and `as_json` for --json."""
    own = dict(inspect.signature(run).parameters)
    shared = dict(inspect.signature(Files).parameters) if own.pop("files", None) else {}

    knows_json = bool(own.pop("as_json", None))

    def invoke(as_json: bool, **options: Any) -> None:
        options |= {"as_json": as_json} if knows_json else {}

        def work() -> Outcome:
            return run(Files(**{name: options.pop(name) for name in shared}), **options) if shared else run(**options)

        raise typer.Exit(_carry_out(work, as_json))

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*shared.values(), *own.values(), _JSON)]
    invoke.__dict__["__signature__"] = inspect.Signature(parameters)
    invoke.__annotations__, invoke.__doc__ = {each.name: each.annotation for each in parameters}, run.__doc__
    return invoke


def _carry_out(work: Callable[[], Outcome], as_json: bool) -> int:
    try:
        with collecting_warnings() as messages, warnings.catch_warnings(), terminal.showing_progress():
            warnings.showwarning = lambda message, *_, **__: warn(str(message))  # a library's, such as a missing glyph
            outcome = work()
            content = outcome.content() if as_json else None
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.strerror}: {error.filename!r}." if error.filename else f"{error}.")
    except MemoryError:
        return _refuse("The data does not fit in memory. `aurocs auc --memory-limit 1GB` works on disk.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    texts = list(dict.fromkeys(map(for_command_line, messages)))
    try:
        if content is None:
            outcome.show()
        else:
            print(to_json({"schema_version": SCHEMA_VERSION, "warnings": [], **content} | {"warnings": texts}))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        return _refuse(f"The result could not be written: {error}.")
    for message in texts:
        terminal.notice("Warning", message)
    if outcome.failure:
        terminal.notice("Failed", outcome.failure)
    return _GATE_FAILED if outcome.failure else 0


def _refuse(message: str) -> int:
    terminal.notice("Error", for_command_line(message))
    return _BAD_INPUT
