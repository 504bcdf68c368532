"""The accumulator, merging, and the saved format."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import aurocs
from aurocs import InputError, ROCAccumulator, ROCWarning
from oracles import LENIENT, binormal, samples

lenient = pytest.mark.filterwarnings(LENIENT)
FIXTURES = Path(__file__).parents[2] / "data/saved"


def filled(labels, scores, size, **options):
    batches = ROCAccumulator(**options)
    for first in range(0, len(labels), size):
        batches.update(labels[first : first + size], scores[first : first + size])
    return batches


@lenient
@given(samples(least=2), st.data(), st.sampled_from([None, "weights", "counts"]), st.sampled_from([None, 32]))
def test_any_split_gives_the_whole(sample, data, design, max_points):
    labels, scores = map(np.array, sample)
    masses = {design: 1 + np.arange(labels.size) % 3} if design else {}
    shards = np.array(data.draw(st.lists(st.integers(0, 3), min_size=labels.size, max_size=labels.size)))
    workers = [ROCAccumulator(max_points=max_points) for _ in range(2)]
    for shard in data.draw(st.permutations(range(4))):
        rows = shards == shard
        workers[shard % 2].update(labels[rows], scores[rows], **{name: mass[rows] for name, mass in masses.items()})
    workers[0].update_from(pickle.loads(pickle.dumps(workers[1])))
    found, whole = workers[0].result(), aurocs.roc(labels, scores, **masses)
    assert found.table() == whole.table()
    assert found.auc_interval(method="score").low == pytest.approx(whole.auc_interval(method="score").low)
    assert found.auc_bounds == (whole.auc, whole.auc)


def test_shards_are_pooled_and_not_averaged():
    assert aurocs.roc([0, 1], [1, 2]).merge(aurocs.roc([0, 1], [3, 4])).auc == 0.75


def test_counts_past_32_bits_and_pairs_past_64():
    batches = ROCAccumulator()
    for scores in ([1, 2], [3, 4]):
        batches.update([0, 1], scores, counts=[2**40, 2**40])
    assert (batches.result().auc, batches.result().positives) == (0.75, 2**41)


def test_unlike_types_are_not_rounded_together():
    batches = ROCAccumulator()
    batches.update([1], np.array([2**53 + 1]))
    batches.update([0], np.array([2.0**53]))
    assert batches.result().auc == 1


def test_a_reused_buffer_does_not_change_earlier_batches():
    batches, scores = ROCAccumulator(), np.array([1.0, 2.0])
    batches.update(np.array([0, 1]), scores)
    scores += 2
    batches.update(np.array([0, 1]), scores)
    assert batches.result().auc == 0.75
    batches.reset()
    with pytest.raises(aurocs.UndefinedROCError):
        batches.result()


def test_many_flushes_stay_exact(monkeypatch):
    monkeypatch.setattr("aurocs._stats.streaming.stream._WAITING_ROWS", 20_000)
    labels, scores = binormal(300_000)
    assert filled(labels, scores, 7000).result().table() == aurocs.roc(labels, scores).table()


@pytest.mark.parametrize(
    ("options", "first", "second"),
    [({}, [0, 1], [-1, 1]), ({}, [0, 0], [-1, -1]), ({"positive": "b"}, ["a", "b"], ["c", "c"])],
)
def test_a_third_label_in_a_later_batch_is_refused_and_changes_nothing(options, first, second):
    batches = ROCAccumulator(**options)
    batches.update(first, [1, 2])
    with pytest.raises(InputError, match="over all batches"):
        batches.update(second, [3, 4])
    assert "2 rows" in repr(batches)


def test_what_cannot_be_pooled_is_refused(tmp_path):
    curve, clustered = aurocs.roc([0, 1], [1, 2]), aurocs.roc([0, 1], [1, 2], clusters=[1, 2])
    for other, message in (
        (curve.flip(), "direction"),
        (curve.hull(), "hull"),
        (clustered, "clusters"),
        (curve.with_prevalence(0.1), "prevalence"),
        (0.5, "Give a curve"),
    ):
        with pytest.raises(InputError, match=message):
            curve.merge(other)
    with pytest.raises(InputError, match="clusters"):
        clustered.save(tmp_path / "x.npz")
    with pytest.raises(InputError, match="max_points"):
        ROCAccumulator().update_from(ROCAccumulator(max_points=100))


SCALES = {
    "logits": lambda z: z,
    "tiny": lambda z: expit(3 * z - 30),
    "near one": lambda z: expit(2 * z + 14),
    "around 600": lambda z: 600 + z / 1000,
    "float32": lambda z: expit(z).astype(np.float32),
}


@pytest.mark.parametrize("scale", SCALES.values(), ids=SCALES)
def test_bounds_are_narrow_hold_and_ignore_the_order(scale):
    labels, scores = binormal(1_000_000, prevalence=0.01, gap=2)
    scores = scale(scores)
    exact, order = aurocs.roc(labels, scores), np.argsort(scores)
    bounded = filled(labels, scores, 50_000, max_points=10_000).result()
    assert bounded.fpr.size <= 10_000
    for (low, high), value in ((bounded.auc_bounds, exact.auc), (bounded.tpr_bounds(fpr=1e-4), exact.tpr_at(fpr=1e-4))):
        assert low <= value <= high < low + 0.002
    assert filled(labels[order], scores[order], 77_000, max_points=10_000).result().table() == bounded.table()


@lenient
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_bounded_curve_is_exact_at_its_own_thresholds_only(direction):
    labels, scores = binormal(5000)
    exact = aurocs.roc(labels, scores, direction=direction)
    bounded = filled(labels, scores, 999, max_points=64, direction=direction).result()
    assert all(bounded.at(threshold) == exact.at(threshold) for threshold in bounded.thresholds)
    low, high = bounded.tpr_bounds(fpr=exact.fpr)
    assert ((low <= exact.tpr_at(fpr=exact.fpr)) & (exact.tpr_at(fpr=exact.fpr) <= high)).all()
    with pytest.raises(InputError, match="has pooled"):
        bounded.table(thresholds=scores)
    with pytest.raises(InputError, match="hull"):
        bounded.hull()


def test_a_narrow_spike_among_far_outliers_keeps_honest_bounds():
    labels, scores = binormal(200_000)
    far = np.random.default_rng(1).normal(size=200_000)
    scores = np.where(np.arange(200_000) % 5, 7 + scores * 1e-9, np.sign(far) * np.exp(20 * np.abs(far)))
    with pytest.warns(ROCWarning, match="only known to within"):
        low, high = filled(labels, scores, 10_000, max_points=1000).result().auc_bounds
    assert low <= aurocs.roc_auc(labels, scores) <= high


def curves():
    """What each fixture of every format version holds."""
    labels, scores = np.arange(200) % 3 == 0, np.arange(200) * 37 % 101 + 40 * (np.arange(200) % 3 == 0)
    yield "plain", aurocs.roc([*labels, True], [*scores / 8, None], missing="omit", name="pd <é>")
    yield (
        "weighted",
        aurocs.roc(
            labels, -scores.astype(np.float32), weights=1 + scores % 4 / 2, counts=1 + scores % 2, direction="lower"
        ),
    )
    yield (
        "grades",
        aurocs.roc_from_counts(
            list("ABC"), positives=[1, 5, 9], negatives=[9, 5, 1], order=list("ABCD")
        ).with_prevalence(0.02),
    )
    yield "hull", aurocs.roc(labels, scores + 2**60).hull()
    yield "bounded", filled(labels, scores, 50, max_points=32).result()


def assert_same(found, wanted):
    assert (repr(found), found.to_dict(), found.auc_bounds) == (repr(wanted), wanted.to_dict(), wanted.auc_bounds)
    assert found.table() == wanted.table()
    if "hull" not in repr(wanted):
        assert found.auc_interval(method="score") == wanted.auc_interval(method="score")
        assert found.bootstrap(replicates=20).auc() == wanted.bootstrap(replicates=20).auc()


@lenient
def test_saved_curves_of_every_version_open_whole(tmp_path):
    for name, curve in curves():
        curve.save(tmp_path / name)
        assert_same(aurocs.load(tmp_path / name), curve)
        assert_same(aurocs.load(FIXTURES / f"v1_{name}.npz"), curve)


def test_foreign_newer_and_damaged_files_say_so(tmp_path):
    path, good = tmp_path / "x.npz", FIXTURES / "v1_plain.npz"
    with np.load(good) as archive:
        entries = dict(archive)
    for changed, message in (
        ({"format": "other"}, "not a saved curve"),
        ({"format_version": 3}, "Upgrade aurocs"),
        ({"scores": entries["scores"][::-1]}, "damaged"),
        ({"scores": np.array([print])}, "damaged"),
    ):
        np.savez(path, **entries | changed)
        with pytest.raises(InputError, match=message):
            aurocs.load(path)


def test_no_damage_gives_a_wrong_curve(tmp_path):
    path, good = tmp_path / "x.npz", (FIXTURES / "v1_grades.npz").read_bytes()
    wanted, refused = aurocs.load(FIXTURES / "v1_grades.npz").to_dict(), 0
    for place in range(0, len(good), 7):
        for damaged in (good[:place], good[:place] + bytes([good[place] ^ 0x55]) + good[place + 1 :]):
            path.write_bytes(damaged)
            try:
                assert aurocs.load(path).to_dict() == wanted
            except InputError:
                refused += 1
    assert refused > len(good) / 7


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "x.npz").write_text("old")
    monkeypatch.setattr(np, "savez", lambda file, **_: (file.write(b"half"), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        aurocs.roc([0, 1], [1, 2]).save(tmp_path / "x.npz")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
