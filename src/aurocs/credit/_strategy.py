"""Cut-offs as a lender sees them: who is approved, how many of those go bad, and who changes sides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.studies.decisions import decisions_at
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.choices import RateMethod
from aurocs._base.results import Estimate, Result, plain
from aurocs._base.table import Table, records
from aurocs._base.types import Threshold
from aurocs._inputs.sample import Sample
from aurocs._stats.areas.points import all_counts, focused
from aurocs._stats.tally import rates

_APPROVAL_RATES = (1.0, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.25)
_NEAR = 0.005  # a cut-off this close to the chosen one would only repeat its row


@dataclass(frozen=True, repr=False, eq=False)
class Cutoff(Result):
    """One cut-off, and what it accepts. Those whom it flags are declined.

    Attributes
    ----------
    point : OperatingPoint
    bad_rate : Estimate
        Among the accepted.
    """

    point: OperatingPoint
    bad_rate: Estimate

    @property
    def approval_rate(self) -> float:
        """The share that is not flagged."""
        return 1 - self.point.flag_rate

    def to_dict(self) -> dict[str, Any]:
        """Give the cut-off as plain Python values, at full precision.

        Returns
        -------
        dict
            The rule, the approval rate, the bad rates, and the share of each class that is rejected.
        """
        return {
            "rule": self.point.rule,
            "threshold": plain(self.point.threshold),
            "approval_rate": self.approval_rate,
            "bad_rate": self.bad_rate.value,
            "bad_rate_low": self.bad_rate.low,
            "bad_rate_high": self.bad_rate.high,
            "rejected_bad_rate": self.point.ppv,
            "defaults_rejected": self.point.tpr,
            "non_defaults_rejected": self.point.fpr,
        }

    def __repr__(self) -> str:
        return f"<Cutoff {self.point.rule}: approves {self.approval_rate:.1%}, bad rate {self.bad_rate.value:.2%}>"


@dataclass(frozen=True, eq=False)
class Strategy(Result):
    """One score's chosen cut-off, among others.

    Attributes
    ----------
    chosen : Cutoff
        The cut-off that was given or chosen, with its `approval_rate` and `bad_rate`.
    cutoffs : tuple of Cutoff
        The chosen cut-off and those near some round approval rates, the most lenient first. A challenger that has the
        champion's approval rate has a cut-off for each of the champion's.
    """

    chosen: Cutoff
    cutoffs: tuple[Cutoff, ...]

    def to_dict(self) -> dict[str, Any]:
        """Give the strategy as plain Python values, at full precision.

        Returns
        -------
        dict
            The chosen cut-off's fields, and under "strategy" a list of all.
        """
        return {**self.chosen.to_dict(), "strategy": plain(self.cutoffs)}


def strategy(curve: ROC, point: OperatingPoint, confidence_level: float, method: RateMethod | None) -> Strategy:
    chosen = _cutoff(point, confidence_level, method)
    others = [
        _cutoff(other, confidence_level, method)
        for other in _nearest_cutoffs(curve, _APPROVAL_RATES)
        if other.flag_rate < 1 and abs(other.flag_rate - point.flag_rate) > _NEAR
    ]
    return Strategy(chosen, tuple(sorted([chosen, *others], key=lambda each: each.point.flag_rate)))


def matching_point(curve: ROC, champion: OperatingPoint) -> OperatingPoint:
    """The cut-off whose approval rate is nearest to the champion's."""
    return _nearest_cutoffs(curve, [1 - champion.flag_rate])[0]


def matching_strategy(curve: ROC, champion: Strategy, confidence_level: float, method: RateMethod | None) -> Strategy:
    """A cut-off for each of the champion's, at its approval rate."""
    cutoffs = [_cutoff(matching_point(curve, each.point), confidence_level, method) for each in champion.cutoffs]
    place = [each is champion.chosen for each in champion.cutoffs].index(True)
    return Strategy(cutoffs[place], tuple(cutoffs))


def _cutoff(point: OperatingPoint, confidence_level: float, method: RateMethod | None) -> Cutoff:
    return Cutoff(point, point.interval("false_omission_rate", confidence_level=confidence_level, method=method))


def _nearest_cutoffs(curve: ROC, approval_rates: Sequence[float]) -> list[OperatingPoint]:
    """The cut-off nearest to each of these rates, each once. No tie is split."""
    near, own_points = focused(curve.tally, curve.tally.class_shares, 1 - np.array(approval_rates))
    approved = 1 - rates.flag_rate(all_counts(near))
    points = dict.fromkeys(int(own_points[np.abs(approved - wanted).argmin()]) for wanted in approval_rates)
    return [curve.named.at_point(point) for point in points]


@dataclass(frozen=True, eq=False)
class SwapSet(Result):
    """Who changes sides when a lender moves from one score to another at the same approval rate.

    Attributes
    ----------
    names : tuple of str
    points : tuple of OperatingPoint
        The two scores' cut-offs, whose approval rates agree as closely as their ties allow.
    table : Table
        As `DecisionComparison.swaps` gives it.
    """

    names: tuple[str, str]
    points: tuple[OperatingPoint, OperatingPoint]
    table: Table

    def to_dict(self) -> dict[str, Any]:
        """Give the swap set as plain Python values, at full precision.

        Returns
        -------
        dict
            The "first" and the "second" score's cut-off, and the rows of "swaps".
        """
        first, second = (
            {
                "name": name,
                "rule": point.rule,
                "threshold": plain(point.threshold),
                "approval_rate": 1 - point.flag_rate,
                "bad_rate": point.false_omission_rate,
            }
            for name, point in zip(self.names, self.points, strict=True)
        )
        swaps = [{**row, "rows": row["positives"] + row["negatives"]} for row in records(self.table)]
        return {"first": first, "second": second, "swaps": swaps}


def swap_sets(sample: Sample, curves: Sequence[ROC], threshold: Threshold) -> tuple[SwapSet, ...]:
    """From the first score to each other one. The curves are as sampled, and `threshold` is the first's.

    Under censoring there are none, since not every account's outcome is known.
    """
    if sample.design.follow_up is not None:
        return ()
    found = []
    for scores, curve in zip(sample.scores[1:], curves[1:], strict=True):
        (theirs,) = _nearest_cutoffs(curve, [1 - curves[0].at(threshold).flag_rate])
        (ours,) = _nearest_cutoffs(curves[0], [1 - theirs.flag_rate])
        pair = replace(sample, scores=[sample.scores[0], scores])
        decisions = decisions_at(pair, [ours.threshold, theirs.threshold])
        found.append(SwapSet((decisions.first, decisions.second), (ours, theirs), decisions.swaps()))
    return tuple(found)
