"""What a report is about: the rows, the settings, and the few results that several sections need."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC, require_curve
from aurocs._analysis.thresholds.confusion import OperatingPoint, priced
from aurocs._base.checks import proportion, within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import listing
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._report.blocks import Block, Heading
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.uncertainty.resample import ResamplingPlan

Value = TypeVar("Value")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `report`, which says what each means."""

    threshold: Any = None
    prevalence: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    baseline: ROC | Mapping[Any, ROC] | None = None
    title: str | None = None
    confidence_level: float = 0.95
    replicates: int = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        ResamplingPlan(self.replicates, self.seed, self.confidence_level)
        Goal.checked(None, self.cost_fp, self.cost_fn)
        if self.prevalence is not None:
            proportion("prevalence", self.prevalence)


@dataclass(frozen=True)
class Fingerprint:
    name: str
    sha256: str


@dataclass(frozen=True)
class Origin:
    """Where the rows came from, and how to get this report again."""

    command: str
    inputs: Sequence[Fingerprint] = ()


@dataclass(frozen=True)
class StudiedScore:
    name: str
    column: Scores
    curve: ROC  # at the report's prevalence
    point: OperatingPoint
    chosen_by: str  # "given", or the criterion
    baseline: ROC | None


@dataclass(frozen=True)
class Study:
    sample: Sample
    scores: Sequence[StudiedScore]
    comparison: Comparison | None
    settings: Settings
    origin: Origin

    @property
    def confidence_level(self) -> float:
        return self.settings.confidence_level

    def under_names(self, results: Sequence[Value | None], blocks_of: Callable[[Value], list[Block]]) -> list[Block]:
        """The blocks of each score that has a result, under the score's name where there are several."""
        blocks: list[Block] = []
        for score, result in zip(self.scores, results, strict=True):
            if result is None:
                continue
            if len(self.scores) > 1:
                blocks.append(Heading(score.name))
            blocks += blocks_of(result)
        return blocks


def study_of(sample: Sample, settings: Settings, origin: Origin) -> Study:
    within_limit("scores in a report", len(sample.scores), "Report on fewer at a time.")
    if sample.grouping:
        within_limit("groups in a report", len(sample.grouping.keys), "Group by a column with fewer distinct values.")
    names = [column.name or "score" for column in sample.scores]
    thresholds = _by_name("threshold", settings.threshold, names)
    baselines = _by_name("baseline", settings.baseline, names)
    if len(names) > 1:
        comparison = PairedTest.of_aucs(Hypothesis("two-sided", 0.0, settings.confidence_level)).run(sample)
        curves = list(comparison.curves.values())
    else:
        comparison = None
        curves = [curve_of(sample, sample.scores[0])]
    scores = []
    for name, column, sampled in zip(names, sample.scores, curves, strict=True):
        curve = sampled if settings.prevalence is None else sampled.with_prevalence(settings.prevalence)
        if name in thresholds:
            point, chosen_by = _given_point(curve, thresholds[name], settings), "given"
        else:
            point = curve.best_threshold(cost_fp=settings.cost_fp, cost_fn=settings.cost_fn)
            chosen_by = "youden" if settings.cost_fp is None else "cost"
        baseline = require_curve("baseline", baselines[name]) if name in baselines else None
        scores.append(StudiedScore(name, column, curve, point, chosen_by, baseline))
    return Study(sample, scores, comparison, settings, origin)


def _given_point(curve: ROC, threshold: Any, settings: Settings) -> OperatingPoint:
    point = curve.at(threshold)
    if settings.cost_fp is None or settings.cost_fn is None:
        return point
    return priced(point, settings.cost_fp, settings.cost_fn)


def _by_name(option: str, value: Any, names: list[str]) -> Mapping[str, Any]:
    """One value is for the first score."""
    if not isinstance(value, Mapping):
        return {} if value is None else {names[0]: value}
    if unknown := [name for name in value if str(name) not in names]:
        raise InputError(Option(option), f" names {listing(unknown)}, but the scores are {listing(names)}.")
    return {str(name): each for name, each in value.items()}
