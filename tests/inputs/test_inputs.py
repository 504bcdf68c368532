import subprocess
import sys
from decimal import Decimal

import array_api_strict as xp
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import aurocs
from aurocs import InputError, UndefinedROCError
from oracles import binormal

LABELS, SCORES, AUC = [0, 1, 0, 1, 1], [1, 2, 3, 3, 5], 0.75
CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "column": lambda values: np.array(values)[:, None],
    "strided": lambda values: np.repeat(values, 2)[::2],
    "read-only": lambda values: np.frombuffer(np.array(values).tobytes(), np.int64),
    "unaligned": lambda values: np.frombuffer(b"x" + np.array(values).tobytes(), np.int64, offset=1),
    "masked": np.ma.array,
    "decimals": lambda values: list(map(Decimal, values)),
    "pandas": pd.Series,
    "pandas nullable": lambda values: pd.Series(values, dtype="Int64"),
    "pandas arrow": lambda values: pd.Series(values, dtype="int64[pyarrow]"),
    "pandas categorical": lambda values: pd.Series(values, dtype="category"),
    "pandas index": pd.Index,
    "pandas frame": pd.DataFrame,
    "polars": pl.Series,
    "polars 128 bits": lambda values: pl.Series(values, dtype=pl.Int128),
    "arrow": pa.array,
    "arrow chunks": lambda values: pa.chunked_array([values[:2], values[2:]]),
    "arrow dictionary": lambda values: pa.array(values).dictionary_encode(),
    "array api": xp.asarray,
}
WITH_GAPS = {
    "list": list,
    "masked": lambda values: np.ma.array([value or 0 for value in values], mask=[value is None for value in values]),
    "nan": lambda values: np.array(values, float),
    "pandas nullable": lambda values: pd.Series(values, dtype="Int64"),
    "pandas categorical": lambda values: pd.Series(values, dtype="category"),
    "polars": pl.Series,
    "arrow": pa.array,
}


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gives_one_answer(make, kernel):
    assert aurocs.roc_auc(make(LABELS), make(SCORES)) == AUC
    assert aurocs.roc(make(LABELS), make(SCORES), weights=make([2] * 5), clusters=make(SCORES)).auc == AUC


@pytest.mark.parametrize("make", WITH_GAPS.values(), ids=WITH_GAPS)
def test_missing_values_are_an_error_or_counted(make):
    labels, scores = make([*LABELS, 1, 0, 0, None]), make([*SCORES, None, None, None, 4])
    with pytest.raises(InputError, match="scores is missing in 3 of 9 rows, first at index 5"):
        aurocs.roc([*LABELS, 1, 0, 0, 0], scores)
    curve = aurocs.roc(labels, scores, missing="omit")
    assert (curve.auc, curve.omitted) == (AUC, 4)
    assert dict(curve.omitted_by_class) == {"positive": 1, "negative": 2, "unlabelled": 1}
    assert "4 omitted (1 positive, 2 negative, 1 unlabelled)" in repr(curve)


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_by_name(make):
    data = make({"status": ["good", "bad", "good", "bad", "bad"], "grade": list("ABCCE")})
    curve = aurocs.roc("status", "grade", data=data, positive="bad", order=list("ABCDE"))
    assert (curve.auc, curve.name) == (AUC, "grade")
    with pytest.raises(InputError, match="Did you mean 'grade'"):
        aurocs.roc("status", "grdae", data=data, positive="bad")


@pytest.mark.parametrize(
    "grades",
    [
        pd.Categorical(["z", "y", "x", "x", "a"], list("zyxa"), ordered=True),
        pl.Series(["z", "y", "x", "x", "a"], dtype=pl.Enum(list("zyxa"))),
        pa.DictionaryArray.from_arrays([0, 1, 2, 2, 3], list("zyxa"), ordered=True),
    ],
)
def test_an_ordered_categorical_brings_its_order(grades):
    assert aurocs.roc_auc(LABELS, grades) == AUC


def test_nullable_integers_keep_every_digit():
    big = [2**60 + score for score in SCORES] + [None]
    for scores in (big, pd.Series(big, dtype="Int64"), pl.Series(big), pa.array(big)):
        assert aurocs.roc_auc([*LABELS, 0], scores, missing="omit") == AUC


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        ([1, 2], [1, 2], {}, "Name the event with positive="),
        ([0, 1, 2], [1, 2, 3], {}, "3 distinct values, not two: 0, 1, 2"),
        ([0.1, 0.2, 0.3], [0, 1, 1], {}, "swapped"),
        (["bad", "good"], [1, 2], {"positive": "Bad"}, "Did you mean 'bad'"),
        ([0, 1], [1, 2, 3], {}, "labels has 2 rows but scores has 3"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], {}, r"\[:, 1\]"),
        ([0, 1], ["A", "B"], {}, "order="),
        ([0, 1], pd.Categorical(["A", "B"]), {}, "order="),
        ([0, 1], ["A", "B"], {"order": ["A"]}, "'B', which order lacks"),
        ([0, 1], [1j, 2j], {}, "real numbers|not numbers"),
        ([0, 1], [1, 2], {"direction": "auto"}, "'higher', 'lower'"),
        ([0, 1], [1, 2], {"weights": [1, -1]}, "negative or infinite in 1 of 2 rows, first at index 1"),
        ([0, 1], [1, 2], {"counts": [1, 1.5]}, "weights="),
        ([0, 1], [1, 2], {"missing": "drop"}, "'raise', 'omit'"),
        ([0, 1], [1, 2], {"weights": [10**400, 1]}, "infinite"),
        ([0, 1], [1, 2], {"order": [[1], [2]]}, "flat list"),
        ([0, 1], [1, 2], {"positive": pd.NA}, "Give one label"),
        ("y", "s", {}, "data="),
        ([], [], {}, "empty"),
        (pd.Series([0, 1]), pd.Series([1, 2], index=[1, 0]), {}, "different pandas indexes"),
    ],
)
def test_bad_input_names_its_cause(labels, scores, options, message):
    for function in (aurocs.roc, aurocs.roc_auc):
        with pytest.raises(InputError, match=message):
            function(labels, scores, **options)


