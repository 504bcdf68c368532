"""`aurocs threshold` and `aurocs confusion`."""

from typing import Annotated, Literal

import aurocs
from aurocs._jobs import options
from aurocs._jobs.calls import Call
from aurocs._jobs.inputs import TimedJob
from aurocs._jobs.job import Job
from aurocs._jobs.values import Count, Flag, Several, ThresholdByScore


class ThresholdJob(options.GoalFields, TimedJob):
    """Choose a cut-off, or evaluate one, and say what it does: its matrix, its rates and Bayes' rule.

    \b
    Examples:
      aurocs threshold loans.csv --label bad --score pd --cost-fn 8 --cost-fp 1
      aurocs threshold study.csv --label ill --score marker --min-tpr 0.9 --guarantee
      aurocs threshold study.csv --label ill --score marker --at 0.22 --prevalence 0.01
      aurocs threshold loans.csv --label bad --score old --score new --max-flag-rate 0.2 --for credit
      aurocs threshold loans.csv --label bad --score pd --at 0.08 --by sex --for credit
    """

    threshold: Annotated[
        ThresholdByScore, Flag("[COL=]T", "Evaluate this threshold, and choose none.", ("at", "threshold"), True)
    ] = {}
    by: Annotated[
        Several[str], Flag("COL", "Add the threshold's rates in each group, and their ratios.", repeats=True)
    ] = []
    period: options.Period = None
    probabilities: options.Probabilities = []
    obligors: options.Obligors = None
    prevalence: options.Prevalence = None
    guarantee: Annotated[
        bool, Flag(None, "Hold one limit on TPR or FPR in the population, at the confidence level.")
    ] = False
    bootstrap: Annotated[bool, Flag(None, "Add the threshold's interval, and its rates corrected for optimism.")] = (
        False
    )
    replicates: options.Replicates = None
    seed: options.Seed = None
    method: options.RateMethod = None
    confidence_level: options.Level = 0.95
    audience: Annotated[
        Literal["credit"] | None,
        Flag("FIELD", "credit adds the approval rate, the bad rate, the strategy and swap sets.", keys=("for",)),
    ] = None

    def call(self) -> "Call[aurocs.Thresholds]":
        return Call(aurocs.thresholds, **self.keywords())


class ConfusionJob(Job):
    """Show every rate of a confusion matrix with its interval, and Bayes' rule.

    \b
    Example:
      aurocs confusion --tp 90 --fn 10 --fp 50 --tn 950 --prevalence 0.001
    """

    tp: Annotated[Count, Flag("N", "True positives.")]
    fp: Annotated[Count, Flag("N", "False positives.")]
    fn: Annotated[Count, Flag("N", "False negatives.")]
    tn: Annotated[Count, Flag("N", "True negatives.")]
    prevalence: options.Prevalence = None
    method: options.RateMethod = None
    confidence_level: options.Level = 0.95

    def call(self) -> "Call[aurocs.Accuracy]":
        keywords = self.keywords()
        counts = {name: keywords.pop(name) for name in ("tp", "fp", "fn", "tn")}
        return Call(aurocs.accuracy, Call(aurocs.Confusion, **counts), **keywords)
