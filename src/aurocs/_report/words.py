"""What each field calls things."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from aurocs._report.prose import LEAST_P_VALUE

Audience: TypeAlias = Literal["credit", "clinical"]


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
    error_costs: tuple[str, str] = ("Cost of a false positive", "Cost of a false negative")
    rates: tuple[str, str, str, str] = ("TPR", "FPR", "PPV, P(D|E)", "NPV")
    direction: str  # the heading over "higher" and "lower"
    decimals: int | None = None  # of an AUC in a table
    least_p: float = LEAST_P_VALUE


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
        error_costs=("Cost of rejecting a non-default", "Cost of accepting a default"),
        rates=("Defaults rejected", "Non-defaults rejected", "Bad rate of rejected", "Good rate of accepted"),
        direction="Riskier end",
        decimals=4,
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
        roc_caption="sensitivity against 1 − specificity, at every cut-off",
        direction="Positive end",
        rates=("Sensitivity", "1 − specificity", "PPV", "NPV"),
        decimals=3,
        least_p=0.001,
    ),
}


def capital(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return words[:1].upper() + words[1:]
