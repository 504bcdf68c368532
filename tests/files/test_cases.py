"""Each record of a cases.json is a run of `aurocs auc`, with the AUC that it gives or a word that it says."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from aurocs._cli.app import app

FOLDERS = [Path(__file__).parents[1] / "data" / name for name in ("files", "more-files")]
CASES = [
    pytest.param(folder, case, id=case["id"])
    for folder in FOLDERS
    for case in json.loads((folder / "cases.json").read_text(encoding="utf-8"))
]
# Of the records that allow a refusal, those that get one, with any flags that then give the AUC.
REFUSED = {
    "error-elsewhere": ["--sheet", "Sheet"],
    "far-cell": ["--sheet", "Sheet"],
    "sas-month-as-shown": None,
    "xpt-members": None,
    "spss-weight-on": ["--count", "n"],
    "merged-header": None,
    "merged-cells": None,
    "markup-named-xls": None,
}


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_a_file_as_people_have_it(folder, case, monkeypatch):
    def run(*flags):
        return CliRunner().invoke(app, ["auc", case["file"], *case["args"], *flags, "--json"], catch_exceptions=False)

    monkeypatch.chdir(folder)
    done = run()
    said = done.stderr.replace(case["file"], "").lower()
    if "auc" not in case:
        assert done.exit_code in (0, 2)
        assert case["says"].lower() in said
        return
    if case["id"] in REFUSED:
        assert done.exit_code == 2
        assert case["or_says"].lower() in said
        if REFUSED[case["id"]] is None:
            return
        done = run(*REFUSED[case["id"]])
    assert done.exit_code == 0, done.stderr
    assert json.loads(done.stdout)["models"][0]["auc"]["value"] == pytest.approx(case["auc"], abs=1e-12)
