"""Each score's headline numbers against the lender's own limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aurocs._base.errors import warn
from aurocs._base.text import exact, listing, printable
from aurocs._report import cells
from aurocs._report.blocks import Block, Grid, Paragraph
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections import credit_cells
from aurocs._report.sections.backtest import backtest_of
from aurocs._report.sections.baseline import change_of
from aurocs._report.study import StudiedScore, Study
from aurocs.credit._limits import Light, Limits, worst

_METHOD = "A measure gets a limit's light when it reaches that limit. The limits are the author's own."
# The rest are shown only if they have a limit.
_ALWAYS_SHOWN = ("default_rate", "pd", "jeffreys_p_value", "auc", "change_p_value", "psi")


class _Measure(NamedTuple):
    column: str  # of `monitor`, by which the limits go
    label: str
    value: float
    cell_of: Callable[[float], Cell]


@dataclass(frozen=True)
class _Verdicts:
    name: str
    measures: Sequence[_Measure]
    limits: Limits

    def lights(self) -> list[Light | None]:
        return [self.limits.light(measure.column, measure.value) for measure in self.measures]

    def content(self) -> Content:
        rows = [
            {"column": measure.column, "measure": measure.label, "value": measure.value, "light": light}
            for measure, light in zip(self.measures, self.lights(), strict=True)
        ]
        return {"light": worst(self.lights()), "measures": rows}

    def verdict(self) -> str:
        lights = self.lights()
        if (overall := worst(lights)) is None:
            return f"None of the limits applies to {printable(self.name)}."
        breaches = [
            f"{measure.label} is {cells.text_of(measure.cell_of(measure.value))} ({light})"
            for measure, light in zip(self.measures, lights, strict=True)
            if light in ("amber", "red")
        ]
        if not breaches:
            return f"{printable(self.name)} is green: it is within every limit that applies to it."
        return f"{printable(self.name)} is {overall}: {'; '.join(breaches)}."

    def blocks(self) -> list[Block]:
        columns: list[tuple[str, list[Cell]]] = [
            ("Measure", [measure.label for measure in self.measures]),
            ("Value", [measure.cell_of(measure.value) for measure in self.measures]),
        ]
        if self.limits:
            columns.append(("Amber", [self._limit(measure, "amber") for measure in self.measures]))
            columns.append(("Red", [self._limit(measure, "red") for measure in self.measures]))
            columns.append(("Light", [credit_cells.light(light) for light in self.lights()]))
        return [Grid.of_columns("The headline measures", columns, short_name="Lights")]

    def _limit(self, measure: _Measure, light: Light) -> Cell:
        limit = self.limits.by_column.get(measure.column)
        if limit is None or light not in limit.levels():
            return ""
        value = limit.levels()[light]
        shown = f"{100 * value:g}%" if measure.cell_of is credit_cells.rate else exact(value)
        return cells.Number(value, f"{limit.operator} {shown}", "exact")


def section(study: Study) -> Section:
    limits = Limits.checked(study.settings.limits)
    if not limits and study.audience != "credit":
        return Section()
    verdicts = [_Verdicts(score.name, _measures(study, score, limits), limits) for score in study.scores]
    content = [{"lights": each.content()} for each in verdicts]
    tables = study.under_names(verdicts, _Verdicts.blocks)
    if not limits:
        opening = Paragraph(["No limits were given, so no lights are shown."])
        return Section(title="Summary", blocks=[opening, *tables], score_content=content)
    measured = {measure.column for each in verdicts for measure in each.measures}
    if idle := [column for column in limits.by_column if column not in measured]:
        warn(f"The limit on {listing(idle)} was not applied, because the report has no such measure.")
    return Section(
        title="Summary of lights",
        blocks=tables,
        findings=[Finding(Topic.RANKING, each.verdict()) for each in verdicts],
        methods=[_METHOD],
        content={"limits": limits.to_dict()},
        score_content=content,
    )


def _measures(study: Study, score: StudiedScore, limits: Limits) -> list[_Measure]:
    curve = score.sampled
    rows = curve.positives + curve.negatives
    auc = curve.auc_interval(confidence_level=study.confidence_level)
    measures = [
        _Measure("rows", "Accounts", rows, cells.count),
        _Measure("defaults", "Defaults", curve.positives, cells.count),
        _Measure("default_rate", "Default rate", curve.prevalence, credit_cells.rate),
    ]
    if backtest := backtest_of(study, score):
        whole = backtest.table.portfolio
        grade, lowest = backtest.worst_grade()
        measures += [
            _Measure("pd", "Mean PD", whole["pd"], credit_cells.rate),
            _Measure("jeffreys_p_value", "Jeffreys p of the portfolio", whole["p_value"], cells.p_value),
            _Measure(
                "jeffreys_p_value", f"Jeffreys p of the worst {backtest.unit} ({exact(grade)})", lowest, cells.p_value
            ),
        ]
    measures += [
        _Measure("auc", "AUC", auc.value, credit_cells.index),
        _Measure("low", "AUC's lower confidence limit", auc.low, credit_cells.index),
        _Measure("high", "AUC's upper confidence limit", auc.high, credit_cells.index),
    ]
    change = change_of(study, score)
    if change:
        ecb = change.tests[0]
        label = f"ECB p against the {ecb.source} AUC of {ecb.auc:.3f}"
        measures.append(_Measure("change_p_value", label, ecb.test.p_value, cells.p_value))
    if change and change.stability is not None:
        measures.append(_Measure("psi", "PSI", change.stability.value, credit_cells.index))
    wanted = {*_ALWAYS_SHOWN, *limits.by_column}
    return [measure for measure in measures if measure.column in wanted]
