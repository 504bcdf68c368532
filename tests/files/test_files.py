"""Files as people save them give the clean file's result, or a message that names the cause."""

import datetime
import gzip
import json
import sys
from contextlib import nullcontext
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import aurocs
from aurocs import InputError

ROWS = [("bad", 0.75), ("good", 0.125), ("bad", 0.25), ("good", 0.5), ("bad", 0.073), ("good", 1e-12), ("good", 0.0)]
WANTED = aurocs.roc(*zip(*ROWS, strict=True), positive="bad").table()
CLEAN = "id,status,score,note\n" + "".join(f"{at},{label},{score},Zoë\n" for at, (label, score) in enumerate(ROWS))
HEAD, BODY = CLEAN.split("\n", 1)
JSON_LINES = "".join(json.dumps({"status": label, "score": score}) + "\n" for label, score in ROWS)


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return aurocs.roc_from_file(
            tmp_path / name, **{"label": "status", "score": "score", "positive": "bad"} | options
        )

    return read


def with_scores(*scores, delimiter=","):
    return f"status{delimiter}score\n" + "".join(
        f'{("good", "bad")[at % 2]}{delimiter}"{score}"\n' for at, score in enumerate(scores)
    )


SAME = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 3),
    "no last line end": CLEAN.rstrip(),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode("cp1252")),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons and points": CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": 'Loan extract, "final", 2026\n\n' + CLEAN,
    "padded title": "Loans,,,\n,,,\n" + CLEAN,
    "title that names a column": "score\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("status,score", "Status,SCORE").replace("bad", "BAD", 1).replace("good", "Good ", 2),
    "all quoted": "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
    "a delimiter after each row": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "a delimiter after the header": HEAD + ",\n" + BODY,
    "line end in a cell": CLEAN.replace("Zoë", '"a,\n""b"""'),
    "percentages": "status,score\n" + "".join(f"{label},{(Decimal(str(score)) * 100):f} %\n" for label, score in ROWS),
    "repeated other columns": CLEAN.replace("id,", "note,"),
    "a nul in another column": CLEAN.replace("Zoë", "\0", 1),
    "json lines": JSON_LINES,
    "json lines with cr": JSON_LINES.replace("\n", "\r"),
    "json lines as saved on windows": ("\n" + JSON_LINES.replace("score", "Score", 2))
    .replace("\n", "\r\n\r\n")
    .encode("utf-16"),
    "json array": "[" + ",".join(JSON_LINES.splitlines()) + "]",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it(read, content):
    assert read(content).table() == WANTED


@pytest.mark.parametrize("name", ["a [1].csv", "a\"b'c.csv", "*.csv", "é {x}.txt", "x.csv.gz", "status=1/data.csv"])
def test_a_files_name_is_only_a_name(read, tmp_path, name):
    if sys.platform == "win32" and set(name) & set('"*'):
        pytest.skip("Windows allows no such name")
    (tmp_path / "status=1").mkdir()
    (tmp_path / "a 1.csv").write_text(with_scores(9, 1))
    assert read(CLEAN, name).table() == WANTED


@pytest.mark.parametrize("name", ["<b>x</b>", "$a_$", "[/red]", "=1+1", "a\"b'c", "'); DROP TABLE x; --", "a/b~0.c"])
def test_names_and_labels_stay_text_in_sql(read, name):
    quoted = '"' + name.replace('"', '""') + '"'
    options = {"score": name, "positive": name, "where": {"status": [name, "good"]}}
    assert read(CLEAN.replace("score", quoted).replace("bad", quoted), **options).table() == WANTED
    assert (
        read(JSON_LINES.replace('"score"', json.dumps(name)).replace('"bad"', json.dumps(name)), **options).table()
        == WANTED
    )


