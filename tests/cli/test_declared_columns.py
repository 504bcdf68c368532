"""What a file declares of its columns reaches the commands' results."""

import json

import pytest
from click.testing import CliRunner

from aurocs._cli.app import app


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)


def test_codes_with_value_labels_are_categories_in_a_model(faults):
    done = run("auc", faults / "site.sav", "--label", "y", "--score", "m", "--covariate", "site")
    assert json.loads(done.stdout)["models"][0]["adjusted"]["auc"]["value"] == pytest.approx(0.4886, abs=5e-5)


def test_a_screen_keeps_a_row_for_an_empty_column(faults):
    rows = json.loads(run("summary", faults / "empty_column.csv", "--label", "y", "--all-scores").stdout)["rows"]
    assert [(row["score"], row["reason"]) for row in rows] == [("p", ""), ("empty", "empty")]


def test_an_output_that_names_no_home_is_refused(faults):
    done = run("curve", faults / "d.csv", "--label", "y", "--score", "a", "-o", "~out.csv")
    assert (done.exit_code, "home folder" in done.stderr) == (2, True)
