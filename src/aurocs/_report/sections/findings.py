"""What a report leads with: each section's findings, and the warnings."""

from collections.abc import Collection, Iterable, Sequence

from aurocs._base.text import printable
from aurocs._report.blocks import Block, Bullets, Notice, Paragraph
from aurocs._report.section import Section
from aurocs._report.sections import data
from aurocs._report.study import Study, could_be_probabilities


def in_order(body: Iterable[Section]) -> list[str]:
    findings = [finding for section in body for finding in section.findings]
    return [finding.text for finding in sorted(findings, key=lambda finding: finding.topic)]


def section(findings: Sequence[str], warnings: Sequence[str], skipped: Collection[str]) -> Section:
    blocks: list[Block] = []
    if findings and "findings" not in skipped:
        blocks.append(Bullets(findings))
    if warnings and "warnings" not in skipped:
        blocks.append(Notice("Warnings", warnings))
    return Section(title="Findings", blocks=blocks, content={"findings": list(findings), "warnings": list(warnings)})


def printed(study: Study, findings: Sequence[str], sizes: str) -> list[Block]:
    """What `aurocs report` says of the document that it wrote. Advice to the author goes here, and not in that."""
    lines = [*findings, sizes, data.in_brief(study)]
    settings = study.settings
    if settings.audience is not None and settings.probabilities is None and "calibration" not in settings.skip:
        candidates = [printable(score.name) for score in study.scores if could_be_probabilities(score.curve)]
        if candidates:
            lines.append(
                f"The values of {', '.join(candidates)} lie between 0 and 1. For a section on calibration, name each "
                "score that is a probability with --probability."
            )
    return [Paragraph(lines)]
