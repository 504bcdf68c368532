"""The AUC of a censored outcome at many horizons, from one sort by time and one by score."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from aurocs._base.messages import Message
from aurocs._base.threads import followed_map, parallel_map
from aurocs._base.types import Array, Floats, Ints
from aurocs._inputs.follow_up import HorizonCounts
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.tally.censoring import Censoring, CensoringOverTime, concentration
from aurocs._stats.tally.units import design_effect_of_sum, effective_count, sum_of_products
from aurocs._stats.uncertainty.auc_inference import AUCVariance

_BLOCK_ROWS = 2**17


class HorizonAUC(NamedTuple):
    sample: AUCVariance
    incidence: float
    counts: HorizonCounts
    caution: Message | None


def aucs_over_time(design: Design, models: Sequence[Scores], horizons: Sequence[float]) -> list[HorizonAUC]:
    """There is one score for all horizons, or one for each. Every horizon must have cases and controls."""
    if len(models) == 1:  # with the rows in the order of their scores, each horizon reads them straight through
        order, opens = kernel_for(models[0].values).sort_rows(models[0].values, models[0].direction == "higher")
        design = design.changed(partial(_in_order, order))
        shared_cells = None if opens.all() else np.cumsum(opens) - 1
    over_time = CensoringOverTime(design)

    def at(index: int) -> HorizonAUC:
        cells = shared_cells if len(models) == 1 else _cells(models[index])
        return _at_horizon(over_time.at(horizons[index]), cells)

    # The latest horizons take longest, so the threads finish together if those come first.
    turns = sorted(range(len(horizons)), key=lambda index: -horizons[index])
    found = followed_map(
        "Judging each horizon", lambda turn: at(turns[turn]), len(turns), len(turns) * models[0].values.size
    )
    return [found[turn] for turn in np.argsort(turns)]


def _in_order(order: Ints, values: Array) -> Array:
    """``values[order]``. Each read waits for memory, so threads share them."""
    values = np.ascontiguousarray(values)
    ordered = np.empty_like(values)

    def gather(block: int) -> None:
        rows = slice(block * _BLOCK_ROWS, (block + 1) * _BLOCK_ROWS)
        values.take(order[rows], out=ordered[rows], mode="clip")

    parallel_map(gather, math.ceil(order.size / _BLOCK_ROWS), order.size)
    return ordered


def _cells(scores: Scores) -> Ints:
    return kernel_for(scores.values).rank_scores(scores.values, scores.direction == "higher")[1]


def _at_horizon(censoring: Censoring, cells: Ints | None) -> HorizonAUC:
    """Without `cells`, the rows are in the order of their scores, and no two tie."""
    masses = censoring.weights() * censoring.masses
    of_cases = masses * censoring.cases
    of_controls = np.multiply(masses, censoring.controls, out=masses)
    cases_ahead, all_cases = _mass_ahead(of_cases, cells)
    controls_ahead, all_controls = _mass_ahead(of_controls, cells)
    won = sum_of_products(of_controls, cases_ahead)
    lost = sum_of_products(of_cases, controls_ahead)
    auc = won / (won + lost)

    # Each row's mass times its placement less the AUC, times the mass of all pairs. In place, for speed.
    parts = np.subtract(cases_ahead, auc * all_cases, out=cases_ahead)
    parts *= of_controls
    controls_ahead -= (1 - auc) * all_controls
    controls_ahead *= of_cases
    parts -= controls_ahead
    parts /= all_cases * all_controls
    has_variance = min(censoring.counts.cases, censoring.counts.controls) > 1
    sample = AUCVariance(
        auc,
        censoring.variance(parts) if has_variance else math.nan,
        effective_count(censoring.design, of_cases),
        effective_count(censoring.design, of_controls),
        is_censored=True,
    )
    if censoring.design.clusters is not None:
        unclustered = replace(censoring.design, clusters=None)
        sample = sample._replace(
            rows=(effective_count(unclustered, of_cases), effective_count(unclustered, of_controls)),
            design_effect=design_effect_of_sum(censoring.design, parts, sample.variance),
        )
    return HorizonAUC(sample, all_cases / censoring.masses.sum(), censoring.counts, concentration(censoring))


def _mass_ahead(masses: Floats, cells: Ints | None) -> tuple[Floats, float]:
    """One class's mass ahead of each row of the other, where a tie is half ahead, and its whole mass."""
    if cells is None:
        through = np.cumsum(masses)
        return through, float(through[-1])
    by_cell = np.bincount(cells, masses)
    through = np.cumsum(by_cell)
    return (through - 0.5 * by_cell)[cells], float(through[-1])


def mean_auc(horizons: Floats, aucs: Floats, incidences: Floats) -> float:
    """Each AUC counts by the share of the cases that arise since the horizon before it."""
    rising = np.argsort(horizons)
    return float(np.average(aucs[rising], weights=np.diff(incidences[rising], prepend=0)))
