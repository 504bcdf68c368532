"""Each score's headline numbers against the lender's own limits."""

from collections.abc import Sequence

from aurocs._base.text import level, plural, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Grid, GridColumn
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment, Lights, Measure
from aurocs._present.backtest import grade_name, unit_of
from aurocs._present.credit_measures import FALL_NOTE, MEASURES, NEWS, apart, filled, limit_cell, no_breach, shown
from aurocs._present.section import Context, Finding, Section, Topic
from aurocs._present.write_up import Content
from aurocs.credit._baseline import AUCChange
from aurocs.credit._limits import Light, LightLimits, noun_of, worst

_METHOD = "A measure gets a limit's light when it reaches that limit. The limits are the author's own."
_WORST_GRADE = "worst_grade"
_INITIAL_GINI = "initial_gini"
_ROWS = (
    *("gini", _INITIAL_GINI, "gini_drop", "ks", "auc", "low", "high", "change_p_value", "psi"),
    *("rows", "defaults", "default_rate", "pd", "jeffreys_p_value", _WORST_GRADE),
)


def section(context: Context, limits: LightLimits) -> Section:
    found = context.having(lambda model: model.lights)
    if not found:
        return Section()
    grid = _grid(context, found, limits)
    if not limits:
        return Section(title="Summary", blocks=[grid])
    news = min(NEWS[_worst_light(*each)] for each in found)
    worst_first = sorted(found, key=lambda each: (NEWS[_worst_light(*each)], NEWS[each[1].light]))
    verdict = Finding(Topic.RANKING, " ".join(_verdict(*each) for each in worst_first), news, is_answer=True)
    return Section(title="Summary of lights", blocks=[grid], findings=[verdict], methods=[_METHOD])


def content(model: Assessment) -> Content | None:
    if model.lights is None:
        return None
    return {
        "light": model.lights.light,
        "measures": [
            {
                "column": measure.column,
                "measure": _label(model, measure),
                "value": measure.value,
                "light": measure.light,
            }
            for measure in model.lights.measures
        ],
    }


def _change(model: Assessment) -> AUCChange | None:
    return model.change or (None if model.baseline is None else model.baseline.change)


def _label(model: Assessment, measure: Measure) -> str:
    if measure.grade is not None and model.backtest is not None:
        return (
            f"Adjusted Jeffreys p of the worst {unit_of(model.backtest)} ({grade_name(model.backtest, measure.grade)})"
        )
    if measure.column == "change_p_value" and (change := _change(model)):
        return f"ECB p against the {change.source} AUC of {change.earlier_auc:.3f}"
    return "Jeffreys p of the portfolio" if measure.column == "jeffreys_p_value" else MEASURES[measure.column].heading


def _segment_light(model: Assessment) -> Light | None:
    return None if model.segment_checks is None else worst(model.segment_checks["light"])


def _worst_light(model: Assessment, lights: Lights) -> Light | None:
    return worst([lights.light, _segment_light(model)])


def _verdict(model: Assessment, lights: Lights) -> str:
    name, light = printable(model.name), _worst_light(model, lights)
    if model.segment_checks is not None and lights.light is not None and light != lights.light:
        lit = model.segment_checks["light"].tolist()
        count = f"{lit.count(light):,} of {plural(len(lit), 'segment')}"
        return f"{name} is {lights.light} as a whole, but {light} in {count}."
    if lights.light is None or lights.light == "green":
        return no_breach(name, lights.light)
    breaches = []
    for measure in lights.measures:
        if measure.light == lights.light:
            breach = f"{noun_of(measure.column)} {shown(measure.column, measure.value)}"
            if measure.grade is not None and model.backtest is not None:
                breach = f"adjusted {breach} in {unit_of(model.backtest)} {grade_name(model.backtest, measure.grade)}"
            breaches.append(breach)
    return f"{name} is {lights.light} ({', '.join(breaches)})."


def _by_row(model: Assessment, lights: Lights) -> dict[str, tuple[Cell, Light | None]]:
    found: dict[str, tuple[Cell, Light | None]] = {
        each.column if each.grade is None else _WORST_GRADE: (MEASURES[each.column].cell(each.value), each.light)
        for each in lights.measures
    }
    if (gini := model.gini) is not None:
        found["gini"] = cells.estimate(gini.value, gini.low, gini.high, 3), found["gini"][1]
    if change := _change(model):
        found[_INITIAL_GINI] = cells.decimal(change.earlier_gini, 3), None
    return found


def _grid(context: Context, found: Sequence[tuple[Assessment, Lights]], limits: LightLimits) -> Grid:
    by_model = [_by_row(*each) for each in found]
    rows = [row for row in _ROWS if any(row in own for own in by_model)]
    units = dict.fromkeys(unit_of(model.backtest) for model, _ in found if model.backtest is not None)
    labels = {name: each.heading for name, each in MEASURES.items()} | {
        "gini": f"Gini ({level(context.study.confidence_level)} CI)",
        _INITIAL_GINI: "Initial Gini" if any(model.change for model, _ in found) else "Baseline Gini",
        "change_p_value": "ECB p, for a fall",
        "jeffreys_p_value": "Jeffreys p, portfolio",
        _WORST_GRADE: f"Jeffreys p, worst {' or '.join(units)}",
    }
    overall = ["Overall"] if limits else []
    columns: list[GridColumn] = [("Measure", [*(labels[row] for row in rows), *overall])]
    parts = []
    for (model, lights), own in zip(found, by_model, strict=True):
        values, lit = zip(*(own.get(row, (cells.DASH, None)) for row in rows), strict=True)
        part: list[GridColumn] = [(model.name, [*values, *("" for _ in overall)])]
        if limits:
            part.append(("Light", [cells.lamp(light) for light in (*lit, lights.light)]))
        parts.append(range(len(columns), len(columns) + len(part)))
        columns += part
    levels: tuple[Light, ...] = ("amber", "red")
    if own_limits := filled([(each.title(), [*(_limit(limits, row, each) for row in rows), ""]) for each in levels]):
        parts.append(range(len(columns), len(columns) + len(own_limits)))
    notes = [FALL_NOTE] if "gini_drop" in rows else []
    if _WORST_GRADE in rows:
        notes.append(
            "A small Jeffreys p means that the PD is too low. The worst one is adjusted for the number tested."
        )
    if not limits:
        notes.append("No limits were given, so no lights are shown.")
    return Grid.of_columns(
        "The headline measures",
        [*columns, *own_limits],
        notes=notes,
        parts=apart(parts, len(found)),
        short_name="Lights",
    )


def _limit(limits: LightLimits, row: str, light: Light) -> Cell:
    column = "jeffreys_p_value" if row == _WORST_GRADE else row
    limit = limits.by_column.get(column)
    return "" if limit is None or light not in limit.levels() else limit_cell(column, limit, limit.levels()[light])
