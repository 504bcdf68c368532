"""One file of any format, as SQL."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Part:
    name: str
    relation: str
    cells: dict[str, str]  # for each wanted column, an expression that is text unless `types` has it
    place: Callable[[int], str]  # where the relation's row with this index stands in the file
    is_empty_row: str = "false"
    types: dict[str, str] = field(default_factory=dict)
    has_nulls: bool = False  # whether the format marks missing values, so that the text NA is not one
    has_semicolons: bool = False  # a sign that a point may separate thousands
    check: Callable[[], None] = lambda: None  # refuses what the last full scan could not parse
    mended: Callable[[], "Part"] | None = None  # the same file, for when DuckDB cannot read it as it is
