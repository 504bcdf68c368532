"""The former place of `Pairs`, until its importers have moved."""

from aurocs._analysis.curve.pairs import Pairs

__all__ = ["Pairs"]
