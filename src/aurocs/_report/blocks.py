"""What a document is made of, whatever its format. All text is plain, and is never read as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from aurocs._report.cells import Cell
from aurocs._report.words import Words

# The sizes of figures, in inches. The first two stand two abreast.
SQUARE = (4.4, 4.4)
WIDE = (4.4, 3.7)
PAGE_WIDE = (8.8, 4.0)


@dataclass(frozen=True)
class Heading:
    """A heading within a chapter."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """A page runs the sentences together, and the terminal gives each a line."""

    sentences: Sequence[str]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class References:
    items: Sequence[str]


@dataclass(frozen=True)
class Notice:
    """A list that must not be overlooked."""

    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class _Captioned:
    caption: str
    subject: str | None = field(default=None, kw_only=True)  # the score that it is about, where there are several

    @property
    def full_caption(self) -> str:
        """One that can be understood away from the heading above it."""
        return self.caption if self.subject is None else f"{self.subject}. {self.caption}"


@dataclass(frozen=True)
class Grid(_Captioned):
    """A table of cells."""

    headings: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    text_columns: int = 1  # these come first, and name the row
    widest_rows: Sequence[Sequence[Cell]] | None = None  # with these, the terminal can stream the rows
    notes: Sequence[str] = ()  # under the table
    short_name: str | None = None  # for a sheet's tab, where the caption is long

    @classmethod
    def of_columns(
        cls,
        caption: str,
        columns: Sequence[tuple[str, Sequence[Cell]]],
        text_columns: int = 1,
        *,
        notes: Sequence[str] = (),
        short_name: str | None = None,
    ) -> Self:
        """From each column's heading and cells, which suits a table whose columns depend on the data."""
        rows = list(zip(*(cells for _, cells in columns), strict=True))
        return cls(caption, [heading for heading, _ in columns], rows, text_columns, notes=notes, short_name=short_name)


@dataclass(frozen=True)
class Figure(_Captioned):
    """It is drawn only when a format needs it, by ``draw(ax=...)``. A report is pickled, so that is no lambda."""

    draw: Callable[..., object]
    size: tuple[float, float] = SQUARE
    x_label: str | None = None  # in place of the plot's own
    y_label: str | None = None

    @property
    def is_page_wide(self) -> bool:
        return self.size[0] > 1.5 * SQUARE[0]


@dataclass(frozen=True)
class Fact:
    term: str
    text: str
    is_code: bool = False


@dataclass(frozen=True)
class Facts:
    facts: Sequence[Fact]


@dataclass(frozen=True)
class ExplorerCurve:
    """The points that the explorer stops at, from strict to lenient."""

    name: str
    rules: Sequence[str]
    tp: Sequence[float]
    fp: Sequence[float]
    start: int
    is_complete: bool


@dataclass(frozen=True)
class Explorer:
    """Controls that move the threshold. Only the page has them, so the curves are made on demand."""

    curves: Sequence[Callable[[], ExplorerCurve]]
    prevalence: float | None
    costs: tuple[float, float]
    words: Words


@dataclass(frozen=True)
class Passage:
    """Blocks that belong together. The terminal leaves a blank line between one passage and the next."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Columns:
    """Blocks that stand two abreast where there is room."""

    blocks: Sequence["Block"]


Block: TypeAlias = (
    Heading | Paragraph | Bullets | References | Notice | Grid | Figure | Facts | Explorer | Passage | Columns
)


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """In reading order, with those that only arrange others opened up."""
    for block in blocks:
        if isinstance(block, Passage | Columns):
            yield from flattened(block.blocks)
        else:
            yield block


def about(subject: str, block: Block) -> Block:
    """The block, with each table and figure in it marked as being about this subject."""
    if isinstance(block, Passage | Columns):
        return replace(block, blocks=[about(subject, each) for each in block.blocks])
    if isinstance(block, Grid | Figure):
        return replace(block, subject=subject)
    return block


@dataclass(frozen=True)
class Chapter:
    name: str
    title: str
    blocks: Sequence[Block]

    @property
    def is_interactive(self) -> bool:
        return any(isinstance(block, Explorer) for block in self.blocks)


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    chapters: Sequence[Chapter]
