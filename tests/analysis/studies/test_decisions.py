import itertools
import json
import math
import pickle

import numpy as np
import pytest
from scipy import optimize, stats

import aurocs
from aurocs import InputError

LABELS = [1] * 4 + [0] * 4
TESTS = {"a": [1, 1, 0, 0] * 2, "b": [1, 0, 1, 0] * 2}
COUNTS = [60, 25, 8, 10, 14, 16, 30, 170]


def of_counts(counts, names=("a", "b"), **options):
    return aurocs.compare_decisions(LABELS, {name: TESTS[name] for name in names}, counts=counts, **options)


def each(results, name):
    return [getattr(result, name) for result in results]


@pytest.mark.parametrize("study", ["paired1", "asah"])
def test_the_records_of_dtcompair(records, agree, study):
    inputs = records[f"binary.{study}.tango"]["inputs"]
    # The records are second minus first, so the tests go in the other way round.
    result = of_counts(inputs["positives"] + inputs["negatives"], names=("b", "a"))

    def check(kind, **found):
        agree(records[f"binary.{study}.{kind}"], found)

    def values(*rates):
        return {
            key: [getattr(result.matrices[name], rate) for rate in rates]
            for key, name in zip(("first", "second"), "ab", strict=True)
        }

    def differences(rates, method):
        return [result.difference(rate, method=method) for rate in rates]

    def ratios(*rates):
        found = [result.ratio(rate) for rate in rates]
        return {"ratio": each(found, "value"), "se_log": [ratio.standard_error / ratio.value for ratio in found]}

    tango, exact, wald = (differences(("tpr", "tnr"), method) for method in (None, "exact", "wald"))
    chi_squares = [z**2 for z in each(tango, "statistic")]
    check(
        "mcnemar",
        **values("tpr", "tnr"),
        statistic=chi_squares,
        p=each(tango, "p_value"),
        p_exact=each(exact, "p_value"),
    )
    check("tango", lower=each(tango, "low"), upper=each(tango, "high"))
    check(
        "wald",
        difference=each(wald, "value"),
        se=each(wald, "standard_error"),
        lower=each(wald, "low"),
        upper=each(wald, "high"),
    )
    check("relative", **ratios("tpr", "tnr"), p=[result.ratio(rate).p_value for rate in ("tpr", "tnr")])
    kosinski, leisenring = (differences(("ppv", "npv"), method) for method in (None, "leisenring"))
    check(
        "predictive",
        **values("ppv", "npv"),
        **ratios("ppv", "npv"),
        kosinski=[z**2 for z in each(kosinski, "statistic")],
        p_kosinski=each(kosinski, "p_value"),
        leisenring=[z**2 for z in each(leisenring, "statistic")],
    )
    likelihoods = ("lr_positive", "lr_negative")
    check(
        "likelihood",
        **values(*likelihoods),
        **ratios(*likelihoods),
        p=[result.ratio(rate).p_value for rate in likelihoods],
    )


@pytest.mark.parametrize("cells", [(60, 25, 8, 10), (5, 0, 0, 5), (3, 7, 0, 1), (0, 2, 9, 0)])
def test_tangos_limits_are_where_the_score_test_just_rejects(cells):
    both, first_only, second_only, neither = cells
    size = sum(cells)

    def statistic(difference):
        def deviance(q):
            chances = [q + difference, q, 1 - 2 * q - difference]
            return -stats.multinomial.logpmf([first_only, second_only, both + neither], size, chances)

        bounds = max(0, -difference), (1 - difference) / 2
        q = optimize.minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-12}).x
        return (first_only - second_only - size * difference) / math.sqrt(
            size * (2 * q + difference * (1 - difference))
        )

    found = of_counts([*cells, 1, 1, 1, 1]).difference("tpr")
    assert [statistic(found.low), statistic(found.high)] == pytest.approx([1.959964, -1.959964], abs=1e-4)


def test_the_limit_is_one_where_only_the_first_test_flags():
    found = of_counts([0, 9, 0, 0, 1, 1, 1, 1]).difference("tpr")
    assert (found.value, found.high) == (1, 1)
    assert 0 < found.low < 1


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(("first_only", "second_only"), [(3, 3), (0, 13), (9, 2), (0, 0)])
def test_the_exact_p_value_is_the_binomial_tests(first_only, second_only, alternative):
    found = of_counts([5, first_only, second_only, 5, 1, 1, 1, 1]).difference(
        "tpr", method="exact", alternative=alternative
    )
    total = first_only + second_only
    assert found.p_value == pytest.approx(
        stats.binomtest(first_only, total, alternative=alternative).pvalue if total else 1
    )
    assert math.isnan(found.low)


