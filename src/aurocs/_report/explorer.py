"""The points that the page's threshold explorer moves along."""

import numpy as np

from aurocs._analysis.curve.roc import named_tally_of
from aurocs._report.entries import Entry
from aurocs._report.study import Model
from aurocs._stats.areas.hull import hull
from aurocs._stats.areas.points import running
from aurocs._stats.streaming.coarsen import coarsen
from aurocs._stats.tally.lookup import points_at

_EVEN_POINTS = 1000


def explorer_data(model: Model) -> Entry:
    """Every point, or on a long curve a spread of them. The hull's are among them, so the cheapest always is."""
    named = named_tally_of(model.curve)
    tally = named.tally
    start, points = named.points([model.point.threshold])[0], np.arange(tally.scores.size + 1)
    if tally.scores.size > _EVEN_POINTS:
        kept = np.concatenate([coarsen(tally, _EVEN_POINTS).scores, hull(tally).scores])
        points = np.union1d([0, start], points_at(tally, kept.tolist()))
    start = 0 if model.point.flag_rate == 0 else start
    tp, fp = (running(side.masses)[points] * side.unit for side in tally.sides)
    return {
        "name": named.label,
        "rules": [named.rule(*each) for each in zip(named.thresholds(points).tolist(), points.tolist(), strict=True)],
        "tp": tp.tolist(),
        "fp": fp.tolist(),
        "start": int(np.searchsorted(points, start)),
        "isComplete": points.size > tally.scores.size,
    }
