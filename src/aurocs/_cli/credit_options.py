"""The options of the commands that validate or monitor a credit model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from aurocs._base.checks import proportion
from aurocs._base.errors import InputError
from aurocs._cli.by_score import bins_from, by_score, number_from, split
from aurocs._cli.files import Files
from aurocs._files.header import fold

PD = Annotated[
    list[str] | None,
    Option("--pd", metavar="[SCORE=]COL", help="Each row's PD, to test against its defaults. Repeatable."),
]
InitialAUC = Annotated[
    list[str] | None,
    Option(
        "--initial-auc",
        metavar="[COL=]X",
        help="The documented AUC to test against, for the first or the named score. Repeatable.",
    ),
]
LimitsFile = Annotated[
    Path | None, Option("--limits", metavar="FILE", help="A TOML file of your amber and red limits, for the lights.")
]
PSIBins = Annotated[
    list[str] | None,
    Option(
        "--psi-bins",
        metavar="[COL=]N|A,B,C",
        help="The number of the PSI's bins, or their edges. Repeatable.  [default: 10]",
    ),
]
PSIFloor = Annotated[
    float | None, Option("--psi-floor", metavar="P", help="The share that an empty bin counts as in the PSI.")
]


def initial_aucs(files: Files, given: Sequence[str] | None) -> dict[str, float]:
    texts = by_score(files, "--initial-auc", given, "pd=0.75")
    return {name: proportion("initial_auc", number_from("--initial-auc", text)) for name, text in texts.items()}


def bins(files: Files, given: Sequence[str] | None) -> dict[str, int | list[float]]:
    texts = by_score(files, "--psi-bins", given, "points=550,600,650", bare_is_for_all=True)
    return {name: bins_from("--psi-bins", text) for name, text in texts.items()}


def pd_columns(files: Files, given: Sequence[str] | None) -> dict[str, str]:
    """Each score's column of PDs. One that names no score is for itself if it is one, or else for the only one."""
    columns: dict[str, str] = {}
    for score, column in split(files, "--pd", given, "rating=rating_pd"):
        itself = [name for name in files.score if fold(name) == fold(column)]
        candidates = [score] if score else itself or files.score
        if len(candidates) > 1:
            raise InputError(f"--pd {column} could be for any score. Name its own, as in {candidates[0]}={column}.")
        if candidates[0] in columns:
            raise InputError(f"--pd is given twice for {candidates[0]!r}. Name the score of each.")
        columns[candidates[0]] = column
    return columns
