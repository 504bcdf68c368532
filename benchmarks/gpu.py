"""Tensors on a GPU (needs torch and torchmetrics)"""

import numpy as np
import torch
from torchmetrics.functional.classification import binary_auroc

import aurocs
from benchmarks.harness import agree, race, sample, timing_header, timing_row


def time_rows(name: str, rows: int, device: str) -> None:
    labels, scores = sample(rows)
    chances = (1 / (1 + np.exp(-scores))).astype(np.float32)
    y, s = torch.as_tensor(labels, device=device), torch.as_tensor(chances, device=device)
    # Both return a Python float, so the clock waits for the device.
    calls = {"aurocs": lambda: aurocs.roc_auc(y, s), "torchmetrics": lambda: float(binary_auroc(s, y))}
    agree({"device": calls["aurocs"], "host": lambda: aurocs.roc_auc(labels, chances)}, 0)
    timing_row(f"`roc_auc`, {name} float32 rows", race(calls))


def main() -> None:
    if not torch.cuda.is_available():
        print("Skipped: there is no CUDA device.")
        return
    timing_header()
    time_rows("1e7", 10**7, "cuda")
    time_rows("1e8", 10**8, "cuda")
