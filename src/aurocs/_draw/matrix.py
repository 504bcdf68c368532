"""The picture of a confusion matrix."""

import math

import numpy as np
from matplotlib.axes import Axes

from aurocs._base.text import amount, percent
from aurocs._draw.canvas import axes_for, literal

_NAMES = (("True positives", "False negatives"), ("False positives", "True negatives"))


def draw_matrix(counts: list[list[float]], shares: list[list[float]], rule: str, ax: Axes | None) -> Axes:
    """Rows are the true classes and columns the decisions, positive first."""
    ax = axes_for(ax, (5.0, 4.6))
    ax.pcolormesh([-0.5, 0.5, 1.5], [-0.5, 0.5, 1.5], shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for row, column in np.ndindex(2, 2):
        share = shares[row][column]
        look = {"color": "white" if share > 0.6 else "black"}
        of_class = "" if math.isnan(share) else f"{percent(share)} of {('positives', 'negatives')[row]}"
        for text, shift, size in (
            (_NAMES[row][column], -0.2, 8),
            (amount(counts[row][column]), 0, 16),
            (of_class, 0.2, 8),
        ):
            ax.text(column, row + shift, text, look, ha="center", va="center", fontsize=size)
    ax.set_xticks([0, 1], ["Flagged", "Not flagged"])
    ax.set_yticks([0, 1], ["Positive", "Negative"], rotation=90, va="center")
    ax.set(
        xlabel=literal(f"Decision: {rule}" if rule else "Decision"),
        ylabel="True class",
        aspect="equal",
        ylim=(1.5, -0.5),
    )
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
