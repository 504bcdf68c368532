"""`aurocs compare --at`: two scores, each at its own cut-off."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal, cast

from typer import Option

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.studies.decisions import decisions_at, forest_of_decisions, one_each, require_two
from aurocs._cli import studies
from aurocs._cli.files import Files
from aurocs._cli.pictures import Picture
from aurocs._cli.runner import Output
from aurocs._draw.saving import PICTURES
from aurocs._report.blocks import Block, Paragraph, Passage
from aurocs._report.sections import paired_decisions

At = Annotated[
    list[str] | None,
    Option(metavar="COL=T", help="Compare two scores' decisions at these cut-offs, and not their curves. Give both."),
]
Written = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="With --at: a .csv, .xlsx or .docx table, or a .png, .tiff, .svg or .pdf plot.",
    ),
]


def compared_at(
    files: Files,
    at: list[str],
    hypothesis: Hypothesis,
    method: str | None,
    output: Path | None,
    picture: Picture | None,
) -> Output:
    if output is not None:
        files.check_output(output, (*studies.TABLES, *PICTURES))
    require_two(len(files.score))
    request = files.request()
    thresholds = one_each(studies.thresholds_of(at, files, request))
    with files.extract(request) as extract:
        result = decisions_at(extract.sample(), thresholds)
    level = hypothesis.confidence_level
    tests = result.table(
        method=cast(Literal["tango", "exact", "wald"] | None, method),
        alternative=hypothesis.alternative,
        margin=hypothesis.margin,
        confidence_level=level,
    )
    if picture is not None:
        picture.save(forest_of_decisions(result, level).size, partial(result.plot, confidence_level=level))
    elif output is not None:
        tests.save(output)

    def blocks() -> list[Block]:
        written = [] if output is None else [Passage([Paragraph([f"Wrote {output}"])])]
        return [*paired_decisions.printed(result, tests, hypothesis), *written]

    return Output(
        lambda: {
            "decisions": paired_decisions.content(result, tests, hypothesis),
            "output": None if output is None else str(output),
        },
        blocks,
    )
