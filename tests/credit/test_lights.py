"""A model is lit by what its defaults show, and not by chance in one of many grades."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from statsmodels.stats.multitest import multipletests

import aurocs
from aurocs import credit

GRADES = ["AAA", "AA", "A", "BBB", "BB", "B", "CCC"]
BY_GRADE = f"--label bad --count n --score grade --order grade={','.join(GRADES)} --pd pd"
PDS = np.geomspace(0.003, 0.25, 12)
SIZES = 50 * np.array([2, 4, 7, 10, 13, 15, 15, 13, 9, 6, 4, 2])

pytestmark = pytest.mark.filterwarnings("ignore:The limits? on .* not applied")


def validated(defaults, limits):
    book = {"bad": np.repeat([1, 0], 12), "grade": np.tile(range(12), 2), "n": np.append(defaults, SIZES - defaults)}
    skip = ["curves", "gains", "calibration", "threshold", "explorer"]
    report = aurocs.report(
        "bad", "grade", data=book, counts="n", pd=dict(enumerate(PDS)), limits=limits, audience="credit", skip=skip
    )
    return report["grade"]


def test_calibrated_pds_are_seldom_lit(faults):
    samples = np.random.default_rng(0).binomial(SIZES, PDS, (500, 12))
    assert np.mean([validated(each, faults / "limits.toml").lights.light != "green" for each in samples]) <= 0.12


def test_one_grade_whose_pd_is_half_its_rate_is_caught(faults):
    samples = np.random.default_rng(0).binomial(SIZES, np.where(np.arange(12) == 7, 2 * PDS, PDS), (100, 12))
    models = [validated(each, faults / "limits.toml") for each in samples]
    assert np.mean([any(m.grade == 7 and m.light == "red" for m in each.lights.measures) for each in models]) >= 0.9


def test_the_table_keeps_the_raw_p_values_beside_holms(faults):
    defaults = np.array([0, 1, 1, 9, 4, 9, 20, 21, 33, 33, 32, 25])
    model = validated(defaults, faults / "limits.toml")
    raw = beta.cdf(PDS, defaults + 0.5, SIZES - defaults + 0.5)
    assert model.backtest.grades["p_value"] == pytest.approx(raw)
    adjusted = multipletests(np.where(defaults > 0, raw, 1), method="holm")[1]
    assert model.backtest.grades["adjusted_p_value"] == pytest.approx(adjusted)
    assert (raw.min() < 0.05, model.lights.light) == (True, "green")


def test_a_grade_with_no_default_lights_nothing(command, faults):
    book = pd.read_csv(faults / "few_defaults.csv")
    book.to_csv("now.csv", index=False)
    shutil.copy(faults / "limits.toml", "limits.toml")
    options = {"data": book, "counts": "n", "order": GRADES, "pd": "pd", "limits": "limits.toml"}
    content = command(f"report now.csv {BY_GRADE} --limits limits.toml --for credit --skip curves --json")
    (model,) = content["models"]
    assert model["backtest"]["grades"][0]["p_value"] < 0.05
    assert model["lights"]["light"] == "green"
    assert aurocs.report("bad", "grade", **options, audience="credit", skip="curves")["grade"].lights.light == "green"

    options["data"] = book.assign(cohort=book["grade"])
    table = credit.monitor(
        "bad", "grade", by="cohort", baseline=book, **options | {"limits": {"jeffreys_p_value": (0.05, 0.01)}}
    )
    row = table["cohort"].tolist().index("AAA")
    assert (table["jeffreys_p_value"][row] < 0.05, table["light"][row]) == (True, "")


def test_a_validation_with_no_defaults_has_its_back_test_and_stability(command, faults):
    past = pd.read_csv(faults / "few_defaults.csv")
    now = past[past["bad"] == 0]
    past.to_csv("dev.csv", index=False)
    now.to_csv("now.csv", index=False)
    documents = "-o a.html -o a.docx -o a.xlsx"
    content = command(
        f"report now.csv {BY_GRADE} --baseline dev.csv --limits limits.toml --for credit {documents} --json"
    )
    (model,) = content["models"]
    assert (model["auc"], model["reason"], model["lights"]["light"]) == (None, "no positives", "green")
    assert [row["p_value"] for row in model["backtest"]["grades"]] == pytest.approx(
        beta.cdf(now["pd"], 0.5, now["n"] + 0.5)
    )
    expected = credit.psi_from_counts(*(book.groupby("grade")["n"].sum() for book in (past, now)))
    assert model["baseline"]["psi"]["value"] == pytest.approx(expected)
    assert any("no AUC" in finding for finding in content["findings"])

    options = {"counts": "n", "order": GRADES, "pd": "pd", "audience": "credit", "skip": "curves"}
    for current, baseline in ((now, past), (past, now), (now, now.copy())):
        found = aurocs.report("bad", "grade", data=current, baseline=baseline, **options)
        assert found["grade"].baseline.change is None
        assert found["grade"].baseline.psi == pytest.approx(0 if current.equals(baseline) else expected)
        assert "cannot be held against its past" in found.to_html()
    assert command(f"auc now.csv {BY_GRADE} --json")["models"][0]["backtest"] == model["backtest"]


def test_each_segment_is_back_tested(command, current):
    book = current.assign(risky=(current["grade"] == 4).map({True: "yes", False: "no"}), pd=current["grade_pd"])
    book.to_csv("now.csv", index=False)
    parts = book.groupby("risky")
    expected = beta.cdf(parts["pd"].mean(), parts["bad"].sum() + 0.5, parts.size() - parts["bad"].sum() + 0.5)
    for job in ("report --skip curves", "auc"):
        (model,) = command(f"{job} now.csv --label bad --score grade --pd pd --by risky --json")["models"]
        assert [row["p_value"] for row in model["backtest"]["segments"]] == pytest.approx(expected)
    report = aurocs.report("bad", "grade", data=book, pd="pd", by="risky", skip="curves")
    assert any(
        finding.startswith("The mean PD of grade is too low where risky is yes (") for finding in report.findings
    )


def test_the_long_loans_pd_is_a_finding(command, shared):
    path = shared / "real/loans.csv.gz"
    options = (
        "--label default_12m --score rating --pd rating_pd --where sample=val --by term --for credit --skip curves"
    )
    data = aurocs.read(path, where={"sample": "val"})
    report = aurocs.report(
        "default_12m", "rating", data=data, pd="rating_pd", by="term", audience="credit", skip="curves"
    )
    finding = "The mean PD of rating is too low where term is 60 (3.49% against an observed 4.28%, p < 0.001)."
    assert finding in report.findings
    assert finding in command(f"report {path} {options} --json")["findings"]


def test_a_pd_that_is_one_of_the_scores_is_its_own_in_every_command(command):
    found = [
        [
            model["backtest"]
            for model in command(f"{job} now.csv --label bad --score new --score old --pd old --json")["models"]
        ]
        for job in ("auc", "report --skip curves")
    ]
    assert found[0] == found[1]
    assert (found[0][0], found[0][1]["pd"]) == (None, "old")
