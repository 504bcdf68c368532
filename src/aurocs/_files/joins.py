"""Two sources as one table, whose rows are matched by an id. A row with no partner stays, with its gaps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message
from aurocs._base.text import listing, plural
from aurocs._files import ids
from aurocs._files.cells.missing import MissingValues
from aurocs._files.engine import Engine
from aurocs._files.file_table import NO_CELL, Cell, FileTable, KeptRows, OuterRows
from aurocs._files.header import Header
from aurocs._files.request import Request
from aurocs._files.roles import AskEach
from aurocs._files.sql import trimmed
from aurocs._inputs.sources import JoinCounts

_EXPRESSIONS = ("sql", "is_stored_number", "local_time")  # the fields of a `Cell` that are SQL


class JoinSide(NamedTuple):
    """One source's files, as a table of their `id` and their used columns."""

    name: str
    table: str
    header: Header
    cells: dict[int, Cell]  # by the column's place in the header
    columns: Sequence[str]  # of the table, which the cells read
    edges: OuterRows | None


def stack(ask_each: AskEach, request: Request, missing: MissingValues, as_number: bool) -> JoinSide:
    """`as_number` says that the ids of both sides are stored as whole numbers."""
    id_name = request.id
    assert id_name is not None
    files = ask_each(lambda rows: rows)
    header, engine = files[0].header, files[0].engine
    table = engine.new_name()
    used = header.wanted_by(request)
    places = [place for place in used if place not in header.places(id_name) and header.names[place].strip()]
    by_file = ask_each(lambda rows: [rows.cell(header.names[place].strip()) for place in places])

    cells: dict[int, Cell] = {}
    selected: list[dict[str, str]] = [{} for _ in files]
    for index, place in enumerate(places):
        alike = _in_one_type([each[index] for each in by_file], header.names[place], [f.table.name for f in files])
        columns = {field: f"{table}_{place}_{field}" for field in _expressions(alike[0])}
        cells[place] = _with(alike[0], columns)
        for own, cell in zip(selected, alike, strict=True):
            own |= {columns[field]: sql for field, sql in _expressions(cell).items()}

    pending = iter(selected)

    def add(rows: KeptRows) -> None:
        own = {"id": ids.id_of(rows.cell(id_name), missing, as_number), **next(pending)}
        query = f"SELECT {', '.join(f'{sql} AS {name}' for name, sql in own.items())} FROM {rows.filled.sql}"
        engine.rows(f"CREATE TABLE {table} AS {query}" if rows is files[0] else f"INSERT INTO {table} {query}")
        rows.table.check()

    ask_each(add)
    name = ids.source_name([rows.table.name for rows in files])
    return JoinSide(name, table, header, cells, list(selected[0]), files[0].table.edges)


def _expressions(cell: Cell) -> dict[str, str]:
    return {field: sql for field in _EXPRESSIONS if (sql := getattr(cell, field)) is not None}


def _with(cell: Cell, expressions: dict[str, Any]) -> Cell:
    return cell._replace(**expressions)


def _in_one_type(cells: Sequence[Cell], name: str, files: Sequence[str]) -> list[Cell]:
    """Cells that differ only in their SQL. Where their types differ, they become text, which holds them all."""
    kinds = [_with(cell, dict.fromkeys(_expressions(cell), "")) for cell in cells]
    if all(kind == kinds[0] for kind in kinds):
        return list(cells)
    for cell, file in zip(cells, files, strict=True):
        if cell.value_labels != cells[0].value_labels:
            raise InputError(
                f"The column {name!r} has other value labels in {file} than in {files[0]}. Give it the same in both."
            )
    model = next((cell for cell in cells if cell.time_type), cells[0])
    has_zones = any(cell.local_time for cell in cells)
    return [
        model._replace(
            sql=cell.text,
            number_type=None,
            is_stored_number="true" if cell.number_type else cell.is_stored_number or "false",
            may_group_by_points=any(each.may_group_by_points for each in cells),
            local_time=(cell.local_time or cell.text) if has_zones else None,
            is_categorical=any(each.is_categorical for each in cells),
            is_stored_text=any(each.is_stored_text for each in cells),
        )
        for cell in cells
    ]


