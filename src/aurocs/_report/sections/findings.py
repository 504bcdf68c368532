"""What a report leads with: each section's findings, and the warnings."""

from collections.abc import Iterable, Sequence

from aurocs._report.blocks import Block, Bullets, Notice
from aurocs._report.section import Section


def in_order(body: Iterable[Section]) -> list[str]:
    findings = [finding for section in body for finding in section.findings]
    return [finding.text for finding in sorted(findings, key=lambda finding: finding.topic)]


def section(body: Iterable[Section], warnings: Sequence[str]) -> Section:
    findings = in_order(body)
    blocks: list[Block] = [Bullets(findings)]
    if warnings:
        blocks.append(Notice("Warnings", warnings))
    return Section(title="Findings", blocks=blocks, content={"findings": findings, "warnings": list(warnings)})
