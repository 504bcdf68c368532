"""What the command line adds to the reading of files."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from tables import LABELS, SCORES, text

from aurocs._cli.app import app

ON_DATA = ["data", "--label", "y", "--score", "p"]


@pytest.fixture(autouse=True)
def _data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = {"y": LABELS, "p": SCORES, "empty": None, "lone": [label or None for label in LABELS]}
    pd.DataFrame(columns | {"day": ["2024-11-15"] * 4 + ["2024-01-15"] * 6}).to_csv(tmp_path / "data", index=False)


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_flag_of_one_value_is_refused_if_given_twice():
    refused = run("confusion", "--tp", "1", "--tp=9", "--fp", "2", "--fn", "3", "--tn", "4")
    assert refused.exit_code == 2
    assert "--tp is given more than once" in refused.stderr
    assert run("curve", *ON_DATA, "--positive", "1", "--positive", "2", "--json", "--json").exit_code == 0


@pytest.mark.parametrize("command", [["auc"], ["auc", "--memory-limit", "1GB"], ["compare"]])
def test_among_several_scores_an_empty_one_is_named(command):
    done = run(*command, *ON_DATA, "--score", "empty", "--omit-missing")
    assert (done.exit_code, "'empty'" in done.stderr) == (2, True)


def test_a_score_that_only_one_class_has_is_named():
    assert (
        "For the score 'lone': There are no negatives"
        in run("auc", *ON_DATA, "--score", "lone", "--omit-missing").stderr
    )


def test_a_period_goes_with_groups():
    (model,) = json.loads(run("auc", *ON_DATA, "--by", "day", "--period", "quarter", "--json").stdout)["models"]
    assert [group["key"] for group in model["segments"]["groups"]] == [{"day": "2024-Q1"}, {"day": "2024-Q4"}]
    assert "Name that column with --by" in run("auc", *ON_DATA, "--period", "month").stderr
    assert "No such option" in run("compare", *ON_DATA, "--period", "month").stderr


def test_working_on_disk_takes_the_same_options(tmp_path, monkeypatch):
    monkeypatch.setattr("aurocs._evaluation.on_disk._MOST_CELLS", 4)
    (tmp_path / "data").write_text(text("y,p,n", "{y}{sex},{p},{n}").replace("0.3,", "<0.3,") + "10,999,5\n")
    flags = (
        "--positive 10 --positive 11 --negative 0 --negative 1 --detection-limits --missing-value 999 --omit-missing"
    )
    arguments = ["auc", *ON_DATA, *flags.split(), "--where", "n>1", "--method", "score", "--json"]
    in_memory, on_disk = (json.loads(run(*arguments, *more).stdout) for more in ([], ["--memory-limit", "1GB"]))
    assert on_disk["warnings"] == in_memory["warnings"] != []
    assert on_disk["models"][0]["auc"] == pytest.approx(in_memory["models"][0]["auc"])


def test_groups_of_instants_do_not_depend_on_the_machines_zone(tmp_path):
    pd.DataFrame({"y": LABELS, "p": SCORES, "t": pd.Timestamp("2024-01-31 23:00Z")}).to_parquet(tmp_path / "data")
    command = [sys.executable, "-m", "aurocs", "auc", *ON_DATA, "--by", "t"]
    done = subprocess.run(command, env=os.environ | {"TZ": "Asia/Tokyo"}, capture_output=True, text=True, check=True)
    assert "2024-01-31 23:00:00+00" in done.stdout
