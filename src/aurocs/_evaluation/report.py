"""Everything about one score or several, for a document that can be handed in."""

import html
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from aurocs._analysis.charts.view import checked_risk_range
from aurocs._analysis.comparison.result import Comparison
from aurocs._base.checks import checked_floor, given, proportion, refuse_given, refuse_without_task, within_limit
from aurocs._base.choices import AUCMethod, ClassAverage, GoalOptions, Task
from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.messages import Message, Option
from aurocs._base.results import Gate, Named, lazy, write_up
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
from aurocs._evaluation.assess import Assessor
from aurocs._evaluation.baselines import GivenBaseline
from aurocs._evaluation.horizons import checked_horizons
from aurocs._evaluation.lights import named_lights
from aurocs._evaluation.origin import RowFlow, flow_of, read_notes
from aurocs._evaluation.paired_accuracy import PairedAccuracy, paired_accuracy
from aurocs._evaluation.probabilities import could_be_probabilities
from aurocs._evaluation.results import Assessment, Audience, Evaluation, Study
from aurocs._evaluation.scores import (
    Score,
    at_horizons,
    score_arguments,
    shared_samples,
    shown_sample,
    with_own_options,
)
from aurocs._evaluation.sections import sections_for
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.calls import as_call
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.periods import Period
from aurocs._inputs.read import arguments_of
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Sample
from aurocs._inputs.sources import provenance_of
from aurocs._inputs.subgroups import subgroup_columns, subgroup_samples
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.uncertainty.auc_inference import check_method
from aurocs._stats.uncertainty.resample import ResamplingPlan
from aurocs.credit._baseline import BaselineLike, read_beside
from aurocs.credit._binned import BinsLike
from aurocs.credit._limits import FailingLight, LightLimits, LimitsLike, check_fail_on, gate_of, not_applied
from aurocs.credit._pds import pd_columns
from aurocs.credit._strategy import SwapSet, swap_sets

if TYPE_CHECKING:
    from aurocs._evaluation.class_report import ClassReport


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Report(Evaluation):
    """The outcome of `report`: a mapping of each score's name to its `Assessment`. A notebook shows it as the page.

    Attributes
    ----------
    models : tuple of Assessment
    comparison : Comparison or None
        The paired tests of the AUCs, if there are several scores and at most one horizon.
    comparisons : mapping of horizon to Comparison
        With several horizons, the comparison at each that has two or more scores.
    paired_accuracy : tuple of PairedAccuracy
        For a clinical study, the differences between tests at every pair of the cut-offs that were given.
    swap_sets : tuple of credit.SwapSet
        For a lender, who changes sides between the first score and each other one.
    rows : RowFlow
        What was read, left out and used.
    limits : LightLimits
        The `amber` and the `red` limit of each measure that has any.
    gate : Gate or None
        With `fail_on`, the scores that have that light or a worse one.
    sections : tuple of str
        Those that are shown, if they have anything to show.
    title, notes : str or None
        As they were given.
    undeclared_probabilities : tuple of str
        Where no score was checked for calibration, those whose values could be probabilities.
    """

    comparison: Comparison | None
    comparisons: Named[Comparison]
    paired_accuracy: tuple[PairedAccuracy, ...]
    swap_sets: tuple[SwapSet, ...]
    rows: RowFlow
    limits: LightLimits
    gate: Gate | None
    sections: tuple[str, ...]
    title: str | None
    notes: str | None
    undeclared_probabilities: tuple[str, ...]
    call: str
    messages: tuple[Message, ...]

    @lazy
    def findings(self) -> tuple[str, ...]:
        """What the page leads with: at most six findings, the worst news first."""
        return tuple(write_up(self).findings())

    @property
    def warnings(self) -> tuple[str, ...]:
        """Every warning that arose, as the page lists them."""
        return tuple(map(str, self.messages))

    @lazy
    def _page(self) -> str:
        return write_up(self).to_html()

    def to_html(self) -> str:
        """Return the page, which works offline and needs no other file.

        Returns
        -------
        str
            A whole HTML document.
        """
        return self._page

    def __repr__(self) -> str:
        return "\n".join([f"<Report {write_up(self).document.title!r}>", *self.findings])

    def _repr_html_(self) -> str:
        frame = 'title="Report" sandbox="allow-scripts" style="width: 100%; height: 80vh; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self._page)}"></iframe>'


