"""The variable labels of SPSS, Stata and SAS name the columns in documents, and nowhere else."""

import json
import pickle
import re
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

import aurocs
from aurocs._cli.app import app

LABELS = {"outc": "Sepsis by day 28", "mk_a": "CRP <mg/L>", "mk_b": "Procalcitonin", "grp": "Hospital", "fu": "Days"}
BOTH = "--score mk_a --score mk_b"


@pytest.fixture
def study(tmp_path):
    def study(write=pyreadstat.write_sav, **labels):
        rng = np.random.default_rng(0)
        outcomes = np.tile([0.0, 1.0], 40)
        markers = {name: 1 / (1 + np.exp(rng.normal(size=80) - outcomes)) for name in ("mk_a", "mk_b", "score")}
        frame = pd.DataFrame({"outc": outcomes, **markers, "grp": ["a"] * 40 + ["b"] * 40, "fu": rng.uniform(1, 9, 80)})
        write(frame, tmp_path / "study", column_labels=LABELS | labels)
        frame[::2].assign(outc=outcomes[:40]).to_csv(tmp_path / "past")
        return tmp_path / "study"

    return study


def page_text(page):
    """Without what records the call, and what a reader does not see."""
    return re.sub(r"(?s)<(code|script|style)\b.*?</\1>|<[^>]*>", " ", page)


def run(path, command):
    name, *flags = command.split()
    page = path.with_name("page.html")
    flags = [str(path.with_name(flag)) if flag == "past" else flag for flag in flags]
    words = [name, str(path), "--label", "outc", *flags, "-o", str(page), "--json"]
    done = CliRunner().invoke(app, words, catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return page_text(page.read_text(encoding="utf-8")), done.stdout


@pytest.mark.parametrize(
    "command",
    [
        f"report {BOTH} --by grp --probability mk_a --threshold mk_a=0.5 --threshold mk_b=0.5 --baseline past",
        f"report {BOTH} --for clinical --subgroup grp --threshold mk_a=0.5 --threshold mk_b=0.5",
        f"report {BOTH} --for credit --pd mk_a=mk_a --by grp --threshold mk_a=0.5 --threshold mk_b=0.5",
        f"report {BOTH} --for clinical --time fu --horizon 4 --horizon 6",
        f"summary {BOTH} --by grp --omit-missing",
        f"summary {BOTH} --subgroup grp",
        "summary --all-scores",
        f"auc {BOTH} --by grp",
        f"auc {BOTH} --covariate fu",
        f"curve {BOTH} --time fu --horizon 4 --horizon 6",
        f"threshold {BOTH} --at mk_a=0.5 --at mk_b=0.5",
        f"compare {BOTH}",
        f"compare {BOTH} --at mk_a=0.5 --at mk_b=0.5",
        f"concordance {BOTH} --time fu",
        "concordance --score mk_a",
        f"concordance {BOTH} --ecb",
        "readers --score mk_b --score score --model mk_a",
        f"readers {BOTH} --kind auc",
        f"monitor {BOTH} --by grp --baseline past --characteristic fu",
    ],
)
def test_documents_use_the_labels_and_json_the_names(study, command):
    text, content = run(study(), command)
    assert "CRP &lt;mg/L&gt;" in text
    assert re.findall(r".{0,60}\b(?:mk_a|mk_b|grp|outc|fu)\b.{0,40}", text) == []
    assert "mk_a" in content
    assert not any(label in content for label in ("CRP", "Hospital", "Sepsis"))


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_xport])
def test_python_looks_up_by_name_and_saves_with_labels(study, tmp_path, write):
    data = aurocs.read(study(write, score="Risk score"))
    table = aurocs.summary("outc", ["MK_B", "score"], by="grp", data=data)
    assert (table["score"][0], table["grp"][0]) == ("MK_B", "a")
    pickle.loads(pickle.dumps(table)).save(tmp_path / "table.docx")
    with zipfile.ZipFile(tmp_path / "table.docx") as document:
        text = document.read("word/document.xml").decode()
    assert "of Procalcitonin and Risk score for Sepsis by day 28, by Hospital" in text


def test_rename_wins(study):
    text, content = run(study(), f"report {BOTH} --skip curves --rename mk_a=Marker --rename outc=outc")
    assert [model["name"] for model in json.loads(content)["models"]] == ["Marker", "mk_b"]
    assert "Marker, Procalcitonin" in text
    assert "CRP" not in text
    assert "outc = 1" in text


@pytest.mark.parametrize(
    ("label", "flags", "shown"),
    [
        ("Procalcitonin", "", "Procalcitonin (mk_a) and Procalcitonin (mk_b)"),
        ("mk_b", "", "mk_b (mk_a) and Procalcitonin"),
        ("CRP", "--rename mk_b=CRP", "CRP (mk_a) and CRP for"),
    ],
)
def test_two_columns_with_one_label_stay_apart(study, label, flags, shown):
    assert shown in run(study(mk_a=label), f"summary {BOTH} {flags}")[0]
