"""`aurocs readers`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, cast

from typer import Option

from aurocs._analysis.studies.reader_result import forest_of_readers
from aurocs._analysis.studies.readers import check_design, check_layout, checked_hypothesis, study_of
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.types import Alternative
from aurocs._cli import options, studies
from aurocs._cli.files import Files
from aurocs._cli.pictures import Dpi, FontSize, Height, Picture, Width
from aurocs._cli.runner import Output
from aurocs._draw.chart import SQUARE
from aurocs._draw.saving import PICTURES
from aurocs._files.header import fold
from aurocs._files.request import Field
from aurocs._inputs.outcomes.reads import ReadCases, Reads
from aurocs._inputs.rows import read_rows
from aurocs._report.blocks import Block, Paragraph, Passage
from aurocs._report.sections import readers
from aurocs._stats.studies.readers import Covariance, Fixed


def run(
    files: Files,
    reader: Annotated[
        str | None, Option(metavar="COL", help="Who read. Leave it out if each --score is one reader's column.")
    ] = None,
    case: Annotated[str | None, Option(metavar="COL", help="Which case was read.")] = None,
    modality: Annotated[
        str | None, Option(metavar="COL", help="The conditions to compare, which are taken in sorted order.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="COL", help="A standalone model's score, to compare with the readers.")
    ] = None,
    fixed: Annotated[
        str | None, Option(metavar="NAME", help="readers or cases: what the conclusion is not to generalise over.")
    ] = None,
    covariance: Annotated[str, Option(metavar="NAME", help="jackknife or delong.")] = "jackknife",
    margin: Annotated[
        float, Option(metavar="M", help="Test non-inferiority: that the first is not worse by M or more.")
    ] = 0.0,
    alternative: options.Alternative = None,
    confidence_level: options.Level = 0.95,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .png, .tiff, .svg or .pdf plot, or each reader's AUC as a .csv, .xlsx or .docx table.",
        ),
    ] = None,
    kind: Annotated[str | None, Option(metavar="NAME", help="The plot: roc (the default) or auc.")] = None,
    width: Width = None,
    height: Height = None,
    dpi: Dpi = None,
    font_size: FontSize = None,
) -> Output:
    """Compare mean AUCs in a study in which every reader reads every case, allowing for the choice of both.

    \b
    Examples:
      aurocs readers reads.csv --label truth --score rating --reader reader --case case --modality aid
      aurocs readers cases.csv --label truth --score ann --score bo --score cy --score di --model ai --margin 0.05
    """
    if output is not None:
        files.check_output(output, (*studies.TABLES, *PICTURES))
    picture = Picture.if_asked(output, width, height, dpi, font_size)
    if picture is None:
        options.refuse_with("without a plot in -o", kind=kind)
    plot_kind = cast(Literal["roc", "auc"], one_of("kind", kind or "roc", ("roc", "auc")))
    hypothesis = checked_hypothesis(cast(Alternative | None, alternative), margin, confidence_level)
    design = cast(Fixed | None, fixed), cast(Covariance, covariance)
    check_design(*design)
    check_layout(len(files.score), reader is not None, case is not None, modality is not None)
    study = study_of(_read(files, reader, case, modality, model), *design, hypothesis)
    if picture is not None:
        size = SQUARE if plot_kind == "roc" else forest_of_readers(study).size
        picture.save(size, partial(study.plot, plot_kind))
    elif output is not None:
        study.table().save(output)

    def blocks() -> list[Block]:
        written = [] if output is None else [Passage([Paragraph([f"Wrote {output}"])])]
        return [*readers.printed(study), *written]

    return Output(lambda: {**study.to_dict(), "output": None if output is None else str(output)}, blocks)


def _read(files: Files, reader: str | None, case: str | None, modality: str | None, model: str | None) -> ReadCases:
    if model is not None:
        if fold(model) in map(fold, files.score):
            raise InputError(f"{model!r} is both a --score and the --model. Give only the readers' ratings as --score.")
        files = replace(files, score=[*files.score, model])  # so that --lower and --order can name it
    fields = [
        None if reader is None else Field(reader, "key"),
        None if case is None else Field(case, "identifier"),
        None if modality is None else Field(modality, "key"),
    ]
    request = replace(files.request(), others=[field for field in fields if field is not None])
    with files.extract(request) as extract:
        columns = extract.columns()
        columns.require_values(request.fields)
        labels, positive = columns.binary()
        of_readers, of_cases, of_modalities = (None if field is None else columns[field] for field in fields)
        reads = Reads(labels, of_readers, of_cases, of_modalities, has_model=model is not None)
        return read_rows(reads, columns.scores(), columns.options(positive))
