"""What `auc`, `curve`, `compare` and `report` write for a task with many classes or labels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from aurocs._analysis.charts.kinds import KINDS
from aurocs._analysis.classes.plots import size_of_aucs
from aurocs._analysis.comparison.classes import ClassComparison
from aurocs._base.checks import within_limit
from aurocs._base.messages import Message, Option
from aurocs._base.table import Table, records, row_count
from aurocs._base.text import capital, exact, printable, rounded
from aurocs._documents.blocks import (
    PAGE_WIDE,
    Block,
    Chapter,
    Columns,
    Document,
    Fact,
    Facts,
    Figure,
    Heading,
    Paragraph,
)
from aurocs._draw.saving import PICTURES
from aurocs._evaluation.class_report import ClassReport
from aurocs._evaluation.classes import ClassCurves, ClassEvaluation
from aurocs._present import classes, comparison, data, notes, prose, record
from aurocs._present.section import (
    Finding,
    Section,
    Topic,
    document_of,
    methods_chapter,
    methods_of,
    references_of,
)
from aurocs._present.sectioned import AnyReportWriteUp
from aurocs._present.tables import grid_of
from aurocs._present.words import GENERAL
from aurocs._present.write_up import Content, WriteUp

_RATES = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "ppv")


def _auc_size(result: ClassEvaluation | ClassComparison) -> tuple[float, float]:
    return size_of_aucs(len(next(iter(result.models.values())).classes), len(result.models))


class ClassEvaluationWriteUp(WriteUp[ClassEvaluation]):
    def write(self) -> Document:
        result = self.result
        means = classes.means_section(result)
        means = replace(means, blocks=[Paragraph([classes.sizes(result)]), *means.blocks])
        return document_of(f"Discrimination of {', '.join(result)}", "", [means, classes.classes_section(result)])

    def content(self) -> Content:
        result = self.result
        return {
            "task": result.task,
            "cases": result.cases,
            "models": classes.models_content(result),
            "gate": result.gate,
        }

    def failure(self) -> str | None:
        gate = self.result.gate
        if gate is None or gate.passed:
            return None
        sentences = []
        for name in gate.failed:
            [found] = self.result.metrics[name]
            average, mean = next(iter(found.means.items()))
            side = "under" if mean.value < float(gate.limit) else "over"
            sentences.append(
                f"The {average} {found.description} of {printable(name)} is {rounded(mean.value)}, {side} "
                f"{exact(gate.limit)}."
            )
        return " ".join(sentences)


class ClassComparisonWriteUp(comparison.ComparisonWriteUp):
    result: ClassComparison

    def write(self) -> Document:
        result = self.result
        tests = classes.comparison_section(result)
        tests = replace(tests, blocks=[*tests.blocks, self.figure()])
        return document_of(f"Comparison of {', '.join(result.values)}", "", [classes.estimates_section(result), tests])

    def content(self) -> Content:
        result = self.result
        models = [classes.model_content(name, model) for name, model in result.models.items()]
        return {"task": result.task, "models": models, "comparison": comparison.content(result), "gate": result.gate}

    def figure(self) -> Figure:
        level = self.result.differences[0].confidence_level
        draw = partial(self.result.plot, "auc", confidence_level=level)
        return Figure(f"Each {classes.noun(self.result.task)}'s AUC.", draw, _auc_size(self.result))


class ClassCurvesWriteUp(WriteUp[ClassCurves]):
    extra_formats = (".csv", *PICTURES)
    workbook_is_table = True

    def write(self) -> Document:
        blocks: list[Block] = [self.figure()]
        for name, model in self.result.models.items():
            for label, table in self.result.tables[name].items():
                curve, subject = model.curves[label], f"{name}, {classes.noun(model.task)} {exact(label)}"
                operator = ">=" if curve.direction == "higher" else "<="
                blocks += [
                    Heading(f"{subject}: AUC {rounded(curve.auc)}"),
                    Paragraph([f"Flagged when its score {operator} threshold"]),
                    grid_of(table, f"The thresholds of {subject}", _RATES),
                ]
        return Document(f"The curves of {', '.join(self.result)}", "", [Chapter("curves", "Curves", blocks)])

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        if not is_saved:
            return super().printed()
        lines = [f"{printable(name)}: macro AUC {rounded(model.macro_auc)}" for name, model in self.result.items()]
        return [Paragraph([*lines, classes.sizes(self.result)])]

    def content(self) -> Content:
        fix = Message("For that many rows, use ", Option("step"), ", or write a .csv file.")
        for own in self.result.tables.values():
            within_limit("grid points", sum(map(row_count, own.values())), fix)
        return self._content(has_tables=True)

    def printed_content(self, outputs: Sequence[str]) -> Content:
        return self.as_json({**self._content(has_tables=False), "output": outputs[0]}) if outputs else self.to_dict()

    def _content(self, *, has_tables: bool) -> Content:
        models = []
        for name, model in self.result.models.items():
            curves = [
                {
                    "class": label,
                    "auc": curve.auc,
                    "table": records(self.result.tables[name][label]) if has_tables else None,
                }
                for label, curve in model.curves.items()
            ]
            macro = {"macro_auc": model.macro_auc, "macro_curve": records(model.macro_curve()) if has_tables else None}
            models.append({**classes.model_content(name, model), **macro, "curves": curves})
        return {"task": self.result.task, "models": models, "output": None}

    def table(self) -> Table:
        return self.result.table()

    def figure(self) -> Figure:
        options = self.presentation.plot
        kind = options.get("kind", "roc")
        size = _auc_size(self.result) if kind == "auc" else KINDS.get(kind, KINDS["roc"]).frame.size
        return Figure("The curves.", partial(self.result.plot, **options), size)


class ClassReportWriteUp(AnyReportWriteUp[ClassReport]):
    def _write_sections(self) -> dict[str, Section]:
        report = self.result
        sections = {
            "ranking": classes.means_section(report, report.average),
            "data": self._data(),
            "notes": notes.section(report.notes),
            "comparison": classes.comparison_section(report.comparison),
            "classes": self._classes(),
            "curves": self._curves(),
        }
        return {name: section for name, section in sections.items() if name in report.sections}

    def _data(self) -> Section:
        report, model = self.result, next(iter(self.result.values()))
        names = prose.series([exact(label) for label in model.classes], "and", most=30)
        outcome = f"{printable(report.rows.label)} = {names}" if report.task == "multiclass" else names
        facts = [Fact("Classes" if report.task == "multiclass" else "Labels", outcome)]
        section = Section(title="Data", blocks=[Facts([*facts, *data.row_facts(report.study, report.rows)])])
        if not model.omitted:
            return section
        units = "cases" if report.task == "multiclass" else "cells"
        return replace(
            section,
            findings=[Finding(Topic.WHOLE_SAMPLE, f"Missing values left out {model.omitted:,} of the {units}.")],
            methods=[f"{capital(units)} with a missing value were left out, and none was imputed."],
        )

    def _classes(self) -> Section:
        report, section = self.result, classes.classes_section(self.result)
        draw = partial(report.plot, "auc", confidence_level=report.study.confidence_level, method=report.study.method)
        size = PAGE_WIDE[0], _auc_size(report)[1]
        figure = Figure(f"Each {classes.noun(report.task)}'s AUC, and their mean.", draw, size)
        return replace(section, blocks=[figure, *section.blocks])

    def _curves(self) -> Section:
        report, one = self.result, classes.noun(self.result.task)
        figures = []
        for name, model in report.models.items():
            figures += [
                Figure(f"Each {one}'s ROC curve under {name}, and their mean.", model.plot),
                Figure(f"Each {one}'s precision and recall under {name}.", partial(model.plot, "pr")),
            ]
        if len(report) > 1:
            figures.append(Figure("The models' macro curves together.", report.plot))
        method = "The macro curve is the mean true positive rate at each false positive rate."
        return Section(title="Curves", blocks=[Columns(figures)], methods=[method])

    @property
    def _title(self) -> str:
        return self.result.title or f"{GENERAL.report} {', '.join(self.result)}"

    def write(self) -> Document:
        report, chapters = self.result, self._body()
        if "methods" in report.sections:
            facts = record.facts([report.rows.provenance], self._with_template(report.rows.inputs), self._command)
            chapters.append(methods_chapter(self._sections.values(), [Facts(facts)]))
        return Document(self._title, classes.sizes(report), chapters)

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        return [Paragraph([*self.findings(), classes.sizes(self.result)])]

    def content(self) -> Content:
        report, sections = self.result, self._sections.values()
        return {
            "title": self._title,
            "task": report.task,
            "cases": report.cases,
            "findings": self.findings(),
            "further_findings": self._findings.further,
            "models": classes.models_content(report),
            "comparison": comparison.content(report.comparison) if "comparison" in report.sections else None,
            "notes": notes.paragraphs(report.notes) if report.notes and "notes" in report.sections else None,
            "methods": [sentence for paragraph in methods_of(sections) for sentence in paragraph],
            "references": references_of(sections),
            "provenance": record.content(self._with_template(report.rows.inputs), self._command),
        }
