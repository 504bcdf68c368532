"""Flags, job files and Python are three ways to one result."""

import json
import shlex
import shutil
import tomllib
from pathlib import Path

import docx
import pytest
from click.testing import CliRunner

import aurocs
from aurocs._cli.app import app
from aurocs._jobs import COMMANDS, job_class

EXAMPLES = Path(__file__).parents[2] / "examples/data"
LOANS = "lending_club.csv --label status --positive bad"
PATIENTS = "patients.csv --label status --positive infection --omit-missing"
FOLLOWED = "follow_up.csv --label status --positive default --time months --horizon 12 --competing repaid"
OUTCOME = aurocs.Censored("months", "status", horizon=12, competing="repaid")
GRADES = {"grade": list("ABCDEFG")}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "jobs").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line):
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


def printed_json(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def loans(**reading):
    return {"data": aurocs.read("lending_club.csv", **reading), "positive": "bad"}


def patients():
    return {"data": aurocs.read("patients.csv"), "positive": "infection", "missing": "omit"}


def followed():
    return {"data": aurocs.read("follow_up.csv"), "positive": "default"}


JOBS = {
    "auc": (
        f"auc {LOANS} --score int_rate --score annual_inc --lower annual_inc --by term --initial-auc int_rate=0.8",
        lambda: aurocs.discrimination(
            "status",
            ["int_rate", "annual_inc"],
            direction={"int_rate": "higher", "annual_inc": "lower"},
            by="term",
            initial_auc={"int_rate": 0.8},
            **loans(),
        ),
    ),
    "auc, adjusted": (
        f"auc {PATIENTS} --score marker --strata site",
        lambda: aurocs.discrimination("status", "marker", strata="site", **patients()),
    ),
    "curve": (
        f"curve {LOANS} --score grade --order grade=A,B,C,D,E,F,G --prevalence 0.1",
        lambda: aurocs.curves("status", ["grade"], order=GRADES, prevalence=0.1, **loans()),
    ),
    "threshold": (
        f"threshold {LOANS} --score int_rate --score grade --order grade=A,B,C,D,E,F,G --at grade=d --min-recall 0.8 "
        "--for credit",
        lambda: aurocs.thresholds(
            "status",
            ["int_rate", "grade"],
            order=GRADES,
            threshold={"grade": "D"},
            min_recall=0.8,
            audience="credit",
            **loans(),
        ),
    ),
    "compare": (
        f"compare {FOLLOWED} --score pd_new --baseline pd_old --margin 0.01 --fail-if-worse",
        lambda: aurocs.compare(
            OUTCOME, ["pd_old", "pd_new"], baseline="pd_old", margin=0.01, fail_if_worse=True, **followed()
        ),
    ),
    "compare, decisions": (
        f"compare {PATIENTS} --score crp --score wbc --at crp=40 --threshold wbc=11 --margin 0.05",
        lambda: aurocs.compare_decisions(
            "status", ["crp", "wbc"], thresholds={"crp": 40, "wbc": 11}, margin=0.05, **patients()
        ),
    ),
    "concordance": (
        f"concordance {FOLLOWED} --score pd_new --method uno",
        lambda: aurocs.concordance(OUTCOME, "pd_new", method="uno", **followed()),
    ),
    "concordance, several": (
        f"concordance {FOLLOWED} --score pd_new --score pd_old",
        lambda: aurocs.compare(OUTCOME, ["pd_new", "pd_old"], metric="concordance", **followed()),
    ),
    "concordance, ECB": (
        "concordance follow_up.csv --label lgd --score lgd_estimate --ecb --omit-missing --initial-auc 0.75",
        lambda: aurocs.credit.ecb_validation(
            "lgd", "lgd_estimate", data=aurocs.read("follow_up.csv"), missing="omit", initial_auc=0.75
        ),
    ),
    "summary": (
        f"summary {PATIENTS} --score crp --score wbc --at crp=10 --at crp=40 --min-precision 0.7 --rename crp=CRP",
        lambda: aurocs.summary(
            "status",
            ["crp", "wbc"],
            thresholds={"crp": [10, 40]},
            min_precision=0.7,
            names={"crp": "CRP"},
            **patients(),
        ),
    ),
    "summary, a screen": (
        f"summary {PATIENTS} --all-scores --lower albumin",
        lambda: aurocs.summary("status", ["albumin"], direction="lower", all_scores=True, **patients()),
    ),
    "readers": (
        "readers reads.csv --label truth --score rating --reader reader --case case --modality modality",
        lambda: aurocs.reader_study(
            "truth", "rating", readers="reader", cases="case", modalities="modality", data=aurocs.read("reads.csv")
        ),
    ),
    "report": (
        f"report {LOANS} --score grade --order grade=A,B,C,D,E,F,G --where term=term_60 --for credit --min-ppv 0.1 "
        "--baseline lending_club.csv --baseline-where term=term_36 --replicates 200 --skip curves",
        lambda: aurocs.report(
            "status",
            ["grade"],
            order=GRADES,
            audience="credit",
            min_ppv=0.1,
            baseline=aurocs.read("lending_club.csv", where={"term": "term_36"}),
            replicates=200,
            skip="curves",
            **loans(where={"term": "term_60"}),
        ),
    ),
    "report, at two horizons": (
        "report follow_up.csv --label status --positive default --time months --competing repaid --score pd_new "
        "--score pd_old --probability pd_new --horizon pd_new=12 --horizon 6 --horizon 12 --at pd_new=0.1 "
        "--at pd_new=0.3 --risk-range 0.05,0.4 --for clinical --skip curves",
        lambda: aurocs.report(
            aurocs.Censored("months", "status", competing="repaid"),
            ["pd_new", "pd_old"],
            probabilities="pd_new",
            horizon={"pd_new": 12, "pd_old": [6, 12]},
            threshold={"pd_new": [0.1, 0.3]},
            risk_range=(0.05, 0.4),
            audience="clinical",
            skip="curves",
            **followed(),
        ),
    ),
    "auc, of complete cases in subgroups": (
        f"auc {PATIENTS} --complete-cases --score crp --score wbc --subgroup sex --subgroup site",
        lambda: aurocs.discrimination(
            "status", ["crp", "wbc"], subgroups=["sex", "site"], **patients() | {"missing": "complete"}
        ),
    ),
    "monitor": (
        f"monitor {LOANS} --score int_rate --by term --baseline lending_club.csv --psi-bins 10,15",
        lambda: aurocs.credit.monitor(
            "status", "int_rate", by="term", baseline=aurocs.read("lending_club.csv"), bins=[10, 15], **loans()
        ),
    ),
    "confusion": (
        "confusion --tp 90 --fn 10 --fp 50 --tn 950 --prevalence 0.01",
        lambda: aurocs.accuracy(aurocs.Confusion(tp=90, fn=10, fp=50, tn=950), prevalence=0.01),
    ),
    "power": (
        "power --auc 0.85 --reference 0.8 --correlation 0.5 --power 0.8",
        lambda: aurocs.power.two_aucs(0.8, 0.85, correlation=0.5, power=0.8),
    ),
}


def written(stem):
    """The JSON, and the Word file's tables and paragraphs."""
    document = docx.Document(f"{stem}.docx")
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in document.tables]
    return json.loads(Path(f"{stem}.json").read_text()), tables, [each.text for each in document.paragraphs]


