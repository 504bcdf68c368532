"""The scores against each other, on the same rows."""

import math
from dataclasses import replace
from functools import partial

from aurocs._analysis.comparison.disagreements import FPRS
from aurocs._analysis.comparison.result import Comparison, Disagreement
from aurocs._analysis.curve.ranking import Description
from aurocs._base.table import Table
from aurocs._base.text import amount, capital, percent, printable, rounded
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Document, Figure, Grid, GridColumn, Paragraph
from aurocs._draw.saving import PICTURES
from aurocs._evaluation.results import Assessment, Study
from aurocs._present import intervals, prose, ranking
from aurocs._present.section import Context, Finding, News, Section, Topic, document_of
from aurocs._present.words import GENERAL, Words
from aurocs._present.write_up import Content, WriteUp


class ComparisonWriteUp(WriteUp[Comparison]):
    extra_formats = (".csv", *PICTURES)

    def write(self) -> Document:
        result = self.result
        if result.concordances:
            from aurocs._present import concordance  # late, since it loads the credit measures

            opening = concordance.section(list(result.concordances.values()))
        else:
            study = Study.of_curve(next(iter(result.curves.values())), result.differences[0].confidence_level)
            context = Context(self._models(), study)
            remarks = ["Only the rows that are complete on every score are used."] if result.omitted else []
            opening = ranking.with_sizes(context, remarks)
        return document_of(f"Comparison of {', '.join(result.values)}", "", [opening, self._tests()])

    def _models(self) -> list[Assessment]:
        curves, rankings = self.result.curves, self.result.rankings
        return [Assessment(description=Description.of(curves[name]), ranking=rankings[name]) for name in curves]

    def _tests(self) -> Section:
        result, first = self.result, self.result.differences[0]
        remarks = []
        if result.metric not in ("auc", "concordance"):  # the table above has those
            values = ", ".join(f"{name} {rounded(value)}" for name, value in result.values.items())
            remarks.append(f"The {result.metric_description}: {values}.")
        if len(result.values) > 2:
            remarks.append(f"Test that all {len(result.values)} are equal: {prose.p_clause(result.p_value)}.")
        if result.gate is not None and result.gate.passed:
            remarks.append(f"Passed: each score is shown non-inferior to {first.second}.")
        blocks: list[Block] = [grid(result, GENERAL, "Paired tests"), Paragraph(remarks)]
        if result.curves:
            blocks.append(self.figure())
        tests = " and ".join(prose.method_names(pair.method for pair in result.differences))
        question = "; ".join(filter(None, [tests, prose.sides(first.alternative, first.margin)]))
        title = f"Paired tests of the {result.metric_description} ({question})"
        return Section(title=title, blocks=blocks, methods=methods(result, GENERAL))

    def content(self) -> Content:
        result = self.result
        if result.concordances:
            from aurocs._present import concordance

            return concordance.content(list(result.concordances.values()), content(result))
        return {
            "models": list(map(ranking.content, self._models())),
            "comparison": content(result),
            "gate": result.gate,
        }

    def table(self) -> Table:
        return self.result.table()

    def figure(self) -> Figure:
        return Figure("The ROC curves together.", partial(self.result.plot, sizes=True))

    def failure(self) -> str | None:
        gate = self.result.gate
        if gate is None or gate.passed:
            return None
        baseline = self.result.differences[0].second
        return f"Not shown non-inferior to {baseline}, with a margin of {gate.limit:g}: {', '.join(gate.failed)}."


def content(comparison: Comparison | None) -> Content | None:
    if comparison is None:
        return None
    return {name: value for name, value in comparison.to_dict().items() if name not in ("omitted", "gate")}


def section(context: Context, comparison: Comparison | None, rows: int) -> Section:
    if comparison is None:
        return Section()
    words, audience = context.words, context.study.audience
    size = context.models[0].description.size
    notes = [
        f"On the same {amount(rows)} rows."
        if size is None or context.study.clusters
        else f"On the same {words.cases}, n = {size:,}."
    ]
    if len(context.models) > 2:
        notes.append(f"The test that all the AUCs are equal gives {prose.p_clause(comparison.p_value, words.least_p)}.")
    table = grid(comparison, words, "Paired tests of the AUCs")
    caveats = [_disagreement(context, each) for each in comparison.disagreements or ()]
    return Section(
        title="Comparison" if audience is None else f"Comparison of the {words.scores}",
        blocks=[replace(table, notes=[*notes, *table.notes])],
        findings=[
            Finding(Topic.RANKING, verdict(comparison, words), is_answer=True),
            *(Finding(Topic.RANKING, text, News.DOUBT) for text in caveats),
        ],
        methods=[*methods(comparison, words), *([_disagreement_method(words)] if caveats else [])],
    )


