import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import aurocs
from aurocs import InputError, ROCWarning
from oracles import LENIENT, binormal, pair_auc

lenient = pytest.mark.filterwarnings(LENIENT)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    "design", [{}, {"weights": "funded_amnt"}, {"counts": "funded_amnt"}, {"clusters": "annual_inc"}]
)
@lenient
def test_each_group_is_its_own_curve(loans, design, direction, kernel):
    options = {"positive": "bad", "direction": direction, **design}
    groups = aurocs.roc_by_group("status", "int_rate", by=["term", "verification_status"], data=loans, **options)
    table = groups.table()
    for row, (key, part) in enumerate(loans.groupby(["term", "verification_status"])):
        alone = aurocs.roc("status", "int_rate", data=part, **options)
        wanted = alone.auc_interval()
        assert (table["term"][row], table["verification_status"][row]) == key
        found = [table[name][row] for name in ("auc", "low", "standard_error", "ks", "positives")]
        assert found == pytest.approx(
            [wanted.value, wanted.low, wanted.standard_error, alone.ks, alone.positives], rel=1e-12
        )
        assert groups[key].auc == pytest.approx(alone.auc, rel=1e-12)
    whole = aurocs.roc("status", "int_rate", data=loans, **options)
    assert groups.pooled.auc_interval().low == pytest.approx(whole.auc_interval().low, rel=1e-12)


@lenient
def test_no_group_is_lost(kernel):
    labels, scores = [0, 1, 1, 1, 0, 1, 0], [1, 2, 3, 4, None, 6, 7]
    by = ["a", "a", "b", "b", "c", None, "a"]
    with pytest.raises(InputError, match="by is missing in 1 of 7 rows"):
        aurocs.roc_by_group(labels, range(7), by=by)
    groups = aurocs.roc_by_group(labels, scores, by=by, missing="omit")
    table = groups.table()
    assert table["reason"].tolist() == ["", "no negatives", "no rows"]
    assert (table["omitted"].tolist(), groups.pooled.omitted, list(groups)) == ([0, 0, 1], 2, ["a"])
    np.testing.assert_array_equal(table["auc"], [0.5, np.nan, np.nan])
    assert groups.average().groups == 1


@lenient
def test_decomposition_counts_pairs():
    labels, scores = binormal(60)
    by = np.where(np.arange(60) < 5, 3 + labels, np.arange(60) % 3)
    split = aurocs.roc_by_group(labels, scores.round(), by=by).decomposition()
    pairs = [
        (by[i] == by[j], float(pair_auc([1, 0], scores.round()[[i, j]].tolist())))
        for i in np.flatnonzero(labels)
        for j in np.flatnonzero(1 - labels)
    ]
    within, won = np.array(pairs).T
    assert (split.within_share, split.within_auc, split.between_auc) == pytest.approx(
        (within.mean(), won[within == 1].mean(), won[within == 0].mean())
    )


def test_the_average_over_folds():
    labels, scores = binormal(900)
    groups = aurocs.roc_by_group(labels, scores, by=np.arange(900) % 3)
    aucs, tprs = [curve.auc for curve in groups.values()], [curve.tpr_at(fpr=0.2) for curve in groups.values()]
    mean = groups.average(fpr=0.2)
    assert (mean.auc, mean.standard_deviation) == pytest.approx((np.mean(aucs), np.std(aucs, ddof=1)))
    assert [column[0] for column in mean.table().values()] == pytest.approx([0.2, np.mean(tprs), np.std(tprs, ddof=1)])


def test_groups_that_share_their_clusters_get_the_paired_test():
    labels, scores = binormal(300)
    later = scores + np.random.default_rng(1).normal(size=300) / 2
    groups = aurocs.roc_by_group(
        np.tile(labels, 2), np.append(scores, later), by=np.repeat([1, 2], 300), clusters=np.tile(np.arange(300), 2)
    )
    assert groups.homogeneity_test().p_value == pytest.approx(
        aurocs.compare(labels, {1: scores, 2: later}).p_value, rel=0.02
    )


