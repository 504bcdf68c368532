"""A seed gives one result on either kernel, and the kernel's statistics equal their Python forms."""

import json
import tracemalloc
from dataclasses import replace
from itertools import product
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import aurocs._kernel
from aurocs._base.choices import Criterion, usual_name
from aurocs._cli.app import app
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.pairs import auc
from aurocs._stats.areas.partial import PartialArea
from aurocs._stats.areas.points import MassesAt, PrecisionAt, Reading, average_precision, equal_error_rate, ks
from aurocs._stats.decisions.best_threshold import Goal
from aurocs._stats.decisions.optimism import BestPoint
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.uncertainty.bands import LargestGap
from aurocs._stats.uncertainty.resample import ResamplingPlan, compiled_form, replicate

LIMITS = [{}, {"max_fpr": 0.2}, {"min_tpr": 0.5, "max_flag_rate": 0.6}, {"min_ppv": 0.7}, {"min_npv": 0.8}]
ROWS = 600


def scrambled(multiplier):
    """Numbers from 0 to 1 that depend on no generator."""
    return (np.arange(1, ROWS + 1) ** 2 * multiplier % 10_007) / 10_007


LABELS = scrambled(31) < 0.35
SCORES = scrambled(577) + scrambled(89) + 0.5 * LABELS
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
    {"criterion": "eer"},
    {"criterion": "f1"},
    {"criterion": "mcc", "prevalence": 0.1},
    {"cost_fp": 1, "cost_fn": 3},
    {"max_fpr": 0.2},
    {"min_tpr": 0.8},
]


def resampled_numbers(design):
    options = DESIGNS[design].copy()
    scores = options.pop("scores", SCORES)
    curve = aurocs.roc(LABELS, scores, **options)
    resampled = curve.bootstrap(replicates=24, seed=3)
    estimates = [
        resampled.auc(),
        resampled.partial_auc(fpr=(0, 0.3)),
        resampled.partial_auc(tpr=(0.6, 0.9), scale="mcclish"),
        resampled.average_precision(),
        resampled.tpr_at(fpr=0.25),
        resampled.fpr_at(tpr=0.75),
        resampled.at(1.2).ppv,
        resampled.at(1.2, prevalence=0.1).ppv,
    ]
    numbers = [number for each in estimates for number in (each.low, each.high, each.standard_error)]
    numbers += [resampled.band(fpr=[0.5], simultaneous=whole)["high"][0] for whole in (True, False)]
    for goal in GOALS:
        chosen = resampled.best_threshold(**goal)
        numbers += [chosen.low, chosen.high, chosen.corrected["youden"]]
    # Whatever the size, where the methods above may have given an interval that needs no draws.
    plan = ResamplingPlan(24, 3, 0.95)
    for statistic, stratified in product((auc, ks, average_precision), (True, False)):
        numbers += replicate([curve.tally], statistic, plan, stratified=stratified)[:, 0].tolist()
    if design in ("plain", "tied", "counted"):
        models = {"a": scores, "b": scores + scrambled(4001) / 4}
        numbers.append(aurocs.compare(LABELS, models, method="venkatraman", replicates=200, **options).p_value)
    return [*numbers, resampled.redrawn]


@pytest.mark.filterwarnings("ignore::aurocs.ROCWarning")
@pytest.mark.parametrize("design", DESIGNS)
def test_a_seed_gives_the_same_numbers_on_the_kernel_and_its_twin(require, monkeypatch, design):
    require(aurocs._kernel.bootstrap_kernel(), "the native kernel is not built")
    native = resampled_numbers(design)
    monkeypatch.setattr(aurocs._kernel, "compiled", None)
    assert aurocs._kernel.bootstrap_kernel() is None
    np.testing.assert_allclose(native, resampled_numbers(design), 1e-13, 1e-15)


@pytest.mark.parametrize("is_censored", [False, True])
def test_a_seed_gives_the_same_numbers_however_the_clusters_are_named(is_censored):
    clusters = (200 * scrambled(1999)).astype(int)
    outcome = aurocs.Censored(2 - LABELS - scrambled(13), scrambled(17) < 0.9, horizon=1) if is_censored else LABELS
    found = [
        aurocs.roc(outcome, SCORES, clusters=ids).bootstrap(replicates=50).auc()
        for ids in (clusters, clusters.astype(str), -clusters)
    ]
    assert found[0].method == "bootstrap"
    assert [(each.low, each.high) for each in found[1:]] == [pytest.approx((found[0].low, found[0].high))] * 2


def test_the_command_line_draws_the_same_clusters_as_python(tmp_path):
    clusters = (200 * scrambled(1999)).astype(int)
    frame = pd.DataFrame({"y": LABELS.astype(int), "s": SCORES.round(3), "number": clusters})
    frame.assign(text=[f"c{cluster}" for cluster in clusters]).to_csv(tmp_path / "rows.csv", index=False)
    expected = aurocs.roc("y", "s", data=frame, clusters="number").bootstrap(replicates=200).band()
    for column in ("number", "text"):
        flags = f"--label y --score s --cluster {column} --replicates 200 -o".split()
        result = CliRunner().invoke(app, ["report", str(tmp_path / "rows.csv"), *flags, str(tmp_path / "out.json")])
        assert result.exit_code == 0, result.stderr
        points = json.loads((tmp_path / "out.json").read_text())["models"][0]["band"]["points"]
        assert [point["low"] for point in points] == pytest.approx(expected["low"], abs=1e-12)


def test_unstratified_draws_vary_the_prevalence_as_a_binomial_does():
    for design in ({}, {"counts": 1000 * COUNTS}):
        tally = aurocs.roc(LABELS, SCORES.round(1), **design).tally
        masses = replicate([tally], MassesAt(0), ResamplingPlan(2000, 0, 0.95), stratified=False)[:, 0]
        cases, prevalence = tally.positives.total + tally.negatives.total, tally.prevalence
        assert (masses.sum(axis=1) == cases).all()
        assert masses[:, 2].var() == pytest.approx(cases * prevalence * (1 - prevalence), rel=0.1)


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
    yield from (equal_error_rate, PrecisionAt(0.3), PrecisionAt(1.0))
    for axis in ("fpr", "tpr"):
        yield from (Reading(axis, 0.5), Reading(axis, np.array([0, 1e-9, 0.25, 1 / 3, 1])))
        yield PartialArea(axis, 0, 1, "raw")
        yield PartialArea(axis, 0.25, 0.5, "mcclish")
        yield PartialArea(axis, 0.3001, 0.3002, "mean")
    compiled = [name for name in dict.fromkeys(map(usual_name, get_args(Criterion))) if name != "eer"]
    for number, criterion in enumerate(compiled):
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
        monkeypatch.setattr("aurocs._base.threads.cpu_count", lambda cpus=cpus: cpus)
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
