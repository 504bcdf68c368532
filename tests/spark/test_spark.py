import doctest
import math
import os
import shutil
import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import aurocs
from aurocs import InputError
from manual import ROOT, run_page
from oracles import binormal

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("spark"), pytest.mark.filterwarnings("ignore")]


@pytest.fixture(scope="module")
def session(require):
    require(shutil.which("java"), "Spark needs Java, which is not on the PATH")
    require(find_spec("pyspark"), "PySpark is not installed")
    from pyspark import sql

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "driver.bindAddress": "127.0.0.1",
        "driver.host": "127.0.0.1",
        "ui.enabled": "false",
        "sql.shuffle.partitions": 4,
    }
    builder = sql.SparkSession.builder.config(map={f"spark.{name}": value for name, value in settings.items()})
    # With AUROCS_SPARK_CONNECT set, the same tests run through Spark Connect.
    if os.environ.get("AUROCS_SPARK_CONNECT"):
        builder = builder.config("spark.api.mode", "connect").config("spark.connect.grpc.binding.address", "127.0.0.1")
    started = builder.master("local[2]").getOrCreate()
    assert ("connect" in type(started).__module__) == bool(os.environ.get("AUROCS_SPARK_CONNECT"))
    yield started
    started.stop()


@pytest.fixture(scope="module")
def rows():
    labels, scores = binormal(6000)
    index = np.arange(6000)
    return pd.DataFrame(
        {
            "y": np.where(labels, "bad", "good"),
            "a.b`c": np.select(
                [index % 97 == 0, index % 2 == 0], [np.nan, 0.0 * scores], scores.round(2)
            ),  # half are ±0
            "w": index % 5 * 1e150,
            "n": 1 + index % 3,
            "g": np.where(labels & (index < 30), 9, index % 4),
        }
    )


@pytest.fixture(scope="module")
def df(session, rows):
    return session.createDataFrame(rows).repartition(5).cache()


@pytest.fixture(autouse=True)
def _several_ranges(monkeypatch, session):
    monkeypatch.setattr("aurocs.spark._jobs._FEWEST_PARTITION_ROWS", 1000)


@pytest.mark.parametrize("design", [{}, {"weights": "w", "counts": "n", "direction": "lower"}])
def test_summaries_equal_the_in_memory_ones(df, rows, design):
    options = {"positive": "bad", "missing": "omit", **design}
    found, wanted = (
        aurocs.spark.summary(df, "y", "a.b`c", by="g", **options),
        aurocs.roc_by_group("y", "a.b`c", by="g", data=rows, **options),
    )
    pd.testing.assert_frame_equal(found.to_pandas(), wanted.table().to_pandas(), rtol=1e-11)
    assert aurocs.spark.roc_auc(df, "y", "a.b`c", **options) == pytest.approx(
        wanted.pooled.auc, rel=1e-13 if design else 0, abs=0
    )


def test_the_curve_is_the_accumulators(df, rows):
    for max_points in (64, 10_000):
        batches = aurocs.ROCAccumulator(positive="bad", missing="omit", max_points=max_points)
        batches.update(rows["y"], rows["a.b`c"], counts=rows["n"])
        found = aurocs.spark.roc(df, "y", "a.b`c", positive="bad", missing="omit", counts="n", max_points=max_points)
        assert (found.table(), found.omitted) == (batches.result().table(), batches.result().omitted)


def test_large_integers_grades_and_counts(session):
    data = [
        (False, 2**53, "A", 2**40),
        (True, 2**53 + 1, "B", 2**40),
        (False, 2**53 + 2, "C", 2**40),
        (True, 2**53 + 3, "D", 2**40),
    ]
    df = session.createDataFrame(data, "y boolean, s long, grade string, n long")
    assert (
        aurocs.spark.roc_auc(df, "y", "s", counts="n")
        == aurocs.spark.roc_auc(df, "y", "grade", order=list("ABCD"))
        == 0.75
    )


def test_no_step_runs_in_one_partition_and_a_tie_is_spread(session, capsys):
    from pyspark.sql import functions as F

    from aurocs.spark import _checking, _jobs

    df = session.range(40_000, numPartitions=8).selectExpr("int(id % 3 = 0) AS y", "if(id % 10 = 0, id, 7) AS s")
    ranged = _jobs.by_range(_checking.check_rows(df, "y", "s"))
    ranged.explain()
    assert "SinglePartition" not in capsys.readouterr().out
    assert max(row["count"] for row in ranged.groupBy(F.spark_partition_id()).count().collect()) < 0.4 * 40_000


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([(0, 1.0, 1.0), (1, math.nan, 1.0)], {}, r"'s'\) is missing in 1 of 2 rows"),
        ([(0, 1.0, 1.0), (1, 2.0, 1.0), (2, 3.0, 1.0)], {}, "3 distinct values"),
        ([(0, 1.0, 1.0), (1, 2.0, -1.0)], {"weights": "w"}, "negative or infinite"),
        ([(0, 1.0, 1.0), (1, 2.0, 1.5)], {"counts": "w"}, "not a whole number"),
        ([(0, 1.0, 1.0), (1, 2.0, 0.0)], {"weights": "w"}, "no positives"),
        ([], {}, "empty"),
        ([], {"weights": "ww"}, "Did you mean 'w'"),
    ],
)
def test_the_input_policy_is_the_same(session, values, options, message):
    with pytest.raises(InputError, match=message):
        aurocs.spark.roc_auc(session.createDataFrame(values, "y int, s double, w double"), "y", "s", **options)


def test_the_docstrings_examples(session):
    from aurocs.spark import _jobs

    outcome = doctest.testmod(_jobs, extraglobs={"spark": session})
    assert (outcome.attempted, outcome.failed) == (6, 0)


def test_the_guides_examples(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_page(ROOT / "docs/guides/spark.md", spark=session) > 0


def test_a_column_of_vectors_names_the_fix(session):
    from pyspark.ml.functions import array_to_vector, vector_to_array

    arrays = session.createDataFrame([(0, [0.8, 0.2]), (1, [0.3, 0.7]), (0, [0.1, 0.9])], "y int, p array<double>")
    vectors = arrays.withColumn("p", array_to_vector("p"))
    for options in ({}, {"order": [0, 1]}):
        with pytest.raises(InputError, match=r"vector_to_array\('p'\)\[1\]"):
            aurocs.spark.roc_auc(vectors, "y", "p", **options)
    with pytest.raises(InputError, match=r"df\['p'\]\[1\]"):
        aurocs.spark.roc_auc(arrays, "y", "p")
    with pytest.raises(InputError, match=r"label \(column 'p'\) has the type vector"):
        aurocs.spark.roc_auc(vectors, "p", "y")
    assert aurocs.spark.roc_auc(vectors.withColumn("p", vector_to_array("p")[1]), "y", "p") == 0.5


def test_an_order_is_matched_to_the_columns_type(session):
    table = session.createDataFrame([(0, 3, "3"), (1, 1, "1"), (0, 2, "2"), (1, 2, "2")], "y int, n int, text string")
    assert aurocs.spark.roc_auc(table, "y", "n", order=[3, 2.5, 2, "unrated", 1]) == 0.875
    for column, order in (("n", ["3", "2", "1"]), ("text", [3, 2, 1])):
        with pytest.raises(InputError, match="List the column's own values"):
            aurocs.spark.roc_auc(table, "y", column, order=order)
    with pytest.raises(InputError, match="order lacks in 2 of 4 rows"):
        aurocs.spark.roc_auc(table, "y", "n", order=[3, "2", 1])
