"""A confusion matrix and its rates."""

import math
from collections.abc import Iterable, Mapping, Sequence

from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint
from aurocs._base.choices import RateName
from aurocs._base.table import records
from aurocs._base.text import percent
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Columns, Document, Grid, GridColumn, Paragraph, Passage
from aurocs._documents.cells import Cell, Number
from aurocs._evaluation.decision import Accuracy
from aurocs._present import intervals, prose
from aurocs._present.section import RESTATED, Section, document_of
from aurocs._present.write_up import Content, WriteUp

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
FREE_OF_PREVALENCE = ("tpr", "tnr", "fpr", "fnr", "lr_positive", "lr_negative")
_RATIOS = {
    "lr_positive": intervals.LIKELIHOOD_RATIOS,
    "lr_negative": intervals.LIKELIHOOD_RATIOS,
    "diagnostic_odds_ratio": intervals.ODDS_RATIO,
}
# The rates of a diagnostic study, as its papers head them.
CLINICAL_RATES: dict[RateName, str] = {
    "tpr": "Sensitivity",
    "tnr": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
}
RATE_ABBREVIATIONS = (
    "PPV and NPV, positive and negative predictive value; LR+ and LR−, likelihood ratio of a positive and of a "
    "negative test"
)


class AccuracyWriteUp(WriteUp[Accuracy]):
    def write(self) -> Document:
        accuracy = self.result
        blocks = [
            Paragraph(matrix_sentences(accuracy.matrix)),
            matrix_tables(accuracy, ("Positive", "Negative"), list(RATE_NAMES)),
        ]
        section = Section(title="Accuracy", blocks=blocks, methods=methods_of_accuracies([accuracy], RATE_NAMES))
        return document_of("A confusion matrix", "", [section])

    def content(self) -> Content:
        return self.result.to_dict()


def matrix_sentences(matrix: Confusion) -> list[str]:
    """What the rule does. The first sentence can stand alone."""
    subject = f"Flagging {matrix.rule}" if isinstance(matrix, OperatingPoint) else "The test"
    if matrix.flag_rate == 0:
        return [f"{prose.nobody_flagged(matrix)}, so every positive is missed."]
    if math.isnan(matrix.youden):
        return [f"The counts hold one class only. {subject} flags {percent(matrix.flag_rate)} of it."]
    where = "" if matrix.set_prevalence is None else f"At a prevalence of {percent(matrix.prevalence)}, "
    sentences = [
        f"{subject} catches {percent(matrix.tpr)} of the positives, and wrongly flags {percent(matrix.fpr)} of "
        "the negatives.",
        f"{where}{percent(matrix.flag_rate)} of all cases are flagged. A flagged case is positive with "
        f"probability P(D|E) = {percent(matrix.ppv)}, against P(D) = {percent(matrix.prevalence)} for any case: "
        f"a lift of {matrix.lift:.2f}.",
    ]
    if matrix.flag_rate < 1:
        sentences.append(f"An unflagged case is positive with probability {percent(matrix.false_omission_rate)}.")
    return sentences


def matrix_tables(
    accuracy: Accuracy, classes: tuple[str, str], rates: Sequence[str], notes: Sequence[str] = ()
) -> Block:
    """The counts and Bayes' rule, beside the rates. With `notes`, what depends on the prevalence is marked."""
    matrix, mark = accuracy.matrix, RESTATED if notes else ""

    def named(rate: str, name: str) -> str:
        return name if rate in FREE_OF_PREVALENCE else f"{name}{mark}"

    def cell(name: str) -> Number:
        amount = cell_of(matrix, name)
        return Number(amount.value, f"{name.upper()} {amount.text}", amount.style)

    corner = "Counts" if matrix.set_prevalence is None else "Expected counts"
    counts = Grid(
        f"Confusion matrix{mark}",
        ["Estimated shares" if matrix.holds_shares else corner, "Flagged", "Not flagged"],
        [[classes[0], cell("tp"), cell("fn")], [classes[1], cell("fp"), cell("tn")]],
        notes=notes,
    )
    terms: list[list[Cell]] = [
        [named(term["rate"], term["term"]), term["meaning"], cells.decimal(term["value"])]
        for term in records(accuracy.bayes)
    ]
    bayes = Grid("Bayes' rule", ["Term", "Meaning", "Value"], terms, text_columns=2, notes=notes)
    estimates = [accuracy.rates[name] for name in rates]
    columns: list[GridColumn] = [
        ("Rate", [named(name, RATE_NAMES[name]) for name in rates]),
        ("Value", [cells.decimal(each.value) for each in estimates]),
        (
            prose.interval_heading(accuracy.confidence_level),
            [cells.between(cells.decimal(each.low), cells.decimal(each.high)) for each in estimates],
        ),
    ]
    table = Grid.of_columns("Rates", columns, notes=[*prose.reasons(each.reason for each in estimates), *notes])
    return Columns([Passage([counts, bayes]), table])


def cell_of(matrix: Confusion, name: str) -> Number:
    """Under censoring a matrix holds estimated shares, which are no numbers of people."""
    return (cells.share if matrix.holds_shares else cells.count)(getattr(matrix, name))


def clinical_rate(name: str, value: float, low: float, high: float, digits: int | None = None) -> Cell:
    """A proportion as a percentage, or a likelihood ratio. With `digits`, either is a decimal with that many."""
    if digits is not None or name in _RATIOS:
        return cells.estimate(value, low, high, digits or 2)
    return cells.estimate(value, low, high, 1, "share")


def methods_of_accuracies(accuracies: Sequence[Accuracy], rates: Iterable[str]) -> list[str]:
    return methods_of_rates({name: [each.rates[name].method for each in accuracies] for name in rates})


def methods_of_rates(used: Mapping[str, Sequence[str]]) -> list[str]:
    """From the methods of each rate's intervals."""
    by_kind: dict[str, list[str]] = {}
    for rate, names in used.items():
        for method in names:
            by_kind.setdefault(_kind_of(rate, method), []).append(method)
    return intervals.of_rates(by_kind)


def _kind_of(rate: str, method: str) -> str:
    if rate in _RATIOS:
        return _RATIOS[rate]
    if method in ("logit", "mover"):  # those of a likelihood ratio, put through Bayes' rule
        return intervals.PREDICTIVE_VALUES
    return "the other measures" if method == "newcombe" else "proportions"
