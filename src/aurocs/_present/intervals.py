"""How each kind of interval and test is made, in words that can be cited."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from aurocs._base.text import capital
from aurocs._present import prose

LIKELIHOOD_RATIOS = "likelihood ratios"
ODDS_RATIO = "the odds ratio"
PREDICTIVE_VALUES = "restated predictive values"


class _Method(NamedTuple):
    words: str
    where: str = ""  # the samples in which it takes the usual method's place


_NO_INTERVAL = ("", "given", "undefined")
_SCALED = "Newcombe's (2006), scaled to the sample's variance"
_SMALL = "where the sample is small or the estimate near 0 or 1"
_PEARSON = "the inverse of Pearson's chi-square test (Lang 2008)"
_SKEWED = "where a few cases could move it far"
_FEW_DISAGREEMENTS = "where the tests seldom disagree"
_WITH_T = "with Student's t on the effective degrees of freedom"

# In each table the usual methods come first.
_AREAS = {
    "delong": _Method("that of DeLong, DeLong and Clarke-Pearson (1988)"),
    "influence": _Method("Wald's"),
    "obuchowski_rockette": _Method("Obuchowski and Rockette's (1995)"),
    "bootstrap": _Method("the bootstrap's percentile interval"),
    "logit": _Method("Wald's on the logit scale"),
    "newcombe": _Method("Newcombe's (2006) method 5"),
    "score": _Method(_SCALED, _SMALL),
    "score_t": _Method(f"{_SCALED}, {_WITH_T}", "where clusters are few"),
}
_DISTRIBUTION_FREE = "distribution-free, from the order of the scores and Clopper and Pearson's (1934) limits"
_OTHER_METRICS = {
    "scaled_wilson": _Method("Wilson's (1927), at a size that is scaled to the sample's variance"),
    "largest_gap": _Method("that of a gap between two rates (Newcombe 1998), widened for its being the largest"),
    "distribution_free": _Method(_DISTRIBUTION_FREE),
    "effective_sizes": _Method(f"{_DISTRIBUTION_FREE}, at each class's effective size"),
}
_RATES = {
    "wald": _Method("Wald's"),
    "wald_t": _Method(f"Wald's {_WITH_T}"),
    "log": _Method("Wald's on the log scale"),
    "logit": _Method("Wald's on the logit scale"),
    "wilson": _Method("Wilson's (1927)"),
    "clopper_pearson": _Method("Clopper and Pearson's (1934)"),
    "newcombe": _Method("a combination of Wilson's (1927) intervals, by squaring and adding (after Newcombe 1998)"),
    "wilson_brown": _Method(
        "Wilson's (1927) with a Poisson limit (Brown, Cai and DasGupta 2001)", "where a count is three or fewer"
    ),
    "wilson_t": _Method(
        f"Wilson's (1927) {_WITH_T} (after Korn and Graubard 1998)", "where clusters or heavy weights are few"
    ),
    "mover": _Method(
        "a combination of two of Wilson's (1927) intervals (Donner and Zou 2012)", "where a count is under five"
    ),
    "pearson": _Method(_PEARSON, _SKEWED),
    "pearson_t": _Method(f"{_PEARSON} {_WITH_T}", _SKEWED),
}
# Where a method was published for one kind of rate.
_PUBLISHED = {
    LIKELIHOOD_RATIOS: {"log": _Method("Wald's on the log scale (Simel, Samsa and Matchar 1991)")},
    ODDS_RATIO: {"log": _Method("Wald's on the log scale (Woolf 1955)")},
    PREDICTIVE_VALUES: {"logit": _Method("Wald's on the logit scale (Mercaldo, Lau and Zhou 2007)")},
}
_TESTS = {
    "delong": _Method("the test of DeLong, DeLong and Clarke-Pearson (1988)"),
    **dict.fromkeys(("influence", "wald", "harrell", "uno"), _Method("Wald's test")),
    "wald_t": _Method(f"Wald's test {_WITH_T}"),
    "obuchowski_rockette": _Method("the test of Obuchowski and Rockette (1995)"),
    "bootstrap": _Method("Wald's test with the bootstrap's standard error"),
    "venkatraman": _Method("Venkatraman and Begg's (1996) permutation test of the whole curves"),
    "tango": _Method("Tango's (1998) test, which at a difference of 0 is McNemar's (1947)"),
    "exact": _Method("McNemar's (1947) exact test"),
    "kosinski": _Method("Kosinski's (2013) test"),
    "leisenring": _Method("the test of Leisenring, Alonzo and Pepe (2000)"),
    "log": _Method("Wald's test on the log scale"),
    "adjusted_wald": _Method(
        "Wald's test with one more disagreement of each kind for its variance", _FEW_DISAGREEMENTS
    ),
    "adjusted_log": _Method(
        "Wald's test on the log scale with one more disagreement of each kind for its variance", _FEW_DISAGREEMENTS
    ),
    "mover": _Method("the MOVER method (Zou and Donner 2008), which combines the two estimates' own intervals", _SMALL),
    "pearson": _Method("Pearson's chi-square test (Lang 2008)", _SKEWED),
    "pearson_t": _Method(f"Pearson's chi-square test (Lang 2008) {_WITH_T}", _SKEWED),
}


def _either(methods: Iterable[str], known: Mapping[str, _Method]) -> str:
    """The methods that were used, as in "A or, where the sample is small, B". Empty if none was."""
    used = set(methods).difference(_NO_INTERVAL)
    found = [*(known[name] for name in known if name in used), *map(_Method, sorted(used.difference(known)))]
    if not found:
        return ""
    first, *others = dict.fromkeys(found)
    return first.words + "".join(f" or, {where}, {words}" if where else f" or {words}" for words, where in others)


def of_aucs(methods: Iterable[str], subject: str = "an AUC") -> list[str]:
    words = _either(methods, _AREAS)
    return [f"The interval of {subject} is {words}."] if words else []


def of_metric(methods: Iterable[str], description: str) -> list[str]:
    words = _either(methods, {**_AREAS, **_OTHER_METRICS})
    return [f"The interval of the {description} is {words}."] if words else []


def of_rates(methods: Mapping[str, Iterable[str]]) -> list[str]:
    """From the methods that each subject's intervals name. Subjects that are alike share a sentence."""
    used = {subject: _either(names, {**_RATES, **_PUBLISHED.get(subject, {})}) for subject, names in methods.items()}
    return [f"The interval for {subjects} is {words}." for subjects, words in _alike(used)]


def of_differences(methods: Iterable[str]) -> str:
    """As in "were compared by ..."."""
    return _either(methods, _TESTS)


def of_paired_rates(methods: Mapping[str, Iterable[str]]) -> list[str]:
    """Each subject is in the plural."""
    used = {subject: of_differences(names) for subject, names in methods.items()}
    return [f"{capital(subjects)} were compared by {words}." for subjects, words in _alike(used)]


def of_overall_test(*, is_bonferroni: bool) -> str:
    if is_bonferroni:
        return "The p-value that all are equal is the smallest of the pairs', with Bonferroni's correction."
    return "That all are equal was tested by Wald's chi-square test."


def _alike(words_by_subject: Mapping[str, str]) -> list[tuple[str, str]]:
    subjects: dict[str, list[str]] = {}
    for subject, words in words_by_subject.items():
        if words:
            subjects.setdefault(words, []).append(subject)
    return [(prose.series(alike, "and"), words) for words, alike in subjects.items()]
