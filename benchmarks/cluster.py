"""Spark, as local[2]"""

import os
import sys

from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.sql import SparkSession

import aurocs
from benchmarks.harness import agree, race, timing_header, timing_row


def main() -> None:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "driver.bindAddress": "127.0.0.1",
        "driver.memory": "4g",
        "ui.enabled": "false",
        "ui.showConsoleProgress": "false",
    }
    spark = (
        SparkSession.builder.master("local[2]")
        .config(map={f"spark.{name}": value for name, value in settings.items()})
        .getOrCreate()
    )
    df = spark.range(3 * 10**6, numPartitions=4).selectExpr("double(id % 2) AS y", "randn(0) + id % 2 AS s").cache()
    df.count()
    exact = BinaryClassificationEvaluator(labelCol="y", rawPredictionCol="s", numBins=0)
    calls = {"aurocs": lambda: aurocs.spark.roc_auc(df, "y", "s"), "MLlib with `numBins=0`": lambda: exact.evaluate(df)}
    agree(calls)
    timing_header()
    timing_row("`spark.roc_auc`, 3e6 cached rows", race(calls))
    spark.stop()
