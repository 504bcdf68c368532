"""The author's own paragraphs."""

import re

from aurocs._report.blocks import Block, Bullets, Paragraph
from aurocs._report.section import Section
from aurocs._report.study import Study

_BULLETS = ("- ", "* ")


def section(study: Study) -> Section:
    if study.settings.notes is None:
        return Section()
    text = "\n".join(study.settings.notes.splitlines())
    paragraphs = [paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]
    blocks = [block for paragraph in paragraphs for block in _blocks(paragraph)]
    return Section(title="Notes", blocks=blocks, content={"notes": paragraphs})


def _blocks(paragraph: str) -> list[Block]:
    """A line that starts with a dash or a star opens an item of a list. Any other goes on from the line before."""
    opening: list[str] = []
    items: list[str] = []
    for line in paragraph.splitlines():
        words = " ".join(line.split())
        if words.startswith(_BULLETS):
            items.append(words[2:])
        elif items:
            items[-1] += f" {words}"
        else:
            opening.append(words)
    blocks: list[Block] = []
    if opening:
        blocks.append(Paragraph([" ".join(opening)]))
    if items:
        blocks.append(Bullets(items))
    return blocks
