"""A model period by period."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from aurocs._analysis.groups.keyed import keyed_table
from aurocs._base.table import Table, records
from aurocs._base.text import amount, exact, plural, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Chapter, Document, Fact, Facts, Figure, Grid, GridColumn, Heading, Paragraph
from aurocs._draw.chart import STACKED
from aurocs._draw.saving import PICTURES
from aurocs._present import characteristics, intervals, prose, record
from aurocs._present.baseline import PSI_METHOD, empty_bin_note
from aurocs._present.characteristics import period_columns, place
from aurocs._present.credit_measures import (
    FALL_NOTE,
    MEASURES,
    NEWS,
    Row,
    breached,
    breaches_with_values,
    failure_of,
    filled,
    limit_cell,
    measured,
    no_breach,
    p_clause,
    remarks_on,
    shown,
    with_whole_defaults,
)
from aurocs._present.section import Finding, News, Section, Topic, methods_chapter
from aurocs._present.sectioned import SectionedWriteUp
from aurocs._present.write_up import Content
from aurocs.credit._latest import WorstSegment, clearest_fall, latest_rows, most_understated_pd
from aurocs.credit._limits import noun_of, worst
from aurocs.credit._measures import NO_JEFFREYS_TEST
from aurocs.credit._monitoring_table import MonitoredModel, Monitoring
from aurocs.credit._segments import by_segment

# By the column that each explains.
_METHODS = {
    "gini": "The Gini is twice the AUC less one, and KS the largest gap between the two classes' distributions.",
    "jeffreys_p_value": "Each period's mean PD was tested against its defaults by the one-sided Jeffreys test (Brown, "
    "Cai and DasGupta 2001), which takes defaults as independent.",
    "change_p_value": "Each period's AUC was tested against the initial one by the one-sided test of the European "
    "Central Bank (2019). No p-value is adjusted for the number of periods.",
    "psi": f"Each period's scores, with or without outcomes, were compared with the baseline's. {PSI_METHOD}",
}
_OF_DEFAULTS = ("rows", "defaults", "default_rate", "pd", "jeffreys_p_value")
_FIGURE_SIZE = (8.0, 6.5)


class MonitoringWriteUp(SectionedWriteUp[Monitoring]):
    extra_formats = (".csv", *PICTURES)

    def _write_sections(self) -> dict[str, Section]:
        result = self.result
        sections = {}
        for number, model in enumerate(result.models, 1):
            sections[f"score-{number}"] = Section(
                title=model.name, blocks=[self._grid(model)], findings=self._findings_of(model)
            )
        sections["trends"] = Section(title="Trends", blocks=self._figures(), methods=self._methods())
        return sections | {"characteristics": characteristics.section(result)}

    def write(self) -> Document:
        opening = Chapter("findings", "Findings", [*self._findings.blocks, self._overview()])
        methods = methods_chapter(self._sections.values(), [Facts(self._facts())])
        return Document(self._title, self._span, [opening, *self._chapters(), methods])

    def failure(self) -> str | None:
        return failure_of(self.result.gate)

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        yield Paragraph([*self._findings.leading, *self._findings.further])
        for model in self.result.models:
            yield from (Heading(f"{model.name} by {', '.join(self.result.by)}"), self._grid(model))
        for grid in self._sections["characteristics"].blocks:
            assert isinstance(grid, Grid)
            yield from (Heading(grid.caption), grid)

    def content(self) -> Content:
        result = self.result
        options = {name: getattr(result, name) for name in ("floor", "confidence_level", "method")}
        return {
            "title": self._title,
            "findings": self._findings.leading,
            "further_findings": self._findings.further,
            "rows": records(self.table()),
            "characteristics": None if result.characteristics is None else records(result.characteristics),
            "models": [{**model.to_dict(), "limits": result.limits.to_dict(), **options} for model in result.models],
            "gate": result.gate,
            "methods": [sentence for section in self._sections.values() for sentence in section.methods],
            "provenance": record.content(self._with_template(result.inputs), self._command),
            "output": None,
        }

    def table(self) -> Table:
        """With a first column that names the score, even if there is only one."""
        result = self.result
        if len(result.models) > 1:
            return result
        keys = [
            (result.models[0].name, *key) for key in zip(*(result[name].tolist() for name in result.by), strict=True)
        ]
        return keyed_table(
            ["score", *result.by], keys, {name: result[name] for name in result if name not in result.by}
        )

    def figure(self) -> Figure:
        return Figure("", self.result.plot, size=STACKED)

    @property
    def _title(self) -> str:
        names = [model.name for model in self.result.models]
        return self.result.title or f"Monitoring of {prose.series(names, 'and', most=len(names))}"

    @property
    def _span(self) -> str:
        result = self.result
        first, last = (", ".join(map(exact, result.period_keys[end])) for end in (0, -1))
        periods = first if first == last else f"{len(result.period_keys):,} periods, from {first} to {last}"
        return f"{periods}, in each segment of {', '.join(result.segments)}" if result.segments else periods

    def _figures(self) -> list[Block]:
        """The scores share one, unless the segments need the lines."""
        result = self.result
        if not result.segments:
            return [Figure("The trends from period to period.", result.plot, size=_FIGURE_SIZE)]
        return [
            Figure(f"The trends of {model.name} in each segment.", partial(result.plot, score=model.name), _FIGURE_SIZE)
            for model in result.models
        ]

    def _segments_of(self, model: MonitoredModel) -> list[list[Row]]:
        segments = by_segment(self.result.rows_of(model.name), self.result.segments)
        return [list(map(with_whole_defaults, rows)) for rows in segments.values()]

    def _findings_of(self, model: MonitoredModel) -> list[Finding]:
        segments, name = self._segments_of(model), printable(model.name)
        rows = [row for own in segments for row in own]
        findings = [
            self._on_lights(name, rows),
            self._on_ranking(name, clearest_fall(segments, self.result.confidence_level)),
            self._on_pd(name, most_understated_pd(segments, self.result.confidence_level)),
            self._on_stability(name, latest_rows(segments, "psi")),
        ]
        if omitted := sum(row["omitted"] for row in rows):
            text = f"The figures of {name} omit {plural(omitted, 'account')} with missing values."
            findings.append(Finding(Topic.WHOLE_SAMPLE, text, News.DOUBT))
        return [finding for finding in findings if finding is not None]

    def _on_lights(self, name: str, rows: Sequence[Row]) -> Finding | None:
        result = self.result
        if not result.limits:
            return None
        light = worst(row["light"] for row in rows)
        if light is None or light == "green":
            return Finding(Topic.RANKING, no_breach(name, light), NEWS[light], is_answer=light is not None)
        order = {period: number for number, period in enumerate(result.period_keys)}
        lit = [row for row in rows if row["light"] == light]
        last = max(lit, key=lambda row: order[tuple(row[key] for key in result.periods)])
        count = f"{len(lit):,} of {plural(len(rows), 'period')}{' by segment' if result.segments else ''}"
        text = f"{name} is {light} in {count}, last in {place(result, last)} ({breaches_with_values(last)})."
        if light == "red" and (amber := sum(row["light"] == "amber" for row in rows)):
            text += f" It is amber in {amber:,} more."
        return Finding(Topic.RANKING, text, NEWS[light], is_answer=True)

    def _on_ranking(self, name: str, segment: WorstSegment | None) -> Finding | None:
        if segment is None:
            return None
        row, has_fallen = segment
        text = f"In {place(self.result, row)}, the Gini of {name} is {shown('gini', row['gini'])}"
        if math.isnan(row["earlier_gini"]):
            return Finding(Topic.RANKING, f"{text}.")
        text += f", against an initial {shown('gini', row['earlier_gini'])}"
        evidence = f"(ECB test, {p_clause(row['change_p_value'])})"
        if has_fallen:
            return Finding(Topic.RANKING, f"{text}: a significant fall {evidence}.", News.BAD)
        return Finding(Topic.RANKING, f"{text} {evidence}.")

    def _on_pd(self, name: str, segment: WorstSegment | None) -> Finding | None:
        if segment is None:
            return None
        row, is_too_low = segment
        text = (
            f"In {place(self.result, row)}, the mean PD of {name}, {shown('pd', row['pd'])}, "
            f"{'is' if is_too_low else 'is not shown to be'} too low for the default rate of "
            f"{shown('default_rate', row['default_rate'])} (Jeffreys test, {p_clause(row['jeffreys_p_value'])})."
        )
        return Finding(Topic.WHOLE_SAMPLE, text, News.BAD if is_too_low else News.GOOD)

    def _on_stability(self, name: str, latest: Sequence[Row]) -> Finding | None:
        if not latest:
            return None
        row = max(latest, key=lambda row: row["psi"])
        text = f"In {place(self.result, row)}, the PSI of {name} is {shown('psi', row['psi'])}."
        if "no outcomes" in _reasons(row):
            text += " The outcomes are not in yet."
        return Finding(Topic.WHOLE_SAMPLE, text)

    def _overview(self) -> Grid:
        rows: list[Row] = []
        names: list[str] = []
        for model in self.result.models:
            for own in self._segments_of(model):
                known = [row for row in latest_rows([own], "default_rate") if row is not own[-1]]
                rows += [*known, own[-1]]
                names += [model.name] * (len(known) + 1)
        keys: list[GridColumn] = [("Model", names), *period_columns(self.result, rows)]
        columns = [
            *measured(rows, "rows", "default_rate", "pd"),
            ("Initial Gini", [MEASURES["gini"].cell(row["earlier_gini"]) for row in rows]),
            *measured(rows, "gini", "ks", "psi"),
            ("Light", [cells.lamp(row["light"]) for row in rows]),
        ]
        caption = "The latest period"
        if any(math.isnan(row["default_rate"]) for row in rows) and any(row["default_rate"] >= 0 for row in rows):
            caption += ", and the latest with outcomes"
        return Grid.of_columns(caption, [*keys, *filled(columns)], len(keys), short_name="Latest")

    def _baseline_row(self, row: Row) -> Row:
        """What a segment's rows are held against, as one of them."""
        blank = {name: math.nan if name in MEASURES else "" for name in row}
        earlier = {name: row[f"earlier_{name}"] for name in ("auc", "gini", "ks", "default_rate")}
        keys = {key: row[key] for key in self.result.segments} | dict.fromkeys(self.result.periods, "Initial")
        return blank | earlier | keys | {"pending": 0}

    def _grid(self, model: MonitoredModel) -> Grid:
        """Without the columns that are empty in every period."""
        result = self.result
        segments = self._segments_of(model)
        periods = [row for own in segments for row in own]
        rows: list[Row] = []
        for own in segments:
            has_past = own[0]["earlier_auc"] >= 0 and any(row["default_rate"] >= 0 for row in periods)
            rows += [self._baseline_row(own[0]), *own] if has_past else own
        keys = period_columns(self.result, rows)
        volume = filled(measured(rows, *_OF_DEFAULTS))
        intervals = [cells.interval(row["low"], row["high"], 3) for row in rows]
        ranking = filled(
            [
                *measured(rows, "auc"),
                (prose.interval_heading(result.confidence_level), intervals),
                *measured(rows, "gini", "ks", "gini_drop", "change_p_value"),
            ]
        )
        verdicts = filled(
            [
                *measured(rows, "psi"),
                ("Light", [cells.lamp(row["light"]) for row in rows]),
                ("Notes", [_notes(row) for row in rows]),
            ]
        )
        middle = len(keys) + len(volume)
        parts = [range(len(keys), middle), range(middle, middle + len(ranking) + len(verdicts))]
        names = [", ".join(exact(row[key]) for key in (*result.segments, *result.periods)) for row in periods]
        notes = [
            *self._explanations(model),
            *(self._legend() if model is result.models[0] else ()),
            *prose.method_notes(names, [row["auc_method"] for row in periods]),
        ]
        caption = f"The defaults, ranking and stability of {model.name}"
        columns = [*keys, *volume, *ranking, *verdicts]
        return Grid.of_columns(caption, columns, len(keys), notes=notes, parts=parts, short_name=model.name)

    def _explanations(self, model: MonitoredModel) -> list[str]:
        result, baseline = self.result, model.baseline
        described = f"The baseline has {amount(baseline.rows)} accounts"
        if baseline.curve is not None:
            described += f", {amount(baseline.curve.positives)} defaults and an AUC of {baseline.auc:.3f}"
        if baseline.omitted:
            described += f", and omits {plural(baseline.omitted, 'row')} with missing values"
        sentences = [f"{described}."]
        if result.segments:
            sentences.append(
                f"Each segment of {', '.join(result.segments)} is held against its own rows of the baseline."
            )
        elif model.initial_auc >= 0 and model.initial_auc != baseline.auc:
            sentences.append(
                f"The initial AUC of {model.initial_auc:.3f}, and its Gini, are those that are documented."
            )
        return sentences

    def _legend(self) -> list[str]:
        """What holds for every score's table, and so stands under the first."""
        result, sentences = self.result, []
        rows = records(result)
        if any(row["change_p_value"] >= 0 for row in rows):
            sentences += ["A small ECB p means that the AUC is under the initial one.", FALL_NOTE]
        if any(row["jeffreys_p_value"] >= 0 for row in rows):
            sentences.append("A small Jeffreys p means that the mean PD is too low.")
        if any(NO_JEFFREYS_TEST in row["reason"] for row in rows):
            sentences.append("There is no Jeffreys test, because it needs unweighted, independent accounts.")
        if result.floor is not None:
            sentences.append(empty_bin_note(result.floor))
        if any(map(breached, rows)):
            sentences.append("The notes name the measures that reached a limit.")
        return sentences

    def _methods(self) -> list[str]:
        result = self.result
        sentences = intervals.of_aucs(result["auc_method"].tolist())
        sentences += [text for column, text in _METHODS.items() if not all(map(math.isnan, result[column]))]
        sentences.append(empty_bin_note(result.floor))
        if result.limits:
            sentences.append(
                "A period's light is the worst over the limits that apply to it. The Jeffreys test lights no "
                "period without a default."
            )
        return sentences

    def _facts(self) -> list[Fact]:
        result = self.result
        sources = {"Rows": result.provenance, "Baseline": result.baseline_provenance}
        facts = [Fact(role, record.described(source)) for role, source in sources.items() if source is not None]
        for column, limit in result.limits.by_column.items():
            levels = [f"{light} at {limit_cell(column, limit, value).text}" for light, value in limit.levels().items()]
            facts.append(Fact(f"Limit on {noun_of(column)}", ", ".join(levels)))
        return [*facts, *record.facts(sources.values(), self._with_template(result.inputs), self._command)]


def _reasons(row: Row) -> list[str]:
    reasons: str = row["reason"]
    return reasons.split("; ")


def _notes(row: Row) -> str:
    """The lack of a Jeffreys test is said once, under the table."""
    return remarks_on(row, [reason for reason in _reasons(row) if NO_JEFFREYS_TEST not in reason])
