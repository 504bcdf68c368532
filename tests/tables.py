"""One small table, and ways to write it, for the tests of reading files."""

import aurocs

LABELS = [0, 1, 0, 1, 1, 0, 0, 1, 0, 1]
SCORES = [0.12, 0.81, 0.45, 0.45, 0.66, 0.3, 0.72, 0.93, 0.05, 0.28]
ROWS = list(zip(LABELS, SCORES, strict=True))
WANTED = aurocs.roc(LABELS, SCORES).table()


def text(header, row="{y},{p}"):
    """A header, and a line for each case. `row` may also use its number `n`, from 1, and a second class `sex`."""
    lines = (row.format(y=y, p=p, n=n, sex=n // 2 % 2) for n, (y, p) in enumerate(ROWS, 1))
    return "".join(f"{line}\n" for line in [header, *lines])


CSV = text("y,p")
