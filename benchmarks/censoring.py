"""Bias and coverage under censoring in whole months"""

import warnings
from collections.abc import Callable

import numpy as np

import aurocs
from benchmarks.harness import header, row

SAMPLES = 1500
RESAMPLED = 300
LOANS = 2000
HORIZON = 12
GRADES = 7
# By month and grade, the chance of default. The grades grow alike, so early and late defaults rank differently.
HAZARDS = 0.018 * np.exp(0.9 * 0.85 ** np.arange(HORIZON)[:, None] * (np.arange(GRADES) - 3))
NEVER = 10**6  # a time after every censoring
CUT_OFF = 4  # the safest grade that is flagged

Draw = Callable[[np.random.Generator], np.ndarray]


def monthly(rng: np.random.Generator) -> np.ndarray:
    return rng.geometric(0.08, LOANS)


def vintages(rng: np.random.Generator) -> np.ndarray:
    return rng.choice([3, 6, 9, 12, 24], LOANS, p=[0.25, 0.2, 0.15, 0.3, 0.1])


# How loans are censored, and the monthly chance that one which has not defaulted is repaid.
DESIGNS: dict[str, tuple[Draw, float]] = {
    "Monthly": (monthly, 0.0),
    "Vintages": (vintages, 0.0),
    "Vintages, with repayment": (vintages, 0.03),
}


def defaults_by_month(repayment: float) -> np.ndarray:
    """For each month up to the horizon, each grade's chance of default in it."""
    still_open = np.cumulative_prod((1 - HAZARDS[:-1]) * (1 - repayment), axis=0, include_initial=True)
    return still_open * HAZARDS


def share_ordered(cases: np.ndarray, others: np.ndarray) -> float:
    """The mass of the pairs in which the case has the riskier grade. A tie counts one half."""
    return float((cases * (others.cumsum(axis=-1) - others / 2)).sum())


def truths(repayment: float) -> dict[str, float]:
    """The exact values, with no censoring."""
    by_month = defaults_by_month(repayment)
    risks = by_month.sum(axis=0)
    not_yet = 1 - by_month.cumsum(axis=0)
    auc = share_ordered(risks, 1 - risks) / (risks.sum() * (1 - risks).sum())
    concordance = share_ordered(by_month, not_yet) / (by_month.sum(axis=1) @ not_yet.sum(axis=1))
    return {
        "AUC": auc,
        "AUC, by the bootstrap": auc,
        "Brier score": float(np.mean(risks * (1 - risks))),
        "TPR": risks[CUT_OFF:].sum() / risks.sum(),
        "PPV": risks[CUT_OFF:].mean(),
        "Uno's C": concordance,
        "Harrell's C": concordance,
        "AUC, with the censored rows dropped": auc,
    }


def estimates(rng: np.random.Generator, design: str, resample: bool) -> dict[str, aurocs.Estimate]:
    censor, repayment = DESIGNS[design]
    risks = defaults_by_month(repayment).sum(axis=0)
    grades = rng.integers(0, GRADES, LOANS)
    fails = rng.random((HORIZON, LOANS)) < HAZARDS[:, grades]
    defaults = np.where(fails.any(axis=0), fails.argmax(axis=0) + 1, NEVER)
    repayments = rng.geometric(repayment, LOANS) if repayment else np.full(LOANS, NEVER)
    times = np.minimum.reduce([defaults, repayments, censor(rng)])
    status = np.select([defaults == times, repayments == times], [1, 2], 0)
    scores = risks[grades]

    outcome = aurocs.Censored(times, status, horizon=HORIZON, competing=2)
    curve = aurocs.roc(outcome, scores)
    point = curve.at(risks[CUT_OFF])
    known = (status > 0) | (times >= HORIZON)
    dropped = aurocs.roc(((status == 1) & (times <= HORIZON))[known], scores[known])
    found = {
        "AUC": curve.auc_interval(),
        "Brier score": curve.calibration().interval("brier"),
        "TPR": point.interval("tpr"),
        "PPV": point.interval("ppv"),
        "Uno's C": aurocs.concordance(outcome, scores, method="uno"),
        "Harrell's C": aurocs.concordance(outcome, scores),
        "AUC, with the censored rows dropped": dropped.auc_interval(),
    }
    if resample:
        found["AUC, by the bootstrap"] = curve.bootstrap(replicates=400, seed=int(rng.integers(2**32))).auc()
    return found


def main() -> None:
    warnings.simplefilter("ignore", aurocs.ROCWarning)
    header("Censoring", "Estimate", "Truth", "Bias", "Monte Carlo error", "SD", "Mean SE", "Coverage")
    for design, (_, repayment) in DESIGNS.items():
        rng = np.random.default_rng(list(design.encode()))
        samples = [estimates(rng, design, resample=index < RESAMPLED) for index in range(SAMPLES)]
        for name, truth in truths(repayment).items():
            found = [sample[name] for sample in samples if name in sample]
            values = np.array([estimate.value for estimate in found])
            row(
                design,
                name,
                f"{truth:.4f}",
                f"{values.mean() - truth:+.4f}",
                f"{values.std(ddof=1) / np.sqrt(values.size):.4f}",
                f"{values.std(ddof=1):.4f}",
                f"{np.mean([estimate.standard_error for estimate in found]):.4f}",
                f"{np.mean([estimate.low <= truth <= estimate.high for estimate in found]):.1%}",
            )
