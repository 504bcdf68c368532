"""`aurocs compare` and `aurocs concordance`."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import aurocs
from aurocs._base import choices
from aurocs._base.checks import refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import HAS_NO_EFFECT, Keyword, Message, Option
from aurocs._base.results import Savable
from aurocs._inputs.sources import matching_name
from aurocs._jobs import options
from aurocs._jobs.calls import Call
from aurocs._jobs.inputs import TimedJob
from aurocs._jobs.job import PlottedJob
from aurocs._jobs.values import Flag, Grades, ThresholdByScore

_METRICS = f"What is compared: {options.METRIC_NAMES}. For probabilities also brier, or net_benefit (at a threshold)."
_AT = (
    "Compare two scores' decisions at these cut-offs, and not their curves. For net_benefit, the risk that is flagged."
)
_METHODS = (
    "delong, bootstrap, venkatraman or wald; for decisions tango, exact or wald. By default, the one that holds in the "
    "sample."
)
_OF_CURVES = ("baseline", "fail_if_worse", "fpr", "tpr", "scale", "replicates", "seed")
_OF_TASKS = ("task", "average", "classes", "ignore")
_NOT_FOR_THE_ECB = ("method", "outcome_order", "time", "positive", "negative", "lower", "order", "weights", "clusters")


class CompareJob(TimedJob, options.AveragedTaskFields, PlottedJob):
    """Test the differences between scores, on the rows that are complete on all of them.

    \b
    Examples:
      aurocs compare scores.csv --label y --score old --score new
      aurocs compare scores.csv --label y --score new --baseline old --margin 0.01 --fail-if-worse
      aurocs compare scores.csv --label y --score a --score b --metric tpr --fpr 0.01
      aurocs compare scores.csv --label y --score a --score b --at a=0.5 --at b=37
      aurocs compare wines.csv --task multiclass --label cultivar --score 'old_*' --score 'new_*'
    """

    baseline: Annotated[str | None, Flag("COL", "Test each other score against this one, and no other pair.")] = None
    margin: options.Margin = 0.0
    fail_if_worse: Annotated[
        bool, Flag(None, "Exit with status 1 unless each other score is shown non-inferior to the baseline.")
    ] = False
    metric: Annotated[choices.Metric, Flag("NAME", _METRICS)] = "auc"
    fpr: options.FPR = None
    tpr: options.TPR = None
    scale: options.Scale = None
    thresholds: Annotated[ThresholdByScore, Flag("[COL=]T", _AT, ("at", "threshold"), True)] = {}
    probabilities: options.Probabilities = []
    method: Annotated[str | None, Flag("NAME", _METHODS)] = None
    alternative: options.Alternative = None
    confidence_level: options.Level = 0.95
    replicates: options.Replicates = None
    seed: options.Seed = None

    def score_names(self) -> list[str]:
        if self.baseline is None or matching_name(self.baseline, self.scores) in self.scores:
            return self.scores
        return [*self.scores, self.baseline]

    def call(self) -> Call[Savable]:
        keywords = self.keywords()
        if self.thresholds and self.metric == "auc":
            keywords.pop("metric", None)
            _refuse(Message("with ", Option("thresholds")), keywords, (*_OF_CURVES, *_OF_TASKS))
            return Call(aurocs.compare_decisions, **keywords)
        _refuse("unless decisions are compared", keywords, ["probabilities"])
        if risks := keywords.pop("thresholds", None):
            if list(risks) != [None]:
                raise InputError(
                    Option("thresholds"),
                    " names scores, which",
                    HAS_NO_EFFECT,
                    "with ",
                    Keyword("metric", self.metric),
                    ".",
                )
            keywords["threshold"] = risks[None]
        if self.baseline is not None:
            keywords["baseline"] = self.named("baseline", self.baseline)
        return Call(aurocs.compare, **keywords)


class ConcordanceJob(TimedJob):
    """Show how well each score orders an outcome that is a time, a number or a grade, and test their differences.

    \b
    Examples:
      aurocs concordance study.csv --time days --label died --score risk --method uno --horizon 1826
      aurocs concordance study.csv --label stage --outcome-order I,II,III,IV --score old --score new
      aurocs concordance defaults.csv --label lgd --score lgd_estimate --ecb --initial-auc 0.62
    """

    method: Annotated[
        choices.ConcordanceMethod,
        Flag("NAME", "With --time: harrell (the default), or uno, which allows for censoring."),
    ] = "harrell"
    outcome_order: Annotated[Grades, Flag("A,B,C", "A text outcome's grades, from the lowest to the highest.")] = []
    ecb: Annotated[bool, Flag(None, "Give the ECB's generalised AUC: --label is the realised LGD or CCF.")] = False
    cut: Annotated[
        Literal["segments", "pools"] | None,
        Flag("NAME", "With --ecb: segments, or pools (the default for up to 20 estimates)."),
    ] = None
    initial_auc: Annotated[
        float | None, Flag("X", "With --ecb: test against this generalised AUC of the first validation.")
    ] = None
    confidence_level: options.Level = 0.95

    def call(self) -> Call[Savable]:
        keywords = self.keywords()
        labels, scores = keywords.pop("labels"), keywords.pop("scores")
        if keywords.pop("ecb", False):
            reason = Message("with ", Option("ecb"), ", which takes numbers and counts each facility once")
            _refuse(reason, self.model_dump(exclude_unset=True), _NOT_FOR_THE_ECB)
            return Call(aurocs.credit.ecb_validation, labels, scores, **keywords)
        _refuse(Message("without ", Option("ecb")), keywords, ["cut", "initial_auc"])
        if len(scores) > 1:
            return Call(aurocs.compare, labels, scores, metric="concordance", **keywords)
        own = {name: keywords[name][scores[0]] for name in ("direction", "order") if name in keywords}
        return Call(aurocs.concordance, labels, scores[0], **keywords | own)


def _refuse(condition: Message | str, keywords: dict[str, Any], names: Sequence[str]) -> None:
    refuse_given(condition, **{name: keywords.pop(name, None) for name in names})
