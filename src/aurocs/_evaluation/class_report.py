"""A report on models of many classes or many labels."""

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aurocs._analysis.classes.per_class import checked_average
from aurocs._analysis.comparison.classes import ClassComparison, ClassTest
from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._base.checks import one_of, proportion, within_limit
from aurocs._base.choices import ClassAverage
from aurocs._base.errors import collecting_warnings, warn
from aurocs._base.messages import Message
from aurocs._base.results import lazy, write_up
from aurocs._evaluation.classes import AVERAGES, ClassEvaluation, fields_of
from aurocs._evaluation.origin import RowFlow, read_notes
from aurocs._inputs.calls import as_call, fingerprint_of_values
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.models import listed
from aurocs._inputs.sample import LabelRoles
from aurocs._inputs.sources import Fingerprint
from aurocs._inputs.tasks import TaskRows
from aurocs._stats.uncertainty.curve_metrics import curve_metric

SECTIONS = ("findings", "warnings", "ranking", "data", "notes", "comparison", "classes", "curves", "methods")
_OWN = ("average", "title", "names", "notes", "skip", "confidence_level", "method")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ClassReport(ClassEvaluation):
    """The outcome of `report` with a `task`. Its `metrics` are the AUC and average precision.

    Attributes
    ----------
    average : {"macro", "weighted", "micro"}
        The mean that the findings give, and on which the models are compared.
    comparison : ClassComparison or None
        The paired tests of the AUCs, if there are several models.
    rows : RowFlow
        What was read, left out and used.
    sections : tuple of str
        Those that are shown, if they have anything to show.
    title, notes : str or None
        As they were given.
    """

    average: ClassAverage
    comparison: ClassComparison | None
    rows: RowFlow
    sections: tuple[str, ...]
    title: str | None
    notes: str | None
    call: str
    messages: tuple[Message, ...]

    @lazy
    def findings(self) -> tuple[str, ...]:
        """What the page leads with."""
        return tuple(write_up(self).findings())

    @property
    def warnings(self) -> tuple[str, ...]:
        """Every warning that arose, as the page lists them."""
        return tuple(write_up(self).warnings)

    def to_html(self) -> str:
        """Return the page, which works offline and needs no other file.

        Returns
        -------
        str
            A whole HTML document.
        """
        return write_up(self).to_html()

    def _repr_html_(self) -> str:
        frame = 'title="Report" sandbox style="width: 100%; height: 80vh; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.to_html())}"></iframe>'


def class_report(function: Callable[..., object], arguments: Mapping[str, Any]) -> ClassReport:
    """From the arguments of `report`."""
    level, method = proportion("confidence_level", arguments["confidence_level"]), arguments["method"]
    average = checked_average(arguments["average"])
    metrics = [curve_metric("auc", method=method), curve_metric("average_precision")]
    skipped = [one_of("skip", name, SECTIONS) for name in listed(arguments["skip"])]
    notes, notes_file = read_notes(arguments["notes"])
    with collecting_warnings() as messages:
        rows = TaskRows.of_call(function, arguments, _OWN, with_provenance=True).renamed(arguments["names"])
        within_limit("scores in a report", len(rows.samples), "Report on fewer at a time.")
        fields = fields_of(rows, metrics, AVERAGES, level)
        comparison = None
        if len(rows.samples) > 1:
            test = ClassTest(curve_metric("auc"), average, Hypothesis("two-sided", 0.0, level), method == "delong")
            comparison = test.run(rows, models=fields["models"])
    for message in messages:
        warn(message)
    return ClassReport(
        **fields,
        average=average,
        comparison=comparison,
        rows=_flow_of(rows, [] if notes_file is None else [notes_file]),
        sections=tuple(name for name in SECTIONS if name not in skipped),
        title=None if arguments["title"] is None else str(arguments["title"]),
        notes=notes,
        call=as_call(function, arguments),
        messages=tuple(messages),
    )


def _flow_of(rows: TaskRows, other_files: Sequence[Fingerprint]) -> RowFlow:
    sample, source = next(iter(rows.samples.values())), rows.provenance
    files = [fingerprint_of_values("the rows used", rows.samples)] if source is None else source.inputs
    return RowFlow(
        label=sample.origin.label,
        time=None,
        obligors=None,
        event=(),
        labels=LabelRoles((), (), ()),
        read=(source and source.rows) or sample.origin.rows,
        selected=sample.origin.rows,
        used=sample.size,
        omitted=sample.omitted[0] if rows.task == "multiclass" else Omitted.total(sample.omitted),
        gaps=sample.origin.gaps,
        provenance=source,
        baseline_provenance=None,
        inputs=(*files, *other_files),
    )
