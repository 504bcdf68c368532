"""A curve straight from a file."""

from collections.abc import Iterable, Mapping
from typing import Any

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._base.atomic import PathLike
from aurocs._base.errors import InputError
from aurocs._base.types import Direction, Missing
from aurocs._files.request import DecimalMark, Request, Score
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
    decimal: DecimalMark | None = None,
    not_missing: Iterable[str] = (),
) -> ROC:
    """Build the curve from CSV or TSV (also gzipped), Parquet, Excel or JSON Lines.

    The content decides the format, not the name. Letter case and stray spaces matter neither in names nor in labels.

    Parameters
    ----------
    path : path, glob, list of them, or "-" for standard input
        The rows of several files are pooled.
    label, score : str
        The names of the columns of true classes and of scores.
    weights, counts, clusters : str, optional
        The names of columns, which mean what they do for `roc`.
    positive, direction, order, missing, name
        As for `roc`.
    where : mapping of column to a value or a list of values, optional
        Keep only the rows that have one of these values in each of these columns.
    sheet : str, optional
        Needed if several sheets of a workbook have the columns.
    encoding : str, optional
        Needed unless the text is UTF-8, UTF-16 or Windows-1252.
    decimal : {".", ","}, optional
        Needed only where a column could be read either way, as one of values such as ``1,234`` could.
    not_missing : list of str, optional
        Words such as "NA" that are real values in the file's text columns.

    Returns
    -------
    ROC
        The curve that `roc` gives for the same rows.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If a file cannot be read, or can be read in two ways. The message gives the row, the column and the fix.

    Warns
    -----
    ROCWarning
        If rows may have been left out by mistake, or the AUC's whole interval is under one half.

    Examples
    --------
    >>> roc_from_file("examples/data/lending_club.csv", label="status", score="int_rate", positive="bad")
    <ROC of int_rate, higher is positive: AUC 0.7420, 517 positives, 9,340 negatives>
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