@pytest.mark.parametrize("design", ["counts", "weights", "clusters"])
def test_no_interval_disagrees_with_its_p_value(design):
    rng = np.random.default_rng(1)
    verdicts = set()
    for _ in range(12):
        cells = rng.choice(8, 40, p=rng.dirichlet([1] * 8))
        cells[:2] = 0, 7
        column = {
            "counts": rng.integers(1, 4, 40),
            "weights": rng.lognormal(size=40),
            "clusters": rng.integers(0, 25, 40),
        }
        tests = {name: np.array(flags)[cells] for name, flags in TESTS.items()}
        result = aurocs.compare_decisions(np.array(LABELS)[cells], tests, **{design: column[design]})
        found = [(result.ratio(rate), 1) for rate in ("tpr", "npv", "lr_positive")]
        for rate in ("tpr", "ppv"):
            found.append((result.difference(rate), 0))
            found.append((result.difference(rate, alternative="greater", margin=0.1), -0.1))
            found.append((result.difference(rate, alternative="less", margin=0.1), 0.1))
        for test, null in found:
            assert math.isnan(test.p_value) == math.isnan(test.low)
            if not math.isnan(test.p_value):
                assert (test.p_value < 0.05) == (not test.low <= null <= test.high)
                verdicts.add(test.p_value < 0.05)
    assert verdicts == {True, False}


def test_counts_equal_repeated_rows_and_equal_weights_change_nothing():
    labels, tests = np.repeat(LABELS, COUNTS), {name: np.repeat(flags, COUNTS) for name, flags in TESTS.items()}
    expected = of_counts(COUNTS).table()
    for options in ({}, {"weights": np.full(labels.size, 1e-3)}):
        table = aurocs.compare_decisions(labels, tests, **options).table()
        for name in ("value", "low", "high", "standard_error", "p_value"):
            assert table[name] == pytest.approx(expected[name], rel=1e-9)


def test_copies_of_a_case_in_one_cluster_add_nothing():
    labels, tests = np.repeat(LABELS, COUNTS), {name: np.repeat(flags, COUNTS) for name, flags in TESTS.items()}
    tripled = aurocs.compare_decisions(
        np.tile(labels, 3),
        {name: np.tile(flags, 3) for name, flags in tests.items()},
        clusters=np.tile(np.arange(labels.size), 3),
    )
    table, expected = tripled.table(), of_counts(COUNTS).table()
    assert table["standard_error"] == pytest.approx(expected["standard_error"], rel=1e-9)
    # Only Bessel's correction and Student's t widen the intervals.
    widening = (table["high"] - table["low"]) / (expected["high"] - expected["low"])
    assert ((widening > 1) & (widening < 1.02)).all()
    with pytest.raises(InputError, match="needs independent rows"):
        tripled.difference("tpr", method="exact")


def test_weighted_standard_errors_equal_numerical_derivatives():
    rng = np.random.default_rng(2)
    cells, weights = np.arange(160) % 8, rng.uniform(1, 2, 160)
    labels, tests = np.array(LABELS)[cells], {name: np.array(flags)[cells] for name, flags in TESTS.items()}
    result = aurocs.compare_decisions(labels, tests, weights=weights)
    for rate in ("tnr", "ppv", "lr_negative"):

        def ratio(masses, rate=rate):
            first, second = (getattr(aurocs.confusion(labels, flags, weights=masses), rate) for flags in tests.values())
            return first / second

        slopes = np.array(
            [(ratio(weights * (1 + 1e-6 * (cells == cell))) - ratio(weights)) / 1e-6 for cell in range(8)]
        )
        parts = weights * (slopes / np.bincount(cells, weights))[cells]
        assert result.ratio(rate).standard_error == pytest.approx(np.linalg.norm(parts), rel=1e-4)


def test_thresholds_flag_as_the_curves_do(loans):
    grades = sorted(set(loans["sub_grade"]))
    options = {"data": loans, "positive": "bad"}
    result = aurocs.compare_decisions(
        "status",
        ["sub_grade", "annual_inc"],
        thresholds={"sub_grade": "C3", "annual_inc": 50_000},
        direction={"sub_grade": "higher", "annual_inc": "lower"},
        order={"sub_grade": grades},
        **options,
    )
    assert result.matrices["sub_grade"] == aurocs.roc("status", "sub_grade", order=grades, **options).at("C3")
    first, second, bad = loans["sub_grade"] >= "C3", loans["annual_inc"] <= 50_000, loans["status"] == "bad"
    sets = [(first == one) & (second == other) for one, other in itertools.product([True, False], repeat=2)]
    swaps = result.swaps()
    assert swaps["flagged_by"].tolist() == ["both", "first only", "second only", "neither"]
    assert swaps["positives"].tolist() == [(rows & bad).sum() for rows in sets]
    assert swaps["negatives"].tolist() == [(rows & ~bad).sum() for rows in sets]
    assert swaps["positive_rate"] == pytest.approx([bad[rows].mean() for rows in sets])
    assert result.difference("flag_rate").value == pytest.approx(first.mean() - second.mean())
    assert result.difference("fpr").low == pytest.approx(-result.difference("specificity").high)


