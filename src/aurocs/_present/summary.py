"""The accuracy table, in the words and the rounding of a paper."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from aurocs._analysis.studies.summary_result import Summary, first_rows, forest_of, row_name
from aurocs._analysis.studies.summary_rows import COUNTS, FOLLOWED
from aurocs._base.checks import whole
from aurocs._base.table import Table, records, row_count
from aurocs._base.text import capital, exact, level, percent
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Chapter, Document, Figure, Grid, GridColumn, Heading, References
from aurocs._documents.cells import Cell
from aurocs._draw.saving import PICTURES
from aurocs._present import intervals, prose
from aurocs._present.rates import CLINICAL_RATES, RATE_ABBREVIATIONS, clinical_rate, methods_of_rates
from aurocs._present.references import cited_in
from aurocs._present.thresholds import CHOSEN
from aurocs._present.words import WORDS, aim_of
from aurocs._present.write_up import Content, WriteUp

_WORDS = WORDS["clinical"]
_MOST_PRINTED = 60
_ADJUSTMENTS = {
    "holm": "by Holm's (1979) method",
    "fdr": "for the false discovery rate by Benjamini and Hochberg's (1995) method",
}


class SummaryWriteUp(WriteUp[Summary]):
    extra_formats = (".csv", *PICTURES)
    workbook_is_table = True

    def write(self) -> Document:
        grid = self._grid()
        blocks: list[Block] = [grid]
        if references := cited_in(" ".join(self._methods())):
            blocks += [Heading("References"), References(references)]
        return Document(grid.caption, "", [Chapter("summary", "", blocks)], is_bare=True)

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        """With no list of abbreviations, and a screen with its clearest columns first."""
        table, grid = self.result, self._grid()
        rows, notes = list(grid.rows), list(grid.notes[1:])
        if table.setting.is_screen:
            rows = [rows[row] for row in np.lexsort((-table["information_value"], table["p_value"]))]
            if len(rows) > 2 * _MOST_PRINTED:
                shown = (
                    f"These are the {_MOST_PRINTED} of {len(rows):,} rows with the smallest p. A saved file has all."
                )
                notes.insert(0, shown)
                rows = rows[:_MOST_PRINTED]
        return [Heading(grid.caption), replace(grid, rows=rows, notes=notes)]

    def content(self) -> Content:
        table = self.result
        options = {name: getattr(table, name) for name in ("confidence_level", "method", "adjustment", "prevalence")}
        return {"by": list(table.key_columns[1:]), **options, "rows": records(table), "output": None}

    def table(self) -> Table:
        return self.result

    def figure(self) -> Figure:
        return Figure("Each AUC with its interval.", self.result.plot, forest_of(self.result).size)

    @property
    def _digits(self) -> int | None:
        return None if self.presentation.digits is None else whole("digits", self.presentation.digits, 1, 8)

    @property
    def _has_cut_offs(self) -> bool:
        return "rule" in self.result

    @property
    def _shared_size(self) -> int | None:
        """An n that holds for every row goes in the caption, and saves the table a column."""
        sizes = {size for size in self.result["size"].tolist() if size is not None and not math.isnan(size)}
        return int(sizes.pop()) if len(sizes) == 1 and not self.result.setting.has_clusters else None

    def _grid(self) -> Grid:
        table = self.result
        score, *groups = table.key_columns
        keys: list[GridColumn] = [("Marker", table[score].tolist())]
        keys += [
            (capital(name) if table.setting.has_subgroups else name, [cells.exact(key) for key in table[name].tolist()])
            for name in groups
        ]
        # A further cut-off stands under the first, without what they share.
        firsts = set(first_rows(table))
        of_scores = [
            (heading, [cell if row in firsts else "" for row, cell in enumerate(column)])
            for heading, column in (*self._sizes(), *self._ranking())
        ]
        if not self._has_cut_offs:
            return Grid.of_columns(self._caption(), [*keys, *of_scores], len(keys), notes=self._notes())
        rule = len(keys) + len(of_scores)
        middle = rule + 1 + len(COUNTS) + 2  # after the counts, the sensitivity and the specificity
        columns = [*keys, *of_scores, *self._cut_offs()]
        parts = [range(len(keys), rule), range(rule, middle), [rule, *range(middle, len(columns))]]
        return Grid.of_columns(self._caption(), columns, len(keys), notes=self._notes(), parts=parts)

    def _counts(self, name: str) -> list[Cell]:
        return [cells.count(count) for count in self.result[name].tolist()]

    def _with_interval(self, heading: str) -> str:
        return f"{heading} ({level(self.result.confidence_level)} CI)"

    def _estimates(self, name: str) -> Iterable[tuple[float, float, float]]:
        return zip(*(self.result[name + end].tolist() for end in ("", "_low", "_high")), strict=True)

    def _sizes(self) -> list[GridColumn]:
        table = self.result
        positives, negatives = table.setting.class_names
        headings = {
            "positives": positives or capital(_WORDS.positives),
            "negatives": negatives or capital(_WORDS.negatives),
        }
        if table.setting.horizon is not None:
            headings = {name: capital(name) for name in FOLLOWED}
        sizes = {"size": "n"} if self._shared_size is None else {}
        if table.setting.has_clusters:
            sizes = {"clusters": "Participants", "size": "Observations"}
        headings = {**sizes, **headings, "omitted": "Missing"}
        return [
            (heading, self._counts(name))
            for name, heading in headings.items()
            if name not in ("competing", "omitted") or table[name].any()
        ]

    def _ranking(self) -> list[GridColumn]:
        table, is_screen = self.result, self.result.setting.is_screen
        digits = self._digits or _WORDS.decimals or 3
        aucs = [
            reason if math.isnan(auc) else cells.estimate(auc, low, high, digits)
            for (auc, low, high), reason in zip(self._estimates("auc"), table["reason"], strict=True)
        ]
        columns: list[GridColumn] = [(self._with_interval("AUC"), aucs)]
        for name, heading in (("gini", "Gini"), ("information_value", "IV")):
            if is_screen and not np.isnan(table[name]).all():
                columns.append((heading, [cells.decimal(value, digits) for value in table[name].tolist()]))
        # A paper's "< 0.001" would make all of a screen's p-values alike.
        least = cells.LEAST_P_VALUE if is_screen else _WORDS.least_p
        p_values = {"p_value": "p", **({"adjusted_p_value": "Adjusted p"} if self._shows_adjustment() else {})}
        return columns + [
            (heading, [cells.p_value(p, least) for p in table[name].tolist()]) for name, heading in p_values.items()
        ]

    def _cut_offs(self) -> list[GridColumn]:
        table = self.result
        columns: list[GridColumn] = [("Cut-off", list(map(_cut_off, table.setting.conditions, table["chosen"])))]
        cell = cells.count if table.setting.horizon is None else cells.share
        columns += [(name.upper(), [cell(each) for each in table[name].tolist()]) for name in COUNTS]
        for rate, heading in CLINICAL_RATES.items():
            shown = [clinical_rate(rate, *each, self._digits) for each in self._estimates(rate)]
            columns.append((self._with_interval(heading), shown))
        return columns

    def _shows_adjustment(self) -> bool:
        """A table of chosen markers with their rates has no room for it, and no need."""
        is_wanted = self.result.setting.is_screen or not self._has_cut_offs
        return is_wanted and int(np.count_nonzero(~np.isnan(self.result["p_value"]))) > 1

    def _caption(self) -> str:
        table, setting = self.result, self.result.setting
        scores = list(dict.fromkeys(table["score"].tolist()))
        is_listable = len(scores) == 1 or (len(scores) <= 3 and not any("," in name for name in scores))
        caption = f"Diagnostic accuracy of {prose.series(scores, 'and') if is_listable else f'{len(scores):,} markers'}"
        if setting.outcome is not None:
            caption += f" for {setting.outcome}"
        if setting.horizon is not None:
            caption += f" by time {exact(setting.horizon)}"
        if setting.has_subgroups:
            caption += ", overall and in subgroups"
        elif groups := table.key_columns[1:]:
            caption += f", by {prose.series(groups, 'and')}"
        return caption if self._shared_size is None else f"{caption} (n = {self._shared_size:,})"

    def _notes(self) -> list[str]:
        """The abbreviations come first."""
        table, setting = self.result, self.result.setting
        notes = [self._abbreviations(), " ".join(self._methods()), " ".join(self._data())]
        firsts = first_rows(table)
        names = [row_name(table, row) for row in firsts]
        notes += prose.method_notes(names, [table["method"][row] for row in firsts])
        if (np.isnan(table["auc_low"]) & ~np.isnan(table["auc"])).any():
            notes.append("An AUC has no interval where a class has only one independent case.")
        if setting.goal is not None and table["chosen"].any():
            where = "in each group of these data" if len(table.key_columns) > 1 else "on these data"
            notes.append(
                f"{CHOSEN} Chosen {where} for {aim_of(setting.goal, 'clinical')}, so its accuracy is optimistic, "
                "and the intervals do not allow for the choice."
            )
        return [note for note in notes if note]

    def _abbreviations(self) -> str:
        terms = ["AUC, area under the receiver operating characteristic curve", "CI, confidence interval"]
        if self.result.setting.is_screen and self.result.setting.horizon is None:
            terms.append("IV, information value")
        if self._has_cut_offs:
            terms += [
                "TP, FP, FN and TN, true positives, false positives, false negatives and true negatives",
                RATE_ABBREVIATIONS,
            ]
        return "; ".join(terms) + "."

    def _methods(self) -> list[str]:
        table = self.result
        sentences = intervals.of_aucs(table["method"].tolist())
        if sentences:
            sentences.append("Its p-value is two-sided, against 0.5, and inverts that interval.")
        if self._shows_adjustment():
            sentences.append(f"The p-values are adjusted {_ADJUSTMENTS[table.adjustment]}.")
        sentences += methods_of_rates(table.setting.rate_methods)
        if table.prevalence is not None:
            sentences.append(f"Predictive values are for a prevalence of {percent(table.prevalence)}, by Bayes' rule.")
        return sentences

    def _lacks_levels(self) -> bool:
        table, totals = self.result, Counter[tuple[str, str]]()
        for row in first_rows(table):
            totals[table["score"][row], table["subgroup"][row]] += table["size"][row]
        return len({(score, size) for (score, _), size in totals.items()}) > len(set(table["score"]))

    def _data(self) -> list[str]:
        table, setting = self.result, self.result.setting
        sentences = []
        if setting.outcome and setting.positive_labels:
            sentences.append(f"Cases are those with {setting.outcome} = {' or '.join(setting.positive_labels)}.")
        if lower := list(dict.fromkeys(table["score"][table["direction"] == "lower"].tolist())):
            sentences.append(f"Low values of {prose.series(lower, 'and', most=row_count(table))} count as positive.")
        if table["omitted"].any():
            rows = "every marker" if setting.shares_rows else "it"
            sentences.append(f"Each marker uses the rows that are complete for {rows}; Missing counts the rest.")
        if setting.has_subgroups and self._lacks_levels():
            sentences.append("Those with no value for a subgroup are left out of its rows only.")
        if setting.horizon is not None:
            sentences.append(
                "Estimates allow for those censored before that time by inverse probability of censoring weights."
            )
            if table["competing"].any():
                role = "are left out of" if setting.controls == "event_free" else "count among"
                sentences.append(f"Those with a competing event {role} the controls.")
            if self._has_cut_offs:
                sentences.append("TP, FP, FN and TN are estimated shares of all participants.")
        elif setting.has_weights:
            sentences.append("Counts are weighted, and the intervals allow for the weights.")
        if setting.has_clusters:
            sentences.append(
                "Cases and controls are observations, of which a participant may have several. Intervals and p-values "
                "allow for that clustering."
            )
        return sentences


def _cut_off(condition: str, is_chosen: bool) -> str:
    if not condition:
        return "none attainable" if is_chosen else cells.DASH
    return condition + CHOSEN if is_chosen else condition
