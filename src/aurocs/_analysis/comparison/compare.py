"""Comparing models that scored the same rows."""

from collections.abc import Iterable, Mapping
from typing import Any

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison
from aurocs._base.types import Alternative, ColumnLike, Direction, Missing
from aurocs._inputs.models import named_models
from aurocs._inputs.sample import read_sample


def compare(
    labels: ColumnLike,
    scores: Any,
    *,
    data: Any = None,
    positive: Any = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Any] | Mapping[Any, Iterable[Any]] | None = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
    metric: str = "auc",
    fpr: Any = None,
    tpr: Any = None,
    scale: str | None = None,
    method: str | None = None,
    alternative: Alternative = "two-sided",
    margin: float = 0.0,
    confidence_level: float = 0.95,
    replicates: int | None = None,
    seed: int | None = None,
) -> Comparison:
    """Test the differences between two or more models that scored the same rows.

    Arguments that are not listed here are those of `roc`.

    Parameters
    ----------
    scores : mapping of name to scores, dataframe, or with `data` a list of column names
    direction, order
        One value for all the scores, or a mapping by name. A `direction` mapping names every score.
    metric : {"auc", "partial_auc", "tpr", "fpr"}
        "partial_auc" takes a range as `fpr` or `tpr`, and a `scale`. "tpr" is read at `fpr`, and "fpr" at `tpr`.
    method : {"delong", "bootstrap", "venkatraman"}, optional
        By default DeLong's for the AUC and the bootstrap otherwise. Venkatraman's tests whether the
        whole curves are the same, and gives no interval.
    alternative : {"two-sided", "greater", "less"}
        "greater" tests the null hypothesis ``first - second <= -margin``, and "less" its mirror image.
    margin : float
        For non-inferiority, how much worse the first may be.
    replicates, seed : int, default 2000 and 0
        For the methods that resample.

    Examples
    --------
    >>> models = {"new": [1, 2, 4, 3, 5, 6], "old": [1, 5, 4, 3, 2, 6]}
    >>> compare([0, 0, 0, 1, 1, 1], models).differences[0]
    <Difference new - old: 0.3333, 95% CI -0.2001 to 0.8668, p 0.221, two-sided, delong>
    """
    test = PairedTest.checked(
        metric, fpr, tpr, scale, method, Hypothesis.checked(alternative, margin, confidence_level), replicates, seed
    )
    models = named_models(scores, data, direction, order)
    design = {"weights": weights, "counts": counts, "clusters": clusters}
    return test.run(read_sample(labels, models, data=data, positive=positive, missing=missing, **design))
