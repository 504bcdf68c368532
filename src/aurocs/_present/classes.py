"""Models of many classes or labels: their means, each class, and the tests between them."""

from collections.abc import Iterable, Mapping, Sequence

from aurocs._analysis.classes.per_class import PerClass
from aurocs._analysis.comparison.classes import ClassComparison
from aurocs._base.results import Estimate
from aurocs._base.table import records
from aurocs._base.text import capital, exact, plural, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Grid, GridColumn, Paragraph
from aurocs._evaluation.classes import ClassEvaluation, ClassMetric
from aurocs._present import comparison, intervals, prose
from aurocs._present.section import Finding, News, Section, Topic
from aurocs._present.words import GENERAL
from aurocs._present.write_up import Content

_NOUNS = {"multiclass": ("class", "classes"), "multilabel": ("label", "labels")}
_COLUMNS = {
    "multiclass": "Each class was ranked against the rest by its own score.",
    "multilabel": "Each label was ranked by its own score.",
}
_MEANS = {
    "macro": "The macro mean counts each {one} once.",
    "weighted": "The weighted mean counts each {one} by its positive cases.",
    "micro": "The micro mean ranks the scores of all the {many} together.",
}
_INTERVAL_OF_A_MEAN = (
    "The interval of a mean combines the {many}' own score intervals (after Wilson 1927), and allows for their having "
    "the same rows by the covariance of their influence values (DeLong, DeLong and Clarke-Pearson 1988)."
)


def noun(task: str) -> str:
    return _NOUNS[task][0]


def _count(model: PerClass) -> str:
    defined = len(model.classes) - len(model.absent)
    return f"{defined:,} {_NOUNS[model.task][defined != 1]}"


def sizes(result: ClassEvaluation) -> str:
    model = next(iter(result.values()))
    text = f"{plural(result.cases, 'case')}, {_count(model)}"
    if result.study.clusters is not None:
        text += f", {plural(result.study.clusters, 'cluster')}"
    return ", ".join([text, *_omitted(model)])


def _omitted(model: PerClass) -> list[str]:
    unit = "case" if model.task == "multiclass" else "cell"
    return [f"{plural(model.omitted, unit)} omitted for missing values"] if model.omitted else []


def _means_grid(rows: Sequence[tuple[str, str, Estimate]], description: str, notes: Sequence[str] = ()) -> Grid:
    names, averages, estimates = zip(*rows, strict=True)
    level = estimates[0].confidence_level
    columns: list[GridColumn] = [
        ("Model", names),
        ("Mean", averages),
        *prose.estimate_columns(capital(description), estimates, level, [each.method for each in estimates]),
    ]
    notes = [*notes, *prose.reasons(each.reason for each in estimates)]
    return Grid.of_columns(f"Mean {description}", columns, text_columns=2, notes=notes, short_name="Means")


def _methods_of_means(task: str, means: Iterable[tuple[str, Estimate]]) -> list[str]:
    (one, many), by_average = _NOUNS[task], dict(means)
    sentences = [_COLUMNS[task], *(_MEANS[average] for average in by_average)]
    if not any(each.reason for each in by_average.values()):
        sentences.append(_INTERVAL_OF_A_MEAN)
    return [sentence.format(one=one, many=many) for sentence in sentences]


def _by_metric(result: ClassEvaluation) -> list[dict[str, ClassMetric]]:
    """For each metric, every model's."""
    return [dict(zip(result.metrics, found, strict=True)) for found in zip(*result.metrics.values(), strict=True)]


def means_section(result: ClassEvaluation, headline: str = "macro") -> Section:
    blocks: list[Block] = []
    methods: list[str] = []
    for by_model in _by_metric(result):
        first = next(iter(by_model.values()))
        rows = [(name, average, mean) for name, found in by_model.items() for average, mean in found.means.items()]
        blocks.append(_means_grid(rows, first.description))
        methods += _methods_of_means(result.task, first.means.items())
    findings = [
        Finding(Topic.RANKING, _headline(name, result[name], found[0], headline))
        for name, found in result.metrics.items()
        if headline in found[0].means
    ]
    return Section(title="Means", blocks=blocks, findings=findings, methods=methods)


def _headline(name: str, model: PerClass, found: ClassMetric, average: str) -> str:
    mean = f"{average} {found.description} of {prose.with_limits(found.means[average])}"
    aucs = {label: area for label, area in model.by_class().items() if label not in model.absent}
    weakest = min(aucs, key=aucs.__getitem__)
    return (
        f"{printable(name)} has a {mean} over {_count(model)}. Its weakest {noun(model.task)} is {exact(weakest)}, "
        f"with an AUC of {aucs[weakest]:.3f}."
    )