def test_every_command_is_compared():
    assert {line.split()[0] for line, _ in JOBS.values()} == set(COMMANDS)


@pytest.mark.parametrize("name", JOBS)
def test_flags_a_saved_job_and_python_give_the_same(name):
    line, call = JOBS[name]
    assert run(f"{line} -o flags.json -o flags.docx --save-job jobs/job.toml").exit_code == 0
    assert run("run jobs/job.toml -o job.json -o job.docx").exit_code == 0
    result = call()
    for suffix in ("json", "docx"):
        result.save(f"python.{suffix}")
    assert written("job") == written("flags")

    (ours, our_tables, _), (theirs, their_tables, _) = written("python"), written("flags")
    if "provenance" in ours:  # it records how it was made
        assert ours["provenance"].pop("command").startswith(("aurocs.report(", "aurocs.credit.monitor("))
        assert theirs["provenance"].pop("command").startswith(f"aurocs {line.split()[0]} ")
        our_tables, their_tables = (
            [
                [row for row in table if "aurocs.report(" not in row[-1] and "aurocs report" not in row[-1]]
                for table in each
            ]
            for each in (our_tables, their_tables)
        )
    assert ours == theirs
    assert our_tables == their_tables
    assert our_tables or name == "power"


def test_a_saved_job_has_the_flags_long_names_and_paths_from_its_own_folder():
    run(f"report {LOANS} --score int_rate --score revol_util --for credit --at INT_RATE=15 --skip curves "
        "--missing-value 999 -o a.json --save-job jobs/a.toml")  # fmt: skip
    assert tomllib.loads(Path("jobs/a.toml").read_text()) == {
        "command": "report",
        "files": ["../lending_club.csv"],
        "label": "status",
        "positive": ["bad"],
        "score": ["int_rate", "revol_util"],
        "for": "credit",
        "threshold": {"int_rate": 15},
        "skip": ["curves"],
        "missing_value": ["999"],
        "output": ["../a.json"],
    }


