"""The kinds of plot that need scores which are probabilities."""

import numpy as np

from aurocs._analysis.charts.plotted import PlottedCurve
from aurocs._draw.chart import Chart, Line, Mark
from aurocs._stats.decisions.calibration import brier_parts, reliability
from aurocs._stats.decisions.net_benefit import net_benefit

_HIGHEST_RISK = 0.99


def calibration(curve: PlottedCurve, name: str) -> Chart:
    curve.named.require_probabilities("A calibration plot")
    steps = reliability(curve.tally)
    brier = brier_parts(curve.tally, steps)["brier"]
    predicted = np.column_stack([steps["lowest"], steps["highest"]]).ravel()
    observed = steps["observed"].repeat(2)
    marks = []
    if predicted[0] == predicted[-1]:
        marks.append(Mark(predicted[0], observed[0], "The only score"))
    top = min(1.1 * max(predicted[-1], observed[-1]), 1) or 1
    limits = (-0.02 * top, 1.02 * top)
    return Chart(
        [Line(predicted, observed, f"{name}, isotonic fit (Brier {brier:.4f})")],
        [Line([0, 1], [0, 1], "Perfect calibration")],
        marks=marks,
        x_range=limits,
        y_range=limits,
    )


def decision_curve(curve: PlottedCurve, name: str) -> Chart:
    curve.named.require_probabilities("A net benefit plot")
    highest_score = float(curve.tally.scores[0])
    last = min(max(1.1 * highest_score, 2 * curve.prevalence), _HIGHEST_RISK)
    risks = np.linspace(0, last, 200)
    benefits = net_benefit(curve.tally, risks)
    return Chart(
        [Line(risks, benefits["model"], name)],
        [Line(risks, benefits["treat_none"], "Flag nobody"), Line(risks, benefits["treat_all"], "Flag everybody")],
        x_range=(0, last),
        y_range=(-0.15 * curve.prevalence, 1.1 * curve.prevalence),
    )
