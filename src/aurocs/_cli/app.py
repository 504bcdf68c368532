"""The `aurocs` command."""

import signal
import sys
from typing import Annotated

import typer

from aurocs._base.version import __version__
from aurocs._cli.commands import auc, compare, confusion, curve, power, report, threshold
from aurocs._cli.runner import command
from aurocs._kernel import kernel_name

app = typer.Typer(
    name="aurocs",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in (auc, curve, threshold, compare, report, confusion, power):
    app.command(module.__name__.rpartition(".")[2], short_help=module.__doc__, no_args_is_help=True)(
        command(module.run)
    )


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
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


def main() -> None:
    # As an exception, so that temporary files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="aurocs")
