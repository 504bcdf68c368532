"""Warnings for the bootstrap intervals that rest on too few rows.

A replicate can only redraw the rows that there are, so where a handful decide a statistic, the replicates miss
most of its variation. The limits here come from the simulations in the benchmarks.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import warn
from aurocs._base.messages import Keyword, Message, MessagePart, Phrase
from aurocs._base.types import Floats
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import Reading, average_precision, ks
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import UNPUBLISHED
from aurocs._stats.uncertainty.variance import effective_sizes

ENOUGH_ROWS = 10
_ENOUGH_FOR_SHAPE = 4
_ENOUGH_FOR_AUC = 6
_ENOUGH_FOR_PRECISION = 15
_ENOUGH_FOR_KS = 100
_TOLERATED_BIAS = 0.1  # in standard errors
_MORE_DATA = "Only a larger sample mends that."


class _Rows(NamedTuple):
    cases: float  # effective
    kind: str


def _sizes_by_skew(tally: Tally) -> tuple[float, float]:
    """How many plain rows of each class would give a mean as skewed. Uneven weights leave fewer than by its variance.

    It is skew that misleads the bootstrap about an area that the few top rows decide.
    """
    sizes = list(effective_sizes(tally))
    for index, side in enumerate(tally.sides):
        if side.squares is not None:
            occupied = side.masses > 0
            squares, total = side.squares[occupied], side.squares.sum()
            shares, weights = squares / total, squares / side.masses[occupied] / math.sqrt(total)
            sizes[index] = min(sizes[index], float((shares * weights).sum()) ** -2)
    return sizes[0], sizes[1]


def _scarcest(sizes: tuple[float, float], fpr: tuple[float, float], tpr: tuple[float, float]) -> _Rows:
    """The smallest cell of the confusion matrix, where each cell is taken at its largest in these ranges."""
    positives, negatives = sizes
    return min(
        _Rows(negatives * fpr[1], "flagged negatives"),
        _Rows(negatives * (1 - fpr[0]), "unflagged negatives"),
        _Rows(positives * tpr[1], "flagged positives"),
        _Rows(positives * (1 - tpr[0]), "unflagged positives"),
    )


def _is_scant(cases: Any, enough: int = ENOUGH_ROWS) -> Any:
    return cases < enough * (1 - 1e-9)


def _warn_of(subject: str, rows: _Rows, advice: MessagePart, enough: int = ENOUGH_ROWS) -> None:
    if _is_scant(rows.cases, enough):
        warn(
            f"{subject} rests on too few rows for the bootstrap: {rows.cases:.2g} {rows.kind}, where it needs about "
            f"{enough}. Its interval may be too narrow. ",
            advice,
        )


def _instead(rate: str) -> str:
    other = "FPR" if rate == "tpr" else "TPR"
    return f"ROC.{rate}_interval holds at any {other}, for independent and unweighted rows."


def check_reading(tally: Tally, name: str, *, rate: str, at: float) -> None:
    value = Reading(rate, at)(tally)
    if rate == "tpr":
        rows = _scarcest(effective_sizes(tally), (at, at), (value, value))
        subject = f"The TPR of {name} at an FPR of {at:g}"
    else:
        rows = _scarcest(effective_sizes(tally), (value, value), (at, at))
        subject = f"The FPR of {name} at a TPR of {at:g}"
    _warn_of(subject, rows, _instead(rate))


def check_partial_area(tally: Tally, name: str, *, area: PartialArea) -> None:
    height = PartialArea(area.axis, area.low, area.high, "mean")(tally)
    if area.axis == "fpr":
        rows, rate = _scarcest(_sizes_by_skew(tally), (area.low, area.high), (height, height)), "tpr"
    else:
        rows, rate = _scarcest(_sizes_by_skew(tally), (1 - height, 1 - height), (area.low, area.high)), "fpr"
    _warn_of(f"The partial area of {name} from {area.low:g} to {area.high:g}", rows, _instead(rate))


def check_matrix(tally: Tally, name: str, *, fpr: float, tpr: float) -> None:
    rows = _scarcest(effective_sizes(tally), (fpr, fpr), (tpr, tpr))
    _warn_of(f"This threshold of {name}", rows, "at(threshold).table() gives intervals that allow for that.")


def check_choice(tally: Tally, name: str, limits: Mapping[str, float]) -> None:
    subject = f"The chosen threshold of {name}"
    if "max_fpr" not in limits and "min_tpr" not in limits:
        _check_overlap(tally, subject, _MORE_DATA, _ENOUGH_FOR_SHAPE)
        return
    # A threshold that meets a limit on one class's rate is a quantile of that class.
    fpr, tpr = ((limits[option], limits[option]) if option in limits else (0, 1) for option in ("max_fpr", "min_tpr"))
    advice = Message(Phrase("use_guarantee", "guaranteed_threshold"), " holds a limit with a stated confidence.")
    _warn_of(subject, _scarcest(effective_sizes(tally), fpr, tpr), advice)


def _check_overlap(tally: Tally, subject: str, advice: MessagePart, enough: int) -> None:
    """What takes in the whole curve is decided by the cases that lie among the other class."""
    area = auc(tally)
    if area in (0, 1):  # every replicate is then the same, which has a warning of its own
        return
    rows = _Rows(min(effective_sizes(tally)) * min(area, 1 - area), "misranked cases of the smaller class")
    _warn_of(subject, rows, advice, enough)


def check_auc(tally: Tally, name: str) -> None:
    advice = Message("ROC.auc_interval holds with ", Keyword("method", "score"), ". ", UNPUBLISHED)
    _check_overlap(tally, f"The AUC of {name}", advice, _ENOUGH_FOR_AUC)


def check_simultaneous_band(tally: Tally, name: str) -> None:
    _check_overlap(tally, f"The band of {name}", _MORE_DATA, _ENOUGH_FOR_SHAPE)


def check_average_precision(tally: Tally, name: str) -> None:
    value = average_precision(tally)
    positives, negatives = _sizes_by_skew(tally)
    rows = min(
        _Rows(positives * value, "well ranked positives"),
        _Rows(positives * (1 - value), "misranked positives"),
        _Rows(negatives, "negatives"),
    )
    _warn_of(f"The average precision of {name}", rows, _MORE_DATA, _ENOUGH_FOR_PRECISION)


def check_ks(tally: Tally, name: str, *, draws: Floats) -> None:
    """The largest of many gaps is too high in the sample, and again in each replicate."""
    is_biased = draws.mean() - ks(tally) > _TOLERATED_BIAS * draws.std()
    if is_biased or min(effective_sizes(tally)) < _ENOUGH_FOR_KS:
        warn(
            f"The KS of {name} is the largest of many gaps, which flatters it, so its bootstrap interval lies too "
            "high. bootstrap().best_threshold() corrects the largest gap, as Youden's index, for that."
        )


def check_pointwise_band(tally: Tally, fpr: Floats, tpr: Floats) -> None:
    positives, negatives = effective_sizes(tally)
    fewest = np.minimum(negatives * np.minimum(fpr, 1 - fpr), positives * np.minimum(tpr, 1 - tpr))
    is_scant = _is_scant(fewest) & (fpr < 1)  # every curve ends at (1, 1)
    if not is_scant.any():
        return
    sound = fpr[~_is_scant(fewest)]
    where = f"outside the FPRs from {sound.min():.3g} to {sound.max():.3g}" if sound.size else "at every FPR"
    warn(
        f"The pointwise band rests on too few rows for the bootstrap {where}: under {ENOUGH_ROWS} cases of a "
        f"class lie on one side of the threshold, so it may be too narrow there. {_instead('tpr')}"
    )
