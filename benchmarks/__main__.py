"""Prints the tables of docs/benchmarks.md and docs/simulations.md."""

import argparse
import platform
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

from aurocs._base.threads import cpu_count
from aurocs._kernel import kernel_name
from benchmarks.harness import compile_package

DEFAULT = [
    "areas",
    "inference",
    "resampling",
    "segments",
    "classes",
    "credit",
    "outcomes",
    "studies",
    "memory",
    "commands",
    "sources",
    "reports",
    "app",
]
OTHERS = [
    "release",
    "large_reports",
    "disk",
    "cluster",
    "gpu",
    "training",
    "coverage",
    "class_means",
    "clusters",
    "held_out",
    "decisions",
    "resampled",
    "metrics",
    "censoring",
    "study_tests",
    "thresholds",
    "validation",
]
PEERS = [
    "numpy",
    "scikit-learn",
    "rapidstats",
    "scors",
    "scikit-survival",
    "polars",
    "polars-ds",
    "pandas",
    "duckdb",
    "pyspark",
    "torchmetrics",
]


def installed(name: str) -> str:
    try:
        return f"{name} {version(name)}"
    except PackageNotFoundError:
        return f"no {name}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"by default {' '.join(DEFAULT)}; also {' '.join(OTHERS)}")
    suites = parser.parse_args().suites or DEFAULT
    if unknown := set(suites) - {*DEFAULT, *OTHERS}:
        parser.error(f"no suite {', '.join(unknown)}")
    print(f"Python {platform.python_version()} on {cpu_count()} {platform.machine()} CPUs, {kernel_name()} kernel")
    print(", ".join(map(installed, PEERS)))
    compile_package()
    for suite in suites:
        module = import_module(f"benchmarks.{suite}")
        print(f"\n## {module.__doc__}\n")
        module.main()


main()