def classes_section(result: ClassEvaluation) -> Section:
    one = noun(result.task)
    blocks: list[Block] = []
    methods: list[str] = []
    for by_model in _by_metric(result):
        first = next(iter(by_model.values()))
        by_class = zip(*(records(found.by_class) for found in by_model.values()), strict=True)
        names, rows = zip(*(pair for own in by_class for pair in zip(by_model, own, strict=True)), strict=True)
        used = [row["method"] for row in rows]
        columns: list[GridColumn] = [(capital(one), [cells.exact(row["class"]) for row in rows])]
        if len(by_model) > 1:
            columns.append(("Model", names))
        keys = len(columns)
        columns += [
            ("Positives", [cells.count(row["positives"]) for row in rows]),
            (capital(first.description), [cells.decimal(row[first.name]) for row in rows]),
            (
                prose.interval_heading(result.study.confidence_level, used),
                [cells.interval(row["low"], row["high"]) for row in rows],
            ),
        ]
        subjects = [
            f"{exact(row['class'])} in {name}" if keys > 1 else exact(row["class"])
            for name, row in zip(names, rows, strict=True)
        ]
        notes = [*prose.method_notes(subjects, used), *prose.reasons(row["reason"] for row in rows)]
        if result.study.has_weights:
            notes.append("The numbers of positives are weighted.")
        caption = f"{capital(first.description)} by {one}"
        blocks.append(Grid.of_columns(caption, columns, keys, notes=notes, short_name=f"By {one}"))
        methods += intervals.of_metric(used, f"{first.description} of each {one}")
    return Section(title=f"By {one}", blocks=blocks, methods=methods)


def estimates_section(result: ClassComparison) -> Section:
    """The means that were compared."""
    model = next(iter(result.models.values()))
    rows = [(name, result.average, estimate) for name, estimate in result.estimates.items()]
    metric = result.metric_description.removeprefix(f"{result.average} ")
    grid = _means_grid(rows, metric, [f"{capital(', '.join([f'over {_count(model)}', *_omitted(model)]))}."])
    return Section(title="Means", blocks=[grid], methods=_methods_of_means(result.task, [rows[0][1:]]))


def comparison_section(result: ClassComparison | None) -> Section:
    if result is None:
        return Section()
    first, one = result.differences[0], noun(result.task)
    remarks = []
    if len(result.values) > 2:
        remarks.append(f"Test that all {len(result.values)} are equal: {prose.p_clause(result.p_value)}.")
    if result.gate is not None and result.gate.passed:
        remarks.append(f"Passed: each model is shown non-inferior to {printable(first.second)}.")
    overall = comparison.grid(result, GENERAL, "Paired tests of the means")
    by_class = intervals.of_differences(result.by_class["method"])
    return Section(
        title=f"Paired tests of the {result.metric_description} ({prose.sides(first.alternative, first.margin)})",
        blocks=[overall, *([Paragraph(remarks)] if remarks else []), _tests_by_class(result)],
        findings=[Finding(Topic.RANKING, comparison.verdict(result, GENERAL), is_answer=True), *_clear_leads(result)],
        methods=[
            *comparison.methods(result, GENERAL),
            f"In each {one} they were compared by {by_class}, with Holm's (1979) adjustment over all those tests.",
        ],
    )


def _tests_by_class(result: ClassComparison) -> Grid:
    rows, one = records(result.by_class), noun(result.task)
    columns: list[GridColumn] = [
        (capital(one), [cells.exact(row["class"]) for row in rows]),
        ("First", [row["first"] for row in rows]),
        ("Second", [row["second"] for row in rows]),
        ("Difference", [cells.decimal(row["difference"], GENERAL.decimals) for row in rows]),
        (
            prose.interval_heading(result.differences[0].confidence_level),
            [cells.interval(row["low"], row["high"], GENERAL.decimals) for row in rows],
        ),
        ("p", [cells.p_value(row["p_value"]) for row in rows]),
        ("Holm's p", [cells.p_value(row["adjusted_p_value"]) for row in rows]),
    ]
    notes = prose.method_notes([exact(row["class"]) for row in rows], [row["method"] for row in rows])
    notes.append("Holm's p allows for the number of rows. The intervals and the other p do not.")
    return Grid.of_columns(f"Paired tests by {one}", columns, 3, notes=notes, short_name=f"Tests by {one}")


def _clear_leads(result: ClassComparison) -> list[Finding]:
    """A class that goes against its pair's means is the news that a mean hides."""
    leads: dict[tuple[str, str], list[str]] = {}
    for row in result.clear_by_class:
        pair = (row["first"], row["second"]) if row["difference"] > 0 else (row["second"], row["first"])
        leads.setdefault(pair, []).append(exact(row["class"]))
    findings = []
    for (ahead, behind), labels in leads.items():
        where = f"{_NOUNS[result.task][len(labels) > 1]} {prose.series(labels, 'and')}"
        text = f"Allowing for the number of tests, {printable(ahead)} is ahead of {printable(behind)} on the {where}"
        if result.values[ahead] < result.values[behind]:
            findings.append(Finding(Topic.SEGMENTS, f"{text}, though its mean is lower.", News.DOUBT))
        else:
            findings.append(Finding(Topic.SEGMENTS, f"{text}."))
    return findings


def model_content(name: str, model: PerClass) -> Content:
    return {"name": name, "classes": model.classes, "absent": model.absent, "omitted": model.omitted}


def models_content(result: ClassEvaluation) -> list[Content]:
    """Each metric is under its name, with its means and its classes."""

    def of_metric(found: ClassMetric) -> Mapping[str, object]:
        return {**found.means, "by_class": records(found.by_class)}

    return [
        {**model_content(name, model), **{found.name: of_metric(found) for found in result.metrics[name]}}
        for name, model in result.models.items()
    ]
