"""Each of several scores adjusted for strata or covariates, beside its pooled curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from aurocs._analysis.curve.ranking import Ranking
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.studies.adjusted import adjusted_curve, check_distribution
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import exactly_one, refuse_given
from aurocs._base.choices import AUCMethod
from aurocs._base.messages import Message, Option
from aurocs._base.types import ColumnLike
from aurocs._evaluation.results import Assessment, Study
from aurocs._evaluation.scores import Score, own_samples
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import arguments_of
from aurocs._stats.tally.build import tally_rows


@dataclass(frozen=True)
class Adjustment:
    columns: OtherColumn  # whose role is "strata" or "covariates"
    distribution: Literal["empirical", "normal"]

    @classmethod
    def checked(cls, strata: Any, covariates: Any, distribution: Literal["empirical", "normal"] | None) -> Self:
        role = exactly_one(strata=strata, covariates=covariates)
        check_distribution(distribution or "empirical", role)
        return cls(
            OtherColumn(role, covariates if strata is None else strata, several=True), distribution or "empirical"
        )

    def refuse(self, **others: object) -> None:
        refuse_given(Message("with ", Option(self.columns.role)), **others)

    def assess(
        self, labels: ColumnLike | Censored, models: Sequence[ScoreArgument], options: RowOptions, level: float = 0.95
    ) -> tuple[list[Assessment], Study]:
        """On the rows that are complete for each score and the covariates."""
        options = arguments_of(labels, models, options, [self.columns]).read()
        samples = list(own_samples(labels, [Score(argument=model) for model in models], options, [self.columns]))
        found = []
        for sample in samples:
            adjusted, (scores,) = adjusted_curve(sample, self.distribution), sample.scores
            # Only the adjusted curve is checked for its direction, since confounding can turn the pooled one.
            tally = tally_rows(sample.positive, scores, sample.design)
            pooled = ROC(NamedTally(tally, scores.name, scores.grades, sample.omitted))
            found.append(replace(Assessment.of(pooled), adjusted=adjusted))
        return found, Study.of(samples[0], confidence_level=level)

    def with_intervals(
        self, model: Assessment, level: float, method: AUCMethod | None, replicates: int | None, seed: int | None
    ) -> Assessment:
        """With covariates, `method` is the pooled AUC's alone."""
        assert model.curve is not None
        assert model.adjusted is not None
        own_method = method if self.columns.role == "strata" else None
        auc = model.adjusted.auc_interval(confidence_level=level, method=own_method, replicates=replicates, seed=seed)
        return replace(model, ranking=Ranking.of(model.curve, level, method), adjusted_auc=auc)
