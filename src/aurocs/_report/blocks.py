"""What a document is made of, whatever its format. All text is plain, and is never read as markup."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

from aurocs._report.cells import Cell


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
class Notice:
    """A list that must not be overlooked."""

    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table of cells."""

    caption: str
    headings: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    text_columns: int = 1  # these come first, and name the row
    widest_rows: Sequence[Sequence[Cell]] | None = None  # with these, the terminal can stream the rows

    @classmethod
    def of_columns(cls, caption: str, columns: Sequence[tuple[str, Sequence[Cell]]], text_columns: int = 1) -> Self:
        """From each column's heading and cells, which suits a table whose columns depend on the data."""
        rows = list(zip(*(cells for _, cells in columns), strict=True))
        return cls(caption, [heading for heading, _ in columns], rows, text_columns)


@dataclass(frozen=True)
class Figure:
    """It is drawn only when a format needs it, by ``draw(ax=...)``. A report is pickled, so that is no lambda."""

    caption: str
    draw: Callable[..., object]
    is_wide: bool = False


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


@dataclass(frozen=True)
class Passage:
    """Blocks that belong together. The terminal leaves a blank line between one passage and the next."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Columns:
    """Blocks that stand two abreast where there is room."""

    blocks: Sequence["Block"]


Block: TypeAlias = Heading | Paragraph | Bullets | Notice | Grid | Figure | Facts | Explorer | Passage | Columns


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
