"""Files that can be read in two ways, and `assume`, which settles them."""

import json
import re

import pytest
from click.testing import CliRunner
from tables import CSV, ROWS, WANTED, text

import aurocs
from aurocs import InputError
from aurocs._cli.app import app

LOANS = "examples/data/lending_club.csv"
NUMBERS = range(1, len(ROWS) + 1)
BY_SEX_AND_AGE = [(n // 2 % 2, int(f"5{n}")) for n in NUMBERS]
NOTED = text("y,p,note", "{y},{p},<{n}>")
STRAY = NOTED.replace("<2>", '"so').replace("<5>", '15"')
BETWEEN_QUOTES = {"stray-quotes": ROWS, "multiline-cells": ROWS[:2] + ROWS[5:]}

# A file, and the cases that it holds in each reading.
DOUBTS = {
    "row names before an empty column": (
        text("ill,y,age,p,t", "{n},{sex},{y},5{n},{p},"),
        {"row-names": ROWS, "trailing-delimiter": BY_SEX_AND_AGE},
    ),
    "row names before identifiers": (
        text("id,sex,y,age,p,t", "{n},P{n},{sex},{y},5{n},{p},"),
        {"row-names": ROWS, "trailing-delimiter": BY_SEX_AND_AGE},
    ),
    "a last delimiter after numbered loans": (
        text("loan\ty\tsex\tp\tage", "{n}\t{y}\t{sex}\t{p}\t5{n}\t"),
        {"row-names": BY_SEX_AND_AGE, "trailing-delimiter": ROWS},
    ),
    "a last column with no name": (
        text("loan,y,sex,p", "{n},{y},{sex},{p},5{n}"),
        {"row-names": BY_SEX_AND_AGE, "unnamed-last": ROWS},
    ),
    "stray quotes": (STRAY, BETWEEN_QUOTES),
    "stray quotes among old Mac line ends": (STRAY.replace("\n", "\r"), BETWEEN_QUOTES),
    "stray quotes among Windows line ends": (STRAY.replace("\n", "\r\n"), BETWEEN_QUOTES),
    "stray quotes around an empty line": (STRAY.replace("<3>", "\n"), BETWEEN_QUOTES),
    "stray quotes among proper ones": (
        STRAY.replace("y,p", 'Title\n"y","p"').replace("<7>", '"a, ""b"""').replace(",<8>", ', "c,d"'),
        BETWEEN_QUOTES,
    ),
    "stray quotes among spaces": (STRAY.replace(",", "  "), BETWEEN_QUOTES),
    "an open quote among spaces": (
        NOTED.replace("<4>", '"so').replace(",", " "),
        {"stray-quotes": ROWS, "multiline-cells": ROWS[:4]},
    ),
    "stray quotes in the first column": (
        text("note;y;p", "<{n}>;{y};{p}").replace("<2>", '"so').replace("<5>", '15"'),
        {"stray-quotes": ROWS, "multiline-cells": ROWS[:1] + ROWS[4:]},
    ),
}


def table_of(rows):
    return aurocs.roc(*zip(*rows, strict=True)).table()


def names_in(error):
    return set(re.findall(r'assume="([a-z-]+)"', str(error.value)))


@pytest.mark.parametrize(("content", "readings"), DOUBTS.values(), ids=DOUBTS)
def test_the_refusal_names_each_reading_and_each_name_gives_its_cases(read_file, content, readings):
    with pytest.raises(InputError) as error:
        read_file(content)
    assert names_in(error) == set(readings)
    for name, rows in readings.items():
        assert read_file(assume=name).table() == table_of(rows)


@pytest.mark.parametrize("on_disk", [[], ["--memory-limit", "200MB"]])
def test_the_command_takes_the_names_that_it_gives(tmp_path, on_disk):
    (tmp_path / "data").write_text(STRAY)
    command = ["auc", str(tmp_path / "data"), "--label", "y", "--score", "p", "--json", *on_disk]
    refused = CliRunner().invoke(app, command)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert re.findall(r"--assume ([a-z-]+)", refused.stderr) == list(BETWEEN_QUOTES)
    for name, rows in BETWEEN_QUOTES.items():
        done = CliRunner().invoke(app, [*command, "--assume", name, "--assume", "header"])
        wanted = aurocs.roc_auc(*zip(*rows, strict=True))
        assert json.loads(done.stdout)["models"][0]["auc"]["value"] == pytest.approx(wanted, abs=1e-12)


def test_readings_that_agree_in_every_row_need_no_choice(read_file):
    header, body = text("id,y,y2,p,p2", "<n>,{y},{y},{p},{p},").split("\n", 1)
    lines = [line.replace("<n>", str(number)) for number, line in enumerate(body.splitlines() * 20)]
    content = "\n".join([header, *lines])
    assert read_file(content).table() == table_of(ROWS * 20)
    with pytest.raises(InputError, match="row-names"):
        read_file(content + "\n200,1,0,0.5,0.5,")


def test_a_label_with_a_code_for_missing_does_not_rule_its_reading_out(read_file):
    content = text("ill,y,age,p,t", "{n},{sex},{y},5{n},{p},") + "11,1,9,60,0.5,\n"
    with pytest.raises(InputError, match="row-names"):
        read_file(content, missing_values=9, missing="omit")


def test_an_assumed_last_delimiter_drops_no_cell(read_file):
    with pytest.raises(InputError, match="3 cells"):
        read_file(text("y,p", "{y},{p},") + "1,0,5\n", assume="trailing-delimiter")


def test_row_names_may_be_assumed_though_they_repeat(read_file):
    with pytest.raises(InputError, match='assume="row-names"'):
        read_file(text("y,p", "a,{y},{p}"))
    assert read_file(assume="row-names").table() == WANTED


def test_a_quote_that_is_never_closed_may_be_assumed_stray(read_file):
    with pytest.raises(InputError, match='assume="stray-quotes"'):
        read_file(NOTED.replace("<2>", '"so'))
    assert read_file(assume="stray-quotes").table() == WANTED


def test_a_cell_of_several_lines_is_not_split_into_cases(read_file):
    with pytest.raises(InputError, match="row 4, has 1 cell"):
        read_file(NOTED.replace("<2>", '"two\nlines"'), assume="stray-quotes")


@pytest.mark.parametrize("title", ["", "Scores\n\n"])
def test_a_first_row_that_may_be_a_case(read_file, title):
    rows = [(1, 700), (0, 650), (1, 710), (0, 705)]
    content = title + "".join(f"{y},{p}\n" for y, p in rows)
    columns = {"label": "1", "score": "700"}
    with pytest.raises(InputError) as error:
        read_file(content, **columns)
    assert names_in(error) == {"header", "no-header"}
    assert read_file(assume="no-header", **columns).table() == table_of(rows)
    assert read_file(assume="header", **columns).table() == table_of(rows[1:])
    for last, fault in [("1,x", "column"), ("1", "has 1 cell")]:
        with pytest.raises(InputError, match=f"row {content.count(chr(10)) + 1}, {fault}"):
            read_file(content + last, assume="no-header", **columns)


@pytest.mark.parametrize("name", ["row-names", "trailing-delimiter", "header", "stray-quotes", "multiline-cells"])
def test_an_assumption_changes_nothing_in_a_file_without_its_doubt(read_file, name):
    assert read_file(CSV.replace("y,p", '"y","p"'), assume=name).table() == WANTED


@pytest.mark.parametrize("assume", ["rownames", ["row-names", "totals"], [1], True])
def test_an_unknown_name_is_refused_with_the_known_ones(assume):
    with pytest.raises(InputError, match=r"^assume is .*Use one of 'row-names', 'trailing-delimiter'"):
        aurocs.read(LOANS, assume=assume)


def test_two_readings_of_one_doubt_cannot_both_be_assumed():
    with pytest.raises(InputError, match="both 'header' and 'no-header', which exclude each other"):
        aurocs.read(LOANS, assume=["header", "row-names", "no-header"])


def test_groups_in_two_encodings_are_not_kept_apart(read_file):
    content = text("y,p,g", "{y},{p},Zürich").encode().replace("ü".encode(), "ü".encode("cp1252"), 4)
    for options in ({"by": "g"}, {"where": "g=Zürich"}):
        with pytest.raises(InputError, match=r"row 6, has 'Ã¼'.*encoding="):
            read_file(content, **options)
    assert read_file().table() == WANTED
    assert len(read_file(by="g", encoding="cp1252")) == 2


def test_rows_are_not_kept_because_a_guessed_encoding_hides_their_value(read_file):
    content = (text("y,p,g", "{y},{p},Köln") + "1,0.5,Łęka\n").encode("cp1250")
    with pytest.raises(InputError, match=r"No row of data has 'Łęka'.*encoding="):
        read_file(content, where="g!=Łęka")
    assert read_file(where="g!=Łęka", encoding="cp1250").table() == WANTED
    with pytest.warns(aurocs.ROCWarning, match="guessed"):
        assert read_file(text("y,p,g", "{y},{p},a").encode() + b"1,0.5,K\xf6ln\n", where="g!=köln").table() == WANTED


def test_documents_record_what_was_assumed(tmp_path):
    (tmp_path / "data").write_text(STRAY.replace("y,p,", "g,y,p,").replace("\n0", "\na,0").replace("\n1", "\na,1"))
    data = aurocs.read(tmp_path / "data", assume="stray-quotes")
    report = aurocs.report("y", "p", data=data)
    report.save(tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["provenance"]["assumed"] == ["stray-quotes"]
    monitoring = aurocs.credit.monitor("y", "p", by="g", data=data, baseline=aurocs.roc(*zip(*ROWS, strict=True)))
    for result in (report, monitoring):
        result.save(tmp_path / "document.html")
        assert "Each line is a row, and a quote" in (tmp_path / "document.html").read_text(encoding="utf-8")
