"""How often each bootstrap interval misses without a warning"""

import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

import aurocs
from benchmarks.coverage import covers, seeded
from benchmarks.harness import header, row
from benchmarks.populations import SHAPES, gap_for

SAMPLES, FURTHER_SAMPLES, REPLICATES = 250, 1500, 400
SUSPECT = 0.07
SIZES = [(20, 20), (50, 50), (30, 300), (250, 250)]
AUCS = [0.6, 0.75, 0.92]
GRID = np.linspace(0, 1, 201)
CLUSTER_ROWS = 5


class Setting(NamedTuple):
    size: tuple[int, int]
    auc: float
    shape: str
    design: str = "plain"

    def scores(self, rng: np.random.Generator, auc: float, size: tuple[int, int]) -> np.ndarray:
        if self.design != "clusters":
            return SHAPES[self.shape](auc).draw(rng, *size)[1]
        rows = sum(size)
        shared = rng.normal(size=rows // CLUSTER_ROWS).repeat(CLUSTER_ROWS)
        return (shared + rng.normal(size=rows)) * np.sqrt(0.5) + gap_for(auc) * np.repeat([1, 0], size)

    def rival_auc(self) -> float:
        return 0.5 + 0.7 * (self.auc - 0.5)


@dataclass
class Truth:
    """The population's curves, from 250,000 cases of each class."""

    curve: aurocs.ROC
    rival: aurocs.ROC

    @classmethod
    def of(cls, setting: Setting, rng: np.random.Generator) -> "Truth":
        size = (250_000, 250_000)
        labels, prevalence = np.repeat([1, 0], size), setting.size[0] / sum(setting.size)
        curves = [aurocs.roc(labels, setting.scores(rng, auc, size)) for auc in (setting.auc, setting.rival_auc())]
        return cls(*(curve.with_prevalence(prevalence) for curve in curves))


class Trial:
    def __init__(self, setting: Setting, rng: np.random.Generator, seed: int) -> None:
        self.labels = np.repeat([1, 0], setting.size)
        self.scores = {auc: setting.scores(rng, auc, setting.size) for auc in (setting.auc, setting.rival_auc())}
        self.design = {}
        if setting.design == "weights":
            self.design["weights"] = rng.lognormal(0, 0.7, self.labels.size)
        if setting.design == "clusters":
            self.design["clusters"] = np.arange(self.labels.size) // CLUSTER_ROWS
        self.resampling = {"replicates": REPLICATES, "seed": seed}
        self.resampled = aurocs.roc(self.labels, self.scores[setting.auc], **self.design).bootstrap(**self.resampling)

    def difference(self, **options: object) -> aurocs.Difference:
        comparison = aurocs.compare(self.labels, self.scores, **options, **self.design, **self.resampling)
        return comparison.differences[0]


# Given the truth, each gives the check of whether a trial's interval holds it.
Statistic = Callable[[Truth], Callable[[Trial], bool]]


def read(name: str, **options: object) -> Statistic:
    def given(truth: Truth) -> Callable[[Trial], bool]:
        value = getattr(truth.curve, name)
        value = value(**options) if options else value
        return lambda trial: covers(getattr(trial.resampled, name)(**options), value)

    return given


def rate_at_threshold(rate: str) -> Statistic:
    def given(truth: Truth) -> Callable[[Trial], bool]:
        point = truth.curve.best_threshold(max_fpr=0.35)
        return lambda trial: covers(trial.resampled.at(point.threshold)[rate], getattr(point, rate))

    return given


def chosen_threshold(**goal: float) -> Statistic:
    def given(truth: Truth) -> Callable[[Trial], bool]:
        threshold = truth.curve.best_threshold(**goal).threshold
        return lambda trial: covers(trial.resampled.best_threshold(**goal), threshold)

    return given


def band(*, simultaneous: bool, fpr: np.ndarray) -> Statistic:
    def given(truth: Truth) -> Callable[[Trial], bool]:
        tpr = truth.curve.tpr_at(fpr=fpr)

        def holds(trial: Trial) -> bool:
            found = trial.resampled.band(simultaneous=simultaneous, fpr=fpr)
            return bool(((found["low"] <= tpr) & (tpr <= found["high"])).all())

        return holds

    return given


def difference(value_of: Callable[[aurocs.ROC], float], **options: object) -> Statistic:
    def given(truth: Truth) -> Callable[[Trial], bool]:
        gap = value_of(truth.curve) - value_of(truth.rival)
        return lambda trial: covers(trial.difference(**options), gap)

    return given


STATISTICS = {
    "AUC": read("auc"),
    "KS": read("ks"),
    "Average precision": read("average_precision"),
    "Partial AUC, FPR 0 to 0.05": read("partial_auc", fpr=(0, 0.05)),
    "Partial AUC, FPR 0 to 0.3": read("partial_auc", fpr=(0, 0.3)),
    "TPR at an FPR of 0.01": read("tpr_at", fpr=0.01),
    "TPR at an FPR of 0.25": read("tpr_at", fpr=0.25),
    "FPR at a TPR of 0.8": read("fpr_at", tpr=0.8),
    "TPR at a threshold": rate_at_threshold("tpr"),
    "Likelihood ratio at a threshold": rate_at_threshold("lr_positive"),
    "Youden's threshold": chosen_threshold(),
    "Threshold for an FPR of 0.02": chosen_threshold(max_fpr=0.02),
    "Simultaneous band": band(simultaneous=True, fpr=GRID),
    "Pointwise band at an FPR of 0.1": band(simultaneous=False, fpr=np.array([0.1])),
    "Paired AUCs": difference(lambda curve: curve.auc, method="bootstrap"),
    "Paired partial AUCs, 0 to 0.3": difference(
        lambda curve: curve.partial_auc(fpr=(0, 0.3)), metric="partial_auc", fpr=(0, 0.3)
    ),
    "Paired TPRs at 0.25": difference(lambda curve: curve.tpr_at(fpr=0.25), metric="tpr", fpr=0.25),
}


def outcome(check: Callable[..., bool], *arguments: object) -> tuple[bool, bool, bool]:
    """Whether the interval missed, whether it warned, and whether it missed without a warning."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        misses = not check(*arguments)
    return misses, bool(caught), misses and not caught


def simulate(setting: Setting) -> np.ndarray:
    """Each statistic's three shares. One that may be near the limit is measured again, on many fresh samples."""
    rng = seeded(setting)
    truth = Truth.of(setting, rng)
    checks = [statistic(truth) for statistic in STATISTICS.values()]

    def shares(checks: list[Callable[[Trial], bool]], samples: int) -> np.ndarray:
        trials = (Trial(setting, rng, seed) for seed in range(samples))
        return np.mean([[outcome(check, trial) for check in checks] for trial in trials], axis=0)

    found = shares(checks, SAMPLES)
    suspects = np.flatnonzero(found[:, 2] > SUSPECT)
    if suspects.size:
        found[suspects] = shares([checks[index] for index in suspects], FURTHER_SAMPLES)
    return found


def settings() -> list[Setting]:
    plain = [Setting(*cell) for cell in product(SIZES, AUCS, ["positives' SD doubled", "five grades"])]
    return plain + [Setting((250, 250), 0.75, "binormal", design) for design in ("weights", "clusters")]


def main() -> None:
    with ProcessPoolExecutor() as pool:
        found = np.array(list(pool.map(simulate, settings())))
    header("Statistic", "Worst misses", "Samples that warn", "Worst misses unwarned")
    for name, (misses, warned, unwarned) in zip(STATISTICS, found.transpose(1, 2, 0), strict=True):
        row(name, f"{misses.max():.1%}", f"{warned.mean():.0%}", f"{unwarned.max():.1%}")
