"""The accuracy table, as `aurocs summary` prints it."""

from collections.abc import Sequence

import numpy as np

from aurocs._analysis.studies.paper import PaperColumn
from aurocs._analysis.studies.summary import Summary, as_paper, first_rows
from aurocs._base.table import key_columns, records, row_count
from aurocs._report import prose
from aurocs._report.blocks import Block, Grid, Heading, Paragraph, Passage
from aurocs._report.section import Content

_MOST_PRINTED = 60
# The table is too wide for a terminal, so its cut-offs follow in parts.
_PARTS = (("rule", "tp", "fp", "fn", "tn", "tpr", "tnr"), ("rule", "ppv", "npv", "lr_positive", "lr_negative"))


def content(table: Summary) -> Content:
    return {
        "by": list(key_columns(table)[1:]),
        "confidence_level": table.confidence_level,
        "method": table.method,
        "adjustment": table.adjustment,
        "prevalence": table.prevalence,
        "rows": records(table),
    }


def printed(table: Summary, digits: int) -> list[Block]:
    paper = as_paper(table, digits)
    keys = paper.columns[: paper.text_columns]
    rest = list(paper.columns[paper.text_columns :])
    rows = list(range(row_count(table)))
    remarks = []
    if paper.is_screen:
        rest = [_in_full(column, table) if column.name.endswith("p_value") else column for column in rest]
        rows = np.lexsort((-table["information_value"], table["p_value"])).tolist()
        if len(rows) > 2 * _MOST_PRINTED:
            remarks.append(f"These are the {_MOST_PRINTED} of {len(rows):,} rows with the smallest P; -o writes all.")
            rows = rows[:_MOST_PRINTED]

    def grid(columns: Sequence[PaperColumn], own_rows: Sequence[int]) -> Grid:
        cells = [(column.heading, [column.texts[row] for row in own_rows]) for column in (*keys, *columns)]
        return Grid.of_columns(paper.caption, cells, paper.text_columns)

    firsts = set(first_rows(table))
    of_ranking = [column for column in rest if not any(column.name in part for part in _PARTS)]
    blocks: list[Block] = [Heading(paper.caption), grid(of_ranking, [row for row in rows if row in firsts])]
    if paper.has_cut_offs and (cut := [row for row in rows if table["rule"][row] or table["chosen"][row]]):
        blocks += [Passage([grid([column for column in rest if column.name in part], cut)]) for part in _PARTS]
    return [*blocks, Passage([Paragraph([*remarks, *paper.notes[1:]])])]


def _in_full(column: PaperColumn, table: Summary) -> PaperColumn:
    """A screen's p-values, which a paper's "<0.001" would make all alike."""
    texts = zip(table[column.name], column.texts, strict=True)
    return column._replace(texts=[text if np.isnan(p) else prose.p_text(p) for p, text in texts])
