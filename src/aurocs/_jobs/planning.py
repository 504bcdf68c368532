"""`aurocs power`."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import aurocs
from aurocs._base.checks import refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.results import Savable
from aurocs._jobs import options
from aurocs._jobs.calls import Call
from aurocs._jobs.job import Job
from aurocs._jobs.values import Flag

_CLASSES = ("positives", "negatives", "ratio", "prevalence")
_TEST = ("power", "alpha", "alternative")
_INTERVAL = ("width", "confidence_level")


class PowerJob(Job):
    """Plan a study: the cases that it needs, or the power or precision that it will have.

    \b
    Examples:
      aurocs power --auc 0.73 --power 0.9 --ratio 2
      aurocs power --auc 0.85 --reference 0.80 --correlation 0.5 --power 0.8
      aurocs power --auc 0.8 --width 0.1
      aurocs power --rate 0.9 --width 0.1 --prevalence 0.2
    """

    auc: Annotated[float | None, Flag("A", "The AUC that you expect.")] = None
    reference: Annotated[float | None, Flag("A", "Another model's AUC to test against, in place of 0.5.")] = None
    correlation: Annotated[
        float | None, Flag("R", "The correlation of the two AUCs, when both models score the same cases.")
    ] = None
    rate: Annotated[float | None, Flag("P", "The rate that you expect, such as a sensitivity, in place of an AUC.")] = (
        None
    )
    power: Annotated[float | None, Flag("P", "Solve for the size that has this power.")] = None
    width: Annotated[float | None, Flag("W", "Solve for the size whose interval is this wide, from end to end.")] = None
    positives: Annotated[int | None, Flag("N", "Solve for the power with this many positives.")] = None
    negatives: Annotated[int | None, Flag("N", "With --positives, the number of negatives.")] = None
    size: Annotated[int | None, Flag("N", "With --rate, solve for the width with this many cases.")] = None
    precision: Annotated[bool, Flag(None, "With --positives, solve for the interval's width and not the power.")] = (
        False
    )
    ratio: Annotated[float | None, Flag("K", "Negatives for each positive, by default 1.")] = None
    prevalence: Annotated[
        float | None,
        Flag("P", "The positives' share of those recruited, for the number to recruit. It is also the default ratio."),
    ] = None
    among: Annotated[
        Literal["positives", "negatives"] | None,
        Flag("CLASS", "With --rate and --prevalence: positives (the default), or negatives for a specificity."),
    ] = None
    alpha: Annotated[float, Flag("P", "The test's level, by default 0.05.")] = 0.05
    alternative: options.Alternative = None
    confidence_level: options.Level = 0.95

    def call(self) -> Call[Savable]:
        if self.rate is not None:
            return Call(
                aurocs.power.rate_precision,
                **self._only(("rate", "size", "prevalence", "among", *_INTERVAL), Message("with ", Option("rate"))),
            )
        if self.auc is None:
            raise InputError("Give the ", Option("auc"), ", or the ", Option("rate"), ", that you expect.")
        if self.width is not None or self.precision:
            keywords = self._only(("auc", "precision", *_CLASSES, *_INTERVAL), "on an AUC's width")
            keywords.pop("precision", None)
            return Call(aurocs.power.auc_precision, **keywords)
        keywords = self._only(("auc", "reference", "correlation", *_CLASSES, *_TEST), "on the power of a test")
        if self.reference is None:
            refuse_given(Message("without ", Option("reference")), correlation=self.correlation)
            return Call(aurocs.power.one_auc, **keywords)
        return Call(aurocs.power.two_aucs, challenger=keywords.pop("auc"), **keywords)

    def _only(self, names: Sequence[str], condition: Message | str) -> dict[str, Any]:
        """These keywords. Any other is refused."""
        keywords = self.keywords()
        refuse_given(condition, **{name: value for name, value in keywords.items() if name not in names})
        return {name: value for name, value in keywords.items() if name in names}
