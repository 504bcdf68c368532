"""A model's volume, defaults, ranking and stability, period by period."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from aurocs._analysis.groups.keyed import key_names
from aurocs._base import progress
from aurocs._base.checks import checked_floor, number, proportion
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError, about_score, warn
from aurocs._base.messages import ADVICE, Keyword, Option, Phrase
from aurocs._base.results import plain
from aurocs._base.table import Table, column_of
from aurocs._base.text import listing
from aurocs._base.threads import parallel_map
from aurocs._base.types import Array, ColumnLike, ColumnsLike, Direction, Labels, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.calls import as_call, fingerprint_of_values
from aurocs._inputs.keys import Grouping, in_order
from aurocs._inputs.models import ScoreArgument, one_or_more_models, per_score
from aurocs._inputs.periods import Period
from aurocs._inputs.read import arguments_of
from aurocs._inputs.renaming import distinct_labels
from aurocs._inputs.scores import Scores
from aurocs._inputs.sources import Fingerprint, Provenance, provenance_of, variable_labels
from aurocs._stats.uncertainty.auc_inference import check_method
from aurocs.credit import _characteristics as inputs
from aurocs.credit._baseline import (
    Baseline,
    BaselineLike,
    baseline_options,
    earlier_curves,
    on_baselines_scale,
    opened_baseline,
    read_beside,
    reading_baseline,
    refuse_baseline_weights,
    require_one_scale,
    whole_curve,
)
from aurocs.credit._binned import BinsLike, checked_bins
from aurocs.credit._cohorts import read_cohorts
from aurocs.credit._limits import FailingLight, LightLimits, LimitsLike, check_fail_on, gate_of, not_applied
from aurocs.credit._measures import Standing, Yardstick, measures, with_lights
from aurocs.credit._monitoring_table import MonitoredModel, Monitoring
from aurocs.credit._pds import PDs, PDsLike, pd_columns, pds_by_score
from aurocs.credit._segments import Segment, baselines_of_curves, baselines_of_rows, own_parts


def monitor(
    labels: ColumnLike | None,
    scores: ColumnsLike,
    *,
    by: ColumnsLike,
    period: Period | None = None,
    baseline: BaselineLike,
    pd: PDsLike | Mapping[Any, PDsLike] | None = None,
    characteristics: str | Sequence[str] | None = None,
    limits: LimitsLike | None = None,
    fail_on: FailingLight | None = None,
    title: str | None = None,
    initial_auc: float | Mapping[Any, float] | None = None,
    bins: BinsLike | Mapping[Any, BinsLike] = 10,
    floor: float | None = None,
    baseline_weights: str | None = None,
    baseline_unweighted: bool = False,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] | None = None,
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    obligors: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: AUCMethod | None = None,
) -> Monitoring:
    """Follow a model from period to period, against its baseline and your own limits.

    Parameters
    ----------
    labels : column or None
        Whether each obligor defaulted. Leave it missing in the periods whose outcomes are not in yet, or give
        None if none are. Those periods still get their volume, mean PD and PSI.
    scores : column, or several
        The model's scores or grades, or several models' as for `aurocs.compare`. Each is judged on its own rows.
    by : column, or list or mapping of columns
        Each row's period, and after it any columns of segments. Periods are listed in sorted order. A segment is
        held against its own rows of the baseline.
    period : {"month", "quarter", "year"}, optional
        Group the dates in `by` into these. That column is then the period, wherever it stands.
    baseline : table, ROC, Groups, path or mapping
        The development sample: a table with the same columns, such as `aurocs.read` gives, its curve, or the path
        of a saved curve. For segments, give the table or the result of `aurocs.roc_by_group`. For several scores, give
        the table or a curve for each by name.
    pd : column, mapping or pandas Series, optional
        Each row's PD, or where the scores are grades each grade's. With several scores, as for `aurocs.report`.
    characteristics : name or list of names, optional
        Columns of numbers or of text, in `data` and in the baseline's table. Each gets its PSI and its share of
        missing values in each period. Those are a bin, whatever `missing` says, and the limit on `psi` applies.
    limits : mapping or path, optional
        For each limited column its "amber" and "red" values, as in ``{"psi": {"amber": 0.1, "red": 0.25}}``, or a
        TOML file of the same. A value that reaches a limit gets its light. Higher is worse for `defaults`,
        `default_rate`, `pd`, `gini_drop` and `psi`, and lower for the other numbers.
    fail_on : {"amber", "red"}, optional
        The result's `gate` fails if any period or characteristic has this light, or a worse one.
    title : str, optional
        The document's. By default it names the scores.
    initial_auc : float or mapping, optional
        The AUC in the first or the named model's documentation, to test against in place of the baseline's.
    bins, floor
        As for `psi`. `bins` may be a mapping by the name of a score or a characteristic. Edges that name nothing
        are the scores' only.
    baseline_weights : str, optional
        The column of weights in a baseline's table, if it is not that of `weights`.
    baseline_unweighted : bool, default False
        Whether a baseline's table lacks the column of `weights`, or without those, that of `counts`.
    data, positive, negative
        As for `aurocs.roc`.
    direction, order : optional
        As for `aurocs.compare`. By default they are those of the baseline's curve, or else of `aurocs.roc`.
    weights, counts, clusters
        As for `aurocs.roc`.
    obligors : column, optional
        As for `aurocs.report`, for a table with a row for each grade in each period.
    missing : {"raise", "omit", "complete"}, default "raise"
        As for `aurocs.roc`. With "omit", missing scores are one more bin of the PSI, and with "complete" a row that
        lacks any score is left out for all. Either also allows a period in
        which only some labels are missing: its volume and PSI then count all its rows, and the other columns those
        that have an outcome.
    confidence_level, method
        As for `aurocs.ROC.auc_interval`.

    Returns
    -------
    Monitoring
        A `Table` with a row for each period, which can `plot` its trends.

    Raises
    ------
    InputError
        If the rows or the limits are malformed, or the scores are not on the baseline's scale. Also if there are
        segments and only the whole portfolio's curve or `initial_auc` to hold them against.

    Warns
    -----
    ROCWarning
        If a limit has no column to apply to, or rows are omitted for a missing period.

    References
    ----------
    European Central Bank (2019).

    Examples
    --------
    >>> from aurocs import roc_from_counts
    >>> developed = roc_from_counts([1, 2], positives=[20, 80], negatives=[580, 320])
    >>> book = {"year": [2024] * 4 + [2025] * 2, "grade": [1, 1, 2, 2, 1, 2],
    ...         "bad": [0, 1, 0, 1, None, None], "loans": [530, 20, 380, 70, 380, 620]}
    >>> table = monitor("bad", "grade", by="year", data=book, counts="loans", baseline=developed,
    ...                 pd={1: 0.03, 2: 0.2}, limits={"psi": {"amber": 0.1, "red": 0.25}})
    >>> table["auc"].round(3).tolist(), table["psi"].round(3).tolist(), table["light"].tolist()
    ([0.68, nan], [0.01, 0.197], ['green', 'amber'])
    """
    call = as_call(monitor, locals(), "aurocs.credit")
    if by is None:
        raise InputError(Option("by"), " is None. Name the column of periods.")
    if baseline is None:
        raise InputError(Option("baseline"), " is None. Give the development sample, or its curve.")
    check_method(method)
    level = proportion("confidence_level", confidence_level)
    floor = checked_floor(floor)
    own_limits = LightLimits.checked(limits)
    models = one_or_more_models(scores, data, direction or "higher", order)
    names = [model.label for model in models]
    initial_aucs = per_score("initial_auc", initial_auc, names, bare="first")
    check_fail_on(fail_on, own_limits)
    followed = inputs.checked_characteristics(characteristics)
    input_columns = [inputs.as_column(name) for name in followed]
    own_bins = _bins_by_name(bins, names, followed)
    baseline, baseline_provenance = opened_baseline(baseline)
    curves = earlier_curves(baseline, names)
    if followed and curves is not None:
        raise InputError(Option("characteristics"), " are not in a curve. Give the baseline's rows.")
    if curves is not None:
        if lacking := [name for name in names if name not in curves]:
            raise InputError(f"The baseline has no curve for {listing(lacking)}. Give one for each score, or its rows.")
        models = [
            on_baselines_scale(model, whole_curve(curves[model.label]), has_direction=direction is not None)
            for model in models
        ]
    options = RowOptions.of_call(locals()).among(models)
    current = arguments_of(labels, models, options, [*pd_columns(pd), *input_columns])
    earlier = None
    if curves is None:
        earlier = baseline_options(current, baseline, baseline_weights, baseline_unweighted)
        earlier.clusters = None  # only its AUC counts, and not that AUC's variance
    else:
        refuse_baseline_weights(baseline_weights, baseline_unweighted)
    options = read_beside(current, baseline)
    pds = pds_by_score(pd, models, options)
    if not pds and (idle := [column for column in ("pd", "jeffreys_p_value") if column in own_limits.by_column]):
        warn(f"{not_applied(idle)}, because there are no PDs.", ADVICE, " Give ", Keyword("pd"), ".")

    by_score = []
    for model in progress.through("Analysing the periods", models):
        with about_score(model.label, len(models)):
            by_score.append(_read_periods(labels, model, pds.get(model.label), options))
    populations = {
        name: inputs.populations_of(name, options)
        for name in progress.through("Counting the characteristics", followed)
    }
    provenance = provenance_of(options.data)
    files = list(provenance.inputs) if provenance else []
    if provenance is None:
        files.append(fingerprint_of_values("the rows used", ([each.fingerprint for each in by_score], populations)))
    shown = distinct_labels(variable_labels(options.data))
    del options  # the rows make room for the baseline's
    segment_names = _segment_names(by_score[0].grouping)
    if earlier is not None:
        earlier.by = {name: name for name in segment_names} or None
        with reading_baseline(earlier):
            earlier = read_beside(arguments_of(labels, models, earlier, input_columns), data)
        baseline_provenance = provenance_of(earlier.data)
        _require_own_filter(provenance, baseline_provenance)
    stability = None
    earlier_values: list[object] = []
    if earlier is not None and followed:
        before = {name: inputs.earlier_populations(name, earlier) for name in followed}
        earlier_values.append(before)
        stability = inputs.stability_table(populations, before, segment_names, own_bins, floor, own_limits)

    monitored, tables = [], []
    for model, split in progress.through("Comparing with the baseline", zip(models, by_score, strict=True)):
        name = model.label
        with about_score(name, len(models)):
            if curves is None:
                assert earlier is not None
                baselines = baselines_of_rows(labels, model, earlier)
            else:
                require_one_scale(whole_curve(curves[name]), split.scale.direction, split.scale.grades)
                baselines = baselines_of_curves(curves[name], segment_names)
            documented = _documented_auc(initial_aucs.get(name), segment_names)
            how = Yardstick(own_bins.get(name, 10), floor, level, method, documented, split.backtest_obstacle)
            columns = measures(split.standings, _own_baselines(split.grouping, baselines), how)
        tables.append((split.grouping, with_lights(columns, own_limits)))
        if baseline_provenance is None:
            earlier_values.append(fingerprint_of_values(name, baselines))
        whole = baselines[()]
        monitored.append(MonitoredModel(name, whole.auc if documented is None else documented, whole))
    files += (
        baseline_provenance.inputs if baseline_provenance else [fingerprint_of_values("the baseline", earlier_values)]
    )
    keys, columns = _stacked(names, tables)
    headings = dict(zip(tables[0][0].names, list(keys)[len(names) > 1 :], strict=True))
    return Monitoring(
        _columns=keys | columns,
        _keys=tuple(keys),
        models=tuple(monitored),
        segments=tuple(headings[name] for name in segment_names),
        characteristics=stability,
        gate=gate_of(fail_on, _lights_by_name(names, tables, stability)),
        title=None if title is None else str(title),
        period_keys=_period_keys(tables[0][0]),
        limits=own_limits,
        floor=floor,
        confidence_level=level,
        method=method,
        provenance=provenance,
        baseline_provenance=baseline_provenance,
        inputs=(*files, *filter(None, [own_limits.file])),
        call=call,
        _variable_labels=shown,
    )


@dataclass(frozen=True)
class _Periods:
    """One score's rows, summed up."""

    standings: list[Standing]
    grouping: Grouping
    scale: Scores
    backtest_obstacle: str | None
    fingerprint: Fingerprint | None  # of rows that come from no file


