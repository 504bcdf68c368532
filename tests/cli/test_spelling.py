import pandas as pd
import pytest
from click.testing import CliRunner

from aurocs._base.messages import ForScore, Keyword, Message, Option, Phrase
from aurocs._cli.app import app
from aurocs._cli.spelling import Spelling
from aurocs._jobs import job_class


def errors(tmp_path, columns, *arguments):
    pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
    return CliRunner().invoke(app, ["auc", str(tmp_path / "data.csv"), "--label", "y", *arguments]).stderr


@pytest.mark.parametrize("name", ["cost_fn", "positive=", 'missing="omit"', "challenger is"])
def test_a_column_that_is_named_like_an_option_is_left_alone(tmp_path, name):
    printed = errors(tmp_path, {"y": [1] * 30 + [0] * 30, name: range(60)}, "--score", name)
    assert f"The AUC of {name} is" in printed
    assert "pass --lower" in printed


def test_a_group_that_is_named_like_an_option_is_left_alone(tmp_path):
    columns = {"y": [0, 1, 0, 1, 1], "s": [1, 2, 3, 4, 5], "g": ["a", "a", "b", "b", "positive="]}
    assert "one class: 'positive='." in errors(tmp_path, columns, "--score", "s", "--by", "g")


@pytest.mark.parametrize(
    ("part", "spelled"),
    [
        (Option("cost_fn"), "--cost-fn"),
        (Keyword("weights"), "--weight"),
        (Keyword("cost_fn", 0.5), "--cost-fn 0.5"),
        (Keyword("missing", "omit"), "--omit-missing"),
        (Phrase("unknown", Message("give ", Option("cost_fn"))), "give --cost-fn"),
        (Option("max_points"), "max_points"),
        (ForScore("threshold", "my score", "1.5"), "--at 'my score=1.5'"),
    ],
)
def test_only_the_flags_that_the_command_has_are_named(part, spelled):
    assert Spelling(job_class("threshold").job_fields())(Message(part)) == spelled
