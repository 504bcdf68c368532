"""`aurocs threshold`."""

from typing import Annotated, Any

from typer import Option

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._base.checks import one_of, proportion
from aurocs._cli import options
from aurocs._cli.files import TimedFiles, threshold_from
from aurocs._cli.runner import Output
from aurocs._report.sections.description import Description
from aurocs._report.sections.matrix import Matrix
from aurocs._report.sections.threshold import Choice, Decision
from aurocs._stats.decisions.best_threshold import Goal


def run(
    files: TimedFiles,
    at: Annotated[str | None, Option(metavar="T", help="Evaluate this threshold, and choose none.")] = None,
    criterion: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="youden, corner, mcc, f1, cost, tpr or tnr. By default it follows from the other options.",
        ),
    ] = None,
    cost_fp: options.CostFP = None,
    cost_fn: options.CostFN = None,
    prevalence: options.Prevalence = None,
    max_fpr: Annotated[float | None, Option(metavar="P", help="Flag at most this share of the negatives.")] = None,
    min_tpr: Annotated[float | None, Option(metavar="P", help="Catch at least this share of the positives.")] = None,
    min_ppv: Annotated[
        float | None, Option(metavar="P", help="At least this share of the flagged must be positive.")
    ] = None,
    max_flag_rate: Annotated[
        float | None, Option(metavar="P", help="Flag at most this share of all cases, as in a rejection rate.")
    ] = None,
    min_npv: Annotated[
        float | None,
        Option(metavar="P", help="At least this share of the unflagged must be negative, as in a rule-out test."),
    ] = None,
    min_sensitivity: Annotated[float | None, Option(metavar="P", help="The same as --min-tpr.")] = None,
    min_specificity: Annotated[
        float | None, Option(metavar="P", help="Leave at least this share of the negatives unflagged.")
    ] = None,
    guarantee: Annotated[
        bool, Option("--guarantee", help="Hold one limit on TPR or FPR in the population, at the confidence level.")
    ] = False,
    bootstrap: Annotated[
        bool, Option("--bootstrap", help="Add the threshold's interval, and its rates corrected for optimism.")
    ] = False,
    replicates: options.Replicates = None,
    seed: options.Seed = None,
    method: options.RateMethod = None,
    confidence_level: options.Level = 0.95,
    audience: Annotated[
        str | None,
        Option(
            "--for", metavar="FIELD", help="credit adds the approval rate, the bad rate, the strategy and swap sets."
        ),
    ] = None,
) -> Output:
    """Choose a cut-off, or evaluate one, and say what it does: its matrix, its rates and Bayes' rule.

    \b
    Examples:
      aurocs threshold loans.csv --label bad --score pd --cost-fn 8 --cost-fp 1
      aurocs threshold study.csv --label ill --score marker --min-tpr 0.9 --guarantee
      aurocs threshold study.csv --label ill --score marker --at 0.22 --prevalence 0.01
      aurocs threshold loans.csv --label bad --score old --score new --max-flag-rate 0.2 --for credit
    """
    proportion("confidence_level", confidence_level)
    within_a_class: dict[str, Any] = {
        "max_fpr": max_fpr,
        "min_tpr": min_tpr,
        "min_sensitivity": min_sensitivity,
        "min_specificity": min_specificity,
    }
    across_classes = {"min_ppv": min_ppv, "max_flag_rate": max_flag_rate, "min_npv": min_npv}
    merit = {"criterion": criterion, "cost_fp": cost_fp, "cost_fn": cost_fn}
    aim: dict[str, Any] = {**merit, **within_a_class, **across_classes}
    if at is not None:
        options.refuse_with("with --at", **aim, guarantee=guarantee, bootstrap=bootstrap)
    if guarantee:
        options.refuse_with("with --guarantee", **merit, **across_classes, bootstrap=bootstrap)
    if not bootstrap:
        options.refuse_with("without --bootstrap", replicates=replicates, seed=seed)
    if audience is not None:
        one_of("audience", audience, ["credit"])
    goal = Goal.checked(**aim)

    def choose(curve: ROC) -> Choice:
        if prevalence is not None:
            curve = curve.with_prevalence(prevalence)
        if at is not None:
            chosen_by = "given"
            point = curve.at(threshold_from(at, named_tally_of(curve).grades))
        elif guarantee:
            chosen_by = "guarantee"
            point = curve.guaranteed_threshold(**within_a_class, confidence_level=confidence_level)
        else:
            chosen_by = goal.criterion
            point = curve.best_threshold(**aim)
        resampled = None
        if bootstrap:
            resampling = options.given(replicates=replicates, seed=seed)
            resampled = curve.bootstrap(confidence_level=confidence_level, **resampling).best_threshold(**aim)
        decision = Decision(curve, point, Matrix.of(point, confidence_level, options.rate_method(method)), chosen_by)
        return Choice(Description.of(curve), decision, goal, resampled)

    if audience is not None:
        from aurocs._cli.lending import as_a_lender_sees_it

        return as_a_lender_sees_it(files, choose, options.rate_method(method))
    with files.extract() as extract:
        samples = list(extract.samples())
    choices = [choose(curve_of(sample, sample.scores[0])) for sample in samples]
    return Output(
        lambda: {"models": [choice.content() for choice in choices]},
        lambda: [block for choice in choices for block in choice.printed()],
    )
