import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from aurocs._cli.app import app


def _book(size, seed, noise):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=size)
    risk = 1 / (1 + np.exp(2 - signal))
    grade = np.digitize(risk, [0.05, 0.1, 0.2, 0.35]) + 1
    return pd.DataFrame(
        {
            "bad": (rng.random(size) < risk).astype(int),
            "old": risk,
            "new": 1 / (1 + np.exp(2 - signal - rng.normal(0, noise, size))),
            "grade": grade,
            "grade_pd": np.array([0.03, 0.07, 0.15, 0.12, 0.45])[grade - 1],
            "booked": (np.datetime64("2024-01-01") + rng.integers(0, 366, size)).astype(str),
            "w": rng.uniform(1, 3, size),
        }
    )


@pytest.fixture(scope="session")
def development():
    return _book(1500, 1, noise=0.1).rename(columns={"w": "own_w"})


@pytest.fixture(scope="session")
def current():
    """The new model has decayed, and grade 4's PD is too low."""
    return _book(3000, 2, noise=2)


@pytest.fixture
def command(tmp_path, monkeypatch, development, current):
    """Run a command in a folder that holds now.csv, dev.csv and limits.toml."""
    monkeypatch.chdir(tmp_path)
    current.to_csv("now.csv", index=False)
    development.to_csv("dev.csv", index=False)
    limits = ["psi = { amber = 0.1, red = 0.25 }", "change_p_value = { amber = 0.05, red = 0.01 }"]
    (tmp_path / "limits.toml").write_text("\n".join(limits))

    def command(line, status=0):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        if status:
            return result.stderr
        return json.loads(result.stdout, parse_constant=pytest.fail) if "--json" in line else result.stdout

    return command
