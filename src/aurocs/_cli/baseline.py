"""The options that name an earlier sample, and reading its curves."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
from aurocs.credit._periods import read_unlabelled
from aurocs.credit._populations import Reference

_IN_THE_BASELINE = "In the baseline: "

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
Unweighted = Annotated[
    bool, Option("--baseline-unweighted", help="The baseline has no --weight column; without --weight, no --count.")
]


@dataclass(frozen=True)
class EarlierCurves:
    curves: Mapping[str, ROC]  # by the score's name
    source: Source


@dataclass(frozen=True)
class EarlierSamples:
    references: Mapping[str, Reference]  # by the score's name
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
        # With both flags, the counts say how many rows there are and still hold.
        count = None if self.is_unweighted and files.weight is None else files.count
        return replace(
            files, paths=[self.path], where=self.where, sheet=self.sheet, weight=weight, count=count, period=None
        )

    def read(self, files: Files) -> EarlierCurves | None:
        """A curve for each of the scores that the baseline has. Its warnings say that they are about the baseline."""
        if self.path is None:
            return None
        with warning_about(_IN_THE_BASELINE):
            if _is_saved_curve(self.path):
                return _saved(self.path, files.score)
            return _from_rows(self.files_like(files))

    def read_for_monitoring(self, files: Files) -> EarlierSamples:
        """Every score needs one. Where the current rows have no outcomes, the baseline's are not read either."""
        assert self.path is not None
        with warning_about(_IN_THE_BASELINE):
            if _is_saved_curve(self.path):
                if len(files.score) > 1:
                    raise InputError("A saved curve is that of one score. Give one --score, or a file of rows.")
                earlier = _saved(self.path, files.score)
            else:
                with _naming_the_baseline(own := self.files_like(files)):
                    if files.label is None:
                        return _without_outcomes(own)
                    earlier = _curves(own, own.request().scores)
        references = {name: Reference.of_curve(curve) for name, curve in earlier.curves.items()}
        return EarlierSamples(references, earlier.source)


@contextmanager
def warning_about(opening: str) -> Iterator[None]:
    """Start each warning with these words."""
    with collecting_warnings() as messages:
        yield
    for message in messages:
        warn(opening, message)


@contextmanager
def _naming_the_baseline(files: Files) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(_IN_THE_BASELINE, message_of(error), _weight_advice(files)) from None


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
    with _naming_the_baseline(files):
        first = _curves(files, scores[:1])
    curves = dict(first.curves)
    for score in scores[1:]:
        try:
            curves.update(_curves(files, [score]).curves)
        except InputError as error:
            warn(f"{score.name!r} is not tested against it. ", message_of(error))
    return EarlierCurves(curves, first.source)


def _weight_advice(files: Files) -> str:
    if files.weight is None and files.count is None:
        return ""
    return " If its rows have other weights or none, give --baseline-weight or --baseline-unweighted."


def _curves(files: Files, scores: Sequence[Score]) -> EarlierCurves:
    with files.extract(replace(files.request(), scores=scores)) as extract:
        samples = list(extract.samples())
        source = source_of(extract)
    curves = {score.name: curve_of(sample, sample.scores[0]) for score, sample in zip(scores, samples, strict=True)}
    return EarlierCurves(curves, source)


def _without_outcomes(files: Files) -> EarlierSamples:
    with files.extract() as extract:
        columns = extract.columns()
        references = [read_unlabelled(model, columns.options()) for model in columns.scores()]
        return EarlierSamples(dict(zip(files.score, references, strict=True)), source_of(extract))
