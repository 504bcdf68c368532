"""Each grade's PD, and each segment's, against its defaults."""

from collections.abc import Hashable, Sequence

from aurocs._base.table import records
from aurocs._base.text import exact, level, plural, printable
from aurocs._documents import cells
from aurocs._documents.blocks import (
    PAGE_WIDE,
    WIDE,
    Block,
    Columns,
    Figure,
    Grid,
    GridColumn,
    Heading,
    Paragraph,
    about,
)
from aurocs._evaluation.results import Assessment
from aurocs._present import prose
from aurocs._present.credit_measures import Row, key_columns, p_cell, p_clause, where
from aurocs._present.section import Context, Finding, News, Section, Topic
from aurocs.credit._grades import Backtest
from aurocs.credit._limits import LightLimits

_METHOD = (
    "Each grade's PD, and the portfolio's, was back-tested by the one-sided Jeffreys test of the European Central "
    "Bank (2019), which takes defaults as independent. The PD of a grade or a segment is called too low only if it has "
    "a default, and after Holm's (1979) adjustment for their number. "
    "Observed default rates have the Jeffreys intervals that go with the test (Brown, Cai and DasGupta 2001)."
)
_AS_SAMPLED = "The back-test counts the defaults as sampled, so it does not hold if either class was oversampled."
_OBSTACLES = {
    "weights": "the rows are weighted",
    "clusters": "the rows are clustered",
    "censoring": "some are censored",
}
_FIGURE_HEIGHT = 3.0
_NO_LIMITS = LightLimits({})


def section(context: Context, limits: LightLimits = _NO_LIMITS) -> Section:
    found = context.having(lambda model: model.backtest)
    left_out = [
        f"{printable(model.name)} is not back-tested by grade: the Jeffreys test counts independent obligors whose "
        f"outcomes are all known, and {_OBSTACLES[obstacle]}."
        for model, obstacle in context.having(lambda model: model.backtest_obstacle)
    ]
    blocks: list[Block] = []
    figures: list[Block] = []
    for model, backtest in found:
        own, figure = _blocks(context, limits, model, backtest), _figure(backtest, is_alone=len(found) == 1)
        if len(context.models) > 1:
            figure = about(model.name, figure)
            own = own if backtest.pd == model.name else [about(model.name, block) for block in own]
            own = own if context.sections else [Heading(model.name), *own]
        blocks += own
        figures.append(figure)
    blocks += [Columns(figures)] if len(figures) > 1 else figures
    if left_out:
        blocks.append(Paragraph(left_out))
    if found and context.study.prevalence is not None:
        blocks.insert(0, Paragraph([_AS_SAMPLED]))
    findings = [*_findings(found), *(Finding(Topic.WHOLE_SAMPLE, text, News.DOUBT) for text in left_out)]
    findings += [Finding(Topic.SEGMENTS, text, News.BAD) for each in found for text in _segment_findings(*each)]
    methods = [_METHOD] if found else []
    if any(backtest.graded_by == "bands" for _, backtest in found):
        methods.append("A continuous score was cut into bands, each with its accounts' mean PD.")
    return Section(title="Calibration by grade", blocks=blocks, findings=findings, methods=methods)


def unit_of(backtest: Backtest) -> str:
    return "band" if backtest.graded_by == "bands" else "grade"


def grade_name(backtest: Backtest, grade: Hashable) -> str:
    """In a row of plain values, a grade such as a pandas interval is text already."""
    return backtest.grades.names.get(grade) or exact(grade)


def _findings(found: Sequence[tuple[Assessment, Backtest]]) -> list[Finding]:
    """One for each model that fails, and one for all that pass."""
    findings, passing = [], []
    for model, backtest in found:
        if backtest.is_too_low or backtest.grades_too_low:
            findings.append(Finding(Topic.WHOLE_SAMPLE, _verdict(model, backtest), News.BAD))
        else:
            passing.append((model, backtest))
    if len(passing) > 1:
        names = prose.series([printable(model.name) for model, _ in passing], "and")
        units = " or ".join(dict.fromkeys(unit_of(backtest) for _, backtest in passing))
        text = f"The PDs of {names} are not shown to be too low, overall or in any {units} (Jeffreys test)."
        return [*findings, Finding(Topic.WHOLE_SAMPLE, text, News.GOOD)]
    return [*findings, *(Finding(Topic.WHOLE_SAMPLE, _verdict(*each), News.GOOD) for each in passing)]


def _verdict(model: Assessment, backtest: Backtest) -> str:
    whole, unit = backtest.grades.portfolio, unit_of(backtest)
    overall = "is too low" if backtest.is_too_low else "is not shown to be too low"
    sentence = (
        f"The mean PD of {printable(model.name)}, {cells.default_rate(whole['pd']).text}, {overall} for the observed "
        f"default rate of {cells.default_rate(whole['observed_rate']).text} (Jeffreys test, "
        f"{p_clause(whole['p_value'])})."
    )
    held = [row for row in records(backtest.grades) if row["obligors"]]
    too_low = [f"{grade_name(backtest, row['grade'])} ({p_clause(row['p_value'])})" for row in backtest.grades_too_low]
    if not too_low:
        return f"{sentence} No {unit}'s PD is too low at the {level(backtest.alpha)} level, allowing for their number."
    verdict = f"is too low in {len(too_low)} of {plural(len(held), unit)}: {prose.series(too_low, 'and')}."
    if backtest.is_too_low:
        return f"{sentence} The PD {verdict}"
    pd, observed = (cells.default_rate(whole[name]).text for name in ("pd", "observed_rate"))
    mean = f"Its mean, {pd}, is not shown to be too low for the observed {observed}."
    return f"The PD of {printable(model.name)} {verdict} {mean}"


