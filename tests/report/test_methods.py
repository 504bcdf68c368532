"""A document names each method that it used and no other, and lists each work that it cites."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from written import page_text, run, word_columns, word_text

import aurocs
from manual import ROOT
from oracles import LENIENT

pytestmark = pytest.mark.filterwarnings(LENIENT)

SCALED = "Newcombe's (2006), scaled to the sample's variance"
DELONG = "DeLong, DeLong and Clarke-Pearson (1988)"
MOVER = "MOVER method (Zou and Donner 2008)"
READS = "readers reads.csv --label truth --score rating --reader reader --case case"
CENSORED = "--label y --time t --horizon 1"


def sample_of(size):
    rng = np.random.default_rng(size)
    y = np.arange(size) % 3 == 0
    a, b, c = (rng.normal(size=size) + shift * y for shift in (1.5, 1, 0.5))
    columns = {
        "y": y.astype(int),
        "a": a,
        "b": b,
        "c": c,
        "p": expit(a - 1.5),
        "q": expit(b - 1.2),
        "perfect": y + expit(a) / 2,
    }
    others = {"g": np.arange(size) % 2, "k": np.arange(size) % 7, "t": rng.exponential(2, size).round(2) + 0.01}
    return pd.DataFrame(columns | others | {"w": rng.uniform(0.5, 2, size), "lgd": expit(c).round(2)})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    sample_of(30).to_csv(folder / "small.csv", index=False)
    sample_of(1500).to_csv(folder / "large.csv", index=False)
    (folder / "reads.csv").write_bytes((ROOT / "examples/data/reads.csv").read_bytes())
    return folder


@pytest.mark.parametrize(
    ("command", "named", "unnamed"),
    [
        ("auc large.csv --label y --score a --by g", [DELONG, "with their own variances"], ["Newcombe"]),
        ("auc small.csv --label y --score a --by g", [SCALED, "variances at their common value"], ["DeLong"]),
        ("auc small.csv --label y --score a --by g --method delong", [DELONG, "their own variances"], ["Newcombe"]),
        ("auc large.csv --label y --score a --cluster k", [SCALED, "Student's t", "Obuchowski 1997"], ["DeLong"]),
        (f"auc large.csv {CENSORED} --score a", ["Wald's", "Blanche"], ["DeLong", "sampling weights"]),
        ("auc large.csv --label y --score a --covariate b --replicates 50", ["Janes", "percentile"], ["Newcombe"]),
        ("compare large.csv --label y --score a --score b --score c", [DELONG, "chi-square"], ["MOVER", "Bonferroni"]),
        ("compare small.csv --label y --score a --score b --score c", [MOVER, "Bonferroni", "Holm"], ["DeLong"]),
        ("compare large.csv --label y --score a --score b --weight w", ["sampling weights"], ["Holm", "all are equal"]),
        (f"compare large.csv {CENSORED} --score a --score b", ["Wald's test", "Blanche"], ["DeLong", "sampling"]),
        ("compare small.csv --label y --score p --score q --metric brier", ["Lang 2008"], ["Wald", "DeLong"]),
        ("compare large.csv --label y --score p --score q --metric brier --cluster k", ["Obuchowski", "Student"], []),
        ("compare small.csv --label y --score a --score b --method venkatraman", ["Begg"], ["MOVER"]),
        ("compare large.csv --label y --score a --score b --at a=1 --at b=1", ["Tango", "Kosinski", "log scale"], []),
        ("compare small.csv --label y --score a --score b --at a=1 --at b=1", ["one more disagreement"], ["Kosinski"]),
        ("compare large.csv --label y --score a --score b --at a=1 --at b=1 --method exact", ["exact test"], ["Tango"]),
        ("compare large.csv --label y --score a --score b --at a=1 --at b=1 --cluster k", ["or clusters", "Korn"], []),
        (f"{READS} --modality modality --where reader=E --where reader=A", ["capped at twice"], []),
        ("compare large.csv --label y --score a --score b --method bootstrap --replicates 50", ["50 resamples"], []),
        ("concordance large.csv --label y --time t --score a", ["Wald's", "jackknife"], ["Newcombe", "Uno"]),
        (f"concordance small.csv {CENSORED} --score a --score b --method uno", [SCALED, MOVER, "Uno"], ["Wald"]),
        ("concordance large.csv --label lgd --score p --ecb", ["Central Bank", "Wald's"], ["Newcombe"]),
        ("concordance small.csv --label lgd --score p --ecb", ["Central Bank", SCALED], ["Wald"]),
        (f"{READS} --modality modality", ["test of Obuchowski and Rockette", "Hillis", SCALED], ["MOVER", "capped"]),
        (f"{READS} --modality modality --fixed cases", ["cases taken as fixed"], ["Hillis", "Newcombe"]),
        (f"{READS} --where modality=aided --model ai", [MOVER], ["test of Obuchowski"]),
        (f"{READS} --where modality=aided", [SCALED], ["compared"]),
        ("threshold large.csv --label y --score a --bootstrap --replicates 50", ["percentiles", "Efron", "Woolf"], []),
        ("threshold small.csv --label y --score perfect --bootstrap --replicates 50", ["could be the best"], ["Efron"]),
        ("threshold large.csv --label y --score a --max-fpr 0.1 --guarantee", ["Tong"], ["optimistic"]),
        ("threshold large.csv --label y --score a --prevalence 0.1", ["Mercaldo", "Simel", "Newcombe 1998"], []),
        ("threshold small.csv --label y --score a --prevalence 0.1", ["Donner and Zou 2012"], ["Mercaldo"]),
        ("threshold large.csv --label y --score a --for credit", ["a bad rate is Wilson's"], ["likelihood"]),
        (f"threshold large.csv {CENSORED} --score a", ["Kaplan", "effective sample size"], ["Simel"]),
        ("confusion --tp 90 --fn 10 --fp 50 --tn 950 --method clopper_pearson", ["Clopper and Pearson's"], []),
        ("power --auc 0.8 --power 0.8", ["Obuchowski, Lieber and Wians"], ["Hanley"]),
        ("report large.csv --label y --score a --replicates 50", ["50 bootstrap resamples"], ["Kolmogorov"]),
        ("report small.csv --label y --score perfect --replicates 50", ["Kolmogorov"], ["bootstrap", "DeLong"]),
        ("report small.csv --label y --score p --probability p --cluster k --skip curves", ["Korn"], ["Hosmer"]),
        (
            f"report large.csv {CENSORED} --score p --probability p --skip curves",
            ["Meier's (1958) estimate"],
            ["Aalen"],
        ),
    ],
)
@pytest.mark.usefixtures("no_figures")
def test_the_methods_are_those_that_were_used(folder, monkeypatch, command, named, unnamed):
    monkeypatch.chdir(folder)
    done = run(f"{command} -o a.html")
    assert done.exit_code == 0, done.output
    page = (folder / "a.html").read_text("utf-8")
    text = page_text(page)
    methods = page_text(page.partition("<h2>Methods</h2>")[2].partition("were computed with aurocs")[0])
    assert [words for words in named if words not in methods] == []
    assert [words for words in unnamed if words in methods] == []
    assert not re.search("[a-z]_[a-z]", text.partition("To reproduce")[0]), "a method is shown by its code"
    years = r"(?<=[( ])(?:19|20)\d\d(?=\))"
    assert set(re.findall(years, methods)) == set(re.findall(years, text.rpartition(" References ")[2]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("partial_auc --fpr 0,0.2 --scale mcclish", "The partial AUC for FPRs from 0 to 0.2, on McClish's scale: p 0."),
        ("specificity --tpr 0.9", "The specificity at a TPR of 0.9: p 0."),
        ("net_benefit --threshold 0.3", "The net benefit at a risk of 0.3: p 0."),
    ],
)
def test_a_comparison_says_where_its_metric_was_read(folder, options, words):
    assert words in run(f"compare --label y --score p --score q --metric {options}", folder / "large.csv").stdout


def test_a_threshold_that_a_sample_cannot_place_says_so():
    text = repr(aurocs.thresholds([0, 0, 0, 0, 1], [1, 2, 3, 4, 5], bootstrap=True, replicates=20))
    assert "The threshold's 95% interval holds every value." in text
    assert "The score separates this sample perfectly" in text
    assert "On new cases" not in text


@pytest.mark.parametrize("audience", [None, "credit", "clinical"])
@pytest.mark.parametrize("method", [None, "delong"])
def test_a_small_samples_auc_has_one_interval(audience, method):
    rows = sample_of(30)
    options = {"data": rows, "audience": audience, "method": method, "by": "g", "replicates": 20}
    made = aurocs.report("y", ["a", "b"], skip=["gains", "threshold"] if audience != "clinical" else None, **options)
    text = page_text(made.to_html())
    for name in "ab":
        curve = aurocs.roc("y", name, data=rows)
        auc, other = curve.auc_interval(method=method), curve.auc_interval(method="score" if method else "delong")
        limits, name_of_method = f"{auc.low:.3f} to {auc.high:.3f}", "DeLong" if method else "scaled Newcombe"
        assert (made[name].auc, auc.method) == (auc, method or "score")
        told = made[name].gini if audience == "credit" else auc
        assert f"{told.value:.3f} (95% CI {told.low:.3f} to {told.high:.3f}) for {name}" in " ".join(made.findings)
        digits = 3 if audience else 4
        assert f"{name} higher 30 {auc.value:.{digits}f} {auc.low:.{digits}f} to {auc.high:.{digits}f}" in text
        legends = re.findall(rf"{name}(?:, n = 30)? \(AUC {auc.value:.3f},? ?(.*?)\)", text)
        assert set(legends) == {f"95% CI {limits}, {name_of_method}" if audience else ""}
        assert f"{other.low:.3f} to {other.high:.3f}" not in text
    methods = " ".join(made.to_dict()["methods"])
    assert (SCALED in methods, DELONG in methods) == (method is None, method == "delong")
    assert made.comparison.differences[0].method == (method or "mover")
    if audience == "credit":
        assert not re.search(r"(?i)score (interval|method|test)|[(,] ?score\)|Newcombe's score", text)


@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize("method", [None, "delong"])
def test_the_command_gives_a_small_sample_the_same_interval(folder, tmp_path, method):
    flags = "report --label y --score a --for clinical --skip curves" + (f" --method {method}" if method else "")
    run(flags, folder / "small.csv", "-o", tmp_path / "a.docx", "-o", tmp_path / "a.json")
    auc = aurocs.roc("y", "a", data=sample_of(30)).auc_interval(method=method)
    found = json.loads((tmp_path / "a.json").read_text())["models"][0]["auc"]
    assert (found["method"], found["low"]) == (auc.method, pytest.approx(auc.low))
    limits = f"{auc.low:.3f} to {auc.high:.3f}"
    assert next(table for table in word_columns(tmp_path / "a.docx") if "AUC" in table)["95% CI"] == [limits]
    assert f"(95% CI {limits})" in word_text(tmp_path / "a.docx")
