"""A document as the app shows it: the answer first, and no table longer than a person will scroll through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from aurocs._documents.blocks import Block, Bullets, Columns, Document, Figure, Grid, Notice, Passage, flattened

_MOST_ROWS = 100


def on_screen(document: Document) -> Document:
    """A report opens with its findings beside its ROC curve, and then its AUCs, whatever order its file has."""
    chapters = {chapter.name: chapter for chapter in document.chapters}
    curves = flattened(chapters["curves"].blocks if {"findings", "curves"} <= chapters.keys() else ())
    lead = next((block for block in curves if isinstance(block, Figure)), None)
    shown = [replace(chapter, blocks=list(_shown(chapter.blocks, lead))) for chapter in document.chapters]
    if lead is not None:
        shown.sort(key=lambda chapter: (chapter.name != "findings", chapter.name != "ranking"))
        findings = list(takewhile(lambda block: isinstance(block, Bullets), shown[0].blocks))
        shown[0] = replace(shown[0], blocks=[Columns([lead, Passage(findings)]), *shown[0].blocks[len(findings) :]])
    return replace(document, chapters=[chapter for chapter in shown if chapter.blocks])


def _shown(blocks: Sequence[Block], moved: Figure | None) -> Iterator[Block]:
    """Without the warnings, which the app gives above the document, together with their advice."""
    for block in blocks:
        if isinstance(block, Passage | Columns):
            if inner := list(_shown(block.blocks, moved)):
                yield replace(block, blocks=inner)
        elif isinstance(block, Grid) and len(block.rows) > _MOST_ROWS:
            note = f"These are the first {_MOST_ROWS} of {len(block.rows):,} rows. The downloads have them all."
            yield replace(block, rows=list(islice(block.rows, _MOST_ROWS)), notes=[*block.notes, note])
        elif block is not moved and not isinstance(block, Notice):
            yield block
