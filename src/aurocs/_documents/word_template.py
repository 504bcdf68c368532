"""The user's own Word file, cut down to its look: its styles, its page, and its headers and footers."""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml.exceptions import XmlchemyError
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.section import Section
from docx.shared import Mm

from aurocs._base.atomic import PathLike, expanded
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import file_name
from aurocs._documents.archive import packed
from aurocs._documents.word_styles import style_ids

A4 = Mm(210), Mm(297)
MARGIN = Mm(20)

_MOST_BYTES = 20_000_000  # of the file, and of all that it unpacks to
_MOST_MEMBERS = 2000
_LEAST_TEXT = Mm(100)  # across the page, and down it
_CONTENT_TYPES = "[Content_Types].xml"
_DOTX = b"application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml"
# What zipfile, lxml and python-docx raise on a file that is not what it claims to be.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OpcError, SyntaxError, LookupError, ValueError, TypeError,
    AttributeError, XmlchemyError,
)  # fmt: skip

# Only what is listed is kept, so that nothing unforeseen is passed on.
_PARTS = (RELATIONSHIP_TYPE.STYLES, RELATIONSHIP_TYPE.NUMBERING, RELATIONSHIP_TYPE.THEME, RELATIONSHIP_TYPE.FONT_TABLE)
_MEDIA = ("image", "hdphoto", "font")  # the endings of the types of part that those may link to
_SETTINGS = (
    "mirrorMargins", "gutterAtTop", "defaultTabStop", "autoHyphenation", "hyphenationZone", "evenAndOddHeaders",
    "characterSpacingControl", "compat", "themeFontLang", "clrSchemeMapping", "embedTrueTypeFonts",
)  # fmt: skip
_PAGE = ("pgSz", "pgMar", "pgBorders", "lnNumType", "pgNumType", "titlePg", "bidi", "rtlGutter", "docGrid")
_REVISIONS = ".//w:ins | .//w:del | .//w:moveFrom | .//w:moveTo | .//*[@w:author] | .//w:commentReference"
_NEEDS_WHAT_IS_DROPPED = re.compile(r"\s*(DOCPROPERTY|DOCVARIABLE|REF)\b", re.IGNORECASE)


class _UnusableError(Exception):
    """Its text follows the file's name, and says what is wrong and what to do."""


@dataclass(frozen=True)
class Template:
    path: Path
    content: bytes = field(repr=False)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        if not isinstance(path, str | os.PathLike):
            raise InputError(Option("template"), f" is {path!r}. Give the path of a .docx or .dotx file.")
        try:
            if not expanded(path).is_file():
                raise _UnusableError("which is no file. Give the path of a .docx or .dotx file")
            with expanded(path).open("rb") as file:
                template = cls(expanded(path), file.read(_MOST_BYTES + 1))
            template.emptied()
        except _UnusableError as fault:
            raise InputError(Option("template"), f" is {str(path)!r}, {fault}.") from None
        return template

    @property
    def name(self) -> str:
        return file_name(self.path.name)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def emptied(self) -> Document:
        """A new document with its look."""
        try:
            document = emptied(docx.Document(BytesIO(packed(_members(self.content)))))
            style_ids(document)  # so that a fault in its styles shows now
            if min(text_size(document.sections[0])) < _LEAST_TEXT.pt:
                raise _UnusableError(
                    f"whose page leaves under {_LEAST_TEXT.mm:.0f} mm for text. Make its margins smaller"
                )
        except _DAMAGE:
            raise _UnusableError(
                "which is no Word file, or is damaged. Open it in Word, and save it as a Word Document (.docx) with no "
                "password"
            ) from None
        return document


def _members(content: bytes) -> dict[str, bytes]:
    too_large = _UnusableError(f"which holds over {_MOST_BYTES // 10**6} MB. Delete its text and any large pictures")
    if len(content) > _MOST_BYTES:
        raise too_large
    with zipfile.ZipFile(BytesIO(content)) as archive:
        entries = archive.infolist()
        if len(entries) > _MOST_MEMBERS or sum(entry.file_size for entry in entries) > _MOST_BYTES:
            raise too_large
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise ValueError("Word packs its files in no other way")
        # No further than its stated size, which may be false.
        members = {entry.filename: archive.open(entry).read(entry.file_size) for entry in entries}
    if re.search(b"macroEnabled|vbaProject", members[_CONTENT_TYPES]):
        raise _UnusableError("which may hold macros. Save it as a Word Document (.docx), which drops them")
    members[_CONTENT_TYPES] = members[_CONTENT_TYPES].replace(_DOTX, CONTENT_TYPE.WML_DOCUMENT_MAIN.encode())
    return members


