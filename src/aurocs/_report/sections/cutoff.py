"""The cut-off as a lender sees it: who is approved, and how many of those go bad."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self

from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._analysis.thresholds.confusion import OperatingPoint, set_prevalence_of
from aurocs._base.choices import RateMethod
from aurocs._base.results import Estimate, plain
from aurocs._base.text import exact, percent, rounded
from aurocs._report import cells, prose
from aurocs._report.blocks import PAGE_WIDE, Block, Figure, Grid, Heading, Paragraph, Passage
from aurocs._report.cells import Cell
from aurocs._report.section import Content, Finding, Section, Topic
from aurocs._report.sections import credit_cells, swap_set, threshold
from aurocs._report.sections.threshold import Choice, Decision
from aurocs._report.study import RESTATED, Study
from aurocs._report.words import WORDS
from aurocs.credit._strategy import approval_rate, nearest_cutoffs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_APPROVAL_RATES = (1.0, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.25)
_NEAR = 0.005  # a cut-off this close to the chosen one would only repeat its row
_BOOKED_ONLY = "These rates hold among the accounts whose outcome is known, and say nothing of applicants never booked."
_METHOD = (
    "The approval rate is the share that the cut-off does not flag, and the bad rate the share of those that defaulted."
)


@dataclass(frozen=True)
class _Policy:
    """One cut-off, and what it accepts."""

    point: OperatingPoint
    bad_rate: Estimate

    @classmethod
    def of(cls, point: OperatingPoint, confidence_level: float, method: RateMethod | None) -> Self:
        return cls(point, point.interval("false_omission_rate", confidence_level=confidence_level, method=method))

    def content(self) -> Content:
        return {
            "rule": self.point.rule,
            "threshold": plain(self.point.threshold),
            "approval_rate": approval_rate(self.point),
            "bad_rate": self.bad_rate.value,
            "bad_rate_low": self.bad_rate.low,
            "bad_rate_high": self.bad_rate.high,
            "rejected_bad_rate": self.point.ppv,
            "defaults_rejected": self.point.tpr,
            "non_defaults_rejected": self.point.fpr,
        }


@dataclass(frozen=True)
class Lending:
    """One score's chosen cut-off, among others."""

    chosen: _Policy
    strategy: Sequence[_Policy]
    curve: ROC

    @classmethod
    def of(cls, curve: ROC, point: OperatingPoint, confidence_level: float, method: RateMethod | None = None) -> Self:
        chosen = _Policy.of(point, confidence_level, method)
        others = [
            _Policy.of(other, confidence_level, method)
            for other in nearest_cutoffs(curve, _APPROVAL_RATES)
            if other.flag_rate < 1 and abs(other.flag_rate - point.flag_rate) > _NEAR
        ]
        strategy = sorted([chosen, *others], key=lambda policy: policy.point.flag_rate)
        return cls(chosen, strategy, curve)

    def content(self) -> Content:
        return {**self.chosen.content(), "strategy": [policy.content() for policy in self.strategy]}

    def sentences(self) -> list[str]:
        """The first can stand alone."""
        point, bad_rate = self.chosen.point, self.chosen.bad_rate
        if point.flag_rate == 1:
            return [f"Rejecting {point.rule} approves nobody."]
        at = "" if set_prevalence_of(point) is None else "a restated "
        limits = cells.text_of(credit_cells.rates(bad_rate.low, bad_rate.high))
        interval = f" ({prose.interval_heading(bad_rate.confidence_level)} {limits})" if limits else ""
        sentences = [
            f"Rejecting {point.rule} approves {percent(approval_rate(point))}, with a bad rate of "
            f"{credit_cells.rate(bad_rate.value).text}{interval} among the accepted, against "
            f"{at}{credit_cells.rate(point.prevalence).text} among all."
        ]
        if point.flag_rate > 0:
            sentences.append(
                f"It turns away {percent(point.tpr)} of the defaults and {percent(point.fpr)} of the non-defaults, and "
                f"the bad rate among the rejected is {credit_cells.rate(point.ppv).text}."
            )
        return sentences

    def grid(self, restated_notes: Sequence[str] = ()) -> Grid:
        mark = RESTATED if restated_notes else ""
        points = [policy.point for policy in self.strategy]
        bad_rates = [policy.bad_rate for policy in self.strategy]
        interval = prose.interval_heading(self.chosen.bad_rate.confidence_level)
        columns: list[tuple[str, list[Cell]]] = [
            ("Reject", [self._name(policy) for policy in self.strategy]),
            (f"Approval rate{mark}", [cells.share(approval_rate(point)) for point in points]),
            (f"Bad rate of accepted{mark}", [credit_cells.known(credit_cells.rate, rate.value) for rate in bad_rates]),
            (f"{interval}{mark}", [credit_cells.rates(rate.low, rate.high) for rate in bad_rates]),
            ("Defaults rejected", [cells.share(point.tpr) for point in points]),
            ("Non-defaults rejected", [cells.share(point.fpr) for point in points]),
        ]
        caption = f"The strategy: the bad rate at each approval rate{mark}"
        return Grid.of_columns(caption, columns, notes=restated_notes, short_name="Strategy")

    def _name(self, policy: _Policy) -> str:
        point = policy.point
        named = named_tally_of(self.curve)
        if not point.flag_rate:
            rule = "nobody"
        elif named.grades is not None:
            rule = f"{exact(point.threshold)} and riskier"
        else:
            rule = f"{'>=' if self.curve.direction == 'higher' else '<='} {named.printed(point.threshold)}"
        return f"{rule} (chosen)" if policy is self.chosen else rule

    def printed(self, choice: Choice) -> list[Block]:
        """As `aurocs threshold` prints it for a lender."""
        heading = Heading(f"Rule: reject {self.chosen.point.rule}")
        opening = Passage([heading, Paragraph([choice.description.sizes(WORDS["credit"]), *choice.how_chosen()])])
        return [opening, Passage([Paragraph(self.sentences())]), Passage([self.grid()])]


