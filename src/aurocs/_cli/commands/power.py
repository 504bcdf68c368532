"""`aurocs power`."""

from typing import Annotated, Any

from typer import Option

from aurocs import power as planning
from aurocs._base.errors import InputError
from aurocs._base.text import level, percent
from aurocs._cli import options
from aurocs._cli.runner import Output
from aurocs._report.blocks import Paragraph


def run(
    auc: Annotated[float | None, Option(metavar="A", help="The AUC that you expect.")] = None,
    reference: Annotated[
        float | None, Option(metavar="A", help="Another model's AUC to test against, in place of 0.5.")
    ] = None,
    correlation: Annotated[
        float | None, Option(metavar="R", help="Of the two AUCs, when both models score the same cases.")
    ] = None,
    rate: Annotated[
        float | None, Option(metavar="P", help="The rate that you expect, such as a sensitivity, in place of an AUC.")
    ] = None,
    power: Annotated[float | None, Option(metavar="P", help="Solve for the size that has this power.")] = None,
    width: Annotated[
        float | None, Option(metavar="W", help="Solve for the size whose interval is this wide, from end to end.")
    ] = None,
    positives: Annotated[int | None, Option(metavar="N", help="Solve for the power with this many positives.")] = None,
    negatives: Annotated[int | None, Option(metavar="N", help="With --positives, the number of negatives.")] = None,
    size: Annotated[
        int | None, Option(metavar="N", help="With --rate, solve for the width with this many cases.")
    ] = None,
    precision: Annotated[
        bool, Option("--precision", help="With --positives, solve for the interval's width and not the power.")
    ] = False,
    ratio: Annotated[float | None, Option(metavar="K", help="Negatives for each positive.  [default: 1]")] = None,
    alpha: Annotated[float | None, Option(metavar="P", help="The test's level.  [default: 0.05]")] = None,
    alternative: options.Alternative = None,
    confidence_level: Annotated[
        float | None, Option(metavar="P", help="The interval's level.  [default: 0.95]")
    ] = None,
) -> Output:
    """Plan a study: the cases that it needs, or the power or precision that it will have.

    \b
    Examples:
      aurocs power --auc 0.73 --power 0.9 --ratio 2
      aurocs power --auc 0.85 --reference 0.80 --correlation 0.5 --power 0.8
      aurocs power --auc 0.8 --width 0.1
      aurocs power --rate 0.9 --width 0.1
    """
    classes = options.given(positives=positives, negatives=negatives, ratio=ratio)
    test = options.given(power=power, alpha=alpha, alternative=alternative)
    interval = options.given(width=width, confidence_level=confidence_level)
    result: Any
    if rate is not None:
        options.refuse_with(
            "with --rate", auc=auc, reference=reference, correlation=correlation, precision=precision, **classes, **test
        )
        result = planning.rate_precision(rate, size=size, **interval)
        text = f"With {result.size:,} cases, the rate's {_width(result)}."
    elif auc is None:
        raise InputError("Give the --auc, or the --rate, that you expect.")
    elif width is not None or precision:
        options.refuse_with("on an AUC's width", reference=reference, correlation=correlation, size=size, **test)
        result = planning.auc_precision(auc, **classes, **interval)
        text = f"With {_sizes(result)}, the AUC's {_width(result)}."
    else:
        options.refuse_with("on the power of a test", size=size, **interval)
        if reference is None:
            options.refuse_with("without --reference", correlation=correlation)
            result = planning.one_auc(auc, **classes, **test)
        else:
            result = planning.two_aucs(reference, auc, correlation=correlation or 0.0, **classes, **test)
        sizes = _sizes(result)
        if reference is not None and correlation is None:
            sizes += " in each of two independent samples"
        sides = "two-sided" if result.alternative == "two-sided" else "one-sided"
        text = (
            f"With {sizes}, a {sides} test at the level {result.alpha:g} has {percent(result.power)} "
            f"power to tell an AUC of {auc:g} from {reference or 0.5:g}."
        )
    return Output(result.to_dict, lambda: [Paragraph([text])])


def _width(result: Any) -> str:
    return f"{level(result.confidence_level)} interval is {result.width:.4g} wide"


def _sizes(result: Any) -> str:
    return f"{result.positives:,} positives and {result.negatives:,} negatives"
