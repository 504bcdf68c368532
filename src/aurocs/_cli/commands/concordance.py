"""`aurocs concordance`."""

from dataclasses import replace
from typing import Annotated, Any, cast

from typer import Option

from aurocs._analysis.comparison.concordances import compare_concordances
from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.outcomes.concordance import read_pairs
from aurocs._base.choices import ConcordanceMethod
from aurocs._base.errors import InputError
from aurocs._cli import options
from aurocs._cli.files import TimedFiles, grades_from
from aurocs._cli.runner import Output
from aurocs._files.request import Field
from aurocs._report.sections.concordance import Concordances, SupervisoryTest, SupervisoryTests


def run(
    files: TimedFiles,
    method: Annotated[
        str | None,
        Option(metavar="NAME", help="With --time: harrell (the default), or uno, which allows for censoring."),
    ] = None,
    outcome_order: Annotated[
        str | None, Option(metavar="A,B,C", help="A text outcome's grades, from the lowest to the highest.")
    ] = None,
    ecb: Annotated[
        bool, Option("--ecb", help="Give the ECB's generalised AUC: --label is the realised LGD or CCF.")
    ] = False,
    cut: Annotated[
        str | None, Option(metavar="NAME", help="With --ecb: segments, or pools (the default for up to 20 estimates).")
    ] = None,
    initial_auc: Annotated[
        float | None, Option(metavar="X", help="With --ecb: test against this generalised AUC of the first validation.")
    ] = None,
    confidence_level: options.Level = 0.95,
) -> Output:
    """Show how well each score orders an outcome that is a time, a number or a grade, and test their differences.

    \b
    Examples:
      aurocs concordance study.csv --time days --label died --score risk --method uno --horizon 1826
      aurocs concordance study.csv --label stage --outcome-order I,II,III,IV --score old --score new
      aurocs concordance defaults.csv --label lgd --score lgd_estimate --ecb --initial-auc 0.62
    """
    hypothesis = Hypothesis.checked("two-sided", 0.0, confidence_level)
    if ecb:
        options.refuse_with("with --ecb", method=method, outcome_order=outcome_order)
        tests = _supervisory(files, cut, initial_auc, confidence_level)
        return Output(tests.content, tests.printed)
    options.refuse_with("without --ecb", cut=cut, initial_auc=initial_auc)
    grades = None if outcome_order is None else grades_from(outcome_order, "outcome_order")
    found = _concordances(files, cast(ConcordanceMethod, method or "harrell"), grades, hypothesis)
    return Output(found.content, found.printed)


def _concordances(
    files: TimedFiles, method: ConcordanceMethod, grades: tuple[Any, ...] | None, hypothesis: Hypothesis
) -> Concordances:
    request = files.request()
    has_labels = request.time is not None or bool(request.positive or request.negative)
    ordered = Field(files.label, "number_or_text") if grades is None else Field(files.label, "grade", grades)
    if not has_labels:
        request = replace(request, label=None, others=[ordered])
    with files.extract(request) as extract:
        columns = extract.columns()
        columns.require_values(request.fields)
        outcomes, positive = columns.outcome() if has_labels else (columns[ordered], None)
        rows = read_pairs(outcomes, columns.scores(), columns.options(positive), method, grades)
    if len(rows.scores) > 1:
        return Concordances(rows.scores, *compare_concordances(rows, hypothesis))
    (scores,) = rows.scores
    return Concordances(rows.scores, [rows.estimate(scores, rows.pairs.scored_by(scores), hypothesis.confidence_level)])


def _supervisory(files: TimedFiles, cut: Any, initial_auc: float | None, confidence_level: float) -> SupervisoryTests:
    from aurocs.credit import auc_change_test, ecb_gauc

    options.refuse_with(
        "with --ecb, which takes numbers and counts each facility once",
        time=files.time,
        positive=files.positive,
        negative=files.negative,
        lower=files.lower,
        order=files.order,
        weight=files.weight,
        cluster=files.cluster,
    )
    if initial_auc is not None and len(files.score) > 1:
        raise InputError("--initial-auc belongs to one model. Give one --score.")
    realised = Field(files.label, "number")
    request = replace(files.request(), label=None, others=[realised])
    tests = []
    with files.extract(request) as extract:
        columns = extract.columns()
        columns.require_values(request.fields)
        for score in request.scores:
            gauc = ecb_gauc(
                cast(Any, columns[realised]),
                cast(Any, columns[score.field]),
                cut=cut,
                counts=columns.options().counts,
                missing=request.missing,
                confidence_level=confidence_level,
            )
            change = None if initial_auc is None else auc_change_test(gauc, initial_auc=initial_auc)
            tests.append(SupervisoryTest(score.name, gauc, initial_auc, change))
    return SupervisoryTests(tests)
