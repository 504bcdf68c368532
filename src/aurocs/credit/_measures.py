"""The measures of a period or a segment against its own baseline, and their lights."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from aurocs._base.choices import AUCMethod
from aurocs._base.table import column_of
from aurocs._base.types import Array
from aurocs._stats.decisions.backtests import auc_drop, jeffreys
from aurocs._stats.streaming import headlines
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.tally.rates import divide
from aurocs.credit._baseline import Baseline, gini_drop
from aurocs.credit._cohorts import Cohort
from aurocs.credit._limits import LightLimits, worst
from aurocs.credit._populations import BaselineBins, Population
from aurocs.credit._stability import psi_value

NO_JEFFREYS_TEST = "no Jeffreys test"


class Standing(NamedTuple):
    """All that the measures need of some rows, in much less memory than their tallies."""

    headline: Headline  # of the rows that have an outcome
    population: Population
    mean_pd: float = math.nan
    pending: float = 0
    omitted: int = 0

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        headline, pending = headlines.summarise(cohort.observed), cohort.pending.negatives.size
        return cls(headline, cohort.population, cohort.mean_pd, pending, cohort.omitted)


class Yardstick(NamedTuple):
    """How one score is measured."""

    bins: int | Array
    floor: float | None
    confidence_level: float
    method: AUCMethod | None
    documented_auc: float | None = None  # in place of the baseline's
    backtest_obstacle: str | None = None  # what keeps its PDs from being tested


def measures(
    standings: Sequence[Standing], baselines: Sequence[Baseline | None] | None, how: Yardstick
) -> dict[str, Array]:
    """The columns of `Monitoring`, but for the lights. `baselines` is None if no row was meant to have one."""
    ranking = headlines.columns([each.headline for each in standings], how.confidence_level, how.method)
    reasons = ranking["reason"]

    def add_reason(row: int, reason: str) -> None:
        reasons[row] = f"{reasons[row]}; {reason}" if reasons[row] else reason

    earlier_aucs, earlier_ks, earlier_rates, p_values, indexes = np.full((5, len(standings)), math.nan)
    cuts: dict[int, BaselineBins] = {}
    for row, (standing, baseline) in enumerate(zip(standings, baselines or [None] * len(standings), strict=True)):
        population, headline = standing.population, standing.headline
        if population.scored is None and population.cases:
            reasons[row] = "no scores"
        elif standing.pending and not (headline.positives or headline.negatives):
            reasons[row] = "no outcomes"
        if how.backtest_obstacle:
            add_reason(row, f"{NO_JEFFREYS_TEST} with {how.backtest_obstacle}")
        if baseline is None or baseline.population is None or baseline.population.scored is None:
            if baselines is not None:
                add_reason(row, "no baseline")
            continue
        earlier_aucs[row] = baseline.auc if how.documented_auc is None else how.documented_auc
        earlier_ks[row], earlier_rates[row] = baseline.ks, baseline.default_rate
        if not math.isnan(headline.auc_variance.auc):
            _, p_values[row] = auc_drop(headline.auc_variance, earlier_aucs[row])
            if math.isnan(p_values[row]):
                add_reason(row, "no earlier AUC" if math.isnan(earlier_aucs[row]) else "no variance for the ECB test")
        if id(baseline) not in cuts:
            cuts[id(baseline)] = BaselineBins(baseline.population, how.bins)
        if population.cases:
            indexes[row] = psi_value(cuts[id(baseline)], population, how.floor)
    return {
        **_defaults(standings, can_test=how.backtest_obstacle is None),
        **{name: ranking[name] for name in ("auc", "low", "high", "gini")},
        "gini_low": 2 * ranking["low"] - 1,
        "gini_high": 2 * ranking["high"] - 1,
        "ks": ranking["ks"],
        "gini_drop": np.array([gini_drop(*aucs) for aucs in zip(earlier_aucs, ranking["auc"], strict=True)]),
        "change_p_value": p_values,
        "psi": indexes,
        "earlier_auc": earlier_aucs,
        "earlier_gini": 2 * earlier_aucs - 1,
        "earlier_ks": earlier_ks,
        "earlier_default_rate": earlier_rates,
        "auc_method": ranking["method"],
        "pending": column_of(each.pending for each in standings),
        "omitted": column_of(each.omitted for each in standings),
        "reason": reasons,
    }


def _defaults(standings: Sequence[Standing], *, can_test: bool) -> dict[str, Array]:
    defaults = column_of(each.headline.positives for each in standings)
    observed = defaults + column_of(each.headline.negatives for each in standings)
    pds = np.array([each.mean_pd for each in standings])
    is_tested = can_test and not np.isnan(pds).all()
    return {
        "rows": observed + column_of(each.pending for each in standings),
        "defaults": defaults if observed.all() else np.where(observed > 0, defaults, np.nan),
        "default_rate": divide(defaults, observed),
        "pd": pds,
        "jeffreys_p_value": jeffreys(observed, defaults, pds) if is_tested else np.full(pds.size, np.nan),
    }


def with_lights(columns: Mapping[str, Array], limits: LightLimits) -> dict[str, Array]:
    lights, breaches = [], []
    for row in range(columns["rows"].size):
        by_column = {name: limits.light(name, column[row]) for name, column in columns.items()}
        by_column["jeffreys_p_value"] = limits.jeffreys_light(
            columns["jeffreys_p_value"][row], columns["defaults"][row]
        )
        lights.append(worst(by_column.values()) or "")
        breaches.append(", ".join(name for name, light in by_column.items() if light in ("amber", "red")))
    return {**columns, "light": column_of(lights), "breaches": column_of(breaches)}
