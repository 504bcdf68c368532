"""Coverage of the EER and of precision at a recall, and the size of the comparisons on each metric"""

import math
import warnings
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import aurocs
from benchmarks.harness import header, row
from benchmarks.populations import SHAPES
from benchmarks.resampled import AUCS, Row, Setting, chosen_threshold, designed, interval, report, resampled_interval

SEED = 5
TWENTY_CASES = [(20, 20), (20, 200), (200, 20)]
OTHER_SIZES = [(5, 50), (10, 10), (100, 100), (300, 3000)]
EER = {"EER": Row(interval("eer"))}
PRECISION = {f"Precision at a recall of {recall}": Row(interval("precision", tpr=recall)) for recall in (0.1, 0.5, 0.9)}
RESAMPLED = {
    "EER": Row(resampled_interval("eer")),
    "Precision at a recall of 0.5": Row(resampled_interval("precision", tpr=0.5)),
    "Threshold nearest the EER": Row(chosen_threshold("eer"), lambda each: each.shape != "five grades"),
}

COMPARED: dict[str, dict[str, Any]] = {
    "gini": {},
    "ks": {},
    "average_precision": {},
    "partial_auc": {"fpr": (0, 0.3)},
    "eer": {},
    "tpr": {"fpr": 0.2},
    "precision": {"tpr": 0.5},
}
PAIRS, FURTHER_PAIRS, REPLICATES = 200, 1000, 200


class TwoModels(NamedTuple):
    size: tuple[int, int]
    aucs: tuple[float, float]
    shape: str
    correlation: float | None  # of the two scores within a class; None for samples that share no case

    def true_difference(self, metric: str) -> float:
        if self.aucs[0] == self.aucs[1]:
            return 0.0
        rng = np.random.default_rng(SEED)
        curves = (Setting(self.size, auc, self.shape).truth(rng) for auc in self.aucs)
        first, second = (curve.bounds(metric, **COMPARED[metric])[0] for curve in curves)
        return first - second

    def difference(self, metric: str, rng: np.random.Generator) -> aurocs.Difference:
        options = {"metric": metric, **COMPARED[metric]}
        if self.correlation is None:
            curves = (Setting(self.size, auc, self.shape, "random sizes").draw(rng) for auc in self.aucs)
            return aurocs.compare_independent(*curves, **options)
        rows = sum(self.size)
        labels = np.arange(rows) < max(rng.binomial(rows, self.size[0] / rows), 2)
        shared, own = rng.normal(size=rows), rng.normal(size=(2, rows))
        deviates = math.sqrt(self.correlation) * shared + math.sqrt(1 - self.correlation) * own
        first, second = (SHAPES[self.shape](auc) for auc in self.aucs)
        scores = {"first": first.scores(labels, deviates[0]), "second": second.scores(labels, deviates[1])}
        if metric != "gini":
            options["replicates"] = REPLICATES
        return aurocs.compare(labels, scores, **options).differences[0]

    def misses(self, metric: str, samples: int) -> float:
        """The share of intervals that miss the true difference. Where that is 0, it is the test's size."""
        rng, truth = np.random.default_rng([SEED, samples, *repr(self).encode()]), self.true_difference(metric)
        found = (self.difference(metric, rng) for _ in range(samples))
        return float(np.mean([not each.low - 1e-9 <= truth <= each.high + 1e-9 for each in found]))


def report_comparisons(title: str, correlations: list[float | None]) -> None:
    sizes, aucs = [(20, 20), (20, 200), (200, 400)], [(0.7, 0.7), (0.92, 0.92), (0.85, 0.75)]
    cells = [TwoModels(*each) for each in product(sizes, aucs, ["positives' SD doubled", "five grades"], correlations)]
    header(title, "Worst", "Mean", "Worst at")
    for metric in COMPARED:
        misses = {cell: cell.misses(metric, PAIRS) for cell in cells}
        again = {cell: cell.misses(metric, FURTHER_PAIRS) for cell in sorted(cells, key=misses.__getitem__)[-2:]}
        worst = max(again, key=again.__getitem__)
        row(metric, f"{again[worst]:.1%}", f"{np.mean(list(misses.values())):.1%}", ", ".join(map(str, worst)))
    print()


def intervals() -> None:
    twenty = [Setting(*cell) for cell in product(TWENTY_CASES, AUCS, SHAPES)]
    two_shapes = ["positives' SD doubled", "five grades"]
    others = [Setting(*cell) for cell in product(OTHER_SIZES, AUCS, two_shapes)] + designed([0.75, 0.9])
    report("20 cases in the smaller class", EER, twenty, 1000)
    report("Other sizes and designs", EER, others, 500)
    uneven = product([(5, 50), (20, 20), (20, 200), (300, 3000)], [0.6, 0.9], two_shapes, ["random sizes"])
    report("Any design", PRECISION, [Setting(*cell) for cell in uneven] + designed([0.8]), 300)
    large = product([(20, 20), (60, 300), (250, 250)], [0.6, 0.9], two_shapes, ["random sizes"])
    report("`bootstrap()`", RESAMPLED, [Setting(*cell) for cell in large], 200)


def main() -> None:
    warnings.simplefilter("ignore", aurocs.ROCWarning)  # a small sample may rank backwards
    intervals()
    report_comparisons("Paired: misses", [0.5, 0.95])
    report_comparisons("Independent: misses", [None])
