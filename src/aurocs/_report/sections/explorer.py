"""The points that the page's threshold explorer moves along."""

from functools import partial

import numpy as np

from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._report.blocks import Explorer, ExplorerCurve
from aurocs._report.section import Section
from aurocs._report.study import Study
from aurocs._stats.areas.hull import hull
from aurocs._stats.areas.points import running
from aurocs._stats.streaming.coarsen import coarsen
from aurocs._stats.tally.lookup import points_at

_EVEN_POINTS = 1000


def section(study: Study) -> Section:
    settings = study.settings
    costs: tuple[float, float] = (1, 1)
    if settings.cost_fp is not None and settings.cost_fn is not None:
        costs = float(settings.cost_fp), float(settings.cost_fn)
    curves = [partial(_stops, score.curve, score.point) for score in study.scores]
    explorer = Explorer(curves, settings.prevalence, costs, study.words)
    return Section(title=f"Explore other {study.words.threshold}s", blocks=[explorer])


def _stops(curve: ROC, chosen: OperatingPoint) -> ExplorerCurve:
    """Every point, or on a long curve a spread of them. The hull's are among them, so the cheapest always is."""
    named = named_tally_of(curve)
    tally = named.tally
    start = 0 if chosen.flag_rate == 0 else named.points([chosen.threshold])[0]
    if tally.scores.size > _EVEN_POINTS:
        kept = np.concatenate([coarsen(tally, _EVEN_POINTS).scores, hull(tally).scores])
        points = np.union1d([0, start], points_at(tally, kept.tolist()))
    else:
        points = np.arange(tally.scores.size + 1)
    tp, fp = (running(side.masses)[points] * side.unit for side in tally.sides)
    return ExplorerCurve(
        name=named.label,
        rules=[named.rule(*each) for each in zip(named.thresholds(points).tolist(), points.tolist(), strict=True)],
        tp=tp.tolist(),
        fp=fp.tolist(),
        start=int(np.searchsorted(points, start)),
        is_complete=points.size > tally.scores.size,
    )
