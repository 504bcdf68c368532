"""The real PyTorch, JAX and TensorFlow. They are too large for `make test`, so `make frameworks` installs them."""

import os
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest

import aurocs
from oracles import binormal

pytestmark = [pytest.mark.frameworks, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

LABELS, SCORES = binormal(300)
WHOLE = (SCORES * 2).round().clip(-4, 4).astype(np.int64) + 4  # which every type holds exactly
COUNTS = np.arange(300) % 3 + 1
COMMON_TYPES = ["bfloat16", "float16", "float32", "int8", "int32", "uint8", "uint16", "uint32", "uint64"]


def library(name):
    if not find_spec(name) and not os.environ.get("AUROCS_REQUIRE_FRAMEWORKS"):
        pytest.skip(f"{name} is not installed")
    return import_module(name)


def in_torch(values, dtype):
    torch = library("torch")
    return torch.tensor(values).to(getattr(torch, dtype))


def in_jax(values, dtype):
    jax = library("jax")
    jax.config.update("jax_enable_x64", True)
    return jax.numpy.asarray(values).astype(getattr(jax.numpy, dtype))


def in_tensorflow(values, dtype):
    return library("tensorflow").cast(values, dtype)


@pytest.fixture(params=[in_torch, in_jax, in_tensorflow])
def tensor(request):
    return request.param


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    monkeypatch.setattr("aurocs._inputs.device._HOST_DEVICES", ())


@pytest.mark.parametrize("dtype", COMMON_TYPES)
@pytest.mark.parametrize("is_on_device", [False, True])
def test_each_type_gives_numpys_result(tensor, dtype, is_on_device, request):
    if is_on_device:
        request.getfixturevalue("as_on_a_gpu")
    labels, scores, counts = (tensor(column, dtype) for column in (LABELS, WHOLE, COUNTS))
    assert aurocs.roc_auc(labels, scores) == aurocs.roc_auc(LABELS, WHOLE)
    assert aurocs.roc(labels, scores, counts=counts).table() == aurocs.roc(LABELS, WHOLE, counts=COUNTS).table()
    assert aurocs.roc_auc(labels, scores, weights=counts) == pytest.approx(aurocs.roc_auc(LABELS, WHOLE, counts=COUNTS))


@pytest.mark.parametrize("tensor", [in_torch, in_jax])
@pytest.mark.parametrize("label_type", ["bool", "uint8", "uint16", "uint32", "float32"])
def test_rows_stay_on_their_device(tensor, label_type, as_on_a_gpu, monkeypatch):
    expected = aurocs.roc(LABELS, WHOLE, counts=COUNTS)
    monkeypatch.setattr("aurocs._inputs.device.read_sample", lambda *_, **__: pytest.fail("rows went to the host"))
    batches = aurocs.ROCAccumulator(ignore=-100)
    batches.update(tensor(LABELS, label_type), tensor(WHOLE, "bfloat16"), counts=tensor(COUNTS, "uint16"))
    assert batches.result().table() == expected.table()


def test_matrices_and_the_other_calls(tensor):
    scores = np.c_[8 - WHOLE, WHOLE]
    labels, matrix = tensor(LABELS, "int32"), tensor(scores, "bfloat16")
    assert aurocs.roc_multiclass(labels, matrix).macro_auc == aurocs.roc_multiclass(LABELS, scores).macro_auc
    tags = np.c_[1 - LABELS, LABELS]
    assert (
        aurocs.roc_multilabel(tensor(tags, "bool"), matrix).micro_auc == aurocs.roc_multilabel(tags, scores).micro_auc
    )
    assert aurocs.metrics.roc_auc_score(labels, matrix[:, 1]) == aurocs.roc_auc(LABELS, WHOLE)
    assert aurocs.roc_auc(list(labels[:40]), list(matrix[:40, 1])) == aurocs.roc_auc(LABELS[:40], WHOLE[:40])
    by_user = aurocs.auc_by_group(labels, matrix[:, 1], by=tensor(COUNTS, "uint32"))
    assert by_user == aurocs.auc_by_group(LABELS, WHOLE, by=COUNTS)


def test_jax_in_its_default_32_bits(as_on_a_gpu):
    jax = library("jax")
    jax.config.update("jax_enable_x64", False)
    assert aurocs.roc(jax.numpy.asarray(LABELS), jax.numpy.asarray(WHOLE)).auc == aurocs.roc_auc(LABELS, WHOLE)


def test_tensorflows_variables_and_text():
    tf = library("tensorflow")
    labels = tf.constant(np.where(LABELS, "défaut", "sain").tolist())
    assert aurocs.roc_auc(labels, tf.Variable(SCORES), positive="défaut") == aurocs.roc_auc(LABELS, SCORES)


@pytest.mark.parametrize("dtype", ["bfloat16", "float8_e4m3fn", "float8_e5m2", "uint4"])
def test_numpy_arrays_of_ml_dtypes(dtype):
    kind = getattr(library("ml_dtypes"), dtype)
    labels, scores = LABELS.astype(np.float32).astype(kind), WHOLE.astype(np.float32).astype(kind)
    expected = aurocs.roc_auc(LABELS, WHOLE)
    assert aurocs.roc_auc(labels, scores) == aurocs.roc_auc(LABELS, list(scores)) == expected
    assert aurocs.metrics.roc_auc_score(labels, scores) == expected
    matrix = np.c_[8 - WHOLE, WHOLE].astype(np.float32).astype(kind)
    assert aurocs.roc_multiclass(labels, matrix).curves[1].auc == expected


def test_a_jax_array_that_is_sharded_over_two_devices():
    library("jax")
    program = """
import aurocs, jax, numpy as np
halves = jax.NamedSharding(jax.make_mesh((2,), ("rows",)), jax.P("rows"))
labels, scores = (jax.device_put(column, halves) for column in (np.arange(8) % 2, np.arange(8.0)))
print(len(scores.devices()), aurocs.roc(labels, scores).auc, aurocs.roc_auc(labels, scores.astype("bfloat16")))
"""
    # The devices are fixed when JAX starts, so this needs a process of its own.
    settings = {"XLA_FLAGS": "--xla_force_host_platform_device_count=2", "JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | settings, text=True)
    assert printed.split() == ["2", "0.625", "0.625"]


def test_tiny_probabilities_are_not_tied_by_a_device_that_takes_them_for_zero(as_on_a_gpu):
    """JAX does that on a CPU, as CuPy does on a GPU."""
    tiny = (WHOLE * np.finfo(np.float32).smallest_subnormal).astype(np.float32)
    labels, scores = in_jax(LABELS, "int32"), in_jax(tiny, "float32")
    assert bool((scores == 0).all())
    assert aurocs.roc_auc(labels, scores) == aurocs.roc(labels, scores).auc == aurocs.roc_auc(LABELS, WHOLE)
