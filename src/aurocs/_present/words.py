"""What each field calls things."""

from collections.abc import Mapping
from dataclasses import dataclass

from aurocs._documents.cells import LEAST_P_VALUE
from aurocs._evaluation.results import Audience, Goal


@dataclass(frozen=True, kw_only=True)
class Words:
    """Each is in lower case, as in the middle of a sentence. `capital` starts a heading with one."""

    report: str  # the title, before the scores' names
    positive: str
    positives: str
    negative: str
    negatives: str
    cases: str
    score: str
    scores: str
    threshold: str
    segment: str
    prevalence: str
    flagged: str
    unflagged: str
    probability: str
    probabilities: str
    observed_rate: str
    roc_axes: tuple[str, str]
    roc_caption: str
    pr_axes: tuple[str, str] = ("Recall (true positive rate)", "Precision (positive predictive value)")
    error_costs: tuple[str, str] = ("Cost of a false positive", "Cost of a false negative")
    rates: tuple[str, str, str, str] = ("TPR", "FPR", "PPV, P(D|E)", "NPV")
    direction: str  # the heading over "higher" and "lower"
    decimals: int | None = None  # of an AUC in a table
    least_p: float = LEAST_P_VALUE  # a smaller p-value is only said to be under it


GENERAL = Words(
    report="ROC analysis of",
    positive="positive",
    positives="positives",
    negative="negative",
    negatives="negatives",
    cases="cases",
    score="score",
    scores="scores",
    threshold="threshold",
    segment="group",
    prevalence="prevalence",
    flagged="flagged",
    unflagged="not flagged",
    probability="probability",
    probabilities="probabilities",
    observed_rate="rate of positives",
    roc_axes=("False positive rate (1 − specificity)", "True positive rate (sensitivity)"),
    roc_caption="the positives caught against the negatives wrongly flagged, at every threshold",
    direction="Positive end",
)
WORDS: Mapping[Audience | None, Words] = {
    None: GENERAL,
    "credit": Words(
        report="Validation of",
        positive="default",
        positives="defaults",
        negative="non-default",
        negatives="non-defaults",
        cases="accounts",
        score="model",
        scores="models",
        threshold="cut-off",
        segment="segment",
        prevalence="default rate",
        flagged="rejected",
        unflagged="accepted",
        probability="PD",
        probabilities="PDs",
        observed_rate="default rate",
        roc_axes=("Share of non-defaults rejected", "Share of defaults rejected"),
        roc_caption="the share of defaults against the share of non-defaults that each cut-off rejects",
        pr_axes=("Share of defaults rejected (recall)", "Bad rate of the rejected (precision)"),
        error_costs=("Cost of rejecting a non-default", "Cost of accepting a default"),
        rates=("Defaults rejected", "Non-defaults rejected", "Bad rate of rejected", "Good rate of accepted"),
        direction="Riskier end",
        decimals=3,
        least_p=0.001,
    ),
    "clinical": Words(
        report="Accuracy of",
        positive="case",
        positives="cases",
        negative="control",
        negatives="controls",
        cases="participants",
        score="test",
        scores="tests",
        threshold="cut-off",
        segment="subgroup",
        prevalence="prevalence",
        flagged="test-positive",
        unflagged="test-negative",
        probability="risk",
        probabilities="risks",
        observed_rate="proportion of cases",
        roc_axes=("1 − specificity", "Sensitivity"),
        pr_axes=("Sensitivity (recall)", "Positive predictive value (precision)"),
        roc_caption="sensitivity against 1 − specificity, at every cut-off",
        direction="Positive end",
        rates=("Sensitivity", "1 − specificity", "PPV", "NPV"),
        decimals=3,
        least_p=0.001,
    ),
}


_AIMS: Mapping[Audience | None, Mapping[str, str]] = {
    None: {
        "youden": "the highest Youden's index, TPR - FPR",
        "corner": "the point nearest to the top left corner",
        "eer": "the most nearly equal error rates",
        "mcc": "the highest MCC",
        "f1": "the highest F1",
        "cost": "the lowest expected cost",
        "tpr": "the highest TPR",
        "tnr": "the highest TNR",
    },
    "credit": {
        "youden": "the widest gap between the shares of defaults and of non-defaults rejected",
        "tpr": "rejecting the most defaults",
        "tnr": "accepting the most non-defaults",
    },
    "clinical": {
        "youden": "the highest Youden's index, sensitivity + specificity − 1",
        "mcc": "the highest Matthews correlation",
        "tpr": "the highest sensitivity",
        "tnr": "the highest specificity",
    },
}
_LIMITS = {
    "max_fpr": "an FPR of at most",
    "min_tpr": "a TPR of at least",
    "min_sensitivity": "a sensitivity of at least",
    "min_recall": "a recall of at least",
    "min_specificity": "a specificity of at least",
    "min_ppv": "a PPV of at least",
    "min_precision": "a precision of at least",
    "min_npv": "an NPV of at least",
    "max_flag_rate": "a flag rate of at most",
}
# A lender states these by their complements.
_LENDERS_LIMITS = {"max_flag_rate": "an approval rate of at least", "min_npv": "a bad rate of at most"}


def aim_of(goal: Goal, audience: Audience | None) -> str:
    """What a threshold is chosen for, in a field's words."""
    aim = {**_AIMS[None], **_AIMS[audience]}[goal.criterion]
    if goal.criterion == "cost":
        aim += f" (false positive {goal.cost_fp:g}, false negative {goal.cost_fn:g})"
    return f"{aim}, with {limits_of(goal, audience)}" if goal.as_given else aim


def limits_of(goal: Goal, audience: Audience | None) -> str:
    return " and ".join(
        f"{_LENDERS_LIMITS[name]} {100 * (1 - limit):g}%"
        if audience == "credit" and name in _LENDERS_LIMITS
        else f"{_LIMITS[name]} {limit:g}"
        for name, limit in goal.as_given
    )
