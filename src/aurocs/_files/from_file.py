"""A curve straight from a file."""

from collections.abc import Iterable, Mapping
from typing import Any, overload

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import Groups, groups_of
from aurocs._base.atomic import PathLike
from aurocs._base.errors import InputError
from aurocs._base.types import Direction, Missing
from aurocs._files.conditions import as_list, parse_where
from aurocs._files.request import DecimalMark, Period, Request, Score
from aurocs._inputs.follow_up import Controls
from aurocs._inputs.scores import checked_direction, checked_order


@overload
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
    where: Mapping[str, Any] | Iterable[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: DecimalMark | None = None,
    not_missing: Iterable[str] = (),
    negative: Any = None,
    missing_values: Any = (),
    detection_limits: bool = False,
    delimiter: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    competing: Any = None,
    controls: Controls | None = None,
    by: None = None,
    period: None = None,
) -> ROC: ...
@overload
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
    where: Mapping[str, Any] | Iterable[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: DecimalMark | None = None,
    not_missing: Iterable[str] = (),
    negative: Any = None,
    missing_values: Any = (),
    detection_limits: bool = False,
    delimiter: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    competing: Any = None,
    controls: Controls | None = None,
    by: str | Iterable[str],
    period: Period | None = None,
) -> Groups: ...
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
    where: Mapping[str, Any] | Iterable[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: DecimalMark | None = None,
    not_missing: Iterable[str] = (),
    negative: Any = None,
    missing_values: Any = (),
    detection_limits: bool = False,
    delimiter: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    competing: Any = None,
    controls: Controls | None = None,
    by: str | Iterable[str] | None = None,
    period: Period | None = None,
) -> ROC | Groups:
    """Build the curve from a file: CSV or other text, Parquet, Arrow, a workbook, JSON, SPSS, Stata or SAS.

    The content decides the format, not the name, and the file may be packed with gzip, bz2, xz or zip. Letter case
    and stray spaces matter neither in the names of columns nor in labels.

    Parameters
    ----------
    path : path, folder, glob, list of them, or "-" for standard input
        The rows of several files are pooled. A folder such as ``term=36`` gives its files that column.
    label, score : str
        The names of the columns of true classes and of scores.
    positive, negative : a label or a list of labels, optional
        Those of the event, and those of its absence. With more than two labels, every one must be named. With two,
        one name is enough, and none is needed for 0 and 1. In SPSS, Stata and SAS, a code or its label will do.
    direction, order, missing, name
        As for `roc`.
    weights, counts, clusters : str, optional
        The names of columns, which mean what they do for `roc`.
    where : mapping of column to a value or a list of values, or a list of texts, optional
        Keep only the rows that have one of these values in each of these columns. A name may end in a comparison
        of numbers or dates, as in ``{"term": 36, "age>=": 45}``, and all of those must hold. The same as text is
        ``["term=36", "age>=45"]``.
    sheet : str, optional
        Needed if several sheets of a workbook have the columns.
    encoding : str, optional
        Needed unless the text is UTF-8, UTF-16 or Windows-1252.
    decimal : {".", ","}, optional
        Needed only where a column could be read either way, as one of values such as ``1,234`` could.
    not_missing : list of str, optional
        Words such as "NA" that are real values in the file's text columns.
    missing_values : a value or a list of values, optional
        Codes such as 999 that mean missing, in every column that is used.
    detection_limits : bool, default False
        Read scores such as ``<5`` and ``>100``. All values under the highest lower limit then tie, as do all over
        the lowest upper limit.
    delimiter : str, optional
        Needed unless it is a comma, a semicolon, a tab, a bar or spaces.
    time : str, optional
        The name of a column of times. The outcome is then censored: `label` says what ended each row's follow-up,
        `positive` names the event, and `negative` the labels of censoring, if there are several.
    horizon, competing, controls
        With `time`, as for `Censored`.
    by : str or list of str, optional
        The names of columns. Each of their groups gets a curve, as with `roc_by_group`.
    period : {"month", "quarter", "year"}, optional
        Group a date column of `by` into these.

    Returns
    -------
    ROC or Groups
        What `roc` gives for the same rows, or with `by` what `roc_by_group` gives.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If a file cannot be read, or can be read in two ways. The message gives the row, the column and the fix.

    Warns
    -----
    ROCWarning
        If the reading rests on a guess, such as of the encoding; if rows may have been counted, left out or grouped
        by mistake; if detection limits tie some values; or if the AUC's whole interval is under one half.

    Examples
    --------
    >>> loans = "examples/data/lending_club.csv"
    >>> roc_from_file(loans, label="status", score="int_rate", positive="bad")
    <ROC of int_rate, higher is positive: AUC 0.7420, 517 positives, 9,340 negatives>
    >>> roc_from_file(loans, label="status", score="int_rate", negative="good", where={"annual_inc>=": 50_000})
    <ROC of int_rate, higher is positive: AUC 0.7450, 384 positives, 7,041 negatives>
    """
    from aurocs._files.engine import open_engine
    from aurocs._files.extract import Extract

    keys = _listed(by)
    optional = {"weights": weights, "counts": counts, "clusters": clusters, "time": time}
    named = [("label", label), ("score", score), *(("by", key) for key in keys)]
    for role, column in [*named, *(item for item in optional.items() if item[1] is not None)]:
        if not isinstance(column, str):
            raise InputError(f"{role} is a {type(column).__name__}. Give the name of a column in the file.")
    if by is not None and not keys:
        raise InputError("by is empty. Name at least one column.")
    if not isinstance(detection_limits, bool):
        raise InputError(
            f"detection_limits is {detection_limits!r}. Give True, and the limits are read from the cells."
        )
    request = Request(
        label=label,
        scores=[Score(score, checked_direction(direction), None if order is None else checked_order(order))],
        positive=_listed(positive),
        negative=_listed(negative),
        time=time,
        horizon=horizon,
        competing=_listed(competing),
        controls=controls,
        weights=weights,
        counts=counts,
        clusters=clusters,
        by=keys,
        period=period,
        missing=missing,
        where=parse_where(where),
        sheet=None if sheet is None else str(sheet),
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        not_missing=_listed(not_missing),
        missing_values=_listed(missing_values),
        detection_limits=detection_limits,
    )
    with open_engine() as engine:
        sample = Extract(path, request, engine).sample()
    (scores,) = sample.scores
    scores.name = score if name is None else str(name)
    return groups_of(sample, scores) if keys else curve_of(sample, scores)


def _listed(values: Any) -> list[Any]:
    return [] if values is None else as_list(values)
