"""A document as a Word file."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

from PIL import Image

from aurocs._base import progress
from aurocs._base.atomic import PathLike
from aurocs._documents.blocks import (
    PAGE_WIDE,
    SQUARE,
    WIDE,
    Block,
    Bullets,
    Document,
    Facts,
    Figure,
    Grid,
    Heading,
    Notice,
    Paragraph,
    References,
    flattened,
)
from aurocs._documents.cells import Lamp, text_of
from aurocs._documents.word_file import Picture, WordFile, WordTable, fits_across, require_room
from aurocs._documents.word_template import Template

_DOTS_PER_INCH = 300
_POINTS_PER_INCH = 72
_MOST_COLUMNS = 16  # on a page that is turned
_SCALE = 0.76  # a figure is drawn larger than it is shown, so that its text is a little smaller than a table's
_WIDEST_TEXT = 500  # in points. On a wider page, figures keep their size
_HEIGHT_SHARE = 0.8  # of the height that a figure of a usual size has on a screen
_LONE_WIDTH_SHARE = 0.85  # of the text's width, which leaves room for a legend beside a square plot
_PAGE_SHARE = 0.88  # of the text's height, which leaves room for the caption
_SLACK = 2  # points, so that rounding never pushes a picture to the next line


def save(document: Document, path: PathLike, template: Template | None = None) -> None:
    blocks = [block for chapter in document.chapters for block in flattened(chapter.blocks)]
    grids = [block for block in blocks if isinstance(block, Grid)]
    for grid in grids:
        require_room(len(grid.rows), len(grid.headings))
    if document.is_bare and template is None:  # only our own page can be turned for a wide table
        parts = [part for grid in grids for part in grid.split(lambda each: len(each.headings) <= _MOST_COLUMNS)]
        tables = [_table(part) for part in parts]
        file = WordFile(document.title, document.author, is_landscape=not all(map(fits_across, tables)))
        _write_byline(file, document)
        for table in tables:
            file.table(table)
        _write_all(file, [block for block in blocks if not isinstance(block, Grid)])
    elif document.is_bare:
        file = WordFile(document.title, document.author, template)
        _write_byline(file, document)
        _write_all(file, blocks)
    else:
        file = WordFile(document.title, document.author, template)
        file.paragraph(document.title, "Title")
        file.paragraph(document.subtitle, "Subtitle")
        _write_byline(file, document)
        for chapter in progress.through("Writing the Word document", document.chapters):
            if not chapter.is_interactive:
                file.paragraph(chapter.title, "Heading 1")
                _write_all(file, list(flattened(chapter.blocks)))
    file.save(path)


def _write_byline(file: WordFile, document: Document) -> None:
    file.paragraph(document.author or "", "Author")
    file.paragraph(document.date or "", "Date")


def _write_all(file: WordFile, blocks: Sequence[Block]) -> None:
    if len(blocks) > 1 and isinstance(opening := blocks[0], Paragraph) and isinstance(blocks[1], Heading | Grid):
        # An introduction is not left behind at the foot of a page.
        for passage in opening.passages:
            file.paragraph(passage, keep_with_next=True)
        blocks = blocks[1:]
    for each in _with_figures_paired(blocks):
        if isinstance(each, list):
            _write_figures(file, each)
        else:
            _write(file, each)


def _with_figures_paired(blocks: Sequence[Block]) -> list[Block | list[Figure]]:
    """Small figures go two abreast. One that is left over waits for the chapter's next, unless a heading needs it."""
    rows: list[Block | list[Figure]] = []
    for block in blocks:
        last = rows[-1] if rows else None
        if not isinstance(block, Figure):
            rows.append(block)
        elif _is_small(block) and isinstance(last, list) and _has_room(last):
            last.append(block)
        else:
            rows.append([block])
    lone = [(place, row) for place, row in enumerate(rows) if isinstance(row, list) and _has_room(row)]
    while len(lone) > 1:
        (place, first), (_, second) = lone.pop(0), lone[0]
        is_all_under_a_heading = isinstance(rows[place - 1], Heading) and isinstance(rows[place + 1], Heading)
        if not is_all_under_a_heading:
            second.insert(0, first.pop())
            del lone[0]
    return [row for row in rows if row != []]


