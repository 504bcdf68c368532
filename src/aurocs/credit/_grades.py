"""Defaults and PDs by rating grade, and the back-test of a model's PDs by grade and by segment."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.keyed import keyed_table
from aurocs._base.checks import one_of, proportion, within_limit
from aurocs._base.choices import RateMethod
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.results import Named, Result, lazy, plain
from aurocs._base.table import Table, as_html, column_of, records, row_count
from aurocs._base.text import exact, level, rounded
from aurocs._base.threads import in_blocks
from aurocs._base.types import Array, ColumnLike, Direction, Floats, Ints, Labels, Missing, TableLike
from aurocs._draw.chart import Panel, Series
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.column import factorize
from aurocs._inputs.models import ScoreArgument, reusable_order
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.sample import Design, Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.decisions.backtests import jeffreys, jeffreys_limits
from aurocs._stats.decisions.binning import Bins, MassesByValue
from aurocs._stats.tally.build import sum_by_cell, tally_rows
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.differences import holm
from aurocs._stats.uncertainty.rate_intervals import METHODS, proportion_limits
from aurocs.credit._backtests import backtest_grades
from aurocs.credit._pds import MOST_GRADES, PDs, PDsLike, could_be_grades, pd_columns, pds_of_grades

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GradeMethod: TypeAlias = Literal[RateMethod, "jeffreys"]
GradedBy: TypeAlias = Literal["score", "pd", "bands"]


@dataclass(frozen=True, repr=False, eq=False)
class GradeTable(Table):
    """A `Table` with a row for each grade, the safest first.

    Columns: `grade`, `obligors`, `defaults`, `observed_rate` with its limits `low` and `high`, `pd`, the
    Jeffreys test's `p_value`, and `monotone`, which is False where the observed rate is under that of
    the last safer grade with obligors. `adjusted_p_value` allows for the number of grades by Holm's method, and
    is 1 for a grade with no default, whose PD nothing shows to be too low.

    Attributes
    ----------
    portfolio : mapping of str to number
        The columns from `obligors` to `p_value` for all grades together, and the `omitted` rows.
    """

    portfolio: Named[float]
    _confidence_level: float = 0.95

    def to_dict(self) -> dict[str, Any]:
        """Give the table as plain Python values, at full precision.

        Returns
        -------
        dict
            Each column as a list by its name, and under "portfolio" that row as a dict.
        """
        return {**super().to_dict(), "portfolio": self.portfolio.to_dict()}

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw each grade's observed default rate, with its interval, beside its PD.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            By default a new figure is made.

        Returns
        -------
        matplotlib Axes

        Raises
        ------
        InputError
            If `ax` is not an Axes.
        """
        from aurocs._draw.panels import draw_panels

        label = f"Observed, with {level(self._confidence_level)} CI"
        observed = Series(self["observed_rate"], label, (self["low"], self["high"]), shape="points")
        panel = Panel("Default rate", [observed, Series(self["pd"], "PD")], is_share=True)
        return draw_panels([panel], _short_names(self["grade"]), "Grade, from the safest", ax)

    @lazy
    def names(self) -> dict[Hashable, str]:
        # How each grade is written, by its value in the table's records.
        return dict(zip(plain(self["grade"]), _short_names(self["grade"]), strict=True))

    def _summary(self) -> str:
        return "Portfolio: " + ", ".join(f"{name} {rounded(value)}" for name, value in self.portfolio.items())

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._summary()}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self)


def _short_names(grades: Array) -> list[str]:
    """A PD that serves as a grade gets the fewest digits, from three, that tell it from the others."""
    if grades.dtype.kind == "f" and ((grades >= 0) & (grades <= 1)).all():
        for digits in range(3, 17):
            names = [exact(float(f"{grade:.{digits}g}")) for grade in grades.tolist()]
            if len(set(names)) == len(names):
                return names
    return [exact(grade) for grade in grades]