def _read_periods(labels: ColumnLike | None, model: ScoreArgument, pds: PDs | None, options: RowOptions) -> _Periods:
    split = read_cohorts(labels, model, pds, options)
    assert split.grouping is not None
    cohorts = split.cohorts
    cells = sum(cohort.observed.scores.size for cohort in cohorts)
    standings = parallel_map(lambda place: Standing.of(cohorts[place]), len(cohorts), cells)
    fingerprint = None
    if not provenance_of(options.data):
        hashes = parallel_map(lambda place: cohorts[place].fingerprint(), len(cohorts), cells)
        fingerprint = fingerprint_of_values(model.label, (hashes, replace(split, cohorts=[])))
    return _Periods(
        standings, split.grouping, split.scale, None if pds is None else split.backtest_obstacle, fingerprint
    )


def _bins_by_name(
    bins: BinsLike | Mapping[Any, BinsLike], scores: Sequence[str], characteristics: Sequence[str]
) -> dict[str, int | Array]:
    """A score's edges would mean nothing on another scale, so a characteristic has only those that name it."""
    given = dict(bins) if isinstance(bins, Mapping) else {None: bins}
    names = list(dict.fromkeys([*scores, *characteristics]))
    for_all = checked_bins(given.pop(None, 10))
    unnamed = dict.fromkeys(names if isinstance(for_all, int) else scores, for_all)
    return unnamed | {name: checked_bins(each) for name, each in per_score("bins", given, names, bare="all").items()}


