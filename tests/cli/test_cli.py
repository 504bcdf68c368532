import contextlib
import csv
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import aurocs
from aurocs._cli.app import app
from oracles import binormal

COMMAND = [sys.executable, "-m", "aurocs"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or terminals")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def as_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


@pytest.fixture
def on_loans(loans_file):
    return [loans_file, "--label", "status", "--positive", "bad", "--score", "int_rate"]


@pytest.fixture
def table(tmp_path):
    def table(name="data.csv", **columns):
        frame = pd.DataFrame(columns)
        frame.to_parquet(tmp_path / name) if name.endswith("parquet") else frame.to_csv(tmp_path / name, index=False)
        return [tmp_path / name, "--label", next(iter(columns))]

    return table


def test_auc_gives_the_librarys_numbers(on_loans, loans):
    found = as_json(
        "auc",
        *on_loans,
        "--score",
        "grade",
        "--order",
        "Grade=a,b,c,d,e,f,g",
        "--score",
        "annual_inc",
        "--lower",
        "annual_inc",
        "--by",
        "term",
    )
    rate, grade, income = found["models"]
    curve = aurocs.roc("status", "int_rate", data=loans, positive="bad")
    assert (found["schema_version"], found["warnings"], rate["auc"], rate["ks"]) == (
        1,
        [],
        curve.auc_interval().to_dict(),
        curve.ks,
    )
    assert (round(grade["auc"]["value"], 10), income["direction"]) == (0.7301232402, "lower")
    assert [(row["key"], row["positives"]) for row in rate["segments"]["groups"]] == [
        ({"term": "term_36"}, 328),
        ({"term": "term_60"}, 189),
    ]
    assert "0.7420  0.7216 to 0.7623" in run("auc", *on_loans).stdout


def test_a_small_sample_gets_one_interval_that_holds_and_no_warning(table):
    arguments = ["auc", *table(y=[0, 0, 1, 1], s=[1, 2, 3, 4]), "--score", "s"]
    result = run(*arguments)
    low = aurocs.roc([0, 0, 1, 1], [1, 2, 3, 4]).auc_interval(method="score").low
    assert (result.stdout.count(" to "), result.stderr) == (1, "")
    assert f"{low:.4f} to 1.0000" in result.stdout
    assert "1.0000 to 1.0000" in run(*arguments, "--method", "delong").stdout


def test_a_backwards_score_names_the_flag(on_loans):
    assert "leave out --lower" in run("auc", *on_loans, "--lower", "int_rate").stderr


def test_a_gap_in_one_score_costs_the_others_rows_only_in_a_comparison(table):
    labels, scores = binormal(100)
    files = [
        *table(y=labels, a=scores, b=[None, *scores[1:].round()]),
        "--score",
        "a",
        "--score",
        "b",
        "--omit-missing",
    ]
    assert [model["omitted"] for model in as_json("auc", *files)["models"]] == [0, 1]
    assert [model["omitted"] for model in as_json("compare", *files)["models"]] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["auc", "--fail-under", "0.74"], 0),
        (["auc", "--fail-under", "0.74", "--score", "revol_util"], 1),
        (["compare", "--baseline", "revol_util", "--margin", "0.01", "--fail-if-worse"], 0),
        (["compare", "--score", "revol_util", "--baseline", "int_rate", "--margin", "0.01", "--fail-if-worse"], 1),
        (["compare", "--score", "revol_util", "--baseline", "int_rate", "--margin", "0.3", "--fail-if-worse"], 0),
        (
            [
                "compare",
                "--baseline",
                "revol_util",
                "--fail-if-worse",
                "--metric",
                "fpr",
                "--tpr",
                "0.5",
                "--replicates",
                "99",
            ],
            0,
        ),
    ],
)
def test_gates(on_loans, arguments, status):
    assert run(*arguments, *on_loans).exit_code == status
    assert json.loads(run(*arguments, *on_loans, "--json").stdout)["gate"]["passed"] == (status == 0)


def test_the_printed_threshold_gives_the_printed_matrix(table):
    files = [*table("data.parquet", y=[0, 1, 0, 1], s=np.float32([0.12341, 0.12344, 0.1, 0.7])), "--score", "s"]
    chosen = run("threshold", *files).stdout
    again = run("threshold", *files, "--at", chosen.split()[4]).stdout
    assert "TP 2" in chosen
    assert "FP 0" in chosen
    assert chosen.partition("\n\n")[2] == again.partition("\n\n")[2]
    assert as_json("threshold", *files, "--at", "0.7")["models"][0]["threshold"]["tp"] == 1


def test_threshold_options_reach_the_library(on_loans, loans):
    curve = aurocs.roc("status", "int_rate", data=loans, positive="bad")
    cheapest = as_json(
        "threshold", *on_loans, "--cost-fn", 8, "--cost-fp", 1, "--prevalence", 0.1, "--bootstrap", "--replicates", 50
    )["models"][0]
    wanted = curve.bootstrap(replicates=50).best_threshold(cost_fn=8, cost_fp=1, prevalence=0.1)
    assert (cheapest["threshold"]["rates"]["ppv"]["value"], cheapest["bootstrap"]["high"]) == (
        wanted.apparent.ppv,
        wanted.high,
    )
    assert (
        curve.guaranteed_threshold(max_fpr=0.1).rule
        in run("threshold", *on_loans, "--max-fpr", 0.1, "--guarantee").stdout
    )


