"""Resampled results over every design. Run as a script, this prints them as `tests/data/seeded.json` holds them."""

import json
import warnings

import numpy as np

import aurocs

REPLICATES = 24
ROWS = 600


def scrambled(multiplier):
    """Numbers from 0 to 1 that depend on no generator."""
    return (np.arange(1, ROWS + 1) ** 2 * multiplier % 10_007) / 10_007


LABELS = scrambled(31) < 0.35
SCORES = scrambled(577) + scrambled(89) + 0.5 * LABELS
RIVAL = SCORES + scrambled(4001)
WEIGHTS = 0.1 + 3 * scrambled(7)
COUNTS = 1 + (4 * scrambled(211)).astype(int)
CLUSTERS = (40 * scrambled(1999)).astype(int)
DESIGNS = {
    "plain": {},
    "lower": {"direction": "lower"},
    "tied": {"scores": SCORES.round(1)},
    "graded": {"scores": (2 * SCORES).round()},
    "counted": {"counts": COUNTS},
    "heavily counted": {"counts": 1000 * COUNTS},
    "counted past 32 bits": {"counts": 10**8 * COUNTS},
    "weighted": {"weights": WEIGHTS},
    "weighted and tied": {"weights": WEIGHTS, "scores": SCORES.round(1)},
    "weighted and counted": {"weights": WEIGHTS, "counts": COUNTS},
    "weighted and heavily counted": {"weights": WEIGHTS, "counts": 1000 * COUNTS},
    "hugely weighted": {"weights": WEIGHTS * np.where(LABELS, 1e150, 1e151)},
    "clustered": {"clusters": CLUSTERS},
    "clustered, weighted and counted": {"clusters": CLUSTERS, "weights": WEIGHTS, "counts": COUNTS},
    "clustered with redraws": {"clusters": np.where(LABELS, CLUSTERS % 2, CLUSTERS)},
}
GOALS = [
    {},
    {"criterion": "corner"},
    {"criterion": "f1"},
    {"criterion": "mcc", "prevalence": 0.1},
    {"cost_fp": 1, "cost_fn": 3},
    {"max_fpr": 0.2},
    {"min_tpr": 0.8},
]


def results(design):
    options = DESIGNS[design].copy()
    scores = options.pop("scores", SCORES)
    with warnings.catch_warnings(action="ignore", category=aurocs.ROCWarning):
        resampled = aurocs.roc(LABELS, scores, **options).bootstrap(replicates=REPLICATES, seed=3)
        estimates = {
            "auc": resampled.auc(),
            "partial by fpr": resampled.partial_auc(fpr=(0, 0.3)),
            "partial by tpr": resampled.partial_auc(tpr=(0.6, 0.9), scale="mcclish"),
            "average precision": resampled.average_precision(),
            "ks": resampled.ks(),
            "tpr": resampled.tpr_at(fpr=0.25),
            "fpr": resampled.fpr_at(tpr=0.75),
            "ppv": resampled.at(1.2, prevalence=0.1).ppv,
        }
        models = {"a": scores, "b": RIVAL}
        paired = aurocs.compare(
            LABELS, models, metric="partial_auc", fpr=(0, 0.5), replicates=REPLICATES, **options
        ).differences[0]
        found = {name: [each.low, each.high, each.standard_error] for name, each in estimates.items()}
        # Only what the replicates give: a difference's limits follow from its standard error, as its p-value does.
        found["paired"] = [paired.standard_error]
        found["bands"] = [resampled.band(fpr=[0.5], simultaneous=whole)["high"][0] for whole in (True, False)]
        for goal in GOALS:
            chosen = resampled.best_threshold(**goal)
            found[f"best by {goal}"] = [chosen.low, chosen.high, chosen.corrected["youden"]]
        if design in ("plain", "tied", "counted"):
            models = {"a": scores, "b": scores + scrambled(4001) / 4}
            test = aurocs.compare(LABELS, models, method="venkatraman", replicates=200, **options)
            found["venkatraman"] = [test.statistic, test.p_value]
        found["redrawn"] = [resampled.redrawn]
    return {name: [float(value) for value in values] for name, values in found.items()}


if __name__ == "__main__":
    lines = [f"{json.dumps(design)}: {json.dumps(results(design))}" for design in DESIGNS]
    print("{\n" + ",\n".join(lines) + "\n}")