class Join:
    """The rows come in the order of the first source, and then those that only the second has.

    Attributes
    ----------
    table : FileTable
        Its relation also has `id`, `in_first` and `in_second`.
    """

    def __init__(self, first: JoinSide, second: JoinSide, id_name: str, as_number: bool, engine: Engine) -> None:
        self._first, self._second = first, second
        self._id_name = id_name
        self._engine = engine
        self._repeating = [side for side in (first, second) if ids.may_repeat(side.table, engine)]
        if len(self._repeating) == 2:
            self._refuse_repeats_in_both()

        self._relation = engine.new_name()
        columns = ["coalesce(a.id, b.id) AS id", "a.rowid IS NOT NULL AS in_first", "b.rowid IS NOT NULL AS in_second"]
        # Unless an id repeats, one key settles the order, and that sorts faster.
        order = f"coalesce(a.rowid, b.rowid + {2**62})" + (", b.rowid" if self._repeating else "")
        engine.rows(
            f"CREATE TABLE {self._relation} AS SELECT {', '.join([*columns, *first.columns, *second.columns])} "
            f"FROM {first.table} AS a FULL JOIN {second.table} AS b ON a.id = b.id ORDER BY {order}"
        )
        ((rows, only_first, only_second),) = engine.rows(
            f"SELECT count(*), count(*) FILTER (NOT in_second), count(*) FILTER (NOT in_first) FROM {self._relation}"
        )
        self.counts = JoinCounts(first.name, second.name, rows - only_first - only_second, only_first, only_second)
        header, cells = self._columns(Cell("id", number_type="BIGINT" if as_number else None))
        self.table = FileTable(
            f"{first.name} joined with {second.name}",
            self._relation,
            header,
            lambda place: cells.get(place, NO_CELL),
            self._place,
            likely_rows=lambda: int(rows),
            edges=_edges(first.edges, len(header), cells),
        )

    def _refuse_repeats_in_both(self) -> None:
        """Before the join, in which each such row would meet all of the others."""
        first, second = (ids.repeated(side.table) for side in self._repeating)
        in_both = f"(SELECT id, a.copies + b.copies AS copies FROM {first} AS a JOIN {second} AS b USING (id))"
        if repeats := ids.described_repeats(in_both, f"{self._first.name} and {self._second.name}", self._engine):
            raise InputError(
                f"The column {self._id_name!r} has {repeats}. Such rows have no one partner. Remove the repeats, or "
                "join by a column that identifies each row."
            )

    def _columns(self, id_cell: Cell) -> tuple[list[str], dict[int, Cell]]:
        """The names of both sides, with those that they share once; and the cells that are used, by place."""
        first, second = self._first, self._second
        header = list(first.header.names)
        cells = first.cells | dict.fromkeys(first.header.places(self._id_name), id_cell)
        for place, name in enumerate(second.header.names):
            own = second.cells.get(place)
            if not (twins := first.header.places(name) if name.strip() else []):
                if own is not None:
                    cells[len(header)] = own
                header.append(name)
            for twin in twins:
                if own is not None and twin in first.cells:
                    cells[twin] = self._shared(name.strip(), first.cells[twin], own)
        return header, cells

    def _shared(self, name: str, first: Cell, second: Cell) -> Cell:
        """A column that both sides have is one column only if they agree in every row."""
        texts = [f"nullif({trimmed(cell.text)}, '')" for cell in (first, second)]
        differs = f"in_first AND in_second AND {texts[0]} IS DISTINCT FROM {texts[1]}"
        if first.number_type or second.number_type:  # 1.50 is then 1.5
            numbers = [f"TRY_CAST({text} AS DOUBLE)" for text in texts]
            differs += f" AND ({numbers[0]} = {numbers[1]}) IS NOT TRUE"
        rows = f"{self._relation} WHERE {differs}"
        for case, *values in self._engine.rows(f"SELECT id, {', '.join(texts)} FROM {rows} LIMIT 1"):
            ((count,),) = self._engine.rows(f"SELECT count(*) FROM {rows}")
            raise InputError(
                f"Both {self._first.name} and {self._second.name} have a column {name!r}, and it differs in "
                f"{plural(count, 'row')}: {self._id_name} {case!r} has {listing([value or '' for value in values])}. "
                "Rename it in one of them, or drop it there."
            )
        first, second = _in_one_type([first, second], name, [self._first.name, self._second.name])
        others = _expressions(second)
        either = {field: f"if(in_first, {sql}, {others[field]})" for field, sql in _expressions(first).items()}
        return _with(first, either)

    def _place(self, index: int) -> str:
        ((case, in_first),) = self._engine.rows(f"SELECT id, in_first FROM {self._relation} LIMIT 1 OFFSET {index}")
        if case is None:
            return f"a row of {(self._first if in_first else self._second).name}"
        return f"{self._id_name} {case!r}"

    @property
    def repeating_sides(self) -> str:
        """The names of those in which an id repeats. It is empty if there is none."""
        found = [side for side in self._repeating if self._engine.rows(f"FROM {ids.repeated(side.table)} LIMIT 1")]
        return " and ".join(side.name for side in found)

    def unpartnered(self, kept: KeptRows) -> Message | None:
        """The error that these rows are, unless those with a missing value may be left out."""
        facts = []
        for own, other, partner in (self._first, self._second, "in_second"), (self._second, self._first, "in_first"):
            alone = kept.where(f"NOT {partner}")
            if count := alone.count():
                shown = ids.some(f"(SELECT id FROM {alone.sql})", count, self._engine)
                facts.append(
                    f"{plural(count, 'row')} of {own.name} {'has' if count == 1 else 'have'} no partner in "
                    f"{other.name}: {self._id_name} {shown}."
                )
        if not facts:
            return None
        if not kept.count("in_first AND in_second"):
            raise InputError(
                " ".join(facts), " No id is in both. Write them alike, with their leading zeros and their letter case."
            )
        return Message(" ".join(facts), " Add the partners, or pass ", Keyword("missing", "omit"), ".")


def _edges(edges: OuterRows | None, width: int, used: dict[int, Cell]) -> OuterRows | None:
    """The first side's, in the columns that the join keeps. A row of totals may well have a partner."""
    if edges is None:
        return None
    first, last = (
        [[row[place] if place in used and place < len(row) else "" for place in range(width)] for row in rows]
        for rows in edges
    )
    return OuterRows(first, last)
