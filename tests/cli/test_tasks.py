"""Many classes and many labels, from files to documents."""

import json
import shlex
import shutil
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import average_precision_score, roc_auc_score

import aurocs
from aurocs._cli.app import app

SOURCE = Path(__file__).parents[2] / "examples/data/wines.csv"
WINES = pd.read_csv(SOURCE)
OLD, NEW = (WINES.filter(like=model).to_numpy() for model in ("old", "new"))
FLAGS = pd.get_dummies(WINES["cultivar"]).to_numpy()
TASK = "wines.csv --task multiclass --label cultivar"
BOTH = f"{TASK} --score old_* --score new_*"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    shutil.copy(SOURCE, tmp_path)
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


def printed_json(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def macro_aucs(line):
    return [model["auc"]["macro"]["value"] for model in printed_json(f"auc {line}")["models"]]


@pytest.mark.parametrize(
    ("command", "function"),
    [("auc", aurocs.discrimination), ("curve", aurocs.curves), ("compare", aurocs.compare), ("report", aurocs.report)],
)
def test_flags_a_saved_job_and_python_agree(command, function):
    by_flags = printed_json(f"{command} {BOTH} --save-job job.toml")
    function("cultivar", ["old_*", "new_*"], task="multiclass", data=aurocs.read("wines.csv")).save("python.json")
    in_python = json.loads(Path("python.json").read_text())
    assert printed_json("run job.toml") == by_flags
    assert in_python | {"provenance": None} == by_flags | {"provenance": None}


def test_the_numbers_are_scikit_learns():
    [_, new] = printed_json(f"report {BOTH}")["models"]
    for metric, score in (("auc", roc_auc_score), ("average_precision", average_precision_score)):
        for average in ("macro", "weighted", "micro"):
            assert new[metric][average]["value"] == pytest.approx(score(FLAGS, NEW, average=average))
        assert [row[metric] for row in new[metric]["by_class"]] == pytest.approx(score(FLAGS, NEW, average=None))


def test_each_format_is_written_and_keeps_a_class_name_as_text():
    result = run(f"report {BOTH} --rename 'A=<b>=1' --rename new_*=Forest -o r.html -o r.docx -o r.xlsx")
    assert "Forest ranks better than old_*: macro AUC difference 0.122" in result.stdout
    page = Path("r.html").read_text()
    assert "&lt;b&gt;=1" in page
    assert "<b>=1" not in page
    assert "<b>=1" in [row.cells[0].text for table in docx.Document("r.docx").tables for row in table.rows]
    sheets = pd.read_excel("r.xlsx", sheet_name=None, header=None).values()
    assert any(sheet.isin(["<b>=1"]).any().any() for sheet in sheets)


def test_a_curves_table_has_each_model_and_class():
    assert run(f"curve {BOTH} --kind auc -o aucs.svg -o table.csv").exit_code == 0
    table = pd.read_csv("table.csv").query("score == 'new_*' and `class` == 'B'")
    assert np.trapezoid(table["tpr"], table["fpr"]) == pytest.approx(roc_auc_score(FLAGS[:, 1], NEW[:, 1]))


def test_gates_go_by_the_mean():
    result = run(f"auc {BOTH} --average micro --fail-under 0.788")
    assert (result.exit_code, result.stderr) == (1, "Failed: The micro AUC of old_* is 0.7873, under 0.788.\n")
    assert run(f"auc {BOTH} --fail-under 0.788").exit_code == 0
    assert run(f"auc {BOTH} --metric eer --fail-over 0.2").exit_code == 1
    assert run(f"compare {TASK} --score new_* --baseline old_* --fail-if-worse").exit_code == 0
    assert run(f"compare {TASK} --score old_* --baseline new_* --fail-if-worse").exit_code == 1


@pytest.mark.parametrize("name", ["v.parquet", "v.csv", "v.jsonl", "v.npz"])
def test_a_column_of_vectors(name):
    table = pd.DataFrame({"y": FLAGS.argmax(axis=1), "p": NEW.tolist(), "tags": FLAGS.astype(int).tolist()})
    table.to_parquet("v.parquet")
    table.to_csv("v.csv", index=False)
    table.to_json("v.jsonl", orient="records", lines=True)
    np.savez("v.npz", y=table["y"], p=NEW, tags=FLAGS.astype(int))
    expected = pytest.approx([roc_auc_score(FLAGS, NEW)])
    assert macro_aucs(f"{name} --task multiclass --label y --score p") == expected
    assert macro_aucs(f"{name} --task multilabel --label tags --score p") == expected


def test_columns_that_are_listed_with_commas():
    WINES.rename(columns=lambda name: name.removeprefix("new_")).to_csv("listed.csv", index=False)
    line = "listed.csv --task multiclass --label cultivar --score C,A,B --score old_*"
    assert macro_aucs(line) == pytest.approx([roc_auc_score(FLAGS, NEW), roc_auc_score(FLAGS, OLD)])


def test_vectors_with_gaps_or_of_two_lengths():
    rows = ["y,p", 'b,"[0.9, 0.1]"', "a,", 'a,"[0.2, 0.8]"', 'b,"[null, 1]"']
    Path("v.csv").write_text("\n".join(rows))
    line = "auc v.csv --task multiclass --label y --score p --class b --class a"
    assert "missing in 2 of 4 rows" in run(line).stderr
    [model] = printed_json(f"{line} --omit-missing")["models"]
    assert (model["omitted"], model["classes"], model["auc"]["macro"]["value"]) == (2, ["b", "a"], 1)
    Path("v.csv").write_text("\n".join([*rows, 'a,"[1, 2, 3]"']))
    assert "row 6, column 'p': the vector has 3 values" in run(line).stderr


def test_labels_and_scores_pair_off_by_what_the_star_stands_for():
    labels = pd.DataFrame(np.where(FLAGS, "Yes", "no"), columns=["y_A", "y_B", "y_C"])
    labels.loc[:9, "y_B"] = "Unsure"
    table = labels.assign(p_C=NEW[:, 2], p_b=NEW[:, 1], p_A=NEW[:, 0], p_weight=1)
    table.join(WINES.filter(like="old").add_prefix("p_")).to_csv("tags.csv", index=False)
    line = "tags.csv --task multilabel --label y_* --score p_* --score p_old_* --positive yes --weight p_weight"
    expected = [
        np.mean([roc_auc_score(FLAGS[rows:, at], own[rows:, at]) for at, rows in enumerate([0, 10, 0])])
        for own in (NEW, OLD)
    ]
    assert macro_aucs(f"{line} --ignore unsure") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"auc {BOTH} --by cultivar", "--by has no effect with --task multiclass"),
        (f"auc {BOTH} --memory-limit 1GB", "--memory-limit has no effect"),
        (f"auc {BOTH} --lower old_*", "--lower has no effect"),
        (f"auc {BOTH} --time old_A --horizon 1", "--horizon has no effect"),
        (f"compare {BOTH} --time old_A --horizon 1", "does not allow for censoring"),
        (f"compare {BOTH} --at 0.5", "--task has no effect"),
        (f"compare {TASK} --score old_*", "two or more models"),
        (f"curve {BOTH} --prevalence 0.1", "--prevalence has no effect"),
        (f"curve {BOTH} --band -o c.png", "--band has no effect"),
        (f"report {BOTH} --json --for credit", "--for has no effect"),
        (f"report {BOTH} --json --max-fpr 0.1", "--max-fpr has no effect"),
        (f"report {BOTH} --json --rename D=x", "the models and classes are"),
        (f"auc {TASK} --score p_*", "No column fits the pattern 'p_*'"),
        ("auc wines.csv --task multiclass --label old_* --score new_*", "as a label with --task multilabel"),
        (f"auc {TASK} --score *_*", "more than one *"),
        (f"auc {TASK} --score old_A", "give a pattern"),
        (f"auc {TASK} --score *_A", "Name each column's class with --class"),
        ("auc wines.csv --label cultivar --score old_*", "for many classes or labels, with --task"),
        ("auc wines.csv --label cultivar --score old_A --average macro", "--average has no effect without --task"),
    ],
)
def test_what_does_not_apply_is_refused(line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_report_from_arrays_shows_a_class_that_goes_against_the_mean():
    mixed = np.column_stack([NEW[:, 0] - 0.3 * FLAGS[:, 0], FLAGS[:, 1:]])
    report = aurocs.report(WINES["cultivar"], {"new": NEW, "mixed": mixed}, task="multiclass", skip="curves")
    assert report.comparison.values["mixed"] > report.comparison.values["new"]
    assert "new is ahead of mixed on the class A, though its mean is lower" in report.findings[0]
    assert report.to_metrics()["new/macro_auc"] == pytest.approx(roc_auc_score(FLAGS, NEW))
