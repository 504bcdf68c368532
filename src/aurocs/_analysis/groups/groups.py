"""A curve for each segment, period or fold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.curve.build import checked_curve, curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.across_groups import Average, Decomposition
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of, proportion, rates_given, within_limit
from aurocs._base.errors import InputError, UndefinedROCError, warn
from aurocs._base.messages import Option
from aurocs._base.results import HypothesisTest, Named, Result, lazy
from aurocs._base.table import Table, as_html, column_of, records
from aurocs._base.text import exact, level, listing
from aurocs._base.types import ColumnLike, Direction, Ints, Missing
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.sample import Sample, read_sample
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.points import points, tpr_at
from aurocs._stats.streaming import headlines
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.tally.build import rows_of_groups, tally_groups
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import segments
from aurocs._stats.uncertainty.auc_inference import checked_method
from aurocs._stats.uncertainty.differences import independent_equality_test

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DRAWN = 1000


def keyed_table(names: list[str], keys: list[tuple[Any, ...]], columns: dict[str, Any]) -> Table:
    """Key columns, then the others. A key that has another column's name gets the suffix "_group"."""
    by_name = {}
    for index, name in enumerate(names):
        while name in columns or name in by_name:
            name += "_group"
        by_name[name] = column_of(key[index] for key in keys)
    return Table(by_name | columns)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Groups(Result, Mapping[Any, ROC]):
    """A mapping of each group that has both classes to its `ROC`. With several columns, keys are tuples.

    Attributes
    ----------
    by : tuple of str
        The names of the columns that were grouped by.
    """

    by: tuple[str, ...]
    _keys: list[tuple[Any, ...]]
    _tallies: list[Tally]
    _headlines: list[Headline]
    _omitted: list[Omitted]
    _whole: NamedTally  # the pooled curve's name, grades and omitted rows; under clusters its tally too
    _clusters: list[Ints] | None  # if any cluster spans groups, each group's clusters

    @lazy
    def _places(self) -> dict[Any, int]:
        return {key if len(self.by) > 1 else key[0]: place for place, key in enumerate(self._keys)}

    @lazy
    def _defined(self) -> dict[Any, int]:
        return {key: place for key, place in self._places.items() if self._tallies[place].has_both_classes}

    def __getitem__(self, key: Any) -> ROC:
        if key not in self._defined:
            why = self.undefined.get(key)
            raise KeyError(
                f"The group {key!r} has {why}." if why else f"No group {key!r} among {listing(self._places)}."
            )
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
        if self._whole.tally.clusters is not None:
            return ROC(self._whole)
        return ROC(replace(self._whole, tally=merge_tallies(self._tallies)))

    def table(self, *, confidence_level: float = 0.95, method: str | None = None) -> Table:
        """A row for each group, with NaN where it has one class. The options are those of `auc_interval`.

        Columns: the keys, `positives`, `negatives`, `prevalence`, `auc`, `low`, `high`, `standard_error`,
        `gini`, `ks`, `small_sample` (too small for DeLong's interval), `reason` (for NaN) and `omitted`.
        """
        columns = headlines.columns(self._headlines, proportion("confidence_level", confidence_level), method, "groups")
        return keyed_table(list(self.by), self._keys, columns | {"omitted": np.array(self._omitted).sum(axis=1)})

    def _comparable(self, least: int, purpose: str) -> list[int]:
        if len(self) < least:
            raise UndefinedROCError(f"{purpose} needs {least} or more groups with both classes, and has {len(self)}.")
        if self.undefined:
            warn(f"{purpose} leaves out the groups that have one class: {listing(self.undefined)}.")
        return list(self._defined.values())

    def average(self, *, fpr: Any = None) -> Average:
        """The mean AUC and the mean curve, with their spread. `fpr` gives the curve's rows."""
        places = self._comparable(1, "The average")
        grid = np.arange(201) / 200 if fpr is None else np.atleast_1d(rates_given("fpr", fpr))
        aucs = [np.array(self._headlines[place].auc_variance.auc) for place in places]
        auc, auc_spread = segments.mean_and_spread(aucs)
        tpr, spread = segments.mean_and_spread(tpr_at(*points(self._tallies[place]), grid) for place in places)
        curve = Table({"fpr": grid, "tpr": tpr, "standard_deviation": spread})
        return Average(auc=float(auc), standard_deviation=float(auc_spread), groups=len(places), _curve=curve)

    def homogeneity_test(self) -> HypothesisTest:
        """The chi-square test that every group has the same AUC. It allows for clusters that span groups."""
        places = self._comparable(2, "The test")
        samples = [self._headlines[place].auc_variance for place in places]
        if self._clusters is None:
            test = independent_equality_test(samples)
        else:
            within_limit("crossed groups", len(places), "Group by a coarser column.")
            tallies, clusters = [self._tallies[at] for at in places], [self._clusters[at] for at in places]
            test = segments.linked_equality_test(tallies, samples, clusters)
        if test.p_value >= 0 and (small := sum(sample.is_small for sample in samples)):
            warn(f"{small:,} of {len(samples):,} groups are small, so the test of equal AUCs rejects too often.")
        return test

    def decomposition(self) -> Decomposition:
        """Split the pooled AUC into the pairs within a group and those between two."""
        aucs = np.array([summary.auc_variance.auc for summary in self._headlines])
        share, within, between = segments.decompose(self._tallies, aucs, self.pooled.auc)
        return Decomposition(
            auc=self.pooled.auc, within_share=share, within_auc=within, between_auc=between, _tallies=self._tallies
        )

    def plot(self, kind: str = "roc", *, ax: "Axes | None" = None, log_fpr: bool = False, **style: Any) -> "Axes":
        """Draw the groups' curves over each other, or with the kind "auc" each AUC with its 95% interval.

        The other kinds are those of `Comparison.plot`. If any group is small, the intervals are "score".
        """
        from aurocs._analysis.charts.curve_charts import OVERLAID_KINDS, overlay
        from aurocs._draw.intervals import draw_intervals

        names = [", ".join(map(exact, key)) for key in self._keys]
        if one_of("kind", kind, (*OVERLAID_KINDS, "auc")) != "auc":
            if not 0 < len(self) <= _MOST_DRAWN:
                raise InputError(
                    f"{len(self):,} groups have a curve, and 1 to {_MOST_DRAWN:,} can be drawn. Use the kind 'auc'."
                )
            return overlay(
                [(names[place], self[key]) for key, place in self._defined.items()], kind, ax, log_fpr, style
            )
        if log_fpr:
            raise InputError(Option("log_fpr"), " is for the kind 'roc', not 'auc'. Leave it out.")
        method = checked_method(self._safe_method)
        table = headlines.columns(self._headlines, 0.95, method, "groups")
        legend = f"AUC with its {level(0.95)} {'DeLong' if method == 'delong' else method} interval"
        limits, title = (table["low"], table["high"]), ", ".join(self.by)
        return draw_intervals(
            names, table["auc"], limits, x_label=title, legend=legend, pooled=self.pooled.auc, ax=ax, **style
        )

    @property
    def _safe_method(self) -> str | None:
        return (
            "score" if any(self._headlines[place].auc_variance.is_small for place in self._defined.values()) else None
        )

    def to_dict(self) -> dict[str, Any]:
        """The names in `by`, and under "groups" the rows of `table`."""
        return {"by": list(self.by), "groups": records(self.table())}

    def _preview(self) -> Table:
        return self.table(method=self._safe_method)

    def _summary(self) -> str:
        intervals = f"95% {checked_method(self._safe_method)} intervals"
        omitted = f"; {self._whole.omitted.describe()}" * any(self._whole.omitted)
        return f"Groups of {self._whole.label}, with {intervals}{omitted}"

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self._preview()!r}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self._preview())


