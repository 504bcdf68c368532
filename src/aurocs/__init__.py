"""Exact, fast ROC analysis: curves, intervals, comparisons, thresholds and reports."""

import importlib as _importlib
import typing as _typing

from aurocs._analysis.comparison.compare import compare
from aurocs._analysis.comparison.difference import Difference, compare_independent
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.accumulator import ROCAccumulator
from aurocs._analysis.curve.binormal import Binormal
from aurocs._analysis.curve.bootstrap import Band, Bootstrap, ChosenThreshold
from aurocs._analysis.curve.build import load, roc, roc_auc, roc_from_counts
from aurocs._analysis.curve.calibration import Calibration
from aurocs._analysis.curve.pairs import Pairs
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.across_groups import Average, Decomposition
from aurocs._analysis.groups.group_aucs import GroupAUCs, auc_by_group
from aurocs._analysis.groups.groups import Groups, roc_by_group
from aurocs._analysis.groups.multiclass import Multiclass, roc_multiclass
from aurocs._analysis.outcomes.concordance import Concordance, concordance
from aurocs._analysis.outcomes.over_time import AUCOverTime, auc_over_time
from aurocs._analysis.studies.adjusted import AdjustedROC, adjusted_roc
from aurocs._analysis.studies.decisions import DecisionComparison, compare_decisions
from aurocs._analysis.studies.reader_result import ReaderStudy
from aurocs._analysis.studies.readers import reader_study
from aurocs._analysis.studies.summary import Summary, summary
from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint, confusion
from aurocs._base.errors import InputError, ROCWarning, UndefinedROCError
from aurocs._base.results import Estimate, HypothesisTest
from aurocs._base.table import Table
from aurocs._base.version import __version__
from aurocs._files.from_file import roc_from_file
from aurocs._inputs.outcomes.censored import Censored
from aurocs._report.report import Report, report

if _typing.TYPE_CHECKING:
    from aurocs import credit as credit
    from aurocs import metrics as metrics
    from aurocs import power as power
    from aurocs import spark as spark

__all__ = [
    "ROC",
    "AUCOverTime",
    "AdjustedROC",
    "Average",
    "Band",
    "Binormal",
    "Bootstrap",
    "Calibration",
    "Censored",
    "ChosenThreshold",
    "Comparison",
    "Concordance",
    "Confusion",
    "DecisionComparison",
    "Decomposition",
    "Difference",
    "Estimate",
    "GroupAUCs",
    "Groups",
    "HypothesisTest",
    "InputError",
    "Multiclass",
    "OperatingPoint",
    "Pairs",
    "ROCAccumulator",
    "ROCWarning",
    "ReaderStudy",
    "Report",
    "Summary",
    "Table",
    "UndefinedROCError",
    "__version__",
    "adjusted_roc",
    "auc_by_group",
    "auc_over_time",
    "compare",
    "compare_decisions",
    "compare_independent",
    "concordance",
    "confusion",
    "credit",
    "load",
    "metrics",
    "power",
    "reader_study",
    "report",
    "roc",
    "roc_auc",
    "roc_by_group",
    "roc_from_counts",
    "roc_from_file",
    "roc_multiclass",
    "summary",
]

if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The namespaces load when they are first used."""
        if name not in ("credit", "metrics", "power", "spark"):
            raise AttributeError(f"module 'aurocs' has no attribute {name!r}")
        return _importlib.import_module(f"aurocs.{name}")
