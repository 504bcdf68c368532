"""Inputs that once put a wrong number or a folder's name into a document, or left something out in silence."""

import fnmatch
import json
import re
import shutil
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from written import page_text, raw_text, run, word_columns, word_text

import aurocs
from followed import COMPETING, monthly
from oracles import LENIENT

pytestmark = [pytest.mark.filterwarnings(LENIENT), pytest.mark.usefixtures("no_figures")]

FORMATS = ("html", "docx", "xlsx", "json")


@pytest.fixture(params=["command", "python"])
def write(request, tmp_path):
    """Write a result in these formats, by the command or by the Python call that is given beside it."""

    def write(file, flags, call, formats=FORMATS, folder=tmp_path):
        paths = {suffix: folder / f"result.{suffix}" for suffix in formats}
        if request.param == "command":
            done = run(flags, file, *(word for path in paths.values() for word in ("-o", path)))
            assert done.exit_code == 0, done.output
        else:
            result = call(aurocs.read(file))
            for path in paths.values():
                result.save(path)
        return paths

    return write


def table_with(path, heading):
    return next(table for table in word_columns(path) if heading in table)


def test_a_published_model_has_its_authors_figures_under_censoring(shared, write):
    outcome = aurocs.Censored("ryear", "rfs", horizon=5)
    path = write(
        shared / "real/gbsg.csv",
        "report --label rfs --time ryear --horizon 5 --score risk5 --probability risk5 --for clinical --skip curves",
        lambda data: aurocs.report(
            outcome, "risk5", data=data, probabilities="risk5", audience="clinical", skip="curves"
        ),
    )["docx"]
    measures, bins, benefit = (table_with(path, name) for name in ("Measure", "Mean predicted", "Treat all"))
    assert (measures["Measure"][0], measures["risk5"][0][:7]) == ("Observed over expected (ideally 1)", "1.017 (")
    assert "observed over expected 1.017 " in word_text(path)
    assert "86" in bins["Participants"]
    assert sum(map(int, bins["Participants"])) == 686
    assert benefit["risk5"][benefit["Risk threshold"].index("40%")].startswith("0.189 ")


def test_net_benefit_is_claimed_only_where_the_data_support_it(shared, write):
    options = {"positive": "Yes", "probabilities": "risk_base", "prevalence": 0.05, "audience": "clinical"}
    page = write(
        shared / "real/pima.csv",
        "report --label diabetes --positive Yes --score risk_base --probability risk_base --prevalence 0.05 "
        "--for clinical --skip curves",
        lambda data: aurocs.report("diabetes", "risk_base", data=data, skip="curves", **options),
    )["html"]
    text = page_text(page.read_text("utf-8"))
    # These risks suit the sample's 33%, so at 5% acting on them does harm, but for one woman's share at 96% to 98%.
    assert "risk_base is not shown to have more net benefit than treating all or none, at any risk threshold" in text
    assert "clearly more net benefit" not in text


def test_every_range_of_net_benefit_that_the_data_support_is_listed(shared, write):
    options = {"positive": "Yes", "probabilities": "risk_base", "audience": "clinical", "skip": "curves"}
    path = write(
        shared / "real/pima.csv",
        "report --label diabetes --positive Yes --score risk_base --probability risk_base --for clinical --skip curves",
        lambda data: aurocs.report("diabetes", "risk_base", data=data, **options),
    )["docx"]
    finding = " ".join(line for line in word_text(path).splitlines() if re.search("clearly (more net|beats)", line))
    ranges = [(int(first), int(last or first)) for first, last in re.findall(r"(\d+)%(?: to (\d+)%)?", finding)]
    listed = {percent for first, last in ranges for percent in range(first, last + 1)}
    curve = aurocs.roc("diabetes", "risk_base", data=aurocs.read(shared / "real/pima.csv"), positive="Yes")
    table = curve.net_benefit(thresholds=np.arange(1, 100) / 100).to_pandas().set_axis(range(1, 100))
    assert listed <= set(table.index[(table.low > 0) & (table.model > table.treat_all)])
    assert listed >= set(table.index[table.low > table.treat_all.clip(0) + 0.005]) >= {30, 40}


def test_no_score_is_guessed_to_be_a_probability(faults, write):
    paths = write(
        faults / "d.csv",
        "report --label y --score p --replicates 20",
        lambda data: aurocs.report("y", "p", data=data, replicates=20),
    )
    (model,) = json.loads(paths["json"].read_text())["models"]
    assert (model["calibration"], model["net_benefit"]) == (None, None)
    assert "calibrat" not in page_text(paths["html"].read_text("utf-8")).lower()


