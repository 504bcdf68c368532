"""Each record of data/files/cases.json is a run of `aurocs auc`, with the AUC that it gives or a word that it says."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from aurocs._cli.app import app

FOLDER = Path(__file__).parents[1] / "data/files"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_file_as_people_have_it(case, monkeypatch):
    monkeypatch.chdir(FOLDER)
    done = CliRunner().invoke(app, ["auc", case["file"], *case["args"], "--json"], catch_exceptions=False)
    if "auc" in case:  # also where the record would allow a refusal
        assert done.exit_code == 0, done.stderr
        assert json.loads(done.stdout)["models"][0]["auc"]["value"] == pytest.approx(case["auc"], abs=1e-12)
    else:
        assert done.exit_code in (0, 2)
        assert case["says"].lower() in done.stderr.replace(case["file"], "").lower()
