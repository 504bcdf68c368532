"""How well the scores that are probabilities match the outcomes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from aurocs._analysis.curve.calibration import Calibration
from aurocs._analysis.curve.roc import tally_of
from aurocs._base.choices import CalibrationMeasure, CalibrationTest
from aurocs._base.errors import InputError, collecting_warnings, message_of, warn
from aurocs._base.messages import Keyword, Message
from aurocs._base.results import Estimate, HypothesisTest
from aurocs._base.table import Table, records
from aurocs._base.text import percent, printable
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Figure, Grid, Paragraph
from aurocs._report.cells import Cell, Interval, Number
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.study import StudiedScore, Study, guesses_probabilities
from aurocs._report.words import capital
from aurocs._stats.decisions.calibration import NO_LOGIT
from aurocs._stats.uncertainty.variance import is_simple_sample

_BINS = 10
_FEWER_BINS = 5
_MOST_DECIMALS = 4
_USE_CLIP = Message("Give ", Keyword("clip", 0.001), " or the like, to move it in by that much.")
# Each measure's name, and its value for a score that is perfectly calibrated.
_MEASURES: Mapping[CalibrationMeasure, tuple[str, int | None]] = {
    "observed_to_expected": ("Observed over expected", 1),
    "intercept": ("Calibration intercept", 0),
    "slope": ("Calibration slope", 1),
    "brier": ("Brier score", None),
}
_TEST_NAMES: Mapping[CalibrationTest, str] = {
    "spiegelhalter": "Spiegelhalter's test",
    "hosmer_lemeshow": "Hosmer and Lemeshow's test",
}
# Three checks can each call a score miscalibrated, and only a clear fault should, so their level is this much stricter.
_STRICTER = 10


@dataclass(frozen=True)
class _Calibrated:
    score: StudiedScore
    fit: Calibration
    measures: Mapping[CalibrationMeasure, Estimate]
    tests: Mapping[CalibrationTest, HypothesisTest]
    bins: Table
    doubts: Sequence[str] = ()

    @property
    def shape_test(self) -> CalibrationTest:
        return "hosmer_lemeshow" if "hosmer_lemeshow" in self.tests else "spiegelhalter"


def section(study: Study) -> Section:
    results = [_calibrated(study, score) if score.is_probability else None for score in study.scores]
    found = [result for result in results if result is not None]
    if not found:
        return Section()
    blocks = study.under_names(results, partial(_blocks, study))
    if guesses_probabilities(study.settings):
        caveat = (
            "These scores lie between 0 and 1, so they are read here as probabilities of a positive. For one that "
            "is not meant as a probability, this section means nothing."
        )
        blocks.insert(0, Paragraph([caveat]))
    findings = [_finding(study, result) for result in found]
    return Section(
        title="Calibration",
        blocks=blocks,
        findings=[Finding(Topic.WHOLE_SAMPLE, text) for text in findings if text is not None],
        methods=_methods(study, found[0]),
        sources=_sources(found[0]),
        score_content=[{"calibration": result and _content(result)} for result in results],
    )


def _calibrated(study: Study, score: StudiedScore) -> _Calibrated:
    level = study.confidence_level
    with collecting_warnings() as messages:
        try:
            fit = score.curve.calibration(clip=study.settings.clip)
        except InputError as error:
            raise InputError(f"{printable(score.name)}: ", message_of(error)) from None
        measures = {name: fit.interval(name, confidence_level=level) for name in _MEASURES}
        tests: dict[CalibrationTest, HypothesisTest] = {"spiegelhalter": fit.test("spiegelhalter")}
        count = _bin_count(fit)
        if is_simple_sample(tally_of(score.curve)):
            tests["hosmer_lemeshow"] = fit.test("hosmer_lemeshow", bins=count)
        bins = fit.table(bins=count, confidence_level=level)
    if guesses_probabilities(study.settings):  # then nobody has asked, and doubts stay within the section
        return _Calibrated(score, fit, measures, tests, bins, [str(message) for message in messages])
    if fit.reason == str(NO_LOGIT):
        messages.append(NO_LOGIT.reworded({"use_clip": _USE_CLIP}))
    for message in messages:
        warn(f"{score.name}: ", message)
    return _Calibrated(score, fit, measures, tests, bins)


def _bin_count(fit: Calibration) -> int:
    """Fewer where a bin would expect less than one case of a class."""
    bins = fit.table(bins=_BINS)
    expected = bins["rows"] * np.minimum(bins["predicted"], 1 - bins["predicted"])
    return _BINS if expected.min() >= 1 else _FEWER_BINS


def _content(result: _Calibrated) -> Content:
    fit = result.fit
    measures = result.measures
    return {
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
        **{name: result.tests[name].to_dict() if name in result.tests else None for name in _TEST_NAMES},
        "bins": records(result.bins),
    }


def _finding(study: Study, result: _Calibrated) -> str | None:
    """Nothing is claimed for a score that nobody has said is a probability, except that it would be a poor one."""
    name = printable(result.score.name)
    measures = result.measures
    where = ""
    if study.settings.prevalence is not None:
        where = f" at a {study.words.prevalence} of {percent(study.settings.prevalence)}"
    is_guess = guesses_probabilities(study.settings)
    alpha = 1 - study.confidence_level
    if faults := _faults(study, result, alpha / _STRICTER):
        subject = f"If {name} is meant as a probability, it" if is_guess else name
        return f"{subject} is miscalibrated{where}: {'; and '.join(faults)}."
    if is_guess:
        return None
    if signs := _faults(study, result, alpha):
        return f"The calibration of {name} is in some doubt{where}: {'; and '.join(signs)}."
    evidence = f"observed over expected {prose.with_limits(measures['observed_to_expected'])}"
    if result.fit.reason is None:
        evidence += f", slope {prose.with_limits(measures['slope'])}"
    return f"The {study.words.probabilities} of {name} do not clearly depart from the outcomes{where}: {evidence}."


def _faults(study: Study, result: _Calibrated, alpha: float) -> list[str]:
    fit = result.fit
    words = study.words
    with collecting_warnings():  # the intervals that are shown have given them
        ratio = fit.interval("observed_to_expected", confidence_level=1 - alpha)
        slope = fit.interval("slope", confidence_level=1 - alpha)
    faults = []
    if ratio.low > 1 or ratio.high < 1:
        observed = result.score.curve.prevalence
        how = "observed" if study.settings.prevalence is None else "assumed"
        faults.append(
            f"it predicts {percent(observed / ratio.value)} on average where {percent(observed)} is {how}, so it "
            f"{'understates' if ratio.value > 1 else 'overstates'} the risk, with observed over expected "
            f"{prose.with_limits(result.measures['observed_to_expected'])}"
        )
    if slope.low > 1 or slope.high < 1:
        spread = "too close together" if slope.value > 1 else "too extreme"
        faults.append(
            f"its {words.probabilities} are {spread}, with a slope of {prose.with_limits(result.measures['slope'])}"
        )
    p_value = result.tests[result.shape_test].p_value
    if not faults and p_value <= alpha:
        evidence = f"{_TEST_NAMES[result.shape_test]} gives {prose.p_clause(p_value, words.least_p)}"
        faults.append(f"in parts of their range its {words.probabilities} depart from the outcomes ({evidence})")
    return faults


def _blocks(study: Study, result: _Calibrated) -> list[Block]:
    words = study.words
    sentences = [
        f"{name} gives {_outcome(study, result.tests[test])}."
        for test, name in _TEST_NAMES.items()
        if test in result.tests
    ]
    sentences.append(f"A small p means that the {words.probabilities} are off.")
    if result.fit.reason == str(NO_LOGIT):
        sentences.append("The slope and the intercept are undefined, since a value of exactly 0 or 1 has no logit.")
    elif result.fit.reason:
        sentences.append(result.fit.reason)
    sentences += result.doubts
    figure = Figure(
        study.restated_caption(
            f"Calibration: the observed {words.observed_rate} against the predicted {words.probability}. "
            "Above the diagonal, the risk is understated. The histogram shows where the predictions lie."
        ),
        partial(
            result.score.curve.plot,
            "calibration",
            clip=study.settings.clip,
            # Naming a level asks for the smooth curve even on millions of scores, where it is slow.
            confidence_level=None if study.confidence_level == 0.95 else study.confidence_level,
            class_names=study.class_headings,
        ),
        x_label=f"Predicted {words.probability}",
        y_label=f"Observed {words.observed_rate}",
    )
    blocks: list[Block] = [_measures_table(study, result), Paragraph(sentences), figure]
    if (
        study.audience != "credit"
        or "backtest" in study.settings.skip
        or not is_simple_sample(tally_of(result.score.curve))
    ):
        blocks.append(_bins_table(study, result))  # otherwise the back-test by grade shows the same
    return blocks


def _outcome(study: Study, test: HypothesisTest) -> str:
    if math.isnan(test.p_value):
        return "no result"
    statistic = f"{test.statistic:.2f}"
    evidence = prose.p_clause(test.p_value, study.words.least_p)
    if test.degrees_of_freedom is None:
        return f"z = {statistic}, {evidence}"
    return f"chi-square {statistic} on {test.degrees_of_freedom:g} degrees of freedom, {evidence}"


def _measures_table(study: Study, result: _Calibrated) -> Grid:
    digits = study.words.decimals
    rows: list[list[Cell]] = []
    for measure, (name, ideal) in _MEASURES.items():
        estimate = result.measures[measure]
        limits = cells.interval(estimate.low, estimate.high, digits)
        rows.append([name, cells.decimal(estimate.value, digits), limits, "" if ideal is None else cells.count(ideal)])
    rows.append(
        ["Its part due to miscalibration", cells.decimal(result.fit.miscalibration, digits), "", cells.count(0)]
    )
    headings = ["Measure", "Value", prose.interval_heading(study.confidence_level), "Ideal"]
    caption = study.restated("Measures of calibration")
    return Grid(caption, headings, rows, notes=study.restated_notes, short_name="Calibration")


def _bins_table(study: Study, result: _Calibrated) -> Grid:
    words = study.words
    headings = [
        f"Predicted {words.probability}",
        capital(words.cases),
        study.class_headings[0],
        "Mean predicted",
        "Observed",
        prose.interval_heading(study.confidence_level),
    ]
    decimals = _percent_decimals(float(result.bins["predicted"].min()))

    def share(value: float) -> Number:
        return Number(value, f"{value:.{decimals}%}", "share")

    def shares(low: float, high: float) -> Cell:
        return "" if math.isnan(low) else Interval(low, high, f"{share(low).text} to {share(high).text}", "share")

    rows: list[list[Cell]] = [
        [
            shares(row["lowest"], row["highest"]),
            cells.count(row["rows"]),
            cells.count(row["positives"]),
            share(row["predicted"]),
            share(row["observed"]),
            shares(row["low"], row["high"]),
        ]
        for row in records(result.bins)
    ]
    caption = study.restated(f"The observed {words.observed_rate}, by bin of the predicted {words.probability}")
    return Grid(
        caption, headings, rows, notes=[*study.weighted_notes, *study.restated_notes], short_name="Calibration bins"
    )


def _percent_decimals(smallest: float) -> int:
    """Enough for the smallest share to show two digits, and the same down the whole table."""
    if smallest <= 0:
        return 1
    return min(max(-1 - math.floor(math.log10(smallest)), 1), _MOST_DECIMALS)


def _methods(study: Study, result: _Calibrated) -> list[str]:
    tests = "Spiegelhalter's (1986) test"
    if "hosmer_lemeshow" in result.tests:
        tests += " and Hosmer and Lemeshow's (1980), with a degree of freedom for each bin"
    sentences = [
        "Calibration was assessed by the ratio of observed to expected, Cox's (1958) slope and intercept, the Brier "
        f"(1950) score with its isotonic decomposition (Dimitriadis, Gneiting and Jordan 2021), and {tests}.",
        "A smooth calibration curve, where drawn, is a logistic fit on a restricted cubic spline (Harrell 2015).",
        "Miscalibration is reported as clear where that ratio, the slope or the last of those tests is "
        f"significant at the {(1 - study.confidence_level) / _STRICTER:.2g} level.",
    ]
    if study.settings.clip is not None:
        sentences.append(f"For the logistic fits, probabilities were kept {study.settings.clip:g} away from 0 and 1.")
    return sentences


def _sources(result: _Calibrated) -> list[str]:
    sources = [
        "Brier (1950)",
        "Cox (1958)",
        "Dimitriadis, Gneiting and Jordan (2021)",
        "Harrell (2015)",
        "Spiegelhalter (1986)",
    ]
    if "hosmer_lemeshow" in result.tests:
        sources.append("Hosmer and Lemeshow (1980)")
    return sources
