"""Several models of one task."""

from aurocs._analysis.classes.multiclass import Multiclass
from aurocs._analysis.classes.multilabel import Multilabel
from aurocs._analysis.classes.per_class import PerClass, checked_result
from aurocs._inputs.tasks import TaskRows
from aurocs._stats.tally.columns import RowColumns


def results_of(rows: TaskRows) -> dict[str, PerClass]:
    kind = Multiclass if rows.task == "multiclass" else Multilabel
    return {
        name: checked_result(kind, RowColumns(sample), rows.ignore, model=name if len(rows.samples) > 1 else None)
        for name, sample in rows.samples.items()
    }