@pytest.mark.parametrize(
    "options", [{"weights": [0, 1]}, {"counts": [0, 1]}, {"weights": [None, 1], "missing": "omit"}]
)
def test_losing_a_class_is_undefined(options, kernel):
    for function in (aurocs.roc, aurocs.roc_auc):
        with pytest.raises(UndefinedROCError, match="no negatives"):
            function([0, 1], [1, 2], **options)


@pytest.mark.parametrize("design", [(), ("weights",), ("counts",), ("weights", "counts")])
def test_tensors_are_tallied_on_their_device(design, monkeypatch):
    """array-api-strict's second device refuses to be read by NumPy, as a GPU does."""
    labels, scores = binormal(2000)
    rng = np.random.default_rng(0)
    columns = {
        "labels": labels,
        "scores": scores.round(1).astype(np.float32),
        "weights": rng.random(2000),
        "counts": rng.integers(1, 9, 2000),
    }
    host = {name: columns[name] for name in ("labels", "scores", *design)}
    device = {name: xp.asarray(column, device=xp.Device("device1")) for name, column in host.items()}
    wanted = aurocs.roc(**host)
    monkeypatch.setattr("aurocs._inputs.device.read_sample", lambda *_, **__: pytest.fail("rows went to the host"))
    batches = aurocs.ROCAccumulator()
    batches.update(**device)
    assert aurocs.roc_auc(**device) == pytest.approx(wanted.auc, abs=1e-14)
    for curve in (aurocs.roc(**device), batches.result()):
        np.testing.assert_allclose(curve.tpr, wanted.tpr, atol=1e-14)
        assert curve.auc_interval().low == pytest.approx(wanted.auc_interval().low, abs=1e-14)


def test_tensors_on_a_device_follow_the_same_policy():
    labels, scores = (xp.asarray(values, device=xp.Device("device1")) for values in ([*LABELS, 0], [*SCORES, np.nan]))
    with pytest.raises(InputError, match="missing in 1 of 6 rows"):
        aurocs.roc_auc(labels, scores)
    assert aurocs.roc_auc(labels, scores, missing="omit") == AUC


def test_pytorch_tensors_with_gradients_and_bfloat16(monkeypatch):
    torch = pytest.importorskip("torch")
    scores = torch.tensor(SCORES, dtype=torch.bfloat16, requires_grad=True) * 2
    assert aurocs.roc_auc(torch.tensor(LABELS), scores[:, None]) == AUC
    monkeypatch.setattr("aurocs._inputs.device._HOST_DEVICES", ())  # take the path of a GPU
    monkeypatch.setattr("aurocs._inputs.device.read_sample", lambda *_, **__: pytest.fail("rows went to the host"))
    for options in ({}, {"weights": torch.full((5,), 0.5)}, {"counts": torch.full((5,), 3)}):
        assert aurocs.roc_auc(torch.tensor(LABELS).bool(), scores, **options) == AUC
        assert aurocs.roc(torch.tensor(LABELS), scores, **options).thresholds.tolist() == [np.inf, 10, 6, 4, 2]


def test_the_main_job_loads_nothing_heavier_than_numpy():
    script = (
        "import sys, aurocs; aurocs.roc([0, 1] * 50, range(100)).auc_interval(); aurocs.metrics; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    heavy = {"scipy", "matplotlib", "duckdb", "narwhals", "jinja2", "pandas", "sklearn", "click", "rich"}
    assert not heavy & set(loaded)


def test_a_tensor_too_long_to_sort_on_its_device_is_copied(monkeypatch):
    labels, scores = (xp.asarray(values, device=xp.Device("device1")) for values in (LABELS, SCORES))
    monkeypatch.setattr("aurocs._inputs.device._MOST_ROWS", len(LABELS) - 1)
    monkeypatch.setattr("aurocs._inputs.device._on_device", lambda *_: pytest.fail("rows stayed on the device"))
    assert aurocs.roc_auc(labels, scores) == AUC


def test_ignored_rows_are_left_out_on_the_device(monkeypatch):
    labels, scores = (
        xp.asarray(values, device=xp.Device("device1")) for values in ([*LABELS, -100], [*SCORES, np.nan])
    )
    monkeypatch.setattr("aurocs._inputs.device.read_sample", lambda *_, **__: pytest.fail("rows went to the host"))
    batches = aurocs.ROCAccumulator(ignore=-100)
    batches.update(labels, scores)
    assert batches.result().auc == AUC


@pytest.mark.parametrize(
    "named", [{"negative": 1}, {"negative": [1]}, {"positive": [0]}, {"positive": 0, "negative": 1}]
)
def test_tensors_on_a_device_take_the_labels_of_either_class(named):
    labels, scores = (xp.asarray(values, device=xp.Device("device1")) for values in (LABELS, SCORES))
    assert aurocs.roc_auc(labels, scores, **named) == pytest.approx(1 - aurocs.roc_auc(LABELS, SCORES))
    assert aurocs.roc(labels, scores, **named).table() == aurocs.roc(LABELS, SCORES, positive=0).table()
    with pytest.raises(InputError, match="no class is named for: 1"):
        aurocs.roc_auc(labels, scores, positive=0, negative=2)
