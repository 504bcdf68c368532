"""The stability of a model's inputs, period by period."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from aurocs._analysis.groups.keyed import keyed_table
from aurocs._base.errors import InputError, about
from aurocs._base.messages import Option
from aurocs._base.table import Table, column_of, records
from aurocs._base.text import exact, printable
from aurocs._base.types import Array
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.keys import Grouping, sorted_codes
from aurocs._inputs.models import listed
from aurocs._inputs.rows import read_rows
from aurocs._inputs.sources import fold
from aurocs._stats.decisions.binning import MassesByValue
from aurocs._stats.tally.build import rows_of_groups, sum_by_cell
from aurocs.credit._baseline import reading_baseline
from aurocs.credit._cohorts import NoOutcomeNeeded
from aurocs.credit._limits import LightLimits
from aurocs.credit._populations import BaselineBins, Masses, Population
from aurocs.credit._segments import Segment, own_parts
from aurocs.credit._stability import psi_of

_NO_SHIFT = {"psi": math.nan, "bin": "", "baseline_share": math.nan, "share": math.nan}


def checked_characteristics(characteristics: str | Sequence[str] | None) -> list[str]:
    names = listed(characteristics)
    if not all(isinstance(name, str) for name in names):
        raise InputError(Option("characteristics"), " takes names, of columns that both samples have. Give those.")
    if len(set(map(fold, names))) < len(names):
        raise InputError(Option("characteristics"), " names a column twice. Name each once.")
    return list(names)


def as_column(name: str) -> OtherColumn:
    """A missing value is a bin, whatever becomes of the other columns' missing values."""
    return OtherColumn("characteristics", name, may_be_missing=True)


def populations_of(name: str, options: RowOptions) -> tuple[Grouping | None, list[Population]]:
    """Of each group, or without groups of all the rows."""
    rows = read_rows(NoOutcomeNeeded(), [], replace(options, clusters=None), [as_column(name)])
    (column,) = rows.others()["characteristics"]
    size = column.values.size
    grouping = rows.grouping(np.zeros(rows.size, bool))
    cases, masses = rows.design.cases(size), rows.design.masses(size)
    is_missing = np.zeros(size, bool) if column.missing is None else column.missing
    populations = []
    for own in [np.arange(size)] if grouping is None else rows_of_groups(grouping.codes, grouping.size):
        held = own[~is_missing[own]]
        scored = _masses(column.take(held), masses[held], int(cases[held].sum())) if held.size else None
        missing_share = masses[own[is_missing[own]]].sum() / masses[own].sum() if own.size else math.nan
        populations.append(Population(scored, int(cases[own].sum()), float(missing_share)))
    return grouping, populations


def _masses(column: Column, masses: Array, cases: int) -> Masses:
    column = column.with_categories_as_levels()
    if column.levels is None:
        values, codes = factorize(column.values)
        return MassesByValue(values, sum_by_cell(codes, masses, values.size), cases)
    texts, codes = sorted_codes(column)
    return dict(zip(texts, sum_by_cell(codes, masses, len(texts)).tolist(), strict=True))


def earlier_populations(name: str, options: RowOptions) -> dict[Segment, Population]:
    with reading_baseline(options):
        grouping, populations = populations_of(name, options)
        if all(population.scored is None for population in populations):
            raise InputError(f"No row has a value of {name!r}, so it has no distribution.")
    return dict(zip([()] if grouping is None else grouping.keys, populations, strict=True))


def stability_table(
    current: Mapping[str, tuple[Grouping | None, list[Population]]],
    earlier: Mapping[str, Mapping[Segment, Population]],
    segments: Sequence[str],
    bins: Mapping[str, int | Array],
    floor: float | None,
    limits: LightLimits,
) -> Table:
    keys: list[Segment] = []
    rows: list[dict[str, Any]] = []
    for name, (grouping, populations) in current.items():
        assert grouping is not None
        with about(f"The characteristic {printable(name)}: "):
            cut = {
                segment: BaselineBins(population, bins.get(name, 10))
                for segment, population in earlier[name].items()
                if population.scored is not None
            }
            own = own_parts(grouping, segments, cut)
            rows += [_row(now, before, floor, limits) for now, before in zip(populations, own, strict=True)]
        keys += [(name, *key) for key in grouping.keys]
        key_names = ["column", *grouping.names]
    return keyed_table(key_names, keys, {name: column_of(row[name] for row in rows) for name in rows[0]})


def _row(now: Population, before: BaselineBins | None, floor: float | None, limits: LightLimits) -> dict[str, Any]:
    shift: dict[str, Any] = _NO_SHIFT
    if before is not None and now.cases:
        psi = psi_of(before, _spelled_as(before.population, now), floor)
        most = max(records(psi.table()), key=lambda row: row["contribution"])
        shift = {
            "psi": psi.value,
            "bin": exact(most["bin"]),
            "baseline_share": most["baseline"],
            "share": most["current"],
        }
    return {
        **shift,
        "missing_share": now.missing_share,
        "baseline_missing_share": math.nan if before is None else before.population.missing_share,
        "reason": "no baseline" if before is None else "" if now.cases else "no rows",
        "light": limits.light("psi", shift["psi"]) or "",
    }


def _spelled_as(baseline: Population, current: Population) -> Population:
    """Each file settles on its own spelling of a text, and a difference in letter case is no shift."""
    if not isinstance(baseline.scored, Mapping) or not isinstance(current.scored, Mapping):
        return current
    spellings = {fold(text): text for text in baseline.scored}
    masses: dict[Any, float] = {}
    for text, mass in current.scored.items():
        key = text if text in baseline.scored else spellings.get(fold(text), text)
        masses[key] = masses.get(key, 0) + mass
    return current._replace(scored=masses)