def grade_table(
    labels: ColumnLike,
    grades: ColumnLike,
    *,
    pd: PDsLike | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    counts: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: GradeMethod = "wilson",
) -> GradeTable:
    """Tabulate each grade's defaults, and test its PD against them.

    Parameters
    ----------
    labels, grades : column
        Whether each obligor defaulted, and its rating grade.
    pd : mapping, pandas Series or column, optional
        Each grade's PD, as a mapping or as a Series indexed by grade. Or each obligor's, which is then averaged by
        grade. Without it, the columns `pd` and `p_value` are NaN.
    data, positive, negative, direction, order, counts, missing
        As for `aurocs.roc`, with the grades as the scores.
    confidence_level : float, default 0.95
        Of the observed rates' intervals.
    method : {"wilson", "clopper_pearson", "jeffreys"}, default "wilson"
        For those intervals. The first two describe the rate, and are not the test's. "jeffreys" is: in a grade
        with any default, the PD lies under it exactly when `p_value` is under half of one minus the level.

    Returns
    -------
    GradeTable
        A row for each grade, the safest first, and the `portfolio`'s.

    Raises
    ------
    InputError
        If a grade with obligors has no PD, a PD is not from 0 to 1, or the rows are malformed.

    References
    ----------
    European Central Bank (2019).
    Wilson (1927).
    Clopper and Pearson (1934).
    Brown, Cai and DasGupta (2001).

    Examples
    --------
    >>> table = grade_table([0, 1, 0, 1], ["A", "A", "B", "B"], counts=[98, 2, 90, 10],
    ...                     order=["A", "B"], pd={"A": 0.02, "B": 0.05})
    >>> table["p_value"].round(3).tolist()
    [0.452, 0.018]
    """
    confidence_level = proportion("confidence_level", confidence_level)
    one_of("method", method, (*METHODS, "jeffreys"))
    model = ScoreArgument(grades, direction, reusable_order(order), role="grades")
    options = RowOptions.of_call(locals())
    options = arguments_of(labels, [model], options, pd_columns(pd)).read()
    own = None if pd is None else PDs.of(pd, model, options)
    sample = read_sample(labels, [model], options, [own.column] if own else [])
    pds = sample.others["pd"][0].values if "pd" in sample.others else own and own.scale
    return _tabulate(sample, sample.scores[0], pds, confidence_level, method)


def _tabulate(
    sample: Sample,
    grades: Scores,
    pd: Floats | Mapping[Any, float] | None,
    confidence_level: float,
    method: GradeMethod,
) -> GradeTable:
    """`pd` holds each row's PD, or each grade's. The sample has no weights or clusters."""
    found, codes = _safest_first(grades)
    obligors, defaults = _obligors_and_defaults(sample, codes, found.size)
    if pd is None:
        pds = np.full(found.size, np.nan)
    elif isinstance(pd, Mapping):
        pds = pds_of_grades(pd, found.tolist(), obligors)
    else:
        pds = _mean_pds(sample, codes, pd, obligors)

    test = backtest_grades(obligors, defaults, pds)
    by_grade = _default_rates(obligors, defaults, confidence_level, method)
    columns = {"grade": found, **by_grade, "pd": pds, "p_value": test.p_value}
    columns["monotone"] = _is_monotone(by_grade["observed_rate"])
    columns["adjusted_p_value"] = _adjusted_p_values(defaults, test.p_value)
    overall = _default_rates(obligors.sum(keepdims=True), defaults.sum(keepdims=True), confidence_level, method)
    portfolio = {name: column.item() for name, column in overall.items()}
    portfolio.update(pd=test.portfolio_pd, p_value=test.portfolio_p_value, omitted=sum(sample.omitted))
    return GradeTable(columns, Named(portfolio), confidence_level, _keys=("grade",))


def _obligors_and_defaults(sample: Sample, codes: Ints, size: int) -> tuple[Array, Array]:
    def count(rows: slice) -> Array:
        slots = 2 * codes[rows].astype(np.intp) + sample.positive[rows]
        return sum_by_cell(slots, sample.design.take(rows).cases(slots.size), 2 * size)

    others, defaults = np.sum(in_blocks(count, codes.size), axis=0).reshape(size, 2).T
    return others + defaults, defaults


def _mean_pds(sample: Sample, codes: Ints, pds: Floats, obligors: Array) -> Floats:
    counts = sample.design.counts

    def add_up(rows: slice) -> Array:
        return np.bincount(codes[rows], pds[rows] if counts is None else counts[rows] * pds[rows], obligors.size)

    return divide(np.sum(in_blocks(add_up, codes.size), axis=0), obligors)


