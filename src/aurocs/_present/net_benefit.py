"""What acting on each probability gains, against acting on everybody or on nobody."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from aurocs._base.table import records
from aurocs._base.text import capital, level, printable
from aurocs._documents import cells
from aurocs._documents.blocks import Block, Figure, Grid, GridColumn, Paragraph
from aurocs._evaluation.probabilities import NetBenefit
from aurocs._present import intervals, prose
from aurocs._present.section import Context, Finding, News, Section, Topic

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MEANING = (
    "Net benefit counts the true positives for each person, less the false positives weighted by the odds of the risk "
    "at which acting becomes worthwhile. It is useful only where it is above that of treating all and of treating none."
)
_METHOD = "Net benefit was found by decision curve analysis (Vickers and Elkin 2006), with pointwise intervals."


def section(context: Context) -> Section:
    benefits = [benefit for _, benefit in context.having(lambda model: model.net_benefit)]
    if not benefits:
        return Section()
    caption = "Decision curve: the net benefit at each level of risk that would justify acting."
    figure = Figure(context.restated_caption(caption), partial(_draw, context, benefits))
    blocks: list[Block] = [_table(context, benefits), figure]
    if context.study.audience is None:
        return Section(title="Net benefit", blocks=[Paragraph([_MEANING]), *blocks], methods=methods(context))
    return Section(title="Net benefit", blocks=blocks, findings=_findings(context, benefits), methods=methods(context))


def methods(context: Context) -> list[str]:
    found = context.having(lambda model: model.net_benefit)
    used = [method for _, benefit in found for method in benefit.table["method"]]
    sentences = [_METHOD, *intervals.of_rates({"net benefit": used})]
    if context.is_censored and context.study.prevalence is None:
        sentences.append(f"At each threshold, the risk among those flagged is {context.cited_estimator} estimate.")
    if context.study.audience is not None:
        sentences.append(
            "A range of thresholds is reported where the pointwise intervals of the gains over treating all and "
            "treating none are both above 0."
        )
    return sentences


def _table(context: Context, benefits: Sequence[NetBenefit]) -> Grid:
    shared = records(benefits[0].table)
    columns: list[GridColumn] = [
        ("Risk threshold", [cells.Number(row["threshold"], level(row["threshold"]), "share") for row in shared]),
        ("Treat all", [cells.decimal(row["treat_all"], 3) for row in shared]),
    ]
    for benefit in benefits:
        estimates = [cells.estimate(row["model"], row["low"], row["high"], 3) for row in records(benefit.table)]
        columns.append((benefit.curve.name or "score", estimates))
    caption = f"Net benefit, with {level(context.study.confidence_level)} confidence intervals"
    reasons = prose.reasons(reason for benefit in benefits for reason in benefit.table["reason"])
    ranges = _range_notes(benefits) if context.study.audience else []
    notes = ["Treating none has a net benefit of 0.", *ranges, *reasons, *context.restated_notes]
    return Grid.of_columns(context.restated(context.with_size(caption)), columns, notes=notes, short_name="Net benefit")


def _name(benefit: NetBenefit) -> str:
    return printable(benefit.curve.name or "score")


def _findings(context: Context, benefits: Sequence[NetBenefit]) -> list[Finding]:
    """Each score's widest range. The table's notes list them all."""
    where = context.at_prevalence and f"{capital(context.at_prevalence)}, "
    findings = []
    if useless := [_name(benefit) for benefit in benefits if not benefit.useful]:
        text = (
            f"{where}{prose.series(useless, 'and')} {'is' if len(useless) == 1 else 'are'} not shown to have more net "
            "benefit than treating all or none, at any risk threshold from 1% to 99%."
        )
        findings.append(Finding(Topic.DECISION, text, News.DOUBT))
    if useful := [benefit for benefit in benefits if benefit.useful]:
        first, *others = [(_name(each), _span(max(each.useful, key=lambda ends: ends[1] - ends[0]))) for each in useful]
        clauses = [f"{first[0]} has clearly more net benefit than treating all or none for risk thresholds {first[1]}"]
        clauses += [f"so has {name} {span}" for name, span in others]
        findings.append(Finding(Topic.DECISION, f"{where}{'; '.join(clauses)}."))
    return findings


def _span(ends: tuple[float, float]) -> str:
    first, last = ends
    return f"at {first:.0%}" if first == last else f"from {first:.0%} to {last:.0%}"


def _range_notes(benefits: Sequence[NetBenefit]) -> list[str]:
    return [
        f"{_name(benefit)} clearly beats treating all or none "
        f"{prose.series(list(map(_span, benefit.useful)), 'and', most=len(benefit.useful))}."
        for benefit in benefits
        if len(benefit.useful) > 1
    ]


def _draw(context: Context, benefits: Sequence[NetBenefit], *, ax: "Axes") -> None:
    for benefit in benefits:
        benefit.curve.plot(
            "net_benefit", ax=ax, risk_range=context.study.risk_range, sizes=context.study.audience is not None
        )
