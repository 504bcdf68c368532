"""The former place of `thresholds.named_tally`, until its importers have moved."""

from aurocs._analysis.thresholds.named_tally import NamedTally

__all__ = ["NamedTally"]
