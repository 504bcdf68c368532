"""scikit-learn's ROC functions, with the signatures and conventions of its version 1.9, on this kernel.

Its conventions hold here, and not those of the rest of aurocs: the greater label is the positive one,
one class gives a warning and NaN, and an infinite score is an error.
"""

from aurocs.metrics._areas import auc, average_precision_score, roc_auc_score
from aurocs.metrics._curves import det_curve, precision_recall_curve, roc_curve
from aurocs.metrics._matthews import matthews_corrcoef
from aurocs.metrics._scorer import scorer

__all__ = [
    "auc",
    "average_precision_score",
    "det_curve",
    "matthews_corrcoef",
    "precision_recall_curve",
    "roc_auc_score",
    "roc_curve",
    "scorer",
]