def _adjusted_p_values(defaults: Array, p_values: Floats) -> Floats:
    """With a tiny PD and few obligors, the Jeffreys p is small even though nobody defaulted."""
    return np.array(holm(np.where((defaults == 0) & ~np.isnan(p_values), 1.0, p_values).tolist()))


def _safest_first(scores: Scores) -> tuple[Array, Ints]:
    """The grades, and each row's index among them."""
    grades, codes = factorize(scores.values) if scores.grades is None else (column_of(scores.grades), scores.values)
    if grades.dtype.kind == "f":
        grades = grades + 0.0  # so that no grade is called -0
    within_limit("bins", grades.size, "Give rating grades, or use ROC.gains for a continuous score.")
    if scores.direction == "lower":
        return grades[::-1], grades.size - 1 - codes
    return grades, codes


def _default_rates(obligors: Array, defaults: Array, confidence_level: float, method: GradeMethod) -> dict[str, Array]:
    observed = divide(defaults, obligors)
    if method == "jeffreys":
        low, high = jeffreys_limits(obligors, defaults, confidence_level)
    else:
        low, high = np.full((2, obligors.size), np.nan)
        for row in np.flatnonzero(obligors):
            low[row], high[row] = proportion_limits(observed.item(row), obligors.item(row), confidence_level, method)
    return {"obligors": obligors, "defaults": defaults, "observed_rate": observed, "low": low, "high": high}


def _is_monotone(rates: Floats) -> Array:
    """Whether each rate is at least that of the last grade before it that has obligors."""
    flags = np.ones(rates.size, bool)
    held = np.flatnonzero(~np.isnan(rates))
    flags[held[1:]] = np.diff(rates[held]) >= 0
    return flags


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Backtest(Result):
    """A model's PDs against its defaults, by the one-sided Jeffreys test.

    Attributes
    ----------
    pd : str
        The name of the PDs.
    grades : GradeTable
        A row for each grade.
    graded_by : {"score", "pd", "bands"}
        Whether the grades are the score's own, the distinct PDs, or bands of the score.
    ranges : tuple of str
        The scores in each band.
    segments : Table or None
        A row for each segment, with the columns of `grades` from `obligors` to `adjusted_p_value`.
    confidence_level : float
        The level of the default rates' intervals, which are two-sided.
    alpha : float
        The level of the test. A PD lies under its interval exactly when its p-value is under this.
    """

    pd: str
    grades: GradeTable
    graded_by: GradedBy
    ranges: tuple[str, ...]
    segments: Table | None
    confidence_level: float
    alpha: float

    @property
    def is_too_low(self) -> bool:
        """Whether the portfolio's mean PD is shown to be too low."""
        whole = self.grades.portfolio
        return bool(whole["defaults"] > 0 and whole["p_value"] <= self.alpha)

    @property
    def grades_too_low(self) -> list[dict[str, Any]]:
        """The rows of the grades whose PD is shown to be too low, allowing for their number."""
        return self._too_low(self.grades)

    @property
    def segments_too_low(self) -> list[dict[str, Any]]:
        """The same for the segments' mean PDs."""
        return [] if self.segments is None else self._too_low(self.segments)

    @property
    def grades_too_thin(self) -> list[dict[str, Any]]:
        """The rows of the grades with no default, whose p-value is small only because so few are expected."""
        return [row for row in records(self.grades) if not row["defaults"] and row["p_value"] <= self.alpha]

    def _too_low(self, table: Table) -> list[dict[str, Any]]:
        return [row for row in records(table) if row["adjusted_p_value"] <= self.alpha]

    def to_dict(self) -> dict[str, Any]:
        """Give the back-test as plain Python values, at full precision.

        Returns
        -------
        dict
            With the rows of "grades" and "segments" as lists, and the "portfolio".
        """
        ranges = self.ranges or [None] * row_count(self.grades)
        return {
            "pd": self.pd,
            "graded_by": self.graded_by,
            "confidence_level": self.confidence_level,
            "grades": [{**row, "range": scores} for row, scores in zip(records(self.grades), ranges, strict=True)],
            "portfolio": self.grades.portfolio.to_dict(),
            "segments": None if self.segments is None else records(self.segments),
        }

    def __repr__(self) -> str:
        return f"<Backtest of {self.pd}>\n{self.grades!r}"


