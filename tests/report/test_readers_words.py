"""No flag, tuple, NaN, infinity or name from the code reaches a reader, however awkward the data."""

import re

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.special import expit
from written import page_text, run, word_tables

import aurocs
from aurocs._base.messages import ADVICE, Keyword, Message
from aurocs._documents.blocks import Figure

pytestmark = pytest.mark.usefixtures("no_figures")

BROKEN = "serum\nlevel"
# No name in the data below has an underscore, so any that shows is the code's.
UNFIT = re.compile(
    r"--[a-z]|\b(?i:nan|inf|infinity)\b|\b(?:None(?! (?:of|in))|True|False|null)\b(?! (?:pos|neg))|\w_\w|\w=[\"\s]"
    r"|\(['\"]|,\)|\[['\"\d]|\\n|np\.|\d{13}|<[A-Z]\w+ |undefined%|\b(?i:tally|misranked)\b"
    r"|(?i:flagging|rejecting|with|reject|flag) nobody is|[<>]= [<>]"
)
# The record of how to get the document again is the one place for flags.
RECORD = re.compile(r"aurocs (?:report|monitor)\b.*|SHA-256 of \S+:? +\w{64}|\b[0-9a-f]{64}\b")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    rng = np.random.default_rng(1)
    rows = 240
    signal = rng.normal(size=rows)
    y = (rng.random(rows) < expit(1.5 * signal - 1)).astype(int)
    level = np.exp(2.3 + signal).round(1)
    table = pd.DataFrame(
        {
            "y": y,
            "lone": (np.arange(rows) == 5).astype(int),
            "risk": expit(1.5 * signal - 1).round(3),
            "sure": np.where(signal > 1.5, 1, np.where(signal < -1.5, 0, expit(signal).round(2))),
            "perfect": y + rng.random(rows).round(2) / 2,
            "backwards": -signal.round(2),
            "flat": 0.3,
            "wild": np.where(signal > 1.2, np.inf, np.where(signal < -1.2, -np.inf, signal.round(1))),
            "gaps": np.where(rng.random(rows) < 0.1, np.nan, signal.round(2)),
            BROKEN: np.where(level < 5, "<5", np.where(level > 30, ">30", level.astype(str))),
            "grade": pd.cut(signal, [-9, -1, 0, 1, 9], labels=list("ABCD")),
            "site": np.where(np.arange(rows) < 3, "tiny", np.where(y & (signal > 1.5), "sick", "main")),
            "sex": rng.integers(1, 3, rows),
            "year": rng.integers(2020, 2023, rows),
            "weight": rng.integers(1, 9, rows) / 2,
            "person": np.arange(rows) // 3,
            "time": rng.exponential(3, rows).round(1) + 0.1,
        }
    )
    path = tmp_path_factory.mktemp("awkward") / "rows.csv"
    table.to_csv(path, index=False)
    return path


LIMITED = f"--score '{BROKEN}' --detection-limits"
REPORTS = {
    "nobody": "--score backwards --score flat --cost-fp 100 --cost-fn 1",
    "everybody": "--score flat --probability flat --criterion youden --baseline {file}2",
    "limits": f"{LIMITED} --cost-fp 0.001 --cost-fn 100 --baseline {{file}}2",
    "top limit": f"{LIMITED} --min-specificity 0.97",
    "infinite": "--score wild --min-specificity 0.97 --baseline {file}2",
    "certain": "--score sure --score perfect --probability sure --threshold sure=2 --threshold perfect=1",
    "groups": "--score risk --score gaps --omit-missing --by site --by sex --probability risk --where year!=1999",
    "grades": "--score grade --order grade=A,B,C,D --cost-fp 100 --cost-fn 1 --prevalence 0.01",
    "design": "--score risk --score perfect --probability risk --weight weight --cluster person --criterion youden",
    "censored": "--score risk --score flat --probability risk --time time --horizon 2 --threshold risk=1 --by site",
    "one case": "--label lone --score risk --score flat --probability risk --by sex --criterion youden",
}
COMMANDS = [
    "auc --score backwards --score perfect --score flat --by site --by sex",
    f"curve {LIMITED}",
    "curve --score wild",
    "compare --score perfect --score flat --score backwards",
    "compare --score risk --score perfect --margin 0.01",
    "compare --score risk --score perfect --metric partial_auc --fpr 0,0.1 --replicates 20",
    "threshold --score backwards --cost-fp 100 --cost-fn 1",
    "threshold --score perfect --bootstrap --replicates 20",
    "threshold --score backwards --score risk --for credit --cost-fp 100 --cost-fn 1",
    f"summary {LIMITED} --score backwards --score perfect --score flat --score wild",
    f"monitor {LIMITED} --score flat --by year --by site --baseline {{file}}2",
]


def _texts(path):
    if path.suffix == ".html":
        page = re.sub(r"<code>.*?</code>", "", path.read_text("utf-8"), flags=re.S)
        return [page_text(part) for part in re.sub(r"<(style|script).*?</\1>", "", page, flags=re.S).splitlines()]
    if path.suffix == ".docx":
        document = docx.Document(path)
        cells = [cell for table in word_tables(document) for row in table for cell in row]
        return [*(paragraph.text for paragraph in document.paragraphs), *cells]
    book = openpyxl.load_workbook(path)
    return [cell for sheet in book for row in sheet.values for cell in row if isinstance(cell, str)]


