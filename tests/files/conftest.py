import json
import shlex

import pytest
from click.testing import CliRunner

import aurocs
from aurocs._cli.app import app


@pytest.fixture
def read_file(tmp_path):
    """The curve of the columns y and p of a file with this content, or of one that the test has written."""

    def read_file(content=None, name="data", **options):
        if content is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return aurocs.roc_from_file(tmp_path / name, **{"label": "y", "score": "p"} | options)

    return read_file


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line, *more: CliRunner().invoke(app, [*shlex.split(line), *more], catch_exceptions=False)


@pytest.fixture
def answer(command):
    """The JSON of a command that succeeds."""

    def answer(line, *more):
        result = command(line, *more, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return answer


@pytest.fixture
def refusal(command, tmp_path):
    """The one line of a command that fails with status 2 and writes nothing."""

    def refusal(line, *more):
        before = sorted(tmp_path.rglob("*"))
        result = command(line, *more, "-o", "out.html", "--save-job", "job.toml")
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1), result.output
        assert sorted(tmp_path.rglob("*")) == before
        return result.stderr

    return refusal
