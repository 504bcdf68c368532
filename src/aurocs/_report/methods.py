"""The methods of a report, in sentences that a paper or a validation file can cite."""

from aurocs._base.text import level, percent
from aurocs._base.version import __version__
from aurocs._report.entries import Entry

_CHOICES = {"youden": "maximised Youden's index (Youden 1950)", "cost": "minimised the expected cost (Metz 1978)"}


def methods(
    models: list[Entry], comparison: Entry | None, design: dict[str, bool], confidence_level: float
) -> list[str]:
    first, shown = models[0], level(confidence_level)

    def has(section: str) -> bool:
        return any(model[section] for model in models)

    choices = {model["threshold"]["chosen_by"] for model in models} & set(_CHOICES)
    sentences = {
        "The area under the ROC curve (AUC) is the share of pairs of a positive and a negative that the score orders "
        "correctly, with ties counted one half (Bamber 1975). The Gini coefficient is 2 AUC - 1, and KS is the largest "
        "gap between the true and the false positive rate.": True,
        f"The {shown} intervals of the AUC use the variance of DeLong, DeLong and Clarke-Pearson (1988).": True,
        "Where a sample was too small for that interval, a score interval is also given: Newcombe's (2006) method 5, "
        "with its variance scaled to the data by a rule of aurocs that has not been published.": has("small_sample_auc")
        or any(row["small_sample"] for model in models if model["segments"] for row in model["segments"]["groups"]),
        "Each row stood for as many cases as its count.": design["counts"],
        "Rows carried sampling weights, taken as known, and variances were linearised within each class.": design[
            "weights"
        ],
        "Variances allow for clustered rows (Obuchowski 1997).": design["clusters"],
        "Scores were compared on the rows complete on all of them, by DeLong's paired test, two-sided, with Holm's "
        "(1979) adjustment over the pairs.": comparison is not None,
        _band(first["band"], shown, design): True,
        f"Unless it was given, the threshold {' or '.join(_CHOICES[choice] for choice in choices)} on this same "
        "sample, so its rates are somewhat optimistic.": bool(choices),
        "Proportions have Wilson (1927) intervals, and likelihood ratios have intervals on the log scale (Simel, "
        "Samsa and Matchar 1991).": True,
        f"Predictive values, gains and calibration were restated by Bayes' rule for a prevalence of "
        f"{percent(first['prevalence'])}, with the logit intervals of Mercaldo, Lau and Zhou (2007) for the predictive "
        "values. Segments and stability are as sampled.": first["threshold"]["set_prevalence"] is not None,
        "Calibration was assessed by Cox's (1958) slope and intercept, and by the isotonic decomposition of the Brier "
        "score (Dimitriadis, Gneiting and Jordan 2021).": has("calibration"),
        "The segments' AUCs were tested for equality by a chi-square test on DeLong's variances.": has("segments"),
        "The current AUC was tested against the baseline's by the one-sided test of the European Central Bank (2019), "
        "which takes the baseline as a constant, and by DeLong's test for independent samples. The population "
        "stability index uses the baseline's deciles, or its grades.": has("baseline"),
        f"All of it was computed with aurocs {__version__}.": True,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _band(band: Entry, shown: str, design: dict[str, bool]) -> str:
    if not band["replicates"]:
        return "No confidence band is drawn, since resampling this many weighted or clustered rows takes too long."
    unit = "whole clusters" if design["clusters"] else "each class"
    coarse = (
        f" It comes from the curve coarsened to at most {band['coarsened_to']:,} points."
        if band["coarsened_to"]
        else ""
    )
    return (
        f"The band around each ROC curve is a {shown} simultaneous band of fixed width (after Campbell 1994), from "
        f"{band['replicates']:,} bootstrap resamples of {unit} with seed {band['seed']}.{coarse}"
    )
