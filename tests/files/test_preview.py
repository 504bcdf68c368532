"""A preview shows the first rows of every format, from one opening of the file."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import aurocs
from aurocs._files import extract

ROWS = pd.DataFrame({"case": ["a", "b", "c"], "y": ["ill", "well", "ill"], "p": [0.5, 0.25, 0.75]})


def to_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        ROWS.to_sql("scores", database, index=False)


WRITERS = {
    "csv": lambda path: ROWS.to_csv(path, index=False),
    "parquet": ROWS.to_parquet,
    "xlsx": lambda path: ROWS.to_excel(path, index=False),
    "json": ROWS.to_json,
    "sav": lambda path: pyreadstat.write_sav(ROWS, str(path)),
    "npz": lambda path: np.savez(path, **{name: np.array(column.tolist()) for name, column in ROWS.items()}),
    "db": to_sqlite,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_first_rows_come_from_one_opening(suffix, tmp_path, monkeypatch):
    WRITERS[suffix](path := tmp_path / f"rows.{suffix}")
    openings, open_sides = [], extract.open_sides
    monkeypatch.setattr(extract, "open_sides", lambda *given: openings.append(given) or open_sides(*given))
    assert aurocs.read(path, id="case").preview() == (list(ROWS), ROWS.astype(str).to_numpy().tolist(), ["case", "y"])
    assert len(openings) == 1


def test_a_join_shows_both_sides(tmp_path):
    ROWS[["case", "y"]].to_csv(tmp_path / "a.csv", index=False)
    ROWS[["p", "case"]][::-1].to_csv(tmp_path / "b.csv", index=False)
    preview = aurocs.read(tmp_path / "a.csv", join=tmp_path / "b.csv", id="case").preview()
    assert preview.rows == ROWS.astype(str).to_numpy().tolist()
