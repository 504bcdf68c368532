"""A field's sections and words, and what lets the author finish the document."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit
from written import page_text

import aurocs
from aurocs._cli.app import app
from manual import ROOT
from oracles import LENIENT, binormal

pytestmark = [pytest.mark.filterwarnings(LENIENT), pytest.mark.usefixtures("no_figures")]


@pytest.fixture(scope="module")
def data():
    labels, scores = binormal(900)
    rows = np.arange(900)
    return pd.DataFrame(
        {
            "y": labels,
            "risk": expit(scores - 1.3),
            "marker": scores.round(1),
            "sex": 1 + rows % 2,
            "year": 2020 + rows % 3,
        }
    )


def report(data, scores="risk", **options):
    return aurocs.report("y", scores, data=data, replicates=20, **options)


def text_of(report):
    return page_text(report.to_html())


def headings(report):
    return re.findall("<h2>(.*)</h2>", report.to_html())


def command(data, folder, *arguments):
    data.to_csv(folder / "data.csv", index=False)
    options = ["--label", "y", "--score", "risk", "--replicates", "20"]
    return CliRunner().invoke(app, ["report", str(folder / "data.csv"), *options, *map(str, arguments)])


def test_a_validation_has_a_validators_sections_and_words(data):
    options = {"probabilities": "risk", "threshold": 0.3, "baseline": aurocs.roc("y", "risk", data=data)}
    made = report(data, audience="credit", by="sex", **options)
    wanted = [
        "Findings",
        "Summary",
        "Data",
        "Discrimination",
        "Calibration by grade",
        "Stability",
        "Segments",
        "Cut-off",
    ]
    assert [heading for heading in headings(made) if heading in wanted] == wanted
    assert not re.search("(?i)positives|negatives|prevalence|threshold", text_of(made).partition("To reproduce")[0])


def test_a_clinical_report_has_the_tables_of_a_diagnostic_study(data):
    made = report(data, audience="clinical", probabilities="risk", threshold=0.3)
    wanted = ["Findings", "Participants", "Accuracy at the cut-off", "Calibration", "Net benefit", "Methods"]
    assert [heading for heading in headings(made) if heading in wanted] == wanted
    point = aurocs.roc("y", "risk", data=data).at(0.3)
    limits = point.interval("tpr")
    assert f"risk >= 0.3 {point.tp} {point.fn} {point.fp} {point.tn}" in text_of(made)
    assert f"{point.tpr:.1%} ({100 * limits.low:.1f} to {100 * limits.high:.1f})" in text_of(made)
    assert "optimistic" not in text_of(made)
    assert "optimistic" in " ".join(report(data, audience="clinical", criterion="youden").findings)


def test_only_cut_offs_that_were_given_are_compared(data):
    scores, thresholds = ["risk", "sex", "marker"], {"risk": 0.3, "marker": 1}
    found = report(data, scores, audience="clinical", threshold=thresholds).to_dict()["paired_accuracy"]
    wanted = aurocs.compare_decisions("y", list(thresholds), data=data, thresholds=thresholds)
    assert found == [
        {"rate": rate, "first_rule": "risk >= 0.3", "second_rule": "marker >= 1", **wanted.difference(rate).to_dict()}
        for rate in ("tpr", "tnr")
    ]
    assert report(data, scores, audience="clinical", threshold={"risk": 0.3}).to_dict()["paired_accuracy"] is None


@pytest.mark.parametrize("audience", [None, "credit", "clinical"])
def test_each_source_that_the_methods_cite_is_listed(data, audience):
    options = {"probabilities": "risk", "baseline": aurocs.roc("y", "risk", data=data), "prevalence": 0.1}
    content = report(data, ["risk", "marker", "sex"], audience=audience, **options).to_dict()
    cited = set(re.findall(r"\b(?:19|20)\d\d\b", " ".join(content["methods"])))
    assert cited == {re.search(r"\((\d{4})\)", reference)[1] for reference in content["references"]}


def test_a_skipped_section_takes_its_findings_methods_and_numbers_with_it(data):
    made = report(data, audience="clinical", probabilities="risk", skip=["Net benefit", "cut-off", "curves"])
    assert not re.search("(?i)net benefit|sensitivity is|bootstrap|Youden", text_of(made).partition("To reproduce")[0])
    model = made.to_dict()["models"][0]
    assert (model["net_benefit"], model["threshold"], model["band"]) == (None, None, None)
    assert headings(report(data, skip=["findings", "calibration", "methods"]))[:2] == ["Discrimination", "Data"]


def test_names_reach_the_text_and_the_tables(data):
    names = {"risk": "Our model", "y": "Biopsy", "y:1": "Cancer", 0: "Benign", "sex": "Sex", "sex:1": "Men", 2: "Women"}
    made = report(data, by="sex", names=names, threshold={"risk": 0.3}, probabilities="risk")
    text = text_of(made)
    assert any(finding.startswith("Flagging Our model >= 0.3 ") for finding in made.findings)
    assert "Positives Biopsy = Cancer Negatives Biopsy = Benign" in text
    assert re.search(r"Sex Cancer Benign Prevalence .* Men \d+ .* Women \d+ ", text)
    assert made.to_dict()["models"][0]["auc"]["value"] == aurocs.roc_auc("y", "risk", data=data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"audience": "legal"}, "Use one of 'credit', 'clinical'"),
        ({"skip": "gain"}, "skip is 'gain'. Use one of"),
        ({"audience": "clinical", "skip": "gains"}, "skip is 'gains'"),
        ({"names": {"rsk": "x"}}, "Did you mean 'risk'"),
        ({"names": {1: "Men"}, "by": "sex"}, "Name one of 'y:1', 'sex:1'"),
        ({"names": {"risk": "marker"}}, "two scores 'marker'"),
        ({"names": {2020: "2021"}, "by": "year"}, "two groups '2021'"),
        ({"names": {"risk": " "}}, "Give some text"),
        ({"probabilities": "age"}, "probabilities names 'age'"),
        ({"probabilities": "marker"}, "marker: Calibration needs"),
        ({"notes": 5}, "notes is 5"),
    ],
)
def test_a_mistaken_option_is_named(data, options, message):
    with pytest.raises(aurocs.InputError, match=message):
        report(data, ["risk", "marker"], **options)


def test_notes_follow_the_findings(data, tmp_path):
    (tmp_path / "notes.txt").write_bytes("\ufeffFirst\r\nline é.\r\n \r\nLimits:\n- one\n  more\n- <two>\n".encode())
    assert command(data, tmp_path, "--notes", tmp_path / "notes.txt", "-o", tmp_path / "a.html").exit_code == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert re.findall("<h2>(.*)</h2>", page)[:2] == ["Findings", "Notes"]
    assert re.search(r"<p>First line é.</p>\s*<p>Limits:</p>.*<li>one more</li>\s*<li>&lt;two&gt;</li>", page, re.S)
    (tmp_path / "notes.txt").write_bytes("é".encode("cp1252"))
    assert "not UTF-8" in command(data, tmp_path, "--notes", tmp_path / "notes.txt", "--json").stderr


def test_the_command_spells_a_mistaken_option_as_its_flag(data, tmp_path):
    assert "--for is 'legal'" in command(data, tmp_path, "--for", "legal", "--json").stderr
    assert "--rename names 'age'" in command(data, tmp_path, "--rename", "age=Age", "--json").stderr


def test_the_document_says_which_rows_and_labels_it_used(data, tmp_path):
    data = data.assign(y=np.where(data.y == 1, np.where(data.sex == 1, "late", "lost"), "paid"))
    data.loc[[1, 2, 4], "risk"] = np.nan
    labels = ["--positive", "late", "--positive", "lost", "--negative", "paid", "--omit-missing"]
    choices = ["--where", "year>2020", "--cost-fn", 8, "--cost-fp", 1, "--for", "clinical"]
    assert command(data, tmp_path, *labels, *choices, "-o", tmp_path / "a.html").exit_code == 0
    text = page_text((tmp_path / "a.html").read_text("utf-8"))
    assert "Cases y = late or lost Controls y = paid Rows data.csv, where year > 2020" in text
    assert "risk is empty for 3" in text
    assert "8 for a case that is test-negative, and 1 for a control that is test-positive" in text
    assert "Rows in the data 900 Left out by the filters 300 Left out for a missing value 3 Rows analysed 597" in text
    content = json.loads(command(data, tmp_path, *labels, *choices, "--json").stdout)["data"]
    assert (content["positive"], content["missing"]) == (["late", "lost"], [{"column": "risk", "cases": 3}])


def test_a_baseline_is_tested_for_each_score_that_it_has(data, tmp_path):
    data.drop(columns="marker").to_csv(tmp_path / "old.csv", index=False)
    options = ["--score", "marker", "--score", "sex", "--baseline", tmp_path / "old.csv", "--json"]
    content = json.loads(command(data, tmp_path, *options).stdout)
    assert [model["baseline"] is not None for model in content["models"]] == [True, False, True]
    assert any("'marker' is not tested against it" in warning for warning in content["warnings"])


@pytest.mark.parametrize("audience", [None, "credit", "clinical"])
def test_a_censored_outcome_is_counted_and_its_method_is_named(audience):
    rows = pd.read_csv(ROOT / "examples/data/follow_up.csv")[:800]
    outcome = aurocs.Censored("months", "status", horizon=12, competing="repaid")
    options = {"data": rows, "positive": "default"}
    baseline = aurocs.roc(outcome, "pd_new", **options)
    made = aurocs.report(
        outcome, ["pd_new", "pd_old"], **options, audience=audience, probabilities="pd_new", by=rows.index % 2,
        baseline=baseline, replicates=20,
    )  # fmt: skip
    censored = ((rows.status == "open") & (rows.months < 12)).sum()
    assert f"{censored} censored before the horizon 12" in text_of(made)
    assert "status = default by months = 12" in text_of(made)
    assert made.to_dict()["models"][0]["auc"] == baseline.auc_interval().to_dict()
    methods = " ".join(made.to_dict()["methods"])
    assert "Blanche" in methods
    assert "DeLong" not in methods
