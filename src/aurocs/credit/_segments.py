"""Each segment's own part of the baseline."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import Groups
from aurocs._base.errors import InputError
from aurocs._base.table import Table, records
from aurocs._base.text import exact, listing
from aurocs._base.types import ColumnLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.keys import Grouping
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.sources import fold
from aurocs.credit._baseline import Baseline, reading_baseline, whole_curve
from aurocs.credit._cohorts import read_cohorts

Segment: TypeAlias = tuple[Any, ...]  # its value in each column of segments, and so empty for all the rows
_Part = TypeVar("_Part")


def baselines_of_rows(labels: ColumnLike | None, model: ScoreArgument, options: RowOptions) -> dict[Segment, Baseline]:
    with reading_baseline(options):
        whole = read_cohorts(labels, model, None, replace(options, by=None))
        if whole.cohorts[0].population.scored is None:
            raise InputError(f"No row has a value of {model.label!r}, so it has no distribution.")
        baselines: dict[Segment, Baseline] = {(): Baseline.of_cohort(whole.cohorts[0], whole.scale)}
        if options.by is not None:
            split = read_cohorts(labels, model, None, options)
            assert split.grouping is not None
            for key, cohort in zip(split.grouping.keys, split.cohorts, strict=True):
                baselines[key] = Baseline.of_cohort(cohort, split.scale)
    return baselines


def tells_apart(curves: ROC | Groups, names: Sequence[str]) -> bool:
    """Whether it has a curve for each segment of these columns."""
    return isinstance(curves, Groups) and list(map(fold, curves.by)) == list(map(fold, names))


def baselines_of_curves(curves: ROC | Groups, names: Sequence[str]) -> dict[Segment, Baseline]:
    if whole_curve(curves).follow_up is not None:
        raise InputError("The baseline is a censored curve, which lacks the rows that left early. Give its rows.")
    baselines: dict[Segment, Baseline] = {(): Baseline.of_curve(whole_curve(curves))}
    if not names:
        return baselines
    if not isinstance(curves, Groups) or not tells_apart(curves, names):
        raise InputError(
            f"Each segment of {listing(names)} is held against its own rows of the baseline, and this curve "
            "does not tell those apart. Give the baseline's rows."
        )
    for key, curve in curves.items():
        baselines[key if len(names) > 1 else (key,)] = Baseline.of_curve(curve)
    return baselines


def own_parts(grouping: Grouping, names: Sequence[str], parts: Mapping[Segment, _Part]) -> list[_Part | None]:
    """For each group, that of its segment of these columns. Two files may spell one in different letter case."""
    places = [grouping.names.index(name) for name in names]

    def folded(segment: Segment) -> tuple[str, ...]:
        return tuple(fold(exact(value)) for value in segment)

    # The rule of `matching_name`, for many names at once: a spelling that fits two segments picks neither.
    fits = Counter(map(folded, parts))
    by_spelling = {folded(segment): part for segment, part in parts.items() if fits[folded(segment)] == 1}
    segments = [tuple(key[place] for place in places) for key in grouping.keys]
    return [parts.get(segment, by_spelling.get(folded(segment))) for segment in segments]


def by_segment(table: Table, names: Sequence[str]) -> dict[Segment, list[dict[str, Any]]]:
    """Each segment's rows, in the order of their periods."""
    grouped: dict[Segment, list[dict[str, Any]]] = {}
    for row in records(table):
        grouped.setdefault(tuple(row[name] for name in names), []).append(row)
    return grouped
