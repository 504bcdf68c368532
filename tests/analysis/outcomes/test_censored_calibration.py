"""Observed risks, bins and net benefit under censoring, against Kaplan and Meier's and Aalen and Johansen's sums."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

import aurocs
import followed
from aurocs import Censored, InputError
from aurocs._cli.app import app
from aurocs._stats.decisions.net_benefit import net_benefit, paired_net_benefit

HORIZON = 5
ROWS = followed.monthly(240, seed=3)
WEIGHTS = np.random.default_rng(0).uniform(0.5, 3, 240)
EDGES = [0.3, 0.6]
BINS = np.digitize(ROWS.scores, EDGES)


def risk(rows, masses):
    """Aalen and Johansen's sum over the times of events. A row that is censored at a time is still at risk then."""
    incidence, event_free = 0.0, 1.0
    for time in np.unique(rows.times[(rows.times <= HORIZON) & (masses > 0)]):
        at_risk, now = masses[rows.times >= time].sum(), rows.times == time
        incidence += event_free * masses[now & (rows.status == followed.EVENT)].sum() / at_risk
        event_free *= 1 - masses[now & (rows.status != followed.CENSORED)].sum() / at_risk
    return incidence


def benefit(rows, masses, threshold):
    flagged = masses * (rows.scores >= threshold)
    own = risk(rows, flagged)
    return flagged.sum() / masses.sum() * (own - (1 - own) * threshold / (1 - threshold))


def curve_of(rows, **design):
    return aurocs.roc(
        Censored(rows.times, rows.status, horizon=HORIZON, competing=2), rows.scores, positive=1, **design
    )


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("competing", [False, True], ids=["kaplan_meier", "aalen_johansen"])
def test_risks_are_those_of_each_set_of_rows_alone(weights, competing):
    rows = ROWS if competing else ROWS._replace(status=ROWS.status % 2)
    masses = np.ones(240) if weights is None else weights
    outcome = Censored(rows.times, rows.status, horizon=HORIZON, competing=2 if competing else None)
    curve = aurocs.roc(outcome, rows.scores, positive=1, weights=weights)
    fit = curve.calibration()
    assert fit.observed_to_expected == pytest.approx(risk(rows, masses) / np.average(rows.scores, weights=masses))
    assert fit.interval("observed_to_expected").value == fit.observed_to_expected

    table, gains = fit.table(bins=EDGES), curve.gains(bins=EDGES)
    wanted = {
        "rows": np.bincount(BINS, masses),
        "positives": np.bincount(BINS, masses * (rows.status == 1) * (rows.times <= HORIZON)),
        "censored": np.bincount(BINS, masses * (rows.status == 0) * (rows.times < HORIZON)),
        "observed": [risk(rows, masses * (each == BINS)) for each in range(3)],
        "predicted": np.bincount(BINS, masses * rows.scores) / np.bincount(BINS, masses),
        "share": np.bincount(BINS, masses) / masses.sum(),
    }
    for name, column in wanted.items():
        np.testing.assert_allclose(table[name], column, err_msg=name)
    np.testing.assert_allclose(gains["positive_rate"][::-1], wanted["observed"])
    np.testing.assert_allclose(gains["positives"] + gains["negatives"] + gains["censored"], wanted["rows"][::-1])
    so_far = [risk(rows, masses * (each <= BINS)) / risk(rows, masses) for each in (2, 1, 0)]
    np.testing.assert_allclose(gains["cumulative_lift"], so_far)
    np.testing.assert_allclose(gains["capture"][:2], [curve.at(edge).tpr for edge in EDGES[::-1]])

    benefits = curve.net_benefit(thresholds=[0.1, 0.35, 0.6])
    np.testing.assert_allclose(benefits["model"], [benefit(rows, masses, each) for each in (0.1, 0.35, 0.6)])
    assert benefits["model"][0] == pytest.approx(benefits["treat_all"][0])


@pytest.mark.filterwarnings("ignore::RuntimeWarning:statsmodels")  # from its standard errors
def test_a_bins_risk_is_that_of_statsmodels():
    own = followed.Rows(*(column[BINS == 1] for column in ROWS))
    incidence = CumIncidenceRight(own.times, own.status)
    found = curve_of(ROWS).calibration().table(bins=EDGES)["observed"][1]
    assert found == pytest.approx(incidence.cinc[0][incidence.times <= HORIZON][-1])

    survival = SurvfuncRight(own.times, own.status == 1)
    outcome = Censored(ROWS.times, ROWS.status == 1, horizon=HORIZON)
    found = aurocs.roc(outcome, ROWS.scores).calibration().table(bins=EDGES)["observed"][1]
    assert found == pytest.approx(1 - survival.surv_prob[survival.surv_times <= HORIZON][-1])


@pytest.mark.parametrize("clusters", [None, np.arange(240) % 12], ids=["rows", "clusters"])
def test_net_benefits_errors_are_numerical_derivatives(clusters):
    rival = ROWS._replace(scores=np.roll(ROWS.scores, 1))
    first, second = (curve_of(rows, weights=WEIGHTS, clusters=clusters).tally for rows in (ROWS, rival))
    own, other = (followed.derivatives(lambda m, r=rows: benefit(r, m, 0.35), WEIGHTS) for rows in (ROWS, rival))

    def error(derivatives):
        parts = derivatives if clusters is None else np.bincount(clusters, derivatives)
        return np.sqrt(parts @ parts * parts.size / (parts.size - 1))

    assert net_benefit(first, 0.35).standard_error == pytest.approx(error(own))
    gap = paired_net_benefit(first, second, 0.35)
    wanted = benefit(ROWS, WEIGHTS, 0.35) - benefit(rival, WEIGHTS, 0.35)
    assert (gap.value, gap.standard_error) == pytest.approx((wanted, error(own - other)))


