"""The author's own notes, from plain text."""

import re

from aurocs._documents.blocks import Block, Bullets, Paragraph
from aurocs._present.section import Section

_BULLETS = ("- ", "* ")


def section(text: str | None) -> Section:
    return Section(title="Notes", blocks=[block for paragraph in paragraphs(text) for block in _blocks(paragraph)])


def paragraphs(text: str | None) -> list[str]:
    lines = "\n".join((text or "").splitlines())
    return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", lines) if paragraph.strip()]


def _blocks(paragraph: str) -> list[Block]:
    """A line that starts with a dash or a star opens an item of a list."""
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
