"""Tests against each other in a report, at every pair of the cut-offs that were given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

from aurocs._analysis.comparison.difference import Difference
from aurocs._analysis.studies.decisions import decisions_at
from aurocs._base.choices import RateName
from aurocs._base.results import Result
from aurocs._evaluation.results import Assessment
from aurocs._inputs.sample import Sample

_RATES: tuple[RateName, ...] = ("tpr", "tnr")


@dataclass(frozen=True, eq=False)
class PairedAccuracy(Result):
    """One test's sensitivity or specificity less another's, each at one of its cut-offs.

    Attributes
    ----------
    rate : {"tpr", "tnr"}
        Sensitivity or specificity.
    first_rule, second_rule : str
        Each test's cut-off, such as "crp >= 10".
    difference : Difference
    """

    rate: RateName
    first_rule: str
    second_rule: str
    difference: Difference

    def to_dict(self) -> dict[str, Any]:
        """Give the comparison as plain Python values, at full precision.

        Returns
        -------
        dict
            The "rate" and the two rules, beside the fields of the difference.
        """
        rules = {"first_rule": self.first_rule, "second_rule": self.second_rule}
        return {"rate": self.rate, **rules, **self.difference.to_dict()}


def paired_accuracy(sample: Sample, models: Sequence[Assessment], level: float) -> tuple[PairedAccuracy, ...]:
    """A chosen cut-off would flatter its test, and two cut-offs of one test differ by construction."""
    if sample.design.follow_up is not None:
        return ()
    given = [[decision.point for decision in model.decisions if decision.chosen_by == "given"] for model in models]
    found = []
    for first, second in combinations(range(len(models)), 2):
        pair = replace(sample, scores=[sample.scores[first], sample.scores[second]])
        for one, other in product(given[first], given[second]):
            decisions = decisions_at(pair, [one.threshold, other.threshold])
            found += [
                PairedAccuracy(rate, one.rule, other.rule, decisions.difference(rate, confidence_level=level))
                for rate in _RATES
            ]
    return tuple(found)
