import copy
import pickle

import pytest

from aurocs import credit, power

LABELS = [0, 1, 0, 1, 0, 0]
YEARS = [2023, 2023, 2024, 2024, 2024, 2024]
MAKERS = [
    lambda shift: credit.grade_table(LABELS, YEARS, counts=[9, 1, 9, 2, 3, 4 + shift]),
    lambda shift: credit.jeffreys_test(obligors=[10, 0], defaults=[1 + shift, 0], pd=[0.1, 0.2]),
    lambda shift: credit.jeffreys_test(obligors=10, defaults=1 + shift, pd=0.1),
    lambda shift: credit.psi_from_counts([1, 2], [2, 1 + shift]),
    lambda shift: power.one_auc(0.7, positives=50 + shift),
    lambda shift: power.auc_precision(0.7, positives=50 + shift),
    lambda shift: power.rate_precision(0.7, size=50 + shift),
]


@pytest.mark.parametrize("make", MAKERS)
def test_results_are_equal_when_their_values_are(make):
    result = make(0)
    assert result == make(0) == copy.deepcopy(result) == pickle.loads(pickle.dumps(result))
    assert result != make(1)


def test_grade_tables_differ_if_only_their_portfolios_do():
    complete = credit.grade_table(LABELS, YEARS)
    assert credit.grade_table([*LABELS, None], [*YEARS, 2024], missing="omit") != complete


def test_a_grade_tables_dict_has_its_columns_and_its_portfolio():
    table = credit.grade_table(LABELS, YEARS, pd={2023: 0.1, 2024: 0.4})
    content = table.to_dict()
    assert list(content) == [*table, "portfolio"]
    assert content["obligors"] == [2, 4]
    assert content["portfolio"] == dict(table.portfolio)
    assert content["portfolio"]["pd"] == pytest.approx(0.3)


@pytest.mark.parametrize("keys", [(2023, 2024), (0.12341, 0.12344)])
def test_grades_and_bins_are_printed_as_they_are(keys):
    index = credit.psi_from_counts(dict.fromkeys(keys, 1), dict.fromkeys(keys, 2))
    for table in (credit.grade_table([0, 1], keys), index.table()):
        assert [line.split()[0] for line in repr(table).splitlines()[1:3]] == list(map(str, keys))
        assert f"<td>{keys[1]}</td>" in table._repr_html_()


def test_an_index_cannot_be_changed():
    index = credit.psi_from_counts([1, 2], [2, 1])
    for name in ("value", "omitted", "anything"):
        with pytest.raises(AttributeError):
            setattr(index, name, 1)
