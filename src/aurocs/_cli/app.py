"""The `aurocs` command."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from aurocs._cli.process import guarded
from aurocs._jobs import COMMANDS, describe_version

_DESCRIPTIONS = {
    "app": "Do any of these jobs in your browser, on this computer.",
    **{name: description for name, (_, description) in COMMANDS.items()},
    "run": "Run a saved job again.",
}


@cache
def _load(name: str) -> Any:
    from aurocs._cli import commands

    if name in COMMANDS:
        return commands.job_command(name)
    return commands.run_command() if name == "run" else commands.app_command()


class _Commands(Mapping[str, Any]):
    """A command is imported when it is first asked for, since imports are most of the time on a small file."""

    def __getitem__(self, name: str) -> Any:
        if name not in _DESCRIPTIONS:
            raise KeyError(name)
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_DESCRIPTIONS)

    def __len__(self) -> int:
        return len(_DESCRIPTIONS)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["words"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """Typer's error repeats a word that is out of place, and a URL may hold a password."""
        try:
            return super().invoke(ctx)
        except Exception as error:  # the class of its errors is not public in every version
            if isinstance(message := getattr(error, "message", None), str):
                from aurocs._base.urls import is_url  # it loads NumPy

                for url in filter(is_url, ctx.meta["words"]):
                    message = message.replace(url, "URL").replace(repr(url)[1:-1], "URL")
                vars(error)["message"] = message
            raise

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_DESCRIPTIONS.items()))


app = typer.Typer(
    name="aurocs",
    cls=_Root,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(describe_version())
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
      aurocs app
      aurocs auc loans.csv --label status --positive bad --score pd
      aurocs report study.xlsx --label disease --score marker -o report.html

    Exit status: 0 done, 1 a gate failed, 2 bad input or usage.
    """


def main() -> None:
    with guarded():
        # On Windows, Typer would expand the wildcards in every argument, also in a label or a file's own name.
        app(prog_name="aurocs", windows_expand_args=False)
