"""Errors, result types and the formatting that every layer shares."""