def report(
    labels: ColumnLike | Censored,
    scores: ColumnsLike,
    *,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    obligors: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    task: Task | None = None,
    average: ClassAverage | None = None,
    classes: Iterable[Hashable] | None = None,
    ignore: Label | None = None,
    by: ColumnsLike | None = None,
    period: Period | None = None,
    subgroups: ColumnsLike | None = None,
    horizon: Horizons | None = None,
    audience: Audience | None = None,
    threshold: ThresholdsByScore | None = None,
    probabilities: str | Sequence[Hashable] | None = None,
    clip: float | None = None,
    risk_range: Sequence[float] | None = None,
    prevalence: float | None = None,
    pd: ColumnLike | Mapping[Any, Any] | None = None,
    initial_auc: float | Mapping[Any, float] | None = None,
    baseline: BaselineLike | None = None,
    baseline_weights: str | None = None,
    baseline_unweighted: bool = False,
    limits: LimitsLike | None = None,
    fail_on: FailingLight | None = None,
    psi_bins: BinsLike | Mapping[Any, BinsLike] | None = None,
    psi_floor: float | None = None,
    title: str | None = None,
    names: Mapping[Any, str] | None = None,
    notes: str | Sequence[str] | os.PathLike[str] | None = None,
    skip: str | Sequence[str] | None = None,
    confidence_level: float = 0.95,
    method: AUCMethod | None = None,
    replicates: int = 2000,
    seed: int = 0,
    **goal: Unpack[GoalOptions],
) -> "Report | ClassReport":
    """Analyse one score or several, for a document that can be handed in.

    Parameters
    ----------
    labels : column or Censored
        As for `roc`.
    scores : column, or several
        One score, or several as for `compare`. They are all judged on the rows that are complete on every one.
    data, positive, negative, weights, counts, clusters, missing
        As for `roc`.
    obligors : column, optional
        For a table with a row for each grade, how many obligors each row has. `labels` is then how many of them
        defaulted, and the results are those of the same obligors one by one.
    direction, order
        As for `roc`, or a mapping by the score's name.
    task, average, classes, ignore
        For many classes or labels, as for `compare`. The result is then a `ClassReport`, which takes none of the
        options about groups, horizons, thresholds, probabilities or baselines.
    by, period
        Adds a section on these segments, as `roc_by_group` makes them. PDs are back-tested in each. For a
        lender or with `limits`, each is also held against its own rows of the baseline, and has its own light.
    subgroups : column, or several, optional
        Adds each column's groups by themselves, where `by` crosses its columns, in one table and one forest plot.
        Unless `missing` is "raise", a row with no value in one is left out of that column's groups only.
    horizon : number, list or mapping, optional
        For a `Censored` that has none, one horizon or several. A mapping by the score's name judges each at its own,
        and its entry for None is for the others. A probability is a risk by one time, and so takes only one.
    audience : {"credit", "clinical"}, optional
        Gives that field's sections, in its order and its words.
    threshold : number, grade, list or mapping, optional
        A mapping by the score's name. One value will do for one score, or for several that are all `probabilities`.
        A score that has none gets the best for the `goal`. With an `audience` and no `goal`, it gets no threshold.
        For a lender, a later score that has none gets the one nearest to the first's approval rate.
        But for a lender, a score may have a list, such as a cut-off to rule out and one to rule in.
    probabilities : name or list of names, optional
        The scores that are probabilities, and so are checked for calibration and net benefit.
    clip : float, optional
        As for `ROC.calibration`.
    risk_range : (low, high), optional
        The risk thresholds that the decision curve spans.
    prevalence : float, optional
        The base rate where the score will be used, if not the sample's.
    pd : column, mapping or pandas Series, or a mapping of a score's name to one, optional
        Each row's PD or each grade's, for a back-test by grade and the checks of a probability. One that names no
        score is for itself if it is a score, and otherwise for the one score that is a rating.
    initial_auc : float or mapping, optional
        The first score's AUC in the model's documentation, or a mapping by name.
    baseline : table, ROC, path or mapping, optional
        The earlier sample, such as the development sample: a table with the same columns, one score's curve or the
        path of a saved one, or a curve for each score by name.
    baseline_weights, baseline_unweighted
        As for `credit.monitor`.
    limits : mapping or path, optional
        The amber and red limits, as for `credit.monitor`. Without them no light is shown.
    fail_on : {"amber", "red"}, optional
        The result's `gate` fails for each score that has this light or a worse one, itself or in any segment.
    psi_bins : int, list of edges or mapping, optional
        The `bins` of `credit.psi` for every score, or a mapping by name.
    psi_floor : float, optional
        The `floor` of `credit.psi`.
    title : str, optional
        By default it names the scores.
    names : mapping, optional
        What to call a column, a label or a group, in text, tables and figures. A value that several columns
        have is named as "column:value". The other arguments keep using the names in the data.
    notes : str, list of str or pathlib.Path, optional
        Your own paragraphs, which follow the findings. In text or a file, blank lines part them.
    skip : str or list of str, optional
        The sections to leave out, such as "gains".
    confidence_level : float, default 0.95
        The level of every interval. Tests are judged at one minus it.
    method : {"delong", "score", "logit", "newcombe"}, optional
        For the AUCs' intervals, as for `ROC.auc_interval`. With "delong", their comparisons are the textbook's too.
    replicates, seed : int
        For the curves' confidence bands.
    **goal
        The criterion, the costs and the constraints of `ROC.best_threshold`. By default a threshold is the cheapest
        for the costs, or with neither costs nor an `audience` the one with the best Youden's index.

    Returns
    -------
    Report
        `Report.save` writes it.

    Raises
    ------
    UndefinedROCError
        If there is only one class, and neither PDs nor a baseline to report on.
    InputError
        For any other input that has no right answer, and past 12 scores or 1,000 groups.

    Warns
    -----
    ROCWarning
        Whatever its parts warn of. The report lists each warning too.

    Examples
    --------
    >>> page = report([1, 1, 0, 0], [2, 1, 2, 1], counts=[70, 30, 200, 800])
    >>> page.findings[-1]
    'Flagging score >= 2 catches 70.0% of the positives, and wrongly flags 20.0% of the negatives.'
    >>> page["score"].decision.point.tpr
    0.7
    """
    if task is not None:
        as_given = dict(locals())
        from aurocs._evaluation.class_report import class_report  # late, since two classes start sooner without it

        return class_report(report, as_given)
    refuse_without_task(average=average, classes=classes, ignore=ignore)
    call, options = as_call(report, locals()), RowOptions.of_call(locals())
    plan = ResamplingPlan(replicates, seed, confidence_level)
    wanted = Goal.checked(**goal)
    sections = sections_for(audience, skip)
    own_limits = LightLimits.checked(limits)
    check_fail_on(fail_on, own_limits)
    text, notes_file = read_notes(notes)
    check_method(method)
    checked_floor(psi_floor, "psi_floor")
    if prevalence is not None:
        proportion("prevalence", prevalence)
    arguments = score_arguments(scores, data, direction, order)
    within_limit("scores in a report", len(arguments), "Report on fewer at a time.")
    labels, horizons = checked_horizons(labels, horizon, arguments)
    if horizons:
        _refuse_at_several_horizons(baseline, audience, threshold, goal)
    divisions = subgroup_columns(subgroups, missing)
    has_lights = bool(own_limits) or audience == "credit"

    with collecting_warnings() as messages:
        earlier = GivenBaseline.opened(baseline, arguments, baseline_weights, baseline_unweighted)
        current = arguments_of(labels, arguments, options, pd_columns(pd))
        read = read_beside(current._replace(others=[*current.others, divisions]), earlier.source)
        own = with_own_options(
            arguments,
            read,
            threshold=threshold,
            probabilities=probabilities,
            pd=pd,
            initial_auc=initial_auc,
            psi_bins=psi_bins,
            takes_several_thresholds=True,
        )
        own = at_horizons(own, horizons)
        _check_sizes(own, audience)
        if not any(score.is_probability or score.pds for score in own) or "net_benefit" not in sections:
            refuse_given("without a decision curve", risk_range=risk_range)
        _refuse_idle_options(
            own, baseline is not None, audience, goal, clip=clip, psi_bins=psi_bins, psi_floor=psi_floor
        )
        samples = shared_samples(labels, own, read, [divisions])
        _check_rows(samples[0], earlier.is_given or any(score.has_pds(audience) for score in own))
        baselines = earlier.read(
            labels, current, samples[0].grouping if has_lights and "segments" in sections else None
        )

        # The options name each score as it was given, and every result as it is shown.
        renaming = Renaming.checked(names, [samples[0], *subgroup_samples(samples[0])])
        samples = [shown_sample(renaming.sample(each), own) for each in samples]
        study = Study.of(
            samples[0],
            renaming,
            confidence_level=plan.confidence_level,
            method=method,
            audience=audience,
            prevalence=prevalence,
            risk_range=checked_risk_range(risk_range),
            goal=wanted if audience is None or given(**goal) else None,
        )
        assessor = Assessor(
            study=study,
            sections=sections,
            plan=plan,
            options=read,
            baselines=baselines,
            limits=own_limits,
            needs_lights=fail_on is not None or (has_lights and "lights" in sections),
            clip=clip,
            psi_floor=psi_floor,
        )
        models, comparisons = assessor.assess(own, samples)
        _warn_of_idle_limits(own_limits, models)
        swaps = _swap_sets(samples[0], models) if audience == "credit" and "threshold" in sections else ()
        is_paired = "paired_accuracy" in sections and "threshold" in sections
        paired = paired_accuracy(samples[0], models, plan.confidence_level) if is_paired else ()
    for message in messages:
        warn(message)
    other_files = [*baselines.fingerprints, *filter(None, [notes_file, own_limits.file])]
    return Report(
        models=tuple(models),
        study=study,
        comparison=comparisons.pop(None, None),
        comparisons=Named(comparisons),
        paired_accuracy=paired,
        swap_sets=swaps,
        rows=flow_of(samples[0], provenance_of(read.data), baselines.provenance, other_files),
        limits=own_limits,
        gate=gate_of(fail_on, named_lights(models)),
        sections=sections,
        title=None if title is None else str(title),
        notes=text,
        undeclared_probabilities=_undeclared_probabilities(own, models) if "calibration" in sections else (),
        call=call,
        messages=tuple(messages),
    )


