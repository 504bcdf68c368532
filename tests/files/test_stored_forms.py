"""What a format stores beside its cells: weights, padding, catalogues, merged ranges and arrays; and files' names."""

import gzip
import json
import os
import shutil
import struct
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyreadstat
import pytest
from click.testing import CliRunner
from tables import CSV, LABELS, ROWS, SCORES, WANTED

import aurocs
from aurocs import InputError, ROCWarning
from aurocs._cli.app import app

CASES = Path(__file__).parents[1] / "data/more-files"
FRAME = pd.DataFrame({"y": LABELS, "p": SCORES})
COLUMNS = ["--label", "y", "--score", "p"]


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("weight", ["n", "Number_of_cases", "Fälle"])
def test_spss_weight_is_used_or_set_aside(read_file, tmp_path, weight):
    frame = FRAME.assign(note="x" * 20, Number_of_controls=1.0, **{weight: 2.0})
    pyreadstat.write_sav(frame, tmp_path / "data", column_labels={"p": "Score"}, missing_ranges={"p": [9]})
    content = bytearray((tmp_path / "data").read_bytes())
    content[76:80] = struct.pack("<i", 7)  # the note takes three places
    with pytest.raises(InputError, match=f"weighted by '{weight}'.*counts="):
        read_file(bytes(content))
    assert read_file(counts=weight).positives == read_file(weights=weight).positives == 10
    assert read_file(assume="unweighted").table() == WANTED
    assert aurocs.read(tmp_path / "data").columns == list(frame)


def test_a_portable_files_weight(read_file, tmp_path):
    pyreadstat.write_por(FRAME.assign(n=123.0, m=183.0), tmp_path / "data")  # 43/63/ in base 30, as if it were one
    assert read_file().positives == 5
    text = (tmp_path / "data").read_bytes().replace(b"\r\n", b"").replace(b"/70/", b"/61/N70/", 1)
    with pytest.raises(InputError, match="weighted by 'N'"):
        read_file(b"".join(text[start : start + 80].ljust(80, b"Z") + b"\r\n" for start in range(0, len(text), 80)))


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_file_of_several_members_names_them(read_file, tmp_path, version):
    parts = []
    for name in ("FIRST", "SECOND"):
        pyreadstat.write_xport(FRAME, tmp_path / "data", table_name=name, file_format_version=version)
        parts.append((tmp_path / "data").read_bytes())
    with pytest.raises(InputError, match="2 members, 'FIRST', 'SECOND'"):
        read_file(parts[0] + parts[1][240:])


def test_rows_of_zeros_at_the_end_of_a_transport_file(read_file, tmp_path):
    pyreadstat.write_xport(pd.concat([FRAME, 0 * FRAME[:1]]), tmp_path / "data", file_format_version=5)
    assert read_file().negatives == 6  # blanks follow it
    content = (tmp_path / "data").read_bytes()
    with pytest.raises(InputError, match=r"5 rows of zeros.*zero-padding.*zero-rows"):
        read_file(content.rstrip(b" ").ljust(len(content), b"\0"))
    assert (read_file(assume="zero-padding").negatives, read_file(assume="zero-rows").negatives) == (5, 10)


def test_a_catalogue_is_found_beside_a_packed_file_in_another_folder(read_file, tmp_path):
    shutil.copy(CASES / "cat-width/formats.sas7bcat", tmp_path)
    assert read_file(gzip.compress((CASES / "cat-width/data.sas7bdat").read_bytes()), positive="Ill").positives == 12


def test_codes_serve_where_the_catalogue_cannot_be_read():
    with pytest.warns(ROCWarning, match=r"formats\.sas7bcat cannot be read.*encoding="):
        assert aurocs.roc_from_file(CASES / "cat-encoding/data.sas7bdat", label="y", score="p", positive=2).positives


@pytest.mark.parametrize("name", ["duration.sav", "duration.xlsx"])
def test_a_duration_is_a_score_in_seconds_but_no_time(name):
    with pytest.warns(ROCWarning, match="in seconds"):
        assert 17.5 * 3600 in aurocs.roc_from_file(CASES / name, label="y", score="p").thresholds
    with pytest.raises(InputError, match="not numbers"):
        aurocs.roc_from_file(CASES / name, label="y", score="y", time="p", horizon=5)


def workbook(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)


def test_merged_cells_matter_only_in_the_columns_used(read_file, tmp_path):
    rows = [["Title"], ["y", "p", "site"], *([y, p, "Ely"] for y, p in ROWS)]
    workbook(tmp_path / "data", rows, ["A1:C1", "C3:C12", "A20:A22"])
    assert read_file().table() == WANTED
    with pytest.raises(InputError, match="merged cells in the column 'site', first at C3:C12"):
        read_file(by="site", missing="omit")


