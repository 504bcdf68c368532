"""`aurocs monitor`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, cast

from typer import Option

from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError
from aurocs._base.table import records
from aurocs._cli import baseline as earlier
from aurocs._cli import credit_options, options, terminal
from aurocs._cli.baseline import warning_about
from aurocs._cli.files import Files
from aurocs._cli.pictures import Dpi, FontSize, Height, Picture, Width
from aurocs._cli.provenance import source_of
from aurocs._cli.runner import Output
from aurocs._draw.saving import PICTURES
from aurocs._draw.series import STACKED
from aurocs._files.extract import naming
from aurocs._files.request import Field
from aurocs._report.blocks import Block, Paragraph, Passage
from aurocs._report.renderers import formats
from aurocs._report.section import Content
from aurocs._report.sections import monitoring
from aurocs._report.sections.monitoring import MonitoredScore
from aurocs._report.settings import Source
from aurocs.credit._limits import Limits
from aurocs.credit._monitoring import MonitoringBasis
from aurocs.credit._options import checked_bins, checked_floor
from aurocs.credit._period_table import tabulate_periods
from aurocs.credit._periods import Periods, read_periods
from aurocs.credit._populations import Baseline, require_one_scale


@dataclass(frozen=True, kw_only=True)
class MonitoredFiles(Files):
    label: Annotated[
        str | None,
        Option(metavar="COL", help="The column of outcomes, empty where they are not in yet. Without it, PSI only."),
    ] = None  # type: ignore[assignment]


def run(
    files: MonitoredFiles,
    by: Annotated[
        list[str], Option(metavar="COL", help="The column of periods, or of dates with --period. Repeatable.")
    ],
    baseline: earlier.File,
    baseline_where: earlier.Where = None,
    baseline_sheet: earlier.Sheet = None,
    baseline_weight: earlier.Weight = None,
    baseline_unweighted: earlier.Unweighted = False,
    pd: credit_options.PD = None,
    initial_auc: credit_options.InitialAUC = None,
    limits: credit_options.LimitsFile = None,
    psi_bins: credit_options.PSIBins = None,
    psi_floor: credit_options.PSIFloor = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="The AUC's interval: delong (the default), score, logit or newcombe.")
    ] = None,
    confidence_level: options.Level = 0.95,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .html, .docx or .xlsx document, a .csv table, or a .png, .tiff, .svg or .pdf plot of the trends.",
        ),
    ] = None,
    width: Width = None,
    height: Height = None,
    dpi: Dpi = None,
    font_size: FontSize = None,
) -> Output:
    """Follow a credit model by period: volume, default rate against PD, AUC, PSI, and lights against your limits.

    \b
    Examples:
      aurocs monitor book.csv --label bad --score pd --pd pd --by booked --period quarter --baseline 2023.csv
      aurocs monitor book.csv --label bad --score grade --by year --baseline dev.npz --limits limits.toml -o trend.docx
    """
    if files.label is None:
        options.refuse_with(
            "without --label", positive=files.positive, negative=files.negative, initial_auc=initial_auc
        )
    earlier_sample = earlier.Baseline(baseline, baseline_where, baseline_sheet, baseline_weight, baseline_unweighted)
    initial_aucs = credit_options.initial_aucs(files, initial_auc)
    bins = {name: checked_bins(each, "psi_bins") for name, each in credit_options.bins(files, psi_bins).items()}
    basis = MonitoringBasis.checked(
        None, Limits.checked(limits), checked_floor(psi_floor, "psi_floor"), confidence_level, cast(AUCMethod, method)
    )
    picture = Picture.if_asked(output, width, height, dpi, font_size)
    if output is not None:
        other_inputs = [str(path) for path in (baseline, limits) if path is not None]
        files.check_output(output, (*formats.DOCUMENT_SUFFIXES, ".csv", *PICTURES), other_inputs)
        if picture is not None and len(files.score) > 1:
            raise InputError("A plot shows one score's trends. Give one --score, or write a .html or .docx document.")

    by_score, source = _read(files, by, credit_options.pd_columns(files, pd))
    past = earlier_sample.read_for_monitoring(files)
    scores = []
    for name, periods in by_score.items():
        reference = past.references[name]
        if reference.curve is not None:
            require_one_scale(reference.curve, periods.scores.direction, periods.scores.grades)
        own_basis = basis.against(initial_aucs.get(name, reference.auc))
        with warning_about(f"For {name!r}: " if len(by_score) > 1 else ""):
            table = tabulate_periods(periods, Baseline(reference.population, bins.get(name, 10)), own_basis)
        scores.append(MonitoredScore(name, table, reference))
    if picture is not None:
        picture.save(STACKED, scores[0].table.plot)
    elif output is not None:
        _save(scores, output, source, past.source)

    def content() -> Content:
        return {
            "rows": records(monitoring.stacked(scores)),
            "models": [score.content() for score in scores],
            "output": None if output is None else str(output),
        }

    def blocks() -> list[Block]:
        printed = [score.printed() for score in scores]
        return printed if output is None else [*printed, Passage([Paragraph([f"Wrote {output}"])])]

    return Output(content, blocks)


def _read(files: Files, by: list[str], pd_columns: Mapping[str, str]) -> tuple[dict[str, Periods], Source]:
    """Each score on its own rows, so that a gap in one costs the others none."""
    pd_fields = {score: Field(column, "number") for score, column in pd_columns.items()}
    with files.extract(replace(files.request(by), others=list(pd_fields.values()))) as extract:
        columns = extract.columns()
        request = columns.request
        columns.require_values([*(score.field for score in request.scores), *pd_fields.values()])
        labels, positive = (None, None) if request.label is None else columns.binary()
        by_score = {}
        for score, model in zip(request.scores, columns.scores(), strict=True):
            pds = columns[pd_fields[score.name]] if score.name in pd_fields else None
            with naming(score, request):
                by_score[score.name] = read_periods(labels, model, pds, columns.options(positive))
        return by_score, source_of(extract)


def _save(scores: Sequence[MonitoredScore], output: Path, source: Source, baseline_source: Source) -> None:
    suffix = output.suffix.lower()
    terminal.progress("Writing")
    if suffix == ".csv":
        monitoring.stacked(scores).to_csv(output)
    else:
        formats.save(monitoring.document(scores, source, baseline_source), output)
