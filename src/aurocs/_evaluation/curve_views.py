"""What a report shows of a curve besides its line: the confidence band, and the points that a reader can explore."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from aurocs._analysis.curve.band import Band
from aurocs._analysis.curve.roc import ROC, with_tally
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.results import Result
from aurocs._base.table import records
from aurocs._kernel.twin import range_sums
from aurocs._stats.areas.points import running
from aurocs._stats.streaming.coarsen import coarsen
from aurocs._stats.tally.lookup import points_at
from aurocs._stats.uncertainty.resample import ResamplingPlan

# A replicate of cells costs their number, and one of weighted or clustered rows costs the rows.
_MOST_BAND_CELLS = 20_000
_COARSE_BAND_POINTS = 2000
_MOST_BAND_ROW_DRAWS = 400_000_000
_FEWEST_BAND_REPLICATES = 200
_EXPLORED_POINTS = 1000


@dataclass(frozen=True, eq=False)
class CurveBand(Result):
    """The simultaneous band around a report's ROC curve.

    Attributes
    ----------
    points : Band or None
        At each `fpr`, the curve's `tpr` and the band's limits `low` and `high`. There are none where resampling so many
        weighted or clustered rows would take too long.
    replicates, seed : int
        The number of bootstrap samples, and the seed that drew them.
    coarsened_to : int or None
        For a very long curve, the most points that were resampled.
    """

    points: Band | None
    replicates: int
    seed: int
    coarsened_to: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """Give the band as plain Python values, at full precision.

        Returns
        -------
        dict
            Each attribute by its name, with the "points" as a list of rows.
        """
        return {**super().to_dict(), "points": [] if self.points is None else records(self.points)}


def curve_band(curve: ROC, plan: ResamplingPlan) -> CurveBand:
    tally = curve.tally
    replicates = plan.replicates
    coarsened_to = None
    if tally.rows is not None:
        replicates = min(replicates, _MOST_BAND_ROW_DRAWS // tally.rows.cells.size)
        if replicates < min(_FEWEST_BAND_REPLICATES, plan.replicates):
            return CurveBand(None, 0, plan.seed)
    elif tally.scores.size > _MOST_BAND_CELLS:
        coarsened_to = _COARSE_BAND_POINTS
        curve = with_tally(curve, coarsen(tally, coarsened_to))
    resampled = curve.bootstrap(replicates=replicates, seed=plan.seed, confidence_level=plan.confidence_level)
    return CurveBand(resampled.band(), replicates, plan.seed, coarsened_to)


class ExplorerPoints(NamedTuple):
    """The points that the page's explorer moves along, from strict to lenient."""

    name: str
    rules: list[str]
    thresholds: list[str]  # as they are typed
    tp: list[float]
    fp: list[float]
    start: int
    is_complete: bool


def explorer_points(curve: ROC, chosen: OperatingPoint | None) -> ExplorerPoints:
    """Every point, or on a long curve a spread of them. The hull's are among them, so the cheapest always is."""
    named = curve.named
    tally = named.tally
    start = 0 if chosen is None or chosen.flag_rate == 0 else named.points([chosen.threshold])[0]
    if tally.scores.size > _EXPLORED_POINTS:
        kept = np.concatenate([coarsen(tally, _EXPLORED_POINTS).scores, curve.hull_tally.scores])
        points = np.union1d([0, start], points_at(tally, kept.tolist()))
    else:
        points = np.arange(tally.scores.size + 1)
    tp, fp = (running(range_sums(side.masses, points))[:-1] * side.unit for side in tally.sides)
    stops = list(zip(named.thresholds(points).tolist(), points.tolist(), strict=True))
    printed = [named.printed(*each) for each in stops]
    return ExplorerPoints(
        name=named.label,
        rules=[named.rule(*each, text) for each, text in zip(stops, printed, strict=True)],
        thresholds=printed,
        tp=tp.tolist(),
        fp=fp.tolist(),
        start=int(np.searchsorted(points, start)),
        is_complete=points.size > tally.scores.size,
    )
