"""A curve for each segment, period or fold."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from aurocs._analysis.charts.curve_charts import overlay, refuse_options_lacking
from aurocs._analysis.charts.kinds import OVERLAID_KINDS
from aurocs._analysis.charts.view import View
from aurocs._analysis.curve.build import checked_curve, curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.across_groups import Average, Decomposition
from aurocs._analysis.groups.keyed import keyed_table
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of, proportion, rates_given, within_limit
from aurocs._base.choices import AUCMethod, CurveMetricName, OverlaidKind, ReferenceLines, Scale
from aurocs._base.errors import InputError, UndefinedROCError, warn
from aurocs._base.messages import Option
from aurocs._base.method_words import method_words
from aurocs._base.results import HypothesisTest, Named, Trackable, lazy
from aurocs._base.table import Table, as_html, records
from aurocs._base.text import exact, level, listing
from aurocs._base.types import ColumnLike, ColumnsLike, Direction, Ints, Label, Labels, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.periods import Period
from aurocs._inputs.read import read_sample
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.points import points, tpr_at
from aurocs._stats.streaming import headlines
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.tally.build import rows_of_groups, tally_groups
from aurocs._stats.tally.censoring import concentration
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import segments
from aurocs._stats.uncertainty.auc_inference import reported_method
from aurocs._stats.uncertainty.curve_metrics import curve_metric

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DRAWN = 1000


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Groups(Trackable, Mapping[Any, ROC]):
    """A mapping of each group that has both classes to its `ROC`. With several columns, keys are tuples.

    Attributes
    ----------
    by : tuple of str
        The names of the columns that were grouped by.
    """

    by: tuple[str, ...]
    _group_keys: list[tuple[Any, ...]]
    _tallies: list[Tally]
    _headlines: list[Headline]
    _omitted: list[Omitted]
    _whole: NamedTally  # the pooled curve's name, grades and omitted rows
    _is_pooled: bool  # whether that has the pooled tally too
    _clusters: list[Ints] | None  # if any cluster spans groups, each group's clusters

    @lazy
    def _places(self) -> dict[Any, int]:
        return {key if len(self.by) > 1 else key[0]: place for place, key in enumerate(self._group_keys)}

    @lazy
    def _defined(self) -> dict[Any, int]:
        return {key: place for key, place in self._places.items() if self._tallies[place].has_both_classes}

    def __getitem__(self, key: Any) -> ROC:
        if key not in self._places:
            raise KeyError(f"No group {key!r} among {listing(self._places)}.")
        if key not in self._defined:
            raise KeyError(f"The group {key!r} has {self.undefined[key]}.")
        place = self._defined[key]
        return ROC(replace(self._whole, tally=self._tallies[place], omitted=self._omitted[place]))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._defined)

    def __len__(self) -> int:
        return len(self._defined)

    @lazy
    def undefined(self) -> Named[str]:
        """Each group that has no curve, with the reason."""
        reasons = {key: headlines.reason(self._headlines[place]) for key, place in self._places.items()}
        return Named({key: why for key, why in reasons.items() if why})

    @lazy
    def pooled(self) -> ROC:
        """The curve of all the groups' rows together."""
        if self._is_pooled:
            return ROC(self._whole)
        return ROC(replace(self._whole, tally=merge_tallies(self._tallies)))

    def table(
        self,
        metric: CurveMetricName = "auc",
        *,
        fpr: float | Sequence[float] | None = None,
        tpr: float | Sequence[float] | None = None,
        scale: Scale | None = None,
        confidence_level: float = 0.95,
        method: AUCMethod | None = None,
    ) -> Table:
        """List each group's AUC, or another metric, with its interval.

        Parameters
        ----------
        metric, fpr, tpr, scale, confidence_level
            As for `ROC.interval`.
        method
            For "auc" and "gini", as for `ROC.auc_interval`.

        Returns
        -------
        Table
            Columns: the keys, `positives`, `negatives`, `prevalence`, the metric by its name, `low`, `high`,
            `standard_error`, with "auc" also `gini` and `ks`, the interval's `method`, `reason` and `omitted`. A group
            with one class has NaN, and `reason` says why.
        """
        measure = curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale, method=method)
        confidence_level = proportion("confidence_level", confidence_level)
        columns = headlines.metric_columns(self._tallies, measure, confidence_level, self._headlines)
        return keyed_table(self.by, self._group_keys, columns | {"omitted": np.array(self._omitted).sum(axis=1)})

    def _comparable(self, least: int, purpose: str) -> list[int]:
        if len(self) < least:
            raise UndefinedROCError(f"{purpose} needs {least} or more groups with both classes, and has {len(self)}.")
        if self.undefined:
            lack = "have one class" if self._whole.tally.censoring is None else "have no AUC at the horizon"
            names = [" / ".join(map(exact, key)) if isinstance(key, tuple) else key for key in self.undefined]
            warn(f"{purpose} leaves out the groups that {lack}: {listing(names)}.")
        return list(self._defined.values())

    def average(self, *, fpr: ArrayLike | None = None) -> Average:
        """Give the groups' mean AUC and mean curve, as over the folds of a cross-validation.

        Parameters
        ----------
        fpr : list of float, optional
            The mean curve's rows. By default the multiples of 0.005.

        Returns
        -------
        Average

        Raises
        ------
        UndefinedROCError
            If no group has both classes.

        Warns
        -----
        ROCWarning
            If a group with one class is left out.
        """
        places = self._comparable(1, "The average")
        grid = np.arange(201) / 200 if fpr is None else np.atleast_1d(rates_given("fpr", fpr))
        tallies = [self._tallies[place] for place in places]
        variances = [self._headlines[place].auc_variance for place in places]
        auc, auc_deviation = segments.mean_and_spread(np.array(variance.auc) for variance in variances)
        tpr, tpr_deviation = segments.mean_and_spread(tpr_at(*points(tally), grid) for tally in tallies)
        return Average(
            auc=float(auc),
            standard_deviation=float(auc_deviation),
            groups=len(places),
            _curve=Table({"fpr": grid, "tpr": tpr, "standard_deviation": tpr_deviation}),
            _tallies=tallies,
            _variances=variances,
            _shares_clusters=self._clusters is not None,
        )

    def homogeneity_test(self, *, method: Literal["delong"] | None = None) -> HypothesisTest:
        """Test that every group has the same AUC. The test allows for clusters that span groups.

        Parameters
        ----------
        method : {"delong"}, optional
            By default DeLong's where every group supports it, and elsewhere "score", which takes the score
            interval's variances at the groups' common AUC. "delong" is the first at any size.

        Returns
        -------
        HypothesisTest
            A chi-square test.

        Raises
        ------
        UndefinedROCError
            If fewer than two groups have both classes.

        Warns
        -----
        ROCWarning
            If a group with one class is left out.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988).
        """
        if method is not None:
            one_of("method", method, ("delong",))
        places = self._comparable(2, "The test")
        tallies = [self._tallies[place] for place in places]
        variances = [self._headlines[place].auc_variance for place in places]
        clusters = None
        if self._clusters is not None:
            within_limit("crossed groups", len(places), "Group by a coarser column.")
            clusters = [self._clusters[place] for place in places]
        test = segments.homogeneity_test(tallies, variances, clusters, textbook=method is not None)
        return replace(test, method=reported_method(test.method, self._whole.tally.censoring is not None))

    def decomposition(self) -> Decomposition:
        """Split the pooled AUC into the pairs within a group and those between two.

        Returns
        -------
        Decomposition
        """
        if self._whole.tally.censoring is not None:
            raise InputError(
                "Each group estimates its own censoring, so the groups' pairs do not add up to the pooled AUC. "
                "Use table() and pooled."
            )
        aucs = np.array([headline.auc_variance.auc for headline in self._headlines])
        share, within, between = segments.decompose(self._tallies, aucs, self.pooled.auc)
        return Decomposition(
            auc=self.pooled.auc, within_share=share, within_auc=within, between_auc=between, _tallies=self._tallies
        )

    def plot(
        self,
        kind: OverlaidKind | Literal["auc"] = "roc",
        *,
        ax: "Axes | None" = None,
        log_fpr: bool = False,
        interval: bool = False,
        band: bool = False,
        clip: float | None = None,
        confidence_level: float | None = None,
        method: AUCMethod | None = None,
        grid: bool = True,
        reference_lines: ReferenceLines = "all",
        sizes: bool = False,
        risk_range: Sequence[float] | None = None,
        **style: Any,
    ) -> "Axes":
        """Draw the groups' curves over each other, or their AUCs side by side.

        Parameters
        ----------
        kind : {"roc", "pr", "cap", "lift", "det", "calibration", "net_benefit", "strategy", "auc"}, default "roc"
            "auc" draws each AUC with the interval that `table` gives it.
        confidence_level, method
            For "auc", as for `table`. Otherwise as for `ROC.plot`.
        band : bool, default False
            For "calibration", smooth curves with their bands. For "pr" and "net_benefit", the pointwise limits.
        ax, log_fpr, interval, clip, grid, reference_lines, sizes, risk_range, **style
            As for `ROC.plot`.

        Returns
        -------
        matplotlib Axes

        Raises
        ------
        InputError
            If curves are asked for, and there are none or over 1,000.
        """
        names = [", ".join(map(exact, key)) for key in self._group_keys]
        view = View.of_call(locals())
        if one_of("kind", kind, (*OVERLAID_KINDS, "auc")) == "auc":
            refuse_options_lacking("auc", view)
            if sizes:
                names = [f"{name}, n = {tally.cases:,}" for name, tally in zip(names, self._tallies, strict=True)]
            ax = self._plot_aucs(names, view.level, method, ax, style)
            if not grid:
                ax.grid(False)
            return ax
        if not (interval or band) and (confidence_level is not None or method is not None):
            raise InputError(
                Option("confidence_level"),
                " and ",
                Option("method"),
                f" are for the kind 'auc', or with {kind!r} for ",
                Option("interval"),
                ". Leave them out.",
            )
        if not 0 < len(self) <= _MOST_DRAWN:
            raise InputError(
                f"{len(self):,} groups have a curve, and 1 to {_MOST_DRAWN:,} can be drawn. Use the kind 'auc'."
            )
        curves = [(names[place], self[key].plotted) for key, place in self._defined.items()]
        return overlay(curves, kind, ax, log_fpr, style, view)

    def _plot_aucs(
        self,
        names: list[str],
        confidence_level: float,
        method: AUCMethod | None,
        ax: "Axes | None",
        style: dict[str, Any],
    ) -> "Axes":
        from aurocs._draw.forest import draw_intervals

        table = self.table(confidence_level=confidence_level, method=method)
        used = dict.fromkeys(map(method_words, sorted(set(table["method"]) - {""})))
        legend = " ".join(filter(None, ["AUC with its", level(confidence_level), " or ".join(used), "interval"]))
        return draw_intervals(
            names,
            table["auc"],
            (table["low"], table["high"]),
            x_label=", ".join(self.by),
            legend=legend,
            pooled=self.pooled.auc,
            ax=ax,
            **style,
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the groups as plain Python values, at full precision.

        Returns
        -------
        dict
            The names in `by`, and under "groups" the rows of `table`.
        """
        return {"by": list(self.by), "groups": records(self.table())}

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        """A group with one class has NaN, so that a tracker gets the same names at every step."""
        pooled = self.pooled.to_metrics()
        undefined = dict.fromkeys(pooled, math.nan)
        return [*pooled.items(), *((key, self[key] if key in self._defined else undefined) for key in self._places)]

    def _preview(self) -> tuple[str, Table]:
        """A heading and `table`."""
        heading = f"Groups of {self._whole.label}, with 95% intervals"
        if self._whole.tally.censoring is not None:
            heading += f"; {self._whole.tally.censoring.counts.describe()}"
        if any(self._whole.omitted):
            heading += f"; {self._whole.omitted.describe()}"
        return heading, self.table()

    def __hash__(self) -> int:
        return hash(tuple(self._headlines[place].auc_variance.auc for place in self._defined.values()))

    def __repr__(self) -> str:
        heading, table = self._preview()
        return f"{heading}\n{table!r}"

    def _repr_html_(self) -> str:
        return as_html(*self._preview())


def roc_by_group(
    labels: ColumnLike | Censored,
    scores: ColumnLike,
    *,
    by: ColumnsLike,
    period: Period | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    ignore: Label | None = None,
    flatten: bool = False,
    name: str | None = None,
) -> Groups:
    """Build a curve for each segment, period or fold.

    Parameters
    ----------
    labels, scores : list, array, series or tensor of shape (n,)
        Each case's true class, and its score.
    by : column, or list or mapping of columns
        What to group by. A missing key follows `missing`.
    period : {"month", "quarter", "year"}, optional
        Group the dates in `by` into these. They may be text, such as "31/03/2024", "Mar-24" or "2024Q1". With or
        without `period`, such groups come in calendar order.
    data, positive, negative, direction, order, weights, counts, clusters, missing, ignore, flatten, name
        As for `roc`.

    Returns
    -------
    Groups
        A group with one class has no curve, and is listed in `undefined`.

    Raises
    ------
    UndefinedROCError
        If all the rows together hold only one class.
    InputError
        If there are over 100,000 groups, or for any input that `roc` calls malformed.

    Warns
    -----
    ROCWarning
        If the score ranks backwards.

    Examples
    --------
    >>> groups = roc_by_group([0, 1, 0, 1, 1], [1, 2, 4, 3, 5], by=["a", "a", "b", "b", "c"])
    >>> groups["a"].auc, groups["b"].auc, groups.undefined
    (1.0, 0.0, {'c': 'no negatives'})
    """
    if by is None:
        raise InputError(Option("by"), " is None. Name the column to group by, or use roc().")
    options = RowOptions.of_call(locals())
    sample = read_sample(labels, [ScoreArgument(scores, direction, order, name)], options, allow_censored=True)
    return groups_of(sample, sample.scores[0])


class GroupTallies(NamedTuple):
    tallies: list[Tally]
    headlines: list[Headline]

    @classmethod
    def of(cls, sample: Sample, scores: Scores) -> "GroupTallies":
        assert sample.grouping is not None
        tallies = tally_groups(sample.positive, scores, sample.design, sample.grouping.codes, sample.grouping.size)
        return cls(tallies, [headlines.summarise(tally) for tally in tallies])


def groups_of(sample: Sample, scores: Scores, parts: GroupTallies | None = None, pooled: ROC | None = None) -> Groups:
    """A caller that has the groups' tallies, or the curve of all the rows, gives them."""
    grouping = sample.grouping
    assert grouping is not None
    sample.require_both_classes()
    count = len(grouping.keys)
    tallies, by_group = parts or GroupTallies.of(sample, scores)
    _warn_if_concentrated(tallies, grouping.keys)
    clusters = sample.design.clusters
    if pooled is None and (clusters is not None or sample.design.follow_up is not None):
        pooled = curve_of(sample, scores)
    whole = NamedTally(tallies[0], scores.name, scores.grades, sample.omitted) if pooled is None else pooled.named
    groups = Groups(
        by=tuple(grouping.names),
        _group_keys=grouping.keys,
        _tallies=tallies,
        _headlines=by_group,
        _omitted=grouping.omitted or [Omitted()] * count,
        _whole=whole,
        _is_pooled=pooled is not None,
        _clusters=None if clusters is None else _shared_clusters(clusters, grouping.codes, count),
    )
    # Pooling costs as much again, so the direction is checked only where most groups cast doubt on it.
    backwards = sum(headline.auc_variance.auc < 0.5 for headline in by_group)
    if pooled is None and 2 * backwards > len(groups):
        checked_curve(groups.pooled.named)
    return groups


def _warn_if_concentrated(tallies: list[Tally], keys: list[tuple[Hashable, ...]]) -> None:
    """Once, for the first group that earns it."""
    for tally, key in zip(tallies, keys, strict=True):
        if tally.censoring is not None and tally.has_both_classes and (caution := concentration(tally.censoring)):
            warn(f"In the group {', '.join(map(exact, key))}: ", caution)
            return


def _shared_clusters(clusters: Ints, codes: Ints, count: int) -> list[Ints] | None:
    """Each group's clusters, if any cluster spans groups."""
    by_group = [np.unique(clusters[rows]) for rows in rows_of_groups(codes, count)]
    if sum(map(len, by_group)) > clusters.max() + 1:
        return by_group
    return None
