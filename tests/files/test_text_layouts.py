"""Delimiters, quotes, headers and the rows that people add around a table."""

import io

import numpy as np
import pandas as pd
import pytest
from tables import CSV, LABELS, ROWS, SCORES, WANTED, text

from aurocs import InputError, ROCWarning

FRAME = pd.DataFrame({"y": LABELS, "p": SCORES})


def savetxt(**options):
    np.savetxt(file := io.StringIO(), ROWS, **options)
    return file.getvalue()


SAME = {
    "R's write.table with quotes in text": text('"y" "p" "t"', '"{n}" {y} {p} "say \\"a b\\""'),
    "R's write.table with decimal commas": text('"y";"p"', '"{n}";{y};{p}').replace(".", ","),
    "row names with no quotes": text("y\tp", "gene{n}\t{y}\t{p}"),
    "row names of a printed frame": FRAME.to_string(),
    "row names, since sex does not number the rows": text("sex,y,age,p,t", "{n},{sex},{y},5{n},{p},"),
    "row names, since remarks are no fractions": text("ill,y,age,p,note", "{n},{sex},{y},5{n},{p},"),
    "a last delimiter, since scores are no labels": text("id,y,p,age", "{n},{y},{p},5{n},"),
    "lines in a cell that would be no whole rows": text("y,p,t", '{y},{p},"a, b\nc, d"'),
    "R's write.csv": text('"","y","p"', '"{n}",{y},{p}'),
    "R's quoted row names before an empty column": text('"sex"\t"y"\t"n"\t"p"\t"t"', '"{n}"\t{sex}\t{y}\t9\t{p}\t'),
    "aligned by pandas": FRAME.to_string(index=False),
    "aligned under a title": text("The seventh run\n\n y   p", "\t{y}  {p} "),
    "single spaces around an empty cell": text("y t p", "{y} a {p}").replace(" a ", "  ", 2),
    "savetxt": savetxt(header="7\ny p"),
    "savetxt with a title and a footer": savetxt(header="Run 7\ny\tp", delimiter="\t", footer="the end"),
    "a column named #": text("#,y,p", "{n},{y},{p}"),
    "a column named # among spaces": text("# y p", "{n} {y} {p}"),
    "Excel's hint": text('"sep=:"\r\ny:p', "{y}:{p}"),
    "a backslash before a last quote": text("t,y,p", '"5\\"",{y},{p}'),
    "two stray quotes among tabs": text("y\tp\tt", "{y}\t{p}\t<{n}>").replace("<2>", '"a').replace("<5>", 'b"'),
    "text after a closing quote": text("t,y,p", '"Great" film,{y},{p}'),
    "quotes and mixed line ends": text('"y","p"').replace("\n", "\r\n", 4),
    "a name of two lines, as Windows ends them": text('y,p,"a\r\nb"', "{y},{p},"),
    "a name of two lines, as Excel writes it": text('y,p,"a<>b"', "{y},{p},").replace("\n", "\r\n").replace("<>", "\n"),
    "utf-32": CSV.encode("utf-32"),
    "a patient who shares a word with a grade": text("grade,y,p", "average,{y},{p}"),
    "total and partial replacements": text("knee,y,p", "<{sex}>,{y},{p}")
    .replace("<1>", "Total")
    .replace("<0>", "Part"),
    "operations that start with Total": text("op,y,p", "Other,{y},{p}").replace("Other", "Total hip", 2),
    "a column of statistics' names": text("pooling,y,p", "mean,{y},{p}").replace("mean", "max", 1),
    "bands whose ends have names": text("band,y,p", "2,{y},{p}").replace("\n2,", "\nLowest,", 2),
    "a last row with N": text("y,p,smoker", "{y},{p},Y")[:-2] + "N\n",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_the_table_is_read(read_file, content):
    assert read_file(content).table() == WANTED


NUMBERED = text("id,y,p", "{n},{y},{p}")
REFUSED = {
    "a mean under numbers": (NUMBERED + "Mean,1,0.5\n", "row 12, is headed 'Mean'.*where=.id!=Mean"),
    "a mean with a note": (NUMBERED + "Mean (SD),1,0.5\n", "row 12, is headed 'Mean"),
    "a pivot table's sum": (NUMBERED + "Sum of p,1,4.8\n", "row 12, is headed 'Sum of p'"),
    "a short row in a column named #": (text("#,y,p", "#{n},{y},{p}") + "#11,1\n", "row 12, has 2 cells"),
    "a total under a gap": (text("id,y,p", "P{n},{y},{p}") + ",,\nGesamt:,1,4.8\n", "row 13, is headed 'Gesamt:'"),
    "two statistics under names": (text("id,y,p", "P{n},{y},{p}") + "MIN,0,0\nMAX,1,1\n", "row 12, is headed 'MIN'"),
    "a total on top": (text("id,y,p\nTotal,1,4.8", "{n},{y},{p}"), "row 2, is headed 'Total'"),
    "a total under each section": (NUMBERED.replace("\n6,", "\nSum,1,2\n6,") + "Sum,1,2\n", "row 7, is headed 'Sum'"),
    "a subtotal alone": (NUMBERED.replace("\n6,", "\nSubtotal,1,2\n6,"), "row 7, is headed 'Subtotal'"),
    "units": (text("y,p\n(yes/no),mg/dL"), "row 2, column 'p'.*second header row"),
    "a vector": (text("y,p", '{y},"[0.1, {p}]"'), "but a vector"),
    "another delimiter": (text("y~p", "{y}~{p}"), "all one cell.*delimiter="),
    "no header": (savetxt(), "has no header"),
    "a late cell after the last delimiter": (CSV[:4] + "0,0,\n" * 200 + "1,1,5\n", "3 cells.*'1,1,5'"),
    "a gap in aligned text": (text("y  n  p", "{y}  {n}  {p}") + "1     0.5\n", "row 12, has 2 cells"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_settled_is_refused_with_its_cause(read_file, content, message):
    with pytest.raises(InputError, match=message):
        read_file(content)


def test_a_summary_that_is_not_scored_is_no_fault(read_file):
    assert read_file(NUMBERED + "Mean,1,0.5\n", where="id!=Mean").table() == WANTED
    assert read_file(NUMBERED + "Mean,,0.5\n", missing="omit").table() == WANTED
    with pytest.raises(InputError, match="headed 'Mean'"):
        read_file(NUMBERED + "Mean,1,0.5\n", missing="omit")


def test_a_first_case_is_not_taken_for_the_header(read_file):
    with pytest.raises(InputError, match="has no header"):
        read_file(text("1,0.5").replace("1,", "bad,"), label="bad", score="0.5", positive="bad")
    with pytest.raises(InputError, match="has no header"):
        read_file("bad,0.5\n" + "good,0.3\n" * 120 + "bad,0.7\n", label="bad", score="0.5", positive="bad")
    assert read_file(pd.DataFrame(ROWS).to_csv(), label="0", score="1").table() == WANTED


@pytest.mark.parametrize(("given", "written"), [("~", "~"), ("§", "§"), ("tab", "\t"), ("\\t", "\t"), (" ", "   ")])
def test_a_delimiter_can_be_named(read_file, given, written):
    assert read_file(CSV.replace(",", written), delimiter=given).table() == WANTED


@pytest.mark.parametrize(("content", "delimiter"), [(CSV, "::"), (CSV, ""), ('{"y": 0, "p": 1}', ",")])
def test_a_delimiter_that_cannot_apply_is_refused(read_file, content, delimiter):
    with pytest.raises(InputError, match="delimiter"):
        read_file(content, delimiter=delimiter)


def test_a_row_longer_than_the_parsers_buffer_is_counted(read_file):
    content = text("y,p,t", "{y},{p},<{n}>").replace("<4>", "x" * 34 * 10**6)
    assert read_file(content).table() == WANTED


@pytest.mark.parametrize("word", ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#WERT!", "#NV", ".a", ".Z"])
def test_error_values_and_tags_are_missing(read_file, word):
    curve = read_file(f"{CSV}1,{word}\n{word},0.5\n", missing="omit")
    assert (curve.table(), curve.omitted) == (WANTED, 2)


@pytest.mark.parametrize("word", ["€", "É", "°C", "Ñ", "東京"])
def test_utf_8_that_looks_like_no_language_is_still_utf_8(read_file, word):
    assert read_file(text("y,p,g", "{y},{p}," + word), where={"g": word}).table() == WANTED


def test_a_character_at_the_end_of_the_sample_is_not_cut(read_file, monkeypatch):
    monkeypatch.setattr("aurocs._files.formats.text._SAMPLE_BYTES", 16)
    for encoding in ("utf-8", "utf-16"):
        assert (
            read_file(text("y,p,g😀😀😀😀", "{y},{p},😀").encode(encoding), where={"g😀😀😀😀": "😀"}).table() == WANTED
        )


def test_a_guessed_encoding_is_named_only_where_it_matters(read_file):
    content = text("y,p,town", "{y},{p},Łęka").encode("cp1250")
    assert read_file(content).table() == WANTED
    with pytest.warns(ROCWarning, match="Windows-1252.*encoding="):
        read_file(content, by="town")
    with pytest.raises(InputError, match=r"No row has 'Łęka'.*It holds '£êka'"):
        read_file(content, where={"town": "Łęka"})
    assert list(read_file(content, by="town", encoding="cp1250")) == ["Łęka"]


def test_decimal_commas_without_quotes_are_not_taken_for_row_names(read_file):
    content = "id,p,y\n" + "".join(f"{row},{row % 7},{90 - row},{row % 2}\n" for row in range(1, 21))
    with pytest.raises(InputError, match="Put quotes around any cell that holds ','"):
        read_file(content)
