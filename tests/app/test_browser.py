"""The app as a person uses it, in Chromium."""

import json
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import docx
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect

from aurocs._cli.app import app as command_line
from aurocs._jobs import COMMANDS
from served import ENDLESS, EXAMPLES

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("app")]
expect.set_options(timeout=60_000)

DATA = Path(__file__).parents[2] / "examples/data"
ROWS = "0,0.1\n0,0.4\n1,0.35\n1,0.8\n"  # their AUC is 0.75


class User:
    def __init__(self, page, folder):
        self.page = page
        self.folder = folder

    def start(self, path, job="auc"):
        self.page.set_input_files("#start-file", path)
        self.page.wait_for_selector("#workspace")
        self.go_to(job)

    def go_to(self, job):
        self.page.click(f"#jobs a[href='#{job}']")
        self.page.wait_for_selector(f"#jobs a[href='#{job}'][aria-current=page]")

    def field(self, name):
        field = self.page.locator(f"[data-field={name}]")
        field.evaluate("field => field.closest('details')?.setAttribute('open', '')")
        return field

    def enter(self, **entries):
        """A list is ticked, a tuple is a new row, True a switch, and a path a file."""
        for name, value in entries.items():
            field = self.field(name)
            if isinstance(value, list):
                for each in value:
                    field.locator(f"input[value='{each}']").click()
            elif isinstance(value, tuple):
                field.get_by_role("button", name="Add to").click()
                for place, cell in enumerate(value):
                    self._fill(field.locator(".cells").last.locator("input, select").nth(place), cell)
            elif isinstance(value, Path):
                field.locator("input").set_input_files(value)
                expect(field.locator(".file:not(.lacking)")).to_contain_text(value.name)
            elif value is True:
                field.locator("input").check()
            else:
                self._fill(field.locator("input, select"), value)

    def _fill(self, control, text):
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(text)
        else:
            control.fill(text)

    def result(self):
        self.page.wait_for_selector("#output[data-phase=done]")
        return self.page.inner_text("#document")

    def problem_at(self, name):
        return self.page.locator(f"[data-field={name}] .message")

    def download(self, label):
        self.result()
        with self.page.expect_download() as waiting:
            self.page.get_by_role("button", name=label, exact=True).click()
        waiting.value.save_as(path := self.folder / "downloads" / waiting.value.suggested_filename)
        return path

    def json(self):
        self.page.click("#more")
        return json.loads(self.download("Download JSON").read_text())


@pytest.fixture
def visit(browser, app, tmp_path):
    """Open the app, and afterwards hold it to no request elsewhere, no breach of its policy and no script's error."""
    events, contexts = [], []

    def visit(beside=None, **options):
        if beside is None:
            contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: urlsplit(request.url).port in (app.port, None) or events.append(request.url))
        page.on("console", lambda message: "status of 400" in message.text or events.append(message.text))
        page.on("pageerror", lambda error: events.append(error.stack))
        page.goto(app.address)
        page.wait_for_selector("#start")
        return User(page, tmp_path)

    yield visit
    for context in contexts:
        context.close()
    assert events == []


@pytest.fixture
def user(visit):
    return visit()


