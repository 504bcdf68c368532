"""The definitions, written slowly. They share no code with the package."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

# The warnings that random samples rightly set off.
LENIENT = "ignore::aurocs.ROCWarning"


@st.composite
def samples(draw, scores=st.integers(-4, 4), least=1, most=15):  # noqa: B008
    """Labels and scores with both classes. Few values, so that ties are common."""
    positives, negatives = (draw(st.lists(scores, min_size=least, max_size=most)) for _ in range(2))
    rows = draw(st.permutations([(1, score) for score in positives] + [(0, score) for score in negatives]))
    return [label for label, _ in rows], [score for _, score in rows]


def binormal(rows, seed=0, prevalence=0.3, gap=1.0):
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < prevalence).astype(np.int64)
    return labels, rng.normal(size=rows) + gap * labels


def credit(first, second):
    return Fraction(2 * (first > second) + (first == second), 2)


def pair_auc(labels, scores, weights=None):
    rows = list(zip(labels, scores, [1] * len(labels) if weights is None else map(Fraction, weights), strict=True))
    pairs = [(credit(a, b), u * w) for x, a, u in rows if x for y, b, w in rows if not y]
    return sum(won * weight for won, weight in pairs) / sum(weight for _, weight in pairs)


def matrix(labels, flagged, weights=None):
    """TP, FP, FN and TN."""
    rows = list(zip(labels, flagged, [1] * len(labels) if weights is None else weights, strict=True))
    return tuple(
        sum(weight for label, flag, weight in rows if (bool(label), bool(flag)) == cell)
        for cell in ((True, True), (False, True), (True, False), (False, False))
    )


def covariance(labels, first, second, weights, clusters):
    """Of two AUCs, from each row's placement, with Obuchowski's corrections for clusters."""

    def sums(scores):
        auc, found = pair_auc(labels, scores, weights), defaultdict(lambda: [0, 0])
        for label, score, weight, cluster in zip(labels, scores, weights, clusters, strict=True):
            others = [(s, w) for y, s, w in zip(labels, scores, weights, strict=True) if y != label]
            beats = sum(w * (credit(score, s) if label else credit(s, score)) for s, w in others)
            own = sum(w for y, w in zip(labels, weights, strict=True) if y == label)
            found[cluster][label] += weight * (beats / sum(w for _, w in others) - auc) / own
        return found

    def bessel(wanted):
        count = len({cluster for label, cluster in zip(labels, clusters, strict=True) if label in wanted})
        return count / (count - 1)

    one, other = sums(first), sums(second)
    return float(
        sum(bessel({i, j}) * one[cluster][i] * other[cluster][j] for cluster in one for i in (0, 1) for j in (0, 1))
    )
