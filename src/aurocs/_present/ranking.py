"""How well each score ranks: the AUC with its interval, Gini and KS."""

import math
from collections.abc import Sequence

from aurocs._analysis.curve.ranking import Ranking
from aurocs._base.results import no_estimate, plain
from aurocs._base.text import capital, percent
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Document, Grid, GridColumn, Paragraph
from aurocs._evaluation.discrimination import Discrimination
from aurocs._evaluation.results import Assessment
from aurocs._present import intervals, prose
from aurocs._present.section import Context, Finding, News, Section, Topic, document_of, sizes
from aurocs._present.write_up import Content, WriteUp

_MOST_SCORES_IN_WORDS = 4
_NO_RANKING = Ranking(no_estimate(), no_estimate(), math.nan)
_ADJUSTMENTS = {
    "strata": "Each positive meets only the negatives of its own stratum, and strata count by their positives.",
    "empirical": "Each score is taken less what a linear model, fitted on the negatives, expects of it.",
    "normal": "Each score is placed in a normal linear model, fitted on the negatives.",
}
_ADJUSTED_METHOD = (
    "The adjusted AUC is the area under the covariate-adjusted ROC curve (Janes and Pepe 2009), and its variance "
    "allows for the adjustment."
)


class DiscriminationWriteUp(WriteUp[Discrimination]):
    def write(self) -> Document:
        context = Context(self.result.models, self.result.study)
        sections = [with_sizes(context), _adjusted(context)]
        # Each is loaded only if it has something to show, since imports are most of the time on a small file.
        if context.having(lambda model: model.segments or model.subgroups):
            from aurocs._present import segments

            sections.append(segments.section(context))
        if context.having(lambda model: model.metric):
            from aurocs._present import further_metric

            sections.append(further_metric.section(context))
        if context.having(lambda model: model.change or model.backtest):
            from aurocs._present import backtest, baseline

            sections += [baseline.section(context), backtest.section(context)]
        return document_of(f"Discrimination of {', '.join(self.result)}", "", sections)

    def content(self) -> Content:
        models = self.result.models
        parts = ["segments"]
        if any(model.change or model.backtest for model in models):
            parts += ["initial_auc", "backtest"]
        if any(model.subgroups for model in models):
            parts.append("subgroups")
        if models[0].metric is not None:
            parts.append("metric")
        if models[0].adjusted is not None:
            parts.append("adjusted")
        return {"models": [{**content(model), **_parts(model, parts)} for model in models], "gate": self.result.gate}

    def failure(self) -> str | None:
        gate = self.result.gate
        if gate is None or gate.passed:
            return None
        return " ".join(_past_the_limit(self.result[name], gate.limit) for name in gate.failed)


def _past_the_limit(model: Assessment, limit: object) -> str:
    metric = model.metric
    words = "AUC" if metric is None else metric.description
    value = float(metric or model.auc or math.nan)
    if math.isnan(value):
        return f"{model.name} has no {words}."
    side = "under" if metric is None or metric.higher_is_better else "over"
    subject = f"The AUC of {model.name}" if metric is None else f"For {model.name}, the {words}"
    return f"{subject} is {value:.10g}, {side} {limit}."


def content(model: Assessment) -> Content:
    return {**model.description.to_dict(), "auc": model.auc, "gini": model.gini, "ks": model.ks, "reason": model.reason}


def _parts(model: Assessment, names: Sequence[str]) -> Content:
    parts = {
        "metric": model.metric,
        "segments": model.segments,
        "subgroups": model.subgroups,
        "backtest": model.backtest,
        "initial_auc": change_content(model),
        "adjusted": adjusted_content(model),
    }
    return {name: parts[name] for name in names}


def change_content(model: Assessment) -> Content | None:
    if model.change is None:
        return None
    return {"auc": model.change.earlier_auc, "auc_change_test": model.change.test}