def test_curve_prints_writes_and_draws(on_loans, tmp_path):
    rows = as_json("curve", *on_loans)["models"][0]["table"]
    assert (rows[0]["threshold"], rows[0]["ppv"], rows[-1]["tp"]) == ("inf", None, 517)
    assert len(run("curve", *on_loans).stdout.splitlines()) == len(rows) + 3
    for name, start in (
        ("a.png", b"\x89PNG"),
        ("a.svg", b"<?xml"),
        ("a.PDF", b"%PDF"),
        ("a.csv", b"score,operator,threshold"),
    ):
        assert run("curve", *on_loans, "-o", tmp_path / name).exit_code == 0
        assert (tmp_path / name).read_bytes().startswith(start)


def test_confusion_and_power():
    rates = as_json("confusion", "--tp", 31, "--fn", 3, "--fp", 12, "--tn", 32, "--prevalence", 0.07)["rates"]
    assert round(rates["ppv"]["value"], 3) == 0.201
    assert rates["ppv"] == aurocs.Confusion(tp=31, fn=3, fp=12, tn=32).with_prevalence(0.07).interval("ppv").to_dict()
    assert "30 positives and 51 negatives" in run("power", "--auc", 0.73, "--power", 0.95, "--ratio", 1.7).stdout
    assert (
        as_json("power", "--auc", 0.85, "--reference", 0.8, "--correlation", 0.5, "--power", 0.8, "--ratio", 4)[
            "positives"
        ]
        == 238
    )
    assert (
        as_json("power", "--rate", 0.9, "--width", 0.1)["size"],
        as_json("power", "--auc", 0.8, "--width", 0.1)["positives"],
    ) == (141, 151)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["auc", "--score", "int_rat"], "Did you mean 'int_rate'?"),
        (["auc", "--score", "grade"], "--order COL=A,B,C"),
        (["auc", "--lower", "rate"], "not a --score"),
        (["auc", "--where", "term"], "equals sign"),
        (["auc", "--sheet", "x"], "Leave out --sheet"),
        (["auc", "--encoding", "klingon"], "unknown"),
        (["auc", "--confidence-level", "95"], "--confidence-level is 95"),
        (["auc", "--memory-limit", "lots"], "such as 1GB"),
        (["auc", "--memory-limit", "1GB", "--by", "term"], "does not work with --by"),
        (["curve", "--step", "1e-12"], "over the limit"),
        (["curve", "--band"], "no effect"),
        (["curve", "-o", "x.bmp"], "which format"),
        (["curve", "-o", "nowhere/x.png"], "does not exist"),
        (["threshold", "--min-ppv", "0.99"], "best attainable is --min-ppv 0."),
        (["threshold", "--at", "high"], "Give a number"),
        (["threshold", "--at", "1", "--max-fpr", "0.1"], "no effect with --at"),
        (["compare"], "two or more"),
        (["compare", "--score", "revol_util", "--fail-if-worse"], "needs --baseline"),
        (["threshold", "--prevalence", "5"], "--prevalence is 5"),
        (["threshold", "--guarantee"], "exactly one of --max-fpr and --min-tpr"),
        (["compare", "--score", "revol_util", "--metric", "partial_auc", "--fpr", "0.1"], "such as 0,0.1"),
        (["report"], "document with -o"),
        (["report", "--json", "--by", "annual_inc"], "over the limit of 1,000"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_fix(on_loans, arguments, message):
    result = run(*arguments, *on_loans)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_grouping_by_an_identifier_is_refused(table):
    result = run("auc", *table(y=np.arange(150_000) % 2, s=0.5, id=np.arange(150_000)), "--score", "s", "--by", "id")
    assert "limit of 100,000" in result.stderr


def test_the_input_is_never_overwritten(table, tmp_path):
    files = table(y=[0, 1], s=[1, 2])
    make_link = os.link if sys.platform == "win32" else os.symlink  # there, a symbolic one needs a privilege
    make_link(files[0], tmp_path / "link.csv")
    for output in (files[0], tmp_path / "link.csv"):
        assert "never overwritten" in run("curve", *files, "--score", "s", "-o", output).stderr
    assert files[0].read_text() == "y,s\n0,1\n1,2\n"


@pytest.mark.parametrize("name", ["<b>x</b>", "$a_$", "[/red]", "=1+1", "a\"b'c", "\x1b[31m"])
def test_names_stay_text_in_the_terminal_plots_and_csv(table, tmp_path, name):
    labels, scores = binormal(200)
    files = [*table(y=labels, g=[name, "other"] * 100, **{name: scores}), "--score", name]
    shown = name.replace("\x1b", r"\x1b")
    assert run("auc", *files, "--by", "g").stdout.count(shown) == 2  # as the score, and as a group
    assert run("curve", *files, "--kind", "ks", "-o", tmp_path / "a.png").exit_code == 0
    run("curve", *files, "-o", tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        assert next(csv.DictReader(file))["score"] == ("'" + name if name[0] == "=" else name)


@pytest.mark.parametrize(
    "design",
    [[], ["--weight", "w"], ["--count", "n"], ["--lower", "s"], ["--where", "n=2", "--weight", "w", "--count", "n"]],
)
def test_working_on_disk_gives_the_in_memory_result(table, tmp_path, monkeypatch, design):
    monkeypatch.setattr("aurocs._evaluation.on_disk._MOST_CELLS", 2000)
    for seed, name in enumerate(["1.csv", "2.parquet", "3.csv"]):
        labels, scores = binormal(9000, seed)
        scores = np.select([scores < 0, scores > 3.5], [0, np.nan], scores.round(3 + seed))  # one heavy tie, and gaps
        table(name, y=labels * (seed > 0), s=scores, w=1 + np.arange(9000) % 7 / 3, n=1 + np.arange(9000) % 300 // 100)
    arguments = ["auc", tmp_path / "*", "--label", "y", "--score", "s", "--score", "w", "--omit-missing", *design]
    in_memory, on_disk = as_json(*arguments), as_json(*arguments, "--memory-limit", "300MB")
    assert on_disk["warnings"] == in_memory["warnings"]
    for found, wanted in zip(on_disk["models"], in_memory["models"], strict=True):
        assert found["omitted_by_class"] == wanted["omitted_by_class"]
        assert "--weight" in design or found["auc"]["value"] == wanted["auc"]["value"]
        for name in ("value", "low", "standard_error"):
            assert found["auc"][name] == pytest.approx(wanted["auc"][name], rel=1e-11)
        assert (found["ks"], found["positives"]) == pytest.approx((wanted["ks"], wanted["positives"]), rel=1e-11)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
@pytest.mark.parametrize("scores", [2**62 + np.arange(5000), np.r_[-np.inf, np.arange(4998) * 5e-324, np.inf]])
def test_working_on_disk_keeps_every_digit(table, name, scores):
    arguments = table(name, y=np.arange(5000) % 2, s=scores)
    (found,) = as_json("auc", *arguments, "--score", "s", "--memory-limit", "300MB")["models"]
    assert found["auc"]["value"] == 2501 / 5000


def test_working_on_disk_names_the_row_of_a_fault_in_a_late_block(table, monkeypatch):
    monkeypatch.setattr("aurocs._evaluation.on_disk._MOST_CELLS", 2000)
    rows = np.arange(5000)
    arguments = ["auc", *table(y=rows % 2, s=rows, w=np.where(rows == 4500, -1, 1)), "--score", "s", "--weight", "w"]
    assert "row 4,502" in run(*arguments, "--memory-limit", "300MB").stderr


@posix
def test_a_full_disk_is_not_blamed_on_the_file(table):
    import resource

    labels, scores = binormal(50_000)
    done = subprocess.run(
        [*COMMAND, "auc", *table(y=labels, s=scores), "--score", "s", "--memory-limit", "1GB"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)),
    )
    assert (done.returncode, b"set TMPDIR" in done.stderr) == (2, True)


def test_standard_input_and_the_version(on_loans, loans_file):
    piped = subprocess.run(
        [*COMMAND, "auc", "-", *on_loans[1:]], input=loans_file.read_bytes(), capture_output=True, check=True
    )
    assert (b"0.7420" in piped.stdout, piped.stderr) == (True, b"")
    assert (
        run("--version").stdout
        == f"aurocs {aurocs.__version__} ({'native' if aurocs._kernel.compiled else 'numpy'} kernel)\n"
    )


@posix
def test_a_closed_pipe_is_quiet(table):
    labels, scores = binormal(20_000)
    with subprocess.Popen(
        [*COMMAND, "curve", *table(y=labels, s=scores), "--score", "s"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
@pytest.mark.parametrize(("no_color", "is_styled"), [("", True), ("1", False)])
def test_a_terminal_gets_style_unless_no_color(on_loans, no_color, is_styled):
    ours, theirs = os.openpty()
    subprocess.run(
        [*COMMAND, "auc", *on_loans],
        stdout=theirs,
        env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"},
        check=True,
    )
    assert (b"\x1b[" in os.read(ours, 4096)) == is_styled
    os.close(ours), os.close(theirs)


@posix
@pytest.mark.parametrize("ending", ["error", signal.SIGINT, signal.SIGTERM])
def test_temporary_files_go_away(tmp_path, ending):
    arguments = [*COMMAND, "auc", "-", "--label", "y", "--score", "s", "--memory-limit", "1GB"]
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen(
        arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    ) as process:
        while not list(tmp_path.glob("*/*")):
            assert process.poll() is None
            time.sleep(0.05)
        if ending != "error":
            process.send_signal(ending)
        with contextlib.suppress(BrokenPipeError):
            errors = process.communicate(b"y,s\n0,1\n1,oops\n", timeout=60)[1]
    assert (process.returncode, list(tmp_path.iterdir())) == (2 if ending == "error" else 128 + ending, [])
    assert b"Traceback" not in errors
