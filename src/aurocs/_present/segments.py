"""The AUC in each group of rows, and whether it differs between them."""

import math
from collections.abc import Sequence
from functools import partial

from aurocs._base.results import HypothesisTest
from aurocs._base.table import row_count
from aurocs._base.text import capital, exact, percent, plural, printable
from aurocs._documents import cells
from aurocs._documents.blocks import PAGE_WIDE, SQUARE, Block, Columns, Figure, Grid, GridColumn, Paragraph
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment
from aurocs._evaluation.segments import STATES, Segments
from aurocs._evaluation.subgroups import with_overall
from aurocs._present import prose, subgroups
from aurocs._present.section import Context, Finding, News, Section, Topic

_MOST_CURVES_DRAWN = 12
_MOST_IN_A_FOREST = 30


def section(context: Context) -> Section:
    found = context.having(lambda model: model.segments)
    found += [
        (model, part) for model, parts in context.having(lambda model: model.subgroups) for part in parts.values()
    ]
    if not found:
        return Section()
    findings = []
    for model, segments in found:
        test = segments.homogeneity
        if test is not None and test.rejects(context.study.confidence_level):
            evidence = prose.p_clause(test.p_value, context.words.least_p)
            text = f"The AUC of {printable(model.name)} differs by {_by(segments)} ({evidence})."
            findings.append(Finding(Topic.SEGMENTS, text, News.DOUBT))
    return Section(
        title=f"{capital(context.words.segment)}s" if context.study.audience else "Segments",
        blocks=context.under_names(context.having(lambda model: _blocks(context, model) or None), lambda _, own: own),
        findings=findings,
        methods=_methods(context, [segments.homogeneity for _, segments in found]),
    )


def _methods(context: Context, tests: Sequence[HypothesisTest | None]) -> list[str]:
    used = {test.method for test in tests if test is not None and not math.isnan(test.p_value)}
    if not used:
        return []
    variances = "their own variances"
    if "score" in used:
        pooled = "Newcombe's (2006) variances at their common value, scaled to the samples' own"
        variances = pooled if len(used) == 1 else f"{variances} or, where some are small, {pooled}"
    return [f"The {context.words.segment}s' AUCs were tested for equality by a chi-square test, with {variances}."]


def _by(segments: Segments) -> str:
    return printable(", ".join(segments.groups.by))


def _blocks(context: Context, model: Assessment) -> list[Block]:
    blocks: list[Block] = []
    is_tabled_already = context.study.audience == "credit" and model.segment_checks is not None
    if (segments := model.segments) is not None and not is_tabled_already:
        is_for_a_paper = context.study.audience == "clinical" and row_count(segments.table) <= _MOST_IN_A_FOREST
        if is_for_a_paper and model.auc is not None:
            blocks += subgroups.blocks(
                context, model, with_overall(model.description, model.auc, [segments], context.study.clusters)
            )
        else:
            blocks += _crossed(context, segments)
    return blocks if model.subgroups is None else blocks + subgroups.blocks(context, model, model.subgroups)


def _crossed(context: Context, segments: Segments) -> list[Block]:
    words, pairs = context.words, segments.decomposition
    sentences = [_test_sentence(context, segments)]
    if context.study.audience is None and pairs is not None and 0 < pairs.within_share < 1:
        sentences.append(
            f"Of all pairs of a {words.positive} and a {words.negative}, {percent(pairs.within_share)} lie within one "
            f"{words.segment} and have an AUC of {pairs.within_auc:.3f}; the others have {pairs.between_auc:.3f}."
        )
    study = context.study
    draw_aucs = partial(segments.groups.plot, "auc", confidence_level=study.confidence_level, method=study.method)
    size = SQUARE if len(segments.groups) <= _MOST_CURVES_DRAWN else PAGE_WIDE
    figures = [Figure(f"Each {words.segment}'s AUC.", draw_aucs, size)] if segments.groups else []
    if 0 < len(segments.groups) <= _MOST_CURVES_DRAWN:
        x_label, y_label = words.roc_axes
        caption = f"Each {words.segment}'s ROC curve."
        draw_curves = partial(segments.groups.plot, reference_lines="all" if study.audience is None else "chance")
        figures.append(Figure(caption, draw_curves, x_label=x_label, y_label=y_label))
    return [_table(context, segments), Paragraph(sentences), Columns(figures)]


def _test_sentence(context: Context, segments: Segments) -> str:
    test, words = segments.homogeneity, context.words
    if test is None or test.degrees_of_freedom is None or math.isnan(test.p_value):
        return f"The {words.segment}s of {_by(segments)} are too few or too small to test whether their AUCs differ."
    freedom = plural(int(test.degrees_of_freedom), "degree")
    outcome = f"chi-square {test.statistic:.2f} on {freedom} of freedom, {prose.p_clause(test.p_value, words.least_p)}"
    return f"Test that the AUC is the same in every {words.segment} of {_by(segments)}: {outcome}."


def _table(context: Context, segments: Segments) -> Grid:
    words, table = context.words, segments.table

    def counts(name: str) -> list[Cell]:
        return [cells.count(count) for count in table[name].tolist()]

    def decimals(name: str) -> list[Cell]:
        return [cells.decimal(value, words.decimals) for value in table[name].tolist()]

    keys = [[exact(value) for value in table[key].tolist()] for key in table.key_columns]
    columns: list[GridColumn] = list(zip(segments.groups.by, keys, strict=True))
    if "clusters" in table:
        columns.append(("Clusters", counts("clusters")))
    if context.is_censored:
        columns += [(capital(state), counts(state)) for state in STATES if state != "competing" or table[state].any()]
    else:
        columns += zip(context.class_headings, map(counts, ("positives", "negatives")), strict=True)
    if table["omitted"].any():
        columns.append(("Omitted", counts("omitted")))
    methods = table["method"].tolist()
    limits = [
        table["reason"][row] or cells.interval(table["low"][row], table["high"][row], words.decimals)
        for row in range(row_count(table))
    ]
    columns += [
        (
            "Cumulative incidence" if context.is_censored else capital(words.prevalence),
            [cells.share(share) for share in table["prevalence"].tolist()],
        ),
        ("AUC", decimals("auc")),
        (prose.interval_heading(context.study.confidence_level, () if context.sections else methods), limits),
    ]
    if context.study.audience != "clinical":
        columns += [("Gini", decimals("gini")), ("KS", decimals("ks"))]
    notes = prose.method_notes([", ".join(key) for key in zip(*keys, strict=True)], methods)
    if context.study.prevalence is not None:
        notes.append(f"The {words.prevalence} is that of the sample.")
    caption = f"The AUC in each {words.segment} of {_by(segments)}"
    return Grid.of_columns(caption, columns, len(keys), notes=notes, short_name=f"{capital(words.segment)}s")
