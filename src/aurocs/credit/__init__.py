"""The tests that validate a rating system or a scorecard."""

from aurocs.credit._backtests import JeffreysTest, auc_change_test, jeffreys_test
from aurocs.credit._grades import GradeTable, grade_table
from aurocs.credit._stability import PSI, psi, psi_from_counts

__all__ = [
    "PSI",
    "GradeTable",
    "JeffreysTest",
    "auc_change_test",
    "grade_table",
    "jeffreys_test",
    "psi",
    "psi_from_counts",
]
