"""What the text in a cell means: a number, a label, a grade or the name of a group."""
