"""Thresholds as a lender sees them: who is approved, and how many of those go bad."""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from aurocs._base.table import records
from aurocs._base.text import amount, exact, level, percent, printable, rounded
from aurocs._documents import cells
from aurocs._documents.blocks import PAGE_WIDE, Block, Figure, Grid, GridColumn, Paragraph
from aurocs._documents.cells import Cell
from aurocs._evaluation.results import Assessment
from aurocs._present import prose, thresholds
from aurocs._present.section import Context, Finding, Section, Topic
from aurocs.credit._strategy import Cutoff, Strategy, SwapSet

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BOOKED_ONLY = "These rates hold among the accounts whose outcome is known, and say nothing of applicants never booked."
_NO_SWAP_SET = "There is no swap set, because under censoring not every account's outcome is known."
_METHOD = (
    "The approval rate is the share that the cut-off does not flag, and the bad rate the share of those that defaulted."
)
_SWAP_METHOD = (
    "A swap set holds two scores at the cut-offs whose approval rates agree as closely as their ties allow, and "
    "counts the rows as sampled."
)
_MATCHING = "A challenger with no cut-off of its own got the one whose approval rate is nearest to the champion's."
_SAME_RATE = 0.005  # a wider gap in approval would by itself move the bad rate visibly


def section(context: Context, swaps: Sequence[SwapSet]) -> Section:
    found = context.having(lambda model: model.strategy)
    if not found:
        return Section()
    figure = Figure(
        context.restated_caption("The strategy curve: the bad rate among the accepted, at each approval rate."),
        partial(_draw_strategies, found),
        size=(PAGE_WIDE[0], 3.0),
        x_label="Approval rate",
        y_label="Bad rate among the accepted",
    )
    matched = [(model, strategy) for model, strategy in found if _is_matched(model)]
    apart = found
    blocks: list[Block] = []
    if matched:
        champion, *challengers = found
        apart = [(model, strategy) for model, strategy in challengers if not _is_matched(model)]
        blocks += [Paragraph(_description(context, *champion)), _side_by_side(context, [champion, *matched])]
    blocks += context.under_names(
        apart, lambda *each: [Paragraph(_description(context, *each)), _strategy_table(context, *each)]
    )
    blocks += [figure, *(block for swap in swaps for block in _swap_blocks(context, swap))]
    blocks.append(Paragraph([_BOOKED_ONLY, _NO_SWAP_SET] if len(found) > 1 and context.is_censored else [_BOOKED_ONLY]))
    findings = [*map(_swap_verdict, swaps), _sentences(found[0][1].chosen)[0]]
    methods = [*thresholds.methods(context), _METHOD]
    if matched:
        methods.append(_MATCHING)
    return Section(
        title="Cut-off",
        blocks=blocks,
        findings=[Finding(Topic.DECISION, text) for text in findings],
        methods=[*methods, _SWAP_METHOD] if swaps else methods,
    )


def _is_matched(model: Assessment) -> bool:
    return model.decision is not None and model.decision.chosen_by == "matched"


def _description(context: Context, model: Assessment, strategy: Strategy) -> list[str]:
    assert model.decision is not None
    point = model.decision.point
    rule = "reject nobody" if prose.flags_nobody_by_rule(point) else f"reject {point.rule}"
    sentences = [*thresholds.opening(context, model, rule), *_sentences(strategy.chosen)]
    if point.cost is not None:
        sentences.append(f"Its expected cost is {context.restated(rounded(point.cost))} an account.")
    return [*sentences, *thresholds.how_chosen(context, model, model.decision)]


def _side_by_side(context: Context, found: Sequence[tuple[Assessment, Strategy]]) -> Grid:
    """Each challenger has a cut-off for each of the champion's."""
    champion = found[0][1]
    approvals = [
        percent(each.approval_rate) + (" (chosen)" if each is champion.chosen else "") for each in champion.cutoffs
    ]
    columns: list[GridColumn] = [(context.restated("Approval rate"), approvals)]
    parts, notes = [], []
    for model, strategy in found:
        cutoffs = strategy.cutoffs
        own: list[GridColumn] = [(f"Reject {model.name}", [_rule(model, each) for each in cutoffs])]
        gaps = [abs(a.approval_rate - b.approval_rate) for a, b in zip(cutoffs, champion.cutoffs, strict=True)]
        if max(gaps) > _SAME_RATE:
            own.append((context.restated("Approved"), [cells.share(each.approval_rate) for each in cutoffs]))
            notes.append(f"The ties of {printable(model.name)} keep it from matching every approval rate.")
        rates = [each.bad_rate for each in cutoffs]
        heading = context.restated(f"Bad rate ({level(context.study.confidence_level)} CI)")
        own.append((heading, [cells.estimate(each.value, each.low, each.high, 2, "share") for each in rates]))
        parts.append(range(len(columns), len(columns) + len(own)))
        columns += own
        notes += prose.reasons(each.reason for each in rates)
        if strategy is not champion and model.decision is not None and (cost := model.decision.point.cost) is not None:
            notes.append(f"Under {printable(model.name)}, the expected cost is {context.restated(rounded(cost))}.")
    caption = context.restated("The strategy: the bad rate among the accepted, at the champion's approval rates")
    notes = [*dict.fromkeys(notes), *context.restated_notes]
    return Grid.of_columns(caption, columns, notes=notes, parts=parts, short_name="Strategy")


