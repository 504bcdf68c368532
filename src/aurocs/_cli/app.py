"""The `aurocs` command."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import click

from aurocs._cli.process import INTERRUPTED, discard, guarded
from aurocs._jobs import COMMANDS, describe_version

_DESCRIPTIONS = {
    "app": "Do any of these jobs in your browser, on this computer.",
    **{name: description for name, (_, description) in COMMANDS.items()},
    "run": "Run a saved job again.",
}


@cache
def _load(name: str) -> click.Command:
    from aurocs._cli import commands

    if name in COMMANDS:
        return commands.job_command(name)
    return commands.run_command() if name == "run" else commands.app_command()


class _Commands(Mapping[str, click.Command]):
    """A command is imported when it is first asked for, since imports are most of the time on a small file."""

    def __getitem__(self, name: str) -> click.Command:
        if name not in _DESCRIPTIONS:
            raise KeyError(name)
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_DESCRIPTIONS)

    def __len__(self) -> int:
        return len(_DESCRIPTIONS)


@contextmanager
def _keeping_status_one_for_gates() -> Iterator[None]:
    """Click would end with status 1 on any of these."""
    try:
        yield
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        discard(sys.stdout)
        raise click.exceptions.Exit(0) from None
    except EOFError as error:
        raise RuntimeError(error) from error


class _Root(click.Group):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["words"] = list(args)
        with _keeping_status_one_for_gates():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Click's error repeats a word that is out of place, and a URL may hold a password."""
        try:
            with _keeping_status_one_for_gates():
                return super().invoke(ctx)
        except click.UsageError as error:
            from aurocs._base.urls import is_url  # it loads NumPy

            message = error.message
            for url in filter(is_url, ctx.meta["words"]):
                message = message.replace(url, "URL").replace(repr(url)[1:-1], "URL")
            vars(error)["message"] = message
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_DESCRIPTIONS.items()))


def _show_version(context: click.Context, _option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        print(describe_version())
        context.exit()


@click.group("aurocs", cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and the kernel in use.",
)
def app() -> None:
    """ROC analysis of true labels and model scores.

    \b
    Examples:
      aurocs app
      aurocs auc loans.csv --label status --positive bad --score pd
      aurocs report study.xlsx --label disease --score marker -o report.html

    Exit status: 0 done, 1 a gate failed, 2 bad input or usage.
    """


def main() -> None:
    with guarded():
        # On Windows, Click would expand the wildcards in every argument, also in a label or a file's own name.
        app(prog_name="aurocs", windows_expand_args=False)
