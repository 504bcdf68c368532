"""Coverage and width of the intervals for a curve's other metrics, and of the bootstrap's"""

import math
import warnings
from collections.abc import Callable, Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

import aurocs
from benchmarks.harness import header, row
from benchmarks.populations import SHAPES, gap_for

SEED = 2
SAMPLES, RESAMPLED_SAMPLES, REPLICATES = 400, 200, 300
# A cell that covers less is measured again on fresh samples, since the worst of many noisy cells is too low.
SUSPECT, FURTHER_SAMPLES = 0.92, 1200
SIZES = [(5, 50), (10, 10), (10, 200), (20, 20), (30, 1000), (100, 100), (300, 300)]
AUCS = [0.6, 0.75, 0.9, 0.96]
RESAMPLED_SIZES = [(5, 50), (20, 20), (50, 50), (30, 300), (250, 250)]
RESAMPLED_AUCS = [0.6, 0.75, 0.92]
GRID = np.linspace(0, 1, 201)
NORMAL_WIDTH = 2 * 1.959964


class Setting(NamedTuple):
    size: tuple[int, int]
    auc: float
    shape: str = "binormal"
    design: str = "plain"
    clusters: int = 0

    def draw(self, rng: np.random.Generator) -> aurocs.ROC:
        positives, rows = self.size[0], sum(self.size)
        if self.design in ("random sizes", "censoring", "mixed clusters"):
            positives = max(rng.binomial(rows, positives / rows), 2)
        labels, scores = SHAPES[self.shape](self.auc).draw(rng, positives, rows - positives)
        if self.design == "weights":
            return aurocs.roc(labels, scores, weights=rng.lognormal(0, 1, rows))
        if self.design == "censoring":
            times, ends = rng.random(rows) + ~labels, rng.exponential(1.5, rows)
            return aurocs.roc(aurocs.Censored(np.minimum(times, ends), times <= ends, horizon=1), scores)
        if not self.clusters:
            return aurocs.roc(labels, scores)
        # A class's rows in one cluster share half their variance.
        ids = np.arange(rows) * self.clusters // rows
        if self.design == "mixed clusters":
            ids = rng.permutation(ids)
        shared = rng.normal(size=(2, self.clusters))[labels.astype(int), ids]
        scores = (shared + rng.normal(size=rows)) * math.sqrt(0.5) + gap_for(self.auc) * labels
        return aurocs.roc(labels, scores, clusters=ids)

    def truth(self, rng: np.random.Generator) -> aurocs.ROC:
        """The population's curve, from 250,000 cases of each class."""
        curve = aurocs.roc(*SHAPES[self.shape](self.auc).draw(rng, 250_000, 250_000))
        return curve.with_prevalence(self.size[0] / sum(self.size))


def designed(aucs: list[float]) -> list[Setting]:
    """With class sizes that vary, weights, censoring, and 5 to 30 clusters of ten rows or of one class each."""
    settings = []
    for auc in aucs:
        for design, size in product(["random sizes", "weights", "censoring"], [(20, 60), (200, 200)]):
            settings.append(Setting(size, auc, design=design))
        settings += [Setting((4 * count, 6 * count), auc, "binormal", "mixed clusters", count) for count in (5, 10, 30)]
        settings += [Setting((4 * count, 6 * count), auc, "binormal", "pure clusters", count) for count in (5, 10, 30)]
    return settings


class Outcome(NamedTuple):
    covers: float  # NaN without limits
    width: float = math.nan
    value: float = math.nan
    is_percentile: bool = False

    @classmethod
    def of(cls, found: aurocs.Estimate, truth: float) -> "Outcome":
        covers = math.nan if math.isnan(found.low) else found.low - 1e-9 <= truth <= found.high + 1e-9
        return cls(covers, found.high - found.low, found.value, found.method == "bootstrap")


# Given the population's curve, each gives the check of one sample's curve, with a seed.
Check = Callable[[aurocs.ROC, int], Outcome]
Statistic = Callable[[aurocs.ROC], Check]


def interval(metric: str, **options: object) -> Statistic:
    def given(truth: aurocs.ROC) -> Check:
        value = truth.bounds(metric, **options)[0]
        return lambda curve, _: Outcome.of(curve.interval(metric, **options), value)

    return given