def _require_own_filter(current: Provenance | None, baseline: Provenance | None) -> None:
    """The periods may well include the baseline's. But if only they are filtered, its filter has been forgotten."""
    if current is None or baseline is None or baseline.conditions or not current.conditions:
        return
    if current.shares_source_with(baseline):
        raise InputError(
            "The baseline is the whole of the file that the monitored rows are picked from. ",
            Phrase("baseline_where", "Read it with a where= that keeps only the earlier rows."),
        )


def _segment_names(grouping: Grouping) -> list[str]:
    periods = grouping.dated or grouping.names[:1]
    return [name for name in grouping.names if name not in periods]


def _documented_auc(initial_auc: float | None, segment_names: Sequence[str]) -> float | None:
    if initial_auc is None:
        return None
    if segment_names:
        raise InputError(
            Option("initial_auc"),
            f" is the whole portfolio's, so the segments of {listing(segment_names)} cannot be held against it. "
            "Leave it out, or monitor one segment at a time.",
        )
    return number("initial_auc", initial_auc, 0, 1)


def _own_baselines(grouping: Grouping, baselines: Mapping[Segment, Baseline]) -> list[Baseline | None]:
    names = _segment_names(grouping)
    found = own_parts(grouping, names, baselines)
    if not any(found):
        raise InputError(
            f"The baseline has none of the segments of {listing(names)}. If that is the period, name it first in ",
            Option("by"),
            ".",
        )
    return found