def test_typed_percentages_join_only_stored_fractions(read_file, tmp_path):
    workbook(tmp_path / "data", [["y", "p"], [0, "12,0 %"], [1, "81%"], *ROWS[2:]])
    assert read_file().table() == WANTED
    workbook(tmp_path / "data", [["y", "p"], [0, "12%"], [1, 81]])
    with pytest.raises(InputError, match="has no % sign"):
        read_file()


class Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


@pytest.fixture(params=[np.savez, np.savez_compressed])
def arrays(request, tmp_path):
    request.param(
        tmp_path / "data.npz",
        y=np.array(LABELS, bool),
        p=np.array(SCORES, ">f8")[:, None],
        half=np.array(SCORES, np.float16),
        word=np.where(LABELS, "ill", "well"),
        site=np.array([b"a", b"b"] * 5),
        day=np.array(["2024-01-31", "NaT"] * 5, "datetime64[ns]"),
        logits=np.zeros((10, 3)),
        cube=np.zeros((10, 3, 2)),
        seed=7,
        short=[1, 2],
        objects=np.array([Trap()] * 10),
    )
    return tmp_path / "data.npz"


def test_named_arrays_are_columns(arrays):
    data = aurocs.read(arrays)
    assert (
        aurocs.roc("y", "p", data=data).table() == aurocs.roc("word", "p", data=data, positive="ill").table() == WANTED
    )
    assert aurocs.roc("y", "half", data=data).auc == aurocs.roc(LABELS, SCORES).auc
    assert list(aurocs.roc_by_group("y", "p", by="day", period="month", missing="omit", data=data)) == ["2024-01"]
    assert (data.distinct("site"), data.columns[:2], data.sheets) == (["a", "b"], ["y", "p"], [])
    screened = json.loads(run("summary", arrays, "--label", "y", "--all-scores", "--json").stdout)
    assert {"p", "half"} <= {row["score"] for row in screened["rows"]}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("objects", "never unpickled"),
        ("cube", r"shape \(10, 3, 2\)"),
        ("logits", r"'\[0.0, 0.0, 0.0\]' is not a number but a vector"),
        ("short", "differ in length"),
        ("q", "no column"),
    ],
)
def test_an_array_that_is_no_column(arrays, name, message):
    with pytest.raises(InputError, match=message):
        aurocs.roc("y", name, data=aurocs.read(arrays))


def test_a_baseline_is_a_saved_curve_by_its_content(tmp_path, arrays):
    (tmp_path / "now.csv").write_text(CSV)
    aurocs.roc(LABELS, SCORES).save(tmp_path / "curve.bin")
    for baseline in (arrays, tmp_path / "curve.bin"):
        done = run("report", tmp_path / "now.csv", *COLUMNS, "--baseline", baseline, "--json")
        assert json.loads(done.stdout)["models"][0]["baseline"], done.stderr
    assert "is a saved curve, which holds no rows" in run("auc", tmp_path / "curve.bin", *COLUMNS).stderr


@pytest.mark.parametrize(
    "stored_as", [pa.list_(pa.float16()), pa.list_(pa.float16(), 2), pa.large_list(pa.float16())], ids=str
)
def test_an_unused_column_of_half_floats(read_file, tmp_path, stored_as):
    vectors = pa.array([np.ones(2, np.float16)] * 10, stored_as)
    nested = pa.StructArray.from_arrays([vectors], ["vector"])
    twice = pa.FixedSizeListArray.from_arrays(vectors, 1)
    table = pa.table({"y": LABELS, "embedding": vectors, "nested": nested, "twice": twice, "p": SCORES})
    pyarrow.feather.write_feather(table, tmp_path / "data")
    assert read_file().table() == WANTED


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
@pytest.mark.parametrize(
    "write", [pd.DataFrame.to_csv, pd.DataFrame.to_parquet, pd.DataFrame.to_feather, pyreadstat.write_sav]
)
def test_a_name_that_is_not_utf8(tmp_path, monkeypatch, write):
    folder = tmp_path / os.fsdecode(b"r\xe9gion=\xcele")
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    write(FRAME, "data")
    name, out = (f"{folder.name}/{os.fsdecode(each)}" for each in (b"caf\xe9.dat", b"r\xe9sultat"))
    os.rename("data", name)
    outputs = [word for suffix in (".html", ".docx", ".xlsx", ".json") for word in ("-o", out + suffix)]
    done = run("report", name, *COLUMNS, "--skip", "curves", *outputs, "--save-job", "job.toml", "--json")
    provenance = json.loads(done.stdout)["provenance"]
    assert provenance["inputs"][0]["name"] == r"caf\xe9.dat"
    assert r"\udc" not in done.stdout
    page = Path(out + ".html")
    assert r"caf\xe9.dat" in page.read_text(encoding="utf-8")
    page.unlink()
    assert json.loads(run("run", "job.toml").stdout)["provenance"] == provenance
    assert page.exists()
    assert "Wrote" in run("curve", name, *COLUMNS, "-o", out + ".csv").stdout
