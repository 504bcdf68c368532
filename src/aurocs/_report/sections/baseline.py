"""Each score against its past: the change in its AUC, and the shift in its distribution."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Self

from aurocs._analysis.comparison.difference import Difference, compare_independent
from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of, with_tally
from aurocs._base.errors import InputError
from aurocs._base.results import HypothesisTest
from aurocs._base.table import records
from aurocs._base.text import amount, exact, printable
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Columns, Figure, Grid, Paragraph
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections import credit_cells
from aurocs._report.study import StudiedScore, Study
from aurocs._report.words import WORDS, Words, capital
from aurocs.credit import PSI, auc_change_test, psi
from aurocs.credit._grading import is_graded
from aurocs.credit._options import checked_bins, checked_floor
from aurocs.credit._populations import require_one_scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ECB_METHOD = (
    "The current AUC was tested against the earlier one by the one-sided test of the European Central Bank (2019), "
    "which takes the earlier one as a constant."
)
_NO_INDEX = "There is no stability index under censoring. `aurocs monitor` gives it from the scores alone."
_SAMPLES_METHOD = (
    "It was also compared with the baseline's by a t test for independent samples. Unless bands were given, the "
    "population stability index (Siddiqi 2006) has a bin for each grade, or else cuts at the baseline's quantiles and "
    "keeps any very common value apart."
)


@dataclass(frozen=True)
class AUCChange:
    """The ECB's test of one score against one earlier AUC."""

    name: str
    curve: ROC
    auc: float  # the earlier one
    source: str  # "initial" or "baseline"
    test: HypothesisTest
    confidence_level: float

    @classmethod
    def of(cls, name: str, curve: ROC, auc: float, confidence_level: float, source: str = "initial") -> Self:
        return cls(name, curve, auc, source, auc_change_test(curve, initial_auc=auc), confidence_level)

    def content(self) -> Content:
        return {"auc": self.auc, "auc_change_test": self.test.to_dict()}

    def verdict(self) -> str:
        p_value = self.test.p_value
        if math.isnan(p_value):
            verdict = "cannot be tested"
        elif p_value <= 1 - self.confidence_level:
            verdict = f"has deteriorated to {self.curve.auc:.3f}"
        else:
            verdict = f"shows no significant deterioration at {self.curve.auc:.3f}"
        return (
            f"Against its {self.source} AUC of {self.auc:.3f}, {printable(self.name)} {verdict} "
            f"(ECB test, {prose.p_clause(p_value)})."
        )

    @property
    def is_on_grades(self) -> bool:
        return is_graded(named_tally_of(self.curve).grades, tally_of(self.curve).scores.size)


@dataclass(frozen=True)
class AgainstSample:
    """What the baseline's rows add to its AUC."""

    baseline: ROC
    ecb: AUCChange
    difference: Difference
    stability: PSI | None  # a censored curve lacks the rows that left early, so it is no population

    def content(self) -> Content:
        baseline = self.baseline
        return {
            "auc": baseline.auc,
            "gini": baseline.gini,
            "positives": baseline.positives,
            "negatives": baseline.negatives,
            "omitted": baseline.omitted,
            "weighted": tally_of(baseline).weighted,
            "auc_change_test": self.ecb.test.to_dict(),
            "difference": replace(self.difference, first="current", second="baseline").to_dict(),
            "psi": None if self.stability is None else self.stability.to_dict(),
        }


@dataclass(frozen=True)
class Change:
    documented: AUCChange | None
    sampled: AgainstSample | None

    @property
    def tests(self) -> list[AUCChange]:
        """The first is the one that counts."""
        return [test for test in (self.documented, self.sampled and self.sampled.ecb) if test]

    @property
    def stability(self) -> PSI | None:
        return None if self.sampled is None else self.sampled.stability

    def verdict(self) -> str:
        verdict = self.tests[0].verdict()
        if self.stability is None:
            return verdict
        return f"{verdict} The population stability index is {credit_cells.index(self.stability).text}."


def change_of(study: Study, score: StudiedScore) -> Change | None:
    level = study.confidence_level
    documented = sampled = None
    if score.initial_auc is not None:
        documented = AUCChange.of(score.name, score.curve, score.initial_auc, level)
    if (baseline := score.baseline) is not None:
        require_one_scale(baseline, score.curve.direction, named_tally_of(score.curve).grades)
        _require_one_horizon(baseline, score.curve)
        sampled = AgainstSample(
            baseline,
            AUCChange.of(score.name, score.curve, baseline.auc, level, "baseline"),
            compare_independent(score.curve, baseline, confidence_level=level),
            _stability(baseline, score, study.settings.psi_floor),
        )
    return Change(documented, sampled) if documented or sampled else None


def _require_one_horizon(baseline: ROC, current: ROC) -> None:
    before, now = baseline.follow_up, current.follow_up
    if before is not None and now is not None and before["horizon"] != now["horizon"]:
        raise InputError(
            f"The baseline's horizon is {exact(before['horizon'])} and the outcome's is {exact(now['horizon'])}, "
            "so their AUCs answer different questions. Use one for both."
        )


