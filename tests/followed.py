"""Censored samples, and the definitions of their statistics written slowly. No code is shared with the product."""

from typing import NamedTuple

import numpy as np

CENSORED, EVENT, COMPETING = 0, 1, 2


class Rows(NamedTuple):
    times: np.ndarray
    status: np.ndarray
    scores: np.ndarray


def monthly(rows, seed=0):
    """Whole months and a few grades, so that every kind of tie occurs. The scores are also risks."""
    rng = np.random.default_rng(seed)
    scores = rng.integers(1, 8, rows) / 10
    ends = np.array([rng.geometric(0.08, rows), rng.geometric(scores / 3), rng.geometric(0.05, rows)]) - 1
    return Rows(ends.min(axis=0), (ends + np.array([[0.5], [0], [0.1]])).argmin(axis=0), scores)


def still_followed(rows, masses, time):
    """The chance of not being censored before this time."""
    chance = 1.0
    for earlier in np.unique(rows.times[rows.times < time]):
        censored = masses[(rows.times == earlier) & (rows.status == CENSORED)].sum()
        chance *= 1 - censored / (censored + masses[rows.times > earlier].sum())
    return chance


def class_masses(rows, masses, horizon, controls="non_cases"):
    cases, others = np.zeros((2, masses.size))
    for row, (time, status) in enumerate(zip(rows.times, rows.status, strict=True)):
        if time > horizon or (time == horizon and status == CENSORED):
            others[row] = masses[row] / still_followed(rows, masses, horizon)
        elif status == EVENT:
            cases[row] = masses[row] / still_followed(rows, masses, time)
        elif status == COMPETING and controls == "non_cases":
            others[row] = masses[row] / still_followed(rows, masses, time)
    return cases, others


def credit(scores):
    return (scores[:, None] > scores) + (scores[:, None] == scores) / 2


def auc(rows, masses, horizon, controls="non_cases"):
    cases, others = class_masses(rows, masses, horizon, controls)
    return cases @ credit(rows.scores) @ others / cases.sum() / others.sum()


def pair_weights(rows, horizon, controls, uno_masses=None):
    """The weight of each pair of a case (row) and a partner (column). It is 0 if they are not comparable."""
    followed = np.array([1.0 if uno_masses is None else still_followed(rows, uno_masses, time) for time in rows.times])
    weights = np.zeros((rows.times.size,) * 2)
    for case in np.flatnonzero((rows.status == EVENT) & (rows.times <= horizon)):
        time = rows.times[case]
        for other in range(rows.times.size):
            if rows.times[other] > time or (rows.times[other] == time and rows.status[other] != EVENT):
                weights[case, other] = 1 / followed[case] ** 2
            elif rows.status[other] == COMPETING and controls == "non_cases":
                weights[case, other] = 1 / (followed[case] * followed[other])
    return weights


def concordance(weights, scores, masses):
    return masses @ (weights * credit(scores)) @ masses / (masses @ weights @ masses)


def derivatives(statistic, masses, step=1e-5):
    """Each row's mass times the statistic's numerical derivative in it."""
    moves = step * np.diag(masses)
    return np.array([statistic(masses + move) - statistic(masses - move) for move in moves]) / (2 * step)
