"""The curves of several scores, as tables of thresholds or as one plot."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from aurocs._analysis.charts.kinds import KINDS, KINDS_WITH
from aurocs._analysis.charts.view import View
from aurocs._analysis.curve.build import curve_of
from aurocs._base import progress
from aurocs._base.checks import one_of, refuse_given, refuse_without_task
from aurocs._base.choices import AUCMethod, PlotKind, ReferenceLines, Task
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.results import lazy
from aurocs._base.table import Table, row_count
from aurocs._base.types import (
    ColumnLike,
    ColumnsLike,
    Direction,
    Horizons,
    Label,
    Labels,
    Missing,
    TableLike,
    ThresholdsByScore,
)
from aurocs._evaluation.adjusted import Adjustment
from aurocs._evaluation.decision import decision_at
from aurocs._evaluation.horizons import checked_horizons, one_horizon_error
from aurocs._evaluation.results import Assessment, Evaluation, Study
from aurocs._evaluation.scores import Score, at_horizons, own_samples, score_arguments, with_own_options
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import arguments_of
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import require_probabilities
from aurocs._stats.tally.lookup import grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from aurocs._evaluation.classes import ClassCurves


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Curves(Evaluation):
    """The outcome of `curves`: a mapping of each score's name to its `Assessment`, which holds its `curve`.

    Attributes
    ----------
    models : tuple of Assessment
    step : float or None
        That of the tables' grid of thresholds.
    """

    step: float | None = None
    _repeated: Mapping[str, Sequence[float]] = field(default_factory=dict)  # the scores that have several horizons

    @lazy
    def tables(self) -> tuple[Table, ...]:
        """Each score's counts and rates at every threshold, or the corners of its adjusted curve."""
        return tuple(self._table_of(model) for model in progress.through("Listing the thresholds", self.models))

    def _table_of(self, model: Assessment) -> Table:
        assert model.curve is not None
        return model.curve.table(step=self.step) if model.adjusted is None else model.adjusted.table()

    def table(self) -> Table:
        """Give all the scores' tables as one.

        Returns
        -------
        Table
            With the `score` and the `operator` of its rule first. An adjusted curve has no operator.
        """
        sizes = [row_count(table) for table in self.tables]
        columns = {"score": np.repeat(np.array(list(self), object), sizes)}
        if self.models[0].adjusted is None:
            operators = [">=" if model.description.direction == "higher" else "<=" for model in self.models]
            columns["operator"] = np.repeat(np.array(operators, object), sizes)
        return Table(
            columns | {name: np.concatenate([table[name] for table in self.tables]) for name in self.tables[0]}
        )

    def plot(
        self,
        kind: PlotKind = "roc",
        *,
        ax: "Axes | None" = None,
        band: bool = False,
        interval: bool = False,
        confidence_level: float | None = None,
        method: AUCMethod | None = None,
        clip: float | None = None,
        log_fpr: bool = False,
        log_score: bool = False,
        grid: bool = True,
        reference_lines: ReferenceLines = "all",
        sizes: bool = True,
        risk_range: Sequence[float] | None = None,
    ) -> "Axes":
        """Draw the curves together, with their thresholds marked. A lone adjusted one is drawn with its pooled curve.

        Parameters
        ----------
        kind, ax, interval, confidence_level, method, clip, log_fpr, log_score, grid, reference_lines, risk_range
            As for `ROC.plot`.
        sizes : bool, default True
            Put each curve's number of cases in the legend.
        band : bool, default False
            Add each curve's confidence band, for "roc", "pr", "calibration" and "net_benefit".

        Returns
        -------
        matplotlib Axes

        Raises
        ------
        InputError
            If the kind draws one score and there are several, or an option has no effect on it.
        """
        view = View(
            band=band or None,
            interval=interval,
            confidence_level=confidence_level,
            method=method,
            clip=clip,
            log_fpr=log_fpr,
            log_score=log_score,
            reference_lines=reference_lines,
            risk_range=risk_range,
        )
        view = self._checked(kind, view)
        is_resampled = kind == "roc" and band
        for model in self.models:
            assert model.curve is not None
            if model.adjusted is not None:
                ax = model.adjusted.plot(ax=ax, interval=interval, confidence_level=confidence_level)
                if not grid:
                    ax.grid(False)
                if len(self.models) > 1:
                    continue
            ax = model.curve.plot(
                kind,
                ax=ax,
                label=self._label(model),
                points=[decision.point for decision in model.decisions],
                band=model.curve.bootstrap(confidence_level=view.level).band() if is_resampled else view.band,
                interval=interval,
                confidence_level=None if is_resampled and not interval else confidence_level,
                method=method,
                clip=clip,
                log_fpr=log_fpr,
                log_score=log_score,
                class_names=view.class_names,
                grid=grid,
                reference_lines=reference_lines,
                sizes=sizes,
                risk_range=risk_range,
            )
        assert ax is not None
        return ax

    def _label(self, model: Assessment) -> str | None:
        if model.adjusted is not None:
            return f"{model.name}, pooled"
        return model.name_with_horizon if len({each.horizon for each in self.models}) > 1 else None

    def _checked(self, kind: PlotKind, view: View) -> View:
        one_of("kind", kind, KINDS)
        if self.models[0].adjusted is not None:
            unsupported: dict[str, object] = {"band": view.band, "log_fpr": view.log_fpr, "method": view.method}
            unsupported["reference_lines"] = view.given().get("reference_lines")
            refuse_given("on an adjusted curve", kind=None if kind == "roc" else kind, **unsupported)
        if kind in ("calibration", "net_benefit") and self._repeated:
            raise one_horizon_error(*next(iter(self._repeated.items())))
        if kind == "net_benefit" and len({model.horizon for model in self.models}) > 1:
            raise InputError(
                "Treating all has another net benefit at each ", Option("horizon"), ". Draw one at a time."
            )
        if len(self.models) > 1 and not KINDS[kind].overlays:
            raise InputError(Keyword("kind", kind), " draws one score. Give one of ", Option("scores"), ".")
        lacking = {name: value for name, value in view.given().items() if kind not in KINDS_WITH.get(name, KINDS)}
        refuse_given(Message("on ", Keyword("kind", kind)), **lacking)
        if kind == "calibration" and len(self.models) > 1 and not view.band:  # two fits of each would crowd the plot
            view = replace(view, band=False)
        view.check(kind)
        positives, negatives = self.study.class_names
        if kind in KINDS_WITH["class_names"] and (positives or negatives):
            return replace(view, class_names=(positives or "Positives", negatives or "Negatives"))
        return view

    def __repr__(self) -> str:
        return "\n".join(repr(model.adjusted or model.curve) for model in self.models)