def _unfit(line, file, folder, suffixes):
    file.with_name("rows.csv2").write_bytes(file.read_bytes()[:-300].rpartition(b"\n")[0])
    command, _, options = line.replace("{file}", str(file)).partition(" ")
    if "--label" not in options:
        options += " --label y"
    paths = [folder / f"document{suffix}" for suffix in suffixes]
    outcome = run(f"{command} {file} {options}", *(word for path in paths for word in ("-o", path)))
    assert outcome.exit_code == 0, outcome.output
    texts = {RECORD.sub("", text) for path in paths for text in _texts(path)}
    return sorted(text[max(0, found.start() - 50) :][:120] for text in texts if (found := UNFIT.search(text)))


@pytest.mark.parametrize("audience", ["", "--for credit", "--for clinical"])
@pytest.mark.parametrize("case", REPORTS)
def test_a_report_speaks_its_readers_language(file, tmp_path, case, audience):
    line = f"report {REPORTS[case]} {audience} --replicates 20"
    assert _unfit(line, file, tmp_path, [".html", ".docx", ".xlsx"]) == []


@pytest.mark.parametrize("line", COMMANDS)
def test_so_does_each_shorter_document(file, tmp_path, line):
    # These commands' workbooks are tables of data, under the names of their JSON.
    is_data = line.startswith(("curve", "summary", "monitor"))
    assert _unfit(line, file, tmp_path, [".html", ".docx"] if is_data else [".html", ".docx", ".xlsx"]) == []


@pytest.mark.parametrize("case", ["nobody", "limits", "infinite"])
def test_so_do_the_figures(file, tmp_path, monkeypatch, case):
    from matplotlib.text import Text

    texts = set()

    def read(figure, *_):
        assert isinstance(figure, Figure)
        texts.update(text.get_text() for text in figure.drawn().get_figure(root=True).findobj(Text))
        return ""

    monkeypatch.setattr("aurocs._documents.html._svg", read)
    _unfit(f"report {REPORTS[case]} --replicates 20", file, tmp_path, [".html"])
    assert len(texts) > 20
    assert [text for text in texts if UNFIT.search(text.replace("\n", " ")) and "mathdefault" not in text] == []


def test_a_quartile_at_a_detection_limit_is_that_limit(file, tmp_path):
    assert run(f"report {file} --label y {LIMITED} --for clinical -o", tmp_path / "a.html").exit_code == 0
    assert "(<5 to " in page_text((tmp_path / "a.html").read_text("utf-8"))


def test_a_detection_limit_can_be_typed_back_in(file):
    for command in ("threshold", "summary"):
        outcome = run(f"{command} {file} --label y {LIMITED} --at '>30'")
        assert "> 30" in outcome.stdout, outcome.output


def test_the_reader_gets_a_warnings_fact_and_the_author_its_advice(file, tmp_path):
    outcome = run(f"auc {file} --label y --score backwards -o", tmp_path / "a.html")
    text = page_text((tmp_path / "a.html").read_text("utf-8"))
    assert "--lower" in outcome.stderr
    assert re.search(r"Warnings The AUC of backwards is [\d.]+, and .* so it ranks backwards\. Methods", text)
    message = Message(Keyword("where"), " keeps 3 rows.", ADVICE, " Give ", Keyword("clip", 0.1), ".")
    assert (str(message), message.for_readers()) == ("where= keeps 3 rows. Give clip=0.1.", "The filter keeps 3 rows.")


@pytest.mark.filterwarnings("ignore:The column")
@pytest.mark.parametrize(
    ("direction", "rules"),
    [("higher", ["> 30", ">= 30", ">= 5", "at any value"]), ("lower", ["< 5", "<= 5", "<= 30", "at any value"])],
)
@pytest.mark.filterwarnings("ignore:The AUC")
def test_a_detection_limit_is_shown_as_it_was_written(tmp_path, direction, rules):
    (tmp_path / "a.csv").write_text('y,"a\nb"\n0,<5\n1,<5\n0,5\n1,30\n1,>30\n')
    data = aurocs.read(tmp_path / "a.csv", detection_limits=True)
    curve = aurocs.roc("y", data.columns[1], data=data, direction=direction)
    found = [curve.at(threshold).rule for threshold in curve.thresholds]
    assert found == ["nobody is flagged by a b", *(f"a b {rule}" for rule in rules)]
    assert {curve.named.printed(threshold) for threshold in curve.thresholds[1:]} == {"<5", "5", "30", ">30"}


@pytest.mark.parametrize(
    "command",
    [
        "report --for credit --pd pd=pd --by half --initial-auc 0.99 --baseline past.csv",
        "report --for clinical --baseline past.csv",
        "monitor --pd pd=pd --by half --baseline past.csv",
    ],
)
def test_a_tiny_p_value_is_only_said_to_be_under_a_thousandth(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    y = np.arange(2000) % 2
    for name, shift in (("now.csv", 0.5), ("past.csv", 2)):
        risk = expit(shift * y + rng.normal(size=y.size) - 4)
        pd.DataFrame({"y": y, "pd": risk, "half": np.arange(y.size) // 1000}).to_csv(name, index=False)
    assert run(f"{command} now.csv --label y --score pd -o page.html").exit_code == 0
    text = RECORD.sub("", page_text((tmp_path / "page.html").read_text("utf-8")))
    assert "ECB test, p < 0.001" in text
    assert not re.search(r"\de-\d", text)
