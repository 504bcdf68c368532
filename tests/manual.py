"""Runs the examples of a Markdown page, and holds them to the output that it shows."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_page(page, **names):
    """In the current folder. Returns how many examples ran."""
    Path("examples").symlink_to(ROOT / "examples")
    ran = 0
    for language, block in re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False)
            assert not failed
            ran, names = ran + tried, test.globs
        else:
            ran += sum(
                run_command(*each) for each in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
            )
    return ran


def run_command(command, shown):
    """A command that shows no output need only succeed, and one that shows an error must be refused."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path})
    assert done.returncode == (2 if shown.startswith("Error: ") else 0), done.stderr
    assert not shown or doctest.OutputChecker().check_output(shown, done.stdout + done.stderr, FLAGS), done.stdout
    return 1
