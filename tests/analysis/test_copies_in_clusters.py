"""A row that is copied within its own cluster adds no information.

No interval is narrower than its rows would give were they independent. Copies lower that floor, so they can narrow an
interval whose clusters differ less than independent rows would. Copies of independent rows hardly can.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import expit

import aurocs
from aurocs._cli.app import app

pytestmark = pytest.mark.filterwarnings("ignore::aurocs.ROCWarning")


class Rows(NamedTuple):
    labels: np.ndarray
    first: np.ndarray
    second: np.ndarray
    times: np.ndarray
    groups: np.ndarray
    design: dict[str, np.ndarray]

    @property
    def curve(self):
        return aurocs.roc(self.labels, self.first, **self.design)

    @property
    def scores(self):
        return {"first": self.first, "second": self.second}

    @property
    def followed(self):
        return aurocs.Censored(self.times, self.labels, horizon=1.5)

    @property
    def decisions(self):
        return aurocs.compare_decisions(self.labels, {"a": self.first > 0.5, "b": self.second > 0.5}, **self.design)

    @property
    def two_labels(self):
        return np.column_stack([self.labels, self.times < 1]), np.column_stack([self.first, self.second])

    @property
    def by_group(self):
        return aurocs.roc_by_group(self.labels, self.first, by=self.groups, **self.design)

    def repeated(self, copies):
        design = {name: column.repeat(copies) for name, column in self.design.items()}
        return Rows(*(column.repeat(copies) for column in self[:-1]), design)

    def counted(self, copies):
        return self._replace(design=self.design | {"counts": np.full(self.labels.size, copies)})


def sample(seed, size=50):
    """Independent rows, each in a cluster of its own."""
    rng = np.random.default_rng(seed)
    labels, clusters = rng.random(size) < 0.45, np.arange(size)
    first, second = expit(rng.normal(size=(2, size)) + 1.5 * labels - 0.75)
    return Rows(labels, first, second, 2 * rng.random(size), clusters % 2, {"clusters": clusters})


def metric(name, **options):
    return lambda rows: rows.curve.interval(name, **options)


def paired(name, **options):
    return lambda rows: aurocs.compare(rows.labels, rows.scores, metric=name, **options, **rows.design).differences[0]


def class_mean(name, average):
    return lambda rows: aurocs.roc_multilabel(*rows.two_labels, **rows.design).interval(name, average=average)


ANALYSES: dict[str, Callable[[Rows], object]] = {
    **{name: metric(name) for name in ("auc", "ks", "average_precision", "eer")},
    "partial area": metric("partial_auc", fpr=(0, 0.4)),
    "narrow partial area": metric("partial_auc", fpr=(0, 0.08)),
    "tpr": metric("tpr", fpr=0.2),
    "precision": metric("precision", tpr=0.5),
    "test of the AUC": lambda rows: rows.curve.auc_test(),
    "binormal": lambda rows: rows.curve.binormal().auc_interval(),
    "bootstrap": lambda rows: rows.curve.bootstrap(replicates=100).auc(),
    "band": lambda rows: rows.curve.bootstrap(replicates=100).band(),
    "rates": lambda rows: rows.curve.at(0.5).table(),
    "rates at a prevalence": lambda rows: rows.curve.at(0.5, prevalence=0.1).table(),
    "gains": lambda rows: rows.curve.gains(bins=[0.4, 0.6]),
    "net benefit": lambda rows: rows.curve.net_benefit(thresholds=[0.2, 0.6]),
    **{
        name: lambda rows, name=name: rows.curve.calibration().interval(name)
        for name in ("brier", "observed_to_expected", "slope", "intercept")
    },
    "test of calibration": lambda rows: rows.curve.calibration().test(),
    "calibration's bins": lambda rows: rows.curve.calibration().table(bins=[0.4, 0.6], confidence_level=0.95),
    "smooth calibration": lambda rows: rows.curve.calibration().smooth(predicted=[0.4, 0.6]),
    "paired AUCs": paired("auc"),
    "paired average precisions": paired("average_precision", replicates=100),
    "paired Brier scores": paired("brier"),
    "paired net benefits": paired("net_benefit", threshold=0.4),
    "paired sensitivities": lambda rows: rows.decisions.difference("tpr"),
    "paired PPVs": lambda rows: rows.decisions.difference("ppv"),
    "ratio of sensitivities": lambda rows: rows.decisions.ratio("tpr"),
    "independent AUCs": lambda rows: aurocs.compare_independent(rows.curve, sample(9).curve),
    "macro AUC": class_mean("auc", "macro"),
    "micro AUC": class_mean("auc", "micro"),
    "weighted average precision": class_mean("average_precision", "weighted"),
    "censored AUC": lambda rows: aurocs.roc(rows.followed, rows.first, **rows.design).auc_interval(),
    "censored rates": lambda rows: aurocs.roc(rows.followed, rows.first, **rows.design).at(0.5).table(),
    "censored bins": lambda rows: aurocs.roc(rows.followed, rows.first, **rows.design).gains(bins=[0.5]),
    "AUC over time": lambda rows: aurocs.auc_over_time(rows.followed, rows.first, horizons=[1], **rows.design),
    "concordance": lambda rows: aurocs.concordance(rows.times, rows.first, **rows.design),
    "paired concordances": lambda rows: aurocs.compare(
        rows.times, rows.scores, metric="concordance", **rows.design
    ).differences[0],
    "equal groups": lambda rows: rows.by_group.homogeneity_test(),
    "mean over folds": lambda rows: rows.by_group.average().interval(),
    "mean over groups": lambda rows: aurocs.auc_by_group(rows.labels, rows.first, by=rows.groups, **rows.design).mean(),
    "adjusted": lambda rows: aurocs.adjusted_roc(
        rows.labels, rows.first, strata=rows.groups, **rows.design
    ).auc_interval(),
}


# The share of its width that an interval must keep, where that is not all. These have a floor that can lie above the
# variance of independent rows,
KEPT = dict.fromkeys(["ratio of sensitivities", "censored rates", "censored bins"], 0.85)
# and these take a slope, a padding or a Bessel factor from the number of rows.
KEPT |= dict.fromkeys(["eer", "micro AUC", "net benefit", "paired PPVs"], 0.96)


def doubts(result):
    """The width of every interval in a result, or else its p-value."""
    fields = result if isinstance(result, aurocs.Table) else result.to_dict()
    widths = [np.subtract(fields[name[:-3] + "high"], fields[name]) for name in fields if name.endswith("low")]
    return np.hstack(widths or [fields["p_value"]])


@pytest.mark.parametrize("analysis", ANALYSES)
def test_copies_of_independent_rows_narrow_no_interval(analysis):
    for seed in range(3):
        rows = sample(seed)
        least = doubts(ANALYSES[analysis](rows)) * KEPT.get(analysis, 0.999)
        for copied in (rows.repeated(3), rows.counted(20)):
            assert (doubts(ANALYSES[analysis](copied)) >= least).all()


def test_the_command_line_does_not_take_copies_for_cases(tmp_path):
    rng, labels = np.random.default_rng(1), np.arange(50) < 10
    scores, path = rng.normal(size=50) + 2 * labels, tmp_path / "rows.csv"
    columns = {"label": labels.astype(int), "score": scores, "patient": np.arange(50)}
    aurocs.Table({name: column.repeat(20) for name, column in columns.items()}).to_csv(path)
    flags = ["--label", "label", "--score", "score", "--cluster", "patient", "-o"]
    result = CliRunner().invoke(app, ["auc", str(path), *flags, str(tmp_path / "out.json")])
    assert result.exit_code == 0, result.stderr
    [found] = json.loads((tmp_path / "out.json").read_text())["models"]
    assert found["auc"]["low"] <= aurocs.roc(labels, scores).auc_interval().low


@pytest.mark.parametrize("name", ["auc", "average_precision", "eer", "concordance"])
def test_rows_that_are_nearly_copies_narrow_no_interval(name):
    """No positive is a hard one, as often in a small sample, so the model's variance decides the interval."""
    rng, labels = np.random.default_rng(1), np.arange(50) < 10
    scores = rng.normal(size=50) + 2 * labels

    def estimate(labels, scores, **design):
        if name == "concordance":
            return aurocs.concordance(labels.astype(int), scores, **design)
        return aurocs.roc(labels, scores, **design).interval(name)

    plain = estimate(labels, scores)
    found = estimate(labels.repeat(20), rng.normal(scores.repeat(20), 1e-6), clusters=np.arange(50).repeat(20))
    assert found.high - found.low >= plain.high - plain.low


@pytest.mark.parametrize(("contrast", "disagreements"), [("difference", 0), ("ratio", 0), ("ratio", 1)])
def test_tests_that_agree_in_a_few_clusters_may_yet_disagree_in_a_whole_one(contrast, disagreements):
    clusters = np.arange(12).repeat(np.arange(12) + 20)
    first = np.isin(clusters, [0, 1, 2, 3, 4, 11])
    second = first & (np.arange(clusters.size) >= disagreements)
    result = aurocs.compare_decisions(clusters < 6, {"a": first, "b": second}, clusters=clusters)
    found = getattr(result, contrast)("tpr")
    assert found.low < found.value - 1 / 6 < found.value + 1 / 6 < found.high