def methods(comparison: Comparison, words: Words) -> list[str]:
    pairs = comparison.differences
    test = intervals.of_differences(pair.method for pair in pairs)
    if not test:
        return []
    sided = "two-sided" if pairs[0].alternative == "two-sided" else "one-sided"
    adjusted = ", with Holm's (1979) adjustment over the pairs" if len(pairs) > 1 else ""
    sentences = [
        f"{capital(words.scores)} were compared on the rows complete on all of them, by {test}.",
        f"The comparisons are paired and {sided}{adjusted}.",
    ]
    if comparison.replicates is not None:
        sentences.append(f"They rest on {comparison.replicates:,} resamples, with seed {comparison.seed}.")
    if len(comparison.values) > 2:
        sentences.append(intervals.of_overall_test(is_bonferroni=comparison.overall == "bonferroni"))
    return sentences


def grid(comparison: Comparison, words: Words, caption: str) -> Grid:
    pairs = comparison.differences
    columns: list[GridColumn] = [
        ("First", [pair.first for pair in pairs]),
        ("Second", [pair.second for pair in pairs]),
        *prose.estimate_columns("Difference", pairs, pairs[0].confidence_level, digits=words.decimals),
    ]
    if words is GENERAL:
        columns.append(("Statistic", [cells.statistic(pair.statistic) for pair in pairs]))
    columns.append(("p", [cells.p_value(pair.p_value, words.least_p) for pair in pairs]))
    notes = prose.estimate_notes([f"{pair.first} − {pair.second}" for pair in pairs], pairs)
    if len(pairs) > 1:
        columns.append(("Holm's p", [cells.p_value(pair.adjusted_p_value, words.least_p) for pair in pairs]))
        notes.append("Holm's p allows for the number of pairs. The intervals and the other p do not.")
    return Grid.of_columns(caption, columns, text_columns=2, notes=notes, short_name="Comparison")


def verdict(comparison: Comparison, words: Words) -> str:
    """For a metric on which higher is better. Among more than two, how the best stands to the others."""
    if len(comparison.differences) == 1:
        return _difference(comparison, words)
    metric = comparison.metric_description
    best = max(comparison.values, key=comparison.values.__getitem__)
    beaten: list[str] = []
    others: list[str] = []
    for pair in comparison.differences:
        if best in (pair.first, pair.second):
            (beaten if pair.is_clear else others).append(printable(pair.second if pair.first == best else pair.first))
    clauses = [f"clearly above that of {prose.series(beaten, 'and')}"] if beaten else []
    if others:
        clauses.append(f"not clearly above that of {prose.series(others, 'or')}")
    standing = ", but ".join(clauses)
    return f"{printable(best)} has the highest {metric}. Allowing for the number of pairs, it is {standing}."


def _difference(comparison: Comparison, words: Words) -> str:
    [pair], metric = comparison.differences, comparison.metric_description
    first, second = printable(pair.first), printable(pair.second)
    if math.isnan(pair.p_value):
        return f"{first} and {second} cannot be tested against each other on this sample."
    evidence = prose.p_clause(pair.p_value, words.least_p)
    if not pair.is_clear:
        return (
            f"This sample does not show a difference between {first} and {second}: {metric} difference "
            f"{prose.with_limits(pair)}, {evidence}."
        )
    if pair.value < 0:
        first, second = second, first
        pair = replace(pair, value=-pair.value, low=-pair.high, high=-pair.low)
    claim = f"has a higher {metric}" if comparison.disagreements else "ranks better"
    return f"{first} {claim} than {second}: {metric} difference {prose.with_limits(pair)}, {evidence}."


def _disagreement(context: Context, found: Disagreement) -> str:
    words = context.words
    sentences = []
    if found.curves_cross:
        sentences.append(f"The ROC curves of {printable(found.first)} and {printable(found.second)} cross.")
    for lead in found.along_curve:
        assert lead.fpr is not None
        ahead, behind = map(percent, lead.values)
        sentences.append(
            f"With {lead.fpr:.0%} of the {words.negatives} {words.flagged}, {printable(lead.ahead)} catches {ahead} of "
            f"the {words.positives}, and {printable(lead.behind)} {behind}."
        )
    if (precision := found.average_precision) is not None:
        where = "" if context.study.prevalence is None else f" at the sample's {words.prevalence}"
        sentences.append(
            f"Average precision{where} favours {printable(precision.ahead)}: {precision.values[0]:.3f} against "
            f"{precision.values[1]:.3f} for {printable(precision.behind)}."
        )
    return " ".join(sentences)


def _disagreement_method(words: Words) -> str:
    rates = prose.series([f"{fpr:.0%}" for fpr in FPRS], "and")
    return (
        f"The {words.score} with the highest AUC was also compared with the rest on average precision, and on the "
        f"{words.positives} caught with {rates} of the {words.negatives} {words.flagged}. A lead is reported where a "
        "paired test, with the bootstrap's covariance, shows it after Bonferroni's correction for all those looks."
    )
