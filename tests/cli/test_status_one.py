"""Status 1 means a failed gate, though Click gives it to several other endings."""

import pytest
from click.testing import CliRunner

from aurocs._cli import app


def run_with_failing_load(monkeypatch, failure):
    def load(_name):
        raise failure

    monkeypatch.setattr(app, "_load", load)
    return CliRunner().invoke(app.app, ["auc"], catch_exceptions=False)


def test_ctrl_c_while_a_command_loads_is_an_interruption(monkeypatch):
    assert run_with_failing_load(monkeypatch, KeyboardInterrupt).exit_code == 130


def test_an_unexpected_end_of_file_is_left_to_be_reported_as_an_internal_error(monkeypatch):
    with pytest.raises(RuntimeError, match="cut short"):
        run_with_failing_load(monkeypatch, EOFError("cut short"))
