"""The assessment of a report's scores, part by part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.disagreements import with_disagreements
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.build import checked_curve
from aurocs._analysis.curve.ranking import Description, Ranking
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import GroupTallies
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base import progress
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError
from aurocs._base.types import Floats
from aurocs._evaluation.baselines import Baselines
from aurocs._evaluation.curve_views import curve_band
from aurocs._evaluation.decision import decision_at, point_of
from aurocs._evaluation.distributions import Distribution
from aurocs._evaluation.lending import at_champions_rate
from aurocs._evaluation.lights import lights_of
from aurocs._evaluation.probabilities import net_benefits, probability_check
from aurocs._evaluation.results import Assessment, Study
from aurocs._evaluation.scores import Score
from aurocs._evaluation.segment_checks import segment_checks
from aurocs._evaluation.segments import segments_of
from aurocs._evaluation.subgroups import subgroup_segments, with_overall
from aurocs._evaluation.time_to_event import time_to_event
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.column import Column
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores, require_probabilities
from aurocs._inputs.subgroups import subgroup_samples
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.uncertainty.resample import ResamplingPlan
from aurocs.credit._baseline import AUCChange
from aurocs.credit._grades import backtest, obstacle_to_backtest
from aurocs.credit._limits import LightLimits
from aurocs.credit._measures import Yardstick
from aurocs.credit._strategy import Strategy, strategy


class _Placed(NamedTuple):
    """A score, and where it is in the sample of its horizon."""

    score: Score
    sample: Sample
    place: int

    @property
    def column(self) -> Scores:
        return self.sample.scores[self.place]


@dataclass(frozen=True, kw_only=True)
class Assessor:
    """What one report asks of each of its scores."""

    study: Study
    sections: Sequence[str]
    plan: ResamplingPlan
    options: RowOptions  # with the current rows
    baselines: Baselines
    limits: LightLimits
    needs_lights: bool
    clip: float | None
    psi_floor: float | None

    def assess(
        self, scores: Sequence[Score], samples: Sequence[Sample]
    ) -> tuple[list[Assessment], dict[float | None, Comparison]]:
        """Each score's assessment, and the comparison at each horizon that has several."""
        rows = [_Placed(score, samples[place], place) for place, score in enumerate(scores)]
        with progress.during("Ranking the scores"):
            models, comparisons = self._ranked_at_horizons(rows)

        def add(stage: str, part: Callable[[Assessment, _Placed], Assessment]) -> None:
            for each in progress.through(stage, rows):
                models[each.place] = part(models[each.place], each)

        add("Testing the PDs", self._with_credit_tests)
        add("Comparing with the baseline", self._with_baseline)
        add("Choosing the thresholds", lambda model, each: self._with_decisions(model, each, models[0].strategy))
        add("Describing the curves", self._with_views_of_curve)
        risks = [_risk_curve(model, each, self.study.prevalence) for model, each in zip(models, rows, strict=True)]
        if "calibration" in self.sections:
            add("Checking the calibration", lambda model, each: self._with_calibration(model, risks[each.place]))
        if "net_benefit" in self.sections:
            with progress.during("Finding the net benefit"):
                benefits = net_benefits(risks, self._level)
            models = [replace(model, net_benefit=benefit) for model, benefit in zip(models, benefits, strict=True)]
        for each in rows:
            if each.score.is_probability:  # also where no section has had to check it
                require_probabilities(samples[0].scores[each.place])
        add("Following the outcomes over time", self._with_time_to_event)
        # The segments' curves take as much memory again as the whole ones, so they wait until the rest is done.
        add("Analysing the segments", self._with_segments)
        add("Analysing the subgroups", self._with_subgroups)
        if self.needs_lights:
            models = [replace(model, lights=lights_of(model, self.limits)) for model in models]
        return models, comparisons

    @property
    def _level(self) -> float:
        return self.study.confidence_level

    def _yardstick(self, score: Score) -> Yardstick:
        return Yardstick(score.bins, self.psi_floor, self._level, self.study.method)

    def _ranked_at_horizons(self, rows: Sequence[_Placed]) -> tuple[list[Assessment], dict[float | None, Comparison]]:
        """Scores are compared only where they are judged on the same outcome."""
        comparisons = {}
        models: dict[int, Assessment] = {}
        for horizon in dict.fromkeys(each.score.horizon for each in rows):
            peers = [each for each in rows if each.score.horizon == horizon]
            found, comparison = self._ranked(replace(peers[0].sample, scores=[each.column for each in peers]))
            models.update(zip((each.place for each in peers), found, strict=True))
            if comparison is not None:
                comparisons[horizon] = comparison
        return [models[each.place] for each in rows], comparisons

    def _ranked(self, sample: Sample) -> tuple[list[Assessment], Comparison | None]:
        level, method, prevalence = self._level, self.study.method, self.study.prevalence
        if len(sample.scores) == 1 or sample.positive.all() or not sample.positive.any():
            return [assessment_of(sample, scores, level, method, prevalence) for scores in sample.scores], None
        test = PairedTest.of_aucs(Hypothesis("two-sided", 0.0, level), method if method == "delong" else None)
        comparison = with_disagreements(test.run(sample), sample, self.plan.seed)
        return [_with_ranking(curve, level, method, prevalence) for curve in comparison.curves.values()], comparison

    def _with_credit_tests(self, model: Assessment, rows: _Placed) -> Assessment:
        score, sample, place = rows
        model = with_credit_tests(model, score, sample, place, self._level)
        if score.pds is not None or not score.has_pds(self.study.audience):
            return model
        if obstacle := obstacle_to_backtest(sample.design):
            return replace(model, backtest_obstacle=obstacle)
        pds = _as_probabilities(rows.column)
        tested = backtest(sample, rows.column, model.sampled_curve, pds, model.name, self._level, score.bins)
        return replace(model, backtest=tested)

    def _with_baseline(self, model: Assessment, rows: _Placed) -> Assessment:
        score, how = rows.score, self._yardstick(rows.score)
        found = self.baselines.compare(score.argument, rows.sample, rows.column, model.sampled_curve, self.options, how)
        return replace(model, baseline=found)

    def _with_decisions(self, model: Assessment, rows: _Placed, champion: Strategy | None) -> Assessment:
        score, goal, level = rows.score, self.study.goal, self._level
        if model.curve is None or model.sampled_curve is None:
            return model
        if champion is not None and score.threshold is None:
            return at_champions_rate(model, champion, goal, level)
        is_shown = "threshold" in self.sections or "explorer" in self.sections
        if not is_shown or (score.threshold is None and goal is None):
            return model
        decision, *further = (
            decision_at(*point_of(model.curve, threshold, goal or Goal.checked()), model.sampled_curve, level)
            for threshold in (score.threshold, *score.further_thresholds)
        )
        lending = strategy(model.curve, decision.point, level, None) if self.study.audience == "credit" else None
        return replace(model, decision=decision, further_decisions=tuple(further) or None, strategy=lending)

    def _with_views_of_curve(self, model: Assessment, _: _Placed) -> Assessment:
        if (curve := model.curve) is None:
            return model
        return replace(
            model,
            band=curve_band(curve, self.plan) if "curves" in self.sections else None,
            gains=curve.gains() if "gains" in self.sections else None,
            distribution=Distribution.of(curve) if "distributions" in self.sections else None,
        )

    def _with_calibration(self, model: Assessment, risks: ROC | None) -> Assessment:
        return model if risks is None else replace(model, probability=probability_check(risks, self._level, self.clip))

    def _with_time_to_event(self, model: Assessment, rows: _Placed) -> Assessment:
        if model.curve is None or model.horizon is None or "horizons" not in self.sections:
            return model
        return replace(model, time_to_event=time_to_event(rows.sample, rows.column, model.probability, self._level))

    def _with_segments(self, model: Assessment, rows: _Placed) -> Assessment:
        score, sample, column = rows.score, rows.sample, rows.column
        if sample.grouping is None or "segments" not in self.sections:
            return model
        parts = GroupTallies.of(sample, column)
        if (past := self.baselines.by_segment) is not None:
            how = self._yardstick(score)
            checks = segment_checks(model, sample, column, parts, score.argument, self.options, past, how, self.limits)
            model = replace(model, segment_checks=checks)
        if (whole := model.sampled_curve) is not None:
            model = replace(model, segments=segments_of(sample, column, self._level, self.study.method, parts, whole))
        return model

    def _with_subgroups(self, model: Assessment, rows: _Placed) -> Assessment:
        if "segments" not in self.sections or (auc := model.auc) is None:
            return model
        if divided := subgroup_samples(rows.sample, self.study.renaming):
            parts = subgroup_segments(divided, rows.place, self._level, self.study.method)
            model = replace(model, subgroups=with_overall(model.description, auc, parts, self.study.clusters))
        return model


