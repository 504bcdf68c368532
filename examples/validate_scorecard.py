"""A scorecard's periodic validation, on Lending Club's loans.

The file has no dates, so its first 5,000 rows stand for the development sample and the rest for this year.
"""

from pathlib import Path

import pandas as pd

import aurocs

loans = pd.read_csv(Path(__file__).parent / "data/lending_club.csv")
development, current = loans[:5000], loans[5000:]
grades = sorted(set(loans["sub_grade"]))

initial = aurocs.roc("status", "sub_grade", data=development, positive="bad", order=grades)
curve = aurocs.roc("status", "sub_grade", data=current, positive="bad", order=grades)
print("Gini:", curve.gini_interval())
print(aurocs.compare("status", ["int_rate", "sub_grade"], data=current, positive="bad", order={"sub_grade": grades}))
print(aurocs.roc_by_group("status", "sub_grade", by="term", data=current, positive="bad", order=grades))
print("Against the initial AUC:", aurocs.credit.auc_change_test(curve, initial_auc=initial.auc))
print("Stability:", repr(aurocs.credit.psi(development["grade"], current["grade"])))
print("To approve at least 80%, reject:", curve.best_threshold(max_flag_rate=0.2))