def run(line):
    outcome = CliRunner().invoke(command_line, shlex.split(line), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr


def cells(path):
    if path.suffix == ".docx":
        return [[cell.text for row in table.rows for cell in row.cells] for table in docx.Document(path).tables]
    return [list(sheet.values) for sheet in openpyxl.load_workbook(path)]


LOANS = {"labels": "status", "positive": ["default"]}
OF_LOANS = "loans.csv --label status --positive default"
PATIENTS = {"labels": "status", "positive": ["infection"]}
# For each job: its file, what is entered, and the same as a command.
JOBS = {
    "report": (
        EXAMPLES / "loans.csv",
        LOANS | {"scores": ["pd"], "probabilities": ["pd"], "by": ["region"], "cost_fn": "8", "cost_fp": "1"},
        f"{OF_LOANS} --score pd --probability pd --by region --cost-fn 8 --cost-fp 1",
    ),
    "auc": (
        DATA / "follow_up.csv",
        LOANS | {"scores": ["pd_new"], "time": "months", "horizon": ("", "12"), "competing": ["repaid"]},
        "follow_up.csv --label status --positive default --score pd_new --time months --horizon 12 --competing repaid",
    ),
    "curve": (
        EXAMPLES / "loans.csv",
        LOANS | {"scores": ["rating"], "where": ("booked", ">=", "2023-01-01"), "kind": "pr"},
        f"{OF_LOANS} --score rating --where 'booked>=2023-01-01'",
    ),
    "threshold": (
        DATA / "patients.csv",
        PATIENTS | {"scores": ["albumin"], "lower": ["albumin"], "min_tpr": "0.9", "weights": "age"},
        "patients.csv --label status --positive infection --score albumin --lower albumin --min-tpr 0.9 --weight age",
    ),
    "compare": (
        DATA / "wines.csv",
        {"task": "multiclass", "labels": "cultivar", "scores": ["new_*", "old_*"]},
        "wines.csv --task multiclass --label cultivar --score 'new_*' --score 'old_*'",
    ),
    "summary": (
        DATA / "patients.csv",
        PATIENTS | {"scores": ["crp", "wbc"], "thresholds": ("crp", "10"), "omit_missing": True},
        "patients.csv --label status --positive infection --score crp --score wbc --at crp=10 --omit-missing",
    ),
    "readers": (
        DATA / "reads.csv",
        {"labels": "truth", "scores": ["rating"], "readers": "reader", "cases": "case", "modalities": "modality"},
        "reads.csv --label truth --score rating --reader reader --case case --modality modality",
    ),
    "monitor": (
        EXAMPLES / "loans.csv",
        LOANS
        | {"scores": ["rating"], "by": ["booked"], "period": "year", "baseline": EXAMPLES / "loans.csv"}
        | {"baseline_where": ("sample", "=", "development"), "where": ("sample", "=", "validation")},
        f"{OF_LOANS} --score rating --by booked --period year --where sample=validation --baseline loans.csv "
        "--baseline-where sample=development",
    ),
    "concordance": (
        DATA / "follow_up.csv",
        {"labels": "lgd", "scores": ["lgd_estimate"], "omit_missing": True},
        "follow_up.csv --label lgd --score lgd_estimate --omit-missing",
    ),
    "confusion": (None, {"tp": "90", "fp": "50", "fn": "10", "tn": "950"}, "--tp 90 --fp 50 --fn 10 --tn 950"),
    "power": (None, {"auc": "0.73", "power": "0.9", "ratio": "2"}, "--auc 0.73 --power 0.9 --ratio 2"),
}


@pytest.mark.parametrize("job", COMMANDS)
def test_each_job_downloads_the_numbers_of_its_command(user, job, tmp_path, monkeypatch):
    file, entries, line = JOBS[job]
    if file is None:
        user.go_to(job)
    else:
        user.start(shutil.copy(file, tmp_path), job)
    user.enter(**entries)
    monkeypatch.chdir(tmp_path)
    label, suffix = ("Word", "docx") if job in ("summary", "confusion") else ("Excel", "xlsx")
    run(f"{job} {line} -o a.json -o a.{suffix}")
    assert cells(user.download(label)) == cells(tmp_path / f"a.{suffix}") != []
    assert user.json() == json.loads(Path("a.json").read_text())


def test_three_choices_give_the_curve_and_nothing_is_guessed(user, tmp_path, monkeypatch):
    page = user.page
    page.get_by_role("button", name="Clinical study").click()
    expect(page.locator("#preview")).to_contain_text("56.6")
    assert page.url.endswith("/#report")
    assert user.field("labels").locator("select").input_value() == ""
    user.enter(labels="status", scores=["crp"])
    expect(user.field("positive").locator("input")).to_have_count(2)
    assert user.field("positive").locator(":checked").count() == 0
    assert page.get_attribute("#output", "data-phase") == "waiting"
    user.enter(positive=["infection"])
    monkeypatch.chdir(DATA)
    run(f"report patients.csv --label status --score crp --positive infection --for clinical -o {tmp_path}/a.html")
    assert user.download("Web page").read_text("utf-8") == (tmp_path / "a.html").read_text("utf-8")
    expect(page.locator("#findings")).to_contain_text("crp has an AUC of")
    assert page.locator("#findings img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
    with Image.open(user.download("Download figure 1 as TIFF")) as figure:
        assert figure.info["dpi"] == (300, 300)

    page.locator("#explorer-slider").fill("40")
    rule = page.inner_text("[data-show=rule]")
    page.get_by_role("button", name="Use this cut-off").click()
    assert rule == f"crp >= {user.field('threshold').locator('input').input_value()}"
    assert user.json()["models"][0]["threshold"]["rule"] == rule


def test_the_explorer_sets_the_cut_off_of_the_score_that_it_shows(user):
    user.start(DATA / "follow_up.csv", "report")
    user.enter(labels="status", positive=["default"], time="months", competing=["repaid"], max_fpr="0.1")
    user.enter(scores=["pd_old", "pd_new"], names=("pd_new", "New"), threshold=("pd_old", "0.1"))
    for row in [("pd_old", "6"), ("pd_new", "6"), ("pd_new", "9"), ("pd_new", "12")]:
        user.enter(horizon=row)
    user.result()
    user.page.select_option("#explorer-model", index=1)
    user.page.get_by_role("button", name="Use this cut-off").click()
    expect(user.field("threshold").locator("select").last).to_have_value("pd_new")
    user.problem_at("max_fpr").get_by_role("button", name="Leave out").click()
    assert "pd_old >= 0.1" in user.result()
    user.go_to("monitor")
    expect(user.page.locator("#unused")).to_contain_text("“Follow-up time”")


def test_a_horizon_and_cut_offs_are_entered_once_for_every_tab(user):
    user.start(DATA / "follow_up.csv", "threshold")
    user.enter(**LOANS, time="months", competing=["repaid"], horizon="12", scores=["pd_old", "pd_new"])
    for score in ("pd_old", "pd_new"):
        user.enter(threshold=(score, "0.1"))
    user.go_to("auc")
    expect(user.field("horizon").locator("input")).to_have_value("12")
    user.field("horizon").locator("input").fill("9")
    user.go_to("summary")
    assert "by time 9" in user.result()
    assert "0.1" in user.result()
    expect(user.field("thresholds").locator(".cells")).to_have_count(2)
    user.go_to("compare")
    assert "Paired tests of the AUC" in user.result()
    user.field("thresholds").get_by_role("button", name="Use those of the other tabs").click()
    expect(user.field("thresholds").locator(".cells")).to_have_count(2)


def test_many_labels_may_have_columns_that_do_not_start_alike(user, tmp_path):
    (tmp_path / "a.csv").write_text("cat,dog,p_dog,p_cat\n0,1,.9,.1\n0,0,.2,.4\n1,1,.8,.35\n1,0,.1,.8\n")
    user.start(tmp_path / "a.csv")
    user.enter(task="multilabel", labels=["cat", "dog"], scores=["p_*"])
    assert "0.8750" in user.result()


def test_a_job_file_is_loaded_on_next_months_data(user, tmp_path):
    loans = pd.read_csv(EXAMPLES / "loans.csv")
    loans[:1500].to_csv(tmp_path / "may.csv", index=False)
    loans[1500:].to_csv(tmp_path / "june.csv", index=False)
    user.start(tmp_path / "may.csv")
    user.enter(**LOANS, scores=["pd"], where=("region", "!=", "west"))
    job = user.download("Job file")

    user.page.click(".brand")
    user.page.set_input_files("#start-job", job)
    expect(user.problem_at("files")).to_contain_text("The job names 'may.csv'")
    user.enter(files=tmp_path / "june.csv")
    run(f"run {job} {tmp_path}/june.csv -o {tmp_path}/a.json")
    assert user.json() == json.loads((tmp_path / "a.json").read_text())


def test_limits_that_are_typed_in_give_lights(user):
    user.page.get_by_role("button", name="Credit risk").click()
    user.enter(**LOANS, scores=["rating"])
    user.field("limits").get_by_role("button", name="Type them in").click()
    user.page.get_by_label("Gini, red", exact=True).fill("90%")
    user.page.click("#use-limits")
    expect(user.page.locator("#limits-problem")).to_contain_text("not a plain number")
    user.page.get_by_label("Gini, red", exact=True).fill(".9")
    user.page.click("#use-limits")
    expect(user.page.locator("#document .light.red").first).to_have_css("background-color", "rgb(246, 179, 171)")


@pytest.mark.parametrize(("name", "says"), [("empty.csv", "is empty"), ("picture.png", "is a picture")])
def test_a_file_that_holds_no_table_is_refused_beside_its_field(user, tmp_path, name, says):
    (tmp_path / "empty.csv").touch()
    Image.effect_noise((50, 50), 40).save(tmp_path / "picture.png")
    user.start(tmp_path / name)
    expect(user.problem_at("files")).to_contain_text(f"{name} {says}")
    (tmp_path / "good.csv").write_text(f"y,p\n{ROWS}")
    user.enter(files=tmp_path / "good.csv", labels="y", scores=["p"])
    assert "0.7500" in user.result()


def two_sheets(path):
    rows = pd.DataFrame({"y": [0, 0, 1, 1], "p": [0.1, 0.4, 0.35, 0.8]})
    with pd.ExcelWriter(path) as book:
        rows.assign(p=1).to_excel(book, sheet_name="May", index=False)
        rows.to_excel(book, sheet_name="June", index=False)


def two_tables(path):
    import sqlite3

    database = sqlite3.connect(path)
    database.executescript("CREATE TABLE a(x); CREATE TABLE b(y, p); INSERT INTO b VALUES (0,1), (0,4), (1,3), (1,8)")
    database.close()


# The file, the field at which it is refused, the choice that mends it, and whether that comes before the columns.
CHOICES = {
    "sheet": ("a.xlsx", two_sheets, "sheet", "Sheet: June", True),
    "table": ("a.db", two_tables, "table", "Table: b", True),
    "summary row": ("a.csv", "id,y,p\na,0,.1\nb,0,.4\nc,1,.35\nd,1,.8\nTotal,1,0\n", "where", "are summaries", False),
    "decimal mark": ("a.csv", "y;p\n0;1,100\n0;1,400\n1;1,350\n1;2\n", "decimal", "Comma, as in 0,5", False),
    "missing value": ("a.csv", f"y,p\n{ROWS}1,\n", "omit_missing", "Leave out rows with a missing value", False),
    "detection limit": ("a.csv", "y,p\n0,<1\n0,4\n1,3\n1,8\n", "detection_limits", "Read detection limits", False),
    "grades": ("a.csv", "y,p\n0,A\n0,C\n1,B\n1,D\n", "order", "Use the order A, B, C, D", False),
}


@pytest.mark.parametrize("kind", CHOICES)
def test_a_choice_that_a_file_needs_is_offered_with_the_message(user, tmp_path, kind):
    name, content, field, offer, is_first = CHOICES[kind]
    content(tmp_path / name) if callable(content) else (tmp_path / name).write_text(content)
    user.start(tmp_path / name)
    if not is_first:
        user.enter(labels="y", scores=["p"])
    message = user.problem_at(field)
    expect(message).to_contain_text("“")
    assert "--" not in message.inner_text()
    user.page.locator("#problem").get_by_role("button", name=offer).first.click()
    if is_first:
        user.enter(labels="y", scores=["p"])
    assert "0.7500" in user.result()


def test_a_third_value_of_the_outcome_must_be_given_a_role(user, tmp_path):
    (tmp_path / "a.csv").write_text("y,p\nwell,1\nother,4\nill,3\nill,8\n")
    user.start(tmp_path / "a.csv")
    user.enter(labels="y", positive=["ill"], scores=["p"])
    user.problem_at("negative").get_by_role("button", name="None of the other values").click()
    assert "0.7500" in user.result()


def test_no_entry_is_lost_on_an_error_a_reload_or_back(user):
    user.start(EXAMPLES / "loans.csv")
    user.enter(**LOANS, scores=["pd"], where=("region", "=", "west"), confidence_level="ninety")
    expect(user.problem_at("confidence_level")).to_have_text("“Confidence level” is 'ninety'. Give a number.")
    assert user.page.get_by_role("button", name="Word").is_disabled()
    user.page.reload()
    expect(user.field("confidence_level").locator("input")).to_have_value("ninety")
    user.enter(confidence_level="0.9")
    user.enter(lower=["pd"], scores=["pd", "pd"], where=("sample",))
    expect(user.page.locator("#status")).to_have_text("Finish or remove the row under Filter.")
    assert user.page.get_by_role("button", name="Word").is_disabled()
    user.field("where").get_by_role("button", name="Remove row 2").click()
    expect(user.field("lower").locator("input")).to_be_checked()
    before = user.result()
    user.go_to("power")
    user.page.click(".brand")
    for _ in range(2):
        user.page.go_back()
    expect(user.page.locator("#document")).to_contain_text("90% CI")
    assert user.result() == before


def test_long_work_is_cancelled_or_replaced_and_another_tab_goes_on(visit):
    first = visit()
    first.start(EXAMPLES / "loans.csv", "compare")
    first.enter(**ENDLESS)
    first.page.wait_for_selector("#progress progress[value]")

    second = visit(beside=first)
    second.start(DATA / "patients.csv")
    second.enter(**PATIENTS, scores=["crp"])
    assert "crp" in second.result()

    first.page.click("#cancel")
    expect(first.page.locator("#problem")).to_contain_text("cancelled")
    first.page.get_by_role("button", name="Try again").click()
    first.page.wait_for_selector("#progress progress[value]")
    first.enter(replicates="100")
    assert "100 " in first.result()
    expect(first.page.locator("#progress")).to_be_hidden()
    assert first.field("files").locator(".file span").inner_text() == "loans.csv"


def test_a_slow_answer_never_replaces_a_newer_one(user):
    held = []
    user.start(EXAMPLES / "loans.csv")
    user.enter(**LOANS)
    user.page.route("**/api/work", lambda route: held.append((route, route.fetch())), times=1)
    with user.page.expect_request("**/api/work"):
        user.enter(scores=["rating"])
    user.enter(scores=["pd_new"])
    newer = user.result()
    while not held:
        user.page.wait_for_timeout(50)
    held[0][0].fulfill(response=held[0][1])
    user.page.wait_for_timeout(200)
    assert "pd_new" in newer
    assert user.result() == newer


def test_a_dropped_files_names_and_cells_stay_text(user):
    markup = "<img src=x id=injected>"
    rows = f"y,{markup}\n" + ROWS.replace("\n1,", f"\n{markup},")
    script = (
        "([text, name]) => { const files = new DataTransfer(); files.items.add(new File([text], name)); return files; }"
    )
    user.page.dispatch_event(
        ".drop", "drop", {"dataTransfer": user.page.evaluate_handle(script, [rows, f"{markup}.csv"])}
    )
    user.enter(labels="y", positive=[markup], scores=[markup])
    assert markup in user.result()
    user.page.click("#more")
    assert markup in user.page.inner_text("#code-command")
    assert user.page.locator("#injected").count() == 0


def test_it_works_by_keyboard_on_a_narrow_dark_screen_with_every_control_named(visit):
    user = visit(viewport={"width": 360, "height": 700}, color_scheme="dark")
    page = user.page

    def tab_to(selector):
        for _ in range(80):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#examples .card")
    page.keyboard.press("Enter")
    page.wait_for_selector("#preview table")
    tab_to("#field-labels")
    page.keyboard.type("status")
    page.wait_for_selector("[name=positive]")
    for selector in ("[name=positive]", "[name=scores][value=rating]"):
        tab_to(selector)
        page.keyboard.press("Space")
    user.result()
    tab_to("[data-suffix='.xlsx']")
    with page.expect_download():
        page.keyboard.press("Enter")

    for job in COMMANDS:
        user.go_to(job)
        page.evaluate("document.querySelectorAll('#form details').forEach((section) => (section.open = true))")
        expect(page.locator("#form .field:not([hidden]) .body:empty")).to_have_count(0)
        unnamed = "all => all.filter((each) => !each.labels.length && !each.ariaLabel).map((each) => each.outerHTML)"
        assert page.locator("input, select").evaluate_all(unnamed) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 20, 20)")
