"""Nothing takes a censored curve's masses for plain weights.

Each public method is listed below: it says nothing of uncertainty, or uses the influence values, or resamples and
estimates the censoring again, or refuses. A new one fails the first test until it has its place.
"""

import inspect
from types import SimpleNamespace

import numpy as np
import pytest

import aurocs
import followed
from aurocs import Censored, InputError, credit
from aurocs._stats.tally.censoring import Censoring, KaplanMeier

pytestmark = pytest.mark.filterwarnings("ignore::aurocs.ROCWarning")

ROWS = followed.monthly(900)
RISKS = (ROWS.scores + np.random.default_rng(0).uniform(-0.05, 0.05, 900)).round(2)
MODELS = {"a": RISKS, "b": np.sqrt(RISKS) * 0.9 - np.arange(900) % 5 / 50}
SITE = np.arange(900) // 3 % 2
OUTCOME = Censored(ROWS.times, ROWS.status, horizon=6, competing=2)
CLASSES = ["ROC", "OperatingPoint", "Bootstrap", "Calibration", "Binormal", "Groups", "Average", "Comparison"]


def results(**design):
    curve = aurocs.roc(OUTCOME, RISKS, **design)
    return SimpleNamespace(
        design=design,
        curve=curve,
        point=curve.at(0.4),
        draws=curve.bootstrap(replicates=20),
        groups=aurocs.roc_by_group(OUTCOME, RISKS, by=SITE, **design),
        compare=lambda **options: aurocs.compare(OUTCOME, MODELS, **options, **design),
    )


