"""In a training loop, on the CPU (needs torch and torchmetrics)"""

import numpy as np
import torch
from torchmetrics.classification import BinaryAUROC

import aurocs
import aurocs.torch
from benchmarks.harness import agree, race, sample, timing_header, timing_row

ROWS = 64_000
PEER = "torchmetrics with its checks off"


def time_batches(size: int) -> None:
    labels, scores = sample(ROWS)
    chances = (1 / (1 + np.exp(-scores))).astype(np.float32)
    batches = list(zip(torch.as_tensor(chances).split(size), torch.as_tensor(labels).split(size), strict=True))

    def accumulate() -> float:
        accumulator = aurocs.ROCAccumulator()
        for preds, target in batches:
            accumulator.update(target, preds)
        return accumulator.result().auc

    def epoch(metric: BinaryAUROC | aurocs.torch.AUROC) -> float:
        for preds, target in batches:
            metric.update(preds, target)
        return float(metric.compute())

    calls = {
        "aurocs": accumulate,
        "metric": lambda: epoch(aurocs.torch.AUROC()),
        PEER: lambda: epoch(BinaryAUROC(validate_args=False)),
    }
    agree(calls, 1e-6)  # torchmetrics sums in float32
    times = race(calls)
    work = f"{ROWS:,} rows of tensors in batches of {size:,}"
    timing_row(f"`ROCAccumulator`, {work}", times, PEER)
    timing_row(f"`aurocs.torch.AUROC`, {work}", times | {"aurocs": times["metric"]}, PEER)


def main() -> None:
    torch.set_num_threads(1)  # on a busy machine its threads wait for each other, which would flatter us
    timing_header()
    time_batches(64)
