"""The forms follow the job models, and what is taken away from them gives the same result elsewhere."""

import json
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Literal

import docx
import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

from aurocs._app import forms, labels, layout
from aurocs._app.entries import entries_of_job_file, job_values
from aurocs._app.examples import EXAMPLES
from aurocs._app.files import Files
from aurocs._app.tasks import Task, Wish, Workbench
from aurocs._cli.app import app
from aurocs._jobs import COMMANDS, job_class
from aurocs._jobs.values import Flag

MANUAL_DATA = Path(__file__).parents[2] / "examples/data"
LOANS = "lending_club.csv --label status --positive bad"


def test_every_field_has_a_place_and_no_word_is_a_flag():
    for by_command in forms.described()["forms"].values():
        assert by_command.keys() == COMMANDS.keys()
        for command, form in by_command.items():
            placed = [*form["first"], *(name for section in form["sections"] for name in section["names"])]
            absent = job_class(command).job_fields().keys() - set(placed)
            assert sorted(placed) == sorted(form["controls"])
            assert {name for name in absent if not name.endswith("query")} <= {"audience", "output", "as_json"}
            shown = [each["label"] for each in form["controls"].values()]
            assert len(set(shown)) == len(shown)
            assert not re.search(
                r"--\w|FILE|status 1", " ".join(shown + [each["help"] for each in form["controls"].values()])
            )


def test_the_layout_and_the_labels_name_only_fields_that_exist():
    known = {name for command in COMMANDS for name in job_class(command).job_fields()}
    placed = {name for names in layout.SECTIONS.values() for name in names}
    assert (
        placed | {name for page in layout.PAGES.values() for name in page.first} | {*labels._LABELS, *labels.HELP}
        <= known
    )


def test_a_new_option_appears_with_no_more_code(monkeypatch):
    class Extended(job_class("auc")):
        tie_rule: Annotated[Literal["half", "all_wrong"], Flag("NAME", "How a tie in --score counts.")] = "half"

    monkeypatch.setattr(forms, "job_class", lambda _: Extended)
    form = forms.form_of.__wrapped__("auc", "clinical").described()
    control = form["controls"]["tie_rule"]
    assert (control["label"], control["help"]) == ("Tie rule", "How a tie in “Tests, markers or risks” counts.")
    assert control["choices"] == [("half", "Half"), ("all_wrong", "All wrong")]
    assert any("tie_rule" in section["names"] for section in form["sections"])


def answers(files, command, entries, profession="general", **wish):
    wish = Wish(**{"task": "analyse", "command": command, "profession": profession, "entries": entries} | wish)
    task = Task(wish=wish, values=job_values(forms.form_of(command, profession), entries, files))
    return (json.loads(line) for line in Workbench().answers(task))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file)
def test_each_example_gives_a_result_with_no_warning(example, tmp_path):
    files = Files(tmp_path, [example.path])
    entries = {"files": [files.first[0].model_dump()], **example.entries}
    result = next(answers(files, example.command, entries, example.profession))
    assert (result["kind"], result["warnings"]) == ("result", [])
    if (MANUAL_DATA / example.file).exists():
        assert (MANUAL_DATA / example.file).read_bytes() == example.path.read_bytes()


def test_an_outcomes_codes_come_with_their_labels_and_a_message_names_its_field(tmp_path):
    rows = pd.DataFrame({"y": [0, 0, 1], "p": [3, 2, 1], "arm": ["a", "b", "b"]})
    pyreadstat.write_sav(rows, str(tmp_path / "a.sav"), variable_value_labels={"y": {0: "Ill", 1: "Well"}})
    files = Files(tmp_path, [tmp_path / "a.sav"])
    entries = {"files": [files.first[0].model_dump()]}
    (found,) = answers(files, "auc", entries, task="values", column="y", is_outcome=True)
    assert (found["values"], found["labels"], found["rows"]) == (["0", "1"], ["0 = Ill", "1 = Well"], [2, 1])
    (problem,) = answers(files, "auc", entries | {"labels": "arm", "scores": ["p"]}, "clinical")
    assert problem["text"].startswith("“Reference standard” (column 'arm') has the values")
    assert (problem["field"], problem["has_no_effect"]) == ("positive", False)
    assert [fix["field"] for fix in problem["fixes"]] == ["positive"]


def test_a_faulty_column_is_shown_at_its_field_and_an_idle_option_is_marked(tmp_path):
    (tmp_path / "a.csv").write_text("y,p,w\n0,1,1\n1,2,-1\n0,3,1\n1,4,1\n")
    files = Files(tmp_path, [tmp_path / "a.csv"])
    entries = {"files": [files.first[0].model_dump()], "labels": "y", "scores": ["p"]}
    *_, problem = answers(files, "auc", entries | {"weights": "w"})
    assert (problem["field"], problem["fixes"], problem["has_no_effect"]) == ("weights", [], False)
    *_, problem = answers(files, "auc", entries | {"fpr": "0.1"})
    assert (problem["field"], problem["has_no_effect"]) == ("fpr", True)
    for command, name in [("threshold", "threshold"), ("summary", "thresholds")]:
        *_, problem = answers(files, command, entries | {name: [["p", "0,1"]]})
        assert (problem["field"], problem["text"][:25]) == (name, "“Fixed cut-offs” is '0,1'")


