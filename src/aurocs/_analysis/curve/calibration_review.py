"""All the checks of one score's calibration, and which of them it fails."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias, get_args

import numpy as np

from aurocs._analysis.curve.calibration import Calibration
from aurocs._analysis.curve.roc import ROC
from aurocs._base.choices import CalibrationMeasure, CalibrationTest
from aurocs._base.results import Estimate, HypothesisTest
from aurocs._base.table import Table
from aurocs._stats.decisions.calibration import NO_LOGIT
from aurocs._stats.decisions.calibration_inference import BINS
from aurocs._stats.uncertainty.variance import is_simple_sample

Fault: TypeAlias = Literal["level", "spread", "shape"]

_FEWER_BINS = 5
# Three checks can each call a score miscalibrated, and only a clear fault should, so their level is this much stricter.
_STRICTER = 10


@dataclass(frozen=True, kw_only=True)
class CalibrationReview:
    fit: Calibration
    observed: float
    expected: float
    measures: Mapping[CalibrationMeasure, Estimate]
    tests: Mapping[CalibrationTest, HypothesisTest]
    shape_test: CalibrationTest  # the one that can find a fault
    bins: Table
    is_simple_sample: bool
    strict_alpha: float
    faults: tuple[Fault, ...]
    is_clear: bool  # whether the faults hold at `strict_alpha`, and not only at the confidence level's

    @property
    def needs_clip(self) -> bool:
        return self.fit.reason == str(NO_LOGIT)

    @classmethod
    def of(cls, curve: ROC, confidence_level: float, clip: float | None) -> Self:
        fit, tally = curve.calibration(clip=clip), curve.tally
        tests: dict[CalibrationTest, HypothesisTest] = {"spiegelhalter": fit.test("spiegelhalter")}
        shape_test: CalibrationTest = "spiegelhalter"
        if is_simple_sample(tally):
            shape_test = "hosmer_lemeshow"
            tests[shape_test] = fit.test(shape_test)
        alpha = 1 - confidence_level
        clear = _faults(fit, tests[shape_test], alpha / _STRICTER)
        return cls(
            fit=fit,
            observed=curve.prevalence,
            expected=fit.expected,
            measures={
                name: fit.interval(name, confidence_level=confidence_level) for name in get_args(CalibrationMeasure)
            },
            tests=tests,
            shape_test=shape_test,
            bins=_bins(fit, confidence_level),
            is_simple_sample=is_simple_sample(tally),
            strict_alpha=alpha / _STRICTER,
            faults=clear or _faults(fit, tests[shape_test], alpha),
            is_clear=bool(clear),
        )


def _bins(fit: Calibration, confidence_level: float) -> Table:
    """Fewer where a bin would expect less than one case of a class."""
    bins = fit.table(bins=BINS, confidence_level=confidence_level)
    expected = bins["rows"] * np.minimum(bins["predicted"], 1 - bins["predicted"])
    return bins if expected.min() >= 1 else fit.table(bins=_FEWER_BINS, confidence_level=confidence_level)


def _faults(fit: Calibration, shape_test: HypothesisTest, alpha: float) -> tuple[Fault, ...]:
    checks: Mapping[Fault, CalibrationMeasure] = {"level": "observed_to_expected", "spread": "slope"}
    found = {fault: fit.interval(measure, confidence_level=1 - alpha) for fault, measure in checks.items()}
    faults = tuple(fault for fault, estimate in found.items() if estimate.low > 1 or estimate.high < 1)
    if not faults and shape_test.p_value <= alpha:
        return ("shape",)
    return faults
