"""Thresholds in the user's terms, and the confusion matrices that they give."""
