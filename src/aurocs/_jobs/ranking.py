"""`aurocs auc` and `aurocs curve`."""

from typing import Annotated, Any, Literal, get_args

import aurocs
from aurocs._base.checks import refuse_given
from aurocs._base.choices import ClassPlotKind, CurveMetricName, PlotKind, ReferenceLines
from aurocs._jobs import options
from aurocs._jobs.calls import Call
from aurocs._jobs.inputs import HorizonsJob
from aurocs._jobs.job import WITHOUT_A_PLOT, PlottedJob, is_picture
from aurocs._jobs.values import Flag, ThresholdsByScore


class AUCJob(HorizonsJob, options.AveragedTaskFields, options.AdjustmentFields):
    """Show how well each score ranks: the AUC with its interval, Gini and KS.

    \b
    Examples:
      aurocs auc loans.csv --label status --positive bad --score pd --by region
      aurocs auc loans.csv --label bad --score fico --lower fico --fail-under 0.7
      aurocs auc scores.csv --label y --score p --metric precision --tpr 0.8 --fail-under 0.5
      aurocs auc loans.csv --label bad --score grade --pd grade_pd --initial-auc 0.75
      aurocs auc study.csv --label ill --score marker --covariate age --covariate site
      aurocs auc wines.csv --task multiclass --label cultivar --score 'p_*'
      aurocs auc 'logs/*.parquet' --label click --score p --memory-limit 1GB
    """

    metric: Annotated[CurveMetricName, Flag("NAME", f"A further metric: {options.METRIC_NAMES}.")] = "auc"
    fpr: options.FPR = None
    tpr: options.TPR = None
    scale: options.Scale = None
    by: options.By = []
    period: options.Period = None
    subgroups: options.Subgroups = []
    method: options.AUCMethod = None
    confidence_level: options.Level = 0.95
    obligors: options.Obligors = None
    pd: options.PDs = {}
    initial_auc: options.InitialAUC = {}
    fail_under: Annotated[
        float | None, Flag("X", "Exit with status 1 if any score's pooled AUC, or further metric, is under X.")
    ] = None
    fail_over: Annotated[
        float | None, Flag("X", "Exit with status 1 if any score's pooled eer, fpr or fnr is over X.")
    ] = None
    memory_limit: Annotated[
        str | None, Flag("SIZE", "Stay near this much memory, such as 1GB, by working on disk. Still exact.")
    ] = None
    replicates: options.Replicates = None
    seed: options.Seed = None

    def call(self) -> "Call[aurocs.Discrimination | aurocs.ClassEvaluation]":
        return Call(aurocs.discrimination, **self.keywords())


class _CurvePlot(PlottedJob):
    group = "The plot"

    kind: Annotated[
        Literal[PlotKind, ClassPlotKind],
        Flag("NAME", f"By default roc: {', '.join(get_args(PlotKind))}. For many classes or labels also macro or auc."),
    ] = "roc"
    band: Annotated[bool, Flag(None, "A confidence band, for roc, pr, calibration and net_benefit.")] = False
    interval: Annotated[bool, Flag(None, "Put the AUC's confidence interval in the legend.")] = False
    confidence_level: options.Level = 0.95
    method: options.AUCMethod = None
    log_fpr: Annotated[bool, Flag(None, "Draw the FPR on a logarithmic axis.")] = False
    log_score: Annotated[
        bool, Flag(None, "Draw a skewed score on a logarithmic axis, for scores, box, ks and rates.")
    ] = False
    clip: Annotated[float | None, Flag("X", "For the smooth calibration curve, keep risks this far from 0 and 1.")] = (
        None
    )

    no_grid: Annotated[bool, Flag(None, "Leave out the grid.")] = False
    reference_lines: Annotated[
        ReferenceLines, Flag("NAME", "all (the default), chance to leave out the perfect classifier, or none.")
    ] = "all"
    risk_range: options.RiskRange = None

    def keywords(self) -> dict[str, Any]:
        return self._without(_CurvePlot, super().keywords())

    def presentation(self) -> dict[str, Any]:
        plot = self._given(_CurvePlot)
        if plot.pop("no_grid", False):
            plot["grid"] = False
        return super().presentation() | {"plot": plot}

    def check_outputs(self) -> None:
        super().check_outputs()
        if not self.draws:
            refuse_given(WITHOUT_A_PLOT, **self._given(_CurvePlot))


class CurveJob(HorizonsJob, _CurvePlot, options.TaskFields, options.AdjustmentFields):
    """Print the counts and rates at every threshold, or draw the curve.

    \b
    Examples:
      aurocs curve scores.csv --label y --score p --step 0.01
      aurocs curve scores.csv --label y --score p --band -o roc.png
      aurocs curve scores.csv --label y --score old --score new --kind pr -o pr.svg
      aurocs curve scores.csv --label y --score p --interval --width 85mm --dpi 600 -o roc.tiff
    """

    threshold: Annotated[
        ThresholdsByScore, Flag("[COL=]T", "A threshold to mark on the plot.", ("at", "threshold"), True)
    ] = {}
    probabilities: options.Probabilities = []
    step: Annotated[float | None, Flag("X", "A grid from 0 to 1, in place of every observed score.")] = None
    prevalence: options.Prevalence = None
    names: options.Rename = {}

    def call(self) -> "Call[aurocs.Curves | aurocs.ClassCurves]":
        if self.output and all(map(is_picture, self.output)):
            refuse_given("on a plot", step=self.step)
        if not self.draws:
            refuse_given(WITHOUT_A_PLOT, threshold=self.threshold or None)
        return Call(aurocs.curves, **self.keywords())
