"""The options that name an earlier sample, and reading its curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from aurocs._analysis.curve.build import curve_of, load
from aurocs._analysis.curve.roc import ROC
from aurocs._base.errors import InputError, collecting_warnings, message_of, warn
from aurocs._cli import options
from aurocs._cli.files import Files
from aurocs._cli.provenance import fingerprint_of, source_of
from aurocs._files.header import fold
from aurocs._files.request import Score
from aurocs._report.settings import Source

File = Annotated[
    str | None,
    Option(
        "--baseline", metavar="FILE", help="An earlier sample: a file with the same columns, or a saved .npz curve."
    ),
]
Where = Annotated[
    list[str] | None,
    Option(
        "--baseline-where", metavar="COL=VALUE", help="As --where, for the baseline, to which --where does not apply."
    ),
]
Sheet = Annotated[str | None, Option("--baseline-sheet", metavar="NAME", help="As --sheet, for the baseline.")]
Weight = Annotated[
    str | None, Option("--baseline-weight", metavar="COL", help="The baseline's own weights, in place of --weight.")
]
Unweighted = Annotated[bool, Option("--baseline-unweighted", help="Do not apply --weight to the baseline.")]


@dataclass(frozen=True)
class EarlierCurves:
    curves: Mapping[str, ROC]  # by the score's name
    source: Source


@dataclass(frozen=True)
class Baseline:
    path: str | None
    where: list[str] | None
    sheet: str | None
    weight: str | None
    is_unweighted: bool

    def __post_init__(self) -> None:
        if self.path is None or _is_saved_curve(self.path):
            options.refuse_with(
                "without a --baseline file of rows",
                baseline_where=self.where,
                baseline_sheet=self.sheet,
                baseline_weight=self.weight,
                baseline_unweighted=self.is_unweighted,
            )
        if self.is_unweighted:
            options.refuse_with("with --baseline-unweighted", baseline_weight=self.weight)

    def files_like(self, files: Files) -> Files:
        """The baseline's rows, to be read as these files are."""
        assert self.path is not None
        weight = None if self.is_unweighted else self.weight or files.weight
        return replace(files, paths=[self.path], where=self.where, sheet=self.sheet, weight=weight, period=None)

    def read(self, files: Files) -> EarlierCurves | None:
        """A curve for each of the scores that the baseline has. Its warnings say that they are about the baseline."""
        if self.path is None:
            return None
        with collecting_warnings() as messages:
            if _is_saved_curve(self.path):
                earlier = _saved(self.path, files.score)
            else:
                earlier = _from_rows(self.files_like(files))
        for message in messages:
            warn("In the baseline: ", message)
        return earlier


def _is_saved_curve(path: str) -> bool:
    return path.lower().endswith(".npz")


def _saved(path: str, scores: Sequence[str]) -> EarlierCurves:
    curve = load(path)
    matching = [score for score in scores if curve.name is not None and fold(score) == fold(curve.name)]
    if curve.name is not None and not matching:
        warn(f"The curve is that of {curve.name!r}, but it is tested against {scores[0]!r}.")
    return EarlierCurves({(matching or scores)[0]: curve}, Source([fingerprint_of(path, Path(path))]))


def _from_rows(files: Files) -> EarlierCurves:
    scores = files.request().scores
    if len(scores) > 1:
        try:
            return _curves(files, scores)
        except InputError:
            pass  # a challenger may be newer than the baseline, so each score is tried by itself
    try:
        first = _curves(files, scores[:1])
    except InputError as error:
        raise type(error)("In the baseline: ", message_of(error), _weight_advice(files)) from None
    curves = dict(first.curves)
    for score in scores[1:]:
        try:
            curves.update(_curves(files, [score]).curves)
        except InputError as error:
            warn(f"{score.name!r} is not tested against it. ", message_of(error))
    return EarlierCurves(curves, first.source)


def _weight_advice(files: Files) -> str:
    if files.weight is None:
        return ""
    return " If its rows have other weights or none, give --baseline-weight or --baseline-unweighted."


def _curves(files: Files, scores: Sequence[Score]) -> EarlierCurves:
    with files.extract(replace(files.request(), scores=scores)) as extract:
        samples = list(extract.samples())
        source = source_of(extract)
    curves = {score.name: curve_of(sample, sample.scores[0]) for score, sample in zip(scores, samples, strict=True)}
    return EarlierCurves(curves, source)
