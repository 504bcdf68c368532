import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image
from scipy.special import expit

import aurocs
from aurocs._cli.app import app
from oracles import binormal

LABELS, SCORES = binormal(600)
DATA = "data.csv --label y --score p"


@pytest.fixture(autouse=True)
def _data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = {
        "y": LABELS,
        "p": expit(SCORES),
        "q": expit(SCORES.round()),
        "r": SCORES.round(1),
        "site": np.arange(600) // 7 % 3,
    }
    pd.DataFrame(columns).to_csv("data.csv", index=False)


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def drawn_text(tmp_path, options):
    """matplotlib puts each text of an SVG in a comment."""
    assert run(f"curve {DATA} {options} -o plot.svg").exit_code == 0
    return (tmp_path / "plot.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "command",
    [
        "curve",
        "curve --strata site --interval",
        "summary",
        "readers --score r --model q",
        "compare --score q --at p=0.5 --at q=0.5",
        "monitor --by site --baseline data.csv",
    ],
)
def test_every_command_writes_a_tiff_of_the_size_asked_for(command):
    name, _, options = command.partition(" ")
    assert run(f"{name} {DATA} {options} --width 4in --height 6in --dpi 72 --font-size 8 -o plot.tiff").exit_code == 0
    with Image.open("plot.tiff") as image:
        assert (image.size, image.mode, image.info["dpi"]) == ((288, 432), "RGB", (72, 72))


def test_the_interval_and_the_band_take_the_level(tmp_path):
    text = drawn_text(tmp_path, "--interval --band --confidence-level 0.9 --method score --rename p=Risk")
    expected = aurocs.roc(LABELS, SCORES).auc_interval(confidence_level=0.9, method="score")
    assert f"Risk, n = {len(LABELS)}" in text
    assert f"(AUC {expected.value:.3f}, 90% CI {expected.low:.3f} to {expected.high:.3f}, " in text
    assert "90% simultaneous" in text


def test_labels_are_renamed_on_a_log_axis(tmp_path):
    text = drawn_text(tmp_path, "--kind scores --log-score --rename 1=Cancer --rename 0=Benign")
    assert all(words in text for words in ("Cancer", "Benign", "p (log scale)"))


def test_two_calibration_curves_with_their_bands(tmp_path):
    text = drawn_text(tmp_path, "--score q --kind calibration --band --clip 0.001")
    assert [text.count(words) for words in ("spline fit", "pointwise Wald band", "Risks: ")] == [2, 1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--dpi 600", "--dpi has no effect without a plot"),
        ("--interval -o a.csv", "--interval has no effect without a plot"),
        ("--dpi 600 -o a.pdf", "--dpi has no effect on a .pdf"),
        ("--width 85 -o a.pdf", "--width is 85 inches"),
        ("--kind pr --interval -o a.pdf", "--interval has no effect on --kind pr"),
        ("--confidence-level 0.9 -o a.pdf", "without --interval"),
        ("--rename nope=x -o a.pdf", "--rename names 'nope'"),
        ("--strata site --band -o a.pdf", "--band has no effect on an adjusted curve"),
    ],
)
def test_options_that_do_not_fit_are_refused(tmp_path, options, message):
    result = run(f"curve {DATA} {options}")
    assert result.exit_code == 2
    assert message in " ".join(result.stderr.split())
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
