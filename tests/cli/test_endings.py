"""However a command ends, it leaves at most one line and no files, and only a failed gate gives status 1."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from tables import CSV

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and devices")
AUC = ["auc", "-", "--label", "y", "--score", "p", "--method", "score"]


@pytest.fixture
def ending(tmp_path):
    def ending(arguments=AUC, first="", content=CSV, **options):
        """The status and the lines on standard error, after the statements `first` in the same process."""
        script = f"import os, resource, signal, sys\nfrom aurocs._cli.app import main\n{first}\nmain()"
        done = subprocess.run(
            [sys.executable, "-c", script, *arguments],
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options,
            input=content,
            text=True,
            timeout=60,
            env=os.environ | {"TMPDIR": str(tmp_path)},
        )
        assert list(tmp_path.iterdir()) == []
        return done.returncode, (done.stderr or "").splitlines()

    return ending


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_closed_standard_output(ending, closed_pipe):
    status, (line,) = ending(preexec_fn=lambda: os.close(1))
    assert (status, "could not be written" in line) == (2, True)
    assert ending(["--help"], stdout=closed_pipe) == (0, [])


def test_a_full_standard_output(ending):
    with Path("/dev/full").open("w") as full:
        status, (line,) = ending(stdout=full)
    assert (status, "No space left" in line) == (2, True)


def test_the_status_does_not_depend_on_standard_error(ending, closed_pipe):
    assert ending(content="y,p\n1,x\n", stderr=closed_pipe) == (2, [])


def test_a_full_temporary_folder(ending):
    status, (line,) = ending(first="resource.setrlimit(resource.RLIMIT_FSIZE, (10**4, 10**4))", content=CSV * 1000)
    assert (status, "set TMPDIR" in line) == (2, True)


def test_running_out_of_memory(ending):
    """There is too little room even to load the libraries that read a file."""
    first = (
        "from aurocs._jobs import job_class\njob_class('auc').model_rebuild()\n"
        "size = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize() + 3 * 10**7\n"
        "resource.setrlimit(resource.RLIMIT_AS, (size, size))"
    )
    status, (line,) = ending(first=first)
    assert (status, "does not fit in memory" in line) == (2, True)


def during_the_scan(statement):
    return f"import aurocs._files.extract as module\nmodule.Scan = lambda rows, *_: {statement}"


@pytest.mark.parametrize(("number", "status"), [(15, 143), (2, 130)])
def test_a_signal_during_a_query(ending, number, status):
    """DuckDB swallows the exception that the handler raises."""
    timer = f"threading.Timer(0.2, os.kill, (os.getpid(), {number})).start()"
    first = "import threading, time\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    first += during_the_scan(
        f"{timer} or rows.engine.rows('SELECT count(*) FROM range(2000000000)') and time.sleep(30)"
    )
    assert ending(first=first) == (status, [])


@pytest.mark.parametrize(("text", "status"), [("MemoryError", 2), ("index out of bounds", 70)])
def test_a_librarys_panic_is_not_a_failed_gate(ending, text, status):
    first = f"class Panic(BaseException): pass\ndef panic(): raise Panic({text!r})\n"
    assert ending(first=first + during_the_scan("panic()"))[0] == status


def test_a_fault_of_ours_is_not_a_failed_gate(ending):
    status, lines = ending(first=during_the_scan("1 / 0"))
    assert (status, lines[-1]) == (70, "ZeroDivisionError: division by zero")


@pytest.mark.parametrize(
    ("command", "suffix"), [("curve", "pdf"), ("curve", "tiff"), ("curve", "npz"), ("summary", "docx")]
)
def test_a_full_disk(ending, tmp_path, tmp_path_factory, command, suffix):
    data = tmp_path_factory.mktemp("input") / "a.csv"
    data.write_text(CSV)
    arguments = [command, str(data), "--label", "y", "--score", "p", "-o", str(tmp_path / f"a.{suffix}")]
    status, (line,) = ending(arguments, first="resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert (status, f"a.{suffix}" in line) == (2, True)


def test_json_that_is_nested_too_deeply(ending, faults):
    status, (line,) = ending(["auc", str(faults / "deep4.jsonl"), "--label", "y", "--score", "a"])
    assert (status, "row 2" in line) == (2, True)
