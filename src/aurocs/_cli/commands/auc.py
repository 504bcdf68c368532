"""AUC with its interval, Gini and KS for each score."""

from typing import Annotated

from typer import Option

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.groups.groups import groups_of
from aurocs._base.checks import number, proportion
from aurocs._base.errors import InputError
from aurocs._cli import options, terminal, views
from aurocs._cli.files import Files
from aurocs._cli.runner import Outcome
from aurocs._report import entries
from aurocs._report.entries import Entry
from aurocs._stats.uncertainty.auc_inference import checked_method, warn_if_backwards


def run(
    files: Files,
    by: options.By = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="The interval: delong (the default), score, logit or newcombe.")
    ] = None,
    confidence_level: options.Level = 0.95,
    fail_under: Annotated[
        float | None, Option(metavar="X", help="Exit with status 1 if any score's pooled AUC is under X.")
    ] = None,
    memory_limit: Annotated[
        str | None,
        Option(metavar="SIZE", help="Stay near this much memory, such as 1GB, by working on disk. Still exact."),
    ] = None,
) -> Outcome:
    """Show how well each score ranks: the AUC with its interval, Gini and KS.

    \b
    Examples:
      aurocs auc loans.csv --label status --positive bad --score pd --by region
      aurocs auc loans.csv --label bad --score fico --lower fico --fail-under 0.7
      aurocs auc 'logs/*.parquet' --label click --score p --memory-limit 1GB
    """
    proportion("confidence_level", confidence_level)
    checked_method(method)
    floor = None if fail_under is None else number("--fail-under", fail_under, 0, 1)
    if memory_limit is None:
        models = _in_memory(files, by, confidence_level, method)
    elif by or files.cluster:
        raise InputError("--memory-limit does not work with --by or --cluster. For a group at a time, use --where.")
    else:
        models = _on_disk(files, memory_limit, confidence_level, method)
    short = [model for model in models if floor is not None and model["auc"]["value"] < floor]
    gate = None if floor is None else {"passed": not short, "failed": [model["name"] for model in short]}

    def show() -> None:
        views.show_models(models)
        for model in models if by else ():
            views.show_segments(model)

    failure = " ".join(f"The AUC of {model['name']} is {model['auc']['value']:.10g}, under {floor}." for model in short)
    return Outcome(lambda: {"models": models, "gate": gate}, show, failure)


def _in_memory(files: Files, by: list[str] | None, level: float, method: str | None) -> list[Entry]:
    with files.extract(files.request(by)) as extract:
        samples = list(extract.samples())
    models = []
    for sample in samples:
        segments = entries.segments(groups_of(sample, sample.scores[0]), level, method) if by else None
        models.append(entries.headline_of(curve_of(sample, sample.scores[0]), level, method) | {"segments": segments})
    return models


def _on_disk(files: Files, memory_limit: str, level: float, method: str | None) -> list[Entry]:
    from aurocs._files.out_of_core import parse_size, summarise_files

    request, models = files.request(), []
    found = summarise_files(files.paths, request, parse_size(memory_limit), terminal.progress)
    for score, (summary, omitted) in zip(request.scores, found, strict=True):
        warn_if_backwards(summary.auc_variance, score.name, score.direction)
        models.append(
            entries.headline(score.name, score.direction, summary, omitted, level, method) | {"segments": None}
        )
    return models
