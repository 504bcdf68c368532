"""A confidence band for the curve."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.method_words import method_words
from aurocs._base.table import Table
from aurocs._base.text import level
from aurocs._base.types import Floats
from aurocs._draw.chart import Area
from aurocs._stats.areas.bounds import tpr_bounds
from aurocs._stats.areas.points import Reading
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import bands
from aurocs._stats.uncertainty.resample import ResamplingPlan


@dataclass(frozen=True, repr=False, eq=False)
class Band(Table):
    """A confidence band for the curve: a `Table` with the columns `fpr`, `tpr`, `low` and `high`.

    Attributes
    ----------
    confidence_level : float
    simultaneous : bool
        Whether the level holds for the whole curve at once, and not only for each FPR by itself.
    method : str
        "bootstrap", or what stands in for it where too few cases decide the band: "kolmogorov" for a simultaneous
        one, and the method of `ROC.interval` for the rows of a pointwise one, joined to "bootstrap" by "+".
    """

    confidence_level: float
    simultaneous: bool
    method: str

    def to_dict(self) -> dict[str, Any]:
        """Give the band as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list, then `confidence_level`, `simultaneous` and `method`.
        """
        settings = {name: getattr(self, name) for name in ("confidence_level", "simultaneous", "method")}
        return super().to_dict() | settings


def band_of(tally: Tally, grid: Floats, plan: ResamplingPlan, *, simultaneous: bool) -> Band:
    if not simultaneous and grid.size * plan.replicates > bands.MOST_DRAWS:
        raise InputError(
            f"A pointwise band holds replicates times FPRs values, at most {bands.MOST_DRAWS:,}. "
            "Ask for fewer of either."
        )
    low, high, method = (bands.simultaneous if simultaneous else bands.pointwise)(tally, grid, plan)
    tpr = Reading("tpr", grid)(tally)
    if tally.form == "bounded":
        least, most = tpr_bounds(tally, grid)
        low, high = np.maximum(low - (tpr - least), 0), np.minimum(high + (most - tpr), 1)
    return Band({"fpr": grid, "tpr": tpr, "low": low, "high": high}, plan.confidence_level, simultaneous, method)


def band_area(band: object) -> Area:
    """A band as a plot shows it. Any mapping with its columns will do."""
    if not isinstance(band, Mapping) or not {"fpr", "low", "high"} <= set(band):
        raise InputError(Option("band"), f" is a {type(band).__name__}. Give the result of curve.bootstrap().band().")
    label = "Confidence band"
    if isinstance(band, Band):
        reach = "simultaneous" if band.simultaneous else "pointwise"
        label = f"{level(band.confidence_level)} {reach} {method_words(band.method)} band"
    rising = np.argsort(band["fpr"])
    fpr, low, high = (np.asarray(band[column])[rising] for column in ("fpr", "low", "high"))
    return Area(fpr, low, high, label)
