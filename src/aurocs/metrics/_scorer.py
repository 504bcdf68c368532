"""Scorers for cross-validation."""

import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from inspect import signature
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np

from aurocs._analysis.classes.multiclass import roc_multiclass
from aurocs._analysis.classes.multilabel import roc_multilabel
from aurocs._analysis.curve.build import roc, roc_auc
from aurocs._base.checks import one_of
from aurocs._base.choices import CurveMetricName, usual_name
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike
from aurocs._inputs.labels import positive_label
from aurocs._inputs.tensors import as_array
from aurocs._stats.uncertainty.curve_metrics import CurveMetric, curve_metric
from aurocs.metrics._areas import average_precision_score, roc_auc_score

ScorerMetric: TypeAlias = Literal[CurveMetricName, "roc_auc", "roc_auc_score", "average_precision_score"]

_CURVE_OPTIONS = ("fpr", "tpr", "scale")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "roc_auc": roc_auc_score,
    "roc_auc_score": roc_auc_score,
    "average_precision_score": average_precision_score,
}
_SYMMETRIC = ("auc", "gini", "ks", "eer", "roc_auc", "roc_auc_score")


def scorer(metric: ScorerMetric | Callable[..., Any] = "auc", **options: Any) -> "_Scorer":
    """Make a scorer for `cross_validate` or `GridSearchCV`. Higher is always better.

    So "eer", "fpr" and "fnr" come with a minus sign, as scikit-learn's "neg_" scorers do.

    It scores on decision values or probabilities, never on predicted labels. An outlier detector's decision values
    point to the inliers, whose label must be the greater, as 1 is beside -1.

    Parameters
    ----------
    metric : str or function, default "auc"
        Any metric of `aurocs.ROC.interval`. Or `roc_auc_score` or `average_precision_score`.
    **options
        The function's own. Or the metric's `fpr`, `tpr` and `scale`, with `positive` for two classes, or `average`
        for more classes or for many labels: "macro" (the default), "weighted", "micro", or for the AUC and Gini of
        classes "hand_till".

    Returns
    -------
    scorer
        To pass as ``scoring=``. It takes a fitted classifier or outlier detector, `X`, `y` and perhaps
        `sample_weight`, and gives a float. With metadata routing on, ask for the weights by its
        ``set_score_request(sample_weight=True)``.

    Raises
    ------
    InputError
        If the metric is unknown, or does not take an option that was given. The scorer itself refuses decision
        values that are for pairs of classes, as with ``SVC(decision_function_shape="ovo")``.

    Examples
    --------
    >>> scorer("partial_auc", fpr=(0, 0.1), scale="mcclish")
    scorer('partial_auc', fpr=(0, 0.1), scale='mcclish')
    """
    name = usual_name(str(one_of("metric", getattr(metric, "__name__", metric), get_args(ScorerMetric))))
    if name in _FUNCTIONS:
        given_at_scoring = ("y_true", "y_score", "sample_weight")
        allowed = [option for option in signature(_FUNCTIONS[name]).parameters if option not in given_at_scoring]
    else:
        allowed = ["positive", "average", *_CURVE_OPTIONS]
    if unknown := [option for option in options if option not in allowed]:
        raise InputError(f"The metric {name!r} does not take {listing(unknown)}. Its options are {listing(allowed)}.")
    if name not in _FUNCTIONS:  # checked before any fit, as a search turns a scorer's error into a NaN for each one
        averages = ["macro", "weighted", "micro", *(["hand_till"] if _metric_of(name, options).is_auc else [])]
        one_of("average", options.get("average", "macro"), averages)
    return _Scorer(name, options)


def _metric_of(name: str, options: dict[str, Any]) -> CurveMetric:
    return curve_metric(name, **{option: options.get(option) for option in _CURVE_OPTIONS})


