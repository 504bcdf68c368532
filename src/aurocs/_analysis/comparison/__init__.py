"""Two or more scores, tested against each other."""
