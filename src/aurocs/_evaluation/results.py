"""What `report` and the other whole analyses find: an assessment of each score, and the facts of their study."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeAlias

from aurocs._analysis.curve.ranking import Description, MetricEstimate, Ranking
from aurocs._base.choices import AUCMethod
from aurocs._base.results import Estimate, Result, Savable, Trackable, write_up
from aurocs._base.table import Table
from aurocs._base.text import exact
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Design, Sample
from aurocs._inputs.sources import matching_name
from aurocs._stats.decisions.best_threshold import Goal as Goal

if TYPE_CHECKING:  # a plain AUC needs none of these, and starts sooner without them
    from aurocs._analysis.curve.roc import ROC
    from aurocs._analysis.studies.adjusted import AdjustedROC
    from aurocs._evaluation.curve_views import CurveBand
    from aurocs._evaluation.decision import Decision
    from aurocs._evaluation.distributions import Distribution
    from aurocs._evaluation.group_rates import GroupRates
    from aurocs._evaluation.probabilities import NetBenefit, ProbabilityCheck
    from aurocs._evaluation.segments import Segments
    from aurocs._evaluation.subgroups import Subgroups
    from aurocs._evaluation.time_to_event import TimeToEvent
    from aurocs.credit._baseline import AUCChange, BaselineComparison
    from aurocs.credit._grades import Backtest
    from aurocs.credit._limits import Light
    from aurocs.credit._strategy import Strategy

Audience: TypeAlias = Literal["credit", "clinical"]


class Measure(NamedTuple):
    """One number with its light, which is None if it has no limit or says nothing."""

    column: str  # of `monitor`, by which the limits go
    value: float
    light: "Light | None"
    grade: Hashable = None  # for the adjusted Jeffreys p of the worst grade


@dataclass(frozen=True, eq=False)
class Lights(Result):
    """One model against the limits.

    Attributes
    ----------
    light : {"green", "amber", "red"} or None
        The worst of the measures' lights.
    measures : tuple
        Each has its `column`, `value` and `light`.
    """

    light: "Light | None"
    measures: tuple[Measure, ...]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Assessment(Trackable):
    """What was found of one score. A part that was not asked for, or that the rows cannot give, is None.

    Attributes
    ----------
    description : Description
        The score's name and direction, and the cases of each class.
    curve, sampled_curve : ROC or None
        At the prevalence that was set, and as sampled. `discrimination` needs no curve for plain rows, and keeps none.
    ranking : Ranking or None
        The `auc`, `gini` and `ks`, which can also be read from the assessment itself.
    metric : MetricEstimate
        The further metric that was asked for, unless that is the AUC.
    reason : str or None
        Why there is no ranking.
    adjusted : AdjustedROC
        The curve once it is adjusted for covariates or strata.
    adjusted_auc : Estimate
        The area under the adjusted curve.
    band : CurveBand
        The confidence band of the ROC curve.
    decision : Decision
        The threshold, and what it does. Of several, the first.
    further_decisions : tuple of Decision
        At the other thresholds that were given.
    strategy : credit.Strategy
        The cut-off as a lender sees it, among those of other approval rates.
    gains : Table
        Capture and lift by bins of the score.
    probability : ProbabilityCheck
        The calibration of the score, or of its PDs.
    net_benefit : NetBenefit
        The decision curve, at a few round risks.
    backtest : credit.Backtest
        The PDs against the defaults, by grade.
    backtest_obstacle : str
        What kept a PD from being back-tested: "weights", "clusters" or "censoring".
    change : credit.AUCChange
        The test against the documented AUC.
    baseline : credit.BaselineComparison
        The score against its earlier sample.
    segments : Segments
        The score in each group.
    subgroups : Subgroups
        The score overall, and in the groups of each column by itself.
    distribution : Distribution
        The median and the quartiles in each class.
    time_to_event : TimeToEvent
        The C index, the scaled Brier score and the median follow-up.
    segment_checks : Table
        For a lender or with limits, each segment against its own baseline. The columns are those of
        `credit.Monitoring`, and the light goes by the Jeffreys test's `adjusted_p_value`.
    group_rates : GroupRates
        What the threshold does in each group.
    lights : Lights
        The score against the limits.
    """

    description: Description
    curve: "ROC | None" = None
    sampled_curve: "ROC | None" = None
    ranking: Ranking | None = None
    metric: MetricEstimate | None = None
    reason: str | None = None
    adjusted: "AdjustedROC | None" = None
    adjusted_auc: Estimate | None = None
    band: "CurveBand | None" = None
    decision: "Decision | None" = None
    further_decisions: "tuple[Decision, ...] | None" = None
    strategy: "Strategy | None" = None
    gains: Table | None = None
    probability: "ProbabilityCheck | None" = None
    net_benefit: "NetBenefit | None" = None
    backtest: "Backtest | None" = None
    backtest_obstacle: str | None = None
    change: "AUCChange | None" = None
    baseline: "BaselineComparison | None" = None
    segments: "Segments | None" = None
    subgroups: "Subgroups | None" = None
    distribution: "Distribution | None" = None
    time_to_event: "TimeToEvent | None" = None
    segment_checks: Table | None = None
    group_rates: "GroupRates | None" = None
    lights: "Lights | None" = None

    @classmethod
    def of(cls, curve: "ROC", prevalence: float | None = None) -> Self:
        restated = curve if prevalence is None else curve.with_prevalence(prevalence)
        return cls(description=Description.of(restated), curve=restated, sampled_curve=curve)

    @property
    def name(self) -> str:
        """The score's, as it is shown."""
        return self.description.name

    @property
    def horizon(self) -> float | None:
        """That of a censored outcome."""
        return None if self.description.follow_up is None else self.description.follow_up.horizon

    @property
    def name_with_horizon(self) -> str:
        ending = f" at {exact(self.horizon)}"
        return self.name if self.horizon is None or self.name.endswith(ending) else self.name + ending

    @property
    def decisions(self) -> "tuple[Decision, ...]":
        """One for each threshold, in the order in which they were given."""
        return () if self.decision is None else (self.decision, *(self.further_decisions or ()))

    @property
    def auc(self) -> Estimate | None:
        """The area under the ROC curve."""
        return None if self.ranking is None else self.ranking.auc

    @property
    def gini(self) -> Estimate | None:
        """Twice the AUC, less 1."""
        return None if self.ranking is None else self.ranking.gini

    @property
    def ks(self) -> float | None:
        """The largest gap between the true and the false positive rate."""
        return None if self.ranking is None else self.ranking.ks

    @property
    def observed_rate(self) -> float:
        """The share of positives as sampled, or under censoring the risk by the horizon."""
        if self.sampled_curve is not None:
            return self.sampled_curve.prevalence
        return self.description.positives / (self.description.positives + self.description.negatives)

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        parts: dict[str, object] = {"auc": self.auc, "gini": self.gini, "ks": self.ks}
        if self.metric is not None:
            parts[self.metric.name] = self.metric
        return parts.items()

    def __repr__(self) -> str:
        parts = [name for name, part in self.__getstate__().items() if part is not None and name != "description"]
        return f"<Assessment of {self.name}, with {', '.join(parts)}>"