def _stability(baseline: ROC, score: StudiedScore, floor: float | None) -> PSI | None:
    if any(tally_of(curve).censoring is not None for curve in (baseline, score.curve)):
        return None
    # A prevalence that was set for one of the two samples would show as a shift.
    as_sampled = with_tally(baseline, replace(tally_of(baseline), set_prevalence=None))
    bins = checked_bins(score.psi_bins, "psi_bins")
    return psi(as_sampled, score.sampled, bins=bins, floor=checked_floor(floor, "psi_floor"))


def section(study: Study) -> Section:
    changes = [change_of(study, score) for score in study.scores]
    content = [_content(change or Change(None, None)) for change in changes]
    found = [change for change in changes if change]
    if not found:
        return Section()
    methods, sources = [_ECB_METHOD], ["European Central Bank (2019)"]
    if any(change.sampled for change in found):
        methods.append(_SAMPLES_METHOD)
        sources.append("Siddiqi (2006)")
    return Section(
        title="Against the baseline",
        blocks=[_overview(study.words, found), *study.under_names(changes, partial(_blocks, study.words))],
        findings=[Finding(Topic.WHOLE_SAMPLE, change.verdict()) for change in found],
        methods=methods,
        sources=sources,
        score_content=content,
    )


def _content(change: Change) -> Content:
    return {
        "baseline": change.sampled and change.sampled.content(),
        "initial_auc": change.documented and change.documented.content(),
    }


def _overview(words: Words, changes: list[Change]) -> Grid:
    rows: list[list[Cell]] = []
    for change in changes:
        for test in change.tests:
            is_of_sample = change.sampled is not None and test is change.sampled.ecb
            rows.append(
                [
                    test.name,
                    "baseline" if is_of_sample else "initial AUC",
                    cells.decimal(test.auc, 4),
                    cells.decimal(test.curve.auc, 4),
                    cells.statistic(test.test.statistic),
                    cells.p_value(test.test.p_value),
                    credit_cells.index(change.stability.value) if is_of_sample and change.stability is not None else "",
                ]
            )
    headings = [capital(words.score), "Against", "Earlier AUC", "Current AUC", "ECB statistic", "ECB p", "PSI"]
    notes = ["A small ECB p means that the AUC has fallen."]
    if words is WORDS["credit"] and not all(change.tests[0].is_on_grades for change in changes):
        notes.append("The ECB's own reporting takes the AUC on rating grades, and not on a continuous score.")
    caption = f"Each {words.score} against its past"
    return Grid(caption, headings, rows, text_columns=2, notes=notes, short_name="Change")


def _blocks(words: Words, change: Change) -> list[Block]:
    sentences = [change.verdict(), *(test.verdict() for test in change.tests[1:])]
    if change.sampled is None:
        return [Paragraph(sentences)]
    baseline, difference = change.sampled.baseline, change.sampled.difference
    sizes = f"{amount(baseline.positives)} {words.positives} and {amount(baseline.negatives)} {words.negatives}"
    if tally_of(baseline).weighted:
        sizes += " by weight"
    if baseline.omitted:
        sizes += f", with {amount(baseline.omitted)} omitted"
    sentences += [
        f"Allowing for the baseline's own sampling error too, the AUC has changed by {prose.with_limits(difference)}, "
        f"{prose.p_clause(difference.p_value)}.",
        f"The baseline has {sizes}.",
    ]
    x_label, y_label = words.roc_axes
    draw = partial(_draw_both, change.tests[0].curve, baseline)
    figure = Figure("The current curve and the baseline's.", draw, x_label=x_label, y_label=y_label)
    if change.stability is None:
        return [Paragraph([*sentences, _NO_INDEX]), figure]
    return [Paragraph([*sentences, *_empty_bins(change.stability)]), Columns([figure, _bins(change.stability)])]


def _empty_bins(stability: PSI) -> list[str]:
    empty = [exact(row["bin"]) for row in records(stability.table()) if (row["baseline"] == 0) != (row["current"] == 0)]
    if not empty:
        return []
    effect = "makes the index infinite" if stability.floor is None else f"counts as a share of {stability.floor:g}"
    return [f"An empty bin {effect}, and one of the samples has nobody in: {'; '.join(empty)}."]


def _bins(stability: PSI) -> Grid:
    def part(value: float) -> Cell:
        return credit_cells.index(value, digits=4)

    rows = [
        [cells.exact(row["bin"]), cells.share(row["baseline"]), cells.share(row["current"]), part(row["contribution"])]
        for row in records(stability.table())
    ]
    rows.append(["All", cells.share(1.0), cells.share(1.0), part(stability.value)])
    return Grid(
        "The population stability index", ["Scores", "Baseline", "Current", "Part of the PSI"], rows, short_name="PSI"
    )


def _draw_both(current: ROC, baseline: ROC, *, ax: "Axes") -> None:
    current.plot(ax=ax, label="Current")
    baseline.plot(ax=ax, label="Baseline")
