"""Scorers for cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from aurocs._analysis.curve.build import roc, roc_auc
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.multiclass import roc_multiclass
from aurocs._base.checks import number, one_of
from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike
from aurocs._inputs.labels import positive_label
from aurocs._stats.areas.partial import PartialArea
from aurocs.metrics._areas import average_precision_score, roc_auc_score

_OPTIONS = {
    "auc": ("average",),
    "gini": ("average",),
    "ks": (),
    "average_precision": (),
    "partial_auc": ("fpr", "tpr", "scale"),
    "tpr": ("fpr",),
    "tnr": ("tpr",),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "roc_auc": roc_auc_score,
    "roc_auc_score": roc_auc_score,
    "average_precision_score": average_precision_score,
}
_SYMMETRIC = ("auc", "gini", "ks", "roc_auc", "roc_auc_score")


def scorer(metric: str | Callable[..., Any] = "auc", **options: Any) -> Callable[..., float]:
    """Make a scorer for `cross_validate` or `GridSearchCV`. Higher is always better.

    It scores on decision values or probabilities, never on predicted labels.

    Parameters
    ----------
    metric : str or function
        "auc", "gini", "ks", "average_precision", "partial_auc" (with `fpr` or `tpr`, and `scale`), "tpr"
        (at `fpr`) or "tnr" (at `tpr`). Or `roc_auc_score` or `average_precision_score`, with its options.
    **options
        Those above, and `positive`. With three or more classes, "auc" and "gini" take `average`: "macro"
        (the default), "weighted" or "hand_till".

    Examples
    --------
    >>> scorer("partial_auc", fpr=(0, 0.1), scale="mcclish")
    scorer('partial_auc', fpr=(0, 0.1), scale='mcclish')
    """
    name = str(one_of("metric", getattr(metric, "__name__", metric), (*_OPTIONS, *_FUNCTIONS)))
    if name in _FUNCTIONS:
        allowed = [option for option in list(signature(_FUNCTIONS[name]).parameters)[2:] if option != "sample_weight"]
    else:
        allowed = ["positive", *_OPTIONS[name]]
        _check_values(name, options)
    if unknown := [option for option in options if option not in allowed]:
        raise InputError(f"The metric {name!r} does not take {listing(unknown)}. Its options are {listing(allowed)}.")
    return _Scorer(name, options)


def _check_values(name: str, options: dict[str, Any]) -> None:
    """Now, because a search turns a scorer's error into a NaN for every candidate."""
    one_of("average", options.get("average", "macro"), ("macro", "weighted", "hand_till"))
    if name == "partial_auc":
        PartialArea.checked(options.get("fpr"), options.get("tpr"), options.get("scale", "raw"))
    elif name in ("tpr", "tnr"):
        number(_OPTIONS[name][0], options.get(_OPTIONS[name][0]), 0, 1)


@dataclass(frozen=True, repr=False)
class _Scorer:
    metric: str
    options: dict[str, Any]

    def __call__(self, estimator: Any, X: Any, y: ColumnLike, sample_weight: ColumnLike = None) -> float:
        classes, options = getattr(estimator, "classes_", None), dict(self.options)
        # By position, as scikit-learn has it.
        y, weights = np.asarray(y), None if sample_weight is None else np.asarray(sample_weight)
        if classes is None:
            raise InputError(f"{type(estimator).__name__} has no classes_. Give a fitted classifier.")
        if y.shape[1:] > (1,) or len(classes) > 2:
            return self._many(_responses(estimator, X, ("predict_proba", "decision_function")), y, classes, weights)
        classes, scores = (
            np.asarray(classes).tolist(),
            _responses(estimator, X, ("decision_function", "predict_proba")),
        )
        positive = options.pop("positive", options.get("pos_label"))
        positive = classes[-1] if positive is None and self.metric in _SYMMETRIC else positive_label(classes, positive)
        if scores.ndim == 2:
            scores = scores[:, classes.index(positive)]
        elif positive != classes[-1]:
            scores = -scores
        if self.metric in _FUNCTIONS:
            return float(_FUNCTIONS[self.metric](y, scores, sample_weight=weights, **options))
        if self.metric in ("auc", "gini"):
            return self._from_auc(roc_auc(y, scores, positive=positive, weights=weights))
        return self._read(roc(y, scores, positive=positive, weights=weights), options)

    def _from_auc(self, auc: float) -> float:
        return auc if self.metric == "auc" else 2 * auc - 1

    def _read(self, curve: ROC, options: dict[str, Any]) -> float:
        if self.metric == "partial_auc":
            return curve.partial_auc(**options)
        if self.metric in ("tpr", "tnr"):
            return float(curve.tpr_at(**options) if self.metric == "tpr" else 1 - curve.fpr_at(**options))
        return float(getattr(curve, self.metric))

    def _many(self, scores: Array, y: Array, classes: Any, weights: ColumnLike) -> float:
        if self.metric in _FUNCTIONS:
            return float(_FUNCTIONS[self.metric](y, scores, sample_weight=weights, **self.options))
        if self.metric not in ("auc", "gini") or "positive" in self.options or y.ndim > 1:
            raise InputError(
                f"{self!r} is for two classes. For more, use scorer('auc'); for many labels, scorer(roc_auc_score)."
            )
        result = roc_multiclass(y, scores, classes=classes, weights=weights)
        return self._from_auc(getattr(result, f"{self.options.get('average', 'macro')}_auc"))

    def __repr__(self) -> str:
        return (
            f"scorer({', '.join([repr(self.metric), *(f'{name}={value!r}' for name, value in self.options.items())])})"
        )


def _responses(estimator: Any, X: Any, methods: tuple[str, str]) -> Array:
    for method in methods:
        if hasattr(estimator, method):
            responses = getattr(estimator, method)(X)
            # A model with an output for each label gives a matrix for each.
            return (
                np.column_stack([each[:, -1] for each in responses])
                if isinstance(responses, list)
                else np.asarray(responses)
            )
    raise InputError(
        f"{type(estimator).__name__} has neither predict_proba nor decision_function, so it gives no scores to rank."
    )
