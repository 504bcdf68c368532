"""Which rows a report analysed, which it left out, and how it read their labels."""

from collections.abc import Sequence

from aurocs._base.results import plain
from aurocs._base.text import amount, capital, exact, percent, plural, printable
from aurocs._base.types import Label
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Fact, Facts, Grid
from aurocs._documents.cells import Cell
from aurocs._evaluation.origin import RowFlow
from aurocs._evaluation.results import Study
from aurocs._inputs.sources import JoinCounts
from aurocs._present import prose, record
from aurocs._present.section import RESTATED, Context, Finding, News, Section, Topic
from aurocs._present.words import WORDS
from aurocs._present.write_up import Content

_MANY_MISSING = 0.05  # of the rows; past this, those that are left may not stand for the rest


def section(context: Context, rows: RowFlow) -> Section:
    words = context.words
    facts = [*_outcome_facts(context, rows), *row_facts(context.study, rows), *_assumptions(context)]
    blocks: list[Block] = [Facts(facts)]
    if context.study.audience is not None and (rows.used != rows.read or context.study.has_weights):
        blocks.append(_flow(context, rows))
    elif context.study.audience is not None and context.study.prevalence is None:
        # No row was left out, and the subtitle has each class's size.
        blocks = [Facts([*facts, *(Fact(name, share.text) for name, share in _observed_share(context))])]
    title = "Participants" if context.study.audience == "clinical" else "Data"
    if not any(rows.omitted):
        return Section(title=title, blocks=blocks)
    units = "observations" if context.study.clusters else words.cases
    finding = f"Missing values left out {sum(rows.omitted):,} of the {units}: {_gaps(context.study, rows)}."
    news = News.DOUBT if sum(rows.omitted) > _MANY_MISSING * rows.selected else News.PLAIN
    method = f"{capital(words.cases)} with a missing value were left out, and none was imputed."
    return Section(title=title, blocks=blocks, findings=[Finding(Topic.WHOLE_SAMPLE, finding, news)], methods=[method])


def censoring(context: Context, rows: RowFlow) -> Section:
    """Every number rests on this method, so it is stated whichever sections are left out."""
    return Section(methods=context.censoring_methods(_horizon(context, rows))) if context.is_censored else Section()


def in_brief(context: Context, rows: RowFlow) -> str:
    sentence = f"A {context.words.positive} has {_event(context, rows)}."
    if rows.obligors is not None:
        sentence = f"The {context.words.positives} are {_counted(context, rows)}."
    if filters := record.filters(rows.provenance):
        sentence += f" The rows are those with {'; '.join(filters)}."
    return sentence


def provenance_facts(rows: RowFlow, command: str) -> Facts:
    left_out = amount(sum(rows.omitted))
    if any(rows.omitted):
        left_out += f" ({', '.join(f'{amount(cases)} {kind}' for kind, cases in rows.omitted._asdict().items())})"
    return Facts(
        [
            Fact("Rows used", amount(rows.used)),
            Fact("Omitted for missing values", left_out),
            *record.facts([rows.provenance, rows.baseline_provenance], rows.inputs, command),
        ]
    )


def provenance_content(study: Study, rows: RowFlow, command: str) -> Content:
    return {
        "rows_used": rows.used,
        "omitted": sum(rows.omitted),
        "omitted_by_class": rows.omitted._asdict(),
        "weights": study.has_weights,
        "counts": study.has_counts,
        "clusters": study.clusters is not None,
        "assumed": record.assumed([rows.provenance, rows.baseline_provenance]),
        "queries": [
            {"source": query.source, "sql": query.sql, "rows": query.rows}
            for query in record.queries([rows.provenance, rows.baseline_provenance])
        ],
        **record.content(rows.inputs, command),
    }


def content(context: Context, rows: RowFlow) -> Content:
    cost_fp, cost_fn = context.study.costs or (None, None)
    return {
        "label": rows.label,
        **plain(rows.labels._asdict()),
        "filters": record.filters(rows.provenance),
        "baseline_filters": record.filters(rows.baseline_provenance),
        "id": rows.provenance and rows.provenance.id,
        "join": rows.provenance and rows.provenance.join and rows.provenance.join._asdict(),
        "rows_read": rows.read,
        "rows_selected": rows.selected,
        "missing": [{"column": name, "cases": cases} for name, cases in rows.gaps.items()],
        "cost_fp": cost_fp,
        "cost_fn": cost_fn,
        "set_prevalence": context.study.prevalence,
    }


def _having(context: Context, rows: RowFlow, labels: Sequence[Label]) -> str:
    renaming = context.study.renaming
    values = [exact(renaming.value(rows.label, label)) for label in labels]
    return (
        f"{printable(renaming.column(rows.label))} = {prose.series(values, 'or')}" if values else "None in these rows"
    )


def _horizon(context: Context, rows: RowFlow) -> str:
    times = prose.series([exact(time) for time in context.horizons], "or", most=len(context.horizons))
    return f"{printable(context.study.renaming.column(rows.time or 'time'))} = {times}"


def _event(context: Context, rows: RowFlow) -> str:
    event = _having(context, rows, rows.event)
    return f"{event} by {_horizon(context, rows)}" if context.is_censored else event


def _counted(context: Context, rows: RowFlow) -> str:
    defaults, obligors = (printable(context.study.renaming.column(str(name))) for name in (rows.label, rows.obligors))
    return f"counted in the column {defaults}, out of {obligors}"


