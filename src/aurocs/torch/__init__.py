"""Exact torchmetrics metrics, for `MetricCollection`, Lightning and distributed training.

This needs the extra `torch`.
"""

from importlib.util import find_spec as _find_spec

if not (_find_spec("torch") and _find_spec("torchmetrics")):
    raise ImportError('aurocs.torch needs PyTorch and torchmetrics. In a clone of aurocs, run: pip install ".[torch]"')

from aurocs.torch._metrics import AUROC, AveragePrecision

__all__ = ["AUROC", "AveragePrecision"]