@dataclass(frozen=True, kw_only=True)
class Study:
    """What holds for all the scores, and so for every table."""

    confidence_level: float
    method: AUCMethod | None = None  # if one was named for the AUCs' intervals
    audience: Audience | None = None
    prevalence: float | None = None  # if one was set
    goal: Goal | None = None  # what a threshold that is not given is chosen for; without it, none is chosen
    risk_range: tuple[float, float] | None = None  # of the decision curve, if one was chosen
    has_weights: bool = False
    has_counts: bool = False
    clusters: int | None = None
    renaming: Renaming = field(default_factory=Renaming)
    class_names: tuple[str | None, str | None] = (None, None)  # the author's, for the positives and the negatives

    @property
    def costs(self) -> tuple[float, float] | None:
        """Of a false positive and of a false negative, if they were given."""
        return (self.goal.cost_fp, self.goal.cost_fn) if self.goal and self.goal.criterion == "cost" else None

    @classmethod
    def of(cls, sample: Sample, renaming: Renaming | None = None, **settings: Any) -> Self:
        design = sample.design
        renaming = renaming or Renaming.checked(None, [sample])
        return cls(
            has_weights=design.weights is not None,
            has_counts=design.counts is not None and sample.obligors is None,
            clusters=_cluster_count(design),
            renaming=renaming,
            class_names=renaming.class_names(sample),
            **settings,
        )

    @classmethod
    def of_curve(cls, curve: "ROC", confidence_level: float) -> Self:
        """What a curve still knows of its rows."""
        tally = curve.tally
        rows = tally.censoring or tally.rows  # under censoring, the tally's own rows carry the censoring weights too
        if rows is None:
            return cls(confidence_level=confidence_level)
        has_weights, clusters = rows.design.weights is not None, _cluster_count(rows.design)
        return cls(confidence_level=confidence_level, has_weights=has_weights, clusters=clusters)


def _cluster_count(design: Design) -> int | None:
    return None if design.clusters is None else int(design.clusters.max()) + 1


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Evaluation(Savable, Trackable, Mapping[str, Assessment]):
    """A mapping of each score's name to its `Assessment`.

    Attributes
    ----------
    models : tuple of Assessment
        In the order in which the scores were given. A score that is judged at several horizons has one for each, named
        as in "age at 5".
    """

    models: tuple[Assessment, ...]
    study: Study

    @property
    def variable_labels(self) -> Mapping[str, str]:
        labels = self.study.renaming.labels
        endings = {"", *(f" at {exact(model.horizon)}" for model in self.models if model.horizon is not None)}
        return {name + ending: label + ending for name, label in labels.items() for ending in endings}

    def __getitem__(self, name: str) -> Assessment:
        by_name = {model.name: model for model in self.models}
        return by_name[matching_name(name, by_name)]

    def __iter__(self) -> Iterator[str]:
        return (model.name for model in self.models)

    def __len__(self) -> int:
        return len(self.models)

    def to_dict(self) -> dict[str, Any]:
        """Give the content, as in the JSON file.

        Returns
        -------
        dict
            Plain Python values at full precision, with an entry in "models" for each score.
        """
        return write_up(self).to_dict()

    def __repr__(self) -> str:
        return write_up(self).to_text()