def adjusted_content(model: Assessment) -> Content | None:
    curve = model.adjusted
    if curve is None:
        return None
    return {
        "adjustment": curve.adjustment,
        "adjusted_for": plain(curve.adjusted_for),
        "coefficients": [{"term": term, "value": value} for term, value in (curve.coefficients or {}).items()],
        "auc": model.adjusted_auc or {"value": curve.auc},
    }


def section(context: Context) -> Section:
    """For a report, which gives the sizes elsewhere."""
    return Section(
        title="Discrimination",
        blocks=[_table(context, is_full=True)],
        findings=_findings(context),
        methods=_methods(context),
    )


def with_sizes(context: Context, remarks: Sequence[str] = ()) -> Section:
    """The narrower table of a command, with the sizes under it."""
    by_score = {model.name: sizes(model.description) for model in context.models}
    lines = [f"{name}: {text}" for name, text in by_score.items()]
    if len(set(by_score.values())) == 1:
        lines = [by_score[context.models[0].name]]
    blocks: list[Block] = [_table(context, is_full=False), Paragraph([*lines, *remarks])]
    return Section(title="Discrimination", blocks=blocks, methods=[*context.censoring_methods(), *_methods(context)])


def _no_auc(context: Context, model: Assessment) -> str:
    lacking = context.words.positives if model.reason == "no positives" else context.words.negatives
    return f"{context.name_of(model)} has no AUC, because there are no {lacking}."


def _findings(context: Context) -> list[Finding]:
    """One gives the headline number of every score, and the others name those that fall short of chance."""
    ranked = context.having(lambda model: model.ranking)
    lacking = [_no_auc(context, model) for model in context.models if model.ranking is None]
    findings = [Finding(Topic.RANKING, " ".join(lacking), News.DOUBT)] if lacking else []
    if ranked:
        findings.append(Finding(Topic.RANKING, _headline(context, ranked), is_answer=True))
    if backwards := [context.name_of(model) for model, each in ranked if each.auc.high < 0.5]:
        verb = "ranks" if len(backwards) == 1 else "rank"
        text = f"{prose.series(backwards, 'and')} {verb} worse than chance, so the direction may be reversed."
        findings.append(Finding(Topic.RANKING, text, News.BAD))
    if weak := [context.name_of(model) for model, each in ranked if each.auc.low <= 0.5 <= each.auc.high]:
        text = f"This sample does not show that {prose.series(weak, 'or')} beats chance."
        findings.append(Finding(Topic.RANKING, text, News.DOUBT))
    return findings


def _headline(context: Context, ranked: Sequence[tuple[Assessment, Ranking]]) -> str:
    words, audience = context.words, context.study.audience
    if len(ranked) == 1:
        [(model, ranking)] = ranked
        sentence = f"{context.name_of(model)} has an AUC of {prose.with_limits(ranking.auc)}"
        if audience != "clinical":
            sentence += f" and a Gini of {prose.with_limits(ranking.gini)}"
        if audience is None:
            sentence += (
                f": it ranks a random {words.positive} ahead of a random {words.negative} "
                f"{percent(ranking.auc.value)} of the time"
            )
        return f"{sentence}."
    measure = "Gini" if audience == "credit" else "AUC"
    estimates = [(context.name_of(model), each.gini if audience == "credit" else each.auc) for model, each in ranked]
    if len(estimates) <= _MOST_SCORES_IN_WORDS:
        values = [f"{prose.with_limits(estimate)} for {name}" for name, estimate in estimates]
        return f"The {measure} is {prose.series(values, 'and')}."
    estimates.sort(key=lambda each: each[1].value)
    lowest, highest = (f"{prose.with_limits(estimate)} for {name}" for name, estimate in (estimates[0], estimates[-1]))
    return f"The {measure} runs from {lowest} to {highest}."