def test_the_program_keeps_the_decimals_and_the_size_of_the_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("y,p\n0,1\n1,2\n0,3\n1,4\n")
    files = Files(tmp_path, [tmp_path / "a.csv"])
    entries = {"files": [files.first[0].model_dump()], "labels": "y", "scores": ["p"], "digits": "5", "font_size": "7"}
    with matplotlib.rc_context():
        exec(next(answers(files, "summary", entries))["python"], {})
        assert matplotlib.rcParams["font.size"] == 7
    plt.close("all")
    assert "0.75000 (" in "".join(cell.text for cell in docx.Document("a-summary.docx").tables[0].rows[1].cells)


def printed(*words):
    outcome = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return json.loads(outcome.stdout)


def numbers(content):
    return {
        name: value for name, value in content.items() if name not in ("provenance", "output", "warnings", "author")
    }


@pytest.mark.parametrize(
    "line",
    [
        f"report {LOANS} --score int_rate --score grade --order grade=A,B,C,D,E,F,G --at grade=D --at int_rate=15 "
        "--where term=term_60 --where 'annual_inc>=4e4' --baseline lending_club.csv --baseline-where term=term_36 "
        "--for credit --psi-bins int_rate=10,15 --rename 'int_rate=Rate = \"price\"' "
        "--limits limits.toml --notes notes.txt --author Risk",
        "auc follow_up.csv --label status --positive default --score pd_old --score pd_new --time months --horizon 6 "
        "--horizon pd_new=12 --competing repaid --controls event_free",
        f"curve {LOANS} --score annual_inc --lower annual_inc --kind pr --width 85mm -o plot.svg --where 'int_rate>25'",
        f"compare {LOANS} --score int_rate --baseline revol_util --metric partial_auc --fpr 0,0.2 --replicates 100",
        f"threshold {LOANS} --score int_rate --score grade --order grade=A,B,C,D,E,F,G --at int_rate=15 --at grade=D",
        "concordance follow_up.csv --label lgd --score lgd_estimate --ecb --omit-missing",
        "compare wines.csv --task multiclass --label cultivar --score 'old_*' --score 'new_*'",
        "confusion --tp 90 --fn 10 --fp 50 --tn 950 --prevalence 0.001",
        "power --auc 0.85 --reference 0.8 --correlation 0.5 --power 0.8",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_job_file_comes_back_from_the_form_as_the_same_job_command_and_program(line, tmp_path, monkeypatch):
    shutil.copytree(MANUAL_DATA, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("limits.toml").write_text("gini = { amber = 0.5 }")
    Path("notes.txt").write_text("A note.")
    printed(*shlex.split(line), "--save-job", "job.toml", "-o", "first.json")
    expected = numbers(json.loads(Path("first.json").read_text()))
    Path("first.json").unlink()

    loaded, files = entries_of_job_file(Path("job.toml").read_bytes(), "job.toml"), Files(tmp_path, [])
    entries, form = json.loads(json.dumps(loaded["entries"])), forms.form_of(loaded["command"], "general")
    for name in entries:
        if form.controls[name].kind == "file":
            entries[name] = [files.add(tmp_path / file["name"]).model_dump() for file in entries[name]]
    result = next(answers(files, loaded["command"], entries, loaded["profession"] or "general"))
    assert str(tmp_path) not in json.dumps(result)

    # Each writes JSON in place of its Word file, whose figures would take long.
    Path("again.toml").write_text(result["job"].replace(".docx", ".json"))
    for repeat in (
        lambda: printed("run", "again.toml"),
        lambda: printed(*shlex.split(result["command"].replace(".docx", ".json"))[1:]),
        lambda: exec(result["python"].replace(".docx", ".json"), {}),
    ):
        repeat()
        (written,) = tmp_path.glob("*.json")
        assert numbers(json.loads(written.read_text())) == expected
        written.unlink()


def test_a_filter_is_split_as_the_reader_splits_it_and_a_baselines_fault_stands_at_its_own_filter(tmp_path):
    job = b'command = "auc"\nwhere = { "age >= " = 45, "arm<>" = "a=b", term = 36 }'
    assert entries_of_job_file(job, "job.toml")["entries"]["where"] == [
        ("age ", ">=", "45"),
        ("arm", "<>", "a=b"),
        ("term", "=", "36"),
    ]
    for name, last in [("a.csv", ""), ("b.csv", "1,9,\n")]:
        (tmp_path / name).write_text("y,p,arm\n0,1,a\n1,2,a\n0,3,a\n1,4,a\n0,5,b\n" + last)
    files = Files(tmp_path, [tmp_path / "a.csv", tmp_path / "b.csv"])
    current, earlier = ([file.model_dump()] for file in files.first)
    entries = {"files": current, "labels": "y", "scores": ["p"], "by": ["arm"], "baseline": earlier}
    result = next(answers(files, "monitor", entries | {"baseline_where": [["arm", "<>", "b"]]}))
    assert result["warnings"][0]["fixes"][1:] == [{"field": "baseline_where", "value": ["arm", "!=", ""]}]
