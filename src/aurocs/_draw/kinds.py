"""The axes of each kind of plot."""

from typing import Literal, NamedTuple

import numpy as np

from aurocs._draw.chart import Line

Scale = Literal["linear", "log", "probit"]
_UNIT = (-0.02, 1.02)
_FPR, _TPR = "False positive rate (1 − specificity)", "True positive rate (sensitivity)"
_FLAGGED = "Share of all cases flagged"


class Kind(NamedTuple):
    x_label: str
    y_label: str
    legend: Literal["best", "lower right", "upper right"]
    x_range: tuple[float, float] | None = _UNIT
    y_range: tuple[float, float] | None = _UNIT
    square: bool = True
    scales: tuple[Scale, Scale] = ("linear", "linear")


KINDS = {
    "roc": Kind(_FPR, _TPR, "lower right"),
    "log_roc": Kind("False positive rate (log scale)", _TPR, "best", scales=("log", "linear")),
    "pr": Kind("Recall (true positive rate)", "Precision (positive predictive value)", "best"),
    "cap": Kind(_FLAGGED, "Share of positives captured", "lower right"),
    "ks": Kind("Threshold", "Share of the class flagged", "best", None, square=False),
    "lift": Kind(_FLAGGED, "Lift (PPV over prevalence)", "upper right", y_range=None, square=False),
    "det": Kind("False positive rate", "False negative rate", "best", scales=("probit", "probit")),
    "rates": Kind("Threshold", "Rate", "best", None, square=False),
    "scores": Kind("Score", "Share of the class", "best", None, None, square=False),
    "calibration": Kind("Predicted probability", "Observed rate of positives", "best"),
    "net_benefit": Kind("Risk threshold", "Net benefit", "upper right", square=False),
}

_ALONG = np.concatenate([[0], np.geomspace(1e-12, 0.01, 21), np.linspace(0.02, 1, 50)])
RANDOM = Line(_ALONG, _ALONG, "Random classifier")
ROC_REFERENCES = (
    RANDOM._replace(label="Random classifier (AUC 0.5)"),
    Line([0, 0, 1], [0, 1, 1], "Perfect classifier (AUC 1)"),
)
