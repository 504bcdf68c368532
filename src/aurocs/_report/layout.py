"""Which sections a report has, in which order, and how they become one document and one JSON object."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from aurocs._report.blocks import Chapter, Document
from aurocs._report.section import SCHEMA_VERSION, Content, Section
from aurocs._report.sections import (
    baseline,
    calibration,
    comparison,
    curves,
    explorer,
    findings,
    gains,
    methods,
    ranking,
    segments,
    threshold,
)
from aurocs._report.sections.description import Description
from aurocs._report.study import Study

# The findings come before these, and the methods after them.
SECTIONS: Mapping[str, Callable[[Study], Section]] = {
    "ranking": ranking.section,
    "comparison": comparison.section,
    "curves": curves.section,
    "threshold": threshold.section,
    "explorer": explorer.section,
    "gains": gains.section,
    "calibration": calibration.section,
    "segments": segments.section,
    "baseline": baseline.section,
}


@dataclass(frozen=True)
class Contents:
    """A finished report, in each of its forms."""

    document: Document
    json: Content
    findings: tuple[str, ...]
    warnings: tuple[str, ...]


def body_of(study: Study) -> dict[str, Section]:
    """All of the computing is done here, so that the warnings are known when the findings are laid out."""
    return {name: section(study) for name, section in SECTIONS.items()}


def assemble(study: Study, body: Mapping[str, Section], warnings: Sequence[str]) -> Contents:
    opening = findings.section(body.values(), warnings)
    closing = methods.section(study, body.values())
    title = _title(study)
    chapters = _chapters({"findings": opening, **body, "methods": closing})
    document = Document(title, Description.of(study.scores[0].curve).sizes(), chapters)

    content: dict[str, object] = {"schema_version": SCHEMA_VERSION, "title": title, **opening.content}
    content["models"] = [_score_content(body, index) for index in range(len(study.scores))]
    for section in (*body.values(), closing):
        content.update(section.content)
    return Contents(document, content, tuple(findings.in_order(body.values())), tuple(warnings))


def _title(study: Study) -> str:
    if study.settings.title is not None:
        return str(study.settings.title)
    return f"ROC analysis of {', '.join(score.name for score in study.scores)}"


def _chapters(sections: Mapping[str, Section]) -> list[Chapter]:
    chapters: list[Chapter] = []
    for name, section in sections.items():
        if section.title is None:
            last = chapters.pop()
            chapters.append(Chapter(last.name, last.title, [*last.blocks, *section.blocks]))
        elif section.blocks:
            chapters.append(Chapter(name, section.title, section.blocks))
    return chapters


def _score_content(body: Mapping[str, Section], index: int) -> Content:
    content: dict[str, object] = {}
    for section in body.values():
        if section.score_content:
            content.update(section.score_content[index])
    return content
