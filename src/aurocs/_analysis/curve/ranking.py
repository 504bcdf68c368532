"""The headline of one score: which rows it was judged on, and how well it ranks them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from aurocs._base.choices import AUCMethod
from aurocs._base.results import Estimate, Result, Trackable
from aurocs._base.table import Table, records
from aurocs._base.types import Direction
from aurocs._inputs.follow_up import HorizonCounts
from aurocs._inputs.gaps import Omitted
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.uncertainty import auc_inference

if TYPE_CHECKING:  # `aurocs auc` on plain rows needs no curve, and a curve loads much else
    from aurocs._analysis.curve.roc import ROC


@dataclass(frozen=True, eq=False)
class Description(Result):
    """A score, and the cases that it was judged on.

    Attributes
    ----------
    name : str
        The score's name.
    direction : {"higher", "lower"}
        The end of the scale that means positive.
    positives, negatives : float
        The cases of each class, by weight if there are weights. Under censoring they are estimates, and `follow_up`
        counts the rows.
    omitted : tuple of int
        The `positive`, the `negative` and the `unlabelled` rows that were left out for a missing value.
    follow_up : tuple or None
        For a censored outcome, the rows in each state at the horizon.
    size : int or None
        The n of a paper: the cases that were analysed, censored ones too, whatever their weights. It is not known for
        weighted rows that were ranked on disk.
    """

    name: str
    direction: Direction
    positives: float
    negatives: float
    omitted: Omitted
    follow_up: HorizonCounts | None = None
    size: int | None = None

    @classmethod
    def of(cls, curve: "ROC") -> Self:
        named = curve.named
        follow_up = None if named.tally.censoring is None else named.tally.censoring.counts
        classes = curve.positives, curve.negatives
        return cls(curve.name or "score", curve.direction, *classes, named.omitted, follow_up, named.tally.cases)

    def to_dict(self) -> dict[str, Any]:
        """Give the description as plain Python values.

        Returns
        -------
        dict
            With the total of "omitted", and its parts in "omitted_by_class".
        """
        content = {
            "name": self.name,
            "direction": self.direction,
            "positives": self.positives,
            "negatives": self.negatives,
            "size": self.size,
            "omitted": sum(self.omitted),
            "omitted_by_class": self.omitted._asdict(),
        }
        return content if self.follow_up is None else {**content, "follow_up": self.follow_up._asdict()}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MetricEstimate(Estimate):
    """An `Estimate` of the metric that was asked for besides the AUC.

    Attributes
    ----------
    name : str
        The metric, as it was given.
    description : str
        The metric in words, such as "TPR at an FPR of 0.01".
    higher_is_better : bool
        False for an error rate, such as the EER.
    groups : tuple of Table
        The metric in each group, as from `Groups.table`: one table for `by`, and one for each of the `subgroups`.
    """

    name: str
    description: str
    higher_is_better: bool
    groups: tuple[Table, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Give the estimate as plain Python values, at full precision.

        Returns
        -------
        dict
            Each attribute by its name, with each table of "groups" as a list of rows.
        """
        return {**super().to_dict(), "groups": [records(table) for table in self.groups]}


@dataclass(frozen=True, eq=False)
class Ranking(Trackable):
    """How well a score ranks.

    Attributes
    ----------
    auc, gini : Estimate
    ks : float
    """

    auc: Estimate
    gini: Estimate
    ks: float

    tracked = ("auc", "gini", "ks")

    @classmethod
    def of(cls, curve: "ROC", confidence_level: float, method: AUCMethod | None = None) -> Self:
        headline = Headline(curve.positives, curve.negatives, curve.ks, curve.auc_variance)
        return cls.of_headline(headline, confidence_level, method)

    @classmethod
    def of_headline(cls, headline: Headline, confidence_level: float, method: AUCMethod | None) -> Self:
        auc = auc_inference.interval(headline.auc_variance, confidence_level, method)
        return cls(auc, auc_inference.as_gini(auc), headline.ks)
