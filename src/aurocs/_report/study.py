"""What a report is about: the rows, the settings, and the few results that several sections need."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC, named_tally_of, require_curve, tally_of
from aurocs._analysis.thresholds.confusion import OperatingPoint, priced
from aurocs._base.checks import proportion, within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, MessagePart, Option
from aurocs._base.text import listing, percent
from aurocs._inputs.column import Column
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._report.blocks import Block, Heading, about
from aurocs._report.settings import Origin, Settings
from aurocs._report.words import WORDS, Audience, Words, capital
from aurocs._stats.decisions.calibration import are_probabilities
from aurocs._stats.tally.censoring import HorizonCounts
from aurocs.credit._grading import is_graded, only_rating

Value = TypeVar("Value")

RESTATED = "†"
_PSI_BINS = 10


@dataclass(frozen=True, kw_only=True)
class StudiedScore:
    name: str  # as it is shown
    column: Scores
    sampled: ROC
    curve: ROC  # the same, at the report's prevalence
    point: OperatingPoint
    chosen_by: str  # "given", or the criterion
    is_probability: bool
    baseline: ROC | None
    pd: Column | None
    initial_auc: float | None
    psi_bins: Any  # a number of bins or their edges, as it was given


@dataclass(frozen=True)
class Study:
    sample: Sample  # with its scores and groups renamed
    scores: Sequence[StudiedScore]
    comparison: Comparison | None
    settings: Settings
    origin: Origin
    renaming: Renaming

    @property
    def confidence_level(self) -> float:
        return self.settings.confidence_level

    @property
    def audience(self) -> Audience | None:
        return self.settings.audience

    @property
    def words(self) -> Words:
        return WORDS[self.audience]

    @property
    def class_headings(self) -> tuple[str, str]:
        """Of the positives and the negatives: the author's name for the class's label, or else the field's word."""
        positive, negative = self.renaming.class_names(self.sample)
        return positive or capital(self.words.positives), negative or capital(self.words.negatives)

    @property
    def follow_up(self) -> HorizonCounts | None:
        """For a censored outcome, how many rows are in each state at the horizon."""
        censoring = tally_of(self.scores[0].curve).censoring
        return None if censoring is None else censoring.counts

    @property
    def weighted_notes(self) -> list[str]:
        """To go under a table whose numbers of cases are not simply counted."""
        if self.follow_up is not None:
            return [f"Numbers of {self.words.cases} are estimates, weighted for censoring."]
        if self.sample.design.weights is not None:
            return [f"Numbers of {self.words.cases} are weighted."]
        return []

    def restated(self, text: str) -> str:
        """The name or caption of a figure that depends on the prevalence, marked if that was set."""
        return text if self.settings.prevalence is None else f"{text}{RESTATED}"

    @property
    def restated_notes(self) -> list[str]:
        """What the mark of `restated` means, to go under a table or after a caption."""
        if self.settings.prevalence is None:
            return []
        return [f"{RESTATED} Restated for a {self.words.prevalence} of {percent(self.settings.prevalence)}."]

    def restated_caption(self, caption: str) -> str:
        return " ".join([caption, *self.restated_notes])

    def under_names(self, results: Sequence[Value | None], blocks_of: Callable[[Value], list[Block]]) -> list[Block]:
        """The blocks of each score that has a result, under the score's name where there are several."""
        blocks: list[Block] = []
        for score, result in zip(self.scores, results, strict=True):
            if result is None:
                continue
            if len(self.scores) > 1:
                blocks += [Heading(score.name), *(about(score.name, block) for block in blocks_of(result))]
            else:
                blocks += blocks_of(result)
        return blocks


