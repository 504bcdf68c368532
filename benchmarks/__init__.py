"""Speed beside peers, and simulations of the statistics. Run `python -m benchmarks --help`."""