def _sentences(cutoff: Cutoff) -> list[str]:
    """The first can stand alone."""
    point, bad_rate = cutoff.point, cutoff.bad_rate
    if prose.flags_nobody_by_rule(point):
        return [f"{prose.nobody_flagged(point)}, so the bad rate is {cells.default_rate(point.prevalence).text}."]
    if point.flag_rate == 1:
        return [f"Rejecting {point.rule} approves nobody."]
    restated = "" if point.set_prevalence is None else "a restated "
    limits = cells.default_rates(bad_rate.low, bad_rate.high)
    interval = "" if cells.is_blank(limits) else f" ({prose.interval_heading(bad_rate.confidence_level)} {limits.text})"
    sentences = [
        f"Rejecting {point.rule} approves {percent(cutoff.approval_rate)}, with a bad rate of "
        f"{cells.default_rate(bad_rate.value).text}{interval} among the accepted, against "
        f"{restated}{cells.default_rate(point.prevalence).text} among all."
    ]
    if point.flag_rate > 0:
        sentences.append(
            f"It turns away {percent(point.tpr)} of the defaults and {percent(point.fpr)} of the non-defaults, and "
            f"the bad rate among the rejected is {cells.default_rate(point.ppv).text}."
        )
    return sentences


def _strategy_table(context: Context, model: Assessment, strategy: Strategy) -> Grid:
    cutoffs = strategy.cutoffs
    names = [_rule(model, each) + (" (chosen)" if each is strategy.chosen else "") for each in cutoffs]
    columns: list[GridColumn] = [
        ("Reject", names),
        (context.restated("Approval rate"), [cells.share(each.approval_rate) for each in cutoffs]),
        (context.restated("Bad rate of accepted"), [cells.default_rate(each.bad_rate.value) for each in cutoffs]),
        (
            context.restated(prose.interval_heading(context.study.confidence_level)),
            [cells.default_rates(each.bad_rate.low, each.bad_rate.high) for each in cutoffs],
        ),
        ("Defaults rejected", [cells.share(each.point.tpr) for each in cutoffs]),
        ("Non-defaults rejected", [cells.share(each.point.fpr) for each in cutoffs]),
    ]
    caption = context.restated("The strategy: the bad rate at each approval rate")
    notes = [*prose.reasons(each.bad_rate.reason for each in cutoffs), *context.restated_notes]
    return Grid.of_columns(caption, columns, notes=notes, short_name="Strategy")


def _rule(model: Assessment, cutoff: Cutoff) -> str:
    assert model.curve is not None
    named, point = model.curve.named, cutoff.point
    if not point.flag_rate:
        return "nobody"
    if named.grades is not None:
        return f"{exact(point.threshold)} and riskier"
    return named.condition(point.threshold)


def _draw_strategies(found: Sequence[tuple[Assessment, Strategy]], *, ax: "Axes") -> None:
    from matplotlib.ticker import PercentFormatter

    for model, strategy in found:
        assert model.curve is not None
        model.curve.plot("strategy", ax=ax, points=strategy.chosen.point)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))


def _swap_verdict(swap: SwapSet) -> str:
    old, new = map(printable, swap.names)
    before, after = swap.points
    if math.isnan(before.false_omission_rate) or math.isnan(after.false_omission_rate):
        return f"At the nearest cut-offs, {old} or {new} approves nobody, so their bad rates cannot be compared."
    approved_before, approved_after = (percent(1 - point.flag_rate) for point in swap.points)
    if abs(before.flag_rate - after.flag_rate) <= _SAME_RATE:
        opening = f"At an approval rate of {approved_before}"
    else:
        opening = f"At approval rates of {approved_before} and {approved_after}, the closest that their ties allow"
    return (
        f"{opening}, the bad rate is {cells.default_rate(before.false_omission_rate).text} under {old} and "
        f"{cells.default_rate(after.false_omission_rate).text} under {new}."
    )


def _swap_blocks(context: Context, swap: SwapSet) -> list[Block]:
    old, new = swap.names
    by_flags = {row["flagged_by"]: row for row in records(swap.table)}
    sets = {
        "Accepted by both": by_flags["neither"],
        f"Swapped in: accepted by {new} only": by_flags["first only"],
        f"Swapped out: accepted by {old} only": by_flags["second only"],
        "Rejected by both": by_flags["both"],
    }
    rows: list[list[Cell]] = [
        [
            name,
            cells.count(row["positives"] + row["negatives"]),
            cells.share(row["share"]),
            cells.count(row["positives"]),
            cells.default_rate(row["positive_rate"]),
        ]
        for name, row in sets.items()
    ]
    moves = (
        f"Moving from {printable(old)} to {printable(new)} lets in {amount(by_flags['first only']['positives'])} "
        f"defaults and keeps out {amount(by_flags['second only']['positives'])}."
    )
    sentences = [moves] if "findings" in context.sections else [_swap_verdict(swap), moves]
    headings = ("Set", "Accounts", "Share", "Defaults", "Bad rate")
    notes = [f"The rules for rejecting are {' and '.join(printable(point.rule) for point in swap.points)}."]
    if any(map(prose.flags_nobody_by_rule, swap.points)):
        notes = []
    grid = Grid(f"The swap set from {old} to {new}", headings, rows, notes=notes, short_name="Swap set")
    return [Paragraph(sentences), grid]