def study_of(given: Sample, settings: Settings, origin: Origin) -> Study:
    within_limit("scores in a report", len(given.scores), "Report on fewer at a time.")
    if given.grouping:
        within_limit("groups in a report", len(given.grouping.keys), "Group by a column with fewer distinct values.")
    # The options name each score as it was given, and every result as it is shown.
    names = [column.name or "score" for column in given.scores]
    thresholds = _by_name("threshold", settings.threshold, names)
    baselines = _by_name("baseline", settings.baseline, names)
    initial_aucs = _by_name("initial_auc", settings.initial_auc, names)
    psi_bins = _for_all("psi_bins", settings.psi_bins, names)
    declared = _by_name("probabilities", dict.fromkeys(settings.probabilities or ()), names)
    renaming = Renaming.checked(settings.names, [given])
    sample = renaming.sample(given)
    comparison, curves = _curves(sample, settings)
    pds = _pd_columns(sample, settings, dict(zip(names, curves, strict=True)))

    scores = []
    for name, column, sampled in zip(names, sample.scores, curves, strict=True):
        curve = sampled if settings.prevalence is None else sampled.with_prevalence(settings.prevalence)
        studied = StudiedScore(
            name=column.name or "score",
            column=column,
            sampled=sampled,
            curve=curve,
            point=_point(curve, thresholds.get(name), settings),
            chosen_by=settings.goal().criterion if thresholds.get(name) is None else "given",
            is_probability=name in declared or (guesses_probabilities(settings) and could_be_probabilities(curve)),
            baseline=require_curve("baseline", baselines[name]) if name in baselines else None,
            pd=pds.get(name),
            initial_auc=proportion("initial_auc", initial_aucs[name]) if name in initial_aucs else None,
            psi_bins=_PSI_BINS if psi_bins.get(name) is None else psi_bins[name],
        )
        scores.append(studied)
    _refuse_idle_options(settings, scores)
    return Study(sample, scores, comparison, settings, origin, renaming)


def _refuse_idle_options(settings: Settings, scores: Sequence[StudiedScore]) -> None:
    has_baseline = any(score.baseline is not None for score in scores)
    has_probabilities = any(score.is_probability for score in scores)
    has_pds = any(score.pd is not None for score in scores) or (has_probabilities and settings.audience == "credit")
    idle: dict[str, MessagePart] = {}
    if not has_baseline:
        idle["psi_floor"] = "without a baseline"
    if not (has_baseline or has_pds):
        idle["psi_bins"] = "without a baseline or a back-test"
    if not has_probabilities:
        idle["clip"] = Message("unless ", Option("probabilities"), " names a score")
    if all(score.chosen_by == "given" for score in scores):
        idle["max_flag_rate"] = idle["min_npv"] = "when every threshold is given"
    for option, condition in idle.items():
        if getattr(settings, option) is not None:
            raise InputError(Option(option), " has no effect ", condition, ". Leave it out.")


def guesses_probabilities(settings: Settings) -> bool:
    return settings.probabilities is None and settings.audience is None


def could_be_probabilities(curve: ROC) -> bool:
    named = named_tally_of(curve)
    if named.tally.censoring is not None and named.tally.censoring.counts.leaves_out_competing:
        return False  # the two classes are then not everybody
    return named.grades is None and are_probabilities(named.tally) and named.tally.scores.size > 2


def _curves(sample: Sample, settings: Settings) -> tuple[Comparison | None, list[ROC]]:
    if len(sample.scores) == 1:
        return None, [curve_of(sample, sample.scores[0])]
    comparison = PairedTest.of_aucs(Hypothesis("two-sided", 0.0, settings.confidence_level)).run(sample)
    return comparison, list(comparison.curves.values())


def _point(curve: ROC, threshold: Any, settings: Settings) -> OperatingPoint:
    if threshold is None:
        return named_tally_of(curve).best(settings.goal())
    point = curve.at(threshold)
    if settings.cost_fp is None or settings.cost_fn is None:
        return point
    return priced(point, settings.cost_fp, settings.cost_fn)


def _pd_columns(sample: Sample, settings: Settings, curves: Mapping[str, ROC]) -> Mapping[str, Column]:
    """A PD that names no score is for itself if it is one, or else for the one that is a rating."""
    graded = {
        name: is_graded(named_tally_of(curve).grades, tally_of(curve).scores.size) for name, curve in curves.items()
    }
    columns: dict[str, Column] = {}
    for name, column in zip(settings.pd_scores, sample.others.get("pd", ()), strict=True):
        if name is None:
            name = column.name if column.name in curves else only_rating(graded)
        if name in columns:
            raise InputError(Option("pd"), f" is given twice for {name!r}. Name the score of each.")
        columns[str(name)] = column
    return _by_name("pd", columns, list(curves))


def _by_name(option: str, value: Any, names: list[str]) -> Mapping[str, Any]:
    """One value is for the first score."""
    if not isinstance(value, Mapping):
        return {} if value is None else {names[0]: value}
    if unknown := [name for name in value if str(name) not in names]:
        raise InputError(Option(option), f" names {listing(unknown)}, but the scores are {listing(names)}.")
    return {str(name): each for name, each in value.items()}


def _for_all(option: str, value: Any, names: list[str]) -> Mapping[str, Any]:
    """One value is for every score."""
    return _by_name(option, value, names) if isinstance(value, Mapping) else dict.fromkeys(names, value)
