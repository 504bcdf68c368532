"""The former place of `thresholds.confusion`, until its importers have moved."""

from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint, confusion

__all__ = ["Confusion", "OperatingPoint", "confusion"]