def test_a_job_that_is_written_by_hand_runs_from_any_folder(folder, monkeypatch):
    (folder / "jobs [old]").mkdir()
    shutil.copy("lending_club.csv", "jobs [old]/2024.csv")
    (folder / "jobs [old]/a.toml").write_text(
        'command = "threshold"\nfiles = "20*.csv"\nlabel = "status"\npositive = "bad"\nscore = "int_rate"\n'
        'threshold = 15\nwhere = { term = "term_36", "annual_inc>=" = 50000 }\noutput = "a.json"\n',
        encoding="utf-8-sig",
    )
    wanted = printed_json(
        f"threshold {LOANS} --score int_rate --at 15 --where term=term_36 --where 'annual_inc>=50000'"
    )
    monkeypatch.chdir(folder / "jobs")
    assert run("run '../jobs [old]/a.toml'").exit_code == 0
    assert json.loads((folder / "jobs [old]/a.json").read_text()) == wanted


def test_flags_after_a_job_override_its_keys():
    shutil.copy("lending_club.csv", "later.csv")
    run(f"auc {LOANS} --score int_rate --confidence-level 0.9 --save-job a.toml")
    Path("lending_club.csv").unlink()
    (model,) = printed_json("run a.toml later.csv --score revol_util")["models"]
    assert (model["name"], model["auc"]["confidence_level"]) == ("revol_util", 0.9)


def test_values_with_and_without_a_score_survive_saving():
    line = f"monitor {LOANS} --score int_rate --score revol_util --by term --baseline lending_club.csv"
    wanted = printed_json(f"{line} --psi-bins 5 --psi-bins revol_util=50, --save-job a.toml")
    assert printed_json("run a.toml") == wanted
    assert wanted != printed_json(f"{line} --psi-bins 5")


GOOD_KEYS = {
    "command": '"report"',
    "files": '["../lending_club.csv"]',
    "label": '"status"',
    "positive": '["bad"]',
    "score": '["int_rate"]',
    "output": '["a.json", "a.html"]',
}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scor": '"x"'}, "the key 'scor' is no option of report. Did you mean 'score'?"),
        ({"fail_under": "0.7"}, "the key 'fail_under' is no option of report"),
        ({"weights": '"w"'}, "the key 'weights' is no option of report. Did you mean 'weight'?"),
        ({"command": '"reprot"'}, "command is 'reprot'. Use one of"),
        ({"command": None}, "the key command is missing"),
        ({"label": "3"}, "label is 3. Give text in quotes."),
        ({"label": '["a", "b"]'}, "label is ['a', 'b']. Give text in quotes."),
        ({"label": None}, "label is missing"),
        ({"prevalence": '"0.1"'}, "prevalence is '0.1'. Give a number."),
        ({"prevalence": "true"}, "prevalence is True. Give a number."),
        ({"seed": "1.5"}, "seed is 1.5. Give a whole number."),
        ({"omit_missing": '"yes"'}, "omit_missing is 'yes'. Give true or false."),
        ({"for": '"banks"'}, "for is 'banks'. Use one of 'credit', 'clinical'."),
        ({"initial_auc": '{ int_rate = "high" }'}, "initial_auc is 'high'. Give a number."),
        ({"threshold": "{ int_rate = [[1, 2]] }"}, "threshold is [1, 2]. Give a number"),
        ({"threshold": "{ int_rate = 2024-01-01 }"}, "threshold is 2024-01-01. Give a number"),
        ({"order": "5"}, "order is 5. Give a column"),
        ({"at": "1", "threshold": "2"}, "threshold and at are one option"),
        ({"files": '["../lending_clb.csv"]'}, "files: No file matches"),
        ({"baseline": '"2019.csv"'}, "baseline: No file matches"),
        ({"limits": '"limits.toml"'}, "limits: No file matches"),
        ({"notes": '"notes.txt"'}, "notes: No file matches"),
        ({"title": "no quotes"}, "is not a TOML file"),
    ],
)
def test_a_faulty_job_file_gets_one_error_that_names_the_key_and_writes_nothing(folder, keys, message):
    lines = [f"{key} = {value}" for key, value in (GOOD_KEYS | keys).items() if value is not None]
    (folder / "jobs/a.toml").write_text("\n".join(lines))
    result = run("run jobs/a.toml")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert "jobs/a.toml" in result.stderr
    assert [path.name for path in (folder / "jobs").iterdir()] == ["a.toml"]


