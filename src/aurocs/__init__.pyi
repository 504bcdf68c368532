# The public names. `__init__.py` reads these imports, which must be relative, and makes each when it is first used.

from . import credit, metrics, power
from . import spark as spark
from . import torch as torch
from ._analysis.classes.accumulators import MulticlassAccumulator, MultilabelAccumulator
from ._analysis.classes.multiclass import Multiclass, roc_multiclass
from ._analysis.classes.multilabel import Multilabel, roc_multilabel
from ._analysis.comparison.classes import ClassComparison
from ._analysis.comparison.compare import compare
from ._analysis.comparison.difference import Difference, compare_independent
from ._analysis.comparison.result import Comparison, Disagreement, Lead
from ._analysis.curve.accumulator import ROCAccumulator
from ._analysis.curve.band import Band
from ._analysis.curve.binormal import Binormal
from ._analysis.curve.bootstrap import Bootstrap
from ._analysis.curve.build import load, roc, roc_auc, roc_from_counts
from ._analysis.curve.calibration import Calibration
from ._analysis.curve.chosen_threshold import ChosenThreshold
from ._analysis.curve.pairs import Pairs
from ._analysis.curve.roc import ROC
from ._analysis.groups.across_groups import Average, Decomposition
from ._analysis.groups.group_aucs import GroupAUCs, auc_by_group
from ._analysis.groups.groups import Groups, roc_by_group
from ._analysis.outcomes.concordance import Concordance, concordance
from ._analysis.outcomes.over_time import AUCOverTime, auc_over_time
from ._analysis.studies.adjusted import AdjustedROC, adjusted_roc
from ._analysis.studies.decisions import DecisionComparison, compare_decisions
from ._analysis.studies.reader_result import ReaderStudy
from ._analysis.studies.readers import reader_study
from ._analysis.studies.summary import summary
from ._analysis.studies.summary_result import Summary
from ._analysis.thresholds.confusion import Confusion, OperatingPoint, confusion
from ._base.errors import InputError, ROCWarning, UndefinedROCError
from ._base.results import Estimate, Gate, HypothesisTest
from ._base.table import Table
from ._base.version import __version__
from ._draw.saving import save_figure
from ._evaluation.class_report import ClassReport
from ._evaluation.classes import ClassCurves, ClassEvaluation, ClassMetric
from ._evaluation.curves import Curves, curves
from ._evaluation.decision import Accuracy, Decision, accuracy
from ._evaluation.discrimination import Discrimination, discrimination
from ._evaluation.distributions import Distribution, Quartiles
from ._evaluation.from_file import roc_from_file
from ._evaluation.group_rates import GroupRates
from ._evaluation.paired_accuracy import PairedAccuracy
from ._evaluation.report import Report, report
from ._evaluation.results import Assessment
from ._evaluation.subgroups import Subgroups
from ._evaluation.thresholds import Thresholds, thresholds
from ._evaluation.time_to_event import TimeToEvent
from ._files.dataset import Dataset, read
from ._inputs.outcomes.censored import Censored

__all__ = [
    "ROC",
    "AUCOverTime",
    "Accuracy",
    "AdjustedROC",
    "Assessment",
    "Average",
    "Band",
    "Binormal",
    "Bootstrap",
    "Calibration",
    "Censored",
    "ChosenThreshold",
    "ClassComparison",
    "ClassCurves",
    "ClassEvaluation",
    "ClassMetric",
    "ClassReport",
    "Comparison",
    "Concordance",
    "Confusion",
    "Curves",
    "Dataset",
    "Decision",
    "DecisionComparison",
    "Decomposition",
    "Difference",
    "Disagreement",
    "Discrimination",
    "Distribution",
    "Estimate",
    "Gate",
    "GroupAUCs",
    "GroupRates",
    "Groups",
    "HypothesisTest",
    "InputError",
    "Lead",
    "Multiclass",
    "MulticlassAccumulator",
    "Multilabel",
    "MultilabelAccumulator",
    "OperatingPoint",
    "PairedAccuracy",
    "Pairs",
    "Quartiles",
    "ROCAccumulator",
    "ROCWarning",
    "ReaderStudy",
    "Report",
    "Subgroups",
    "Summary",
    "Table",
    "Thresholds",
    "TimeToEvent",
    "UndefinedROCError",
    "__version__",
    "accuracy",
    "adjusted_roc",
    "auc_by_group",
    "auc_over_time",
    "compare",
    "compare_decisions",
    "compare_independent",
    "concordance",
    "confusion",
    "credit",
    "curves",
    "discrimination",
    "load",
    "metrics",
    "power",
    "read",
    "reader_study",
    "report",
    "roc",
    "roc_auc",
    "roc_by_group",
    "roc_from_counts",
    "roc_from_file",
    "roc_multiclass",
    "roc_multilabel",
    "save_figure",
    "summary",
    "thresholds",
]
