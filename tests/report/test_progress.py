"""Each long stage of the work says what it is, and how far it has come."""

import numpy as np
import pytest

import aurocs
from aurocs._base import progress
from aurocs._base.threads import followed_map

RNG = np.random.default_rng(0)
RISKS = RNG.random(400)
DATA = {"bad": RNG.random(400) < RISKS, "old": RISKS**2, "new": RISKS, "shop": RNG.integers(0, 2, 400)}
BOTH = ["old", "new"]


@pytest.fixture
def stages(monkeypatch):
    """Each stage that is announced, with its share done at each time."""
    seen = {}

    def announce(stage, share_done=None):
        seen.setdefault(stage, []).append(share_done and share_done())

    monkeypatch.setattr(progress, "announce", announce)
    return seen


def test_a_stage_shows_its_share_and_gives_way_to_the_one_around_it():
    with progress.following() as shown:
        progress.announce("Outer")
        assert [(shown.stage, shown.share_done()) for _ in progress.through("Inner", "ab")] == [
            ("Inner", 0),
            ("Inner", 0.5),
        ]
        assert [shown.share_done for _ in progress.through("Alone", "a")] == [None]
        assert followed_map("Mapping", lambda _: shown.share_done(), 4, 4) == [0, 0.25, 0.5, 0.75]
        with pytest.raises(ZeroDivisionError), progress.during("Failing"):
            _ = 1 / 0
        assert (shown.stage, shown.share_done) == ("Outer", None)


def test_a_report_follows_each_score_through_each_stage(stages):
    past = {name: column[:200] for name, column in DATA.items()}
    aurocs.report("bad", BOTH, data=DATA, probabilities=BOTH, by="shop", baseline=past, replicates=50)
    by_score = ["Testing the PDs", "Comparing with the baseline", "Checking the calibration", "Analysing the segments"]
    assert {stage: stages[stage] for stage in by_score} == {stage: [0, 0.5] for stage in by_score}
    assert {"Analysing the baseline", "Ranking the scores", "Resampling the rows"} <= stages.keys()


@pytest.mark.parametrize(
    ("call", "options", "expected"),
    [
        (aurocs.discrimination, {}, ["Ranking the scores"]),
        (aurocs.compare, {}, ["Comparing the scores", "Ranking the scores"]),
        (aurocs.compare, {"metric": "average_precision", "replicates": 50}, ["Resampling the rows"]),
        (aurocs.curves, {}, ["Ranking the scores"]),
        (aurocs.summary, {}, ["Analysing the scores"]),
        (aurocs.thresholds, {"by": "shop"}, ["Ranking the scores", "Choosing the thresholds", "Analysing the groups"]),
        (aurocs.thresholds, {"bootstrap": True, "replicates": 50}, ["Resampling the rows"]),
        (
            aurocs.credit.monitor,
            {"by": "shop", "baseline": DATA},
            ["Analysing the periods", "Comparing with the baseline"],
        ),
    ],
)
def test_other_work_names_its_stages(stages, call, options, expected):
    call("bad", BOTH, data=DATA, **options)
    assert set(expected) <= stages.keys()


def test_a_baseline_is_read_once_for_the_whole_and_its_segments(stages, tmp_path):
    for name, rows in {"now": slice(200), "past": slice(200, None)}.items():
        np.savez(tmp_path / name, **{column: values[rows] for column, values in DATA.items()})
    now, past = (aurocs.read(tmp_path / f"{name}.npz") for name in ("now", "past"))
    found = aurocs.report("bad", BOTH, data=now, baseline=past, by="shop", audience="credit", skip="curves")
    assert not np.isnan(found["new"].segment_checks["psi"]).any()
    assert len(stages["Reading the rows"]) == 2
