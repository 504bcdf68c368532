"""From the settled scans of all the files to SQL that fetches their cells, and from what it fetches to columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from aurocs._base.checks import LIMITS
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import listing
from aurocs._base.types import Array, Flags
from aurocs._files.cells import numbers
from aurocs._files.cells.detection_limits import Ties
from aurocs._files.cells.levels import levels_of, settle_lookalikes
from aurocs._files.cells.missing import MissingValues
from aurocs._files.cells.number_columns import grouped
from aurocs._files.engine import Engine
from aurocs._files.request import DetectionLimits
from aurocs._files.scan import Scan
from aurocs._files.sql import literals
from aurocs._inputs.column import Column, from_codes, from_objects
from aurocs._inputs.sources import Field

_FEW_SPELLINGS = 4
_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)


class _Codes:
    """A column of few values. SQL gives each spelling a code, so that no text is fetched."""

    def __init__(self, field: Field, scans: Sequence[Scan], missing: MissingValues, engine: Engine) -> None:
        self._field = field
        self._assume = scans[0].assume
        self._spellings: Counter[str] = Counter()
        for scan in scans:
            self._spellings.update(scan.spellings[field])
        self._spellings.setdefault("", 0)
        self.no_code = len(self._spellings)  # for a spelling that the scan did not see
        self._enum = None
        if len(self._spellings) > _FEW_SPELLINGS:
            self._enum = engine.new_name()
            engine.rows(f"CREATE TYPE {self._enum} AS ENUM (SELECT unnest([{literals(self._spellings)}]))")
        absent = missing.among(self._spellings, field.kind)
        self._levels = levels_of(field, self._spellings, absent)
        if field.kind == "key":
            self._levels = settle_lookalikes(field.name, self._levels, scans[0].assume)
        self._words = sorted({text.strip() for text in absent if not missing.is_code(text)} - {""})
        self.found = [level for level in dict.fromkeys(self._levels) if level is not None]

    def sql(self, scan: Scan) -> str:
        if self._enum is not None:
            code = f"enum_code(TRY_CAST({scan.texts[self._field]} AS {self._enum}))"
            return f"coalesce({code}, {self.no_code})"
        cases = [
            f"WHEN {scan.has_text(self._field, text)} THEN {code}::UTINYINT"
            for code, text in enumerate(self._spellings)
        ]
        return f"CASE {' '.join(cases)} ELSE {self.no_code}::UTINYINT END"

    def column(self, codes: Array) -> Column:
        # Spellings of one value share a code, and the last code stands for a missing value.
        distinct = {level: code for code, level in enumerate([*self.found, None])}
        recoded = [distinct[level] for level in self._levels]
        if recoded != list(range(len(recoded))):
            codes = np.array(recoded, np.min_scalar_type(len(recoded)))[codes]
        if self.found == [0, 1] and codes.dtype == np.uint8 and codes.max() <= 1:  # the codes are the labels
            return Column(codes.view(np.int8))
        column = from_codes(codes, list(distinct))
        column.assume = self._assume
        if self._words:
            shown = listing(self._words)
            column.advice = Message(f" If {shown} is a real value, name it with ", Keyword("not_missing"), ".")
        return column


class Decoding:
    def __init__(
        self,
        scans: Sequence[Scan],
        fields: Sequence[Field],
        missing: MissingValues,
        engine: Engine,
        shared_limits: Sequence[DetectionLimits],
    ) -> None:
        _require_percentages_in_all(scans)
        self.scans = scans
        self.fields = fields
        self._engine = engine
        self._codes = {field: _Codes(field, scans, missing, engine) for field in fields if field.is_coded}
        self._ties: dict[Field, Ties] = {}
        scores = {field.name: field for field in fields if field.is_score and field.kind == "number"}
        for limits in chain(shared_limits, *(scan.detection_limits() for scan in scans)):
            if score := scores.get(limits.column):
                self._ties.setdefault(score, Ties(score.name)).narrow(limits)

    def values_found(self, field: Field) -> list[Any]:
        return self._codes[field].found

    def query(self, scan: Scan, fields: Sequence[Field]) -> str:
        inner = []
        outer = []
        for place, field in enumerate(fields):
            inner.append(f"{self._cell(scan, field)} AS f{place}")
            if scan.is_guessed(field):  # in two steps, or the cast would be made for each test of it
                inner.append(f"{scan.rows.cell(field.name).text} AS text{place}")
                words = scan.readings[field].missing_words
                outer.append(numbers.guessed(f"text{place}", f"f{place}", words, scan.rows.table.may_have_odd_signs))
            else:
                outer.append(f"f{place}")
        named = ", ".join(f"{cell} AS f{place}" for place, cell in enumerate(outer))
        return f"SELECT {named} FROM (SELECT {', '.join(inner)} FROM {scan.rows.sql})"

    def _cell(self, scan: Scan, field: Field) -> str:
        if field.is_coded:
            return self._codes[field].sql(scan)
        return scan.number(field) if field.kind == "number" else scan.identifier(field)

    def fetch(self, scan: Scan) -> dict[Field, Array]:
        """One file's cells. Thousands of expressions would take minutes to plan, so that many columns are stacked."""
        stacked = scan.readings if len(scan.readings) > LIMITS["scores"] else {}
        arrays = {}
        if single := [field for field in self.fields if field not in stacked]:
            arrays = dict(zip(single, self._fetch_each(scan, single), strict=True))
        for reading, fields in grouped(stacked):
            cells = scan.rows.stacked(scan.sources(reading, fields))
            (values,) = self._engine.arrays(f"SELECT {reading.number('cell')} FROM {cells}")
            arrays |= zip(fields, values.reshape(-1, len(fields)).T.copy(), strict=True)
        return arrays

    def _fetch_each(self, scan: Scan, fields: Sequence[Field]) -> list[Array]:
        floats = {field for field, reading in scan.readings.items() if reading.float_type is not None}
        if scan.is_long and all(field.is_coded or field in floats for field in fields):  # which are never NULL
            return self._engine.streamed(self.query(scan, fields), scan.rows.table.likely_rows())
        return self._engine.arrays(self.query(scan, fields))

    def disproves_guess(self, scan: Scan, arrays: dict[Field, Array]) -> bool:
        """Whether there is a cell of a kind that the first rows did not have."""
        for field, array in arrays.items():
            if field.is_coded and array.max() == self._codes[field].no_code:
                return True
            if scan.is_guessed(field) and _largest_size(array) >= numbers.EXACT_WHOLE_NUMBERS:
                return True
        return False

    def column(self, field: Field, array: Array) -> Column:
        column = self._values(field, array)
        column.label = next(filter(None, (scan.rows.cell(field.name).label for scan in self.scans)), None)
        if any(scan.rows.table.may_hide_merged_cells for scan in self.scans):
            column.advice = Message(column.advice, " If cells are merged, give each row its own value.")
        return column

    def _values(self, field: Field, array: Array) -> Column:
        if field.kind == "identifier":
            return _identifiers(array)
        values = np.asarray(array)
        if field.is_coded:
            return self._codes[field].column(values)
        gaps = _gaps_in(array)
        if values.dtype.kind == "f" and np.isnan(values.min(initial=0)):
            gaps = np.isnan(values) if gaps is None else gaps | np.isnan(values)
        if field in self._ties:
            values = self._ties[field].apply(values, gaps)
        return Column(values if gaps is None else np.where(gaps, values.dtype.type(0), values), gaps)

    def warn_of_ties(self) -> None:
        """Once all the rows have been made columns."""
        for ties in self._ties.values():
            ties.warn()


def _identifiers(texts: Array) -> Column:
    """Whole numbers are ordered as numbers, as in a dataframe, so that a seed draws the same clusters from both."""
    column = from_objects(texts.tolist(), "clusters")
    if not (column.levels and all(map(_WHOLE_NUMBER.fullmatch, column.levels))):
        return column
    return Column(np.array(column.levels, np.int64)[column.values], column.missing)


def _largest_size(values: Array) -> float:
    """NaN is passed over."""
    return float(max(np.fmax.reduce(values), -np.fmin.reduce(values)))


def _gaps_in(array: Array) -> Flags | None:
    """DuckDB gives a masked array where there are nulls."""
    mask: Flags | None = getattr(array, "mask", None)
    return mask if mask is not None and mask.any() else None


def _require_percentages_in_all(scans: Sequence[Scan]) -> None:
    for first, other in pairwise(scan for scan in scans if scan.row_count):
        for field in first.percentages() ^ other.percentages():
            raise InputError(
                f"The column {field.name!r} has % signs in only one of {first.rows.table.name} and "
                f"{other.rows.table.name}. Write all as percentages, or none."
            )
