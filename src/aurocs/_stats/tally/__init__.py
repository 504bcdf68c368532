"""The tally: building it, merging it, finding a threshold in it, and the rates there."""
