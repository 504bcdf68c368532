"""Values of options that could mean other rows than the user has in mind."""

import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner
from tables import CSV, LABELS, SCORES, WANTED, text

from aurocs import InputError, ROCWarning, roc_from_file
from aurocs._cli.app import app


def test_a_bound_with_a_point_is_ambiguous_among_decimal_commas(read_file):
    content = text("y;p;amount", "{y};{p};1.500,5") + "1;0.5;900,0\n"
    with pytest.raises(InputError, match=r"ambiguous. Write 1000 or 1\.0000"):
        read_file(content, where="amount>=1.000")
    assert read_file(content, where="amount>=1000").table() == WANTED


@pytest.mark.parametrize(("cell", "options"), [("NA", {}), ("999", {"missing_values": 999})])
def test_missing_values_that_an_inequality_keeps_are_counted(read_file, cell, options):
    with pytest.warns(ROCWarning, match=f"keeps 10 rows with '{cell}'"):
        curve = read_file(text("y,p,g", "{y},{p}," + cell) + "1,0.5,1\n", where="g!=1", **options)
    assert curve.table() == WANTED


def test_a_missing_code_with_a_decimal_comma_is_a_number(read_file):
    content = CSV.replace(",", ";").replace(".", ",") + "1;99,90\n"
    assert read_file(content, missing_values="99,9", missing="omit").table() == WANTED


@pytest.mark.parametrize(
    ("first_row", "command"), [("1,0.52", "summary --all-scores"), ("0.7,0.52", "concordance --score 0.52")]
)
def test_no_command_takes_a_first_case_for_the_header(tmp_path, first_row, command):
    (tmp_path / "data").write_text(text(first_row))
    result = CliRunner().invoke(app, [*command.split(), str(tmp_path / "data"), "--label", first_row.split(",")[0]])
    assert result.exit_code == 2
    assert "has no header" in " ".join(result.stderr.split())


def test_a_missing_class_may_be_named_by_its_value_label(read_file, tmp_path):
    rows = pd.DataFrame({"y": [*LABELS, 9], "p": [*SCORES, 0.5]})
    pyreadstat.write_sav(rows, str(tmp_path / "data"), variable_value_labels={"y": {0: "No", 1: "Yes", 9: "Refused"}})
    assert read_file(missing_values="Refused", missing="omit").table() == WANTED


@pytest.mark.parametrize(("code", "fix"), [("999,998", "list"), ("999 998", "list"), ("code=999", "the value alone")])
def test_a_missing_value_that_is_no_single_code_is_refused(faults, code, fix):
    options = {"label": "y", "score": "code", "missing": "omit"}
    with pytest.raises(InputError, match=f"'{code}', which matches no cell.*{fix}"):
        roc_from_file(faults / "d.csv", missing_values=code, **options)
    assert roc_from_file(faults / "d.csv", missing_values=999, **options).auc == pytest.approx(0.8261, abs=5e-5)


def test_a_missing_value_that_matches_nothing_is_named(read_file):
    with pytest.warns(ROCWarning, match="'998', which matches no cell"):
        curve = read_file(text("y,p,unused", "{y},{p},998") + "1,999,0\n", missing_values=[999, 998], missing="omit")
    assert curve.table() == WANTED


@pytest.mark.parametrize(("cell", "code"), [("9,999.0", 9999), ("-9.0", "-9,0"), ("n.d., late", "N.D., late")])
def test_a_missing_value_may_match_in_one_file_and_in_other_digits(read_file, tmp_path, cell, code):
    (tmp_path / "a.part").write_text(text("y,p"))
    (tmp_path / "b.part").write_text(f'y,p\n1,"{cell}"\n')
    assert read_file(name="*.part", missing_values=code, missing="omit").table() == WANTED
