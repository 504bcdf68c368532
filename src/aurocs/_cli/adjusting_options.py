"""The flags of an adjusted curve, apart from its work so that a command need not import that to offer them."""

from typing import Annotated

from typer import Option

Strata = Annotated[
    list[str] | None,
    Option(metavar="COL", help="Adjust by comparing only within each value of this column. Repeatable."),
]
Covariate = Annotated[
    list[str] | None,
    Option(metavar="COL", help="Adjust by a linear model on this column, fitted on the negatives. Repeatable."),
]
Residuals = Annotated[
    str | None,
    Option("--distribution", metavar="NAME", help="Of that model's residuals: empirical (the default) or normal."),
]
