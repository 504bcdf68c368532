"""A long curve is worked on in blocks, and pooled where that changes nothing. The numbers stay those of every row."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

import aurocs
from aurocs._analysis.curve.roc import with_tally
from aurocs._base.threads import BLOCK
from aurocs._draw.canvas import offscreen
from aurocs._stats.areas.hull import hull
from aurocs._stats.areas.points import Reading, outline, points
from aurocs._stats.decisions import logistic

ROWS = 2 * BLOCK + 1234
RNG = np.random.default_rng(5)
TRUTH = RNG.normal(-2, 1.2, ROWS)
LABELS = (RNG.random(ROWS) < expit(TRUTH)).astype(int)
# A third of the rows are tied in heaps, among the distinct scores of the others.
RISKS = np.where(np.arange(ROWS) % 3, risks := expit(0.8 * TRUTH + RNG.normal(0, 0.5, ROWS)), risks.round(2) + 0.001)
DATA = {"bad": LABELS, "old": RISKS, "new": expit(TRUTH), "shop": RNG.integers(0, 3, ROWS)}
CURVE = aurocs.roc(LABELS, RISKS)


def in_one_piece(monkeypatch):
    for module in ("_base.threads", "_stats.areas.points", "_stats.tally.stretches", "_stats.decisions.logistic"):
        monkeypatch.setattr(f"aurocs.{module}.BLOCK", ROWS)


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


@pytest.mark.parametrize(
    "options",
    [
        {"audience": "credit", "by": "shop", "threshold": {"old": 0.3}},
        {"prevalence": 0.02},
        {"weights": RNG.lognormal(0, 0.5, ROWS), "skip": "curves"},
    ],
)
def test_a_report_is_the_same_in_blocks_as_in_one_piece(monkeypatch, options):
    def content():
        both = ["old", "new"]
        return dict(
            leaves(aurocs.report("bad", both, data=DATA, probabilities=both, replicates=50, **options).to_dict())
        )

    in_blocks = content()
    in_one_piece(monkeypatch)
    assert in_blocks == {
        path: pytest.approx(value, rel=1e-8, abs=1e-14, nan_ok=True) if isinstance(value, float) else value
        for path, value in content().items()
    }


def test_calibration_is_that_of_the_rows():
    assert CURVE.tally.scores.size > BLOCK
    found, logits, exact = CURVE.calibration(), logit(RISKS), {"rel": 1e-8}
    slope = sm.Logit(LABELS, sm.add_constant(logits)).fit(disp=False, tol=1e-12)
    intercept = sm.Logit(LABELS, np.ones(ROWS), offset=logits).fit(disp=False, tol=1e-12)
    assert (found.slope, found.slope_standard_error) == pytest.approx((slope.params[1], slope.bse[1]), **exact)
    assert (found.intercept, found.intercept_standard_error) == pytest.approx(
        (*intercept.params, *intercept.bse), **exact
    )

    errors, brier = (LABELS - RISKS) ** 2, found.interval("brier")
    half = 1.959963984540054 * errors.std(ddof=1) / ROWS**0.5
    assert (brier.low, brier.high) == pytest.approx((errors.mean() - half, errors.mean() + half), rel=1e-12)
    recalibrated = IsotonicRegression().fit_transform(RISKS, LABELS)
    assert found.miscalibration == pytest.approx(errors.mean() - ((LABELS - recalibrated) ** 2).mean(), **exact)
    pull = 1 - 2 * RISKS
    z = ((LABELS - RISKS) * pull).sum() / (pull**2 * RISKS * (1 - RISKS)).sum() ** 0.5
    assert found.test().statistic == pytest.approx(z, **exact)
    bins = found.table(bins=10)
    members = [(low <= RISKS) & (high >= RISKS) for low, high in zip(bins["lowest"], bins["highest"], strict=True)]
    assert bins["predicted"] == pytest.approx([RISKS[each].mean() for each in members], rel=1e-12)


def test_one_pass_from_a_near_start_gives_the_fit_of_many(monkeypatch):
    def slope_and_intercept():
        found = aurocs.roc(LABELS, DATA["new"]).calibration()
        return found.slope, found.slope_standard_error, found.intercept, found.intercept_standard_error

    def counted(cells, *arguments, derivatives=logistic._derivatives):
        sizes.append(cells.logits.size)
        return derivatives(cells, *arguments)

    sizes = []
    monkeypatch.setattr(logistic, "_POOLED_CELLS", 3)
    monkeypatch.setattr(logistic, "_derivatives", counted)
    from_one_pass = slope_and_intercept()
    assert sizes.count(ROWS) == 2  # one for each fit
    in_one_piece(monkeypatch)
    monkeypatch.setattr(logistic, "_LAST_STEP", 1e-13)
    assert from_one_pass == pytest.approx(slope_and_intercept(), rel=1e-10)


def test_readings_of_the_pooled_curve_are_those_of_every_point():
    rates = np.concatenate([[0, 1], CURVE.fpr[::997], CURVE.tpr[::997], np.linspace(0, 1, 23)])
    for some in np.array_split(rates, 20):
        np.testing.assert_array_equal(Reading("tpr", some)(CURVE.tally), CURVE.tpr_at(fpr=some))
        np.testing.assert_array_equal(Reading("fpr", some)(CURVE.tally), CURVE.fpr_at(tpr=some))


def test_a_back_tests_bands_hold_their_own_rows():
    edges = [0.05, 0.101, 0.99999, 0.999999]  # one is a heap's score, and the last two bands are empty
    found = aurocs.report("bad", "old", data=DATA, pd="old", psi_bins=edges, skip=["curves", "calibration"])
    grades, bands = found["old"].backtest.grades, np.searchsorted(edges, RISKS, side="right")
    assert grades["obligors"].tolist() == np.bincount(bands, minlength=5).tolist()
    assert grades["defaults"].tolist() == np.bincount(bands, LABELS, 5).tolist()
    assert grades["pd"][:3] == pytest.approx([RISKS[bands == band].mean() for band in range(3)], rel=1e-12)


@pytest.mark.parametrize("options", [{"kind": "ks"}, {"kind": "rates", "log_score": True}])
def test_the_first_sifting_of_a_long_line_drops_no_point_that_would_be_drawn(monkeypatch, options):
    usual = CURVE.plot(ax=offscreen(), **options)
    monkeypatch.setattr("aurocs._draw.render._LONG_LINE", 10_000)
    monkeypatch.setattr("aurocs._draw.render._STRETCH", 8)
    sifted = CURVE.plot(ax=offscreen(), **options)
    for ours, theirs in zip(sifted.lines, usual.lines, strict=True):
        np.testing.assert_array_equal(ours.get_xydata(), theirs.get_xydata())


@pytest.mark.parametrize("signal", [-1, 0, 0.3, 1, 30])
@pytest.mark.parametrize("rounded", [False, True])
def test_the_hull_from_its_stretches_is_that_of_every_cell(monkeypatch, signal, rounded):
    scores = signal * LABELS + (RISKS if rounded else np.random.default_rng(1).normal(size=ROWS))
    tally = aurocs.roc(LABELS, scores, direction="higher" if signal >= 0 else "lower").tally
    for each in (tally, tally.flipped()):
        with monkeypatch.context() as patch:
            found = hull(each)
            in_one_piece(patch)
            wanted = hull(each)
        np.testing.assert_array_equal([found.scores, found.first_scores], [wanted.scores, wanted.first_scores])
        np.testing.assert_array_equal(*([side.masses for side in one.sides] for one in (found, wanted)))


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_an_outline_keeps_the_ks_and_stays_near_every_point(monkeypatch, direction):
    def drawn():
        curve = with_tally(CURVE, tally)
        return curve.plot("ks", ax=offscreen()).lines[2]

    monkeypatch.setattr("aurocs._stats.areas.points._INVISIBLE_STEP", step := 0.01)
    tally = CURVE.tally if direction == "higher" else CURVE.tally.flipped()
    shown, own_points = outline(tally)
    assert shown.scores.size < tally.scores.size / 2
    for ours, every in zip(points(shown), points(tally), strict=True):
        np.testing.assert_array_equal(ours, every[own_points])
        assert np.diff(ours)[np.diff(own_points) > 1].max() <= step
    found = drawn()
    in_one_piece(monkeypatch)
    wanted = drawn()
    assert found.get_label() == wanted.get_label()
    np.testing.assert_array_equal(found.get_xydata(), wanted.get_xydata())