def test_grouping_by_an_identifier_is_refused():
    with pytest.raises(InputError, match="over the limit of 100,000"):
        aurocs.roc_by_group(*binormal(100_001), by=np.arange(100_001))


def classes(rows=400):
    rng = np.random.default_rng(0)
    codes = rng.choice(4, rows, p=[0.1, 0.2, 0.3, 0.4])
    return codes, softmax((rng.normal(size=(rows, 4)) + np.eye(4)[codes]).round(), axis=1)


def test_multiclass_matches_scikit_learn(kernel):
    codes, chances = classes()
    names, weights = np.array(["ant", "bee", "cat", "dog"])[codes], np.random.default_rng(1).random(400)
    result, weighted = aurocs.roc_multiclass(names, chances), aurocs.roc_multiclass(names, chances, weights=weights)
    assert result.macro_auc == pytest.approx(roc_auc_score(names, chances, multi_class="ovr"), abs=1e-14)
    assert result.hand_till_auc == pytest.approx(roc_auc_score(names, chances, multi_class="ovo"), abs=1e-14)
    theirs = roc_auc_score(names, chances, multi_class="ovr", average="weighted", sample_weight=weights)
    assert weighted.weighted_auc == pytest.approx(theirs, abs=1e-14)
    assert result.table()["low"][1] == pytest.approx(
        aurocs.roc(names == "bee", chances[:, 1]).auc_interval().low, abs=1e-14
    )


def test_columns_are_matched_to_classes_by_name_and_may_be_logits():
    codes, chances = classes()
    frame = pd.DataFrame(np.log(chances), columns=list("abcd"))[list("dbca")]
    labels, wanted = np.array(list("abcd"))[codes], aurocs.roc_multiclass(codes, chances).macro_auc
    assert aurocs.roc_multiclass(labels, frame).macro_auc == pytest.approx(wanted, abs=1e-3)
    assert aurocs.roc_multiclass(labels, frame.to_numpy(), classes=list("dbca")).curves["a"].auc == aurocs.roc_auc(
        labels == "a", frame["a"]
    )
    with pytest.raises(InputError, match="classes="):
        aurocs.roc_multiclass(labels, frame.add_prefix("p_"))


def test_an_absent_class_is_reported_and_not_averaged():
    codes, chances = classes()
    with pytest.warns(ROCWarning, match="No row has the class 2"):
        result = aurocs.roc_multiclass(codes[codes != 2], chances[codes != 2])
    three = aurocs.roc_multiclass(codes[codes != 2], chances[codes != 2][:, [0, 1, 3]])
    assert (result.absent, result.table()["reason"][2]) == ((2,), "no positives")
    assert (result.macro_auc, result.weighted_auc, result.hand_till_auc) == pytest.approx(
        (three.macro_auc, three.weighted_auc, three.hand_till_auc)
    )


def test_columns_are_never_matched_to_classes_by_a_guess():
    ordered = pd.Categorical(["lo", "mid", "hi"], ["lo", "mid", "hi"], ordered=True)
    for labels, scores in ((ordered, np.eye(4)[:3]), ([1, 2, 1], pd.DataFrame(np.eye(3)))):
        with pytest.raises(InputError, match="classes="):
            aurocs.roc_multiclass(labels, scores)


@pytest.mark.parametrize(
    "by", [np.array([1, 1, 2, 2], "M8[ns]"), [1, 1, "1", "1"], pd.Series([("a", 1)] * 2 + [("a", None)] * 2)]
)
def test_keys_that_look_alike_stay_apart(by):
    groups = aurocs.roc_by_group([0, 1, 1, 0], [1, 2, 3, 4], by=by)
    assert (len(groups), len(groups.plot().lines)) == (2, 4)