def _refuse_idle_options(
    scores: Sequence[Score], has_baseline: bool, audience: Audience | None, goal: GoalOptions, **options: object
) -> None:
    if not has_baseline:
        refuse_given("without a baseline", psi_floor=options["psi_floor"])
        if not any(score.has_pds(audience) for score in scores):
            refuse_given("without a baseline or a back-test", psi_bins=options["psi_bins"])
    if not any(score.is_probability or score.pds for score in scores):
        refuse_given(Message("unless ", Option("probabilities"), " names a score"), clip=options["clip"])
    if all(score.threshold is not None for score in (scores[:1] if audience == "credit" else scores)):
        aims = {name: aim for name, aim in given(**goal).items() if name not in ("cost_fp", "cost_fn")}
        refuse_given(
            "when the champion's threshold is given" if audience == "credit" else "when every threshold is given",
            **aims,
        )


def _refuse_at_several_horizons(
    baseline: BaselineLike | None, audience: Audience | None, threshold: ThresholdsByScore | None, goal: GoalOptions
) -> None:
    unsupported = given(baseline=baseline, **({"threshold": threshold, **goal} if audience == "credit" else {}))
    for name in unsupported:
        raise InputError(Option(name), " takes one ", Option("horizon"), ". Make a report for each.")


def _check_sizes(scores: Sequence[Score], audience: Audience | None) -> None:
    within_limit("scores in a report", len(scores), "Each counts once for each of its horizons. Give fewer.")
    within_limit("cut-offs in a report", sum(1 + len(score.further_thresholds) for score in scores), "Give fewer.")
    for score in scores:
        if score.further_thresholds and audience == "credit":
            raise InputError(
                Option("threshold"), f" is given twice for {score.name!r}, and a lender has one cut-off. Give one."
            )


