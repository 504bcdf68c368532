"""Everything that a report computes, before it is put into words or pictures."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.bootstrap import Band
from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.confusion import OperatingPoint
from aurocs._analysis.curve.roc import ROC, require_curve, tally_of, with_tally
from aurocs._analysis.groups.groups import Groups, groups_of
from aurocs._base.checks import proportion, within_limit
from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._inputs.sample import Sample
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.streaming.coarsen import coarsen
from aurocs._stats.uncertainty.resample import ResamplingPlan

# A replicate of cells costs their number, and one of weighted or clustered rows costs the rows.
_MOST_BAND_CELLS, _COARSE_BAND_POINTS = 20_000, 2000
_MOST_BAND_ROW_DRAWS, _FEWEST_BAND_REPLICATES = 400_000_000, 200


@dataclass(frozen=True, kw_only=True)
class Settings:
    threshold: Any = None
    prevalence: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    baseline: Any = None
    title: str | None = None
    confidence_level: float = 0.95
    replicates: int = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        ResamplingPlan(self.replicates, self.seed, self.confidence_level)
        Goal.checked(None, self.cost_fp, self.cost_fn)
        if self.prevalence is not None:
            proportion("prevalence", self.prevalence)


@dataclass(frozen=True)
class Origin:
    """Where the rows came from, and how to get this report again."""

    command: str
    inputs: list[dict[str, str]] = field(default_factory=list)  # each with a name and a sha256


@dataclass(frozen=True)
class Model:
    curve: ROC  # at the report's prevalence
    point: OperatingPoint
    chosen_by: str
    band: Band | None
    band_method: dict[str, Any]
    groups: Groups | None
    baseline: ROC | None


@dataclass(frozen=True)
class Study:
    models: list[Model]
    comparison: Comparison | None
    settings: Settings
    origin: Origin
    rows: int
    design: dict[str, bool]


def study(sample: Sample, settings: Settings, origin: Origin) -> Study:
    within_limit("scores in a report", len(sample.scores), "Report on fewer at a time.")
    if sample.grouping:
        within_limit("groups in a report", len(sample.grouping.keys), "Group by a column with fewer distinct values.")
    names = [scores.name or "score" for scores in sample.scores]
    thresholds, baselines = (
        _by_name("threshold", settings.threshold, names),
        _by_name("baseline", settings.baseline, names),
    )
    comparison = None
    if len(names) > 1:
        comparison = PairedTest.of_aucs(Hypothesis("two-sided", 0.0, settings.confidence_level)).run(sample)
    curves = list(comparison.curves.values()) if comparison else [curve_of(sample, sample.scores[0])]
    models = []
    for name, curve, scores in zip(names, curves, sample.scores, strict=True):
        curve = curve if settings.prevalence is None else curve.with_prevalence(settings.prevalence)
        chosen_by = "given" if name in thresholds else "youden" if settings.cost_fp is None else "cost"
        costs = {"cost_fp": settings.cost_fp, "cost_fn": settings.cost_fn}
        point = curve.at(thresholds[name]) if name in thresholds else curve.best_threshold(None, **costs)
        if settings.cost_fp is not None and settings.cost_fn is not None:
            point = point._priced(settings.cost_fp, settings.cost_fn)
        groups = groups_of(sample, scores) if sample.grouping else None
        baseline = require_curve("baseline", baselines[name]) if name in baselines else None
        models.append(Model(curve, point, chosen_by, *_band(curve, settings), groups, baseline))
    design = {name: getattr(sample.design, name) is not None for name in ("weights", "counts", "clusters")}
    origin = origin if origin.inputs else replace(origin, inputs=[{"name": "the rows used", "sha256": _digest(sample)}])
    return Study(models, comparison, settings, origin, sample.positive.size, design)


def _by_name(option: str, value: Any, names: list[str]) -> Mapping[str, Any]:
    """One value is for the first score."""
    if not isinstance(value, Mapping):
        return {} if value is None else {names[0]: value}
    if unknown := [name for name in value if str(name) not in names]:
        raise InputError(f"{option} names {listing(unknown)}, but the scores are {listing(names)}.")
    return {str(name): each for name, each in value.items()}


def _band(curve: ROC, settings: Settings) -> tuple[Band | None, dict[str, Any]]:
    tally, replicates, points = tally_of(curve), settings.replicates, None
    if tally.rows is not None:
        replicates = min(replicates, _MOST_BAND_ROW_DRAWS // tally.rows.cells.size)
        if replicates < min(_FEWEST_BAND_REPLICATES, settings.replicates):
            return None, {"replicates": 0, "seed": settings.seed, "coarsened_to": None}
    elif tally.scores.size > _MOST_BAND_CELLS:
        curve, points = with_tally(curve, coarsen(tally, _COARSE_BAND_POINTS)), _COARSE_BAND_POINTS
    band = curve.bootstrap(replicates=replicates, seed=settings.seed, confidence_level=settings.confidence_level).band()
    return band, {"replicates": replicates, "seed": settings.seed, "coarsened_to": points}


def _digest(sample: Sample) -> str:
    design, digest = sample.design, hashlib.sha256()
    groups = sample.grouping.codes if sample.grouping else None
    for column in (
        sample.positive,
        *(each.values for each in sample.scores),
        design.weights,
        design.counts,
        design.clusters,
        groups,
    ):
        if column is not None:
            digest.update(
                repr(column.tolist()).encode() if column.dtype == object else np.ascontiguousarray(column).data
            )
    return digest.hexdigest()
