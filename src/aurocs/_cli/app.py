"""The `aurocs` command."""

import gc
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from aurocs._base.version import __version__
from aurocs._cli.process import guarded, leaving_at_once

# Each is a module of `commands`. Help lists them from here, so that it need not import them.
COMMANDS = {
    "auc": "AUC with its interval, Gini and KS for each score.",
    "curve": "The table of thresholds, or a plot.",
    "threshold": "Choose a threshold, or see what one does.",
    "compare": "Test scores against each other on the same rows.",
    "concordance": "The C index of a time, or the generalised AUC of an ordered outcome.",
    "summary": "The accuracy table of a paper, or a screen of every column.",
    "readers": "A reader study: modalities, or a model against a panel.",
    "report": "A document to hand in: a page, a Word file or a workbook.",
    "monitor": "A credit model's defaults, AUC and stability by period.",
    "confusion": "Every rate, and Bayes' rule, from four counts.",
    "power": "The sample size or the power of a study.",
}

_SETTINGS: dict[str, Any] = {"add_completion": False, "pretty_exceptions_enable": False, "rich_markup_mode": None}
_HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


@cache
def _load(name: str) -> Any:
    from aurocs._cli.parsing import Command
    from aurocs._cli.runner import command

    module = import_module(f"aurocs._cli.commands.{name}")
    single = typer.Typer(**_SETTINGS)
    register = single.command(name, cls=Command, no_args_is_help=True, context_settings=_HELP)
    register(command(module.run))
    return typer.main.get_command(single)


class _Commands(Mapping[str, Any]):
    """A command is imported when it is first asked for, since imports are most of the time on a small file."""

    def __getitem__(self, name: str) -> Any:
        if name not in COMMANDS:
            raise KeyError(name)
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


app = typer.Typer(
    name="aurocs",
    cls=_Root,
    no_args_is_help=True,
    context_settings=_HELP,
    **_SETTINGS,
)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from aurocs._kernel import kernel_name

        print(f"aurocs {__version__} ({kernel_name()} kernel)")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and the kernel in use."
        ),
    ] = False,
) -> None:
    """ROC analysis of true labels and model scores.

    \b
    Examples:
      aurocs auc loans.csv --label status --positive bad --score pd
      aurocs report study.xlsx --label disease --score marker -o report.html

    Exit status: 0 done, 1 a gate failed, 2 bad input or usage.
    """


def _run(words: list[str]) -> None:
    """On Windows, Typer would expand the wildcards in every argument, also in a label or a file's own name."""
    if words and words[0] in COMMANDS:  # the root has no option then, and parsing none would load pydantic
        _load(words[0]).main(words[1:], prog_name=f"aurocs {words[0]}", windows_expand_args=False)
    else:
        app(words, prog_name="aurocs", windows_expand_args=False)


def main() -> None:
    # Imports make many objects and little garbage, and the collector would go over them again and again.
    gc.set_threshold(200_000)
    # The threads of NumPy's BLAS would spin for a tenth of a second once it loads, and slow all else.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    with guarded():
        _run(sys.argv[1:])


def main_as_process() -> None:
    """For a process that is nothing but this command."""
    with leaving_at_once():
        main()
