"""What a document is made of, whatever its format. All text is plain, and is never read as markup."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self, TypeAlias

from aurocs._documents.cells import Cell, is_blank

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The sizes of figures, in inches. The first two stand two abreast.
SQUARE = (4.4, 4.4)
WIDE = (4.4, 3.7)
PAGE_WIDE = (8.8, 4.0)

GridColumn: TypeAlias = tuple[str, Sequence[Cell]]  # a heading and its cells


@dataclass(frozen=True)
class Heading:
    """A heading within a chapter."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """A page runs the sentences together, and the terminal gives each a line."""

    sentences: Sequence[str]

    @property
    def passages(self) -> list[str]:
        """The sentences run together. A line with no full stop ends a passage, so that two numbers never meet."""
        passages: list[str] = []
        for sentence in self.sentences:
            if passages and passages[-1].endswith("."):
                passages[-1] += f" {sentence}"
            else:
                passages.append(sentence)
        return passages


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
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1  # these come first, and name the row
    widest_rows: Sequence[Sequence[Cell]] | None = None  # with these, the terminal can stream the rows
    notes: Sequence[str] = ()  # under the table
    short_name: str | None = None  # for a sheet's tab, where the caption is long
    parts: Sequence[Sequence[int]] = ()  # the columns of each of the tables that it becomes where it is too wide

    @classmethod
    def of_columns(
        cls,
        caption: str,
        columns: Sequence[GridColumn],
        text_columns: int = 1,
        *,
        notes: Sequence[str] = (),
        short_name: str | None = None,
        parts: Sequence[Sequence[int]] = (),
    ) -> Self:
        """From each column's heading and cells, which suits a table whose columns depend on the data."""
        rows = list(zip(*(cells for _, cells in columns), strict=True))
        headings = [heading for heading, _ in columns]
        return cls(caption, headings, rows, text_columns, notes=notes, short_name=short_name, parts=parts)

    def split(self, fits: Callable[["Grid"], bool]) -> list["Grid"]:
        """As few tables as fit, each with the columns that name the rows."""
        if not self.parts or fits(self):
            return [self]
        merged = [set(self.parts[-1])]
        for part in reversed(self.parts[:-1]):
            if fits(self._with_columns(merged[0].union(part))):
                merged[0].update(part)
            else:
                merged.insert(0, set(part))
        return [
            replace(
                self._with_columns(columns),
                caption=f"{self.caption} (part {number} of {len(merged)})",
                notes=self.notes if number == len(merged) else (),
            )
            for number, columns in enumerate(merged, 1)
        ]

    def _with_columns(self, columns: Iterable[int]) -> "Grid":
        own = sorted(columns)
        kept = [*range(self.text_columns), *own]
        rows = [[row[column] for column in kept] for row in self.rows if not all(is_blank(row[each]) for each in own)]
        return replace(self, headings=[self.headings[column] for column in kept], rows=rows, parts=())


@dataclass(frozen=True)
class Figure(_Captioned):
    """It is drawn only when a format needs it, by ``draw(ax=...)``."""

    draw: Callable[..., object]
    size: tuple[float, float] = SQUARE
    x_label: str | None = None  # in place of the plot's own
    y_label: str | None = None

    @property
    def is_page_wide(self) -> bool:
        return self.size[0] > 1.5 * SQUARE[0]

    def drawn(self) -> "Axes":
        from aurocs._draw import canvas  # late, so that a terminal never loads matplotlib

        ax = canvas.offscreen(self.size)
        self.draw(ax=ax)
        if self.x_label is not None:
            ax.set_xlabel(canvas.literal(self.x_label, 60))
        if self.y_label is not None:
            ax.set_ylabel(canvas.literal(self.y_label, 60))
        return ax


@dataclass(frozen=True)
class Fact:
    term: str
    text: str
    is_code: bool = False


@dataclass(frozen=True)
class Facts:
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Explorer:
    """Controls that move the threshold. Only the page has them, so the curves are made on demand."""

    curves: Sequence[Callable[[], Mapping[str, object]]]  # each gives what the page's script reads
    prevalence: float | None
    costs: tuple[float, float]
    words: Mapping[str, object]
    has_shares: bool = False  # whether its cells are estimated shares, and no counts


@dataclass(frozen=True)
class Passage:
    """Blocks that belong together. In `Columns`, they stand one above the other."""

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
    is_bare: bool = False  # a table to paste into a paper, whose caption is all the title that it needs
    author: str | None = None
    date: str | None = None
