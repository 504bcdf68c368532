"""Results as JSON, and tables as files."""

import csv
import json

import docx
import fastexcel
import numpy as np
import pytest

import aurocs
from aurocs import InputError
from oracles import binormal

LABELS, SCORES = binormal(600)
GROUPS = aurocs.roc_by_group(LABELS, SCORES, by={"year": [2023, 2024] * 300, "note": ["=1+1"] * 600})


def test_json_is_strict_and_keeps_every_digit():
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    curve = aurocs.roc(LABELS, SCORES)
    content = json.loads(curve.table().to_json(), parse_constant=refuse)
    assert (content["threshold"][0], content["ppv"][0]) == ("inf", None)
    assert content["tpr"] == curve.tpr.tolist()
    assert json.loads(curve.auc_interval().to_json()) == curve.auc_interval().to_dict()
    assert json.loads(GROUPS.to_json()) == GROUPS.to_dict()


def test_a_table_is_saved_in_the_format_that_its_name_asks_for(tmp_path):
    table = GROUPS.table()
    for name in ("t.csv", "t.XLSX", "t.docx"):
        table.save(tmp_path / name)
    with (tmp_path / "t.csv").open() as file:
        assert [float(row["auc"]) for row in csv.DictReader(file)] == table["auc"].tolist()
    sheet = fastexcel.read_excel(tmp_path / "t.XLSX").load_sheet(0).to_polars()
    assert sheet.columns == list(table)
    assert sheet["auc"].to_list() == table["auc"].tolist()
    assert sheet["note"].to_list() == ["=1+1", "=1+1"]
    first_row = [cell.text for cell in docx.Document(tmp_path / "t.docx").tables[0].rows[1].cells]
    assert first_row[:2] == ["2023", "=1+1"]
    assert f"{table['auc'][0]:.4f}" in first_row


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"which format.*'\.docx', '\.xlsx'.*'\.csv'"):
        GROUPS.table().save(tmp_path / "t.xls")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".html", ".docx"])
def test_a_curve_of_too_many_rows_is_refused_before_any_is_worded(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("aurocs._present.curve_write_up._RowsInWords._reworded", None)
    curves = aurocs.curves(np.arange(200_000) % 2, np.arange(200_000))
    with pytest.raises(InputError, match=r"cells.* can have .*\.csv"):
        curves.save(tmp_path / f"curve{suffix}")
