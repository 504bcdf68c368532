import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import aurocs
from aurocs import InputError, ROCWarning, credit

LIMITS = {"psi": {"amber": 0.1, "red": 0.25}, "auc": {"amber": 0.7, "red": 0.6}}


def loans(size, seed, drift=0.0):
    rng = np.random.default_rng(seed)
    risk = 1 / (1 + np.exp(1.5 - drift - rng.normal(size=size)))
    columns = {"risk": risk, "points": -100 * risk, "grade": np.digitize(risk, [0.1, 0.2, 0.4])}
    columns |= {"letter": np.array(list("ZYXW"))[columns["grade"]], "w": rng.uniform(1, 3, size)}
    columns |= {"n": rng.integers(0, 4, size), "client": rng.integers(0, size // 2, size)}
    return pd.DataFrame({"bad": (rng.random(size) < risk).astype(float), **columns})


@pytest.fixture(scope="module")
def book():
    """2023 has no defaults, and 2024 no outcomes."""
    years = [loans(800, year, drift=(year - 2021) / 5).assign(year=year) for year in range(2021, 2025)]
    years[2]["bad"] = 0.0
    years[3]["bad"] = np.nan
    return pd.concat(years, ignore_index=True).sample(frac=1, random_state=0)


def baseline_of(score="risk", **options):
    return aurocs.roc("bad", score, data=loans(2000, 0), **options)


def watch(book, labels="bad", score="risk", **options):
    return credit.monitor(labels, score, by="year", data=book, **{"baseline": baseline_of(), **options})


@pytest.mark.parametrize(
    ("score", "scale"),
    [("risk", {}), ("points", {"direction": "lower"}), ("grade", {}), ("letter", {"order": list("ZYXW")})],
)
@pytest.mark.parametrize("design", [{}, {"counts": "n"}, {"weights": "w"}, {"clusters": "client"}])
def test_every_cell_equals_the_single_calls(book, score, scale, design):
    baseline = baseline_of(score, weights="w", **scale)
    can_test_pds = not {"weights", "clusters"} & set(design)
    pds = "risk" if can_test_pds else None
    table = watch(book, score=score, baseline=baseline, pd=pds, confidence_level=0.9, **design).to_pandas()
    for row in table.itertuples():
        own = book[book["year"] == row.year]
        mass = own[design.get("counts") or design.get("weights")] if {"counts", "weights"} & set(design) else 1
        mass = pd.Series(mass, own.index)
        population = aurocs.roc(np.arange(len(own)) % 2, score, data=own, **scale, **design)
        expected = dict.fromkeys(["defaults", "default_rate", "pd", "jeffreys_p_value", "auc", "low", "high"], np.nan)
        expected |= {"rows": mass.sum(), "psi": credit.psi(baseline, population), "change_p_value": np.nan}
        if can_test_pds:
            expected["pd"] = np.average(own["risk"], weights=mass)
        if row.year < 2024:
            expected |= {"defaults": mass @ own["bad"], "default_rate": np.average(own["bad"], weights=mass)}
        if row.year < 2024 and can_test_pds:
            grades = credit.grade_table("bad", "grade", pd="risk", data=own, **design)
            expected["jeffreys_p_value"] = grades.portfolio.p_value
        if row.year < 2023:
            curve = aurocs.roc("bad", score, data=own, **scale, **design)
            interval = curve.auc_interval(confidence_level=0.9)
            change = credit.auc_change_test(curve, initial_auc=baseline.auc)
            expected |= {"auc": curve.auc, "low": interval.low, "high": interval.high, "change_p_value": change.p_value}
        assert {name: getattr(row, name) for name in expected} == pytest.approx(expected, rel=1e-9, nan_ok=True)
    assert table["reason"].tolist() == ["", "", "no positives", "no outcomes"]


def test_without_labels_there_are_volumes_and_shifts(book):
    table, whole = watch(book, labels=None, pd="risk"), watch(book, pd="risk")
    assert table["pending"].tolist() == table["rows"].tolist() == [800] * 4
    assert (table["psi"].tolist(), table["pd"].tolist()) == (whole["psi"].tolist(), whole["pd"].tolist())
    assert np.isnan([table["defaults"], table["auc"], table["jeffreys_p_value"]]).all()


def test_a_period_with_only_some_outcomes_needs_consent(book):
    partly = book.assign(bad=book["bad"].mask((book["year"] == 2022) & (book["n"] == 0)))
    with pytest.raises(InputError, match=r"period '2022', but not in all.*missing=\"omit\""):
        watch(partly)
    table = watch(partly, missing="omit", pd="risk")
    known = watch(partly.dropna(), pd="risk")
    assert table["rows"][1] == 800 == known["rows"][1] + table["pending"][1]
    assert table["psi"][1] == watch(book)["psi"][1]
    for name in ("default_rate", "pd", "jeffreys_p_value", "auc"):
        assert table[name][1] == known[name][1]


def test_omitted_rows_are_counted_and_their_period_stays(book):
    gappy = book.assign(risk=book["risk"].mask(book["year"] == 2021), year=book["year"].mask(book.index == 900))
    with pytest.raises(InputError, match="is missing in 800"):
        watch(gappy)
    with pytest.warns(ROCWarning, match="1 row omitted for a missing period"):
        table = watch(gappy, missing="omit")
    assert (table["omitted"].tolist(), table["rows"].tolist()) == ([800, 0, 0, 0], [0, 799, 800, 800])
    assert table["reason"][0] == "no scores"
    assert table["psi"][0] == pytest.approx(credit.psi(baseline_of(), [np.nan] * 800, missing="omit"))


def test_options_reach_the_single_calls(book):
    own, scale = book[book["year"] == 2022], pd.Series([0.05, 0.15, 0.3, 0.5])
    baseline = baseline_of("grade")
    table = watch(book, score="grade", baseline=baseline, pd=scale, initial_auc=0.8, bins=[2, 3], method="score")
    curve = aurocs.roc("bad", "grade", data=own)
    assert table["psi"][1] == credit.psi(baseline, curve, bins=[2, 3])
    assert table["change_p_value"][1] == credit.auc_change_test(curve, initial_auc=0.8).p_value
    assert table["low"][1] == curve.auc_interval(method="score").low
    assert table["pd"][1] == pytest.approx(own["grade"].map(scale).mean())


def test_an_empty_bin_counts_as_in_the_single_call(book):
    few = book.groupby("year").head(5)
    for floor in (None, 0.001):
        single = credit.psi(baseline_of(), few[few["year"] == 2021]["risk"], floor=floor)
        assert watch(few, labels=None, floor=floor)["psi"][0] == pytest.approx(single)
    table = watch(few, labels=None, limits=LIMITS, floor=0)
    assert (set(table["psi"]), set(table["light"])) == ({np.inf}, {"red"})


def test_the_jeffreys_test_is_withheld_under_weights(book, tmp_path):
    table = watch(book, pd="risk", weights="w")
    assert table["reason"][[0, 3]].tolist() == [
        "no Jeffreys test with weights",
        "no outcomes; no Jeffreys test with weights",
    ]
    assert watch(book, pd="risk", clusters="client")["reason"][0] == "no Jeffreys test with clusters"
    table.save(tmp_path / "a.html")
    assert (tmp_path / "a.html").read_text("utf-8").count("no Jeffreys test") == 1
    own = book[book["year"] == 2021]
    assert table["pd"][0] == pytest.approx(np.average(own["risk"], weights=own["w"]))
    assert np.isnan(table["jeffreys_p_value"]).all()


def test_the_scale_must_be_the_baselines(book):
    with pytest.raises(InputError, match="direction"):
        watch(book, direction="lower")
    with pytest.raises(InputError, match="another order"):
        watch(book, score="letter", baseline=baseline_of("letter", order=list("ZYXW")), order=list("YZXW"))


def test_the_light_is_the_worst_of_the_limits_that_apply(book):
    plain = watch(book)
    assert set(plain["light"]) == {""}
    psi, auc = plain["psi"], plain["auc"]
    assert psi[0] < psi[1] < psi[2] < psi[3]
    table = watch(book, limits={"psi": {"amber": psi[2], "red": psi[3]}, "auc": {"red": 0.5}})
    assert table["light"].tolist() == ["green", "green", "amber", "red"]
    assert table["breaches"].tolist() == ["", "", "psi", "psi"]
    by_auc = watch(book, limits={"auc": (max(auc[:2]), min(auc[:2]))})["light"].tolist()
    assert (sorted(by_auc[:2]), by_auc[2:]) == (["amber", "red"], ["", ""])
    with pytest.warns(ROCWarning, match="Jeffreys p was not applied"):
        watch(book, limits={"jeffreys_p_value": {"red": 0.01}})


def test_a_file_of_limits_is_its_mapping(book, tmp_path):
    path = tmp_path / "limits.toml"
    path.write_text("\ufeffpsi = { amber = 0.1, red = 0.25 }\n[auc]\namber = 0.7\nred = 0.6\n", encoding="utf-8")
    table = watch(book, limits=path)
    assert table == watch(book, limits=LIMITS) == pickle.loads(pickle.dumps(table))
    assert table.to_dict()["limits"] == LIMITS


def test_limits_that_were_stored_in_the_first_format_still_open(book):
    table = watch(book, pd="risk", limits=Path(__file__).parents[1] / "data/saved/v1_limits.toml")
    assert table.to_dict()["limits"] == {
        "rows": {"amber": 1000, "red": 100},
        "defaults": {"red": 500},
        "default_rate": {"amber": 0.3},
        "pd": {"amber": 0.3, "red": 0.5},
        "jeffreys_p_value": {"amber": 0.05, "red": 0.01},
        "low": {"amber": 0.6, "red": 0.6},
        "high": {"red": 0.65},
        "change_p_value": {"amber": 0.05, "red": 0.01},
        **LIMITS,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("PSI = { amber = 0.1 }", "unknown column 'PSI'. Did you mean 'psi'"),
        ("psi = { amber = 0.3, red = 0.25 }", r"amber \(0.3\) beyond red \(0.25\). Higher"),
        ("auc = { amber = 0.6, red = 0.7 }", r"amber \(0.6\) beyond red \(0.7\). Lower"),
        ("auc = { amber = 70, red = 60 }", "amber limit on 'auc' is 70"),
        ("auc = { yellow = 0.7 }", "its amber value"),
        ("auc = { red = '0.7' }", "finite number"),
        ("auc = 0.7", "its amber value"),
        ("auc: 0.7", "not TOML"),
        ("", "names no column"),
    ],
)
def test_bad_limits_are_refused(book, tmp_path, text, message):
    (tmp_path / "limits.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        watch(book, limits=tmp_path / "limits.toml")


def test_the_plot_shows_the_tables_values_and_the_limits(book):
    table = watch(book, pd="risk", limits=LIMITS)
    figure = table.plot(ax=Figure().subplots()).figure
    assert [ax.get_ylabel() for ax in figure.axes] == ["AUC", "Default rate", "PSI", "Accounts"]
    assert [tick.get_text() for tick in figure.axes[-1].get_xticklabels()] == ["2021", "2022", "2023", "2024"]
    drawn = {line.get_label(): list(line.get_ydata()) for line in figure.axes[2].lines}
    assert drawn == {"PSI": table["psi"].tolist(), "Amber limit": [0.1, 0.1], "Red limit": [0.25, 0.25]}
    assert len(table.plot("psi", ax=Figure().subplots()).figure.axes) == 1
    assert len(watch(book, labels=None).plot(ax=Figure().subplots()).figure.axes) == 2


def test_the_back_test_plot_shows_rates_beside_pds(book):
    table = credit.grade_table("bad", "grade", pd="risk", data=book.dropna(), confidence_level=0.9)
    drawn = {line.get_label(): line.get_ydata().tolist() for line in table.plot(ax=Figure().subplots()).lines}
    assert drawn == {"Observed, with 90% CI": table["observed_rate"].tolist(), "PD": table["pd"].tolist()}


def test_a_scale_follows_the_rows_of_a_lazy_frame_in_any_order(book):
    scale = dict(enumerate([0.05, 0.15, 0.3, 0.5]))
    shuffling = pl.from_pandas(book).lazy().map_batches(lambda rows: rows.sample(fraction=1, shuffle=True))
    lazy, eager = (watch(data, score="grade", baseline=baseline_of("grade"), pd=scale) for data in (shuffling, book))
    assert lazy["pd"] == pytest.approx(eager["pd"])


@pytest.mark.parametrize("kind", ["periods", "timestamps", "dates"])
def test_periods_that_are_dates_are_drawn_and_written(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("aurocs._documents.html._svg", lambda *_: "")
    quarters = pd.Series(pd.period_range("2024Q1", periods=2, freq="Q").repeat(4))
    by = {"periods": quarters, "timestamps": quarters.dt.start_time, "dates": quarters.dt.start_time.dt.date}[kind]
    labels, scores = [0, 0, 1, 1] * 2, [1, 2, 3, 4, 1, 3, 2, 4]
    table = credit.monitor(labels, scores, by=by, baseline=aurocs.roc(labels, scores))
    assert [1, 0.75] in [list(line.get_ydata()) for line in table.plot("auc").lines]
    table.save(tmp_path / "monitoring.html")
    aurocs.report(labels, scores, by=by, audience="credit", replicates=50).save(tmp_path / "report.html")