def section(study: Study) -> Section:
    decisions = threshold.decisions_of(study)
    lendings = [Lending.of(score.curve, score.point, study.confidence_level) for score in study.scores]
    swaps = swap_set.swap_sets(study.sample, [score.sampled for score in study.scores], study.scores[0].point.threshold)
    figure = Figure(
        study.restated_caption("The strategy curve: the bad rate among the accepted, at each approval rate."),
        partial(_draw_strategies, [(score.curve, score.point) for score in study.scores]),
        size=PAGE_WIDE,
        x_label="Approval rate",
        y_label="Bad rate among the accepted",
    )
    results = list(zip(lendings, decisions, strict=True))
    blocks: list[Block] = [
        Paragraph([_BOOKED_ONLY]),
        figure,
        *study.under_names(results, lambda result: _blocks(study, *result)),
        *(block for swap in swaps for block in swap.blocks()),
    ]
    findings = [lendings[0].sentences()[0], *(swap.verdict() for swap in swaps)]
    methods = [*threshold.methods(study), _METHOD]
    if swaps:
        methods.append(swap_set.METHOD)
    return Section(
        title="Cut-off",
        blocks=blocks,
        findings=[Finding(Topic.DECISION, text) for text in findings],
        methods=methods,
        sources=threshold.sources(study),
        content={"swap_sets": [swap.content() for swap in swaps]},
        score_content=[{"threshold": decision.content(), "cutoff": lending.content()} for lending, decision in results],
    )


def _blocks(study: Study, lending: Lending, decision: Decision) -> list[Block]:
    sentences = lending.sentences()
    if decision.point.cost is not None:
        sentences.append(f"Its expected cost is {study.restated(rounded(decision.point.cost))} an account.")
    if decision.chosen_by != "given":
        sentences.append(
            f"It was chosen on this sample for {threshold.aim_in(study)}, so expect it to do a "
            "little worse on new accounts."
        )
    return [Paragraph(sentences), lending.grid(study.restated_notes)]


def _draw_strategies(choices: Sequence[tuple[ROC, OperatingPoint]], *, ax: "Axes") -> None:
    from matplotlib.ticker import PercentFormatter

    for curve, point in choices:
        curve.plot("strategy", ax=ax, points=point)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