def _is_small(figure: Figure) -> bool:
    return figure.size[0] <= SQUARE[0]


def _has_room(row: Sequence[Figure]) -> bool:
    return len(row) == 1 and _is_small(row[0])


def _write(file: WordFile, block: Block) -> None:
    match block:
        case Heading():
            file.paragraph(block.text, "Heading 2")
        case Paragraph():
            for passage in block.passages:
                file.paragraph(passage)
        case Bullets():
            for item in block.items:
                file.paragraph(item, "List Bullet")
        case References():
            for item in block.items:
                file.paragraph(item, "Bibliography")
        case Notice():
            file.paragraph(block.title, "Heading 2")
            _write(file, Bullets(block.items))
        case Facts():
            for fact in block.facts:
                file.paragraph(fact.text, "Code" if fact.is_code else "Fact", lead=f"{fact.term}: ")
        case Grid():
            for part in block.split(lambda each: fits_across(_table(each), file.width)):
                file.table(_table(part))
        case _:
            raise TypeError(f"Word cannot show a {type(block).__name__}.")


def _table(grid: Grid) -> WordTable:
    rows = list(grid.rows)
    fills = {
        (place, column): cell.fill
        for place, row in enumerate(rows)
        for column, cell in enumerate(row)
        if isinstance(cell, Lamp)
    }
    texts = [[text_of(cell) for cell in row] for row in rows]
    return WordTable(grid.headings, texts, grid.full_caption or None, grid.text_columns, grid.notes, fills)


def _write_figures(file: WordFile, figures: Sequence[Figure]) -> None:
    """One, or two abreast and of one shape: Word stands pictures on a line, so a shorter plot would start lower."""
    room = file.width / len(figures) - _SLACK
    width = min(room, _WIDEST_TEXT / len(figures))
    if len(figures) == 1 and not figures[0].is_page_wide:
        width *= _LONE_WIDTH_SHARE
    images = [_image(figure, width) for figure in figures]
    size = max(image.width for image in images), max(image.height for image in images)
    # One that has grown for its names takes more of the page, and then shrinks.
    shown = min(
        size[0] * _POINTS_PER_INCH * _SCALE / _DOTS_PER_INCH, room, _PAGE_SHARE * file.height * size[0] / size[1]
    )
    pictures = []
    for figure, image in zip(figures, images, strict=True):
        padded = Image.new("RGB", size, "white")
        padded.paste(image)
        png = BytesIO()
        padded.save(png, "png", dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH), compress_level=3)
        pictures.append(Picture(png.getvalue(), shown, figure.full_caption))
    file.pictures(pictures, _caption(figures))


def _caption(figures: Sequence[Figure]) -> str:
    if len(figures) == 1:
        return figures[0].full_caption
    left, right = figures
    if left.subject == right.subject:
        return replace(left, caption=f"(Left) {left.caption} (Right) {right.caption}").full_caption
    if left.caption == right.caption and left.subject and right.subject:
        return f"{left.subject} (left) and {right.subject} (right). {left.caption}"
    return f"(Left) {left.full_caption} (Right) {right.full_caption}"


def _image(figure: Figure, points: float) -> Image.Image:
    needs_its_height = figure.size not in (SQUARE, WIDE, PAGE_WIDE)
    size = points / _POINTS_PER_INCH / _SCALE, figure.size[1] * (1 if needs_its_height else _HEIGHT_SHARE)
    drawing = replace(figure, size=size).drawn().get_figure(root=True)
    assert drawing is not None
    uncompressed = BytesIO()
    drawing.savefig(uncompressed, format="png", dpi=_DOTS_PER_INCH, pil_kwargs={"compress_level": 0})
    return Image.open(uncompressed)
