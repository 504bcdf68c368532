"""A curve as a NumPy archive with no pickle in it. docs/file-format.md describes the entries."""

import json
import zipfile
import zlib
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.atomic import PathLike, expanded, replacing
from aurocs._base.errors import InputError
from aurocs._base.types import Array
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Design
from aurocs._stats.tally.tally import Rows, Side, Tally

FORMAT = "aurocs.roc"
VERSION = 2
_SIDES = ("positive", "negative")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, TypeError, ValueError, RuntimeError)


class Stored(NamedTuple):
    tally: Tally
    name: str | None
    grades: tuple[object, ...] | None
    omitted: Omitted


def write(stored: Stored, path: PathLike) -> None:
    tally = stored.tally
    if tally.scores.dtype == object or tally.scores.itemsize > 8:
        raise InputError("These scores fit no 64-bit type, so they cannot be saved. Replace them by their ranks.")
    if not all(isinstance(grade, str | int | float) for grade in stored.grades or ()):
        raise InputError("Only grades that are text or numbers can be saved. Convert them to text.")
    header: dict[str, Any] = {
        "name": stored.name,
        "grades": stored.grades,
        "omitted": stored.omitted._asdict(),
        "direction": tally.direction,
        "form": tally.form,
        "prevalence": tally.set_prevalence,
        "lost_clusters": tally.lost_clusters,
        "cases": [side.cases for side in tally.sides],
        "units": [side.unit for side in tally.sides],
        "totals": [side.total for side in tally.sides],
    }
    arrays: dict[str, Any] = {"scores": tally.scores, "first_scores": tally.first_scores}
    for name, side in zip(_SIDES, tally.sides, strict=True):
        arrays |= {f"{name}_masses": side.masses, f"{name}_squares": side.squares}
    if rows := tally.rows:
        arrays |= {"row_cells": rows.cells, "row_positive": rows.positive}
        arrays |= {"row_weights": rows.design.weights, "row_counts": rows.design.counts}
    arrays = {name: array for name, array in arrays.items() if array is not None}
    header["arrays"] = list(arrays)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, format=FORMAT, format_version=VERSION, header=json.dumps(header), **arrays)


def read(path: PathLike) -> Stored:
    shown = repr(str(path))
    with expanded(path).open("rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            if "format" not in archive or str(archive["format"]) != FORMAT:
                raise InputError(f"{shown} is not a saved curve. Give a file that ROC.save wrote.")
            if (version := int(archive["format_version"])) > VERSION:
                raise InputError(
                    f"{shown} has format version {version}, and this aurocs reads up to {VERSION}. Upgrade aurocs."
                )
            header = json.loads(str(archive["header"]))
            return _assemble(header, {name: archive[name] for name in header["arrays"]})
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{shown} is damaged, or is not a saved curve ({error}). Save the curve again.") from error


def _assemble(header: dict[str, Any], arrays: dict[str, Array]) -> Stored:
    positives, negatives = (
        Side(arrays[f"{name}_masses"], total, cases, arrays.get(f"{name}_squares"), unit)
        for name, total, cases, unit in zip(_SIDES, header["totals"], header["cases"], header["units"], strict=True)
    )
    rows = None
    if "row_cells" in arrays:
        design = Design(arrays["row_weights"], arrays.get("row_counts"))
        rows = Rows(arrays["row_cells"], arrays["row_positive"], design)
    scores, first_scores = arrays["scores"], arrays.get("first_scores")
    tally = Tally(
        scores,
        positives,
        negatives,
        header["direction"],
        rows,
        first_scores,
        header["form"],
        header["prevalence"],
        lost_clusters=header.get("lost_clusters", False),  # version 1 has no such entry
    )
    grades = None if header["grades"] is None else tuple(header["grades"])
    if not _is_sound(tally, grades):
        raise ValueError("its entries contradict each other")
    return Stored(tally, header["name"], grades, Omitted(**header["omitted"]))


def _is_sound(tally: Tally, grades: tuple[object, ...] | None) -> bool:
    scores, rows = tally.scores, tally.rows
    rising = {"higher": scores[::-1], "lower": scores}[tally.direction]
    per_cell = [tally.first_scores, *(part for side in tally.sides for part in (side.masses, side.squares))]
    return bool(
        scores.ndim == 1
        and scores.dtype.kind in "biuf"
        and (rising[1:] > rising[:-1]).all()
        and tally.form in ("exact", "hull", "bounded")
        and isinstance(tally.lost_clusters, bool)
        and (tally.set_prevalence is None or 0 < tally.set_prevalence < 1)
        and all(part is None or part.shape == scores.shape for part in per_cell)
        and all(_adds_up(side) and side.masses.dtype == tally.positives.masses.dtype for side in tally.sides)
        and (grades is None or 0 <= rising[0] <= rising[-1] < len(grades))
        and (rows is None or 0 <= rows.cells.min() <= rows.cells.max() < scores.size)
    )


def _adds_up(side: Side) -> bool:
    if side.masses.dtype != (np.int64 if side.squares is None else np.float64) or not side.masses.min() >= 0:
        return False
    slack = 0 if side.squares is None else 1e-9 * side.total
    return 0 < side.total < np.inf and abs(side.masses.sum().item() - side.total) <= slack
