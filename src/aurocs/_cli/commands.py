"""Commands, made from the jobs' fields. Typer only splits the words, and the job converts and checks them."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from aurocs._base.errors import InputError
from aurocs._cli import runner
from aurocs._jobs import job_class
from aurocs._jobs.command_line import flags_of
from aurocs._jobs.job import JobField
from aurocs._jobs.values import Flag

if TYPE_CHECKING:
    from aurocs._jobs.job_file import SavedJob

_SAVE_JOB = JobField(
    "save_job",
    ("save_job",),
    Flag("FILE", "Also write these options as a .toml file, for aurocs run."),
    "Output",
    False,
)


class _GroupedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if parameter.param_type_name == "argument":
                groups["Arguments"] = [(parameter.metavar or "", getattr(parameter, "help", None) or "")]
            elif record := parameter.get_help_record(ctx):
                groups.setdefault(getattr(parameter, "rich_help_panel", None) or "Output", []).append(record)
        for heading in sorted(groups, key=lambda heading: (heading != "Arguments", heading == "Output")):
            with formatter.section(heading):
                formatter.write_dl(groups[heading])


def job_command(name: str, saved: "SavedJob | None" = None) -> Any:
    """With a saved job, the flags override its keys."""
    kind = job_class(name)
    fields = [*kind.job_fields().values(), _SAVE_JOB]

    def invoke(**typed: list[str] | bool | None) -> None:
        def values() -> dict[str, Any]:
            given = {each.name: _value(each, words) for each in fields if (words := typed[each.name])}
            return given if saved is None else saved.with_changes(given)

        raise typer.Exit(runner.carry_out(name, values))

    parameters = [_parameter(field) for field in fields]
    invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    invoke.__annotations__ = {each.name: each.annotation for each in parameters}
    return _command(name, invoke, help=kind.__doc__, cls=_GroupedCommand, no_args_is_help=saved is None)


def run_command() -> Any:
    def run(
        context: typer.Context, job: Annotated[str, typer.Argument(metavar="JOB.toml", help="A job file.")]
    ) -> None:
        """Run a job that --save-job wrote. Flags after it override its keys.

        \b
        Examples:
          aurocs run validation.toml
          aurocs run validation.toml 2026.csv -o validation-2026.docx
        """
        from aurocs._jobs.job_file import load_job

        with runner.refusing(str):
            saved = load_job(job)
        command = job_command(saved.command, saved)
        with command.make_context(job, list(context.args), parent=context) as inner:
            command.invoke(inner)

    leaves_the_rest = {"allow_extra_args": True, "allow_interspersed_args": False}
    return _command("run", run, cls=_GroupedCommand, no_args_is_help=True, context_settings=leaves_the_rest)


def app_command() -> Any:
    def app(
        file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="A data file to start with.")] = None,
        port: Annotated[
            int, typer.Option(metavar="N", min=0, max=65535, show_default=False, help="By default, any that is free.")
        ] = 0,
        no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    ) -> None:
        """Open a page on which to drop a file, pick its columns and download the document.

        It runs on this computer, for you alone, and sends nothing anywhere.
        """
        from aurocs._app.launch import serve

        def announce(address: str) -> None:
            print(address, "aurocs runs until you press Ctrl-C or close this window.", sep="\n", flush=True)

        with runner.refusing(str):
            serve(file, port, opens_browser=not no_browser, announce=announce)

    return _command("app", app)


def _command(name: str, function: Callable[..., None], **settings: Any) -> Any:
    single = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    single.command(name, **settings)(function)
    return typer.main.get_command(single)


def _parameter(field: JobField) -> inspect.Parameter:
    """Every flag with a value is taken as a list, so that one which is given twice can be told."""
    flag = field.flag
    if field.name == "files":
        words: Any = Annotated[list[str] | None, typer.Argument(metavar="FILE", help=flag.help)]
        return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=words)
    sentences = [flag.help]
    if flag.repeats:
        sentences.append("Repeatable.")
    if field.is_required:
        sentences.append("Required.")
    option = typer.Option(*flags_of(field), metavar=flag.metavar, help=" ".join(sentences), rich_help_panel=field.group)
    is_switch = flag.metavar is None
    words = Annotated[bool, option] if is_switch else Annotated[list[str] | None, option]
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=False if is_switch else None, annotation=words
    )


def _value(field: JobField, words: list[str] | bool) -> list[str] | str | bool:
    if isinstance(words, bool) or field.flag.repeats:
        return words
    if len(words) > 1:
        raise InputError(f"{flags_of(field)[0]} is given more than once, but takes one value. Give it once.")
    return words[0]
