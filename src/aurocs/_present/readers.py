"""A reader study."""

import math
from collections.abc import Sequence
from functools import partial

from aurocs._analysis.comparison.difference import Difference
from aurocs._analysis.studies.reader_result import ReaderStudy, describe_study, forest_of_readers
from aurocs._base.checks import one_of
from aurocs._base.table import Table, records
from aurocs._base.text import exact
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Document, Figure, Grid, GridColumn, Paragraph
from aurocs._draw.chart import SQUARE
from aurocs._draw.saving import PICTURES
from aurocs._present import intervals, prose
from aurocs._present.section import Section, document_of
from aurocs._present.write_up import Content, WriteUp

_DESIGNS = {
    None: "both readers and cases taken as random",
    "readers": "the readers taken as fixed",
    "cases": "the cases taken as fixed",
}


class ReadersWriteUp(WriteUp[ReaderStudy]):
    extra_formats = (".csv", *PICTURES)
    workbook_is_table = True

    def write(self) -> Document:
        study = self.result
        blocks: list[Block] = [Paragraph([describe_study(study)]), _readers(study), _means(study), self.figure()]
        sections = [Section(title="AUCs", blocks=blocks, methods=_methods(study))]
        return document_of("A reader study", "", [*sections, _tests(study)] if study.differences else sections)

    def content(self) -> Content:
        return {**self.result.to_dict(), "output": None}

    def table(self) -> Table:
        return self.result.table()

    def figure(self) -> Figure:
        kind = one_of("kind", self.presentation.plot.get("kind", "roc"), ("roc", "auc"))
        size = SQUARE if kind == "roc" else forest_of_readers(self.result).size
        return Figure("The readers' curves." if kind == "roc" else "Each AUC.", partial(self.result.plot, kind), size)


def _methods(study: ReaderStudy) -> list[str]:
    covariances = "the jackknife's"
    if study.covariance == "delong":
        covariances = "those of DeLong, DeLong and Clarke-Pearson (1988)"
    analysis = f"The AUCs were analysed in the model of Obuchowski and Rockette (1995), with {_DESIGNS[study.fixed]}."
    sentences = [analysis, f"Their covariances are {covariances}."]
    if study.fixed is None:
        cap = ", capped at twice the readers' own because the readers are so few" if study.is_capped else ""
        sentences.append(f"The degrees of freedom are Hillis's (2007){cap}.")
    return [*sentences, *intervals.of_aucs([each.method for each in study.values.values()], "a mean AUC")]


def _readers(study: ReaderStudy) -> Grid:
    rows = records(study.table())
    columns: list[GridColumn] = [("Reader", [exact(reader) for reader in study.readers])]
    modalities = [name for name in study.values if name != study.model]
    for name in modalities:
        heading = "AUC" if len(modalities) == 1 else f"AUC under {exact(name)}"
        columns.append((heading, [cells.decimal(row["auc"]) for row in rows if row["modality"] == name]))
    return Grid.of_columns("Each reader's AUC", columns)


def _means(study: ReaderStudy) -> Grid:
    names, means = [exact(name) for name in study.values], list(study.values.values())
    columns: list[GridColumn] = [
        ("Modality", names),
        *prose.estimate_columns("Mean AUC", means, means[0].confidence_level, [each.method for each in means]),
        ("SE", [cells.decimal(each.standard_error) for each in means]),
    ]
    return Grid.of_columns("The readers' mean AUC", columns, notes=prose.estimate_notes(names, means))


def _tests(study: ReaderStudy) -> Section:
    pairs, first = study.differences, study.differences[0]
    methods = [pair.method for pair in pairs]
    verdicts = [_verdict(pair) for pair in pairs if pair.margin and not math.isnan(pair.p_value)]
    sentences = [f"Mean AUCs were compared by {intervals.of_differences(methods)}."]
    if len(pairs) > 1:
        sentences.append("The p-values were adjusted over the pairs by Holm's (1979) method.")
        if study.method == "mover" and not verdicts:
            sentences.append(intervals.of_overall_test(is_bonferroni=True))
    covariance = "DeLong's" if study.covariance == "delong" else "jackknife"
    question = f"{covariance} covariances; {prose.sides(first.alternative, first.margin)}"
    return Section(
        title=f"{' and '.join(prose.method_names(methods))} tests ({question})",
        blocks=[_differences(pairs), Paragraph(verdicts or [_equality(study)])],
        methods=sentences,
    )


def _differences(pairs: Sequence[Difference]) -> Grid:
    freedoms = [pair.degrees_of_freedom for pair in pairs]
    statistic = "t" if all(freedoms) else "t or z" if any(freedoms) else "z"
    columns: list[GridColumn] = [
        ("First", [exact(pair.first) for pair in pairs]),
        ("Second", [exact(pair.second) for pair in pairs]),
        *prose.estimate_columns("Difference", pairs, pairs[0].confidence_level),
        (statistic, [cells.statistic(pair.statistic) for pair in pairs]),
    ]
    if any(freedoms):
        columns.append(("df", [cells.statistic(freedom or math.nan) for freedom in freedoms]))
    columns.append(("p", [cells.p_value(pair.p_value) for pair in pairs]))
    if len(pairs) > 1:
        columns.append(("Holm's p", [cells.p_value(pair.adjusted_p_value) for pair in pairs]))
    notes = prose.estimate_notes([f"{exact(pair.first)} − {exact(pair.second)}" for pair in pairs], pairs)
    return Grid.of_columns("The differences in mean AUC", columns, text_columns=2, notes=notes)


def _equality(study: ReaderStudy) -> str:
    outcome, rank = prose.p_clause(study.p_value), len(study.values) - 1
    if study.method != "mover" and not math.isnan(study.statistic):
        name = f"chi-square({rank})" if study.fixed == "readers" else f"F({rank}, {study.degrees_of_freedom:.2f})"
        outcome = f"{name} = {cells.statistic(study.statistic).text}, {outcome}"
    return f"Two-sided test that the AUCs are equal: {outcome}."


def _verdict(pair: Difference) -> str:
    tested, reference = (pair.first, pair.second) if pair.alternative == "greater" else (pair.second, pair.first)
    shown = "is shown" if pair.is_clear else "is not shown"
    terms = f"with a margin of {pair.margin:g}, at the one-sided level {1 - pair.confidence_level:g}"
    return f"{exact(tested)} {shown} non-inferior to {exact(reference)}, {terms}."