def test_only_the_terminal_says_how_to_name_a_probability(faults, tmp_path):
    done = run("report --label y --score p --skip curves", faults / "d.csv", "-o", tmp_path / "a.html")
    assert "name each score that is a probability with --probability" in done.stdout
    assert "--probability" not in raw_text(tmp_path / "a.html")


def test_a_pd_column_gets_the_checks_of_a_probability(tmp_path, write):
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 9, 4000)
    frame = pd.DataFrame({"bad": rng.random(4000) < risk, "points": (1000 * risk).round(), "pd_new": risk})
    frame["pd_old"] = (0.07 + 0.3 * frame.points / 1000).round(4)
    frame.to_csv(tmp_path / "book.csv", index=False)
    options = {"pd": {"points": "pd_old"}, "probabilities": "pd_new", "audience": "credit", "skip": "curves"}
    path = write(
        tmp_path / "book.csv",
        "report --label bad --score points --pd points=pd_old --score pd_new --probability pd_new --for credit "
        "--skip curves",
        lambda data: aurocs.report("bad", ["points", "pd_new"], data=data, **options),
        ["json"],
    )["json"]
    content = json.loads(path.read_text())
    for model, column in zip(content["models"], ["pd_old", "pd_new"], strict=True):
        slope = aurocs.roc("bad", column, data=frame).calibration().slope
        assert (model["calibration"]["of"], model["calibration"]["slope"]["value"]) == (column, pytest.approx(slope))
    findings = " ".join(content["findings"])
    assert "pd_old is miscalibrated: its PDs are too close together" in findings
    assert "pd_new is miscalibrated" not in findings


def test_a_back_test_that_weights_rule_out_is_explained(faults, write):
    paths = write(
        faults / "d.csv",
        "report --label y --score p --probability p --weight w --for credit --skip curves",
        lambda data: aurocs.report(
            "y", "p", data=data, probabilities="p", weights="w", audience="credit", skip="curves"
        ),
    )
    for path in paths.values():
        assert "p is not back-tested by grade" in raw_text(path)
        assert "the rows are weighted" in raw_text(path)


@pytest.mark.parametrize("baseline", ["earlier.csv", "earlier.npz"])
def test_no_document_holds_a_folders_name(faults, tmp_path, write, baseline):
    folder = tmp_path / "someones_home"
    folder.mkdir()
    rows = pd.read_csv(faults / "d.csv")[["y", "p"]].assign(town="Besançon")
    rows[::2].to_csv(folder / "book.csv", index=False, encoding="cp1252")  # its warning names the file
    rows[1::2].to_csv(folder / "earlier.csv", index=False, encoding="cp1252")
    aurocs.roc("y", "p", data=rows[1::2]).save(folder / "earlier.npz")
    (folder / "notes.txt").write_text("Ours.")
    shutil.copy(faults / "limits.toml", folder)
    files = {"baseline": folder / baseline, "notes": folder / "notes.txt", "limits": folder / "limits.toml"}
    flags = " ".join(f"--{name} '{path}'" for name, path in files.items())
    if baseline.endswith(".csv"):
        files["baseline"] = aurocs.read(folder / baseline)
    paths = write(
        folder / "book.csv",
        f"report --label y --score p --by town --for credit --skip curves {flags}",
        lambda data: aurocs.report("y", "p", data=data, by="town", audience="credit", skip="curves", **files),
        folder=folder,
    )
    assert any("book.csv" in warning for warning in json.loads(paths["json"].read_text())["warnings"])
    for path in paths.values():
        text = raw_text(path)
        assert [name for name in ("book.csv", baseline, "notes.txt", "limits.toml") if name not in text] == []
        assert [part for part in (folder.name, tmp_path.name) if part in text] == []


def test_files_of_one_name_are_not_told_apart_by_their_folders(faults, tmp_path):
    files = [tmp_path / owner / "book.csv" for owner in ("alice", "bob")]
    for start, file in enumerate(files):
        file.parent.mkdir()
        pd.read_csv(faults / "d.csv")[start::2].to_csv(file, index=False)
    page = aurocs.report("y", "p", data=aurocs.read(files), skip="curves").to_html()
    assert "book.csv (1) and book.csv (2)" in page
    assert not re.search("alice|bob", page)


@pytest.mark.parametrize("command", ["report", "summary"])
def test_a_character_that_xml_forbids_breaks_no_document(faults, tmp_path, write, command):
    name = "a\uffffb"
    pd.read_csv(faults / "d.csv").rename(columns={"a": name}).to_csv(tmp_path / "odd.csv", index=False)
    paths = write(
        tmp_path / "odd.csv",
        f"{command} --label y --score {name}",
        lambda data: getattr(aurocs, command)("y", name, data=data),
    )
    for suffix in ("docx", "xlsx"):
        with ZipFile(paths[suffix]) as archive:
            for member in fnmatch.filter(archive.namelist(), "*.xml"):
                ElementTree.fromstring(archive.read(member))
    # That is how a workbook stores the character, and Excel turns it back.
    assert any("a_xFFFF_b" in row for sheet in openpyxl.load_workbook(paths["xlsx"]) for row in sheet.values)
    assert [r"a\uffffb"] in [cells for table in word_columns(paths["docx"]) for cells in table.values()]


