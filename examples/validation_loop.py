"""A validation loop over several processes. Each fills an accumulator, and the parent pools them."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np

import aurocs


def validate(shard: int) -> aurocs.ROCAccumulator:
    rng, batches = np.random.default_rng(shard), aurocs.ROCAccumulator()
    for _ in range(100):  # in place of a data loader and a model
        labels = rng.random(256) < 0.1
        batches.update(labels, rng.normal(size=256) + labels)
    return batches


if __name__ == "__main__":
    everything = aurocs.ROCAccumulator()
    with ProcessPoolExecutor(2) as pool:
        everything.update_from(*pool.map(validate, range(4)))
    print(everything.result(), everything.result().auc_interval(), sep="\n")
