"""`aurocs report` and `aurocs monitor`."""

from pathlib import Path
from typing import Annotated, Literal

import aurocs
from aurocs._base.checks import refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._jobs import options
from aurocs._jobs.baseline import BASELINE, BaselineFields
from aurocs._jobs.calls import Call
from aurocs._jobs.inputs import HorizonsJob
from aurocs._jobs.job import PlottedJob
from aurocs._jobs.values import Flag, Several, ThresholdsByScore


class ReportJob(options.GoalFields, BaselineFields, HorizonsJob, options.AveragedTaskFields):
    """Write one document with the findings, curves, threshold, calibration, segments and methods.

    \b
    Examples:
      aurocs report loans.xlsx --label status --positive bad --score pd -o report.html
      aurocs report 2026.csv --label bad --score pd --probability pd --baseline 2023.csv --for credit -o pd.docx
      aurocs report study.sav --label ill --score crp --rename crp=CRP --for clinical -o results.docx
    """

    audience: Annotated[
        Literal["credit", "clinical"] | None,
        Flag("FIELD", "Use the sections and the words of this field: credit or clinical.", keys=("for",)),
    ] = None
    by: options.By = []
    period: options.Period = None
    subgroups: options.Subgroups = []
    threshold: Annotated[
        ThresholdsByScore,
        Flag("[COL=]T", "A score's threshold, or one of several, in place of the best.", ("threshold", "at"), True),
    ] = {}
    probabilities: Annotated[
        Several[str],
        Flag("COL", "A score that is a probability, and so is checked for calibration.", ("probability",), True),
    ] = []
    clip: Annotated[float | None, Flag("P", "For the calibration slope, keep probabilities this far from 0 and 1.")] = (
        None
    )
    risk_range: options.RiskRange = None
    prevalence: options.Prevalence = None
    obligors: options.Obligors = None
    pd: options.PDs = {}
    initial_auc: options.InitialAUC = {}
    limits: options.Limits = None
    fail_on: options.FailOn = None
    psi_bins: options.PSIBins = {}
    psi_floor: options.PSIFloor = None
    title: options.Title = None
    notes: Annotated[
        str | None, Flag("FILE", "Your own paragraphs, as UTF-8 text, to follow the findings.", path="input")
    ] = None
    skip: Annotated[Several[str], Flag("SECTION", "Leave out a section, such as gains.", repeats=True)] = []
    names: options.Rename = {}
    method: options.AUCMethod = None
    confidence_level: options.Level = 0.95
    replicates: options.Replicates = None
    seed: options.Seed = None

    def check_outputs(self) -> None:
        if not (self.output or self.as_json):
            raise InputError(
                "Name a .html, .docx or .xlsx document with ",
                Option("output"),
                ", or print its content with ",
                Option("as_json"),
                ".",
            )
        super().check_outputs()

    def call(self) -> "Call[aurocs.Report | aurocs.ClassReport]":
        keywords = self.keywords()
        if self.notes is not None:
            keywords["notes"] = Path(self.notes)
        return Call(aurocs.report, **keywords)


class MonitorJob(BaselineFields, PlottedJob):
    """Follow a credit model by period: volume, default rate against PD, Gini, KS, PSI, and lights against your limits.

    \b
    Examples:
      aurocs monitor book.csv --label bad --score pd --pd pd --by booked --period quarter --baseline 2023.csv
      aurocs monitor book.csv --label bad --score grade --by year --baseline dev.npz --limits limits.toml -o trend.docx
    """

    labels: Annotated[
        str | None,
        Flag("COL", "The column of outcomes, empty where they are not in yet. Without it, PSI only.", keys=("label",)),
    ] = None  # type: ignore[assignment]
    by: Annotated[
        Several[str],
        Flag("COL", "The column of periods, or of dates with --period. Any further one makes segments.", repeats=True),
    ]
    period: options.Period = None
    obligors: options.Obligors = None
    pd: options.PDs = {}
    initial_auc: options.InitialAUC = {}
    characteristics: Annotated[
        Several[str],
        Flag("COL", "A column of numbers or text, for its PSI and its missing share.", ("characteristic",), True),
    ] = []
    limits: options.Limits = None
    fail_on: options.FailOn = None
    title: options.Title = None
    bins: options.PSIBins = {}
    floor: options.PSIFloor = None
    method: options.AUCMethod = None
    confidence_level: options.Level = 0.95

    def call(self) -> "Call[aurocs.credit.Monitoring]":
        if not self.has_baseline:
            raise InputError(Option("baseline"), f" is required. {BASELINE.help}")
        keywords = self.keywords()
        if self.labels is None:
            idle = {name: keywords.get(name) for name in ("positive", "negative", "initial_auc")}
            refuse_given(Message("without ", Option("labels")), **idle)
        return Call(aurocs.credit.monitor, **keywords)
