"""Comparing models that scored the same rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aurocs._analysis.comparison.difference import Hypothesis
from aurocs._analysis.comparison.paired import PairedTest
from aurocs._analysis.comparison.result import Comparison
from aurocs._base.choices import ComparisonMethod, Metric, Scale
from aurocs._base.types import Alternative, ColumnLike, Direction, Missing, TableLike
from aurocs._inputs.models import named_models
from aurocs._inputs.read import read_sample
from aurocs._inputs.rows import RowOptions


def compare(
    labels: ColumnLike,
    scores: TableLike | Sequence[Any],
    *,
    data: TableLike | None = None,
    positive: Any = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Any] | Mapping[Any, Iterable[Any]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    metric: Metric = "auc",
    fpr: float | Sequence[float] | None = None,
    tpr: float | Sequence[float] | None = None,
    scale: Scale | None = None,
    threshold: float | None = None,
    method: ComparisonMethod | None = None,
    alternative: Alternative = "two-sided",
    margin: float = 0.0,
    confidence_level: float = 0.95,
    replicates: int | None = None,
    seed: int | None = None,
) -> Comparison:
    """Test the differences between two or more models that scored the same rows.

    Parameters
    ----------
    labels : list, array, series or tensor of shape (n,)
        Each case's true class.
    scores : mapping of name to scores, dataframe, or with `data` a list of column names
        The models. Only the rows that are complete on all of them are used.
    data, positive, weights, counts, clusters, missing
        As for `roc`.
    direction, order
        As for `roc`: one value for all the scores, or a mapping by name. A `direction` mapping names every score.
    metric : {"auc", "partial_auc", "tpr", "fpr", "tnr", "brier", "net_benefit"}, default "auc"
        What is compared. The last two need probabilities. "sensitivity" and "recall" mean "tpr", and
        "specificity" means "tnr".
    fpr, tpr : float or (low, high), optional
        For "partial_auc", one of them is its range. "tpr" is read at `fpr`, and "fpr" and "tnr" at `tpr`.
    scale : {"raw", "mean", "mcclish"}, optional
        For "partial_auc", as in `ROC.partial_auc`.
    threshold : float, optional
        For "net_benefit", the risk at which a case is flagged.
    method : {"delong", "bootstrap", "venkatraman", "wald"}, optional
        By default DeLong's for the AUC, Wald's for "brier" and "net_benefit", and the bootstrap otherwise.
        Venkatraman's tests whether the whole curves are the same, and gives no interval.
    alternative : {"two-sided", "greater", "less"}, default "two-sided"
        "greater" tests the null hypothesis ``first - second <= -margin``, and "less" its mirror image.
    margin : float, default 0
        For non-inferiority, how much worse the first may be.
    confidence_level : float, default 0.95
    replicates, seed : int, default 2000 and 0
        For the methods that resample.

    Returns
    -------
    Comparison
        Each pair's difference, first minus second, and a test that all are equal. An interval
        excludes 0, or the margin, exactly when its unadjusted p-value is under 1 less the confidence level.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If there are fewer than two scores, or an option does not suit the metric or the method.

    Warns
    -----
    ROCWarning
        If a score ranks backwards or separates the sample, a test rests on too few rows or clusters, or it
        is undefined.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988).
    Obuchowski (1997).
    Venkatraman and Begg (1996).
    Holm (1979).

    Examples
    --------
    >>> models = {"new": [1, 2, 4, 3, 5, 6], "old": [1, 5, 4, 3, 2, 6]}
    >>> compare([0, 0, 0, 1, 1, 1], models).differences[0]
    <Difference new - old: 0.3333, 95% CI -0.2001 to 0.8668, p 0.221, two-sided, delong>
    """
    hypothesis = Hypothesis.checked(alternative, margin, confidence_level)
    test = PairedTest.checked(metric, fpr, tpr, scale, method, hypothesis, replicates, seed, threshold)
    options = RowOptions(
        data=data, positive=positive, weights=weights, counts=counts, clusters=clusters, missing=missing
    )
    return test.run(read_sample(labels, named_models(scores, data, direction, order), options))
