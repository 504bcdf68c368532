"""The same inputs give the same bytes, and a document says what they were."""

import hashlib
import json
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest
import scipy
from scipy.special import expit
from written import page_text, raw_text, run, word_text

import aurocs
from oracles import LENIENT, binormal

pytestmark = pytest.mark.filterwarnings(LENIENT)

COLUMNS = "rows.csv --label y --score a --weight w"
AGAINST = f"{COLUMNS} --baseline earlier.csv --limits limits.toml --template bank.docx"
DOCUMENTS = "-o {0}.docx -o {0}.xlsx -o {0}.html -o {0}.json"
LINES = [
    f"report {AGAINST} --probability a --by branch --replicates 20 {DOCUMENTS.format('report')}",
    f"monitor {AGAINST} --by year --pd a {DOCUMENTS.format('monitor')} -o monitor.svg",
    f"auc {COLUMNS} --covariate b -o adjusted.json",
    f"curve {COLUMNS} --score b -o curve.png -o curve.tiff -o curve.svg -o curve.pdf -o curve.xlsx -o curve.csv",
]
PROGRAM = """
import shlex, sys
from aurocs._cli.app import app
for line in sys.argv[1:]:
    assert not app(shlex.split(line), standalone_mode=False), line
"""


def write_inputs(folder, rows):
    labels, scores = binormal(rows)
    rng, places = np.random.default_rng(0), np.arange(rows)
    branches = np.array(["north", "south", "east"])[places % 3]
    columns = labels.astype(int), expit(scores - 1), scores + rng.normal(size=rows), rng.uniform(1, 2, rows)
    lines = [",".join(map(str, row)) for row in zip(*columns, branches, 2020 + places % 4, strict=True)]
    for name, own in (("rows.csv", lines[rows // 4 :]), ("earlier.csv", lines[: rows // 4])):
        (folder / name).write_text("\n".join(["y,a,b,w,branch,year", *own]))
    (folder / "limits.toml").write_text("[auc]\namber = 0.7\nred = 0.6\n")
    docx.Document().save(folder / "bank.docx")


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_the_process_the_folder_the_threads_or_the_clock(tmp_path):
    write_inputs(tmp_path, 16_000)  # enough for NumPy's libraries to share a sum among threads
    inputs = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    outputs = []
    for count, zone in (("1", "UTC0"), ("2", "EAST-13")):
        (folder := tmp_path / count).mkdir()
        for name, content in inputs.items():
            (folder / name).write_bytes(content)
        names = "PYTHONHASHSEED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "SOURCE_DATE_EPOCH"
        environment = os.environ | dict.fromkeys(names, count) | {"TZ": zone}
        subprocess.run([sys.executable, "-c", PROGRAM, *LINES], cwd=folder, env=environment, check=True)
        outputs.append({path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()})
        time.sleep(2)  # a zip archive's times are in steps of two seconds
    assert len(outputs[0]) == len(inputs) + 16
    assert outputs[0] == outputs[1]


def test_no_file_holds_a_date_that_was_not_given(tmp_path):
    table = aurocs.summary(*binormal(100))
    for suffix in ("docx", "xlsx", "html", "json", "svg"):
        table.save(path := tmp_path / f"a.{suffix}")
        assert time.strftime("%Y-%m-%d", time.gmtime()) not in raw_text(path)


@pytest.mark.parametrize("command", ["report --skip curves", "monitor --by year"])
def test_a_document_records_its_job_inputs_and_libraries(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    write_inputs(tmp_path, 400)
    line = f"{command} {AGAINST.replace('bank', f'{tmp_path.as_posix()}/bank')} --date May {DOCUMENTS.format('a')}"
    assert run(line).exit_code == 0
    record = json.loads(Path("a.json").read_text("utf-8"))["provenance"]
    names = ["rows.csv", "earlier.csv", "limits.toml", "bank.docx"]
    hashes = {name: hashlib.sha256(Path(name).read_bytes()).hexdigest() for name in names}
    assert {file["name"]: file["sha256"] for file in record["inputs"]} == hashes
    versions = {"python": platform.python_version(), "numpy": np.__version__, "scipy": scipy.__version__}
    assert versions.items() <= record["libraries"].items()
    sheet = "\n".join(row[0] or "" for row in openpyxl.load_workbook("a.xlsx")["Report"].values)
    for text in (word_text("a.docx"), page_text(Path("a.html").read_text("utf-8")), sheet):
        for fact in (*hashes.values(), f"numpy {np.__version__}", f"aurocs {aurocs.__version__}", record["command"]):
            assert fact in text
        assert tmp_path.name not in text

    assert run(f"{record['command'].removeprefix('aurocs ')} -o again.docx").exit_code == 0
    assert Path("again.docx").read_bytes() == Path("a.docx").read_bytes()


@pytest.mark.parametrize("as_curve", [False, True], ids=["rows", "curve"])
@pytest.mark.parametrize("function", [aurocs.report, aurocs.credit.monitor], ids=["report", "monitor"])
def test_rows_and_a_baseline_from_python_have_a_hash_each(tmp_path, function, as_curve):
    labels, scores = binormal(300)

    def hashes(now, before):
        data = {"y": labels, "s": now, "year": np.arange(300) % 2}
        baseline = aurocs.roc(labels, before) if as_curve else data | {"s": before}
        function("y", "s", data=data, by="year", baseline=baseline).save(tmp_path / "a.json")
        record = json.loads((tmp_path / "a.json").read_text("utf-8"))["provenance"]
        assert f"{function.__name__}('y', 's', " in record["command"]
        return {file["name"]: file["sha256"] for file in record["inputs"]}

    nudged = scores.copy()
    nudged[7] = np.nextafter(nudged[7], 9)
    first = hashes(scores, scores)
    assert hashes(scores.copy(), scores.copy()) == first
    for other, changed in ((hashes(nudged, scores), "the rows used"), (hashes(scores, nudged), "the baseline")):
        assert [name for name in first if other[name] != first[name]] == [changed]


@pytest.mark.parametrize(
    ("given", "recorded"),
    [("{}/loans", "loans/"), ("{}/loans/", "loans/"), ("{}/*/year=*/*.csv", "'*/year=*/*.csv'"), ("loans/..", ".")],
)
def test_a_folder_or_a_pattern_is_recorded_so_that_it_runs_again(tmp_path, monkeypatch, given, recorded):
    monkeypatch.chdir(tmp_path)
    Path("loans/year=1").mkdir(parents=True)
    Path("loans/year=1/part.csv").write_text("y,s\n0,1\n1,2\n0,3\n1,4\n")
    first = run("report --label y --score s --json", given.format(tmp_path)).stdout
    command = json.loads(first)["provenance"]["command"]
    assert command.startswith(f"aurocs report {recorded} ")
    assert run(f"{command.removeprefix('aurocs ')} --json").stdout == first
