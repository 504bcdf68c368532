"""The flags for rule-out limits, clinical names and the comparison of probabilities."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import expit

import aurocs
from aurocs._cli.app import app

RNG = np.random.default_rng(1)
GOOD = expit(RNG.normal(-0.5, 1.5, 600)).round(3)
POOR = (GOOD**3).round(3)
LABELS = (RNG.random(600) < GOOD).astype(int)
CURVE = aurocs.roc(LABELS, GOOD)


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "risks.csv"
    np.savetxt(path, np.c_[LABELS, GOOD, POOR], "%g", ",", header="y,good,poor", comments="")
    return lambda command, *flags: CliRunner().invoke(app, [command, str(path), "--label", "y", *flags])


@pytest.mark.parametrize(
    ("flags", "point", "words"),
    [
        (["--min-npv", "0.9"], CURVE.best_threshold(min_npv=0.9), "NPV of at least 0.9"),
        (["--min-sensitivity", "0.9"], CURVE.best_threshold(min_tpr=0.9), "sensitivity of at least 0.9"),
        (["--min-specificity", "0.9"], CURVE.best_threshold(max_fpr=0.1), "specificity of at least 0.9"),
        (
            ["--min-specificity", "0.9", "--guarantee"],
            CURVE.guaranteed_threshold(max_fpr=0.1),
            "specificity of at least",
        ),
    ],
)
def test_limits_on_a_threshold(run, flags, point, words):
    output = run("threshold", "--score", "good", *flags).stdout
    assert f"good >= {point.threshold:g}\n" in output
    assert words in output


def test_two_names_for_one_limit_are_refused(run):
    result = run("threshold", "--score", "good", "--min-tpr", "0.9", "--min-sensitivity", "0.8")
    assert "--min-tpr and --min-sensitivity limit the same rate" in result.stderr


@pytest.mark.parametrize("options", [{"metric": "brier"}, {"metric": "net_benefit", "threshold": 0.3}])
def test_probabilities_are_compared_and_gated(run, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    content = json.loads(run("compare", "--score", "good", "--score", "poor", *flags, "--json").stdout)
    expected = aurocs.compare(LABELS, {"good": GOOD, "poor": POOR}, **options).differences[0]
    assert content["comparison"]["differences"] == [expected.to_dict()]
    assert run("compare", "--score", "good", "--baseline", "poor", *flags, "--fail-if-worse").exit_code == 0
    assert run("compare", "--score", "poor", "--baseline", "good", *flags, "--fail-if-worse").exit_code == 1
