"""Writing a document in the format that a file's name asks for. Each renderer is loaded only when it is needed."""

from pathlib import Path
from typing import TYPE_CHECKING

from aurocs._base.atomic import PathLike, replacing, require_writable
from aurocs._base.errors import collecting_warnings

if TYPE_CHECKING:
    from aurocs._report.blocks import Document

DOCUMENT_SUFFIXES = (".html", ".htm", ".docx", ".xlsx")


def save(document: "Document", path: PathLike) -> None:
    """The path ends in one of `DOCUMENT_SUFFIXES`."""
    require_writable(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".docx":
        from aurocs._report.renderers import word

        with collecting_warnings():  # a figure can only repeat what its results have warned of
            word.save(document, path)
    elif suffix == ".xlsx":
        from aurocs._report.renderers import excel

        excel.save(document, path)
    else:
        write_text(page_of(document), path)


def page_of(document: "Document") -> str:
    from aurocs._report.renderers import html

    with collecting_warnings():
        return html.render(document)


def write_text(text: str, path: PathLike) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, "utf-8", "xmlcharrefreplace")
