"""The report: its content, and that content as a page."""
