"""What users hold: curves, confusion matrices, comparisons, groups and the accumulator."""
