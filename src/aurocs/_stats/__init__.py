"""The tally, and the statistics as pure functions, one method to a file."""
