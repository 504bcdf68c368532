"""The row reader: further columns, and options that can be read only once."""

import numpy as np
import pytest

import aurocs
from aurocs import InputError
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.read import read_sample

LABELS = [0, 0, 1, 0, 1, 1]
GRADES = {"first": list("aabbcc"), "second": list("abacbc")}
DATA = {"y": LABELS, "s": range(6), "age": [30, None, 50, 60, 70, 80], "site": list("uuvvww"), "w": [1, 1, 0, 1, 1, 1]}


def read(*others, **options):
    return read_sample("y", [ScoreArgument("s")], RowOptions(data=DATA, **options), others)


def test_further_columns_lose_the_same_rows_as_the_rest():
    covariates = OtherColumn("covariates", ["age", "site"], several=True)
    sample = read(covariates, OtherColumn("pd", None), weights="w", missing="omit")
    age, site = sample.others["covariates"]
    assert list(sample.others) == ["covariates"]
    assert sample.scores[0].values.tolist() == [0, 3, 4, 5]
    assert age.values.tolist() == [30, 60, 70, 80]
    assert [site.levels[code] for code in site.values] == list("uvww")
    assert sample.omitted == (0, 1, 0)
    assert age.locate(1) == "index 3"


def test_further_columns_are_checked_like_the_rest():
    with pytest.raises(InputError, match=r"strata \(column 'age'\) is missing in 1 of 6 rows, first at index 1"):
        read(OtherColumn("strata", "age"))
    with pytest.raises(InputError, match="has 6 rows but readers has 2"):
        read(OtherColumn("readers", [1, 2]))
    with pytest.raises(InputError, match="pd is above 1 in 1 of 6 rows, first at index 4"):
        read(OtherColumn("pd", np.array([0, 0, 0, 0, 2, 0]), read_probabilities), weights="w")


@pytest.mark.parametrize("once", [iter, lambda grades: dict.fromkeys(GRADES, iter(grades))], ids=["one", "by name"])
def test_an_iterator_as_the_order_serves_every_score(once):
    order = ["a", "b", "c"]
    wanted = aurocs.compare(LABELS, GRADES, order=order).to_dict()
    assert aurocs.compare(LABELS, GRADES, order=once(order)).to_dict() == wanted
    wanted = aurocs.report(LABELS, GRADES, order=order).to_dict()["models"]
    np.testing.assert_equal(aurocs.report(LABELS, GRADES, order=once(order)).to_dict()["models"], wanted)
