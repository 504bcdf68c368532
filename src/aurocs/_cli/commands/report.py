"""`aurocs report`."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, cast

from typer import Option

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError, collecting_warnings
from aurocs._cli import baseline as earlier
from aurocs._cli import credit_options, options, terminal
from aurocs._cli.by_score import by_score, split
from aurocs._cli.files import Files, TimedFiles, threshold_from
from aurocs._cli.provenance import source_of, with_files_labels
from aurocs._cli.renames import Rename, names_from
from aurocs._cli.runner import Output
from aurocs._cli.spelling import Spelling
from aurocs._files.request import Field
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.rows import OtherColumn
from aurocs._inputs.sample import Sample
from aurocs._report.blocks import Paragraph, Passage
from aurocs._report.report import SUFFIXES, report_of, summary_of
from aurocs._report.settings import Origin, Settings, Source, read_notes
from aurocs._report.words import Audience


def run(
    files: TimedFiles,
    as_json: bool,
    spelling: Spelling,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The .html page, .docx document, .xlsx workbook or .json data."),
    ] = None,
    audience: Annotated[
        str | None,
        Option("--for", metavar="FIELD", help="credit or clinical: that field's sections, in its order and its words."),
    ] = None,
    by: options.By = None,
    probability: Annotated[
        list[str] | None,
        Option(metavar="COL", help="A score that is a probability, and so is checked for calibration. Repeatable."),
    ] = None,
    clip: Annotated[
        float | None, Option(metavar="P", help="For the calibration slope, keep probabilities this far from 0 and 1.")
    ] = None,
    threshold: Annotated[
        list[str] | None,
        Option(metavar="[COL=]T", help="The first or the named score's threshold, in place of the best. Repeatable."),
    ] = None,
    cost_fp: options.CostFP = None,
    cost_fn: options.CostFN = None,
    max_flag_rate: Annotated[
        float | None,
        Option(metavar="P", help="Choose thresholds that flag, or reject, at most this share of all cases."),
    ] = None,
    min_npv: Annotated[
        float | None,
        Option(metavar="P", help="Choose thresholds at which at least this share of the unflagged is negative."),
    ] = None,
    prevalence: options.Prevalence = None,
    pd: credit_options.PD = None,
    initial_auc: credit_options.InitialAUC = None,
    limits: credit_options.LimitsFile = None,
    baseline: earlier.File = None,
    baseline_where: earlier.Where = None,
    baseline_sheet: earlier.Sheet = None,
    baseline_weight: earlier.Weight = None,
    baseline_unweighted: earlier.Unweighted = False,
    psi_bins: credit_options.PSIBins = None,
    psi_floor: credit_options.PSIFloor = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The document's heading.")] = None,
    notes: Annotated[
        Path | None, Option(metavar="FILE", help="Your own paragraphs, as UTF-8 text, to follow the findings.")
    ] = None,
    skip: Annotated[
        list[str] | None, Option(metavar="SECTION", help="Leave out a section, such as gains. Repeatable.")
    ] = None,
    rename: Rename = None,
    confidence_level: options.Level = 0.95,
    replicates: options.Replicates = None,
    seed: options.Seed = None,
) -> Output:
    """Write one document with the findings, curves, threshold, calibration, segments and methods.

    \b
    Examples:
      aurocs report loans.xlsx --label status --positive bad --score pd -o report.html
      aurocs report 2026.csv --label bad --score pd --probability pd --baseline 2023.csv --for credit -o pd.docx
      aurocs report study.sav --label ill --score crp --rename crp=CRP --for clinical -o results.docx
    """
    from aurocs._report import layout
    from aurocs.credit._limits import Limits

    within_limit("scores in a report", len(files.score), "Report on fewer at a time.")
    if output is None and not as_json:
        raise InputError("Name the document with -o report.html, .docx or .xlsx, or print its content with --json.")
    earlier_sample = earlier.Baseline(baseline, baseline_where, baseline_sheet, baseline_weight, baseline_unweighted)
    thresholds = by_score(files, "--threshold", threshold, "pd=0.05")
    pds = split(files, "--pd", pd, "rating=rating_pd")
    settings = Settings(
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        max_flag_rate=max_flag_rate,
        min_npv=min_npv,
        title=title,
        confidence_level=confidence_level,
        audience=cast(Audience | None, audience),
        skip=skip or (),
        names=names_from(rename, [files.label, *files.score, *(by or ())]),
        probabilities=probability and [files.named("--probability", name) for name in probability],
        clip=clip,
        notes=read_notes(notes),
        pd_scores=[score for score, _ in pds],
        initial_auc=credit_options.initial_aucs(files, initial_auc),
        limits=Limits.checked(limits),
        psi_bins=credit_options.bins(files, psi_bins) or None,
        psi_floor=psi_floor,
        **options.given(replicates=replicates, seed=seed),
    )
    layout.checked(settings)
    if output is not None:
        files.check_output(output, SUFFIXES, [str(path) for path in (baseline, notes, limits) if path is not None])

    with collecting_warnings() as messages:
        sample, source = _read(files, by, [column for _, column in pds])
        before = earlier_sample.read(files)
    grades = {scores.name: scores.grades for scores in sample.scores}
    settings = replace(
        settings,
        threshold={name: threshold_from(text, grades[name]) for name, text in thresholds.items()},
        baseline=None if before is None else before.curves,
    )
    origin = Origin(shlex.join(["aurocs", *sys.argv[1:]]), source, None if before is None else before.source)
    report = report_of(sample, settings, origin, messages, spelling.spell)
    if output is not None:
        terminal.progress("Drawing")
        report.save(output)
    return Output(report.to_dict, lambda: [*summary_of(report), Passage([Paragraph([f"Wrote {output}"])])])


def _read(files: Files, by: list[str] | None, pd_names: Sequence[str]) -> tuple[Sample, Source]:
    pd_fields = [Field(name, "number") for name in pd_names]
    with files.extract(replace(files.request(by), others=pd_fields)) as extract:
        columns = extract.columns()
        columns.require_values([score.field for score in columns.request.scores] + pd_fields)
        sample = columns.sample(others=[OtherColumn("pd", columns[field], read_probabilities) for field in pd_fields])
        return with_files_labels(sample, columns), source_of(extract)
