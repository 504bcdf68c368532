"""All of it on one page that works offline."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from aurocs._analysis.curve.build import curve_of, load
from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.messages import Message
from aurocs._cli import options, terminal
from aurocs._cli.files import Files, pairs, threshold_from
from aurocs._cli.runner import Output
from aurocs._cli.spelling import Spelling
from aurocs._files.header import fold
from aurocs._files.request import Request
from aurocs._inputs.sample import Sample
from aurocs._report.blocks import Paragraph, Passage
from aurocs._report.report import SUFFIXES, report_of, subtitle_of
from aurocs._report.study import Fingerprint, Origin, Settings


def run(
    files: Files,
    as_json: bool,
    spelling: Spelling,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="The .html page, or a .json file of its content.")
    ] = None,
    by: options.By = None,
    threshold: Annotated[
        list[str] | None,
        Option(metavar="[COL=]T", help="The first or the named score's threshold, in place of the best. Repeatable."),
    ] = None,
    cost_fp: options.CostFP = None,
    cost_fn: options.CostFN = None,
    prevalence: options.Prevalence = None,
    baseline: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="An earlier sample of the first score: a file with the same columns, or a saved .npz curve.",
        ),
    ] = None,
    baseline_where: Annotated[
        list[str] | None,
        Option(metavar="COL=VALUE", help="As --where, for the baseline, to which --where does not apply."),
    ] = None,
    baseline_sheet: Annotated[str | None, Option(metavar="NAME", help="As --sheet, for the baseline.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The page's heading.")] = None,
    confidence_level: options.Level = 0.95,
    replicates: options.Replicates = None,
    seed: options.Seed = None,
) -> Output:
    """Write one self-contained page with the findings, curves, threshold, gains, segments and methods.

    \b
    Examples:
      aurocs report loans.xlsx --label status --positive bad --score pd -o report.html
      aurocs report 2026.csv --label bad --score pd --by region --baseline 2023.csv -o report.html
    """
    within_limit("scores in a report", len(files.score), "Report on fewer at a time.")
    if output is None and not as_json:
        raise InputError("Name the page with -o report.html, or print its content with --json.")
    if baseline is None or baseline.lower().endswith(".npz"):
        options.refuse_with(
            "without a --baseline file of rows", baseline_where=baseline_where, baseline_sheet=baseline_sheet
        )
    if output is not None:
        files.check_output(output, SUFFIXES, [baseline] if baseline else [])
    resampling = options.given(replicates=replicates, seed=seed)
    settings = Settings(
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        title=title,
        confidence_level=confidence_level,
        **resampling,
    )
    sample, inputs = _read(files, files.request(by))
    earlier = None
    with collecting_warnings() as messages:
        if baseline:
            earlier, earlier_inputs = _baseline(
                replace(files, paths=[baseline], where=baseline_where, sheet=baseline_sheet)
            )
            inputs += earlier_inputs
    settings = replace(settings, threshold=_thresholds(files, threshold, sample), baseline=earlier)
    origin = Origin(shlex.join(["aurocs", *sys.argv[1:]]), inputs)
    earlier_warnings = [Message("In the baseline: ", message) for message in messages]
    report = report_of(sample, settings, origin, earlier_warnings, spelling.spell)
    if output is not None:
        terminal.progress("Drawing")
        report.save(output)
    summary = Paragraph([*report.findings, subtitle_of(report)])
    return Output(report.to_dict, lambda: [summary, Passage([Paragraph([f"Wrote {output}"])])])


def _read(files: Files, request: Request) -> tuple[Sample, list[Fingerprint]]:
    with files.extract(request) as extract:
        return extract.sample(), [Fingerprint(**source.fingerprint()) for source in extract.sources]


def _baseline(files: Files) -> tuple[ROC, list[Fingerprint]]:
    from aurocs._files.sources import Source

    if (path := files.paths[0]).lower().endswith(".npz"):
        curve = load(path)
        if curve.name is not None and fold(curve.name) != fold(files.score[0]):
            warn(f"The curve is that of {curve.name!r}, but it is tested against {files.score[0]!r}.")
        return curve, [Fingerprint(**Source(path, Path(path)).fingerprint())]
    request = files.request()
    sample, inputs = _read(files, replace(request, scores=request.scores[:1]))
    return curve_of(sample, sample.scores[0]), inputs


def _thresholds(files: Files, given: list[str] | None, sample: Sample) -> dict[str, Any]:
    grades = {scores.name: scores.grades for scores in sample.scores}
    chosen = {}
    named = [text if "=" in text[1:] else f"{files.score[0]}={text}" for text in given or ()]
    for name, text in pairs("--threshold", named, "pd=0.05", files.score):
        if (score := files.named("--threshold", name)) in chosen:
            raise InputError(f"--threshold is given twice for {score!r}. Name each one's score, as in pd=0.05.")
        chosen[score] = threshold_from(text, grades[score])
    return chosen
