"""What two scores can be compared on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, get_args

import numpy as np

from aurocs._base.checks import number, one_of
from aurocs._base.choices import Metric, usual_name
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword, Option
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import Reading
from aurocs._stats.decisions import calibration, net_benefit
from aurocs._stats.decisions.calibration_inference import warn_if_few_errors
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import scant
from aurocs._stats.uncertainty.means import mean, mean_variance
from aurocs._stats.uncertainty.variance import Terms, effective_sizes

METRICS = get_args(Metric)
LOWER_IS_BETTER = ("fpr", "brier")
# The option that each metric cannot do without.
_NEEDS = {"tpr": "fpr", "fpr": "tpr", "tnr": "tpr", "net_benefit": "threshold"}
_ENOUGH_DISAGREEMENTS = 5
ScorePairs: TypeAlias = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class CurveMetric:
    """One that is read off the curve, and so can be resampled."""

    statistic: Callable[[Tally], float]
    warn_if_scant: Callable[[Tally, str], None] | None
    methods: tuple[str, ...] = ("bootstrap",)  # the default first
    is_complement: bool = False  # 1 less the statistic


@dataclass(frozen=True)
class RowMean:
    """A mean over the rows, for scores that are probabilities."""

    title: str
    values: Callable[[Tally], Terms]
    warn_if_scant: Callable[[Sequence[Tally], Sequence[str], ScorePairs], None]
    methods: tuple[str, ...] = ("wald",)


def checked_metric(
    metric: str, *, fpr: Any, tpr: Any, scale: str | None, threshold: float | None
) -> CurveMetric | RowMean:
    name = usual_name(one_of("metric", metric, METRICS))
    given = {"fpr": fpr, "tpr": tpr, "scale": scale, "threshold": threshold}
    allowed = ("fpr", "tpr", "scale") if name == "partial_auc" else (_NEEDS.get(name),)
    for option, value in given.items():
        if value is not None and option not in allowed:
            no_effect = f" has no effect on the metric {metric!r}. Leave it out, or set "
            raise InputError(Keyword(option), no_effect, Keyword("metric"), ".")
    if name == "auc":
        return CurveMetric(auc, None, ("delong", "bootstrap", "venkatraman"))
    if name == "partial_auc":
        area = PartialArea.checked(fpr, tpr, "raw" if scale is None else scale)
        return CurveMetric(area, partial(scant.check_partial_area, area=area))
    if name == "brier":
        return RowMean("The Brier score", calibration.squared_errors, _warn_if_few_errors)

    needed = _NEEDS[name]
    if given[needed] is None:
        what = needed if needed == "threshold" else needed.upper()
        raise InputError(f"The metric {metric!r} is read at a given {what}. Pass ", Keyword(needed), ".")
    at = number(needed, given[needed], 0, 1)
    if name != "net_benefit":
        rate = "tpr" if name == "tpr" else "fpr"
        return CurveMetric(
            Reading(rate, at), partial(scant.check_reading, rate=rate, at=at), is_complement=name == "tnr"
        )
    if at == 1:
        raise InputError(Option("threshold"), " is 1, where net benefit is undefined. Give a risk from 0 to under 1.")
    return RowMean("Net benefit", partial(net_benefit.benefits, risk=at), partial(_warn_if_few_disagreements, risk=at))


def _warn_if_few_errors(tallies: Sequence[Tally], names: Sequence[str], pairs: ScorePairs) -> None:
    for tally, name in zip(tallies, names, strict=True):
        errors = calibration.squared_errors(tally)
        warn_if_few_errors(f"The Brier score of {name}", mean(tally, errors), mean_variance(tally, errors))


def _warn_if_few_disagreements(
    tallies: Sequence[Tally], names: Sequence[str], pairs: ScorePairs, *, risk: float
) -> None:
    """Only the rows that one score flags and the other does not say anything about the difference."""
    flags = [net_benefit.benefits(tally, risk)[0][tally.rows.cells] > 0 for tally in tallies if tally.rows]
    rows = tallies[0].rows
    assert rows is not None
    cases_per_mass = np.divide(effective_sizes(tallies[0]), [side.total for side in tallies[0].sides])
    for first, second in pairs:
        cases = cases_per_mass * np.bincount(~rows.positive, rows.masses() * (flags[first] != flags[second]), 2)
        count, kind = min(zip(cases, ("positives", "negatives"), strict=True))
        if round(count, 6) < _ENOUGH_DISAGREEMENTS:
            warn(
                f"At this threshold {names[first]} and {names[second]} disagree on only {count:.2g} {kind}, so the "
                "test of their net benefits may overstate the certainty."
            )
