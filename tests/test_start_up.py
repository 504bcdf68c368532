"""Imports are most of the time that a command takes on a small file."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

import aurocs

_SCRIPT = "import sys, aurocs._cli.app as app\ntry: app.main()\nfinally: print(*sys.modules, file=sys.stderr)"


def test_auc_on_plain_rows_loads_only_what_it_needs(loans_file):
    arguments = ["auc", loans_file, "--label", "status", "--positive", "bad", "--score", "int_rate"]
    done = subprocess.run([sys.executable, "-c", _SCRIPT, *arguments], capture_output=True, text=True, check=True)
    ours = {"aurocs.credit", "aurocs._analysis.charts", "aurocs._analysis.curve.roc", "aurocs._analysis.thresholds"}
    heavy = {*ours, "arro3", "charset_normalizer", "docx", "jinja2", "matplotlib", "pandas", "scipy", "xlsxwriter"}
    assert "duckdb" in done.stderr.split()
    assert heavy.intersection(done.stderr.split()) == set()


def test_help_lists_the_commands_without_loading_them():
    done = subprocess.run([sys.executable, "-c", _SCRIPT, "--help"], capture_output=True, text=True, check=True)
    assert "confusion    Every rate" in done.stdout
    assert {"duckdb", "numpy"}.intersection(done.stderr.split()) == set()


def test_every_public_name_loads():
    assert set(aurocs.__all__) <= set(dir(aurocs))
    assert all(hasattr(aurocs, name) for name in aurocs.__all__)


@pytest.mark.parametrize("name", ["credit", "metrics", "power", "spark"])
def test_a_namespace_needs_no_import_of_its_own(name):
    if name == "spark" and not find_spec("pyspark"):
        pytest.skip("PySpark is not installed")
    script = f"import aurocs; print('spark' in dir(aurocs), aurocs.{name}.__name__)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", f"aurocs.{name}"]
