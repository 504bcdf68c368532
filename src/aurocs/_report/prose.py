"""The entries in plain words."""

import math

from aurocs._base.text import class_sizes, exact, level, percent, plural, printable
from aurocs._inputs.gaps import Omitted
from aurocs._report.entries import Entry

RATE_NAMES = {
    "tpr": "TPR (sensitivity, recall)",
    "fpr": "FPR (1 - specificity)",
    "tnr": "TNR (specificity)",
    "fnr": "FNR (miss rate)",
    "ppv": "PPV (precision)",
    "npv": "NPV",
    "fdr": "FDR (false discovery rate)",
    "false_omission_rate": "FOR (false omission rate)",
    "mcc": "MCC (Matthews correlation)",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1",
    "kappa": "Cohen's kappa",
    "youden": "Youden's J (TPR - FPR)",
    "lr_positive": "LR+ (TPR/FPR, the chord's slope)",
    "lr_negative": "LR- (FNR/TNR)",
    "diagnostic_odds_ratio": "Diagnostic odds ratio",
    "prevalence": "Prevalence",
    "flag_rate": "Flag rate",
    "lift": "Lift (PPV/prevalence)",
}
METHOD_NAMES = {"delong": "DeLong", "newcombe": "Newcombe", "venkatraman": "Venkatraman"}


def p_text(p_value: float) -> str:
    """Never 0, which no test can show."""
    if math.isnan(p_value):
        return "undefined"
    return "< 1e-300" if p_value < 1e-300 else f"{p_value:.3f}" if p_value >= 0.01 else f"{p_value:.2g}"


def statistic_text(statistic: float) -> str:
    return "undefined" if math.isnan(statistic) else f"{statistic:.2f}"


def p_clause(p_value: float) -> str:
    return f"p {'= ' * (p_value >= 1e-300)}{p_text(p_value)}"


def span(low: float, high: float, digits: int = 4) -> str:
    return "undefined" if math.isnan(low) or math.isnan(high) else f"{low:.{digits}f} to {high:.{digits}f}"


def with_limits(estimate: Entry) -> str:
    limits = span(estimate["low"], estimate["high"], 3)
    return f"{estimate['value']:.3f} ({level(estimate['confidence_level'])} CI {limits})"


def sizes(model: Entry) -> str:
    omitted = Omitted(**model["omitted_by_class"])
    counts = class_sizes(model["positives"], model["negatives"])
    return counts + f", {omitted.describe()}" * any(omitted)


def ranking(model: Entry) -> str:
    auc, small = model["auc"], model["small_sample_auc"]
    text = (
        f"{printable(model['name'])} has an AUC of {with_limits(auc)} and a Gini of {with_limits(model['gini'])}: "
        f"it ranks a random positive ahead of a random negative {percent(auc['value'])} of the time."
    )
    if small:
        limits = span(small["low"], small["high"], 3)
        text += f" The sample is too small for that interval; rely on the score interval, {limits}."
    trusted = small or auc
    if trusted["high"] < 0.5:
        return text + " That is worse than chance, so check its direction."
    return text + " This sample does not show that it beats chance." * bool(trusted["low"] <= 0.5)


def difference(pair: Entry, is_one_of_several: bool) -> str:
    first, second, p_value = printable(pair["first"]), printable(pair["second"]), pair["adjusted_p_value"]
    evidence = f"AUC difference {with_limits(pair)}, {'Holm-adjusted ' * is_one_of_several}{p_clause(p_value)}"
    if math.isnan(p_value):
        return f"{first} and {second} cannot be tested against each other on this sample."
    if p_value > 1 - pair["confidence_level"]:
        return f"This sample does not show a difference between {first} and {second}: {evidence}."
    return f"{first} ranks {'better' if pair['value'] > 0 else 'worse'} than {second}: {evidence}."


def decision(point: Entry) -> list[str]:
    """What a matrix's rule does."""
    rate = {name: estimate["value"] for name, estimate in point["rates"].items()}
    share = {name: percent(value) for name, value in rate.items()}
    subject = f"Flagging {point['rule']}" if "rule" in point else "The test"
    if rate["flag_rate"] == 0:
        return [f"{subject} flags nobody, and so misses every positive."]
    if math.isnan(rate["youden"]):
        return [f"The counts hold one class only. {subject} flags {share['flag_rate']} of it."]
    where = "" if point["set_prevalence"] is None else f"At a prevalence of {share['prevalence']}, "
    sentences = [
        f"{subject} catches {share['tpr']} of the positives, and wrongly flags {share['fpr']} of the negatives.",
        f"{where}{share['flag_rate']} of all cases are flagged. A flagged case is positive with probability "
        f"P(D|E) = {share['ppv']}, against P(D) = {share['prevalence']} for any case: a lift of {rate['lift']:.2f}.",
    ]
    return sentences + [f"An unflagged case is positive with probability {share['false_omission_rate']}."] * (
        rate["flag_rate"] < 1
    )


def ties(point: Entry) -> list[str]:
    others = [exact(threshold) for threshold in point["tied_thresholds"][1:]]
    shown = ", ".join(others[:10]) + f" and {len(others) - 10:,} more" * (len(others) > 10)
    return [f"Equally good, but flagging more: {shown}."] if others else []


def homogeneity(segments: Entry) -> str:
    test, by = segments["homogeneity"], printable(", ".join(segments["by"]))
    if test is None or math.isnan(test["p_value"]):
        return f"The groups of {by} are too few or too small to test whether their AUCs differ."
    freedom = plural(int(test["degrees_of_freedom"]), "degree")
    outcome = f"chi-square {test['statistic']:.2f} on {freedom} of freedom, {p_clause(test['p_value'])}"
    return f"Test that the AUC is the same in every group of {by}: {outcome}."


def change(name: str, baseline: Entry, confidence_level: float) -> str:
    p_value = baseline["auc_change_test"]["p_value"]
    verdict = "has deteriorated" if p_value <= 1 - confidence_level else "shows no significant deterioration"
    return (
        f"Against its baseline AUC of {baseline['auc']:.3f}, {printable(name)} "
        f"{'cannot be tested' if math.isnan(p_value) else verdict} (ECB test, {p_clause(p_value)}). "
        f"The population stability index is {baseline['psi']['value']:.3f}."
    )
