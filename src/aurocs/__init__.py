"""Exact, fast ROC analysis: curves, intervals, comparisons, thresholds and reports."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from aurocs._analysis.accumulator import ROCAccumulator
from aurocs._analysis.binormal import Binormal
from aurocs._analysis.bootstrap import Band, Bootstrap, ChosenThreshold
from aurocs._analysis.build import load, roc, roc_auc, roc_from_counts
from aurocs._analysis.calibration import Calibration
from aurocs._analysis.compare import compare
from aurocs._analysis.comparison import Comparison
from aurocs._analysis.confusion import Confusion, OperatingPoint, confusion
from aurocs._analysis.curve import ROC
from aurocs._analysis.difference import Difference, compare_independent
from aurocs._analysis.facts import Pairs
from aurocs._analysis.group_results import Average, Decomposition
from aurocs._analysis.groups import Groups, roc_by_group
from aurocs._analysis.multiclass import Multiclass, roc_multiclass
from aurocs._base.errors import InputError, ROCWarning, UndefinedROCError
from aurocs._base.results import Estimate, HypothesisTest
from aurocs._base.table import Table
from aurocs._base.version import __version__
