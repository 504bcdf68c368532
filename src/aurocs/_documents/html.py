"""A document as one page that needs nothing else, or as a part of the app's page."""

import math
import re
import warnings
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from aurocs._base import progress
from aurocs._base.text import capital, printable
from aurocs._documents.blocks import Block, Chapter, Document, Explorer, Figure, Grid, flattened
from aurocs._documents.cells import Lamp, text_of
from aurocs._documents.fitting import around_unbreakable, has_long_word, least_width, words_of

_COLUMN_GAP = 0.8  # in ems, as in the style sheet
_WIDEST_TABLE = 56
_SMALLEST_TEXT = 8  # in pixels, in a figure
_PHONE_PIXELS = 330  # between the margins of a screen of 360
_PHONE_INCHES = 3.9  # a figure of this width has text that is large enough there
_COLUMN_PIXELS = 480  # the most that a small figure gets
_TEXT_SIZE = re.compile(r'<text style="[^"]*?([\d.]+)px')
_VIEW_WIDTH = re.compile(r'viewBox="0 0 ([\d.]+)')


class Drawing(NamedTuple):
    svg: Markup
    least_width: int  # the pixels under which its text would be too small, or 0 if even a phone has room
    is_page_wide: bool  # whether it needs more than a column for that


class Fragment(NamedTuple):
    """Chapters for a page that has `report.css` and `explorer.js`, and allows no style or script within its markup."""

    markup: str  # with an empty, numbered place for each figure, so that it can be shown before they are drawn
    style: str
    explorer: dict[str, Any] | None
    figures: list[Figure]


def render(document: Document) -> str:
    page = _Page(document)
    numbered = progress.through("Drawing the figures", enumerate(page.figures))
    drawn = {id(figure): drawings(figure, number) for number, figure in numbered}
    return page.render(
        "report.html",
        drawings_of=lambda figure: drawn[id(figure)],
        figure_widths=sorted({each[0].least_width for each in drawn.values()} - {0}),
        data_of=_explorer_data,
        asset=lambda name: Markup(asset(name)),
    )


def fragment(document: Document) -> Fragment:
    page = _Page(document)
    numbers = {id(figure): number for number, figure in enumerate(page.figures)}
    return Fragment(
        page.render("chapters.html", drawings_of=None, number_of=lambda figure: numbers[id(figure)]),
        page.render("fitted.css", figure_widths=()),
        next(map(_explorer_data, page.explorers), None),
        page.figures,
    )


class _Page:
    def __init__(self, document: Document) -> None:
        self._document = replace(document, chapters=[_with_tables_split(chapter) for chapter in document.chapters])
        blocks = [block for chapter in self._document.chapters for block in flattened(chapter.blocks)]
        self.figures = [block for block in blocks if isinstance(block, Figure)]
        self.explorers = [block for block in blocks if isinstance(block, Explorer)]
        self._widths = {id(block): _width_of(block) for block in blocks if isinstance(block, Grid)}

    def render(self, template: str, **values: object) -> str:
        return (
            _templates()
            .get_template(template)
            .render(
                document=self._document,
                explorers=self.explorers,
                table_widths=sorted(set(self._widths.values())),
                width_of=lambda grid: self._widths[id(grid)],
                **values,
            )
        )


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["capital"] = capital
    environment.globals.update(
        kind_of=lambda block: type(block).__name__,
        text_of=text_of,
        words_of=words_of,
        has_long_word=has_long_word,
        around_unbreakable=around_unbreakable,
        lamps=[Lamp("green"), Lamp("amber"), Lamp("red")],
    )
    return environment


def _with_tables_split(chapter: Chapter) -> Chapter:
    blocks: list[Block] = []
    for block in chapter.blocks:
        blocks += block.split(lambda part: _width_of(part) <= _WIDEST_TABLE) if isinstance(block, Grid) else [block]
    return replace(chapter, blocks=blocks)


def _width_of(grid: Grid) -> int:
    """The ems that a table needs. In less room, the page stacks its rows."""
    rows = [[printable(text_of(cell)) for cell in row] for row in grid.rows]
    width = least_width([printable(heading) for heading in grid.headings], rows)
    return math.ceil(width + _COLUMN_GAP * (len(grid.headings) - 1))


def drawings(figure: Figure, number: int) -> list[Drawing]:
    """The figure, and the same for a phone if it would be illegible there. Either scrolls before it gets too small."""
    usual = _measured(_svg(figure, f"figure {number}"))
    if not usual.least_width:
        return [usual]
    narrow = replace(figure, size=(_PHONE_INCHES, figure.size[1]))
    return [usual, _measured(_svg(narrow, f"narrow figure {number}"))]


def _measured(svg: Markup) -> Drawing:
    sizes, view = _TEXT_SIZE.findall(svg), _VIEW_WIDTH.search(svg)
    pixels = math.ceil(_SMALLEST_TEXT * float(view[1]) / min(map(float, sizes))) if sizes and view else 0
    return Drawing(svg, pixels if pixels > _PHONE_PIXELS else 0, pixels > _COLUMN_PIXELS)


def _svg(figure: Figure, salt: str) -> Markup:
    from aurocs._draw import canvas  # late, so that the app's server never loads matplotlib

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, in fonts of its own
        return Markup(canvas.as_svg(figure.drawn(), salt))


def _explorer_data(explorer: Explorer) -> dict[str, Any]:
    return {
        "models": [make() for make in explorer.curves],
        "hasShares": explorer.has_shares,
        "prevalence": explorer.prevalence,
        "costs": explorer.costs,
    }


def asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")
