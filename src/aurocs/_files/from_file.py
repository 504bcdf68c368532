"""A curve straight from a file."""

from collections.abc import Iterable, Mapping
from typing import Any

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._base.atomic import PathLike
from aurocs._base.errors import InputError
from aurocs._base.types import Direction, Missing
from aurocs._files.request import Request, Score
from aurocs._inputs.scores import checked_direction, checked_order


def roc_from_file(
    path: PathLike | Iterable[PathLike],
    *,
    label: str,
    score: str,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: str | None = None,
    counts: str | None = None,
    clusters: str | None = None,
    missing: Missing = "raise",
    name: str | None = None,
    where: Mapping[str, Any] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    not_missing: Iterable[str] = (),
) -> ROC:
    """Build the curve from CSV or TSV (also gzipped), Parquet, Excel or JSON Lines.

    Columns are given by name. Letter case and stray spaces matter neither in names nor in labels.
    Arguments that are not listed here are those of `roc`.

    Parameters
    ----------
    path : path, glob, list of them, or "-" for standard input
    where : mapping of column to a value or a list of values, optional
        Keep only the rows that have one of these values in each of these columns.
    sheet : str, optional
        Needed if several sheets of a workbook have the columns.
    encoding : str, optional
        Needed unless the text is UTF-8, UTF-16 or Windows-1252.
    decimal : {".", ","}, optional
        Needed only where a column could be read either way, as one of values such as ``1,234`` could.
    not_missing : list of str
        Words such as "NA" that are real values in the file's text columns.
    """
    from aurocs._files.engine import open_engine
    from aurocs._files.extract import Extract

    columns = {"label": label, "score": score, "weights": weights, "counts": counts, "clusters": clusters}
    for role, column in columns.items():
        if not isinstance(column, str) and (column is not None or role in ("label", "score")):
            raise InputError(f"{role} is a {type(column).__name__}. Give the name of a column in the file.")
    if not isinstance(where, Mapping | None):
        raise InputError(f"where is {where!r}. Give a mapping, such as {{'term': 36}}.")
    request = Request(
        label=label,
        scores=[Score(score, checked_direction(direction), None if order is None else checked_order(order))],
        positive=positive,
        weights=weights,
        counts=counts,
        clusters=clusters,
        missing=missing,
        where={str(column): _listed(values) for column, values in (where or {}).items()},
        sheet=None if sheet is None else str(sheet),
        encoding=encoding,
        decimal=decimal,
        not_missing=_listed(not_missing),
    )
    with open_engine() as engine:
        sample = Extract(path, request, engine).sample()
    sample.scores[0].name = score if name is None else str(name)
    return curve_of(sample, sample.scores[0])


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
