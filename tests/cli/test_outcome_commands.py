"""Censored and ordered outcomes from files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import aurocs
from aurocs import Censored, InputError, credit
from aurocs._cli.app import app

FILE = Path(__file__).parents[2] / "examples/data/follow_up.csv"
LOANS = pd.read_csv(FILE)
DEFAULTS = LOANS[LOANS["status"] == "default"]
TIMED = [FILE, "--time", "months", "--label", "status", "--positive", "default", "--competing", "repaid"]
LOSSES = [FILE, "--where", "status=default", "--label", "lgd", "--score", "lgd_estimate"]
OUTCOME = Censored("months", "status", horizon=12, competing="repaid")
CURVE = aurocs.roc(OUTCOME, "pd_new", data=LOANS, positive="default")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def as_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("command", [["auc"], ["curve"], ["threshold"], ["compare", "--score", "pd_old"]])
def test_each_command_says_how_many_rows_are_in_each_state(command):
    arguments = [command[0], *TIMED, "--horizon", 12, "--score", "pd_new", *command[1:]]
    assert as_json(*arguments)["models"][0]["follow_up"] == CURVE.follow_up
    ended = LOANS[LOANS["months"] <= 12]["status"].value_counts()
    left = np.count_nonzero((LOANS["months"] < 12) & (LOANS["status"] == "open"))
    controls = f"{3000 - ended['default'] - left:,} controls ({ended['repaid']} with a competing event)"
    assert f"{ended['default']} cases, {controls}, {left} censored before the horizon 12" in run(*arguments).stdout


def test_groups_are_counted_as_well_as_weighted(tmp_path):
    LOANS.assign(half=LOANS.index % 2).to_csv(tmp_path / "halves.csv", index=False)
    arguments = ["auc", tmp_path / "halves.csv", *TIMED[1:], "--horizon", 12, "--score", "pd_new", "--by", "half"]
    (model,) = as_json(*arguments)["models"]
    assert model["auc"] == CURVE.auc_interval().to_dict()
    assert sum(group["follow_up"]["cases"] for group in model["segments"]["groups"]) == CURVE.follow_up["cases"]
    assert "half Cases Controls Competing Censored" in " ".join(run(*arguments).stdout.split())


def test_a_file_gives_the_curve_of_its_rows():
    options = {"label": "status", "score": "pd_new", "time": "months", "horizon": 12, "positive": "Default"}
    assert aurocs.roc_from_file(FILE, competing="REPAID", **options) == CURVE
    as_censored = aurocs.roc_from_file(FILE, negative=["open", "repaid"], **options)
    assert as_censored.follow_up["competing"] == 0
    with pytest.raises(InputError, match="the rest with negative="):
        aurocs.roc_from_file(FILE, **options)


def as_one(model):
    return {"name": model["name"], "direction": model["direction"], **model["concordance"]}


def test_concordances_and_their_difference():
    found = as_json("concordance", *TIMED, "--horizon", 12, "--score", "pd_new", "--score", "pd_old", "--method", "uno")
    options = {"data": LOANS, "positive": "default", "method": "uno"}
    assert as_one(found["models"][0]) == aurocs.concordance(OUTCOME, "pd_new", **options).to_dict()
    comparison = aurocs.compare(OUTCOME, ["pd_new", "pd_old"], metric="concordance", **options)
    assert found["comparison"]["differences"] == comparison.to_dict()["differences"]


def test_an_outcome_may_be_numbers_grades_or_two_classes(tmp_path):
    wanted = aurocs.concordance("lgd", "lgd_estimate", data=DEFAULTS)
    assert as_one(as_json("concordance", *LOSSES)["models"][0]) == wanted.to_dict()
    stages = np.digitize(DEFAULTS["lgd"], [0.3, 0.7])
    path = tmp_path / "stages.csv"
    DEFAULTS.assign(stage=np.array(["low", "Mid", "high"])[stages], worst=np.where(stages == 2, "y", "n")).to_csv(path)
    for flags, outcomes in (
        (["stage", "--outcome-order", "low,mid,high"], stages),
        (["worst", "--positive", "y"], stages == 2),
    ):
        (model,) = as_json("concordance", path, "--score", "lgd_estimate", "--label", *flags)["models"]
        assert as_one(model) == aurocs.concordance(outcomes, DEFAULTS["lgd_estimate"]).to_dict()


def test_the_ecbs_test():
    gauc = credit.ecb_gauc("lgd", "lgd_estimate", data=DEFAULTS)
    (model,) = as_json("concordance", *LOSSES, "--ecb", "--initial-auc", 0.7)["models"]
    assert model["concordance"] == gauc.to_dict()
    assert model["change_test"] == credit.auc_change_test(gauc, initial_auc=0.7).to_dict()
    assert f"Generalised AUC {gauc.value:.4f}" in run("concordance", *LOSSES, "--ecb").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["auc", *TIMED, "--score", "pd_new"], "Give --horizon"),
        (["auc", *TIMED, "--score", "pd_new", "--horizon", 99], "The horizon is 99, but the last time is 36"),
        (["auc", *TIMED[:-2], "--score", "pd_new", "--horizon", 12], "with --competing, and the rest with --negative"),
        (["auc", FILE, *TIMED[3:], "--score", "pd_new"], "Name its column with --time"),
        (
            ["auc", *TIMED, "--score", "pd_new", "--horizon", 12, "--memory-limit", "1GB"],
            "do not work with --memory-limit",
        ),
        (["auc", *TIMED, "--score", "pd_new", "--horizon", 12, "--controls", "all"], "--controls is 'all'"),
        (["concordance", *TIMED[:-2], "--score", "pd_new"], "with --competing, and the rest with --negative"),
        (["concordance", *LOSSES, "--horizon", 12], "Name its column with --time"),
        (["concordance", *LOSSES, "--method", "uno"], "Leave out --method"),
        (["concordance", *LOSSES, "--initial-auc", 0.7], "--initial-auc has no effect without --ecb"),
        (["concordance", *LOSSES, "--ecb", "--weight", "months"], "--weight has no effect with --ecb"),
        (["concordance", *LOSSES, "--ecb", "--cut", "pools"], "Use --cut segments"),
        (["concordance", FILE, "--label", "status", "--score", "pd_new"], "--outcome-order"),
        (["concordance", FILE, "--label", "lgd", "--score", "pd_new"], "pass --omit-missing"),
    ],
)
def test_bad_input_names_the_flag(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
