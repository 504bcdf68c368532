"""Writing a document in the format that a file's name asks for. Each writer is loaded only when it is needed."""

from pathlib import Path
from typing import TYPE_CHECKING

from aurocs._base.atomic import PathLike, replacing
from aurocs._base.errors import InputError, collecting_warnings
from aurocs._documents.blocks import Document, Grid, flattened

if TYPE_CHECKING:
    from aurocs._documents.word_template import Template

DOCUMENTS = (".html", ".htm", ".docx", ".xlsx")
_MOST_CELLS_IN_A_PAGE = 2_000_000


def save(document: Document, path: PathLike, template: "Template | None" = None) -> None:
    """The path ends in one of `DOCUMENTS`."""
    suffix = Path(path).suffix.lower()
    if suffix == ".docx":
        from aurocs._documents import word

        with collecting_warnings():  # a figure can only repeat what its results have warned of
            word.save(document, path, template)
    elif suffix == ".xlsx":
        from aurocs._documents import excel

        excel.save(document, path)
    else:
        write_text(page_of(document), path)


def page_of(document: Document) -> str:
    from aurocs._documents import html

    grids = [block for chapter in document.chapters for block in flattened(chapter.blocks) if isinstance(block, Grid)]
    if (cells := sum(len(grid.rows) * len(grid.headings) for grid in grids)) > _MOST_CELLS_IN_A_PAGE:
        raise InputError(
            f"The tables have {cells:,} cells, and a page can have {_MOST_CELLS_IN_A_PAGE:,}. Write a .csv file."
        )
    with collecting_warnings():
        return html.render(document)


def write_text(text: str, path: PathLike) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, "utf-8", "xmlcharrefreplace")