def assessment_of(
    sample: Sample, scores: Scores, level: float, method: AUCMethod | None, prevalence: float | None = None
) -> Assessment:
    """The curve and its ranking, or for one class the reason that there is neither."""
    tally = tally_rows(sample.positive, scores, sample.design)
    if tally.has_both_classes:
        return _with_ranking(
            checked_curve(NamedTally(tally, scores.name, scores.grades, sample.omitted)), level, method, prevalence
        )
    sizes = tally.positives.size, tally.negatives.size
    description = Description(scores.name or "score", scores.direction, *sizes, sample.omitted, size=tally.cases)
    return Assessment(description=description, reason="no negatives" if sizes[0] else "no positives")


def _with_ranking(curve: ROC, level: float, method: AUCMethod | None, prevalence: float | None) -> Assessment:
    return replace(Assessment.of(curve, prevalence), ranking=Ranking.of(curve, level, method))


def with_credit_tests(model: Assessment, score: Score, sample: Sample, place: int, level: float) -> Assessment:
    """`place` is the score's among the sample's."""
    if score.initial_auc is not None and model.curve is not None:
        model = replace(model, change=AUCChange.of(model.curve, score.initial_auc, "initial"))
    if score.pds is None:
        return model
    name, pds = score.pds_in(sample, place)
    tested = backtest(sample, sample.scores[place], model.sampled_curve, pds, name, level, score.bins)
    return replace(model, backtest=tested)


def _as_probabilities(scores: Scores) -> Floats:
    if scores.grades is not None:
        raise InputError(f"{scores.name} is named as a probability, but holds grades. Give each grade's PD instead.")
    return read_probabilities(Column(scores.values, name=scores.name, role="scores"))


def _risk_curve(model: Assessment, rows: _Placed, prevalence: float | None) -> ROC | None:
    """The curve of the score if it is a probability, or else that of its PDs."""
    score, sample, place = rows
    if model.curve is None or not (score.is_probability or score.pds):
        return None
    if score.is_probability:
        return model.curve
    name, pds = score.pds_in(sample, place)
    if name == score.name:
        return model.curve
    tally = tally_rows(sample.positive, Scores(pds, "higher"), sample.design)
    shown = name if score.pds and score.pds.scale is None else f"the PD of {model.name}"
    return ROC(NamedTally(tally, shown, None, sample.omitted).with_prevalence(prevalence))
