"""Drawing with matplotlib, from plain arrays."""
