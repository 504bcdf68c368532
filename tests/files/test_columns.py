"""Columns in any role, for the commands that need more than labels and scores."""

import datetime

import numpy as np
import pandas as pd
import pytest

from aurocs import ROCWarning
from aurocs._files.engine import open_engine
from aurocs._files.extract import Extract
from aurocs._files.request import Field, Request


def columns_of(path, **request):
    with open_engine() as engine:
        return Extract(path, Request(**{"label": None, "scores": []} | request), engine).columns()


def cells(column):
    missing = [False] * column.values.size if column.missing is None else column.missing
    values = column.values.tolist() if column.levels is None else [column.levels[code] for code in column.values]
    return [None if is_missing else value for value, is_missing in zip(values, missing, strict=True)]


def test_each_kind_keeps_its_missing_values(tmp_path):
    (tmp_path / "data").write_text("a;b;c\n1,5;x;31.01.2024\n;;\nNA;7;\n2;;01.02.2024\n")
    fields = [Field("a", "number_or_text"), Field("b", "number_or_text"), Field("c", "date")]
    columns = columns_of(tmp_path / "data", others=fields)
    assert [cells(columns[field]) for field in fields] == [
        [1.5, None, 2],
        ["x", "7", None],
        [datetime.date(2024, 1, 31), None, datetime.date(2024, 2, 1)],
    ]


@pytest.mark.parametrize("form", ["csv", "decimal commas", "parquet"])
def test_every_column_of_numbers_can_be_a_score(tmp_path, form):
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 210))).add_prefix("g")
    scores.iloc[2, 5] = np.nan
    table = scores.assign(y=[0, 1] * 3, site=list("aabbcc"), typo=[*"12345", "x"], g7=range(6))
    if form == "parquet":
        table.to_parquet(tmp_path / "data")
    else:
        table.to_csv(tmp_path / "data", **{} if form == "csv" else {"sep": ";", "decimal": ","})
    with pytest.warns(ROCWarning, match="not numbers: 'typo'"):
        columns = columns_of(tmp_path / "data", label="y", all_scores=True, all_text=True)
    assert [field.name for field in columns.request.others] == ["site"]
    found = pd.DataFrame({score.name: cells(columns[score.field]) for score in columns.request.scores})
    pd.testing.assert_frame_equal(found, table[scores.columns], check_dtype=False, check_exact=True)
