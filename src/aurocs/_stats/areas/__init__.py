"""A tally's points, and the areas under them."""
