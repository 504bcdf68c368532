"""Which rows were analysed, which were left out, and how their labels were read."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from aurocs._base.results import plain
from aurocs._base.text import amount, exact, percent, printable
from aurocs._inputs.renaming import label_column
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Fact, Facts, Grid
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.settings import Source
from aurocs._report.study import RESTATED, Study
from aurocs._report.words import capital
from aurocs._stats.tally.censoring import HorizonCounts


def section(study: Study) -> Section:
    blocks: list[Block] = [Facts([*_outcome_facts(study), *_row_facts(study), *_assumptions(study)])]
    if study.audience is not None:
        blocks.append(_flow(study))
    findings = []
    methods = []
    if omitted := sum(study.sample.omitted):
        text = f"Missing values left out {omitted:,} of the {study.words.cases}: {_gaps(study)}."
        findings.append(Finding(Topic.WHOLE_SAMPLE, text))
        methods.append(f"{capital(study.words.cases)} with a missing value were left out, and none was imputed.")
    return Section(title="Data", blocks=blocks, findings=findings, methods=methods, content={"data": _content(study)})


def censoring(study: Study) -> Section:
    """Every number rests on this method, so it is stated whichever sections are left out."""
    if study.follow_up is None:
        return Section()
    method = (
        f"The outcome is the event by {_horizon(study, study.follow_up)}. Censoring before then was allowed for by "
        "weighting the other rows by the inverse of Kaplan and Meier's chance of remaining uncensored (Uno, Cai, Tian "
        f"and Wei 2007), which assumes that it is unrelated to the {study.words.score} and to the outcome. Intervals "
        "and tests allow for those weights being estimated (Blanche, Dartigues and Jacqmin-Gadda 2013)."
    )
    sources = ["Uno, Cai, Tian and Wei (2007)", "Blanche, Dartigues and Jacqmin-Gadda (2013)"]
    return Section(methods=[method], sources=sources)


def in_brief(study: Study) -> str:
    sentence = f"A {study.words.positive} has {_event(study)}."
    if filters := _filters(study.origin.source):
        sentence += f" The rows are those with {'; '.join(filters)}."
    return sentence


def _filters(source: Source | None) -> Sequence[str]:
    return () if source is None else source.filters


def _having(study: Study, labels: Sequence[Any]) -> str:
    column = label_column(study.sample)
    values = [exact(study.renaming.value(column, label)) for label in labels]
    return f"{printable(study.renaming.column(column))} = {prose.series(values, 'or')}"


def _horizon(study: Study, counts: HorizonCounts) -> str:
    follow_up = study.sample.design.follow_up
    name = (follow_up and follow_up.time_name) or "time"
    return f"{printable(study.renaming.column(name))} = {exact(counts.horizon)}"


def _event(study: Study) -> str:
    event = _having(study, study.sample.label_roles().positive)
    return event if study.follow_up is None else f"{event} by {_horizon(study, study.follow_up)}"


def _outcome_facts(study: Study) -> list[Fact]:
    roles = study.sample.label_roles()
    counts = study.follow_up
    words = study.words
    facts = [Fact(capital(words.positives), _event(study))]
    if counts is None:
        return [*facts, Fact(capital(words.negatives), _having(study, roles.negative))]
    facts.append(Fact(capital(words.negatives), "Followed until then without that event"))
    if roles.competing:
        role = "left out" if counts.controls_are == "event_free" else f"counted as {words.negatives}"
        facts.append(Fact("Competing events", f"{_having(study, roles.competing)} by then, {role}"))
    if roles.negative:
        facts.append(Fact("Censored", f"{_having(study, roles.negative)} before then, allowed for by weighting"))
    return facts


def _row_facts(study: Study) -> list[Fact]:
    source = study.origin.source
    design = study.sample.design
    facts = []
    if source is not None:
        facts.append(Fact("Rows", _described(source)))
        if source.missing_codes:
            facts.append(Fact("Read as missing", ", ".join(source.missing_codes)))
    if study.origin.baseline_source is not None:
        facts.append(Fact("Baseline", _described(study.origin.baseline_source)))
    if any(study.sample.omitted):
        facts.append(Fact("Missing values", _gaps(study)))
    if design.counts is not None:
        facts.append(Fact("Counts", f"Each row stands for a number of {study.words.cases}"))
    if design.weights is not None:
        facts.append(Fact("Weights", "The rows are weighted, and so are the numbers in each class"))
    if design.clusters is not None:
        facts.append(Fact("Clusters", f"{int(design.clusters.max()) + 1:,}, whose rows are not independent"))
    return facts


def _described(source: Source) -> str:
    files = prose.series([PurePath(file.name).name for file in source.files], "and", most=3)
    return f"{files}, where {'; '.join(source.filters)}" if source.filters else files


def _gaps(study: Study) -> str:
    gaps = (study.sample.gaps or {}).items()
    return prose.series(
        [f"{printable(study.renaming.column(name))} is empty for {cases:,}" for name, cases in gaps], "and"
    )


def _assumptions(study: Study) -> list[Fact]:
    settings = study.settings
    words = study.words
    facts = []
    if settings.cost_fp is not None and settings.cost_fn is not None:
        missed = f"{exact(settings.cost_fn)} for a {words.positive} that is {words.unflagged}"
        facts.append(
            Fact("Costs", f"{missed}, and {exact(settings.cost_fp)} for a {words.negative} that is {words.flagged}")
        )
    if settings.prevalence is not None:
        sampled = percent(study.scores[0].sampled.prevalence)
        text = f"Set to {percent(settings.prevalence)}, where the sample has {sampled}."
        facts.append(Fact(capital(words.prevalence), f"{text} What this changes is marked {RESTATED}"))
    return facts


def _classes(study: Study) -> list[tuple[str, float]]:
    positives, negatives = study.class_headings
    counts = study.follow_up
    curve = study.scores[0].sampled
    if counts is None:
        by_weight = "" if study.sample.design.weights is None else ", by weight"
        return [(f"{positives}{by_weight}", curve.positives), (f"{negatives}{by_weight}", curve.negatives)]
    classes: list[tuple[str, float]] = [(positives, counts.cases), (negatives, counts.controls)]
    if counts.leaves_out_competing:
        classes.append(("Left out for a competing event", counts.competing))
    elif counts.competing:
        classes.append((f"{negatives} with a competing event, among those", counts.competing))
    return [*classes, ("Censored before the horizon", counts.censored)]


def _rows_given(study: Study) -> int:
    labels = study.sample.labels
    return study.sample.positive.size if labels is None else labels.values.size


def _flow(study: Study) -> Grid:
    """From the rows that there were to those that were analysed, as in STARD's diagram."""
    sample = study.sample
    source = study.origin.source
    words = study.words
    given = _rows_given(study)
    used = sample.positive.size
    steps: list[tuple[str, float]] = []
    if source is not None and source.filters and source.rows is not None:
        steps += [("Rows in the data", source.rows), ("Left out by the filters", source.rows - given)]
    else:
        steps.append(("Rows in the data", given))
    has_masses = sample.design.weights is not None or sample.design.counts is not None
    reason = "a missing value, or a weight or count of 0" if has_masses else "a missing value"
    steps += [(f"Left out for {reason}", given - used), ("Rows analysed", used)]
    steps += _classes(study)
    rows: list[list[Cell]] = [[step, cells.count(number)] for step, number in steps]
    if study.follow_up is None or not study.follow_up.leaves_out_competing:
        share = f"{capital(words.prevalence)} in the sample" if study.follow_up is None else "Cumulative incidence"
        rows.append([share, cells.share(study.scores[0].sampled.prevalence)])
    notes = []
    if any(omitted := sample.omitted):
        notes.append(
            f"Those with a missing value were {amount(omitted.positive)} {words.positives}, "
            f"{amount(omitted.negative)} {words.negatives} and {amount(omitted.unlabelled)} with no outcome."
        )
    return Grid(f"The {words.cases} that were analysed", ["Stage", "Number"], rows, notes=notes, short_name="Data")


def _content(study: Study) -> Content:
    sample = study.sample
    source = study.origin.source
    roles = sample.label_roles()
    return {
        "label": label_column(sample),
        "positive": plain(roles.positive),
        "negative": plain(roles.negative),
        "competing": plain(roles.competing),
        "filters": list(_filters(source)),
        "baseline_filters": list(_filters(study.origin.baseline_source)),
        "rows_read": source.rows if source is not None and source.rows is not None else _rows_given(study),
        "rows_selected": _rows_given(study),
        "missing": [{"column": name, "cases": cases} for name, cases in (sample.gaps or {}).items()],
        "cost_fp": study.settings.cost_fp,
        "cost_fn": study.settings.cost_fn,
        "set_prevalence": study.settings.prevalence,
    }
