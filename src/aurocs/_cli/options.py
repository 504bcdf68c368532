"""Options that several commands have, so that each is spelled and explained once."""

from typing import Annotated, Any, cast, get_args

from typer import Option

from aurocs._base import choices
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError

Level = Annotated[float, Option("--confidence-level", metavar="P", help="The level of every interval.")]
By = Annotated[list[str] | None, Option("--by", metavar="COL", help="Also by the groups of this column. Repeatable.")]
Prevalence = Annotated[
    float | None, Option(metavar="P", help="The base rate where the score will be used, if not the sample's.")
]
CostFP = Annotated[float | None, Option(metavar="X", help="The cost of a false positive.")]
CostFN = Annotated[float | None, Option(metavar="X", help="The cost of a false negative.")]
Replicates = Annotated[int | None, Option(metavar="N", help="How many resamples to draw.  [default: 2000]")]
Seed = Annotated[int | None, Option(metavar="N", help="The seed of the resampling.  [default: 0]")]
RateMethod = Annotated[
    str | None, Option("--method", metavar="NAME", help="For proportions: wilson (the default) or clopper_pearson.")
]
Alternative = Annotated[str | None, Option(metavar="NAME", help="two-sided, greater or less.")]


def rate_method(name: str | None) -> choices.RateMethod | None:
    return None if name is None else cast(choices.RateMethod, one_of("method", name, get_args(choices.RateMethod)))


def given(**options: Any) -> dict[str, Any]:
    """The options that the user typed."""
    return {name: value for name, value in options.items() if value is not None and value is not False}


def refuse_with(other: str, **options: Any) -> None:
    for name in given(**options):
        raise InputError(f"--{name.replace('_', '-')} has no effect {other}. Leave it out.")
