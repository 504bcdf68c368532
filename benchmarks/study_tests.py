"""How often the studies' tests reject a true null hypothesis at the 5% level, with no warning"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

import aurocs
from aurocs._base.errors import collecting_warnings
from benchmarks.harness import header, row

# Each gives a sample's tests by name. A test says whether it rejects.
Tests = Mapping[str, Callable[[], bool]]


def tabulate(title: str, cells: Mapping[str, Callable[[np.random.Generator], Tests]], samples: int) -> None:
    """A cell shows the share of samples that are rejected with no warning, and in brackets the share that warn."""
    for index, (name, draw) in enumerate(cells.items()):
        rng = np.random.default_rng(index)
        rejected: Counter[str] = Counter()
        warned: Counter[str] = Counter()
        for _ in range(samples):
            with collecting_warnings() as of_sample:
                tests = draw(rng)
            for test, rejects in tests.items():
                with collecting_warnings() as of_test:
                    is_rejected = rejects()
                has_warned = bool(of_sample or of_test)
                warned[test] += has_warned
                rejected[test] += is_rejected and not has_warned
        if index == 0:
            header(f"{title}, {samples:,} samples", *warned)
        row(name, *(f"{rejected[test] / samples:.1%} ({warned[test] / samples:.0%})" for test in warned))
    print()


def rejects(test: Callable[..., aurocs.Difference], *rate: str, **options: object) -> Callable[[], bool]:
    return lambda: test(*rate, **options).p_value <= 0.05


def decisions(positives: int, sensitivity: float, correlation: float, design: str, rng: np.random.Generator) -> Tests:
    """Two equally good tests with a specificity of 0.8, and a third whose sensitivity is 0.1 lower."""
    labels = np.arange(3 * positives) % 3 == 0
    noise = rng.normal(size=(3, labels.size))
    options = {}
    if design == "weights":
        options["weights"] = rng.lognormal(sigma=0.8, size=labels.size)
    elif design == "clusters":
        options["clusters"] = np.arange(labels.size) * 30 // labels.size
        noise = (noise + rng.normal(size=(3, 30))[:, options["clusters"]]) / np.sqrt(2)
    latent = np.sqrt(correlation) * rng.normal(size=labels.size) + np.sqrt(1 - correlation) * noise
    first, second = latent[:2] < ndtri(np.where(labels, sensitivity, 0.2))
    worse = latent[2] < ndtri(np.where(labels, sensitivity - 0.1, 0.2))
    equal = aurocs.compare_decisions(labels, {"a": first, "b": second}, **options)
    unequal = aurocs.compare_decisions(labels, {"a": worse, "b": second}, **options)
    npv_gap = 1.6 / (2.6 - sensitivity) - 1.6 / (2.7 - sensitivity)
    return {
        "McNemar": rejects(equal.difference, "tpr"),
        "Wald": rejects(equal.difference, "tpr", method="wald"),
        "Kosinski": rejects(equal.difference, "ppv"),
        "Leisenring": rejects(equal.difference, "npv", method="leisenring"),
        "TPR ratio": rejects(equal.ratio, "tpr"),
        "PPV ratio": rejects(equal.ratio, "ppv"),
        "LR+ ratio": rejects(equal.ratio, "lr_positive"),
        "LR− ratio": rejects(equal.ratio, "lr_negative"),
        "TPR margin": rejects(unequal.difference, "tpr", alternative="greater", margin=0.1),
        "NPV margin": rejects(unequal.difference, "npv", alternative="greater", margin=npv_gap),
    }


def readers(count: int, cases: int, separation: float, spread: float, rng: np.random.Generator) -> Tests:
    """Roe and Metz's kind of model. Under each modality, the readers' separations have this spread."""
    labels = np.arange(2 * cases) % 2
    case = np.sqrt(0.3) * (rng.normal(size=labels.size) + rng.normal(size=(2, 1, labels.size)))
    noise = case + np.sqrt(0.2) * (rng.normal(size=(count, labels.size)) + rng.normal(size=(2, count, labels.size)))
    skill = rng.normal(size=(count, 1)) * spread
    ratings = noise + labels * (separation + skill + rng.normal(size=(2, count, 1)) * spread)
    modality, reader, number = np.indices(ratings.shape).reshape(3, -1)
    study = partial(aurocs.reader_study, labels[number], readers=reader, cases=number, modalities=modality)

    # The readers' mean AUC is that of one score whose variance includes theirs. The model's is 0.05 lower.
    panel_auc = ndtr(separation / np.sqrt(2 + 2 * spread**2))
    model = case[1, 0] + np.sqrt(0.4) * rng.normal(size=labels.size) + labels * np.sqrt(2) * ndtri(panel_auc - 0.05)
    panel = dict(enumerate(ratings[0]))
    # On fixed cases, two modalities are alike only if they share what belongs to the cases.
    alike = (ratings - case + case[0]).ravel()
    weaker = ratings.copy()
    weaker[0] += labels * (np.sqrt(2 + 2 * spread**2) * ndtri(panel_auc - 0.05) - separation)
    return {
        "random": lambda: study(ratings.ravel()).p_value <= 0.05,
        "fixed readers": lambda: (
            study((noise + labels * (separation + skill)).ravel(), fixed="readers").p_value <= 0.05
        ),
        "fixed cases": lambda: study(alike, fixed="cases").p_value <= 0.05,
        "modality's margin": lambda: study(weaker.ravel(), margin=0.05).differences[0].p_value <= 0.05,
        "model's margin": lambda: (
            aurocs.reader_study(labels, panel, model=model, margin=0.05).differences[0].p_value <= 0.05
        ),
    }


def adjusted(how: str, positives: int, negatives: int, auc: float, shift: float, rng: np.random.Generator) -> Tests:
    """The covariate is `shift` SDs higher in the positives. Rejecting is missing the true area."""
    labels = np.arange(positives + negatives) < positives
    covariate = rng.normal(size=labels.size) + shift * labels
    options = {}
    if how == "strata":
        covariate = np.digitize(covariate, [-0.7, 0, 0.7])
        covariate[-4:] = range(4)  # each stratum has a negative
    else:
        options["replicates"] = 400
    scores = covariate + rng.normal(size=labels.size) + labels * np.sqrt(2) * ndtri(auc)
    curve = aurocs.adjusted_roc(labels, scores, **{how: covariate})

    def misses() -> bool:
        interval = curve.auc_interval(**options)
        return not interval.low <= auc <= interval.high

    return {"interval misses": misses}


def simulate_decisions(samples: int = 3000) -> None:
    cases = [(20, 0.8, 0.3, "plain"), (60, 0.8, 0.3, "plain"), (60, 0.95, 0.8, "plain"), (300, 0.9, 0.8, "plain")]
    cases += [(100, 0.8, 0.3, "weights"), (300, 0.8, 0.3, "clusters")]
    cells = {"{} positives, TPR {}, correlation {}, {}".format(*case): partial(decisions, *case) for case in cases}
    tabulate("Paired decisions", cells, samples)


def simulate_readers(samples: int = 2000) -> None:
    cases = [
        (3, 50, 1.5, 0.15),
        (4, 25, 0.75, 0.08),
        (4, 100, 1.5, 0.2),
        (5, 25, 2.5, 0.25),
        (5, 100, 2.2, 0.25),
        (10, 50, 1.5, 0.15),
    ]
    cells = {
        "{} readers, {} cases a class, separation {}, spread {}".format(*case): partial(readers, *case)
        for case in cases
    }
    tabulate("Reader studies", cells, samples)


def simulate_adjusted(samples: int = 4000, resampled: int = 600) -> None:
    cases = [(40, 40, 0.7, 0.5), (150, 300, 0.8, 1.5), (100, 100, 0.9, 0.0)]
    for how, count in (("strata", samples), ("covariates", resampled)):
        cells = {
            "{} positives, {} negatives, AUC {}, shift {}".format(*case): partial(adjusted, how, *case)
            for case in cases
        }
        tabulate(f"Adjusted by {how}", cells, count)


def main() -> None:
    simulate_decisions()
    simulate_readers()
    simulate_adjusted()
