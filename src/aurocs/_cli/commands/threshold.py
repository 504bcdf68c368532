"""Choose a threshold, or see what one does."""

import math
from typing import Annotated, Any

from typer import Option

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._base.checks import proportion
from aurocs._base.text import exact, level, rounded
from aurocs._cli import options, terminal, views
from aurocs._cli.files import Files, threshold_from
from aurocs._cli.runner import Outcome
from aurocs._report import entries, prose
from aurocs._report.entries import Entry
from aurocs._stats.decisions.best_threshold import Goal

_AIMS = {
    "youden": "the highest Youden's index, TPR - FPR",
    "corner": "the point nearest to the top left corner",
    "mcc": "the highest MCC",
    "f1": "the highest F1",
    "cost": "the lowest expected cost",
    "tpr": "the highest TPR",
    "tnr": "the highest TNR",
}
_LIMITS = {
    "max_fpr": "FPR at most",
    "min_tpr": "TPR at least",
    "min_ppv": "PPV at least",
    "max_flag_rate": "a flag rate of at most",
}


def run(
    files: Files,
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
    guarantee: Annotated[
        bool, Option("--guarantee", help="Hold --max-fpr or --min-tpr in the population, at the confidence level.")
    ] = False,
    bootstrap: Annotated[
        bool, Option("--bootstrap", help="Add the threshold's interval, and its rates corrected for optimism.")
    ] = False,
    replicates: options.Replicates = None,
    seed: options.Seed = None,
    method: options.RateMethod = None,
    confidence_level: options.Level = 0.95,
) -> Outcome:
    """Choose a cut-off, or evaluate one, and say what it does: its matrix, its rates and Bayes' rule.

    \b
    Examples:
      aurocs threshold loans.csv --label bad --score pd --cost-fn 8 --cost-fp 1
      aurocs threshold study.csv --label ill --score marker --min-tpr 0.9 --guarantee
      aurocs threshold study.csv --label ill --score marker --at 0.22 --prevalence 0.01
    """
    proportion("confidence_level", confidence_level)
    limits = {"max_fpr": max_fpr, "min_tpr": min_tpr, "min_ppv": min_ppv, "max_flag_rate": max_flag_rate}
    aim: dict[str, Any] = {"criterion": criterion, "cost_fp": cost_fp, "cost_fn": cost_fn, **limits}
    if at is not None:
        options.refuse_with("with --at", **aim, guarantee=guarantee, bootstrap=bootstrap)
    if guarantee:
        options.refuse_with("with --guarantee", **aim | {"max_fpr": None, "min_tpr": None}, bootstrap=bootstrap)
    if not bootstrap:
        options.refuse_with("without --bootstrap", replicates=replicates, seed=seed)
    goal = Goal.checked(**aim)
    chosen_by = "given" if at is not None else "guarantee" if guarantee else goal.criterion

    def evaluate(curve: ROC) -> Entry:
        curve, luck = curve if prevalence is None else curve.with_prevalence(prevalence), None
        if at is not None:
            point = curve.at(threshold_from(at, named_tally_of(curve).grades))
        elif guarantee:
            point = curve.guaranteed_threshold(max_fpr=max_fpr, min_tpr=min_tpr, confidence_level=confidence_level)
        else:
            point = curve.best_threshold(**aim)
        if bootstrap:
            resampled = curve.bootstrap(
                confidence_level=confidence_level, **options.given(replicates=replicates, seed=seed)
            )
            luck = {
                name: value for name, value in resampled.best_threshold(**aim).to_dict().items() if name != "apparent"
            }
        found = entries.matrix(point, confidence_level, method) | {"chosen_by": chosen_by}
        return entries.description_of(curve) | {"threshold": found, "bootstrap": luck}

    with files.extract() as extract:
        samples = list(extract.samples())
    models = [evaluate(curve_of(sample, sample.scores[0])) for sample in samples]

    def show() -> None:
        for index, model in enumerate(models):
            terminal.say(*[""] * (index > 0))
            terminal.heading(f"Rule: flag {model['threshold']['rule']}")
            terminal.say(prose.sizes(model), *_how_chosen(model, goal), "")
            views.show_matrix(model["threshold"])

    return Outcome(lambda: {"models": models}, show)


def _how_chosen(model: Entry, goal: Goal) -> list[str]:
    point, luck = model["threshold"], model["bootstrap"]
    limits, confidence = (
        " and ".join(f"{_LIMITS[name]} {limit:g}" for name, limit in goal.constraints.items()),
        level(point["confidence_level"]),
    )
    if point["chosen_by"] == "given":
        return []
    if point["chosen_by"] == "guarantee":
        return [f"With {confidence} confidence, it has {limits} in the population."]
    cost = "" if point["cost"] is None else f", {rounded(point['cost'])} a case"
    sentences = [f"Chosen for {_AIMS[goal.criterion]}{cost}{f', with {limits}' * bool(limits)}.", *prose.ties(point)]
    if luck is None:
        return [*sentences, "It was chosen on these same rows, so its rates are optimistic; --bootstrap corrects them."]
    rates = ", ".join(
        f"{name.upper()} {rounded(luck['corrected'][name])}"
        for name in ("tpr", "fpr", "ppv")
        if not math.isnan(luck["corrected"][name])
    )
    return [
        *sentences,
        f"The threshold's {confidence} interval is {exact(luck['low'])} to {exact(luck['high'])}.",
        f"On new cases, expect {rates}.",
    ]
