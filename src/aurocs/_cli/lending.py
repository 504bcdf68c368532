"""`aurocs threshold` for a lender."""

from collections.abc import Callable

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._base.choices import RateMethod
from aurocs._cli.files import Files
from aurocs._cli.runner import Output
from aurocs._report.blocks import Block, Passage
from aurocs._report.section import Content
from aurocs._report.sections.cutoff import Lending
from aurocs._report.sections.swap_set import swap_sets
from aurocs._report.sections.threshold import Choice


def as_a_lender_sees_it(files: Files, choose: Callable[[ROC], Choice], method: RateMethod | None) -> Output:
    """All the scores are taken on the same rows, which a swap set needs."""
    with files.extract() as extract:
        sample = extract.sample()
    curves = [curve_of(sample, scores) for scores in sample.scores]
    choices = [choose(curve) for curve in curves]
    decisions = [choice.decision for choice in choices]
    lendings = [Lending.of(each.curve, each.point, each.matrix.confidence_level, method) for each in decisions]
    swaps = swap_sets(sample, curves, decisions[0].point.threshold)
    results = list(zip(choices, lendings, strict=True))

    def content() -> Content:
        models = [{**choice.content(), "cutoff": lending.content()} for choice, lending in results]
        return {"models": models, "swap_sets": [swap.content() for swap in swaps]}

    def blocks() -> list[Block]:
        of_scores = [block for choice, lending in results for block in lending.printed(choice)]
        return [*of_scores, *(Passage(swap.blocks()) for swap in swaps)]

    return Output(content, blocks)