def test_counts_equal_repeated_rows():
    counts = 1 + np.arange(240) % 3
    repeated = curve_of(followed.Rows(*(np.repeat(column, counts) for column in ROWS)))

    def numbers(curve):
        bins, benefits = curve.calibration().table(bins=3), curve.net_benefit(thresholds=[0.35, 0.7])
        ratio = curve.calibration().interval("observed_to_expected")
        return [*bins["rows"], *bins["low"], *benefits["high"], ratio.low]

    assert numbers(curve_of(ROWS, counts=counts)) == pytest.approx(numbers(repeated))


def test_each_bin_may_have_its_own_rate_of_censoring():
    rng, risks, rates = np.random.default_rng(0), np.array([0.2, 0.5]), np.array([0.1, 1.5])
    bins = np.arange(40_000) % 2
    ends, leaves = rng.exponential(-1 / np.log1p(-risks[bins])), rng.exponential(1 / rates[bins])
    fit = aurocs.roc(Censored(np.minimum(ends, leaves), ends <= leaves, horizon=1), risks[bins]).calibration()
    table = fit.table(bins=2, confidence_level=0.99)
    assert ((table["low"] < risks) & (risks < table["high"])).all()
    assert (table["high"] - table["low"] < 0.04).all()
    assert table["rows"].tolist() == [20_000, 20_000]


def test_a_range_whose_last_row_leaves_early_has_no_risk():
    times, events = [1, 2, 1, 2, 3, 6, 7, 8], [1, 0, 1, 0, 1, 0, 0, 0]
    curve = aurocs.roc(Censored(times, events, horizon=5), [0.8, 0.9, 0.3, 0.3, 0.3, 0.2, 0.2, 0.1])
    bins, benefits = curve.calibration().table(bins=[0.5]), curve.net_benefit(thresholds=[0.15, 0.5, 0.85])
    assert (bins["rows"].tolist(), bins["highest"][1]) == ([6, 2], 0.9)
    assert np.isnan([bins["observed"][1], bins["low"][1], *benefits["model"][1:], *benefits["low"][1:]]).all()
    assert ["followed to the horizon" in reason for reason in benefits["reason"]] == [False, True, True]
    assert curve.gains(bins=[0.85])["censored"].tolist() == [1, 1]
    assert curve.plot("net_benefit", band=True).lines
    assert curve.plot("calibration").lines


def test_a_censored_row_must_hold_a_probability_too():
    curve = aurocs.roc(Censored([1, 2, 6], [1, 0, 0], horizon=5), [0.8, 1.5, 0.1])
    with pytest.raises(InputError, match=r"run from 0\.1 to 1\.5"):
        curve.calibration()


def test_a_flipped_curve_and_a_hull_bin_their_real_rows():
    curve = curve_of(ROWS)
    assert curve.flip().gains(bins=[0.2, 0.5])["rows"].tolist() == np.bincount(BINS).tolist()
    hull = curve.hull().gains(bins=3)
    assert np.cumsum(hull["rows"]).tolist() == [(ROWS.scores >= edge).sum() for edge in hull["threshold"]]


def test_a_matrix_holds_shares_and_no_numbers_of_people():
    curve = curve_of(ROWS)
    cases, controls = followed.class_masses(ROWS, np.ones(240), HORIZON)
    point, flagged = curve.at(0.4), ROWS.scores >= 0.4
    assert (point.tp, point.tn) == pytest.approx((cases[flagged].sum() / 240, controls[~flagged].sum() / 240))
    assert f"TP {point.tp:.1%}" in repr(point)
    assert curve.table(thresholds=[0.4])["tp"][0] == pytest.approx(point.tp)


def test_the_plots_draw_these_estimates():
    curve = curve_of(ROWS)
    (line,) = (each for each in curve.plot("calibration").lines if "Aalen-Johansen" in each.get_label())
    np.testing.assert_allclose(line.get_ydata(), curve.calibration().table(bins=10)["observed"])
    (line,) = (each for each in curve.plot("net_benefit", label="model").lines if each.get_label() == "model")
    assert line.get_ydata()[90] == pytest.approx(benefit(ROWS, np.ones(240), line.get_xdata()[90]))


def test_the_published_figures_for_breast_cancer(shared, tmp_path):
    """As the validation code of Giardiello and others gives them, and dcurves."""
    path = shared / "real/gbsg.csv"
    women = pd.read_csv(path)
    at_two = aurocs.roc(Censored("ryear", "rfs", horizon=2), "risk2", data=women)
    at_five = aurocs.roc(Censored("ryear", "rfs", horizon=5), "risk5", data=women)
    assert at_two.calibration().observed_to_expected == pytest.approx(1.002637, abs=5e-7)
    assert at_five.calibration().observed_to_expected == pytest.approx(1.017390, abs=5e-7)
    assert at_five.net_benefit(thresholds=[0.4])["model"][0] == pytest.approx(0.188578, abs=5e-7)
    assert at_five.calibration().table(bins=10)["rows"][0] == 86

    columns = ["--label", "rfs", "--time", "ryear", "--horizon", "5", "--score", "risk5", "--probability", "risk5"]
    output = tmp_path / "a.json"
    CliRunner().invoke(app, ["report", str(path), *columns, "--for", "clinical", "-o", str(output)])
    (model,) = json.loads(output.read_text())["models"]
    assert round(model["calibration"]["observed_to_expected_interval"]["value"], 3) == 1.017
    assert model["calibration"]["bins"][0]["rows"] == 86
    assert [round(row["model"], 3) for row in model["net_benefit"] if row["threshold"] == 0.4] == [0.189]