def _outcome_facts(context: Context, rows: RowFlow) -> list[Fact]:
    roles, counts, words = rows.labels, context.models[0].description.follow_up, context.words
    if rows.obligors is not None:
        return [Fact(capital(words.positives), capital(_counted(context, rows)))]
    facts = [Fact(capital(words.positives), _event(context, rows))]
    if counts is None:
        return [*facts, Fact(capital(words.negatives), _having(context, rows, roles.negative))]
    facts.append(Fact(capital(words.negatives), "Followed until then without that event"))
    if roles.competing:
        role = "left out" if counts.controls_are == "event_free" else f"counted as {words.negatives}"
        facts.append(Fact("Competing events", f"{_having(context, rows, roles.competing)} by then, {role}"))
    if roles.negative:
        facts.append(Fact("Censored", f"{_having(context, rows, roles.negative)} before then"))
    return facts


def row_facts(study: Study, rows: RowFlow) -> list[Fact]:
    facts = []
    if rows.provenance is not None:
        facts.append(Fact("Rows", record.described(rows.provenance)))
        if join := rows.provenance.join:
            facts.append(Fact("Join", _joined(join)))
        if rows.provenance.id is not None:
            facts.append(Fact("Id", f"{printable(rows.provenance.id)}, which no two rows share"))
        if codes := rows.provenance.missing_codes:
            facts.append(Fact("Read as missing", ", ".join(map(exact, codes))))
    if rows.baseline_provenance is not None:
        facts.append(Fact("Baseline", record.described(rows.baseline_provenance)))
    if any(rows.omitted):
        facts.append(Fact("Missing values", _gaps(study, rows)))
    if study.has_counts:
        facts.append(Fact("Counts", f"Each row stands for a number of {WORDS[study.audience].cases}"))
    if study.has_weights:
        facts.append(Fact("Weights", "The rows are weighted, and so are the numbers in each class"))
    if study.clusters is not None:
        facts.append(Fact("Clusters", f"{study.clusters:,}, whose rows are not independent"))
    return facts


def _joined(join: JoinCounts) -> str:
    alone = [(join.only_in_first, join.first), (join.only_in_second, join.second)]
    parts = [f"{count:,} only in {name}" for count, name in alone if count]
    return prose.series([f"{plural(join.in_both, 'row')} in both", *(parts or ["none without a partner"])], "and")


def _gaps(study: Study, rows: RowFlow) -> str:
    shown = study.renaming.column
    return prose.series(
        [f"{printable(shown(name))} is empty for {cases:,}" for name, cases in rows.gaps.items()], "and"
    )


def _assumptions(context: Context) -> list[Fact]:
    study, words = context.study, context.words
    facts = []
    if study.costs is not None:
        cost_fp, cost_fn = map(exact, study.costs)
        missed = f"{cost_fn} for a {words.positive} that is {words.unflagged}"
        facts.append(Fact("Costs", f"{missed}, and {cost_fp} for a {words.negative} that is {words.flagged}"))
    if study.prevalence is not None:
        text = f"Set to {percent(study.prevalence)}, where the sample has {percent(context.models[0].observed_rate)}."
        facts.append(Fact(capital(words.prevalence), f"{text} What this changes is marked {RESTATED}"))
    return facts


def _classes(context: Context) -> list[tuple[str, float]]:
    positives, negatives = context.class_headings
    model = context.models[0]
    counts = model.description.follow_up
    if len(context.horizons) > 1:  # the table of the horizons has each one's
        return []
    if counts is None:
        sampled = model.sampled_curve or model.description
        by_weight = ", by weight" if context.study.has_weights else ""
        return [(f"{positives}{by_weight}", sampled.positives), (f"{negatives}{by_weight}", sampled.negatives)]
    classes: list[tuple[str, float]] = [(positives, counts.cases), (negatives, counts.controls)]
    if counts.leaves_out_competing:
        classes.append(("Left out for a competing event", counts.competing))
    elif counts.competing:
        classes.append((f"{negatives} with a competing event, among those", counts.competing))
    return [*classes, ("Censored before the horizon", counts.censored)]


def _observed_share(context: Context) -> list[tuple[str, cells.Number]]:
    counts = context.models[0].description.follow_up
    if counts is not None and (counts.leaves_out_competing or len(context.horizons) > 1):
        return []
    name = f"{capital(context.words.prevalence)} in the sample" if counts is None else "Cumulative incidence"
    return [(name, cells.share(context.models[0].observed_rate))]


def _flow(context: Context, rows: RowFlow) -> Grid:
    """From the rows that there were to those that were analysed."""
    words, study = context.words, context.study
    steps: list[tuple[str, float]] = []
    if join := rows.provenance and rows.provenance.join:
        steps += [
            ("Rows matched by the join", join.in_both),
            (f"Only in {join.first}", join.only_in_first),
            (f"Only in {join.second}", join.only_in_second),
        ]
    steps.append(("Rows in the data", rows.read))
    if record.filters(rows.provenance) and rows.obligors is None:
        steps.append(("Left out by the filters", rows.read - rows.selected))
    reason = (
        "a missing value, or a weight or count of 0" if study.has_weights or study.has_counts else "a missing value"
    )
    steps += [(f"Left out for {reason}", rows.selected - rows.used), ("Rows analysed", rows.used), *_classes(context)]
    table: list[list[Cell]] = [[step, cells.count(number)] for step, number in steps]
    table += [[name, share] for name, share in _observed_share(context)]
    notes = []
    if any(omitted := rows.omitted):
        notes.append(
            f"Those with a missing value were {amount(omitted.positive)} {words.positives}, "
            f"{amount(omitted.negative)} {words.negatives} and {amount(omitted.unlabelled)} with no outcome."
        )
    return Grid(f"The {words.cases} that were analysed", ["Stage", "Number"], table, notes=notes, short_name="Data")
