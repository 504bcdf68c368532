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
