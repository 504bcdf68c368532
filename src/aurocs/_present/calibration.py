"""How well the scores that are probabilities match the outcomes."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from aurocs._analysis.charts.probability_charts import MOST_SCORES_SMOOTHED_UNASKED
from aurocs._analysis.curve.calibration_review import CalibrationReview, Fault
from aurocs._base.choices import CalibrationMeasure, CalibrationTest
from aurocs._base.errors import InputError
from aurocs._base.table import records
from aurocs._base.text import capital, level, percent, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Columns, Figure, Grid, GridColumn, about
from aurocs._documents.cells import Cell
from aurocs._evaluation.probabilities import ProbabilityCheck
from aurocs._evaluation.results import Assessment
from aurocs._present import intervals, prose
from aurocs._present.section import Context, Finding, News, Section, Topic
from aurocs._present.write_up import Content

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DECIMALS = 4
_NO_LOGIT = "The slope and the intercept are undefined, since a value of exactly 0 or 1 has no logit."
# Each measure's name, and its value for a score that is perfectly calibrated.
_MEASURES: Mapping[CalibrationMeasure, tuple[str, int | None]] = {
    "observed_to_expected": ("Observed over expected", 1),
    "intercept": ("Calibration intercept", 0),
    "slope": ("Calibration slope", 1),
    "brier": ("Brier score", None),
}
_IN_PROSE: Mapping[CalibrationMeasure, str] = {
    "observed_to_expected": "observed over expected",
    "intercept": "the intercept",
    "slope": "the slope",
    "brier": "the Brier score",
}
_TEST_NAMES: Mapping[CalibrationTest, str] = {
    "spiegelhalter": "Spiegelhalter's test",
    "hosmer_lemeshow": "Hosmer and Lemeshow's test",
}


def section(context: Context) -> Section:
    found = context.having(lambda model: model.probability)
    if not found:
        return Section()
    checks = [probability for _, probability in found]
    blocks: list[Block] = [_measures_table(context, found)]
    if _has_figures(context):
        blocks.append(_figures(context, checks))
    if context.study.audience is None or len(found) == 1:
        for model, probability in _not_back_tested(context):
            table = _bins_table(context, probability.calibration)
            blocks.append(about(model.name, table) if len(context.models) > 1 else table)
    return Section(
        title="Calibration",
        blocks=blocks,
        findings=_findings(context, checks),
        methods=methods(context),
    )


def _not_back_tested(context: Context) -> list[tuple[Assessment, ProbabilityCheck]]:
    """A back-test by grade has a table and a figure that show the same as those here."""
    found = context.having(lambda model: model.probability)
    return [each for each in found if each[0].backtest is None or "backtest" not in context.sections]


def _has_figures(context: Context) -> bool:
    return context.study.audience != "credit" or bool(_not_back_tested(context))


def content(model: Assessment) -> Content | None:
    if model.probability is None:
        return None
    review = model.probability.calibration
    fit = review.fit
    measures = review.measures
    return {
        "of": model.probability.curve.name,
        "brier": fit.brier,
        "miscalibration": fit.miscalibration,
        "discrimination": fit.discrimination,
        "uncertainty": fit.uncertainty,
        "slope": measures["slope"].to_dict(),
        "intercept": measures["intercept"].to_dict(),
        "observed_to_expected": fit.observed_to_expected,
        "reason": fit.reason,
        "reliability": records(fit.table()),
        "brier_interval": measures["brier"].to_dict(),
        "observed_to_expected_interval": measures["observed_to_expected"].to_dict(),
        **{name: review.tests[name].to_dict() if name in review.tests else None for name in _TEST_NAMES},
        "bins": records(review.bins),
    }


def _name(probability: ProbabilityCheck) -> str:
    return printable(probability.curve.name or "score")


def _findings(context: Context, checks: Sequence[ProbabilityCheck]) -> list[Finding]:
    """Scores that show no fault share one. So do two with news that is equally bad, lest one seem to be sound."""
    where = context.at_prevalence and f" {context.at_prevalence}"
    told: list[tuple[str, News]] = []
    sound = []
    for check in checks:
        name, review = _name(check), check.calibration
        faults = "; and ".join(_fault(context, review, fault) for fault in review.faults)
        if review.is_clear:
            told.append((f"{name} is miscalibrated{where}: {faults}.", News.BAD))
        elif faults:
            told.append((f"The calibration of {name} is in some doubt{where}: {faults}.", News.DOUBT))
        elif reason := review.measures["observed_to_expected"].reason:
            told.append((f"The calibration of {name} cannot be judged. {reason}", News.DOUBT))
        else:
            sound.append(check)
    if sound:
        names = prose.series([_name(check) for check in sound], "and")
        text = f"The {context.words.probabilities} of {names} do not clearly depart from the outcomes{where}"
        told.append((f"{text}: {_evidence(sound[0].calibration)}." if len(sound) == 1 else f"{text}.", News.GOOD))
    if len(told) == 2 and told[0][1] == told[1][1]:
        told = [(f"{told[0][0]} {told[1][0]}", told[0][1])]
    return [Finding(Topic.WHOLE_SAMPLE, text, news) for text, news in told]


def _evidence(review: CalibrationReview) -> str:
    ratio, slope = review.measures["observed_to_expected"], review.measures["slope"]
    evidence = f"observed over expected {prose.with_limits(ratio)}"
    return evidence if slope.reason else f"{evidence}, slope {prose.with_limits(slope)}"


def _fault(context: Context, review: CalibrationReview, fault: Fault) -> str:
    words = context.words
    if fault == "level":
        ratio = review.measures["observed_to_expected"]
        how = "observed" if context.study.prevalence is None else "assumed"
        return (
            f"it predicts {percent(review.expected)} on average where {percent(review.observed)} is {how}, so it "
            f"{'understates' if ratio.value > 1 else 'overstates'} the risk, with observed over expected "
            f"{prose.with_limits(ratio)}"
        )
    if fault == "spread":
        slope = review.measures["slope"]
        spread = "too close together" if slope.value > 1 else "too extreme"
        return f"its {words.probabilities} are {spread}, with a slope of {prose.with_limits(slope)}"
    p_value = prose.p_clause(review.tests[review.shape_test].p_value, words.least_p)
    evidence = f"{_TEST_NAMES[review.shape_test]} gives {p_value}"
    return f"in parts of their range its {words.probabilities} depart from the outcomes ({evidence})"


def _figures(context: Context, checks: Sequence[ProbabilityCheck]) -> Block:
    """A plot each, since their bands would hide each other."""
    words = context.words
    caption = context.restated_caption(
        f"Calibration of {_name(checks[0])}: the observed {words.observed_rate} against the predicted "
        f"{words.probability}. Above the diagonal, the risk is understated."
    )
    figures = []
    for place, check in enumerate(checks):
        figures.append(
            Figure(
                f"The same for {_name(check)}." if place else caption,
                partial(_draw, context, check),
                x_label=f"Predicted {words.probability}",
                y_label=f"Observed {words.observed_rate}",
            )
        )
    return Columns(figures)


def _draw(context: Context, check: ProbabilityCheck, *, ax: "Axes") -> None:
    confidence = context.study.confidence_level
    is_general = context.study.audience is None
    draw = partial(check.curve.plot, "calibration", ax=ax, class_names=context.class_headings, sizes=not is_general)
    if is_general:
        # Naming a level asks for the smooth curve even on millions of scores, where it is slow.
        draw(clip=check.clip, confidence_level=None if confidence == 0.95 else confidence)
        return
    if not context.is_censored and check.curve.tally.scores.size <= MOST_SCORES_SMOOTHED_UNASKED:
        with suppress(InputError):  # too few distinct risks, or some that have no logit
            draw(band=True, clip=check.clip, confidence_level=confidence)
            return
    draw(binned=True, confidence_level=confidence)


def _measures_table(context: Context, found: Sequence[tuple[Assessment, ProbabilityCheck]]) -> Grid:
    """A column for each score."""
    words, digits = context.words, context.words.decimals or 4
    reviews = [check.calibration for _, check in found]
    rows: list[list[Cell]] = []
    notes = [f"A small p means that the {words.probabilities} are off."]
    for measure, (name, ideal) in _MEASURES.items():
        estimates = [review.measures[measure] for review in reviews]
        places = 4 if measure == "brier" else digits  # a rare event's is small
        shown = [cells.estimate(each.value, each.low, each.high, places) for each in estimates]
        rows.append([name if ideal is None else f"{name} (ideally {ideal})", *shown])
        for review, each in zip(reviews, estimates, strict=True):
            if each.reason:
                notes.append(_NO_LOGIT if review.needs_clip and math.isnan(each.value) else each.reason)
    if context.study.audience is None:
        parts = [cells.decimal(review.fit.miscalibration, digits) for review in reviews]
        rows.append(["Its part due to miscalibration", *parts])
    for test, name in _TEST_NAMES.items():
        tests = [review.tests.get(test) for review in reviews]
        if any(each is not None for each in tests):
            p_values = [cells.p_value(math.nan if each is None else each.p_value, words.least_p) for each in tests]
            rows.append([f"{name}, p", *p_values])
            notes += prose.reasons(each.reason for each in tests if each is not None)
    notes += [
        f"For {printable(model.name)}, these are the checks of {_name(check)}."
        for model, check in found
        if check.curve is not model.curve
    ]
    caption = f"Calibration, with {level(context.study.confidence_level)} confidence intervals"
    return Grid(
        context.restated(context.with_size(caption)),
        ["Measure", *(model.name for model, _ in found)],
        rows,
        notes=[*dict.fromkeys(notes), *context.restated_notes],
        short_name="Calibration",
        parts=[[column] for column in range(1, len(found) + 1)],
    )


def _bins_table(context: Context, review: CalibrationReview) -> Grid:
    words, bins = context.words, records(review.bins)
    decimals = _percent_decimals(min(row["predicted"] for row in bins))

    share = partial(cells.share, digits=decimals)

    def shares(low: float, high: float) -> Cell:
        return cells.between(share(low), share(high))

    columns: list[GridColumn] = [
        (f"Predicted {words.probability}", [shares(row["lowest"], row["highest"]) for row in bins]),
        (capital(words.cases), [cells.count(row["rows"]) for row in bins]),
        (context.class_headings[0], [cells.count(row["positives"]) for row in bins]),
    ]
    notes = list(dict.fromkeys(row["reason"] for row in bins if row["reason"]))
    if "censored" in review.bins:
        columns.append(("Censored", [cells.count(row["censored"]) for row in bins]))
        notes.append(f"Observed is the {context.estimator} risk by the horizon, within each bin.")
    notes += context.weighted_notes
    columns += [
        ("Mean predicted", [share(row["predicted"]) for row in bins]),
        ("Observed", [share(row["observed"]) for row in bins]),
        (prose.interval_heading(context.study.confidence_level), [shares(row["low"], row["high"]) for row in bins]),
    ]
    caption = context.restated(f"The observed {words.observed_rate}, by bin of the predicted {words.probability}")
    return Grid.of_columns(caption, columns, notes=[*notes, *context.restated_notes], short_name="Calibration bins")


def _percent_decimals(smallest: float) -> int:
    """Enough for the smallest share to show two digits, and the same down the whole table."""
    if smallest <= 0:
        return 1
    return min(max(-1 - math.floor(math.log10(smallest)), 1), _MOST_DECIMALS)


def methods(context: Context) -> list[str]:
    checks = [check for _, check in context.having(lambda model: model.probability)]
    reviews = [check.calibration for check in checks]
    first, clip = reviews[0], checks[0].clip
    tests = "Spiegelhalter's (1986) test"
    if any("hosmer_lemeshow" in review.tests for review in reviews):
        tests += " and Hosmer and Lemeshow's (1980), with a degree of freedom for each bin"
    decomposition = ""
    if context.study.audience is None:
        decomposition = " with its isotonic decomposition (Dimitriadis, Gneiting and Jordan 2021)"
    sentences = [
        "Calibration was assessed by the ratio of observed to expected, Cox's (1958) slope and intercept, the Brier "
        f"(1950) score{decomposition}, and {tests}.",
        "Miscalibration is reported as clear where that ratio, the slope or the last of those tests is "
        f"significant at the {first.strict_alpha:.2g} level.",
    ]
    if "censored" in first.bins:
        sentences.append(
            f"The observed risk, overall and within each bin, is {context.cited_estimator} estimate, and the expected "
            "risk is the mean of all the predictions. The other measures of calibration use censoring weights."
        )
    elif _has_figures(context):
        sentences.append(
            "A smooth calibration curve, where drawn, is a logistic fit on a restricted cubic spline (Harrell 2015)."
        )
    used = {name: [review.measures[measure].method for review in reviews] for measure, name in _IN_PROSE.items()}
    if _has_figures(context):
        used["the bins"] = [method for review in reviews for method in review.bins["method"]]
    sentences += intervals.of_rates(used)
    if clip is not None:
        sentences.append(f"For the logistic fits, probabilities were kept {clip:g} away from 0 and 1.")
    return sentences
