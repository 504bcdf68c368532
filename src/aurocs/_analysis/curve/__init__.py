"""One score's curve, and the results that are read off it."""