@pytest.mark.parametrize("word", ["défaut", "€", "größer", "niño", "œuvre", "d\u2019ici", "Ærø", "São", "½", "naïve"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_windows_1252_and_utf_8_are_told_apart(read, word, encoding):
    with pytest.warns(aurocs.ROCWarning, match="Windows-1252.*encoding=") if encoding == "cp1252" else nullcontext():
        assert read(CLEAN.replace("Zoë", "").replace("bad", word, 3).encode(encoding), positive=word).table() == WANTED


def test_an_accent_is_one_letter_however_it_is_stored(read):
    content = CLEAN.replace("bad", "de\u0301faut", 1).replace("bad", "défaut").replace("Zoë", "Zoe\u0308", 2)
    assert read(content, positive="défaut", where={"note": "Zoë"}).table() == WANTED


def test_another_encoding_can_be_named(read):
    assert (
        read(CLEAN.replace("Zoë", "").replace("bad", "zły").encode("cp1250"), positive="zły", encoding="cp1250").table()
        == WANTED
    )


@pytest.mark.parametrize(
    ("bad", "good"), [("TRUE", "FALSE"), ("true", "False"), ("1.0", "0"), ("+1", "-1"), (f"{1:.18e}", f"{0:.18e}")]
)
def test_labels_that_need_no_positive(read, bad, good):
    for positive in (None, bad, True):
        assert read(CLEAN.replace("bad", bad).replace("good", good), positive=positive).table() == WANTED


@pytest.mark.parametrize("word", ["", "NA", "#N/A", "NaN", "null", " n/a "])
def test_missing_values_are_never_dropped_unasked(read, word):
    content = f"Title\n{CLEAN}\n{word},{word},{word},x\n#9,bad,{word},\n"
    with pytest.raises(InputError, match=r"'status'\) is missing in 1 of 9 rows, first at .*data.csv, row 11"):
        read(content)
    curve = read(content, missing="omit")
    assert (curve.table(), dict(curve.omitted_by_class)) == (WANTED, {"positive": 1, "negative": 0, "unlabelled": 1})


def test_na_can_be_a_real_value(read):
    assert read(CLEAN.replace("good", "NA"), not_missing=["NA"]).table() == WANTED


@pytest.mark.parametrize("name", SAME)
def test_a_plain_start_does_not_decide_how_the_rest_is_read(read, monkeypatch, name):
    monkeypatch.setattr("aurocs._files.scan._FIRST_ROWS", 1)
    assert read(SAME[name]).table() == WANTED


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ("bad,1_0", "not a number"),
        ("bad,", "missing"),
        ("late,1", "3 distinct"),
        ("bad,1,2", "3 cells"),
        ("bad,+-1", "not a number"),
        ("bad,1e-400", "outside the range"),
        ("bad,-9007199254740993\nbad,0.5", "rounded"),
    ],
)
def test_a_fault_after_a_long_plain_start_is_found(read, tail, message):
    plain = "status,score\n" + "good,0\nbad,1\n" * 150_000
    with pytest.raises(InputError, match=message):
        read(plain + tail)


def test_other_spellings_after_a_long_plain_start_are_read(read):
    plain = "status,score\n" + "good,0\nbad,1\n" * 150_000
    assert read(plain + "\r\nBAD,50e-2\r\n").thresholds.tolist() == [np.inf, 1, 0.5, 0]
    curve = read(plain + "bad,NA\n,1\ngood,0.000000\n", missing="omit")
    assert (curve.omitted, curve.positives, curve.negatives) == (2, 150_000, 150_001)


def test_a_late_decimal_is_not_rounded(read):
    curve = read("status,score\n" + "good,0\nbad,1\n" * 30_000 + "good,0.6\n")
    assert curve.thresholds.tolist() == [np.inf, 1, 0.6, 0]


@pytest.mark.parametrize(
    ("cells", "options", "wanted"),
    [
        (["999", "1,234.5"], {}, [999, 1234.5]),
        (["999", "1.234,5"], {}, [999, 1234.5]),
        (["1,234", "1,234,567"], {}, [1234, 1234567]),
        (["0,5", "1,234"], {}, [0.5, 1.234]),
        (["999", "1 234"], {}, [999, 1234]),
        (["1", "1,234"], {"decimal": ","}, [1, 1.234]),
        (["1", "1,234"], {"decimal": "."}, [1, 1234]),
        (["1", "1.234"], {"decimal": ","}, [1, 1234]),
        (["\u22121.5E-3", "+Inf"], {}, [-0.0015, np.inf]),
        (["FALSE", "TRUE"], {}, [0, 1]),
        (["0", "7,3%"], {}, [0, 0.073]),
        ([2**53, 2**53 + 1], {}, [2**53, 2**53 + 1]),
        ([2**64 - 2, 2**64 - 1], {}, [2**64 - 2, 2**64 - 1]),
        ([0.3, 0.1 + 0.2], {}, [0.3, 0.1 + 0.2]),
    ],
)
def test_numbers_are_read_exactly(read, cells, options, wanted):
    assert read(with_scores(*cells), **options).thresholds.tolist()[:0:-1] == wanted