def binormal_area(truth: aurocs.ROC) -> Check:
    def check(curve: aurocs.ROC, _: int) -> Outcome:
        try:
            return Outcome.of(curve.binormal().auc_interval(), truth.auc)
        except aurocs.InputError:  # the likelihood has no maximum
            return Outcome(math.nan)

    return check


def resampled(curve: aurocs.ROC, seed: int) -> aurocs.Bootstrap:
    return curve.bootstrap(replicates=REPLICATES, seed=seed)


def resampled_interval(metric: str, **options: object) -> Statistic:
    def given(truth: aurocs.ROC) -> Check:
        value = truth.bounds(metric, **options)[0]
        return lambda curve, seed: Outcome.of(resampled(curve, seed).interval(metric, **options), value)

    return given


def rate_at_threshold(rate: str) -> Statistic:
    def given(truth: aurocs.ROC) -> Check:
        point = truth.best_threshold(max_fpr=0.35)
        return lambda curve, seed: Outcome.of(resampled(curve, seed).at(point.threshold)[rate], getattr(point, rate))

    return given


def chosen_threshold(*criterion: str, **limits: float) -> Statistic:
    def given(truth: aurocs.ROC) -> Check:
        threshold = truth.best_threshold(*criterion, **limits).threshold

        def check(curve: aurocs.ROC, seed: int) -> Outcome:
            found = resampled(curve, seed).best_threshold(*criterion, **limits)
            return Outcome(found.low <= threshold <= found.high, is_percentile=found.method == "bootstrap")

        return check

    return given


def chosen_rate(rate: str) -> Statistic:
    def given(truth: aurocs.ROC) -> Check:
        falling, tpr, fpr = truth.thresholds, truth.tpr, truth.fpr
        rates, negated = {"tpr": tpr, "youden": tpr - fpr}[rate], -falling

        def check(curve: aurocs.ROC, seed: int) -> Outcome:
            found = resampled(curve, seed).best_threshold()
            return Outcome.of(found.interval(rate), rates[np.searchsorted(negated, -found.threshold, "right") - 1])

        return check

    return given


def band(*, simultaneous: bool, fpr: np.ndarray) -> Statistic:
    def given(truth: aurocs.ROC) -> Check:
        tpr = truth.tpr_at(fpr=fpr)

        def check(curve: aurocs.ROC, seed: int) -> Outcome:
            found = resampled(curve, seed).band(simultaneous=simultaneous, fpr=fpr)
            covers = ((found["low"] - 1e-9 <= tpr) & (tpr <= found["high"] + 1e-9)).all()
            return Outcome(covers, is_percentile=found.method == "bootstrap")

        return check

    return given


class Row(NamedTuple):
    statistic: Statistic
    applies: Callable[[Setting], bool] = lambda _: True


AREAS = {
    "Average precision": Row(interval("average_precision")),
    "Partial AUC, FPR 0 to 0.1": Row(interval("partial_auc", fpr=(0, 0.1)), lambda each: each.size[1] >= 50),
    "Partial AUC, FPR 0 to 0.5": Row(interval("partial_auc", fpr=(0, 0.5))),
}
OTHERS = {
    "Partial AUC, under five negatives": Row(interval("partial_auc", fpr=(0, 0.02)), lambda each: each.size[1] < 250),
    "Partial AUC, TPR 0.8 to 1": Row(interval("partial_auc", tpr=(0.8, 1))),
    "KS": Row(interval("ks")),
    "TPR at an FPR of 0.001": Row(interval("tpr", fpr=0.001)),
    "TPR at an FPR of 0.1": Row(interval("tpr", fpr=0.1)),
    "FPR at a TPR of 0.8": Row(interval("fpr", tpr=0.8)),
    # The fit's area is that of the scores behind the grades, and not of the grades.
    "Binormal AUC": Row(binormal_area, lambda each: each.shape != "five grades"),
}
RESAMPLED = {
    "AUC": Row(resampled_interval("auc")),
    "KS": Row(resampled_interval("ks")),
    "Average precision": Row(resampled_interval("average_precision")),
    "Partial AUC, FPR 0 to 0.3": Row(resampled_interval("partial_auc", fpr=(0, 0.3))),
    "TPR at an FPR of 0.25": Row(resampled_interval("tpr", fpr=0.25)),
    "FPR at a TPR of 0.8": Row(resampled_interval("fpr", tpr=0.8)),
    "PPV at a threshold": Row(rate_at_threshold("ppv")),
    "Youden's threshold": Row(chosen_threshold()),
    "Threshold for the best F1": Row(chosen_threshold("f1")),
    "Threshold for an FPR of 0.05": Row(chosen_threshold(max_fpr=0.05)),
    "TPR at Youden's threshold": Row(chosen_rate("tpr")),
    "Youden's index at its threshold": Row(chosen_rate("youden")),
    "Simultaneous band": Row(band(simultaneous=True, fpr=GRID)),
    "Pointwise band at an FPR of 0.1": Row(band(simultaneous=False, fpr=np.array([0.1]))),
}


