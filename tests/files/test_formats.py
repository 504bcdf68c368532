"""Archives, folders, Parquet, Arrow, JSON and the files of statistics packages."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from tables import CSV, LABELS, ROWS, SCORES, WANTED, text

import aurocs
from aurocs import InputError

FRAME = pd.DataFrame({"y": LABELS, "p": SCORES})


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(member):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("a.csv")
        entry.size = len(member)
        archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


def written(write, **options):
    write(content := io.BytesIO(), **options)
    return content.getvalue()


SAME = {
    "xz": lzma.compress(CSV.encode()),
    "zip from a Mac": zipped({"out/a.csv": CSV, "__MACOSX/out/._a.csv": "x", "out/.DS_Store": "x"}),
    "zip of gzip": zipped({"a.csv.gz": gzip.compress(CSV.encode())}),
    "zip of a workbook": zipped({"a.xlsx": written(FRAME.to_excel)}),
    "tar.gz": tarred(CSV.encode()),
    "feather": written(FRAME.to_feather),
    "feather with zstd and half floats": written(FRAME.assign(half=np.float16(1)).to_feather, compression="zstd"),
    "Arrow from Polars": written(pl.from_pandas(FRAME).with_columns(t=pl.lit("a"), P=1).write_ipc),
    "Arrow stream": written(pl.from_pandas(FRAME).write_ipc_stream),
    "Stata 114": written(FRAME.to_stata, version=114),
    "Stata 118": written(FRAME.to_stata, version=118),
    **{f"JSON by {orient}": FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table")},
    "JSON in a wrapper": json.dumps({"n": 10, "rows": [{"y": y, "p": p} for y, p in ROWS]}, indent=2),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_the_table_is_read(read_file, content):
    assert read_file(content).table() == WANTED


REFUSED = {
    "two files in a zip": (zipped({"train.csv": CSV, "test.csv": CSV}), "2 files, not one: 'train.csv', 'test.csv'"),
    "cut bz2": (bz2.compress(CSV.encode())[:-9], "damaged bz2"),
    "cut xz": (lzma.compress(CSV.encode())[:-9], "damaged xz"),
    "zstd": (b"\x28\xb5\x2f\xfd....", "packed with zstd"),
    "cut Arrow": (written(FRAME.to_feather)[:-30], "damaged Arrow"),
    "cut Arrow stream": (written(pl.from_pandas(FRAME).write_ipc_stream)[:-60], "damaged"),
    "cut Stata": (written(FRAME.to_stata)[:-30], "cannot be read"),
    "JSON columns of two lengths": ('{"y": [0, 1], "p": [1]}', "different lengths"),
    "JSON with no table": ('{"a": {"b": 1}}', "no one list of records"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(read_file, content, message):
    with pytest.raises(InputError, match=message):
        read_file(content)


def test_a_stored_number_has_no_style(read_file, tmp_path):
    records = '{"y": 0, "p": 1.125}\n{"y": 0, "p": -1.5e-7}\n{"y": 1, "p": "1.125,5"}\n{"y": 1, "p": 2.25E+20}\n'
    assert read_file(records).thresholds.tolist()[1:] == [2.25e20, 1125.5, 1.125, -1.5e-7]
    pq.write_table(pa.table({"y": [0, 1], "p": [Decimal("1.125"), Decimal("2.000")]}), tmp_path / "data")
    assert read_file(decimal=",").thresholds.tolist()[1:] == [2, 1.125]


@pytest.fixture
def spark_folder(tmp_path):
    lines = CSV.splitlines(keepends=True)
    parts = {"a%2Fb": lines[1:5], "__HIVE_DEFAULT_PARTITION__": lines[5:]}
    for value, rows in parts.items():
        (folder := tmp_path / f"out/year=2024/g={value}").mkdir(parents=True)
        (folder / "part-00000.csv").write_text("".join([lines[0], *rows]))
        (folder / "part-00001.csv").touch()
        (folder / ".part-00000.csv.crc").write_bytes(b"crc\0")
    for mark in ("_SUCCESS", "_committed_12", "_started_12"):
        (tmp_path / "out" / mark).write_text("{}")
    return tmp_path / "out"


def test_a_folder_gives_its_files_and_its_partitions(read_file, spark_folder):
    for name in ("out", "out/*", "out/**", "out/*/*/*"):
        assert read_file(name=name, where={"year": 2024}).table() == WANTED
    as_a_shell_lists_it = sorted(spark_folder.iterdir())
    assert aurocs.roc_from_file(as_a_shell_lists_it, label="y", score="p").table() == WANTED
    groups = read_file(name="out", by="g", missing="omit")
    assert (list(groups), groups.pooled.omitted) == (["a/b"], 6)


@pytest.mark.parametrize(("mark", "message"), [("_delta_log/0.json", "Delta"), ("_temporary/0/x", "not finished")])
def test_a_folder_whose_files_are_not_its_rows_is_refused(read_file, spark_folder, mark, message):
    (spark_folder / mark).parent.mkdir(parents=True)
    (spark_folder / mark).touch()
    with pytest.raises(InputError, match=message):
        read_file(name="out")


def test_columns_that_differ_in_case_are_two_columns(read_file, tmp_path):
    columns = {"nest": [{"p": [1]}] * 10, "P": [-score for score in SCORES], "y": LABELS, "p": SCORES, "G": 10 * [1]}
    pq.write_table(pa.table(columns | {"g": 9 * [2] + [1]}), tmp_path / "data")
    assert read_file().table() == WANTED
    assert read_file(score="P", direction="lower", where=["G=1", "g=2"]).positives == 4


@pytest.mark.parametrize(
    ("frequency", "names"), [("M", ["1969-12", "2024-04"]), ("Q", ["1969Q4", "2024Q2"]), ("Y", [1969, 2024])]
)
def test_pandas_periods_are_read_as_pandas_shows_them(read_file, frequency, names):
    frame = FRAME.assign(m=pd.PeriodIndex(["1969-12-31"] * 4 + ["2024-04-01"] * 6, freq=frequency))
    for write in (frame.to_parquet, frame.to_feather):
        assert list(read_file(written(write), by="m")) == names


def test_pandas_periods_of_another_kind_are_refused(read_file):
    frame = FRAME.assign(m=pd.period_range("2024-01-01", periods=10, freq="W"))
    with pytest.raises(InputError, match="pandas periods"):
        read_file(written(frame.to_parquet), by="m")


@pytest.mark.parametrize("zone", ["Europe/Berlin", "+01:00"])
def test_an_instant_has_the_date_of_the_zone_stored_with_it(read_file, tmp_path, zone):
    instants = [datetime.datetime(2024, 1, 31, hour, tzinfo=datetime.UTC) for hour in [22] * 4 + [23] * 6]
    table = pa.table({"y": LABELS, "p": SCORES, "t": pa.array(instants, pa.timestamp("us", zone))})
    pq.write_table(table, tmp_path / "data")
    assert list(read_file(by="t")) == ["2024-01-31 22:00:00+00", "2024-01-31 23:00:00+00"]
    assert list(read_file(by="t", period="month")) == ["2024-01", "2024-02"]
    assert read_file(where={"t<": "2024-02-01"}).positives == 2


@pytest.fixture
def study(tmp_path):
    """An SPSS file in which 2 is ill, with a row for each way to be missing."""
    frame = pd.DataFrame(
        {
            "y": [*(label + 1.0 for label in LABELS), 9, 1, 2],
            "p": [*SCORES, 0.5, -99, np.nan],
            "site": [1.0] * 4 + [2.0] * 9,
            "seen": [datetime.date(2024, 1, 31)] * 6 + [datetime.date(2024, 2, 1)] * 7,
        }
    )
    pyreadstat.write_sav(
        frame,
        str(tmp_path / "data"),
        variable_value_labels={"y": {1: "Healthy", 2: "Ill", 9: "Refused"}, "site": {1: "Zürich", 2: "Bern"}},
        missing_ranges={"y": [9], "p": [{"lo": -100, "hi": -90}]},
    )


@pytest.mark.usefixtures("study")
def test_value_labels_and_declared_missing_values(read_file):
    for named in ({"positive": "ill"}, {"positive": 2}, {"negative": "Healthy"}, {"positive": "Ill", "negative": 1}):
        curve = read_file(missing="omit", **named)
        assert (curve.table(), curve.omitted) == (WANTED, 3)
    options = {"positive": "Ill", "missing": "omit"}
    assert list(read_file(by="site", **options)) == ["Bern", "Zürich"]
    assert [read_file(where={"site": site}, **options).positives for site in ("Zürich", 1)] == [2, 2]
    assert list(read_file(by="seen", period="month", **options)) == ["2024-01", "2024-02"]
    with pytest.raises(InputError, match="has the values 'Healthy', 'Ill'"):
        read_file(missing="omit")
    with pytest.raises(InputError, match=r"is missing in 1 of 13 rows, first at .*row 11"):
        read_file(positive="Ill")


def test_a_label_that_is_another_code_is_not_guessed_at(read_file):
    """Stata's `encode` numbers the texts 0 and 1 as 1 and 2."""
    content = written(FRAME.assign(y=FRAME.y + 1).to_stata, value_labels={"y": {1: "0", 2: "1"}})
    assert read_file(content).table() == read_file(content, positive=1, negative=0).table() == WANTED
    with pytest.raises(InputError, match="is also a code"):
        read_file(content, positive=1)


def test_statas_floats_and_tagged_missing_values(read_file, tmp_path):
    narrow = FRAME.astype({"p": np.float32})
    assert read_file(written(narrow.to_stata)).table() == aurocs.roc(narrow.y, narrow.p).table()
    tagged = pd.DataFrame({"y": [*LABELS, 1], "p": [*SCORES, "a"]})
    pyreadstat.write_dta(tagged, str(tmp_path / "data"), missing_user_values={"p": ["a"]})
    assert read_file(missing="omit").table() == WANTED


def test_the_other_files_of_spss(read_file, tmp_path):
    pyreadstat.write_sav(FRAME, str(tmp_path / "z"), compress=True)
    assert read_file(name="z").table() == WANTED
    pyreadstat.write_por(FRAME, str(tmp_path / "por"))
    assert read_file(name="por").auc == 0.78


def test_columns_of_one_name_must_agree(read_file):
    with pytest.raises(InputError, match="2 columns named 'p'"):
        read_file(text("p,y,p", "{p},{y},{p}") + "1,1,2\n")
