"""What `curve` writes: the plot that was asked for, and each score's table of thresholds."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import Any

from aurocs._analysis.charts.kinds import KINDS
from aurocs._analysis.studies.adjusted import sizes_of, title_of
from aurocs._base.checks import one_of, within_limit
from aurocs._base.messages import Message, Option
from aurocs._base.table import Table, records, row_count
from aurocs._base.text import capital
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Chapter, Document, Figure, Grid, Heading, Paragraph
from aurocs._documents.cells import Cell
from aurocs._draw.saving import PICTURES
from aurocs._evaluation.curves import Curves
from aurocs._evaluation.results import Assessment
from aurocs._present.ranking import adjusted_content
from aurocs._present.section import sizes
from aurocs._present.tables import grid_of
from aurocs._present.write_up import Content, WriteUp

_SHOWN = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "ppv", "npv", "mcc", "slope")
_INFINITIES = {"inf": "∞", "-inf": "−∞"}


class CurvesWriteUp(WriteUp[Curves]):
    extra_formats = (".csv", *PICTURES)
    workbook_is_table = True

    def write(self) -> Document:
        return self._document(is_for_readers=False)

    @property
    def saved_document(self) -> Document:
        """A terminal's table keeps the names and values of the .csv file. A reader's has them in words."""
        return self.with_warnings(self._document(is_for_readers=True))

    def _document(self, *, is_for_readers: bool) -> Document:
        blocks: list[Block] = [self.figure()]
        for model, table in zip(self.result.models, self.result.tables, strict=True):
            blocks.append(Heading(_heading(model)))
            if model.adjusted is None:
                remarks = [f"Flagged when {model.name} {_operator(model)} threshold"]
                if model.description.follow_up is not None:
                    remarks.append("tp, fp, fn and tn are estimated shares of all cases")
                blocks.append(Paragraph(["; ".join(remarks)]))
                grid = grid_of(table, f"The thresholds of {model.name}", _SHOWN)
            else:
                grid = grid_of(table, f"The corners of the adjusted curve of {model.name}")
            blocks.append(_in_words(model, table, grid) if is_for_readers else grid)
        return Document(f"The curves of {', '.join(self.result)}", "", [Chapter("curves", "Curves", blocks)])

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        return [Paragraph([_heading(model) for model in self.result.models])] if is_saved else super().printed()

    def content(self) -> Content:
        fix = Message("For that many rows, use ", Option("step"), ", or write a .csv file.")
        for table in self.result.tables:
            within_limit("grid points", row_count(table), fix)
        return self._content([records(table) for table in self.result.tables])

    def printed_content(self, outputs: Sequence[str]) -> Content:
        if not outputs:
            return self.to_dict()
        return self.as_json({**self._content([None] * len(self.result)), "output": outputs[0]})

    def _content(self, tables: Sequence[object]) -> Content:
        models = []
        for model, table in zip(self.result.models, tables, strict=True):
            own = {"operator": _operator(model)} if model.adjusted is None else {"adjusted": adjusted_content(model)}
            auc = {"value": model.curve and model.curve.auc}
            models.append({**model.description.to_dict(), **own, "auc": auc, "table": table})
        return {"models": models, "output": None}

    def table(self) -> Table:
        return self.result.table()

    def figure(self) -> Figure:
        options = self.presentation.plot
        size = KINDS[one_of("kind", options.get("kind", "roc"), KINDS)].frame.size
        return Figure("Each score's curve.", partial(self.result.plot, **options), size)


def _in_words(model: Assessment, table: Table, grid: Grid) -> Grid:
    headings = [capital(name) if name in ("threshold", "slope") else name.upper() for name in grid.headings]
    return replace(grid, headings=headings, rows=_RowsInWords(model, table, grid.rows), widest_rows=None)


@dataclass(frozen=True, eq=False)
class _RowsInWords(Sequence[list[Cell]]):
    """There may be millions, so each is reworded on demand."""

    model: Assessment
    table: Table
    rows: Sequence[Sequence[Cell]]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: Any) -> Any:
        return self._reworded(place, self.rows[place])

    def __iter__(self) -> Iterator[list[Cell]]:
        return starmap(self._reworded, enumerate(self.rows))

    def _reworded(self, place: int, texts: Sequence[Cell]) -> list[Cell]:
        row = [_INFINITIES.get(cells.text_of(cell), cell) for cell in texts]
        if self.model.adjusted is None:
            assert self.model.curve is not None
            threshold, tp, fp = (self.table[name].item(place) for name in ("threshold", "tp", "fp"))
            if threshold in (math.inf, -math.inf) and not tp + fp:
                row[0] = "Nobody is flagged"
            else:
                row[0] = self.model.curve.named.detection_limit(threshold) or row[0]
        return row


def _operator(model: Assessment) -> str:
    return ">=" if model.description.direction == "higher" else "<="


def _heading(model: Assessment) -> str:
    assert model.curve is not None
    if (adjusted := model.adjusted) is None:
        return f"{model.name}: AUC {model.curve.auc:.4f}; {sizes(model.description)}"
    return f"{title_of(adjusted)}: AUC {adjusted.auc:.4f} (pooled {adjusted.pooled_auc:.4f}); {sizes_of(adjusted)}"