def curves(
    labels: ColumnLike | Censored,
    scores: ColumnsLike,
    *,
    task: Task | None = None,
    classes: Iterable[Hashable] | None = None,
    ignore: Label | None = None,
    horizon: Horizons | None = None,
    threshold: ThresholdsByScore | None = None,
    probabilities: str | Sequence[Hashable] | None = None,
    step: float | None = None,
    prevalence: float | None = None,
    names: Mapping[Any, str] | None = None,
    strata: ColumnsLike | None = None,
    covariates: ColumnsLike | None = None,
    distribution: Literal["empirical", "normal"] | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
) -> "Curves | ClassCurves":
    """Build each score's curve, to tabulate or draw them together, as ``aurocs curve`` does.

    Parameters
    ----------
    labels : column or Censored
        As for `roc`.
    scores : column, or several
        One score, or several as for `compare`. Each is judged on its own complete rows, unless `missing` is
        "complete".
    task, classes, ignore
        For many classes or labels, as for `discrimination`. The result is then a `ClassCurves`.
    horizon : number, list or mapping, optional
        For a `Censored` that has none, one horizon or several, as for `report`.
    threshold, probabilities
        As for `report`. The plot marks each threshold, and the score's `decisions` say what it does.
    step : float, optional
        For the tables, a grid of thresholds from 0 to 1 in place of every observed score.
    prevalence : float, optional
        The base rate where the scores will be used, if not the sample's.
    names : mapping, optional
        What to call a column or a label, as for `report`.
    strata, covariates, distribution
        Adjust for these, as `adjusted_roc` does.
    data, positive, negative, weights, counts, clusters, missing
        As for `roc`.
    direction, order
        As for `roc`, or a mapping by the score's name.

    Returns
    -------
    Curves
        With a `table`, a `plot`, and `save`.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        For any other input that has no right answer, or options that do not go together.

    Warns
    -----
    ROCWarning
        If a score's whole interval is under one half.

    Examples
    --------
    >>> found = curves([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
    >>> found["old"].curve.auc, found.table()["score"].size
    (0.75, 10)
    """
    if task is not None:
        from aurocs._evaluation.classes import class_curves

        return class_curves(curves, locals())
    refuse_without_task(classes=classes, ignore=ignore)
    if covariates is None:
        refuse_given(Message("without ", Option("covariates")), distribution=distribution)
    if step is not None:
        grid(step)
    models = score_arguments(scores, data, direction, order)
    labels, horizons = checked_horizons(labels, horizon, models)
    options = RowOptions.of_call(locals())
    if strata is not None or covariates is not None:
        adjustment = Adjustment.checked(strata, covariates, distribution)
        adjustment.refuse(step=step, prevalence=prevalence, names=names, horizon=horizons or None)
        adjustment.refuse(threshold=threshold, probabilities=probabilities)
        found, study = adjustment.assess(labels, models, options)
        return Curves(models=tuple(found), study=study)
    options = arguments_of(labels, models, options).read()
    own = with_own_options(
        models, options, threshold=threshold, probabilities=probabilities, takes_several_thresholds=True
    )
    own = at_horizons(own, horizons)
    samples = list(own_samples(labels, own, options))
    renaming = Renaming.checked(names, samples)
    scored = progress.through("Ranking the scores", zip(own, samples, strict=True))
    found = [_assessed(score, renaming.sample(sample), prevalence) for score, sample in scored]
    study = Study.of(samples[0], renaming, confidence_level=0.95, prevalence=prevalence)
    repeated = {name: times for name, times in horizons.items() if len(times) > 1}
    return Curves(models=tuple(found), study=study, step=step, _repeated=repeated)


def _assessed(score: Score, sample: Sample, prevalence: float | None) -> Assessment:
    sampled = curve_of(sample, score.shown(sample.scores[0]))
    if score.is_probability:
        require_probabilities(sample.scores[0])
    model = Assessment.of(sampled, prevalence)
    if score.threshold is None or model.curve is None:
        return model
    points = map(model.curve.at, (score.threshold, *score.further_thresholds))
    first, *further = (decision_at(point, "given", sampled, 0.95) for point in points)
    return replace(model, decision=first, further_decisions=tuple(further) or None)
