"""The arrays of the learning frameworks, in NumPy's types and on the host."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from aurocs._base.types import Array, DeviceArray
from aurocs._inputs.frames import library_of
from aurocs._kernel.twin import namespace

_NO_DEVICE = nullcontext()


def is_tensor(value: object) -> bool:
    """Whether this is an array of a library, other than NumPy, that may keep it on a device."""
    if isinstance(value, np.ndarray):
        return False
    library = library_of(value)
    if library in ("polars", "pyarrow", "pandas"):
        return False
    return library == "tensorflow" or (hasattr(value, "__dlpack__") and hasattr(value, "device"))


def follows_the_standard(tensor: DeviceArray) -> bool:
    """Whether the array API standard can work on it where it is. TensorFlow does not follow it."""
    return library_of(tensor) != "tensorflow"


def own_device(value: Any) -> AbstractContextManager[Any]:
    """CuPy computes on the current GPU, wherever an array is. The other libraries follow the array."""
    if isinstance(value, np.ndarray) or library_of(value) != "cupy":
        return _NO_DEVICE
    device: AbstractContextManager[Any] = value.device
    return device


def in_numpy_type(array: Array) -> Array:
    """bfloat16 and the other types of ml_dtypes as float32, which holds each of their values exactly."""
    is_registered = array.dtype.isbuiltin == 2
    return array.astype(np.float32) if is_registered and array.dtype.type.__module__ == "ml_dtypes" else array


def plain_tensor(tensor: DeviceArray) -> DeviceArray:
    """A tensor with no gradient, in a type that NumPy also has."""
    if hasattr(tensor, "detach"):
        tensor = tensor.detach()
    xp = namespace(tensor)
    is_narrow = any(name in str(tensor.dtype) for name in ("bfloat16", "float8"))
    return xp.astype(tensor, xp.float32) if is_narrow else tensor


def to_host(tensor: DeviceArray) -> Array:
    if isinstance(tensor, np.ndarray):
        return tensor
    if not follows_the_standard(tensor):
        array = np.asarray(tensor.numpy())
        if tensor.dtype.name == "string":  # which TensorFlow holds as UTF-8
            return np.strings.decode(array.astype(bytes), "utf-8")
        return in_numpy_type(array)
    if hasattr(tensor, "cpu"):  # PyTorch
        return _from_torch(tensor)
    tensor = plain_tensor(tensor)
    if hasattr(tensor, "get"):  # CuPy
        return np.asarray(tensor.get())
    default = tensor.__array_namespace__().__array_namespace_info__().default_device()
    return in_numpy_type(np.asarray(tensor if default is None else tensor.to_device(default)))


def _from_torch(tensor: DeviceArray) -> Array:
    try:
        array: Array = tensor.numpy()  # many times quicker, which tells on small batches
    except (RuntimeError, TypeError):  # it has a gradient, is on a device, or has a type that NumPy lacks
        array = np.asarray(plain_tensor(tensor).cpu())
    return array


def host_vector(value: Any) -> Array | None:
    """The numbers of a NumPy array or of a PyTorch tensor on the CPU, of shape (n,) or (n, 1). Otherwise None."""
    if type(value) is not np.ndarray:
        torch = sys.modules.get("torch")
        if torch is None or type(value) is not torch.Tensor or not value.is_cpu:
            return None
        value = _from_torch(value)
    array: Array = value[:, 0] if value.shape[1:] == (1,) else value
    return array if array.ndim == 1 and array.dtype.kind in "biuf" and array.dtype.isnative else None


def as_array(value: object) -> Array:
    """A tensor, an array or nested lists as an array of the same shape. A mask is kept."""
    return to_host(value) if is_tensor(value) else in_numpy_type(np.asanyarray(value))