def test_tests_that_always_agree_or_never_flag():
    table = of_counts([20, 0, 0, 10, 10, 0, 0, 30]).table()
    assert (table["p_value"] == 1).all()
    assert ((table["low"] < table["value"]) & (table["value"] < table["high"])).all()
    assert set(table["method"]) == {"tango", "adjusted_wald", "adjusted_log"}

    silent = of_counts([0, 20, 0, 10, 0, 10, 0, 30])
    assert math.isnan(silent.difference("ppv").p_value)
    assert "no case" in silent.difference("ppv").reason
    ratio = silent.ratio("tpr")
    assert ratio.value == math.inf
    assert math.isnan(ratio.p_value)
    assert "A count behind this ratio is 0" in repr(ratio)


def test_few_disagreements_take_the_variance_with_one_more_of_each_kind():
    counts = np.array([20, 2, 0, 5, 6, 0, 1, 30])
    found, padded = (
        of_counts(counts).difference("ppv"),
        of_counts(counts + np.tile([0, 1, 1, 0], 2)).difference("ppv", method="wald"),
    )
    assert found.high - found.value == pytest.approx(stats.norm.ppf(0.975) * padded.standard_error)
    assert of_counts(counts).difference("ppv", method="kosinski").method == "kosinski"


def test_a_ratio_of_rates_over_five_cases_has_no_limits():
    result = of_counts([3, 1, 0, 1, 10, 5, 5, 30])
    assert (result.ratio("tpr").value, result.ratio("tnr").reason) == (pytest.approx(4 / 3), None)
    assert math.isnan(result.ratio("tpr").low)
    assert "over 15 effective cases" in result.ratio("lr_positive").reason


def test_the_result_is_a_value_that_prints_and_draws():
    tests = {"a": [*TESTS["a"], None], "b": [*TESTS["b"], 1]}
    result = aurocs.compare_decisions([*LABELS, 1], tests, counts=[*COUNTS, 3], missing="omit")
    assert result.omitted == 3
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(result.to_json())["swaps"][1] == pytest.approx(
        {"flagged_by": "first only", "positives": 25, "negatives": 16, "share": 41 / 333, "positive_rate": 25 / 41}
    )
    assert "3 incomplete rows omitted" in repr(result)
    assert repr(result.ratio("tpr")).startswith("<Ratio a / b: 1.2500")
    assert result.plot().lines[0].get_xdata()[0] == result.matrices["a"].tpr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"thresholds": {"a": 1}}, "gives 0 for 'b'"),
        ({"thresholds": {"a": [0, 1], "b": 1}}, "gives 2 for 'a'"),
        ({"thresholds": {"a": 1, "c": 1}}, "names 'c'"),
        ({"direction": "lower"}, "are for scores"),
        ({"weights": [1e-150] * 4 + [1e150] * 4}, "Scale its weights up"),
        ({"names": ("a",)}, "two at a time"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        of_counts(COUNTS, **options)


def test_bad_questions():
    result = of_counts(COUNTS)
    with pytest.raises(InputError, match=r"Use ratio\('lr_positive'\)"):
        result.difference("lr_positive")
    with pytest.raises(InputError, match="Use one of 'kosinski'"):
        result.difference("ppv", method="tango")
    with pytest.raises(InputError, match="tests equality only"):
        result.difference("tpr", method="exact", alternative="greater", margin=0.1)
    with pytest.raises(InputError, match="thresholds="):
        aurocs.compare_decisions([0, 1, 1], {"a": [0.1, 0.5, 0.7], "b": [0.3, 0.2, 0.9]})
    with pytest.raises(aurocs.UndefinedROCError):
        of_counts([1, 1, 1, 1, 0, 0, 0, 0])


def test_predictive_values_take_their_degrees_of_freedom_from_the_scarcer_class():
    # Every row is flagged by a test. Ten clusters have twenty rows each, and the positives lie in two of them.
    row = np.arange(200)
    tests = {"a": row % 3 != 0, "b": row % 3 != 1}
    found = aurocs.compare_decisions(row < 40, tests, clusters=row // 20).difference("ppv")
    clusters, rows = (2 + 10) / 2, (40 + 200) / 2
    assert found.degrees_of_freedom == pytest.approx((clusters - 1) / (1 - clusters / rows))
