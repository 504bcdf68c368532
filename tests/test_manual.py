import ast
import re
import subprocess
import sys

import pytest

from aurocs._base.checks import LIMITS
from manual import ROOT, run_page

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUN_ELSEWHERE = ("spark", "from-torchmetrics")  # beside the tests that have their libraries
WITH_EXAMPLES = [
    page for page in PAGES if re.search("```(pycon|console)", page.read_text()) and page.stem not in RUN_ELSEWHERE
]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.stem)
def test_the_examples_give_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_page(page) > 0


def test_the_generated_reference_is_current():
    done = subprocess.run([sys.executable, ROOT / "docs/reference/make.py", "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_example_program_is_run_by_a_page():
    text = "".join(page.read_text() for page in WITH_EXAMPLES)
    assert [
        path.name for path in (ROOT / "examples").glob("*.py") if f"$ python examples/{path.name}" not in text
    ] == []


def test_the_validation_is_short_and_does_no_arithmetic():
    program = ast.parse((ROOT / "examples/validate_scorecard.py").read_text())
    assert sum(isinstance(node, ast.stmt) for node in ast.walk(program)) <= 15
    assert [
        ast.unparse(node)
        for node in ast.walk(program)
        if isinstance(node, ast.BinOp) and "Path" not in ast.unparse(node)
    ] == []


def test_every_limit_is_stated():
    page = (ROOT / "docs/limits.md").read_text().lower()
    assert [name for name, limit in LIMITS.items() if not re.search(rf"\| {name}[^|]*\| {limit:,} \|", page)] == []
