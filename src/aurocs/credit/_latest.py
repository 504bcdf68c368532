"""How the segments of a monitored model stand in their latest periods."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

_Row: TypeAlias = Mapping[str, Any]
_Segments: TypeAlias = Sequence[Sequence[_Row]]  # each one's rows, in the order of the periods


class WorstSegment(NamedTuple):
    row: _Row
    is_significant: bool


def latest_rows(segments: _Segments, column: str) -> list[_Row]:
    """Each segment's last row that has a value of this measure."""
    known = [[row for row in rows if not math.isnan(row[column])] for rows in segments]
    return [rows[-1] for rows in known if rows]


def clearest_fall(segments: _Segments, confidence_level: float) -> WorstSegment | None:
    """By the ECB's test of the AUC."""
    return _worst(latest_rows(segments, "gini"), "change_p_value", confidence_level)


def most_understated_pd(segments: _Segments, confidence_level: float) -> WorstSegment | None:
    """By the Jeffreys test, among the segments that have defaults."""
    latest = latest_rows(segments, "default_rate")
    tested = [row for row in latest if row["defaults"] > 0 and not math.isnan(row["jeffreys_p_value"])]
    return _worst(tested, "jeffreys_p_value", confidence_level)


def _worst(rows: Sequence[_Row], p_value: str, confidence_level: float) -> WorstSegment | None:
    """The worst of several segments is picked for being so, which Bonferroni's level allows for."""
    if not rows:
        return None
    row = min(rows, key=lambda row: math.inf if math.isnan(row[p_value]) else row[p_value])
    return WorstSegment(row, row[p_value] <= (1 - confidence_level) / len(rows))
