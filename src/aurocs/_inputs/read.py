"""Whatever is given as labels, as a sample of positives and negatives."""

from collections.abc import Sequence

from aurocs._base.types import ColumnLike
from aurocs._inputs.arguments import Arguments, OtherColumn, RowOptions
from aurocs._inputs.column import Column
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.binary import Binary
from aurocs._inputs.outcomes.censored import Censored, Followed, require_both_states, require_horizon
from aurocs._inputs.rows import read_rows
from aurocs._inputs.sample import Sample


def read_sample(
    labels: ColumnLike | Column | Censored,
    models: Sequence[ScoreArgument],
    options: RowOptions,
    others: Sequence[OtherColumn] = (),
    *,
    allow_empty: bool = False,
    allow_censored: bool = False,
    allow_undefined: bool = False,
) -> Sample:
    """A caller that allows a censored outcome must honour `Design.follow_up`, as `tally_rows` does.

    With `allow_undefined`, a censored sample may lack cases or controls, as one score among several may.
    """
    if allow_censored and isinstance(labels, Censored):
        require_horizon(labels)
        sample = read_rows(Followed(labels, needs_cases=not allow_undefined), models, options, others)
        assert sample.design.follow_up is not None
        if not allow_undefined:
            require_both_states(sample.design.follow_up)
        return sample
    return read_rows(Binary(labels), models, options, others, allow_empty=allow_empty)


def arguments_of(
    labels: ColumnLike | Censored | None,
    models: Sequence[ScoreArgument],
    options: RowOptions,
    others: Sequence[OtherColumn] = (),
) -> Arguments:
    """What one or more calls of `read_sample` will name."""
    outcome = Followed(labels).arguments() if isinstance(labels, Censored) else {"labels": labels}
    return Arguments(outcome, models, options, others)
