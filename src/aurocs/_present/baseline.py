"""Each score against its past: the change in its AUC, and the shift in its distribution."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from aurocs._analysis.curve.ranking import Description
from aurocs._analysis.curve.roc import ROC
from aurocs._base.table import records
from aurocs._base.text import capital, exact, level, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Columns, Figure, Grid, GridColumn, Paragraph, about
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment
from aurocs._present import intervals, prose
from aurocs._present.credit_measures import apart, filled
from aurocs._present.section import Context, Finding, News, Section, Topic
from aurocs._present.write_up import Content
from aurocs.credit._baseline import AUCChange
from aurocs.credit._grades import is_graded
from aurocs.credit._stability import PSI

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ECB_METHOD = (
    "The current AUC was tested against the earlier one by the one-sided test of the European Central Bank (2019), "
    "which takes the earlier one as a constant."
)
PSI_METHOD = (
    "Unless bands were given, the population stability index (Siddiqi 2006) has a bin for each grade, or else cuts at "
    "the baseline's quantiles and keeps any very common value apart. Missing scores are one more bin."
)


def section(context: Context) -> Section:
    found = context.having(lambda model: model.change or model.baseline)
    models = [model for model, _ in found]
    if not models:
        return Section()
    comparisons = [model.baseline for model in models if model.baseline is not None]
    methods = [_ECB_METHOD] if any(map(_changes, models)) else []
    if used := [each.difference.method for each in comparisons if each.difference is not None]:
        methods.append(
            f"It was also compared with the baseline's, as an independent sample, by {intervals.of_differences(used)}."
        )
    has_psi = any(each.psi is not None for each in comparisons)
    remarks = [remark for model in models for remark in _remarks(context, model)]
    blocks: list[Block] = [Paragraph(remarks)] if remarks else []
    if context.sections:
        blocks += [_side_by_side(context, models), *_bins(context, models), *_figures(context, models)]
    return Section(
        title=_title(context, has_baseline=bool(comparisons)),
        blocks=blocks,
        findings=[Finding(Topic.WHOLE_SAMPLE, _verdict(context, model), _news(context, model)) for model in models],
        methods=[*methods, PSI_METHOD] if has_psi else methods,
    )


def _title(context: Context, *, has_baseline: bool) -> str:
    if context.study.audience == "credit":
        return "Stability"
    if not has_baseline:
        return "Against the initial AUC"
    return "Against the earlier sample" if context.study.audience == "clinical" else "Against the baseline"


def content(model: Assessment) -> Content | None:
    if model.baseline is None:
        return None
    earlier, change = model.baseline.baseline, model.baseline.change
    curve = earlier.curve
    return {
        "auc": earlier.auc,
        "gini": curve and curve.gini,
        "rows": earlier.rows,
        "default_rate": earlier.default_rate,
        "ks": curve and curve.ks,
        "gini_drop": change and change.gini_drop,
        "default_rates": model.baseline.default_rates and records(model.baseline.default_rates),
        "positives": curve and curve.positives,
        "negatives": curve and curve.negatives,
        "omitted": earlier.omitted,
        "weighted": curve and curve.tally.weighted,
        "auc_change_test": change and change.test,
        "difference": model.baseline.difference,
        "psi": None if model.baseline.psi is None else model.baseline.psi.to_dict(),
    }


def _changes(model: Assessment) -> list[AUCChange]:
    """The first is the one that counts."""
    return [change for change in (model.change, model.baseline and model.baseline.change) if change]


def _psi(model: Assessment) -> PSI | None:
    return None if model.baseline is None else model.baseline.psi


def _news(context: Context, model: Assessment) -> News:
    changes = _changes(model)
    if not changes or math.isnan(changes[0].test.p_value):
        return News.DOUBT
    return News.BAD if changes[0].has_fallen(context.study.confidence_level) else News.GOOD


def _change_sentence(context: Context, model: Assessment, change: AUCChange) -> str:
    measure, earlier, current = "AUC", change.earlier_auc, change.current_auc
    if context.study.audience == "credit" and model.gini is not None:
        measure, earlier, current = "Gini", change.earlier_gini, model.gini.value
    p_value = change.test.p_value
    if math.isnan(p_value):
        verdict = "cannot be tested"
    elif change.has_fallen(context.study.confidence_level):
        verdict = f"has deteriorated to {current:.3f}"
    else:
        verdict = f"shows no significant deterioration at {current:.3f}"
    return (
        f"Against its {change.source} {measure} of {earlier:.3f}, {printable(model.name)} {verdict} "
        f"(ECB test, {prose.p_clause(p_value, context.words.least_p)})."
    )


def _verdict(context: Context, model: Assessment) -> str:
    if changes := _changes(model):
        verdict = _change_sentence(context, model, changes[0])
    else:
        lacking = "it has none" if model.ranking is None else "the baseline has none"
        verdict = f"The AUC of {printable(model.name)} cannot be held against its past, because {lacking}."
    psi = _psi(model)
    return verdict if psi is None else f"{verdict} The population stability index is {cells.decimal(psi, 3).text}."


def _remarks(context: Context, model: Assessment) -> list[str]:
    """What neither the findings nor a table says."""
    sentences = [] if "findings" in context.sections else [_verdict(context, model)]
    sentences += prose.reasons(change.test.reason for change in _changes(model))
    if model.baseline is not None and model.baseline.psi is None:
        sentences.append("There is no stability index, because a censored curve lacks the rows that left early.")
    return sentences


def _sample_cells(context: Context, curve: ROC | None, rows: float, rate: float) -> dict[str, Cell]:
    words = context.words
    counts = None if curve is None else Description.of(curve).follow_up
    if curve is not None and counts is not None:
        rows = curve.tally.cases
    found: dict[str, Cell] = {capital(words.cases): cells.count(rows)}
    if curve is None:
        return found
    found[capital(words.positives)] = cells.count(curve.positives if counts is None else counts.cases)
    found[capital(words.prevalence)] = cells.default_rate(rate)
    ranking = {"Gini": curve.gini, "KS": curve.ks} if context.study.audience != "clinical" else {}
    return found | {
        name: cells.decimal(value, words.decimals) for name, value in (ranking | {"AUC": curve.auc}).items()
    }


def _test_cells(context: Context, change: AUCChange | None, against: str = "") -> dict[str, Cell]:
    if change is None:
        return {}
    return {
        f"ECB statistic{against}": cells.statistic(change.test.statistic),
        f"ECB p{against}": cells.p_value(change.test.p_value, context.words.least_p),
    }


def _current_cells(context: Context, model: Assessment) -> dict[str, Cell]:
    sampled = model.sampled_curve or model.description
    found = _sample_cells(context, model.sampled_curve, sampled.positives + sampled.negatives, model.observed_rate)
    if (past := model.baseline) is not None:
        if (change := past.difference) is not None:
            heading = f"Change in AUC ({level(change.confidence_level)} CI)"
            found[heading] = cells.estimate(change.value, change.low, change.high, 3)
        found |= _test_cells(context, past.change)
        if past.psi is not None:
            found["PSI"] = cells.decimal(past.psi.value, 3)
    if model.change is not None:
        found["Initial AUC"] = cells.decimal(model.change.earlier_auc, context.words.decimals)
        found |= _test_cells(context, model.change, ", against the initial AUC")
    return found


def _side_by_side(context: Context, models: Sequence[Assessment]) -> Grid:
    by_heading: list[tuple[str, Mapping[str, Cell]]] = []
    parts = []
    for model in models:
        own: list[tuple[str, Mapping[str, Cell]]] = [("current", _current_cells(context, model))]
        if model.baseline is not None:
            earlier = model.baseline.baseline
            own.insert(0, ("baseline", _sample_cells(context, earlier.curve, earlier.rows, earlier.default_rate)))
        parts.append(range(1 + len(by_heading), 1 + len(by_heading) + len(own)))
        by_heading += [
            (f"{model.name}, {sample}" if len(context.models) > 1 else capital(sample), found) for sample, found in own
        ]
    rows = list(dict.fromkeys(row for _, found in by_heading for row in found))
    columns: list[GridColumn] = [(heading, [found.get(row, "") for row in rows]) for heading, found in by_heading]
    notes = ["A small ECB p means that the AUC has fallen."] if any(map(_changes, models)) else []
    if any(model.baseline and model.baseline.difference for model in models):
        notes.append("That test takes the earlier AUC as a constant, while the interval allows for its error too.")
    curves = [model.curve for model in models if model.curve is not None]
    is_on_grades = all(is_graded(curve.named.grades, curve.tally.scores.size) for curve in curves)
    if context.study.audience == "credit" and not is_on_grades:
        notes.append("The ECB's own reporting takes the AUC on rating grades, and not on a continuous score.")
    notes += [
        f"The baseline of {printable(model.name)} leaves out {model.baseline.baseline.omitted:,} for missing values."
        for model in models
        if model.baseline is not None and model.baseline.baseline.omitted
    ]
    notes += context.weighted_notes
    caption = f"Each {context.words.score} against its past"
    return Grid.of_columns(
        caption, [("Measure", rows), *columns], notes=notes, parts=apart(parts, len(models)), short_name="Change"
    )


def _figures(context: Context, models: Sequence[Assessment]) -> list[Block]:
    """A validation of several models has their curves already, and its table says how far each has moved."""
    if context.study.audience == "credit" and len(context.models) > 1:
        return []
    x_label, y_label = context.words.roc_axes
    figures: list[Block] = []
    for model in models:
        if model.curve is not None and model.baseline is not None and (earlier := model.baseline.baseline.curve):
            draw = partial(_draw_both, model.curve, earlier)
            figure = Figure("The current curve and the baseline's.", draw, x_label=x_label, y_label=y_label)
            figures.append(about(model.name, figure) if len(context.models) > 1 else figure)
    return [Columns(figures)] if figures else []


def empty_bin_note(floor: float | None) -> str:
    counts_as = "half a case" if floor is None else f"a share of {floor:g}"
    return f"In the PSI, a bin that is empty in one sample counts there as {counts_as}."


def _bins(context: Context, models: Sequence[Assessment]) -> list[Block]:
    grids = [(model.name, _by_bin(context, model, psi)) for model in models if (psi := _psi(model)) is not None]
    return [about(name, grid) if len(context.models) > 1 else grid for name, grid in grids]


def _by_bin(context: Context, model: Assessment, psi: PSI) -> Grid:
    assert model.baseline is not None
    bins, rate = records(psi.table()), context.words.prevalence
    names = [f"{exact(row['bin'])}*" if row["one_sided"] else cells.exact(row["bin"]) for row in bins]
    columns: list[GridColumn] = [
        ("Scores", [*names, "All"]),
        ("Baseline share", [*(cells.share(row["baseline"]) for row in bins), cells.share(1.0)]),
        ("Current share", [*(cells.share(row["current"]) for row in bins), cells.share(1.0)]),
        ("Part of the PSI", [*(cells.decimal(row["contribution"], 4) for row in bins), cells.decimal(psi.value, 4)]),
    ]
    caption = "The population stability index"
    if (rates := model.baseline.default_rates) is not None:
        caption += f", and the {rate} in each sample"
        wholes = {"baseline": model.baseline.baseline.default_rate, "current": model.observed_rate}
        for sample, whole in wholes.items():
            columns.append((f"{capital(sample)} {rate}", [*map(cells.default_rate, (*rates[sample].tolist(), whole))]))
    notes = [f"* {empty_bin_note(psi.floor)}"] if any(row["one_sided"] for row in bins) else []
    return Grid.of_columns(caption, filled(columns), notes=notes, short_name="PSI")


def _draw_both(current: ROC, baseline: ROC, *, ax: "Axes") -> None:
    current.plot(ax=ax, label="Current", reference_lines="chance")
    baseline.plot(ax=ax, label="Baseline", reference_lines="chance")