def obstacle_to_backtest(design: Design) -> str | None:
    unsupported = {"weights": design.weights, "clusters": design.clusters, "censoring": design.follow_up}
    return next((name for name, given in unsupported.items() if given is not None), None)


def backtest(
    sample: Sample,
    scores: Scores,
    curve: ROC | None,
    pds: Floats,
    name: str,
    confidence_level: float,
    bins: int | Array,
) -> Backtest:
    """`curve` is that of these scores, unless the rows have one class."""
    if obstacle := obstacle_to_backtest(sample.design):
        raise InputError(
            Option("pd"),
            f" does not work with {obstacle}, because the Jeffreys test counts independent obligors whose "
            "outcomes are all known. Give one row for each such obligor, or leave out the PDs.",
        )
    # The interval whose lower limit is where the one-sided test starts to reject.
    two_sided = max(round(2 * confidence_level - 1, 12), 0.0)
    tally = tally_rows(sample.positive, scores, sample.design) if curve is None else curve.tally
    grading = _grading(scores, tally, pds, bins)
    return Backtest(
        pd=name,
        grades=_tabulate(sample, grading.grades, pds, two_sided, "jeffreys"),
        graded_by=grading.source,
        ranges=grading.ranges,
        segments=_by_segment(sample, pds, two_sided),
        confidence_level=two_sided,
        alpha=round(1 - confidence_level, 12),
    )


def _by_segment(sample: Sample, pds: Floats, confidence_level: float) -> Table | None:
    grouping = sample.grouping
    if grouping is None:
        return None
    obligors, defaults = _obligors_and_defaults(sample, grouping.codes, grouping.size)
    mean_pds = _mean_pds(sample, grouping.codes, pds, obligors)
    p_values = jeffreys(obligors, defaults, mean_pds)
    columns = _default_rates(obligors, defaults, confidence_level, "jeffreys")
    columns |= {"pd": mean_pds, "p_value": p_values, "adjusted_p_value": _adjusted_p_values(defaults, p_values)}
    return keyed_table(grouping.names, grouping.keys, columns)


class _Grading(NamedTuple):
    grades: Scores
    source: GradedBy
    ranges: tuple[str, ...] = ()  # of the bands, which are numbered from the safest


def is_graded(grades: tuple[Hashable, ...] | None, distinct_scores: int) -> bool:
    return grades is not None or distinct_scores <= MOST_GRADES


def _grading(scores: Scores, tally: Tally, pds: Floats, bins: int | Array) -> _Grading:
    """The score's own grades, or else those that the PDs show, or else bands of the score."""
    if is_graded(scores.grades, tally.scores.size):
        return _Grading(scores, "score")
    if isinstance(bins, int) and could_be_grades(pds) and pds.min() < pds.max():
        return _Grading(Scores(pds, "higher"), "pd")
    safest_first = slice(None) if scores.direction == "higher" else slice(None, None, -1)
    values, obligors = (
        each[::-1][safest_first] for each in (tally.scores, tally.positives.masses + tally.negatives.masses)
    )
    bands = Bins.of(MassesByValue(values, obligors, tally.cases), bins)
    starts = bands.starts(values)
    shown = bands.shown(np.diff(starts, append=values.size))
    # A row's band is the last one whose lowest score it reaches. An empty band has none.
    held = np.flatnonzero(np.diff(starts[shown], append=values.size))
    lowest, places = values[starts[shown][held]], held.astype(np.int32)
    by_block = in_blocks(lambda rows: places[lowest[1:].searchsorted(scores.values[rows], "right")], scores.values.size)
    all_names = bands.names(values)
    ranges = tuple(all_names[band] for band in shown[safest_first])
    numbers = tuple(range(1, shown.size + 1))[safest_first]
    return _Grading(Scores(np.concatenate(by_block), scores.direction, numbers), "bands", ranges)