@dataclass(repr=False)
class _Scorer:
    metric: str
    options: dict[str, Any]
    # With metadata routing on: whether to take the weights, or their alias. None refuses them as unasked.
    weight_request: bool | str | None = None

    def __hash__(self) -> int:
        return hash((self.metric, frozenset(self.options)))

    def set_score_request(self, *, sample_weight: bool | str | None = None) -> Self:
        """Say whether scikit-learn's metadata routing should pass weights to this scorer.

        Parameters
        ----------
        sample_weight : bool, str or None
            True to score with the weights and False without, or the name under which they are passed. With None,
            weights that are passed are an error.

        Returns
        -------
        scorer
            This one, changed.

        Raises
        ------
        RuntimeError
            If routing is off, as scikit-learn's own scorers do.
        """
        from sklearn import get_config

        if not get_config()["enable_metadata_routing"]:
            raise RuntimeError("Metadata routing is off. Call sklearn.set_config(enable_metadata_routing=True) first.")
        self._request_for(sample_weight)  # scikit-learn checks the alias
        self.weight_request = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn's metadata routing what this scorer takes.

        Returns
        -------
        sklearn.utils.metadata_routing.MetadataRequest
        """
        return self._request_for(self.weight_request)

    def _request_for(self, alias: bool | str | None) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=repr(self))
        request.score.add_request(param="sample_weight", alias=alias)
        return request

    def _accept_sample_weight(self) -> bool:
        """Without routing, a search asks this of each of its scorers."""
        return True

    def __call__(self, estimator: Any, X: Any, y: ColumnLike, sample_weight: ColumnLike | None = None) -> float:
        # Rows are matched by position, as scikit-learn has it.
        labels = as_array(y)
        classes = _classes_of(estimator, labels)
        weights = None if sample_weight is None else as_array(sample_weight)
        is_multilabel = labels.shape[1:] > (1,)
        is_multiclass = not is_multilabel and len(classes) > 2
        method = _response_method(estimator, prefers_probabilities=self._prefers_probabilities(is_multiclass))
        if is_multiclass and method == "decision_function":
            _refuse_pairwise_decisions(estimator)
        scores = _responses(estimator, method, X)
        if is_multilabel or is_multiclass:
            return self._of_many_classes(labels, scores, classes, weights)
        return self._of_two_classes(labels, scores, np.asarray(classes).tolist(), weights)

    def _prefers_probabilities(self, is_multiclass: bool) -> bool:
        """As scikit-learn's scorers do: "roc_auc_ovr" and "roc_auc_ovo" alone take them before decision values."""
        if self.metric in _FUNCTIONS:
            return self.options.get("multi_class") in ("ovr", "ovo")
        return is_multiclass

    def _positive_among(self, classes: list[Hashable]) -> Any:
        if self.metric == "average_precision_score":
            positive = self.options.get("pos_label", 1)
            if positive not in classes:
                raise InputError(
                    f"The estimator's classes are {listing(classes)}, without {positive!r}. Name the event with ",
                    Keyword("pos_label"),
                    ".",
                )
            return positive
        positive = self.options.get("positive")
        if positive is None and self.metric in _SYMMETRIC:
            return classes[-1]
        return positive_label(classes, positive)

    def _of_two_classes(self, labels: Array, scores: Array, classes: list[Hashable], weights: Array | None) -> float:
        positive = self._positive_among(classes)
        if positive not in classes:
            raise InputError(f"The estimator's classes are {listing(classes)}, without {positive!r}. Fit it on both.")
        if scores.ndim == 2 and scores.shape[1] == 1:
            if len(classes) == 1:
                raise InputError("The estimator was fitted on one class, so it ranks nothing. Use stratified folds.")
            scores = scores[:, 0]
        if scores.ndim == 2:
            scores = scores[:, classes.index(positive)]
        elif positive != classes[-1]:
            scores = -scores
        if self.metric in _FUNCTIONS:
            return float(_FUNCTIONS[self.metric](labels, scores, sample_weight=weights, **self.options))
        metric = _metric_of(self.metric, self.options)
        if metric.is_auc:  # quicker without the curve
            return metric.rescaled(roc_auc(labels, scores, positive=positive, weights=weights))
        return _higher_is_better(metric, metric.value(roc(labels, scores, positive=positive, weights=weights).tally))

    def _of_many_classes(self, labels: Array, scores: Array, classes: Any, weights: Array | None) -> float:
        if self.metric in _FUNCTIONS:
            return float(_FUNCTIONS[self.metric](labels, scores, sample_weight=weights, **self.options))
        if "positive" in self.options:
            raise InputError(
                f"{self!r} is for two classes. For more, or for many labels, leave out ", Keyword("positive"), "."
            )
        metric, average = _metric_of(self.metric, self.options), self.options.get("average", "macro")
        if labels.shape[1:] > (1,):
            mean = roc_multilabel(labels, scores, weights=weights).mean
        else:
            result = roc_multiclass(labels, scores, classes=classes, weights=weights)
            if average == "hand_till":
                return metric.rescaled(result.hand_till_auc)
            mean = result.mean
        return _higher_is_better(metric, mean(metric.name, average=average, **metric.options))

    def __repr__(self) -> str:
        options = [f"{name}={value!r}" for name, value in self.options.items()]
        return f"scorer({', '.join([repr(self.metric), *options])})"


def _higher_is_better(metric: CurveMetric, value: float) -> float:
    return value if metric.higher_is_better else -value


def _classes_of(estimator: Any, labels: Array) -> Any:
    """In the order of the estimator's scores, so that its decision values point to the last."""
    if hasattr(estimator, "classes_"):
        return estimator.classes_
    sklearn = sys.modules.get("sklearn.base")
    if sklearn is None or not sklearn.is_outlier_detector(estimator):
        raise InputError(f"{type(estimator).__name__} has no classes_. Give a fitted classifier or outlier detector.")
    found = np.unique(labels).tolist()
    if len(found) > 2:
        raise InputError(f"y holds {listing(found)}. For an outlier detector, give -1 for outliers and 1 for inliers.")
    return [-1, 1] if set(found) <= {-1, 1} else found


def _response_method(estimator: Any, *, prefers_probabilities: bool) -> str:
    methods = [method for method in ("decision_function", "predict_proba") if hasattr(estimator, method)]
    if not methods:
        raise InputError(
            f"{type(estimator).__name__} has neither predict_proba nor decision_function, so it gives no scores."
        )
    return methods[-1] if prefers_probabilities else methods[0]


def _responses(estimator: Any, method: str, X: Any) -> Array:
    responses = getattr(estimator, method)(X)
    if isinstance(responses, list):  # a model with an output for each label gives a matrix for each
        return np.column_stack([matrix[:, -1] for matrix in responses])
    return as_array(responses)


def _refuse_pairwise_decisions(estimator: Any) -> None:
    """Three classes make three pairs, so the shape of the decision values does not tell."""
    while estimator is not None:
        if getattr(estimator, "decision_function_shape", None) == "ovo":
            raise InputError(
                f'{type(estimator).__name__} has decision_function_shape="ovo", so its decision values are for pairs '
                'of classes, and not for each class. Set it to "ovr".'
            )
        estimator = _wrapped_by(estimator)


def _wrapped_by(estimator: Any) -> Any:
    """The estimator whose decision values a pipeline, a search or an ensemble passes on, or None."""
    if hasattr(estimator, "steps"):
        return estimator.steps[-1][1]
    for name in ("best_estimator_", "final_estimator_", "estimator_"):
        if hasattr(estimator, name):
            return getattr(estimator, name)
    return None
