"""Variances, intervals, tests and resampling."""