def emptied(document: Document) -> Document:
    """Without its text, comments, notes, properties, variables and history. Its last section gives the page."""
    body, main = document.element.body, document.part
    references = {
        (reference.tag, reference.get(qn("w:type"))): reference  # a section inherits those that it does not name
        for reference in body.xpath(
            "(.//w:pPr/w:sectPr | ./w:sectPr)/*[self::w:headerReference or self::w:footerReference]"
        )
    }
    page = body.get_or_add_sectPr()
    page[:] = [*references.values(), *_only(page, _PAGE)]
    page.attrib.clear()
    body[:] = [page]
    document.element[:] = [body]
    _complete_page(document.sections[0])
    settings = document.settings.element
    settings[:] = _only(settings, _SETTINGS)

    used = {reference.get(qn("r:id")) for reference in references.values()}
    for key in used:
        _check_header_or_footer(main.related_parts[key].element)
    for key, link in list(main.rels.items()):
        if link.reltype == RELATIONSHIP_TYPE.SETTINGS:
            link.target_part.rels.clear()
        elif key in used or link.reltype in _PARTS:
            _check_part(link.target_part)
        else:
            del main.rels[key]
    for key, link in list(main.package.rels.items()):
        if link.reltype != RELATIONSHIP_TYPE.OFFICE_DOCUMENT:
            del main.package.rels[key]
    return document


def _only(parent: BaseOxmlElement, names: Collection[str]) -> list[Any]:
    tags = {qn(f"w:{name}") for name in names}
    return [child for child in parent if child.tag in tags]


def _complete_page(section: Section) -> None:
    if not (section.page_width and section.page_height):
        section.page_width, section.page_height = A4
    for side in ("left_margin", "right_margin", "top_margin", "bottom_margin"):
        if getattr(section, side) is None:
            setattr(section, side, MARGIN)


def text_size(section: Section) -> tuple[float, float]:
    """The width and the height of the page within its margins, in points."""

    def points(*lengths: Any) -> float:
        return sum(abs(length.pt) for length in lengths if length)  # a margin that text may overlap is negative

    return (
        points(section.page_width) - points(section.left_margin, section.right_margin, section.gutter),
        points(section.page_height) - points(section.top_margin, section.bottom_margin),
    )


def _check_header_or_footer(root: BaseOxmlElement) -> None:
    if root.xpath(_REVISIONS):
        raise _UnusableError("whose header or footer has tracked changes or comments. Accept or delete them")
    # These keep the text that they show, where Word would put an error in place of a property that is gone.
    for start, instruction in _fields(root):
        if _NEEDS_WHAT_IS_DROPPED.match(instruction):
            start.set(qn("w:fldLock"), "true")
    for binding in root.xpath(".//w:dataBinding[not(contains(@w:xpath, 'coreProperties'))]"):
        binding.getparent().remove(binding)


def _fields(root: BaseOxmlElement) -> Iterator[tuple[Any, str]]:
    """The element that starts each, with how its instruction starts."""
    start = None
    for element in root.xpath(".//w:fldSimple | .//w:fldChar[@w:fldCharType='begin'] | .//w:instrText"):
        if element.tag == qn("w:fldSimple"):
            yield element, element.get(qn("w:instr"), "")
        elif element.tag == qn("w:fldChar"):
            start = element
        elif start is not None:
            yield start, element.text or ""


def _check_part(part: Any) -> None:
    root = part.element if hasattr(part, "element") else parse_xml(part.blob)
    if root.getroottree().docinfo.doctype:
        raise ValueError("Word opens no file with a document type")
    for change in list(root.iter(qn("w:pPrChange"), qn("w:rPrChange"))):  # of a style, and they name their author
        change.getparent().remove(change)
    for link in part.rels.values():
        is_media = not link.is_external and link.reltype.endswith(_MEDIA) and not link.target_part.rels
        if not (is_media or (link.is_external and link.reltype == RELATIONSHIP_TYPE.HYPERLINK)):
            raise _UnusableError(
                "whose header or footer holds a chart, an embedded object or a link to a file. Use a picture instead"
            )
