"""Commands, made from the jobs' fields. Click only splits the words, and the job converts and checks them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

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


class _JobCommand(click.Command):
    """With a saved job, the flags override its keys."""

    def __init__(self, name: str, saved: "SavedJob | None") -> None:
        kind = job_class(name)
        self._fields = kind.job_fields() | {_SAVE_JOB.name: _SAVE_JOB}
        self._saved = saved
        parameters = list(map(_parameter, self._fields.values()))
        super().__init__(name, params=parameters, help=kind.__doc__, no_args_is_help=saved is None)

    def invoke(self, ctx: click.Context) -> None:
        def values() -> dict[str, Any]:
            given = {name: _value(field, ctx.params[name]) for name, field in self._fields.items() if ctx.params[name]}
            return given if self._saved is None else self._saved.with_changes(given)

        ctx.exit(runner.carry_out(str(self.name), values))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            field = self._fields.get(str(parameter.name))
            if field and isinstance(parameter, click.Argument):
                groups["Arguments"] = [("FILE", field.flag.help)]
            elif record := parameter.get_help_record(ctx):
                groups.setdefault(field.group if field else "Output", []).append(record)
        for heading in sorted(groups, key=lambda heading: (heading != "Arguments", heading == "Output")):
            with formatter.section(heading):
                formatter.write_dl(groups[heading])


def job_command(name: str, saved: "SavedJob | None" = None) -> click.Command:
    return _JobCommand(name, saved)


def run_command() -> click.Command:
    leaves_the_rest = {"allow_extra_args": True, "allow_interspersed_args": False}

    @click.command(no_args_is_help=True, context_settings=leaves_the_rest)
    @click.argument("job", metavar="JOB.toml")
    @click.pass_context
    def run(context: click.Context, job: str) -> None:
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

    return run


def app_command() -> click.Command:
    @click.command()
    @click.argument("file", required=False)
    @click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default, any that is free.")
    @click.option("--no-browser", is_flag=True, help="Only print the address.")
    def app(file: str | None, port: int, no_browser: bool) -> None:
        """Open a page on which to drop a file, pick its columns and download the document.

        It runs on this computer, for you alone, and sends nothing anywhere. FILE is a data file to start with.
        """
        from aurocs._app.launch import serve

        def announce(address: str) -> None:
            print(address, "aurocs runs until you press Ctrl-C or close this window.", sep="\n", flush=True)

        with runner.refusing(str):
            serve(file, port, opens_browser=not no_browser, announce=announce)

    return app


def _parameter(field: JobField) -> click.Parameter:
    """Every flag with a value is taken as a list, so that one which is given twice can be told."""
    flag = field.flag
    if field.name == "files":
        return click.Argument([field.name], nargs=-1, metavar="[FILE]...")
    sentences = [flag.help]
    if flag.repeats:
        sentences.append("Repeatable.")
    if field.is_required:
        sentences.append("Required.")
    names = [field.name, *flags_of(field)]
    if flag.metavar is None:
        return click.Option(names, is_flag=True, help=" ".join(sentences))
    return click.Option(names, multiple=True, metavar=flag.metavar, help=" ".join(sentences))


def _value(field: JobField, words: Sequence[str] | bool) -> list[str] | str | bool:
    if isinstance(words, bool):
        return words
    if field.flag.repeats:
        return list(words)
    if len(words) > 1:
        raise InputError(f"{flags_of(field)[0]} is given more than once, but takes one value. Give it once.")
    return words[0]
