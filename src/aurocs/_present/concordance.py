"""How well each score orders an outcome that is a time, a number or a grade."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from aurocs._analysis.outcomes.concordance import Concordance
from aurocs._base.text import amount, exact, rounded
from aurocs._documents import cells
from aurocs._documents.blocks import Document, Grid, GridColumn, Paragraph
from aurocs._inputs.follow_up import HorizonCounts
from aurocs._present import intervals, prose
from aurocs._present.credit_measures import p_clause
from aurocs._present.section import Section, document_of
from aurocs._present.write_up import Content, WriteUp

if TYPE_CHECKING:
    from aurocs.credit._gauc_validation import GeneralisedAUCs  # noqa: F401 - named in a base class

_NAMING = ("name", "direction")


class ConcordanceWriteUp(WriteUp[Concordance]):
    def write(self) -> Document:
        return document_of(f"Concordance of {self.result.name}", "", [section([self.result])])

    def content(self) -> Content:
        return content([self.result], None)


def content(estimates: Sequence[Concordance], comparison: Content | None) -> Content:
    models = []
    for estimate in estimates:
        fields = estimate.to_dict()
        models.append({**{name: fields.pop(name) for name in _NAMING}, "concordance": fields})
    return {"models": models, "comparison": comparison}


def section(estimates: Sequence[Concordance]) -> Section:
    first = estimates[0]
    names, methods = [each.name for each in estimates], [each.interval_method for each in estimates]
    is_timed = first.follow_up is not None
    measure = f"{first.method.capitalize()}'s C" if is_timed else "Generalised AUC"
    columns: list[GridColumn] = [
        ("Score", names),
        ("Worse end" if is_timed else "High outcome", [each.direction for each in estimates]),
        *prose.estimate_columns(measure, estimates, first.confidence_level, methods),
        ("SE", [cells.decimal(each.standard_error) for each in estimates]),
        ("Somers' D", [cells.decimal(each.somers_d) for each in estimates]),
        ("Tied pairs", [cells.share(each.pairs.tied) for each in estimates]),
    ]
    notes = [*prose.method_notes(names, methods), *prose.reasons(each.reason for each in estimates)]
    table = Grid.of_columns("Concordance", columns, text_columns=2, notes=notes)
    sentences = [*_definition(first), *intervals.of_aucs(methods, "a concordance")]
    return Section(title="Concordance", blocks=[table, Paragraph(_sizes(first))], methods=sentences)


def _definition(estimate: Concordance) -> list[str]:
    sentences = [
        "A concordance is the share of comparable pairs that the score orders correctly, with ties counted one half "
        "(Harrell, Califf, Pryor, Lee and Rosati 1982)."
    ]
    if estimate.method == "uno":
        sentences.append("Pairs were weighted for censoring (Uno, Cai, Pencina, D'Agostino and Wei 2011).")
    if estimate.follow_up is not None and estimate.follow_up["competing"]:
        sentences.append("Competing events were allowed for (Wolbers, Blanche, Koller, Witteman and Gerds 2014).")
    return [*sentences, "Variances are the infinitesimal jackknife's."]


def _sizes(estimate: Concordance) -> list[str]:
    is_counted = estimate.method == "harrell" and estimate.comparable.is_integer()
    pairs = (
        f"{estimate.comparable:,.0f} comparable pairs"
        if is_counted
        else f"{amount(estimate.comparable)} pairs by weight"
    )
    lines = [pairs] if estimate.follow_up is None else [HorizonCounts(**estimate.follow_up).describe(), pairs]
    if estimate.omitted:
        lines.append(f"{estimate.omitted:,} omitted, which have a missing value in one of these columns")
    return lines


class GeneralisedAUCsWriteUp(WriteUp["GeneralisedAUCs"]):
    def write(self) -> Document:
        names = list(self.result.estimates)
        return document_of(f"The generalised AUC of {', '.join(names)}", "", [self._section(name) for name in names])

    def _section(self, name: str) -> Section:
        gauc, change = self.result.estimates[name], self.result.change
        sizes = f"{gauc.facilities:,} facilities in {gauc.cut}"
        if gauc.omitted:
            sizes += f", {gauc.omitted:,} omitted"
        limits = f"{prose.interval_heading(gauc.confidence_level)} {cells.interval(gauc.low, gauc.high).text}"
        sentences = [
            f"{name}: the ECB's generalised AUC of {sizes}.",
            f"Generalised AUC {rounded(gauc.value)}, {limits}.",
            f"Standard error {gauc.standard_error:.3g}, variance {gauc.variance:.3g}.",
            f"Somers' D {rounded(gauc.somers_d)}.",
        ]
        if change is not None:
            outcome = f"S = {cells.statistic(change.statistic).text}, {p_clause(change.p_value)}"
            sentences.append(f"Test for a fall from the initial {exact(self.result.initial_auc)}: {outcome}.")
        estimates, *counts = gauc.table().to_dict().items()
        columns: list[GridColumn] = [("Estimate \\ realised", [exact(each) for each in estimates[1]])]
        columns += [(heading, [cells.count(count) for count in column]) for heading, column in counts]
        table = Grid.of_columns("Facilities by estimated and realised value", columns)
        methods = [
            "The generalised AUC and its variance are those of the European Central Bank (2019).",
            *intervals.of_aucs([each.interval_method for each in self.result.estimates.values()], "a generalised AUC"),
        ]
        if change is not None:
            methods.append("The test for a fall is the ECB's, which is one-sided and takes the initial value as known.")
        return Section(title=name, blocks=[Paragraph(sentences), table], methods=methods)

    def content(self) -> Content:
        result = self.result
        test = {"initial_auc": result.initial_auc, "change_test": result.change}
        models = [{"name": name, "concordance": gauc, **test} for name, gauc in result.estimates.items()]
        return {"models": models, "comparison": None}
