"""What the forms call each field and each choice. One that is not named here gets a label from its own name."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from aurocs._base.text import capital

Profession: TypeAlias = Literal["general", "credit", "clinical"]

PROFESSIONS: Mapping[Profession, str] = {"general": "General", "credit": "Credit risk", "clinical": "Clinical"}

_LABELS = {
    "files": "Data file",
    "labels": "Outcome",
    "positive": "Value that is the event",
    "negative": "Values that are not the event",
    "lower": "Low values mean the event",
    "probabilities": "Scores that are probabilities",
    "order": "Order of grades",
    "pd": "PD column",
    "obligors": "Obligors in each grade",
    "threshold": "Fixed cut-offs",
    "thresholds": "Fixed cut-offs",
    "criterion": "Choose the cut-off by",
    "cost_fp": "Cost of a false positive",
    "cost_fn": "Cost of a false negative",
    "max_fpr": "Highest false positive rate",
    "min_specificity": "Lowest specificity",
    "min_tpr": "Lowest sensitivity (TPR)",
    "min_ppv": "Lowest PPV",
    "min_npv": "Lowest NPV",
    "max_flag_rate": "Highest share flagged",
    "guarantee": "Guarantee the limit",
    "bootstrap": "Resample the cut-off",
    "by": "Groups",
    "period": "Group dates by",
    "where": "Filter",
    "omit_missing": "Leave out rows with a missing value",
    "complete_cases": "Use complete cases only",
    "missing_values": "Codes for a missing value",
    "not_missing": "Words that are real values",
    "detection_limits": "Read detection limits",
    "counts": "Cases in each row",
    "time": "Follow-up time",
    "competing": "Competing events",
    "baseline": "Baseline file",
    "baseline_where": "Baseline filter",
    "baseline_unweighted": "The baseline has no weights",
    "baseline_join": "Baseline's second file",
    "baseline_join_sheet": "Sheet of the baseline's second file",
    "baseline_join_table": "Table of the baseline's second file",
    "initial_auc": "Initial AUC",
    "limits": "Amber and red limits",
    "fail_on": "Fail at the light",
    "fail_under": "Fail under",
    "fail_if_worse": "Fail if worse than the reference",
    "margin": "Non-inferiority margin",
    "rate_method": "Method for rates",
    "replicates": "Resamples",
    "kind": "Kind of plot",
    "band": "Confidence band",
    "interval": "Interval in the legend",
    "log_fpr": "Logarithmic FPR axis",
    "log_score": "Logarithmic score axis",
    "clip": "Clip probabilities at",
    "dpi": "Resolution",
    "names": "Names to show",
    "skip": "Sections to leave out",
    "template": "Word template",
    "digits": "Decimals",
    "join": "Second file",
    "id": "Id column",
    "join_sheet": "Sheet to add",
    "join_table": "Table to add",
    "delimiter": "Column separator",
    "decimal": "Decimal mark",
    "assume": "Readings to assume",
    "all_scores": "Screen every other column",
    "adjustment": "Adjust p-values by",
    "task": "Kind of task",
    "readers": "Reader",
    "cases": "Case",
    "modalities": "Modality",
    "model": "Standalone model",
    "fixed": "Treat as fixed",
    "outcome_order": "Order of the outcome's grades",
    "ecb": "The ECB's generalised AUC",
    "tp": "True positives",
    "fp": "False positives",
    "fn": "False negatives",
    "tn": "True negatives",
}
_IN_A_JOB: Mapping[str, Mapping[str, str]] = {
    "compare": {"baseline": "Reference score"},
    "monitor": {"by": "Periods, then any segments"},
    "readers": {"scores": "Ratings"},
    "power": {
        "auc": "Expected AUC",
        "reference": "AUC to beat",
        "rate": "Expected rate",
        "width": "Width of the interval",
        "size": "Number of cases",
        "precision": "Solve for the width",
        "ratio": "Negatives for each positive",
        "among": "The rate is among",
        "alpha": "Significance level",
    },
}
_IN_A_PROFESSION: Mapping[Profession, Mapping[str, str]] = {
    "general": {},
    "credit": {
        "labels": "Default flag or status",
        "positive": "Value that is a default",
        "negative": "Values that are not a default",
        "scores": "Ratings, scores or PDs",
        "lower": "Low values mean high risk",
        "probabilities": "Scores that are PDs",
        "by": "Segments",
        "cost_fp": "Cost of rejecting a non-default",
        "cost_fn": "Cost of accepting a default",
        "max_flag_rate": "Highest rejection rate",
        "prevalence": "Default rate in use",
        "baseline": "Development sample",
        "baseline_where": "Development sample's filter",
    },
    "clinical": {
        "labels": "Reference standard",
        "positive": "Value that is the condition",
        "negative": "Values that are not the condition",
        "scores": "Tests, markers or risks",
        "lower": "Low values mean the condition",
        "probabilities": "Scores that are predicted risks",
        "clusters": "Patient, if one has several rows",
    },
}
# In place of a model's help that speaks of the command line.
HELP = {
    "files": "",
    "labels": "The column that says what really happened.",
    "positive": "",
    "scores": "Tick one or more. High values are taken to mean the event, unless you say otherwise below.",
    "negative": "With more than two values, each needs a role. Use a filter to leave one out.",
    "where": "Only the rows that meet these are used. Two conditions with = on one column allow either value.",
    "baseline_where": "Which of its rows to use. The data file's filter does not apply to it.",
    "limits": "Your own limits, for the lights. aurocs has no pass mark.",
    "fail_on": "Say above the result that it has failed, at this light or worse.",
    "fail_under": "Say above the result that it has failed, if any score is under this.",
    "fail_over": "Say above the result that it has failed, if any score is over this.",
    "fail_if_worse": "Say above the result that it has failed, unless each other score is shown non-inferior.",
    "assume": "For a file that can be read in two ways. aurocs asks when it matters.",
    "criterion": "By default it follows from the costs or the limits that you give.",
    "readers": "Who read. Leave it out if each reader has a column of ratings.",
    "kind": "",
    "period": "",
    "metric": "",
    "tp": "",
    "fp": "",
    "fn": "",
    "tn": "",
}
_CHOICES = {
    ".": "Point, as in 0.5",
    ",": "Comma, as in 0,5",
    "delong": "DeLong",
    "clopper_pearson": "Clopper–Pearson",
    "obuchowski_rockette": "Obuchowski–Rockette",
    "mcclish": "McClish",
    "youden": "Youden's index",
    "corner": "Nearest to the corner",
    "cost": "Lowest cost",
    "eer": "Equal error rate",
    "fdr": "False discovery rate",
    "pr": "Precision–recall",
    "non_cases": "All who are not cases",
    "event_free": "Only those free of any event",
}
_ACRONYMS = {"auc", "cap", "det", "fnr", "fpr", "ks", "mcc", "npv", "pd", "ppv", "psi", "roc", "tnr", "tpr"}


def field_label(name: str, key: str, command: str, profession: Profession) -> str:
    """`key` is the field's in a job file, which says more than its name where the two differ."""
    known = {**_LABELS, **_IN_A_PROFESSION[profession], **_IN_A_JOB.get(command, {})}
    return known.get(name) or _in_words(name if key in name else key)


def choice_label(value: str) -> str:
    return _CHOICES.get(value) or _in_words(value)


def _in_words(name: str) -> str:
    return capital(" ".join(word.upper() if word in _ACRONYMS else word for word in name.split("_")))
