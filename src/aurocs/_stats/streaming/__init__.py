"""Tallies too large or too many to hold at once."""
