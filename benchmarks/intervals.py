"""Coverage of the intervals for tail rates, calibration, decisions and folds"""

import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

import aurocs
from benchmarks.coverage import covers, percents, seeded
from benchmarks.harness import header, row
from benchmarks.populations import binormal
from benchmarks.resampled import outcome

SAMPLES, TAIL_SAMPLES, BOOTSTRAPPED = 1000, 1000, 200
ROWS = 500
FPRS = [1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 0.5]
TAIL_GAP = 3.0
# The mean and the spread of the true risk's logit.
RISKS = {"common": (-0.5, 1.2), "uncommon": (-2.2, 1.2), "rare": (-3.6, 1.0), "sharp": (-1.0, 3.0)}
DESIGNS = ["plain", "weights and clusters"]
EDGES = [0.02, 0.1, 0.3]


def tail_rates(fpr: float, step: float | None) -> np.ndarray:
    """Binormal scores of 1,000 positives and 10,000 negatives, which a step rounds down into ties."""
    rng, labels = seeded(fpr, step), np.repeat([1, 0], [1000, 10_000])
    cuts = -ndtri(np.array([fpr])) if step is None else np.arange(10, -10, -step)
    truth = np.interp(fpr, ndtr(-cuts), ndtr(TAIL_GAP - cuts))
    exact, mirrored, resampled = [], [], []
    for sample in range(TAIL_SAMPLES):
        scores = rng.normal(size=labels.size) + TAIL_GAP * labels
        if step is not None:
            scores = np.floor(scores / step)
        curve = aurocs.roc(labels, scores)
        exact.append(covers(curve.tpr_interval(fpr=fpr), truth))
        mirrored.append(covers(aurocs.roc(1 - labels, -scores).fpr_interval(tpr=1 - fpr), 1 - truth))
        if sample < BOOTSTRAPPED and step is None:
            bootstrap = curve.bootstrap(replicates=500, seed=sample)
            resampled.append(outcome(lambda each: covers(each.tpr_at(fpr=fpr), truth), bootstrap))
    misses, warned, _ = np.mean(resampled or [[np.nan] * 3], axis=0)
    return np.array([np.mean(exact), np.mean(mirrored), 1 - misses, warned])


def predictions(true_logits: np.ndarray, noise: np.ndarray) -> dict[str, np.ndarray]:
    """A model that is somewhat too sure of itself, and a noisier rival."""
    return {"model": expit(1.2 * true_logits + 0.2), "rival": expit(0.8 * true_logits + 0.6 * noise)}


