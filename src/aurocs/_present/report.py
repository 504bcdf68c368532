"""A report: its sections in each field's order, as one document and one JSON object."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from aurocs._base.messages import Keyword, Message
from aurocs._base.results import lazy
from aurocs._base.table import records
from aurocs._base.text import exact, printable
from aurocs._documents.blocks import Block, Chapter, Document, Paragraph
from aurocs._evaluation.origin import RowFlow
from aurocs._evaluation.report import Report
from aurocs._evaluation.results import Assessment
from aurocs._present import (
    backtest,
    baseline,
    calibration,
    comparison,
    curves,
    data,
    diagnostic_accuracy,
    distributions,
    flow_diagram,
    gains,
    horizons,
    lending,
    lights,
    net_benefit,
    notes,
    paired_decisions,
    prose,
    ranking,
    segment_checks,
    segments,
    thresholds,
)
from aurocs._present.credit_measures import failure_of
from aurocs._present.section import Context, Section, methods_chapter, methods_of, references_of, sizes
from aurocs._present.sectioned import AnyReportWriteUp
from aurocs._present.write_up import Content

# A section that goes on from the one before it, with no title of its own, if that is this one.
_JOINS = {
    None: {"ranking": "findings", "data": "findings", "net_benefit": "calibration"},
    "credit": {},
    "clinical": {"ranking": "findings", "flow": "data", "paired_accuracy": "threshold"},
}


class ReportWriteUp(AnyReportWriteUp[Report]):
    @lazy
    def _context(self) -> Context:
        return Context(self.result.models, self.result.study, self.result.sections)

    def _write_sections(self) -> dict[str, Section]:
        report, context = self.result, self._context
        time = horizons.time_name(context, report.rows.time)
        decisions: Mapping[str | None, Callable[[], Section]] = {
            None: lambda: thresholds.section(context),
            "credit": lambda: lending.section(context, report.swap_sets),
            "clinical": lambda: diagnostic_accuracy.section(context),
        }
        writers: Mapping[str, Callable[[], Section]] = {
            "notes": lambda: notes.section(report.notes),
            "lights": lambda: lights.section(context, report.limits),
            "data": lambda: data.section(context, report.rows),
            "ranking": lambda: ranking.section(context),
            "comparison": lambda: horizons.each(context, time, self._comparison),
            "flow": lambda: flow_diagram.section(context, report.rows, time),
            "horizons": lambda: horizons.section(context, time),
            "distributions": lambda: distributions.section(context),
            "curves": lambda: curves.section(context, [report.comparison, *report.comparisons.values()]),
            "threshold": decisions[report.study.audience],
            "paired_accuracy": lambda: paired_decisions.section(context, report.paired_accuracy),
            "explorer": lambda: curves.explorer_section(context),
            "gains": lambda: gains.section(context),
            "calibration": lambda: horizons.each(context, time, calibration.section, calibration.methods),
            "net_benefit": lambda: horizons.each(context, time, net_benefit.section, net_benefit.methods),
            "backtest": lambda: backtest.section(context, report.limits),
            "segments": lambda: segment_checks.added_to(segments.section(context), context, report.limits),
            "baseline": lambda: baseline.section(context),
        }
        return {name: writers[name]() for name in report.sections if name in writers}

    def _comparison(self, context: Context) -> Section:
        """Of the scores at one horizon, if there is any."""
        report = self.result
        return comparison.section(
            context, report.comparison or report.comparisons.get(context.models[0].horizon), report.rows.used
        )

    @property
    def _with_methods(self) -> list[Section]:
        return [data.censoring(self._context, self.result.rows), *self._sections.values()]

    @property
    def _recorded_rows(self) -> RowFlow:
        rows = self.result.rows
        return replace(rows, inputs=self._with_template(rows.inputs))

    @property
    def _title(self) -> str:
        if self.result.title is not None:
            return self.result.title
        names = list(self.result)
        listed = ", ".join(names) if self.result.study.audience is None else prose.series(names, "and", most=len(names))
        return f"{self._context.words.report} {listed}"

    @property
    def _sizes(self) -> str:
        context, description = self._context, self.result.models[0].description
        text = sizes(description, context.words)
        patients = context.study.clusters if context.study.audience == "clinical" else None
        if len(context.horizons) > 1:
            times = prose.series([exact(time) for time in context.horizons], "and", most=len(context.horizons))
            time = horizons.time_name(context, self.result.rows.time)
            return f"{patients or description.size:,} {context.words.cases}, with outcomes at {time} = {times}"
        return f"{patients:,} participants; counted by observation, {text}" if patients else text

    def failure(self) -> str | None:
        return failure_of(self.result.gate)

    def write(self) -> Document:
        report = self.result
        chapters: list[Chapter] = []
        for chapter in self._body():
            if chapters and chapters[-1].name == _JOINS[report.study.audience].get(chapter.name):
                chapters[-1] = replace(chapters[-1], blocks=[*chapters[-1].blocks, *chapter.blocks])
            else:
                chapters.append(chapter)
        if "methods" in report.sections:
            facts = data.provenance_facts(self._recorded_rows, self._command)
            chapters.append(methods_chapter(self._with_methods, [facts], is_joined=report.study.audience == "clinical"))
        return Document(self._title, self._sizes, chapters)

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        """Advice to the author goes here, and not into the document."""
        lines = [
            *self.findings(),
            *self._findings.signpost,
            self._sizes,
            data.in_brief(self._context, self.result.rows),
        ]
        if names := ", ".join(map(printable, self.result.undeclared_probabilities)):
            advice = (
                f"The values of {names} lie between 0 and 1. For a section on calibration, name each score that is a"
            )
            lines.append(self.presentation.spell(Message(advice, " probability with ", Keyword("probabilities"), ".")))
        return [Paragraph(lines)]

    def content(self) -> Content:
        report, context = self.result, self._context
        shown = report.sections
        return {
            "title": self._title,
            "findings": self.findings(),
            "further_findings": self._findings.further,
            "models": [_score_content(model, shown) for model in report.models],
            "comparison": comparison.content(report.comparison) if "comparison" in shown else None,
            "paired_accuracy": report.paired_accuracy or None,
            "comparisons": [comparison.content(each) for each in report.comparisons.values() if "comparison" in shown]
            or None,
            "data": data.content(context, report.rows) if "data" in shown else None,
            "notes": notes.paragraphs(report.notes) if "notes" in shown and report.notes is not None else None,
            "limits": report.limits.to_dict() if "lights" in shown and report.limits else None,
            "gate": report.gate,
            "swap_sets": report.swap_sets if report.study.audience == "credit" and "threshold" in shown else None,
            "methods": [sentence for paragraph in methods_of(self._with_methods) for sentence in paragraph],
            "references": references_of(self._with_methods),
            "provenance": data.provenance_content(report.study, self._recorded_rows, self._command),
        }


def _score_content(model: Assessment, shown: Sequence[str]) -> Content:
    """A field is null where its section is left out."""
    curve = model.curve
    by_section: Mapping[str, Content] = {
        "ranking": {
            "auc": model.auc,
            "gini": model.gini,
            "ks": model.ks,
            "reason": model.reason,
            "prevalence": curve and curve.prevalence,
            "average_precision": curve and curve.average_precision,
            "pairs": curve and curve.pairs,
        },
        "curves": {"band": model.band},
        "threshold": {"threshold": model.decision, "thresholds": model.decisions, "cutoff": model.strategy},
        "gains": {"gains": None if model.gains is None else records(model.gains)},
        "calibration": {"calibration": calibration.content(model)},
        "net_benefit": {"net_benefit": model.net_benefit and records(model.net_benefit.table)},
        "segments": {
            "segments": model.segments,
            "subgroups": model.subgroups,
            "segment_checks": model.segment_checks and records(model.segment_checks),
        },
        "distributions": {"distribution": model.distribution},
        "horizons": {"time_to_event": model.time_to_event},
        "baseline": {"baseline": baseline.content(model), "initial_auc": ranking.change_content(model)},
        "lights": {"lights": lights.content(model)},
        "backtest": {"backtest": model.backtest},
    }
    content: dict[str, object] = model.description.to_dict()
    for section, fields in by_section.items():
        content |= fields if section in shown else dict.fromkeys(fields)
    return content
