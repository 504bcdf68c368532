"""The table of the kinds of plot."""

from collections.abc import Callable
from typing import NamedTuple

from aurocs._analysis.charts import probability_charts, rate_charts, score_charts
from aurocs._analysis.charts.plotted import PlottedCurve
from aurocs._draw.chart import Chart, Frame


class Kind(NamedTuple):
    build: Callable[[PlottedCurve, str], Chart]  # from a curve and its name in the legend
    frame: Frame
    # The rates of an operating point that are its x and y. Without them, it is marked at its threshold.
    coordinates: tuple[str, str] | None = None
    overlays: bool = True  # whether several curves can share the plot


_FPR = "False positive rate (1 − specificity)"
_TPR = "True positive rate (sensitivity)"
_FLAGGED = "Share of all cases flagged"

KINDS = {
    "roc": Kind(rate_charts.roc, Frame(_FPR, _TPR, legend="lower right"), ("fpr", "tpr")),
    "pr": Kind(
        rate_charts.precision_recall,
        Frame("Recall (true positive rate)", "Precision (positive predictive value)"),
        ("tpr", "ppv"),
    ),
    "cap": Kind(
        rate_charts.cap, Frame(_FLAGGED, "Share of positives captured", legend="lower right"), ("flag_rate", "tpr")
    ),
    "ks": Kind(
        score_charts.ks, Frame("Threshold", "Share of the class flagged", x_range=None, square=False), overlays=False
    ),
    "lift": Kind(
        rate_charts.lift,
        Frame(_FLAGGED, "Lift (PPV over prevalence)", legend="upper right", y_range=None, square=False),
        ("flag_rate", "lift"),
    ),
    "det": Kind(
        rate_charts.det,
        Frame("False positive rate", "False negative rate", scales=("probit", "probit")),
        ("fpr", "fnr"),
    ),
    "rates": Kind(score_charts.rates, Frame("Threshold", "Rate", x_range=None, square=False), overlays=False),
    "scores": Kind(
        score_charts.scores,
        Frame("Score", "Share of the class", x_range=None, y_range=None, square=False),
        overlays=False,
    ),
    "calibration": Kind(probability_charts.calibration, Frame("Predicted probability", "Observed rate of positives")),
    "net_benefit": Kind(
        probability_charts.decision_curve, Frame("Risk threshold", "Net benefit", legend="upper right", square=False)
    ),
}
OVERLAID_KINDS = tuple(name for name, kind in KINDS.items() if kind.overlays)

# What "roc" becomes under `log_fpr`.
LOG_ROC = KINDS["roc"]._replace(
    build=rate_charts.log_roc, frame=Frame("False positive rate (log scale)", _TPR, scales=("log", "linear"))
)
