"""The studies' commands give what the Python calls give, and name the file's rows in their errors."""

import json
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import aurocs
from aurocs._cli.app import app

DATA = Path(__file__).parents[2] / "examples/data"
PATIENTS, READS = pd.read_csv(DATA / "patients.csv"), pd.read_csv(DATA / "reads.csv")
OPTIONS = {"data": PATIENTS, "positive": "infection", "missing": "omit"}
LAYOUT = "--label truth --score rating --reader reader --case case"


def run(command, path, flags):
    return CliRunner().invoke(app, [command, str(path), *flags.split()])


def on_patients(command, flags):
    return run(command, DATA / "patients.csv", f"--label status --positive infection --omit-missing {flags}")


def content(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def rows_of(table):
    columns = json.loads(table.to_json())
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def test_summary_equals_the_python_table(tmp_path):
    flags = "--score crp --score wbc --at crp=10 --at CRP=50 --threshold wbc=11 --min-sensitivity 0.9"
    flags += " --by sex --prevalence 0.1"
    found = content(on_patients("summary", f"{flags} --rename female=Women --json -o {tmp_path}/t.csv"))
    expected = aurocs.summary(
        "status",
        ["crp", "wbc"],
        thresholds={"crp": [10, 50], "wbc": 11},
        min_sensitivity=0.9,
        by="sex",
        prevalence=0.1,
        names={"female": "Women"},
        **OPTIONS,
    )
    assert found["rows"] == rows_of(expected)
    assert pd.read_csv(tmp_path / "t.csv")["npv_low"].tolist() == pytest.approx(expected["npv_low"], rel=1e-15)


def test_summary_prints_and_writes_the_papers_form(tmp_path):
    printed = on_patients("summary", f"--score crp --criterion youden --digits 3 -o {tmp_path}/t.docx").stdout
    auc = aurocs.roc("status", "crp", **OPTIONS).auc_interval()
    cell = f"{auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f})"
    assert cell in printed
    assert "* Chosen on these data" in printed
    cells = docx.Document(tmp_path / "t.docx").tables[0].rows[1].cells
    assert cell in [each.text.replace("\n", " ") for each in cells]


@pytest.mark.parametrize("by", [None, "sex"])
def test_a_screen_has_every_column_with_its_information_value(by):
    flags = "--all-scores --lower albumin --floor 0.001 --json"
    rows = content(on_patients("summary", flags if by is None else f"{flags} --by {by}"))["rows"]
    assert {row["score"] for row in rows} == set(PATIENTS) - {"status", by}
    for row in rows:
        own = PATIENTS if by is None else PATIENTS[PATIENTS[by] == row[by]]
        is_ill, values = own["status"] == "infection", own[row["score"]]
        assert row["information_value"] == pytest.approx(aurocs.credit.information_value(is_ill, values, floor=0.001))
        assert (row["positives"], row["omitted"]) == ((is_ill & values.notna()).sum(), values.isna().sum())
        if row["score"] in ("sex", "site"):
            assert (row["gini"], row["reason"]) == (None, "text, with no order")
        else:
            direction = "lower" if row["score"] == "albumin" else "higher"
            assert row["gini"] == pytest.approx(
                2 * aurocs.roc_auc(is_ill, values, direction=direction, missing="omit") - 1
            )


def test_a_screen_passes_the_limit_on_named_scores_and_turns_nothing(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 250))).add_prefix("g").assign(y=np.arange(60) % 2, flat=1, empty=None)
    frame["g7"] -= 2 * frame["y"]
    frame.to_csv(tmp_path / "genes.csv", index=False)
    result = run("summary", tmp_path / "genes.csv", "--label y --all-scores --omit-missing")
    assert result.stdout.splitlines()[2].split()[0] == "g7"
    assert "These are the 60 of 252 rows" in result.stdout
    assert "--lower" in result.stderr


def test_summary_takes_a_censored_outcome():
    flags = "--label status --positive default --competing repaid --time months --horizon 12 --score pd_new --at 0.1"
    (row,) = content(run("summary", DATA / "follow_up.csv", f"{flags} --json"))["rows"]
    outcome = aurocs.Censored("months", "status", horizon=12, competing="repaid")
    loans = pd.read_csv(DATA / "follow_up.csv")
    assert [row] == rows_of(aurocs.summary(outcome, "pd_new", thresholds=0.1, positive="default", data=loans))
    assert row["cases"] + row["controls"] + row["censored"] == len(loans)


