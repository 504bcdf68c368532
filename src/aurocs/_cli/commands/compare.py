"""Test scores against each other on the same rows."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._base.errors import InputError
from aurocs._base.text import level, rounded
from aurocs._cli import options, terminal, views
from aurocs._cli.files import Files
from aurocs._cli.runner import Outcome
from aurocs._files.header import fold
from aurocs._report import entries, prose
from aurocs._report.entries import Entry


def run(
    files: Files,
    baseline: Annotated[
        str | None, Option(metavar="COL", help="Test each other score against this one, and no other pair.")
    ] = None,
    margin: Annotated[
        float, Option(metavar="M", help="Test non-inferiority: that a score is not worse by M or more.")
    ] = 0.0,
    fail_if_worse: Annotated[
        bool,
        Option(
            "--fail-if-worse", help="Exit with status 1 unless each other score is shown non-inferior to the baseline."
        ),
    ] = False,
    metric: Annotated[str, Option(metavar="NAME", help="auc, partial_auc, tpr (at --fpr) or fpr (at --tpr).")] = "auc",
    fpr: Annotated[str | None, Option(metavar="P", help="An FPR, or for partial_auc a range such as 0,0.1.")] = None,
    tpr: Annotated[str | None, Option(metavar="P", help="A TPR, or for partial_auc a range such as 0.9,1.")] = None,
    scale: Annotated[
        str | None, Option(metavar="NAME", help="For partial_auc: raw (the default), mean or mcclish.")
    ] = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="delong (the default for auc), bootstrap or venkatraman.")
    ] = None,
    alternative: options.Alternative = None,
    confidence_level: options.Level = 0.95,
    replicates: options.Replicates = None,
    seed: options.Seed = None,
) -> Outcome:
    """Test the differences between scores, on the rows that are complete on all of them.

    \b
    Examples:
      aurocs compare scores.csv --label y --score old --score new
      aurocs compare scores.csv --label y --score new --baseline old --margin 0.01 --fail-if-worse
      aurocs compare scores.csv --label y --score a --score b --metric tpr --fpr 0.01
    """
    no_worse = "less" if metric == "fpr" else "greater"
    if fail_if_worse and (baseline is None or alternative not in (None, no_worse)):
        raise InputError("--fail-if-worse needs --baseline COL, and sets --alternative itself.")
    sides: Any = alternative or (no_worse if margin or fail_if_worse else "two-sided")
    hypothesis = Hypothesis.checked(sides, margin, confidence_level)
    test = PairedTest.checked(
        metric, _rates("--fpr", fpr), _rates("--tpr", tpr), scale, method, hypothesis, replicates, seed
    )
    if baseline is not None:
        if baseline not in files.score:
            baseline = next((name for name in files.score if fold(name) == fold(baseline)), baseline)
        files = replace(files, score=[*(name for name in files.score if name != baseline), baseline])
    with files.extract() as extract:
        sample = extract.sample()
    result = replace(test, against_last=baseline is not None).run(sample)
    with entries.both_intervals_shown():
        models = [entries.headline_of(curve, confidence_level) for curve in result.curves.values()]
    comparison = entries.comparison(result)
    # Every score must pass, so the p-values need no adjustment (Berger 1982).
    failed = (
        [pair.first for pair in result.differences if not pair.p_value <= 1 - confidence_level] if fail_if_worse else []
    )
    gate = {"passed": not failed, "failed": failed} if fail_if_worse else None

    def show() -> None:
        views.show_models(models)
        terminal.say(*["Only the rows that are complete on every score are used."] * (result.omitted > 0), "")
        _show(comparison)
        terminal.say(*[f"Passed: each score is shown non-inferior to {baseline}."] * (fail_if_worse and not failed))

    failure = f"Not shown non-inferior to {baseline}, with a margin of {margin:g}: {', '.join(failed)}." * bool(failed)
    return Outcome(lambda: {"models": models, "comparison": comparison, "gate": gate}, show, failure)


def _rates(flag: str, text: str | None) -> Any:
    try:
        rates = None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        raise InputError(f"{flag} is {text!r}. Give a rate such as 0.1, or a range such as 0,0.1.") from None
    return rates[0] if rates and len(rates) == 1 else rates


def _show(comparison: Entry) -> None:
    pairs, method = (comparison["differences"], prose.METHOD_NAMES.get(comparison["method"], comparison["method"]))
    sides, margin = pairs[0]["alternative"], pairs[0]["margin"]
    bound = f"> {0 - margin:g}" if sides == "greater" else f"< {margin:g}"
    question = "two-sided" if sides == "two-sided" else f"one-sided, that first - second {bound}"
    terminal.heading(f"Paired tests of {comparison['metric']} ({method}; {question})")
    rows = [
        [
            *(pair["first"], pair["second"], rounded(pair["value"]), prose.span(pair["low"], pair["high"])),
            *(
                prose.statistic_text(pair["statistic"]),
                prose.p_text(pair["p_value"]),
                prose.p_text(pair["adjusted_p_value"]),
            ),
        ]
        for pair in pairs
    ]
    header = [
        "First",
        "Second",
        "Difference",
        f"{level(pairs[0]['confidence_level'])} CI",
        "Statistic",
        "p",
        "Holm's p",
    ]
    terminal.table(header, rows, text_columns=2)
    if comparison["metric"] != "auc":
        terminal.say(
            f"{comparison['metric']}: "
            + ", ".join(f"{name} {rounded(value)}" for name, value in comparison["values"].items())
        )
    if len(comparison["values"]) > 2:
        terminal.say(f"Test that all {len(comparison['values'])} are equal: {prose.p_clause(comparison['p_value'])}")