def test_a_screen_keeps_a_row_for_an_empty_column(faults, write):
    paths = write(
        faults / "empty_column.csv",
        "summary --label y --all-scores",
        lambda data: aurocs.summary("y", data=data, all_scores=True),
    )
    rows = json.loads(paths["json"].read_text())["rows"]
    assert [(row["score"], row["auc"] is None) for row in rows] == [("p", False), ("empty", True)]
    assert "empty" in rows[1]["reason"]
    assert table_with(paths["docx"], "Marker")["AUC (95% CI)"][1] == rows[1]["reason"]


def test_a_screen_with_a_cut_off_shows_its_text_columns(loans_file):
    done = run("summary --label status --positive bad --all-scores --at int_rate=13", loans_file)
    assert re.search(r"^grade +517 +9,340 .*text, with no order", done.stdout, re.M)


def test_a_score_with_no_case_by_the_horizon_keeps_its_row_in_the_document(faults, write):
    outcome = aurocs.Censored("t", "st", horizon=6, competing="repaid")
    path = write(
        faults / "d.csv",
        "summary --label st --positive default --competing repaid --time t --horizon 6 --score a --score gap "
        "--omit-missing",
        lambda data: aurocs.summary(outcome, ["a", "gap"], data=data, positive="default", missing="omit"),
    )["docx"]
    table = table_with(path, "Marker")
    assert (table["Marker"], table["AUC (95% CI)"][1], table["p"][1]) == (["a", "gap"], "no positives", "–")


def test_weights_that_are_all_0_are_refused_in_one_line(faults):
    done = run("summary --label y --score a --by g --weight z", faults / "d.csv")
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert "zero weights" in done.stderr


def test_a_summary_and_a_clinical_report_show_a_test_alike(faults, write, tmp_path):
    (tmp_path / "report").mkdir()
    flags, file = "--label y --score a --at 0.5", faults / "d.csv"
    table = write(file, f"summary {flags}", lambda data: aurocs.summary("y", "a", data=data, thresholds=0.5))["docx"]
    report = write(
        file,
        f"report {flags} --for clinical --skip curves",
        lambda data: aurocs.report("y", "a", data=data, threshold=0.5, audience="clinical", skip="curves"),
        folder=tmp_path / "report",
    )["docx"]
    summary, accuracy = table_with(table, "Marker"), table_with(report, "Sensitivity")
    for rate in ("Sensitivity", "Specificity", "PPV", "NPV", "LR+", "LR−"):
        assert summary[f"{rate} (95% CI)"] == accuracy[rate]
    assert "%" in accuracy["Sensitivity"][0]
    assert (summary["Cut-off"], accuracy["Test-positive when"]) == ([">= 0.5"], ["a >= 0.5"])
    ranking = table_with(report, "AUC")
    assert f"{summary['Cases'][0]} cases, {summary['Controls'][0]} controls" in word_text(report)
    assert summary["AUC (95% CI)"] == [f"{ranking['AUC'][0]} ({ranking['95% CI'][0]})"]


def test_the_past_is_held_against_as_many_cases_as_the_report_has(tmp_path):
    now, past = (pd.DataFrame(monthly(rows, seed=rows)._asdict()) for rows in (300, 400))
    outcome = aurocs.Censored("times", "status", horizon=3, competing=COMPETING, controls="event_free")
    aurocs.report(outcome, "scores", data=now, baseline=past).save(tmp_path / "report.docx")
    (table,) = (each for each in word_columns(tmp_path / "report.docx") if "Baseline" in each)
    assert [table[heading][0] for heading in ("Measure", "Baseline", "Current")] == ["Cases", "400", "300"]


@pytest.mark.parametrize(("cut", "shown"), [(False, "0.00333"), (True, "(0.0, 0.005]")])
def test_a_grade_has_one_short_name_in_the_findings_and_the_table(tmp_path, cut, shown):
    risks = np.repeat([1 / 300, 1 / 30], 200)
    rating = pd.Series(pd.cut(risks, [0, 0.005, 1]) if cut else risks)
    report = aurocs.report(np.arange(400) % 4 == 0, {"rating": rating}, pd=risks, audience="credit")
    report.save(tmp_path / "report.docx")
    (table,) = (each for each in word_columns(tmp_path / "report.docx") if "Jeffreys p" in each)
    assert table["Grade"][0] == shown
    assert f"grades: {shown} (p < 0.001)" in word_text(tmp_path / "report.docx")
