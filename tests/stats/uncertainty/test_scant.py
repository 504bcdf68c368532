"""Bootstrap intervals warn where they rest on too few rows, and only there."""

import numpy as np
import pytest

import aurocs
from aurocs import ROCWarning

RNG = np.random.default_rng(2)
LABELS = np.repeat([1, 0], [500, 10_000])
SCORES = RNG.normal(size=LABELS.size) + 2 * LABELS
RESAMPLED = aurocs.roc(LABELS, SCORES).bootstrap(replicates=50)
SMALL = aurocs.roc(LABELS[470:530], SCORES[470:530]).bootstrap(replicates=50)


def paired(**options):
    return aurocs.compare(LABELS, {"a": SCORES, "b": SCORES.round(1)}, replicates=50, **options)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: RESAMPLED.tpr_at(fpr=1e-6), "0.01 flagged negatives.*tpr_interval"),
        (lambda: RESAMPLED.tpr_at(fpr=1e-4), "1 flagged negatives.*tpr_interval"),
        (lambda: RESAMPLED.tpr_at(fpr=0.6), "unflagged positives.*tpr_interval"),
        (lambda: RESAMPLED.fpr_at(tpr=0.998), "1 unflagged positives.*fpr_interval"),
        (lambda: RESAMPLED.partial_auc(fpr=(0, 5e-4)), "5 flagged negatives.*tpr_interval"),
        (lambda: RESAMPLED.partial_auc(tpr=(0.99, 1)), "5 unflagged positives.*fpr_interval"),
        (lambda: RESAMPLED.band(simultaneous=False), "outside the FPRs from 0.001.*tpr_interval"),
        (lambda: RESAMPLED.band(simultaneous=False, fpr=[1e-5]), "at every FPR.*tpr_interval"),
        (lambda: RESAMPLED.at(3.4), "flagged negatives.*table"),
        (lambda: RESAMPLED.best_threshold(max_fpr=2e-4), "2 flagged negatives.*guaranteed_threshold"),
        (lambda: paired(metric="tpr", fpr=1e-4), "1 flagged negatives.*tpr_interval"),
        (lambda: paired(metric="partial_auc", fpr=(0, 1e-4)), "1 flagged negatives.*tpr_interval"),
        (RESAMPLED.ks, "lies too high"),
        (SMALL.auc, 'method="score".*unpublished'),
        (SMALL.band, "misranked cases"),
        (SMALL.best_threshold, "misranked cases"),
        (SMALL.average_precision, "misranked positives"),
    ],
)
def test_too_few_rows_are_counted_in_a_warning(call, words):
    with pytest.warns(ROCWarning, match=words):
        call()


@pytest.mark.filterwarnings("ignore:Every bootstrap replicate")
def test_an_interval_of_no_width_also_names_the_one_that_holds():
    with pytest.warns(ROCWarning, match="tpr_interval"):
        aurocs.roc(LABELS, SCORES + 20 * LABELS).bootstrap(replicates=5).tpr_at(fpr=1e-6)


def test_enough_rows_bring_no_warning():
    estimates = [
        RESAMPLED.tpr_at(fpr=1e-3),
        RESAMPLED.fpr_at(tpr=0.9),
        RESAMPLED.partial_auc(fpr=(0, 0.01)),
        RESAMPLED.at(1).ppv,
        RESAMPLED.auc(),
        RESAMPLED.average_precision(),
        RESAMPLED.best_threshold(max_fpr=0.01),
        paired(metric="tpr", fpr=0.01).differences[0],
        aurocs.roc(LABELS, SCORES > 1).bootstrap().ks(),
    ]
    assert all(estimate.low < estimate.high for estimate in estimates)
    for band in (RESAMPLED.band(), RESAMPLED.band(simultaneous=False, fpr=[0.01, 0.1, 1])):
        assert (band["low"] <= band["high"]).all()


def test_rows_count_by_their_effective_number():
    clustered = aurocs.roc(LABELS, SCORES, clusters=np.arange(LABELS.size) // 10)
    with pytest.warns(ROCWarning, match="1 flagged negatives"):
        clustered.bootstrap(replicates=20).tpr_at(fpr=1e-3)


@pytest.mark.parametrize(
    "measure", [lambda each: each.average_precision(), lambda each: each.partial_auc(fpr=(0, 0.3))]
)
def test_one_heavy_row_skews_an_area_more_than_its_effective_size_says(measure):
    labels, scores = LABELS[250:750], SCORES[250:750] - LABELS[250:750]
    measure(aurocs.roc(labels, scores, weights=np.full(500, 0.1)).bootstrap(replicates=50))
    weights = np.where(np.arange(500) == 0, 12.0, 1.0)  # the positives' effective size is 173, and by skew 16
    with pytest.warns(ROCWarning, match="rests on too few rows"):
        measure(aurocs.roc(labels, scores, weights=weights).bootstrap(replicates=50))


@pytest.mark.parametrize(
    "table",
    [
        lambda curve: curve.net_benefit(),
        lambda curve: curve.gains(bins=[0.7]),
        lambda curve: curve.calibration().table(bins=2),
        lambda curve: curve.calibration().smooth(),
    ],
)
def test_a_range_of_scores_needs_more_clusters_than_the_whole_curve(table):
    labels, risks = LABELS[:1000], 1 / (1 + np.exp(-SCORES[:1000]))
    table(aurocs.roc(labels, risks, clusters=np.arange(1000) // 4))
    with pytest.warns(ROCWarning, match="lies in 50 effective clusters"):
        table(aurocs.roc(labels, risks, clusters=np.arange(1000) // 10))