# Of any class.
ONLY_RESTATE = {"to_metrics", "to_dict", "to_json", "plot", "get", "items", "keys", "values"}
NO_UNCERTAINTY = {
    "ROC": {"table", "tpr_at", "fpr_at", "bounds", "tpr_bounds", "partial_auc"},
    "OperatingPoint": {"bayes"},
    "Binormal": {"tpr_at"},
    "Groups": {"average"},
    "Average": {"table"},
    "Comparison": {"save"},
}
INFLUENCE = {
    "ROC.auc_interval": lambda r: r.curve.auc_interval(method="score").low,
    "ROC.gini_interval": lambda r: r.curve.gini_interval(method="logit").low,
    "ROC.interval": lambda r: [
        r.curve.interval("average_precision").low,
        r.curve.interval("partial_auc", fpr=(0, 0.3)).low,
    ],
    "ROC.tpr_interval": lambda r: r.curve.tpr_interval(fpr=0.3).low,
    "ROC.fpr_interval": lambda r: r.curve.fpr_interval(tpr=0.6).low,
    "Bootstrap.ks": lambda r: r.draws.ks().low,
    "Binormal.auc_interval": lambda r: r.curve.binormal().auc_interval().low,
    "ROC.auc_test": lambda r: r.curve.auc_test().statistic,
    "ROC.flip": lambda r: r.curve.flip().auc_interval().low,
    "ROC.hull": lambda r: r.curve.hull().best_threshold().interval("ppv").low,
    "ROC.with_prevalence": lambda r: r.curve.with_prevalence(0.1).calibration().interval("brier").low,
    "ROC.at": lambda r: r.point.interval("tpr").low,
    "ROC.best_threshold": lambda r: r.curve.best_threshold().interval("npv").low,
    "ROC.gains": lambda r: r.curve.gains(bins=3)["positive_rate_low"],
    "ROC.net_benefit": lambda r: r.curve.net_benefit(thresholds=[0.3, 0.5])["low"],
    "ROC.binormal": lambda r: r.curve.binormal().standard_error,
    "ROC.calibration": lambda r: [r.curve.calibration().slope_standard_error],
    "OperatingPoint.interval": lambda r: r.point.interval("mcc").low,
    "OperatingPoint.table": lambda r: r.point.table()["low"],
    "OperatingPoint.with_prevalence": lambda r: r.point.with_prevalence(0.1).interval("ppv").low,
    "Calibration.interval": lambda r: [
        r.curve.calibration().interval(name).low for name in ("brier", "observed_to_expected", "slope", "intercept")
    ],
    "Calibration.test": lambda r: r.curve.calibration().test().statistic,
    "Calibration.table": lambda r: r.curve.calibration().table(bins=3)["low"],
    "Calibration.smooth": lambda r: r.curve.calibration().smooth(predicted=[0.2, 0.5])["low"],
    "Groups.table": lambda r: r.groups.table()["low"],
    "Groups.homogeneity_test": lambda r: r.groups.homogeneity_test().statistic,
    "groups that share clusters": lambda r: (
        aurocs.roc_by_group(OUTCOME, RISKS, by=np.arange(900) % 2, **r.design).homogeneity_test().statistic
    ),
    "Average.interval": lambda r: r.groups.average().interval().low,
    "Comparison.table": lambda r: r.compare().table()["low"],
    "compare, Brier": lambda r: r.compare(metric="brier").differences[0].low,
    "compare, net benefit": lambda r: r.compare(metric="net_benefit", threshold=0.4).differences[0].low,
    "compare_independent": lambda r: aurocs.compare_independent(r.groups[0], r.groups[1]).low,
    "auc_change_test": lambda r: credit.auc_change_test(r.curve, initial_auc=0.8).statistic,
    "auc_over_time": lambda r: aurocs.auc_over_time(OUTCOME, RISKS, horizons=[3, 6], **r.design)["low"],
    "summary": lambda r: [
        aurocs.summary(OUTCOME, RISKS, thresholds=0.4, **r.design)[column] for column in ("auc_low", "ppv_low")
    ],
}
RESAMPLES = {
    "Bootstrap.interval": lambda r: r.draws.interval("eer").low,
    "ROC.bootstrap": lambda r: r.curve.flip().bootstrap(replicates=20).auc().standard_error,
    "Bootstrap.auc": lambda r: r.draws.auc().standard_error,
    "Bootstrap.partial_auc": lambda r: r.draws.partial_auc(fpr=(0, 0.3)).standard_error,
    "Bootstrap.average_precision": lambda r: r.draws.average_precision().standard_error,
    "Bootstrap.tpr_at": lambda r: r.draws.tpr_at(fpr=0.3).standard_error,
    "Bootstrap.fpr_at": lambda r: r.draws.fpr_at(tpr=0.6).standard_error,
    "Bootstrap.at": lambda r: r.draws.at(0.4)["ppv"].standard_error,
    "Bootstrap.band": lambda r: [r.draws.band(simultaneous=each, fpr=0.4)["low"] for each in (True, False)],
    "Bootstrap.best_threshold": lambda r: r.draws.best_threshold().corrected["tpr"],
    "compare, bootstrap": lambda r: r.compare(method="bootstrap", replicates=20).differences[0].standard_error,
}
REFUSES = {
    "ROC.guaranteed_threshold": lambda r: r.curve.guaranteed_threshold(max_fpr=0.2),
    "ROC.merge": lambda r: r.curve.merge(r.curve),
    "ROC.save": lambda r: r.curve.save("never_written.npz"),
    "Groups.decomposition": lambda r: r.groups.decomposition(),
    "Newcombe's interval": lambda r: r.curve.auc_interval(method="newcombe"),
    "Hosmer and Lemeshow's test": lambda r: r.curve.calibration().test("hosmer_lemeshow"),
    "Venkatraman's test": lambda r: r.compare(method="venkatraman"),
    "psi": lambda r: credit.psi(r.curve, RISKS),
    "monitor": lambda r: credit.monitor(None, RISKS, by=SITE, baseline=r.curve),
    "ROCAccumulator": lambda r: aurocs.ROCAccumulator().update(OUTCOME, RISKS),
}
TAKE_IT_AS_LABELS = {
    "roc",
    "roc_auc",
    "compare",
    "roc_by_group",
    "summary",
    "report",
    "discrimination",
    "curves",
    "thresholds",
}

