"""One file of any format, as SQL."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class FileTable:
    name: str
    relation: str
    cells: dict[str, str]  # for each wanted column, an expression that is text unless `types` has it
    place: Callable[[int], str]  # where the relation's row with this index stands in the file
    is_empty_row: str = "false"
    types: dict[str, str] = field(default_factory=dict)
    has_nulls: bool = False  # whether the format marks missing values, so that the text NA is not one
    may_group_by_points: bool = False  # whether there is a sign that 1.234 may be a thousand and more
    check: Callable[[], None] = lambda: None  # refuses what the last full scan could not parse
    audit: Callable[[], None] = lambda: None  # warns of rows that parsing may have swallowed
    mended: Callable[[], "FileTable"] | None = None  # the same file, for when DuckDB cannot read it as it is
