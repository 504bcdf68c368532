"""The values that each option with a few of them may take."""

from typing import Literal, TypeAlias

AUCMethod: TypeAlias = Literal["delong", "score", "logit", "newcombe"]
RateMethod: TypeAlias = Literal["wilson", "clopper_pearson"]
Scale: TypeAlias = Literal["raw", "mean", "mcclish"]
Criterion: TypeAlias = Literal["youden", "corner", "mcc", "f1", "cost", "tpr", "tnr"]
Metric: TypeAlias = Literal["auc", "partial_auc", "tpr", "fpr"]
ComparisonMethod: TypeAlias = Literal["delong", "bootstrap", "venkatraman"]

RateName: TypeAlias = Literal[
    "tpr",
    "fpr",
    "tnr",
    "fnr",
    "ppv",
    "npv",
    "fdr",
    "false_omission_rate",
    "mcc",
    "accuracy",
    "balanced_accuracy",
    "f1",
    "kappa",
    "youden",
    "lr_positive",
    "lr_negative",
    "diagnostic_odds_ratio",
    "prevalence",
    "flag_rate",
    "lift",
]

# The kinds of plot on which several curves can be drawn together.
OverlaidKind: TypeAlias = Literal["roc", "pr", "cap", "lift", "det", "calibration", "net_benefit"]
PlotKind: TypeAlias = Literal[OverlaidKind, "ks", "rates", "scores"]