def _table(context: Context, *, is_full: bool) -> Grid:
    words, models, audience = context.words, context.models, context.study.audience
    names = [model.name for model in models]
    rankings = [model.ranking or _NO_RANKING for model in models]
    aucs, level = [ranking.auc for ranking in rankings], context.study.confidence_level
    methods = [] if is_full else [auc.method for auc in aucs]
    columns: list[GridColumn] = [
        (capital(words.score), names),
        (words.direction, [model.description.direction for model in models]),
        *([("Horizon", [cells.exact(model.horizon) for model in models])] if len(context.horizons) > 1 else []),
        ("Observations" if context.study.clusters else "n", [cells.count(model.description.size) for model in models]),
        *prose.estimate_columns("AUC", aucs, level, methods, words.decimals),
    ]
    if audience != "clinical":
        gini, limits = prose.estimate_columns("Gini", [each.gini for each in rankings], level, digits=words.decimals)
        columns += [gini, limits] if is_full else [gini]
        columns.append(("KS", [cells.decimal(ranking.ks, words.decimals) for ranking in rankings]))
    notes = [_no_auc(context, model) for model in models if model.ranking is None]
    notes += prose.estimate_notes(names, aucs)
    if is_full and audience is None:
        precisions = [math.nan if model.curve is None else model.curve.average_precision for model in models]
        columns.append((context.restated("Average precision"), [cells.decimal(value) for value in precisions]))
        notes += context.restated_notes
    caption = f"How well each {words.score} ranks {words.positives} ahead of {words.negatives}"
    return Grid.of_columns(caption, columns, text_columns=2, notes=notes, short_name="Discrimination")


def _methods(context: Context) -> list[str]:
    words, study = context.words, context.study
    definition = (
        f"The area under the ROC curve (AUC) is the share of pairs of a {words.positive} and a {words.negative} that "
        f"the {words.score} orders correctly, with ties counted one half (Bamber 1975)."
    )
    if study.audience != "clinical":
        definition += (
            " The Gini coefficient is 2 AUC - 1, and KS is the largest gap between the true and the false positive "
            "rate."
        )
    # Those of the segments are named here too, so that one sentence says it all.
    used = [auc.method for _, auc in context.having(lambda model: model.auc)]
    used += [method for _, found in context.having(lambda model: model.segments) for method in found.table["method"]]
    for _, columns in context.having(lambda model: model.subgroups):
        used += columns.table()["method"].tolist()
    sentences = [definition, *intervals.of_aucs(used)]
    if study.has_counts:
        sentences.append(f"Each row stood for as many {words.cases} as its count.")
    if study.has_weights:
        where = "" if context.is_censored else " within each class"
        sentences.append(f"Rows carried sampling weights, taken as known, and variances were linearised{where}.")
    if study.clusters:
        sentences.append("Variances allow for clustered rows (Obuchowski 1997).")
    return sentences


def _adjusted(context: Context) -> Section:
    found = [(model.adjusted, model.adjusted_auc) for model in context.models]
    results = [(curve, auc) for curve, auc in found if curve is not None and auc is not None]
    if not results:
        return Section()
    names, aucs = [str(curve.name) for curve, _ in results], [auc for _, auc in results]
    methods = [auc.method for auc in aucs]
    columns = [("Score", names), *prose.estimate_columns("Adjusted AUC", aucs, context.study.confidence_level, methods)]
    first = results[0][0]
    remarks = [_ADJUSTMENTS[first.adjustment]]
    for curve, _ in results:
        if curve.coefficients is not None:
            terms = ", ".join(f"{name} {value:.4g}" for name, value in curve.coefficients.items())
            remarks.append(f"The model of {curve.name}: {terms}.")
    table = Grid.of_columns("The adjusted AUCs", columns, notes=prose.estimate_notes(names, aucs))
    return Section(
        title=f"Adjusted for {', '.join(first.adjusted_for)}",
        blocks=[table, Paragraph(remarks)],
        methods=[_ADJUSTED_METHOD, *intervals.of_aucs(methods, "an adjusted AUC")],
    )
