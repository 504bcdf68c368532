"""Exact ROC analysis of a Spark DataFrame, also through Spark Connect. Rows never reach the driver.

This needs the extra `spark`, and aurocs on every executor. Columns are given by name, and the options
are those of `aurocs.roc`. The DataFrame is read more than once, so cache one that is costly or random.
"""

from importlib.util import find_spec as _find_spec

if not _find_spec("pyspark"):
    raise ImportError('aurocs.spark needs PySpark. In a clone of aurocs, run: pip install ".[spark]"')

from aurocs.spark._jobs import roc, roc_auc, summary

__all__ = ["roc", "roc_auc", "summary"]