def _check_rows(sample: Sample, may_lack_a_class: bool) -> None:
    if not may_lack_a_class or not sample.positive.size:
        sample.require_both_classes()
    if sample.grouping:
        within_limit("groups in a report", sample.grouping.size, "Group by a column with fewer distinct values.")


def _undeclared_probabilities(scores: Sequence[Score], models: Sequence[Assessment]) -> tuple[str, ...]:
    """Each once, by the name that the option takes."""
    if any(model.probability for model in models):
        return ()
    curves = {score.name: model.curve for score, model in zip(scores, models, strict=True)}
    return tuple(name for name, curve in curves.items() if curve and could_be_probabilities(curve))


def _warn_of_idle_limits(limits: LightLimits, models: Sequence[Assessment]) -> None:
    measured = {measure.column for model in models if model.lights for measure in model.lights.measures}
    if measured and (idle := [column for column in limits.by_column if column not in measured]):
        warn(f"{not_applied(idle)}, because the report has no such measure.")


def _swap_sets(sample: Sample, models: Sequence[Assessment]) -> tuple[SwapSet, ...]:
    if models[0].decision is None:
        return ()
    curves = [model.sampled_curve for model in models if model.sampled_curve is not None]
    return swap_sets(sample, curves, models[0].decision.point.threshold)
