"""Each score against its earlier sample: the change in its AUC, and the shift in its distribution."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from aurocs._analysis.comparison.difference import Difference, compare_independent
from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of, with_tally
from aurocs._base.errors import InputError
from aurocs._base.results import HypothesisTest
from aurocs._base.table import records
from aurocs._base.text import amount, printable
from aurocs._report import cells, prose
from aurocs._report.blocks import Block, Columns, Figure, Grid, Paragraph
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.study import StudiedScore, Study
from aurocs.credit import PSI, auc_change_test, psi

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_METHOD = (
    "The current AUC was tested against the baseline's by the one-sided test of the European Central Bank (2019), "
    "which takes the baseline as a constant, and by DeLong's test for independent samples. The population "
    "stability index uses the baseline's deciles, or its grades."
)


@dataclass(frozen=True)
class _Change:
    name: str
    current: ROC
    baseline: ROC
    ecb_test: HypothesisTest
    difference: Difference
    stability: PSI


def section(study: Study) -> Section:
    changes = [_change(score, study.confidence_level) for score in study.scores]
    content = [{"baseline": change and _content(change)} for change in changes]
    if not any(changes):
        return Section(score_content=content)
    return Section(
        title="Against the baseline",
        blocks=study.under_names(changes, _blocks),
        findings=[Finding(Topic.WHOLE_SAMPLE, _verdict(change)) for change in changes if change],
        methods=[_METHOD],
        score_content=content,
    )


def _change(score: StudiedScore, confidence_level: float) -> _Change | None:
    current, baseline = score.curve, score.baseline
    if baseline is None:
        return None
    _require_one_scale(current, baseline)
    ecb_test = auc_change_test(current, initial_auc=baseline.auc)
    difference = compare_independent(current, baseline, confidence_level=confidence_level)
    stability = psi(_as_sampled(baseline), _as_sampled(current))
    return _Change(score.name, current, baseline, ecb_test, difference, stability)


def _require_one_scale(current: ROC, baseline: ROC) -> None:
    if baseline.direction != current.direction:
        raise InputError(
            f"The baseline's direction is {baseline.direction!r}, and the score's is not. Use one for both."
        )
    ours, theirs = named_tally_of(current).grades or (), named_tally_of(baseline).grades or ()
    if [grade for grade in ours if grade in theirs] != [grade for grade in theirs if grade in ours]:
        raise InputError("The baseline has the grades in another order than the score. Use one order for both.")


def _as_sampled(curve: ROC) -> ROC:
    """A prevalence that is set for one of the two samples would show as a shift."""
    return with_tally(curve, replace(tally_of(curve), set_prevalence=None))


def _content(change: _Change) -> Content:
    baseline = change.baseline
    return {
        "auc": baseline.auc,
        "gini": baseline.gini,
        "positives": baseline.positives,
        "negatives": baseline.negatives,
        "omitted": baseline.omitted,
        "auc_change_test": change.ecb_test.to_dict(),
        "difference": replace(change.difference, first="current", second="baseline").to_dict(),
        "psi": change.stability.to_dict(),
    }


def _verdict(change: _Change) -> str:
    p_value = change.ecb_test.p_value
    if math.isnan(p_value):
        verdict = "cannot be tested"
    elif p_value <= 1 - change.difference.confidence_level:
        verdict = "has deteriorated"
    else:
        verdict = "shows no significant deterioration"
    return (
        f"Against its baseline AUC of {change.baseline.auc:.3f}, {printable(change.name)} {verdict} (ECB test, "
        f"{prose.p_clause(p_value)}). The population stability index is {change.stability.value:.3f}."
    )


def _blocks(change: _Change) -> list[Block]:
    baseline, difference = change.baseline, change.difference
    sizes = f"{amount(baseline.positives)} positives and {amount(baseline.negatives)} negatives"
    if baseline.omitted:
        sizes += f", with {amount(baseline.omitted)} omitted"
    sentences = [
        _verdict(change),
        f"Allowing for the baseline's own sampling error too, the AUC has changed by {prose.with_limits(difference)}, "
        f"{prose.p_clause(difference.p_value)}.",
        f"The baseline has {sizes}.",
    ]
    rows = [
        [
            cells.exact(row["bin"]),
            cells.share(row["baseline"]),
            cells.share(row["current"]),
            cells.decimal(row["contribution"], 4),
        ]
        for row in records(change.stability.table())
    ]
    table = Grid("The population stability index", ["Scores", "Baseline", "Current", "Part of the PSI"], rows)
    figure = Figure("The current curve and the baseline's.", partial(_draw_both, change.current, baseline))
    return [Paragraph(sentences), Columns([figure, table])]


def _draw_both(current: ROC, baseline: ROC, *, ax: "Axes") -> None:
    current.plot(ax=ax, label="Current")
    baseline.plot(ax=ax, label="Baseline")
