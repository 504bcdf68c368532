"""`aurocs confusion`."""

from typing import Annotated

from typer import Option

from aurocs._analysis.thresholds.confusion import Confusion, has_intervals
from aurocs._base.checks import proportion
from aurocs._base.errors import InputError, warn
from aurocs._cli import options
from aurocs._cli.runner import Output
from aurocs._report.sections.matrix import Matrix


def run(
    tp: Annotated[str, Option(metavar="N", help="True positives.")],
    fp: Annotated[str, Option(metavar="N", help="False positives.")],
    fn: Annotated[str, Option(metavar="N", help="False negatives.")],
    tn: Annotated[str, Option(metavar="N", help="True negatives.")],
    prevalence: options.Prevalence = None,
    method: options.RateMethod = None,
    confidence_level: options.Level = 0.95,
) -> Output:
    """Show every rate of a confusion matrix with its interval, and Bayes' rule.

    \b
    Example:
      aurocs confusion --tp 90 --fn 10 --fp 50 --tn 950 --prevalence 0.001
    """
    counts = Confusion(tp=_count("--tp", tp), fp=_count("--fp", fp), fn=_count("--fn", fn), tn=_count("--tn", tn))
    if not has_intervals(counts):
        warn("The counts are not whole numbers, so the sample size is unknown and there are no intervals.")
    if prevalence is not None:
        counts = counts.with_prevalence(prevalence)
    matrix = Matrix.of(counts, proportion("confidence_level", confidence_level), options.rate_method(method))
    return Output(matrix.content, matrix.printed)


def _count(flag: str, text: str) -> float:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"{flag} is {text!r}. Give a number with no separators, such as 90000.") from None
