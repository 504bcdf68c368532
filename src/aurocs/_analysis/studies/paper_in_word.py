"""The accuracy table as a Word document."""

from collections.abc import Collection, Sequence

from aurocs._analysis.studies.paper import PaperColumn, PaperTable
from aurocs._base.atomic import PathLike
from aurocs._base.office.word import WordFile, WordTable, save_table

_MOST_COLUMNS_ON_A_PAGE = 16


def save_in_word(paper: PaperTable, first_rows: Collection[int], path: PathLike) -> None:
    """`first_rows` are those that give a new AUC. A table too wide for a turned page becomes two."""
    rows = range(len(paper.columns[0].texts))
    if not paper.has_cut_offs:
        save_table(path, _table(paper.columns, rows, paper.caption, paper.text_columns, paper.notes))
        return
    keys = paper.columns[: paper.text_columns]
    start = [column.name for column in paper.columns].index("rule", len(keys))
    of_scores, of_cut_offs = paper.columns[:start], paper.columns[start:]
    if len(paper.columns) <= _MOST_COLUMNS_ON_A_PAGE:
        columns = [*(_said_once(column, first_rows) for column in of_scores), *of_cut_offs]
        save_table(path, _table(columns, rows, paper.caption, len(keys), paper.notes))
        return
    document = WordFile(paper.caption, is_landscape=True)
    document.table(_table(of_scores, sorted(first_rows), f"{paper.caption}: AUC", len(keys), ()))
    document.table(_table([*keys, *of_cut_offs], rows, f"{paper.caption}: cut-offs", len(keys) + 1, paper.notes))
    document.save(path)


def _said_once(column: PaperColumn, first_rows: Collection[int]) -> PaperColumn:
    """A further cut-off stands under the first, without what they share."""
    return column._replace(texts=[text if row in first_rows else "" for row, text in enumerate(column.texts)])


def _table(
    columns: Sequence[PaperColumn], rows: Sequence[int], caption: str, text_columns: int, notes: Sequence[str]
) -> WordTable:
    cells = [[column.texts[row] for column in columns] for row in rows]
    return WordTable([column.heading for column in columns], cells, caption, text_columns, notes)
