"""Tallies on disk: a saved curve, and the runs of an external merge."""
