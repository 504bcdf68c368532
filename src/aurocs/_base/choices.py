"""The values that each option with a few of them may take."""

from typing import Literal, TypeAlias, TypedDict

AUCMethod: TypeAlias = Literal["delong", "score", "logit", "newcombe"]
RateMethod: TypeAlias = Literal["wilson", "clopper_pearson"]
Scale: TypeAlias = Literal["raw", "mean", "mcclish"]
Criterion: TypeAlias = Literal[
    "youden", "corner", "eer", "mcc", "f1", "cost", "tpr", "tnr", "sensitivity", "specificity", "recall"
]
# What is read off one curve, and has an interval.
CurveMetricName: TypeAlias = Literal[
    "auc",
    "gini",
    "ks",
    "average_precision",
    "partial_auc",
    "eer",
    "tpr",
    "fpr",
    "tnr",
    "fnr",
    "ppv",
    "sensitivity",
    "specificity",
    "recall",
    "precision",
]
# Probabilities can also be compared on these two.
Metric: TypeAlias = Literal[CurveMetricName, "brier", "net_benefit"]
Task: TypeAlias = Literal["multiclass", "multilabel"]
ClassAverage: TypeAlias = Literal["macro", "weighted", "micro"]
ComparisonMethod: TypeAlias = Literal["delong", "bootstrap", "venkatraman", "wald"]
CalibrationMeasure: TypeAlias = Literal["slope", "intercept", "brier", "observed_to_expected"]
CalibrationTest: TypeAlias = Literal["spiegelhalter", "hosmer_lemeshow"]
ConcordanceMethod: TypeAlias = Literal["harrell", "uno"]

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
    "sensitivity",
    "specificity",
    "precision",
    "recall",
]
RATE_ALIASES = {"sensitivity": "tpr", "specificity": "tnr", "precision": "ppv", "recall": "tpr"}

# The kinds of plot on which several curves can be drawn together.
OverlaidKind: TypeAlias = Literal["roc", "pr", "cap", "lift", "det", "calibration", "net_benefit", "strategy"]
PlotKind: TypeAlias = Literal[OverlaidKind, "ks", "rates", "scores", "box"]
ClassPlotKind: TypeAlias = Literal[OverlaidKind, "macro", "auc"]
ReferenceLines: TypeAlias = Literal["all", "chance", "none"]


def usual_name(rate: str) -> str:
    """The name under which a rate is listed. Any other word comes back as it is."""
    return RATE_ALIASES.get(rate, rate)


class GoalOptions(TypedDict, total=False):
    """What a threshold is chosen for. `ROC.best_threshold` describes them."""

    criterion: Criterion | None
    cost_fp: float | None
    cost_fn: float | None
    max_fpr: float | None
    min_tpr: float | None
    min_sensitivity: float | None
    min_recall: float | None
    min_specificity: float | None
    min_ppv: float | None
    min_precision: float | None
    min_npv: float | None
    max_flag_rate: float | None
