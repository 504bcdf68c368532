"""The former home of these names, until their callers have moved."""

from aurocs._inputs.outcomes.counted import read_complete, read_counted

__all__ = ["read_complete", "read_counted"]
