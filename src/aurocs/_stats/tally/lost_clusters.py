"""Accumulated masks and tokens, whose tally no longer says which image or sequence each case came from."""

from aurocs._base.errors import InputError
from aurocs._stats.tally.tally import Tally

LOST_CLUSTERS = (
    "The elements of one image or sequence are not independent, and an accumulator does not keep which belong together."
)


def require_known_clusters(tally: Tally) -> None:
    if tally.lost_clusters:
        raise InputError(
            f"Flattened batches have no intervals or tests. {LOST_CLUSTERS} Keep the arrays, and flatten them all in "
            "one call."
        )