designs = pytest.mark.parametrize("design", [{}, {"clusters": np.arange(900) // 3}], ids=["rows", "clusters"])


@pytest.mark.parametrize("kind", CLASSES)
def test_every_method_is_listed(kind):
    methods = {name for name, _ in inspect.getmembers(getattr(aurocs, kind), inspect.isfunction) if name[0] != "_"}
    checked = {name.removeprefix(f"{kind}.") for name in INFLUENCE | RESAMPLES | REFUSES if name.startswith(f"{kind}.")}
    assert methods - ONLY_RESTATE == checked | NO_UNCERTAINTY.get(kind, set())


@designs
@pytest.mark.parametrize("name", INFLUENCE)
def test_the_result_holds_the_censoring_term(name, design, monkeypatch):
    with_term = np.array(INFLUENCE[name](results(**design)))
    monkeypatch.setattr(KaplanMeier, "effects", lambda self, parts: np.zeros(2 * parts.size - 1))
    without = INFLUENCE[name](results(**design))
    assert np.all(np.abs(with_term - without) > 1e-10)
    np.testing.assert_allclose(with_term, without, rtol=0.05)


@designs
@pytest.mark.parametrize("name", RESAMPLES)
def test_each_replicate_estimates_the_censoring_again(name, design, monkeypatch):
    estimated = np.array(RESAMPLES[name](results(**design)))
    monkeypatch.setattr(Censoring, "weights_again", lambda self, masses: self.weights())
    assert np.all(np.abs(estimated - RESAMPLES[name](results(**design))) > 1e-10)


@pytest.mark.parametrize("design", [{}, {"clusters": np.arange(900) // 3}, {"counts": SITE + 1, "weights": RISKS}])
def test_the_bootstrap_agrees_with_the_influence_values(design, kernel):
    curve = aurocs.roc(OUTCOME, RISKS, **design)
    resampled = curve.bootstrap(replicates=600).auc()
    assert resampled.standard_error == pytest.approx(curve.auc_interval().standard_error, rel=0.08)


def test_a_replicate_with_nobody_at_the_horizon_is_drawn_again():
    last = int(ROWS.times[ROWS.status == 0].max())
    draws = aurocs.roc(Censored(ROWS.times, ROWS.status, horizon=last, competing=2), RISKS).bootstrap(replicates=200)
    assert draws.redrawn > 0
    assert np.isfinite(draws.auc().standard_error)


@pytest.mark.parametrize("name", REFUSES)
def test_a_refusal_gives_censoring_as_its_reason(name):
    with pytest.raises(InputError, match=r"[Cc]ensor"):
        REFUSES[name](results())


@pytest.mark.parametrize("judge", [aurocs.ROC.calibration, aurocs.ROC.net_benefit])
def test_risks_are_not_judged_without_the_rows_that_had_a_competing_event(judge):
    outcome = Censored(ROWS.times, ROWS.status, horizon=6, competing=2, controls="event_free")
    with pytest.raises(InputError, match='Use controls="non_cases"'):
        judge(aurocs.roc(outcome, RISKS))


def other_functions_of_labels():
    for module in (aurocs, credit):
        for name in sorted(set(module.__all__) - TAKE_IT_AS_LABELS):
            function = getattr(module, name)
            if inspect.isfunction(function) and next(iter(inspect.signature(function).parameters)) == "labels":
                yield function


@pytest.mark.parametrize("function", list(other_functions_of_labels()))
def test_every_other_function_refuses_a_censored_outcome(function):
    plain = aurocs.roc(SITE, RISKS)
    given = dict.fromkeys(["by", "readers", "cases", "modalities", "strata"], SITE) | {"baseline": plain}
    options = {name: given[name] for name in inspect.signature(function).parameters if name in given}
    scores = RISKS
    if function.__name__ in ("roc_multiclass", "roc_multilabel"):
        scores = np.column_stack([RISKS, RISKS])
    elif function.__name__ == "compare_decisions":
        scores = {name: risks > 0.4 for name, risks in MODELS.items()}
    with pytest.raises(InputError, match="does not allow for censoring"):
        function(OUTCOME, scores, **options)