def roc_by_group(
    labels: ColumnLike,
    scores: ColumnLike,
    *,
    by: Any,
    data: Any = None,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
    name: str | None = None,
) -> Groups:
    """Build a curve for each segment, period or fold.

    `by` is a column, or a list or a mapping of columns. A missing key follows `missing`. The other
    arguments are those of `roc`.

    Examples
    --------
    >>> groups = roc_by_group([0, 1, 0, 1, 1], [1, 2, 4, 3, 5], by=["a", "a", "b", "b", "c"])
    >>> groups["a"].auc, groups["b"].auc, groups.undefined
    (1.0, 0.0, {'c': 'no negatives'})
    """
    if by is None:
        raise InputError(Option("by"), " is None. Name the column to group by, or use roc().")
    design = {"weights": weights, "counts": counts, "clusters": clusters}
    model = ScoreArgument(scores, direction, order, name)
    sample = read_sample(labels, [model], data=data, positive=positive, by=by, missing=missing, **design)
    return groups_of(sample, sample.scores[0])


def groups_of(sample: Sample, scores: Scores) -> Groups:
    grouping, clusters = sample.grouping, sample.design.clusters
    assert grouping is not None
    sample.require_both_classes()
    count = len(grouping.keys)
    tallies = tally_groups(sample.positive, scores, sample.design, grouping.codes, count)
    whole, shared = NamedTally(tallies[0], scores.name, scores.grades, sample.omitted), None
    if clusters is not None:
        whole = curve_of(sample, scores)._named
        shared = [np.unique(clusters[rows]) for rows in rows_of_groups(grouping.codes, count)]
    groups = Groups(
        by=tuple(grouping.names),
        _keys=grouping.keys,
        _tallies=tallies,
        _headlines=[headlines.summarise(tally) for tally in tallies],
        _omitted=grouping.omitted or [Omitted()] * count,
        _whole=whole,
        _clusters=shared if shared and clusters is not None and sum(map(len, shared)) > clusters.max() + 1 else None,
    )
    # Pooling costs as much again, so the direction is checked only where most groups cast doubt on it.
    if clusters is None and 2 * sum(summary.auc_variance.auc < 0.5 for summary in groups._headlines) > len(groups):
        checked_curve(groups.pooled._named)
    return groups


def has_small_groups(groups: Groups) -> bool:
    """Whether any group that has a curve is too small for DeLong's interval."""
    return groups._safe_method is not None  # noqa: SLF001