def draw(rng: np.random.Generator, risks: str, design: str) -> tuple[np.ndarray, dict[str, np.ndarray], dict]:
    """Clusters have five rows, which share half the variance of their risk and of their luck."""

    def normal() -> np.ndarray:
        own = rng.normal(size=ROWS)
        if design == "plain":
            return own
        return (own + rng.normal(size=ROWS // 5).repeat(5)) * np.sqrt(0.5)

    centre, spread = RISKS[risks]
    true_logits = centre + spread * normal()
    labels = ndtr(normal()) < expit(true_logits)
    options = {}
    if design != "plain":
        options = {"weights": rng.lognormal(0, 0.5, ROWS), "clusters": np.arange(ROWS) // 5}
    return labels, predictions(true_logits, rng.normal(size=ROWS)), options


def population(risks: str) -> dict[str, aurocs.ROC]:
    """A fine grid of risks, each as a positive and as a negative with its chance as the weight."""
    quantiles = [ndtri((np.arange(size) + 0.5) / size) for size in (5000, 101)]
    standard, noise = (np.tile(grid.ravel(), 2) for grid in np.meshgrid(*quantiles))
    centre, spread = RISKS[risks]
    true_logits, labels = centre + spread * standard, np.arange(standard.size) < standard.size / 2
    weights = expit(np.where(labels, true_logits, -true_logits))
    return {
        name: aurocs.roc(labels, scores, weights=weights) for name, scores in predictions(true_logits, noise).items()
    }


def holds(table: aurocs.Table, column: str, row: int, truth: float) -> bool:
    prefix = "" if "low" in table else f"{column}_"
    return bool(table[f"{prefix}low"][row] <= truth <= table[f"{prefix}high"][row])


class Trial:
    def __init__(self, rng: np.random.Generator, risks: str, design: str) -> None:
        self.labels, self.scores, self.design = draw(rng, risks, design)
        self.curve = aurocs.roc(self.labels, self.scores["model"], **self.design)
        self.calibration = self.curve.calibration()
        with warnings.catch_warnings(record=True, action="always") as self.doubts_of_gains:
            self.gains = self.curve.gains(bins=EDGES)

    def measure(self, name: str, truth: float) -> bool:
        return covers(self.calibration.interval(name), truth)

    def smooth(self, predicted: float) -> bool:
        try:
            table = self.calibration.smooth(predicted=[predicted])
        except aurocs.InputError:  # a refusal claims nothing
            return True
        return holds(table, "observed", 0, expit((logit(predicted) - 0.2) / 1.2))

    def benefit(self, threshold: float, truth: float) -> bool:
        return holds(self.curve.net_benefit(thresholds=[threshold]), "model", 0, truth)

    def in_range(self, column: str, threshold: float, truth: float) -> bool:
        """The bin that holds the scores just above this threshold, if it has any."""
        for doubt in self.doubts_of_gains:
            if column == "likelihood_ratio" or "likelihood ratio" not in str(doubt.message):
                warnings.warn(doubt.message, stacklevel=1)
        rows = np.flatnonzero(self.gains["threshold"] <= max(threshold, self.gains["threshold"][-1]))
        if self.gains["threshold"][0] < threshold or not self.gains["rows"][rows[0]]:
            return True
        return holds(self.gains, column, rows[0], truth)

    def difference(self, truth: float, **options: object) -> bool:
        return covers(aurocs.compare(self.labels, self.scores, **options, **self.design).differences[0], truth)


def checks(risks: str) -> dict[str, list[Callable[[Trial], bool]]]:
    """For each interval, its checks at several places."""
    model, rival = population(risks).values()
    fit, ranges = model.calibration(), model.gains(bins=EDGES)
    centre, spread = RISKS[risks]
    thresholds = [0.02, 0.1, 0.3, 0.7]
    benefits, rival_benefits = (curve.net_benefit(thresholds=thresholds)["model"] for curve in (model, rival))

    def by_range(column: str) -> list[Callable[[Trial], bool]]:
        pairs = zip(ranges["threshold"], ranges[column], strict=True)
        return [partial(Trial.in_range, column=column, threshold=edge, truth=truth) for edge, truth in pairs]

    return {
        "Brier score": [partial(Trial.measure, name="brier", truth=fit.brier)],
        "Observed over expected": [partial(Trial.measure, name="observed_to_expected", truth=fit.observed_to_expected)],
        "Smooth curve": [
            partial(Trial.smooth, predicted=expit(1.2 * (centre + z * spread) + 0.2)) for z in (-1.3, 0, 1.3)
        ],
        "A bin's positive rate": by_range("positive_rate"),
        "A bin's likelihood ratio": by_range("likelihood_ratio"),
        "Net benefit": [
            partial(Trial.benefit, threshold=threshold, truth=truth)
            for threshold, truth in zip(thresholds, benefits, strict=True)
        ],
        "Paired Brier scores": [partial(Trial.difference, truth=fit.brier - rival.calibration().brier, metric="brier")],
        "Paired net benefits": [
            partial(Trial.difference, truth=truth, metric="net_benefit", threshold=threshold)
            for threshold, truth in zip(thresholds, benefits - rival_benefits, strict=True)
        ],
    }


def decisions(risks: str, design: str) -> dict[str, np.ndarray]:
    """For each interval and place, the shares that miss, that warn, and that miss without a warning."""
    rng, by_name = seeded(risks, design), checks(risks)
    outcomes = {name: [] for name in by_name}
    for _ in range(SAMPLES):
        trial = Trial(rng, risks, design)
        for name, places in by_name.items():
            outcomes[name].append([outcome(check, trial) for check in places])
    return {name: np.mean(found, axis=0) for name, found in outcomes.items()}


def calibration_tests(risks: str) -> np.ndarray:
    """How often each test rejects calibrated scores."""
    rng, (centre, spread), rejects = seeded(risks), RISKS[risks], []
    for _ in range(SAMPLES):
        scores = expit(rng.normal(centre, spread, ROWS))
        fit = aurocs.roc(rng.random(ROWS) < scores, scores).calibration()
        rejects.append([fit.test(method).p_value < 0.05 for method in ("spiegelhalter", "hosmer_lemeshow")])
    return np.mean(rejects, axis=0)


def folds(positives: int, auc: float, count: int) -> np.ndarray:
    rng, outcomes = seeded(positives, auc, count), []
    for _ in range(SAMPLES):
        labels, scores = binormal(auc).draw(rng, positives, ROWS - positives)
        average = aurocs.roc_by_group(labels, scores, by=np.arange(ROWS) % count).average(fpr=[0])
        outcomes.append(outcome(lambda each: covers(each.interval(), auc), average))
    return np.mean(outcomes, axis=0)


def main() -> None:
    with ProcessPoolExecutor() as pool:

        def over(function: Callable, *axes: list) -> list:
            return list(pool.map(function, *zip(*product(*axes), strict=True)))

        header("FPR", "`tpr_interval`", "`fpr_interval`", "`tpr_interval`, tied", "Bootstrap", "Bootstrap warns")
        for fpr, (smooth, tied) in zip(FPRS, np.reshape(over(tail_rates, FPRS, [None, 0.25]), (-1, 2, 4)), strict=True):
            row(f"{fpr:g}", *percents([*smooth[:2], tied[0], *smooth[2:]]))

        print()
        found = over(decisions, list(RISKS), DESIGNS)
        header("Interval", "Holds, plain", "Samples that warn", *(f"Holds or warns, {design}" for design in DESIGNS))
        for name in found[0]:
            warned = np.mean([cell[name][:, 1].mean() for cell in found])
            unwarned = np.reshape([cell[name][:, 2].max() for cell in found], (len(RISKS), len(DESIGNS)))
            misses = max(cell[name][:, 0].max() for cell in found[:: len(DESIGNS)])
            row(name, f"{1 - misses:.1%}", f"{warned:.0%}", *percents(1 - unwarned.max(axis=0)))

        print()
        header("Risks", "Spiegelhalter's test rejects", "Hosmer and Lemeshow's rejects")
        for risks, rejects in zip(RISKS, over(calibration_tests, list(RISKS)), strict=True):
            row(risks, *percents(rejects))

        print()
        axes = [50, 120, 250], [0.7, 0.95], [5, 10]
        header("Positives", "AUC", "Folds", "Covers", "Warns", "Holds or warns")
        for cell, (misses, warned, unwarned) in zip(product(*axes), over(folds, *axes), strict=True):
            row(*cell, *percents([1 - misses, warned, 1 - unwarned]))
