"""A table with a row for each grade, which says how many obligors it has and how many of them defaulted."""

from collections.abc import Sequence

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._inputs.column import Column
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.masses import read_counts


def split_by_outcome(columns: Sequence[Column], obligors: Column) -> None:
    """Turn each row into one of its defaulters and one of the rest, in place.

    The labels, which held the defaults, become 1 and 0, and `obligors` becomes their counts. A row whose defaults are
    missing stays one row with no label. A row with no obligors goes, whatever it lacks.
    """
    defaults = next((column for column in columns if column.role == "labels"), None)
    if defaults is None:
        return
    if defaults.levels is not None:
        raise InputError(
            defaults.subject, " holds text. With ", Option("obligors"), ", give each row's number of defaults."
        )
    find_gaps([defaults, obligors], "omit")
    sizes, events = read_counts(obligors), read_counts(defaults)
    is_unknown = np.zeros(sizes.size, bool) if obligors.missing is None else obligors.missing
    events = np.where(is_unknown, 0, events)
    if (excess := events > sizes).any():
        raise InputError(
            defaults.subject,
            " is above ",
            obligors.subject,
            f" in {defaults.first(excess)}. Count the defaulters among the obligors.",
        )
    counts = np.column_stack([events, sizes - events])
    rows, sides = np.nonzero(np.column_stack([events > 0, (sizes > events) | is_unknown]))
    if not rows.size:
        raise InputError(obligors.subject, " is 0 in every row. Give at least one obligor.")
    for column in columns:
        column.keep(rows)
    defaults.values, obligors.values = 1 - sides, counts[rows, sides]