def test_the_job_file_of_the_first_version_still_runs(folder):
    shutil.copy(Path(__file__).parents[1] / "data/job_v1.toml", folder / "jobs")
    assert run("run jobs/job_v1.toml").exit_code == 0
    content = json.loads((folder / "jobs/validation.json").read_text())
    assert [model["threshold"]["threshold"] for model in content["models"]] == ["D", 15]
    assert content["models"][0]["baseline"] is not None


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o a.json -o nowhere/b.html", "does not exist"),
        ("-o a.json -o b.bmp", "which format"),
        ("-o a.json -o lending_club.csv", "never overwritten"),
        ("-o a.json -o b.png --kind pr --interval", "--interval has no effect"),
        ("-o a.json -o b.html --kind calibration", "probabilit"),
        ("-o a.json --save-job lending_club.csv", "End it in .toml"),
        ("-o a.json --save-job nowhere/a.toml", "does not exist"),
        ("--save-job a.toml --weight nothing", "nothing"),
    ],
)
def test_nothing_is_written_unless_everything_can_be(folder, flags, message):
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    result = run(f"curve {LOANS} --score int_rate {flags}")
    assert result.exit_code == 2
    assert message in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


def test_a_job_never_takes_the_place_of_its_limits():
    Path("limits.toml").write_text("[auc]\namber = 0.7\nred = 0.6\n")
    result = run(f"report {LOANS} --score int_rate --limits limits.toml --json --save-job limits.toml")
    assert "never overwritten" in result.stderr
    assert Path("limits.toml").read_text().startswith("[auc]")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_flag_with_one_value_is_refused_twice(command):
    for setting in job_class(command).job_fields().values():
        if setting.flag.metavar and not setting.flag.repeats:
            flag = "--" + setting.keys[0].replace("_", "-")
            result = run(f"{command} {flag} 1 {flag} 2")
            assert (result.exit_code, result.stderr) == (
                2,
                f"Error: {flag} is given more than once, but takes one value. Give it once.\n",
            )


def test_a_bare_threshold_serves_several_scores_only_on_one_scale(faults):
    scores = f"{faults}/d.csv --label y --score a --score p"
    for command in ("threshold", "summary", "compare", "report --json"):
        result = run(f"{command} {scores} --at 1.5")
        assert result.exit_code == 2
        assert " a=1.5." in result.stderr
    given, chosen = (model["threshold"] for model in printed_json(f"threshold {scores} --at a=1.5")["models"])
    assert (given["threshold"], given["chosen_by"], chosen["chosen_by"]) == (1.5, "given", "youden")
    with pytest.raises(aurocs.InputError, match=r'threshold=\{"a": 1.5\}'):
        aurocs.thresholds("y", ["a", "p"], data=aurocs.read(faults / "d.csv"), threshold=1.5)

    risks = f"{FOLLOWED} --score pd_old --score pd_new --probability pd_old --probability pd_new"
    assert [model["threshold"]["threshold"] for model in printed_json(f"threshold {risks} --at 10%")["models"]] == [
        0.1
    ] * 2


def test_a_reports_recorded_command_gives_it_again():
    line = f"report {LOANS} --score grade --order grade=A,B,C,D,E,F,G --score int_rate --at int_rate=15"
    line += " --skip curves"
    content = printed_json(f"{line} --title 'A \"quoted\" $title' --where 'annual_inc>=50000' --omit-missing")
    assert printed_json(content["provenance"]["command"].removeprefix("aurocs ")) == content


@pytest.mark.parametrize("command", COMMANDS)
def test_help_groups_the_flags_with_the_commands_own_first(command):
    text = run(f"{command} --help").stdout
    headings = [line for line in text.splitlines() if line.endswith(":") and not line.startswith(" ")]
    assert next(heading for heading in headings if heading != "Arguments:") == "Options:"
    assert headings[-1] == "Output:"
    assert all(f"--{key.replace('_', '-')}" in text for each in job_class(command).job_fields().values()
               for key in each.keys if key != "files")  # fmt: skip
