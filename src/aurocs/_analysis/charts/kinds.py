"""The table of the kinds of plot."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from aurocs._analysis.charts import probability_charts, rate_charts, score_charts
from aurocs._analysis.charts.view import PlottedCurve, View
from aurocs._analysis.thresholds.confusion import Confusion
from aurocs._draw.chart import Chart, Frame


class Kind(NamedTuple):
    build: Callable[[PlottedCurve, View], Chart]
    frame: Frame
    # Where an operating point lies. Without this, it is marked at its threshold.
    coordinates: Callable[[Confusion], tuple[float, float]] | None = None
    overlays: bool = True  # whether several curves can share the plot


_FPR = "False positive rate (1 − specificity)"
_TPR = "True positive rate (sensitivity)"
_FLAGGED = "Share of all cases flagged"

KINDS = {
    "roc": Kind(rate_charts.roc, Frame(_FPR, _TPR), attrgetter("fpr", "tpr")),
    "pr": Kind(
        rate_charts.precision_recall,
        Frame("Recall (true positive rate)", "Precision (positive predictive value)"),
        attrgetter("tpr", "ppv"),
    ),
    "cap": Kind(
        rate_charts.cap,
        Frame(_FLAGGED, "Share of positives captured"),
        attrgetter("flag_rate", "tpr"),
    ),
    "ks": Kind(
        score_charts.ks, Frame("Threshold", "Share of the class flagged", x_range=None, square=False), overlays=False
    ),
    "lift": Kind(
        rate_charts.lift,
        Frame(_FLAGGED, "Lift (PPV over prevalence)", y_range=None, square=False),
        attrgetter("flag_rate", "lift"),
    ),
    "det": Kind(
        rate_charts.det,
        Frame("False positive rate", "False negative rate", scales=("probit", "probit")),
        attrgetter("fpr", "fnr"),
    ),
    "rates": Kind(score_charts.rates, Frame("Threshold", "Rate", x_range=None, square=False), overlays=False),
    "scores": Kind(
        score_charts.scores,
        Frame("Score", "Share of the class", x_range=None, y_range=None, square=False),
        overlays=False,
    ),
    "box": Kind(
        score_charts.boxes, Frame("Score", "", x_range=None, y_range=(1.6, -0.6), square=False), overlays=False
    ),
    "calibration": Kind(probability_charts.calibration, Frame("Predicted probability", "Observed rate of positives")),
    "net_benefit": Kind(probability_charts.decision_curve, Frame("Risk threshold", "Net benefit", square=False)),
    "strategy": Kind(
        rate_charts.strategy,
        Frame("Approval rate (share not flagged)", "Bad rate among the approved (1 − NPV)", square=False),
        lambda point: (1 - point.flag_rate, point.false_omission_rate),
    ),
}
OVERLAID_KINDS = tuple(name for name, kind in KINDS.items() if kind.overlays)

# The options that only some kinds have.
KINDS_WITH = {
    "band": ("roc", "pr", "calibration", "net_benefit"),
    "interval": ("roc", "det", "cap"),
    "clip": ("calibration",),
    "binned": ("calibration",),
    "log_fpr": ("roc",),
    "log_score": ("scores", "box", "ks", "rates"),
    "class_names": ("scores", "box", "ks", "calibration"),
    "risk_range": ("net_benefit",),
    # Treating all and treating none are what a decision curve is read against, so they always stay.
    "reference_lines": ("roc", "pr", "cap", "lift", "det", "calibration", "strategy"),
}

# What "roc" becomes under `log_fpr`.
LOG_ROC = KINDS["roc"]._replace(
    build=rate_charts.log_roc, frame=Frame("False positive rate (log scale)", _TPR, scales=("log", "linear"))
)