def _period_keys(grouping: Grouping) -> tuple[Segment, ...]:
    """The groups are in the periods' order only if those come first. Otherwise they are dates, which sort."""
    places = [place for place, name in enumerate(grouping.names) if name not in _segment_names(grouping)]
    periods = list(dict.fromkeys(tuple(key[place] for place in places) for key in grouping.keys))
    ordered = periods if places == list(range(len(places))) else in_order(periods)
    return tuple(tuple(plain(period)) for period in ordered)  # as the table's records hold them


def _lights_by_name(
    names: Sequence[str], tables: Sequence[tuple[Grouping, dict[str, Array]]], characteristics: Table | None
) -> list[tuple[str, Any]]:
    lights = [(name, light) for name, (_, own) in zip(names, tables, strict=True) for light in own["light"]]
    if characteristics is not None:
        lights += zip(characteristics["column"], characteristics["light"], strict=True)
    return lights


def _stacked(
    names: Sequence[str], tables: Sequence[tuple[Grouping, dict[str, Array]]]
) -> tuple[dict[str, Array], dict[str, Array]]:
    """The key columns and the measures, with one score's rows after another's."""
    first, columns = tables[0]
    score = ["score"] if len(names) > 1 else []
    keys = {}
    if score:
        keys["score"] = column_of(name for name, (own, _) in zip(names, tables, strict=True) for _ in own.keys)
    for place, heading in enumerate(key_names(first.names, [*columns, *score])):
        keys[heading] = column_of(key[place] for grouping, _ in tables for key in grouping.keys)
    return keys, {name: np.concatenate([own[name] for _, own in tables]) for name in columns}