def test_compare_at_equals_the_python_result():
    flags = "--score crp --score albumin --lower albumin --at crp=20 --at albumin=38"
    found = content(on_patients("compare", f"{flags} --margin 0.05 --json"))["decisions"]
    direction = {"crp": "higher", "albumin": "lower"}
    expected = aurocs.compare_decisions(
        "status", list(direction), thresholds={"crp": 20, "albumin": 38}, direction=direction, **OPTIONS
    )
    assert found["comparisons"] == rows_of(expected.table(alternative="greater", margin=0.05))
    assert found["swaps"] == rows_of(expected.swaps())
    assert "crp >= 20 against albumin <= 38" in on_patients("compare", flags).stdout


def test_readers_equals_the_python_result():
    columns = {"readers": "reader", "cases": "case"}
    found = content(run("readers", DATA / "reads.csv", f"{LAYOUT} --modality modality --fixed readers --json"))
    expected = aurocs.reader_study("truth", "rating", modalities="modality", fixed="readers", data=READS, **columns)
    assert found["differences"] == [pytest.approx(expected.differences[0].to_dict())]
    assert found["aucs"] == [pytest.approx(row) for row in rows_of(expected.table())]
    printed = run("readers", DATA / "reads.csv", f"{LAYOUT} --where modality=unaided --model ai --margin 0.1").stdout
    assert "ai is shown non-inferior to readers" in printed


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda reads: reads.drop(index=125), "case 6 by reader 'B' under modality 'aided'"),
        (lambda reads: reads.drop(index=125), "--omit-missing"),
        (lambda reads: pd.concat([reads, reads[3:4]]), "reads.csv, row 5 and "),
        (lambda reads: reads.assign(truth=reads["truth"].mask(reads.index == 125, 0)), "reads.csv, row 127"),
    ],
)
def test_bad_reads_are_named(tmp_path, change, message):
    change(READS).to_csv(tmp_path / "reads.csv", index=False)
    result = run("readers", tmp_path / "reads.csv", f"{LAYOUT} --modality modality")
    assert result.exit_code == 2
    assert message in result.stderr


def test_adjusted_aucs_and_curves_equal_the_python_results():
    flags = "--score marker --covariate age --covariate site --covariate wbc --replicates 50 --seed 3 --json"
    (model,) = content(on_patients("auc", flags))["models"]
    expected = aurocs.adjusted_roc("status", "marker", covariates=["age", "site", "wbc"], **OPTIONS)
    assert model["adjusted"]["auc"] == expected.auc_interval(replicates=50, seed=3).to_dict()
    assert (model["auc"]["value"], model["omitted"]) == (expected.pooled_auc, 14)
    assert {term["term"]: term["value"] for term in model["adjusted"]["coefficients"]} == expected.coefficients

    (model,) = content(on_patients("curve", "--score marker --strata site --strata sex --json"))["models"]
    assert model["table"] == rows_of(aurocs.adjusted_roc("status", "marker", strata=["site", "sex"], **OPTIONS).table())


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("summary", "--score crp --by site"),
        ("compare", "--score crp --score wbc --at crp=20 --at wbc=9"),
        ("curve", "--score marker --covariate age"),
    ],
)
def test_each_writes_a_plot(tmp_path, command, flags):
    assert "Wrote" in on_patients(command, f"{flags} -o {tmp_path}/plot.svg").stdout
    assert "<svg" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("command", "flags", "message"),
    [
        ("summary", "", "--all-scores"),
        ("summary", "--score crp --at wbc=1", "which is not a --score"),
        ("summary", "--score crp --floor 0.01", "--floor has no effect"),
        ("summary", "--score crp --prevalence 0.1", "Give --at or --criterion"),
        ("compare", "--score crp --score wbc --at crp=20", "--at gives 0 for 'wbc'"),
        ("compare", "--score crp --score wbc --at 9 --metric brier", "--at has no effect on the metric 'brier'"),
        ("compare", "--score crp --score wbc --at crp=9 --at wbc=9 --time age --horizon 60", "censoring"),
        ("auc", "--score crp --strata site --covariate age", "exactly one of --strata and --covariate"),
        ("auc", "--score crp --strata site --by sex", "--by has no effect with --strata"),
        ("auc", "--score crp --strata age", "patients.csv, row 44"),
        ("auc", "--score crp --strata site --time age --horizon 60", "censored"),
        ("curve", "--score crp --covariate age --step 0.1", "--step has no effect"),
    ],
)
def test_what_is_not_supported_is_refused(command, flags, message):
    result = on_patients(command, flags)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("flags", ["--model ai", "--model AI", "--model ai --lower ai"])
def test_a_column_cannot_be_both_a_reader_and_the_model(flags):
    done = run("readers", DATA / "reads.csv", f"--label truth --score rating --score ai {flags}")
    assert "is both a reader and the --model. Give only the readers' ratings as --score." in done.stderr
