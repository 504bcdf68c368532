"""The entries that several commands print."""

import math

from aurocs._base.text import amount, exact, level, rounded
from aurocs._cli import terminal
from aurocs._report import prose
from aurocs._report.entries import Entry


def _interval_heading(estimate: Entry) -> str:
    return (
        f"{level(estimate['confidence_level'])} CI ({prose.METHOD_NAMES.get(estimate['method'], estimate['method'])})"
    )


def show_models(models: list[Entry]) -> None:
    rows = []
    for model in models:
        auc, small = model["auc"], model["small_sample_auc"]
        numbers = [
            rounded(auc["value"]),
            prose.span(auc["low"], auc["high"]),
            rounded(model["gini"]["value"]),
            rounded(model["ks"]),
        ]
        rows.append([model["name"], model["direction"], *numbers])
        rows += [["", "score interval", "", prose.span(small["low"], small["high"]), "", ""]] if small else []
    terminal.table(
        ["Score", "Positive end", "AUC", _interval_heading(models[0]["auc"]), "Gini", "KS"], rows, text_columns=2
    )
    sizes = [prose.sizes(model) for model in models]
    terminal.say(
        *(
            sizes[:1]
            if len(set(sizes)) == 1
            else (f"{model['name']}: {text}" for model, text in zip(models, sizes, strict=True))
        )
    )


def show_segments(model: Entry) -> None:
    segments = model["segments"]
    has_small = model["auc"]["method"] != "score" and any(group["small_sample"] for group in segments["groups"])
    has_omitted = any(group["omitted"] for group in segments["groups"])
    rows = [
        [
            *map(exact, group["key"].values()),
            *map(amount, (group["positives"], group["negatives"], *[group["omitted"]] * has_omitted)),
            rounded(group["auc"]),
            group["reason"] or prose.span(group["low"], group["high"]),
            *[prose.span(group["small_sample_low"], group["small_sample_high"]) if group["small_sample"] else ""]
            * has_small,
            *map(rounded, (group["gini"], group["ks"])),
        ]
        for group in segments["groups"]
    ]
    header = [
        *segments["by"],
        "Positives",
        "Negatives",
        *["Omitted"] * has_omitted,
        "AUC",
        _interval_heading(model["auc"]),
    ]
    terminal.say("")
    terminal.heading(f"{model['name']} by {', '.join(segments['by'])}")
    terminal.table([*header, *["Score interval"] * has_small, "Gini", "KS"], rows, text_columns=len(segments["by"]))
    terminal.say(prose.homogeneity(segments))


def show_matrix(point: Entry) -> None:
    terminal.say(*prose.decision(point), "")
    tp, fp, fn, tn = (f"{cell.upper()} {amount(point[cell])}" for cell in ("tp", "fp", "fn", "tn"))
    corner = "Counts" if point["set_prevalence"] is None else "Expected counts"
    terminal.table([corner, "Flagged", "Not flagged"], [["Positive", tp, fn], ["Negative", fp, tn]])
    terminal.say("")
    rows = [
        [
            prose.RATE_NAMES[name],
            rounded(rate["value"]),
            "" if math.isnan(rate["low"]) else f"{rounded(rate['low'])} to {rounded(rate['high'])}",
        ]
        for name, rate in point["rates"].items()
    ]
    terminal.table(["Rate", "Value", f"{level(point['confidence_level'])} CI"], rows)
    terminal.say("")
    terms = [[term["term"], term["meaning"], rounded(term["value"])] for term in point["bayes"]]
    terminal.table(["Bayes' rule", "", "Value"], terms, text_columns=2)