class Cell(NamedTuple):
    coverage: float
    width: float  # over that of the normal interval with the true standard error
    without_limits: float
    percentile: float

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Cell":
        found = np.array(list(outcomes), float)
        has_limits = ~np.isnan(found[:, 0])
        covers, widths, values, is_percentile = found[has_limits].T
        spread = np.std(values[~np.isnan(values)]) if not np.isnan(values).all() else math.nan
        width = widths.mean() / (NORMAL_WIDTH * spread) if spread > 0 else math.nan
        return cls(covers.mean(), width, 1 - has_limits.mean(), is_percentile.mean())


def simulate(setting: Setting, rows: dict[str, Row], samples: int) -> dict[str, Cell]:
    rng = np.random.default_rng([SEED, *repr(setting).encode()])
    truth = setting.truth(rng)
    checks = {name: each.statistic(truth) for name, each in rows.items() if each.applies(setting)}

    def measure(names: list[str], count: int) -> dict[str, Cell]:
        curves = [setting.draw(rng) for _ in range(count if names else 0)]
        return {name: Cell.of(checks[name](curve, seed) for seed, curve in enumerate(curves)) for name in names}

    cells = measure(list(checks), samples)
    return cells | measure([name for name, cell in cells.items() if cell.coverage < SUSPECT], FURTHER_SAMPLES)


def report(title: str, rows: dict[str, Row], settings: list[Setting], samples: int) -> None:
    found = {setting: simulate(setting, rows, samples) for setting in settings}
    header(title, "Worst", "Mean", "Width", "No limits", "Percentile", "Worst at")
    for name in rows:
        cells = {setting: each[name] for setting, each in found.items() if name in each}
        coverage, width, without_limits, percentile = np.array(list(cells.values())).T
        worst = list(cells)[coverage.argmin()]
        widths = "" if np.isnan(width).all() else f"{np.nanmean(width):.2f}"
        shares = f"{without_limits.mean():.1%}", f"{percentile.mean():.0%}"
        place = f"{worst.size[0]} / {worst.size[1]}, AUC {worst.auc}, {worst.shape}, {worst.design}"
        row(name, f"{coverage.min():.1%}", f"{coverage.mean():.1%}", widths, *shares, place)
    print()


def main() -> None:

    warnings.simplefilter("ignore", aurocs.ROCWarning)  # a small sample may rank backwards
    two_shapes = ["positives' SD doubled", "five grades"]
    every_plain = [Setting(*cell) for cell in product(SIZES, AUCS, SHAPES)]
    some_plain = [Setting(*cell) for cell in product(SIZES, [0.6, 0.96], [*two_shapes, "stray positives"])]
    resampled_plain = [Setting(*cell) for cell in product(RESAMPLED_SIZES, RESAMPLED_AUCS, two_shapes)]
    report("`interval`, plain rows", AREAS, every_plain, SAMPLES)
    report("`interval`, other designs", AREAS, designed([0.75, 0.9]), SAMPLES)
    report("`interval`, any design", OTHERS, some_plain + designed([0.8]), RESAMPLED_SAMPLES)
    report("`bootstrap()`, any design", RESAMPLED, resampled_plain + designed([0.75]), RESAMPLED_SAMPLES)
