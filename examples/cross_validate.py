"""A cross-validated classifier, on scikit-learn's breast cancer data. Writes folds.png."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import aurocs

features, benign = load_breast_cancer(return_X_y=True)
features, malignant = features[:, :2], benign == 0  # mean radius and texture alone, or the task is too easy
model = make_pipeline(StandardScaler(), LogisticRegression())
fold = np.random.default_rng(0).permutation(malignant.size) % 5
splits = PredefinedSplit(fold)

scoring = {"auc": aurocs.metrics.scorer("auc"), "tpr": aurocs.metrics.scorer("tpr", fpr=0.05)}
scores = cross_validate(model, features, malignant, cv=splits, scoring=scoring)
print("AUC by fold:", scores["test_auc"].round(3), "TPR at 5% FPR:", scores["test_tpr"].round(3))

held_out = cross_val_predict(model, features, malignant, cv=splits, method="predict_proba")[:, 1]
folds = aurocs.roc_by_group(malignant, held_out, by={"fold": fold}, name="p")
print(folds, folds.average(), folds.pooled.calibration(), sep="\n")
print(folds.pooled.bootstrap().best_threshold(min_tpr=0.95))
folds.average().plot().figure.savefig("folds.png")
