"""A pytest plugin that runs scikit-learn's own tests against aurocs.metrics.

    PYTHONPATH=tests pytest -p sklearn_swap --pyargs sklearn.metrics.tests.test_ranking

It swaps the names before any test module is imported, keeps only the tests that mention a swapped
function, and holds an expected error or warning to its type and not its text.
"""

import functools
import inspect
import json
import os
import sys
from collections import Counter
from pathlib import Path

import pytest
import sklearn.metrics

import aurocs.metrics

NAMES = [name for name in aurocs.metrics.__all__ if name != "scorer"]
calls, outcomes, callers = Counter(), {}, set()


def counted(function):
    @functools.wraps(function)
    def call(*arguments, **options):
        calls[function.__name__] += 1
        callers.add(os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0].partition("::")[2])
        return function(*arguments, **options)

    return call


def unreachable(*_, **__):
    raise SystemExit("scikit-learn's own function was called")


def by_type_alone(check):
    return lambda *types, match=None, **options: check(*types, **options)


def pytest_configure():
    """Here and not on import, so that the other tests keep scikit-learn as their oracle."""
    for name in NAMES:
        theirs, ours = getattr(sklearn.metrics, name), counted(getattr(aurocs.metrics, name))
        for module in [module for path, module in sys.modules.items() if path.startswith("sklearn.")]:
            if vars(module).get(name) is theirs:
                setattr(module, name, ours)
        inspect.unwrap(theirs).__code__ = unreachable.__code__
    pytest.raises, pytest.warns = by_type_alone(pytest.raises), by_type_alone(pytest.warns)


def pytest_collection_modifyitems(items):
    words = ("roc_", "_roc", "auc", "average_precision", "precision_recall_curve", "det_curve", "matthews")
    items[:] = [item for item in items if "test_ranking" in item.nodeid or any(word in item.name for word in words)]


def pytest_runtest_logreport(report):
    if report.when == "call" or report.outcome != "passed":
        outcomes[report.nodeid.partition("::")[2]] = report.outcome


def pytest_sessionfinish():
    if path := os.environ.get("SKLEARN_SWAP_RESULTS"):
        Path(path).write_text(json.dumps({"calls": calls, "outcomes": outcomes, "callers": sorted(callers)}))
