"""`aurocs summary` and `aurocs readers`."""

from typing import Annotated, Any, Literal

import aurocs
from aurocs._base.checks import refuse_given, whole
from aurocs._inputs.sources import matching_name
from aurocs._jobs import options
from aurocs._jobs.calls import Call
from aurocs._jobs.inputs import ScoresJob, TimedJob
from aurocs._jobs.job import WITHOUT_A_PLOT, PlottedJob
from aurocs._jobs.values import Flag, Several, ThresholdsByScore


class SummaryJob(options.GoalFields, TimedJob, PlottedJob):
    """Give a row for each score, group and cut-off, with its counts, AUC and rates, and their intervals.

    \b
    Examples:
      aurocs summary study.csv --label ill --score crp --score wbc --criterion youden -o table.docx
      aurocs summary study.csv --label ill --score crp --at crp=10 --at crp=100 --by sex --omit-missing
      aurocs summary genes.parquet --label ill --all-scores --adjustment fdr -o screen.xlsx
    """

    scores: Annotated[
        Several[str], Flag("COL", "A column of scores. Needed without --all-scores.", ("score",), True)
    ] = []
    thresholds: Annotated[
        ThresholdsByScore, Flag("[COL=]T", "A cut-off fixed in advance.", ("at", "threshold"), True)
    ] = {}
    probabilities: options.Probabilities = []
    by: options.By = []
    period: options.Period = None
    subgroups: options.Subgroups = []
    all_scores: Annotated[bool, Flag(None, "Screen every other column, and add its Gini and information value.")] = (
        False
    )
    adjustment: Annotated[
        Literal["holm", "fdr"],
        Flag("NAME", "How to adjust the p-values: holm (the default), or fdr for the false discovery rate."),
    ] = "holm"
    floor: Annotated[
        float | None,
        Flag("P", "The share that an empty bin counts as in the information value, by default half a case's."),
    ] = None
    prevalence: options.Prevalence = None
    method: options.AUCMethod = None
    rate_method: options.RateMethod = None
    confidence_level: options.Level = 0.95
    digits: Annotated[int | None, Flag("N", "The decimals of every AUC and rate, in print and in a document.")] = None
    names: options.Rename = {}

    def score_names(self) -> list[str]:
        """In a screen, a column that has a direction, an order or a threshold needs no --score as well."""
        scores = list(self.scores)
        if self.all_scores:
            for name in [*self.lower, *self.order, *self.thresholds]:
                if name is not None and matching_name(name, scores) not in scores:
                    scores.append(name)
        return scores

    def presentation(self) -> dict[str, Any]:
        return super().presentation() | {"digits": self.digits and whole("digits", self.digits, 1, 8)}

    def call(self) -> "Call[aurocs.Summary]":
        keywords = self.keywords()
        keywords.pop("digits", None)
        if self.thresholds:
            keywords["thresholds"] = {
                name and self.named("thresholds", name): own for name, own in self.thresholds.items()
            }
        return Call(aurocs.summary, **keywords)


class ReadersJob(ScoresJob, PlottedJob):
    """Compare mean AUCs in a study in which every reader reads every case, allowing for the choice of both.

    \b
    Examples:
      aurocs readers reads.csv --label truth --score rating --reader reader --case case --modality aid
      aurocs readers cases.csv --label truth --score ann --score bo --score cy --score di --model ai --margin 0.05
    """

    readers: Annotated[
        str | None, Flag("COL", "Who read. Leave it out if each --score is one reader's column.", keys=("reader",))
    ] = None
    cases: Annotated[str | None, Flag("COL", "Which case was read.", keys=("case",))] = None
    modalities: Annotated[
        str | None, Flag("COL", "The conditions to compare, which are taken in sorted order.", keys=("modality",))
    ] = None
    model: Annotated[str | None, Flag("COL", "A standalone model's score, to compare with the readers.")] = None
    fixed: Annotated[
        Literal["readers", "cases"] | None,
        Flag("NAME", "Limit the conclusion to these readers, or to these cases."),
    ] = None
    covariance: Annotated[
        Literal["jackknife", "delong"],
        Flag("NAME", "How the AUCs' covariances are estimated: jackknife (the default) or delong."),
    ] = "jackknife"
    method: Annotated[
        Literal["obuchowski_rockette"] | None,
        Flag("NAME", "Give obuchowski_rockette to use that method as published, even where the cases are few."),
    ] = None
    margin: options.Margin = 0.0
    alternative: options.Alternative = None
    confidence_level: options.Level = 0.95
    kind: Annotated[Literal["roc", "auc"] | None, Flag("NAME", "The plot: roc (the default) or auc.")] = None

    def score_names(self) -> list[str]:
        """With the model, so that --lower and --order can name it."""
        if self.model is None or self.model in self.scores:
            return self.scores
        return [*self.scores, self.model]

    def presentation(self) -> dict[str, Any]:
        if not self.draws:
            refuse_given(WITHOUT_A_PLOT, kind=self.kind)
        return super().presentation() | {"plot": {"kind": self.kind or "roc"}}

    def call(self) -> "Call[aurocs.ReaderStudy]":
        keywords = self.keywords()
        keywords["scores"] = self.scores
        keywords.pop("kind", None)
        for option in ("direction", "order"):
            if self.model in keywords.get(option, ()):
                keywords[f"model_{option}"] = keywords[option].pop(self.model)
        return Call(aurocs.reader_study, **keywords)
