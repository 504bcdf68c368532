"""How far long work has come, for a front end that shows it. A stage is worded for whoever is waiting."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")


@dataclass
class Progress:
    stage: str = "Working"
    share_done: Callable[[], float] | None = None  # of this stage; it may be called from another thread


_followed: ContextVar[Progress | None] = ContextVar("followed", default=None)


def announce(stage: str, share_done: Callable[[], float] | None = None) -> None:
    if followed := _followed.get():
        followed.stage, followed.share_done = stage, share_done


@contextmanager
def during(stage: str, share_done: Callable[[], float] | None = None) -> Iterator[None]:
    """A stage within another, which is shown again afterwards."""
    outer = _followed.get() or Progress()
    earlier = outer.stage, outer.share_done
    announce(stage, share_done)
    try:
        yield
    finally:
        announce(*earlier)


def through(stage: str, items: Iterable[Item]) -> Iterator[Item]:
    """Give the items one by one, as a stage whose share done is theirs. A lone item has no share to show."""
    listed = list(items)
    for done, item in enumerate(listed):
        with during(stage, partial(float, done / len(listed)) if len(listed) > 1 else None):
            yield item


@contextmanager
def following() -> Iterator[Progress]:
    progress = Progress()
    token = _followed.set(progress)
    try:
        yield progress
    finally:
        _followed.reset(token)
