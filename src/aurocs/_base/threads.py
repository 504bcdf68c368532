"""How many threads to use, and running work on them. No pool outlives a call, so `fork` is safe."""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from aurocs._base import progress

Answer = TypeVar("Answer")

_ROWS_PER_THREAD = 100_000
_ROWS_PER_TASK = 250_000
# Smaller items spend their time in Python, where threads only fight over the GIL.
_SMALLEST_SHARED_ITEM = 5_000
BLOCK = 2**16  # a few arrays of this many floats stay in the processor's cache


def cpu_count() -> int:
    """Those that it is allowed to run on, and no more than `OMP_NUM_THREADS`."""
    cpus = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    cap = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(cpus, int(cap)) if cap.isdecimal() and int(cap) > 0 else cpus


def thread_count(rows: int) -> int:
    """The threads that work on this many rows deserves."""
    return 1 if rows < 2 * _ROWS_PER_THREAD else min(cpu_count(), rows // _ROWS_PER_THREAD)


def parallel_map(work: Callable[[int], Answer], items: int, rows: int) -> list[Answer]:
    """``[work(0), ..., work(items - 1)]``, where the items together touch about `rows` rows."""
    threads = min(thread_count(rows), items)
    if threads < 2 or rows < items * _SMALLEST_SHARED_ITEM:
        return [work(item) for item in range(items)]

    results: list[Any] = [None] * items
    failures: list[BaseException] = []
    # Short tasks, so that the threads finish together and Ctrl-C waits for little.
    step = max(1, min(items * _ROWS_PER_TASK // rows, items // (16 * threads)))
    tasks = iter(range(0, items, step))

    def run() -> None:
        try:
            while not failures and (first := next(tasks, None)) is not None:
                results[first : first + step] = [work(item) for item in range(first, min(first + step, items))]
        except BaseException as failure:
            failures.append(failure)

    # The calling thread works too, and no task is queued ahead, which is what a pool cannot offer.
    helpers = [threading.Thread(target=run, daemon=True) for _ in range(threads - 1)]
    for helper in helpers:
        helper.start()
    run()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
    return results


def followed_map(stage: str, work: Callable[[int], Answer], items: int, rows: int) -> list[Answer]:
    """`parallel_map`, as a stage of progress."""
    done: list[None] = []  # threads can append to a list, where they could not add to a number

    def counted(item: int) -> Answer:
        answer = work(item)
        done.append(None)
        return answer

    with progress.during(stage, lambda: len(done) / max(items, 1)):
        return parallel_map(counted, items, rows)


def in_blocks(work: Callable[[slice], Answer], size: int) -> list[Answer]:
    """The answer for each block of a long array, so that what is worked out on the way is never long itself.

    The blocks do not depend on the number of threads, and so neither does a sum over them.
    """
    if size <= BLOCK:
        return [work(slice(0, size))]
    return parallel_map(lambda block: work(slice(block * BLOCK, (block + 1) * BLOCK)), -(-size // BLOCK), size)
