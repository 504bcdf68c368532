"""A seed gives the first release's numbers, and the kernel's statistics equal their Python forms."""

import json
import tracemalloc
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
import seeded

import aurocs._kernel
from aurocs._base.choices import Criterion, usual_name
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import MassesAt, Reading, average_precision, ks
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.decisions.optimism import BestPoint
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.uncertainty.bands import LargestGap
from aurocs._stats.uncertainty.compiled import compiled_form
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate

# What `python tests/seeded.py` printed under the first release.
RELEASED = json.loads((Path(__file__).parents[2] / "data/seeded.json").read_text())
LIMITS = [{}, {"max_fpr": 0.2}, {"min_tpr": 0.5, "max_flag_rate": 0.6}, {"min_ppv": 0.7}, {"min_npv": 0.8}]


@pytest.mark.parametrize("design", seeded.DESIGNS)
def test_a_seed_gives_the_released_numbers(kernel, design):
    found = seeded.results(design)
    assert list(found) == list(RELEASED[design])
    for name, values in found.items():
        # Some processors fuse NumPy's multiplications and additions, which moves a last bit.
        assert values == pytest.approx(RELEASED[design][name], rel=1e-13, abs=1e-15), name


def random_tally(rows, design, seed):
    rng = np.random.default_rng(seed)
    positive = rng.permutation(np.arange(rows) < max(1, rows * rng.uniform(0.1, 0.9)) // 1)
    scores = (rng.normal(size=rows) + rng.uniform(-1, 3) * positive).round(rng.choice([0, 1, 9]))
    columns = {
        "weights": rng.lognormal(size=rows),
        "counts": rng.integers(1, rng.choice([4, 400]), rows),
        "clusters": np.unique(rng.integers(0, rows // 3 + 2, rows), return_inverse=True)[1],
    }
    tally = tally_rows(positive, Scores(scores, "higher"), Design(**{name: columns[name] for name in design}))
    return replace(tally, set_prevalence=0.05) if seed % 2 else tally


def statistics_of(tally):
    yield from (auc, ks, average_precision, LargestGap(tally), MassesAt(0), MassesAt(tally.scores.size // 2))
    for axis in ("fpr", "tpr"):
        yield from (Reading(axis, 0.5), Reading(axis, np.array([0, 1e-9, 0.25, 1 / 3, 1])))
        yield PartialArea(axis, 0, 1, "raw")
        yield PartialArea(axis, 0.25, 0.5, "mcclish")
        yield PartialArea(axis, 0.3001, 0.3002, "mean")
    for number, criterion in enumerate(dict.fromkeys(map(usual_name, get_args(Criterion)))):
        yield BestPoint(Goal(criterion, 1.0, 2.0, {}))
        yield BestPoint(Goal(criterion, 1.0, 2.0, LIMITS[(number + tally.scores.size) % len(LIMITS)]))


@pytest.mark.parametrize("rows", [2, 5, 12, 40, 301, 3000])
@pytest.mark.parametrize("design", [(), ("counts",), ("weights",), ("clusters",), ("weights", "counts", "clusters")])
def test_each_compiled_statistic_equals_its_python_form(require, rows, design):
    kernel = require(aurocs._kernel.bootstrap_kernel(), "the native kernel is not built")
    tally = random_tally(rows, design, seed=rows + len(design))
    plan = ResamplingPlan(10, 0, 0.95)
    for statistic in statistics_of(tally):
        assert compiled_form(statistic, kernel.Statistic, tally)
        in_python = replicate([tally], lambda replica, statistic=statistic: statistic(replica), plan)
        np.testing.assert_allclose(replicate([tally], statistic, plan), in_python, 1e-14, 1e-14, strict=True)


@pytest.mark.parametrize("design", [(), ("counts",), ("weights",), ("clusters",)])
def test_the_threads_do_not_change_a_replicate(monkeypatch, design):
    tally, plan = random_tally(6000, design, seed=4), ResamplingPlan(101, 5, 0.95)
    found = []
    for cpus in (1, 5):
        monkeypatch.setattr("aurocs._kernel.threads.cpu_count", lambda cpus=cpus: cpus)
        found.append(replicate([tally], auc, plan))
    np.testing.assert_array_equal(*found)
    assert np.unique(found[0]).size > 90


def test_memory_grows_only_by_each_replicates_keys_and_value():
    tally = random_tally(2000, ("weights",), seed=0)
    peaks = []
    for replicates in (100, 2100):
        tracemalloc.start()
        replicate([tally], auc, ResamplingPlan(replicates, 0, 0.95))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 2000 * 300  # one replicate's masses take some 30,000 bytes