REFUSED = {
    "thousands or decimals": (
        with_scores(1, "1,234"),
        r"data.csv, row 3, column 'score': '1,234' is ambiguous.*decimal=",
    ),
    "points among semicolons": (with_scores(950, "45.000", delimiter=";"), "'45.000' is ambiguous"),
    "two decimal marks": (with_scores("0.5", "0,25"), "row 3, column 'score': '0,25' does not have the decimal mark"),
    "a bound": (CLEAN.replace("0.25", "<0.01"), "row 4, column 'score': '<0.01' is not a number"),
    "an underscore": (with_scores(1, "1_000"), "'1_000' is not a number"),
    "two signs": (with_scores(1, "+-1"), "is not a number"),
    "some percentages": (with_scores("5%", 12), "'12' has no % sign"),
    "underflow": (with_scores(0, "1e-400"), "outside the range"),
    "overflow": (with_scores(0, "1e400"), "outside the range"),
    "too many digits": (with_scores(0.5, 2**53 + 1), "would be rounded"),
    "two columns of one name": (CLEAN.replace("note", "score"), "2 columns named 'score', in positions 3 and 4"),
    "a short row": (CLEAN + "9,bad,0.3\n", "row 9, has 3 cells, but the header has 4"),
    "a long row": ("Title\n" + CLEAN.replace("0.25", "0,25"), "row 5, has 5 cells, but the header has 4"),
    "a long row that ends in nothing": (CLEAN + "9,bad,1,250,\n", "row 9, has 5 cells"),
    "row names that repeat": (CLEAN.replace("id,", "").replace("\n1,", "\n0,"), "R's row names"),
    "a row after cells of two lines": (CLEAN.replace("Zoë", '"a\nb"') + "9,bad,x,\n", "row 9, column"),
    "points among tabs": (with_scores(850, "1.250", delimiter="\t"), "'1.250' is ambiguous"),
    "a total": (CLEAN + ",Total,1.7,\n", "The rarest value is in 1 of 8 rows, first at .*row 9"),
    "a word for missing": (CLEAN.replace("good", "NA"), "If 'NA' is a real value, name it with not_missing="),
    "an open quote": (CLEAN.replace("Zoë", '"Zoë', 1), "row 2, has a quote that is not closed"),
    "a mistyped column": (CLEAN.replace("score", "scores"), "no column 'score'. Did you mean 'scores'"),
    "no header": (BODY, "no column 'status'"),
    "data above the header": (f"{BODY}{CLEAN}", "row 1, looks like data"),
    "a second header": (CLEAN + CLEAN, "row 9, column 'score': 'score' is not a number"),
    "a third label": (CLEAN + "9,late,0.3,\n", "'bad', 'good', 'late'"),
    "a late byte of another encoding": (
        (CLEAN + BODY * 20_000).encode() + b"9,b\xe4d,1,\n",
        "row 140,009, is not UTF-8",
    ),
    "only a header": (HEAD, "no rows"),
    "utf-16 with no mark": (CLEAN.encode("utf-16-le"), "no byte-order mark"),
    "nothing": ("", "is empty"),
    "cut gzip": (gzip.compress((CLEAN + BODY * 999).encode())[:-30], "damaged gzip"),
    "a picture": (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x81", "is a picture or a PDF"),
    "other bytes": (b"\x89ABC\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x81", "is not UTF-8, UTF-16 or Windows-1252"),
    "a zip": (b"PK\x03\x04 nothing", "not a workbook"),
    "cut parquet": (b"PAR1\x15\x04" + bytes(50), "damaged"),
    "cut json": ("\n" + JSON_LINES[:-4], "row 8, is malformed JSON"),
    "json under a comment": ("// export\n" + JSON_LINES, "row 1, is malformed JSON"),
    "json with a key twice": (JSON_LINES + '{"status": "bad", "score": 1, "score": 0}', "2 columns named 'score'"),
    "json with text": (
        JSON_LINES + '\n{"status": "bad", "score": [1]}',
        r"row 9, column 'score': '\[1\]' is not a number",
    ),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_ambiguous_or_unreadable_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_where_keeps_rows_before_they_are_checked(read):
    content = (
        "term,status,score\n"
        + "".join(f"{(36, 36.0)[at % 2]},{y},{s}\n" for at, (y, s) in enumerate(ROWS))
        + "60,late,?\n"
    )
    assert read(content, where={"TERM": 36}).table() == WANTED
    with pytest.raises(InputError, match="No row has 48"):
        read(content, where={"term": [36, 48]})


@pytest.mark.parametrize(
    "spellings",
    [("36", "36.000"), ("New York", "new\u00a0 York"), ("2026-01-31", "2026-01-31 00:00:00"), ("1", "TRUE")],
)
def test_where_matches_every_spelling(read, spellings):
    content = (
        "t,status,score\n" + "".join(f"{spellings[at % 2]},{y},{s}\n" for at, (y, s) in enumerate(ROWS)) + "x,bad,9\n"
    )
    assert [read(content, where={"t": each}).table() for each in spellings] == [WANTED] * 2


def test_where_tells_of_empty_cells_that_it_leaves_out(read):
    with pytest.warns(aurocs.ROCWarning, match="1 row with nothing"):
        assert read(CLEAN.replace("Zoë", "0.5") + "9,bad,9,\n", where={"note": 0.5}).table() == WANTED


def test_a_cluster_written_as_a_float_is_the_same_cluster(read):
    content = "c,status,score\n" + "".join(f"{at % 3}{'.0' * (at > 2)},{y},{s}\n" for at, (y, s) in enumerate(ROWS))
    wanted = aurocs.roc(*zip(*ROWS, strict=True), positive="bad", clusters=np.arange(7) % 3)
    assert read(content, clusters="c").auc_interval(method="score") == wanted.auc_interval(method="score")


def test_percentages_in_only_some_files_are_refused(read):
    read(with_scores("1%", "2%"), "1.csv")
    read(with_scores(1, 2), "2.csv")
    with pytest.raises(InputError, match="% signs in only one of"):
        read(None, "?.csv")


def test_a_partitioned_data_set_has_its_folders_column(read, tmp_path):
    labels, scores = zip(*ROWS, strict=True)
    pq.write_to_dataset(pa.table({"status": labels, "score": scores}), tmp_path, partition_cols=["status"])
    assert read(None, "*/*.parquet").table() == WANTED


def test_a_glob_pools_files_that_were_saved_differently(read, tmp_path):
    lines = BODY.splitlines(keepends=True)
    (tmp_path / "1.part").write_text(HEAD + "\n" + "".join(lines[:3]), "cp1252")
    (tmp_path / "2.part").write_text("SCORE;Status\n0,5;Good\n")
    pq.write_table(
        pa.table(dict(zip(("status", "score"), zip(*ROWS[4:], strict=True), strict=True))), tmp_path / "3.part"
    )
    assert read(None, "*.part").table() == WANTED
    (tmp_path / "4.part").write_text("status,score\nbad,1\nbad,\n")
    with pytest.raises(InputError, match=r"4\.part, row 3"):
        read(None, "*.part")
    with pytest.raises(InputError, match=r"No file matches .* Did you mean '\d\.part'"):
        read(None, "1.prt")


@pytest.mark.parametrize(
    "scores",
    [
        pa.array([0.1, 0.7], pa.float32()),
        pa.array([2**53, 2**53 + 1]),
        pa.array([Decimal("0.10"), Decimal("0.70")]),
        pa.array([False, True]),
    ],
)
def test_parquet_keeps_its_types(read, tmp_path, scores):
    pq.write_table(pa.table({"Score": scores, "status": [False, True], "nested": [[1], [2]]}), tmp_path / "x")
    assert read(None, "x", positive=None).table() == aurocs.roc([0, 1], scores).table()


def test_weights_counts_clusters_and_grades(loans, loans_file):
    options = {
        "positive": "bad",
        "order": list("ABCDEFG"),
        "weights": "int_rate",
        "counts": "funded_amnt",
        "clusters": "sub_grade",
    }
    found = aurocs.roc_from_file(loans_file, label="status", score="grade", **options)
    assert found.auc_interval(method="score").low == pytest.approx(
        aurocs.roc("status", "grade", data=loans, **options).auc_interval(method="score").low
    )


@pytest.fixture
def workbook(tmp_path, read):
    def workbook(sheets, **options):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for row, column in ((r, c) for r, cells in enumerate(rows) for c in range(len(cells))):
                    if rows[row][column] == "#N/A":
                        sheet.write_formula(row, column + 1, "=NA()", None, "#N/A")
                    else:
                        sheet.write(row, column + 1, rows[row][column])
        return read(None, "book.xlsx", **options)

    return workbook


SHEET = [("Status ", "score"), *ROWS]


def test_a_workbook_with_a_title_gaps_text_numbers_and_other_sheets(workbook):
    rows = [(), ("Loans",), (), *SHEET[:3], (), ("BAD", " 0.25"), *SHEET[4:]]
    assert workbook({"Notes": [("Read me",)], "Blank": [], "Data": rows}).table() == WANTED


def test_a_row_of_errors_is_not_dropped_in_silence(workbook):
    with pytest.warns(aurocs.ROCWarning, match="1 row with nothing but error values"):
        assert workbook({"Data": [*SHEET[:3], ("#N/A", "#N/A"), *SHEET[3:]]}).table() == WANTED


def test_two_sheets_that_fit_need_a_choice(workbook):
    sheets = {"2025": SHEET[:3], "Now": SHEET}
    with pytest.raises(InputError, match=r"'2025', 'Now'\. Choose one with sheet="):
        workbook(sheets)
    assert workbook(sheets, sheet="now").table() == WANTED
    with pytest.raises(InputError, match="Did you mean 'Now'"):
        workbook(sheets, sheet="Nov")


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("<0.01", "row 2,102, column 'score': '<0.01' is not"),
        ("#N/A", "missing in 1 of 2,101 rows.*row 2,102"),
        (datetime.date(2026, 1, 2), "2026-01-02.* is not a number"),
    ],
)
def test_a_late_odd_cell_in_a_workbook_is_found(workbook, cell, message):
    with pytest.raises(InputError, match=message):
        workbook({"Data": [SHEET[0], *ROWS * 300, ("bad", cell)]})