def _segment_findings(model: Assessment, backtest: Backtest) -> list[str]:
    if backtest.segments is None:
        return []
    keys = backtest.segments.key_columns
    too_low = []
    for row in backtest.segments_too_low:
        pd, observed = (cells.default_rate(row[name]).text for name in ("pd", "observed_rate"))
        too_low.append(f"{where(row, keys)} ({pd} against an observed {observed}, {p_clause(row['p_value'])})")
    return [f"The mean PD of {printable(model.name)} is too low {prose.series(too_low, 'and')}."] if too_low else []


def _figure(backtest: Backtest, *, is_alone: bool) -> Block:
    unit = unit_of(backtest)
    caption = f"Each {unit}'s observed default rate beside its PD."
    size = (PAGE_WIDE[0], _FIGURE_HEIGHT) if is_alone else (WIDE[0], _FIGURE_HEIGHT)
    return Figure(caption, backtest.grades.plot, size=size, x_label=f"{unit.title()}, from the safest")


def _blocks(context: Context, limits: LightLimits, model: Assessment, backtest: Backtest) -> list[Block]:
    is_first = model is next(each for each in context.models if each.backtest is not None)
    blocks: list[Block] = [] if "findings" in context.sections else [Paragraph([_verdict(model, backtest)])]
    blocks.append(_by_grade(backtest, limits, is_explained=is_first))
    if backtest.segments is not None and model.segment_checks is None:
        rows, keys = records(backtest.segments), backtest.segments.key_columns
        caption = f"The back-test of {backtest.pd} by {', '.join(keys)}"
        notes = _segment_findings(model, backtest) or ["No segment's mean PD is too low, allowing for their number."]
        if "jeffreys_p_value" in limits.by_column:
            notes.append("A segment's light is its own, and does not count for the model's.")
        columns = [*key_columns(rows, keys), *_measures(rows, backtest, limits)]
        blocks.append(Grid.of_columns(caption, columns, len(keys), notes=notes, short_name="Back-test by segment"))
    return blocks


def _remarks(backtest: Backtest) -> list[str]:
    def named(grades: list[Hashable]) -> str:
        noun = unit_of(backtest) if len(grades) == 1 else f"{unit_of(backtest)}s"
        return f"In the {noun} {prose.series([grade_name(backtest, grade) for grade in grades], 'and')}"

    remarks = []
    if backtest.graded_by == "pd":
        remarks.append(f"The score is continuous, so each value of {printable(backtest.pd)} is taken as a grade.")
    rows = records(backtest.grades)
    if thin := [row["grade"] for row in backtest.grades_too_thin]:
        remarks.append(f"{named(thin)}, nobody defaulted, and p is small only because so few are expected to.")
    if cautious := [row["grade"] for row in rows if row["pd"] > row["high"]]:
        remarks.append(
            f"{named(cautious)}, the PD lies above the observed rate's whole interval, and so is conservative."
        )
    if falling := [row["grade"] for row in rows if not row["monotone"]]:
        remarks.append(f"{named(falling)}, the observed rate is under that of the next safer one.")
    return remarks


def _by_grade(backtest: Backtest, limits: LightLimits, *, is_explained: bool) -> Grid:
    unit = unit_of(backtest)
    rows: list[Row] = [*records(backtest.grades), backtest.grades.portfolio]
    grades = [cells.threshold(grade, name) for grade, name in backtest.grades.names.items()]
    names: list[GridColumn] = [(unit.title(), [*grades, "Portfolio"])]
    if backtest.ranges:
        names.append(("Scores", [*backtest.ranges, ""]))
    notes = [
        f"A small Jeffreys p means that the PD is too low. The test is one-sided, so its {level(backtest.alpha)} level "
        f"goes with a {level(backtest.confidence_level)} interval.",
        f"The adjusted p allows for the number of {unit}s.",
    ]
    if "jeffreys_p_value" in limits.by_column:
        notes[-1] += f" It counts for the model's light, while a {unit}'s own light goes by its Jeffreys p."
    notes = [*_remarks(backtest), *notes] if is_explained else _remarks(backtest)
    caption = f"The back-test of {backtest.pd} by {unit}, from the safest"
    columns = [*names, *_measures(rows, backtest, limits)]
    return Grid.of_columns(caption, columns, len(names), notes=notes, short_name="Back-test")


def _measures(rows: Sequence[Row], backtest: Backtest, limits: LightLimits) -> list[GridColumn]:
    columns: list[GridColumn] = [
        ("Accounts", [cells.count(row["obligors"]) for row in rows]),
        ("Defaults", [cells.count(row["defaults"]) for row in rows]),
        ("Default rate", [cells.default_rate(row["observed_rate"]) for row in rows]),
        (
            prose.interval_heading(backtest.confidence_level),
            [cells.default_rates(row["low"], row["high"]) for row in rows],
        ),
        ("PD", [cells.default_rate(row["pd"]) for row in rows]),
        ("Jeffreys p", [p_cell(row["p_value"]) for row in rows]),
    ]
    if "jeffreys_p_value" in limits.by_column:
        columns.append(("Light", [cells.lamp(limits.jeffreys_light(row["p_value"], row["defaults"])) for row in rows]))
    adjusted = [p_cell(row["adjusted_p_value"]) if "adjusted_p_value" in row else "" for row in rows]
    return [*columns, ("Adjusted p", adjusted)]
